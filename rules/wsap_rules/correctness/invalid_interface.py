"""The interfaces, bindings and services of a WSDL 2.0 document do not fit together.

## Why it matters

A processor such as Apache Woden refuses the description. These are errors:

- An interface extends itself, directly or through others.
- An interface has two operations or faults of one name, or a binding binds one twice.
- An operation or a binding uses a fault that its interface neither declares nor inherits.
- An operation has a message or a fault that its exchange pattern has no place for.
- An `element` begins with `#`, but is not `#any`, `#none` or `#other`.
- A binding has operations or faults, but names no interface.
- A service has no endpoint, or an endpoint's binding is for another interface than the service.

A SOAP binding that names no protocol is a warning, and so is a SOAP version or a W3C exchange pattern that does
not exist. An endpoint with no address is advice, since WSDL 2.0 allows it.

## Bad

```xml
<description xmlns="http://www.w3.org/ns/wsdl" xmlns:tns="urn:orders" targetNamespace="urn:orders">
  <interface name="Orders" extends="tns:Orders"/>
</description>
```

## Good

```xml
<description xmlns="http://www.w3.org/ns/wsdl" xmlns:tns="urn:orders" targetNamespace="urn:orders">
  <interface name="Monitoring"/>
  <interface name="Orders" extends="tns:Monitoring"/>
</description>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place, local_name
from wsap_metrics.contract.wsdl import Binding, Contract, PortType, Service
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_rules.correctness._inheritance import FaultOwners, circles
from wsap_rules.correctness._profile import in_wsdl20
from wsap_rules.correctness._syntax import described, is_misread
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Severity, Violation

_WSDL = f"{{{ns.WSDL20}}}"
_SOAP = f"{{{ns.WSDL20_SOAP}}}"
_DEFAULT_PATTERN = f"{ns.WSDL20}/in-out"
# The children that each of the standard's own exchange patterns has a place for.
_PATTERNS = {
    f"{ns.WSDL20}/in-only": ("input",),
    f"{ns.WSDL20}/robust-in-only": ("input", "outfault"),
    _DEFAULT_PATTERN: ("input", "output", "outfault"),
}
# The W3C defines these in a note of its own. What they have a place for is not checked.
_FURTHER_PATTERNS = ("in-opt-out", "out-only", "robust-out-only", "out-in", "out-opt-in")
_CONTENT_TOKENS = ("#any", "#none", "#other")


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    if contract.version != "2.0":
        return
    faults = FaultOwners(contract)
    violations = list(_cycles(contract))
    for interface in contract.port_types.values():
        violations += _interface(contract, interface, faults)
    for binding in contract.bindings.values():
        violations += _binding(contract, binding, faults)
    for service in contract.services:
        violations += _service(contract, service)
    for violation in violations:
        if in_wsdl20(violation.place) and not is_misread(violation.place):
            yield violation


def _violation(
    place: Place, topic: str, subject: str, message: str, advice: str, severity: Severity = "error"
) -> Violation:
    return Violation(place, message, f"{topic} {subject}", advice=advice, severity=severity, topic=topic)


def _cycles(contract: Contract) -> Iterator[Violation]:
    advice = "Take one interface of the circle out of `extends`."
    for first, *others in circles(contract):
        message = f"The interface {first.local} extends itself"
        if others:
            message += f", through {listed(other.local for other in others)}"
        yield _violation(contract.port_types[first].place, "circle", first.local, message, advice)


def _repeated(parent: Place, kind: str, attribute: str) -> Iterator[Violation]:
    owner = parent.node.get("name", "")
    seen = set()
    for node in parent.node.iterchildren(_WSDL + kind):
        name = resolve_name(node, node.get(attribute, ""))
        if name in seen:
            message = f"The {local_name(parent.node)} {owner} has the {kind} {name.local} more than once"
            place = parent.source.place(node)
            yield _violation(place, f"duplicate {kind}", f"{owner}/{name.local}", message, "Keep only one.")
        seen.add(name)


def _foreign_fault(place: Place, fault: QName, interface: PortType, subject: str) -> Violation:
    message = f"The interface {interface.name.local} neither declares nor inherits the fault {fault.local}"
    advice = "Declare the fault there, or extend the interface that does."
    return _violation(place, "foreign fault", f"{subject}/{fault.local}", message, advice)


def _interface(contract: Contract, interface: PortType, faults: FaultOwners) -> Iterator[Violation]:
    yield from _repeated(interface.place, "operation", "name")
    yield from _repeated(interface.place, "fault", "name")
    yield from _content_tokens(interface)
    for operation in interface.operations:
        subject = f"{interface.name.local}/{operation.name}"
        yield from _pattern(operation.place, subject)
        for fault in operation.faults:
            # `unresolved-reference` reports a fault that no interface declares.
            name = fault.message
            if name and name in contract.messages and not faults.has(interface.name, name):
                yield _foreign_fault(fault.place, name, interface, subject)


def _content_tokens(interface: PortType) -> Iterator[Violation]:
    for node in interface.place.node.iter(f"{_WSDL}input", f"{_WSDL}output", f"{_WSDL}fault"):
        content = node.get("element", "").strip()
        if content.startswith("#") and content not in _CONTENT_TOKENS:
            place, subject = interface.place.source.place(node), f"{interface.name.local}/{content}"
            message = f'{described(node)} has element="{content}"'
            advice = "Write #any, #none, #other or the name of an element."
            yield _violation(place, "content", subject, message, advice)


def _unknown_pattern(operation: Place, pattern: str, subject: str) -> Iterator[Violation]:
    """Anyone may define a pattern, but only in a namespace of their own."""
    namespace, _, name = pattern.rpartition("/")
    if namespace == ns.WSDL20 and name not in _FURTHER_PATTERNS:
        message = f"The pattern {name} of {subject} does not exist"
        advice = "Write in-out, in-only or robust-in-only."
        yield _violation(operation, "unknown pattern", subject, message, advice, "warning")


def _pattern(operation: Place, subject: str) -> Iterator[Violation]:
    pattern = operation.node.get("pattern", "").strip()
    room = list(_PATTERNS.get(pattern or _DEFAULT_PATTERN, ()))
    if not room:
        yield from _unknown_pattern(operation, pattern, subject)
        return
    for node in operation.node.iterchildren(
        *(_WSDL + kind for kind in ("input", "output", "infault", "outfault"))
    ):
        kind = local_name(node)
        if kind not in room:
            name = (pattern or _DEFAULT_PATTERN).rpartition("/")[2]
            message = f"The pattern {name} of {subject} has no place for this {kind}"
            advice = "Remove it, or give the operation a pattern that has it."
            yield _violation(operation.source.place(node), "pattern", f"{subject}/{kind}", message, advice)
        elif kind != "outfault":
            room.remove(kind)


def _binding(contract: Contract, binding: Binding, faults: FaultOwners) -> Iterator[Violation]:
    name, place = binding.name.local, binding.place
    yield from _repeated(place, "operation", "ref")
    yield from _repeated(place, "fault", "ref")
    fault_nodes = list(place.node.iter(f"{_WSDL}fault", f"{_WSDL}infault", f"{_WSDL}outfault"))
    if binding.port_type is None:
        if fault_nodes or binding.operations:
            message = f"The binding {name} has operations or faults, but names no interface"
            yield _violation(place, "no interface", name, message, 'Add interface="...".')
    elif interface := contract.port_types.get(binding.port_type):
        for node in fault_nodes:
            fault = resolve_name(node, node.get("ref", ""))
            if not faults.has(interface.name, fault):
                yield _foreign_fault(place.source.place(node), fault, interface, name)
    if binding.protocol in ("soap11", "soap12"):
        if not binding.transport:
            message = f"The SOAP binding {name} names no protocol"
            advice = 'Add wsoap:protocol="http://www.w3.org/2003/05/soap/bindings/HTTP/".'
            yield _violation(place, "no protocol", name, message, advice, "warning")
        if (version := place.node.get(f"{_SOAP}version", "1.2")) not in ("1.1", "1.2"):
            message = f"The binding {name} has the SOAP version {version}"
            yield _violation(place, "version", name, message, "Write 1.1 or 1.2.", "warning")


def _service(contract: Contract, service: Service) -> Iterator[Violation]:
    name, node = service.name.local, service.place.node
    interface = resolve_name(node, node.get("interface", ""))
    if not service.ports:
        yield _violation(
            service.place, "no endpoint", name, f"The service {name} has no endpoint", "Add one."
        )
    for endpoint in service.ports:
        subject = f"{name}/{endpoint.name}"
        binding = endpoint.binding and contract.bindings.get(endpoint.binding)
        bound = binding.port_type if binding else None
        if bound and bound != interface and {bound, interface} <= contract.port_types.keys():
            message = (
                f"The endpoint {endpoint.name} binds {bound.local}, but its service offers {interface.local}"
            )
            advice = "Use a binding of the service's interface."
            yield _violation(endpoint.place, "other interface", subject, message, advice)
        if not endpoint.address:
            message = f"The endpoint {endpoint.name} has no address"
            yield _violation(endpoint.place, "no address", subject, message, 'Add address="...".', "info")


RULE = Rule(
    "invalid-interface",
    "error",
    __doc__ or "",
    "Make each binding and service agree with its interface.",
    check,
)
