"""Groups of like services, in which `wsap diff` tells the copies from the versions."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from hashlib import blake2b
from typing import Literal, NamedTuple

from msgspec.structs import replace

from wsap.audit.files import Checksums
from wsap.audit.measures import Measures
from wsap.parallel import Crashed, run_tasks
from wsap.scanning.engine import Run
from wsap.scanning.jobs import Analysis, Job
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, Store
from wsap_rules.design import duplicated_service
from wsap_rules.phrases import counted

# Kinds of change that leave every message as it is.
_SAME_MESSAGES = ("address-changed", "name-changed", "type-renamed")
# One task reads a group's first contract once, for this many comparisons.
_COMPARISONS_A_TASK = 8
# Fewer contracts than this are compared before workers could start.
_WORTH_WORKERS = 40
# What looks like a comment is text in a CDATA section.
_COMMENT = re.compile(rb"<!(?:--.*?-->|(\[CDATA\[.*?]]>))", re.DOTALL)
_ADDRESS = re.compile(rb'(address location=")[^"]*')


class Twin(NamedTuple):
    """A member of a group, as it stands to the group's first or to an earlier member with the same bytes."""

    path: str
    similarity: float
    relation: Literal["first", "copy", "version", "unknown"]
    # What shows it to be a version.
    difference: str | None = None
    # The path of the member that it is a copy or a version of.
    of: str | None = None


def with_profiles(jobs: list[Job[Measures]]) -> list[Job[Measures]]:
    """The audit groups services by the summaries of `duplicated-service`, even where that is not selected."""
    return [replace(job, summarised_for=job.summarised_for | {duplicated_service.RULE.name}) for job in jobs]


def find_duplicates(
    store: Store,
    run: Run[Measures],
    checksums: Mapping[str, Checksums],
    processes: int | None,
    scheduler: str | None,
) -> list[list[Twin]]:
    """The largest group comes first."""
    groups = sorted(_groups(run), key=len, reverse=True)
    twins: dict[int, Twin] = {}
    # Each has a group's first, and some sets of members that differ among themselves only in their looks.
    tasks: list[tuple[int, list[list[int]]]] = []
    essence_of = cache(partial(_essence_of, store))
    for group in groups:
        first = next(iter(group))
        originals: dict[str, str] = {}
        alike: dict[tuple[bytes, ...], list[int]] = {}
        for member, similarity in group.items():
            path = run.analyses[member].report.path
            original = originals.setdefault(checksums[path].with_imports or path, path)
            if original == path:
                twins[member] = _at_a_glance(run.analyses[first], run.analyses[member], round(similarity, 4))
            else:
                twins[member] = Twin(path, round(similarity, 4), "copy", of=original)
        if unknown := [member for member in group if twins[member].relation == "unknown"]:
            for member in (first, *unknown):
                alike.setdefault(tuple(map(essence_of, run.analyses[member].report.files)), []).append(member)
            (_, *copies), *others = alike.values()
            twins |= {member: _with_changes(twins[member], 0) for member in copies}
            for start in range(0, len(others), _COMPARISONS_A_TASK):
                tasks.append((first, others[start : start + _COMPARISONS_A_TASK]))

    work = [[run.jobs[first], *(run.jobs[members[0]] for members in others)] for first, others in tasks]
    if sum(map(len, work)) < _WORTH_WORKERS:
        processes, scheduler = 1, None
    results = run_tasks(
        partial(_count_changes, store),
        work,
        jobs=processes,
        scheduler=scheduler,
        label="Comparing",
        brief=True,
    )
    for (_, others), counts in zip(tasks, results, strict=True):
        if not isinstance(counts, Crashed):
            for members, count in zip(others, counts, strict=True):
                twins |= {member: _with_changes(twins[member], count) for member in members}
    return [[twins[member] for member in group] for group in groups]


def _with_changes(twin: Twin, count: int) -> Twin:
    if not count:
        return twin._replace(relation="copy")
    return twin._replace(relation="version", difference=f"{counted(count, 'change')} to its messages")


def _groups(run: Run[Measures]) -> list[dict[int, float]]:
    """For each group, its members' positions in the run, with their similarity to the first."""
    profiles = {
        position: summary[0]
        for position, analysis in enumerate(run.analyses)
        if (summary := analysis.summaries.get(duplicated_service.RULE.name))
    }
    positions = list(profiles)
    least = [
        run.jobs[position].settings.options_of(duplicated_service.RULE)["similarity"]
        for position in positions
    ]
    return [
        {positions[member]: similarity for member, similarity in zip(*twins, strict=True)}
        for twins in duplicated_service.find_twins(list(profiles.values()), least)
    ]


def _at_a_glance(first: Analysis[Measures], member: Analysis[Measures], similarity: float) -> Twin:
    """What can be told without reading both contracts again, which takes as long as scanning them."""
    assert first.measures and member.measures
    path = member.report.path
    types, first_types = (
        int(measured.metrics["complex_types"]) for measured in (member.measures, first.measures)
    )
    if member is first:
        return Twin(path, similarity, "first")
    difference = None
    if types != first_types:
        difference = f"{counted(types, 'type')} against {first_types:,}"
    elif similarity < 1:
        difference = f"{similarity:.0%} of its operations and parameters in common"
    return Twin(path, similarity, "version" if difference else "unknown", difference, first.report.path)


def _count_changes(store: Store, jobs: Sequence[Job[Measures]]) -> list[int]:
    """How many changes to messages lead from the first contract to each of the others."""

    from wsap.compatibility import compare_contracts  # Many estates need no comparison.

    def borrow(job: Job[Measures]) -> AbstractContextManager[Contract]:
        return Reader(store, job.access).borrow(job.opened(job.path))

    counts = []
    with borrow(jobs[0]) as first:
        for job in jobs[1:]:
            with borrow(job) as other:
                changes = compare_contracts([first], [other])
                counts.append(sum(change.kind not in _SAME_MESSAGES for change in changes))
    return counts


def _essence_of(store: Store, path: str) -> bytes:
    """A download is known by its URL."""
    try:
        return store.of_content(_essence, path)
    except InputError:
        return os.fsencode(path)


def _essence(data: bytes) -> bytes:
    """A digest of a file, without what a deployment or an editor changes."""
    text = _ADDRESS.sub(rb"\1", _COMMENT.sub(rb"\1", data))
    lines = filter(None, map(bytes.strip, text.splitlines()))
    return blake2b(b"\n".join(lines).replace(b">\n<", b"><")).digest()
