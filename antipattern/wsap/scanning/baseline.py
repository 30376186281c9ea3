"""The findings that a team has accepted, in a file that is sorted and has one a line."""

import json
import os
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wsap.files import write_text
from wsap.repository import repository_root
from wsap.scanning.analysis import DUPLICATED, Analysis, Job
from wsap.stored import read_stored
from wsap_metrics.errors import InputError
from wsap_metrics.reading import is_url
from wsap_metrics.reading.locations import without_credentials

_FORMAT = "wsap-baseline"
_VERSION = 1
_REMEDY = "`wsap scan --write-baseline FILE` makes a new one."


class Entry(NamedTuple):
    path: str
    rule: str
    subject: str
    fingerprint: str


def _project_of(job: Job) -> Path | None:
    return repository_root(Path.cwd() if is_url(job.path) else Path(job.path).parent) or job.settings.project


def _key(job: Job) -> tuple[Path, str]:
    """A contract's project, and its path from there, which is the same in every checkout."""
    base = (_project_of(job) or Path.cwd()).resolve()
    if is_url(job.path):
        return base, without_credentials(job.path)
    path = Path(job.path).parent.resolve() / Path(job.path).name
    return base, path.relative_to(base).as_posix() if path.is_relative_to(base) else path.name


def _is_gone(base: Path, path: str) -> bool:
    return not is_url(path) and not os.path.exists(base / path)


class Baseline:
    def __init__(self, path: Path) -> None:
        content = read_stored(path, _FORMAT, _VERSION, _REMEDY)
        try:
            self.entries = [Entry(**entry) for entry in content["findings"]]
            if not all(isinstance(value, str) for entry in self.entries for value in entry):
                raise TypeError
        except (KeyError, TypeError):
            raise InputError(f"The baseline is damaged: an entry is malformed. {_REMEDY}", path) from None
        self._orphans: dict[Path, frozenset[str]] = {}

    def accepted(self, job: Job) -> frozenset[str]:
        """The fingerprints under a contract's path or, if it has been moved, under paths that are gone."""
        base, path = _key(job)
        if path in self._by_path:
            return frozenset(self._by_path[path])
        if base not in self._orphans:
            gone = (each for path, each in self._by_path.items() if _is_gone(base, path))
            self._orphans[base] = frozenset().union(*gone)
        return self._orphans[base]

    @cached_property
    def _by_path(self) -> dict[str, set[str]]:
        fingerprints: dict[str, set[str]] = {}
        for entry in self.entries:
            fingerprints.setdefault(entry.path, set()).add(entry.fingerprint)
        return fingerprints


def write_baseline(path: Path, jobs: Sequence[Job], analyses: Sequence[Analysis]) -> None:
    """Record what was found. Whatever this run did not look at keeps the entries that it has."""
    old = Baseline(path).entries if path.is_file() and path.stat().st_size else []
    entries: set[Entry] = set()
    checked: dict[str, Collection[str]] = {}
    for job, analysis in zip(jobs, analyses, strict=True):
        key = _key(job)[1]
        entries.update(Entry(key, *each) for each in analysis.recorded)
        if analysis.report.complete:
            checked[key] = job.settings.rules - {DUPLICATED}
    # An entry leaves a path that is gone when a new path takes it over.
    taken_over = {entry.fingerprint for entry in entries}
    bases = {_key(job)[0] for job in jobs}
    for entry in old:
        moved = entry.fingerprint in taken_over and all(_is_gone(base, entry.path) for base in bases)
        if entry.rule not in checked.get(entry.path, ()) and not moved:
            entries.add(entry)
    lines = ",\n".join(f"  {json.dumps(entry._asdict())}" for entry in sorted(entries))
    write_text(path, f'{{"format": "{_FORMAT}", "version": {_VERSION}, "findings": [\n{lines}\n]}}\n')
