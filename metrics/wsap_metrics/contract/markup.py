"""Where the elements, attributes and comments of a well-formed document are, in its text and in its bytes.

lxml cannot tell: its `sourceline` is the line where a start tag ends, and it drifts after line 65,535.
Elements are known here by their numbers in document order. Nothing is worked out until it is asked for.
"""

import codecs
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct

_QUOTED = r""""[^"]*+"|'[^']*+'"""
# Markup inside which `<` opens no element. A doctype's declarations are matched one by one.
_REST_OF_OPAQUE = rf"""(?s:!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>|![A-Z](?:[^"'>\[]++|{_QUOTED})*+)"""
OPAQUE = f"<{_REST_OF_OPAQUE}"
_REST_OF_TAG = rf"""(?:[^"'>]++|{_QUOTED})*+>"""
_START_OF_TAG = r"<(?!/)"
_ATTRIBUTE = rf"(?<=\s)([^\s=]++)\s*+=\s*+({_QUOTED})"
_ENTITY = r"&([^#;&\s]+);"
_START_TAG = f"<{_REST_OF_TAG}|{_ENTITY}"
_ANY_TAG = f"<(?:{_REST_OF_OPAQUE}|(/?){_REST_OF_TAG})"
_CHECKPOINT_BYTES = 1024
_BLOCK_CHARACTERS = 2048
# Quicker than the cache inside `re`, and nothing is compiled before it is needed.
_compiled = lru_cache(maxsize=64)(re.compile)


class Span(NamedTuple):
    """Lines and columns count from 1, and columns in characters. `end_column` is just past the end."""

    line: int
    column: int
    end_line: int
    end_column: int


class Extent(NamedTuple):
    """A part of the text, from the character at `start` to just before the one at `end`."""

    start: int
    end: int


class ByteRange(NamedTuple):
    """A part of the file: `data[start:end]`."""

    start: int
    end: int


class WrittenAttribute(Struct, frozen=True):
    # With its prefix, if it has one.
    name: str
    whole: Extent
    # Between the quotes.
    value: Extent


class Markup:
    def __init__(self, data: bytes, codec: str, entities: Mapping[str, str]) -> None:
        self._data = data
        self._codec = codec
        self._entities = entities
        mark = "\ufeff".encode(codec) if codec.startswith("utf") else b""
        self._mark_length = len(mark) if data.startswith(mark) else 0

    @cached_property
    def text(self) -> str:
        """The file's characters, one for one, except that a line which ends in CR alone ends in LF."""
        text = self._data[self._mark_length :].decode(self._codec, "replace")
        return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text

    def start(self, element: int) -> int:
        return self._starts[min(element, len(self._starts) - 1)]

    def is_written_out(self, element: int) -> bool:
        """Whether an element has tags of its own. If not, it comes from an entity."""
        return self.text[self.start(element)] == "<"

    def start_tag(self, element: int) -> Extent:
        """An element's start tag, or else the reference to the entity that it comes from."""
        start = self.start(element)
        tag = _compiled(_START_TAG).match(self.text, start)
        return Extent(start, tag.end() if tag else start + 1)

    def whole(self, element: int) -> Extent:
        """An element that is written out, from its start tag to its end tag."""
        start, depth = self.start(element), 0
        for match in _compiled(_ANY_TAG).finditer(self.text, start):
            if match[1] is None:
                continue
            if match[1] == "/":
                depth -= 1
            elif not match[0].endswith("/>"):
                depth += 1
            if depth == 0:
                return Extent(start, match.end())
        return Extent(start, len(self.text))

    def attributes(self, element: int) -> Iterator[WrittenAttribute]:
        """The attributes and namespace declarations in an element's start tag."""
        for match in re.compile(_ATTRIBUTE).finditer(self.text, *self.start_tag(element)):
            yield WrittenAttribute(
                match[1], Extent(*match.span()), Extent(match.start(2) + 1, match.end() - 1)
            )

    def comments(self) -> Iterator[Extent]:
        return (Extent(*match.span()) for match in re.finditer(OPAQUE, self.text) if match[0][:4] == "<!--")

    def line_at(self, offset: int) -> int:
        block = offset // _BLOCK_CHARACTERS
        return self._first_lines[block] + self.text.count("\n", block * _BLOCK_CHARACTERS, offset)

    def span(self, extent: Extent) -> Span:
        line, end_line = self.line_at(extent.start), self.line_at(extent.end)
        return Span(
            line, self._column_at(extent.start, line), end_line, self._column_at(extent.end, end_line)
        )

    def byte_range(self, extent: Extent) -> ByteRange:
        return ByteRange(self._byte_offset(extent.start), self._byte_offset(extent.end))

    def _column_at(self, offset: int, line: int) -> int:
        # A whole file may be one line, so the search skips the blocks that lie within it.
        first_block_within = bisect_left(self._first_lines, line)
        return offset - self.text.rfind("\n", 0, min(offset, first_block_within * _BLOCK_CHARACTERS))

    @cached_property
    def _first_lines(self) -> list[int]:
        """The line on which each block of characters starts. Counting lines is quicker than listing them."""
        starts = range(0, len(self.text), _BLOCK_CHARACTERS)
        counts = [self.text.count("\n", start, start + _BLOCK_CHARACTERS) for start in starts]
        return list(accumulate(counts, initial=1))

    @cached_property
    def _starts(self) -> "array[int]":
        text = _without_opaque(self.text)
        starts = array("L", map(re.Match.start, re.finditer(_START_OF_TAG, text)))
        if any("<" in value for value in self._entities.values()):
            # The elements that an entity expands to all start where it is used.
            for use in re.finditer(_ENTITY, text):
                starts.extend([use.start()] * self._elements_in(use[1]))
            starts = array("L", sorted(starts))
        return starts

    def _elements_in(self, entity: str) -> int:
        value = _without_opaque(self._entities.get(entity, ""))
        return len(re.findall(_START_OF_TAG, value)) + sum(map(self._elements_in, re.findall(_ENTITY, value)))

    def _byte_offset(self, offset: int) -> int:
        if len(self.text) == len(self._data) - self._mark_length:
            return self._mark_length + offset
        character = self.text[offset : offset + 1]
        if character and character.isascii():
            # Counting back from its end leaves out any shift sequence before it, as in ISO-2022-JP.
            return self._bytes_of_first(offset + 1) - len(character.encode(self._codec))
        return self._bytes_of_first(offset)

    def _bytes_of_first(self, characters: int) -> int:
        """The length of the shortest start of the file that holds so many characters."""
        counts, states = self._checkpoints
        block = max(0, bisect_left(counts, characters) - 1)
        start = self._mark_length + block * _CHECKPOINT_BYTES
        decoder = codecs.getincrementaldecoder(self._codec)("replace")

        def characters_in(length: int) -> int:
            decoder.setstate(states[block])
            return counts[block] + len(decoder.decode(self._data[start : start + length]))

        return start + bisect_left(range(_CHECKPOINT_BYTES), characters, key=characters_in)

    @cached_property
    def _checkpoints(self) -> tuple[list[int], list[tuple[bytes, int]]]:
        """The number of characters before each block of bytes, and the decoder's state there."""
        decoder = codecs.getincrementaldecoder(self._codec)("replace")
        lengths, states = [], []
        for start in range(self._mark_length, len(self._data), _CHECKPOINT_BYTES):
            states.append(decoder.getstate())
            lengths.append(len(decoder.decode(self._data[start : start + _CHECKPOINT_BYTES])))
        return list(accumulate(lengths[:-1], initial=0)), states


def _without_opaque(text: str) -> str:
    """The text at the same length, with no `<` or `&` left in comments and the like."""
    return re.sub(OPAQUE, lambda match: match[0].replace("<", " ").replace("&", " "), text)
