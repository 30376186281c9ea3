"""The interfaces, faults and Service classes that JAX-WS gives a contract."""

from __future__ import annotations

from collections import defaultdict

from msgspec.structs import replace

from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import Binding, BoundOperation, Contract, MessageUse, Operation, Port, Service
from wsap_metrics.java.generator.beans import Beans
from wsap_metrics.java.generator.copy_limit import check_copies
from wsap_metrics.java.generator.names import Packages, UniqueNames, class_name, in_name_order, member_names
from wsap_metrics.java.generator.signatures import Signatures
from wsap_metrics.java.stubs import EndpointInterface, Fault, PortGetter, ServiceClass, WebMethod

# `wsimport` takes only the first. The others count when a contract has nothing better.
_PROTOCOLS = ("soap11", "soap12", "http", "other")
_OBJECT_METHODS = frozenset(
    {"clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"}
)
_SERVICE_GETTERS = ("Class", "Executor", "HandlerResolver", "Ports", "ServiceName", "WSDLDocumentLocation")


class Endpoints:
    def __init__(self, contract: Contract, packages: Packages) -> None:
        self._contract = contract
        self._packages = packages
        self.package = packages.of(contract.definitions[0].namespace if contract.definitions else "")
        self._ports = _usable_ports(contract)
        self._bindings = _port_type_bindings(contract, [binding for _, _, binding in self._ports])
        self._interface_names = {
            name: packages.claim(self.package, name.local, "_PortType")
            for name in in_name_order(self._bindings)
        }
        self._faults: dict[QName, Fault] = {}

    def interfaces(self, beans: Beans) -> list[EndpointInterface]:
        signatures = Signatures(self._contract, beans)
        interfaces = []
        copies = 0
        for name, java_name in self._interface_names.items():
            port_type = self._contract.port_types[name]
            declared = self._contract.operations_of(port_type)
            copies += len(declared) - len(port_type.operations)
            check_copies(copies)
            operations = _pair(declared, self._bindings[name])
            methods = _renamed_apart([self._method(signatures, *pair) for pair in operations])
            interfaces.append(EndpointInterface(java_name, name, methods, port_type.documentation))
        return interfaces

    def faults(self) -> list[Fault]:
        """Those that the interfaces throw."""
        return list(self._faults.values())

    def services(self) -> list[ServiceClass]:
        classes: dict[QName, tuple[Service, UniqueNames, list[PortGetter]]] = {}
        for service, port, binding in self._ports:
            if service.name not in classes:
                classes[service.name] = service, UniqueNames(_SERVICE_GETTERS), []
            _, scope, getters = classes[service.name]
            interface = self._interface_names[binding.port_type or binding.name]
            getters.append(PortGetter(f"get{scope.claim(class_name(port.name))}", port.name, interface))
        return [
            ServiceClass(
                self._packages.claim(self.package, name.local, "_Service"),
                name,
                tuple(getters),
                service.documentation,
            )
            for name, (service, _, getters) in classes.items()
        ]

    def _method(
        self, signatures: Signatures, operation: Operation, bound: BoundOperation | None
    ) -> WebMethod:
        signature = signatures.of(operation, bound)
        name = member_names(operation.name)[1]
        faults = {self._fault(signatures, use) for use in operation.faults}
        return WebMethod(
            f"_{name}" if name in _OBJECT_METHODS else name,
            operation.name,
            bound.action if bound else "",
            signature.style,
            signature.parameters,
            signature.result,
            tuple(sorted(filter(None, faults))) if faults else (),
            signature.request,
            signature.response,
            operation.output is None and not faults,
            operation.documentation,
        )

    def _fault(self, signatures: Signatures, use: MessageUse) -> str | None:
        parts = self._contract.parts_of(use)
        if not use.message or not parts:
            return None
        if use.message not in self._faults:
            info = signatures.parameter(parts[0])
            name = self._packages.claim(self.package, use.message.local, "_Exception")
            self._faults[use.message] = Fault(name, info.name, info.type)
        return self._faults[use.message].name


def _preferred(bindings: list[Binding]) -> str:
    return min((binding.protocol for binding in bindings), key=_PROTOCOLS.index, default="")


def _usable_ports(contract: Contract) -> list[tuple[Service, Port, Binding]]:
    ports = [
        (service, port, binding)
        for service in sorted(contract.services, key=lambda service: service.name[::-1])
        for port in service.ports
        if port.binding
        and (binding := contract.bindings.get(port.binding))
        and binding.port_type in contract.port_types
    ]
    protocol = _preferred([binding for _, _, binding in ports])
    return [usable for usable in ports if usable[2].protocol == protocol]


def _port_type_bindings(contract: Contract, reached: list[Binding]) -> dict[QName, Binding | None]:
    """The port types that get an interface. If no port reaches one, those with the best bindings, or all."""
    if not reached:
        bindings = [contract.bindings[name] for name in in_name_order(contract.bindings)]
        bindings = [binding for binding in bindings if binding.port_type in contract.port_types]
        protocol = _preferred(bindings)
        reached = [binding for binding in bindings if binding.protocol == protocol]
    chosen: dict[QName, Binding | None] = {
        binding.port_type: binding for binding in reversed(reached) if binding.port_type
    }
    return chosen or dict.fromkeys(contract.port_types)


def _pair(
    operations: list[Operation], binding: Binding | None
) -> list[tuple[Operation, BoundOperation | None]]:
    """Each operation with its binding. Overloads go by the name of their input, or else by their order."""
    by_name: dict[str, list[BoundOperation]] = defaultdict(list)
    by_input = {}
    for bound in reversed(binding.operations if binding else ()):
        by_name[bound.name].append(bound)
        if bound.input and bound.input.name:
            by_input[bound.name, bound.input.name] = bound
    pairs = []
    for operation in operations:
        namesakes = by_name.get(operation.name)
        next_in_order = namesakes.pop() if namesakes else None
        named = by_input.get((operation.name, operation.input.name)) if operation.input else None
        pairs.append((operation, named or next_in_order))
    return pairs


def _renamed_apart(methods: list[WebMethod]) -> tuple[WebMethod, ...]:
    """Methods may share a name only if their parameters differ after erasure."""
    if len({method.name for method in methods}) == len(methods):
        return tuple(methods)
    scopes: dict[tuple[str, ...], UniqueNames] = defaultdict(UniqueNames)
    return tuple(
        replace(method, name=scopes[method.erased_parameters].claim(method.name)) for method in methods
    )
