"""Noticing changes on the disk. Some editors report none, and none reports those outside its folders."""

import os
from collections.abc import Callable, Iterator
from typing import BinaryIO

from wsap_metrics.reading.files import Files

# None is for a path that leads nowhere.
_Stamp = tuple[int, ...] | None


class WatchedDisk(Files):
    """It notes the state of each file and folder that is looked at, and lets long work stop there."""

    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint
        self._files: dict[str, _Stamp] = {}
        self._folders: dict[str, tuple[_Stamp, set[str]]] = {}

    def watch(self, path: str) -> None:
        self._checkpoint()
        if path not in self._files:
            self._files[path] = _stamp(path)

    def is_file(self, path: str) -> bool:
        self.watch(path)
        return super().is_file(path)

    def open(self, path: str) -> BinaryIO:
        self.watch(path)
        return super().open(path)

    def read(self, path: str) -> bytes:
        self.watch(path)
        return super().read(path)

    def names(self, folder: str) -> list[str]:
        stamp, names = _stamp(folder), super().names(folder)
        self._folders.setdefault(folder, (stamp, set(names)))
        return names

    def changes(self) -> Iterator[str]:
        """The paths that were changed, added or deleted since they were looked at, or last reported."""
        for path, before in self._files.items():
            if (now := _stamp(path)) != before:
                self._files[path] = now
                yield path
        for folder, (before, old_names) in self._folders.items():
            if (now := _stamp(folder)) != before:
                names = set(super().names(folder))
                self._folders[folder] = now, names
                # Editors keep their own files beside the user's, under hidden names.
                yield from (os.path.join(folder, name) for name in names ^ old_names if name[0] != ".")


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
