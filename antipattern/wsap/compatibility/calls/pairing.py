"""Which new contract, and which of its endpoints, takes the place of an old one. File names only break ties."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from itertools import product
from typing import TypeVar

from wsap.compatibility.calls.surfaces import ContractSurface
from wsap.messages.calls.wire import Endpoint

_Item = TypeVar("_Item", ContractSurface, Endpoint)
# Contracts in different files are versions of one if this share of the old one's operations is in the new one.
MIN_SHARED_FRACTION = 0.5


def paired_surfaces(
    old: Sequence[ContractSurface], new: Sequence[ContractSurface], path_of: Callable[[ContractSurface], str]
) -> dict[ContractSurface, ContractSurface]:
    if len(old) == len(new) == 1:
        return {old[0]: new[0]}
    descriptions = {surface: _descriptions(surface) for surface in (*old, *new)}
    # Most contracts offer just what they did. Pairing those first keeps the search from growing quadratically.
    pairs = equal_pairs(old, new, lambda surface: (descriptions[surface], path_of(surface)))
    old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())
    pairs |= equal_pairs(old, new, lambda surface: descriptions[surface] if surface.operations else surface)
    old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())

    by_operation: dict[str, list[ContractSurface]] = {}
    for surface in new:
        for operation in surface.operations:
            by_operation.setdefault(operation, []).append(surface)
    at_path = {path_of(surface): surface for surface in new}
    scores = {}
    for before in old:
        shared = Counter(
            now for operation in sorted(before.operations) for now in by_operation.get(operation, ())
        )
        candidates = [
            now for now, count in shared.items() if count >= MIN_SHARED_FRACTION * len(before.operations)
        ]
        for now in candidates + ([at_path[path_of(before)]] if path_of(before) in at_path else []):
            shares = map(jaccard_index, descriptions[before], descriptions[now])
            scores[before, now] = (*shares, path_of(before) == path_of(now))
    pairs |= best_pairs(scores)
    # If a file was edited and its old text was saved under a new name, pair it with the edited file.
    unpaired_by_path = {path_of(surface): surface for surface in unpaired(new, pairs.values())}
    for before in pairs:
        if (edited := unpaired_by_path.get(path_of(before))) and not descriptions[before][0].isdisjoint(
            descriptions[edited][0]
        ):
            pairs[before] = edited
    return pairs


def paired_endpoints(old: ContractSurface, new: ContractSurface) -> dict[Endpoint, Endpoint]:
    """Only endpoints that have a binding are paired."""
    bound = ([endpoint for endpoint in surface.endpoints if endpoint.protocol] for surface in (old, new))
    return best_pairs(
        {(before, now): score for before, now in product(*bound) if (score := _endpoint_score(before, now))}
    )


def _endpoint_score(old: Endpoint, new: Endpoint) -> tuple[float, ...] | None:
    """None if the two are unrelated."""
    same_names = sum(name.local == new.names.get(role, name).local for role, name in old.names.items())
    operations = jaccard_index(old.operations, new.operations)
    is_same_family = old.protocol.startswith("soap") == new.protocol.startswith("soap")
    if not (operations and is_same_family) and same_names < len(old.names):
        return None
    bodies = jaccard_index(old.by_signature.keys(), new.by_signature.keys())
    return (
        old.protocol == new.protocol,
        bodies > 0,
        old.address == new.address,
        bodies,
        operations,
        same_names,
    )


def _descriptions(surface: ContractSurface) -> tuple[frozenset[Hashable], ...]:
    """What a contract offers, from the most exact description to the loosest."""
    return (
        frozenset(surface.by_wire_key),
        frozenset((endpoint_call.call.name, endpoint_call.call.signature) for endpoint_call in surface.calls),
        frozenset(surface.operations),
    )


def jaccard_index(first: Set[Hashable], second: Set[Hashable]) -> float:

    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0


def equal_pairs(
    old: Sequence[ContractSurface], new: Sequence[ContractSurface], key: Callable[[ContractSurface], Hashable]
) -> dict[ContractSurface, ContractSurface]:
    """Pair the surfaces that have the same key, in their order."""
    waiting: dict[Hashable, list[ContractSurface]] = {}
    for surface in reversed(new):
        waiting.setdefault(key(surface), []).append(surface)
    return {surface: waiting[key(surface)].pop() for surface in old if waiting.get(key(surface))}


def unpaired(surfaces: Sequence[ContractSurface], paired: Iterable[ContractSurface]) -> list[ContractSurface]:
    taken = set(paired)
    return [surface for surface in surfaces if surface not in taken]


def best_pairs(scores: Mapping[tuple[_Item, _Item], tuple[float, ...]]) -> dict[_Item, _Item]:
    """The pairs with the highest scores, with no item in two of them."""
    pairs: dict[_Item, _Item] = {}
    taken = set()
    for before, now in sorted(scores, key=scores.__getitem__, reverse=True):
        if before not in pairs and now not in taken:
            pairs[before] = now
            taken.add(now)
    return pairs
