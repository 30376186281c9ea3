"""From two sets of contracts to the changes between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from wsap.compatibility.calls.endpoints import offer_of
from wsap.compatibility.calls.matching import Match, Matching
from wsap.compatibility.calls.offers import Offer
from wsap.compatibility.calls.pairing import paired_offers
from wsap.compatibility.calls.payloads import PayloadComparison
from wsap.compatibility.calls.transport import transport_observations
from wsap.compatibility.changes import Change
from wsap.compatibility.defects import error_observations, import_observations
from wsap.compatibility.differences import Observation
from wsap.compatibility.folding import fold
from wsap.compatibility.messages.grammar import Grammar, SharedShapes
from wsap.compatibility.messages.names import move_label, namespace_change, namespace_moves
from wsap.support.collector import collector_paused
from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError


class Comparison(NamedTuple):
    changes: list[Change]
    # From the path of an old contract to that of the new one which takes its place.
    successors: dict[str, str]


def compare_contracts(
    old: Sequence[Contract], new: Sequence[Contract], *, witnesses: bool = False, strict: bool = False
) -> list[Change]:
    """The changes that old clients would meet, worst first.

    An import that only one side lacks is a change. With `strict`, so is a new error, and so is an import that
    both sides lack, unless nothing else has changed.
    """
    return compare(old, new, {}, witnesses=witnesses, strict=strict).changes


@collector_paused()
def compare(
    old: Sequence[Contract],
    new: Sequence[Contract],
    places: Mapping[str, str],
    *,
    witnesses: bool,
    strict: bool,
    bystanders: Set[str] = frozenset(),
) -> Comparison:
    """`places` gives each contract's path within its folder. Changes at the `bystanders` paths are left out."""
    try:
        old_offers, new_offers = list(map(offer_of, old)), list(map(offer_of, new))
        successors = paired_offers(
            old_offers, new_offers, lambda offer: places.get(offer.contract.path, offer.contract.path)
        )
        unasked = {offer for offer in (*old_offers, *new_offers) if offer.contract.path in bystanders}
        # A file that has moved is compared if either of its paths was asked for.
        unasked -= {offer for pair in successors.items() if not unasked.issuperset(pair) for offer in pair}
        changes = fold(
            _observations(Matching(old_offers, new_offers, successors, unasked), strict), witnesses
        )
    except RecursionError:
        message = "These contracts nest groups, types or policies too deeply to be compared."
        raise InputError(message) from None
    return Comparison(
        changes, {before.contract.path: now.contract.path for before, now in successors.items()}
    )


def _observations(matching: Matching, strict: bool) -> Iterator[Observation]:
    yield from matching.removals()
    yield from matching.additions()
    matches: dict[tuple[Offer, Offer], list[Match]] = {pair: [] for pair in matching.successors.items()}
    for match in matching.matches:
        matches.setdefault((match.old.offer, match.new.offer), []).append(match)
    shared: SharedShapes = {}
    for before, siblings in _by_schemas(matches):
        their_matches = [match for now in siblings for match in matches[before, now]]
        observed = _compare_calls(before, siblings, their_matches, shared)
        yield from observed
        for now in siblings:
            has_changed = bool(observed) or _outline(before) != _outline(now)
            yield from import_observations(before.contract, now.contract, shared_too=strict and has_changed)
            if strict:
                yield from error_observations(before.contract, now.contract)


def are_copies(old: Contract, new: Contract) -> bool:
    return [source.data for source in old.sources] == [source.data for source in new.sources]


def _by_schemas(pairs: Iterable[tuple[Offer, Offer]]) -> Iterator[tuple[Offer, list[Offer]]]:
    """Each old offer with its new ones. The parts of a split share their schemas, so they go together."""
    groups: dict[tuple[Offer, str, frozenset[SchemaDocument]], list[Offer]] = {}
    for before, now in pairs:
        if not are_copies(before.contract, now.contract):
            schemas = frozenset(document for document in now.contract.schema.documents if document.components)
            groups.setdefault((before, now.contract.definitions[0].namespace, schemas), []).append(now)
    return ((before, siblings) for (before, _, _), siblings in groups.items())


def _outline(offer: Offer) -> tuple[set[str], set[str]]:
    """Its operations and addresses. A port is known even if its binding is in a missing document."""
    return offer.operations, {port.address for service in offer.contract.services for port in service.ports}


def _compare_calls(
    before: Offer, siblings: list[Offer], matches: list[Match], shared: SharedShapes
) -> list[Observation]:
    old, new = before.contract, siblings[0].contract
    moves = namespace_moves(old, new)
    new_grammar = Grammar([offer.contract for offer in siblings], shared)
    payloads = PayloadComparison(Grammar([old], shared), new_grammar, moves)
    for match in matches:
        payloads.add(match)
    observed = list(payloads.observations())
    broken = {seen.difference.subject for seen in observed if seen.level == "breaking"}
    reported_moves = {gone: fresh for gone, fresh in moves.items() if move_label(gone, fresh) in broken}
    observed += (seen for match in matches for seen in transport_observations(match, reported_moves))
    old_root, new_root = old.definitions[0], new.definitions[0]
    if old_root.namespace != new_root.namespace and not reported_moves:
        difference = namespace_change(old_root.namespace, new_root.namespace, new_root.place, is_sent=False)
        observed.append(Observation(difference, None, f"The WSDL of {new.name}", ()))
    return observed
