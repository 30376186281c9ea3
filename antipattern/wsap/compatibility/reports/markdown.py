"""Release notes, for those who call the service. They name no file, since consumers see only the messages."""

import re
from collections.abc import Iterator

from wsap.compatibility.changes import LEVELS, Change, DiffReport
from wsap.compatibility.reports.wording import affected_messages, summary
from wsap.reports import Style
from wsap.support.escaping import printable

_SECTIONS = {
    "breaking": ("Breaking changes", "Clients that use these must be changed."),
    "risky": (
        "Changes to check",
        "These can affect clients that validate replies, or need checking by hand.",
    ),
    "compatible": ("Compatible changes", "Existing clients go on working."),
}
_OPERATIONS_SHOWN = 10


def render(report: DiffReport, style: Style) -> str:
    lines = ["# Changes to the service", ""]
    for level in LEVELS:
        changes = [change for change in report.changes if change.level == level]
        if changes:
            title, meaning = _SECTIONS[level]
            lines += (f"## {title}", "", meaning, "")
            changes.sort(key=lambda change: (change.direction is not None, change.subject, change.message))
            lines += (*(line for change in changes for line in _item(change)), "")
    return "\n".join([*lines, summary(report._replace(stale=())), ""])


def _item(change: Change) -> Iterator[str]:
    predicate = change.message.removeprefix(change.subject).strip()
    where = affected_messages(change, _OPERATIONS_SHOWN)
    sentences = [f"{predicate.removesuffix('.')} ({where})." if where else f"{predicate.removesuffix('.')}."]
    if change.regenerates and change.level == "compatible":
        sentences.append("Regenerated code changes.")
    if change.accepted:
        sentences.append(f"Reason: {change.accepted}")
    yield f"- {_code(change.subject)} {_escaped(' '.join(sentences))}"
    if change.witness:
        example = (
            "A request that is now refused" if change.direction == "request" else "A reply that can now come"
        )
        yield f"  - {example}: {_code(change.witness)}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~$@#!]", r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    """A code span ends at a run of backticks as long as the one that opens it."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
