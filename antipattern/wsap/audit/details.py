"""What the page says of a service when it is opened. panel.js lays it out."""

import shlex
from pathlib import PurePosixPath
from typing import Any

from wsap.audit.changes import ServiceChange
from wsap.audit.duplicates import Twin
from wsap.audit.estate import Audit
from wsap.audit.measures import METRICS
from wsap.audit.paths import below
from wsap.audit.service import AuditedService
from wsap.audit.tallies import Spread
from wsap.scanning.results import Finding
from wsap.support.pages import percent
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.phrases import counted

TRUST_WORDS = {"distrust": "unreliable", "null": "neutral", "trust": "reliable"}
_WORDS_SHOWN = 3


class Details:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._spread = Spread(audit.services)
        self._changes = {change.path: change for change in audit.changes.services} if audit.changes else {}
        self._twins = {twin.path: (twin, group[0]) for group in audit.duplicates for twin in group[1:]}

    def of(self, service: AuditedService) -> dict[str, Any]:
        report, faults = service.report, service.priority.faults
        change = self._changes.get(report.path)
        outcomes = {found.fingerprint: outcome for outcome, found in change.findings} if change else {}
        weightiest_first = [*faults, *(finding for finding in report.findings if finding not in faults)]
        return {
            "facts": self._facts(service),
            "notes": self._notes(service, change),
            "findings": [
                self._finding(finding, service) | {"change": outcomes.get(finding.fingerprint)}
                for finding in weightiest_first
            ],
            "fixed": [
                [found.rule, found.message]
                for outcome, found in (change.findings if change else ())
                if outcome == "fixed"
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
        if service.placement and len(audit.clusters) > 1:
            cluster = audit.clusters[service.placement.cluster - 1]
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
        if change and change.trend == "added":
            notes.append(["info", "It was not in the previous audit."])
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
        elif finding.rule == "duplicated-service" and path in self._twins:
            twin, first = self._twins[path]
            advice = _advice_on_twin(twin) or advice
            command = _command("To compare them", "diff", first.path, path)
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
            "groups": finding.groups,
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


def _verdict(service: AuditedService, label: str, probability: float | None) -> str:
    verdict = service.report.antipatterns[label]
    if probability is None:
        return "not judged" if service.report.complete else "held back: an import is missing"
    if not verdict.detected:
        return "no symptoms" if verdict.basis == "definition" else "not detected"
    if ANTIPATTERNS[label].rule.name not in service.rules:
        return "detected, and silenced"
    return "detected"


def _advice_on_twin(twin: Twin) -> str | None:
    if twin.relation == "copy":
        return "They allow the same messages. Keep one contract, with a port for each deployment."
    if twin.relation == "version":
        return f"These are two versions: {twin.difference}. Keep both until the older one has no clients."
    return None


def _command(purpose: str, name: str, *arguments: str) -> list[str]:
    """A command for the folder in which the audit ran. A path must not be taken for an option."""
    options = ("--fix", "--output")
    words = (f"./{word}" if word.startswith("-") and word not in options else word for word in arguments)
    return [purpose, shlex.join(["wsap", name, *words])]
