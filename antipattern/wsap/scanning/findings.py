"""From the violations that rules yield to the findings that people read."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from wsap.scanning.jobs import Analysis, Measures
from wsap.scanning.results import REPEATS_LISTED, Finding, Repeat
from wsap.scanning.triage import Occurrence, Triage
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.rule import SEVERITIES


def with_findings(analysis: Analysis[Measures], triage: Triage) -> Analysis[Measures]:
    """An analysis, with the outcome of some more rules added."""
    report = analysis.report
    outcomes = Counter(occurrence.outcome for occurrence in triage.occurrences)
    hidden = (
        occurrence.recorded(triage.service)
        for occurrence in triage.occurrences
        if occurrence.outcome != "reported"
    )
    findings = sorted(
        (*report.findings, *_folded(triage)),
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.file, finding.line, finding),
    )
    report = report._replace(
        findings=tuple(findings),
        baselined=report.baselined + outcomes["accepted"],
        suppressed=report.suppressed + outcomes["silenced"],
        preexisting=report.preexisting + outcomes["preexisting"],
        hidden_violations=(*report.hidden_violations, *hidden),
        rule_errors=(*report.rule_errors, *triage.errors.values()),
    )
    return replace(analysis, report=report, recorded=(*analysis.recorded, *triage.recorded))


def _folded(triage: Triage) -> Iterator[Finding]:
    """One finding for each rule, severity, file and topic."""
    folds: dict[tuple[str, ...], list[Occurrence]] = {}
    for occurrence in triage.occurrences:
        if occurrence.outcome == "reported":
            violation = occurrence.violation
            key = (occurrence.rule.name, occurrence.severity, violation.place.file, violation.topic)
            folds.setdefault(key, []).append(occurrence)
    for alike in folds.values():
        alike.sort(key=attrgetter("violation.place.element"))
        unfolded = alike[0].rule.unfolded if triage.job.folds else len(alike)
        yield from (_finding([occurrence], triage) for occurrence in alike[:unfolded])
        if rest := alike[unfolded:]:
            yield _finding(rest, triage)


def _finding(alike: list[Occurrence], triage: Triage) -> Finding:
    first, *others = alike
    violation = first.violation
    span = violation.place.span
    # The page of an audit has room for them all.
    repeats = others if triage.job.measure else others[:REPEATS_LISTED]
    violations = tuple(occurrence.recorded(triage.service) for occurrence in alike)
    return Finding(
        rule=first.rule.name,
        severity=first.severity,
        message=violation.message + (f" (and {len(others):,} more like it)" if others else ""),
        file=triage.job.shown(violation.place.file),
        line=span.line,
        evidence=violation.evidence,
        advice=violation.advice or first.rule.advice,
        # By subject, so that it does not depend on their order in the file.
        fingerprint=min(violations, key=attrgetter("subject")).fingerprint,
        excerpt=without_credentials(violation.place.excerpt),
        groups=violation.groups,
        occurrences=len(alike),
        repeats=tuple(Repeat(other.violation.place.line, other.violation.message) for other in repeats),
        column=span.column,
        end_line=span.end_line,
        end_column=span.end_column,
        fixes=tuple(occurrence.violation.edits for occurrence in alike if occurrence.violation.edits),
        snippet=violation.snippet,
        violations=violations,
    )
