"""A validation in the terms that the formats for CI share with a scan."""

from wsap.messages.traffic.kinds import KINDS
from wsap.messages.traffic.results import MessageMismatch, ValidationReport
from wsap.messages.traffic.wording import details, headline, summary
from wsap.reports.annotations import AnnotatedRange, Annotation, Results, RuleInfo, Suite


def results_of_validation(report: ValidationReport) -> Results:
    """A message whose mismatches are all folded into another's has no suite, since it would seem to pass."""
    rules = [
        RuleInfo(name, kind.severity, kind.summary, "", kind.summary, "messages")
        for name, kind in KINDS.items()
    ]
    by_file: dict[str, list[Annotation]] = {
        message.path: [] for message in report.messages if message.status == "valid"
    }
    for mismatch in report.mismatches:
        by_file.setdefault(mismatch.file, []).append(_annotation(mismatch, report.fails(mismatch)))
    suites = [Suite(path, annotations) for path, annotations in by_file.items()]
    suites += (Suite(error.path or "", errors=[error]) for error in report.errors)
    return Results(rules, suites, summary(report), tool="wsap validate")


def _annotation(mismatch: MessageMismatch, fails: bool) -> Annotation:
    first, *others = mismatch.places
    return Annotation(
        mismatch.kind,
        mismatch.severity,
        AnnotatedRange(first.file, first.line, first.column),
        (headline(mismatch, first), *details(mismatch)),
        mismatch.fingerprint,
        fails,
        tuple(
            (AnnotatedRange(place.file, place.line), headline(mismatch, place))
            for place in others
            if place.file == first.file
        ),
    )
