"""Each message that a SOAP binding sends, joined to its declaration in the port type."""

from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import (
    Binding,
    BoundMessage,
    BoundOperation,
    Contract,
    Message,
    MessageUse,
    Operation,
    Part,
    SoapUse,
)


class Exchange(Struct, frozen=True):
    binding: Binding
    operation: BoundOperation
    # "input" or "output"
    direction: str
    bound: BoundMessage
    # None if the port type, the operation or the message cannot be found.
    message: Message | None

    @property
    def body(self) -> SoapUse | None:
        for use in self.bound.soap:
            if use.kind == "body":
                return use
        return None

    def parts_outside_body(self) -> set[str]:
        """The names of the message's parts that go as headers or attachments."""
        name = self.message.name if self.message else None
        headers = (use.part.strip() for use in self.bound.soap if use.part and use.message == name)
        return {*headers, *self.bound.mime_parts}

    def body_parts(self) -> list[Part]:
        body = self.body
        if body is None or self.message is None:
            return []
        if body.parts is not None:
            picked = set(body.parts)
            return [part for part in self.message.parts if part.name in picked]
        if len(self.bound.soap) == 1 and not self.bound.mime_parts:
            return list(self.message.parts)
        outside = self.parts_outside_body()
        return [part for part in self.message.parts if part.name not in outside]


def soap_bindings(contract: Contract) -> list[Binding]:
    return [binding for binding in contract.bindings.values() if binding.protocol in ("soap11", "soap12")]


@remembered
def bound_operations(contract: Contract) -> list[tuple[Binding, BoundOperation, Operation | None]]:
    """Each operation of each SOAP binding, with its declaration if exactly one fits."""
    indexes: dict[QName | None, dict[object, Operation | None]] = {}
    found = []
    for binding in soap_bindings(contract):
        if binding.port_type not in indexes:
            indexes[binding.port_type] = _index(contract, binding.port_type)
        index = indexes[binding.port_type]
        for bound in binding.operations:
            found.append((binding, bound, index.get(bound.name) or index.get(_overload(bound))))
    return found


def _overload(operation: Operation | BoundOperation) -> tuple[str, ...]:
    """Operations of one name are told apart by the names of their input and output."""
    return operation.name, *(
        message.name if message else "" for message in (operation.input, operation.output)
    )


def _index(contract: Contract, name: QName | None) -> dict[object, Operation | None]:
    operations = contract.port_types[name].operations if name and name in contract.port_types else ()
    index: dict[object, Operation | None] = {operation.name: operation for operation in operations}
    if len(index) < len(operations):
        index.clear()
        for operation in operations:
            for key in (operation.name, _overload(operation)):
                index[key] = None if key in index else operation
    return index


def message_of(contract: Contract, use: MessageUse | None) -> Message | None:
    return contract.messages.get(use.message) if use and use.message else None


def stated_action(use: MessageUse) -> str:
    """Its WS-Addressing action, in any version's namespace."""
    return next((value.strip() for name, value in use.place.node.items() if name.endswith("}Action")), "")


@remembered
def exchanges(contract: Contract) -> list[Exchange]:
    found = []
    for binding, bound, declared in bound_operations(contract):
        if bound.input:
            message = message_of(contract, declared.input) if declared else None
            found.append(Exchange(binding, bound, "input", bound.input, message))
        if bound.output:
            message = message_of(contract, declared.output) if declared else None
            found.append(Exchange(binding, bound, "output", bound.output, message))
    return found


def soap_uses(operation: BoundOperation) -> list[SoapUse]:
    """Every body, header, header fault and fault of an operation."""
    messages = (operation.input, operation.output, *operation.faults)
    return [use for message in messages if message for use in message.soap]
