"""The fixes that `--fix` would make in a document, proved safe in the same way, as edits to its text."""

import os
from functools import cached_property

from lsprotocol import types as lsp

from wsap.rewriting.fixes.checking import Findings, UnsafeFixError, checked, findings_in, read
from wsap.rewriting.fixes.project import FixableArea
from wsap.rewriting.fixes.search import FixGroup, search
from wsap.scanning.results import Finding
from wsap.server.session import OpenDocument, Session
from wsap_metrics.contract.markup import Extent
from wsap_rules.edits import apply_edits


class Fixes:
    def __init__(self, session: Session, document: OpenDocument) -> None:
        self._store, self._text = session.workspace.store, document.text
        path, self._file = document.path, os.path.realpath(document.path)
        area = FixableArea([path], session.workspace.excludes)
        is_fixable = not (os.path.exists(path) and area.why_left_alone(path))
        contracts = [*session.contracts_of(path), *session.users_of(path)] if is_fixable else []
        self._jobs = list(map(session.job, dict.fromkeys(contracts)))

    def of_finding(self, finding: Finding) -> lsp.TextEdit | None:
        fixes = frozenset(
            fix
            for found in self._findings
            for fix in found.fixes
            if fix.violation.file == self._file and fix.edits in finding.fixes
        )
        if not fixes:
            return None
        data = apply_edits(self._text.data, finding.fixes[0])
        try:
            for job, before in zip(self._jobs, self._findings, strict=True):
                checked(self._store, job, before, fixes, {}, {self._file: data})
        except UnsafeFixError:
            return None
        return self._edit_to(data)

    def of_file(self) -> lsp.TextEdit | None:
        data = search(self._store, FixGroup(frozenset([self._file]), self._jobs)).new_contents.get(self._file)
        return None if data is None else self._edit_to(data)

    @cached_property
    def _findings(self) -> list[Findings]:
        return [findings_in(self._store, job, read(self._store, job, {})) for job in self._jobs]

    def _edit_to(self, data: bytes) -> lsp.TextEdit:
        """One edit, from the first line that differs to the last."""
        text = self._text
        bare = text.content.removeprefix("\ufeff")
        old, new = bare.splitlines(True), data.decode(text.codec, "replace").splitlines(True)
        head = _common_start(old, new)
        tail = _common_start(old[head:][::-1], new[head:][::-1])
        start = len(text.content) - sum(map(len, old[head:]))
        end = start + sum(map(len, old[head : len(old) - tail]))
        return lsp.TextEdit(text.range(Extent(start, end)), "".join(new[head : len(new) - tail]))


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (before, now) in pairs if before != now), min(len(old), len(new)))
