"""Match each old call with its new counterpart, and report the calls and endpoints that were added or removed."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from wsap.compatibility.calls.pairing import paired_endpoints
from wsap.compatibility.calls.surfaces import ContractSurface, EndpointCall, WireKey
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Observation
from wsap.messages.calls.endpoints import abstract_endpoint
from wsap.messages.calls.wire import Endpoint, WireCall
from wsap_metrics.contract.source import Place
from wsap_metrics.reading.missing_imports import lacks_wsdl


class CallMatch(NamedTuple):
    old: EndpointCall
    new: EndpointCall


class CallMatching:
    def __init__(
        self,
        old: Sequence[ContractSurface],
        new: Sequence[ContractSurface],
        successors: Mapping[ContractSurface, ContractSurface],
        unselected: Set[ContractSurface],
    ) -> None:
        """Changes in the `unselected` contracts are not reported, but calls may have moved to them."""
        self._old = [
            endpoint_call for surface in old if surface not in unselected for endpoint_call in surface.calls
        ]
        self._new = [
            endpoint_call for surface in new if surface not in unselected for endpoint_call in surface.calls
        ]
        self.successors = {before: now for before, now in successors.items() if before not in unselected}
        self._endpoints: dict[Endpoint, Endpoint] = {}
        for surface, successor in self.successors.items():
            self._endpoints |= paired_endpoints(surface, successor)
        predecessors = {now: before for before, now in successors.items()}
        # The contracts that have each call now, and did not have it before.
        self._moved_to: dict[WireKey, list[ContractSurface]] = {}
        for surface in new:
            for wire_key in surface.by_wire_key:
                if surface not in predecessors or wire_key not in predecessors[surface].by_wire_key:
                    self._moved_to.setdefault(wire_key, []).append(surface)
        self._merge_targets: dict[ContractSurface, list[ContractSurface]] = {}
        self._declarations: dict[ContractSurface, dict[str, list[EndpointCall]]] = {}
        self.matches: list[CallMatch] = []
        self._unmatched: list[EndpointCall] = []
        for endpoint_call in self._old:
            find_counterpart = (
                self._bound_counterpart if endpoint_call.endpoint.protocol else self._abstract_counterpart
            )
            if counterpart := find_counterpart(endpoint_call):
                self.matches.append(CallMatch(endpoint_call, counterpart))
            else:
                self._unmatched.append(endpoint_call)

    def _same_on_the_wire(self, old: EndpointCall) -> list[EndpointCall]:
        """The same call in its contract's successor, or in a contract to which it has moved.

        A contract that already had the call is only a copy, and does not show that the service still answers it.
        """
        successor = self.successors.get(old.surface)
        destinations = [*([successor] if successor else []), *self._moved_to.get(old.wire_key, ())]
        if not destinations:
            destinations = self._merged_into(old.surface)
        return [
            new
            for destination in dict.fromkeys(destinations)
            for new in destination.by_wire_key.get(old.wire_key, ())
        ]

    def _merged_into(self, gone: ContractSurface) -> list[ContractSurface]:
        """The contracts that gained calls from a removed one. Calls that they already shared count as moved too."""
        if gone not in self._merge_targets:
            targets = (
                destination
                for wire_key in gone.by_wire_key
                for destination in self._moved_to.get(wire_key, ())
            )
            self._merge_targets[gone] = list(dict.fromkeys(targets))
        return self._merge_targets[gone]

    def _bound_counterpart(self, old: EndpointCall) -> EndpointCall | None:
        successor, endpoint = self.successors.get(old.surface), self._endpoints.get(old.endpoint)

        def similarity(new: EndpointCall) -> tuple[bool, ...]:
            has_same_names = new.endpoint.label == old.endpoint.label
            return (
                new.endpoint is endpoint,
                new.surface is successor,
                _same_parameters(old, new),
                has_same_names,
            )

        same_wire = self._same_on_the_wire(old)
        if old.is_overload:
            same_wire = [new for new in same_wire if _same_parameters(old, new)]
        if same_wire:
            return max(same_wire, key=similarity)
        if successor and endpoint and (call := _same_named(old, endpoint) or _renamed(old, endpoint)):
            return EndpointCall(successor, endpoint, call)
        return None

    def _abstract_counterpart(self, old: EndpointCall) -> EndpointCall | None:
        """An operation that had no binding is compared as it is declared, whatever binding it has now."""

        def similarity(new: EndpointCall) -> tuple[bool, ...]:
            before, now = (endpoint_call.endpoint.names["port type"].local for endpoint_call in (old, new))
            return before == now, _same_parameters(old, new)

        successor = self.successors.get(old.surface)
        same_named = self._declared(successor).get(old.call.name) if successor else None
        return max([*(same_named or ()), *self._same_on_the_wire(old)], key=similarity, default=None)

    def _declared(self, surface: ContractSurface) -> dict[str, list[EndpointCall]]:
        if surface not in self._declarations:
            declared = self._declarations[surface] = {}
            for port_type in surface.contract.port_types.values():
                endpoint = abstract_endpoint(surface.contract, port_type, port_type.operations)
                for call in endpoint.calls.values():
                    declared.setdefault(call.name, []).append(EndpointCall(surface, endpoint, call))
        return self._declarations[surface]

    def removals(self) -> Iterator[Observation]:
        surviving = {match.old.endpoint for match in self.matches} | self._endpoints.keys()
        return (self._removal(old, old.endpoint in surviving) for old in self._unmatched)

    def _removal(self, old: EndpointCall, endpoint_survives: bool) -> Observation:
        surface, endpoint, call = old
        successor = self.successors.get(surface)
        place = _place_in(successor, self._endpoints.get(endpoint)) if successor else call.place
        if successor and lacks_wsdl(successor.contract):
            predicate = "cannot be found, but a WSDL that the new contract imports is missing"
            return _call_observation(
                old, Difference("unresolved", surface.contract.name, predicate, place, UNDECIDED)
            )
        if not successor or call.name not in successor.operations:
            predicate = "was removed"
        elif not endpoint_survives:
            return _port_observation(
                old, Difference("port-removed", endpoint.label, "was removed", place, REFUSED)
            )
        elif call.name not in successor.bound_operations:
            predicate = "is still declared, but no binding offers it"
        else:
            overload = f"({call.parameters}) " if old.is_overload else ""
            predicate = f"{overload}was removed from {endpoint.title}"
        return _call_observation(old, Difference("operation-removed", _label(old), predicate, place, REFUSED))

    def additions(self) -> Iterator[Observation]:
        old_wires = {old.wire_key for old in self._old}
        old_names = {successor: surface.operations for surface, successor in self.successors.items()}
        # A renamed operation is not new, unless the contract still declares the old name.
        kept = {
            new.call.place
            for old, new in self.matches
            if old.call.name == new.call.name or old.call.name not in new.surface.operations
        }
        surviving = {match.new.endpoint for match in self.matches}
        answered = {(new.endpoint, new.call.name) for _, new in self.matches}
        were_bound = {successor: surface.bound_operations for surface, successor in self.successors.items()}
        for new in self._new:
            surface, endpoint, call = new
            if new.is_overload and endpoint in surviving and call.place not in kept:
                predicate = f"({call.parameters}) is new"
                yield _call_observation(
                    new, Difference("operation-added", _label(new), predicate, call.place)
                )
            elif new.wire_key in old_wires:
                continue
            elif call.place not in kept and call.name not in old_names.get(surface, ()):
                yield _call_observation(new, Difference("operation-added", _label(new), "is new", call.place))
            elif endpoint.protocol and endpoint not in surviving:
                yield _port_observation(
                    new, Difference("port-added", endpoint.label, "is new", endpoint.place)
                )
            elif (
                endpoint.protocol
                and call.name in were_bound.get(surface, ())
                and (endpoint, call.name) not in answered
            ):
                # Another port had it already.
                yield _call_observation(new, Difference("operation-added", _label(new), "is new", call.place))


def _same_parameters(old: EndpointCall, new: EndpointCall) -> bool:
    return old.call.parameters == new.call.parameters


def _same_named(old: EndpointCall, endpoint: Endpoint) -> WireCall | None:
    only_one = None if old.is_overload else endpoint.calls.get((old.call.name, ""))
    return only_one or endpoint.calls.get((old.call.name, old.call.parameters))


def _renamed(old: EndpointCall, endpoint: Endpoint) -> WireCall | None:
    """In SOAP's document style, an operation's name is not sent."""
    if not old.call.signature or not old.endpoint.protocol.startswith("soap"):
        return None
    same_body = endpoint.by_signature.get(old.call.signature, ())
    return next((call for call in same_body if call.name not in old.surface.operations), None)


def _place_in(surface: ContractSurface, endpoint: Endpoint | None) -> Place:
    """The place in the new contract at which to report a removal."""
    if endpoint and endpoint.port_type:
        return endpoint.port_type.place
    contract = surface.contract
    places = [service.place for service in contract.services]
    places += [port_type.place for port_type in contract.port_types.values()]
    return places[0] if places else contract.root.place


def _label(endpoint_call: EndpointCall) -> str:
    contract = endpoint_call.surface.contract
    return f"{{{contract.root.namespace}}}{contract.name}/{endpoint_call.call.name}"


def _call_observation(endpoint_call: EndpointCall, difference: Difference) -> Observation:
    return endpoint_call.observation(difference._replace(regenerates=True))


def _port_observation(endpoint_call: EndpointCall, difference: Difference) -> Observation:
    return _call_observation(endpoint_call, difference)._replace(path=endpoint_call.endpoint.title)
