"""From two sets of contracts to the changes between them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import NamedTuple

from wsap.compatibility.calls.matching import CallMatch, CallMatching
from wsap.compatibility.calls.pairing import paired_surfaces
from wsap.compatibility.calls.payloads import PayloadComparison, RootMatch
from wsap.compatibility.calls.surfaces import ContractSurface, surface_of
from wsap.compatibility.calls.transport import transport_observations
from wsap.compatibility.changes import Change, Direction
from wsap.compatibility.defects import IsWaived, error_observations, import_observations
from wsap.compatibility.differences import Observation
from wsap.compatibility.folding import fold
from wsap.compatibility.messages.names import move_label, namespace_change, namespace_moves
from wsap.compatibility.schemas.matching import RootMatching
from wsap.compatibility.schemas.pairing import paired_schemas
from wsap.compatibility.schemas.shared import SharedImports
from wsap.compatibility.services import with_services
from wsap.compatibility.team_policy import TeamPolicy, strictest
from wsap.config.diff import DiffSettings
from wsap.messages.shapes.resolver import ShapeResolver, SharedShapes
from wsap.support.collector import collector_paused
from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import without_credentials

_Pair = tuple[ContractSurface, ContractSurface]


class ContractComparison(NamedTuple):
    changes: list[Change]
    # From the path of an old contract to that of the new one which takes its place.
    successors: dict[str, str]
    # How many changes the team's levels left out.
    ignored: int


class ComparisonContext(NamedTuple):
    """What is known of the contracts apart from their content."""

    # Each contract's path within its side.
    paths_in_side: Mapping[str, str] = {}
    # The paths of the contracts that the user did not select. They are read only to find what moved to them.
    unselected: Set[str] = frozenset()
    # Whether a file of the old side is on the new side too.
    file_remains: Callable[[str], bool] = lambda file: False
    settings: Callable[[str], DiffSettings] = lambda path: DiffSettings()
    # Given a contract's old and new path, each None if it has no such version.
    policy: Callable[[str | None, str | None], TeamPolicy] = lambda old, new: TeamPolicy()
    is_waived: IsWaived = lambda contract, checks, place: False

    def path_in_side(self, surface: ContractSurface) -> str:
        return self.paths_in_side.get(surface.contract.path, surface.contract.path)


def compare_contracts(
    old: Sequence[Contract], new: Sequence[Contract], *, witnesses: bool = False, strict: bool = False
) -> list[Change]:
    """The changes that affect old clients, worst first.

    An import that only one side lacks is a change. With `strict`, so is a new error, an edit to an element
    that no message reaches, and an import that both sides lack, unless nothing else has changed.
    """
    # Two contracts are versions of one, whatever their paths.
    paths_in_side = {contract.path: "" for contract in (*old, *new)} if len(old) == len(new) == 1 else {}
    return compare(old, new, ComparisonContext(paths_in_side), witnesses=witnesses, strict=strict).changes


@collector_paused()
def compare(
    old: Sequence[Contract],
    new: Sequence[Contract],
    context: ComparisonContext,
    *,
    witnesses: bool,
    strict: bool,
) -> ContractComparison:
    try:
        old_surfaces, new_surfaces = list(map(surface_of, old)), list(map(surface_of, new))
        successors = _successors(old_surfaces, new_surfaces, context)
        paths = {before.contract.path: now.contract.path for before, now in successors.items()}
        observations = _observations(old_surfaces, new_surfaces, successors, context, strict)
        old_paths = {contract.path for contract in old}

        @cache
        def policy_of(path: str) -> TeamPolicy:
            return context.policy(path, paths.get(path)) if path in old_paths else context.policy(None, path)

        kept, ignored = _with_team_levels(observations, policy_of)
        changes = fold(kept, witnesses, paths, context.paths_in_side)
        thresholds = {
            without_credentials(path): policy_of(path).fail_on for path in {seen.contract for seen in kept}
        }
        changes = [
            change._replace(fail_on=strictest([thresholds[scope.paths[1]] for scope in change.scopes]))
            for change in with_services(changes, [*old_surfaces, *new_surfaces], successors)
        ]
        return ContractComparison(changes, paths, len(fold(ignored, False, paths, {})))
    except RecursionError:
        message = "These contracts nest groups, types or policies too deeply to be compared."
        raise InputError(message) from None


def _with_team_levels(
    observations: Iterable[Observation], policy_of: Callable[[str], TeamPolicy]
) -> tuple[list[Observation], list[Observation]]:
    """Those that are reported, and those that are ignored."""
    kept, ignored = [], []
    for observation in observations:
        level = policy_of(observation.contract).level(observation)
        if level == "ignore":
            ignored.append(observation)
        else:
            kept.append(observation if level == observation.level else observation._replace(team_level=level))
    return kept, ignored


def _successors(
    old: list[ContractSurface], new: list[ContractSurface], context: ComparisonContext
) -> dict[ContractSurface, ContractSurface]:
    old_wsdls, new_wsdls = (
        [surface for surface in side if not surface.contract.is_schema] for side in (old, new)
    )
    old_schemas, new_schemas = (
        [surface for surface in side if surface.contract.is_schema] for side in (old, new)
    )
    return paired_surfaces(old_wsdls, new_wsdls, context.path_in_side) | paired_schemas(
        old_schemas, new_schemas, context.path_in_side
    )


def _observations(
    old: list[ContractSurface],
    new: list[ContractSurface],
    successors: dict[ContractSurface, ContractSurface],
    context: ComparisonContext,
    strict: bool,
) -> Iterator[Observation]:
    unselected = {surface for surface in (*old, *new) if surface.contract.path in context.unselected}
    # A file that has moved is compared if either of its paths was asked for.
    unselected -= {
        surface for pair in successors.items() if not unselected.issuperset(pair) for surface in pair
    }
    calls = CallMatching(old, new, successors, unselected)
    roots = RootMatching(old, new, successors, unselected, context.file_remains)
    roots.match_lone_schemas()
    if strict:
        roots.match_unsent_elements()
    yield from (*calls.removals(), *calls.additions(), *roots.removals, *roots.additions())
    matches: dict[_Pair, list[CallMatch]] = {pair: [] for pair in calls.successors.items()}
    for match in calls.matches:
        matches.setdefault((match.old.surface, match.new.surface), []).append(match)
    shared: SharedShapes = {}
    imports = SharedImports()
    with_predecessor = set(successors.values())
    for before, siblings in _grouped_by_schemas(matches | roots.matches):
        pairs = [(before, now) for now in siblings]
        observed = _compare_messages(
            before,
            siblings,
            [match for pair in pairs for match in matches.get(pair, ())],
            [match for pair in pairs for match in roots.matches.get(pair, ())],
            context.policy(before.contract.path, siblings[0].contract.path).directions,
            shared,
            imports,
        )
        defects = []
        for now in siblings:
            if (before, now) not in matches and (now in with_predecessor or not now.contract.is_schema):
                continue  # Some declarations moved to this schema, but it is no version of `before`.
            has_changed = bool(observed) or _operations_and_addresses(before) != _operations_and_addresses(
                now
            )
            defects += list(import_observations(before.contract, now.contract, strict and has_changed))
            if strict:
                defects += error_observations(
                    before.contract, now.contract, context.settings, context.is_waived, observed
                )
        yield from (observation._replace(contract=before.contract.path) for observation in observed + defects)


def are_copies(old: Contract, new: Contract) -> bool:
    return [source.data for source in old.sources] == [source.data for source in new.sources]


def _grouped_by_schemas(pairs: Iterable[_Pair]) -> Iterator[tuple[ContractSurface, list[ContractSurface]]]:
    """Each old surface with its new ones. The parts of a split share their schemas, so they go together."""
    groups: dict[tuple[ContractSurface, str, frozenset[SchemaDocument]], list[ContractSurface]] = {}
    for before, now in pairs:
        if not are_copies(before.contract, now.contract):
            schemas = frozenset(document for document in now.contract.schema.documents if document.components)
            groups.setdefault((before, now.contract.root.namespace, schemas), []).append(now)
    return ((before, siblings) for (before, _, _), siblings in groups.items())


def _operations_and_addresses(surface: ContractSurface) -> tuple[set[str], set[str]]:
    """Its operations and addresses. A port is known even if its binding is in a missing document."""
    return surface.operations, {
        port.address for service in surface.contract.services for port in service.ports
    }


def _compare_messages(
    before: ContractSurface,
    siblings: list[ContractSurface],
    matches: list[CallMatch],
    roots: list[RootMatch],
    directions: tuple[Direction, ...],
    shared: SharedShapes,
    imports: SharedImports,
) -> list[Observation]:
    """`directions` are those in which the `roots` are sent."""
    old, new = before.contract, siblings[0].contract
    moves = namespace_moves(old, new)
    new_resolver = ShapeResolver([surface.contract for surface in siblings], shared)
    old_resolver = ShapeResolver([old], shared)
    payloads = PayloadComparison(old_resolver, new_resolver, moves)
    in_imports: list[Observation] = []
    if old.is_schema:
        in_imports, roots, named_types = imports.compare(old_resolver, new_resolver, moves, roots, directions)
        payloads.named_types.update(named_types)
    for match in matches:
        payloads.add(match)
    payloads.add_declarations(roots, directions, are_sent=old.is_schema)
    observed = [*payloads.observations(), *in_imports]
    broken = {observation.difference.subject for observation in observed if observation.level == "breaking"}
    reported_moves = {gone: target for gone, target in moves.items() if move_label(gone, target) in broken}
    observed += (
        observation for match in matches for observation in transport_observations(match, reported_moves)
    )
    are_versions = not (old.is_schema or new.is_schema) and (matches or not roots)
    if are_versions and old.root.namespace != new.root.namespace and not reported_moves:
        difference = namespace_change(old.root.namespace, new.root.namespace, new.root.place, is_sent=False)
        observed.append(Observation(difference, None, f"The WSDL of {new.name}", ()))
    return observed
