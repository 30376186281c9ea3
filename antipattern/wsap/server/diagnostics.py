"""Keeping the editor's diagnostics up to date, one document at a time, with the last that was edited first."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp

from wsap.compatibility.changes import Change
from wsap.parallel.attempts import describe_error
from wsap.scanning.engine import execute
from wsap.scanning.results import Finding
from wsap.server.breaks import Breaks
from wsap.server.session import OpenDocument, Session
from wsap.server.texts import Text
from wsap.server.worker import POLL_SECONDS
from wsap_metrics.contract.markup import Extent, Span
from wsap_metrics.errors import InputError

_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "breaking": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "risky": lsp.DiagnosticSeverity.Warning,
    "info": lsp.DiagnosticSeverity.Information,
}
# So that watching a large workspace takes at most a twentieth of a core.
_REST_FOR_EACH_SECOND_OF_POLLING = 20


class EditorProblem(NamedTuple):
    """A diagnostic, with what the actions on it need."""

    # The real path.
    file: str
    diagnostic: lsp.Diagnostic
    finding: Finding | None = None
    # The fingerprint of a change that breaks clients.
    change: str | None = None


class Diagnostics:
    def __init__(self, session: Session, send: Callable[[lsp.PublishDiagnosticsParams], None]) -> None:
        self._session, self._send = session, send
        self._breaks = Breaks(session)
        # All of these are by the real path of an open document. Its problems may lie in the files that it imports.
        self._scanned: dict[str, list[EditorProblem]] = {}
        self._compared: dict[str, list[EditorProblem]] = {}
        self._scanned_with: dict[str, list[str]] = {}
        self._to_scan: dict[str, None] = {}
        self._to_compare: dict[str, None] = {}
        # The files that were edited or closed since the last step.
        self._edited: dict[str, None] = {}
        # By real path: the URI, the version and the diagnostics that the editor was last sent.
        self._published: dict[str, lsp.PublishDiagnosticsParams] = {}
        self._next_poll = 0.0

    def edit(self, uri: str, version: int, content: str) -> None:
        self._follow_home()
        if document := self._session.edit(uri, version, content):
            _put_last(self._edited, os.path.realpath(document.path))

    def close(self, uri: str) -> None:
        self._follow_home()
        if document := self._session.close(uri):
            key = os.path.realpath(document.path)
            for table in (self._scanned, self._scanned_with, self._compared, self._to_scan, self._to_compare):
                table.pop(key, None)
            self._edited[key] = None
            self._publish()

    def poll(self, reported: Iterable[str] = ()) -> None:
        """Look for changes to the disk and to HEAD. The editor may have reported some."""
        self._follow_home()
        started = time.monotonic()
        if self._session.forget([*reported, *self._session.disk.changes()]) | self._breaks.has_head_moved():
            self._to_scan = dict.fromkeys(self._session.documents) | self._to_scan
        now = time.monotonic()
        self._next_poll = now + max(POLL_SECONDS / 2, (now - started) * _REST_FOR_EACH_SECOND_OF_POLLING)

    def step(self) -> bool:
        """Do the most pressing piece of work. False if there was none."""
        if not self._advance():
            if time.monotonic() < self._next_poll:
                return False
            self.poll()
            return bool(self._to_scan)
        return True

    def problems_in(self, document: OpenDocument) -> list[EditorProblem]:
        """Those of its present text."""
        while self._advance():
            pass
        return self._by_file().get(os.path.realpath(document.path), [])

    def witnessed_changes(self, document: OpenDocument) -> Iterator[Change]:
        """Those that show in a document. They may have been found through another, which imports it."""
        file = os.path.realpath(document.path)
        for key, problems in self._compared.items():
            if any(problem.file == file for problem in problems):
                yield from self._breaks.changes(self._session.documents[key].path, witnesses=True)

    def _follow_home(self) -> None:
        if self._session.go_home():
            self._breaks = Breaks(self._session)
            self._to_scan = dict.fromkeys(self._session.documents)

    def _advance(self) -> bool:
        self._follow_home()
        self._spread_edits()
        if self._to_scan:
            key = next(reversed(self._to_scan))
            self._scanned[key] = self._guarded(self._scan, key)
            del self._to_scan[key]
            _put_last(self._to_compare, key)
        elif self._to_compare:
            key = next(reversed(self._to_compare))
            self._compared[key] = self._guarded(self._compare, key)
            del self._to_compare[key]
        else:
            return False
        self._publish()
        return True

    def _spread_edits(self) -> None:
        """Find the open documents that the edits affect."""
        documents = self._session.documents
        for key in list(self._edited):
            edited = documents.get(key)
            others = [other for other in documents if other != key]
            # While a document is half typed, those that import it keep the diagnostics that they have.
            if others and not (edited and edited.is_contract and edited.syntax_error):
                self._to_scan |= dict.fromkeys(self._affected(key, others))
            if edited:
                _put_last(self._to_scan, key)
            del self._edited[key]

    def _affected(self, key: str, others: list[str]) -> list[str]:
        session = self._session
        # Any other file may be a configuration or a baseline.
        if not key.lower().endswith((".wsdl", ".xsd")):
            return others
        # A contract that was closed may have been showing the breaks in its imports.
        if key not in session.documents:
            return others
        affects = session.workspace.change_to([key]).affects

        def is_affected(other: str) -> bool:
            # A schema is compared through its importers, so it can have breaks that depend on them.
            is_shown = any(problem.file == key for problem in self._scanned.get(other, ()))
            if is_shown or self._compared.get(other):
                return True
            document = session.documents[other]
            if not document.is_contract:
                return False
            # The edit may have removed the include that made it a fragment.
            contracts = session.contracts_of(document.path)
            return contracts != self._scanned_with.get(other) or any(map(affects, contracts))

        try:
            return list(filter(is_affected, others))
        except Exception:
            return others  # Checking them will show why.

    def _guarded(
        self, check: Callable[[OpenDocument], Iterable[EditorProblem]], key: str
    ) -> list[EditorProblem]:
        """Silence would pass for a clean file, so a failure is a diagnostic too."""
        document = self._session.documents[key]
        try:
            if not document.is_contract or self._session.workspace.excludes(Path(document.path)):
                return []
            return list(check(document))
        except InputError as error:
            return [_failure(document, error)]
        except (Exception, SystemExit) as error:
            logging.exception("wsap failed on %s.", document.path)
            return [_failure(document, InputError(f"wsap failed on this file. {describe_error(error)}"))]

    def _scan(self, document: OpenDocument) -> Iterator[EditorProblem]:
        if document.syntax_error:
            yield _failure(document, document.syntax_error, "syntax")
            return
        session = self._session
        text_of = cache(session.text)
        contracts = self._scanned_with[os.path.realpath(document.path)] = session.contracts_of(document.path)
        for contract in contracts:
            report = execute(session.workspace.store, [session.job(contract)], 1).analyses[0].report
            yield from (_failure(document, error) for error in report.errors)
            yield from (_problem(finding, text_of(finding.file)) for finding in report.findings)

    def _compare(self, document: OpenDocument) -> Iterator[EditorProblem]:
        if document.syntax_error:
            return
        text_of = cache(self._session.text)
        for change in self._breaks.changes(document.path):
            text = text_of(change.file)
            tag = text.tag_at(text.offset_of(change.line, change.column))
            extent = tag.extent if tag else text.whole_line(change.line)
            diagnostic = _diagnostic(text, extent, change.level, change.kind, self._breaks.describe(change))
            yield EditorProblem(os.path.realpath(change.file), diagnostic, change=change.fingerprint)

    def _by_file(self) -> dict[str, list[EditorProblem]]:
        """A problem in a file that several documents share is given once."""
        files: dict[str, dict[object, EditorProblem]] = {}
        for problems in (*self._scanned.values(), *self._compared.values()):
            for problem in problems:
                diagnostic, start = problem.diagnostic, problem.diagnostic.range.start
                identity = (diagnostic.code, diagnostic.message, start.line, start.character)
                files.setdefault(problem.file, {}).setdefault(identity, problem)
        for key, document in self._session.documents.items():
            if document.is_contract and key in files and document.syntax_error:
                files[key] = dict(enumerate(self._scanned.get(key, ())))
        return {file: list(problems.values()) for file, problems in files.items()}

    def _publish(self) -> None:
        session, by_file = self._session, self._by_file()
        # What is out of date is held back, since it would show in the wrong place or flicker.
        held_back = {*self._edited, *self._to_scan}.intersection(session.documents)
        for pending, found in (
            (self._to_scan, self._scanned),
            (self._to_compare | self._to_scan, self._compared),
        ):
            held_back.update(problem.file for key in pending for problem in found.get(key, ()))
        checked = (key for key, document in session.documents.items() if document.is_contract)
        for file in dict.fromkeys((*checked, *by_file, *self._published)):
            if file in held_back:
                continue
            document, before = session.documents.get(file), self._published.get(file)
            uri = before.uri if before and not document else session.uri(_as_named(file, by_file))
            diagnostics = [problem.diagnostic for problem in by_file.get(file, ())]
            now = lsp.PublishDiagnosticsParams(uri, diagnostics, document.version if document else None)
            if before and before.diagnostics and before.uri != uri:
                # The editor has opened the file by another path, through a link.
                self._send(lsp.PublishDiagnosticsParams(before.uri, []))
            if now != before:
                self._send(now)
            self._published[file] = now
            if not (document or diagnostics):
                del self._published[file]


def _as_named(file: str, by_file: dict[str, list[EditorProblem]]) -> str:
    """An editor knows a file by the way that leads to it from its folder, which may be through a link."""
    return next((problem.finding.file for problem in by_file.get(file, ()) if problem.finding), file)


def _put_last(queue: dict[str, None], key: str) -> None:
    queue.pop(key, None)
    queue[key] = None


def _diagnostic(text: Text, extent: Extent, severity: str, code: str | None, message: str) -> lsp.Diagnostic:
    return lsp.Diagnostic(text.range(extent), message, _SEVERITIES[severity], code, source="wsap")


def _problem(finding: Finding, text: Text) -> EditorProblem:
    extent = text.extent(Span(finding.line, finding.column, finding.end_line, finding.end_column))
    groups = (f"  {name}: {', '.join(operations)}" for name, operations in finding.groups)
    message = "\n".join((finding.message, *finding.evidence, f"help: {finding.advice}", *groups))
    diagnostic = _diagnostic(text, extent, finding.severity, finding.rule, message)
    return EditorProblem(os.path.realpath(finding.file), diagnostic, finding)


def _failure(document: OpenDocument, error: InputError, code: str | None = None) -> EditorProblem:
    """An error in another file, such as the configuration, shows on the first line."""
    key, text = os.path.realpath(document.path), document.text
    is_here = error.path is not None and os.path.realpath(error.path) == key
    extent = text.whole_line((error.line or 1) if is_here else 1)
    if code == "syntax":
        # The parser only stops at what follows a tag that is still being typed.
        unfinished = (tag.extent for tag in text.tags if text.content[tag.extent.end - 1] != ">")
        if (tag := next(unfinished, None)) and tag.start <= extent.end:
            extent = Extent(tag.start, tag.start + len(text.content[tag.start : tag.end].rstrip()))
    return EditorProblem(
        key, _diagnostic(text, extent, "error", code, error.message if is_here else str(error))
    )
