"""Where an import leads: by a catalog, by its own location, on the class path or under an import path."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from wsap_metrics.errors import InputError
from wsap_metrics.reading.locating import project
from wsap_metrics.reading.locating.access import Access
from wsap_metrics.reading.locating.catalogs import Catalogs, catalogs_of
from wsap_metrics.reading.locating.local_files import LocatedFile, local_file
from wsap_metrics.reading.locating.neighbours import Neighbourhood, Sought, beside, root_of, under
from wsap_metrics.reading.locations import (
    file_name,
    is_url,
    joined,
    location_of,
    relative_path,
    resource_name,
)
from wsap_metrics.reading.store import Store


def _under_import_path(path: str, import_path: str, sought: Sought) -> LocatedFile:
    """A file of the right name, with an allowance if its folders contradict those of a relative location."""
    if is_url(sought.location) or resource_name(sought.location):
        return LocatedFile(path)
    written, actual = _folders(unquote(sought.location)), _folders(os.path.relpath(path, import_path))
    correction = location_of(path, os.path.dirname(sought.importer))
    for depth, (written_folder, actual_folder) in enumerate(zip(written, actual, strict=False)):
        if written_folder != actual_folder:
            # Builds often move a whole folder of schemas, but v1 in place of v2 is another file.
            return LocatedFile(path, "moved-folder" if depth else "stand-in", correction)
    return LocatedFile(path)


def _folders(location: str) -> list[str]:
    """From the innermost outwards."""
    *folders, _ = location.replace("\\", "/").casefold().split("/")
    return [folder for folder in reversed(folders) if folder not in ("", ".", "..")]


class Locator:
    """Finds the documents of one contract, and notes what its answers depended on."""

    def __init__(self, store: Store, access: Access, root: str) -> None:
        self._store = store
        self._root = root
        self._access = access
        # The address that each file which a catalog supplied stands for.
        self._addresses: dict[str, str] = {}
        self._has_asked_catalogs = False
        # The case-folded names of files that were not where an import or a catalog said.
        self.missed_names: set[str] = set()

    def locate(self, sought: Sought) -> LocatedFile | None:
        """The local file for an import that has a location."""
        if path := self._from_catalogs(sought):
            return LocatedFile(path)
        if is_url(sought.importer):
            # Only the user's catalogs can lead from a downloaded document to a local file.
            return None
        if found := self._at_location(sought):
            return found
        self.missed_names.add(file_name(sought.location).casefold())
        if path := self._on_class_path(joined(sought.base, sought.location)) or self.by_namespace(sought):
            return LocatedFile(path)
        for import_path in self.import_paths:
            if len(paths := import_path.by_file_name(sought)) == 1:
                return _under_import_path(paths[0], import_path.folder, sought)
        if sought.base and (found := self._at_location(replace(sought, base=""))):
            return LocatedFile(found.path, "ignored-base")
        return None

    def by_namespace(self, sought: Sought) -> str | None:
        """The file that a catalog gives for an import's namespace."""
        if sought.is_include or not sought.namespace:
            return None
        for path in self._catalog_files(sought.namespace):
            # A WSDL and a schema often share a namespace.
            root = root_of(self._store, path)
            if path != sought.importer and root and root.language == sought.language:
                return path
        return None

    def address(self, sought: Sought) -> str:
        """The location with its base applied, and as a URL if the importer was downloaded."""
        location = joined(sought.base, sought.location)
        return joined(sought.importer, location.replace("\\", "/")) if is_url(sought.importer) else location

    def why_not_found(self, sought: Sought) -> str:
        address = self.address(sought)
        if is_url(sought.importer):
            return "A downloaded document may only import over HTTP or HTTPS."
        if resource_name(address) is not None:
            return "It is not among the resources of this module, or under an import path."
        named = os.path.join(os.path.dirname(sought.importer), unquote(address))
        return self._store.files.why_missing(os.path.normpath(named))

    def is_mapped_to_absent_file(self, sought: Sought) -> bool:
        """Whether a catalog gives a local file for a location that it could not supply."""
        return self._catalogs is not None and any(
            not is_url(target) and not self._file_at(target)
            for identifier in self._identifiers(sought)
            for target, _ in self._catalogs.lookup(identifier)
        )

    def catalog_note(self, sought: Sought) -> str:
        """Why the catalogs did not supply a document, if one of them tried to or is broken."""
        if self._catalogs is None:
            return ""
        for identifier in self._identifiers(sought) if sought.location else [sought.namespace]:
            for target, catalog in self._catalogs.lookup(identifier):
                mapping = f"The catalog {self._shown(catalog)} maps it to"
                if is_url(target):
                    return f"{mapping} {target}, and a catalog never causes a download."
                if not self._file_at(target):
                    shown = self._shown(unquote(target.removeprefix("file://")))
                    return f"{mapping} {shown}, which is not there."
        for error in self._catalogs.errors:
            return str(InputError(error.message, self._shown(error.path or ""), error.line))
        return ""

    @cached_property
    def import_paths(self) -> list[Neighbourhood]:
        folders = (self._shown(os.path.abspath(path)) for path in self._access.import_paths)
        return [under(self._store, folder) for folder in folders]

    def neighbourhoods(self, sought: Sought) -> list[Neighbourhood]:
        """Where to search for a document that `locate` did not find."""
        if is_url(sought.importer):
            return []
        files = (sought.importer,) if is_url(self._root) else (sought.importer, self._root)
        folders = dict.fromkeys(map(os.path.dirname, files))
        return [*self.import_paths, *(beside(self._store, folder) for folder in folders)]

    def catalogs_asked(self) -> tuple[list[str], list[str]]:
        """The catalogs that were asked so far, and the folders where catalogs were looked for."""
        if not self._has_asked_catalogs:
            return [], []
        return self._catalogs.paths if self._catalogs else [], self._catalog_folders

    def _at_location(self, sought: Sought) -> LocatedFile | None:
        location = joined(sought.base, sought.location)
        folder = os.path.dirname(sought.importer)
        if found := local_file(self._store, folder, location):
            if found.allowance and sought.base:
                base = os.path.join(folder, os.path.dirname(unquote(sought.base)))
                return replace(found, correction=location_of(found.path, base))
            return found
        if is_url(location):
            return None
        # Past a link, a relative location may be meant from the folder of the link's target.
        found = local_file(self._store, os.path.dirname(self._store.real_path(sought.importer)), location)
        return replace(found, allowance=found.allowance or "link") if found else None

    def _on_class_path(self, location: str) -> str | None:
        resource = resource_name(location)
        if not resource:
            return None
        folder = os.getcwd() if is_url(self._root) else os.path.dirname(os.path.abspath(self._root))
        path = project.on_class_path(self._store, resource, folder, self._access.import_paths)
        return self._shown(path) if path else None

    @cached_property
    def _catalog_folders(self) -> list[str]:
        folder = os.path.dirname(os.path.abspath(self._root))
        own = () if is_url(self._root) else project.project_folders(self._store, folder)
        return [*own, *project.import_folders(self._store, self._access.import_paths)]

    @cached_property
    def _catalogs(self) -> Catalogs | None:
        self._has_asked_catalogs = True
        found = [
            path
            for folder in self._catalog_folders
            for path in project.possible_catalogs(self._store, folder)
        ]
        named = self._access.catalogs
        return catalogs_of(self._store, named, tuple(found)) if found or named else None

    def _from_catalogs(self, sought: Sought) -> str | None:
        for identifier in self._identifiers(sought) if self._catalogs else ():
            for path in self._catalog_files(identifier):
                if is_url(identifier):
                    self._addresses.setdefault(path, identifier)
                return path
        return None

    def _identifiers(self, sought: Sought) -> list[str]:
        """What a catalog may call an import's document: the location as written, and as an absolute URI."""
        importer = sought.importer if is_url(sought.importer) else Path(sought.importer).absolute().as_uri()
        bases = filter(None, (self._addresses.get(sought.importer), importer))
        location = joined(sought.base, sought.location)
        return list(dict.fromkeys((sought.location, *(joined(base, location) for base in bases))))

    def _catalog_files(self, identifier: str) -> Iterator[str]:
        for target, _ in self._catalogs.lookup(identifier) if self._catalogs else ():
            if path := self._file_at(target):
                yield path
            else:
                self.missed_names.add(file_name(target).casefold())

    def _file_at(self, uri: str) -> str | None:
        found = local_file(self._store, "", uri)
        return self._shown(found.path) if found and not found.allowance else self._on_class_path(uri)

    def _shown(self, path: str) -> str:
        """An absolute path as a relative one, if the contract was named by a relative one."""
        if os.path.isabs(path) and not os.path.isabs(self._root):
            return relative_path(path)
        return path.replace(os.sep, "/")
