"""The tags of a text that may be half typed, and a well-formed stand-in for such a text."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from wsap_metrics.contract.markup import OPAQUE, Extent

# A quote that is not closed before the next `<` or `=` was just typed. Its value ends where a name would.
_VALUE = r"""(?:"[^"<]*+"(?![\w#])|'[^'<]*+'(?![\w#])|["'][^\s<>/"']*+)"""
_TAG = re.compile(
    rf"""{OPAQUE}|<(?P<closes>/?)(?P<name>[^\s<>/="'!?]++)(?P<rest>(?:[^<>"']++|{_VALUE})*+)(?P<finished>>?)"""
)
_ATTRIBUTE = re.compile(rf"""(?<![^\s"'])([^\s="'/]++)\s*+=\s*+({_VALUE})""")
_NAME = re.compile(r"(?:([^\W\d][\w.-]*):)?[^\W\d][\w.-]*")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class QuotedValue(NamedTuple):
    """What an attribute has between its quotes, or one word of that."""

    text: str
    extent: Extent

    def words(self) -> list["QuotedValue"]:
        start = self.extent.start
        return [
            QuotedValue(word[0], Extent(start + word.start(), start + word.end()))
            for word in re.finditer(r"\S+", self.text)
        ]


@dataclass(eq=False)
class TypedTag:
    """An element's start tag."""

    # In document order, as in a `Place`.
    number: int
    name: str
    extent: Extent
    # All between its name and its `>`.
    rest: str
    # Where the element ends.
    end: int
    children: list["TypedTag"] = field(default_factory=list)

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def name_end(self) -> int:
        return self.extent.start + 1 + len(self.name)

    @property
    def attributes(self) -> dict[str, QuotedValue]:
        values = {}
        for match in _ATTRIBUTE.finditer(self.rest):
            text, start = match[2][1:].removesuffix(match[2][0]), self.name_end + match.start(2) + 1
            values[match[1]] = QuotedValue(text, Extent(start, start + len(text)))
        return values


def tags_in(text: str) -> list[TypedTag]:
    """Where an end tag is missing, the layout tells which element lacks it."""
    matches = [match for match in _TAG.finditer(_without_unended_markup(text)) if match["name"]]
    empty = {match for match in matches if match["rest"].endswith("/")}
    missing_ends: Counter[str] = Counter()
    for match in matches:
        if match["closes"]:
            missing_ends[match["name"]] -= 1
        elif match not in empty:
            missing_ends[match["name"]] += 1
    # A tag that is still being typed is the likeliest to lack its end.
    for match in matches:
        if not (match["closes"] or match["finished"] or match in empty) and missing_ends[match["name"]] > 0:
            empty.add(match)
            missing_ends[match["name"]] -= 1
    tags: list[TypedTag] = []
    # The elements that are open, outermost first, each with its indentation.
    around: list[tuple[TypedTag, int | None]] = []
    open_names: Counter[str] = Counter()

    def end_innermost(offset: int, has_end_tag: bool = False) -> None:
        tag, _ = around.pop()
        tag.end = offset
        open_names[tag.name] -= 1
        missing_ends[tag.name] -= not has_end_tag

    for match in matches:
        name = match["name"]
        if match["closes"]:
            if open_names[name]:
                while around[-1][0].name != name:
                    end_innermost(match.start())
                end_innermost(match.end(), has_end_tag=True)
            continue
        indentation = _indentation(text, match.start())
        while (
            len(around) > 1
            and missing_ends[around[-1][0].name] > 0
            and _is_outdented(indentation, around[-1][1])
        ):
            end_innermost(match.start())
        tag = TypedTag(len(tags), name, Extent(*match.span()), match["rest"], len(text))
        # After a stray end tag, what follows still belongs to the root.
        if tags:
            (around[-1][0] if around else tags[0]).children.append(tag)
        if tags and match in empty:
            tag.end = match.end()
        else:
            around.append((tag, indentation))
            open_names[name] += 1
        tags.append(tag)
    return tags


def _without_unended_markup(text: str) -> str:
    """The search for the end of each would run to the end of the text."""
    for start, end in (("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")):
        last = max(0, text.rfind(end))
        text = text[:last] + text[last:].replace(start, " " * len(start))
    return text


def _indentation(text: str, offset: int) -> int | None:
    """None unless only blanks come before the offset on its line."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    return offset - start if text[start - 1 : start] in "\r\n" else None


def _is_outdented(indentation: int | None, outer: int | None) -> bool:
    return indentation is not None and outer is not None and indentation <= outer


def mended(text: str, tags: list[TypedTag]) -> bytes:
    """Well-formed XML that has an element for each tag, under the same number."""
    return _NOT_IN_XML.sub("", "".join(_written(text, tags[0], {"xml", "xmlns"}))).encode() if tags else b""


def _written(text: str, tag: TypedTag, prefixes: set[str]) -> Iterator[str]:
    values = {name: html.unescape(value.text) for name, value in tag.attributes.items()}
    values = {name: value for name, value in values.items() if value or not name.startswith("xmlns:")}
    prefixes = prefixes | {name.removeprefix("xmlns:") for name in values if name.startswith("xmlns:")}

    def is_usable(name: str) -> bool:
        match = _NAME.fullmatch(name)
        return match is not None and (match[1] is None or match[1] in prefixes)

    name = tag.name if is_usable(tag.name) else "unfinished"
    attributes = "".join(f" {key}={quoteattr(value)}" for key, value in values.items() if is_usable(key))
    yield f"<{name}{attributes}>"
    position = tag.extent.end
    for child in (*tag.children, None):
        if tag.local_name == "documentation":
            between = text[position : child.extent.start if child else tag.end]
            yield escape(html.unescape(re.sub(r"<!\[CDATA\[|]]>|</[^<>]*>$", "", between)))
        if child:
            yield from _written(text, child, prefixes)
            position = child.end
    yield f"</{name}>"
