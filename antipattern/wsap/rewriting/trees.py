"""Copying and writing XML whose attribute values use prefixes."""

import copy
import re
from collections.abc import Iterator, Mapping
from html import escape

from lxml import etree

from wsap_metrics.contract.source import Node
from wsap_metrics.reading.parsing.scope import resolve_name

_DISGUISE = "x-wsap-namespace:"
# The attributes of WSDL and XML Schema whose values are qualified names.
_REFERENCES = frozenset((
    "type", "base", "ref", "refer", "itemType", "memberTypes", "substitutionGroup",
    "element", "message", "binding", "interface", "extends",
))  # fmt: skip


def comments_above(node: Node) -> Iterator[Node]:
    """From the nearest up."""
    for sibling in node.itersiblings(preceding=True):
        if not isinstance(sibling, etree._Comment):
            return
        yield sibling


def serialised(node: Node) -> str:
    """An element with every prefix that is in scope, as attribute values may use them."""
    return etree.tostring(node, encoding="unicode", with_tail=False) + "\n"


def leading_comments(node: Node) -> str:
    return "".join(map(serialised, reversed(list(comments_above(node)))))


def graft(parent: Node, node: Node, default_namespace: str = "") -> Node:
    """Append a copy of an element, with the comments above it. Every prefix keeps its meaning.

    lxml's own `append` drops a declaration if the parent has another prefix for that namespace.
    `default_namespace` is for where the element has none.
    """
    parent.extend(etree.Comment(comment.text) for comment in reversed(list(comments_above(node))))
    return _copy_into(parent, node, default_namespace)


def _copy_into(parent: Node, node: Node, default_namespace: str) -> Node:
    prefixes = node.nsmap
    if not prefixes.get(None) and (default_namespace or parent.nsmap.get(None)):
        prefixes[None] = default_namespace
    twin = empty_copy(node, parent, prefixes)
    twin.text = node.text
    for child in node:
        if isinstance(child.tag, str):
            _copy_into(twin, child, default_namespace).tail = child.tail
        else:
            twin.append(copy.copy(child))
    return twin


def empty_copy(node: Node, parent: Node | None, prefixes: Mapping[str | None, str]) -> Node:
    """An element with its attributes. Write its tree with `text_of_copy`."""

    def element(tag: str, attributes: dict[str, str], nsmap: Mapping[str | None, str]) -> Node:
        if parent is None:
            return etree.Element(tag, attributes, nsmap)
        return etree.SubElement(parent, tag, attributes, nsmap)

    try:
        return element(str(node.tag), dict(node.items()), prefixes)
    except ValueError:
        attributes = {_name_in_copy(name): value for name, value in node.items()}
        nsmap = {prefix: namespace_in_copy(namespace) for prefix, namespace in prefixes.items()}
        return element(_name_in_copy(str(node.tag)), attributes, nsmap)


def namespace_in_copy(namespace: str) -> str:
    """lxml reads a namespace that is no URI, such as one with a space or an accent, but will not declare one."""
    try:
        etree.Element("trial", nsmap={"trial": namespace})
    except ValueError:
        return _DISGUISE + namespace.encode().hex()
    return namespace


def _name_in_copy(name: str) -> str:
    namespace, _, local = name.removeprefix("{").rpartition("}")
    return f"{{{namespace_in_copy(namespace)}}}{local}" if namespace else local


def text_of_copy(root: Node) -> str:
    disguised = f'(?<=="){_DISGUISE}([0-9a-f]+)(?=")'
    return re.sub(disguised, lambda match: escape(bytes.fromhex(match[1]).decode()), serialised(root))


def content_of(node: Node) -> list[object]:
    """What an element says, without its layout, its comments and its choice of prefixes."""
    return [
        (inner.tag, _attributes_of(inner), (inner.text or "").split(), len(inner.findall("*")))
        for inner in node.iter(etree.Element)
    ]


def _attributes_of(node: Node) -> list[tuple[str, object]]:
    return [
        (name, [resolve_name(node, word) for word in value.split()] if name in _REFERENCES else value)
        for name, value in sorted(node.items())
    ]


def indent_around_documentation(root: Node) -> None:
    """Between the elements of a text, as in `<b>un</b><i>paid</i>`, a line break would be a change."""
    inside = [node for note in root.iter("{*}documentation") for node in note.iter()]
    written = [(node, node.text, [child.tail for child in node]) for node in inside if len(node)]
    etree.indent(root)
    for node, text, tails in written:
        node.text = text
        for child, tail in zip(node, tails, strict=True):
            child.tail = tail
