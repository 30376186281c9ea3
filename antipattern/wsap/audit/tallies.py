"""Counts over the estate, which the page and report.json share."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from wsap.audit.measures import METRICS
from wsap.audit.service import AuditedService
from wsap_rules.antipatterns import ANTIPATTERNS


class Tally(NamedTuple):
    """Some services, each counted by its gravest finding. Info findings leave a service good."""

    name: str
    services: int
    error: int
    warning: int
    good: int

    @property
    def faulty(self) -> int:
        return self.error + self.warning


class RuleTally(NamedTuple):
    """The services that break a rule, each counted by its gravest finding of that rule."""

    rule: str
    services: int
    error: int
    warning: int
    info: int


class AntipatternTally(NamedTuple):
    rule: str
    services: int
    # Detected, but left out by the baseline, a comment or the choice of rules.
    silenced: int
    # Not judged, because an import is missing.
    held_back: int
    # Not detected, but likely or with a note.
    advice: int
    # Detected, but another rule reports the cause.
    covered: int


def tally(name: str, services: Sequence[AuditedService]) -> Tally:
    conditions = Counter(service.condition for service in services)
    return Tally(name, len(services), conditions["error"], conditions["warning"], conditions["good"])


def tally_by(services: Sequence[AuditedService], key: Callable[[AuditedService], str]) -> list[Tally]:
    """The group with the most faulty services comes first. Of equals, that with the earliest service."""
    groups: dict[str, list[AuditedService]] = {}
    for service in services:
        groups.setdefault(key(service), []).append(service)
    tallies = (tally(name, members) for name, members in groups.items())
    return sorted(tallies, key=lambda group: -group.faulty)


def tally_rules(services: Sequence[AuditedService]) -> list[RuleTally]:
    """Rules with errors, then those with warnings, then the rest."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for service in services:
        for rule, finding in service.rules.items():
            counts[rule][finding.severity] += 1
    tallies = (
        RuleTally(rule, count.total(), count["error"], count["warning"], count["info"])
        for rule, count in counts.items()
    )
    return sorted(tallies, key=lambda rule: (-rule.error, -rule.warning, -rule.info, rule.rule))


def tally_flags(services: Sequence[AuditedService]) -> Counter[str]:
    return Counter(flag for service in services for flag in service.flags)


def tally_antipatterns(services: Sequence[AuditedService]) -> dict[str, AntipatternTally]:
    misses = Counter(miss for service in services for miss in service.near_misses)
    tallies = {}
    for label, antipattern in ANTIPATTERNS.items():
        rule = antipattern.rule.name
        tallies[label] = AntipatternTally(
            rule,
            services=sum(rule in service.rules for service in services),
            silenced=misses[rule, "silenced"],
            held_back=misses[rule, "held-back"],
            advice=misses[rule, "advice"],
            covered=misses[rule, "covered"],
        )
    return tallies


class Spread:
    """How each metric is spread over the services that have operations."""

    def __init__(self, services: Sequence[AuditedService]) -> None:
        measured = [service.metrics for service in services if service.metrics]
        self._values = {name: sorted(metrics[name] for metrics in measured) for name in METRICS if measured}
        self.medians = {name: round(median(values), 4) for name, values in self._values.items()}

    def share_below(self, metric: str, value: float) -> float:
        """Of the other services."""
        values = self._values[metric]
        return bisect_left(values, value) / max(1, len(values) - 1)
