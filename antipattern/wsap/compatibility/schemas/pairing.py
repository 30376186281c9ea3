"""Which new lone schema takes the place of an old one."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from wsap.compatibility.calls.pairing import (
    MIN_SHARED_FRACTION,
    best_pairs,
    equal_pairs,
    jaccard_index,
    unpaired,
)
from wsap.compatibility.calls.surfaces import ContractSurface
from wsap.compatibility.schemas.roots import GlobalName, roots_of


def paired_schemas(
    old: Sequence[ContractSurface], new: Sequence[ContractSurface], path_of: Callable[[ContractSurface], str]
) -> dict[ContractSurface, ContractSurface]:
    """A schema is known by its path, as its importers know it. One that has moved is known by its content."""
    steps: list[
        Callable[
            [Sequence[ContractSurface], Sequence[ContractSurface]], dict[ContractSurface, ContractSurface]
        ]
    ] = [
        partial(equal_pairs, key=path_of),
        partial(equal_pairs, key=_content),
        partial(_similar_pairs, name_of=lambda root: root.name, path_of=path_of),
        partial(_similar_pairs, name_of=lambda root: root.name.local, path_of=path_of),
    ]
    pairs: dict[ContractSurface, ContractSurface] = {}
    for step in steps:
        if old and new:
            pairs |= step(old, new)
            old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())
    return pairs


def _similar_pairs(
    old: Sequence[ContractSurface],
    new: Sequence[ContractSurface],
    name_of: Callable[[GlobalName], Hashable],
    path_of: Callable[[ContractSurface], str],
) -> dict[ContractSurface, ContractSurface]:
    names = {surface: dict.fromkeys(map(name_of, _own_roots(surface))).keys() for surface in (*old, *new)}
    declaring: dict[Hashable, list[ContractSurface]] = {}
    for surface in new:
        for name in names[surface]:
            declaring.setdefault(name, []).append(surface)
    scores = {}
    for before in old:
        for now, count in Counter(now for name in names[before] for now in declaring.get(name, ())).items():
            if count >= MIN_SHARED_FRACTION * len(names[before]):
                same_folders = jaccard_index(*(set(path_of(surface).split("/")) for surface in (before, now)))
                scores[before, now] = (jaccard_index(names[before], names[now]), same_folders)
    return best_pairs(scores)


def _content(surface: ContractSurface) -> tuple[bytes, ...]:
    return tuple(source.data for source in surface.contract.sources)


def _own_roots(surface: ContractSurface) -> list[GlobalName]:
    """Without those of its imports, which unrelated schemas share."""
    return [
        root for root in roots_of(surface.contract) if root.name.namespace == surface.contract.root.namespace
    ]
