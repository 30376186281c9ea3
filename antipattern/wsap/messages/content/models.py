"""Content models as regular expressions over element names.

Models are normalised and interned, so two that differ only in their grouping are usually one object, and
a group that is used many times is analysed once.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.wildcards import (
    NameSet,
)

# A longer sequence is not merged into its parent, so that nested groups cannot multiply.
_LONGEST_MERGED = 2000


Symbol = QName | NameSet
# The items of an "all" may be interleaved in any way.
Kind = Literal["leaf", "sequence", "choice", "all"]


class Occurs(NamedTuple):
    least: int
    # Infinity if it is unbounded.
    most: float

    def times(self, other: "Occurs") -> "Occurs":
        return Occurs(self.least * other.least, self.most and other.most and self.most * other.most)

    def within(self, other: "Occurs") -> bool:
        return other.least <= self.least and self.most <= other.most


ONCE = Occurs(1, 1)
NEVER = Occurs(0, 0)
ANY_NUMBER = Occurs(0, math.inf)


@dataclass(frozen=True, eq=False)
class ContentModel:
    """Make one with `leaf`, `group` or `repeated`."""

    kind: Kind
    symbol: Symbol | None
    items: tuple["ContentModel", ...]
    occurs: Occurs

    @cached_property
    def once(self) -> "ContentModel":
        return _interned(self.kind, self.symbol, self.items, ONCE)

    @cached_property
    def length(self) -> Occurs:
        """How many elements the content can have."""
        if self.kind == "leaf" or self is NOTHING:
            return self.occurs
        least = [item.length.least for item in self.items]
        most = [item.length.most for item in self.items]
        each_time = Occurs(min(least), max(most)) if self.kind == "choice" else Occurs(sum(least), sum(most))
        return each_time.times(self.occurs)

    @property
    def may_be_empty(self) -> bool:
        return self.length.least == 0

    @cached_property
    def counts(self) -> dict[Symbol, Occurs]:
        """How often each name or wildcard can occur, in the order of their first mention."""
        if self.symbol is not None:
            return {self.symbol: self.occurs}
        mentions: dict[Symbol, list[Occurs]] = {}
        for item in self.items:
            for symbol, count in item.counts.items():
                mentions.setdefault(symbol, []).append(count)
        return {symbol: self._combined(counts).times(self.occurs) for symbol, counts in mentions.items()}

    def _combined(self, counts: list[Occurs]) -> Occurs:
        least, most = zip(*counts, strict=True)
        if self.kind != "choice":
            return Occurs(sum(least), sum(most))
        in_every_branch = len(counts) == len(self.items)
        return Occurs(min(least) if in_every_branch else 0, max(most))

    @cached_property
    def wildcards(self) -> tuple[NameSet, ...]:
        return tuple(symbol for symbol in self.counts if isinstance(symbol, NameSet))

    def items_with(self, names: Iterable[QName], *, or_required: bool) -> list["ContentModel"]:
        """The items that may hold one of the names, in their order, found without a look at the others."""
        positions = set(self._required_positions if or_required else ())
        positions.update(*map(self.positions_of, names))
        return [self.items[position] for position in sorted(positions)]

    def positions_of(self, name: QName) -> set[int]:
        admitting = (self._positions[wildcard] for wildcard in self.wildcards if wildcard.admits(name))
        return set(self._positions.get(name, ())).union(*admitting)

    def next_required(self, start: int) -> int:
        """The first position from `start` on whose item may not be empty, or else the end."""
        index = bisect_left(self._required_positions, start)
        return self._required_positions[index] if index < len(self._required_positions) else len(self.items)

    @cached_property
    def _required_positions(self) -> list[int]:
        return [position for position, item in enumerate(self.items) if not item.may_be_empty]

    @cached_property
    def _positions(self) -> dict[Symbol, list[int]]:
        positions: dict[Symbol, list[int]] = {}
        for position, item in enumerate(self.items):
            for symbol in item.counts:
                positions.setdefault(symbol, []).append(position)
        return positions

    def mentions(self, name: QName) -> bool:
        return name in self.counts or any(wildcard.admits(name) for wildcard in self.wildcards)


_MODELS: WeakValueDictionary[object, ContentModel] = WeakValueDictionary()


def _interned(
    kind: Kind, symbol: Symbol | None, items: tuple[ContentModel, ...], occurs: Occurs
) -> ContentModel:
    key = (kind, symbol, items, occurs)
    return _MODELS.get(key) or _MODELS.setdefault(key, ContentModel(*key))


# The first allows only empty content, and the second no content at all.
EMPTY = _interned("sequence", None, (), ONCE)
NOTHING = _interned("choice", None, (), ONCE)


def leaf(symbol: Symbol, occurs: Occurs = ONCE) -> ContentModel:
    return _interned("leaf", symbol, (), occurs) if occurs.most else EMPTY


def group(kind: Kind, members: Iterable[ContentModel]) -> ContentModel:
    items: list[ContentModel] = []
    for member in members:
        merges = member.kind == kind and member.occurs == ONCE and len(member.items) <= _LONGEST_MERGED
        items += member.items if merges else [member]
    if kind == "choice":
        if EMPTY in items:
            return repeated(group(kind, (item for item in items if item is not EMPTY)), Occurs(0, 1))
        items = list(dict.fromkeys(items))
    elif NOTHING in items:
        return NOTHING
    elif kind == "all":
        items = [item for item in items if item is not EMPTY]
        kind = "all" if items else "sequence"
    return items[0] if len(items) == 1 else _interned(kind, None, tuple(items), ONCE)


def repeated(model: ContentModel, occurs: Occurs) -> ContentModel:
    if model is EMPTY or occurs == ONCE:
        return model
    if not occurs.most or (model is NOTHING and not occurs.least):
        return EMPTY
    if model is NOTHING:
        return NOTHING
    # Counts cannot always be multiplied: (a{2}){1,2} allows 2 or 4 but not 3, so it is not a{2,4}.
    if model.occurs.least <= 1 or occurs.least == occurs.most:
        return _interned(model.kind, model.symbol, model.items, model.occurs.times(occurs))
    return _interned("sequence", None, (model,), occurs)


def rewritten(model: ContentModel, symbols: Mapping[Symbol, Symbol | None]) -> ContentModel:
    """A model with some symbols replaced and, where the replacement is None, left out."""
    done: dict[ContentModel, ContentModel] = {}

    def rewrite(part: ContentModel) -> ContentModel:
        if part in done or part.counts.keys().isdisjoint(symbols.keys()):
            return done.get(part, part)
        if part.symbol is not None:
            symbol = symbols[part.symbol]
            return EMPTY if symbol is None else leaf(symbol, part.occurs)
        items = [rewrite(item) for item in part.items]
        if part.kind == "choice":
            # A branch that is left out must not make the whole choice optional.
            pairs = zip(items, part.items, strict=True)
            items = [item for item, before in pairs if item is not EMPTY or before.may_be_empty] or [EMPTY]
        done[part] = repeated(group(part.kind, items), part.occurs)
        return done[part]

    return rewrite(model) if symbols else model
