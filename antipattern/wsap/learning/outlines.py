"""A service's design as plain values, which can be rearranged and written out as a new contract."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.interface.fragments import owner_of
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.interface.view import Interface

# A few contracts have thousands of types. Those nearest to the operations are enough to show the design.
_MOST_RECORDS = 150


class OutlineField(NamedTuple):
    name: str
    # The name of one of the outline's records or, after "xs:", of a built-in type.
    type: str
    repeated: bool = False


Fields = tuple[OutlineField, ...]


class OutlinedCall(NamedTuple):
    name: str
    inputs: Fields
    outputs: Fields


class Outline(NamedTuple):
    name: str
    calls: tuple[OutlinedCall, ...]
    records: dict[str, Fields]
    # Who published it, by its namespace.
    owner: str = ""

    def renamed(self, rename: Callable[[str], str]) -> "Outline":
        """The same design, with every name changed."""

        def fields(old: Fields) -> Fields:
            return tuple(
                OutlineField(
                    rename(name), rename(type_name) if type_name in self.records else type_name, repeated
                )
                for name, type_name, repeated in old
            )

        calls = (
            OutlinedCall(rename(name), fields(inputs), fields(outputs))
            for name, inputs, outputs in self.calls
        )
        records = {rename(name): fields(record) for name, record in self.records.items()}
        return Outline(rename(self.name), tuple(calls), records)


def outline_of(interface: Interface) -> Outline:
    """Of operations that share a name, the outline has one."""
    record_names: dict[object, str] = {}
    holders: list[tuple[str, Parameter]] = []

    def field(parameter: Parameter) -> OutlineField:
        identity = parameter.type or parameter.place
        if parameter.shape == "complex" and identity not in record_names and len(holders) < _MOST_RECORDS:
            wanted = parameter.type.local if parameter.type else parameter.name
            record_names[identity] = _unused(wanted, record_names.values())
            holders.append((record_names[identity], parameter))
        return OutlineField(
            parameter.name, record_names.get(identity) or _built_in(parameter), parameter.repeated
        )

    calls = {
        operation.name: OutlinedCall(
            operation.name, tuple(map(field, operation.inputs)), tuple(map(field, operation.outputs))
        )
        for operation in interface.operations
    }
    # The list grows while it is read.
    records = {name: tuple(map(field, interface.unwrapper.inside(holder))) for name, holder in holders}
    contract = interface.contract
    return Outline(contract.name, tuple(calls.values()), records, owner_of(contract.definitions[0].namespace))


def _built_in(parameter: Parameter) -> str:
    if parameter.shape != "primitive":
        return "xs:anyType"
    return f"xs:{parameter.type.local if parameter.type and parameter.type.namespace == ns.XSD else 'string'}"


def _unused(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(free for number in range(len(used) + 1) if (free := f"{name}{number or ''}") not in used)


def merged(outlines: Sequence[Outline]) -> Outline:
    """One service with the operations of all. Records that have the same name and fields become one."""
    calls: dict[str, OutlinedCall] = {}
    records: dict[str, Fields] = {}
    for outline in outlines:
        new_names: dict[str, str] = {}
        for name, record in outline.records.items():
            if records.get(name, record) != record:
                new_names[name] = _unused(name, [*records, *outline.records, *new_names.values()])

        def retyped(fields: Fields, new_names: dict[str, str] = new_names) -> Fields:
            return tuple(field._replace(type=new_names.get(field.type, field.type)) for field in fields)

        records |= {new_names.get(name, name): retyped(record) for name, record in outline.records.items()}
        for name, inputs, outputs in outline.calls:
            calls.setdefault(name, OutlinedCall(name, retyped(inputs), retyped(outputs)))
    return Outline("Merged", tuple(calls.values()), records)


def as_wsdl(outline: Outline) -> bytes:
    """A contract in the wrapped document style, with one port type and no binding."""

    def sequence(fields: Fields) -> str:
        elements = (
            f'<xs:element name={quoteattr(name)} maxOccurs="{"unbounded" if repeated else 1}" '
            f"type={quoteattr(f'tns:{type_name}' if type_name in outline.records else type_name)}/>"
            for name, type_name, repeated in fields
        )
        return f"<xs:sequence>{''.join(elements)}</xs:sequence>"

    schema = [
        f"<xs:complexType name={quoteattr(name)}>{sequence(record)}</xs:complexType>"
        for name, record in outline.records.items()
    ]
    messages, operations = [], []
    for number, call in enumerate(outline.calls):
        for message, fields in ((f"in{number}", call.inputs), (f"out{number}", call.outputs)):
            content = f"<xs:complexType>{sequence(fields)}</xs:complexType>"
            schema.append(f'<xs:element name="{message}">{content}</xs:element>')
            messages.append(
                f'<message name="{message}"><part name="body" element="tns:{message}"/></message>'
            )
        operations.append(
            f"<operation name={quoteattr(call.name)}>"
            f'<input message="tns:in{number}"/><output message="tns:out{number}"/></operation>'
        )
    return "\n".join(
        [
            f'<definitions xmlns="{ns.WSDL11}" xmlns:xs="{ns.XSD}" xmlns:tns="urn:a" targetNamespace="urn:a">',
            '<types><xs:schema targetNamespace="urn:a">',
            *schema,
            "</xs:schema></types>",
            *messages,
            f"<portType name={quoteattr(outline.name)}>",
            *operations,
            "</portType></definitions>",
        ]
    ).encode()
