"""From the paths on a command line to the contracts to read."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from wsap.workspace import Workspace
from wsap_metrics.reading import Reader, ReaderFor, Store, is_url

STANDARD_INPUT = "-"
Filter = Callable[[Path], bool]


def find_contracts(
    paths: Sequence[str],
    excluded: Filter = lambda path: False,
    reader_for: ReaderFor | None = None,
    *,
    schemas: bool = False,
) -> list[str]:
    """Each file or URL as it is named, and the root contracts of each folder.

    With `schemas`, a folder also gives each schema that no other of these contracts reaches.

    A folder that cannot be read is in the result too, and so is a named one that holds no contract. The
    reader refuses them, so they are reported like any other unusable input.
    """
    default = Reader(Store())
    reader_for = reader_for or (lambda path: default)
    folders = [path for path in paths if _is_folder(path, reader_for)]
    inside: dict[str, list[str]] = {}
    if folders:
        from wsap.scanning.folders import inputs_in  # It loads all that deals with git.

        files = [path for path in paths if path not in (*folders, STANDARD_INPUT) and not is_url(path)]
        inside = inputs_in(folders, files, excluded, reader_for, schemas)
    return distinct((found for path in paths for found in inside.get(path, [path])), reader_for)


def contracts_to_check(paths: Sequence[str], workspace: Workspace) -> list[str]:
    """What a scan takes: `find_contracts` with schemas, and in place of a fragment, what includes it."""
    found = find_contracts(paths, workspace.excludes, workspace.reader, schemas=True)
    if all(path.lower().endswith(".wsdl") or path == STANDARD_INPUT or is_url(path) for path in found):
        return found
    from wsap.scanning.fragments import Includers  # It loads all that deals with git.

    includers = Includers(paths, workspace)
    return distinct((whole for path in found for whole in includers.wholes(path)), workspace.reader)


def _is_folder(path: str, reader_for: ReaderFor) -> bool:
    if path == STANDARD_INPUT or is_url(path):
        return False
    # A folder of an earlier commit need not be on the disk.
    return os.path.isdir(path) or bool(reader_for(path).store.files.names(path))


def distinct(paths: Iterable[str], reader_for: ReaderFor) -> list[str]:
    """The first of the paths to each file."""
    first: dict[str, str] = {}
    for path in paths:
        first.setdefault(path if is_url(path) else reader_for(path).store.real_path(path), path)
    return list(first.values())
