"""Holding the parts and headers of a message against those of the operations that it may belong to."""

from collections.abc import Iterator
from typing import NamedTuple

from wsap.messages.calls.wire import WireMessage
from wsap.messages.names import parsed
from wsap.messages.soap import VERSIONS
from wsap.messages.traffic.kinds import fails
from wsap.messages.traffic.routes import Route, Slot
from wsap.messages.validators.mismatches import UNCHECKED, NodeMismatch, quoted, wrong_namespace
from wsap.messages.validators.walk import ENCRYPTED_DATA
from wsap_metrics.contract.namespaces import ADDRESSING
from wsap_metrics.contract.source import Node

_ENCRYPTED_HEADERS = (
    ENCRYPTED_DATA,
    "{http://docs.oasis-open.org/wss/oasis-wss-wssecurity-secext-1.1.xsd}EncryptedHeader",
)
# SOAP, WS-Security and WS-Addressing put their own attributes on a header, whatever its type allows.
_HEADER_ATTRIBUTES = (
    *(version.namespace for version in VERSIONS.values()),
    "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd",
    ADDRESSING,
)


class Outcome(NamedTuple):
    # None if the operation is unknown.
    route: Route | None
    mismatches: list[NodeMismatch]


class BodyContents(NamedTuple):
    # The element that holds the parts or, in a bare message, the only part.
    body: Node
    parts: list[Node]
    # None unless the message has an envelope.
    headers: list[Node] | None = None
    protocol: str = ""
    action: str = ""


def unchecked(route: Route | None, node: Node, reason: str) -> Outcome:
    place = route.message.place if route and route.message else None
    return Outcome(
        route, [NodeMismatch(UNCHECKED, node, f"{quoted(node)} cannot be checked: {reason}", place)]
    )


def best_reading(routes: list[Route], contents: BodyContents) -> Outcome:
    """The first reading in which the message is right or, failing that, the one in which it is least wrong."""
    outcomes = []
    for route in routes:
        outcome = _as_route(route, contents)
        if not outcome.mismatches:
            return outcome
        outcomes.append(outcome)
    return min(outcomes, key=lambda outcome: sum(fails(found.kind) for found in outcome.mismatches))


def _as_route(route: Route, contents: BodyContents) -> Outcome:
    message, parts = route.message, contents.parts
    if message and message.encoded:
        return unchecked(
            route, contents.body, "its operation uses SOAP encoding, to which a schema does not apply"
        )
    if message and message.undefined and route.direction != "fault":
        return unchecked(
            route, contents.body, f"the contract does not define the message {min(message.undefined).local}"
        )
    found = []
    for slot, part in zip(route.body, parts, strict=False):
        found += _in_slot(route, slot, part)
    if len(parts) != len(route.body) and contents.body not in parts:
        found += _miscounted(route, contents)
    if route.headers and contents.headers is not None:
        found += _in_headers(route, contents.body, contents.headers)
    if message and (contents.action or contents.protocol != route.protocol):
        found += _transport_notes(route, message, contents)
    return Outcome(route, found)


def _in_slot(route: Route, slot: Slot, node: Node) -> list[NodeMismatch]:
    if element := slot.elements.get(node.tag):
        return route.validator.mismatches(node, element)
    name = parsed(node.tag)
    twin = next((element for element in slot.elements.values() if element.name.local == name.local), None)
    if twin is None:
        words = f"expected {quoted(slot.declared.name)} in place of {quoted(name)}"
        return [NodeMismatch("unexpected-element", node, words, slot.declared.place)]
    own = NodeMismatch("wrong-namespace", node, wrong_namespace(name, twin.name), twin.place)
    return [own, *route.validator.walk(node, twin)]


def _miscounted(route: Route, contents: BodyContents) -> Iterator[NodeMismatch]:
    for slot in route.body[len(contents.parts) :]:
        words = f"the body lacks {quoted(slot.declared.name)}"
        yield NodeMismatch("missing-element", contents.body, words, slot.declared.place)
    for part in contents.parts[len(route.body) :]:
        words = f"{quoted(part)} is not allowed in this body, which is complete without it"
        yield NodeMismatch("unexpected-element", part, words, route.message and route.message.place)


def _in_headers(route: Route, body: Node, headers: list[Node]) -> Iterator[NodeMismatch]:
    """SOAP lets a message have further headers, which are left alone."""
    declared = {tag for slot in route.headers for tag in slot.elements}
    for slot in route.headers:
        name, place = slot.declared.name, slot.declared.place
        present = [header for header in headers if header.tag in slot.elements] or [
            header
            for header in headers
            if header.tag not in declared and parsed(header.tag).local == name.local
        ]
        for header in present:
            yield from (found for found in _in_slot(route, slot, header) if not _is_excused(found, header))
        if present:
            continue
        if any(header.tag in _ENCRYPTED_HEADERS for header in headers):
            yield NodeMismatch(
                UNCHECKED, body, f"the header {quoted(name)} cannot be checked: it may be encrypted", place
            )
        elif slot.is_required or slot.declared.min_occurs:
            kind = "missing-header" if slot.is_required else "unsent-header"
            yield NodeMismatch(kind, body, f"the message lacks the header {quoted(name)}", place)


def _is_excused(found: NodeMismatch, header: Node) -> bool:
    is_extra = found.kind == "unexpected-attribute" and found.node is header
    return is_extra and found.attribute is not None and found.attribute.namespace in _HEADER_ATTRIBUTES


def _transport_notes(route: Route, message: WireMessage, contents: BodyContents) -> Iterator[NodeMismatch]:
    if contents.protocol != route.protocol and contents.protocol and route.protocol in VERSIONS:
        used, bound = (VERSIONS[protocol].number for protocol in (contents.protocol, route.protocol))
        words = f"the envelope is SOAP {used}, and {route.operation} is bound only to SOAP {bound}"
        yield NodeMismatch("other-soap-version", contents.body, words, message.place)
    if contents.action and route.actions and route.actions[0] and contents.action not in route.actions:
        words = f"the action of {route.operation} should be {route.actions[0]}"
        yield NodeMismatch("other-action", contents.body, words, message.place, contents.action)
