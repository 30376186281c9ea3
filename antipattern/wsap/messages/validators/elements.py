"""One contract's verdict on elements: from a walk at first, and from libxml2 once that pays."""

from collections.abc import Iterable
from functools import cached_property

from lxml import etree

from wsap.messages.names import parsed
from wsap.messages.shapes.fields import element_field
from wsap.messages.shapes.model import Field
from wsap.messages.shapes.resolver import ENCODINGS, ShapeResolver
from wsap.messages.validators.libxml2 import broken_keys, names_misjudged_type, whole_validator
from wsap.messages.validators.mismatches import UNCHECKED, NodeMismatch, quoted
from wsap.messages.validators.walk import Walker
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import Element, QName, SchemaDocument
from wsap_metrics.contract.source import Node

# Compiling a global component takes about as long as walking this many elements.
_ELEMENTS_A_COMPONENT = 20
# After this many invalid elements in a row, the next is walked without asking libxml2.
_HOPELESS = 50
# libxml2 is not given assertions, and its time to compile a group grows with the cube of its size.
_BEYOND_LIBXML2 = "boolean(.//xs:assert | .//xs:assertion | .//xs:alternative | .//xs:*[xs:element[800]])"
_UNFOLLOWED = {QName(ns.XSD, "IDREF"), QName(ns.XSD, "IDREFS")}


class ElementValidator:
    """libxml2 can only pass an element. What it refuses is walked, for the words."""

    def __init__(self, resolver: ShapeResolver, roots: Iterable[Element] = ()) -> None:
        """`roots` are the elements that messages start with. RPC wrappers are declared only there."""
        self._resolver = resolver
        self._walker = Walker(resolver)
        schema = resolver.schema
        self._walks_before_compiling = _ELEMENTS_A_COMPONENT * (len(schema.elements) + len(schema.types))
        self._invalid_in_a_row = 0
        # The walker remembers by field. Hashing a root would read all of it, so it is known by its identity.
        self._fields: dict[int, tuple[Element, Field]] = {}
        # One schema can hold only one declaration of a name.
        self._own_roots: dict[QName, Element] = {}
        for root in roots:
            if root.type is not None and root.name not in schema.elements:
                self._own_roots.setdefault(root.name, root)

    def mismatches(self, node: Node, root: Element) -> list[NodeMismatch]:
        """The element must have the name of `root`."""
        asks_first = (
            self._walker.elements_walked > self._walks_before_compiling and self._invalid_in_a_row < _HOPELESS
        )
        found = [] if asks_first and self._accepts(node, root) else self.walk(node, root)
        # What only libxml2 can decide must get the same verdict in a short run as in a long one.
        is_undecided = found and all(mismatch.kind == UNCHECKED for mismatch in found)
        if is_undecided and not asks_first and self._accepts(node, root):
            found = []
        self._invalid_in_a_row = self._invalid_in_a_row + 1 if found else 0
        return found

    def walk(self, node: Node, root: Element) -> list[NodeMismatch]:
        """The element is taken for `root`, whatever its name."""
        if id(root) not in self._fields:
            self._fields[id(root)] = root, element_field(self._resolver.schema, root, "")
        found = self._walker.mismatches(node, self._fields[id(root)][1])
        if found or (keyed := self._walker.keyed) is None or parsed(node.tag) != root.name:
            return found
        broken = (
            None if self._resolver.has_xsd11_structures else broken_keys(self._resolver.schema, root, node)
        )
        if broken is None:
            words = f"{quoted(keyed.name)} cannot be checked: its keys cannot be evaluated"
            return [NodeMismatch(UNCHECKED, node, words, keyed.place)]
        return [
            NodeMismatch("broken-key", holder, f"{quoted(holder)} {words}", keyed.place)
            for holder, words in broken
        ]

    def _accepts(self, node: Node, root: Element) -> bool:
        own = self._own_roots.get(root.name)
        is_compiled = own is None if root.type is None else own == root
        # A lax wildcard would let an element of a missing import through.
        missing = [f"{{{namespace}}}*" for namespace in self._resolver.missing_namespaces]
        if missing and next(node.iter(*missing), None) is not None:
            return False
        if names_misjudged_type(node):
            return False
        try:
            return is_compiled and self._compiled is not None and self._compiled(node)
        except etree.XMLSchemaValidateError:
            return False

    @cached_property
    def _compiled(self) -> etree.XMLSchema | None:
        schema = self._resolver.schema
        if self._resolver.has_xsd11_structures or any(map(_is_beyond_libxml2, schema.documents)):
            return None
        return whole_validator(schema, list(self._own_roots.values()))


def _is_beyond_libxml2(document: SchemaDocument) -> bool:
    """Whether it might accept an element that a walk would not, or be slow to compile."""
    if any(name in _UNFOLLOWED or name.namespace in ENCODINGS for _, name in document.references):
        return True
    return bool(document.place.node.xpath(_BEYOND_LIBXML2, namespaces={"xs": ns.XSD}))
