"""Every use of a name in a contract, and whether something defines it."""

from collections.abc import Callable, Container, Iterator
from itertools import chain

from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.schema.values.built_ins import BUILT_IN_TYPES


class Use(Struct, frozen=True):
    kind: str
    name: QName
    place: Place
    defined: bool


def is_standard(kind: str, name: QName) -> bool:
    if name.namespace == ns.XSD:
        # A .NET DataSet refers to the element xsd:schema.
        return name.local in BUILT_IN_TYPES if kind == "type" else name.local in ("schema", "annotation")
    # With WSDL as the default namespace, a name that lacks its prefix lands there by mistake.
    return name.local == "arrayType" if name.namespace == ns.WSDL11 else name.namespace in ns.STANDARD


def wsdl_references(contract: Contract) -> Iterator[Use]:
    """The uses of messages, port types and bindings."""
    for kind, name, place, defined in _wsdl_names(contract):
        if name:
            yield Use(kind, name, place, name in defined)


def undefined_wsdl_references(contract: Contract) -> Iterator[Use]:
    for kind, name, place, defined in _wsdl_names(contract):
        if name and name not in defined:
            yield Use(kind, name, place, defined=False)


def _wsdl_names(contract: Contract) -> Iterator[tuple[str, QName | None, Place, Container[QName]]]:
    for service in contract.services:
        for port in service.ports:
            yield "binding", port.binding, port.place, contract.bindings
    for binding in contract.bindings.values():
        yield "port type", binding.port_type, binding.place, contract.port_types
        for bound in binding.operations:
            for message in (bound.input, bound.output):
                for header in message.soap if message else ():
                    if header.message:
                        yield "message", header.message, header.place, contract.messages
    for port_type in contract.port_types.values():
        for parent in port_type.extends:
            yield "port type", parent, port_type.place, contract.port_types
        for operation in port_type.operations:
            for use in (operation.input, operation.output, *operation.faults):
                if use:
                    yield "message", use.message, use.place, contract.messages


def schema_references(contract: Contract) -> Iterator[Use]:
    """The uses of schema components: each part's, and the first of each name in each schema."""
    components = contract.schema.by_kind()
    in_schemas = (document.references.items() for document in contract.schema.documents)
    for (kind, name), place in chain(_names_in_parts(contract), *in_schemas):
        yield Use(kind, name, place, name in components[kind] or is_standard(kind, name))


def undefined_schema_references(
    contract: Contract, is_built_in: Callable[[str, QName], bool] = is_standard
) -> Iterator[Use]:
    """The same as filtering `schema_references`, in a fraction of the time."""
    components = contract.schema.by_kind()
    in_schemas = (document.outside_references.items() for document in contract.schema.documents)
    for (kind, name), place in chain(_names_in_parts(contract), *in_schemas):
        if name not in components[kind] and not is_built_in(kind, name):
            yield Use(kind, name, place, defined=False)


def _names_in_parts(contract: Contract) -> Iterator[tuple[tuple[str, QName], Place]]:
    for message in contract.messages.values():
        for part in message.parts:
            if part.element:
                yield ("element", part.element), part.place
            if part.type:
                yield ("type", part.type), part.place
