"""What the page says of a service when it is opened. panel.js lays it out."""

import shlex
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from wsap.audit.changes import ServiceChange
from wsap.audit.duplicates import Twin
from wsap.audit.estate import Audit
from wsap.audit.measures import METRICS
from wsap.audit.outcomes import Outcome
from wsap.audit.paths import below
from wsap.audit.service import AuditedService
from wsap.audit.tallies import Spread
from wsap.scanning.results import Finding
from wsap.scanning.violations import Recorded
from wsap.support.pages import percent
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.phrases import counted

TRUST_WORDS = {"distrust": "unreliable", "null": "neutral", "trust": "reliable"}
OUTCOME_WORDS = {
    "new": "new",
    "grown": "grown",
    "fixed": "fixed",
    "shrunk": "partly fixed",
    "silenced": "hidden",
    "revealed": "no longer hidden",
    "reassessed": "judged differently",
}
_WORDS_SHOWN = 3


class Details:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._spread = Spread(audit.services)
        self._changes = {change.path: change for change in audit.changes.services} if audit.changes else {}

    def of(self, service: AuditedService) -> dict[str, Any]:
        report, faults = service.report, service.priority.faults
        change = self._changes.get(report.path)
        changed = change.findings if change else []
        outcomes = {found.violation: found.outcome for found in changed}
        weightiest_first = [*faults, *(finding for finding in report.findings if finding not in faults)]
        return {
            "facts": self._facts(service),
            "notes": self._notes(service, change),
            "changes": [
                [OUTCOME_WORDS[found.outcome], found.violation.rule, found.description] for found in changed
            ],
            "findings": [
                self._finding(finding, service) | {"change": _mark(finding, outcomes)}
                for finding in weightiest_first
            ],
            "metrics": [self._metric(name, value) for name, value in service.metrics.items()],
            "verdicts": [
                [ANTIPATTERNS[label].rule.name, _verdict(service, label, probability), probability]
                for label, probability in service.probabilities.items()
            ],
        }

    def _facts(self, service: AuditedService) -> list[list[str]]:
        """Each is a title, a value and a remark."""
        audit, priority, domain = self._audit, service.priority, service.domain
        size = counted(service.report.operations, "operation")
        facts = [
            [
                "Priority",
                f"{priority.points:.1f} points",
                "badly designed and unreliable" if priority.urgent else size,
            ],
            ["Domain", domain.domain, _domain_remark(service)],
        ]
        if service.placement and len(audit.clustering.clusters) > 1:
            cluster = audit.clustering.cluster(service.placement.cluster)
            facts.append(["Cluster", str(cluster.number), ", ".join(cluster.words[:_WORDS_SHOWN])])
        if trust := service.trust:
            value = f"{TRUST_WORDS[trust.trust_class]} {trust.trust:.2f}"
            facts.append(["Trust", value, ", ".join(map(str, trust.weaknesses))])
        elif audit.qos:
            facts.append(["Trust", "not measured", ""])
        return facts

    def _notes(self, service: AuditedService, change: ServiceChange | None) -> list[list[str]]:
        """Each is a tone and a text."""
        report, qos = service.report, self._audit.qos
        notes = [["error", str(error)] for error in report.rule_errors]
        if "invalid" in service.flags:
            notes.append(["error", "This contract is not valid, so toolkits may refuse it."])
        if not report.complete:
            notes.append(
                ["warning", "An import is missing, so these results cover only the part that could be read."]
            )
        notes += [["info", event] for event in (change.events if change else ())]
        if report.baselined or report.suppressed:
            hidden = f"{report.baselined:,} in the baseline, and {report.suppressed:,} silenced by comments"
            notes.append(["info", f"Not shown: {hidden}."])
        if qos and service.trust:
            notes.append(["info", f"The QoS table calls it {service.trust.service}. {qos.note}"])
        return notes

    def _finding(self, finding: Finding, service: AuditedService) -> dict[str, Any]:
        path = service.report.path
        advice, command = finding.advice, None
        if finding.fixes:
            command = _command("To mend it", "scan", path, "--fix")
        elif finding.rule == "god-object" and finding.groups:
            command = _command("To split it", "split", path, "--output", f"{PurePosixPath(path).stem}-parts")
        elif finding.rule == "duplicated-service" and (twin := self._audit.twins.get(path)) and twin.of:
            advice = _advice_on_twin(twin, self._audit.by_path[twin.of].path) or advice
            command = _command("To compare them", "diff", twin.of, path)
        groups, shared = finding.groups, None
        # What every part needs is not one of the purposes that the message counts.
        if finding.rule == "god-object" and groups and groups[-1].name == "housekeeping":
            groups, shared = groups[:-1], groups[-1].operations
        return {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "file": service.path if finding.file == path else below(self._audit.root, finding.file),
            "line": finding.line,
            "excerpt": finding.excerpt.strip().expandtabs(2),
            "evidence": finding.evidence,
            "repeats": finding.repeats,
            "advice": advice,
            "snippet": finding.snippet,
            "groups": groups,
            "housekeeping": shared,
            "fixable": bool(finding.fixes),
            "command": command,
        }

    def _metric(self, name: str, value: float) -> list[object]:
        metric, share = METRICS[name], self._spread.share_below(name, value)
        median = self._spread.medians[name]
        return [
            metric.title,
            format(value, metric.format),
            format(median, metric.format),
            percent(share),
            round(share, 2),
        ]


def _domain_remark(service: AuditedService) -> str:
    domain = service.domain
    if domain.reason:
        return domain.reason
    words = ", ".join(domain.words[:_WORDS_SHOWN])
    if domain.basis == "list":
        return f"from your list: {words}" if words else "from your list"
    return f"probability {domain.probability:.2f}" + (f": {words}" if words else "")


def _mark(finding: Finding, outcomes: Mapping[Recorded, Outcome]) -> str | None:
    """How a finding has changed for the worse, if it has."""
    own = [outcomes.get(violation) for violation in finding.violations]
    if new := own.count("new"):
        return "new" if new == len(own) else f"{new:,} new"
    return "grown" if "grown" in own else None


def _verdict(service: AuditedService, label: str, probability: float | None) -> str:
    verdict, rule = service.report.antipatterns[label], ANTIPATTERNS[label].rule.name
    if (rule, "held-back") in service.near_misses:
        return "held back: an import is missing"
    if probability is None:
        return "not judged" if label in service.report.selected_labels else "not selected"
    if (rule, "covered") in service.near_misses:
        return "detected; chatty reports the cause"
    if verdict.detected:
        return "detected" if rule in service.rules else "detected, and silenced"
    if verdict.likely:
        return "likely, so only advice"
    return "no symptoms" if verdict.basis == "definition" else "not detected"


def _advice_on_twin(twin: Twin, other: str) -> str | None:
    if twin.relation == "copy":
        return f"It allows the same messages as {other}. Keep one contract, with a port for each deployment."
    if twin.relation == "version":
        return f"These are two versions: {twin.difference}. Keep both until the older one has no clients."
    return None


def _command(purpose: str, name: str, *arguments: str) -> list[str]:
    """A command for the folder in which the audit ran. A path must not be taken for an option."""
    options = ("--fix", "--output")
    words = (f"./{word}" if word.startswith("-") and word not in options else word for word in arguments)
    return [purpose, shlex.join(["wsap", name, *words])]
