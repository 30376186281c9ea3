"""One service does many unrelated jobs.

## Why it matters

Every client depends on the whole of it. A change to payroll makes the shop's clients regenerate their stubs,
an outage in one part takes down the rest, and no team can own it.

The symptoms are many operations, which fall into several groups by their names, parameters and types, with
no group holding most of them. Dozens of operations in one port type, in three or more groups, are a
textbook case.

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

from wsap_metrics.interface import Interface
from wsap_metrics.interface_metrics import INTERFACE_METRICS
from wsap_metrics.subjects import SMALLEST_SUBJECT
from wsap_rules.antipatterns.antipattern import Antipattern, Thresholds, owner, when_detected
from wsap_rules.rule import Case, Fault, OperationGroup, Rule
from wsap_rules.verdict import Symptoms


def _symptoms(interface: Interface, thresholds: Thresholds) -> Symptoms:
    operations = interface.operations
    if len(operations) < max(1, thresholds["min-operations"]):
        return "none"
    sizes = [len(subject.operations) for subject in interface.subjects]
    if len(sizes) < 2 or sizes[0] > thresholds["max-subject-share"] * len(operations):
        return "none"
    substantial = sum(size >= SMALLEST_SUBJECT for size in sizes)
    # The accessors of one record have a noun each, and that makes them no less related.
    if len(interface.attribute_accessors) > len(operations) / 2:
        return "visible" if substantial > 1 else "none"
    together = sum(each.port_type is interface.main_port_type for each in operations)
    scattered = sizes[0] <= len(operations) / 4
    if together >= thresholds["textbook-operations"] and (substantial > 2 or scattered):
        return "textbook"
    return "visible" if substantial > 1 or scattered else "none"


def _describe(case: Case) -> Fault:
    interface, reference = case.interface, case.reference
    operations = len(interface.operations)
    cohesion = INTERFACE_METRICS["vocabulary_cohesion"](interface)
    typical = reference.typical("vocabulary_cohesion")
    groups = [
        OperationGroup(subject.name, tuple(each.name for each in subject.operations))
        for subject in interface.subjects
    ]
    grouped = {name for group in groups for name in group.operations}
    if others := tuple(each.name for each in interface.operations if each.name not in grouped):
        groups.append(OperationGroup("(others)", others))
    return Fault(
        interface.main_port_type.place,
        f"{owner(interface)} has {operations:,} operations that serve "
        f"{len(interface.subjects)} unrelated purposes",
        subject="",
        evidence=(
            f"{operations:,} operations: more than {reference.percent_below('nod', operations)}% of the "
            f"reference services (typical: {reference.typical('nod'):.0f})",
            f"cohesion of their names {cohesion:.2f} (typical: {typical:.2f})",
        ),
        groups=tuple(groups),
    )


ANTIPATTERN = Antipattern(
    Rule(
        "god-object",
        "warning",
        __doc__ or "",
        "Split it into one service for each group of operations that share a subject.",
        when_detected(_describe),
        {"min-operations": 13, "textbook-operations": 24, "max-subject-share": 0.5},
    ),
    _symptoms,
)
