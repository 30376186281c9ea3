"""Putting a split in its folder. It replaces only what an earlier split of the same source left unedited.

A file's stamp names the file itself, so a copy under another name or in a subfolder is the user's.
"""

import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from wsap.support.files import OutputKind, check_output, write_files
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.locations import location_of

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_UNEDITED = "an unedited file that an earlier split of this contract wrote here"
_MATCHES_NOTHING = "(?!)"
_PATTERNS = ("*.wsdl", "*.xsd", "*.jaxws.xml", "*/*.wsdl")


class Leftovers(NamedTuple):
    """The files of earlier splits that this one does not need."""

    removed: list[Path]
    # The stamp of wsap 0.2.0 does not name its file, so each of these may be a copy that the user made.
    kept: list[Path]


class Folder:
    def __init__(self, path: Path, source: Contract) -> None:
        self.path = Path(os.path.realpath(path))
        self._inputs = {Path(os.path.realpath(document.path)) for document in source.sources}
        origin = _in_comment(location_of(os.path.realpath(source.path), str(self.path)))
        self._opening = f"{_DECLARATION}<!-- Written by wsap split from {origin}"

    def stamped(self, path: Path, text: str) -> bytes:
        """A file's bytes, which say where it came from and belongs, and show whether it has been edited since."""
        return _stamped(self._heading(path), text.encode())

    def write(self, files: Mapping[Path, bytes], others: Mapping[Path, str]) -> Leftovers:
        """Write `files` and the `others` that go with them, all or none."""
        found = {path for pattern in _PATTERNS for path in self.path.glob(pattern)} - self._inputs
        own = {path for path in found if _is_unedited(path, self._heading(path))}
        unnamed = {path for path in found - own if _is_unedited(path, self._opening)}
        for path in files:
            signature = re.escape(_DECLARATION) if path in own or path in unnamed else _MATCHES_NOTHING
            check_output(path, OutputKind(_UNEDITED, signature), self._inputs)
        write_files({**files, **others})
        outdated = sorted(own - files.keys())
        for path in outdated:
            path.unlink()
            if path.parent != self.path and not any(path.parent.iterdir()):
                path.parent.rmdir()
        return Leftovers(
            outdated, sorted(path for path in unnamed - files.keys() if path.parent == self.path)
        )

    def _heading(self, path: Path) -> str:
        return f'{self._opening} as "{_in_comment(path.relative_to(self.path).as_posix())}"'


def _in_comment(path: str) -> str:
    # A comment cannot hold two hyphens in a row.
    return quote(path, safe="/ ", errors="replace").replace("--", "-%2D")


def _stamped(heading: str, body: bytes) -> bytes:
    return f"{heading} (checksum {zlib.crc32(body):08x}). -->\n".encode() + body


def _is_unedited(path: Path, heading: str) -> bool:
    if not path.is_file() or not os.access(path, os.R_OK) or path.resolve() != path:
        return False
    start = heading.encode()
    with path.open("rb") as stream:
        if stream.read(len(start)) != start:
            return False
        checksum, body = stream.readline(), stream.read()
    return start + checksum + body == _stamped(heading, body)
