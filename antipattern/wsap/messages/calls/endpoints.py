"""From a contract's services, bindings and port types to its endpoints."""

from collections import Counter
from collections.abc import Iterable, Iterator

from wsap.messages.calls.binding import CallBuilder
from wsap.messages.calls.policies import Policies
from wsap.messages.calls.wire import CallKey, Endpoint, WireCall
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import Binding, BoundOperation, Contract, Operation, Port, PortType, Service


def endpoints_of(contract: Contract) -> list[Endpoint]:
    policies = Policies(contract)
    ports: dict[QName | None, list[tuple[Service, Port]]] = {}
    for service in contract.services:
        for port in service.ports:
            ports.setdefault(port.binding, []).append((service, port))
    endpoints: list[Endpoint] = []
    for binding in contract.bindings.values():
        endpoints += _bound_endpoints(contract, binding, ports.get(binding.name, []), policies)
    bound = {call.place for endpoint in endpoints for call in endpoint.calls.values()}
    for port_type in contract.port_types.values():
        unbound = [operation for operation in port_type.operations if operation.place not in bound]
        if unbound:
            endpoints.append(abstract_endpoint(contract, port_type, unbound))
    return endpoints


def abstract_endpoint(contract: Contract, port_type: PortType, operations: Iterable[Operation]) -> Endpoint:
    builder = CallBuilder(contract, port_type, None, None)
    calls = _by_call_key(builder.call(operation, None) for operation in operations)
    return Endpoint(port_type, port_type.place, calls, names={"port type": port_type.name})


def _bound_endpoints(
    contract: Contract, binding: Binding, ports: list[tuple[Service, Port]], policies: Policies
) -> Iterator[Endpoint]:
    port_type = _port_type(contract, binding, [service for service, _ in ports])
    builder = CallBuilder(contract, port_type, binding, policies)
    calls = _by_call_key(
        builder.call(operation, bound) for operation, bound in _operations(contract, port_type, binding)
    )
    names = {"binding": binding.name, **({"port type": port_type.name} if port_type else {})}
    places = [binding.place, *([port_type.place] if port_type else [])]
    if not ports:
        yield Endpoint(
            port_type, binding.place, calls, binding.protocol, "", names, policies.of_endpoint(places)
        )
    for service, port in ports:
        own_names = names | {"service": service.name, "port": service.name._replace(local=port.name)}
        policy = policies.of_endpoint([*places, service.place, port.place])
        address, parameters = port.address.strip(), policies.reference_parameters(port.place)
        yield Endpoint(port_type, port.place, calls, binding.protocol, address, own_names, policy, parameters)


def _port_type(contract: Contract, binding: Binding, services: list[Service]) -> PortType | None:
    if binding.port_type:
        return contract.port_types.get(binding.port_type)
    # A WSDL 2.0 binding may leave the interface to the service that uses it.
    named = {service.place.node.get("interface", "").rpartition(":")[2] for service in services}
    return next((port_type for name, port_type in contract.port_types.items() if name.local in named), None)


def _operations(
    contract: Contract, port_type: PortType | None, binding: Binding
) -> Iterator[tuple[Operation, BoundOperation | None]]:
    declared = contract.operations_of(port_type) if port_type else []
    same_named: dict[str, list[BoundOperation]] = {}
    for bound in binding.operations:
        same_named.setdefault(bound.name, []).append(bound)
    for operation in declared:
        if candidates := same_named.get(operation.name):
            # Overloads are told apart by the names of their inputs.
            match = next(
                (bound for bound in candidates if _input_name(bound) == _input_name(operation)), candidates[0]
            )
            candidates.remove(match)
            yield operation, match
        elif contract.version == "2.0":
            # There, a binding offers the operations that it does not mention too.
            yield operation, None
    if port_type is None:
        # The port type is in a missing document, so only the operations' names are known.
        for bound in binding.operations:
            yield Operation(bound.name, None, None, (), False, None, "", bound.place), bound


def _input_name(operation: Operation | BoundOperation) -> str:
    return operation.input.name if operation.input else ""


def _by_call_key(calls: Iterable[WireCall]) -> dict[CallKey, WireCall]:
    listed = list(calls)
    same_named = Counter(call.name for call in listed)
    return {(call.name, call.parameters if same_named[call.name] > 1 else ""): call for call in listed}
