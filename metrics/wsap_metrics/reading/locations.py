"""The locations of imports as people write them: paths, addresses and Java resources."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from wsap_metrics.contract.source import Node

SCHEMA_SUFFIXES = (".xsd", ".xsd.xml")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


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
