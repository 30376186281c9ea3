"""Which new call answers each old one, and which calls and endpoints have come or gone."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from wsap.compatibility.calls.endpoints import abstract_endpoint
from wsap.compatibility.calls.offers import ContractSurface, Endpoint, EndpointCall, Wire, WireCall
from wsap.compatibility.calls.pairing import paired_endpoints
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Observation
from wsap_metrics.contract.missing_imports import lacks_wsdl
from wsap_metrics.contract.source import Place


class CallMatch(NamedTuple):
    old: EndpointCall
    new: EndpointCall


class CallMatching:
    def __init__(
        self,
        old: Sequence[ContractSurface],
        new: Sequence[ContractSurface],
        successors: Mapping[ContractSurface, ContractSurface],
        bystanders: Set[ContractSurface],
    ) -> None:
        """The changes of `bystanders` were not asked for, but calls may have moved to them."""
        self._old = [offered for offer in old if offer not in bystanders for offered in offer.calls]
        self._new = [offered for offer in new if offer not in bystanders for offered in offer.calls]
        self.successors = {before: now for before, now in successors.items() if before not in bystanders}
        self._endpoints: dict[Endpoint, Endpoint] = {}
        for offer, successor in self.successors.items():
            self._endpoints |= paired_endpoints(offer, successor)
        predecessors = {now: before for before, now in successors.items()}
        # The offers that have each call now, and did not have it before.
        self._new_homes: dict[Wire, list[ContractSurface]] = {}
        for offer in new:
            for wire in offer.by_wire:
                if offer not in predecessors or wire not in predecessors[offer].by_wire:
                    self._new_homes.setdefault(wire, []).append(offer)
        self._heirs: dict[ContractSurface, list[ContractSurface]] = {}
        self._declarations: dict[ContractSurface, dict[str, list[EndpointCall]]] = {}
        self.matches: list[CallMatch] = []
        self._unanswered: list[EndpointCall] = []
        for offered in self._old:
            find_answer = self._bound_answer if offered.endpoint.protocol else self._abstract_answer
            if answer := find_answer(offered):
                self.matches.append(CallMatch(offered, answer))
            else:
                self._unanswered.append(offered)

    def _same_wire(self, old: EndpointCall) -> list[EndpointCall]:
        """The same call in its contract's successor, or in a contract to which it has moved.

        A contract that had it all along is a copy, which says nothing of what the service still answers.
        """
        successor = self.successors.get(old.offer)
        homes = [*([successor] if successor else []), *self._new_homes.get(old.wire, ())]
        if not homes:
            homes = self._merged_into(old.offer)
        return [new for home in dict.fromkeys(homes) for new in home.by_wire.get(old.wire, ())]

    def _merged_into(self, gone: ContractSurface) -> list[ContractSurface]:
        """The contracts that took in some of its calls. Those that they shared with it have moved too."""
        if gone not in self._heirs:
            heirs = (home for wire in gone.by_wire for home in self._new_homes.get(wire, ()))
            self._heirs[gone] = list(dict.fromkeys(heirs))
        return self._heirs[gone]

    def _bound_answer(self, old: EndpointCall) -> EndpointCall | None:
        successor, endpoint = self.successors.get(old.offer), self._endpoints.get(old.endpoint)

        def likeness(new: EndpointCall) -> tuple[bool, ...]:
            has_same_names = new.endpoint.label == old.endpoint.label
            return (
                new.endpoint is endpoint,
                new.offer is successor,
                _same_parameters(old, new),
                has_same_names,
            )

        same_wire = self._same_wire(old)
        if old.is_overload:
            same_wire = [new for new in same_wire if _same_parameters(old, new)]
        if same_wire:
            return max(same_wire, key=likeness)
        if successor and endpoint and (call := _namesake(old, endpoint) or _renamed(old, endpoint)):
            return EndpointCall(successor, endpoint, call)
        return None

    def _abstract_answer(self, old: EndpointCall) -> EndpointCall | None:
        """An operation that had no binding is compared as it is declared, whatever binding it has now."""

        def likeness(new: EndpointCall) -> tuple[bool, ...]:
            before, now = (offered.endpoint.names["port type"].local for offered in (old, new))
            return before == now, _same_parameters(old, new)

        successor = self.successors.get(old.offer)
        namesakes = self._declared(successor).get(old.call.name) if successor else None
        return max([*(namesakes or ()), *self._same_wire(old)], key=likeness, default=None)

    def _declared(self, offer: ContractSurface) -> dict[str, list[EndpointCall]]:
        if offer not in self._declarations:
            declared = self._declarations[offer] = {}
            for port_type in offer.contract.port_types.values():
                endpoint = abstract_endpoint(offer.contract, port_type, port_type.operations)
                for call in endpoint.calls.values():
                    declared.setdefault(call.name, []).append(EndpointCall(offer, endpoint, call))
        return self._declarations[offer]

    def removals(self) -> Iterator[Observation]:
        lasting = {match.old.endpoint for match in self.matches} | self._endpoints.keys()
        return (self._removal(old, old.endpoint in lasting) for old in self._unanswered)

    def _removal(self, old: EndpointCall, endpoint_lasts: bool) -> Observation:
        offer, endpoint, call = old
        successor = self.successors.get(offer)
        place = _place_in(successor, self._endpoints.get(endpoint)) if successor else call.place
        if successor and lacks_wsdl(successor.contract):
            predicate = "cannot be found, but a WSDL that the new contract imports is missing"
            return _of_call(old, Difference("unresolved", offer.contract.name, predicate, place, UNDECIDED))
        if not successor or call.name not in successor.operations:
            predicate = "was removed"
        elif not endpoint_lasts:
            return _of_port(old, Difference("port-removed", endpoint.label, "was removed", place, REFUSED))
        elif call.name not in successor.bound_operations:
            predicate = "is still declared, but no binding offers it"
        else:
            overload = f"({call.parameters}) " if old.is_overload else ""
            predicate = f"{overload}was removed from {endpoint.title}"
        return _of_call(old, Difference("operation-removed", _label(old), predicate, place, REFUSED))

    def additions(self) -> Iterator[Observation]:
        old_wires = {old.wire for old in self._old}
        old_names = {successor: offer.operations for offer, successor in self.successors.items()}
        # A renamed operation is not new, unless its old name lives on beside it.
        kept = {
            new.call.place
            for old, new in self.matches
            if old.call.name == new.call.name or old.call.name not in new.offer.operations
        }
        lasting = {match.new.endpoint for match in self.matches}
        for new in self._new:
            offer, endpoint, call = new
            if new.is_overload and endpoint in lasting and call.place not in kept:
                predicate = f"({call.parameters}) is new"
                yield _of_call(new, Difference("operation-added", _label(new), predicate, call.place))
            elif new.wire in old_wires:
                continue
            elif call.place not in kept and call.name not in old_names.get(offer, ()):
                yield _of_call(new, Difference("operation-added", _label(new), "is new", call.place))
            elif endpoint.protocol and endpoint not in lasting:
                yield _of_port(new, Difference("port-added", endpoint.label, "is new", endpoint.place))


def _same_parameters(old: EndpointCall, new: EndpointCall) -> bool:
    return old.call.parameters == new.call.parameters


def _namesake(old: EndpointCall, endpoint: Endpoint) -> WireCall | None:
    only_one = None if old.is_overload else endpoint.calls.get((old.call.name, ""))
    return only_one or endpoint.calls.get((old.call.name, old.call.parameters))


def _renamed(old: EndpointCall, endpoint: Endpoint) -> WireCall | None:
    """In SOAP's document style, an operation's name is not sent."""
    if not old.call.signature or not old.endpoint.protocol.startswith("soap"):
        return None
    same_body = endpoint.by_signature.get(old.call.signature, ())
    return next((call for call in same_body if call.name not in old.offer.operations), None)


def _place_in(offer: ContractSurface, endpoint: Endpoint | None) -> Place:
    """Where to show that something is gone."""
    if endpoint and endpoint.port_type:
        return endpoint.port_type.place
    contract = offer.contract
    places = [service.place for service in contract.services]
    places += [port_type.place for port_type in contract.port_types.values()]
    return places[0] if places else contract.root.place


def _label(offered: EndpointCall) -> str:
    contract = offered.offer.contract
    return f"{{{contract.root.namespace}}}{contract.name}/{offered.call.name}"


def _of_call(offered: EndpointCall, difference: Difference) -> Observation:
    return offered.meeting(difference._replace(regenerates=True))


def _of_port(offered: EndpointCall, difference: Difference) -> Observation:
    return _of_call(offered, difference)._replace(path=offered.endpoint.title)
