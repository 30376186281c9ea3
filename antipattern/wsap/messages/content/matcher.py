"""Following a content model through child elements, by Brzozowski's derivatives."""

from collections.abc import Iterable
from typing import NamedTuple

from wsap.messages.content.models import EMPTY, NOTHING, ONCE, ContentModel, Occurs, group, repeated
from wsap_metrics.contract.schema import QName

# Nested counts and `all` groups make the work exponential at worst. This bounds it to about a second.
_MOST_STEPS = 2_000_000
_STEPS_A_DERIVATIVE = 20


class UndecidedError(Exception):
    """A model is too intricate to follow."""


class Remainder(NamedTuple):
    """What may still come: `head`, and then a sequence's items from `start` on. So no step copies a long sequence."""

    head: ContentModel
    sequence: ContentModel = EMPTY
    start: int = 0

    @staticmethod
    def of(model: ContentModel) -> "Remainder":
        return (
            Remainder(EMPTY, model) if model.kind == "sequence" and model.occurs == ONCE else Remainder(model)
        )

    @property
    def may_be_empty(self) -> bool:
        return self.head.may_be_empty and self.sequence.next_required(self.start) == len(self.sequence.items)

    def as_model(self) -> ContentModel:
        return group("sequence", (self.head, *self.sequence.items[self.start :]))


class Matcher:
    """Raises `UndecidedError` once it has done a fixed amount of work in all."""

    def __init__(self) -> None:
        self._steps = 0

    def allows(self, model: ContentModel, names: Iterable[QName]) -> bool:
        remainder: Remainder | None = Remainder.of(model)
        for name in names:
            remainder = remainder and self.step(remainder, name)
        return remainder is not None and remainder.may_be_empty

    def step(self, remainder: Remainder, name: QName, *, by_wildcard: bool = True) -> Remainder | None:
        """As `after`, with None if the name may not come next."""
        head, sequence, start = remainder
        reach = range(start, sequence.next_required(start) + 1 if head.may_be_empty else start)
        positions = [position for position in sequence.positions_of(name) if position in reach]
        if len(positions) + head.mentions(name) > 1:
            head, start = remainder.as_model(), len(sequence.items)
        elif positions:
            head, start = sequence.items[positions[0]], positions[0] + 1
        rest = self.after(head, name, by_wildcard=by_wildcard)
        if rest is NOTHING:
            return None
        return Remainder(rest, sequence, start) if start < len(sequence.items) else Remainder.of(rest)

    def after(self, model: ContentModel, name: QName, *, by_wildcard: bool = True) -> ContentModel:
        """What may follow when the content starts with `name`. Without `by_wildcard`, only a declaration takes it."""
        self._steps += _STEPS_A_DERIVATIVE + len(model.items)
        if self._steps > _MOST_STEPS:
            raise UndecidedError
        if not (model.mentions(name) if by_wildcard else name in model.counts):
            return NOTHING
        if model.occurs != ONCE:
            remaining = Occurs(max(model.occurs.least - 1, 0), model.occurs.most - 1)
            rest = self.after(model.once, name, by_wildcard=by_wildcard)
            return group("sequence", (rest, repeated(model.once, remaining)))
        if model.kind == "leaf":
            return EMPTY
        ways = []
        for index, item in enumerate(model.items):
            if item.mentions(name):
                rest = self.after(item, name, by_wildcard=by_wildcard)
                earlier = model.items[:index] if model.kind == "all" else ()
                later = model.items[index + 1 :]
                ways.append(rest if model.kind == "choice" else group(model.kind, (*earlier, rest, *later)))
            if model.kind == "sequence" and not item.may_be_empty:
                break
        return group("choice", ways)
