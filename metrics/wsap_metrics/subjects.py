"""Grouping operations by what they are about, without comparing all pairs of them.

The nouns that head the most names each start a group. Groups whose names, parameters and types are alike
are then joined, and each operation that is left goes to the group that it is most like, if there is one.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wsap_metrics.cohesion import Vector, dot, summed, unit
from wsap_metrics.naming import VERBS, subject_stems, subject_words, verb_of
from wsap_metrics.signatures import Signature
from wsap_metrics.words import split_words, stem

SMALLEST_SUBJECT = 3
_MOST_GROUPS = 40
_RELATED = 0.25
_ATTACHED = 0.1
# A parameter that more operations than this take, such as a session key, says nothing of their subject.
_UBIQUITOUS = 0.7


class Subject(NamedTuple):
    name: str
    operations: tuple[Signature, ...]


class _Group(NamedTuple):
    noun: str
    members: list[int]
    direction: Vector


def find_subjects(operations: Sequence[Signature]) -> list[Subject]:
    """The groups of related operations, largest first. An operation that is like no other is in none."""
    names = [each.phrase for each in operations]
    nouns = _name_vectors(names)
    vectors = _vectors(operations, nouns)
    groups = _joined([_group(noun, members, vectors) for noun, members in _seeds(nouns)], vectors)
    grouped = {member for group in groups for member in group.members}
    for index, vector in enumerate(vectors):
        if index not in grouped and (nearest := _nearest(vector, groups)):
            nearest.members.append(index)
    large = [group for group in groups if len(group.members) >= SMALLEST_SUBJECT]
    for group in groups:
        if len(group.members) < SMALLEST_SUBJECT and (nearest := _nearest(group.direction, large)):
            nearest.members.extend(group.members)
            group.members.clear()
    subjects = [
        Subject(_spelling(group, names), tuple(operations[index] for index in sorted(group.members)))
        for group in groups
        if group.members
    ]
    return sorted(subjects, key=lambda subject: (-len(subject.operations), subject.name))


def _nearest(vector: Vector, groups: list[_Group]) -> _Group | None:
    likeness = [dot(vector, group.direction) for group in groups]
    return groups[likeness.index(max(likeness))] if groups and max(likeness) >= _ATTACHED else None


def _name_vectors(names: list[str]) -> list[Vector]:
    """The nouns of each name, with weights. The names that have a known verb show the contract's style."""
    words = [split_words(name) for name in names]
    known = [each for each in words if not VERBS.isdisjoint(each)]
    # A brand before the verb, as in `AcmeCreateOrder`, is no subject.
    branded = sum(len(each) > 2 and each[0] not in VERBS and each[1] in VERBS for each in known)
    if len({each[:1] for each in words}) == 1 and branded > len(known) / 2:
        names = [" ".join(each[1:]) for each in words]
    verb_comes_last = sum(each[-1] in VERBS for each in known) > len(known) / 2
    return [_nouns(name, verb_comes_last) for name in names]


def _nouns(name: str, verb_comes_last: bool) -> Vector:
    """The first noun counts most, and a word that stands where the verb should counts least."""
    stems = list(subject_stems(name))
    verb = {stems.pop(-1 if verb_comes_last else 0): 0.4} if len(stems) > 1 and not verb_of(name) else {}
    return {term: 0.6 if position else 1.0 for position, term in enumerate(stems)} | verb


def _vectors(operations: Sequence[Signature], nouns: list[Vector]) -> list[Vector]:
    """Half of each vector is the operation's name, and half is what it exchanges."""
    exchanged = [
        dict.fromkeys(
            term
            for parameter in (*operation.inputs, *operation.outputs)
            # A result that is named after its operation only repeats the name.
            for name in (
                parameter.name,
                parameter.type.local if parameter.type and parameter.shape == "complex" else "",
            )
            if not name.startswith(operation.name)
            for term in subject_stems(name)
        )
        for operation in operations
    ]
    uses = Counter(term for terms in exchanged for term in terms)
    common = _UBIQUITOUS * len(operations)
    return [
        unit(summed([unit(name), unit({term: 1.0 for term in terms if uses[term] <= common})]))
        for name, terms in zip(nouns, exchanged, strict=True)
    ]


def _seeds(nouns: list[Vector]) -> list[tuple[str, list[int]]]:
    """A greedy cover: the noun with the most weight among the operations that are left takes them."""
    holders: dict[str, dict[int, float]] = {}
    for index, name in enumerate(nouns):
        for noun, weight in name.items():
            holders.setdefault(noun, {})[index] = weight
    queue = [(-sum(held.values()), noun) for noun, held in holders.items() if len(held) > 1]
    heapq.heapify(queue)
    taken: set[int] = set()
    seeds: list[tuple[str, list[int]]] = []
    while queue and len(seeds) < _MOST_GROUPS:
        _, noun = heapq.heappop(queue)
        free = {index: weight for index, weight in holders[noun].items() if index not in taken}
        if len(free) < len(holders[noun]):
            holders[noun] = free
            if len(free) > 1:
                heapq.heappush(queue, (-sum(free.values()), noun))
        else:
            taken.update(free)
            seeds.append((noun, list(free)))
    return seeds


def _group(noun: str, members: list[int], vectors: list[Vector]) -> _Group:
    return _Group(noun, members, unit(summed(vectors[index] for index in members)))


def _joined(seeds: list[_Group], vectors: list[Vector]) -> list[_Group]:
    groups = dict(enumerate(seeds))
    likeness = {(i, j): dot(seeds[i].direction, seeds[j].direction) for j in groups for i in range(j)}
    while likeness and likeness[pair := max(likeness, key=likeness.__getitem__)] >= _RELATED:
        kept, gone = pair
        groups[kept] = _group(groups[kept].noun, groups[kept].members + groups.pop(gone).members, vectors)
        likeness = {
            (i, j): dot(groups[i].direction, groups[j].direction) if kept in (i, j) else value
            for (i, j), value in likeness.items()
            if gone not in (i, j)
        }
    return list(groups.values())


def _spelling(group: _Group, names: list[str]) -> str:
    words = Counter(
        w for index in group.members for w in subject_words(names[index]) if stem(w) == group.noun
    )
    return words.most_common(1)[0][0]
