"""A message as a tree of plain values, whose branches can be shared, and as XML text."""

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


class Instance(NamedTuple):
    name: QName
    # The value of xsi:type is a name.
    attributes: tuple[tuple[QName, str | QName], ...] = ()
    text: str = ""
    children: tuple["Instance", ...] = ()
    # The number of elements, with this one.
    size: int = 1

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
    if any(isinstance(text, QName) and not text.namespace for _, text in element.attributes):
        # A type in no namespace can only be named where there is no default one.
        namespace, tag = "", prefixed(element.name)
    attributes = "".join(f' {prefixed(name)}="{value(text)}"' for name, text in element.attributes)
    declarations = "" if namespace == default_namespace else f' xmlns="{escaped(namespace)}"'
    declarations += "".join(f' xmlns:{prefix}="{escaped(uri)}"' for uri, prefix in prefixes.items())
    content = value(element.text) + "".join(
        _written(child, namespace, moves, ids) for child in element.children
    )
    start = f"{tag}{declarations}{attributes}"
    return f"<{start}>{content}</{tag}>" if content else f"<{start}/>"
