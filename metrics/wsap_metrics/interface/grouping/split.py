"""A proposed split: every operation in one group, and each group with a name that could be a service's."""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.grouping.naming import group_names
from wsap_metrics.interface.grouping.parts import MOST_PARTS, SubjectParts, find_parts, joined_parts
from wsap_metrics.interface.grouping.subjects import Subjects, find_subjects
from wsap_metrics.interface.signatures import Signature, Unwrapper

_FEW_PARTS = 8
_GENERAL = "general"


class NamedOperations(Struct, frozen=True):
    # Lower-case words, such as "access point" or "user and role".
    name: str
    operations: tuple[Signature, ...]


class ProposedSplit(Struct, frozen=True):
    # Largest first. There are none if there is no split, and `reason` then says why.
    groups: tuple[NamedOperations, ...]
    # These are in no group, since every part needs them.
    housekeeping: tuple[Signature, ...]
    reason: str = ""


def named_groups(subjects: Subjects, home: str) -> list[NamedOperations]:
    """One port type's parts. The operations that are like no other stay at `home`, the name of the service."""
    if len(subjects.groups) + (len(subjects.loners) > 1) < 2:
        return [NamedOperations(home, tuple(call.signature for call in subjects.calls))]
    return _named(find_parts(subjects), home)


def groups_across(
    groups: Sequence[NamedOperations], tasks: Sequence[Call], unwrapper: Unwrapper
) -> list[NamedOperations]:
    """The groups of several port types. If they are more than a person would make, those that are alike join."""
    if len(groups) > min(MOST_PARTS, max(_FEW_PARTS, math.sqrt(len(tasks)))):
        index_of = {id(call.signature): index for index, call in enumerate(tasks)}
        members = [[index_of[id(operation)] for operation in group.operations] for group in groups]
        joined = _named(joined_parts(find_subjects(tasks, unwrapper), members), _GENERAL)
        if len(joined) > 1 or len(groups) > MOST_PARTS:
            return joined
    return with_unique_names(groups)


def _named(parts: SubjectParts, home: str) -> list[NamedOperations]:
    pairs = zip(group_names(parts.groups), parts.groups, strict=True)
    named = sorted(
        ((name or home, calls) for name, calls in pairs), key=lambda pair: (-len(pair[1]), pair[0])
    )
    if parts.rest:
        named.append((_GENERAL if home in dict(named) else home, parts.rest))
    return with_unique_names(
        [NamedOperations(name, tuple(call.signature for call in calls)) for name, calls in named]
    )


def with_unique_names(groups: Sequence[NamedOperations]) -> list[NamedOperations]:
    seen: Counter[str] = Counter()
    unique = []
    for group in groups:
        seen[group.name] += 1
        unique.append(
            replace(group, name=f"{group.name} {seen[group.name]}") if seen[group.name] > 1 else group
        )
    return unique
