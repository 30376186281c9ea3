"""`--write-baseline` and `--prune-baseline`. Each gives the notes to print."""

from collections.abc import Sequence
from pathlib import Path

from wsap.scanning.baselines.updating import BaselineComparison, comparisons
from wsap.scanning.engine import Run
from wsap.support.git_files import RevisionFiles
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import relative_path
from wsap_rules.phrases import counted


def record(run: Run[None], baseline: Path, workspace: Workspace) -> str:
    recorded = BaselineComparison(baseline, run.scanned, workspace.here.project).record()
    return f"Recorded {counted(recorded, 'finding')} in {baseline}."


def prune(run: Run[None], workspace: Workspace, changed: Sequence[str] | None) -> list[str]:
    """`changed` has the changed files, if only the contracts that use them were scanned."""
    if isinstance(workspace.files, RevisionFiles):
        return []  # The baseline on the disk belongs to another commit than the one that was scanned.
    used = comparisons(run.scanned)
    # A contract that is deleted is not scanned, but its baseline must let it go.
    for settings in (workspace.here, *map(workspace.settings, changed or ())):
        if settings.baseline and all(comparison.path != settings.baseline for comparison in used):
            used.append(BaselineComparison(settings.baseline, [], settings.project))
    if not used and changed is None:
        raise InputError("There is no baseline to prune. Name one with --baseline, or in wsap.toml.")
    notes = []
    for comparison in used:
        stale = len(comparison.stale())
        if comparison.prune():
            change = f"Dropped {counted(stale, 'stale finding')} from" if stale else "Tightened"
            notes.append(f"{change} {relative_path(comparison.path)}. Commit it with your change.")
    return notes
