"""From an import's location, as people save it, to a file or an address."""

import os
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


def without_credentials(location: str) -> str:
    return re.sub(r"(?<=://)[^/?#<>\"]*@", "", location)


def file_name(location: str) -> str:
    return unquote(location.replace("\\", "/").rpartition("/")[2])


def local_file(importer: str, location: str, run: int) -> str | None:
    """The file that a location names, allowing for backslashes, percent-escapes and letter case."""
    written = re.sub(r"(?i)^file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", "", location.replace("\\", "/"))
    for spelling in dict.fromkeys((written, unquote(written).replace("\\", "/"))):
        # On Windows, merely looking at //host/share opens a connection.
        if re.match(r"//|[A-Za-z][\w+.-]+:", spelling) or "\0" in spelling:
            continue
        # Past a link, .. may mean the link's folder or its target's.
        for start in dict.fromkeys((importer, os.path.realpath(importer))):
            path = os.path.normpath(Path(start).parent / spelling)
            if found := path if os.path.isfile(path) else _in_any_case(Path(path), run):
                return Path(found).as_posix()
    return None


def _in_any_case(path: Path, run: int) -> str | None:
    found = ""
    for part in path.parts:
        if not os.path.exists(os.path.join(found, part)):
            names = folder_listing(found or ".", run).get(part.casefold(), ())
            if len(names) != 1:
                return None
            part = names[0]
        found = os.path.join(found, part)
    return found if os.path.isfile(found) else None


@lru_cache(maxsize=256)
def folder_listing(folder: str, run: int) -> dict[str, list[str]]:
    """The names in a folder, by their case-folded form. `run` only keeps one run's listing from the next."""
    names: dict[str, list[str]] = {}
    try:
        for name in sorted(os.listdir(folder)):
            names.setdefault(name.casefold(), []).append(name)
    except OSError:
        pass
    return names
