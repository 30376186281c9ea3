"""An amount of money is a `float` or a `double`.

## Why it matters

Binary floating point cannot hold 0.10, so sums drift by a cent. A `float` has about seven digits, and cannot
tell 200,000.01 from 200,000.02. Both types also allow `NaN` and `INF`.

The rule goes by names such as `unitPrice`, `balance`, `Betrag` and `importe`, and passes over rates, percentages
and quantities. Add your own words under `money` in `[vocabulary]`.

## Bad

```xml
<message name="Quote"><part name="totalPrice" type="xsd:double"/></message>
```

## Good

```xml
<message name="Quote"><part name="totalPrice" type="xsd:decimal"/></message>
```
"""

from collections.abc import Iterator

from wsap_rules.design._fields import own_fields
from wsap_rules.rule import Rule, RuleContext, Violation


def check(context: RuleContext) -> Iterator[Violation]:
    for field in own_fields(context, ("money",)):
        evidence = f"its name tells of money, and xsd:{field.built_in} cannot hold 0.10 exactly"
        yield Violation(field.place, f"{field.path} is money in a {field.built_in}", field.path, (evidence,))


RULE = Rule(
    "money-as-float",
    "info",
    __doc__ or "",
    "Use `xsd:decimal` for new fields. Published clients may send `1.0E7`, which is no decimal, so keep their "
    "field, round it on receipt, and change the type in the next version of the operation.",
    check,
    needs_wsdl=False,
)
