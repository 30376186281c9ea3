"""A document whose last import is dropped becomes a contract of its own, although it has not changed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wsap.config.settings import SettingsFinder
from wsap.scanning.discovery import find_contracts
from wsap.scanning.folders import language_of
from wsap.support.git_files import RevisionFiles, SettingsFiles
from wsap_metrics.errors import InputError
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.loader import Loader
from wsap_metrics.reading.locations import real_path


def orphaned_contracts(changed: Sequence[str], before: RevisionFiles, finder: SettingsFinder) -> list[str]:
    """The documents that a changed file reached `before`, and that nothing reaches now."""
    old_finder = finder.reading(before, SettingsFiles(before, finder.options.config))
    once_reached: set[str] = set()
    for path in changed:
        # A file that could not be read reached nothing.
        with suppress(InputError):
            if _may_have_dropped_import(path, old_finder, finder):
                loader = Loader(path, old_finder.access(path).offline())
                loader.load()
                once_reached.update(loader.files)
    if not once_reached:
        return []
    contracts = find_contracts([os.path.relpath(before.root)], finder.excludes, finder.access, schemas=True)
    return [path for path in contracts if real_path(path, finder.access(path)) in once_reached]


def _may_have_dropped_import(path: str, old_finder: SettingsFinder, finder: SettingsFinder) -> bool:
    old_access, access = old_finder.access(path), finder.access(path)
    if not (language_of(Path(path), old_access.files) and old_access.files.is_file(path)):
        return False
    old_imports = glance_at_imports(path, old_access)
    imports = glance_at_imports(path, access) or []
    return old_imports is None or any(sought not in imports for sought in old_imports)
