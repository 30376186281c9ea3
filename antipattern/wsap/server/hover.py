"""An operation's inputs and outputs, or a type's fields, with their documentation."""

import re
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types as lsp

from wsap.server.cursor import Cursor, cursor_at
from wsap.server.session import OpenDocument, Session
from wsap_metrics.contract.schema import UNBOUNDED, Attribute, ComplexType, Element, QName, SimpleType
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract, Operation, Part
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.content import leaves
from wsap_metrics.schema.derivations import Type

_MOST_LINES = 80


def hover(session: Session, document: OpenDocument, params: lsp.HoverParams) -> lsp.Hover | None:
    with cursor_at(session, document, params.position) as cursor:
        if not cursor:
            return None
        lines = list(islice(_Description(cursor.names.contract).at(cursor), _MOST_LINES + 1))
        where = document.text.range(cursor.word.extent) if cursor.word.text else None
    if len(lines) > _MOST_LINES:
        lines[-1] = "- and more"
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n".join(lines)), where) if lines else None


class _Description:
    """Its methods give lines of Markdown."""

    def __init__(self, contract: Contract) -> None:
        self._contract, self._schema = contract, contract.schema
        self._components = Components(contract.schema)

    def at(self, cursor: Cursor) -> Iterator[str]:
        names, name = cursor.names, cursor.name
        places = names.definitions.get(name, []) if name else [cursor.place]
        if places and (operations := names.operations_at(places[0])):
            yield from self._operation(operations[0])
        elif name and places:
            yield from _heading(name.kind, name.qualified.local, documentation(places[0]))
            yield from self._members(name.kind, name.qualified)

    def _members(self, kind: str, name: QName) -> Iterator[str]:
        contract, schema = self._contract, self._schema
        if kind == "type":
            yield from self._fields(name)
        elif kind == "element" and name in schema.elements:
            yield from self._fields(schema.type_of(schema.elements[name]))
        elif kind == "attribute" and name in schema.attributes:
            yield from self._fields(schema.attributes[name].type)
        elif kind == "group":
            yield from (
                self._element(leaf)
                for leaf in leaves(schema, schema.groups.get(name))
                if isinstance(leaf, Element)
            )
        elif kind == "attributeGroup" and name in schema.attribute_groups:
            attributes = self._components.complex_types.own_attributes(schema.attribute_groups[name])
            yield from map(self._attribute, attributes.allowed())
        elif kind == "message":
            yield from self._parts(contract.messages[name].parts)
        elif kind == "portType":
            for operation in contract.operations_of(contract.port_types[name]):
                yield _item(operation.name, "", operation.documentation)

    def _operation(self, operation: Operation) -> Iterator[str]:
        yield from _heading("operation", operation.name, operation.documentation)
        faults = (("Fault", fault) for fault in operation.faults)
        for label, use in (("Input", operation.input), ("Output", operation.output), *faults):
            if use:
                yield f"\n**{label}**\n"
                yield from self._parts(self._contract.parts_of(use))

    def _parts(self, parts: tuple[Part, ...]) -> Iterator[str]:
        for part in parts:
            element = self._schema.elements.get(part.element) if part.element else None
            if element:
                yield self._element(element)
            else:
                yield _item(part.name, _type_name(part.type or part.element), documentation(part.place))
            fields = self._fields(self._schema.type_of(element) if element else part.type, with_text=False)
            yield from (f"  {line}" for line in fields)

    def _fields(self, declared: Type | None, with_text: bool = True) -> Iterator[str]:
        definition = self._components.hierarchy.definition(declared)
        if isinstance(definition, ComplexType):
            effective = self._components.complex_types.effective(definition)
            for particle in effective.particles:
                for leaf in leaves(self._schema, particle):
                    yield self._element(leaf) if isinstance(leaf, Element) else "- any element"
            yield from map(self._attribute, effective.attributes.allowed())
            if not isinstance(effective.text, ComplexType):
                yield from self._fields(effective.text, with_text)
        elif isinstance(definition, SimpleType) and with_text:
            yield _item(definition.variety, ", ".join(map(_type_name, definition.bases)))
            yield from (_item(facet, value) for facet, value in definition.facets.items())
            yield from (_item("pattern", pattern) for pattern in definition.patterns)
            yield from (_item(value, "") for value in definition.enumeration)
        elif isinstance(definition, QName) and with_text:
            yield _item("text", definition.local)

    def _element(self, particle: Element) -> str:
        element = self._components.element(particle) or particle
        least, most = particle.min_occurs, "*" if particle.max_occurs == UNBOUNDED else particle.max_occurs
        occurs = "" if (least, most) == (1, 1) else f" ({least}..{most})"
        notes = documentation(particle.place) or documentation(element.place)
        return _item(element.name.local, f"{_type_name(element.type)}{occurs}".strip(), notes)

    def _attribute(self, use: Attribute) -> str:
        attribute = self._components.attribute(use) or use
        details = _type_name(attribute.type) + ("" if use.use == "required" else " (0..1)")
        return _item(
            f"@{use.name.local}", details.strip(), documentation(use.place) or documentation(attribute.place)
        )


def documentation(place: Place) -> str:
    notes = place.node.findall("{*}documentation") or place.node.findall("{*}annotation/{*}documentation")
    return " ".join(word for note in notes for text in note.itertext() for word in text.split())


def _type_name(declared: Type | None) -> str:
    return declared.local if isinstance(declared, QName) else ""


def _heading(kind: str, name: str, notes: str) -> Iterator[str]:
    yield f"{kind} **{_escaped(name)}**\n"
    if notes:
        yield f"{_escaped(notes)}\n"


def _item(name: str, details: str, notes: str = "") -> str:
    return (
        f"- **{_escaped(name)}**"
        + (details and f": {_escaped(details)}")
        + (notes and f" — {_escaped(notes)}")
    )


def _escaped(text: str) -> str:
    """A contract's words must not become links, images or markup."""
    return re.sub(r"[\\`*_\[\]<>&#|~!]|^[-+=]", r"\\\g<0>", " ".join(text.split()))
