"""For people at a terminal: each failure in full, and the other changes in a line or two."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from wsap.compatibility.changes import Change, DiffReport, ServiceLabel
from wsap.compatibility.kinds import kinds
from wsap.compatibility.reports.wording import (
    affected_messages,
    has_several_services,
    notes,
    stale_entries,
    summary,
)
from wsap.reports import Style
from wsap.reports.terminal import Gutter, paint
from wsap.support.escaping import printable
from wsap_rules.phrases import listed

_ROLES = {"breaking": "error", "risky": "warning", "compatible": "info", "accepted": "faint"}
_BRIEFS_SHOWN = 20


def render(report: DiffReport, style: Style) -> str:
    shown, left_out = _shown(report, style)
    groups: dict[tuple[ServiceLabel, ...], list[Change]] = {}
    has_headings = has_several_services(report)
    for change in shown:
        services = tuple(affected.service for affected in change.services) if has_headings else ()
        groups.setdefault(services, []).append(change)
    lines: list[str] = []
    for services, changes in groups.items():
        if services:
            titles = [f"{service.name} ({service.contract})".strip() for service in services]
            lines += (paint(f"== {listed(titles, len(titles) if style.verbose else 3)}", "strong", style), "")
        lines += _group(changes, report, style)
    lines += (
        f"and {count:,} more {heading} changes, which --verbose lists" for heading, count in left_out.items()
    )
    lines += [""] if left_out else []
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


def _heading(change: Change, report: DiffReport) -> str | None:
    """None for a change that is shown in full."""
    if report.fails(change) or (change.level == "breaking" and not change.accepted):
        return None
    return "accepted" if change.accepted else change.level


def _shown(report: DiffReport, style: Style) -> tuple[list[Change], Counter[str]]:
    """The changes to list, and how many are left out under each heading."""
    shown = []
    counts: Counter[str] = Counter()
    for change in report.changes:
        heading = None if style.verbose else _heading(change, report)
        counts.update([heading] if heading else [])
        if not heading or counts[heading] <= _BRIEFS_SHOWN:
            shown.append(change)
    return shown, counts - Counter(dict.fromkeys(counts, _BRIEFS_SHOWN))


def _group(changes: list[Change], report: DiffReport, style: Style) -> Iterator[str]:
    briefs: dict[str, list[str]] = {heading: [] for heading in _ROLES}
    for change in changes:
        if heading := _heading(change, report):
            briefs[heading] += _brief(change, heading, style)
        else:
            yield from (*_in_full(change, style), "")
    for lines in filter(None, briefs.values()):
        yield from (*lines, "")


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
    return affected_messages(
        change, partial(listed, most=len(change.operations)) if style.verbose else listed
    )
