"""A message as a tree of plain values, whose branches can be shared, and as XML text."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from wsap.messages.names import Moves, moved
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName

XSI = "http://www.w3.org/2001/XMLSchema-instance"
# Stands for a value of type ID, each of which must differ from the others.
FRESH_ID = "\0"
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def comment(text: str) -> str:
    """A comment cannot hold two hyphens in a row."""
    return f"<!--{re.sub('-(?=-|$)', '- ', text)}-->"


class Instance(NamedTuple):
    name: QName
    # A value may be a name, as that of xsi:type is.
    attributes: tuple[tuple[QName, str | QName], ...] = ()
    text: str | QName = ""
    children: tuple["Instance", ...] = ()
    # The number of elements, with this one.
    size: int = 1
    # Written as a comment before it.
    note: str = ""

    def to_xml(self, moves: Moves) -> str:
        return _written(self, "", moves, count(1))


def _written(element: Instance, default_namespace: str, moves: Moves, ids: Iterator[int]) -> str:
    prefixes: dict[str, str] = {}

    def prefixed(name: QName) -> str:
        namespace, local = moved(name, moves)
        if namespace in ("", ns.XML):
            return f"xml:{local}" if namespace else local
        return f"{prefixes.setdefault(namespace, 'xsi' if namespace == XSI else f'n{len(prefixes)}')}:{local}"

    def value(text: str | QName) -> str:
        if isinstance(text, QName):
            return prefixed(text)
        return f"id{next(ids)}" if text == FRESH_ID else escaped(text)

    namespace, tag = moved(element.name, moves)
    values = (element.text, *(text for _, text in element.attributes))
    if any(isinstance(text, QName) and not text.namespace for text in values):
        # A type in no namespace can only be named where there is no default one.
        namespace, tag = "", prefixed(element.name)
    attributes = "".join(f' {prefixed(name)}="{value(text)}"' for name, text in element.attributes)
    content = value(element.text)
    declarations = "" if namespace == default_namespace else f' xmlns="{escaped(namespace)}"'
    declarations += "".join(f' xmlns:{prefix}="{escaped(uri)}"' for uri, prefix in prefixes.items())
    content += "".join(_written(child, namespace, moves, ids) for child in element.children)
    start = f"{tag}{declarations}{attributes}"
    note = comment(f" {element.note} ") if element.note else ""
    return f"{note}<{start}>{content}</{tag}>" if content else f"{note}<{start}/>"
