"""For people at a terminal."""

from collections.abc import Iterator, Set

from wsap.reports import Style
from wsap.reports.terminal import Gutter, paint
from wsap.reports.wording import also_at, is_shown, summary
from wsap.scanning.results import ContractReport, Finding, Report
from wsap.support.escaping import printable
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.phrases import counted, listed

_GROUPS_SHOWN = 12
_OPERATIONS_SHOWN = 3
_STALE_ENTRIES_SHOWN = 10
_WIDEST_GROUP_NAME = 40


def render(report: Report, style: Style) -> str:
    lines: list[str] = []
    has_room = style.verbose or len(report.contracts) == 1
    for contract, findings in report.by_contract():
        shown = [finding for finding in findings if is_shown(finding, contract, style)]
        needs_attention = shown or contract.held_back or contract.rule_errors
        if not contract.error and (needs_attention or has_room):
            lines += (*_heading(contract, style), "")
        for finding in shown:
            lines += (*_finding(finding, style, with_snippet=has_room), "")
    if report.stale_entries:
        lines += (*_stale_entries(report, style), "")
    return "\n".join([*lines, paint(summary(report, style), "strong", style), ""])


def _stale_entries(report: Report, style: Style) -> Iterator[str]:
    yield paint("The baseline accepts what is gone, and would let it come back:", "strong", style)
    described = dict.fromkeys(
        f"{entry.path} is deleted"
        if entry.reason == "deleted"
        else f"{entry.path}: {entry.rule} {entry.subject}"
        for entry in report.stale_entries
    )
    shown = list(described)[: None if style.verbose else _STALE_ENTRIES_SHOWN]
    yield from (printable(f"  {line}".rstrip()) for line in shown)
    if len(shown) < len(described):
        yield f"  and {len(described) - len(shown):,} more, which --verbose lists"


def _heading(contract: ContractReport, style: Style) -> Iterator[str]:
    partly = "" if contract.complete else ", incomplete"
    content = "a schema" if contract.is_schema else counted(contract.operations, "operation")
    yield f"{paint(contract.path, 'strong', style)}: {content}{partly}"
    if not (contract.operations and contract.selected_labels):
        return
    cells = []
    for label in contract.selected_labels:
        rule = ANTIPATTERNS[label].rule.name
        severities = {finding.severity for finding in contract.findings if finding.rule == rule}
        cell = f"{rule} {_outcome(contract, label, severities)}"
        cells.append(paint(cell, "warning" if severities - {"info"} else "faint", style))
    yield "  " + "   ".join(cells)


def _outcome(contract: ContractReport, label: str, severities: Set[str]) -> str:
    verdict = contract.antipatterns[label]
    if any(error.rule == ANTIPATTERNS[label].rule.name for error in contract.rule_errors):
        return "could not be run"
    if not verdict.detected or severities - {"info"}:
        return verdict.outcome
    if severities:
        reason = "advice only"
    elif label == "DWS" and "CWS" in contract.selected_labels and contract.antipatterns["CWS"].detected:
        reason = "see chatty"
    elif contract.preexisting and not (contract.baselined or contract.suppressed):
        reason = "not new"
    else:
        # A baseline or a comment has silenced it.
        reason = "accepted"
    return f"{verdict.probability:.2f} ({reason})"


def _finding(finding: Finding, style: Style, *, with_snippet: bool) -> Iterator[str]:
    gutter = Gutter(finding.line, style)
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity, style)
    yield f"{label}: {paint(finding.message, 'strong', style)}"
    yield from gutter.excerpt(finding.file, finding.excerpt)
    yield from gutter.notes([*finding.evidence, *also_at(finding), f"help: {finding.advice}"])
    if style.verbose:
        yield from gutter.notes(f"line {repeat.line}: {repeat.message}" for repeat in finding.repeats)
    indent = f"{gutter.margin}     "
    yield from (printable(indent + line) for line in _groups(finding, style))
    if with_snippet:
        yield from (printable(indent + line).rstrip() for line in finding.snippet.splitlines())
    elif finding.snippet:
        yield f"{indent}--verbose shows the XML to paste"
    if finding.fixes:
        yield from gutter.notes(["--fix can mend this"])


def _groups(finding: Finding, style: Style) -> Iterator[str]:
    groups = finding.groups if style.verbose else finding.groups[:_GROUPS_SHOWN]
    width = min(_WIDEST_GROUP_NAME, max((len(group.name) for group in groups), default=0))
    for name, operations in groups:
        yield f"{name:<{width}}  {listed(operations, len(operations) if style.verbose else _OPERATIONS_SHOWN)}"
    if len(groups) < len(finding.groups):
        yield f"and {len(finding.groups) - len(groups)} more groups; --verbose lists them, and every operation"
    elif not style.verbose and any(len(group.operations) > _OPERATIONS_SHOWN + 1 for group in groups):
        yield "--verbose lists every operation"
