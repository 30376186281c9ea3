"""The symbols of a document, and of the workspace. They come from the tags alone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lsprotocol import types as lsp
from lsprotocol.types import SymbolKind

from wsap.scanning.surroundings import documents_in
from wsap.server.session import OpenDocument, Session
from wsap.server.tags import TypedTag
from wsap.server.texts import Text
from wsap_metrics.contract.markup import Extent
from wsap_metrics.errors import InputError

_KINDS = {
    "service": SymbolKind.Module,
    "port": SymbolKind.Property,
    "endpoint": SymbolKind.Property,
    "binding": SymbolKind.Class,
    "portType": SymbolKind.Interface,
    "interface": SymbolKind.Interface,
    "operation": SymbolKind.Method,
    "message": SymbolKind.Event,
    "part": SymbolKind.Field,
    "complexType": SymbolKind.Struct,
    "simpleType": SymbolKind.Enum,
    "element": SymbolKind.Field,
    "attribute": SymbolKind.Property,
    "group": SymbolKind.Struct,
    "attributeGroup": SymbolKind.Struct,
}
# An editor asks again at each letter, so more would only keep it waiting.
_MOST_MATCHES = 500


def document_symbols(
    session: Session, document: OpenDocument, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol]:
    return _symbols_of(document.text)


def _symbols_of(text: Text) -> list[lsp.DocumentSymbol]:
    try:
        return list(_symbols_in(text.tags[0], text)) if text.tags else []
    except RecursionError:
        return []  # A diagnostic says that the nesting is past the limit.


def _symbols_in(parent: TypedTag, text: Text) -> Iterator[lsp.DocumentSymbol]:
    for tag in parent.children:
        kind = _KINDS.get(tag.local_name)
        if kind and (name := tag.attributes.get("name")) and name.text.strip():
            whole, children = text.range(Extent(tag.extent.start, tag.end)), list(_symbols_in(tag, text))
            yield lsp.DocumentSymbol(
                name.text, kind, whole, text.range(name.extent), tag.local_name, children=children
            )
        elif tag.local_name not in ("documentation", "annotation"):
            yield from _symbols_in(tag, text)


def workspace_symbols(session: Session, query: str) -> list[lsp.SymbolInformation]:
    """The global names and operations that hold the query's letters in order. Whole matches come first."""
    letters = [re.escape(letter) for letter in query if not letter.isspace()]
    together = """[^"'<]*?""" + "".join(letters)
    in_order = "".join(f"""[^"'<{letter}]*+{letter}""" for letter in letters)
    found: dict[tuple[str, int, int], lsp.SymbolInformation] = {}
    listed = (path for folder in session.folders for path in documents_in(folder, session.workspace.files))
    opened = (document.path for document in session.documents.values() if document.is_contract)
    paths = list(dict.fromkeys([*opened, *listed]))
    for pattern in (together, in_order):
        for symbol in islice(_matching(session, paths, pattern), _MOST_MATCHES - len(found)):
            start = symbol.location.range.start
            found[symbol.location.uri, start.line, start.character] = symbol
    return list(found.values())


def _matching(session: Session, paths: list[str], pattern: str) -> Iterator[lsp.SymbolInformation]:
    in_name, in_file = re.compile(f"(?i){pattern}"), re.compile(rf"""name\s*=\s*["'](?i:{pattern})""")
    for path in paths:
        with suppress(InputError):
            text = session.text(path)
            if not in_file.search(text.content) or session.workspace.excludes(Path(path)):
                continue
            for outer in _symbols_of(text):
                operations = (outer.children or ()) if outer.kind == SymbolKind.Interface else ()
                for symbol in (outer, *operations):
                    if in_name.match(symbol.name):
                        yield lsp.SymbolInformation(
                            location=lsp.Location(session.uri(path), symbol.selection_range),
                            name=symbol.name,
                            kind=symbol.kind,
                            container_name=None if symbol is outer else outer.name,
                        )
