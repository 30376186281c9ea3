"""The format of wsap-accepted.toml."""

import json
import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wsap.support.escaping import printable
from wsap.support.files import write_text
from wsap_metrics.errors import InputError
from wsap_metrics.reading.files import DISK, Files

FILE_NAME = "wsap-accepted.toml"
_VERSION = 2
_HEADING = f"# Changes that `wsap diff` lets pass. An entry can go once its change is released.\nversion = {_VERSION}\n"
_FIRST_VERSION = re.compile(r"""^([ \t]*["']?version["']?[ \t]*=[ \t]*["']?)1\b""", re.MULTILINE)
_SHAPE = "Write each entry as [[accepted]], with a `fingerprint` and a `reason`."
_LISTS = ("ports", "operations", "fields")
_LONGEST_LINE = 100


class AcceptedEntry(NamedTuple):
    # The contract's path from the file's folder. None in an entry of version 1, which has no lists either.
    contract: str | None
    change: str
    reason: str
    fingerprint: str
    ports: frozenset[str]
    operations: frozenset[str]
    fields: frozenset[str]


def read_entries(path: Path, files: Files) -> list[AcceptedEntry]:
    return _entries_in(_text_of(path, files), path)


def append_entries(entries: Iterable[AcceptedEntry], path: Path) -> None:
    """The file's comments, layout and earlier entries stay."""
    earlier = _text_of(path, DISK) if path.exists() else ""
    _entries_in(earlier, path)
    added = "".join(map(_written, entries))
    if not earlier:
        added = _HEADING + added
    elif not earlier.endswith("\n"):
        added = "\n" + added
    # An older wsap would take the new entries to cover more than they do.
    text = _FIRST_VERSION.sub(rf"\g<1>{_VERSION}", earlier, count=1)
    text += added.replace("\n", "\r\n") if "\r\n" in earlier else added
    # An inline array of entries, for one, cannot be added to.
    _entries_in(text, path)
    write_text(path, text)


def _written(entry: AcceptedEntry) -> str:
    lines = ["", "[[accepted]]"]
    for key, value in entry._asdict().items():
        if isinstance(value, str):
            lines.append(f"{key} = {_quoted(value)}")
        elif names := sorted(map(_quoted, value or ())):
            line = f"{key} = [{', '.join(names)}]"
            is_short = len(line) <= _LONGEST_LINE
            lines += [line] if is_short else [f"{key} = [", *(f"  {name}," for name in names), "]"]
    return "\n".join([*lines, ""])


def _quoted(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)


def _text_of(path: Path, files: Files) -> str:
    try:
        return files.read(os.fspath(path)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text, as TOML must be. Save it as UTF-8.", path) from None


def _entries_in(text: str, path: Path) -> list[AcceptedEntry]:
    try:
        content = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.", path) from None
    if str(content.pop("version", _VERSION)) not in ("1", str(_VERSION)):
        raise InputError(f"This wsap reads only versions 1 and {_VERSION} of this file. Upgrade wsap.", path)
    tables = content.pop("accepted", [])
    if content or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"This is not a list of accepted changes. {_SHAPE}", path)
    return [_entry(table, f"Entry {number}", path) for number, table in enumerate(tables, 1)]


def _entry(table: dict[str, object], name: str, path: Path) -> AcceptedEntry:
    fingerprint, reason, contract = table.get("fingerprint"), table.get("reason"), table.get("contract")
    if not (isinstance(fingerprint, str) and isinstance(reason, str) and reason.strip()):
        raise InputError(f"{name} is incomplete. {_SHAPE}", path)
    if not isinstance(contract, str | None):
        raise InputError(f"{name} must have one path as its `contract`.", path)
    lists = []
    for key in _LISTS:
        value = table.get(key, [])
        names = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in names):
            raise InputError(f"{name} must have a list of names as its `{key}`.", path)
        lists.append(frozenset(map(str, names)))
    if contract is None and any(lists):
        raise InputError(f"{name} must name its `contract`.", path)
    contract = contract and contract.strip().replace("\\", "/").removeprefix("./")
    return AcceptedEntry(
        contract, str(table.get("change", "")), reason.strip(), fingerprint.strip().lower(), *lists
    )
