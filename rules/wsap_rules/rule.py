"""What a rule is, what it is given, and what it finds."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from wsap_metrics.contract import Contract
from wsap_metrics.interface import Interface
from wsap_metrics.source import Directive, Place
from wsap_rules.verdict import NO_REFERENCE, Reference, Verdict

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class OperationGroup(NamedTuple):
    """Operations that belong together, in a proposed split or merge."""

    name: str
    operations: tuple[str, ...]


class Fault(NamedTuple):
    """One occurrence. A scan folds those of one rule, file and `topic` into one finding."""

    place: Place | Directive
    # One line that names what is wrong.
    message: str
    # What is at fault, by local names, such as "Orders/cancel". Baselines know a fault by it, so it holds
    # no line, count, path or namespace.
    subject: str
    evidence: tuple[str, ...] = ()
    # In place of the rule's own.
    advice: str | None = None
    severity: Severity | None = None
    topic: str = ""
    groups: tuple[OperationGroup, ...] = ()


class Case(NamedTuple):
    """All that a rule may look at."""

    contract: Contract
    interface: Interface
    # This rule's thresholds, with the user's values in place of its defaults.
    thresholds: Mapping[str, float]
    # For the rule of a learned anti-pattern.
    verdict: Verdict | None = None
    reference: Reference = NO_REFERENCE


class Rule(NamedTuple):
    name: str
    severity: Severity
    # Markdown: a one-line summary, then "## Why it matters", "## Bad" and "## Good". See manual.py.
    manual: str
    advice: str
    check: Callable[[Case], Iterable[Fault]]
    thresholds: Mapping[str, float] = MappingProxyType({})
    opt_in: bool = False

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]
