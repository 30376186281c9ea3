"""What the audit knows of one contract that could be read."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from wsap.audit.measures import Measures
from wsap.audit.priority import ANTIPATTERN_RULES, Priority
from wsap.domain import Assignment
from wsap.scanning.results import ContractReport, Finding
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.rule_set import RuleSet

if TYPE_CHECKING:
    from wsap.clustering import Placement
    from wsap.trust import TrustScore

Condition = Literal["error", "warning", "good"]
# The kinds of finding that the first screen counts, and that the table can be filtered by.
Flag = Literal["invalid", "house-rules", "fixable"]
# Why a service is not counted as a case of an anti-pattern, though it is not clear of it either.
Standing = Literal["advice", "silenced", "covered", "held-back"]
CONVENTION_FAMILIES = ("conventions", "house-rules")


@dataclass(frozen=True)
class AuditedService:
    rank: int
    report: ContractReport
    # From the audited folder. `report.path` is as the user wrote it.
    path: str
    folder: str
    priority: Priority
    measures: Measures
    flags: dict[Flag, Finding]
    domain: Assignment
    placement: "Placement | None"
    trust: "TrustScore | None"

    @property
    def name(self) -> str:
        return self.report.name or os.path.basename(self.report.path)

    @property
    def metrics(self) -> dict[str, float]:
        return self.measures.metrics

    @cached_property
    def severities(self) -> Counter[str]:
        return Counter(finding.severity for finding in self.report.findings)

    @cached_property
    def rules(self) -> dict[str, Finding]:
        """The rules that it breaks, each with its gravest finding. Every count of a rule starts here.

        Of an anti-pattern, only a detected case counts: a likely one, or a note, is just advice.
        """
        detected = {
            ANTIPATTERNS[label].rule.name
            for label, verdict in self.report.antipatterns.items()
            if verdict.detected
        }
        gravest: dict[str, Finding] = {}
        for finding in self.report.findings:
            if finding.rule not in ANTIPATTERN_RULES or (finding.rule in detected and not _is_note(finding)):
                gravest.setdefault(finding.rule, finding)
        return gravest

    @cached_property
    def near_misses(self) -> dict[tuple[str, Standing], str]:
        """By the anti-patterns' rules, with the reason."""
        report = self.report
        misses: dict[tuple[str, Standing], str] = {}
        for label, verdict in report.antipatterns.items():
            rule = ANTIPATTERNS[label].rule.name
            if rule in self.rules:
                continue
            if advice := next((finding for finding in report.findings if finding.rule == rule), None):
                misses[rule, "advice"] = advice.message
            if rule in report.held_back:
                misses[rule, "held-back"] = f"Not judged, since an import is missing. {self.lack}"
            elif verdict.detected and label not in report.selected_labels:
                misses[rule, "silenced"] = "Detected, but the rule is not selected for it."
            elif verdict.detected and any(hidden.rule == rule for hidden in report.hidden_violations):
                misses[rule, "silenced"] = "Detected, but the baseline or a comment hides it."
            elif verdict.detected and rule == "data-service":
                misses[rule, "covered"] = "Detected, but the cause is its accessors, which chatty reports."
        return misses

    @property
    def lack(self) -> str:
        """What is missing, if a finding says so."""
        return self.rules["missing-import"].message if "missing-import" in self.rules else ""

    @property
    def probabilities(self) -> dict[str, float | None]:
        """None where a verdict is held back, or where there are no operations to judge."""
        return {
            label: verdict.probability if self.report.operations and not verdict.held_back else None
            for label, verdict in self.report.antipatterns.items()
        }

    @property
    def condition(self) -> Condition:
        if self.severities["error"]:
            return "error"
        return "warning" if self.severities["warning"] else "good"


def _is_note(finding: Finding) -> bool:
    """A case of an anti-pattern has a size, or is the contract's first and so has no subject."""
    return all(violation.subject and violation.size is None for violation in finding.violations)


def flags_of(report: ContractReport, rules: RuleSet) -> dict[Flag, Finding]:
    """Each with the gravest finding that raises it."""
    families = {rule: rules.family_of(rule) for rule in {finding.rule for finding in report.findings}}
    flags: dict[Flag, Finding] = {}
    for finding in report.findings:
        # A contract with an import missing may be valid. So is one for whose warnings a team chose `error`.
        if (
            families[finding.rule] == "correctness"
            and finding.severity == rules[finding.rule].severity == "error"
            and finding.rule != "missing-import"
        ):
            flags.setdefault("invalid", finding)
        if families[finding.rule] in CONVENTION_FAMILIES:
            flags.setdefault("house-rules", finding)
        if finding.fixes:
            flags.setdefault("fixable", finding)
    return flags
