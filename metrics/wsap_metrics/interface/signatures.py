"""A contract's operations as a designer sees them: each once, with its wrappers taken off."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    ANY_TYPE,
    ComplexType,
    Element,
    QName,
    SimpleType,
    Wildcard,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract, MessageUse, Operation, Part, PortType
from wsap_metrics.errors import InputError
from wsap_metrics.schema.attributes import own_attributes
from wsap_metrics.schema.content import leaves
from wsap_metrics.schema.derivations import ancestry

_PROTOCOL_SUFFIX = re.compile(r"(?i)(soap_?(1_?[12])?|http_?(get|post)?)_?(port_?type|port)?$")
_MOST_REPEATS = 200_000
_LEAST_BYTES_A_FIELD = 20

Shape = Literal["primitive", "complex", "any", "unknown"]


class Parameter(Struct, frozen=True):
    name: str
    # None for an anonymous type.
    type: QName | None
    shape: Shape
    repeated: bool
    place: Place


class Signature(Struct, frozen=True):
    name: str
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    operation: Operation
    port_type: PortType


def without_protocol(port_type: str) -> str:
    """`OrdersSoap12` and `OrdersHttpGet` are both `Orders`."""
    return _PROTOCOL_SUFFIX.sub("", port_type).removesuffix("_")


def distinct_operations(contract: Contract, unwrapper: "Unwrapper | None" = None) -> list[Signature]:
    """Each operation once, however many port types repeat it for other protocols, sorted by name."""
    unwrapper = unwrapper or Unwrapper(contract)
    bindings = contract.bindings.values()
    soap_bound = {binding.port_type for binding in bindings if binding.protocol != "http"}
    http_only = {binding.port_type for binding in bindings} - soap_bound

    def precedence(port_type: PortType) -> tuple[bool, int, str, str]:
        name = port_type.name
        return name in http_only, -len(port_type.operations), name.local, name.namespace

    kept: list[Signature] = []
    # The most overloads that one port type has shown of each name, by the ways to be its twin.
    seen: dict[tuple[object, ...], int] = {}
    for port_type in sorted(contract.port_types.values(), key=precedence):
        family = without_protocol(port_type.name.local)
        here: dict[tuple[object, ...], int] = {}
        for operation in port_type.operations:
            request = tuple(
                part.element or (part.name, part.type) for part in contract.parts_of(operation.input)
            )
            by_name = (operation.name,)
            keys: list[tuple[object, ...]] = [(operation.name, family), (operation.name, request)]
            for key in (by_name, *keys):
                here[key] = here.get(key, 0) + 1
            # HTTP port types have messages and names of their own, so there the operation's name is enough.
            if port_type.name in http_only:
                keys.append(by_name)
            if all(here[key] > seen.get(key, 0) for key in keys):
                kept.append(unwrapper.signature(operation, port_type))
        for key, overloads in here.items():
            seen[key] = max(seen.get(key, 0), overloads)
    return sorted(kept, key=lambda op: (op.name, op.port_type.name.local, [key.name for key in op.inputs]))


class Unwrapper:
    """Turns messages into parameters. A lone element part stands for its children; headers are left out."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._schema = contract.schema
        self._fields: dict[Place, tuple[Parameter, ...]] = {}
        self._records: dict[Place, ComplexType] = {}
        self._allowance = (
            _MOST_REPEATS + sum(len(source.data) for source in contract.sources) // _LEAST_BYTES_A_FIELD
        )

    @cached_property
    def _headers(self) -> set[tuple[QName | None, str | None]]:
        return {
            (use.message, use.part)
            for binding in self.contract.bindings.values()
            for operation in binding.operations
            for message in (operation.input, operation.output)
            if message
            for use in message.soap
            if use.kind == "header"
        }

    def signature(self, operation: Operation, port_type: PortType) -> Signature:
        inputs, outputs = self.parameters(operation.input), self.parameters(operation.output)
        return Signature(operation.name, inputs, outputs, operation, port_type)

    def parameters(self, use: MessageUse | None) -> tuple[Parameter, ...]:
        if use is None or use.message is None:
            return ()
        if use.message not in self.contract.messages:
            return (Parameter(use.message.local, None, "unknown", False, use.place),)
        parts = [
            part for part in self.contract.parts_of(use) if (use.message, part.name) not in self._headers
        ]
        if len(parts) == 1 and (name := parts[0].element) and (wrapper := self._schema.elements.get(name)):
            definition = self._schema.type_of(wrapper)
            if isinstance(definition, ComplexType) and not definition.simple_content:
                return self._within_limit(self.fields(definition))
        return tuple(map(self.from_part, parts))

    def fields(self, complex_type: ComplexType) -> tuple[Parameter, ...]:
        """The elements and attributes of a type, inherited ones first."""
        if complex_type.place not in self._fields:
            self._fields[complex_type.place] = tuple(self._walk(complex_type))
        return self._fields[complex_type.place]

    def inside(self, parameter: Parameter) -> tuple[Parameter, ...]:
        """The fields of a parameter that this unwrapper made. A SOAP-encoded array has one: its item."""
        record = self._records.get(parameter.place)
        if record is None:
            return ()
        if record.array_item:
            return (self._parameter("item", self._definition(record.array_item), True, record.place),)
        return self.fields(record)

    def _within_limit(self, parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        """Many operations can share one large type, and so describe far more than the contract holds."""
        self._allowance -= len(parameters)
        if self._allowance < 0:
            message = f"The operations repeat more than the limit of {_MOST_REPEATS:,} parameters. Split the contract."
            raise InputError(message, self.contract.path)
        return parameters

    def _walk(self, complex_type: ComplexType) -> Iterator[Parameter]:
        lineage = ancestry(self._schema, complex_type)[::-1]
        for ancestor in lineage:
            for leaf in leaves(self._schema, ancestor.content):
                if isinstance(leaf, Wildcard):
                    yield Parameter("any", None, "any", leaf.max_occurs > 1, leaf.place)
                else:
                    yield self._from_element(leaf)
        for ancestor in lineage:
            for use in own_attributes(self._schema, ancestor.attributes).allowed():
                named = use.type if isinstance(use.type, QName) else None
                yield Parameter(use.name.local, named, "primitive", False, use.place)

    def from_part(self, part: Part) -> Parameter:
        if part.element is None:
            return self._parameter(part.name, self._definition(part.type or ANY_TYPE), False, part.place)
        if element := self._schema.elements.get(part.element):
            return self._from_element(element)
        return Parameter(part.element.local, None, "unknown", False, part.place)

    def _from_element(self, element: Element) -> Parameter:
        definition = self._schema.type_of(element)
        return self._parameter(element.name.local, definition, element.max_occurs > 1, element.place)

    def _definition(self, name: QName) -> QName | ComplexType | SimpleType:
        return self._schema.types.get(name, name)

    def _parameter(
        self, name: str, definition: QName | ComplexType | SimpleType, repeated: bool, place: Place
    ) -> Parameter:
        if isinstance(definition, QName):
            return Parameter(name, definition, _shape_of_undefined(definition), repeated, place)
        if isinstance(definition, SimpleType):
            return Parameter(name, definition.name, "primitive", repeated, place)
        self._records[place] = definition
        return Parameter(name, definition.name, "complex", repeated, place)


def _shape_of_undefined(name: QName) -> Shape:
    """The shape of a type that the contract's own schemas do not define."""
    if name.namespace not in (ns.XSD, ns.SOAP_ENCODING, ns.SOAP12_ENCODING):
        return "complex" if name.namespace in ns.STANDARD else "unknown"
    if name.local in ("anyType", "schema"):
        return "any"
    return "complex" if name.local == "Array" else "primitive"
