"""What `ambiguous` reports, so that one cause gives one finding."""

from wsap_metrics.interface.port_types import PortTypeView
from wsap_rules.rule import RuleContext


def reported_as_ambiguous(context: RuleContext) -> set[PortTypeView]:
    """The port types that get a warning for their names."""
    warned = {found.place for found in context.violations_of("ambiguous") if found.severity != "info"}
    return {port_type for port_type in context.interface.port_types if port_type.place in warned}
