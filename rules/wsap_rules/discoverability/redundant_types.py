"""Two types have the same structure.

## Why it matters

Each type becomes a class in the client. Two classes with the same fields have to be copied into each other by
hand, and a field added to one is forgotten in the other.

Types are the same when their fields agree in name, order, number and type, at every depth. Types of fewer
than `fields` fields are passed over, and so are the wrappers of single operations. Twins are sometimes kept
apart so that they can change apart, so this is only advice.

## Bad

```xml
<types>
  <xsd:schema targetNamespace="urn:example">
    <xsd:complexType name="BillingAddress">
      <xsd:sequence>
        <xsd:element name="street" type="xsd:string"/>
        <xsd:element name="town" type="xsd:string"/>
      </xsd:sequence>
    </xsd:complexType>
    <xsd:complexType name="DeliveryAddress">
      <xsd:sequence>
        <xsd:element name="street" type="xsd:string"/>
        <xsd:element name="town" type="xsd:string"/>
      </xsd:sequence>
    </xsd:complexType>
  </xsd:schema>
</types>
```

## Good

```xml
<types>
  <xsd:schema targetNamespace="urn:example">
    <xsd:complexType name="Address">
      <xsd:sequence>
        <xsd:element name="street" type="xsd:string"/>
        <xsd:element name="town" type="xsd:string"/>
      </xsd:sequence>
    </xsd:complexType>
    <xsd:element name="BillingAddress" type="tns:Address"/>
    <xsd:element name="DeliveryAddress" type="tns:Address"/>
  </xsd:schema>
</types>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.schema import Element, QName
from wsap_metrics.contract.structures import same_structures
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_metrics.schema.content import leaves
from wsap_metrics.schema.declarations import wrapper_types
from wsap_rules import options
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    contract, schema = context.contract, context.contract.schema
    # Only the messages tell which types are wrappers.
    if len(schema.types) < 2 or lacks_wsdl(contract):
        return
    wrappers = wrapper_types(contract)
    for group in same_structures(schema):
        twins = {twin.name: twin for twin in group if twin.name and twin.name not in wrappers}
        if len(twins) < 2:
            continue
        fields = [leaf.name.local for leaf in leaves(schema, group[0].content) if isinstance(leaf, Element)]
        members = group[0].attributes.members
        fields += sorted((member if isinstance(member, QName) else member.name).local for member in members)
        if len(fields) < context.options["fields"]:
            continue
        first, *others = sorted(twins, key=lambda name: (name.local, name.namespace))
        evidence = (f"Both have {listed(fields)}.",) if fields else ()
        for name in others:
            twin = first.local if first.local != name.local else "its namesake in another namespace"
            yield Violation(
                twins[name].place, f"{name.local} has the same structure as {twin}", name.local, evidence
            )


RULE = Rule(
    "redundant-types",
    "info",
    __doc__ or "",
    "Keep one type, and let the names of the elements that use it tell its roles apart.",
    check,
    {"fields": options.number(2)},
    needs_wsdl=False,
)
