"""What is at a position of a document."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lsprotocol import types as lsp

from wsap.server.names import Name, Names
from wsap.server.session import OpenDocument, Session
from wsap.server.tags import QuotedValue, TypedTag
from wsap.server.texts import Text
from wsap_metrics.contract.markup import Extent
from wsap_metrics.contract.source import Place


class Cursor(NamedTuple):
    """A position inside a start tag."""

    names: Names
    place: Place
    tag: TypedTag
    # The attribute whose value holds it, without a prefix. Empty elsewhere in the tag.
    attribute: str
    # The word of that value, which may be empty, and how many come before it.
    word: QuotedValue
    word_number: int

    @property
    def name(self) -> Name | None:
        """The name that is used here, or else defined here."""
        for use in self.names.uses_at(self.place):
            if (use.attribute, use.word) == (self.attribute, self.word_number):
                return use.name
        return next((name for name, places in self.names.definitions.items() if self.place in places), None)


@contextmanager
def cursor_at(session: Session, document: OpenDocument, position: lsp.Position) -> Iterator[Cursor | None]:
    offset = document.text.offset(position)
    if not (tag := document.text.tag_at(offset)):
        yield None
        return
    attribute, word, word_number = "", QuotedValue("", Extent(offset, offset)), 0
    for name, value in tag.attributes.items():
        if value.extent.start <= offset <= value.extent.end:
            attribute, words = name.rpartition(":")[2], value.words()
            word_number = sum(earlier.extent.end < offset for earlier in words)
            word = next((found for found in words if found.extent.start <= offset <= found.extent.end), word)
    file = os.path.realpath(document.path)
    for path in dict.fromkeys([*session.contracts_of(document.path), document.path]):
        with session.borrow(path) as contract:
            for source in contract.sources:
                if os.path.realpath(source.path) == file:
                    number = tag.number
                    if len(source.nodes) != len(document.text.tags):
                        # Entities have added elements that have no tags here.
                        starts = map(source.markup.start, range(len(source.nodes)))
                        number = sum(start < tag.extent.start for start in starts)
                    yield Cursor(Names(contract), Place(source, number), tag, attribute, word, word_number)
                    return
    yield None


def tag_of(place: Place, text: Text) -> TypedTag | None:
    """None for an element that comes from an entity."""
    if len(place.source.nodes) == len(text.tags):
        return text.tags[place.element]
    span = place.span
    return text.tag_at(text.offset_of(span.line, span.column))
