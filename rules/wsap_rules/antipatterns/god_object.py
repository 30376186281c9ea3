"""One service does many unrelated jobs.

## Why it matters

Every client depends on the whole of it. A change to payroll makes the shop's clients regenerate their stubs,
an outage in one part takes down the rest, and no team can own it.

The symptoms are many operations in one port type, which fall into several groups by their nouns and by the
fields and types that they exchange, with no group, noun or record common to most of them. Dozens of operations
in groups that share very little are a textbook case. Short of that, a service whose operations mostly take one
key gets only advice.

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

from wsap_metrics.interface.grouping import SMALLEST_SUBJECT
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
from wsap_rules.verdict import Symptoms

_FEWEST_SUBJECTS = 3
# In a large service, or beside subjects that are clearly distinct, the main one may be this much larger.
_MAIN_SUBJECT_ALLOWANCE = 1.25
_VISIBLE_SEPARATION = 0.65
# The more groups there are, the more they share by chance.
_VISIBLE_SEPARATION_IF_LARGE = 0.55
_TEXTBOOK_SEPARATION = 0.85
# With a main subject, only groups that share next to nothing make a textbook case.
_FULL_SEPARATION = 0.97
# At this many times the textbook size, the groups are so many that they always share some types.
_HUGE = 2
_COMMON_KEY_SHARE = 0.7


def _symptoms(port_type: PortTypeView, thresholds: Thresholds) -> Symptoms:
    tasks = len(port_type.tasks)
    if tasks < max(1, thresholds["min-operations"]):
        return "none"
    # Grouping is the costly step, so these come first.
    if port_type.focus > thresholds["max-subject-share"] * _MAIN_SUBJECT_ALLOWANCE or port_type.is_generic:
        return "none"
    subjects = port_type.subjects
    is_large = tasks >= thresholds["textbook-operations"]
    is_distinct = subjects.separation >= _TEXTBOOK_SEPARATION
    main_share = max(port_type.focus, 1 - subjects.outside_largest / tasks)
    allowance = _MAIN_SUBJECT_ALLOWANCE if is_large or is_distinct else 1
    several = sum(len(group) >= SMALLEST_SUBJECT for group in subjects.groups) >= _FEWEST_SUBJECTS
    # Names that say nothing share no subject either, but that is another fault.
    scattered = is_large and len(port_type.unclear.meaningless) < tasks / 2
    if main_share > thresholds["max-subject-share"] * allowance or not (several or scattered):
        return "none"
    is_huge = tasks >= _HUGE * thresholds["textbook-operations"]
    if main_share <= thresholds["max-subject-share"] and (is_huge or (is_large and is_distinct)):
        return "textbook"
    if is_large and subjects.separation >= _FULL_SEPARATION:
        return "textbook"
    least = _VISIBLE_SEPARATION_IF_LARGE if is_large else _VISIBLE_SEPARATION
    return "visible" if subjects.separation >= least else "none"


def _describe(port_type: PortTypeView, context: RuleContext) -> Violation:
    operations, reference = len(port_type.operations), context.reference
    groups = [
        OperationGroup(group.name, tuple(operation.name for operation in group.operations))
        for group in port_type.groups
    ]
    purposes = len(groups) if len(port_type.subjects.loners) < len(port_type.tasks) / 2 else "many"
    evidence = [
        f"{operations:,} operations: more than {reference.percent_below('nod', operations)}% of the "
        f"reference services (typical: {reference.typical('nod'):.0f})"
    ]
    if port_type.subjects.groups and port_type.subjects.separation >= _VISIBLE_SEPARATION:
        evidence.append(
            f"{port_type.subjects.separation:.0%} of the nouns, fields and types that they share stay within a group"
        )
    if housekeeping := tuple(call.name for call in port_type.housekeeping):
        groups.append(OperationGroup("housekeeping", housekeeping))
        evidence.append(f"every part needs {listed(housekeeping)}")
    # One key that most operations take may be what they are all about, and a split would then part it.
    is_doubtful = (
        port_type.key_focus > _COMMON_KEY_SHARE and _symptoms(port_type, context.options) == "visible"
    )
    if is_doubtful:
        evidence.append(f"but {port_type.key_focus:.0%} of them take the same key")
    return Violation(
        port_type.place,
        f"{port_type.name} has {operations:,} operations that serve {purposes} unrelated purposes",
        subject="",
        evidence=tuple(evidence),
        groups=tuple(groups),
        severity="info" if is_doubtful else None,
        size=operations,
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    yield from violations(context, _symptoms, _describe)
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
    in_any_port_type(_symptoms),
)
