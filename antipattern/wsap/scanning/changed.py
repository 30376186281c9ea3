"""From the files that have changed to the contracts that must be scanned again."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from wsap.config.settings import SettingsFinder
from wsap.scanning.discovery import STANDARD_INPUT, distinct
from wsap.scanning.folders import is_wsdl, root_contracts, search_folder
from wsap.support.git_files import TrackedFiles
from wsap.support.history import changes_in_index, changes_on_branch, was_ever_tracked
from wsap.support.repository import is_ignored, list_files, repository_root
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access
from wsap_metrics.reading.changes import Change
from wsap_metrics.reading.files import DISK

# The names that documents, catalogs and configurations have. The hook's manifest has the same pattern.
RELEVANT_NAME = re.compile(r"(?i)(\.xml|\.x?cat|\.toml|(wsdl|xsd)[^/]*)$")
# Enough of a file to see its first character, and the blanks and byte order marks that may come before that.
_FIRST_BYTES = 256
_BEFORE_CONTENT = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"


def affected_contracts(changed: Sequence[str], finder: SettingsFinder) -> list[str]:
    """The root contracts of the project that are among the changed files, or that depend on one of them.

    A folder stands for all that is in it. A folder that cannot be read, and a path that names nothing, not
    even a deleted file, are in the result too, for the reader to refuse.
    """
    paths: list[str] = []
    unusable: list[str] = []
    for path in changed:
        if not os.path.isdir(path):
            paths.append(path)
        elif inside := relevant_files_in(path):
            paths += inside
            unusable += search_folder(Path(path), finder.excludes, DISK).unreadable_folders
        else:
            unusable.append(path)
    search = _Search(paths, finder)
    contracts = search.contracts(present=list(filter(os.path.lexists, paths)))
    for path in paths:
        if not (os.path.lexists(path) or search.is_imported(path) or was_ever_tracked(path)):
            unusable.append(path)
    return distinct([*contracts, *unusable], finder.access)


def finder_for_commit(finder: SettingsFinder) -> SettingsFinder:
    """The same settings, for reading only the files that the next commit will hold.

    pre-commit puts unstaged edits aside, but leaves untracked files in place.
    """
    root = _current_root()
    # An import path that git ignores is filled by the build, and is not meant to be committed.
    import_paths = (Path(path).resolve() for path in finder.access(STANDARD_INPUT).import_paths)
    built = tuple(path for path in import_paths if path.is_relative_to(root) and is_ignored(path, root))
    return finder.reading(TrackedFiles(root, built))


def contracts_in_commit(passed: Sequence[str], finder: SettingsFinder) -> list[str]:
    """The contracts to scan for a commit.

    pre-commit passes no deleted file, link or submodule, and no file of an unusual name, so git is asked for those.
    """
    root = _current_root()
    present, deleted = list(passed), []
    for path, status in changes_in_commit().items():
        if status == "D":
            deleted.append(path)
        elif os.path.isdir(path):
            present += relevant_files_in(path)
        elif RELEVANT_NAME.search(Path(path).as_posix()):
            # If any other file of such a name was not passed, the team's `files` or `exclude` left it out.
            present += [path] if os.path.islink(path) else []
        elif _may_be_xml_or_json(path):
            present.append(path)
    if not present and not deleted:
        return []
    contracts = _Search([*present, *deleted], finder).contracts(present)
    _refuse_untracked_settings([STANDARD_INPUT, *passed, *contracts], finder, root)
    return contracts


def changes_in_commit() -> dict[str, str]:
    """git's status letter for each changed path, from the working folder."""
    root = _current_root()
    # These are set before a push, and by `pre-commit run --from-ref`.
    base, tip = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    changes = changes_on_branch(root, base, tip) if base and tip else changes_in_index(root)
    return {os.path.relpath(root / name): status for name, status in changes.items()}


def _may_be_xml_or_json(path: str) -> bool:
    """A schema, a baseline or a model can have any name. This spares a commit of source code the search."""
    try:
        return first_character(path) in (b"<", b"{", b"")
    except OSError:
        return True


def first_character(path: str) -> bytes:
    """After any blanks and byte order mark. It is empty if the file starts with nothing else."""
    with open(path, "rb") as stream:
        return stream.read(_FIRST_BYTES).lstrip(_BEFORE_CONTENT)[:1]


def _refuse_untracked_settings(paths: Sequence[str], finder: SettingsFinder, root: Path) -> None:
    """Settings that the commit lacks would make the hook and the CI job disagree."""
    files = finder.access(STANDARD_INPUT).files
    for file in dict.fromkeys(file for path in paths for file in _settings_files(path, finder)):
        # A build may fetch a standard or a model into a folder that git ignores.
        if os.path.isfile(file) and not files.is_file(file) and not is_ignored(Path(file).parent, root):
            message = "The scan depends on this file, but it is not in the commit. Add it with git add."
            raise InputError(message, os.path.relpath(file))


def _settings_files(contract: str, finder: SettingsFinder) -> list[str]:
    settings = finder.settings(contract)
    files = (*finder.config_of(contract).files, settings.baseline, settings.model)
    return [os.path.abspath(file) for file in files if file]


def relevant_files_in(folder: str) -> list[str]:
    listing = list_files(Path(folder), lambda name: bool(RELEVANT_NAME.search(name)))
    return [file.as_posix() for file in listing.files]


def _current_root() -> Path:
    if root := repository_root(Path.cwd()):
        return root
    raise InputError("--pre-commit works only in a git repository. Elsewhere, use --changed.")


class _Search:
    """The search of a project for the contracts that depend on some changed files."""

    def __init__(self, paths: Sequence[str], finder: SettingsFinder) -> None:
        self._paths = paths
        self._finder = finder
        # Most changes are only to documents, and then no contract's settings need be looked up.
        self._other_files = {
            os.path.abspath(path) for path in paths if not path.lower().endswith((".wsdl", ".xsd"))
        }
        # Each configuration has its own catalogs and import paths, and so its own view of the change.
        self._changes: dict[Access, Change] = {}

    def contracts(self, present: Sequence[str]) -> list[str]:
        """`present` has the changed files that still exist. They count even if git ignores them."""
        finder = self._finder
        files = finder.access(STANDARD_INPUT).files
        project = Path(os.path.relpath(repository_root(Path.cwd()) or Path.cwd()))
        found = search_folder(project, finder.excludes, files)
        named = [path for path in present if is_wsdl(Path(path), files) and not finder.excludes(Path(path))]
        affected = [*filter(self._affects, found.wsdl_files), *named]
        # Whatever imports an affected file is affected too, so the roots among these are the project's roots.
        return [*root_contracts(distinct(affected, finder.access), finder.access), *found.unreadable_folders]

    def is_imported(self, path: str) -> bool:
        return any(change.is_imported(path) for change in self._changes.values())

    def _affects(self, contract: str) -> bool:
        # Nothing shows that a file which cannot be opened is unaffected, so the reader must report it.
        if not os.access(contract, os.R_OK) and not os.path.islink(contract):
            return True
        access = self._finder.access(contract)
        if access not in self._changes:
            self._changes[access] = Change(self._paths, access)
        return self._changes[access].affects(contract) or self._has_new_settings(contract)

    def _has_new_settings(self, contract: str) -> bool:
        if not self._other_files:
            return False
        in_use = _settings_files(contract, self._finder)
        # A wsap.toml that was deleted is no longer in use, but it was.
        above = (os.fspath(folder / "wsap.toml") for folder in Path(os.path.abspath(contract)).parents)
        return not self._other_files.isdisjoint([*in_use, *above])
