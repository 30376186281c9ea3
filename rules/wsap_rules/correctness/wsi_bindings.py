"""A binding's operations differ from its port type's, or cannot be told apart.

## Why it matters

A client cannot call an operation that is not bound. And a server picks the operation by the element in the
request's body, so of two that take the same element, one may never be reached. From the WS-I Basic Profile
1.1:

- R2718: a binding has the same operations as its port type. One that the port type lacks is an error, if a
  port uses the binding. `--fix` binds one that is left out, if the others show how.
- R2710: each operation of a binding takes a different element. wsimport refuses two that do not, whatever
  their `soapAction`. Where their WS-Addressing actions differ, or the body is empty, this is only advice.

## Bad

```xml
<portType name="Orders">
  <operation name="PlaceOrder"/>
  <operation name="CancelOrder"/>
</portType>
<binding name="OrdersSoap" type="tns:Orders">
  <soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>
  <operation name="PlaceOrder"/>
</binding>
```

## Good

```xml
<portType name="Orders">
  <operation name="PlaceOrder"/>
  <operation name="CancelOrder"/>
</portType>
<binding name="OrdersSoap" type="tns:Orders">
  <soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>
  <operation name="PlaceOrder"/>
  <operation name="CancelOrder"/>
</binding>
```
"""

from collections.abc import Iterator
from functools import cache

from wsap_metrics.contract.exchanges import bound_operations, exchanges, soap_bindings, stated_action
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.wsdl import Binding, BoundOperation, Contract, PortType
from wsap_rules.correctness._profile import binding_severities, breach, profile_rule
from wsap_rules.correctness._syntax import is_misread
from wsap_rules.rule import Violation

_EMPTY = QName("", "")
# A binding that lacks many more operations than this gets one violation for them all.
_NAMED_ONE_BY_ONE = 20


def _unmatched_operations(contract: Contract) -> Iterator[Violation]:
    names = {
        name: {operation.name for operation in port_type.operations}
        for name, port_type in contract.port_types.items()
    }
    severities = binding_severities(contract)
    for binding in soap_bindings(contract):
        port_type = binding.port_type and contract.port_types.get(binding.port_type)
        if not port_type:
            continue
        owner, declared = binding.name.local, names[port_type.name]
        yield from _unbound_operations(contract, binding, port_type, declared)
        for bound in binding.operations:
            if (
                bound.name
                and bound.name not in declared
                and "" not in declared
                and not is_misread(port_type.place)
            ):
                message = (
                    f"{owner} binds {bound.name}, which the port type {port_type.name.local} does not have"
                )
                yield breach(
                    "R2718", bound.place, message, f"{owner}/{bound.name}", severity=severities[binding.name]
                )


def _unbound_operations(
    contract: Contract, binding: Binding, port_type: PortType, declared: set[str]
) -> Iterator[Violation]:
    owner, bound_names = binding.name.local, {bound.name for bound in binding.operations}
    if declared <= bound_names or is_misread(binding.place):
        return
    if len(declared) > 2 * len(bound_names) + _NAMED_ONE_BY_ONE:
        message = f"The binding {owner} leaves out most of the {len(declared):,} operations of {port_type.name.local}"
        yield breach("R2718", binding.place, message, owner)
        return
    from wsap_rules.correctness._binding_fix import OperationBinder  # A sound contract needs none.

    binder = OperationBinder(contract, binding, port_type)
    for name in sorted(declared - bound_names - {""}):
        message = f"The binding {owner} leaves out the operation {name}"
        yield breach("R2718", binding.place, message, f"{owner}/{name}", edits=binder.edits(name))


def _same_signatures(contract: Contract) -> Iterator[Violation]:
    @cache
    def addressing_actions() -> dict[tuple[QName, str], str]:
        return {
            (binding.name, bound.name): stated_action(declared.input)
            for binding, bound, declared in bound_operations(contract)
            if declared and declared.input
        }

    operations_by_request: dict[tuple[QName, QName], dict[str, BoundOperation]] = {}
    for exchange in exchanges(contract):
        operation = exchange.operation
        # An rpc request is named after its operation, so there only overloads collide: see R2304.
        if exchange.direction == "input" and operation.style == "document" and exchange.message:
            parts = exchange.body_parts()
            if exchange.body and len(parts) < 2 and (element := parts[0].element if parts else _EMPTY):
                operations_by_request.setdefault((exchange.binding.name, element), {})[operation.name] = (
                    operation
                )
    for (binding, element), operations in operations_by_request.items():
        if len(operations) == 1:
            continue
        first, *others = sorted(operations)
        actions = {addressing_actions().get((binding, name)) for name in operations}
        for name in others:
            body = "an empty body" if element == _EMPTY else f"the element {element.local}"
            yield breach(
                "R2710",
                operations[name].place,
                f"{name} and {first} both take {body}",
                f"{binding.local}/{name}",
                "Give each operation a request element of its own, or else a wsam:Action of its own.",
                "info" if element == _EMPTY or len(actions) == len(operations) else "warning",
            )


RULE = profile_rule(
    "wsi-bindings",
    "warning",
    __doc__,
    "Bind exactly the operations of the port type.",
    _unmatched_operations,
    _same_signatures,
    requirements="R2710 R2718",
)
