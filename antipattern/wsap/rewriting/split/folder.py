"""Putting a split in its folder. It replaces only what an earlier split of the same source left unedited.

A file's stamp names the file itself, so a copy under another name or in a subfolder is the user's.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from wsap.rewriting import stamps
from wsap.support.files import check_output, write_files
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.locations import location_of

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
        self._opening = stamps.opening("split", location_of(os.path.realpath(source.path), str(self.path)))

    def stamped(self, path: Path, text: str) -> bytes:
        """A file's bytes, which say where it came from and belongs, and show whether it has been edited since."""
        return stamps.stamped(self._heading(path), text.encode())

    def write(self, files: Mapping[Path, bytes], others: Mapping[Path, str]) -> Leftovers:
        """Write `files` and the `others` that go with them, all or none."""
        found = {path for pattern in _PATTERNS for path in self.path.glob(pattern)} - self._inputs
        own = {path for path in found if stamps.is_unedited(path, self._heading(path))}
        unnamed = {path for path in found - own if stamps.is_unedited(path, self._opening)}
        for path in files:
            kind = stamps.stamped_kind("split", is_own=path in own or path in unnamed)
            check_output(path, kind, self._inputs)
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
        return f'{self._opening} as "{stamps.in_comment(path.relative_to(self.path).as_posix())}"'
