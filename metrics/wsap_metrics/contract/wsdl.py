"""A WSDL with everything that it imports, in the terms of WSDL 1.1.

A WSDL 2.0 interface is a port type, an endpoint is a port, and each input, output and fault gets a
message of one part. Items refer to each other by name, and a name may be undefined.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from msgspec import Struct

from wsap_metrics.contract.imports import Import as Import
from wsap_metrics.contract.memory import Memory
from wsap_metrics.contract.schema import QName, Schema, SchemaDocument
from wsap_metrics.contract.source import Place, Source


class Part(Struct, frozen=True):
    name: str
    element: QName | None
    type: QName | None
    place: Place


class Message(Struct, frozen=True):
    name: QName
    parts: tuple[Part, ...]
    place: Place


class MessageUse(Struct, frozen=True):
    """An operation's input, output or fault."""

    name: str
    message: QName | None
    place: Place


class Operation(Struct, frozen=True):
    name: str
    input: MessageUse | None
    output: MessageUse | None
    faults: tuple[MessageUse, ...]
    output_first: bool
    parameter_order: tuple[str, ...] | None
    documentation: str
    place: Place


class PortType(Struct, frozen=True):
    name: QName
    operations: tuple[Operation, ...]
    extends: tuple[QName, ...]
    documentation: str
    place: Place


class SoapUse(Struct, frozen=True):
    """A `soap:body`, `soap:header`, `soap:headerfault` or `soap:fault`. None means that it is not stated."""

    kind: str
    use: str
    namespace: str | None
    parts: tuple[str, ...] | None
    message: QName | None
    part: str | None
    name: str | None
    place: Place


class BoundMessage(Struct, frozen=True):
    """How a binding sends an input, output or fault."""

    name: str
    soap: tuple[SoapUse, ...]
    mime_parts: tuple[str, ...]
    place: Place


class BoundOperation(Struct, frozen=True):
    name: str
    # The operation's own style, else the binding's, else "document".
    style: str
    action: str
    input: BoundMessage | None
    output: BoundMessage | None
    faults: tuple[BoundMessage, ...]
    place: Place
    documentation: str = ""


Protocol = Literal["soap11", "soap12", "http", "other"]


class Binding(Struct, frozen=True):
    name: QName
    port_type: QName | None
    protocol: Protocol
    transport: str | None
    operations: tuple[BoundOperation, ...]
    place: Place


class Port(Struct, frozen=True):
    name: str
    binding: QName | None
    address: str
    place: Place


class Service(Struct, frozen=True):
    name: QName
    ports: tuple[Port, ...]
    documentation: str
    place: Place


class Definitions(Struct, frozen=True):
    """One WSDL document."""

    name: str
    namespace: str
    documentation: str
    # The local names of its top-level WSDL elements, in order.
    sections: tuple[tuple[str, Place], ...]
    place: Place


AllowanceKind = Literal[
    # In a document's XML.
    "blank-before-declaration",
    "wrong-encoding",
    "wrong-charset",
    "invalid-namespace",
    "invalid-id",
    # In the way that an import's location is written.
    "backslash",
    "letter-case",
    "percent-sign",
    "link",
    "ignored-base",
    # The location leads nowhere, and another file stands in, or none is needed.
    "stand-in",
    "unneeded-import",
    # Its innermost folder is under an import path, by another way than the location gives.
    "moved-folder",
    # The location is a remote address, and what it holds is at hand.
    "local-copy",
]


class Allowance(Struct, frozen=True):
    """Something that the reader put up with, and that a stricter tool refuses."""

    kind: AllowanceKind
    # The import, the element with the faulty attribute, or the root if the file's first bytes are at fault.
    place: Place
    # The location, namespace, identifier or encoding, as it is written.
    written: str = ""
    # The location or encoding to write instead, if one is known.
    correction: str | None = None
    # Why the location could not be used.
    reason: str = ""


class Contract(Struct, frozen=True, dict=True):
    """A schema can be a contract of its own. It then has no definitions, services, bindings or messages."""

    path: str
    # Of WSDL. None for a schema.
    version: Literal["1.1", "2.0"] | None
    # The root document comes first, in both.
    definitions: tuple[Definitions, ...]
    sources: tuple[Source, ...]
    services: tuple[Service, ...]
    bindings: Mapping[QName, Binding]
    port_types: Mapping[QName, PortType]
    messages: Mapping[QName, Message]
    schema: Schema
    imports: tuple[Import, ...]
    allowances: tuple[Allowance, ...] = ()

    @cached_property
    def memory(self) -> Memory:
        return {}

    @property
    def is_schema(self) -> bool:
        return self.version is None

    @property
    def root(self) -> Definitions | SchemaDocument:
        """The root document, for its `namespace` and `place`."""
        return self.schema.documents[0] if self.is_schema else self.definitions[0]

    @property
    def name(self) -> str:
        """What its owner calls the service, or the schema."""
        if self.is_schema:
            return PurePath(self.path).stem
        names = sorted(service.name.local for service in self.services)
        names = names or sorted(name.local for name in self.port_types)
        return names[0] if names else self.definitions[0].name

    @property
    def complete(self) -> bool:
        return not any(imported.problem for imported in self.imports)

    def lineage(self, port_type: PortType) -> list[PortType]:
        """A port type, and then those that it extends, each once."""
        family = [port_type]
        seen = {port_type.name}
        for member in family:
            for name in member.extends:
                if name not in seen and name in self.port_types:
                    seen.add(name)
                    family.append(self.port_types[name])
        return family

    def operations_of(self, port_type: PortType) -> list[Operation]:
        """A port type's own and inherited operations."""
        return [operation for member in self.lineage(port_type) for operation in member.operations]

    def parts_of(self, use: MessageUse | None) -> tuple[Part, ...]:
        message = self.messages.get(use.message) if use and use.message else None
        return message.parts if message else ()
