"""The service only reads and writes data, and leaves the logic to its clients.

## Why it matters

Each client has to know the rules that govern the data, and each gets them slightly wrong. The contract
mirrors the tables behind it, so neither can change.

The symptoms are `min-operations` operations or more, a `min-share` of which only create, read, update or delete,
or fetch data by plain keys; or `textbook-accessors` operations that get or set single values. Searches,
calculations and business tasks count against it. A service that only publishes reference data may be meant to,
and the model seldom holds that against it.

Where getters and setters are the cause and `chatty` reports them, this rule adds no second finding.

## Bad

```xml
<message name="Key"><part name="customerId" type="xsd:string"/></message>
<message name="Value"><part name="value" type="xsd:string"/></message>
<message name="Change">
  <part name="customerId" type="xsd:string"/> <part name="value" type="xsd:string"/>
</message>
<portType name="Customers">
  <operation name="getName"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="setName"><input message="tns:Change"/></operation>
  <operation name="getStreet"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="setStreet"><input message="tns:Change"/></operation>
  <operation name="getCity"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="setCity"><input message="tns:Change"/></operation>
  <operation name="getPhone"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="setPhone"><input message="tns:Change"/></operation>
  <operation name="getEmail"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="setEmail"><input message="tns:Change"/></operation>
</portType>
```

## Good

Operations that say what happens in the business.

```xml
<portType name="Customers">
  <operation name="RegisterCustomer"/> <operation name="RelocateCustomer"/>
  <operation name="ConfirmContactDetails"/> <operation name="CloseCustomerAccount"/>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.interface.port_types import PortTypeView
from wsap_rules.antipatterns import chatty
from wsap_rules.antipatterns.accessors import ACCESSOR_OPTIONS, has_many_accessors, is_habit
from wsap_rules.antipatterns.antipattern import (
    Antipattern,
    Thresholds,
    in_any_port_type,
    operations_of,
    violations,
)
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

_ADVICE_IF_READ_ONLY = "If clients all apply the same rules to this data, offer that as an operation."


def _data_operations(port_type: PortTypeView) -> tuple[list[str], list[str]]:
    """The names of those that only read, and of those that only write."""
    writes = {data.call.name: data.writes for data in port_type.data_calls}
    writes |= {stored.call.name: stored.action != "read" for stored in port_type.storage_calls}
    return [name for name in writes if not writes[name]], [name for name in writes if writes[name]]


def _strength(port_type: PortTypeView, thresholds: Thresholds) -> float:
    reading, writing = map(len, _data_operations(port_type))
    if is_habit(reading + writing, port_type, thresholds) or has_many_accessors(port_type, thresholds):
        return (reading + 2 * writing) / len(port_type.tasks)
    return 0


def _describe(port_type: PortTypeView, context: RuleContext) -> Violation:
    reading, writing = _data_operations(port_type)
    moving_data = {*reading, *writing}
    which = operations_of(port_type, sum(call.name in moving_data for call in port_type.tasks))
    kinds = {kind: names for kind, names in (("read", reading), ("write", writing)) if names}
    return Violation(
        port_type.place,
        f"{which[0].upper()}{which[1:]} only {' or '.join(kinds)} data",
        subject="",
        evidence=tuple(f"{len(names):,} to {kind}: {listed(names, 3)}" for kind, names in kinds.items()),
        advice=None if writing else _ADVICE_IF_READ_ONLY,
        size=len(moving_data),
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    own, other = context.verdict, context.verdicts.get(chatty.ANTIPATTERN.rule.name)
    # Advice from `chatty` must not take the place of a warning from this rule.
    chatty_speaks = own and other and (other.detected or (other.likely and not own.detected))
    covered = {
        port_type.place
        for port_type in context.interface.port_types
        if chatty_speaks and len(port_type.accessors) > len(port_type.storage_calls) / 2
    }
    return (
        violation for violation in violations(context, _strength, _describe) if violation.place not in covered
    )


ANTIPATTERN = Antipattern(
    Rule(
        "data-service",
        "warning",
        __doc__ or "",
        "Move the logic to the data: offer the tasks that clients carry out, and return whole records.",
        _check,
        ACCESSOR_OPTIONS,
    ),
    in_any_port_type(_strength),
)
