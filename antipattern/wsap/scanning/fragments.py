"""A schema that is only included is a fragment. By itself it may lack names, so its includers are checked."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wsap.scanning.folders import language_of
from wsap.scanning.surroundings import (
    documents_directly_in,
    documents_in,
    folders_up_from,
    project_around,
    scopes_around,
)
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, is_url
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.dependencies.reach import Reach
from wsap_metrics.reading.locations import file_name

# A schema's own folder and the two above it.
_NEARBY_FOLDERS = 3
# In an index, the documents whose imports only a parser can tell stand under this.
_ANY_NAME = "/"
# Documents, by the case-folded file names that their imports and includes give.
_Index = dict[str, list[str]]


class Includers:
    def __init__(self, scanned: Sequence[str], workspace: Workspace) -> None:
        self._named = set(scanned)
        self._scanned_folders = [Path(os.path.abspath(path)) for path in scanned if os.path.isdir(path)]
        self._whole_projects = [
            folder for folder in self._scanned_folders if project_around(folder) in (None, folder)
        ]
        self._workspace, self._store = workspace, workspace.store
        self._indexes: dict[tuple[Path, bool], _Index] = {}

    def wholes(self, path: str) -> list[str]:
        """The path itself or, for a fragment, the nearest documents that include it and are no fragments."""
        files = self._store.files
        if is_url(path) or language_of(Path(path), files) != "xsd" or not files.is_file(path):
            return [path]
        wholes, pending, seen = [], [path], {os.path.realpath(path)}
        for document in pending:
            includers = self._includers_of(document, is_named=path in self._named)
            if not includers:
                wholes.append(document)
            pending += [includer for includer in includers if os.path.realpath(includer) not in seen]
            seen.update(map(os.path.realpath, includers))
        # Schemas that include each other make one whole, wherever it is entered.
        return wholes or [path]

    def _includers_of(self, document: str, is_named: bool) -> list[str]:
        """There are none if it is also imported, since it must then stand by itself."""
        real, name = self._store.real_path(document), os.path.basename(document).casefold()
        includers = []
        for index in self._indexes_for(document, is_named):
            for user in dict.fromkeys((*index.get(name, ()), *index.get(_ANY_NAME, ()))):
                # It may belong to another project, whose configuration is no concern of this scan.
                with suppress(InputError):
                    if self._store.real_path(user) == real or self._workspace.excludes(Path(user)):
                        continue
                    reach = Reach(self._workspace.reader(user), user)
                    reach.settle({real})
                    if real in reach.imported:
                        return []
                    if real in reach.included:
                        includers.append(user)
        return includers

    def _indexes_for(self, document: str, is_named: bool) -> list[_Index]:
        """A whole project takes long to search, so that is kept for a schema which cannot stand by itself."""
        folder = Path(os.path.abspath(document)).parent
        # Nothing in the scanned folders reaches a schema that was found there.
        farthest = Path(*folder.parts[: 1 - _NEARBY_FOLDERS])
        if not is_named and any(map(farthest.is_relative_to, self._whole_projects)):
            return []
        scope = scopes_around(folder)[0] if is_named else project_around(folder)
        if scope and not is_named and any(map(scope.is_relative_to, self._scanned_folders)):
            return []
        if scope and _lacks_names(document, self._workspace.reader(document)):
            return [self._index(scope, with_subfolders=True)]
        nearby = folders_up_from(folder)[:_NEARBY_FOLDERS]
        return [self._index(above, with_subfolders=False) for above in nearby]

    def _index(self, folder: Path, *, with_subfolders: bool) -> _Index:
        if (key := (folder, with_subfolders)) not in self._indexes:
            index = self._indexes[key] = {}
            for path in (documents_in if with_subfolders else documents_directly_in)(
                folder, self._store.files
            ):
                imports = glance_at_imports(self._store, path)
                names = [file_name(sought.location).casefold() for sought in imports or ()]
                for name in [_ANY_NAME] if imports is None else names:
                    index.setdefault(name, []).append(path)
        return self._indexes[key]


def _lacks_names(schema: str, reader: Reader) -> bool:
    """Or it lacks a namespace, and so takes that of what includes it."""
    try:
        with reader.outline(schema) as loader:
            loader.follow_imports()
            return not loader.root.document.namespace or loader.lacks_schema_names()
    except InputError:
        return False
