"""The two sides of `wsap diff --against`: a git revision, and the working tree."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from wsap.compatibility.sides import Sides, read_side, related
from wsap.config.settings import SettingsFinder
from wsap.scanning.changed import RELEVANT_NAME, first_character, relevant_files_in
from wsap.scanning.discovery import AccessFor, find_contracts
from wsap.scanning.folders import is_wsdl
from wsap.support.git_files import RevisionFiles
from wsap.support.history import changed_paths, commit_of
from wsap.support.repository import repository_root
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, is_url
from wsap_metrics.reading.changes import Change
from wsap_metrics.reading.locations import relative_path

# In the order in which they were found.
_Paths = dict[str, None]


def read_against(revision: str, paths: Sequence[str], finder: SettingsFinder, for_commit: bool) -> Sides:
    """`finder` reads the new side. In a commit's check there need be no contracts, nor an earlier commit."""
    root = _repository_of(paths)
    if for_commit and revision == "HEAD" and not commit_of(root, revision):
        return Sides()
    past = RevisionFiles.at(root, revision)
    changed = _changed_files(past)
    if for_commit and changed is not None and not any(map(_may_matter, changed)):
        return Sides()  # Most commits touch no contract, and should not wait for the search.
    reader = _Reader(past, changed, finder)
    old, new = reader.contracts_under(paths)
    for path in () if for_commit else paths:
        name = relative_path(path)
        inside = (
            [name] if name in old or name in new else [file for file in old | new if _is_within(file, path)]
        )
        # A schema, or a folder that has only schemas, stands for the contracts that import them.
        if not any(map(reader.is_wsdl, inside)) and (importers := reader.importers_of(path)):
            for side, whole_side in zip((old, new), reader.all_contracts, strict=True):
                side.update((file, None) for file in importers if file in whole_side)
                for file in inside:
                    side.pop(file, None)
        elif not inside:
            message = f"There is no WSDL file here, now or at {revision}, that is not ignored or excluded."
            raise InputError(message, name)
    return reader.read(old, new, named={os.path.realpath(path) for path in paths})


def _is_within(file: str, path: str) -> bool:
    return Path(os.path.abspath(file)).is_relative_to(os.path.abspath(path))


def _changed_files(past: RevisionFiles) -> list[str] | None:
    """None if git cannot tell, as for what lies behind a submodule or a link."""
    changed = [os.fspath(past.root / name) for name in changed_paths(past.root, past.commit)]
    return None if (past.root / ".gitmodules").exists() or any(map(os.path.islink, changed)) else changed


def _may_matter(file: str) -> bool:
    """A schema can have any name, so other files count if they start like XML."""
    if RELEVANT_NAME.search(os.path.basename(file)):
        return True
    try:
        return first_character(file) == b"<"
    except OSError:
        return False


def _repository_of(paths: Sequence[str]) -> Path:
    if url := next(filter(is_url, paths), None):
        raise InputError(
            "--against compares files in a git repository. To compare two URLs, name them both.", url
        )
    roots = {repository_root(Path(path)) for path in paths}
    root = roots.pop()
    if root is None or roots:
        raise InputError(
            "--against needs paths that are all in one git repository. Or name an old and a new contract."
        )
    return root


class _Reader:
    def __init__(self, past: RevisionFiles, changed: list[str] | None, finder: SettingsFinder) -> None:
        self._past, self._changed, self._finder = past, changed, finder
        self._past_accesses: dict[Access, Access] = {}
        self._sides = Sides()

    def contracts_under(self, paths: Sequence[str]) -> tuple[_Paths, _Paths]:
        """The old and the new. A path may well exist on one side only."""
        return self._found(paths, self._past_access), self._found(paths, self._finder.access)

    @cached_property
    def all_contracts(self) -> tuple[_Paths, _Paths]:
        return self.contracts_under([relative_path(self._past.root)])

    def is_wsdl(self, path: str) -> bool:
        accesses = self._finder.access(path), self._past_access(path)
        return any(is_wsdl(Path(path), access.files) for access in accesses)

    def importers_of(self, path: str) -> list[str]:
        """The repository's contracts that need a file, or one in a folder, even if it has been deleted."""
        files = [file for file in self._changed or () if _is_within(file, path)]
        if os.path.isdir(path):
            files += relevant_files_in(path)
        elif os.path.exists(path):
            files.append(path)
        return list(filter(self._affected_by(files), self.all_contracts[1]))

    def _found(self, paths: Sequence[str], access_for: AccessFor) -> _Paths:
        found = find_contracts(paths, self._finder.excludes, access_for)
        # A subfolder that cannot be read is among those found, for the reader to report.
        usable = (path for path in found if path not in paths or access_for(path).files.is_file(path))
        return dict.fromkeys(map(relative_path, usable))

    def read(self, old: _Paths, new: _Paths, named: set[str]) -> Sides:
        """A file that is `named` is read even if it is unchanged, since it may be no contract."""
        sides = self._sides
        is_affected = self._affected_by(self._changed)
        for path in new | old:
            if path in old and path in new and not (is_affected(path) or os.path.realpath(path) in named):
                sides.paths.append(path)
            else:
                self._add(path, path in old, path in new)
        if sides.old or sides.new:
            is_everything = os.fspath(self._past.root) in named
            self._add_relatives(*((old, new) if is_everything else self.all_contracts))
        return sides

    def _affected_by(self, changed: list[str] | None) -> Callable[[str], bool]:
        """Whether a contract may be read differently now. This spares reading the many that cannot."""
        if changed is None:
            return lambda path: True
        changes: dict[Access, Change] = {}

        def is_affected(path: str) -> bool:
            access = self._finder.access(path)
            if access not in changes:
                changes[access] = Change(changed, access)
            return bool(changed) and changes[access].affects(path)

        return is_affected

    def _add(self, path: str, was_there: bool, is_there: bool) -> None:
        try:
            new = read_side(path, self._finder.access(path)) if is_there else None
        except InputError as error:
            self._sides.errors.append(error)
            return
        try:
            old = read_side(path, self._past_access(path)) if was_there else None
        except InputError as error:
            # History cannot be mended, so this must not stop the commit that mends or deletes the file.
            if new:
                self._sides.paths.append(path)
                self._sides.mended.append((new, error))
            return
        self._sides.add(old, new)

    def _add_relatives(self, old: _Paths, new: _Paths) -> None:
        """Contracts outside the named paths, or unchanged, still count where a file or an operation has moved."""
        sides = self._sides
        taken = {contract.path for contract in (*sides.old, *sides.new)}
        newcomers = [contract for contract in sides.new if contract.path not in old]
        gone = [path for path in old if path not in new and path not in taken]
        origins = related(newcomers, sides.old, gone, self._past_access)
        taken.update(contract.path for contract in origins)
        sides.add_bystanders(
            related(sides.old, sides.new, [path for path in old if path not in taken], self._past_access),
            related(sides.old, sides.new, [path for path in new if path not in taken], self._finder.access),
        )
        sides.old += origins

    def _past_access(self, path: str) -> Access:
        """Today's catalogs and import paths, as they were then. Some may not have existed yet."""
        access = self._finder.access(path)
        if access not in self._past_accesses:
            self._past_accesses[access] = access._replace(
                files=self._past,
                catalogs=tuple(filter(self._past.is_file, access.catalogs)),
                import_paths=tuple(filter(self._past.names, access.import_paths)),
            )
        return self._past_accesses[access]
