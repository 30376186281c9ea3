"""The edits that point a reference at another namespace."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName, SchemaDocument
from wsap_metrics.contract.source import Node, Source, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.schema.references import Use
from wsap_rules.correctness._schema_fixes import import_into_schema
from wsap_rules.editing import Editor, NotEditableError, fix
from wsap_rules.edits import Edit

# The attributes that may hold each kind of name. `ref` holds the kind that its element is named for.
_ATTRIBUTES = {
    "type": ("type", "base", "itemType", "memberTypes", f"{{{ns.WSDL11}}}arrayType"),
    "element": ("element", "substitutionGroup"),
    "message": ("message",),
    "port type": ("type", "interface", "extends"),
    "binding": ("binding",),
}
_REFERRING = {"ref"}.union(*_ATTRIBUTES.values())
# One name in a list, or before the brackets of an array type.
_NAME = re.compile(r"[^\s\[\],]+")
_LOCAL_NAME = re.compile(r"[^\s\[:]+")


class PrefixFixer:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._schemas = {schema.place.node: schema for schema in contract.schema.documents}
        self._nodes_by_local_name: dict[SchemaDocument, dict[str, list[Node]]] = {}
        self._new_prefixes: dict[tuple[Source, str], str] = {}

    @fix
    def edits(self, use: Use, namespace: str) -> list[Edit]:
        """A schema's violation stands for all its uses of the name, so all of those are changed."""
        source, first = use.place.source, use.place.node
        schema = next((self._schemas[node] for node in first.iterancestors() if node in self._schemas), None)
        editor = Editor(source)
        edits = []
        for node in self._mentions(schema, use.name.local) if schema else [first]:
            for attribute, written in _written_forms(node, use, schema):
                prefix = _prefix_for(node, namespace)
                if prefix is None:
                    prefix = self._new_prefix(source, use.name, namespace)
                    edits += editor.set_attribute(source.root, f"xmlns:{prefix}", namespace)
                corrected = f"{prefix}:{use.name.local}" if prefix else use.name.local
                value = re.sub(rf"(?<!\S){re.escape(written)}(?![^\s\[])", corrected, node.get(attribute, ""))
                edits += editor.set_attribute(node, attribute, value)
        if edits and schema and namespace not in (ns.XSD, schema.namespace, *schema.imported_namespaces):
            edits += import_into_schema(self._contract, schema, namespace)
        return edits

    def _mentions(self, schema: SchemaDocument, local: str) -> list[Node]:
        if schema not in self._nodes_by_local_name:
            index = self._nodes_by_local_name[schema] = defaultdict(list)
            for node in schema.place.node.iter(etree.Element):
                values = " ".join([value for name, value in node.items() if name in _REFERRING])
                for word in set(_LOCAL_NAME.findall(values)):
                    index[word].append(node)
        return self._nodes_by_local_name[schema][local]

    def _new_prefix(self, source: Source, name: QName, namespace: str) -> str:
        if name.namespace.startswith(ns.UNDECLARED):
            return name.namespace.removeprefix(ns.UNDECLARED)
        if (source, namespace) not in self._new_prefixes:
            candidates = (f"ns{number}" for number in count(1))
            taken = self._new_prefixes.values()
            self._new_prefixes[source, namespace] = next(
                prefix for prefix in candidates if prefix not in taken and prefix not in source.markup.text
            )
        return self._new_prefixes[source, namespace]


def _written_forms(node: Node, use: Use, schema: SchemaDocument | None) -> Iterator[tuple[str, str]]:
    """The attributes of an element that hold the name, each with the name as it is written there."""
    names = _ATTRIBUTES.get(use.kind, ())
    is_chameleon = schema is not None and not schema.place.node.get("targetNamespace")
    no_namespace = schema.namespace if schema and is_chameleon else ""
    for attribute in (*names, "ref") if local_name(node) == use.kind else names:
        for written in _NAME.findall(node.get(attribute, "")):
            if resolve_name(node, written, no_namespace) == use.name:
                yield attribute, written
                break


def _prefix_for(node: Node, namespace: str) -> str | None:
    """A prefix that stands for a namespace at an element. It is empty for the default namespace."""
    in_scope = {"": "", **{prefix or "": uri for prefix, uri in node.nsmap.items()}}
    prefixes = sorted(prefix for prefix, uri in in_scope.items() if uri == namespace)
    if not prefixes and not namespace:
        # No prefix can stand for no namespace.
        raise NotEditableError
    return prefixes[-1] if prefixes else None
