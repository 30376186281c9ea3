"""Which entries cover which changes, and which cover none."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsap.compatibility.accepted.entries import AcceptedEntry, read_entries
from wsap.compatibility.accepted.files import ContractNames, is_within_any, possible_files
from wsap.compatibility.changes import Change, ChangeScope, DiffReport, StaleAcceptance
from wsap.compatibility.folding import REPORTED_ONCE
from wsap.support.escaping import printable
from wsap_metrics.reading import is_url
from wsap_metrics.reading.files import DISK, Files
from wsap_metrics.reading.locations import relative_path

# What starts a message that wsap wrote: a path, or an endpoint.
_SUBJECT = r"(?:(?:port type|port|binding|The import) )?\S+"


class _EntryInFile(NamedTuple):
    entry: AcceptedEntry
    file: Path
    names: ContractNames


def with_acceptances(
    report: DiffReport, compared: Sequence[str], named: Path | None, files: Files
) -> DiffReport:
    """Apply the named file, or else those around the contracts. `compared` has the paths that were asked for."""
    nearby = possible_files(report.changes, report.contracts)
    stored: dict[str, list[_EntryInFile]] = {}
    for path in [named] if named else (path for path in nearby if files.is_file(os.fspath(path))):
        names = ContractNames(path)
        for entry in read_entries(path, DISK if named else files):
            stored.setdefault(entry.fingerprint, []).append(_EntryInFile(entry, path, names))
    by_fingerprint: dict[str, list[int]] = {}
    changes = [*report.changes, *(earlier for change in report.changes for earlier in change.replaces)]
    for index, change in enumerate(changes):
        by_fingerprint.setdefault(change.fingerprint, []).append(index)
    stale = []
    for fingerprint, entries in stored.items():
        indices = by_fingerprint.get(fingerprint, [])
        reasons, used = _reasons([changes[index] for index in indices], entries, compared)
        for index, reason in zip(indices, reasons, strict=True):
            changes[index] = changes[index]._replace(accepted=reason)
        # The change may be in a file that could not be read.
        unused = (stored_entry for stored_entry in entries if stored_entry not in used and not report.errors)
        stale += [_stale(stored_entry) for stored_entry in unused if _was_compared(stored_entry, compared)]
    return report._replace(changes=tuple(_inheriting(changes, len(report.changes))), stale=tuple(stale))


def _inheriting(changes: list[Change], count: int) -> Iterator[Change]:
    """The first `count` changes. Each is accepted if all those are that it replaces, which come after them."""
    replaced = iter(changes[count:])
    for change in changes[:count]:
        reasons = dict.fromkeys(next(replaced).accepted for _ in change.replaces)
        inherited = None if None in reasons else "; ".join(filter(None, reasons))
        yield change._replace(accepted=change.accepted or inherited or None)


def _reasons(
    changes: list[Change], entries: list[_EntryInFile], compared: Sequence[str]
) -> tuple[list[str | None], set[_EntryInFile]]:
    """The reason for each of the changes that have one fingerprint, and the entries that bear on any."""
    counts_covered = {
        stored_entry: _count_covered_by_version_1(stored_entry.entry, changes, compared)
        for stored_entry in entries
        if not stored_entry.entry.contract
    }
    used = {stored_entry for stored_entry, count in counts_covered.items() if count}
    reasons = []
    for position, change in enumerate(changes):
        by_scope = [
            [stored_entry for stored_entry in entries if _is_about(stored_entry, scope)]
            for scope in change.scopes
        ]
        relevant = [stored_entry for in_scope in by_scope for stored_entry in in_scope]
        used.update(relevant)
        if not all(map(_cover_together, by_scope, change.scopes)):
            relevant = [stored_entry for stored_entry, count in counts_covered.items() if position < count]
        reasons.append(
            "; ".join(dict.fromkeys(stored_entry.entry.reason for stored_entry in relevant)) or None
        )
    return reasons, used


def _is_about(stored_entry: _EntryInFile, scope: ChangeScope) -> bool:
    entry = stored_entry.entry
    lists = (entry.ports, scope.ports), (entry.operations, scope.operations), (entry.fields, scope.fields)
    overlaps = all(not wanted or not listed.isdisjoint(map(printable, wanted)) for listed, wanted in lists)
    return bool(entry.contract and overlaps and stored_entry.names.means(entry.contract, scope))


def _cover_together(entries: list[_EntryInFile], scope: ChangeScope) -> bool:
    """Several entries may cover a change together, as when a branch is accepted commit by commit."""
    return bool(entries) and all(
        {name for stored_entry in entries for name in getattr(stored_entry.entry, key)}.issuperset(
            map(printable, getattr(scope, key))
        )
        for key in ("ports", "operations", "fields")
    )


def _count_covered_by_version_1(entry: AcceptedEntry, changes: list[Change], compared: Sequence[str]) -> int:
    """How many of the changes with its fingerprint an entry of version 1 covers, from the first.

    One such entry was written for them all, with the message of the last. That is all it says of where they were.
    """
    matching = (count for count, change in enumerate(changes, 1) if _may_be_for(entry, change, compared))
    return max(matching, default=0)


def _may_be_for(entry: AcceptedEntry, change: Change, compared: Sequence[str]) -> bool:
    predicate = printable(change.message.removeprefix(change.subject))
    subject = entry.change.removesuffix(predicate)
    if subject == entry.change or not re.fullmatch(_SUBJECT, subject):
        return True  # Someone has reworded it, so only the fingerprint tells.
    if change.direction and change.kind not in REPORTED_ONCE and not is_within_any(change.file, compared):
        # Its fingerprint names a declaration, which a contract outside this comparison may reach by another path.
        return ("/" in subject and "/" in change.subject) or subject == printable(change.subject)
    return subject == printable(change.subject)


def _was_compared(stored_entry: _EntryInFile, compared: Sequence[str]) -> bool:
    """Whether the comparison took in the entry's contract or, if it names none, all that it could be about."""
    contract = stored_entry.entry.contract or ""
    return (
        contract in compared
        if is_url(contract)
        else is_within_any(stored_entry.names.folder / contract, compared)
    )


def _stale(stored_entry: _EntryInFile) -> StaleAcceptance:
    entry = stored_entry.entry
    return StaleAcceptance(relative_path(stored_entry.file), entry.contract, entry.fingerprint, entry.change)
