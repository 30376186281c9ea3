"""How likely one client is to use two operations together, as the dot product of a vector for each.

Each aspect of an operation is a unit vector with terms of its own, so the likeness is a weighted sum of cosines.
"""

import math
from collections.abc import Sequence
from itertools import chain, pairwise
from operator import itemgetter

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.cohesion import Vector, likeness_to_others, unit
from wsap_metrics.interface.grouping.subjects import Subjects
from wsap_metrics.interface.grouping.terms import Terms, pieces, rarities, weighted
from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.names.families import roots
from wsap_metrics.names.verbs import READING_VERBS, WRITING_VERBS, is_telling
from wsap_metrics.names.words import Words

_DATA_WEIGHT = 1.0
_THINGS_WEIGHT = 0.9
_NOUNS_WEIGHT = 0.45
_FIRST_NOUN_WEIGHT = 0.2
_WORDS_WEIGHT = 0.5
_INPUTS_WEIGHT = 0.35
_NEIGHBOUR_WEIGHT = 0.8
# Operations are neighbours if a run of this many declarations holds both.
_RUN = 3
# With this share of the names in alphabetical order, it was a toolkit that ordered them.
_SORTED_SHARE = 0.85
# Without this, the few operations that are like all others would draw their subjects together.
_HUB_DAMPING = 0.58
# In a large service, the many slight terms of nested records would take most of the time.
_LARGE_SERVICE = 150
_MOST_TERMS_IF_LARGE = 20
_PLAIN_VERBS = READING_VERBS.union(WRITING_VERBS, CRUD_ACTIONS)


def likeness_vectors(subjects: Subjects) -> list[Vector]:
    """In the order of `subjects.calls`. An operation that is like no other has an empty one."""
    calls, operations = subjects.calls, subjects.terms
    inputs = [{field.name.lower(): 1.0 for field in call.payload.own_inputs} for call in calls]
    aspects = (
        (_DATA_WEIGHT, _by_rarity([terms.exchanged for terms in operations])),
        (_THINGS_WEIGHT, _by_rarity(_things(operations))),
        (_NOUNS_WEIGHT, _by_presence([terms.named for terms in operations])),
        (_FIRST_NOUN_WEIGHT, _by_rarity(_as_roots([call.nouns[:1] for call in calls]))),
        (_WORDS_WEIGHT, _by_rarity(_as_roots(list(map(_telling_words, calls))))),
        (_INPUTS_WEIGHT, _by_rarity(inputs)),
        (_NEIGHBOUR_WEIGHT * _care_in_order(calls, subjects), _runs(calls)),
    )
    vectors: list[Vector] = [{} for _ in calls]
    for number, (weight, aspect) in enumerate(aspects):
        if scale := math.sqrt(weight):
            numbered = {term: f"{number}{term}" for term in set().union(*aspect)}
            for vector, own in zip(vectors, aspect, strict=True):
                for term, value in own.items():
                    vector[numbered[term]] = scale * value
    if len(calls) > _LARGE_SERVICE:
        by_weight = (sorted(vector.items(), key=itemgetter(1), reverse=True) for vector in vectors)
        vectors = [dict(terms[:_MOST_TERMS_IF_LARGE]) for terms in by_weight]
    return _damped(vectors)


def _by_rarity(bags: Sequence[Vector]) -> list[Vector]:
    rarity = rarities(bags)
    return [weighted(bag, rarity) for bag in bags]


def _by_presence(bags: Sequence[Vector]) -> list[Vector]:
    """A subject's own noun is a common one, so here the rare terms weigh no more than others."""
    shared = dict.fromkeys(rarities(bags), 1.0)
    return [weighted(bag, shared) for bag in bags]


def _things(operations: Sequence[Terms]) -> list[Vector]:
    """What each deals with, of all that operations are named after: `addComment(issueKey)` deals with issues."""
    things = {noun for terms in operations for noun in terms.named}
    return [
        {term: weight for term, weight in terms.exchanged.items() if term in things} | terms.named
        for terms in operations
    ]


def _telling_words(call: Call) -> Words:
    """A verb such as `print` or `subscribe` can be a job of its own."""
    return tuple(word for word in call.words if word not in _PLAIN_VERBS and is_telling(word))


def _as_roots(phrases: Sequence[Words]) -> list[Vector]:
    cut = [[piece for word in words for piece in pieces(word)] for words in phrases]
    root_of = roots(chain.from_iterable(cut))
    return [{root_of[piece]: 1.0 for piece in own} for own in cut]


def _position(call: Call) -> tuple[str, int]:
    place = call.signature.operation.place
    return place.file, place.element


def _runs(calls: Sequence[Call]) -> list[Vector]:
    ranks = {position: rank for rank, position in enumerate(sorted(map(_position, calls)))}
    return [unit({str(ranks[_position(call)] + step): 1.0 for step in range(_RUN)}) for call in calls]


def _care_in_order(calls: Sequence[Call], subjects: Subjects) -> float:
    """From 0 to 1: how much more often than by chance an operation is declared beside one of its subject."""
    neighbours = list(pairwise(call.name for call in sorted(calls, key=_position)))
    ascending = sum(first.lower() < second.lower() for first, second in neighbours)
    if max(ascending, len(neighbours) - ascending) >= _SORTED_SHARE * len(neighbours):
        return 0.0
    subject_of = {call.name: number for number, group in enumerate(subjects.groups) for call in group}
    together = sum(subject_of.get(first, first) == subject_of.get(second) for first, second in neighbours)
    by_chance = sum(len(group) * (len(group) - 1) for group in subjects.groups) / len(calls)
    return (together - by_chance) / (len(neighbours) - by_chance) if together > by_chance else 0.0


def _damped(vectors: list[Vector]) -> list[Vector]:
    damped = []
    for vector, likeness in zip(vectors, likeness_to_others(vectors), strict=True):
        # Rounding leaves nothing of an operation's likeness to itself.
        damping = max(0.0, round(likeness, 9)) ** _HUB_DAMPING
        damped.append({term: value / damping for term, value in vector.items()} if damping else {})
    return damped
