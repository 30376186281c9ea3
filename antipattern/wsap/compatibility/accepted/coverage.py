"""Which entries cover which changes, and which cover none."""

import os
import re
from collections.abc import Sequence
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
    namesakes: dict[str, list[int]] = {}
    for index, change in enumerate(report.changes):
        namesakes.setdefault(change.fingerprint, []).append(index)
    changes = list(report.changes)
    stale = []
    for fingerprint, entries in stored.items():
        indices = namesakes.get(fingerprint, [])
        reasons, used = _reasons([changes[index] for index in indices], entries, compared)
        for index, reason in zip(indices, reasons, strict=True):
            changes[index] = changes[index]._replace(accepted=reason)
        # The change may be in a file that could not be read.
        unused = (found for found in entries if found not in used and not report.errors)
        stale += [_stale(found) for found in unused if _was_looked_for(found, compared)]
    return report._replace(changes=tuple(changes), stale=tuple(stale))


def _reasons(
    changes: list[Change], entries: list[_EntryInFile], compared: Sequence[str]
) -> tuple[list[str | None], set[_EntryInFile]]:
    """The reason for each of the changes that have one fingerprint, and the entries that bear on any."""
    reach = {
        found: _first_version_reach(found.entry, changes, compared)
        for found in entries
        if not found.entry.contract
    }
    used = {found for found, count in reach.items() if count}
    reasons = []
    for position, change in enumerate(changes):
        by_scope = [[found for found in entries if _is_about(found, scope)] for scope in change.scopes]
        relevant = [found for found_in_scope in by_scope for found in found_in_scope]
        used.update(relevant)
        if not all(map(_cover, by_scope, change.scopes)):
            relevant = [found for found, count in reach.items() if position < count]
        reasons.append("; ".join(dict.fromkeys(found.entry.reason for found in relevant)) or None)
    return reasons, used


def _is_about(found: _EntryInFile, scope: ChangeScope) -> bool:
    entry = found.entry
    lists = (entry.ports, scope.ports), (entry.operations, scope.operations), (entry.fields, scope.fields)
    overlaps = all(not wanted or not listed.isdisjoint(map(printable, wanted)) for listed, wanted in lists)
    return bool(entry.contract and overlaps and found.names.means(entry.contract, scope))


def _cover(entries: list[_EntryInFile], scope: ChangeScope) -> bool:
    """Several entries may cover a change together, as when a branch is accepted commit by commit."""
    return bool(entries) and all(
        {name for found in entries for name in getattr(found.entry, key)}.issuperset(
            map(printable, getattr(scope, key))
        )
        for key in ("ports", "operations", "fields")
    )


def _first_version_reach(entry: AcceptedEntry, changes: list[Change], compared: Sequence[str]) -> int:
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


def _was_looked_for(found: _EntryInFile, compared: Sequence[str]) -> bool:
    """Whether the comparison took in the entry's contract or, if it names none, all that it could be about."""
    contract = found.entry.contract or ""
    return (
        contract in compared if is_url(contract) else is_within_any(found.names.folder / contract, compared)
    )


def _stale(found: _EntryInFile) -> StaleAcceptance:
    entry = found.entry
    return StaleAcceptance(relative_path(found.file), entry.contract, entry.fingerprint, entry.change)
