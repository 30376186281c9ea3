"""`--fix` and `--diff`."""

import sys
from collections.abc import Sequence

from wsap.rewriting.fixes.run import fix_run
from wsap.scanning.discovery import STANDARD_INPUT
from wsap.scanning.engine import Run
from wsap.support.escaping import printable
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted


def fixed(
    run: Run[None], paths: Sequence[str], workspace: Workspace, *, write: bool, processes: int | None
) -> tuple[Run[None], list[str]]:
    """Make the fixes, or print them as a patch. Gives the run to report, and the notes to print."""
    if STANDARD_INPUT in paths:
        raise InputError("--fix and --diff work on files, not on standard input. Save the contract first.")
    # A hook is given no paths when a commit only deletes.
    run = fix_run(run, paths or ["."], workspace, write=write, processes=processes)
    notes = list(run.refused_fixes)
    if not write:
        _print_patch(b"".join(file.patch() for file in run.fixed_files))
    violations = sum(file.violations for file in run.fixed_files)
    if violations:
        files = (
            run.fixed_files[0].path if len(run.fixed_files) == 1 else counted(len(run.fixed_files), "file")
        )
        notes.append(f"{'Fixed' if write else 'Would fix'} {counted(violations, 'fault')} in {files}.")
    elif not write:
        notes.append("There is nothing to fix.")
    return run, notes


def _print_patch(patch: bytes) -> None:
    if sys.stdout.isatty():
        for line in patch.splitlines():
            print(printable(line.decode(errors="replace").expandtabs(4)))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(patch)
        sys.stdout.buffer.flush()
