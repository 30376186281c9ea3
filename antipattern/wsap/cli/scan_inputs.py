"""From the paths that `wsap scan` is given to its jobs."""

import os
import sys
from collections.abc import Sequence

from wsap.config.settings import SettingsFinder
from wsap.scanning.discovery import STANDARD_INPUT, contracts_to_check
from wsap.scanning.engine import plan
from wsap.scanning.jobs import Job
from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits
from wsap_metrics.reading.files import EditedFiles


def planned_jobs(
    paths: Sequence[str],
    finder: SettingsFinder,
    *,
    changed: bool,
    pre_commit: bool,
    stdin_filename: str,
    record: bool,
) -> list[Job[None]]:
    if pre_commit:
        from wsap.scanning.changed import contracts_in_commit

        found = contracts_in_commit(paths, finder)
    elif not paths:
        raise InputError("Name a WSDL or schema file, a folder or a URL, as in: wsap scan service.wsdl")
    elif changed:
        from wsap.scanning.changed import affected_contracts

        found = affected_contracts(paths, finder)
    else:
        found = contracts_to_check(paths, finder.excludes, finder.access)
    named = [stdin_filename if path == STANDARD_INPUT else path for path in found]
    jobs: list[Job[None]] = plan(named, finder, record=record)
    if STANDARD_INPUT in found:
        index = found.index(STANDARD_INPUT)
        jobs[index : index + 1] = _jobs_for_standard_input(jobs[index], finder, record)
    return jobs


def _jobs_for_standard_input(job: Job[None], finder: SettingsFinder, record: bool) -> list[Job[None]]:
    """The text stands for the job's file. If that is a fragment, what includes it is checked with this text."""
    data = sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1)
    wholes = (
        contracts_to_check([job.path], finder.excludes, finder.access) if os.path.isfile(job.path) else []
    )
    if wholes in ([], [job.path]):
        return [job._replace(data=data)]
    return plan(wholes, finder.reading(EditedFiles({job.path: data})), record=record)


def changed_files(paths: Sequence[str], changed: bool, pre_commit: bool) -> list[str] | None:
    """The files of a change, deleted ones included. None if the paths are simply those to scan."""
    if pre_commit:
        from wsap.scanning.changed import changes_in_commit

        return [*paths, *changes_in_commit()]
    return list(paths) if changed else None
