"""Fixing what a scan found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from wsap.parallel import Crashed, run_tasks
from wsap.rewriting.fixes.checking import real_path
from wsap.rewriting.fixes.project import FixableArea, other_users
from wsap.rewriting.fixes.search import FixGroup, FixOutcome, search
from wsap.scanning.engine import Run, execute, plan, rescanned, worth_workers
from wsap.scanning.jobs import Analysis
from wsap.scanning.results import FixedFile
from wsap.support.files import write_files
from wsap.workspace import Workspace
from wsap_metrics.reading import Store


def fix_run(
    run: Run[None],
    paths: Sequence[str],
    workspace: Workspace,
    *,
    write: bool,
    processes: int | None = None,
) -> Run[None]:
    """Make the safe fixes, and give the run with its `fixed_files` and `refused_fixes`.

    With `write`, the files are replaced, all or none, and the run is a scan of the result.
    """
    fixable = {
        finding.file for analysis in run.analyses for finding in analysis.report.findings if finding.fixes
    }
    project = FixableArea(paths, workspace.excludes)
    reasons = {file: project.why_left_alone(file) for file in sorted(fixable)}
    notes = [_left_alone(file, reason) for file, reason in reasons.items() if reason]
    shown = {real_path(file): file for file, reason in reasons.items() if not reason}
    users = other_users(list(shown.values()), [job.path for job in run.jobs], paths, workspace)
    others: Run[None] = execute(workspace.store, plan(users, workspace), processes)
    everyone = Run([*run.jobs, *others.jobs], [*run.analyses, *others.analyses])
    files: list[FixedFile] = []
    # Every search ends before any file is compared with the disk, so that the comparison is fresh.
    for group, outcome in list(_outcomes(workspace.store, everyone, shown, processes)):
        if isinstance(outcome, Crashed):
            reason = f"wsap failed on it. {outcome.reason.rstrip('.')}"
            notes += (_left_alone(shown[file], reason) for file in sorted(group.files))
        elif write and (stale := _changed_on_disk(outcome.old_contents)):
            reason = f"{shown[stale]} changed while it was being checked"
            notes += (_left_alone(shown[file], reason) for file in outcome.new_contents)
        else:
            notes += _refusals(outcome, shown)
            for file, new in outcome.new_contents.items():
                files.append(
                    FixedFile(shown[file], outcome.fixes_made[file], outcome.old_contents[file], new)
                )
    if write:
        run = _written(workspace, run, files, processes)
    return replace(run, fixed_files=tuple(sorted(files)), refused_fixes=tuple(notes))


def _left_alone(file: str, reason: str) -> str:
    return f"{file} was left alone, because {reason}."


def _outcomes(
    store: Store, run: Run[None], files: Mapping[str, str], processes: int | None
) -> Iterator[tuple[FixGroup, FixOutcome | Crashed]]:
    groups = _groups(run, set(files))
    if processes is None and not worth_workers([job for group in groups for job in group.jobs]):
        processes = 1
    outcomes = run_tasks(partial(search, store), groups, jobs=processes, label="Fixing", brief=True)
    return zip(groups, outcomes, strict=True)


def _files_used(run: Run[None]) -> list[set[str]]:
    """The files of each contract, with links resolved."""
    resolve = cache(real_path)
    return [set(map(resolve, analysis.report.files)) for analysis in run.analyses]


def _groups(run: Run[None], files: set[str]) -> list[FixGroup]:
    """Contracts that share a file to fix are in one group, so that the file is fixed once and for them all."""
    used = [files & own_files for own_files in _files_used(run)]
    users = defaultdict(list)
    for index, own_files in enumerate(used):
        for file in own_files:
            users[file].append(index)
    groups = []
    for first in sorted(files):
        members: set[int] = set()
        waiting = [first]
        while waiting:
            for index in set(users.pop(waiting.pop(), ())) - members:
                members.add(index)
                waiting += used[index]
        if members:
            group_files = frozenset(file for index in members for file in used[index])
            groups.append(FixGroup(group_files, [run.jobs[index] for index in sorted(members)]))
    return groups


def _refusals(outcome: FixOutcome, shown: Mapping[str, str]) -> list[str]:
    """One note for each file, rule and reason."""
    notes: dict[tuple[str, str, str], str] = {}
    for refused, reason in outcome.refused.items():
        file, rule = shown[refused.violation.file], refused.violation.rule
        notes.setdefault(
            (file, rule, reason), f"{file}:{refused.line}: {rule} was not fixed, because {reason}."
        )
    return list(notes.values())


def _changed_on_disk(contents: Mapping[str, bytes]) -> str | None:
    """The first file that no longer holds what was read from it."""
    for file, data in contents.items():
        try:
            if Path(file).read_bytes() != data:
                return file
        except OSError:
            return file
    return None


def _written(
    workspace: Workspace, run: Run[None], files: list[FixedFile], processes: int | None
) -> Run[None]:
    if files:
        write_files({Path(file.path): file.new for file in files})
        for file in files:
            workspace.forget(file.path)
        changed = {real_path(file.path) for file in files}
        positions = [position for position, used in enumerate(_files_used(run)) if used & changed]
        run = rescanned(workspace.store, run, positions, processes)
    return replace(run, analyses=list(map(_without_fixes, run.analyses)))


def _without_fixes(analysis: Analysis[None]) -> Analysis[None]:
    """What remains after a run with `--fix` is not offered as fixable."""
    findings = tuple(finding._replace(fixes=()) for finding in analysis.report.findings)
    return replace(analysis, report=analysis.report._replace(findings=findings))
