"""The smallest message of a contract that reaches a changed field and shows the change there."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from wsap.messages.content.matcher import Matcher, UndecidedError
from wsap.messages.content.samples import MOST_CHILDREN, sample
from wsap.messages.instances.xml import FRESH_ID, XSI, Instance
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.values.datatypes import ANY_TEXT
from wsap_metrics.schema.values.samples import plain_text
from wsap_metrics.schema.wildcards import (
    UNDECLARED_NAME,
)


class Example(NamedTuple):
    """How an element is to differ from the smallest one that its contract allows."""

    text: str | None = None
    # Children that it must have, or must do without if it can.
    wanted: tuple[QName, ...] = ()
    avoided: tuple[QName, ...] = ()
    # Whether `wanted` is also the order of its children.
    in_order: bool = False
    attribute: QName | None = None
    xsi_type: QName | None = None
    nil: bool = False


_SMALLEST = Example()
_MOST_ELEMENTS = 2 * MOST_CHILDREN
# libxml2 parses no deeper than 256 elements.
_DEEPEST = 200
# Recursive types can lead the search astray. This bounds it.
_MOST_ATTEMPTS = 5000
_MOST_SUBTYPES_TRIED = 5


def build_message(
    resolver: ShapeResolver, path: Sequence[Field | Shape], example: Example
) -> Instance | None:
    """None if there is no such message of a reasonable size."""
    # Each field on the way, with the type that xsi:type gives it.
    levels: list[tuple[Field, Shape | None]] = []
    for step in path:
        if isinstance(step, Field):
            levels.append((step, None))
        else:
            levels[-1] = (levels[-1][0], step)
    if len(levels) > _DEEPEST:
        return None
    attribute_text = None
    if levels[-1][0].is_attribute:
        example, attribute_text = Example(attribute=levels.pop()[0].name), example.text
    builder = InstanceBuilder(resolver)
    message = builder.element(*levels.pop(), example, attribute_text=attribute_text)
    while levels and message:
        message = builder.element(*levels.pop(), Example(wanted=(message.name,)), given=message)
    return message


class InstanceBuilder:
    def __init__(self, resolver: ShapeResolver) -> None:
        self._resolver = resolver
        self._smallest: dict[Field, Instance] = {}
        self._unfinished: set[Field] = set()
        self._attempts = 0

    def element(
        self,
        field: Field,
        xsi_type: Shape | None,
        example: Example,
        given: Instance | None = None,
        attribute_text: str | None = None,
    ) -> Instance | None:
        """`given` is the child, and `attribute_text` the value of the attribute, that the example asks for."""
        if example.xsi_type:
            xsi_type = self._resolver.shape_of(example.xsi_type)
        declared = self._resolver.shape(field)
        for shape in self._concrete(xsi_type or declared, field):
            attributes = self._attributes(shape, example.attribute, attribute_text)
            content = ("", ()) if example.nil else self._content(field, shape, example, given)
            if attributes is None or content is None:
                continue
            if shape.name and (xsi_type or shape is not declared):
                attributes.append((QName(XSI, "type"), shape.name))
            if example.nil:
                attributes.append((QName(XSI, "nil"), "true"))
            text, children = content
            size = 1 + sum(child.size for child in children)
            if size <= _MOST_ELEMENTS:
                return Instance(field.name, tuple(attributes), text, children, size)
        return None

    def _concrete(self, shape: Shape, field: Field) -> list[Shape]:
        if not shape.abstract:
            return [shape]
        names = self._resolver.hierarchy.subtypes(shape.name, field.block | shape.block)
        subtypes = map(self._resolver.shape_of, names[:_MOST_SUBTYPES_TRIED])
        return sorted(subtypes, key=lambda subtype: subtype.content.length.least)

    def _attributes(
        self, shape: Shape, wanted: QName | None, text: str | None
    ) -> list[tuple[QName, str | QName]] | None:
        attributes: list[tuple[QName, str | QName]] = []
        for name, field in shape.attributes.items():
            if field.required or name == wanted:
                is_given = name == wanted and text is not None
                value = text if is_given else self._text(field, self._resolver.shape(field))
                if value is None:
                    return None
                attributes.append((name, value))
        if wanted and wanted not in shape.attributes:
            attributes.append(self._wildcard_attribute(shape, wanted))
        return attributes

    def _wildcard_attribute(self, shape: Shape, wanted: QName) -> tuple[QName, str]:
        """A strict wildcard needs an attribute that is declared."""
        wildcard = shape.any_attribute
        if wildcard and wildcard.process_contents == "strict":
            for name, declaration in self._resolver.schema.attributes.items():
                if declaration.type and wildcard.names.admits(name) and name not in shape.attributes:
                    values = self._resolver.shape_of(declaration.type).text or ANY_TEXT
                    return name, declaration.fixed or plain_text(values) or ""
        return wanted, "a"

    def _text(self, field: Field, shape: Shape) -> str | None:
        if field.fixed is not None or shape.text is None:
            return field.fixed or ""
        if shape.text.built_in == "ID" and not shape.text.is_restricted:
            return FRESH_ID
        return plain_text(shape.text)

    def _content(
        self, field: Field, shape: Shape, example: Example, given: Instance | None
    ) -> tuple[str, tuple[Instance, ...]] | None:
        text = self._text(field, shape) if example.text is None else example.text
        children = self._children(shape, example, given)
        return None if text is None or children is None else (text, children)

    def _children(
        self, shape: Shape, example: Example, given: Instance | None
    ) -> tuple[Instance, ...] | None:
        """Where a child cannot be built, as in a recursion, another branch is tried."""
        names = None
        with suppress(UndecidedError):
            if example.in_order and Matcher().allows(shape.content, example.wanted):
                names = example.wanted
        avoided = set(example.avoided)
        while (names := names or sample(shape.content, example.wanted, avoided)) is not None:
            position = names.index(given.name) if given and given.name in names else None
            children = [
                given if index == position else self._child(shape, name) for index, name in enumerate(names)
            ]
            failed = {name for name, child in zip(names, children, strict=True) if child is None}
            if not failed:
                return tuple(filter(None, children))
            if failed <= avoided:
                break
            avoided |= failed
            names = None
        return None

    def _child(self, parent: Shape, name: QName) -> Instance | None:
        field = (
            parent.elements.get(name) or self._resolver.global_element(name) or self._payload(parent, name)
        )
        if field is None:
            return Instance(name)
        if field not in self._smallest:
            self._attempts += 1
            if (
                field in self._unfinished
                or len(self._unfinished) > _DEEPEST // 2
                or self._attempts > _MOST_ATTEMPTS
            ):
                return None
            self._unfinished.add(field)
            smallest = self.element(field, None, _SMALLEST)
            if smallest is None and field.nillable:
                smallest = self.element(field, None, Example(nil=True))
            self._unfinished.remove(field)
            if smallest is None:
                return None
            self._smallest[field] = smallest
        return self._smallest[field]

    def _payload(self, parent: Shape, name: QName) -> Field | None:
        """A strict wildcard needs an element that is declared."""
        if name.local != UNDECLARED_NAME:
            return None
        for wildcard in parent.any_elements:
            if wildcard.process_contents == "strict" and wildcard.names.admits(name):
                names = (*self._resolver.payloads(with_referenced=True), *self._resolver.schema.elements)
                declared = next(filter(wildcard.names.admits, names), None)
                return declared and self._resolver.global_element(declared)
        return None
