"""Groups of like services, in which `wsap diff` tells the copies from the versions."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from wsap.audit.measures import Measures
from wsap.parallel import Crashed, run_tasks
from wsap.scanning.engine import Run
from wsap.scanning.jobs import Analysis, Job
from wsap_metrics.reading import Reader, Store
from wsap_rules.design import duplicated_service
from wsap_rules.phrases import counted

# Kinds of change that leave every message as it is.
_SAME_MESSAGES = ("address-changed", "name-changed", "type-renamed")
# One task reads a group's first contract once, for this many comparisons.
_COMPARISONS_A_TASK = 8
# Fewer contracts than this are compared before workers could start.
_WORTH_WORKERS = 40


class Twin(NamedTuple):
    """A member of a group, as it stands to the group's first."""

    path: str
    similarity: float
    relation: Literal["first", "copy", "version", "unknown"]
    # What shows it to be a version.
    difference: str | None = None

    @property
    def description(self) -> str:
        if self.difference:
            return f"a version: {self.difference}"
        return {"first": "the first", "copy": "a copy", "unknown": "could not be compared"}[self.relation]


def find_duplicates(
    store: Store, run: Run[Measures], processes: int | None, scheduler: str | None
) -> list[list[Twin]]:
    """The largest group comes first."""
    groups = sorted(_groups(run), key=len, reverse=True)
    twins: dict[int, Twin] = {}
    tasks = []
    for group in groups:
        first = next(iter(group))
        for member, similarity in group.items():
            twins[member] = _at_a_glance(
                store, run.analyses[first], run.analyses[member], round(similarity, 4)
            )
        unknown = [member for member in group if twins[member].relation == "unknown"]
        for start in range(0, len(unknown), _COMPARISONS_A_TASK):
            tasks.append([first, *unknown[start : start + _COMPARISONS_A_TASK]])

    if sum(map(len, tasks)) < _WORTH_WORKERS:
        processes, scheduler = 1, None
    work = ([run.jobs[member] for member in task] for task in tasks)
    results = run_tasks(
        partial(_count_changes, store),
        work,
        jobs=processes,
        scheduler=scheduler,
        label="Comparing",
        brief=True,
    )
    for (_, *others), counts in zip(tasks, results, strict=True):
        if not isinstance(counts, Crashed):
            for member, count in zip(others, counts, strict=True):
                difference = f"{counted(count, 'change')} to its messages" if count else None
                twins[member] = twins[member]._replace(
                    relation="version" if count else "copy", difference=difference
                )
    return [[twins[member] for member in group] for group in groups]


def _groups(run: Run[Measures]) -> list[dict[int, float]]:
    """For each group, its members' positions in the run, with their similarity to the first."""
    profiles = {
        position: analysis.measures.profile
        for position, analysis in enumerate(run.analyses)
        if analysis.measures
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


def _at_a_glance(
    store: Store, first: Analysis[Measures], member: Analysis[Measures], similarity: float
) -> Twin:
    """What can be told without reading both contracts again, which takes as long as scanning them."""
    assert first.measures and member.measures
    path = member.report.path
    types, first_types = (
        int(measured.metrics["complex_types"]) for measured in (member.measures, first.measures)
    )
    if member is first:
        return Twin(path, similarity, "first")
    if types != first_types:
        return Twin(path, similarity, "version", f"{counted(types, 'type')} against {first_types:,}")
    if similarity < 1:
        return Twin(
            path, similarity, "version", f"{similarity:.0%} of its operations and parameters in common"
        )
    return Twin(
        path, similarity, "copy" if _same_files(store, first.report.files, member.report.files) else "unknown"
    )


def _same_files(store: Store, first: Sequence[str], other: Sequence[str]) -> bool:
    files = store.files
    return len(first) == len(other) and all(
        files.is_file(one)
        and files.is_file(another)
        and (one == another or files.read(one) == files.read(another))
        for one, another in zip(first, other, strict=True)
    )


def _count_changes(store: Store, jobs: Sequence[Job[Measures]]) -> list[int]:
    """How many changes to messages lead from the first contract to each of the others."""
    from wsap.compatibility import compare_contracts

    contracts = (Reader(store, job.access).read(job.opened(job.path)) for job in jobs)
    first = next(contracts)
    return [
        sum(change.kind not in _SAME_MESSAGES for change in compare_contracts([first], [other]))
        for other in contracts
    ]
