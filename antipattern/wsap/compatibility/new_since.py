"""`wsap scan --new-since`: what each contract's violations were at a git revision."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from wsap.compatibility.changed_files import ChangedFiles
from wsap.compatibility.old_settings import OldSettings
from wsap.compatibility.versions import Versions, versions_for
from wsap.scanning.changed import find_built_folders
from wsap.scanning.discovery import STANDARD_INPUT
from wsap.scanning.engine import execute, plan
from wsap.scanning.folders import imported_wsdls, language_of
from wsap.scanning.jobs import Job
from wsap.scanning.results import ContractReport
from wsap.scanning.violations import EarlierViolations, Recorded
from wsap.support.git_files import SettingsFiles
from wsap.support.repository import repository_root
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import Reader, is_url
from wsap_metrics.reading.locations import relative_path
from wsap_rules.rule import SEVERITIES


def with_earlier_violations(
    jobs: list[Job[None]],
    revision: str,
    paths: Sequence[str],
    workspace: Workspace,
    *,
    for_commit: bool = False,
    processes: int | None = None,
) -> list[Job[None]]:
    """Each job, with what its contract had at the revision, or on a branch that is being merged in."""
    named = [path for path in paths if path != STANDARD_INPUT] or ["."]
    roots = {None if is_url(path) else repository_root(Path(path)) for path in named}
    if None in roots or len(roots) > 1:
        raise InputError(
            "--new-since needs files that are all in one git repository. Elsewhere, use a baseline."
        )
    versions = versions_for(revision, named, for_commit)
    if versions is None or not jobs:
        return jobs
    commits = (versions.old, *filter(None, (branch.new for branch in versions.merged)))
    pasts = [
        _Past(Versions(versions.root, commit, versions.new), jobs, workspace, for_commit, processes)
        for commit in commits
    ]
    return [replace(job, earlier=_earlier_violations(job.path, pasts)) for job in jobs]


class _Past:
    """One commit's versions of a run's contracts. Today's rules judge them, so a new rule finds nothing new."""

    def __init__(
        self,
        versions: Versions,
        jobs: list[Job[None]],
        workspace: Workspace,
        for_commit: bool,
        processes: int | None,
    ) -> None:
        self._present = workspace.files
        changed = ChangedFiles(versions, tracked_only=for_commit, online=workspace.options.access.fetch)
        self._files = files = changed.past
        files.built = find_built_folders(workspace, changed.present)
        self._store = workspace.store.showing(files)
        self._settings = OldSettings(
            workspace.options, self._store, SettingsFiles(files, workspace.options.config)
        )
        kept = [job for job in jobs if files.is_file(job.path)]
        self._deleted = [
            relative_path(file)
            for file in (changed.paths if len(kept) < len(jobs) else ())
            if not changed.present.is_file(file) and language_of(Path(file), files)
        ]
        # A new file around an earlier contract is that contract still.
        self._wrapped = {
            job.path: [
                relative_path(file)
                for file in sorted(imported_wsdls(job.path, workspace.reader(job.path)))
                if files.is_file(file)
            ]
            for job in jobs
            if not files.is_file(job.path)
        }
        former = dict.fromkeys(chain(self._deleted, *self._wrapped.values()))
        others: list[Job[None]] = plan(list(former), workspace)
        summarised_for = jobs[0].summarised_for
        old_jobs = [replace(self._as_it_was(job), summarised_for=summarised_for) for job in (*kept, *others)]
        self._reports: dict[str, ContractReport] = {}
        for job, analysis in execute(self._store, old_jobs, processes).scanned:
            self._reports[job.path] = analysis.report
            if analysis.report.error:
                self._check_is_available(job)

    def _as_it_was(self, job: Job[None]) -> Job[None]:
        """A contract can be older than the setting that finds its imports, so today's come after its own."""
        access = self._settings.reader(job.path).access
        catalogs = dict.fromkeys((*access.catalogs, *filter(self._files.is_file, job.access.catalogs)))
        import_paths = dict.fromkeys((*access.import_paths, *job.access.import_paths))
        access = replace(access, catalogs=tuple(catalogs), import_paths=tuple(import_paths))
        return Job(job.path, replace(job.settings, baseline=None), access)

    def _check_is_available(self, job: Job[None]) -> None:
        """A version that was malformed had no violations. One that is not downloaded may have had any."""
        try:
            Reader(self._store, job.access).read(job.path, schemas=True)
        except UnavailableError:
            raise
        except InputError:
            pass

    def versions_of(self, path: str) -> tuple[list[ContractReport], list[ContractReport]]:
        """The reports that are surely of this contract, and those of deleted ones that it may have been."""
        if path in self._reports:
            return [self._reports[path]], []
        deleted = [self._reports[file] for file in self._deleted]
        name = os.path.basename(path)
        likely = [report for report in deleted if os.path.basename(report.path) == name] or deleted
        # A schema's fingerprints change with its file's name.
        if deleted and language_of(Path(path), self._present) == "xsd":
            return [report for report in likely if report.is_schema], []
        # What a moved contract imported before is judged as part of it.
        parts = {file for report in likely for file in report.files}
        return [self._reports[file] for file in self._wrapped[path] if file not in parts], likely


def _earlier_violations(path: str, pasts: Sequence[_Past]) -> EarlierViolations:
    own, moved = zip(*(past.versions_of(path) for past in pasts), strict=True)
    return EarlierViolations.of(_gravest_last(own), _gravest_last(moved))


def _gravest_last(reports: Iterable[list[ContractReport]]) -> list[Recorded]:
    """Of several versions of one violation, the last is the one that counts."""
    violations = (
        violation
        for of_a_commit in reports
        for report in of_a_commit
        for violation in (*report.violations, *report.hidden_violations)
    )
    return sorted(
        violations,
        key=lambda violation: (-SEVERITIES.index(violation.severity or "info"), violation.size or 0),
    )
