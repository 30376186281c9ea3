"""What the five learned anti-patterns have in common."""

from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from wsap_metrics.interface.port_types import PortTypeView
from wsap_metrics.interface.view import Interface
from wsap_rules.rule import Rule, RuleContext, Violation
from wsap_rules.verdict import Symptoms, Verdict

Thresholds = Mapping[str, float]
# How strongly a port type shows an anti-pattern's symptoms. Zero if it does not.
Strength = Callable[[PortTypeView, Thresholds], float]
# The option that sets the least probability to report, in place of the model's own threshold.
PROBABILITY = "probability"
# A verdict is about the worst port type, and holds for those that are nearly as bad.
_NEARLY_AS_STRONG = 0.7


class Antipattern(Struct, frozen=True):
    rule: Rule
    symptoms: Callable[[Interface, Thresholds], Symptoms]
    # Whether the operations' names settle it, so that no missing schema could change the verdict.
    shows_in_names: Callable[[Interface, Thresholds], bool] = lambda interface, thresholds: False


def in_any_port_type(strength: Strength) -> Callable[[Interface, Thresholds], Symptoms]:
    return lambda interface, thresholds: (
        "visible" if any(strength(port_type, thresholds) for port_type in interface.port_types) else "none"
    )


def at_fault(interface: Interface, strength: Strength, thresholds: Thresholds) -> list[PortTypeView]:
    strengths = {port_type: strength(port_type, thresholds) for port_type in interface.port_types}
    least = _NEARLY_AS_STRONG * max(strengths.values(), default=0)
    return [port_type for port_type, own in strengths.items() if own and own >= least]


def violations(
    context: RuleContext, strength: Strength, describe: Callable[[PortTypeView, RuleContext], Violation]
) -> Iterator[Violation]:
    """For an anti-pattern that is detected or likely, a violation at each port type that is at fault."""
    verdict = context.verdict
    if not verdict or not (verdict.detected or verdict.likely):
        return
    for position, port_type in enumerate(at_fault(context.interface, strength, context.options)):
        violation = with_verdict(describe(port_type, context), verdict)
        # Baselines know a contract's first violation of an anti-pattern by an empty subject.
        yield violation._replace(subject=port_type.name if position else "", topic=port_type.name)


def operations_of(port_type: PortTypeView, count: int) -> str:
    """`3 of the 8 operations of Shop`, `all 8 operations of Shop`, and so on."""
    total = len(port_type.operations)
    if count < total:
        return f"{count:,} of the {total:,} operations of {port_type.name}"
    whole = {1: "the only operation", 2: "both operations"}.get(total, f"all {total:,} operations")
    return f"{whole} of {port_type.name}"


def with_verdict(violation: Violation, verdict: Verdict) -> Violation:
    """Add the probability to the evidence. A case that is only likely is advice."""
    probability = f"probability {verdict.probability:.2f}"
    if verdict.basis == "definition":
        probability = f"a clear case, though your model gives it {probability}"
    if verdict.detected:
        return violation._replace(evidence=(*violation.evidence, probability))
    doubt = f"{probability}, which falls short of the threshold of {verdict.threshold:.2f}"
    return violation._replace(evidence=(*violation.evidence, doubt), severity="info")
