"""Endpoints, their calls and those calls' messages, as they are sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from wsap.messages.calls.policies import NO_POLICY, Assertion, Policy
from wsap_metrics.contract.schema import Element, QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import PortType

# An operation's name and, only if that is overloaded, its parameters.
CallKey = tuple[str, str]


class WireMessage(NamedTuple):
    """A message as it is sent. A part with a type and an RPC wrapper are declarations; the rest are references."""

    place: Place
    body: tuple[Element, ...] = ()
    # One that may be left out has a `min_occurs` of 0.
    headers: tuple[Element, ...] = ()
    attachments: tuple[Element, ...] = ()
    encoded: bool = False
    # The WS-Addressing action, stated or implied.
    action: str = ""
    # The names of the WSDL messages that it needs and the contract does not define.
    undefined: frozenset[QName] = frozenset()
    # Whether each header is encoded, by its element's local name.
    encoded_headers: Mapping[str, bool] = {}
    # The media types that each attachment may have, by its part. In plain HTTP, "" is the whole body.
    media_types: Mapping[str, frozenset[str]] = {}
    # Its encoding styles, its MIME and HTTP elements, and their media types.
    encoding: frozenset[str] = frozenset()
    # Whether a WSDL 1.1 binding has the operation, and leaves this message out.
    is_unbound: bool = False


class WireFault(NamedTuple):
    name: str
    # The elements of its detail.
    elements: tuple[QName, ...]
    action: str
    # None if the binding does not say.
    encoded: bool | None


class WireCall(NamedTuple):
    """An operation together with what its binding says about sending it."""

    name: str
    # The names and types of its input's parts, which tell overloads apart.
    parameters: str
    # The operation's element in the port type, and in the binding.
    place: Place
    bound_place: Place
    request: WireMessage | None
    response: WireMessage | None
    # The details and headers of all its faults together, and then each fault by itself.
    faults: WireMessage
    declared_faults: tuple[WireFault, ...]
    # The order of its messages, by the names of WSDL 2.0, such as "in-out".
    pattern: str
    style: str
    soap_action: str
    uses_addressing: bool
    # What else the binding fixes, such as an HTTP method, by what a report calls it.
    settings: Mapping[str, str]
    # What holds where `settings` is silent.
    defaults: Mapping[str, str]
    policy: Policy
    # What a WSDL 2.0 binding fixes for each fault, such as "SOAP code of the fault Late". Empty for any code.
    fault_codes: Mapping[str, str]

    @property
    def signature(self) -> tuple[QName, ...]:
        """The elements in the body of its first message, by which a service knows the call."""
        message = self.request or self.response
        return tuple(element.name for element in message.body) if message else ()


@dataclass(eq=False)
class Endpoint:
    """A port, a binding that has no port, or the operations of a port type that no binding offers."""

    port_type: PortType | None
    place: Place
    calls: dict[CallKey, WireCall]
    # Empty if there is no binding.
    protocol: str = ""
    address: str = ""
    # What generated code is named after: the "service", "port", "binding" and "port type".
    names: dict[str, QName] = field(default_factory=dict)
    policy: Policy = NO_POLICY
    # What its endpoint reference tells clients to send as headers.
    reference_parameters: frozenset[Assertion] = frozenset()

    @cached_property
    def title(self) -> str:
        role = next(role for role in ("port", "binding", "port type") if role in self.names)
        return f"{role} {self.names[role].local}"

    @cached_property
    def name(self) -> str:
        """Such as "Orders/Main" for a port, or else the name of its binding or port type."""
        roles = (
            ("service", "port") if "port" in self.names else ("binding" if self.protocol else "port type",)
        )
        return "/".join(self.names[role].local for role in roles)

    @cached_property
    def label(self) -> str:
        """Names that tell it from every other endpoint."""
        return " ".join(part for name in self.names.values() for part in name)

    @cached_property
    def operations(self) -> set[str]:
        return {name for name, _ in self.calls}

    @cached_property
    def by_signature(self) -> dict[tuple[QName, ...], list[WireCall]]:
        calls: dict[tuple[QName, ...], list[WireCall]] = {}
        for call in self.calls.values():
            calls.setdefault(call.signature, []).append(call)
        return calls
