"""An editor holds characters and counts them in its own units. A scan reads bytes."""

import codecs
import json
import re
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from lsprotocol import types as lsp

from wsap.server.tags import TypedTag, tags_in
from wsap_metrics.contract.markup import Extent, Span

_BYTE_ORDER_MARK = "\ufeff"
_DECLARED_ENCODING = re.compile(r"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_HEAD = 4096
_BLOCK = 256
# For each position encoding, its codec and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """One version of a document."""

    def __init__(self, content: str, data: bytes, codec: str, position_encoding: str) -> None:
        self.content = content
        # As the file would be saved, in `codec`.
        self.data = data
        self.codec = codec
        self._unit_codec, self._unit_size = _UNITS[position_encoding]

    @classmethod
    def of_file(cls, data: bytes, position_encoding: str) -> "Text":
        codec = _codec_of(data)
        return cls(data.decode(codec, "replace"), data, codec, position_encoding)

    @classmethod
    def of_editor(cls, content: str, saved: bytes | None, position_encoding: str) -> "Text":
        """An editor does not tell the encoding. It keeps a file's byte order mark, and the rest is declared."""
        bare = content.removeprefix(_BYTE_ORDER_MARK)
        codec: str = json.detect_encoding(saved or b"")
        if saved is not None:
            # The text may be the saved one, even if the editor has guessed its encoding wrongly.
            for guess in (_codec_of(saved), "utf-8", "latin-1"):
                if saved.decode(guess, "replace") == bare:
                    return cls(content, saved, guess, position_encoding)
        if codec == "utf-8":
            codec = _declared_codec(bare[:_HEAD])
        with suppress(UnicodeError):
            return cls(content, bare.encode(codec), codec, position_encoding)
        return cls(content, bare.encode(errors="replace"), "utf-8", position_encoding)

    @cached_property
    def tags(self) -> list[TypedTag]:
        return tags_in(self.content)

    def tag_at(self, offset: int) -> TypedTag | None:
        """The start tag that holds an offset, or ends at it."""
        index = bisect_right(self.tags, offset, key=lambda tag: tag.extent.start) - 1
        return self.tags[index] if index >= 0 and offset <= self.tags[index].extent.end else None

    def offset(self, position: lsp.Position) -> int:
        line = self._line(position.line)
        units = self.content[line.start : line.end].encode(self._unit_codec, "replace")
        return line.start + len(
            units[: position.character * self._unit_size].decode(self._unit_codec, "ignore")
        )

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._line_starts, offset) - 1
        return lsp.Position(line, self._units_before(offset) - self._units_before(self._line_starts[line]))

    def range(self, extent: Extent) -> lsp.Range:
        return lsp.Range(self.position(extent.start), self.position(extent.end))

    def extent(self, span: Span) -> Extent:
        return Extent(self.offset_of(span.line, span.column), self.offset_of(span.end_line, span.end_column))

    def offset_of(self, line_number: int, column: int) -> int:
        """Of a line and a column as a scan gives them."""
        start, end = self._line(line_number - 1)
        start += start == 0 and self.content.startswith(_BYTE_ORDER_MARK)
        characters = column - 1
        if self._scans_codec != self.codec:
            # The declaration is wrong, so a scan sees other characters than the editor shows.
            misread = (
                self.content[start:end].encode(self.codec, "replace").decode(self._scans_codec, "replace")
            )
            characters = len(
                misread[:characters].encode(self._scans_codec, "replace").decode(self.codec, "ignore")
            )
        return min(start + characters, end)

    def whole_line(self, line_number: int) -> Extent:
        """Without its indentation. Lines count from 1."""
        start, end = self._line(line_number - 1)
        return Extent(end - len(self.content[start:end].lstrip()), end)

    def _units_before(self, offset: int) -> int:
        """A whole contract may be on one line, so counting from the start of the line would take too long."""
        if self.content.isascii():
            return offset
        block = offset // _BLOCK
        return self._units_before_blocks[block] + self._units_in(block * _BLOCK, offset)

    @cached_property
    def _units_before_blocks(self) -> list[int]:
        starts = range(0, len(self.content), _BLOCK)
        return [0, *accumulate(self._units_in(start, start + _BLOCK) for start in starts)]

    def _units_in(self, start: int, end: int) -> int:
        return len(self.content[start:end].encode(self._unit_codec, "replace")) // self._unit_size

    def _line(self, index: int) -> Extent:
        """Without its line break. A line past the last is the empty end of the text."""
        start, end = [*self._line_starts[index : index + 2], len(self.content), len(self.content)][:2]
        while end > start and self.content[end - 1] in "\r\n":
            end -= 1
        return Extent(start, end)

    @cached_property
    def _line_starts(self) -> list[int]:
        # Python's `splitlines`, and so pygls, also ends a line at characters where no editor does.
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.content))]

    @cached_property
    def _scans_codec(self) -> str:
        return _codec_of(self.data)


def _codec_of(data: bytes) -> str:
    detected = json.detect_encoding(data)
    return _declared_codec(data[:_HEAD].decode("latin-1")) if detected == "utf-8" else detected


def _declared_codec(head: str) -> str:
    """UTF-8, unless the declaration names another encoding that extends ASCII."""
    if declared := _DECLARED_ENCODING.search(head):
        with suppress(LookupError, UnicodeError):
            if "<?xml".encode(declared[1]) == b"<?xml":
                return codecs.lookup(declared[1]).name
    return "utf-8"
