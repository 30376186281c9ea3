"""Setting a baseline against what a run found: to report or drop stale entries, or to record new ones."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wsap.config.settings import Settings
from wsap.scanning.analysis import completed_checks
from wsap.scanning.baselines.addresses import address_of, is_gone
from wsap.scanning.baselines.storage import BaselineEntry, read_entries, write_entries
from wsap.scanning.jobs import Analysis, Job
from wsap.scanning.results import StaleEntry
from wsap.support.repository import GitError, run_git

Scanned = Sequence[tuple[Job[Any], Analysis[Any]]]


class _ScannedContract(NamedTuple):
    settings: Settings
    completed_checks: frozenset[str]
    # What the run found of those that the baseline has or, if it records, of those that could fail.
    found: dict[tuple[str, str], BaselineEntry]

    def was_checked_for(self, entry: BaselineEntry) -> bool:
        rule = self.settings.rule_set.get(entry.rule)
        if rule is None:
            return False
        # The subject of a requirement's violation starts with its number.
        cited = [number for number in rule.requirements if entry.subject.startswith(number)]
        return self.completed_checks.issuperset(rule.checks(cited))


class BaselineComparison:
    """One baseline, beside the contracts of a run that use it."""

    def __init__(self, path: Path, scanned: Scanned, project: Path | None = None) -> None:
        self.path = path
        self._stored = read_entries(path) if os.path.isfile(path) and path.stat().st_size else []
        self._contracts: dict[str, _ScannedContract] = {}
        bases = set()
        for job, analysis in scanned:
            address = address_of(job.path, job.settings.project, path)
            bases.add(address.base)
            failed = (error.rule for error in analysis.report.rule_errors)
            self._contracts[address.path] = _ScannedContract(
                job.settings,
                completed_checks(job.settings, analysis.report.complete, failed),
                {
                    (found.rule, found.subject): BaselineEntry(
                        address.path, found.rule, found.subject, found.fingerprint, found.size
                    )
                    for found in analysis.recorded
                },
            )
        # A commit that only deletes contracts scans none.
        gone = _gone_paths(
            self._stored, bases or {address_of(str((project or Path()) / "-"), project, path).base}
        )
        self._gone = gone - self._contracts.keys()
        self._entries = self._with_moves()
        # A new contract that could not be checked may be one of those that seem deleted.
        known = {entry.path for entry in self._entries}
        if any(
            not contract.completed_checks for path, contract in self._contracts.items() if path not in known
        ):
            self._gone.clear()

    def stale(self) -> list[StaleEntry]:
        return [
            StaleEntry(
                entry.path, entry.rule, entry.subject, "deleted" if entry.path in self._gone else "fixed"
            )
            for entry in self._entries
            if self._is_stale(entry)
        ]

    def prune(self) -> bool:
        """Drop the stale entries, follow moved files and lower sizes. Tell whether the file changed."""
        kept = [self._tightened(entry) for entry in self._entries if not self._is_stale(entry)]
        if set(kept) == set(self._stored):
            return False
        write_entries(self.path, kept)
        return True

    def record(self) -> int:
        """Accept what was found, and tell how much that is. What was not checked keeps its entries."""
        found = [entry for contract in self._contracts.values() for entry in contract.found.values()]
        unchecked = [
            entry
            for entry in self._entries
            if not (contract := self._contracts.get(entry.path))
            or not (contract.was_checked_for(entry) or (entry.rule, entry.subject) in contract.found)
        ]
        write_entries(self.path, [*found, *unchecked])
        return len(found)

    def _with_moves(self) -> list[BaselineEntry]:
        """The entries, with those of a moved contract under its new path."""
        stored_paths = {entry.path for entry in self._stored}
        heirs = {
            found.fingerprint: path
            for path, contract in self._contracts.items()
            if path not in stored_paths
            for found in contract.found.values()
        }
        new_paths = {
            entry.path: heirs[entry.fingerprint]
            for entry in self._stored
            if entry.path in self._gone and entry.fingerprint in heirs
        }
        return [entry._replace(path=new_paths.get(entry.path, entry.path)) for entry in self._stored]

    def _is_stale(self, entry: BaselineEntry) -> bool:
        if contract := self._contracts.get(entry.path):
            return contract.was_checked_for(entry) and (entry.rule, entry.subject) not in contract.found
        return entry.path in self._gone

    def _tightened(self, entry: BaselineEntry) -> BaselineEntry:
        contract = self._contracts.get(entry.path)
        found = contract.found.get((entry.rule, entry.subject)) if contract else None
        if contract and found and found.size and entry.size and contract.was_checked_for(entry):
            return entry._replace(size=min(entry.size, found.size))
        return entry


def comparisons(scanned: Scanned) -> list[BaselineComparison]:
    """One for each baseline that the run used."""
    by_baseline: dict[Path, list[tuple[Job[Any], Analysis[Any]]]] = {}
    for job, analysis in scanned:
        if job.settings.baseline and not job.record:
            by_baseline.setdefault(job.settings.baseline, []).append((job, analysis))
    return [BaselineComparison(path, users) for path, users in by_baseline.items()]


def _gone_paths(entries: Iterable[BaselineEntry], bases: set[Path]) -> set[str]:
    paths = {entry.path for entry in entries}
    gone = {path for path in paths if all(is_gone(base, path) for base in bases)}
    return gone.difference(*(_not_checked_out(base) for base in bases if gone))


def _not_checked_out(base: Path) -> list[str]:
    """The files that a sparse checkout leaves off the disk."""
    try:
        records = run_git(base, "ls-files", "-z", "-t").records
    except GitError:
        return []
    return [record.removeprefix("S ") for record in records if record.startswith("S ")]
