"""What would break a client of HEAD."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wsap.compatibility.changes import Change
from wsap.compatibility.kinds import kinds
from wsap.compatibility.old_settings import OldSettings
from wsap.scanning.folders import is_wsdl, language_of
from wsap.server.session import Session, roots_among
from wsap.support import history
from wsap.support.git_files import RevisionFiles, SettingsFiles
from wsap.support.repository import repository_root
from wsap_metrics.errors import InputError
from wsap_metrics.reading.locations import relative_path
from wsap_rules.phrases import listed

# The rules report the error itself, on the same line.
_SHOWN_BY_THE_RULES = "error-added"


class _Head(NamedTuple):
    files: RevisionFiles
    settings: OldSettings


class Breaks:
    def __init__(self, session: Session) -> None:
        self._session = session
        # By repository. None for one that has no commit.
        self._heads: dict[Path, _Head | None] = {}

    def has_head_moved(self) -> bool:
        moved = [root for root, head in self._heads.items() if _commit(root) != (head and head.files.commit)]
        for root in moved:
            del self._heads[root]
        return bool(moved)

    def changes(self, path: str, witnesses: bool = False) -> list[Change]:
        """The breaking and risky changes, not yet accepted, to the contracts that hold a file."""
        head = self._head_of(path)
        if not head:
            return []
        # Loading these would hold up the first diagnostics.
        from wsap.compatibility.accepted.coverage import with_acceptances
        from wsap.compatibility.api import compare_sides
        from wsap.compatibility.sides import Sides, read_side, related

        workspace, sides = self._session.workspace, Sides(head.settings)
        sides.file_remains = workspace.files.is_file
        contracts = self._contracts(path, head)
        deleted = [] if all(map(head.files.is_file, contracts)) else self._deleted_contracts(head)
        for contract in contracts:
            reader = workspace.reader(contract)
            # A version that cannot be read has no clients, or is reported as it is.
            with suppress(InputError):
                if head.files.is_file(contract):
                    sides.add(head.settings.read(contract, contract, reader), read_side(contract, reader))
                elif deleted:
                    sides.add(None, read_side(contract, reader))
        # A new contract may be a deleted one under another name.
        newcomers = [contract for contract in sides.new if not head.files.is_file(contract.path)]
        sides.old += related(newcomers, sides.old, deleted, head.settings.reader)
        if not sides.old:
            return []
        self._session.checkpoint()
        report = with_acceptances(compare_sides(sides, workspace, witnesses), [path], None, workspace.files)
        return [
            change
            for change in report.changes
            if change.level != "compatible"
            and not change.accepted
            and change.kind != _SHOWN_BY_THE_RULES
            and workspace.files.is_file(change.file)
        ]

    def describe(self, change: Change) -> str:
        effect = "This breaks" if change.level == "breaking" else "This may break"
        where = f", in {listed(change.operations)}" if change.operations else ""
        return f"{change.message}\n{effect} clients of HEAD{where}.\nhelp: {kinds()[change.kind].advice}"

    def _contracts(self, path: str, head: _Head) -> list[str]:
        """A file's importers take a search to find, which is spared until the file differs from HEAD's."""
        session = self._session
        with suppress(InputError):
            if not head.files.is_file(path) or head.files.read(path) != session.workspace.files.read(path):
                return session.users_of(path)
        return [path] if is_wsdl(Path(path), session.workspace.files) else []

    def _deleted_contracts(self, head: _Head) -> list[str]:
        files = head.files
        changed = history.changes_on_disk(files.root, files.commit, tracked_only=True)
        deleted = [
            path
            for path in (relative_path(files.root / name) for name in changed)
            if files.is_file(path)
            and language_of(Path(path), files)
            and not self._session.disk.is_file(path)
            and not head.settings.excludes(Path(path))
        ]
        return roots_among(deleted, files, head.settings.reader)

    def _head_of(self, path: str) -> _Head | None:
        if not (root := repository_root(Path(path))):
            return None
        if root not in self._heads:
            self._heads[root] = None
            if commit := _commit(root):
                files, workspace = RevisionFiles(root, commit), self._session.workspace
                store = workspace.store.showing(files)
                self._heads[root] = _Head(
                    files, OldSettings(workspace.options, store, SettingsFiles(files, None))
                )
        return self._heads[root]


def _commit(root: Path) -> str | None:
    try:
        return history.commit_of(root, "HEAD")
    except InputError:
        return None  # Without a git that works here, there is nothing to compare with.
