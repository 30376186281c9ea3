"""A port type has an operation that toolkits cannot map to a method.

## Why it matters

WSDL 1.1 allows more than its bindings can carry. A generator refuses such an operation, or leaves it out.
From the WS-I Basic Profile 1.1:

- R2303: no operation starts with an output. Nothing says where that message would go.
- R2304: no two operations of a port type share a name.
- R2305: in the rpc style, `parameterOrder` leaves out at most one output part, which is the return value.

## Bad

```xml
<portType name="Orders">
  <operation name="FindOrders"><input message="tns:Customer"/></operation>
  <operation name="FindOrders"><input message="tns:Period"/></operation>
</portType>
```

## Good

```xml
<portType name="Orders">
  <operation name="FindOrdersOfCustomer"><input message="tns:Customer"/></operation>
  <operation name="FindOrdersInPeriod"><input message="tns:Period"/></operation>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.exchanges import soap_bindings
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_rules.correctness._profile import breach, profile_rule
from wsap_rules.correctness._syntax import is_misread
from wsap_rules.phrases import listed
from wsap_rules.rule import Violation


def _operations(contract: Contract) -> Iterator[Violation]:
    rpc = {
        (binding.port_type, bound.name)
        for binding in soap_bindings(contract)
        for bound in binding.operations
        if bound.style == "rpc"
    }
    for port_type in contract.port_types.values():
        owner = port_type.name.local
        seen: dict[str, Place] = {}
        for operation in port_type.operations:
            name, place = operation.name, operation.place
            if operation.output_first and not is_misread(place):
                message = f"{name} starts with an output, which no SOAP binding can send"
                advice = "Make it an operation of a port type that the client implements."
                yield breach("R2303", place, message, f"{owner}/{name}", advice)
            # The reader merges port types that share a name, which `invalid-wsdl` reports.
            if name in seen and name and seen[name].node.getparent() is place.node.getparent():
                message = f"{owner} has more than one operation named {name}"
                yield breach("R2304", place, message, f"{owner}/{name}", "Give each a name of its own.")
            seen[name] = place
            if operation.parameter_order is not None and (port_type.name, name) in rpc:
                ordered = set(operation.parameter_order)
                left = [part.name for part in contract.parts_of(operation.output) if part.name not in ordered]
                if len(left) > 1:
                    message = f"The parameterOrder of {name} leaves out the outputs {listed(left)}"
                    advice = "List every part but the return value, or remove parameterOrder."
                    yield breach("R2305", place, message, f"{owner}/{name}", advice)


RULE = profile_rule(
    "wsi-operations",
    "warning",
    __doc__,
    "Give each operation a name of its own, an input before any output, and at most one return value.",
    _operations,
    requirements="R2303 R2304 R2305",
)
