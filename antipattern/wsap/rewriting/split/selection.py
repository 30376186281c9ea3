"""The elements of a contract's WSDL documents that one part needs."""

from collections.abc import Iterable, Iterator

from wsap.rewriting.split.plan import Declared
from wsap_metrics.contract.namespaces import WSDL20
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Binding, BoundOperation, Contract, Operation, PortType
from wsap_metrics.reading.parsing.scope import resolve_name


class ElementSelection:
    """For each operation, the elements that are there for its sake. Any other element goes in every part."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._needs: dict[Declared, set[Place]] = {}
        # By binding: each of its ports, and that port's service.
        self._endpoints: dict[QName | None, list[Place]] = {}
        # By message: the elements of WSDL 2.0 bindings that bind it as a fault.
        self._bound_faults: dict[QName, list[Place]] = {}
        for service in contract.services:
            for port in service.ports:
                self._endpoints.setdefault(port.binding, []).extend((port.place, service.place))
        bindings: dict[QName | None, list[Binding]] = {}
        for binding in contract.bindings.values():
            bindings.setdefault(binding.port_type, []).append(binding)
            for fault in binding.place.node.iterchildren(f"{{{WSDL20}}}fault"):
                name = resolve_name(fault, fault.get("ref", ""))
                self._bound_faults.setdefault(name, []).append(binding.place.source.place(fault))
        for port_type in contract.port_types.values():
            self._add_port_type(port_type, bindings.get(port_type.name, []))
        # The elements that some part may leave out.
        self.optional = set(self._messages(contract.messages)).union(*self._needs.values())
        self._always = set(self._unattached())

    def places_for(self, operations: Iterable[Declared]) -> set[Place]:
        places = self._always.union(*(self._needs[operation] for operation in operations))
        root = self._contract.definitions[0].place.source
        services = [service.place for service in self._contract.services if service.place.source is root]
        if services and self.optional.issuperset(services) and places.isdisjoint(services):
            # wsimport refuses a root that has no service, even if a WSDL that it imports has one.
            places.add(services[0])
        return places

    def _add_port_type(self, port_type: PortType, bindings: list[Binding]) -> None:
        lineage = self._contract.lineage(port_type)
        frame = [member.place for member in lineage]
        bound_by_name: dict[str, list[BoundOperation]] = {}
        for binding in bindings:
            frame += (binding.place, *self._endpoints.get(binding.name, ()))
            for bound in binding.operations:
                bound_by_name.setdefault(bound.name, []).append(bound)
        # In WSDL 2.0 an interface also offers the operations of those that it extends.
        for owner in lineage:
            for operation in owner.operations:
                needs = self._needs.setdefault((owner.name, operation.name), set())
                needs.update(frame, self._operation_places(operation, bound_by_name.get(operation.name, [])))

    def _operation_places(self, operation: Operation, bindings: list[BoundOperation]) -> Iterator[Place]:
        yield operation.place
        uses = (operation.input, operation.output, *operation.faults)
        yield from self._messages(use.message for use in uses if use)
        for bound in bindings:
            yield bound.place
            yield from self._headers(bound)

    def _headers(self, bound: BoundOperation) -> Iterator[Place]:
        sent = filter(None, (bound.input, bound.output, *bound.faults))
        return self._messages(use.message for message in sent for use in message.soap)

    def _messages(self, names: Iterable[QName | None]) -> Iterator[Place]:
        for name in names:
            if name and (message := self._contract.messages.get(name)):
                yield message.place
                yield from self._bound_faults.get(name, ())

    def _unattached(self) -> Iterator[Place]:
        """What is needed by elements that no operation leads to, such as a port whose binding is missing."""
        for service in self._contract.services:
            if any(port.place not in self.optional for port in service.ports):
                yield service.place
        for binding in self._contract.bindings.values():
            for bound in binding.operations:
                if bound.place not in self.optional:
                    yield from self._headers(bound)
