"""The elements of a sample: the smallest with readable values, or one with its optional parts too."""

from contextlib import suppress
from dataclasses import replace

from wsap.messages.content.models import Symbol, rewritten
from wsap.messages.instances.builder import Example, InstanceBuilder
from wsap.messages.instances.xml import Instance
from wsap.messages.names import INLINE_SCHEMA, parsed
from wsap.messages.samples.notes import occurrence_note
from wsap.messages.samples.values import readable_text
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.values.built_ins import QUALIFIED_NAMES
from wsap_rules.phrases import listed

# Types that refer to each other can give millions. Past this, the deeper optional parts are left out.
_MOST_ELEMENTS = 1000
_MOST_LEVELS = 20
# A value of these must name something else in the document.
_REFERRING = ("IDREF", "IDREFS", "ENTITY", "ENTITIES", "NOTATION")


class _TooLargeError(Exception):
    pass


def sample_element(resolver: ShapeResolver, field: Field, minimal: bool) -> Instance | None:
    """None if the contract allows no such element of a reasonable size."""
    smallest = _ReadableBuilder(resolver)
    try:
        best = smallest.element(field, None, Example())
    except RecursionError:
        return None
    if minimal or best is None:
        return best
    with suppress(_TooLargeError, RecursionError):
        return _FullBuilder(resolver, smallest, _MOST_LEVELS).element(field, None, Example()) or best
    with suppress(_TooLargeError, RecursionError):
        for levels in range(1, _MOST_LEVELS):
            best = _FullBuilder(resolver, smallest, levels).element(field, None, Example()) or best
    return best


class _ReadableBuilder(InstanceBuilder):
    def element(
        self,
        field: Field,
        xsi_type: Shape | None,
        example: Example,
        given: Instance | None = None,
        attribute_text: str | None = None,
    ) -> Instance | None:
        instance = super().element(field, xsi_type, example, given, attribute_text)
        shape = self._resolver.shape(field)
        if instance is None:
            return None
        attributes = tuple(
            (name, self._with_name(shape.attributes.get(name), text)) for name, text in instance.attributes
        )
        return instance._replace(attributes=attributes, text=self._with_name(field, instance.text))

    def _with_name(self, field: Field | None, text: str | QName) -> str | QName:
        """A qualified name needs a prefix of the sample's own."""
        datatype = field and self._resolver.shape(field).text
        if not (
            field and datatype and datatype.primitive in QUALIFIED_NAMES and isinstance(text, str) and text
        ):
            return text
        if field.fixed is not None:
            return parsed(datatype.canonical(text, field.declaration.place.node))
        return parsed(text) if text.startswith("{") else text

    def _text(self, field: Field, shape: Shape) -> str | None:
        datatype = shape.text
        if datatype and datatype.built_in in _REFERRING[:2] and field.fixed is None:
            # The first ID that the sample is given.
            return "id1"
        if datatype is None or field.fixed is not None or datatype.built_in == "ID":
            return super()._text(field, shape)
        default = None if datatype.primitive in QUALIFIED_NAMES else field.default
        return readable_text(field.name.local, datatype, default) or super()._text(field, shape)

    def _children(
        self, shape: Shape, example: Example, given: Instance | None
    ) -> tuple[Instance, ...] | None:
        children = super()._children(shape, example, given)
        return children and tuple(self._noted(shape, child) for child in children)

    def _noted(self, shape: Shape, child: Instance) -> Instance:
        notes = [occurrence_note(shape.content, child.name), child.note]
        return child._replace(note="; ".join(filter(None, notes)))


class _FullBuilder(_ReadableBuilder):
    """Each optional part occurs once, down to some level. A type is not filled in again inside itself."""

    def __init__(self, resolver: ShapeResolver, smallest: _ReadableBuilder, levels: int) -> None:
        super().__init__(resolver)
        self._smallest_builder = smallest
        self._levels = levels
        self._open: list[Shape] = []
        self._size = 0

    def element(
        self,
        field: Field,
        xsi_type: Shape | None,
        example: Example,
        given: Instance | None = None,
        attribute_text: str | None = None,
    ) -> Instance | None:
        shape = self._resolver.shape(field)
        self._open.append(shape)
        instance = super().element(field, xsi_type, example, given, attribute_text)
        self._open.pop()
        if instance is None:
            return None
        declared = filter(None, (shape.attributes.get(name) for name, _ in instance.attributes))
        optional = [attribute.name.local for attribute in declared if not attribute.required]
        plural = "s" if len(optional) > 1 else ""
        return (
            instance._replace(note=f"optional attribute{plural}: {listed(optional, 20)}")
            if optional
            else instance
        )

    def _attributes(
        self, shape: Shape, wanted: QName | None, text: str | None
    ) -> list[tuple[QName, str | QName]] | None:
        attributes = super()._attributes(shape, wanted, text)
        for name, field in shape.attributes.items():
            if attributes is not None and not field.required and self._can_be_shown(field):
                value = self._text(field, self._resolver.shape(field))
                attributes += [] if value is None else [(name, value)]
        return attributes

    def _can_be_shown(self, field: Field) -> bool:
        shape = self._resolver.shape(field)
        if shape.undefined:
            return field.name == INLINE_SCHEMA
        return not (field.abstract or shape.array_rank or (shape.text and shape.text.built_in in _REFERRING))

    def _children(
        self, shape: Shape, example: Example, given: Instance | None
    ) -> tuple[Instance, ...] | None:
        wanted = tuple(
            name
            for name, field in shape.elements.items()
            if self._can_be_shown(field) and self._smallest_builder._child(shape, name)
        )
        # A wildcard would take the wanted elements that a choice leaves over.
        content = shape.content
        optional: dict[Symbol, Symbol | None] = {
            names: None for names in content.wildcards if not content.counts[names].least
        }
        closed = replace(shape, content=rewritten(content, optional))
        return super()._children(closed, Example(wanted=wanted), given)

    def _child(self, parent: Shape, name: QName) -> Instance | None:
        self._size += 1
        if self._size > _MOST_ELEMENTS and self._levels > 1:
            raise _TooLargeError
        field = parent.elements.get(name)
        smallest = self._smallest_builder._child(parent, name)
        if field is None or smallest is None:
            return smallest
        shape = self._resolver.shape(field)
        # The children of an abstract type may all be those of its subtype.
        may_nest = shape.elements or shape.abstract
        if not (may_nest and (shape in self._open or len(self._open) >= self._levels)):
            return self.element(field, None, Example()) or smallest
        self._size += smallest.size - 1
        reason = "recursive" if shape in self._open else "deeply nested"
        return smallest._replace(note=f"{reason}, so shown with only what is required")
