"""A record is passed as a long list of parameters, where one document would do.

## Why it matters

A call that stores a record field by field is a document in disguise. Each new field changes the signature of
every such operation, clients mix up values of the same type, and no schema says what a valid record is.

The rule speaks of a service in which at least `share` of the operations create, read, update or delete. It
names each one that creates or updates, and takes at least `parameters` plain values and little else.

## Bad

```xml
<message name="AddCustomer">
  <part name="name" type="xsd:string"/>
  <part name="street" type="xsd:string"/>
  <part name="town" type="xsd:string"/>
  <part name="postcode" type="xsd:string"/>
  <part name="phone" type="xsd:string"/>
  <part name="email" type="xsd:string"/>
</message>
<portType name="Customers">
  <operation name="AddCustomer"><input message="tns:AddCustomer"/></operation>
</portType>
```

## Good

```xml
<message name="AddCustomer">
  <part name="customer" type="tns:Customer"/>
</message>
<portType name="Customers">
  <operation name="AddCustomer"><input message="tns:AddCustomer"/></operation>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.interface.payloads import is_scalar
from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_rules import options
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

# A request with a smaller share of plain values is a document already.
_FLAT_SHARE = 0.8


def check(context: RuleContext) -> Iterator[Violation]:
    tasks = context.interface.tasks
    crud = [call for call in tasks if call.verb in CRUD_ACTIONS]
    if len(crud) < context.options["share"] * len(tasks) or lacks_wsdl(context.contract):
        return
    for call in crud:
        if CRUD_ACTIONS[call.verb] in ("create", "update"):
            inputs = call.signature.inputs
            values = [parameter.name for parameter in inputs if is_scalar(parameter)]
            if values and len(values) >= max(context.options["parameters"], _FLAT_SHARE * len(inputs)):
                message = f"{call.name} takes a record as {len(values)} separate values"
                yield Violation(call.signature.operation.place, message, call.name, (listed(values, most=8),))


RULE = Rule(
    "maybe-not-rpc",
    "info",
    __doc__ or "",
    "Declare the record as a type, pass it whole in the document style, and use it in every operation that "
    "carries the record.",
    check,
    {"share": options.share(0.5), "parameters": options.number(6)},
)
