"""A date or a time is a string with no pattern.

## Why it matters

Nothing says whether `03/04/25` is in March or in April, or in which time zone. Every client writes its own
parser from examples, and no validator catches the one that guesses wrong.

The rule goes by names such as `birthDate`, `startTime`, `Lieferdatum` and `fechaInicio`. A `pattern` or an
enumeration settles the form, and passes. Add your own words under `date` in `[vocabulary]`.

## Bad

```xml
<message name="PlaceOrder"><part name="deliveryDate" type="xsd:string"/></message>
```

## Good

```xml
<message name="PlaceOrder"><part name="deliveryDate" type="xsd:date"/></message>
```
"""

from collections.abc import Iterator

from wsap_rules.design._fields import own_fields
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    for field in own_fields(context, ("date",)):
        evidence = f"its name tells of a date or time, and its type is xsd:{field.built_in} with no pattern"
        yield Violation(field.place, f"{field.path} is a date or time in free text", field.path, (evidence,))


RULE = Rule(
    "date-as-string",
    "info",
    __doc__ or "",
    "Use `xsd:date`, `xsd:time` or `xsd:dateTime` for new fields. A published field keeps its type: document its "
    "format, and in a reply add a `pattern` for what the service already sends.",
    check,
    needs_wsdl=False,
)
