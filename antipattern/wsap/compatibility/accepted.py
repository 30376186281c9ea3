"""The breaks that a team intends, each with its reason, in a file that is reviewed with them."""

import json
import os
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

from wsap.compatibility.changes import Change
from wsap.support.escaping import printable
from wsap.support.files import write_text
from wsap.support.repository import repository_root
from wsap_metrics.errors import InputError
from wsap_metrics.reading import is_url
from wsap_metrics.reading.files import DISK, Files

FILE_NAME = "wsap-accepted.toml"
_VERSION = 1
_HEADING = f"# Changes that `wsap diff` lets pass. An entry can go once its change is released.\nversion = {_VERSION}\n"
_SHAPE = "Write each entry as [[accepted]], with a `fingerprint` and a `reason`."


def with_reasons(changes: Sequence[Change], named: Path | None, files: Files) -> list[Change]:
    """The changes, with the reasons in the named file or else in the files that apply to them."""
    if named:
        paths = [named]
    else:
        folders = _folders_above(changes)
        paths = [folder / FILE_NAME for folder in folders if files.is_file(os.fspath(folder / FILE_NAME))]
    reasons = {
        fingerprint: reason
        for path in reversed(paths)
        for fingerprint, reason in _read(path, DISK if named else files).items()
    }
    return [change._replace(accepted=reasons.get(change.fingerprint)) for change in changes]


def accept(changes: Sequence[Change], reason: str, named: Path | None) -> Path:
    """Add entries at the end of the file, so that its comments and layout stay. Returns its path."""
    nearby = (folder / FILE_NAME for folder in _folders_above(changes))
    at_root = (repository_root(Path.cwd()) or Path.cwd()) / FILE_NAME
    path = named or next(filter(Path.is_file, nearby), at_root)
    earlier = _text_of(path) if path.exists() else ""
    _reasons_in(earlier, path)
    entries = (
        f"\n[[accepted]]\nfingerprint = {_quoted(change.fingerprint)}\n"
        f"change = {_quoted(change.message)}\nreason = {_quoted(reason)}\n"
        for change in {change.fingerprint: change for change in changes}.values()
    )
    added = "".join(entries)
    if not earlier:
        added = _HEADING + added
    elif not earlier.endswith("\n"):
        added = "\n" + added
    text = earlier + (added.replace("\n", "\r\n") if "\r\n" in earlier else added)
    # An inline array of entries, for one, cannot be added to.
    _reasons_in(text, path)
    write_text(path, text)
    return path


def _quoted(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)


def _folders_above(changes: Iterable[Change]) -> list[Path]:
    """From each change's folder and from the working folder, up to the root of the repository if there is one."""
    files = dict.fromkeys(change.file for change in changes if not is_url(change.file))
    folders: dict[Path, None] = {}
    for start in (*(Path(os.path.abspath(file)).parent for file in files), Path.cwd()):
        for folder in (start, *start.parents):
            folders[folder] = None
            if os.path.exists(folder / ".git"):
                break
    return list(folders)


def _read(path: Path, files: Files) -> dict[str, str]:
    return _reasons_in(_text_of(path, files), path)


def _text_of(path: Path, files: Files = DISK) -> str:
    try:
        return files.read(os.fspath(path)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text, as TOML must be. Save it as UTF-8.", path) from None


def _reasons_in(text: str, path: Path) -> dict[str, str]:
    try:
        content = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.", path) from None
    if str(content.pop("version", _VERSION)) != str(_VERSION):
        raise InputError(f"This wsap reads only version {_VERSION} of this file. Upgrade wsap.", path)
    entries = content.pop("accepted", [])
    if content or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f"This is not a list of accepted changes. {_SHAPE}", path)
    reasons = {}
    for number, entry in enumerate(entries, 1):
        fingerprint, reason = entry.get("fingerprint"), entry.get("reason")
        if not (isinstance(fingerprint, str) and isinstance(reason, str) and reason.strip()):
            raise InputError(f"Entry {number} is incomplete. {_SHAPE}", path)
        reasons[fingerprint.strip().lower()] = reason.strip()
    return reasons
