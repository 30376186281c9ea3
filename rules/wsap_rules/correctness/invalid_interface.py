"""The imports, interfaces, bindings and services of a WSDL 2.0 document do not fit together.

## Why it matters

A processor such as Apache Woden refuses the description. These are errors:

- An interface extends itself, directly or through others, or extends another twice.
- An interface has or inherits two different operations or faults of one name, or a binding binds one twice.
- Two messages of an operation cannot be told apart by their `messageLabel`.
- An operation or a binding uses a fault that its interface neither declares nor inherits.
- An operation has a message or a fault that its exchange pattern has no place for.
- An `element` begins with `#`, but is not `#any`, `#none` or `#other`.
- A binding has operations or faults, but names no interface.
- A service has no endpoint, or an endpoint's binding is for another interface than the service.
- A namespace, pattern, style, binding type or address is not an absolute IRI.
- An import leads to the wrong kind of document or the wrong namespace, or an element's namespace is neither
  imported nor defined directly in `types`.
- `wsdli:wsdlLocation`, `wsdlx:interface` or `wsdlx:binding` is wrong.

A SOAP binding that names no protocol is a warning, and so is a SOAP version or a W3C exchange pattern that does
not exist, and a required extension of a private namespace. An endpoint with no address is advice, since WSDL 2.0
allows it.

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

from collections import Counter
from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place, local_name
from wsap_metrics.contract.wsdl import Binding, Contract, PortType, Service
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_rules.correctness._descriptions import annotation_violations, description_violations, violation_of
from wsap_rules.correctness._inheritance import Inheritance, circles
from wsap_rules.correctness._profile import in_wsdl20
from wsap_rules.correctness._syntax import described, is_misread
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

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
    inheritance = Inheritance(contract)
    violations = [*_cycles(contract), *_conflicts(contract, inheritance), *description_violations(contract)]
    for interface in contract.port_types.values():
        violations += _interface(contract, interface, inheritance)
    for binding in contract.bindings.values():
        violations += _binding(contract, binding, inheritance)
    for service in contract.services:
        violations += _service(contract, service)
    for violation in violations:
        if in_wsdl20(violation.place) and not is_misread(violation.place):
            yield violation
    yield from annotation_violations(contract)


def _cycles(contract: Contract) -> Iterator[Violation]:
    advice = "Take one interface of the circle out of `extends`."
    for first, *others in circles(contract):
        message = f"The interface {first.local} extends itself"
        if others:
            message += f", through {listed(other.local for other in others)}"
        yield violation_of(contract.port_types[first].place, "circle", first.local, message, advice)


def _conflicts(contract: Contract, inheritance: Inheritance) -> Iterator[Violation]:
    for interface, kind, name in inheritance.conflicts():
        message = (
            f"Through `extends`, the interface {interface.local} has two different {kind}s named {name.local}"
        )
        place, subject = contract.port_types[interface].place, f"{interface.local}/{name.local}"
        yield violation_of(place, f"inherited {kind}", subject, message, "Rename one, or make them the same.")


def _labels(operation: Place, subject: str) -> Iterator[Violation]:
    """Each message of an operation, or of its binding, has a label of its own."""
    messages = list(operation.node.iterchildren(f"{_WSDL}input", f"{_WSDL}output"))
    kinds = Counter(node.tag for node in messages)
    seen = set()
    for node in messages:
        label, place = node.get("messageLabel", "").strip(), operation.source.place(node)
        if label in seen or (not label and kinds[node.tag] > 1):
            message = f"This {local_name(node)} of {subject} has no messageLabel of its own"
            yield violation_of(place, "label", subject, message, "Give it one, or remove it.")
        elif label:
            seen.add(label)


def _repeated(parent: Place, kind: str, attribute: str) -> Iterator[Violation]:
    owner = parent.node.get("name", "")
    seen = set()
    for node in parent.node.iterchildren(_WSDL + kind):
        name = resolve_name(node, node.get(attribute, ""))
        if name in seen:
            message = f"The {local_name(parent.node)} {owner} has the {kind} {name.local} more than once"
            place = parent.source.place(node)
            yield violation_of(place, f"duplicate {kind}", f"{owner}/{name.local}", message, "Keep only one.")
        seen.add(name)


def _foreign_fault(place: Place, fault: QName, interface: PortType, subject: str) -> Violation:
    message = f"The interface {interface.name.local} neither declares nor inherits the fault {fault.local}"
    advice = "Declare the fault there, or extend the interface that does."
    return violation_of(place, "foreign fault", f"{subject}/{fault.local}", message, advice)


def _interface(contract: Contract, interface: PortType, inheritance: Inheritance) -> Iterator[Violation]:
    yield from _repeated(interface.place, "operation", "name")
    yield from _repeated(interface.place, "fault", "name")
    yield from _content_tokens(interface)
    for parent, count in Counter(interface.extends).items():
        if count > 1:
            message = f"The interface {interface.name.local} extends {parent.local} more than once"
            subject = f"{interface.name.local}/{parent.local}"
            yield violation_of(interface.place, "extended twice", subject, message, "Name it once.")
    for operation in interface.operations:
        subject = f"{interface.name.local}/{operation.name}"
        yield from _pattern(operation.place, subject)
        for fault in operation.faults:
            # `unresolved-reference` reports a fault that no interface declares.
            name = fault.message
            if name and name in contract.messages and not inheritance.has_fault(interface.name, name):
                yield _foreign_fault(fault.place, name, interface, subject)


def _content_tokens(interface: PortType) -> Iterator[Violation]:
    for node in interface.place.node.iter(f"{_WSDL}input", f"{_WSDL}output", f"{_WSDL}fault"):
        content = node.get("element", "").strip()
        if content.startswith("#") and content not in _CONTENT_TOKENS:
            place, subject = interface.place.source.place(node), f"{interface.name.local}/{content}"
            message = f'{described(node)} has element="{content}"'
            advice = "Write #any, #none, #other or the name of an element."
            yield violation_of(place, "content", subject, message, advice)


def _unknown_pattern(operation: Place, pattern: str, subject: str) -> Iterator[Violation]:
    """Anyone may define a pattern, but only in a namespace of their own."""
    namespace, _, name = pattern.rpartition("/")
    if namespace == ns.WSDL20 and name not in _FURTHER_PATTERNS:
        message = f"The pattern {name} of {subject} does not exist"
        advice = "Write in-out, in-only or robust-in-only."
        yield violation_of(operation, "unknown pattern", subject, message, advice, "warning")


def _pattern(operation: Place, subject: str) -> Iterator[Violation]:
    pattern = operation.node.get("pattern", "").strip()
    room = list(_PATTERNS.get(pattern or _DEFAULT_PATTERN, ()))
    if not room:
        yield from _unknown_pattern(operation, pattern, subject)
        yield from _labels(operation, subject)
        return
    for node in operation.node.iterchildren(
        *(_WSDL + kind for kind in ("input", "output", "infault", "outfault"))
    ):
        kind = local_name(node)
        if kind not in room:
            name = (pattern or _DEFAULT_PATTERN).rpartition("/")[2]
            message = f"The pattern {name} of {subject} has no place for this {kind}"
            advice = "Remove it, or give the operation a pattern that has it."
            yield violation_of(operation.source.place(node), "pattern", f"{subject}/{kind}", message, advice)
        elif kind != "outfault":
            room.remove(kind)


def _binding(contract: Contract, binding: Binding, inheritance: Inheritance) -> Iterator[Violation]:
    name, place = binding.name.local, binding.place
    yield from _repeated(place, "operation", "ref")
    yield from _repeated(place, "fault", "ref")
    for operation in binding.operations:
        yield from _labels(operation.place, f"{name}/{operation.name}")
    fault_nodes = list(place.node.iter(f"{_WSDL}fault", f"{_WSDL}infault", f"{_WSDL}outfault"))
    if binding.port_type is None:
        if fault_nodes or binding.operations:
            message = f"The binding {name} has operations or faults, but names no interface"
            yield violation_of(place, "no interface", name, message, 'Add interface="...".')
    elif interface := contract.port_types.get(binding.port_type):
        for node in fault_nodes:
            fault = resolve_name(node, node.get("ref", ""))
            if not inheritance.has_fault(interface.name, fault):
                yield _foreign_fault(place.source.place(node), fault, interface, name)
    if binding.protocol in ("soap11", "soap12"):
        if not binding.transport:
            message = f"The SOAP binding {name} names no protocol"
            advice = 'Add wsoap:protocol="http://www.w3.org/2003/05/soap/bindings/HTTP/".'
            yield violation_of(place, "no protocol", name, message, advice, "warning")
        if (version := place.node.get(f"{_SOAP}version", "1.2")) not in ("1.1", "1.2"):
            message = f"The binding {name} has the SOAP version {version}"
            yield violation_of(place, "version", name, message, "Write 1.1 or 1.2.", "warning")


def _service(contract: Contract, service: Service) -> Iterator[Violation]:
    name, node = service.name.local, service.place.node
    interface = resolve_name(node, node.get("interface", ""))
    if not service.ports:
        yield violation_of(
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
            yield violation_of(endpoint.place, "other interface", subject, message, advice)
        if "address" not in endpoint.place.node.attrib:
            message = f"The endpoint {endpoint.name} has no address"
            yield violation_of(endpoint.place, "no address", subject, message, 'Add address="...".', "info")


RULE = Rule(
    "invalid-interface",
    "error",
    __doc__ or "",
    "Make each binding and service agree with its interface.",
    check,
)
