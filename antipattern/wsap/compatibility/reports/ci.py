"""A comparison in the terms that the writers of SARIF, GitHub annotations and JUnit share with a scan."""

from wsap.compatibility.changes import Change, DiffReport, Level
from wsap.compatibility.kinds import kinds
from wsap.compatibility.reports.wording import (
    affected_messages,
    has_several_services,
    notes,
    service_titles,
    summary,
)
from wsap.reports.annotations import AnnotatedRange, Annotation, Results, RuleInfo, Suite
from wsap_rules.phrases import listed
from wsap_rules.rule import Severity

_SEVERITIES: dict[Level, Severity] = {"breaking": "error", "risky": "warning", "compatible": "info"}


def results_of_diff(report: DiffReport, with_compatible: bool) -> Results:
    rules = [
        RuleInfo(kind.name, _SEVERITIES[kind.level], kind.summary, kind.advice, kind.page, "compatibility")
        for kind in kinds().values()
    ]
    titles = service_titles(report) if has_several_services(report) else {}
    by_contract: dict[str, list[Annotation]] = {path: [] for path in report.contracts}
    for change in report.changes:
        if with_compatible or change.level != "compatible" or report.fails(change):
            services = [affected.service for affected in change.services]
            annotation = _annotation(
                change, report.fails(change), listed(filter(None, map(titles.get, services)))
            )
            for path in dict.fromkeys(service.contract for service in services):
                by_contract.setdefault(path, []).append(annotation)
    suites = [Suite(path, annotations) for path, annotations in by_contract.items()]
    suites += (Suite(error.path or "", errors=[error]) for error in report.errors)
    if report.missing_imports and suites:
        reason = f"What these missing imports define was not compared: {listed(report.missing_imports)}"
        suites[0] = suites[0]._replace(skipped={"unresolved": reason})
    return Results(rules, suites, summary(report), tool="wsap diff")


def _annotation(change: Change, fails: bool, services: str) -> Annotation:
    message = f"{services}: {change.message}" if services else change.message
    where = affected_messages(change)
    lines = (
        f"{message} ({where})" if where else message,
        *notes(change),
        kinds()[change.kind].advice,
    )
    severity = "info" if change.accepted else _SEVERITIES[change.level]
    location = AnnotatedRange(change.file, change.line, change.column)
    return Annotation(change.kind, severity, location, lines, change.fingerprint, fails)
