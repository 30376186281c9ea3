"""The comment that opens a written file. It says where the file came from, and shows whether it was edited since."""

import os
import re
import zlib
from pathlib import Path
from urllib.parse import quote

from wsap.support.files import OutputKind

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MATCHES_NOTHING = "(?!)"


def opening(command: str, origin: str) -> str:
    return f"{DECLARATION}<!-- Written by wsap {command} from {in_comment(origin)}"


def in_comment(path: str) -> str:
    # A comment cannot hold two hyphens in a row.
    return quote(path, safe="/ ", errors="replace").replace("--", "-%2D")


def stamped(heading: str, body: bytes) -> bytes:
    return f"{heading} (checksum {zlib.crc32(body):08x}). -->\n".encode() + body


def is_unedited(path: Path, heading: str) -> bool:
    if not path.is_file() or not os.access(path, os.R_OK) or path.resolve() != path:
        return False
    start = heading.encode()
    with path.open("rb") as stream:
        if stream.read(len(start)) != start:
            return False
        checksum, body = stream.readline(), stream.read()
    return start + checksum + body == stamped(heading, body)


def stamped_kind(command: str, *, is_own: bool) -> OutputKind:
    """For `check_output`, once the stamp has shown whether a file is wsap's own."""
    description = f"an unedited file that an earlier {command} of this contract wrote here"
    return OutputKind(description, re.escape(DECLARATION) if is_own else _MATCHES_NOTHING)
