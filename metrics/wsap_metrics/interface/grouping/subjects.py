"""Grouping operations by what they are about. The rules judge by these, and a split starts from them."""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.cohesion import Vector, squared_length, summed
from wsap_metrics.interface.grouping import SMALLEST_SUBJECT
from wsap_metrics.interface.grouping.communities import communities, nearest_hosts
from wsap_metrics.interface.grouping.terms import Terms, term_vectors, terms_of
from wsap_metrics.interface.signatures import Unwrapper
from wsap_metrics.names.families import roots

# A pair of operations stays by itself unless it is this much like a subject.
_LIKENESS_TO_JOIN = 0.2
_MOST_CONTINUATIONS = 3
_NEGLIGIBLE = 1e-6
# In a larger service, the plain method would join small subjects that have little to do with each other.
_PLAIN_RESOLUTION_UP_TO = 50


class Subjects(Struct, frozen=True):
    # Largest first.
    groups: list[list[Call]]
    # The operations that share nothing with any other.
    loners: list[Call]
    # Of all that the operations have in common, the share that stays within their groups.
    separation: float
    # All the operations, and the terms of each.
    calls: Sequence[Call]
    terms: list[Terms]

    @property
    def outside_largest(self) -> int:
        return sum(map(len, self.groups[1:])) + len(self.loners)


def find_subjects(calls: Sequence[Call], unwrapper: Unwrapper) -> Subjects:
    terms = terms_of(calls, unwrapper)
    vectors = term_vectors(terms)
    resolution = math.sqrt(max(1.0, len(calls) / _PLAIN_RESOLUTION_UP_TO))
    groups = _absorb_small(communities(vectors, entities(calls), resolution), vectors)
    groups.sort(key=lambda group: (-len(group), min(group)))
    return Subjects(
        [[calls[index] for index in sorted(group)] for group in groups if len(group) > 1],
        [calls[group[0]] for group in groups if len(group) == 1],
        _separation(groups, vectors),
        calls,
        terms,
    )


def entities(calls: Sequence[Call]) -> list[list[int]]:
    """The operations that no split may part: `addX` and `getX`, or `search` and `searchMore`."""
    root_of = roots(noun for call in calls for noun in call.nouns)
    names = [call.words for call in calls]
    by_first_word: dict[tuple[str, ...], list[int]] = {}
    for index, name in enumerate(names):
        by_first_word.setdefault(name[:1], []).append(index)
    bare_words = {name for name in names if len(name) == 1}

    positions = {name: index for index, name in enumerate(names)}
    endings = Counter(name[-1] for name in positions if len(name) > 2 and name[:-1] in positions)

    def entity(index: int) -> object:
        # A word that is added to several names, as `Lite` is to `getBet` and `getMarket`, marks a variant.
        if len(names[index]) > 2 and endings[names[index][-1]] > 1:
            index = positions.get(names[index][:-1], index)
        # A few names that go on from a bare verb continue what it does.
        first_word = names[index][:1]
        if first_word in bare_words and len(by_first_word[first_word]) <= 1 + _MOST_CONTINUATIONS:
            bare = next(other for other in by_first_word[first_word] if names[other] == first_word)
            return nouns_of(bare) or first_word
        return nouns_of(index) or calls[index].verb or calls[index].name

    def nouns_of(index: int) -> frozenset[str]:
        return frozenset(root_of[noun] for noun in calls[index].nouns)

    found: dict[object, list[int]] = {}
    for index in range(len(calls)):
        found.setdefault(entity(index), []).append(index)
    return list(found.values())


def _absorb_small(groups: list[list[int]], vectors: Sequence[Vector]) -> list[list[int]]:
    """Each group that is too small for a service joins the one that it is most like, if there is one."""
    subjects = [group for group in groups if len(group) >= SMALLEST_SUBJECT]
    small = [group for group in groups if len(group) < SMALLEST_SUBJECT]
    apart = []
    for group, nearest in zip(small, nearest_hosts(small, subjects, vectors), strict=True):
        if nearest and (len(group) == 1 or nearest.likeness >= _LIKENESS_TO_JOIN):
            subjects[nearest.host] = subjects[nearest.host] + group
        else:
            apart.append(group)
    return subjects + apart


def _separation(groups: list[list[int]], vectors: Sequence[Vector]) -> float:
    sums = [summed(vectors[index] for index in group) for group in groups]
    with_themselves = sum(map(bool, vectors))
    shared = squared_length(summed(sums)) - with_themselves
    within = sum(map(squared_length, sums)) - with_themselves
    return round(within / shared, 6) if shared > _NEGLIGIBLE else 1.0
