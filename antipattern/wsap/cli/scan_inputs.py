"""From the paths that `wsap scan` is given to its jobs."""

import os
import sys
from collections.abc import Sequence

from msgspec.structs import replace

from wsap.scanning.discovery import STANDARD_INPUT, contracts_to_check
from wsap.scanning.engine import plan
from wsap.scanning.jobs import Job
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits


def planned_jobs(
    paths: Sequence[str],
    workspace: Workspace,
    *,
    changed: bool,
    pre_commit: bool,
    stdin_filename: str,
    record: bool,
) -> list[Job[None]]:
    if pre_commit:
        from wsap.scanning.changed import contracts_in_commit

        found = contracts_in_commit(paths, workspace)
    elif not paths:
        raise InputError("Name a WSDL or schema file, a folder or a URL, as in: wsap scan service.wsdl")
    elif changed:
        from wsap.scanning.changed import affected_contracts

        found = affected_contracts(paths, workspace)
    else:
        found = contracts_to_check(paths, workspace)
    named = [stdin_filename if path == STANDARD_INPUT else path for path in found]
    jobs: list[Job[None]] = plan(named, workspace, record=record)
    if STANDARD_INPUT in found:
        index = found.index(STANDARD_INPUT)
        jobs[index : index + 1] = _jobs_for_standard_input(jobs[index], workspace, record)
    return jobs


def _jobs_for_standard_input(job: Job[None], workspace: Workspace, record: bool) -> list[Job[None]]:
    """The text stands for the job's file. If that is a fragment, what includes it is checked with this text."""
    data = sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1)
    wholes = contracts_to_check([job.path], workspace) if os.path.isfile(job.path) else []
    if wholes in ([], [job.path]):
        return [replace(job, data=data)]
    workspace.edit(job.path, data)
    return plan(wholes, workspace, record=record)


def changed_files(paths: Sequence[str], changed: bool, pre_commit: bool) -> list[str] | None:
    """The files of a change, deleted ones included. None if the paths are simply those to scan."""
    if pre_commit:
        from wsap.scanning.changed import changes_in_commit

        return [*paths, *changes_in_commit()]
    return list(paths) if changed else None
