"""Checking one message: its envelope, and which operation or fault it belongs to."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from lxml import etree

from wsap.messages.names import parsed
from wsap.messages.soap import SOAP11, VERSIONS, SoapVersion
from wsap.messages.traffic.operations import BodyContents, Outcome, best_reading, unchecked
from wsap.messages.traffic.reading import NotAMessageError, SavedMessage
from wsap.messages.traffic.routes import Index, Route, Routes
from wsap.messages.validators.mismatches import NodeMismatch, quoted, shortened, wrong_namespace
from wsap.messages.validators.walk import ENCRYPTED_DATA
from wsap_metrics.contract.source import Node
from wsap_metrics.names.spelling import closest
from wsap_metrics.validation.syntax.grammar import own_text


class _Tags(NamedTuple):
    version: SoapVersion
    header: str
    body: str
    fault: str
    encoding_style: str


_TAGS: dict[object, _Tags] = {
    version.tag(root): _Tags(version, *map(version.tag, ("Header", "Body", "Fault", "encodingStyle")))
    for version in VERSIONS.values()
    for root in ("Envelope", "Body", "Fault")
}


class MessageChecker:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._by_local_name: dict[int, dict[str, list[Route]]] = {}
        self._ranked = lru_cache(4096)(self._rank)
        self._nearest = lru_cache(4096)(self._nearest_name)

    def check(self, message: SavedMessage) -> Outcome:
        """Raises `NotAMessageError` for XML that has nothing to do with SOAP or the contract."""
        root = message.root
        tags = _TAGS.get(root.tag)
        if tags is None:
            return self._bare(message)
        if root.tag == tags.fault:
            return self._fault(root, tags.version)
        body, headers, found = (root, None, []) if root.tag == tags.body else _opened(root, tags)
        if body is None:
            return Outcome(None, found)
        parts = list(body.iterchildren(etree.Element))
        first = parts[0].tag if parts else None
        if first == tags.fault:
            outcome = self._fault(parts[0], tags.version)
            found += (_extra(part, "beside a fault") for part in parts[1:])
        elif first == ENCRYPTED_DATA and first not in self._routes.operations:
            outcome = unchecked(None, body, "it is encrypted")
        elif any(
            node.get(tags.encoding_style, "").endswith(("encoding/", "-encoding"))
            for node in (root, body, *parts)
        ):
            outcome = unchecked(None, body, "it uses SOAP encoding, to which a schema does not apply")
        else:
            contents = BodyContents(body, parts, headers, tags.version.protocol, message.wrapping.action)
            outcome = self._operation(contents, message.wrapping.direction)
        return Outcome(outcome.route, found + outcome.mismatches) if found else outcome

    def _bare(self, message: SavedMessage) -> Outcome:
        root, routes = message.root, self._routes
        contents = BodyContents(root, [root], action=message.wrapping.action)
        if root.tag in routes.operations:
            return self._operation(contents, message.wrapping.direction)
        if candidates := routes.faults.get(root.tag) or routes.elements.get(root.tag):
            return best_reading(candidates, contents)
        namespace, local = parsed(root.tag)
        if local == "Envelope":
            words = f"`Envelope` is in {shortened(namespace) or 'no namespace'}, which is not that of SOAP 1.1 or 1.2"
            return Outcome(None, [NodeMismatch("invalid-envelope", root, words, None)])
        indexes = (routes.operations, routes.elements)
        if not (namespace in self._namespaces or any(local in self._twins(index) for index in indexes)):
            what = "an HTML page" if local.lower() == "html" else "XML"
            raise NotAMessageError(
                f"This is {what} but not a message: its root is neither a SOAP envelope nor in the contract.",
                message.path,
            )
        return self._unknown(contents, *indexes)

    def _operation(self, contents: BodyContents, direction: str) -> Outcome:
        first = str(contents.parts[0].tag) if contents.parts else None
        if candidates := self._ranked(first, contents.protocol, contents.action, direction):
            return best_reading(candidates, contents)
        return self._unknown(contents, self._routes.operations, self._routes.documents)

    def _rank(self, first: str | None, protocol: str, action: str, direction: str) -> list[Route]:
        """The operations that fit best with what is known of the message. Others are no excuse for a mismatch."""
        routes = self._routes.operations.get(first, [])
        routes = [route for route in routes if route.direction == direction] or routes
        routes = [route for route in routes if action and action in route.actions] or routes
        routes = [route for route in routes if route.protocol == protocol] or routes
        return routes or self._routes.documents.get(first, [])

    def _unknown(self, contents: BodyContents, *indexes: Index) -> Outcome:
        if not contents.parts:
            words = "the body is empty, and no operation's is"
            return Outcome(None, [NodeMismatch("unknown-operation", contents.body, words, None)])
        node = contents.parts[0]
        name = parsed(node.tag)
        twins = next(filter(None, (self._twins(index).get(name.local) for index in indexes)), None)
        if twins:
            return best_reading(twins, contents)
        if not all(contract.complete for contract in self._routes.contracts):
            return unchecked(None, node, "no operation sends it, but an import of the contract is missing")
        words = f"{quoted(name)} is not the request or reply of any operation{self._nearest(name.local)}"
        return Outcome(None, [NodeMismatch("unknown-operation", node, words, None)])

    def _nearest_name(self, local: str) -> str:
        near = closest(shortened(local), self._twins(self._routes.operations or self._routes.documents))
        return f": is `{near}` meant?" if near else ""

    def _twins(self, index: Index) -> dict[str, list[Route]]:
        """The routes by their first element's local name."""
        if id(index) not in self._by_local_name:
            twins = self._by_local_name[id(index)] = {}
            for tag in filter(None, index):
                twins.setdefault(parsed(tag).local, []).extend(index[tag])
        return self._by_local_name[id(index)]

    @cached_property
    def _namespaces(self) -> set[str]:
        return {
            parsed(tag).namespace for tag in (*self._routes.operations, *self._routes.elements) if tag
        } - {""}

    def _fault(self, fault: Node, version: SoapVersion) -> Outcome:
        if fault.find(ENCRYPTED_DATA) is not None:
            return unchecked(None, fault, "it is encrypted")
        found = list(_fault_structure(fault, version))
        route, routes = None, self._routes
        # Some toolkits qualify the detail of SOAP 1.1.
        for entry in fault.iterfind(f"{{*}}{parsed(version.detail).local}/*"):
            candidates = routes.faults.get(entry.tag) or routes.documents.get(entry.tag)
            if candidates := candidates or self._twins(routes.faults).get(parsed(entry.tag).local):
                route, mismatches = best_reading(candidates, BodyContents(entry, [entry]))
                found += mismatches
            elif entry.tag == ENCRYPTED_DATA:
                found += unchecked(None, entry, "the fault's detail is encrypted").mismatches
            else:
                words = f"{quoted(entry)} is not the detail of any fault that the contract declares"
                found.append(NodeMismatch("undeclared-fault", entry, words, None))
        return Outcome(route, found)


def _opened(envelope: Node, tags: _Tags) -> tuple[Node | None, list[Node], list[NodeMismatch]]:
    """The body, the headers, and what is wrong with the envelope itself."""
    body, headers, found = None, [], []
    for position, child in enumerate(envelope.iterchildren(etree.Element)):
        if child.tag == tags.body and body is None:
            body = child
        elif child.tag == tags.header and position == 0:
            headers = list(child.iterchildren(etree.Element))
        else:
            found.append(_extra(child, "at this place in the envelope, which holds a Header and then a Body"))
    if body is None:
        found.append(
            NodeMismatch(
                "invalid-envelope", envelope, f"`Envelope` lacks the Body of SOAP {tags.version.number}", None
            )
        )
    for frame in (envelope, body):
        if frame is not None and own_text(frame):
            found.append(NodeMismatch("invalid-envelope", frame, f"{quoted(frame)} may not hold text", None))
    return body, headers, found


def _fault_structure(fault: Node, version: SoapVersion) -> Iterator[NodeMismatch]:
    for tag, inner_tag in version.fault_fields.items():
        if (field := fault.find(tag)) is None:
            yield _missing(fault, tag)
        elif inner_tag and field.find(inner_tag) is None:
            yield _missing(field, inner_tag)
    known = {
        parsed(tag).local for tag in (*version.fault_fields, *version.optional_fault_fields, version.detail)
    }
    for child in fault.iterchildren(etree.Element):
        name = parsed(child.tag)
        # SOAP 1.1 allows further children, if they have a namespace.
        if name.local not in known and not (version is SOAP11 and name.namespace):
            yield _extra(child, "in `Fault`")


def _missing(parent: Node, tag: str) -> NodeMismatch:
    name = parsed(tag)
    twin = parent.find(f"{{*}}{name.local}")
    words = (
        f"{quoted(parent)} lacks {quoted(name)}" if twin is None else wrong_namespace(parsed(twin.tag), name)
    )
    return NodeMismatch("invalid-envelope", parent, words, None)


def _extra(node: Node, where: str) -> NodeMismatch:
    return NodeMismatch("invalid-envelope", node, f"{quoted(node)} is not allowed {where}", None)
