"""The edits that a rule attaches to a violation, for `wsap scan --fix`."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Replace the bytes from `start` up to `end`, in the file of the violation, with `text`."""

    start: int
    end: int
    text: str
    # The file's own encoding, as a codec that writes no byte order mark.
    encoding: str = "utf-8"

    @property
    def data(self) -> bytes:
        return self.text.encode(self.encoding, "xmlcharrefreplace")


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Make edits that do not overlap. An edit that is given twice is made once."""
    pieces = []
    position = 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
        if edit.start < position:
            raise ValueError(f"Two edits overlap at byte {edit.start}.")
        pieces += [data[position : edit.start], edit.data]
        position = edit.end
    return b"".join([*pieces, data[position:]])
