"""The verdict on a message whose schemas have the structures of XSD 1.1, which libxml2 does not read.

Elements and attributes are checked against the shapes. libxml2 still judges each value.
"""

from collections.abc import Iterable

from lxml import etree

from wsap.messages.content.matcher import Matcher, UndecidedError
from wsap.messages.content.models import NOTHING
from wsap.messages.instances.xml import XSI
from wsap.messages.names import parsed
from wsap.messages.shapes.fields import attribute_field, element_field
from wsap.messages.shapes.model import Field, LabelledWildcard, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import ANY_TYPE, Element, QName
from wsap_metrics.contract.source import Node
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.schema.values.verdicts import accepts, differ

_XSI_TYPE = f"{{{XSI}}}type"
_XSI_NIL = f"{{{XSI}}}nil"


def xsd11_verdicts(resolver: ShapeResolver, root: Element, messages: Iterable[str]) -> set[bool]:
    """Whether each message is valid. The set is empty if that cannot be told of one."""
    try:
        return {_MessageValidator(resolver).is_valid(etree.fromstring(message), root) for message in messages}
    except (etree.XMLSyntaxError, UndecidedError, RecursionError):
        return set()


class _MessageValidator:
    """Raises `UndecidedError` where the verdict rests on something undefined or unevaluated."""

    def __init__(self, resolver: ShapeResolver) -> None:
        self._resolver = resolver
        self._matcher = Matcher()
        # Keys and assertions are not evaluated. They can only make a message invalid.
        self._has_constraints = False

    def is_valid(self, node: Node, root: Element) -> bool:
        name = parsed(node.tag)
        field = self._resolver.global_element(name)
        if name == root.name:
            field = element_field(self._resolver.schema, root, "")
        is_valid = field is not None and self._element(node, field)
        if is_valid and self._has_constraints:
            raise UndecidedError
        return is_valid

    def _element(self, node: Node, field: Field) -> bool:
        shape = self._actual_type(node, field)
        if shape is None or shape.abstract or field.abstract:
            return False
        if shape.undefined:
            raise UndecidedError
        self._has_constraints |= bool(field.constraints or shape.constraints)
        if not self._attributes(node, shape):
            return False
        text = "".join(filter(None, (node.text, *(child.tail for child in node))))
        if _XSI_NIL in node.attrib and not field.nillable:
            return False
        if node.get(_XSI_NIL, "").strip() in ("true", "1"):
            return field.fixed is None and not text and not len(node)
        if shape.text:
            return not len(node) and self._value(text or field.fixed or field.default or "", field, shape)
        if text.strip() and (not shape.mixed or field.fixed not in (None, text)):
            return False
        return self._children(node, shape)

    def _actual_type(self, node: Node, field: Field) -> Shape | None:
        """None if xsi:type names a type that may not stand here."""
        declared = self._resolver.shape(field)
        stated = node.get(_XSI_TYPE)
        if stated is None:
            return declared
        name = resolve_name(node, stated)
        if name == declared.name or name in self._resolver.hierarchy.subtypes(
            declared.name, field.block | declared.block
        ):
            return self._resolver.shape_of(name)
        if not declared.is_complex and self._resolver.hierarchy.definition(name):
            if declared.name != ANY_TYPE:
                raise UndecidedError
            return self._resolver.shape_of(name)
        return None

    def _value(self, text: str, field: Field, shape: Shape) -> bool:
        verdict = accepts(shape.text, text) if shape.text else None
        if verdict is None or shape.text is None:
            raise UndecidedError
        self._has_constraints |= bool(shape.constraints)
        return verdict and (field.fixed is None or not differ(shape.text, text, field.fixed))

    def _attributes(self, node: Node, shape: Shape) -> bool:
        given = {parsed(name): text for name, text in node.items()}
        if any(field.required and name not in given for name, field in shape.attributes.items()):
            return False
        return all(
            self._attribute(name, text, shape) for name, text in given.items() if name.namespace != XSI
        )

    def _attribute(self, name: QName, text: str, shape: Shape) -> bool:
        field = shape.attributes.get(name)
        if field is None:
            wildcard = shape.any_attribute
            if wildcard is None or not wildcard.names.admits(name):
                return False
            declaration = self._resolver.schema.attributes.get(name)
            if declaration is None or wildcard.process_contents == "skip":
                return wildcard.process_contents != "strict"
            field = attribute_field(self._resolver.schema, declaration, "")
        return self._value(text, field, self._resolver.shape(field))

    def _children(self, node: Node, shape: Shape) -> bool:
        remaining = shape.content
        for child in node:
            name = parsed(child.tag)
            # Where a declaration and a wildcard could both take an element, the declaration does.
            after_declared = self._matcher.after(remaining, name, by_wildcard=False)
            if after_declared is not NOTHING:
                remaining, is_valid = after_declared, self._element(child, shape.elements[name])
            else:
                wildcards = [
                    wildcard
                    for wildcard in shape.any_elements
                    if wildcard.names.admits(name) and wildcard.names in remaining.counts
                ]
                remaining = self._matcher.after(remaining, name)
                is_valid = remaining is not NOTHING and self._in_wildcard(child, wildcards, shape)
            if not is_valid:
                return False
        return remaining.may_be_empty

    def _in_wildcard(self, node: Node, wildcards: list[LabelledWildcard], parent: Shape) -> bool:
        # Only xs:anyType has a wildcard that its shape does not list.
        modes = {wildcard.process_contents for wildcard in wildcards} or {"lax"}
        name = parsed(node.tag)
        if modes == {"skip"}:
            return True
        # Which wildcard takes it is not followed, nor whether its type agrees with a declared namesake's.
        if len(modes) > 1 or name in parent.elements or _XSI_TYPE in node.attrib:
            raise UndecidedError
        if field := self._resolver.global_element(name):
            return self._element(node, field)
        return modes == {"lax"} and all(self._in_wildcard(child, [], Shape("")) for child in node)
