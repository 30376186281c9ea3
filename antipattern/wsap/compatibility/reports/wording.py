"""The sentences that several formats share."""

from collections import Counter

from wsap.compatibility.changes import LEVELS, Change, DiffReport
from wsap_rules.phrases import counted, listed

_MESSAGES = {"request": "requests", "response": "replies", "fault": "faults"}
_LONGEST_WITNESS = 1000


def affected_messages(change: Change, most: int = 5) -> str:
    """Such as "in requests of PlaceOrder and Quote". Empty if the message says it all."""
    if not change.operations:
        return f"in {_MESSAGES[change.direction]}" if change.direction else ""
    if change.operations == (change.subject,) and not change.direction:
        return ""
    operations = listed(change.operations, most)
    return f"in {_MESSAGES[change.direction]} of {operations}" if change.direction else f"for {operations}"


def notes(change: Change, whole: bool = False) -> list[str]:
    """What goes with a change's message, one thing a line."""
    lines = []
    if witness := change.witness:
        if len(witness) > _LONGEST_WITNESS and not whole:
            witness = f"{witness[:_LONGEST_WITNESS]}... (--format json has all of it)"
        if change.direction == "request":
            lines.append(f"this request was valid, and is now refused: {witness}")
        else:
            lines.append(f"this reply is now valid, and the old contract refuses it: {witness}")
    if change.regenerates and change.level == "compatible":
        lines.append("regenerated code changes")
    if change.accepted:
        lines.append(f"accepted: {change.accepted}")
    return lines


def stale_entries(report: DiffReport) -> list[str]:
    return [
        f"{entry.file} accepts a change that was not found{f' in {entry.contract}' if entry.contract else ''}: "
        f"{entry.change or entry.fingerprint}. Delete the entry if that is released or undone."
        for entry in report.stale
    ]


def summary(report: DiffReport) -> str:
    levels = Counter(change.level for change in report.changes if not change.accepted)
    parts = [f"{levels[level]:,} {level}" for level in LEVELS if levels[level]]
    if accepted := len(report.changes) - levels.total():
        parts.append(f"{accepted:,} accepted")
    if not report.changes:
        parts.append("no changes" if report.complete else "no changes in what could be read")
    if report.missing_imports:
        parts.append(f"{counted(len(report.missing_imports), 'import')} missing")
    if report.stale:
        parts.append(counted(len(report.stale), "stale acceptance"))
    if report.errors:
        parts.append(f"{counted(len(report.errors), 'file')} could not be read")
    return f"Compared {counted(len(report.contracts), 'contract')}: {', '.join(parts)}."
