"""Following a content model through child elements, by Brzozowski's derivatives."""

from collections.abc import Iterable

from wsap.messages.content.models import EMPTY, NOTHING, ONCE, ContentModel, Occurs, group, repeated
from wsap_metrics.contract.schema import QName

# Nested counts and `all` groups make the work exponential at worst. This bounds it to about a second.
_MOST_STEPS = 2_000_000
_STEPS_A_DERIVATIVE = 20


class UndecidedError(Exception):
    """A model is too intricate to follow."""


class Matcher:
    """Raises `UndecidedError` once it has done a fixed amount of work in all."""

    def __init__(self) -> None:
        self._steps = 0

    def allows(self, model: ContentModel, names: Iterable[QName]) -> bool:
        for name in names:
            model = self.after(model, name)
        return model.may_be_empty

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
