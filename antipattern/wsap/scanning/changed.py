"""From the files that have changed to the contracts that must be scanned again."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wsap.config.toml_files import configuration_in
from wsap.scanning.discovery import STANDARD_INPUT, distinct
from wsap.scanning.folders import FolderListing, is_wsdl, language_of, root_contracts, search_folder
from wsap.scanning.orphans import orphaned_contracts
from wsap.scanning.schemas import lone_schemas
from wsap.scanning.surroundings import documents_using, scopes_around
from wsap.support import history
from wsap.support.git_files import GitFiles, RevisionFiles, SettingsFiles, TrackedFiles, WorkingFiles
from wsap.support.repository import is_ignored, list_files, repository_root
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.reading.parsing.documents import Language

# The names of documents, catalogs, binding files and configurations. The hook's manifest has the same pattern.
RELEVANT_NAME = re.compile(r"(?i)(\.xml|\.x?cat|\.xjb|\.toml|(wsdl|xsd)[^/]*)$")
# How a document starts, or a line by which a file that a configuration extends leads to others.
XML_OR_SETTINGS = re.compile(rb"(?im)\A<|^(?:import.paths?|catalogs?|extends?|exclude)[ \t]*=")
# Enough of a file to tell that. Blanks and byte order marks may come before its content.
_FIRST_BYTES = 16_384
_BEFORE_CONTENT = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"


def affected_contracts(changed: Sequence[str], workspace: Workspace) -> list[str]:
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
            unusable += search_folder(Path(path), workspace.excludes, workspace.files).unreadable_folders
        else:
            unusable.append(path)
    root = repository_root(Path.cwd())
    has_pyproject = any(Path(path).name == "pyproject.toml" for path in paths)
    search = _Search(paths, workspace, _files_at(root, "HEAD") if root and has_pyproject else None)
    contracts = search.contracts(present=list(filter(os.path.lexists, paths)))
    for path in paths:
        if not (os.path.lexists(path) or search.change.is_imported(path) or history.was_ever_tracked(path)):
            unusable.append(path)
    return distinct([*contracts, *unusable], workspace.reader)


def workspace_for_commit(workspace: Workspace) -> Workspace:
    """The same settings, for reading only the files of the next commit, or of the one that is being pushed.

    pre-commit puts unstaged edits aside, but leaves untracked files in place.
    """
    root, online = _current_root(), workspace.options.access.fetch
    commits = history.range_from_pre_commit(root)
    if commits and history.changes_in_index(root, commits.tip, online):
        files = RevisionFiles(root, commits.tip, online)
        return workspace.showing(files, SettingsFiles(files, workspace.options.config))
    # An untracked configuration is read, so that it can be refused by name.
    return workspace.showing(TrackedFiles(root, online), WorkingFiles(root, online))


def find_built_folders(workspace: Workspace, files: GitFiles) -> tuple[Path, ...]:
    """An import path that git ignores is filled by the build, and is not meant to be committed."""
    import_paths = list(workspace.options.access.import_paths)
    configurations = files.list_files(files.root, ("wsap.toml", "pyproject.toml").__contains__).files
    for file in (STANDARD_INPUT, *map(os.fspath, configurations)):
        # One that is unusable is reported if a contract needs it.
        with suppress(InputError):
            import_paths += workspace.config_of(file).import_paths
    folders = dict.fromkeys(Path(path).resolve() for path in import_paths)
    return tuple(path for path in folders if path.is_relative_to(files.root) and is_ignored(path, files.root))


def contracts_in_commit(passed: Sequence[str], workspace: Workspace) -> list[str]:
    """The contracts to scan for a commit.

    pre-commit passes no deleted file, link or submodule, no file that is not on the disk and none of an unusual
    name, so git is asked for those.
    """
    root = _current_root()
    files = workspace.files
    assert isinstance(files, GitFiles)
    commits = history.range_from_pre_commit(root)
    merged = commits.merged if commits else history.commits_being_merged(root)
    changes = _changes_in(root, commits)
    if commits:
        # After a rebase, pre-commit also passes what the other branch had changed.
        passed = [path for path in passed if os.path.relpath(path) in changes]
    own_settings = set(map(os.path.abspath, workspace.config_of(STANDARD_INPUT).files))
    is_merging = bool(merged) and not commits
    present, deleted = list(passed), []
    for path, change in changes.items():
        if change.is_deletion:
            deleted.append(path)
        elif change.leads_to_others and files.names(path):
            present += relevant_files_in(path, files)
        elif RELEVANT_NAME.search(Path(path).as_posix()):
            # If any other file of such a name was not passed, the team's `files` or `exclude` left it out.
            # After a conflict, though, only the files that both branches changed are passed.
            is_withheld = change.leads_to_others or not os.path.exists(path)
            present += [path] if is_withheld or (is_merging and not is_wsdl(Path(path), files)) else []
        # A schema, a baseline or a model can have any name. This spares a commit of source code the search.
        elif (
            (start := start_of(path, files))[:1] in (b"{", b"")
            or XML_OR_SETTINGS.search(start)
            or os.path.abspath(path) in own_settings
        ):
            present.append(path)
    if not present and not deleted:
        return []
    files.built = find_built_folders(workspace, files)
    changed, before = [*present, *deleted], _files_at(root, commits.base if commits else "HEAD")
    contracts = _Search(changed, workspace, before).contracts(present)
    if before:
        contracts = distinct([*contracts, *orphaned_contracts(changed, before, workspace)], workspace.reader)
    for parent in merged:
        contracts = _that_differ_from(parent, commits, contracts, workspace)
    if isinstance(files, TrackedFiles):
        _refuse_untracked_settings([STANDARD_INPUT, *passed, *contracts], workspace, root)
    return contracts


def _that_differ_from(
    parent: str, commits: history.Range | None, contracts: list[str], workspace: Workspace
) -> list[str]:
    """A contract that a merge takes from the other branch, with all that it depends on, is that branch's own."""
    root = _current_root()
    changes = (
        history.changes_between(root, parent, commits.tip)
        if commits
        else history.changes_in_index(root, parent)
    )
    if any(change.leads_to_others for change in changes.values()):
        return contracts
    search = _Search(
        [os.path.relpath(root / name) for name in changes], workspace, RevisionFiles(root, parent)
    )
    return list(filter(search.affects, contracts))


def _files_at(root: Path, revision: str | None) -> RevisionFiles | None:
    """None before the first commit."""
    commit = revision and history.commit_of(root, revision)
    return RevisionFiles(root, commit) if commit else None


def changes_in_commit() -> history.Changes:
    """By their paths from the working folder."""
    root = _current_root()
    return _changes_in(root, history.range_from_pre_commit(root))


def _changes_in(root: Path, commits: history.Range | None) -> history.Changes:
    changes = (
        history.changes_between(root, commits.base, commits.tip)
        if commits
        else history.changes_in_index(root)
    )
    return {os.path.relpath(root / name): change for name, change in changes.items()}


def start_of(path: str, files: GitFiles) -> bytes:
    """After any blanks and byte order mark. It is empty if the file has nothing else, or cannot be read."""
    try:
        with files.open(path) as stream:
            return stream.read(_FIRST_BYTES).lstrip(_BEFORE_CONTENT)
    except (OSError, InputError):
        return b""


def _refuse_untracked_settings(paths: Sequence[str], workspace: Workspace, root: Path) -> None:
    """Settings that the commit lacks would make the hook and the CI job disagree."""
    files = workspace.files
    for file in dict.fromkeys(file for path in paths for file in _settings_files(path, workspace)):
        # A build may fetch a standard or a model into a folder that git ignores.
        if os.path.isfile(file) and not files.is_file(file) and not is_ignored(Path(file).parent, root):
            message = "The scan depends on this file, but it is not in the commit. Add it with git add."
            raise InputError(message, os.path.relpath(file))


def _settings_files(contract: str, workspace: Workspace) -> list[str]:
    settings = workspace.settings(contract)
    model = settings.model if isinstance(settings.model, Path) else None
    files = (*workspace.config_of(contract).files, settings.baseline, model, *settings.bindings)
    return [os.path.abspath(file) for file in files if file]


def relevant_files_in(folder: str, files: GitFiles | None = None) -> list[str]:
    listing = (files.list_files if files else list_files)(
        Path(folder), lambda name: bool(RELEVANT_NAME.search(name))
    )
    return [file.as_posix() for file in listing.files]


def _current_root() -> Path:
    if root := repository_root(Path.cwd()):
        return root
    raise InputError("--pre-commit works only in a git repository. Elsewhere, use --changed.")


def _may_be_former_settings(path: str, before: RevisionFiles | None) -> bool:
    """Most edits to a pyproject.toml are for some other tool."""
    folder, name = os.path.split(path)
    if name != "pyproject.toml":
        return name == "wsap.toml"
    try:
        return not os.path.exists(path) or (
            before is not None and configuration_in(folder, before) == Path(path)
        )
    except InputError:
        return True


class _Search:
    """The search of a project for the contracts that depend on some changed files."""

    def __init__(self, paths: Sequence[str], workspace: Workspace, before: RevisionFiles | None) -> None:
        """`before` has the files as they were, if that is known."""
        self._paths = paths
        self._workspace = workspace
        # Most changes are only to documents, and then no contract's settings need be looked up.
        self._other_files = {
            os.path.abspath(path) for path in paths if not path.lower().endswith((".wsdl", ".xsd"))
        }
        # A configuration that was removed is no longer in use, but it was.
        self._reconfigured_folders = {
            Path(path).parent for path in self._other_files if _may_be_former_settings(path, before)
        }
        self.change = workspace.change_to(paths)

    def contracts(self, present: Sequence[str]) -> list[str]:
        """`present` has the changed files that still exist. They count even if git ignores them."""
        workspace = self._workspace
        files = workspace.files
        project = Path(os.path.relpath(repository_root(Path.cwd()) or Path.cwd()))
        found = search_folder(project, workspace.excludes, files)
        named: dict[Language | None, list[str]] = {"wsdl": [], "xsd": [], None: []}
        for path in (*present, *filter(self.affects, self._users_elsewhere())):
            if not workspace.excludes(Path(path)):
                named[language_of(Path(path), files)].append(path)
        affected = [*filter(self.affects, found.wsdl_files), *named["wsdl"]]
        # Whatever imports an affected file is affected too, so the roots among these are the project's roots.
        roots = root_contracts(distinct(affected, workspace.reader), workspace.reader)
        return [*roots, *self._lone_schemas(found, roots, named["xsd"]), *found.unreadable_folders]

    def _lone_schemas(self, found: FolderListing, roots: list[str], named: list[str]) -> list[str]:
        # Most schemas are part of a WSDL, and then need not be read to tell whether they are affected.
        possible = dict.fromkeys([*filter(self._may_affect, found.schema_files), *named])
        others = [*roots, *found.wsdl_files, *(path for path in found.schema_files if path not in possible)]
        lone = lone_schemas(list(possible), others, self._workspace.reader)
        return list(filter(self.affects, lone))

    def _users_elsewhere(self) -> Iterator[str]:
        """The documents that use a changed or deleted file which is not in the working folder's repository."""
        here = repository_root(Path.cwd())
        files = self._workspace.files
        folders = dict.fromkeys(Path(os.path.abspath(path)).parent for path in self._paths)
        searched: dict[Path, list[str]] = {}
        for folder in folders:
            if here and (folder.is_relative_to(here) or folder.resolve().is_relative_to(here)):
                continue
            for scope in scopes_around(folder):
                if scope not in searched:
                    searched[scope] = documents_using(self._paths, scope, self._workspace)
                    yield from searched[scope]
                if any(is_wsdl(Path(path), files) for path in searched[scope]):
                    break

    def affects(self, contract: str) -> bool:
        if self._cannot_be_opened(contract):
            return True
        return self.change.affects(contract) or self._has_new_settings(contract)

    def _may_affect(self, contract: str) -> bool:
        return (
            self._cannot_be_opened(contract)
            or (not self.change.is_cleared(contract) and self.change.may_affect(contract))
            or self._has_new_settings(contract)
        )

    def _cannot_be_opened(self, path: str) -> bool:
        """Nothing shows that such a file is unaffected, so the reader must report it."""
        return not (os.access(path, os.R_OK) or os.path.islink(path) or self._is_in_git(path))

    def _is_in_git(self, contract: str) -> bool:
        """Whether git gives a file that is not on the disk. Without its content, only a schema's change counts."""
        files = self._workspace.files
        if os.path.exists(contract) or not isinstance(files, GitFiles):
            return False
        try:
            files.open(contract).close()
        except InputError:
            return not any(language_of(Path(path), files) == "xsd" for path in self._paths)
        return True

    def _has_new_settings(self, contract: str) -> bool:
        if not self._other_files:
            return False
        in_use = _settings_files(contract, self._workspace)
        above = Path(os.path.abspath(contract)).parents
        return not (self._other_files.isdisjoint(in_use) and self._reconfigured_folders.isdisjoint(above))
