"""Types that other contracts could use are locked inside the WSDL.

## Why it matters

Nothing else can import a type that is defined in `types`, so the next service copies it, and a client of both
gets two classes for one thing. A schema file can be shared, versioned and given to a validator.

The rule counts named complex types, apart from the wrappers of single operations, and speaks when there are
at least `types` of them. Most generators write the schema inline, so this is only advice.

## Bad

```xml orders.wsdl
<types>
  <xsd:schema targetNamespace="urn:orders">
    <xsd:complexType name="Address">
      <xsd:attribute name="postcode" type="xsd:string"/>
    </xsd:complexType>
  </xsd:schema>
</types>
```

## Good

```xml orders.wsdl
<types>
  <xsd:schema>
    <xsd:import namespace="urn:orders" schemaLocation="orders.xsd"/>
  </xsd:schema>
</types>
```

```xml orders.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders">
  <complexType name="Address">
    <attribute name="postcode" type="string"/>
  </complexType>
</schema>
```
"""

from collections.abc import Iterator

from wsap_metrics.contract.schema import ComplexType
from wsap_metrics.contract.source import Source
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_metrics.schema.declarations import wrapper_types
from wsap_rules import options
from wsap_rules.phrases import counted, listed
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    contract = context.contract
    # Only the messages tell which types are wrappers.
    if lacks_wsdl(contract):
        return
    wrappers = wrapper_types(contract)
    defined: dict[Source, list[str]] = {}
    inline = (document for document in contract.schema.documents if document.inline)
    types = {
        component.name: component.definition
        for document in inline
        for component in document.components
        if component.kind == "type"
    }
    for name, definition in types.items():
        if (
            isinstance(definition, ComplexType)
            and name not in wrappers
            and not name.local.startswith("ArrayOf")
        ):
            defined.setdefault(definition.place.source, []).append(name.local)
    for definitions in contract.definitions:
        names = sorted(defined.get(definitions.place.source, ()))
        if names and len(names) >= context.options["types"]:
            place = dict(definitions.sections).get("types", definitions.place)
            message = f"The WSDL encloses {counted(len(names), 'type')} that no other contract can import"
            yield Violation(place, message, "types", (listed(names),))


RULE = Rule(
    "enclosed-data-model",
    "info",
    __doc__ or "",
    "Move the types to an .xsd file, and import it.",
    check,
    {"types": options.number(1)},
)
