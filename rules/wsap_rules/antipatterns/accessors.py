"""What a data service and a chatty one share: accessors."""

from wsap_metrics.interface.port_types import PortTypeView
from wsap_rules import options
from wsap_rules.antipatterns.antipattern import PROBABILITY, Thresholds

ACCESSOR_OPTIONS = {
    "min-operations": options.number(5),
    "min-share": options.share(0.6),
    "textbook-accessors": options.number(10),
    PROBABILITY: options.share(None),
}


def is_habit(calls: int, port_type: PortTypeView, thresholds: Thresholds) -> bool:
    """Whether so many calls are most of a port type that is large enough to judge."""
    tasks = len(port_type.tasks)
    return tasks >= thresholds["min-operations"] and calls >= max(1, thresholds["min-share"] * tasks)


def has_many_accessors(port_type: PortTypeView, thresholds: Thresholds) -> bool:
    return len(port_type.accessors) >= max(1, thresholds["textbook-accessors"])
