"""From subjects to the parts that a person would make: what one client would use together."""

from collections.abc import Sequence

from msgspec import Struct

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.cohesion import Vector
from wsap_metrics.interface.grouping.communities import communities, nearest_hosts, refined
from wsap_metrics.interface.grouping.likeness import likeness_vectors
from wsap_metrics.interface.grouping.subjects import Subjects, entities
from wsap_metrics.interface.grouping.workflows import workflows

MOST_PARTS = 30
# The resolution for a service of a usual size, and the power of the size by which it grows.
_USUAL_SIZE = 40
_RESOLUTION = 1.15
_RESOLUTION_GROWTH = 0.27
# While there are too many parts, the resolution falls to each of these shares of itself.
_COARSER_STEPS = (0.7, 0.4)


class SubjectParts(Struct, frozen=True):
    groups: list[list[Call]]
    # What is like no group, and too little for one. It counts as one of the parts.
    rest: list[Call]


def find_parts(subjects: Subjects) -> SubjectParts:
    calls, vectors = subjects.calls, likeness_vectors(subjects)
    atoms = workflows(calls)
    steps = {index for atom in atoms for index in atom}
    atoms += ([index] for index in range(len(calls)) if index not in steps)
    # Whole entities are a start that a few more operations hardly change.
    groups = communities(vectors, entities(calls), _resolution(calls))
    return _few_enough(refined(vectors, atoms, groups, _resolution(calls)), vectors, calls)


def joined_parts(subjects: Subjects, groups: list[list[int]]) -> SubjectParts:
    """Parts that are made of whole groups, which hold indices of `subjects.calls`."""
    calls, vectors = subjects.calls, likeness_vectors(subjects)
    return _few_enough(communities(vectors, groups, _resolution(calls)), vectors, calls)


def _resolution(calls: Sequence[Call]) -> float:
    return float(_RESOLUTION * (len(calls) / _USUAL_SIZE) ** _RESOLUTION_GROWTH)


def _few_enough(groups: list[list[int]], vectors: Sequence[Vector], calls: Sequence[Call]) -> SubjectParts:
    """A lone operation, or a group too many, joins the part that it is most like."""
    for share in _COARSER_STEPS:
        if sum(len(group) > 1 for group in groups) >= MOST_PARTS:
            groups = communities(vectors, groups, share * _resolution(calls))
    groups = sorted(groups, key=lambda group: (-len(group), min(group)))
    hosts = [group for group in groups[: MOST_PARTS - 1] if len(group) > 1]
    guests = groups[len(hosts) :]
    rest: list[int] = []
    for guest, nearest in zip(guests, nearest_hosts(guests, hosts, vectors), strict=True):
        (hosts[nearest.host] if nearest else rest).extend(guest)
    if len(rest) == 1 and hosts:
        hosts[0].append(rest.pop())  # One operation is no service.
    return SubjectParts(
        [[calls[index] for index in sorted(host)] for host in hosts], [calls[index] for index in sorted(rest)]
    )
