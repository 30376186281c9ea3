"""The content of the files that git holds, as a checkout would give it."""

import os
import posixpath
import re
import shlex
import threading
import weakref
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wsap.support.repository import GitError, GitOutput, git_process, run_git
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import limits
from wsap_metrics.reading.files import DISK
from wsap_metrics.reading.locations import relative_path

if TYPE_CHECKING:
    from subprocess import Popen

LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")
_LFS_OBJECT = re.compile(rb"^oid sha256:([0-9a-f]{64})\r?\nsize (\d+)", re.MULTILINE)
# Line endings are left as they are stored, since XML and TOML take either kind.
_CONVERSIONS = ("filter", "working-tree-encoding", "ident")
_XML_START = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<")
_ATTRIBUTES = ".gitattributes"


class ObjectStore:
    """One repository's objects. Only if it is `online` does it download those that it lacks."""

    def __init__(self, folder: Path, online: bool) -> None:
        """`folder` is a working tree, or the git folder of a submodule that has none."""
        self.folder, self.online = folder, online
        self.has_working_tree = os.path.exists(folder / ".git")
        # Such a git folder still names the working tree that it had.
        self._variables = {} if self.has_working_tree else _located(folder, folder)
        self._reader: Popen[bytes] | None = None
        self._lock = threading.Lock()

    def run(self, *arguments: str, stdin: bytes = b"", may_say_no: bool = False) -> GitOutput:
        return run_git(
            self.folder,
            *arguments,
            stdin=stdin,
            may_say_no=may_say_no,
            online=self.online,
            variables=self._variables,
        )

    def command(self, *arguments: str) -> str:
        """A git command for the user to run in this repository."""
        folder = relative_path(self.folder)
        if not self.has_working_tree:
            return shlex.join(["git", "-C", folder, "--work-tree=.", *arguments])
        return shlex.join(["git", *(("-C", folder) if folder != "." else ()), *arguments])

    def git_path(self, option: str, *arguments: str) -> Path:
        return self.folder / os.fsdecode(self.run("rev-parse", option, *arguments).stdout).rstrip("\n")

    def stored(self, object_id: str, path: str) -> bytes | None:
        """A blob's bytes, or None if the repository lacks it. One git process serves all the requests."""
        with self._lock:
            if self._reader is None:
                self._reader = git_process(self.folder, ("cat-file", "--batch"), self.online, self._variables)
                self._stop_reader = weakref.finalize(self, _stop, self._reader)
            requests, replies = self._reader.stdin, self._reader.stdout
            assert requests and replies
            try:
                requests.write(f"{object_id}\n".encode())
                requests.flush()
                _, kind, *size = replies.readline().split() or (b"", b"missing")
                if kind == b"blob":
                    limits.check_document_size(int(size[0]), path)
                    return replies.read(int(size[0]) + 1)[:-1]
            except BaseException:
                self._stop_reader()
                self._reader = None
                raise
            # git may exit when it cannot download an object.
            self._stop_reader()
            self._reader = None
            return None

    def lfs_content(self, pointer: bytes, path: str, *fetch_arguments: str) -> bytes:
        """git-lfs would download what it lacks, so its folder is read directly."""
        if not (target := _LFS_OBJECT.search(pointer)):
            return pointer
        digest = target[1].decode()
        limits.check_document_size(int(target[2]), path)
        file = self._lfs_folder / "objects" / digest[:2] / digest[2:4] / digest
        if file.is_file():
            return DISK.read(os.fspath(file))
        if self.online:
            try:
                content = self.run("lfs", "smudge", stdin=pointer).stdout
            except GitError as error:
                raise UnavailableError(f"Git LFS cannot download this file. {error.message}", path) from None
            if not LFS_POINTER.match(content):
                return content
        command = self.command("lfs", "fetch", *((self.remote, *fetch_arguments) if fetch_arguments else ()))
        raise UnavailableError(f"This file is in Git LFS, and is not downloaded. Run: {command}", path)

    @cached_property
    def _lfs_folder(self) -> Path:
        storage = os.fsdecode(self.run("config", "lfs.storage", may_say_no=True).stdout).strip()
        return self.git_path("--git-common-dir") / (storage or "lfs")

    def is_link_as_text(self, name: str) -> bool:
        """Where links are turned off, as they often are on Windows, each is checked out as a file of text."""
        path = self.folder / name
        return not os.path.islink(path) and os.path.isfile(path) and self._lacks_links

    @cached_property
    def _lacks_links(self) -> bool:
        return self.run("config", "--bool", "core.symlinks", may_say_no=True).stdout.strip() == b"false"

    @cached_property
    def settings(self) -> list[str]:
        """The keys of git's configuration."""
        return self.run("config", "-z", "--list", "--name-only").records

    @cached_property
    def remote(self) -> str:
        remotes = os.fsdecode(self.run("remote").stdout).split()
        return "origin" if "origin" in remotes or not remotes else remotes[0]

    @cached_property
    def checked_out(self) -> dict[str, str]:
        """The object of each file that is on the disk just as the index has it."""
        if not self.has_working_tree:
            return {}
        edited = set(self.run("diff-files", "-z", "--name-only").records)
        entries = (record.partition("\t") for record in self.run("ls-files", "-z", "-v", "--stage").records)
        return {
            name: fields.split()[2] for fields, _, name in entries if fields[0] == "H" and name not in edited
        }


def _stop(process: "Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:
        pass


def _located(git_folder: Path, working_tree: Path) -> dict[str, str]:
    return {"GIT_DIR": os.fspath(git_folder), "GIT_WORK_TREE": os.fspath(working_tree)}


class Snapshot:
    """The files of one commit, or of the index, by their paths from the root of their own repository."""

    def __init__(self, store: ObjectStore, commit: str | None, object_ids: dict[str, str]) -> None:
        self._store, self._commit, self._object_ids = store, commit, object_ids
        self._converted: dict[str, bytes] = {}

    def stored(self, name: str, path: str) -> bytes:
        """`path` is how errors name the file."""
        data = self._store.stored(self._object_ids[name], path)
        if data is None:
            command = self._store.command("show", f"{(self._commit or '')[:12]}:{name}")
            message = f"This clone lacks the file's content. Pass --fetch, or download it with: {command}"
            raise UnavailableError(message, path)
        return data

    def read(self, name: str, path: str) -> bytes:
        data = self.stored(name, path)
        if LFS_POINTER.match(data):
            return self._store.lfs_content(data, path, *filter(None, [self._commit]))
        if name not in self._conversions:
            return data
        self._check_filter(name, data, path)
        if self._store.checked_out.get(name) == self._object_ids[name]:
            return DISK.read(os.fspath(self._store.folder / name))
        if name not in self._converted:
            self._converted[name] = self._convert(name, path)
        return self._converted[name]

    def _check_filter(self, name: str, data: bytes, path: str) -> None:
        """git passes over a filter that is not set up, and would give a document in its encrypted form."""
        driver = self._conversions[name].get("filter", "lfs")
        if driver == "lfs" or _XML_START.match(data) or not name.lower().endswith((".wsdl", ".xsd", ".xml")):
            return
        if not any(key.startswith(f"filter.{driver}.") for key in self._store.settings):
            message = (
                f"git stores this file through the filter {driver}, which this clone lacks. Set that up."
            )
            raise UnavailableError(message, path)

    def _convert(self, name: str, path: str) -> bytes:
        arguments = ("cat-file", "--filters", f"--path={name}", self._object_ids[name])
        try:
            # A filter may be a script of the repository, which is found from the working tree.
            output = (
                self._store.run(*arguments)
                if self._has_todays_attributes(name)
                else self._run_aside(*arguments)
            )
            # Unless a filter is `required`, git only complains of it, and gives the stored bytes.
            if "error: external filter" in output.stderr:
                raise GitError(" ".join(output.stderr.split()))
        except GitError as error:
            message = f"git cannot check this file out, since its filter fails. Set that up. {error.message}"
            raise UnavailableError(message, path) from None
        return output.stdout

    @cached_property
    def _attribute_files(self) -> dict[str, bytes]:
        names = (name for name in self._object_ids if name.rpartition("/")[2] == _ATTRIBUTES)
        files = {}
        for name in names:
            # A partial clone may lack those of the folders that were never checked out, and their files too.
            with suppress(UnavailableError):
                files[name] = self.stored(name, name)
        return files

    @cached_property
    def _conversions(self) -> dict[str, dict[str, str]]:
        """The attributes of each file that a checkout converts."""
        names = b"".join(os.fsencode(name) + b"\0" for name in self._object_ids)
        records = self._run_aside("check-attr", "-z", "--stdin", *_CONVERSIONS, stdin=names).records
        conversions: dict[str, dict[str, str]] = {}
        for name, attribute, value in zip(records[::3], records[1::3], records[2::3], strict=True):
            if value not in ("unspecified", "unset"):
                conversions.setdefault(name, {})[attribute] = value
        return conversions

    def _has_todays_attributes(self, name: str) -> bool:
        while name:
            name = posixpath.dirname(name)
            file = posixpath.join(name, _ATTRIBUTES)
            today = b""
            with suppress(InputError):
                today = DISK.read(os.fspath(self._store.folder / file))
            if today.splitlines() != self._attribute_files.get(file, b"").splitlines():
                return False
        return True

    def _run_aside(self, *arguments: str, stdin: bytes = b"") -> GitOutput:
        """git takes attributes from the working tree, so this runs it in one that holds just the commit's."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name, data in self._attribute_files.items():
                # git checks out no such path either.
                if not (name.startswith("/") or ".." in name.split("/") or "\\" in name):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(data)
            variables = _located(self._git_folder, folder) | {"GIT_INDEX_FILE": os.fspath(folder / ".git")}
            return run_git(folder, *arguments, stdin=stdin, online=self._store.online, variables=variables)

    @cached_property
    def _git_folder(self) -> Path:
        return self._store.git_path("--absolute-git-dir")
