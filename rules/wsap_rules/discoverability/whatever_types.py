"""A message carries `xsd:any` or `xsd:anyType`, so the contract does not say what is in it.

## Why it matters

The client gets an `Object` or a lump of XML, and has to learn its shape elsewhere. Nothing validates
it, and it can change without a change to the contract.

The rule follows every message through its types, their subtypes and substitution groups. It passes over an
extension point: an optional wildcard for other namespaces, beside real fields. A .NET DataSet is named as
such. Some services do relay whatever they are given, so this is only advice.

## Bad

```xml
<message name="TrackOrderResponse">
  <part name="status" type="xsd:anyType"/>
</message>
<portType name="Orders">
  <operation name="TrackOrder"><output message="tns:TrackOrderResponse"/></operation>
</portType>
```

## Good

```xml
<message name="TrackOrderResponse">
  <part name="expectedOn" type="xsd:date"/>
</message>
<portType name="Orders">
  <operation name="TrackOrder"><output message="tns:TrackOrderResponse"/></operation>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.exchanges import exchanges
from wsap_metrics.contract.schema import (
    ANY_TYPE,
    ComplexType,
    Element,
    Group,
    QName,
    SchemaDocument,
    Wildcard,
)
from wsap_metrics.schema.declarations import reachable
from wsap_rules.rule import Rule, RuleContext, Violation

_INLINE_SCHEMA = QName(ns.XSD, "schema")
_DATASET = "Return a list of a declared type in place of the DataSet."


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    # The port types that ASMX adds for plain HTTP would only repeat every finding.
    port_types = {op.port_type.name: op.port_type for op in context.interface.operations}
    sent = [
        use.message
        for port_type in port_types.values()
        for operation in port_type.operations
        for use in (operation.input, operation.output, *operation.faults)
        if use
    ]
    headers = [use.message for exchange in exchanges(contract) for use in exchange.bound.soap]
    messages = {
        name: contract.messages[name] for name in sent + headers if name and name in contract.messages
    }
    for message in messages.values():
        for part in message.parts:
            if part.type == ANY_TYPE:
                path = f"{message.name.local}/{part.name}"
                yield Violation(part.place, f"{path} can hold anything: it has the type anyType", path)
    if not any(map(_has_open_content, contract.schema.documents)):
        return
    parts = [part for message in messages.values() for part in message.parts]
    for path, item in reachable(contract.schema, parts):
        if isinstance(item, Element):
            # The head of a substitution group stands for its members, and a member may get its head's type.
            if item.type == ANY_TYPE and not (item.abstract or item.substitution_group):
                yield Violation(item.place, f"{path} can hold anything: it has the type anyType", path)
        elif isinstance(item, ComplexType) and item.array_item == ANY_TYPE:
            yield Violation(item.place, f"{path} can hold anything: it is an array of anyType", path)
        elif isinstance(item, Group):
            wildcards = [particle for particle in item.particles if isinstance(particle, Wildcard)]
            if wildcards:
                yield from _open_content(item, wildcards, path)


def _has_open_content(document: SchemaDocument) -> bool:
    """Most schemas have none, and then no message needs to be followed."""
    return ("type", ANY_TYPE) in document.references or document.has_element_wildcard


def _open_content(group: Group, wildcards: list[Wildcard], path: str) -> Iterator[Violation]:
    if any(isinstance(item, Element) and item.name == _INLINE_SCHEMA for item in group.particles):
        message = f"{path} is a .NET DataSet, whose columns the contract does not declare"
        yield Violation(wildcards[0].place, message, path, advice=_DATASET, topic="DataSet")
        return
    has_fields = len(group.particles) > len(wildcards)
    for wildcard in wildcards:
        if not has_fields or wildcard.min_occurs or wildcard.namespace.strip() != "##other":
            yield Violation(wildcard.place, f"{path} can hold anything: it has an xsd:any", path)


RULE = Rule(
    "whatever-types",
    "info",
    __doc__ or "",
    "Declare the real structure. If there are several, use a `choice`, or a base type with extensions.",
    check,
)
