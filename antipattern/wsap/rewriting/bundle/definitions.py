"""A contract's WSDL documents as one, which has a single target namespace."""

import copy
from collections.abc import Sequence
from itertools import count

from lxml import etree

from wsap.rewriting.bundle.schemas import InlineSchemas
from wsap.rewriting.trees import content_of, empty_copy, graft, namespace_in_copy
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading.parsing.scope import resolve_name

# In the order that toolkits expect.
_SECTIONS = ("message", "portType", "interface", "binding", "service")
_REFERENCES = (
    *((f"{{{ns.WSDL11}}}{name}", "message", "message") for name in ("input", "output", "fault")),
    *((f"{{*}}{name}", "message", "message") for name in ("header", "headerfault")),
    (f"{{{ns.WSDL11}}}binding", "type", "portType"),
    (f"{{{ns.WSDL11}}}port", "binding", "binding"),
)


def merged_definitions(contract: Contract, namespace: str, policies: Sequence[Node] = ()) -> Node:
    """`policies` are from other files."""
    documents = [definitions.place.node for definitions in contract.definitions]
    wsdl_namespace = etree.QName(documents[0]).namespace
    # wsimport does not pass a default namespace on to an inline schema, so each must declare its own.
    prefixes = {
        prefix: uri
        for node in reversed(documents)
        for prefix, uri in node.nsmap.items()
        if prefix or uri == wsdl_namespace
    }
    is_moving = any(definitions.namespace != namespace for definitions in contract.definitions)
    own_prefix = _unused_prefix(documents) if is_moving else ""
    if is_moving:
        prefixes[own_prefix] = namespace
    root = empty_copy(documents[0], None, prefixes)
    if namespace:
        root.set("targetNamespace", namespace)
    wsdl = f"{{{wsdl_namespace}}}"
    # The imports go, so the file takes over their documentation.
    holders = [
        holder
        for node in documents
        for holder in (node, *node.iterchildren(f"{wsdl}import", f"{wsdl}include"))
    ]
    _add_documentation(root, [note for node in holders for note in node.findall(f"{wsdl}documentation")])
    extensions = (child for node in documents for child in node.findall("*") if wsdl not in str(child.tag))
    _add_distinct(root, [*extensions, *policies])
    _add_types(root, contract, [types for node in documents for types in node.findall(f"{wsdl}types")])
    names = {section: _add_section(root, contract, wsdl + section) for section in _SECTIONS}
    if is_moving:
        for tag, attribute, section in _REFERENCES:
            for node in root.iter(tag):
                if name := names[section].get(resolve_name(node, node.get(attribute, ""))):
                    node.set(attribute, f"{own_prefix}:{name}")
    etree.strip_attributes(root, f"{{{ns.XML}}}base")
    return root


def _unused_prefix(documents: list[Node]) -> str:
    taken = {
        prefix for document in documents for node in document.iter(etree.Element) for prefix in node.nsmap
    }
    return next(prefix for number in count() if (prefix := f"this{number or ''}") not in taken)


def _add_documentation(parent: Node, notes: list[Node]) -> None:
    """WSDL 1.1 allows an element only one, so it holds them all."""
    if not notes:
        return
    whole = graft(parent, notes[0])
    for note in notes[1:]:
        text = f"\n\n{note.text or ''}"
        if len(whole):
            whole[-1].tail = (whole[-1].tail or "") + text
        else:
            whole.text = (whole.text or "") + text
        whole.extend(map(copy.deepcopy, note))


def _add_distinct(parent: Node, nodes: list[Node]) -> None:
    for node in {repr(content_of(node)): node for node in nodes}.values():
        graft(parent, node)


def _add_types(root: Node, contract: Contract, sections: list[Node]) -> None:
    types = etree.SubElement(root, etree.QName(etree.QName(root).namespace, "types"))
    children = [child for section in sections for child in section.findall("*")]
    notes = [child for child in children if etree.QName(child).localname == "documentation"]
    _add_documentation(types, notes)
    InlineSchemas(contract).add_to(types)
    replaced = {
        *notes,
        *(document.place.node for document in contract.schema.documents),
        *(link.place.node for link in contract.imports if link.source),
    }
    _add_distinct(types, [child for child in children if child not in replaced])
    if not len(types):
        root.remove(types)


def _add_section(root: Node, contract: Contract, tag: str) -> dict[QName, str]:
    """Add all the messages, or all of another kind. Gives the new local name of each."""
    names: dict[QName, str] = {}
    first: dict[QName, Node] = {}
    owners: dict[str, QName] = {}
    for definitions in contract.definitions:
        for node in definitions.place.node.iterchildren(tag):
            name = QName(namespace_in_copy(definitions.namespace), node.get("name", "").strip())
            if name in first and first[name].getparent() is not definitions.place.node:
                if content_of(first[name]) == content_of(node):
                    continue
                place = definitions.place.source.place(node)
                message = f"Another file defines {name.local} differently. Remove or rename one of them."
                raise InputError(message, place.file, place.line)
            first[name] = node
            # Two namespaces may use one name.
            candidates = (f"{name.local}{number if number > 1 else ''}" for number in count(1))
            names[name] = next(local for local in candidates if owners.setdefault(local, name) == name)
            graft(root, node).set("name", names[name])
    return names
