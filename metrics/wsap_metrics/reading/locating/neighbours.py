"""Searching a folder for the document of an import whose location leads nowhere."""

import os
from collections import Counter
from functools import cached_property
from io import BytesIO
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.wsdl import Import
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import file_name
from wsap_metrics.reading.parsing.documents import LANGUAGES, Language, parse_document
from wsap_metrics.reading.store import Store, per_file

# Exports are also saved under their query, as in `Orders.svc@xsd=xsd0`.
_NAME_MARKS = {"xsd": ("xsd", ".xml"), "wsdl": ("wsdl", ".xml")}
# In an index of names, the files that are not well-formed stand under this.
_BROKEN = "<broken>"


class Sought(Struct, frozen=True):
    """What an import asks for."""

    importer: str
    language: Language
    # An include may also be of a schema that has no namespace of its own.
    is_include: bool
    namespace: str
    # Empty if the import names no other document.
    location: str
    base: str = ""

    @classmethod
    def by(cls, xml_import: Import) -> "Sought":
        location = (xml_import.location or "").strip()
        return cls(
            importer=xml_import.place.file,
            language=xml_import.language,
            is_include=xml_import.kind != "import",
            namespace=xml_import.namespace or "",
            location="" if location.startswith("#") else location,
            base=xml_import.base,
        )

    @property
    def namespaces(self) -> set[str]:
        """The target namespaces that the document may have."""
        return {self.namespace, ""} if self.is_include else {self.namespace}


class Root(NamedTuple):
    language: Language
    namespace: str


class Neighbourhood:
    """The files of one folder or, for an import path, of a whole tree. Each index is made when first needed."""

    def __init__(self, store: Store, folder: str, *, with_subfolders: bool) -> None:
        self.folder = folder
        self.with_subfolders = with_subfolders
        self._store = store
        self._namespace_indexes: dict[Language, dict[str, list[str]]] = {}
        self._name_indexes: dict[Root, dict[str, list[str]]] = {}

    def files_named(self, location: str) -> list[str]:
        return self._paths.get(file_name(location).casefold(), [])

    def files_of(self, language: Language, namespace: str) -> list[str]:
        if language not in self._namespace_indexes:
            self._namespace_indexes[language] = self._namespace_index(language)
        return self._namespace_indexes[language].get(namespace, [])

    def by_file_name(self, sought: Sought) -> list[str]:
        """The files of the right name and namespace whose paths end most like the location."""
        written = unquote(sought.location).replace("\\", "/").casefold().split("/")[::-1]

        def shared_parts(path: str) -> int:
            return sum(takewhile(bool, map(eq, written, path.casefold().split("/")[::-1])))

        fitting = [
            path
            for path in self.files_named(sought.location)
            if self._store.real_path(path) != self._store.real_path(sought.importer)
            and (root := root_of(self._store, path))
            and root.namespace in sought.namespaces
        ]
        most = max(map(shared_parts, fitting), default=0)
        return self._without_copies([path for path in fitting if shared_parts(path) == most])

    def by_content(self, sought: Sought, wanted: set[str], enough: float) -> list[str]:
        """The files that could be the document: one if it is clear which, else all that could be.

        `wanted` holds the names in the import's namespace that the contract uses and nothing yet defines.
        A file must define more than `enough` of them, since unrelated services share namespaces such as
        tempuri.org.
        """
        supplied = Counter(
            path
            for namespace in sought.namespaces
            for name in wanted
            for path in self._files_defining(name, Root(sought.language, namespace))
        )
        most = max(supplied.values(), default=0)
        if most > enough:
            candidates = sorted(path for path, names in supplied.items() if names == most)
        elif wanted:
            # Opening a broken file of the right namespace tells the user what is wrong with it.
            candidates = self._files_defining(_BROKEN, Root(sought.language, sought.namespace))
        elif sought.language == "xsd" and not sought.is_include and sought.location:
            candidates = self.files_of("xsd", sought.namespace)
        else:
            return []
        # An export's files are named alike, such as Orders.wsdl and Orders1.xsd.
        stem = Path(sought.importer).stem.casefold().rstrip("0123456789_-")
        named_alike = [path for path in candidates if os.path.basename(path).casefold().startswith(stem)]
        return self._without_copies(named_alike or candidates)

    def _without_copies(self, paths: list[str]) -> list[str]:
        read = self._store.files.read
        are_copies = len(paths) > 1 and all(read(path) == read(paths[0]) for path in paths[1:])
        return paths[:1] if are_copies else paths

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        """By their case-folded file names."""
        paths: dict[str, list[str]] = {}
        folders, seen = [self.folder], {os.path.realpath(self.folder)}
        for folder in folders:
            for folded, names in self._store.listing(folder).items():
                for name in names:
                    path = os.path.normpath(os.path.join(folder, name)).replace(os.sep, "/")
                    if not self.with_subfolders or self._store.files.is_file(path):
                        paths.setdefault(folded, []).append(path)
                    elif not name.startswith(".") and (real := os.path.realpath(path)) not in seen:
                        seen.add(real)
                        folders.append(path)
        return paths

    def _namespace_index(self, language: Language) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name, paths in self._paths.items():
            if "." not in name or any(mark in name for mark in _NAME_MARKS[language]):
                for path in paths:
                    if (root := root_of(self._store, path)) and root.language == language:
                        index.setdefault(root.namespace, []).append(path)
        return index

    def _files_defining(self, name: str, root: Root) -> list[str]:
        if root not in self._name_indexes:
            index: dict[str, list[str]] = {}
            for path in self.files_of(*root):
                for defined in self._names_in(path):
                    index.setdefault(defined, []).append(path)
            self._name_indexes[root] = index
        return self._name_indexes[root].get(name, [])

    def _names_in(self, path: str) -> set[str]:
        try:
            root = parse_document(self._store.files.read(path), path).root
        except InputError:
            return {_BROKEN}
        return {node.get("name", "") for node in root.iterchildren(etree.Element)}


@remembered
def beside(store: Store, folder: str) -> Neighbourhood:
    return Neighbourhood(store, folder or ".", with_subfolders=False)


@remembered
def under(store: Store, folder: str) -> Neighbourhood:
    return Neighbourhood(store, folder, with_subfolders=True)


@per_file
def root_of(store: Store, path: str) -> Root | None:
    """The language and target namespace of a file, from its first element alone."""
    if not store.files.is_file(path):
        return None
    try:
        stream = BytesIO(store.files.read(path))
        _, root = next(etree.iterparse(stream, ("start",), resolve_entities=False, recover=True))
    except (InputError, StopIteration, etree.XMLSyntaxError):
        return None
    language = LANGUAGES.get(root.tag)
    return Root(language, root.get("targetNamespace", "").strip()) if language else None
