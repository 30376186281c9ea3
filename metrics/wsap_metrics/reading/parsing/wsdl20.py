"""One WSDL 2.0 document, in the terms of WSDL 1.1."""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import ANY_TYPE, QName
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import (
    Binding,
    BoundOperation,
    Message,
    MessageUse,
    Operation,
    Part,
    Port,
    PortType,
    Protocol,
)
from wsap_metrics.reading.parsing.documents import Document
from wsap_metrics.reading.parsing.wsdl import WsdlReader, name_of

_SOAP = f"{{{ns.WSDL20_SOAP}}}"


class Wsdl20Reader(WsdlReader):
    NAMESPACE = ns.WSDL20

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._messages: list[Message] = []
        self._interfaces = [self._interface(node) for node in self._children(self._root, "interface")]

    def messages(self) -> list[Message]:
        return self._messages

    def port_types(self) -> list[PortType]:
        return self._interfaces

    def bindings(self) -> list[Binding]:
        return [
            Binding(
                self._name(node),
                self._scope.attribute(node, "interface"),
                self._protocol(node),
                node.get(f"{_SOAP}protocol"),
                tuple(map(self._bound_operation, self._children(node, "operation"))),
                self._place(node),
            )
            for node in self._children(self._root, "binding")
        ]

    def _ports(self, service: Node) -> Iterator[Port]:
        for node in self._children(service, "endpoint"):
            binding = self._scope.attribute(node, "binding")
            yield Port(name_of(node), binding, node.get("address", ""), self._place(node))

    def _interface(self, node: Node) -> PortType:
        # Operations refer to a fault by its name, so its message takes that name.
        for fault in self._children(node, "fault"):
            self._add_message(fault, self._name(fault), "fault")
        operations = tuple(
            self._operation(child, name_of(node)) for child in self._children(node, "operation")
        )
        extends = tuple(self._scope.resolve(node, name) for name in node.get("extends", "").split())
        return PortType(self._name(node), operations, extends, self._documentation(node), self._place(node))

    def _operation(self, node: Node, interface: str) -> Operation:
        uses: dict[str, MessageUse] = {}
        faults = []
        for child in self._children(node, "*"):
            kind = str(child.tag).removeprefix(self._prefix)
            if kind in ("input", "output") and kind not in uses:
                name = QName(self._namespace, f"{interface}.{name_of(node)}.{kind}")
                self._add_message(child, name, "parameters")
                uses[kind] = MessageUse("", name, self._place(child))
            elif kind in ("infault", "outfault") and (fault := self._scope.attribute(child, "ref")):
                faults.append(MessageUse(fault.local, fault, self._place(child)))
        return Operation(
            name=name_of(node),
            input=uses.get("input"),
            output=uses.get("output"),
            faults=tuple(faults),
            output_first=next(iter(uses), "") == "output",
            parameter_order=None,
            documentation=self._documentation(node),
            place=self._place(node),
        )

    def _add_message(self, node: Node, name: QName, part: str) -> None:
        content = node.get("element", "").strip() or "#other"
        place = self._place(node)
        parts: tuple[Part, ...] = ()
        if content == "#any":
            parts = (Part(part, None, ANY_TYPE, place),)
        elif not content.startswith("#"):
            parts = (Part(part, self._scope.resolve(node, content), None, place),)
        self._messages.append(Message(name, parts, place))

    def _bound_operation(self, node: Node) -> BoundOperation:
        name = node.get("ref", "").strip().rpartition(":")[2]
        return BoundOperation(
            name, "document", node.get(f"{_SOAP}action", ""), None, None, (), self._place(node)
        )

    @staticmethod
    def _protocol(binding: Node) -> Protocol:
        if binding.get("type") == ns.WSDL20_SOAP:
            return "soap11" if binding.get(f"{_SOAP}version") == "1.1" else "soap12"
        return "http" if binding.get("type") == ns.WSDL20_HTTP else "other"
