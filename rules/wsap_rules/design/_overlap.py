"""What `ambiguous` reports, so that one cause gives one finding."""

from wsap_metrics.interface.unclear import UnclearNames
from wsap_rules.rule import RuleContext


def reported_as_ambiguous(context: RuleContext) -> UnclearNames | None:
    """The unclear names of the worst port type, if the contract gets a warning for them."""
    verdict = context.verdicts.get("ambiguous")
    if not (verdict and verdict.detected and context.interface.port_types):
        return None
    worst = max(
        context.interface.port_types, key=lambda view: view.unclear.obscurity / max(len(view.tasks), 1)
    )
    return worst.unclear
