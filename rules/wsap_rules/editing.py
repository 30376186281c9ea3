"""Working out edits to an XML file that touch only the bytes concerned, and follow the file's own layout."""

import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec

from lxml import etree

from wsap_metrics.contract.source import ByteRange, Node, Place, Source, local_name
from wsap_rules.edits import Edit

_Arguments = ParamSpec("_Arguments")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", '"': "&quot;", "'": "&apos;"})
# In XML that is to be inserted, a tab at the start of a line stands for one level of indentation.
INDENT = "\t"
_LONGEST_GAP_BYTES = 400
_HEAD_BYTES = 16_384


class NotEditableError(Exception):
    """There is no safe edit, as when an element comes from an entity."""


def fix(
    work_out: Callable[_Arguments, Sequence[Edit]],
) -> Callable[_Arguments, tuple[Edit, ...]]:
    """Decorate a function that gives a violation's edits, so that it gives all of them or none."""

    @wraps(work_out)
    def all_or_none(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> tuple[Edit, ...]:
        try:
            return tuple(work_out(*arguments, **keywords))
        except NotEditableError:
            return ()

    return all_or_none


def namespace_of(node: Node) -> str:
    return str(node.tag).rpartition("}")[0].removeprefix("{")


def written_name(node: Node, local: str | None = None) -> str:
    """An element's tag as it is written, or that of another element of its namespace."""
    local = local or local_name(node)
    return f"{node.prefix}:{local}" if node.prefix else local


def attributes(**values: str | None) -> str:
    """The text of the attributes that have a value, each after a space."""
    return "".join(
        f' {name}="{value.translate(_ESCAPES)}"' for name, value in values.items() if value is not None
    )


def _known(byte_range: ByteRange | None) -> ByteRange:
    if byte_range is None:
        raise NotEditableError
    return byte_range


class Editor:
    """Each method gives edits of one file, or raises `NotEditableError`."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def set_attribute(self, node: Node, name: str, value: str) -> list[Edit]:
        place, escaped = self._source.place(node), value.translate(_ESCAPES)
        if written := place.value_bytes(name):
            return [self._edit(*written, escaped)]
        start, end = _known(place.start_tag_bytes())
        tag = self._text(start, end)
        before_closing = tag.removesuffix(">").removesuffix("/").rstrip()
        quote = "'" if before_closing.endswith("'") else '"'
        position = start + self._length(before_closing)
        return [self._edit(position, position, f" {name}={quote}{escaped}{quote}")]

    def remove_attribute(self, node: Node, name: str) -> list[Edit]:
        start, end = _known(self._source.place(node).attribute_bytes(name))
        return [self._edit(start - self._length(self._space_before(start)), end, "")]

    def remove(self, node: Node) -> list[Edit]:
        """Remove an element, and its line if nothing comes before it there."""
        start, end = self._whole(node)
        return [self._edit(start - self._length(self._line_break_before(node)), end, "")]

    def move(self, node: Node, after: Node | None) -> list[Edit]:
        """Move an element, with the comments above it, behind an earlier sibling or else to the front."""
        parent = node.getparent()
        assert parent is not None
        start = self._position(parent, next(node.itersiblings(etree.Element, preceding=True), None))
        end, target = self._position(parent, node), self._position(parent, after)
        return [self._edit(target, target, self._text(start, end)), self._edit(start, end, "")]

    def insert(self, parent: Node, after: Node | None, lines: Sequence[str]) -> list[Edit]:
        """Insert XML behind a child of `parent`, or else as its first child."""
        outer, step = self._line_break_before(parent), self._indentation_step(parent)
        child = after if after is not None else next(parent.iterchildren(etree.Element), None)
        line_break = outer + step if child is None else self._line_break_before(child)
        text = "".join(
            line_break + line.replace(INDENT, step if line_break.strip(" \t") else "") for line in lines
        )
        tag_start, tag_end = _known(self._source.place(parent).start_tag_bytes())
        if self._text(tag_start, tag_end).endswith("/>"):
            return [
                self._edit(tag_end - self._length("/>"), tag_end, f">{text}{outer}</{written_name(parent)}>")
            ]
        position = self._position(parent, after)
        return [self._edit(position, position, text)]

    def put_declaration_first(self) -> list[Edit]:
        """Drop the white space before `<?xml`, and put anything else that is there behind it."""
        codec, data = self._source.codec, self._source.data
        mark = "\ufeff".encode(codec, "ignore")
        start = len(mark) if data.startswith(mark) else 0
        match = re.match(
            r"(?s)(.*?)(<\?xml\s.*?\?>)", data[start : start + _HEAD_BYTES].decode(codec, "replace")
        )
        if match is None:
            raise NotEditableError
        before, declaration = self._text(start, start + self._length(match[1])), match[2]
        kept = before.strip()
        moved = before[len(before.rstrip()) :] + kept if kept else ""
        return [self._edit(start, start + self._length(before + declaration), declaration + moved)]

    def _edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(start, end, text, self._source.codec)

    def _whole(self, node: Node) -> ByteRange:
        return _known(self._source.place(node).element_bytes())

    def _length(self, text: str) -> int:
        return len(text.encode(self._source.codec))

    def _text(self, start: int, end: int) -> str:
        data, codec = self._source.data[start:end], self._source.codec
        text = data.decode(codec, "replace")
        if text.encode(codec, "replace") != data:
            raise NotEditableError
        return text

    def _position(self, parent: Node, after: Node | None) -> int:
        """Where a child ends, with any comment on the rest of its line, or else where the content starts."""
        end = (
            _known(self._source.place(parent).start_tag_bytes()).end
            if after is None
            else self._whole(after).end
        )
        following = self._source.data[end : end + _LONGEST_GAP_BYTES].decode(self._source.codec, "replace")
        comment = re.match(r"[ \t]*<!--(?!\s*wsap:)(?s:(?!-->).)*-->(?=[ \t]*[\r\n])", following)
        return end + self._length(comment[0]) if comment else end

    def _space_before(self, position: int) -> str:
        data = self._source.data[max(0, position - _LONGEST_GAP_BYTES) : position]
        text = data.decode(self._source.codec, "replace")
        return text[len(text.rstrip(" \t\r\n")) :]

    def _line_break_before(self, node: Node) -> str:
        """The line end and indentation before an element. It is empty if the element does not start a line."""
        start = _known(self._source.place(node).start_tag_bytes()).start
        space = self._space_before(start)
        lines = space.rstrip(" \t")
        return space[len(lines) - 1 - lines.endswith("\r\n") :] if lines else ""

    def _indentation_step(self, node: Node) -> str:
        """How much deeper than its parent an element is indented, judging by those nearest to `node`."""
        for inner in (next(node.iterchildren(etree.Element), node), node):
            parent = inner.getparent()
            if parent is not None:
                deeper, shallower = (self._line_break_before(line).lstrip("\r\n") for line in (inner, parent))
                if len(deeper) > len(shallower):
                    return deeper[len(shallower) :]
        return ""


@fix
def setting_attribute(place: Place, name: str, value: str) -> list[Edit]:
    return Editor(place.source).set_attribute(place.node, name, value)


@fix
def removing_attribute(place: Place, name: str) -> list[Edit]:
    return Editor(place.source).remove_attribute(place.node, name)


@fix
def removing(place: Place) -> list[Edit]:
    return Editor(place.source).remove(place.node)


@fix
def moving(place: Place, after: Node | None) -> list[Edit]:
    return Editor(place.source).move(place.node, after)


@fix
def putting_declaration_first(source: Source) -> list[Edit]:
    return Editor(source).put_declaration_first()
