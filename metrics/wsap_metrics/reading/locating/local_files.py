"""The file that a location names, although it may be spelt as only some systems allow."""

import os
import re
from urllib.parse import unquote

from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.wsdl import AllowanceKind
from wsap_metrics.reading.locations import location_of
from wsap_metrics.reading.store import Store

# A scheme has two letters or more, which tells it from a Windows drive.
_HOST_OR_SCHEME = r"//|[A-Za-z][\w+.-]+:"


class LocatedFile(Struct, frozen=True):
    # A file or a URL.
    path: str
    # What had to be allowed for to find it, and the location that needs no allowance.
    allowance: AllowanceKind | None = None
    correction: str | None = None


@remembered
def local_file(store: Store, folder: str, location: str) -> LocatedFile | None:
    """The file that a location names, allowing for backslashes, percent signs and letter case."""
    written = re.sub(r"(?i)^file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", "", location.replace("\\", "/"))
    decoded = unquote(written).replace("\\", "/")
    for spelling in dict.fromkeys((decoded, written)):
        # On Windows, merely looking at //host/share opens a connection.
        if re.match(_HOST_OR_SCHEME, spelling) or "\0" in spelling:
            continue
        named = os.path.normpath(os.path.join(folder, spelling))
        actual = _as_spelt_on_disk(store, named, spelling.count("/") + 1)
        if not store.files.is_file(actual):
            continue
        path = actual.replace(os.sep, "/")
        if actual != named:
            return LocatedFile(path, "letter-case", location_of(path, folder))
        if "\\" in unquote(location):
            return LocatedFile(path, "backslash", location_of(path, folder))
        if spelling != decoded:
            return LocatedFile(path, "percent-sign", location_of(path, folder))
        return LocatedFile(path)
    return None


def _as_spelt_on_disk(store: Store, path: str, parts: int) -> str:
    """A path with its last parts in the letter case that their folders give them.

    The folders are asked even if the path opens, since on Windows and macOS it opens in any letter case.
    """
    names: list[str] = []
    while len(names) < parts and os.path.basename(path) not in ("", ".."):
        path, name = os.path.split(path)
        names.append(name)
    for name in reversed(names):
        spellings = store.listing(path or ".").get(name.casefold(), ())
        path = os.path.join(path, spellings[0] if len(spellings) == 1 else name)
    return path
