"""Which operations a message may belong to, by the first element of its body."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from wsap.messages.calls.binding import HTTP_HEADER
from wsap.messages.calls.endpoints import endpoints_of
from wsap.messages.calls.wire import WireCall, WireMessage
from wsap.messages.shapes.resolver import ShapeResolver, SharedShapes
from wsap.messages.validators.elements import ElementValidator
from wsap_metrics.contract.schema import Element, QName
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.parsing.scope import resolve_name


class Slot(NamedTuple):
    """A place in a body or a header. A substitution group gives it several elements."""

    # By lxml's tag. The first is the one that the contract names.
    elements: dict[object, Element]
    is_required: bool = True

    @property
    def declared(self) -> Element:
        return next(iter(self.elements.values()))


class Route(NamedTuple):
    """One way to read a message: as a request, a response or a fault of an operation, or as a global element."""

    validator: ElementValidator
    body: tuple[Slot, ...]
    headers: tuple[Slot, ...] = ()
    # These are empty for a global element.
    operation: str = ""
    direction: str = ""
    protocol: str = ""
    actions: tuple[str, ...] = ()
    message: WireMessage | None = None


# By the tag of the first element. None stands for an empty body.
Index = dict[object, list[Route]]


class Routes:
    def __init__(self, contracts: Sequence[Contract]) -> None:
        self.contracts = contracts
        self.operations: Index = {}
        self.faults: Index = {}
        # Each global element, and those of them that a contract with no operations allows in a body.
        self.elements: Index = {}
        self.documents: Index = {}
        shared: SharedShapes = {}
        for contract in contracts:
            self._add(contract, ShapeResolver([contract], shared))

    def _add(self, contract: Contract, resolver: ShapeResolver) -> None:
        # The ports of one binding share their calls.
        endpoints = {id(endpoint.calls): endpoint for endpoint in endpoints_of(contract)}.values()
        sent = [
            (endpoint.protocol, call, direction, message)
            for endpoint in endpoints
            for call in endpoint.calls.values()
            for direction, message in _xml_messages(call, endpoint.protocol)
        ]
        validator = ElementValidator(resolver, (root for *_, message in sent for root in message.body))
        for protocol, call, direction, message in sent:
            body = tuple(_slot(element, resolver) for element in message.body)
            headers = tuple(
                _slot(header, resolver, _is_required(header, message, contract))
                for header in message.headers
                if header.place.node.tag != HTTP_HEADER
            )
            actions = (call.soap_action, message.action) if direction == "request" else ()
            route = Route(validator, body, headers, call.name, direction, protocol, actions, message)
            if direction == "fault":
                for slot in body:
                    _index(self.faults, route._replace(body=(slot,)))
            else:
                _index(self.operations, route)
        for element in contract.schema.elements.values():
            reference = replace(element, type=None)
            route = Route(validator, (Slot({tag_of(element.name): reference}),))
            _index(self.elements, route)
            if not sent:
                _index(self.documents, route)


def tag_of(name: QName) -> str:
    return f"{{{name.namespace}}}{name.local}" if name.namespace else name.local


def _xml_messages(call: WireCall, protocol: str) -> Iterator[tuple[str, WireMessage]]:
    """An HTTP binding sends its requests as a form."""
    if call.request and (protocol != "http" or any(part.type is None for part in call.request.body)):
        yield "request", call.request
    if call.response:
        yield "response", call.response
    yield "fault", call.faults


def _slot(element: Element, resolver: ShapeResolver, is_required: bool = True) -> Slot:
    members = (replace(element, name=member.name) for member in resolver.hierarchy.substitutes(element))
    return Slot({tag_of(member.name): member for member in (element, *members)}, is_required)


def _is_required(header: Element, message: WireMessage, contract: Contract) -> bool:
    """WSDL 1.1 cannot call a header optional, so only one that is a part of the operation's message is required."""
    if contract.version == "2.0":
        return header.min_occurs > 0
    node = header.place.node
    holder = contract.messages.get(resolve_name(node, node.get("message", "")))
    return holder is not None and holder.place == message.place


def _index(index: Index, route: Route) -> None:
    for tag in route.body[0].elements if route.body else [None]:
        index.setdefault(tag, []).append(route)
