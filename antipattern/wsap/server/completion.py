"""Completing the names in attributes that refer to something. The rest of XML is left to the editor."""

from collections.abc import Iterator
from itertools import count
from xml.sax.saxutils import quoteattr

from lsprotocol import types as lsp

from wsap.server.cursor import Cursor, cursor_at
from wsap.server.hover import documentation
from wsap.server.names import kind_referred_to
from wsap.server.session import OpenDocument, Session
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.markup import Extent
from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.values.built_ins import BUILT_IN_TYPES

TRIGGERS = ['"', "'", ":"]


def completion(
    session: Session, document: OpenDocument, params: lsp.CompletionParams
) -> list[lsp.CompletionItem]:
    text, items = document.text, []
    with cursor_at(session, document, params.position) as cursor:
        if not (cursor and (kind := kind_referred_to(cursor.place.node, cursor.attribute))):
            return []
        prefixes = _prefixes(cursor)
        declared = cursor.place.node.nsmap
        new_prefix = next(prefix for number in count(1) if (prefix := f"ns{number}") not in declared)
        replaced = text.range(cursor.word.extent)
        in_root = text.range(Extent(text.tags[0].name_end, text.tags[0].name_end))
        for name, notes in _candidates(cursor, kind):
            if name.namespace not in prefixes and not name.namespace:
                continue  # No prefix can stand for no namespace.
            prefix = prefixes.get(name.namespace, new_prefix)
            label = f"{prefix}:{name.local}" if prefix else name.local
            declaration = lsp.TextEdit(in_root, f" xmlns:{prefix}={quoteattr(name.namespace)}")
            items.append(
                lsp.CompletionItem(
                    label,
                    kind=lsp.CompletionItemKind.Reference,
                    detail=name.namespace,
                    documentation=notes or None,
                    # The contract's own names come before the built-in ones.
                    sort_text=f"{name.namespace == ns.XSD:d}{label}",
                    text_edit=lsp.TextEdit(replaced, label),
                    additional_text_edits=None if name.namespace in prefixes else [declaration],
                )
            )
    return items


def _prefixes(cursor: Cursor) -> dict[str, str]:
    """By namespace. Of several, the one that is being typed, and else any that is not the default."""
    declared = {"": "", **{prefix or "": uri for prefix, uri in cursor.place.node.nsmap.items()}}
    typed = cursor.word.text.partition(":")[0]
    best_last = sorted(declared, key=lambda prefix: (bool(prefix), prefix.startswith(typed), prefix == typed))
    prefixes = {declared[prefix]: prefix for prefix in best_last}
    if "" in prefixes:
        prefixes = dict.fromkeys(cursor.names.includers_namespaces(cursor.place.source), "") | prefixes
    return {ns.XSD if uri in ns.XSD_DRAFTS else uri: prefix for uri, prefix in prefixes.items()}


def _candidates(cursor: Cursor, kind: str) -> Iterator[tuple[QName, str]]:
    """Each name, with its documentation. A schema may use only its own namespace and those that it imports."""
    around = {cursor.place.node, *cursor.place.node.iterancestors()}
    schema = next((own for own in cursor.names.contract.schema.documents if own.place.node in around), None)
    for name, places in cursor.names.definitions.items():
        namespace = name.qualified.namespace
        is_visible = not schema or namespace == schema.namespace or namespace in schema.imported_namespaces
        if name.kind == kind and name.qualified.local and is_visible:
            yield name.qualified, documentation(places[0])
    if kind == "type":
        yield from ((QName(ns.XSD, local), "") for local in sorted(BUILT_IN_TYPES))
