"""From an import's location, as people write it, to a file or an address."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from wsap_metrics.contract.source import Node
from wsap_metrics.contract.wsdl import AllowanceKind
from wsap_metrics.reading.access import Access, once_per_run

SCHEMA_SUFFIXES = (".xsd", ".xsd.xml")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
# A scheme has two letters or more, which tells it from a Windows drive.
_HOST_OR_SCHEME = r"//|[A-Za-z][\w+.-]+:"


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


def is_remote(location: str) -> bool:
    """Whether a location is an address, or is relative to one, as `Orders.svc?xsd=xsd0` is."""
    return is_url(location) or location.startswith("//") or "?" in location


def resource_name(location: str) -> str | None:
    """The path on Java's class path that a location such as `classpath:/xsd/a.xsd` names, if it names one."""
    scheme = re.match(r"(?i)(?:classpath\*?:|(?:jar|maven):[^!]*!)/*", location)
    return location[scheme.end() :] if scheme else None


def without_credentials(location: str) -> str:
    return re.sub(r"(?<=://)[^/?#<>\"]*@", "", location)


def file_name(location: str) -> str:
    return unquote((resource_name(location) or location).replace("\\", "/").rpartition("/")[2])


def joined(base: str, reference: str) -> str:
    """A reference resolved against a base. Unlike with `urljoin`, the base may itself be relative."""
    if re.match(r"(?i)https?:|file:/", base):
        try:
            return urljoin(base, reference)
        except ValueError:
            return ""
    if reference.startswith("/") or re.match(r"[A-Za-z][\w+.-]*:", reference):
        return reference
    return base[: base.rfind("/") + 1] + reference


def xml_base(node: Node) -> str:
    """What the `xml:base` attributes on and around an element come to. Empty if there are none."""
    base = ""
    for element in (node, *node.iterancestors()):
        if outer := element.get(_XML_BASE, "").strip():
            base = joined(outer, base) if base else outer
    return base


def relative_path(path: str | os.PathLike[str], start: str | os.PathLike[str] = ".") -> str:
    """With forward slashes. It is absolute on another drive of Windows, to which no relative path leads."""
    try:
        shown = os.path.relpath(path, start)
    except ValueError:
        shown = os.path.abspath(path)
    return shown.replace(os.sep, "/")


def location_of(path: str, folder: str) -> str:
    """The location by which a document in a folder imports a file."""
    relative = relative_path(path, folder or ".")
    if os.path.isabs(relative):
        return Path(relative).as_uri()
    return re.sub(r"[%#?]", lambda sign: quote(sign[0]), relative)


class Found(NamedTuple):
    # A file or a URL.
    path: str
    # What had to be allowed for to find it, and the location that needs no allowance.
    allowance: AllowanceKind | None = None
    correction: str | None = None


@once_per_run
def local_file(folder: str, location: str, access: Access) -> Found | None:
    """The file that a location names, allowing for backslashes, percent signs and letter case."""
    written = re.sub(r"(?i)^file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", "", location.replace("\\", "/"))
    decoded = unquote(written).replace("\\", "/")
    for spelling in dict.fromkeys((decoded, written)):
        # On Windows, merely looking at //host/share opens a connection.
        if re.match(_HOST_OR_SCHEME, spelling) or "\0" in spelling:
            continue
        named = os.path.normpath(os.path.join(folder, spelling))
        actual = _as_spelt_on_disk(named, spelling.count("/") + 1, access)
        if not access.files.is_file(actual):
            continue
        path = actual.replace(os.sep, "/")
        if actual != named:
            return Found(path, "letter-case", location_of(path, folder))
        if "\\" in unquote(location):
            return Found(path, "backslash", location_of(path, folder))
        if spelling != decoded:
            return Found(path, "percent-sign", location_of(path, folder))
        return Found(path)
    return None


def _as_spelt_on_disk(path: str, parts: int, access: Access) -> str:
    """A path with its last parts in the letter case that their folders give them.

    The folders are asked even if the path opens, since on Windows and macOS it opens in any letter case.
    """
    names: list[str] = []
    while len(names) < parts and os.path.basename(path) not in ("", ".."):
        path, name = os.path.split(path)
        names.append(name)
    for name in reversed(names):
        spellings = folder_listing(path or ".", access).get(name.casefold(), ())
        path = os.path.join(path, spellings[0] if len(spellings) == 1 else name)
    return path


@once_per_run
def folder_listing(folder: str, access: Access) -> dict[str, list[str]]:
    """The names in a folder, by their case-folded form. They are listed once in a run."""
    names: dict[str, list[str]] = {}
    for name in sorted(access.files.names(folder)):
        names.setdefault(name.casefold(), []).append(name)
    return names


@once_per_run
def real_path(path: str, access: Access) -> str:
    """`os.path.realpath`, but with each folder resolved once in a run."""
    folder, name = os.path.split(path)
    if name in ("", ".", "..") or os.path.islink(path):
        return os.path.realpath(path)
    return os.path.join(real_path(folder, access), name)
