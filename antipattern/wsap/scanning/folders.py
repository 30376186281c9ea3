"""Searching folders for WSDL and schema files, and telling which of those are root contracts."""

import codecs
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from lxml import etree
from msgspec import Struct

from wsap.scanning.schemas import lone_schemas
from wsap.support.git_files import GitFiles
from wsap.support.repository import Listing, list_files
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, ReaderFor, Store
from wsap_metrics.reading.dependencies.changes import imported_wsdl_files
from wsap_metrics.reading.files import EditedFiles, Files
from wsap_metrics.reading.locations import SCHEMA_SUFFIXES
from wsap_metrics.reading.parsing.documents import LANGUAGES, Language

_SERVICE_TAG = re.compile(rb"[<:]service\s")
# A download is also saved under its query, as in `Orders.svc@singleWsdl` or `Orders.svc?xsd=xsd0`.
_DOCUMENT_NAME = re.compile(r"(?i)(\.xml|wsdl2?|xsd|(wsdl|xsd)=\w+)$")
# A root's start tag, at the start of a line. It tells what a file is whose first lines are broken.
_ROOT_TAG = re.compile(rb"(?m)^(?:<\?[^>]*>)?<(?:[\w.-]+:)?(definitions|description|schema)\s[^<>]*")
_ROOT_NAMESPACES = {b"definitions": ns.WSDL11, b"description": ns.WSDL20, b"schema": ns.XSD}
_HEAD_BYTES = 16_384
# How much of an .xml file is read at a time, and in all, to find its root element.
_CHUNK_BYTES = 256
_MOST_CHUNKS = 4096


class FolderListing(Struct, frozen=True):
    wsdl_files: list[str]
    schema_files: list[str]
    unreadable_folders: list[str]


def inputs_in(
    folders: Sequence[str],
    named_files: Sequence[str],
    excluded: Callable[[Path], bool],
    reader_for: ReaderFor,
    schemas: bool,
) -> dict[str, list[str]]:
    """Each folder's root contracts and unreadable subfolders. One that has neither stands for itself."""
    searched = {folder: searched_once(reader_for(folder).store, Path(folder), excluded) for folder in folders}
    roots = root_contracts([file for found in searched.values() for file in found.wsdl_files], reader_for)
    if schemas and (schema_files := [file for found in searched.values() for file in found.schema_files]):
        roots += lone_schemas(schema_files, [*roots, *named_files], reader_for)
    is_root = set(roots).__contains__
    inputs = {}
    for folder, found in searched.items():
        files = found.wsdl_files + found.schema_files if schemas else found.wsdl_files
        unreadable = found.unreadable_folders
        inputs[folder] = [*filter(is_root, files), *unreadable] if files or unreadable else [folder]
    return inputs


@remembered
def searched_once(store: Store, folder: Path, excluded: Callable[[Path], bool]) -> FolderListing:
    return search_folder(folder, excluded, store.files)


def search_folder(folder: Path, excluded: Callable[[Path], bool], files: Files) -> FolderListing:
    listing = (files.list_files if isinstance(files, GitFiles) else list_files)(folder, _may_be_document)
    by_language: dict[Language, list[str]] = {"wsdl": [], "xsd": []}
    if isinstance(files, EditedFiles):
        listing = Listing.in_order([*listing.files, *files.new_files_in(folder)], listing.unreadable)
    for file in listing.files:
        if (language := language_of(file, files)) and not excluded(file):
            by_language[language].append(file.as_posix())
    unreadable = [error.path for error in listing.unreadable if error.path and not excluded(Path(error.path))]
    return FolderListing(by_language["wsdl"], by_language["xsd"], unreadable)


def is_wsdl(file: Path, files: Files) -> bool:
    return language_of(file, files) == "wsdl"


def language_of(file: Path, files: Files) -> Language | None:
    """By its name or, where that is not plain, by its root element."""
    name = file.name.lower()
    if not _may_be_document(name):
        return None
    if name.endswith((".wsdl", ".wsdl.xml")):
        return "wsdl"
    return "xsd" if name.endswith(SCHEMA_SUFFIXES) else _language_of_root(file, files)


def _may_be_document(name: str) -> bool:
    # macOS keeps the attributes of a file `a.wsdl` in `._a.wsdl`.
    return _DOCUMENT_NAME.search(name) is not None and not name.startswith("._")


def _language_of_root(file: Path, files: Files) -> Language | None:
    parser = etree.XMLPullParser(("start",), resolve_entities=False, recover=True)
    try:
        with files.open(os.fspath(file)) as stream:
            for chunk in islice(_chunks(stream), _MOST_CHUNKS):
                parser.feed(chunk)
                for _, root in parser.read_events():
                    if root.tag in LANGUAGES or not parser.feed_error_log:
                        return LANGUAGES.get(root.tag)
                    return _language_of_broken(file, files)
        return _language_of_broken(file, files)
    except PermissionError:
        # It may be a contract, so the reader is left to report it.
        return "wsdl"
    except (OSError, InputError, etree.XMLSyntaxError):
        pass
    return None


def _language_of_broken(file: Path, files: Files) -> Language | None:
    """A merge conflict or a slip above the root must not hide a contract from the scan."""
    with files.open(os.fspath(file)) as stream:
        root = _ROOT_TAG.search(stream.read(_HEAD_BYTES))
    if root and _ROOT_NAMESPACES[root[1]].encode() in root[0]:
        return "xsd" if root[1] == b"schema" else "wsdl"
    return None


def _chunks(stream: BinaryIO) -> Iterator[bytes | str]:
    first = stream.read(_CHUNK_BYTES)
    chunks = chain([first], iter(lambda: stream.read(_CHUNK_BYTES), b""))
    # lxml knows UTF-32 in a whole document, but not in one that comes in pieces.
    encoding = json.detect_encoding(first)
    return codecs.iterdecode(chunks, encoding, "replace") if encoding.startswith("utf-32") else chunks


def root_contracts(wsdl_files: Sequence[str], reader_for: ReaderFor) -> list[str]:
    """The files that no other imports. Of some that import each other, the one with the service."""
    # Of several paths to one file, the first that is no link stands.
    paths: dict[str, str] = {}
    for path in sorted(wsdl_files, key=os.path.islink):
        paths.setdefault(reader_for(path).store.real_path(path), path)
    imports = {real: imported_wsdls(path, reader_for(path)) for real, path in paths.items()}
    with_service = {
        real
        for real, path in paths.items()
        if imports[real] and has_service(path, reader_for(path).store.files)
    }
    roots: set[str] = set()
    reached: set[str] = set()
    for start in sorted(paths, key=lambda real: (real not in with_service, real)):
        if start in reached:
            continue
        reached.add(start)
        pending = [start]
        for file in pending:
            # An import may lead through a file that was not searched, and back.
            imported = imports[file] if file in imports else imported_wsdls(file, reader_for(paths[start]))
            roots -= imported
            pending += imported - reached
            reached |= imported
        roots.add(start)
    kept = {paths[real] for real in roots}
    return [path for path in wsdl_files if path in kept]


def imported_wsdls(path: str, reader: Reader) -> set[str]:
    """By their real paths. A file that cannot be read imports none."""
    try:
        return set(map(reader.store.real_path, imported_wsdl_files(reader, path)))
    except InputError:
        return set()


def has_service(path: str, files: Files) -> bool:
    # Without its zero bytes, the tag can be found in UTF-16 too.
    return _SERVICE_TAG.search(files.read(path).replace(b"\0", b"")) is not None
