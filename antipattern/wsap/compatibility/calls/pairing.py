"""Which new contract, and which of its endpoints, takes the place of an old one. File names only break ties."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from itertools import product
from typing import TypeVar

from wsap.compatibility.calls.offers import ContractSurface, Endpoint

_Item = TypeVar("_Item", ContractSurface, Endpoint)
# Contracts in different files are versions of one if this share of the old one's operations lives on.
LEAST_SHARE = 0.5


def paired_offers(
    old: Sequence[ContractSurface], new: Sequence[ContractSurface], path_of: Callable[[ContractSurface], str]
) -> dict[ContractSurface, ContractSurface]:
    if len(old) == len(new) == 1:
        return {old[0]: new[0]}
    traits = {offer: _traits(offer) for offer in (*old, *new)}
    # Most contracts offer just what they did. Pairing those first keeps the search from growing quadratically.
    pairs = equal_pairs(old, new, lambda offer: (traits[offer], path_of(offer)))
    old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())
    pairs |= equal_pairs(old, new, lambda offer: traits[offer] if offer.operations else offer)
    old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())

    offering: dict[str, list[ContractSurface]] = {}
    for offer in new:
        for operation in offer.operations:
            offering.setdefault(operation, []).append(offer)
    at_path = {path_of(offer): offer for offer in new}
    scores = {}
    for before in old:
        shared = Counter(
            now for operation in sorted(before.operations) for now in offering.get(operation, ())
        )
        candidates = [now for now, count in shared.items() if count >= LEAST_SHARE * len(before.operations)]
        for now in candidates + ([at_path[path_of(before)]] if path_of(before) in at_path else []):
            shares = map(likeness, traits[before], traits[now])
            scores[before, now] = (*shares, path_of(before) == path_of(now))
    pairs |= best_pairs(scores)
    # A new copy of a file's old text must not keep the file itself from being compared.
    spare = {path_of(offer): offer for offer in unpaired(new, pairs.values())}
    for before in pairs:
        if (edited := spare.get(path_of(before))) and not traits[before][0].isdisjoint(traits[edited][0]):
            pairs[before] = edited
    return pairs


def paired_endpoints(old: ContractSurface, new: ContractSurface) -> dict[Endpoint, Endpoint]:
    """Only endpoints that have a binding are paired."""
    bound = ([endpoint for endpoint in offer.endpoints if endpoint.protocol] for offer in (old, new))
    return best_pairs(
        {(before, now): score for before, now in product(*bound) if (score := _endpoint_score(before, now))}
    )


def _endpoint_score(old: Endpoint, new: Endpoint) -> tuple[float, ...] | None:
    """None if the two are unrelated."""
    same_names = sum(name.local == new.names.get(role, name).local for role, name in old.names.items())
    operations = likeness(old.operations, new.operations)
    is_same_family = old.protocol.startswith("soap") == new.protocol.startswith("soap")
    if not (operations and is_same_family) and same_names < len(old.names):
        return None
    bodies = likeness(old.by_signature.keys(), new.by_signature.keys())
    return (
        old.protocol == new.protocol,
        bodies > 0,
        old.address == new.address,
        bodies,
        operations,
        same_names,
    )


def _traits(offer: ContractSurface) -> tuple[frozenset[Hashable], ...]:
    """What a contract offers, from the most exact description to the loosest."""
    return (
        frozenset(offer.by_wire),
        frozenset((offered.call.name, offered.call.signature) for offered in offer.calls),
        frozenset(offer.operations),
    )


def likeness(first: Set[Hashable], second: Set[Hashable]) -> float:
    """The Jaccard index."""
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0


def equal_pairs(
    old: Sequence[ContractSurface], new: Sequence[ContractSurface], key: Callable[[ContractSurface], Hashable]
) -> dict[ContractSurface, ContractSurface]:
    """Pair the offers that have the same key, in their order."""
    waiting: dict[Hashable, list[ContractSurface]] = {}
    for offer in reversed(new):
        waiting.setdefault(key(offer), []).append(offer)
    return {offer: waiting[key(offer)].pop() for offer in old if waiting.get(key(offer))}


def unpaired(offers: Sequence[ContractSurface], paired: Iterable[ContractSurface]) -> list[ContractSurface]:
    taken = set(paired)
    return [offer for offer in offers if offer not in taken]


def best_pairs(scores: Mapping[tuple[_Item, _Item], tuple[float, ...]]) -> dict[_Item, _Item]:
    """The pairs with the highest scores, with no item in two of them."""
    pairs: dict[_Item, _Item] = {}
    taken = set()
    for before, now in sorted(scores, key=scores.__getitem__, reverse=True):
        if before not in pairs and now not in taken:
            pairs[before] = now
            taken.add(now)
    return pairs
