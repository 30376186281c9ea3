"""For people at a terminal: each failure in full, and the other changes in a line or two."""

from collections.abc import Iterator

from wsap.compatibility.changes import Change, DiffReport
from wsap.compatibility.kinds import kinds
from wsap.compatibility.reports.wording import affected_messages, notes, stale_entries, summary
from wsap.reports import Style
from wsap.reports.terminal import Gutter, paint
from wsap.support.escaping import printable
from wsap_rules.phrases import listed

_ROLES = {"breaking": "error", "risky": "warning", "compatible": "info", "accepted": "faint"}
_BRIEFS_SHOWN = 20


def render(report: DiffReport, style: Style) -> str:
    lines: list[str] = []
    others: dict[str, list[Change]] = {heading: [] for heading in _ROLES}
    for change in report.changes:
        if report.fails(change) or (change.level == "breaking" and not change.accepted):
            lines += (*_in_full(change, style), "")
        else:
            others["accepted" if change.accepted else change.level].append(change)
    for heading, changes in others.items():
        shown = changes if style.verbose else changes[:_BRIEFS_SHOWN]
        lines += (line for change in shown for line in _brief(change, heading, style))
        if len(shown) < len(changes):
            lines.append(f"and {len(changes) - len(shown):,} more {heading} changes, which --verbose lists")
        lines += [""] if changes else []
    stale = stale_entries(report)
    lines += (printable(f"stale: {words}") for words in (stale if style.verbose else stale[:_BRIEFS_SHOWN]))
    if report.missing_imports:
        lines.append(
            printable(f"Not compared, since they could not be read: {listed(report.missing_imports)}")
        )
    if report.failures:
        lines.append(
            'If this is intended, record why by adding --accept "REASON", and commit the file that it writes.'
        )
    return "\n".join([*lines, paint(summary(report), "strong", style), ""])


def _in_full(change: Change, style: Style) -> Iterator[str]:
    gutter = Gutter(change.line, style)
    label = paint(f"{change.level}[{change.kind}]", _ROLES[change.level], style)
    yield f"{label}: {paint(change.message, 'strong', style)}"
    yield from gutter.excerpt(change.file, change.excerpt)
    advice = f"help: {kinds()[change.kind].advice}"
    yield from gutter.notes([_affected_line(change, style), *notes(change, style.verbose), advice])


def _brief(change: Change, heading: str, style: Style) -> Iterator[str]:
    yield f"{paint(f'{heading}[{change.kind}]', _ROLES[heading], style)}: {printable(change.message)}"
    facts = (
        f"{change.file}:{change.line}",
        _affected_line(change, style),
        *notes(change._replace(witness=None)),
    )
    yield paint(f"  {'; '.join(filter(None, facts))}", "faint", style)


def _affected_line(change: Change, style: Style) -> str:
    return affected_messages(change, len(change.operations)) if style.verbose else affected_messages(change)
