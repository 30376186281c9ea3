"""A document whose last import is dropped becomes a contract of its own, although it has not changed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wsap.scanning.discovery import find_contracts
from wsap.scanning.folders import language_of
from wsap.support.git_files import RevisionFiles, SettingsFiles
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading.dependencies.glance import glance_at_imports


def orphaned_contracts(changed: Sequence[str], before: RevisionFiles, workspace: Workspace) -> list[str]:
    """The documents that a changed file reached `before`, and that nothing reaches now."""
    old_workspace = workspace.showing(before, SettingsFiles(before, workspace.options.config))
    once_reached: set[str] = set()
    for path in changed:
        # A file that could not be read reached nothing.
        with suppress(InputError):
            if _may_have_dropped_import(path, old_workspace, workspace):
                with old_workspace.reader(path).outline(path) as loader:
                    loader.follow_imports()
                once_reached.update(loader.files)
    if not once_reached:
        return []
    contracts = find_contracts(
        [os.path.relpath(before.root)], workspace.excludes, workspace.reader, schemas=True
    )
    return [path for path in contracts if workspace.store.real_path(path) in once_reached]


def _may_have_dropped_import(path: str, old_workspace: Workspace, workspace: Workspace) -> bool:
    if not (language_of(Path(path), old_workspace.files) and old_workspace.files.is_file(path)):
        return False
    old_imports = glance_at_imports(old_workspace.store, path)
    imports = glance_at_imports(workspace.store, path) or []
    return old_imports is None or any(sought not in imports for sought in old_imports)
