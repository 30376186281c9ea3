"""Which new lone schema takes the place of an old one."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from wsap.compatibility.calls.offers import Offer
from wsap.compatibility.calls.pairing import LEAST_SHARE, best_pairs, equal_pairs, likeness, unpaired
from wsap.compatibility.schemas.roots import Root, roots_of


def paired_schemas(
    old: Sequence[Offer], new: Sequence[Offer], path_of: Callable[[Offer], str]
) -> dict[Offer, Offer]:
    """A schema is known by its path, as its importers know it. One that has moved is known by its content."""
    keys: list[Callable[[Offer], Hashable]] = [path_of, _content]
    pairs: dict[Offer, Offer] = {}
    for key in keys:
        pairs |= equal_pairs(old, new, key)
        old, new = unpaired(old, pairs.keys()), unpaired(new, pairs.values())
    roots = {offer: _own_roots(offer) for offer in (*old, *new)} if old and new else {}
    declaring: dict[str, list[Offer]] = {}
    for offer in new:
        for name in _local_names(roots.get(offer, set())):
            declaring.setdefault(name, []).append(offer)
    scores = {}
    for before in old:
        names = _local_names(roots.get(before, set()))
        for now, count in Counter(now for name in names for now in declaring.get(name, ())).items():
            if count >= LEAST_SHARE * len(names):
                same_folders = likeness(*(set(path_of(offer).split("/")) for offer in (before, now)))
                scores[before, now] = (likeness(roots[before], roots[now]), count, same_folders)
    return pairs | best_pairs(scores)


def _content(offer: Offer) -> tuple[bytes, ...]:
    return tuple(source.data for source in offer.contract.sources)


def _own_roots(offer: Offer) -> set[Root]:
    """Without those of its imports, which unrelated schemas share."""
    return {root for root in roots_of(offer.contract) if root.name.namespace == offer.contract.root.namespace}


def _local_names(roots: set[Root]) -> list[str]:
    return sorted({root.name.local for root in roots})
