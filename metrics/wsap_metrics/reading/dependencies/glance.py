"""A file's imports, picked out of its bytes many times faster than it could be parsed.

A glance may see too much, such as an import in a file that is malformed, but it misses none.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locating.neighbours import Sought
from wsap_metrics.reading.store import Store, per_file

_ATTRIBUTE = rb"""\s+([^\s=<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')"""
_IMPORT_TAG = re.compile(rb"<(?:([^\s:<>]+):)?(import|include|redefine|override)((?:%s)+)" % _ATTRIBUTE)
_DECLARATION = re.compile(rb"""xmlns:?([^\s=<>]{0,99})\s*=\s*["']([^"'<>]*)""")
# Each tag that leads to a document holds one of these: it is an import, or it has a location.
_CLUES = (b"import", b"ocation")
# What holds no import, whatever it looks like. The text may end in the middle of one.
_INERT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)"
    rb"|<((?:[\w.-]+:)?(?:documentation|appinfo))(?:\s[^<>]*)?(?<!/)>.*?(?:</\1\s*>|\Z)",
    re.DOTALL,
)


@per_file
def glance_at_imports(store: Store, path: str) -> list[Sought] | None:
    """None if only a parser can tell. The namespace of an include is not known, and is left empty."""
    try:
        imports = store.of_content(_imports_in, path)
    except InputError:
        return []
    return None if imports is None else [replace(sought, importer=path) for sought in imports]


def _imports_in(data: bytes) -> list[Sought] | None:
    if b"\0" in data[:4]:
        data = data.decode(json.detect_encoding(data), "replace").encode()
    tags = {tag.start(): tag for clue in _CLUES for tag in _import_tags(data, clue)}
    inert = [match.span() for match in _INERT.finditer(data, 0, max(tags, default=0) + 1)]
    tags = {start: tag for start, tag in tags.items() if not _is_within(start, inert)}
    if tags and b"xml:base" in data and re.search(rb"xml:base\s*=", data):
        return None
    may_import_wsdl = any(b"schemaLocation" not in tag[0] for tag in tags.values())
    schema_prefixes = _schema_prefixes(data) if may_import_wsdl else set()
    imports = []
    for tag in tags.values():
        prefix, kind, written_attributes = tag.group(1, 2, 3)
        attributes = written_attributes.replace(b"&amp;", b"&")
        # What any other reference or character stands for is left to the parser.
        if not attributes.isascii() or attributes.count(b"&") != written_attributes.count(b"&amp;"):
            return None
        written = re.findall(_ATTRIBUTE, attributes)
        values = {name: (double or single).decode().strip() for name, double, single in written}
        location = values.get(b"location") or values.get(b"schemaLocation", "")
        sought = Sought("", "xsd", kind != b"import", values.get(b"namespace", ""), location)
        if location.startswith("#"):
            sought = replace(sought, location="")
        if b"location" not in values:
            imports.append(sought)
        # Without either kind of location, only the tag's namespace tells which language it is of.
        if b"schemaLocation" not in values and (prefix or b"") not in schema_prefixes:
            imports.append(replace(sought, language="wsdl"))
    return imports


def _is_within(position: int, spans: list[tuple[int, int]]) -> bool:
    before = bisect_left(spans, (position, 0))
    return before > 0 and position < spans[before - 1][1]


def _schema_prefixes(data: bytes) -> set[bytes]:
    """The prefixes that stand for XML Schema wherever they are declared."""
    declared = set(_DECLARATION.findall(data))
    others = {prefix for prefix, namespace in declared if namespace != XSD.encode()}
    return {prefix for prefix, _ in declared} - others


def _import_tags(data: bytes, clue: bytes) -> Iterator[re.Match[bytes]]:
    position = data.find(clue)
    while position >= 0:
        if tag := _IMPORT_TAG.match(data, data.rfind(b"<", 0, position)):
            yield tag
        # One look at each tag or text is enough.
        next_tag = data.find(b"<", position)
        position = data.find(clue, next_tag) if next_tag >= 0 else -1
