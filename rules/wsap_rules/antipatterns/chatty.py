"""One task takes many small calls.

## Why it matters

Each call pays for a round trip, an envelope and a check of credentials, and what a client pieces together
from several calls may have changed between them.

The symptoms are `min-operations` operations or more that take the same keys and each move one value or one
section of a record, a `min-share` of operations that fetch or set data by plain keys, or `textbook-accessors`
accessors in all. Accessors are known by their shapes, in any language. That includes those named by a noun alone,
those that take a list of keys, and state that is set piece by piece before it is run.

Where accessors take the same keys, the finding has the merged operation, to paste beside the old ones. Lookups
that share no key, and alternatives such as `GetChartUrl` and `GetChartBinary`, leave nothing to merge.

## Bad

```xml
<message name="Key"><part name="flightNumber" type="xsd:string"/></message>
<message name="Value"><part name="value" type="xsd:string"/></message>
<portType name="Flights">
  <operation name="getOrigin"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getDestination"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getGate"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getTerminal"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getStatus"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getDelay"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getCarrier"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getAircraft"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getDeparture"><input message="tns:Key"/><output message="tns:Value"/></operation>
  <operation name="getArrival"><input message="tns:Key"/><output message="tns:Value"/></operation>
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

from collections.abc import Iterator

from wsap_metrics.interface.port_types import PortTypeView
from wsap_rules.antipatterns.accessors import ACCESSOR_OPTIONS, has_many_accessors, is_habit
from wsap_rules.antipatterns.antipattern import Antipattern, Thresholds, in_any_port_type, violations
from wsap_rules.phrases import counted, listed
from wsap_rules.rule import OperationGroup, Rule, RuleContext, Violation


def _strength(port_type: PortTypeView, thresholds: Thresholds) -> float:
    with_one_key = max(port_type.longest_merge, len(port_type.sections))
    has_symptoms = (
        with_one_key >= max(2, thresholds["min-operations"])
        or has_many_accessors(port_type, thresholds)
        or is_habit(len(port_type.data_calls), port_type, thresholds)
    )
    return max(len(port_type.accessors), with_one_key, 1) if has_symptoms else 0


def _describe(port_type: PortTypeView, context: RuleContext) -> Violation:
    if port_type.merges and port_type.mergeable >= len(port_type.sections) / 2:
        return _describe_merges(port_type, context)
    if len(port_type.accessors) > len(port_type.sections):
        accessors = [accessor.call.name for accessor in port_type.accessors]
        return Violation(
            port_type.place,
            f"{port_type.name} has {counted(len(accessors), 'operation')} for single values",
            subject="",
            evidence=(listed(accessors),),
            advice="Offer calls that exchange whole records, or that take a list of keys.",
            size=len(accessors),
        )
    if len(port_type.sections) > 1:
        lookups = port_type.sections
        keys = f", all by {listed(key.name for key in lookups[0].keys)}"
    else:
        lookups, keys = [data for data in port_type.data_calls if not data.writes], ""
    return Violation(
        port_type.place,
        f"{port_type.name} gives its data in {counted(len(lookups), 'separate lookup')}{keys}",
        subject="",
        evidence=(listed(data.call.name for data in lookups),),
        advice="If clients often call several of them in a row, offer one call that answers for all.",
        size=len(lookups),
    )


def _describe_merges(port_type: PortTypeView, context: RuleContext) -> Violation:
    # Few scans get this far, so the others do not load it.
    from wsap_rules.antipatterns.merged_operations import merged_names, merged_operations

    merges = port_type.merges
    names = merged_names(port_type)
    merged = [accessor.call.name for merge in merges for accessor in merge.accessors]
    evidence = [f"each moves a single value: {listed(merged, 3)}"]
    if others := len(port_type.accessors) - len(merged):
        evidence.append(f"no merge was found for {counted(others, 'other such operation')}")
    return Violation(
        port_type.place,
        f"{port_type.name} has {port_type.mergeable:,} small operations where {counted(len(merges), 'call')} would do",
        subject="",
        evidence=tuple(evidence),
        groups=tuple(
            OperationGroup(name, tuple(accessor.call.name for accessor in merge.accessors))
            for name, merge in zip(names, merges, strict=True)
        ),
        size=len(port_type.accessors),
        snippet=merged_operations(context.contract, dict(zip(names, merges, strict=True))),
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    return violations(context, _strength, _describe)


ANTIPATTERN = Antipattern(
    Rule(
        "chatty",
        "warning",
        __doc__ or "",
        "Merge the calls that take the same keys into one that exchanges the whole record.",
        _check,
        ACCESSOR_OPTIONS,
    ),
    in_any_port_type(_strength),
)
