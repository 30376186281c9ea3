"""What the formats for CI show, in terms that suit both a scan and a comparison of two contracts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wsap.reports import Style
from wsap.reports.wording import details, held_back_note, is_shown, summary
from wsap.scanning.results import REPEATS_LISTED, ContractReport, Finding, Report
from wsap_metrics.errors import InputError
from wsap_rules.edits import Edit
from wsap_rules.manual import page
from wsap_rules.rule import SEVERITIES, Severity


class AnnotatedRange(NamedTuple):
    file: str
    line: int = 1
    # Columns count characters from 1, and the end is exclusive.
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None


class RuleInfo(NamedTuple):
    name: str
    severity: Severity
    summary: str
    advice: str
    # In Markdown.
    manual: str
    family: str


class Annotation(NamedTuple):
    rule: str
    severity: Severity
    location: AnnotatedRange
    # The message, and then its details.
    lines: tuple[str, ...]
    fingerprint: str
    # Whether it makes the run fail.
    fails: bool
    # Other places with the same kind of fault, each with its message.
    related: tuple[tuple[AnnotatedRange, str], ...] = ()
    # The changes to the file that mend it.
    edits: tuple[Edit, ...] = ()


class Suite(NamedTuple):
    """All that is said of one contract."""

    path: str
    annotations: Sequence[Annotation] = ()
    # Why it was not checked, or not in full.
    errors: Sequence[InputError] = ()
    # The checks that gave no answer, each with the reason.
    skipped: Mapping[str, str] = {}


_NOT_CHECKED_SUMMARY = "A file could not be read, or a rule could not be run on it."
_NOT_CHECKED_ADVICE = "Mend the cause that the message names, or add the file to `exclude` in wsap.toml."
NOT_CHECKED = RuleInfo(
    "not-checked",
    "error",
    _NOT_CHECKED_SUMMARY,
    _NOT_CHECKED_ADVICE,
    f"{_NOT_CHECKED_SUMMARY} {_NOT_CHECKED_ADVICE}",
    "wsap",
)


class Results(NamedTuple):
    rules: Sequence[RuleInfo]
    suites: Sequence[Suite]
    summary: str
    tool: str = "wsap"

    def gravest_first(self) -> list[Annotation]:
        """The errors and annotations of all suites. One in a file that several contracts share comes once."""
        rank = {rule.name: index for index, rule in enumerate((NOT_CHECKED, *self.rules))}
        distinct: dict[tuple[object, ...], Annotation] = {}
        for annotation in self._all():
            identity = (annotation.rule, annotation.severity, annotation.location, annotation.lines[0])
            distinct.setdefault(identity, annotation)
        return sorted(
            distinct.values(),
            key=lambda annotation: (
                SEVERITIES.index(annotation.severity),
                not annotation.fails,
                rank[annotation.rule],
            ),
        )

    def _all(self) -> Iterator[Annotation]:
        for suite in self.suites:
            for error in suite.errors:
                location = AnnotatedRange(error.path or suite.path, error.line or 1)
                yield Annotation(NOT_CHECKED.name, "error", location, (error.message,), "", fails=True)
            yield from suite.annotations


def results_of_scan(report: Report, style: Style) -> Results:
    rules = [
        RuleInfo(rule.name, rule.severity, rule.summary, rule.advice, page(rule), family)
        for family, members in report.rule_set.families.items()
        for rule in members
    ]
    return Results(rules, [_suite(contract, style) for contract in report.contracts], summary(report, style))


def _suite(contract: ContractReport, style: Style) -> Suite:
    failures = {finding.identity for finding in contract.failures}
    annotations = [
        _annotation(finding, fails=finding.identity in failures)
        for finding in contract.findings
        if is_shown(finding, contract, style)
    ]
    skipped = {rule: held_back_note(contract) for rule in contract.held_back}
    return Suite(contract.path, annotations, contract.errors, skipped)


def _annotation(finding: Finding, *, fails: bool) -> Annotation:
    return Annotation(
        finding.rule,
        finding.severity,
        AnnotatedRange(finding.file, finding.line, finding.column, finding.end_line, finding.end_column),
        tuple(details(finding)),
        finding.fingerprint,
        fails,
        related=tuple(
            (AnnotatedRange(finding.file, repeat.line), repeat.message)
            for repeat in finding.repeats[:REPEATS_LISTED]
        ),
        # Two folded violations may be mended by the same edit.
        edits=tuple(sorted({edit for fix in finding.fixes for edit in fix})),
    )
