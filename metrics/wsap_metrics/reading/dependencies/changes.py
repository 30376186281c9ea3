"""Which contracts import which files, for finding the few that matter among thousands."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wsap_metrics.errors import InputError
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.loader import needs_no_document
from wsap_metrics.reading.locating import project
from wsap_metrics.reading.locating.access import Access
from wsap_metrics.reading.locating.locator import Locator
from wsap_metrics.reading.locating.neighbours import Neighbourhood, Sought
from wsap_metrics.reading.locations import file_name
from wsap_metrics.reading.parsing.contents import imports_of
from wsap_metrics.reading.parsing.documents import parse_document
from wsap_metrics.reading.reader import Reader, ReaderFor
from wsap_metrics.reading.store import Store, per_file

# With more possible stand-ins than this, it is quicker to read the contract than to follow them all.
_MOST_STAND_INS = 50


class FileChanges:
    """Some files that were added, edited or deleted, and the contracts that this affects."""

    def __init__(self, store: Store, reader_for: ReaderFor, paths: Iterable[str]) -> None:
        self._store, self._reader_for = store, reader_for
        paths = list(paths)
        self._real_paths = set(map(os.path.realpath, paths))
        self._folders = {os.path.realpath(os.path.dirname(path)) for path in paths}
        parents = (str(parent) for folder in self._folders for parent in Path(folder).parents)
        self._folders_and_parents = self._folders.union(parents)
        gone = [os.path.abspath(path) for path in paths if not store.files.is_file(path)]
        # A file that is still there matters only if a search can reach it, whatever its name.
        self._deleted_names = {os.path.basename(path).casefold() for path in gone}
        # A deleted catalog's folder may have gone with it.
        self._homes_of_deleted_catalogs = {
            project.without_conventional_subfolders(os.path.dirname(path))
            for path in gone
            if project.CATALOG_NAME.fullmatch(os.path.basename(path))
        }
        self._missed_names: set[str] = set()
        # The files that were looked at for contracts which a glance showed to be unaffected.
        # Under other catalogs and import paths, their imports may lead elsewhere.
        self._cleared: dict[Access, set[str]] = {}

    def affects(self, contract: str) -> bool:
        """Whether a contract is among the files, or may now be read differently because of them."""
        if self._store.real_path(contract) in self._real_paths:
            return True
        return bool(self._real_paths) and self.may_affect(contract) and self._does_affect(contract)

    def is_imported(self, path: str) -> bool:
        """Whether a contract that the change affects looked in vain for a file of this name."""
        return os.path.basename(path).casefold() in self._missed_names

    def may_affect(self, contract: str) -> bool:
        """Follow every way that the imports could go, without parsing anything."""
        access = self._reader_for(contract).access
        locator = Locator(self._store, access, contract)
        pending, seen = [contract], {contract}
        for path in pending:
            imports = glance_at_imports(self._store, path)
            if imports is None or self._store.real_path(path) in self._real_paths:
                return True
            for sought in imports:
                files = self._possible_files(sought, locator)
                if files is None:
                    return True
                pending += [file for file in files if file not in seen]
                seen.update(files)
        if self._touches_search(locator):
            return True
        self._cleared.setdefault(access, set()).update(seen)
        return False

    def is_cleared(self, path: str) -> bool:
        """Whether neither a file nor its imports have changed, as is known from a contract that uses it."""
        return path in self._cleared.get(self._reader_for(path).access, ())

    def _possible_files(self, sought: Sought, locator: Locator) -> list[str] | None:
        """Each file that an import could lead to. None if the contract must be read to tell."""
        if needs_no_document(sought):
            return []
        found = locator.locate(sought) if sought.location else None
        # The search for a misplaced include goes by a namespace that a glance does not give.
        if sought.is_include and file_name(sought.location).casefold() in locator.missed_names:
            return None
        if found:
            return [found.path]
        if self._is_among(locator.neighbourhoods(sought)):
            return None
        stand_ins = possible_stand_ins(sought, locator)
        return stand_ins if len(stand_ins) <= _MOST_STAND_INS else None

    def _does_affect(self, contract: str) -> bool:
        reader = self._reader_for(contract)
        try:
            outline = reader.outline(contract)
        except InputError:
            return False
        missing = []
        with outline as loader, suppress(InputError):
            failed = (xml_import for xml_import in loader.follow_imports() if xml_import.problem)
            missing = [Sought.by(xml_import) for xml_import in failed if not xml_import.tried]
        self._missed_names |= loader.locator.missed_names
        return (
            not self._real_paths.isdisjoint(loader.files)
            or self._touches_search(loader.locator)
            # A file nearby may have stood in for a missing one, until it was deleted or its namespace changed.
            or any(self._is_among(loader.locator.neighbourhoods(sought)) for sought in missing)
        )

    def _touches_search(self, locator: Locator) -> bool:
        """Whether the change holds a catalog that was asked, or deletes a file that was looked for in vain."""
        catalogs, catalog_folders = locator.catalogs_asked()
        return (
            not self._deleted_names.isdisjoint(locator.missed_names)
            or any(self._store.real_path(catalog) in self._real_paths for catalog in catalogs)
            or not self._homes_of_deleted_catalogs.isdisjoint(catalog_folders)
        )

    def _is_among(self, neighbourhoods: list[Neighbourhood]) -> bool:
        for neighbourhood in neighbourhoods:
            changed = self._folders_and_parents if neighbourhood.with_subfolders else self._folders
            if self._store.real_path(neighbourhood.folder) in changed:
                return True
        return False


def imported_wsdl_files(reader: Reader, path: str) -> list[str]:
    """The WSDL files that one imports directly. Further imports are followed only if one needs a stand-in."""
    store = reader.store
    glanced = glance_at_imports(store, path)
    if glanced is not None and not any(map(_may_be_of_wsdl_file, glanced)):
        return []
    locator = Locator(store, reader.access, path)
    document = parse_document(store.files.read(path), path)
    files = []
    for sought in filter(_may_be_of_wsdl_file, map(Sought.by, imports_of(document))):
        if found := locator.locate(sought) if sought.location else None:
            # A broken file is no part of the contract, so it is reported by itself.
            if _is_document(store, found.path):
                files.append(found.path)
        elif possible_stand_ins(sought, locator):
            return _wsdl_files_with_stand_ins(reader, path)
    return files


@per_file
def _is_document(store: Store, path: str) -> bool:
    try:
        store.of_content(_language_of, path)
    except InputError:
        return False
    return True


def _language_of(data: bytes) -> str:
    """Raises InputError unless it is a WSDL or a schema. The tree is not kept."""
    return parse_document(data, "").language


def _wsdl_files_with_stand_ins(reader: Reader, path: str) -> list[str]:
    with reader.outline(path) as loader:
        return [
            xml_import.source.path
            for xml_import in loader.follow_imports()
            if xml_import.place.source is loader.root.document.source
            and xml_import.source
            and _may_be_of_wsdl_file(Sought.by(xml_import))
        ]


def _may_be_of_wsdl_file(sought: Sought) -> bool:
    # Some exports save their schemas as .wsdl too.
    is_wsdl = sought.language == "wsdl" or ".wsdl" in sought.location.lower()
    return is_wsdl and not needs_no_document(sought)


def possible_stand_ins(sought: Sought, locator: Locator) -> list[str]:
    files = [by_catalog] if (by_catalog := locator.by_namespace(sought)) else []
    for neighbourhood in locator.neighbourhoods(sought):
        files += neighbourhood.files_named(sought.location)
        for namespace in sought.namespaces:
            files += neighbourhood.files_of(sought.language, namespace)
    return [file for file in files if file != sought.importer]
