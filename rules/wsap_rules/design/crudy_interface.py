"""A service offers create, read, update and delete on its records, in place of business tasks.

## Why it matters

When the only way to cancel an order is to update it, every client has to know which fields to change, and in
which other records. The business rules end up in the clients, and one task takes several calls with no
transaction around them.

A record counts when it has at least three of the four actions. The rule speaks when such records account for
at least `share` of the operations. A service for upkeep of master data may rightly look like this, so this is
only advice.

## Bad

```xml
<portType name="Orders">
  <operation name="CreateOrder"/>
  <operation name="GetOrder"/>
  <operation name="UpdateOrder"/>
  <operation name="DeleteOrder"/>
</portType>
```

## Good

```xml
<portType name="Orders">
  <operation name="PlaceOrder"/>
  <operation name="TrackOrder"/>
  <operation name="ChangeDeliveryAddress"/>
  <operation name="CancelOrder"/>
</portType>
```
"""

from collections import Counter
from collections.abc import Iterator

from wsap_metrics.interface.calls import Call
from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.names.words import Words, stem
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_rules import options
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

_FEWEST_ACTIONS = 3
_MOST_SHOWN = 5


def check(context: RuleContext) -> Iterator[Violation]:
    if lacks_wsdl(context.contract):
        return
    tasks = context.interface.tasks
    by_record: dict[Words, list[Call]] = {}
    for call in tasks:
        if call.verb in CRUD_ACTIONS:
            by_record.setdefault(tuple(map(stem, call.nouns)), []).append(call)
    tables = [
        calls
        for calls in by_record.values()
        if len({CRUD_ACTIONS[call.verb] for call in calls}) >= _FEWEST_ACTIONS
    ]
    crud = [call for calls in tables for call in calls]
    if not crud or len(crud) < context.options["share"] * len(tasks):
        return
    evidence = (
        f"{' '.join(calls[0].nouns) or 'records'}: {listed(call.name for call in calls)}"
        for calls in sorted(tables, key=len, reverse=True)[:_MOST_SHOWN]
    )
    [(port_type, _)] = Counter(call.signature.port_type.name for call in crud).most_common(1)
    yield Violation(
        context.contract.port_types[port_type].place,
        f"{len(crud):,} of {len(tasks):,} operations only create, read, update or delete records",
        port_type.local,
        tuple(evidence),
    )


RULE = Rule(
    "crudy-interface",
    "info",
    __doc__ or "",
    "Offer the tasks that clients put together from these calls, each as one operation named for it.",
    check,
    {"share": options.share(0.6)},
)
