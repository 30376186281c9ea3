"""A string carries XML, JSON or a delimited list.

## Why it matters

The real contract is then somewhere else. Clients get no classes for it, nothing validates it, and `wsap diff`
cannot see it change.

The rule goes by names such as `orderXml`, `jsonData`, `GetReportCsvResult` and `customerIds`. It passes over
names that only tell about a document, as `xmlFileName` does, and over inputs that `ambiguous` warns of. Content
that has no type at all is for `whatever-types`. Add your own words under `document` in `[vocabulary]`.

## Bad

```xml
<message name="PlaceOrder"><part name="orderXml" type="xsd:string"/></message>
```

## Good

```xml
<message name="PlaceOrder">
  <part name="article" type="xsd:string"/> <part name="quantity" type="xsd:int"/>
</message>
```
"""

from collections.abc import Iterator

from wsap_metrics.names.meanings import DOCUMENTS
from wsap_metrics.names.vagueness import names_a_document
from wsap_rules.design._fields import own_fields
from wsap_rules.design._overlap import reported_as_ambiguous
from wsap_rules.rule import Rule, RuleContext, Violation

_LIST = "a delimited list"


def check(context: RuleContext) -> Iterator[Violation]:
    opaque = (call for port_type in reported_as_ambiguous(context) for call in port_type.unclear.opaque)
    inputs = (key for call in opaque for key in call.payload.inputs)
    covered = {key.place for key in inputs if names_a_document(key.name)}
    for field in own_fields(context, DOCUMENTS):
        # A repeated `ids` is a proper list.
        if field.place not in covered and not (field.repeated and field.meaning == _LIST):
            evidence = f"its name tells of {field.meaning}, and its type is xsd:{field.built_in}"
            message = f"{field.path} carries {field.meaning} in a string"
            yield Violation(field.place, message, field.path, (evidence,))


RULE = Rule(
    "tunnelled-document",
    "info",
    __doc__ or "",
    "Declare the structure as elements, and a list as a repeated element. If the string is published, offer the "
    "typed form in a new operation, and keep the old one until its clients have moved.",
    check,
    needs_wsdl=False,
)
