"""One service does many unrelated jobs.

## Why it matters

Every client depends on the whole of it. A change to payroll makes the shop's clients regenerate their stubs,
an outage in one part takes down the rest, and no team can own it.

The symptoms are `min-operations` operations or more in one port type, with no noun, record or key common to much
more than `max-subject-share` of them. From twice `textbook-operations`, size alone is a symptom. Variants of one
job, one session on one handle and one record with many accessors are large without being god objects.

Housekeeping, such as `ping`, `login` or a poll for a result, is no subject: every part of a split needs it.
A generic API, with `add`, `get` and `search` for records of any kind, has no split by subject and gets a note.

## Bad

```xml
<portType name="Company">
  <operation name="CreateOrder"/> <operation name="AmendOrder"/> <operation name="CancelOrder"/>
  <operation name="ApproveOrder"/> <operation name="ListOrders"/> <operation name="ArchiveOrder"/>
  <operation name="RunPayroll"/> <operation name="ClosePayroll"/> <operation name="ApprovePayroll"/>
  <operation name="ReopenPayroll"/> <operation name="ExportPayroll"/> <operation name="VerifyPayroll"/>
  <operation name="RegisterVehicle"/> <operation name="ReserveVehicle"/>
  <operation name="ReleaseVehicle"/> <operation name="FindVehicle"/> <operation name="LockVehicle"/>
  <operation name="UnlockVehicle"/> <operation name="PublishNewsletter"/>
  <operation name="SendNewsletter"/> <operation name="EditNewsletter"/>
  <operation name="CopyNewsletter"/> <operation name="SuspendNewsletter"/>
  <operation name="ResumeNewsletter"/>
</portType>
```

## Good

One contract for each subject.

```xml
<portType name="Orders">
  <operation name="CreateOrder"/> <operation name="AmendOrder"/> <operation name="CancelOrder"/>
  <operation name="ApproveOrder"/> <operation name="ListOrders"/> <operation name="ArchiveOrder"/>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.interface.port_types import PortTypeView
from wsap_rules import options
from wsap_rules.antipatterns.antipattern import (
    PROBABILITY,
    Antipattern,
    Thresholds,
    in_any_port_type,
    violations,
)
from wsap_rules.phrases import listed
from wsap_rules.rule import OperationGroup, Rule, RuleContext, Violation

# Beside subjects that are clearly distinct, the main one may be this much larger.
_MAIN_SUBJECT_ALLOWANCE = 1.25
# Below this, what the groups share tells the owner nothing.
_VISIBLE_SEPARATION = 0.65


def _strength(port_type: PortTypeView, thresholds: Thresholds) -> float:
    tasks = len(port_type.tasks)
    if tasks < max(1, thresholds["min-operations"]):
        return 0
    is_huge = tasks >= 2 * thresholds["textbook-operations"]
    is_focused = port_type.focus > thresholds["max-subject-share"] * _MAIN_SUBJECT_ALLOWANCE
    return 0 if (is_focused and not is_huge) or port_type.is_generic else tasks


def _describe(port_type: PortTypeView, context: RuleContext) -> Violation:
    operations, reference = len(port_type.operations), context.reference
    groups = [
        OperationGroup(group.name, tuple(operation.name for operation in group.operations))
        for group in port_type.groups
    ]
    is_divided = len(groups) > 1 and len(port_type.subjects.loners) < len(port_type.tasks) / 2
    purposes = len(groups) if is_divided else "many"
    serve = "serve" if context.verdict and context.verdict.detected else "may serve"
    evidence = [
        f"{operations:,} operations: more than {reference.percent_below('nod', operations)}% of the "
        f"reference services (typical: {reference.typical('nod'):.0f})"
    ]
    # The proposed parts may join or divide the subjects, of which alone the separation is known.
    if len(port_type.subjects.groups) == len(groups) and port_type.subjects.separation >= _VISIBLE_SEPARATION:
        evidence.append(
            f"{port_type.subjects.separation:.0%} of the nouns, fields and types that they share stay within a group"
        )
    if housekeeping := tuple(call.name for call in port_type.housekeeping):
        groups.append(OperationGroup("housekeeping", housekeeping))
        evidence.append(f"every part needs {listed(housekeeping)}")
    # The rpc style may need hardly any, which is no reason to split.
    if (classes := context.class_metrics.get("classes", 0)) > operations:
        evidence.append(f"a Java client must generate {classes:,} classes to call any one of them")
    return Violation(
        port_type.place,
        f"{port_type.name} has {operations:,} operations that {serve} {purposes} unrelated purposes",
        subject="",
        evidence=tuple(evidence),
        groups=tuple(groups),
        size=operations,
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    yield from violations(context, _strength, _describe)
    for port_type in context.interface.port_types:
        if len(port_type.tasks) >= max(1, context.options["min-operations"]) and port_type.is_generic:
            yield Violation(
                port_type.place,
                f"{port_type.name} is a generic API, so its {len(port_type.operations):,} operations have no "
                "split by subject",
                subject=f"{port_type.name} is generic",
                evidence=("the same operations serve records of every kind",),
                advice="If clients need only some kinds of record, offer them typed operations for those.",
                severity="info",
                topic="generic",
            )


ANTIPATTERN = Antipattern(
    Rule(
        "god-object",
        "warning",
        __doc__ or "",
        "Split it into one service for each group. `wsap split FILE --output DIR` writes them.",
        _check,
        {
            "min-operations": options.number(13),
            "textbook-operations": options.number(24),
            "max-subject-share": options.share(0.5),
            PROBABILITY: options.share(None),
        },
    ),
    in_any_port_type(_strength),
)
