"""A baseline's file: JSON that is sorted and has one entry a line, so that it merges and reviews well."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from wsap.support.stored import StoredFormat, require
from wsap_metrics.reading.files import DISK, Files

# Version 2 adds `size`. An entry without one is accepted at any size, as all are in version 1.
FORMAT = StoredFormat("wsap-baseline", 2, "`wsap scan --write-baseline FILE` makes a new one.")


class BaselineEntry(NamedTuple):
    path: str
    rule: str
    subject: str
    fingerprint: str
    size: int | None = None


def read_entries(path: Path, files: Files = DISK) -> list[BaselineEntry]:
    """A hook's `files` give the baseline of the commit that it checks, which need not be on the disk."""
    is_in_commit = files is not DISK and files.is_file(str(path))
    return FORMAT.read(path, _entries, files.read(str(path)) if is_in_commit else None)


def _entries(content: dict[str, Any]) -> list[BaselineEntry]:
    entries = [BaselineEntry(**entry) for entry in content["findings"]]
    for *names, size in entries:
        require(all(isinstance(name, str) for name in names) and isinstance(size, int | None))
    return entries


def write_entries(path: Path, entries: Iterable[BaselineEntry]) -> None:
    in_order = sorted(set(entries), key=lambda entry: entry._replace(size=entry.size or 0))
    rows = [{key: value for key, value in entry._asdict().items() if value is not None} for entry in in_order]
    FORMAT.write(path, {"findings": rows}, one_a_line="findings")
