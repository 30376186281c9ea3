"""One WSDL 1.1 document."""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import (
    Binding,
    BoundMessage,
    BoundOperation,
    Message,
    MessageUse,
    Operation,
    Part,
    Port,
    PortType,
    Protocol,
    SoapUse,
)
from wsap_metrics.reading.parsing.wsdl import WsdlReader, name_of

_SOAP = (ns.SOAP11_BINDING, ns.SOAP12_BINDING)
_PROTOCOLS: dict[object, Protocol] = {
    f"{{{ns.SOAP11_BINDING}}}binding": "soap11",
    f"{{{ns.SOAP12_BINDING}}}binding": "soap12",
    f"{{{ns.HTTP_BINDING}}}binding": "http",
}
_SOAP_OPERATIONS = {f"{{{soap}}}operation" for soap in _SOAP}
_SOAP_USES: dict[object, str] = {
    f"{{{soap}}}{kind}": kind for soap in _SOAP for kind in ("body", "header", "headerfault", "fault")
}
_MIME_CONTENTS = {f"{{{ns.MIME_BINDING}}}{kind}" for kind in ("content", "mimeXml")}
_DOCUMENTATION = f"{{{ns.WSDL11}}}documentation"
_PART, _INPUT, _OUTPUT, _FAULT = (f"{{{ns.WSDL11}}}{kind}" for kind in ("part", "input", "output", "fault"))


def _words(value: str | None) -> tuple[str, ...] | None:
    return None if value is None else tuple(value.split())


class Wsdl11Reader(WsdlReader):
    NAMESPACE = ns.WSDL11

    def messages(self) -> list[Message]:
        messages = []
        for node in self._children(self._root, "message"):
            # For a few children, a slice costs a third as much as lxml's search by tag.
            parts = [self._part(child) for child in node[:] if child.tag == _PART]
            messages.append(Message(self._name(node), tuple(parts), self._place(node)))
        return messages

    def port_types(self) -> list[PortType]:
        return [
            PortType(
                self._name(node),
                tuple(map(self._operation, self._children(node, "operation"))),
                (),
                self._documentation(node),
                self._place(node),
            )
            for node in self._children(self._root, "portType")
        ]

    def bindings(self) -> list[Binding]:
        return [self._binding(node) for node in self._children(self._root, "binding")]

    def _ports(self, service: Node) -> Iterator[Port]:
        for node in self._children(service, "port"):
            address = next((child.get("location", "") for child in node.iterchildren("{*}address")), "")
            yield Port(name_of(node), self._scope.attribute(node, "binding"), address, self._place(node))

    def _part(self, node: Node) -> Part:
        refer = self._scope.attribute
        return Part(name_of(node), refer(node, "element"), refer(node, "type"), self._place(node))

    def _operation(self, node: Node) -> Operation:
        request = response = None
        output_first = False
        documentation = ""
        faults = []
        for child in node[:]:
            tag = child.tag
            if tag == _INPUT:
                request = self._message_use(child)
            elif tag == _OUTPUT:
                response, output_first = self._message_use(child), request is None
            elif tag == _FAULT:
                faults.append(self._message_use(child))
            elif tag == _DOCUMENTATION:
                documentation = documentation or self._documentation(node)
        order = _words(node.get("parameterOrder"))
        return Operation(
            name_of(node),
            request,
            response,
            tuple(faults),
            output_first,
            order,
            documentation,
            self._place(node),
        )

    def _message_use(self, node: Node) -> MessageUse:
        return MessageUse(name_of(node), self._scope.attribute(node, "message"), self._place(node))

    def _binding(self, node: Node) -> Binding:
        extension = next((child for child in node if child.tag in _PROTOCOLS), node)
        style = extension.get("style") or "document"
        return Binding(
            self._name(node),
            self._scope.attribute(node, "type"),
            _PROTOCOLS.get(extension.tag, "other"),
            extension.get("transport"),
            tuple(self._bound_operation(child, style) for child in self._children(node, "operation")),
            self._place(node),
        )

    def _bound_operation(self, node: Node, style: str) -> BoundOperation:
        request = response = None
        action = documentation = ""
        faults = []
        for child in node[:]:
            tag = child.tag
            if tag in _SOAP_OPERATIONS:
                style, action = child.get("style") or style, child.get("soapAction", "")
            elif tag == _INPUT:
                request = self._bound_message(child)
            elif tag == _OUTPUT:
                response = self._bound_message(child)
            elif tag == _FAULT:
                faults.append(self._bound_message(child))
            elif tag == _DOCUMENTATION:
                documentation = documentation or self._documentation(node)
        return BoundOperation(
            name_of(node), style, action, request, response, tuple(faults), self._place(node), documentation
        )

    def _bound_message(self, node: Node) -> BoundMessage:
        uses, mime_parts = [], []
        for child in node.iter():
            if kind := _SOAP_USES.get(child.tag):
                uses.append(self._soap_use(child, kind))
            elif child.tag in _MIME_CONTENTS:
                mime_parts.append(child.get("part", ""))
        return BoundMessage(name_of(node), tuple(uses), tuple(mime_parts), self._place(node))

    def _soap_use(self, node: Node, kind: str) -> SoapUse:
        get = dict(node.items()).get
        message = self._scope.attribute(node, "message") if get("message") else None
        use = get("use") or "literal"
        return SoapUse(
            kind,
            use,
            get("namespace"),
            _words(get("parts")),
            message,
            get("part"),
            get("name"),
            self._place(node),
        )
