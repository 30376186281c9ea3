"""A document of a contract, and the places in it that a finding or an edit can point at."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import count

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract.markup import ByteRange, Markup, Span, WrittenAttribute
from wsap_metrics.contract.memory import Memory, remembered
from wsap_metrics.contract.namespaces import XML

__all__ = ["ByteRange", "Directive", "Node", "Place", "Source", "Span", "XmlDeclaration"]

Node = etree._Element
_EXCERPT_WIDTH = 120
_HEAD_BYTES = 1 << 16
# What comes before it, its version and its encoding.
_DECLARATION = (
    r"((?:\s|<!--(?:[^-]|-(?!-))*+-->)*+)"
    r"""<\?xml\s+version\s*=\s*.([\d.]*).(?:\s+encoding\s*=\s*.([^"']*))?"""
)


class XmlDeclaration(Struct, frozen=True):
    version: str
    encoding: str | None
    # Whether it stands at the very start of the file, as it must.
    is_first: bool


class Source:
    """A file's bytes and its tree. Contracts that import the file, or a copy, share it: never change the tree."""

    def __init__(self, path: str, data: bytes, root: Node, codec: str, entities: Mapping[str, str]) -> None:
        # Of the copy that is in use. The store changes it only while no contract holds this.
        self.path = path
        self.data = data
        self.root = root
        # Python's name for the file's encoding. It writes no byte order mark.
        self.codec = codec
        self.markup = Markup(data, codec, entities)
        self.directives: list[Directive] = []
        self._numbers = dict(zip(root.iter(etree.Element), count()))
        self.memory: Memory = {}

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    def place(self, node: Node) -> "Place":
        return Place(self, self._numbers[node])

    @remembered
    def mentions(self, word: str) -> bool:
        """Whether a word is written anywhere in the file. If not, a search of the tree can be spared."""
        return word.encode(self.codec) in self.data

    @cached_property
    def nodes(self) -> list[Node]:
        """The elements, in document order."""
        return list(self._numbers)

    @cached_property
    def declaration(self) -> XmlDeclaration | None:
        head = self.data[:_HEAD_BYTES].decode(self.codec, "replace").removeprefix("\ufeff")
        match = re.match(_DECLARATION, head)
        return XmlDeclaration(match[2], match[3], not match[1]) if match else None


class Place(Struct, frozen=True):
    """An element of a document, by its number in document order.

    An attribute is named as it is written, such as `xmlns:tns`, or as lxml names it, such as `{urn:a}id`.
    There are no bytes for an attribute that is absent, or for an element that comes from an entity.
    """

    source: Source
    element: int

    @property
    def file(self) -> str:
        return self.source.path

    @property
    def node(self) -> Node:
        return self.source.nodes[self.element]

    @property
    def line(self) -> int:
        """The line on which the element opens."""
        markup = self.source.markup
        return markup.line_at(markup.start(self.element))

    @property
    def span(self) -> Span:
        """The start tag."""
        markup = self.source.markup
        return markup.span(markup.start_tag(self.element))

    @property
    def excerpt(self) -> str:
        """The line on which the element opens or, if something comes before it there, the rest of that line."""
        text, start = self.source.markup.text, self.source.markup.start(self.element)
        before = text[max(0, start - _EXCERPT_WIDTH // 2) : start].rpartition("\n")[2]
        after = text[start : start + _EXCERPT_WIDTH + 1].partition("\n")[0].removesuffix("\r")
        return _shortened(after if before.strip() else before + after)

    def attribute_span(self, name: str) -> Span | None:
        attribute = self._attribute(name)
        return self.source.markup.span(attribute.whole) if attribute else None

    def start_tag_bytes(self) -> ByteRange | None:
        markup = self.source.markup
        return (
            markup.byte_range(markup.start_tag(self.element)) if markup.is_written_out(self.element) else None
        )

    def element_bytes(self) -> ByteRange | None:
        markup = self.source.markup
        return markup.byte_range(markup.whole(self.element)) if markup.is_written_out(self.element) else None

    def attribute_bytes(self, name: str) -> ByteRange | None:
        attribute = self._attribute(name)
        return self.source.markup.byte_range(attribute.whole) if attribute else None

    def value_bytes(self, name: str) -> ByteRange | None:
        """An attribute's value, between its quotes."""
        attribute = self._attribute(name)
        return self.source.markup.byte_range(attribute.value) if attribute else None

    def _attribute(self, name: str) -> WrittenAttribute | None:
        spellings = {name}
        if name.startswith("{"):
            namespace, _, local = name[1:].rpartition("}")
            prefixes = {**self.node.nsmap, "xml": XML}
            spellings = {f"{prefix}:{local}" for prefix, uri in prefixes.items() if uri == namespace}
        written = self.source.markup.attributes(self.element)
        return next((attribute for attribute in written if attribute.name in spellings), None)


class Directive(Struct, frozen=True):
    """A `<!-- wsap: ... -->` comment. A finding can point at it as at a `Place`."""

    source: Source
    text: str
    span: Span
    # The numbers of the next element and of all inside it.
    covers: range

    @property
    def file(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def element(self) -> int:
        return self.covers.start

    @property
    def excerpt(self) -> str:
        return _shortened(f"<!-- wsap: {' '.join(self.text.split())} -->")


def _shortened(line: str) -> str:
    return line[:_EXCERPT_WIDTH] + "..." if len(line) > _EXCERPT_WIDTH else line.rstrip()


def local_name(node: Node) -> str:
    return str(node.tag).rpartition("}")[2]
