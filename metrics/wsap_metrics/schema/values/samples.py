"""Texts of a simple type: a plain one, and those at the edges of what another type allows."""

import base64
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from wsap_metrics.schema.values import built_ins
from wsap_metrics.schema.values.aspects import (
    facet_integer,
    facet_number,
    integer_range,
    length_range,
    with_only,
)
from wsap_metrics.schema.values.built_ins import BOUND_FACETS, DIGIT_FACETS
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.libxml2 import libxml2_acceptor
from wsap_metrics.schema.values.patterns import matching_texts
from wsap_metrics.schema.values.verdicts import acceptor

# For each primitive type, a plain value first, and then some that its neighbours refuse.
_EXAMPLES: dict[str, tuple[str, ...]] = {
    "string": ("a", "", "a b", "1", "a:b", "a_b", "?", "%%", "a:b:c"),
    "integer": ("1", "0", "-1", "2"),
    "decimal": ("1", "0", "-1", "0.5", "1.0"),
    **dict.fromkeys(("float", "double"), ("1", "0", "-1", "0.5", "1.0", "1E3", "INF")),
    "boolean": ("true", "false", "1", "0"),
    "dateTime": ("2000-01-01T00:00:00", "2000-01-01T00:00:00Z", "0001-01-01T00:00:00", "9999-12-31T00:00:00"),
    "date": ("2000-01-01", "2000-01-01Z", "0001-01-01", "9999-12-31"),
    "time": ("12:00:00", "12:00:00Z", "00:00:00", "23:59:59"),
    "duration": ("P1D", "PT1S", "-P9999Y", "P9999Y", "P1M", "-P9999999D", "P9999999D"),
    "gYear": ("2000", "2000Z", "0001", "9999"),
    "gYearMonth": ("2000-01", "0001-01", "9999-12"),
    "gMonth": ("--01", "--12"),
    "gMonthDay": ("--01-01", "--12-31"),
    "gDay": ("---01", "---31"),
    "hexBinary": ("00", ""),
    "base64Binary": ("AA==", ""),
    "anyURI": ("urn:a", "", "a/b"),
    **dict.fromkeys(built_ins.QUALIFIED_NAMES, ("a",)),
}
_LONGEST_TEXT = 100_000
_NUDGES = (0, 1, -1, Decimal("0.5"), Decimal("-0.5"), Decimal("0.01"), Decimal("-0.01"))
# To find a value outside an enumeration, when the usual examples are all in it.
_SPARE_NUMBERS = range(2, 100)


@lru_cache(maxsize=4096)
def plain_text(datatype: Datatype) -> str | None:
    return next(filter(acceptor(datatype), _candidates(datatype, datatype)), None)


def refused_text(sender: Datatype, receiver: Datatype, likely: Iterable[str] = ()) -> str | None:
    """A text that the sender allows and the receiver refuses, if one can be found. `likely` are tried first."""
    sender_accepts, receiver_accepts = acceptor(sender), acceptor(receiver)
    unconfirmed = None
    for text in chain(likely, _candidates(sender, receiver)):
        if receiver_accepts(text) is False and sender_accepts(text):
            # Only a text that convinces libxml2 as well can be a witness.
            if libxml2_acceptor(sender)(text) and libxml2_acceptor(receiver)(text) is False:
                return text
            unconfirmed = text if unconfirmed is None else unconfirmed
    return unconfirmed


def _candidates(datatype: Datatype, other: Datatype) -> Iterator[str]:
    yield from datatype.enumeration
    lengths = _edge_lengths(datatype, other)
    if datatype.variety == "union":
        for member in datatype.alternatives:
            yield from _candidates(member, other)
    elif datatype.variety == "list":
        item = datatype.members[0]
        yield from _candidates(item, other.members[0] if other.variety == "list" else other)
        yield from (" ".join([plain_text(item) or ""] * length) for length in (2, 0, *lengths))
    else:
        bounds = sorted({*datatype.facets.items(), *other.facets.items()})
        examples = [
            *_EXAMPLES["integer" if datatype.is_integer else datatype.primitive],
            *(text for name, text in bounds if name in BOUND_FACETS),
        ]
        yield from examples
        if datatype.primitive in built_ins.DATES_AND_TIMES:
            yield from (text.removesuffix("Z") + zone for text in examples for zone in ("Z", ""))
        elif datatype.primitive in built_ins.NUMBERS:
            yield from _edge_numbers(datatype, other)
        else:
            yield from (_text_of_length(datatype.built_in, length) for length in lengths)
    for pattern in sorted(pattern for step in datatype.patterns for pattern in step):
        yield from matching_texts(pattern, lengths)
    for member in other.alternatives:
        yield from _candidates(datatype, member) if not datatype.members else ()


def _edge_lengths(datatype: Datatype, other: Datatype) -> list[int]:
    (shortest, longest), (other_shortest, other_longest) = length_range(datatype), length_range(other)
    edges = (shortest, other_shortest - 1, other_longest + 1, longest, shortest + 1)
    return [int(length) for length in dict.fromkeys(edges) if 0 <= length <= _LONGEST_TEXT]


def _text_of_length(built_in: str, length: int) -> str:
    if built_in == "base64Binary":
        return base64.b64encode(bytes(length)).decode()
    return "00" * length if built_in == "hexBinary" else "a" * length


def _edge_numbers(datatype: Datatype, other: Datatype) -> Iterator[str]:
    for bounded in (other, datatype):
        for edge in integer_range(bounded):
            if abs(edge) != math.inf:
                yield from (str(int(edge) + step) for step in (0, 1, -1))
        for bound in (facet_number(bounded, facet) for facet in BOUND_FACETS):
            yield from (f"{bound + nudge:f}" for nudge in _NUDGES if bound is not None)
    whole = plain_text(with_only(datatype, "range")) if datatype != with_only(datatype, "range") else "1"
    for facet in DIGIT_FACETS:
        digits = (facet_integer(other, facet) if facet in other.facets else math.inf) + 1
        if digits < _LONGEST_TEXT:
            ones = "1" * int(digits)
            yield from (ones, f"-{ones}", f"0.{ones}", f"{whole}.{ones}", f"{whole}.{ones[1:]}")
    yield from map(str, _SPARE_NUMBERS)
    # Other spellings of the same numbers.
    yield from (spelling for value in datatype.enumeration for spelling in (f"{value}.0", f"0{value}"))
