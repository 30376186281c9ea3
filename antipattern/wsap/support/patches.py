"""The difference between two versions of a file, as `git apply` and `patch -p1` read it."""

import io
import json
import os
from difflib import diff_bytes, unified_diff

from wsap_metrics.reading.locations import relative_path


def patch(path: str, old: bytes, new: bytes) -> bytes:
    """It keeps the file's encoding and line ends. UTF-16, which those tools cannot patch, is shown as UTF-8."""
    # Those tools do not patch through a link.
    path = relative_path(os.path.realpath(path))
    encoding = json.detect_encoding(old)
    if not encoding.startswith("utf-8"):
        old, new = (data.decode(encoding, "replace").encode() for data in (old, new))
    old_lines, new_lines = (io.BytesIO(data).readlines() for data in (old, new))
    lines = diff_bytes(unified_diff, old_lines, new_lines, _name("a", path), _name("b", path))
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _name(side: str, path: str) -> bytes:
    name = f"{side}/{path}"
    if not name.isprintable() or '"' in name or "\\" in name:
        return b'"' + b"".join(b"\\%03o" % byte for byte in os.fsencode(name)) + b'"'
    # A tab marks the end of a name that has a space in it.
    return os.fsencode(name) + (b"\t" if " " in name else b"")
