"""What the audit knows of one contract that could be read."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from wsap.audit.measures import Measures
from wsap.audit.priority import Priority
from wsap.domain import Assignment
from wsap.scanning.results import ContractReport
from wsap_rules.rule_set import RuleSet

if TYPE_CHECKING:
    from wsap.clustering import Placement
    from wsap.trust import TrustScore

Condition = Literal["error", "warning", "good"]
# The kinds of finding that the first screen counts, and that the table can be filtered by.
Flag = Literal["invalid", "house-rules", "fixable"]


@dataclass(frozen=True)
class AuditedService:
    rank: int
    report: ContractReport
    # From the audited folder. `report.path` is as the user wrote it.
    path: str
    folder: str
    priority: Priority
    measures: Measures
    flags: list[Flag]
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
    def rules(self) -> list[str]:
        return list(dict.fromkeys(finding.rule for finding in self.report.findings))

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


def flags_of(report: ContractReport, rules: RuleSet) -> list[Flag]:
    families = {rule: rules.family_of(rule) for rule in {finding.rule for finding in report.findings}}
    flags: list[Flag] = []
    # A contract with an import missing may be valid. So is one for whose warnings a team chose `error`.
    if any(
        families[finding.rule] == "correctness"
        and finding.severity == rules[finding.rule].severity == "error"
        and finding.rule != "missing-import"
        for finding in report.findings
    ):
        flags.append("invalid")
    if {"conventions", "house-rules"}.intersection(families.values()):
        flags.append("house-rules")
    if any(finding.fixes for finding in report.findings):
        flags.append("fixable")
    return flags
