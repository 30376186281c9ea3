"""What a binding makes of an operation: the elements that go in each body and header, and how they are sent."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from wsap.messages.calls.policies import NO_POLICY, Policies, Policy, merged
from wsap.messages.calls.wire import WireCall, WireFault, WireMessage
from wsap.messages.names import parsed
from wsap.messages.shapes.model import label_of
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.exchanges import stated_action
from wsap_metrics.contract.schema import ANY_TYPE, Attributes, ComplexType, Element, Group, QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import (
    Binding,
    BoundMessage,
    BoundOperation,
    Contract,
    MessageUse,
    Operation,
    Part,
    PortType,
    SoapUse,
)
from wsap_metrics.reading.parsing.scope import resolve_name

_HTTP_AND_MIME = (f"{{{ns.HTTP_BINDING}}}*", f"{{{ns.MIME_BINDING}}}*")
_WSDL20_SETTINGS = (f"{{{ns.WSDL20_HTTP}}}", f"{{{ns.WSDL20_SOAP}}}mep")
_HTTP_TRANSPORTS = (
    "",
    ns.SOAP_OVER_HTTP,
    "http://www.w3.org/2003/05/soap/bindings/HTTP",
    "http://www.w3.org/2006/01/soap11/bindings/HTTP",
)
_WSDL20_HEADER = f"{{{ns.WSDL20_SOAP}}}header"
HTTP_HEADER = f"{{{ns.WSDL20_HTTP}}}header"
_FAULT_CODES = {
    f"{{{ns.WSDL20_SOAP}}}code": "SOAP code",
    f"{{{ns.WSDL20_SOAP}}}subcodes": "SOAP subcodes",
    f"{{{ns.WSDL20_HTTP}}}code": "HTTP status",
}

_MIME_CONTENT = f"{{{ns.MIME_BINDING}}}content"
_SAFE = "{http://www.w3.org/ns/wsdl-extensions}safe"
_XML = "application/xml"
# By WSDL 2.0's Adjuncts. Those of `method` and `inputSerialization` depend on the operation.
_WSDL20_DEFAULTS = {
    "mep": "http://www.w3.org/2003/05/soap/mep/request-response/",
    "version": "1.1",
    "location": "",
    "outputSerialization": _XML,
    "faultSerialization": _XML,
    "queryParameterSeparator": "&",
    "contentEncoding": "",
    "ignoreUncited": "false",
    "cookies": "false",
}


class CallBuilder:
    """With no binding, an operation is taken to be sent in the document style."""

    def __init__(
        self,
        contract: Contract,
        port_type: PortType | None,
        binding: Binding | None,
        policies: Policies | None,
    ) -> None:
        self._contract = contract
        self._port_type = port_type
        self._policies = policies
        self._is_http = binding is not None and binding.protocol == "http"
        self._settings = self._settings_of(binding.place) if binding else {}
        # In WSDL 2.0, a binding describes each fault once for all its operations.
        self._bound_faults: dict[str, Place] = {}
        if binding:
            for node in binding.place.node.iterchildren(f"{{{ns.WSDL20}}}fault"):
                self._bound_faults[resolve_name(node, node.get("ref", "")).local] = (
                    binding.place.source.place(node)
                )
            self._settings["transport"] = _transport((binding.transport or "").strip())

    def call(self, operation: Operation, bound: BoundOperation | None) -> WireCall:
        uses = [use for use in (operation.input, operation.output, *operation.faults) if use]
        parts = self._contract.parts_of(operation.input)
        settings = self._settings | (self._settings_of(bound.place) if bound else {})
        return WireCall(
            name=operation.name,
            parameters=" ".join(
                f"{part.name}:{(part.element or part.type or ANY_TYPE).local}" for part in parts
            ),
            place=operation.place,
            bound_place=bound.place if bound else operation.place,
            request=self._message(operation, operation.input, bound, "input") if operation.input else None,
            response=self._message(operation, operation.output, bound, "output")
            if operation.output
            else None,
            faults=self._faults(operation, bound),
            declared_faults=tuple(self._declared_faults(operation, bound)),
            pattern=_pattern(operation),
            style=bound.style if bound else "document",
            soap_action=bound.action.strip() if bound else "",
            uses_addressing=any(stated_action(use) for use in uses),
            settings=settings,
            defaults=self._defaults(operation, settings),
            policy=self._policy(operation, bound),
            fault_codes=self._fault_codes(operation),
        )

    def _message(
        self, operation: Operation, use: MessageUse, bound: BoundOperation | None, role: str
    ) -> WireMessage:
        sent = bound and (bound.input if role == "input" else bound.output)
        soap = sent.soap if sent else ()
        body = next((extension for extension in soap if extension.kind == "body"), None)
        header_uses = [extension for extension in soap if extension.kind == "header"]
        parts = self._contract.parts_of(use)
        attached = [part for part in parts if sent and body and part.name in sent.mime_parts]
        if body and body.parts is not None:
            in_body = [part for part in parts if part.name in body.parts]
        else:
            in_headers = {
                (header.part or "").strip() for header in header_uses if header.message == use.message
            }
            in_body = [part for part in parts if part.name not in in_headers and part not in attached]
        elements = tuple(map(_element, in_body))
        if bound and bound.style == "rpc":
            namespace = (body.namespace or "").strip() if body else ""
            name = QName(namespace, operation.name + ("Response" if role == "output" else ""))
            elements = (_wrapper(name, elements, self._place_of(use)),)
        needed = (use.message, *(header.message for header in header_uses))
        return WireMessage(
            place=self._place_of(use),
            body=elements,
            headers=(*self._header_elements(header_uses), *self._wsdl20_headers(bound, role)),
            attachments=tuple(map(_element, attached)),
            encoded=body is not None and body.use == "encoded",
            action=stated_action(use) or self._implied_action(operation, use, bound, role),
            undefined=self._undefined(needed),
            encoded_headers={
                element.name.local: header.use == "encoded"
                for header in soap
                if header.kind != "body"
                for element in self._header_elements([header])
            },
            media_types=self._media_types(sent) if sent and sent.mime_parts else {},
            encoding=self._encoding(sent) if sent else frozenset(),
            is_unbound=bool(bound and not sent and self._contract.version == "1.1"),
        )

    def _declared_faults(self, operation: Operation, bound: BoundOperation | None) -> Iterator[WireFault]:
        uses = {fault.name: use.use for fault in (bound.faults if bound else ()) for use in fault.soap}
        if self._contract.version == "2.0":
            start = [operation.name + ("Response" if operation.input and operation.output else "")]
        else:
            start = [operation.name, "Fault"]
        for fault in operation.faults:
            yield WireFault(
                fault.name,
                tuple(_element(part).name for part in self._contract.parts_of(fault)),
                stated_action(fault) or self._default_action(*start, fault.name),
                uses[fault.name] == "encoded" if fault.name in uses else None,
            )

    def _faults(self, operation: Operation, bound: BoundOperation | None) -> WireMessage:
        messages = (bound.input, bound.output, *bound.faults) if bound else ()
        soap = [extension for message in messages if message for extension in message.soap]
        details = [_element(part) for fault in operation.faults for part in self._contract.parts_of(fault)]
        details += self._header_elements(extension for extension in soap if extension.kind == "headerfault")
        bound_faults = filter(None, (self._bound_faults.get(fault.name) for fault in operation.faults))
        return WireMessage(
            place=operation.place,
            headers=tuple(header for place in bound_faults for header in _headers_in(place)),
            body=tuple(replace(element, min_occurs=0) for element in details),
            encoded=any(extension.kind == "fault" and extension.use == "encoded" for extension in soap),
            undefined=self._undefined(fault.message for fault in operation.faults),
        )

    def _place_of(self, use: MessageUse) -> Place:
        message = use.message and self._contract.messages.get(use.message)
        return message.place if message else use.place

    def _undefined(self, messages: Iterable[QName | None]) -> frozenset[QName]:
        return frozenset(name for name in messages if name and name not in self._contract.messages)

    def _header_elements(self, headers: Iterable[SoapUse]) -> Iterator[Element]:
        for header in headers:
            message = header.message and self._contract.messages.get(header.message)
            namespace = (header.namespace or "").strip() if header.use == "encoded" else ""
            for part in message.parts if message else ():
                if part.name == (header.part or "").strip():
                    yield replace(_element(part, namespace), place=header.place)

    def _wsdl20_headers(self, bound: BoundOperation | None, role: str) -> Iterator[Element]:
        if bound and self._contract.version == "2.0":
            for message in bound.place.node.iterchildren(f"{{{ns.WSDL20}}}{role}"):
                yield from _headers_in(bound.place.source.place(message))

    def _fault_codes(self, operation: Operation) -> dict[str, str]:
        return {
            f"{what} of the fault {fault.name}": _code(self._bound_faults.get(fault.name), attribute)
            for fault in (operation.faults if self._contract.version == "2.0" else ())
            for attribute, what in _FAULT_CODES.items()
        }

    def _implied_action(
        self, operation: Operation, use: MessageUse, bound: BoundOperation | None, role: str
    ) -> str:
        """The action of a message that states none, by section 4.4 of WS-Addressing Metadata."""
        if role == "input" and bound and bound.action.strip():
            return bound.action.strip()
        suffix = "Request" if role == "input" else "Response"
        name = use.name or operation.name + (suffix if operation.input and operation.output else "")
        return self._default_action(name)

    def _default_action(self, *names: str) -> str:
        namespace, port_type = self._port_type.name if self._port_type else ("", "")
        delimiter = ":" if namespace.startswith("urn:") else "/"
        return delimiter.join((namespace.removesuffix("/"), port_type, *names))

    def _defaults(self, operation: Operation, settings: dict[str, str]) -> dict[str, str]:
        if self._contract.version != "2.0":
            return _WSDL20_DEFAULTS
        is_safe = self._is_http and operation.place.node.get(_SAFE, "").strip() in ("true", "1")
        method = "GET" if is_safe else "POST"
        is_in_url = settings.get("method", method) in ("GET", "DELETE")
        serialization = "application/x-www-form-urlencoded" if is_in_url else _XML
        return _WSDL20_DEFAULTS | {"method": method, "inputSerialization": serialization}

    def _settings_of(self, place: Place) -> dict[str, str]:
        """The HTTP method, location and the like. An operation's own replace its binding's defaults."""
        if self._contract.version == "2.0":
            stated = [item for item in place.node.items() if item[0].startswith(_WSDL20_SETTINGS)]
        elif self._is_http:
            stated = [item for node in place.node.iterchildren(*_HTTP_AND_MIME) for item in node.items()]
        else:
            return {}
        return {parsed(name).local.removesuffix("Default"): value.strip() for name, value in stated}

    def _encoding(self, message: BoundMessage) -> frozenset[str]:
        words = {
            use.place.node.get("encodingStyle", "").strip() for use in message.soap if use.use == "encoded"
        }
        if self._is_http or message.mime_parts:
            nodes = message.place.node.iterdescendants(*_HTTP_AND_MIME)
            words |= {node.get("type") or parsed(node.tag).local for node in nodes} - {"part"}
        return frozenset(words - {"", ns.SOAP_ENCODING})

    def _media_types(self, message: BoundMessage) -> dict[str, frozenset[str]]:
        types: dict[str, frozenset[str]] = {}
        for node in message.place.node.iter(_MIME_CONTENT):
            is_whole_body = self._is_http and node.getparent() is message.place.node
            part = "" if is_whole_body else node.get("part", "").strip()
            types[part] = types.get(part, frozenset()) | {node.get("type") or "*/*"}
        return types

    def _policy(self, operation: Operation, bound: BoundOperation | None) -> Policy:
        if not (self._policies and self._policies.are_used and bound):
            return NO_POLICY
        subjects = {
            "": [operation.place, bound.place],
            " in requests": self._message_places([operation.input], [bound.input]),
            " in replies": self._message_places([operation.output], [bound.output]),
            " in faults": self._message_places(operation.faults, bound.faults),
        }
        return merged(self._policies.attached(places, scope) for scope, places in subjects.items())

    def _message_places(
        self, uses: Sequence[MessageUse | None], bound: Sequence[BoundMessage | None]
    ) -> list[Place]:
        """Where a message is defined, used and bound."""
        places = [self._place_of(use) for use in uses if use] + [
            item.place for item in (*uses, *bound) if item
        ]
        return list(dict.fromkeys(places))


def _pattern(operation: Operation) -> str:
    if stated := operation.place.node.get("pattern", "").strip():
        return stated.rpartition("/")[2]
    return "out-in" if operation.output_first else "in-out"


def _headers_in(message: Place) -> Iterator[Element]:
    """The SOAP and HTTP headers of a message in a WSDL 2.0 binding."""
    for node in message.node.iterchildren(_WSDL20_HEADER, HTTP_HEADER):
        least, place = int(node.get("required") in ("true", "1")), message.source.place(node)
        if node.tag == HTTP_HEADER:
            name = QName("", node.get("name", "").strip().lower())
            yield Element(name, resolve_name(node, node.get("type", "")), least, 1, False, place)
        else:
            yield Element(resolve_name(node, node.get("element", "")), None, least, 1, False, place)


def _code(fault: Place | None, attribute: str) -> str:
    if fault is None or (words := fault.node.get(attribute, "").split()) == ["#any"]:
        return ""
    return " ".join(word if word.isdigit() else label_of(resolve_name(fault.node, word)) for word in words)


def _transport(stated: str) -> str:
    """HTTP has several names, and a misspelling of one still means it."""
    if stated.rstrip("/") in _HTTP_TRANSPORTS:
        return ns.SOAP_OVER_HTTP
    from wsap_rules.correctness.wsi_transport import means_http  # Few contracts need the rules loaded.

    return ns.SOAP_OVER_HTTP if means_http(stated) else stated.rstrip("/")


def _element(part: Part, namespace: str = "") -> Element:
    if part.element:
        return Element(part.element, None, 1, 1, False, part.place)
    return Element(QName(namespace, part.name), part.type or ANY_TYPE, 1, 1, False, part.place)


def _wrapper(name: QName, parts: tuple[Element, ...], place: Place) -> Element:
    content = ComplexType(None, Group("sequence", parts, 1, 1, place), Attributes(), place)
    return Element(name, content, 1, 1, False, place)
