"""The git working tree around a path: where it starts, and which files belong to it."""

import os
import re
import shlex
import stat
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wsap.support.ignore_files import IgnoreFiles
from wsap_metrics.errors import InputError

if TYPE_CHECKING:
    from subprocess import Popen

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
# How `ls-files -v` marks a file that git does not look at: h for assume-unchanged, and else for skip-worktree,
# which those outside a sparse checkout have.
UNWATCHED_TAGS = "hsS"
_UNREADABLE_FOLDER = re.compile(r"^warning: could not open directory '(.*)': (.*)$", re.MULTILINE)


class GitError(InputError):
    """git is not installed, or it refused a command."""


class GitOutput(NamedTuple):
    stdout: bytes
    stderr: str

    @property
    def records(self) -> list[str]:
        """The output of a command that was given -z."""
        return os.fsdecode(self.stdout).split("\0")[:-1]


def run_git(
    folder: Path,
    *arguments: str,
    may_say_no: bool = False,
    stdin: bytes = b"",
    online: bool = False,
    variables: Mapping[str, str] | None = None,
) -> GitOutput:
    """Run a git command that leaves the working tree alone. Raises `GitError` if it fails.

    `may_say_no` is for a command whose exit status 1 is an answer. Only one that is `online` can download.
    """
    with git_process(folder, arguments, online, variables or {}, keeps_errors=True) as process:
        stdout, errors = process.communicate(stdin)
    stderr = os.fsdecode(errors)
    if process.returncode and not (may_say_no and process.returncode == 1):
        if "promisor remote" in stderr and not online:
            message = "This partial clone lacks a part of the history. Pass --fetch, or download it with: git"
            raise GitError(f"{message} {shlex.join(arguments)}", folder)
        raise GitError(f"git {arguments[0]} failed: {' '.join(stderr.split())}", folder)
    return GitOutput(stdout, stderr)


def git_process(
    folder: Path,
    arguments: Sequence[str],
    online: bool,
    variables: Mapping[str, str],
    keeps_errors: bool = False,
) -> "Popen[bytes]":
    from subprocess import DEVNULL, PIPE, Popen

    # A repository's own configuration can name a program as its file monitor.
    command = ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=", *arguments]
    environment = {**_environment(folder, online), **variables}
    try:
        return Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE if keeps_errors else DEVNULL, env=environment
        )
    except OSError as error:
        raise GitError(f"This needs git, which cannot be run: {error.strerror}.") from None


def _environment(folder: Path, online: bool) -> dict[str, str]:
    # git gives a hook these variables, which would misdirect it in a subfolder or another repository.
    environment = dict(os.environ)
    for name in ("GIT_DIR", "GIT_WORK_TREE"):
        environment.pop(name, None)
    index = environment.pop("GIT_INDEX_FILE", None)
    if index and repository_root(folder) == repository_root(Path.cwd()):
        environment["GIT_INDEX_FILE"] = index
    offline = {"GIT_ALLOW_PROTOCOL": "", "GIT_LFS_SKIP_SMUDGE": "1"}
    # Messages come in English.
    return environment | {"LC_ALL": "C"} | ({"GIT_LFS_SKIP_SMUDGE": "0"} if online else offline)


def repository_root(path: Path) -> Path | None:
    start = Path(os.path.realpath(path))
    return next((folder for folder in (start, *start.parents) if os.path.exists(folder / ".git")), None)


def repository_path(file: str) -> str:
    """A file's path from the root of its repository or else from the working folder, if it is below that."""
    path = Path(file).parent.resolve() / Path(file).name
    base = repository_root(path.parent) or Path.cwd().resolve()
    return (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()


class Listing(NamedTuple):
    files: list[Path]
    # An error for each folder that could not be listed.
    unreadable: list[InputError]

    @classmethod
    def in_order(cls, files: list[Path], unreadable: list[InputError]) -> "Listing":
        """A folder's own files come before those of its subfolders."""
        return cls(sorted(files, key=lambda file: (file.parts[:-1], file.name)), unreadable)


def list_files(folder: Path, wanted: Callable[[str], bool], *, tracked_only: bool = False) -> Listing:
    """The files of a wanted name below a folder.

    In a repository these are the files that git tracks, and the others unless it ignores them. Hidden files
    and folders are left out unless they are tracked.
    """
    lister = _Lister(wanted, tracked_only)
    lister.add_folder(folder)
    # git still names the tracked files of a folder that it cannot open.
    files = [file for file in lister.files if not any(map(file.is_relative_to, lister.unreadable))]
    errors = [
        InputError(f"This folder cannot be read: {reason}.", path.as_posix())
        for path, reason in sorted(lister.unreadable.items())
    ]
    return Listing.in_order(files, errors)


class _Lister:
    def __init__(self, wanted: Callable[[str], bool], tracked_only: bool) -> None:
        self._wanted = wanted
        self._tracked_only = tracked_only
        self.files: list[Path] = []
        self.unreadable: dict[Path, str] = {}

    def add_folder(self, folder: Path) -> None:
        root = repository_root(folder)
        # A folder that is asked for by name is listed even if git ignores it.
        if root is None or is_ignored(folder, root) or not self._ask_git(folder, root):
            self._walk(folder)

    def _ask_git(self, folder: Path, root: Path) -> bool:
        """Add the files that git lists. False if git is missing, or will not use this repository."""
        untracked = () if self._tracked_only else ("--others", "--exclude-standard")
        try:
            output = run_git(folder, "ls-files", "-z", "--stage", *untracked, "-t")
        except GitError:
            return False
        # A file in a merge conflict is listed once for each side.
        for name, mode in dict(map(_name_and_mode, output.records)).items():
            is_tracked = mode is not None
            if not is_tracked and _is_hidden(name):
                continue
            if mode == SUBMODULE_MODE or name.endswith("/"):
                self._add_nested_repository(folder / name)
            elif self._wanted(name.rpartition("/")[2]):
                self._add_file(folder / name)
        for name, reason in _UNREADABLE_FOLDER.findall(output.stderr):
            below = Path(os.path.relpath(root / name, folder.resolve()))
            if not _is_hidden(below.as_posix()):
                self.unreadable[folder / below] = reason
        return True

    def _add_nested_repository(self, folder: Path) -> None:
        # A submodule that is not checked out may have no folder.
        if os.path.isdir(folder) and not (os.path.exists(folder / ".git") and self._ask_git(folder, folder)):
            self._walk(folder)

    def _walk(self, top: Path) -> None:
        def note(error: OSError) -> None:
            self.unreadable[Path(error.filename)] = str(error.strerror)

        ignores = IgnoreFiles()
        # In a repository, only git can tell which of the ignored files are tracked all the same.
        is_outside_git = repository_root(top) is None
        for name, subfolders, files in os.walk(top, onerror=note):
            folder = Path(name)
            if folder != top and ".git" in (*subfolders, *files) and self._ask_git(folder, folder):
                subfolders.clear()
                continue
            if is_outside_git and ".gitignore" in files:
                ignores.add(folder)
            subfolders[:] = [
                subfolder
                for subfolder in subfolders
                if not _is_hidden(subfolder) and not ignores.match(folder, f"{subfolder}/")
            ]
            for file in files:
                if self._wanted(file) and not _is_hidden(file) and not ignores.match(folder, file):
                    self._add_file(folder / file)

    def _add_file(self, path: Path) -> None:
        try:
            # Reading a pipe could block for ever.
            if stat.S_ISFIFO(os.stat(path).st_mode):
                return
        except (FileNotFoundError, NotADirectoryError):
            if not os.path.islink(path):
                return  # It is tracked, but deleted from the working tree.
        except OSError:
            pass  # Whoever reads it will report why it cannot be read.
        self.files.append(path)


def _name_and_mode(record: str) -> tuple[str, str | None]:
    """From `? NAME` for an untracked file, which has no mode, or `TAG MODE OBJECT STAGE<tab>NAME`."""
    if record.startswith("? "):
        return record.removeprefix("? "), None
    fields, _, name = record.partition("\t")
    return name, fields.split()[1]


def _is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def is_ignored(folder: Path, root: Path) -> bool:
    below = folder.resolve().relative_to(root)
    if not below.parts:
        return False
    try:
        matches = run_git(root, "check-ignore", "--no-index", f"./{below.as_posix()}", may_say_no=True)
    except GitError:
        return False
    return bool(matches.stdout)
