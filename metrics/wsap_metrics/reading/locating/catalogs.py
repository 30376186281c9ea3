"""OASIS XML catalogs, which map the locations and namespaces of imports to other locations.

Toolkits differ on whether an import is a system, a public or a URI reference, so any entry may match it.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locating.local_files import local_file
from wsap_metrics.reading.locations import joined, xml_base
from wsap_metrics.reading.parsing.documents import parse_xml
from wsap_metrics.reading.store import Store, per_file

_NAMESPACE = "urn:oasis:names:tc:entity:xmlns:xml:catalog"
_HEAD_BYTES = 1 << 16
# What the signs in a urn:publicid: stand for, by RFC 3151.
_UNWRAPPED = str.maketrans({"+": " ", ":": "//", ";": "::"})
# For each kind of entry: how it matches, the attribute that is matched, and the one that it leads to.
_ENTRIES = {
    "system": ("exact", "systemId", "uri"),
    "uri": ("exact", "name", "uri"),
    "public": ("exact", "publicId", "uri"),
    "rewriteSystem": ("prefix", "systemIdStartString", "rewritePrefix"),
    "rewriteURI": ("prefix", "uriStartString", "rewritePrefix"),
    "systemSuffix": ("suffix", "systemIdSuffix", "uri"),
    "uriSuffix": ("suffix", "uriSuffix", "uri"),
    "delegateSystem": ("delegate", "systemIdStartString", "catalog"),
    "delegateURI": ("delegate", "uriStartString", "catalog"),
    "delegatePublic": ("delegate", "publicIdStartString", "catalog"),
    # This has no such attribute, so it takes every identifier that no delegate does.
    "nextCatalog": ("delegate", "startString", "catalog"),
}


class CatalogEntry(NamedTuple):
    pattern: str
    # An absolute URI. For a delegate, the path of its catalog.
    target: str


class Catalog(Struct, frozen=True):
    exact: dict[str, list[str]]
    # In each list, the longest pattern comes first.
    prefixes: list[CatalogEntry]
    suffixes: list[CatalogEntry]
    delegates: list[CatalogEntry]

    def targets(self, identifier: str) -> Iterator[str]:
        yield from self.exact.get(identifier, ())
        for prefix, replacement in self.prefixes:
            rest = identifier[len(prefix) :]
            # An import may not climb out of the folder that the catalog gives it.
            if identifier.startswith(prefix) and ".." not in re.split(r"[/\\]", unquote(rest)):
                yield replacement + rest
        yield from (target for suffix, target in self.suffixes if identifier.endswith(suffix))


class Catalogs:
    """Some catalogs, and those that they lead to."""

    def __init__(self, store: Store, named: Sequence[str], found: Sequence[str]) -> None:
        self._first = [*named, *(path for path in found if _claims_to_be_catalog(store, path))]
        self._catalogs: dict[str, Catalog] = {}
        # Why each of those that could not be used could not.
        self.errors: list[InputError] = []
        self.paths = list(dict.fromkeys(self._first))
        for path in self.paths:
            try:
                catalog = self._catalogs[path] = read_catalog(store, path)
            except InputError as error:
                self.errors.append(error)
                continue
            further = dict.fromkeys(delegate.target for delegate in catalog.delegates)
            self.paths += [target for target in further if target not in self.paths]

    def lookup(self, identifier: str) -> Iterator[tuple[str, str]]:
        """Each URI that an identifier is mapped to, the best first, with the catalog that says so."""
        identifier = _normalised(identifier)
        pending, asked = self._first[::-1], set()
        while pending:
            path = pending.pop()
            if path in asked or path not in self._catalogs:
                continue
            asked.add(path)
            catalog = self._catalogs[path]
            yield from ((target, path) for target in catalog.targets(identifier))
            matching = [entry for entry in catalog.delegates[::-1] if identifier.startswith(entry.pattern)]
            if delegates := [target for start, target in matching if start]:
                # After a delegation, no other catalog is asked, even if it fails.
                pending = delegates
            else:
                pending += [target for _, target in matching]


@remembered
def catalogs_of(store: Store, named: tuple[str, ...], found: tuple[str, ...]) -> Catalogs:
    return Catalogs(store, named, found)


@per_file
def _claims_to_be_catalog(store: Store, path: str) -> bool:
    """A file such as product-catalog.xml is most likely something else."""
    if Path(path).name == "jax-ws-catalog.xml":
        return True
    try:
        return _NAMESPACE.encode() in store.files.read(path)[:_HEAD_BYTES].replace(b"\0", b"")
    except InputError:
        return False


@remembered
def read_catalog(store: Store, path: str) -> Catalog:
    data = store.files.read(path)
    try:
        root = parse_xml(data, path)[0]
    except InputError as error:
        raise InputError("This catalog is not well-formed XML. Correct it.", path, error.line) from None
    if root.tag != f"{{{_NAMESPACE}}}catalog":
        raise InputError(f"This is not an XML catalog: its root is not <catalog> in {_NAMESPACE}.", path)
    own_uri = Path(path).absolute().as_uri()
    catalog = Catalog({}, [], [], [])
    for node in root.iter(*(f"{{{_NAMESPACE}}}{tag}" for tag in _ENTRIES)):
        if not all(str(outer.tag).startswith(f"{{{_NAMESPACE}}}") for outer in node.iterancestors()):
            continue
        match, matched, leads_to = _ENTRIES[str(node.tag).rpartition("}")[2]]
        pattern = _normalised(node.get(matched, ""))
        target = joined(own_uri, joined(xml_base(node), node.get(leads_to, "").strip() or "./"))
        if match == "delegate":
            # A catalog at an address is never downloaded.
            if target.startswith("file:"):
                file = local_file(store, "", target)
                catalog.delegates.append(
                    CatalogEntry(pattern, file.path if file else unquote(target[len("file://") :]))
                )
        elif match == "exact":
            catalog.exact.setdefault(pattern, []).append(target)
        elif pattern:
            (catalog.prefixes if match == "prefix" else catalog.suffixes).append(
                CatalogEntry(pattern, target)
            )
    for entries in (catalog.prefixes, catalog.suffixes, catalog.delegates):
        entries.sort(key=lambda entry: -len(entry.pattern))
    return catalog


def _normalised(identifier: str) -> str:
    """One spelling for white space, percent-escapes, a public identifier as a URN, and Java's `file:/a`."""
    identifier = re.sub(r"(?i)^\s*urn:publicid:(.*)", lambda urn: urn[1].translate(_UNWRAPPED), identifier)
    return re.sub(r"^file:/+", "file:///", unquote(" ".join(identifier.split())))
