"""Release notes, for those who call the service. They name no file, since consumers see only the messages."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from wsap.compatibility.changes import LEVELS, Change, DiffReport, ServiceLabel
from wsap.compatibility.reports.wording import affected_messages, is_about_operations, service_titles, summary
from wsap.reports import Style
from wsap.support.escaping import printable
from wsap_rules.phrases import counted, listed

_SECTIONS = {
    "breaking": ("Breaking changes", "Clients that use these must be changed."),
    "risky": ("Changes to check", "These can affect strict clients, or need checking by hand."),
    "compatible": ("Compatible changes", "These need no change to existing clients."),
}
_OPERATIONS_SHOWN = 6
_NAMED_THING = re.compile(r"(port type|port|binding|The import|The WSDL of|The type) (.+)")
_HOW_TO_READ = (
    "A path leads from the top of a message to a field. `@id` is an attribute, and `shape(Circle)` is a `shape` "
    "whose `xsi:type` is `Circle`. A change to a shared type is listed once, by one of its paths, with all the "
    "operations that it affects."
)


def render(report: DiffReport, style: Style) -> str:
    titles, groups = service_titles(report), report.by_service()
    heading = f"# Changes to {counted(len(groups), 'service')}" if groups else "# Changes"
    lines = [] if len(groups) == 1 else [heading, ""]
    for service in sorted(groups, key=titles.__getitem__):
        title = _escaped(titles[service])
        lines += (f"# Changes to {title}" if len(groups) == 1 else f"## {title}", "")
        lines += _ServiceNotes(service).lines(groups[service], "##" if len(groups) == 1 else "###")
    if any(change.direction and "/" in change.subject for change in report.changes):
        lines += (_HOW_TO_READ, "")
    return "\n".join([*lines, summary(report._replace(stale=())), ""])


class _ServiceNotes:
    """What is long, and often repeated, gets a number and goes after the changes."""

    def __init__(self, service: ServiceLabel) -> None:
        self._service = service
        self._lists: dict[tuple[str, ...], int] = {}
        self._examples: dict[tuple[str, bool], int] = {}

    def lines(self, changes: list[Change], hashes: str) -> Iterator[str]:
        for level in LEVELS:
            if own := [change for change in changes if change.level == level]:
                title, meaning = _SECTIONS[level]
                yield from (f"{hashes} {title}", "", meaning, "")
                yield from map(self._item, sorted(_with_subtypes_joined(own), key=_reading_order))
                yield ""
        if self._lists:
            yield from (f"{hashes} Lists", "")
            for names, number in self._lists.items():
                yield f"- List {number}: {_escaped(listed(names, len(names)))}."
            yield ""
        if self._examples:
            yield from (f"{hashes} Examples", "")
        for (witness, is_request), number in self._examples.items():
            what = "A request that is now refused" if is_request else "A reply that can now come"
            yield from (f"Example {number}. {what}:", "", *_xml_block(witness), "")

    def _item(self, change: Change) -> str:
        subject, where = self._subject_and_scope(change)
        predicate = change.message.removeprefix(change.subject).strip().removesuffix(".")
        sentences = [f"{predicate} ({where})." if where else f"{predicate}."]
        if change.kind == "namespace-changed" and any("*" in scope.fields for scope in change.scopes):
            sentences.append("All else in that namespace has moved too.")
        if names := _all_names(change):
            sentences.append(f"All {len(names):,} are in {self._list(names)}.")
        # That goes without saying for something new.
        if change.regenerates and change.level == "compatible" and not change.kind.endswith("-added"):
            sentences.append("Regenerated code changes.")
        if change.witness:
            example = change.witness, change.direction == "request"
            sentences.append(f"See example {self._examples.setdefault(example, len(self._examples) + 1)}.")
        if change.accepted:
            sentences.append(f"Reason: {change.accepted}")
        return f"- {subject} {_escaped(' '.join(sentences))}"

    def _subject_and_scope(self, change: Change) -> tuple[str, str]:
        if is_about_operations(change):
            where = affected_messages(change._replace(operations=()))
            if len(change.operations) == 1:
                return f"Operation {_code(change.subject)}", where
            operations = _escaped(self._operations(change.operations))
            return f"E{operations[1:]}" if operations.startswith("every ") else f"Each of {operations}", where
        if change.kind == "namespace-changed":
            # It is reported once, for requests and replies.
            change = change._replace(direction=None)
        where = affected_messages(change, self._operations)
        if named := _NAMED_THING.fullmatch(change.subject):
            return f"{named[1][0].upper()}{named[1][1:]} {_code(named[2])}", where
        return change.subject if change.subject == "The contract" else _code(change.subject), where

    def _list(self, names: Sequence[str]) -> str:
        return f"list {self._lists.setdefault(tuple(names), len(self._lists) + 1)}"

    def _operations(self, names: Sequence[str]) -> str:
        if len(names) <= _OPERATIONS_SHOWN:
            return listed(names, _OPERATIONS_SHOWN)
        others = sorted(self._service.operations.difference(names))
        if len(others) <= _OPERATIONS_SHOWN // 2 and self._service.operations.issuperset(names):
            return f"every operation but {listed(others)}" if others else "every operation"
        return f"the {len(names):,} operations in {self._list(names)}"


def _all_names(change: Change) -> list[str]:
    """The values, types or alternatives that a message cuts short."""
    if not re.search(r" and [\d,]+ more\b", change.message):
        return []
    if change.kind in ("enumeration-value-added", "enumeration-value-removed", "enumeration-added"):
        return [f"'{value}'" for value in change.details]
    is_listing = change.kind == "subtype-added" or "the new alternatives" in change.message
    return _local_names(change) if is_listing else []


def _with_subtypes_joined(changes: list[Change]) -> Iterator[Change]:
    """New subtypes are a change for each base, but a consumer looks at the field."""
    by_field: dict[object, list[Change]] = {}
    for change in changes:
        if change.kind == "subtype-added" and change.message.endswith(("more", *_local_names(change))):
            key = change.subject, change.direction, change.operations, change.accepted, change.witness
            by_field.setdefault(key, []).append(change)
        else:
            yield change
    for first, *others in by_field.values():
        labels = {label for change in (first, *others) for label in change.details}
        joined = first._replace(details=tuple(labels))
        message = f"{first.subject} may now have the subtypes {listed(_local_names(joined))}"
        yield joined._replace(message=message) if others else first


def _local_names(change: Change) -> list[str]:
    return sorted(label.rpartition("}")[2] for label in change.details)


def _reading_order(change: Change) -> tuple[object, ...]:
    """A new namespace explains much of the rest. Then come the service, the requests, the replies and the faults."""
    direction = (None, "request", "response", "fault").index(change.direction)
    return change.kind != "namespace-changed", direction, change.subject, change.message


def _xml_block(witness: str) -> Iterator[str]:
    root = etree.fromstring(witness, etree.XMLParser(huge_tree=True))
    etree.indent(root)
    text = etree.tostring(root, encoding=str)
    fence = "`" * max(3, _longest_backticks(text) + 1)
    yield from (f"{fence}xml", *map(printable, text.split("\n")), fence)


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _escaped(text: str) -> str:
    """An underscore within a word is no emphasis."""
    return re.sub(r"[\\`*\[\]<>&|~$@#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    """A code span ends at a run of backticks as long as the one that opens it."""
    text = printable(text)
    fence = "`" * (_longest_backticks(text) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
