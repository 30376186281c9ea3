"""Replacing a file in one step, with a draft that was written beforehand."""

import errno
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from wsap.support.repository import repository_root

_PREFIX = ".wsap-drafts-"
# No run keeps its drafts for so long, so these are a killed one's.
_ABANDONED_AFTER_SECONDS = 600
_OVERWRITE = """
import sys
with open(sys.argv[1], "rb") as draft, open(sys.argv[2], "r+b") as file:
    file.write(draft.read())
    file.truncate()
"""


class Draft(NamedTuple):
    path: Path
    target: Path
    # Whether a rename would part the file from its other names or its owner.
    is_copied_in: bool

    def put_in_place(self, undo: ExitStack) -> None:
        backup = self.path.with_suffix(".old")
        if not self.target.exists():
            self.path.replace(self.target)
            undo.callback(self.target.unlink)
        elif self.is_copied_in:
            shutil.copyfile(self.target, backup)
            undo.callback(_overwrite, backup, self.target)
            _overwrite(self.path, self.target)
        else:
            try:
                os.link(self.target, backup)
            except OSError:
                shutil.copy2(self.target, backup)  # Not every file system has hard links.
            self.path.replace(self.target)
            undo.callback(backup.replace, self.target)


def _overwrite(source: Path, target: Path) -> None:
    """This takes two steps, so it is left to a process that goes on if this one is killed."""
    command = [sys.executable, "-I", "-S", "-c", _OVERWRITE, os.fspath(source), os.fspath(target)]
    result = subprocess.run(command, capture_output=True, text=True, start_new_session=True, check=False)
    if result.returncode:
        reported = re.search(r"\[Errno (\d+)]", result.stderr)
        number = int(reported[1]) if reported else errno.EIO
        raise OSError(number, os.strerror(number))


class Drafts:
    """The drafts of one write. They are kept away from the files if they can be, in case the run is killed."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._count = 0
        # Each by the folder that it is in, and by the folder of the files that it serves.
        self._folders: dict[Path, Path] = {}
        self._for_replacements: dict[Path, Path] = {}
        # By device and inode.
        self._linked_contents: dict[tuple[int, int], bytes] = {}

    def write(self, target: Path, data: bytes) -> Draft:
        target.parent.mkdir(parents=True, exist_ok=True)
        exists = target.exists()
        # A new file must get the group and the access lists of its folder, so it is made there.
        folder = self._folder_for_replacing(target.parent) if exists else self._folder_in(target.parent)
        self._count += 1
        path = folder / f"{self._count}.new"
        path.write_bytes(data)
        if not exists:
            return Draft(path, target, is_copied_in=False)
        status = target.stat()
        is_linked = status.st_nlink > 1
        if is_linked and self._linked_contents.setdefault((status.st_dev, status.st_ino), data) != data:
            raise OSError(errno.EMLINK, "It is a hard link to a file that needs other content")
        keeps_owner = _give_owner(path, status)
        shutil.copystat(target, path)
        os.utime(path)
        return Draft(path, target, (is_linked or not keeps_owner) and os.access(target, os.W_OK))

    def _folder_for_replacing(self, home: Path) -> Path:
        if home not in self._for_replacements:
            root = repository_root(home)
            places = [*([root / ".git"] if root else []), Path(tempfile.gettempdir())]
            place = next((place for place in places if _can_rename(place, home)), home)
            self._for_replacements[home] = self._folder_in(place)
        return self._for_replacements[home]

    def _folder_in(self, place: Path) -> Path:
        if place not in self._folders:
            _sweep(place)
            folder = self._folders[place] = place / f"{_PREFIX}{os.urandom(4).hex()}"
            # On Windows this mode would give the drafts access lists of their own.
            folder.mkdir(0o700 if os.name == "posix" else 0o777)
            self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return self._folders[place]


def _can_rename(place: Path, home: Path) -> bool:
    # On Windows a file keeps the access list of the folder where it was made.
    if os.name != "posix" or not place.is_dir() or not os.access(place, os.W_OK):
        return False
    # One device may be mounted twice. Linux then refuses a rename before it looks for the file.
    absent = f"{_PREFIX}{os.urandom(8).hex()}"
    try:
        os.rename(place / absent, home / absent)
    except OSError as error:
        return error.errno == errno.ENOENT and place.stat().st_dev == home.stat().st_dev
    return False


def _give_owner(draft: Path, status: os.stat_result) -> bool:
    own = draft.stat()
    if (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.chown(draft, status.st_uid, status.st_gid)
        except OSError:
            return False
    return True


def _sweep(place: Path) -> None:
    for folder in place.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(folder)
