"""A contract's surface, which is what clients see of it: its endpoints, and the calls that each one answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wsap.compatibility.changes import Direction
from wsap.compatibility.differences import Difference, Observation
from wsap.messages.calls.endpoints import endpoints_of
from wsap.messages.calls.wire import Endpoint, WireCall
from wsap_metrics.contract.wsdl import Contract

# What identifies a call on the wire: protocol, address, HTTP method, operation name and body elements.
WireKey = tuple[object, ...]


@dataclass(eq=False)
class ContractSurface:
    contract: Contract
    endpoints: list[Endpoint]

    @cached_property
    def operations(self) -> set[str]:
        return {endpoint_call.call.name for endpoint_call in self.calls}

    @cached_property
    def bound_operations(self) -> set[str]:
        return {endpoint_call.call.name for endpoint_call in self.calls if endpoint_call.endpoint.protocol}

    @cached_property
    def calls(self) -> "list[EndpointCall]":
        return [
            EndpointCall(self, endpoint, call)
            for endpoint in self.endpoints
            for call in endpoint.calls.values()
        ]

    @cached_property
    def by_wire_key(self) -> "dict[WireKey, list[EndpointCall]]":
        calls: dict[WireKey, list[EndpointCall]] = {}
        for endpoint_call in self.calls:
            calls.setdefault(endpoint_call.wire_key, []).append(endpoint_call)
        return calls


class EndpointCall(NamedTuple):
    """A call at one endpoint of one contract."""

    surface: ContractSurface
    endpoint: Endpoint
    call: WireCall

    @property
    def wire_key(self) -> WireKey:
        """It leaves out the contract, so a call that moves to another file keeps its key."""
        endpoint, call = self.endpoint, self.call
        return endpoint.protocol, endpoint.address, call.settings.get("verb"), call.name, call.signature

    @property
    def is_overload(self) -> bool:
        return (self.call.name, "") not in self.endpoint.calls

    def observation(self, difference: Difference, path: str = "", direction: Direction = None) -> Observation:
        """A difference as it affects this call. By default, its message starts with the call's name."""
        name, contract = self.call.name, self.surface.contract.path
        return Observation(
            difference, direction, path or name, (name,), None, (self.endpoint.name,), contract
        )


def surface_of(contract: Contract) -> ContractSurface:
    return ContractSurface(contract, endpoints_of(contract))
