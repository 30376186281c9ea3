"""The two sides of `wsap diff --against`: a commit, and the working tree or a later commit."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from wsap.compatibility.changed_files import ChangedFiles, is_within
from wsap.compatibility.defects import missing_imports
from wsap.compatibility.old_settings import OldSettings
from wsap.compatibility.sides import Sides, read_side, related
from wsap.compatibility.versions import Versions
from wsap.config.settings import Options
from wsap.scanning.changed import (
    find_built_folders,
    relevant_files_in,
)
from wsap.scanning.discovery import find_contracts
from wsap.scanning.folders import language_of
from wsap.support.git_files import GitFiles, SettingsFiles
from wsap.support.repository import is_ignored
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import Reader, ReaderFor, Store, is_url
from wsap_metrics.reading.locations import relative_path

# In the order in which they were found.
_Paths = dict[str, None]


class Revisions:
    """Reads two versions of a repository. A commit's check, `for_commit`, looks only at what the commit affects."""

    def __init__(self, versions: Versions, options: Options, for_commit: bool) -> None:
        self._root, self._for_commit = os.fspath(versions.root), for_commit
        self._changed = ChangedFiles(versions, tracked_only=for_commit, online=options.access.fetch)
        self._past, self._present = self._changed.past, self._changed.present
        # The new side.
        self.workspace = Workspace(
            options, Store(self._present), SettingsFiles(self._present, options.config)
        )
        past = self.workspace.store.showing(self._past)
        self._old_settings = OldSettings(options, past, SettingsFiles(self._past, options.config))
        self._sides = Sides(self._old_settings)
        self._sides.file_remains = lambda file: is_url(file) or self._present.is_file(file)

    def read(self, paths: Sequence[str]) -> Sides:
        sides = self._sides
        if self._for_commit and not self._changed.may_matter():
            return sides  # Most commits touch no contract, and should not wait for the search.
        self._past.built = self._present.built = find_built_folders(self.workspace, self._present)
        # git gives real paths, and the repository itself may have been named through a link.
        paths = [
            path if is_within(path, self._root) else relative_path(os.path.realpath(path)) for path in paths
        ]
        old: _Paths = {}
        new: _Paths = {}
        for own_old, own_new in map(self._contracts_for, paths):
            old |= own_old
            new |= own_new
        change = self.workspace.change_to(self._changed.paths)
        reads_all = not self._changed.tell_everything()
        # A file that is named is read even if it is unchanged, since it may be no contract.
        named = set(map(relative_path, paths))
        for path in new | old:
            if (
                path not in old
                or path not in new
                or path in named
                or self._has_new_settings(path)
                or change.affects(path)
            ):
                self._add(
                    path,
                    path in old or _is_schema(path, self._past),
                    path in new or _is_schema(path, self._present),
                )
            elif reads_all and not self._was_always_malformed(path):
                self._add(path, was_there=True, is_there=True)
            elif not self._for_commit:
                self._add_unchanged(path)
        if sides.old or sides.new:
            self._add_relatives(*(self._all_contracts if any(map(self._is_part, paths)) else (old, new)))
        reported = {error.path for error in sides.errors}
        sides.errors += (error for error in self._unavailable(paths) if error.path not in reported)
        return sides

    def _is_part(self, path: str) -> bool:
        return os.path.realpath(path) != self._root

    def _contracts_for(self, path: str) -> tuple[_Paths, _Paths]:
        """The old and the new: those that a path holds, and those that import what it holds."""
        old, new = self._for_part(path) if self._is_part(path) else self._all_contracts
        if not (old or new or self._for_commit or self._unavailable([path])):
            message = "There is no contract here, now or in the old commit, that is not ignored or excluded."
            raise InputError(message, relative_path(path))
        is_added = any(is_within(file, path) for file in self._changed.paths)
        if new and not (old or is_added) and is_ignored(Path(path), self._past.root):
            message = "git ignores this, so it has no old version. Name an old and a new contract."
            raise InputError(message, relative_path(path))
        return old, new

    def _for_part(self, path: str) -> tuple[_Paths, _Paths]:
        inside = self._found(path, schemas=False)
        if not _is_folder(path, self._present, self._past) and self._is_wsdl(path):
            return inside
        files = [file for file in self._changed.paths if is_within(file, path)]
        files += relevant_files_in(path, self._present) if _is_folder(path, self._present) else [path]
        needs_them = self.workspace.change_to(files).affects
        all_old, all_new = self._all_contracts
        chosen = [
            file
            for file in all_old | all_new
            if is_within(file, path) or (file in all_new and needs_them(file))
        ]
        # A schema that is imported is compared through its importers.
        old, new = (
            {file: None for file in own if not chosen or self._is_wsdl(file)}
            | {file: None for file in chosen if file in whole}
            for own, whole in zip(inside, self._all_contracts, strict=True)
        )
        return old, new

    @cached_property
    def _all_contracts(self) -> tuple[_Paths, _Paths]:
        return self._found(relative_path(self._past.root), schemas=True)

    def _found(self, path: str, schemas: bool) -> tuple[_Paths, _Paths]:
        """The old and the new. A path may well exist on one side only."""

        def on_side(excludes: Callable[[Path], bool], reader_for: ReaderFor) -> _Paths:
            found = find_contracts([path], excludes, reader_for, schemas=schemas)
            # A subfolder that cannot be read is among those found, for the reader to report.
            usable = (file for file in found if file != path or reader_for(file).store.files.is_file(file))
            return dict.fromkeys(map(relative_path, usable))

        old = on_side(self._was_excluded, self._old_settings.reader)
        return old, on_side(self.workspace.excludes, self.workspace.reader)

    def _was_excluded(self, file: Path) -> bool:
        """To exclude a contract is not to remove it, and one that is no longer excluded is compared."""
        is_gone = not self._present.is_file(os.fspath(file))
        return self.workspace.excludes(file) or (is_gone and self._old_settings.excludes(file))

    def _is_wsdl(self, path: str) -> bool:
        return "wsdl" in self._changed.languages_of(path)

    def _has_new_settings(self, path: str) -> bool:
        before, now = self._old_settings.reader(path).access, self.workspace.reader(path).access
        return (before.catalogs, before.import_paths) != (now.catalogs, now.import_paths)

    def _add(self, path: str, was_there: bool, is_there: bool) -> None:
        sides, reader = self._sides, self.workspace.reader(path)
        new = None
        try:
            new = _checked(read_side(path, reader), reader) if is_there else None
            old = self._read_old(path) if was_there else None
        except InputError as error:
            if isinstance(error, UnavailableError) or (is_there and not new):
                sides.errors.append(error)
            elif new:
                # History cannot be mended, so this must not stop the commit that mends or deletes the file.
                sides.paths.append(path)
                sides.mended.append((new, error))
            return
        sides.add(old, new)

    def _was_always_malformed(self, path: str) -> bool:
        """Such a contract must not stop a commit that only changes a link or a submodule."""
        try:
            read_side(path, self.workspace.reader(path))
        except InputError as error:
            return not isinstance(error, UnavailableError) and len(self._changed.contents_of(path)) == 1
        return False

    def _read_old(self, path: str) -> Contract:
        contract = self._old_settings.read(path, path, self.workspace.reader(path))
        # What a build fetches is read from the disk for both sides, so a change to it cannot be seen.
        for xml_import in contract.imports:
            if xml_import.source and self._past.is_built(xml_import.source.path):
                self._sides.missing_imports[relative_path(xml_import.source.path)] = None
        return _checked(contract, self._old_settings.reader(path))

    def _add_unchanged(self, path: str) -> None:
        """What git does not hold, such as a schema that it ignores, may have changed all the same."""
        self._sides.paths.append(path)
        try:
            self._sides.missing_imports |= dict.fromkeys(missing_imports(self._read_old(path)))
        except InputError as error:
            self._sides.missing_imports[error.path or path] = None

    def _add_relatives(self, old: _Paths, new: _Paths) -> None:
        """Contracts outside the named paths, or unchanged, still count where a file or an operation has moved."""
        sides = self._sides
        taken = {contract.path for contract in (*sides.old, *sides.new)}
        newcomers = [contract for contract in sides.new if contract.path not in old]
        gone = [path for path in old if path not in new and path not in taken]
        origins = related(newcomers, sides.old, gone, self._old_settings.reader)
        taken.update(contract.path for contract in origins)
        earlier = [
            path for path in old | new if path not in taken and (path in old or _is_schema(path, self._past))
        ]
        sides.add_unselected(
            related(sides.old, sides.new, earlier, self._old_settings.reader),
            related(sides.old, sides.new, [path for path in new if path not in taken], self.workspace.reader),
        )
        sides.old += origins

    def _unavailable(self, paths: Sequence[str]) -> list[UnavailableError]:
        def is_excluded(file: str) -> bool:
            # A pattern may name a submodule as a folder.
            as_folder = any(
                patterns.matches(f"{file}/-") for patterns in self.workspace.config_of(file).exclude
            )
            return as_folder or self._was_excluded(Path(file))

        return [error for file, error in self._changed.unavailable(paths) if not is_excluded(file)]


def _checked(contract: Contract, reader: Reader) -> Contract:
    """An import that is missing may be in a submodule that is not here."""
    files, access = reader.store.files, reader.access
    if not contract.complete and isinstance(files, GitFiles):
        for path in (*access.catalogs, *access.import_paths):
            files.check_submodule(path)
    return contract


def _is_schema(path: str, files: GitFiles) -> bool:
    """A schema has not come or gone just because only one side imports it."""
    return files.is_file(path) and language_of(Path(path), files) == "xsd"


def _is_folder(path: str, *sides: GitFiles) -> bool:
    return os.path.isdir(path) or any(files.names(path) for files in sides)
