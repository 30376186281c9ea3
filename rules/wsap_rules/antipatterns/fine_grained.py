"""The service is too small to be of use alone.

## Why it matters

It is a fragment of one concept, so a client needs its siblings too: several endpoints, several sets of stubs
and several releases for one job.

Having few operations is not a symptom by itself, since one operation may carry a whole document. The
symptoms are at most `max-operations` operations that each take at most `max-inputs` plain values and give back at
most one, and that do not see one subject through, as `OpenTicket` and `CloseTicket` would. A health check is not
judged.

A contract is judged alone, and one contract cannot show what else its clients need. So the finding is advice.
`merge-candidates` names the services of a run that could become one.

## Bad

```xml
<message name="Request"><part name="faxId" type="xsd:string"/></message>
<message name="Reply"><part name="status" type="xsd:string"/></message>
<portType name="FaxStatus">
  <operation name="CheckStatus"><input message="tns:Request"/><output message="tns:Reply"/></operation>
</portType>
```

## Good

One service covers the concept.

```xml
<portType name="Faxes">
  <operation name="SendFax"/> <operation name="CheckFaxStatus"/>
  <operation name="CancelFax"/> <operation name="ResendFax"/>
</portType>
```
"""

from collections.abc import Iterator

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.fragments import is_slight
from wsap_metrics.interface.payloads import is_scalar
from wsap_metrics.interface.view import Interface
from wsap_rules import options
from wsap_rules.antipatterns.antipattern import PROBABILITY, Antipattern, Thresholds, with_verdict
from wsap_rules.phrases import counted
from wsap_rules.rule import Rule, RuleContext, Violation
from wsap_rules.verdict import Symptoms


def _symptoms(interface: Interface, thresholds: Thresholds) -> Symptoms:
    tasks = interface.tasks
    if not is_slight(tasks, thresholds["max-operations"], thresholds["max-inputs"]) or _is_whole(interface):
        return "none"
    outputs = [output for call in tasks for output in call.payload.outputs]
    exchanges_data = outputs or any(call.payload.inputs for call in tasks)
    return "visible" if exchanges_data and all(map(is_scalar, outputs)) else "none"


def _is_whole(interface: Interface) -> bool:
    """Whether it takes one subject through the steps of its life, as `OpenTicket` and `CloseTicket` do."""
    tasks = interface.tasks
    moving_data = sum(len(port_type.data_calls) for port_type in interface.port_types)
    shared_words = set.intersection(*(set(call.nouns) for call in tasks))
    steps = {call.verb or frozenset(call.words) for call in tasks}
    return bool(shared_words) and len(steps) > 1 and moving_data < len(tasks)


def _written_out(call: Call) -> str:
    result = "".join(f" -> {output.name}" for output in call.payload.outputs)
    return f"{call.name}({', '.join(key.name for key in call.payload.inputs)}){result}"


def _describe(context: RuleContext) -> Violation:
    interface, tasks = context.interface, context.interface.tasks
    operations = counted(len(tasks), "operation")
    aside = ", housekeeping apart" if len(tasks) < len(interface.operations) else ""
    return Violation(
        tasks[0].signature.port_type.place,
        f"{interface.contract.name} is very small: {operations} on plain values{aside}",
        subject="",
        evidence=(
            "; ".join(map(_written_out, tasks[:5])),
            f"a typical service has {counted(round(context.reference.typical('nod')), 'operation')}",
        ),
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    if context.verdict and (context.verdict.detected or context.verdict.likely):
        yield with_verdict(_describe(context), context.verdict)


ANTIPATTERN = Antipattern(
    Rule(
        "fine-grained",
        "info",
        __doc__ or "",
        "If its clients also call other small services of yours, merge them into one that covers the concept.",
        _check,
        {
            "max-operations": options.number(3),
            "max-inputs": options.number(3),
            PROBABILITY: options.share(None),
        },
    ),
    _symptoms,
)
