"""The files that reads can see, and all that has been worked out from them."""

import os
import threading
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

from wsap_metrics.contract.memory import Memory, remembered
from wsap_metrics.reading import limits
from wsap_metrics.reading.files import DISK, EditedFiles, Files
from wsap_metrics.reading.parsing.contents import ParsedFile
from wsap_metrics.reading.parsing.documents import parse_document

_Result = TypeVar("_Result")


class ParsedFiles:
    """The files that were parsed last, by their content, up to a limit on their total size.

    A parsed file bears one path at a time. Once no contract uses it, it can stand for any copy of itself.
    Most files are never asked for again, so each is kept only briefly until a second contract wants it.
    """

    def __init__(self, keep_every_wsdl: bool = False) -> None:
        # A run reads most WSDLs once, but a server reads one again for each request.
        self._keep_every_wsdl = keep_every_wsdl
        # The content that was used last comes last.
        self._by_content: dict[bytes, list[ParsedFile]] = {}
        self._size = 0
        # The contents that were asked for once, oldest first, and the hashes of such that have been freed.
        self._unshared: dict[bytes, None] = {}
        self._unshared_size = 0
        self._freed: set[int] = set()
        # The threads of a Dask worker share a store.
        self._lock = threading.Lock()

    def take(self, data: bytes, path: str, real_path: str, *, keep_wsdl: bool) -> ParsedFile:
        """The file keeps this path until it is released. A schema is always kept for its copies."""
        with self._lock:
            copies = self._by_content.get(data, [])
            same = (file for file in copies if file.document.source.path == path)
            unused = (file for file in copies if not file.users)
            file = next(same, None) or next(unused, None) or ParsedFile(parse_document(data, path))
            file.document.source.path, file.real_path = path, real_path
            file.users += 1
            is_wanted = keep_wsdl or self._keep_every_wsdl or file.document.language != "wsdl"
            if is_wanted and len(data) <= limits.SHARED_BYTES:
                self._keep(file.document.source.data, copies if file in copies else [*copies, file])
                if not copies and hash(data) not in self._freed:
                    self._unshared[data] = None
                    self._unshared_size += len(data)
            return file

    def release(self, files: list[ParsedFile]) -> None:
        """A contract's files stay for the next contract, however large they are."""
        with self._lock:
            while self._unshared_size > limits.UNSHARED_BYTES:
                oldest = next(iter(self._unshared))
                if self._by_content[oldest][0].users:
                    break
                self._freed.add(hash(oldest))
                self._remove(oldest)
            for file in files:
                file.users -= 1

    def drop(self, is_outdated: Callable[[str], bool]) -> None:
        """Free the files at some real paths. Their content is unlikely to come back."""
        with self._lock:
            for data, copies in list(self._by_content.items()):
                self._keep(data, [file for file in copies if not is_outdated(file.real_path)])

    def _keep(self, data: bytes, copies: list[ParsedFile]) -> None:
        self._remove(data)
        if copies:
            self._by_content[data] = copies
            self._size += len(data) * len(copies)
        while self._size > limits.SHARED_BYTES:
            self._remove(next(iter(self._by_content)))

    def _remove(self, data: bytes) -> None:
        self._size -= len(data) * len(self._by_content.pop(data, ()))
        if data in self._unshared:
            del self._unshared[data]
            self._unshared_size -= len(data)


class Store:
    """It takes its files to be unchanged until it is told to `forget` one."""

    def __init__(self, files: Files = DISK, parsed: ParsedFiles | None = None) -> None:
        self.files = self._saved_files = files
        self.parsed = parsed or ParsedFiles()
        # The unsaved texts, by real path.
        self.edits: dict[str, bytes] = {}
        # What depends on several files, or on which files there are.
        self.memory: Memory = {}
        # What depends on one file's content, by its real path.
        self.file_memories: dict[str, Memory] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the files alone."""
        return Store, (self.files,)

    def showing(self, files: Files) -> "Store":
        """A store of other files, such as a commit's. A content that both have is still parsed once."""
        return Store(files, self.parsed)

    def with_edits(self, contents: Mapping[str, bytes]) -> "Store":
        """A store of the files as they would be if some were written."""
        return self.showing(EditedFiles(contents, self.files))

    def edit(self, path: str, data: bytes | None) -> None:
        """Show an unsaved text in place of a file, which need not exist. None shows the saved file again."""
        if data is None:
            self.edits.pop(os.path.realpath(path), None)
        else:
            self.edits[os.path.realpath(path)] = data
        self.files = EditedFiles(self.edits, self._saved_files) if self.edits else self._saved_files
        self.forget(path)

    def forget(self, path: str) -> None:
        """Drop what may depend on a file or a folder that was changed, added or deleted."""
        real_path = os.path.realpath(path)
        below = os.path.join(real_path, "")

        def is_outdated(file: str) -> bool:
            return file == real_path or file.startswith(below)

        self.memory.clear()
        for file in list(filter(is_outdated, self.file_memories)):
            del self.file_memories[file]
        self.parsed.drop(is_outdated)

    def of_content(self, function: Callable[[bytes], _Result], path: str) -> _Result:
        """What a function makes of a file's bytes. It is called once for all the copies, unless it raises."""
        data = self.files.read(path)
        if (key := (function, hash(data))) not in self.memory:
            self.memory[key] = function(data)
        result: _Result = self.memory[key]
        return result

    @remembered
    def listing(self, folder: str) -> dict[str, list[str]]:
        """The names in a folder, by their case-folded form."""
        names: dict[str, list[str]] = {}
        for name in sorted(self.files.names(folder)):
            names.setdefault(name.casefold(), []).append(name)
        return names

    @remembered
    def real_path(self, path: str) -> str:
        """`os.path.realpath`, but with each folder resolved once."""
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or os.path.islink(path):
            return os.path.realpath(path)
        return os.path.join(self.real_path(folder), name)


def per_file(function: Callable[[Store, str], _Result]) -> Callable[[Store, str], _Result]:
    """As `remembered`, for a result that depends on one file alone, and so outlasts a change to another."""

    @wraps(function)
    def recall(store: Store, path: str) -> _Result:
        memory, key = store.file_memories.setdefault(store.real_path(path), {}), (function, path)
        if key not in memory:
            memory[key] = function(store, path)
        result: _Result = memory[key]
        return result

    return recall
