"""The names do not say what the service does.

## Why it matters

Names are all that generated code and service registries show. A client's author has to guess what `doIt`
does and what goes in `arg0`, and a wrong guess compiles.

The symptoms are a `min-share` of operations with any of these:

- a name of generic words, a bare code or a private abbreviation;
- plain inputs named like `arg0`, or clipped like `pTB`;
- an input that could hold anything, as in `process(xml)` or `execute(command)`;
- a twin that differs only by a number, as `Send2` does, or by one word inside a long name. A number that is
  part of a term, as in `ISBN10` and `ISBN13`, makes no twin.

A few slips are advice, which leaves out what `versioned-operation` and `tunnelled-document` report. If a schema
is missing, the verdict stands only when a `textbook-share` of the operations' own names say nothing.

A port type's name speaks for its only operation, so `invoke` in `TicketRefund` is clear. No dictionary is
consulted, so a clear name in any language passes. List your own terms under `clear` in `[vocabulary]`.

## Bad

```xml
<portType name="Gateway">
  <operation name="doIt"/> <operation name="op2"/> <operation name="TX0042"/>
  <operation name="process"/>
</portType>
```

## Good

```xml
<portType name="Invoicing">
  <operation name="IssueInvoice"/> <operation name="CancelInvoice"/> <operation name="SendReminder"/>
  <operation name="RecordPayment"/>
</portType>
```
"""

from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.payloads import type_name
from wsap_metrics.interface.port_types import PortTypeView
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.interface.unclear import UnclearNames
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.meanings import DOCUMENTS, text_meaning, versions
from wsap_rules import options
from wsap_rules.antipatterns.antipattern import (
    PROBABILITY,
    Antipattern,
    Thresholds,
    in_any_port_type,
    operations_of,
    violations,
)
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

_MOST_EXAMPLES = 3
_MOST_INPUTS_SHOWN = 3


def _strength(port_type: PortTypeView, thresholds: Thresholds) -> float:
    unclear, tasks = port_type.unclear, len(port_type.tasks)
    # One poor name is a slip, unless there is no other.
    if len(unclear.affected) < max(min(2, tasks), 1, thresholds["min-share"] * tasks):
        return 0
    return max(unclear.obscurity, 1) / tasks


def _operations_say_nothing(port_type: PortTypeView, thresholds: Thresholds) -> bool:
    meaningless, tasks = len(port_type.unclear.generic + port_type.unclear.codes), len(port_type.tasks)
    return meaningless >= max(min(2, tasks), 1, thresholds["textbook-share"] * tasks)


def _shows_in_names(interface: Interface, thresholds: Thresholds) -> bool:
    return any(_operations_say_nothing(port_type, thresholds) for port_type in interface.port_types)


def _causes(unclear: UnclearNames) -> tuple[str, ...]:
    """The one that affects most operations comes first. A name, or a list of inputs, is blamed only once."""
    placeholders: dict[str, list[str]] = {}
    for call, key in unclear.placeholders:
        placeholders.setdefault(call.name, []).append(key.name)
    twins = sorted((unclear.twins | unclear.lookalikes).items())
    of_names = {
        "named with only generic words": {call.name: call.name for call in unclear.generic},
        "named with a bare code": {call.name: call.name for call in unclear.codes},
        "hard to tell apart": {name: f"{name} / {other}" for name, other in twins},
        "named with abbreviations": {call.name: call.name for call in unclear.clipped_names},
    }
    of_inputs = {
        "inputs that say nothing": {name: _with_inputs(name, keys) for name, keys in placeholders.items()},
        "inputs that could hold anything": _written_out(unclear.opaque),
        "abbreviated inputs": _written_out(unclear.clipped_inputs),
    }
    causes = [*_first_causes(of_names), *_first_causes(of_inputs)]
    causes.sort(key=lambda cause: -len(cause[1]))
    return tuple(f"{cause}: {listed(examples, _MOST_EXAMPLES)}" for cause, examples in causes)


def _first_causes(causes: dict[str, dict[str, str]]) -> Iterator[tuple[str, list[str]]]:
    """Each cause with its examples, which are given by operation, but for those of an earlier cause."""
    blamed: set[str] = set()
    for cause, by_operation in causes.items():
        if examples := [example for name, example in by_operation.items() if name not in blamed]:
            yield cause, examples
        blamed.update(by_operation)


def _written_out(calls: list[Call]) -> dict[str, str]:
    return {
        call.name: _with_inputs(call.name, [key.name for key in call.payload.business_inputs])
        for call in calls
    }


def _with_inputs(operation: str, inputs: list[str]) -> str:
    distinct = list(dict.fromkeys(inputs))
    if len(distinct) > _MOST_INPUTS_SHOWN:
        distinct[_MOST_INPUTS_SHOWN:] = ["..."]
    return f"{operation}({', '.join(distinct)})"


def _describe(port_type: PortTypeView, context: RuleContext) -> Violation:
    is_warning = context.verdict and context.verdict.detected
    return _violation(port_type, port_type.unclear if is_warning else _for_advice(port_type, context))


def _for_advice(port_type: PortTypeView, context: RuleContext) -> UnclearNames:
    """Without what `versioned-operation` and `tunnelled-document` report, since they give better advice."""
    unclear, vocabulary = port_type.unclear, context.interface.vocabulary
    versioned = versions([call.name for call in port_type.calls], vocabulary) if unclear.twins else {}

    def without_documents(calls: list[Call]) -> list[Call]:
        def is_document(key: Parameter) -> bool:
            return type_name(key) == "string" and text_meaning(key.name, vocabulary) in DOCUMENTS

        return [call for call in calls if not any(map(is_document, call.payload.inputs))]

    return replace(
        unclear,
        twins={name: first for name, first in unclear.twins.items() if name not in versioned},
        opaque=without_documents(unclear.opaque),
        tunnels=without_documents(unclear.tunnels),
    )


def _violation(port_type: PortTypeView, unclear: UnclearNames) -> Violation:
    affected = unclear.affected
    which = operations_of(port_type, sum(call.name in affected for call in port_type.tasks))
    return Violation(
        port_type.place,
        f"Unclear names hide the purpose of {which}",
        subject="",
        evidence=_causes(unclear),
        size=len(affected),
    )


def _check(context: RuleContext) -> Iterator[Violation]:
    reported = list(violations(context, _strength, _describe))
    yield from (violation for violation in reported if violation.size)
    if not context.verdict or context.verdict.held_back:
        return
    places = {violation.place for violation in reported}
    for port_type in context.interface.port_types:
        unclear = _for_advice(port_type, context)
        if (unclear.hidden or unclear.twins) and port_type.place not in places:
            slips = _violation(port_type, unclear)
            yield slips._replace(
                subject=f"slips in {port_type.name}", severity="info", topic="slips", size=None
            )


ANTIPATTERN = Antipattern(
    Rule(
        "ambiguous",
        "warning",
        __doc__ or "",
        "Rename in the domain's terms: a verb and its object for an operation, and a noun for an input.",
        _check,
        {
            "min-share": options.share(0.2),
            "textbook-share": options.share(0.3),
            PROBABILITY: options.share(None),
        },
    ),
    in_any_port_type(_strength),
    _shows_in_names,
)
