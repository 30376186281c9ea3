"""One task takes many small calls.

## Why it matters

Each call pays for a round trip, an envelope and a check of credentials, and what a client pieces together
from several calls may have changed between them.

The symptoms are many operations, most of which fetch or set data by plain keys, and some of which could be
one call. A long list of operations that get or set single values is a textbook case.

## Bad

```xml
<portType name="Flights">
  <operation name="getFlightOrigin"/> <operation name="getFlightDestination"/>
  <operation name="getFlightGate"/> <operation name="getFlightTerminal"/>
  <operation name="getFlightStatus"/> <operation name="getFlightDelay"/>
  <operation name="getFlightCarrier"/> <operation name="getFlightAircraft"/>
  <operation name="getFlightDeparture"/> <operation name="getFlightArrival"/>
</portType>
```

## Good

One call returns the whole record.

```xml
<portType name="Flights">
  <operation name="GetFlight"/> <operation name="SearchFlights"/> <operation name="SubscribeToFlight"/>
  <operation name="UnsubscribeFromFlight"/>
</portType>
```
"""

from collections import Counter

from wsap_metrics.interface import Interface
from wsap_metrics.naming import subject_words, verb_of
from wsap_metrics.signatures import Signature
from wsap_rules.antipatterns.accessors import THRESHOLDS, accessor_symptoms
from wsap_rules.antipatterns.antipattern import Antipattern, Thresholds, owner, when_detected
from wsap_rules.phrases import counted
from wsap_rules.rule import Case, Fault, OperationGroup, Rule
from wsap_rules.verdict import Symptoms


def _calls_to_merge(interface: Interface) -> list[OperationGroup]:
    """Reads that take the same keys can be one call, and so can writes."""
    by_keys: dict[tuple[bool, tuple[str, ...]], list[Signature]] = {}
    for each in interface.lookups:
        writes = verb_of(each.phrase) == "set"
        keys = each.inputs[:-1] if writes else each.inputs
        by_keys.setdefault((writes, tuple(sorted(key.name.lower() for key in keys))), []).append(each)
    groups = [
        OperationGroup(_merged_name(writes, calls), tuple(each.name for each in calls))
        for (writes, _), calls in by_keys.items()
        if len(calls) > 1
    ]
    return sorted(groups, key=lambda group: (-len(group.operations), group))


def _merged_name(writes: bool, calls: list[Signature]) -> str:
    nouns = Counter(word for each in calls for word in dict.fromkeys(subject_words(each.phrase)))
    shared = [noun for noun, uses in nouns.most_common(1) if uses > len(calls) / 2]
    keys = [key.name for key in (calls[0].inputs[:-1] if writes else calls[0].inputs)]
    return " ".join(["update" if writes else "read", *shared]) + (
        f" by {', '.join(keys[:3])}" if keys else ""
    )


def _symptoms(interface: Interface, thresholds: Thresholds) -> Symptoms:
    symptoms = accessor_symptoms(interface, thresholds)
    return "none" if symptoms == "visible" and not _calls_to_merge(interface) else symptoms


def _describe(case: Case) -> Fault:
    interface, reference = case.interface, case.reference
    operations = len(interface.operations)
    # Accessors that each name their key in their own way still belong together.
    groups = _calls_to_merge(interface) or [
        OperationGroup("read or update the record", tuple(each.name for each in interface.lookups))
    ]
    small = sum(len(group.operations) for group in groups)
    evidence = [
        f"{len(interface.lookups) / operations:.0%} of {operations:,} operations fetch or set by plain keys "
        f"(typical: {reference.typical('lookup_share'):.0%} of {reference.typical('nod'):.0f})"
    ]
    if single := len(interface.attribute_accessors):
        typical = reference.typical("attribute_share")
        evidence.append(f"{single / operations:.0%} move a single value (typical: {typical:.0%})")
    return Fault(
        interface.main_port_type.place,
        f"{owner(interface)} has {small:,} small operations where {counted(len(groups), 'call')} would do",
        subject="",
        evidence=tuple(evidence),
        groups=tuple(groups),
    )


ANTIPATTERN = Antipattern(
    Rule(
        "chatty",
        "warning",
        __doc__ or "",
        "Merge the calls that take the same keys into one that exchanges the whole record.",
        when_detected(_describe),
        THRESHOLDS,
    ),
    _symptoms,
)
