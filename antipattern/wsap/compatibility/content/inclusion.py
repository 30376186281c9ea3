"""Whether a receiver's content model allows all that a sender's does, and if not, an example."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from wsap.messages.content.matcher import Matcher
from wsap.messages.content.models import EMPTY, NEVER, NOTHING, ONCE, ContentModel, Symbol
from wsap.messages.content.samples import Children, sample
from wsap_metrics.contract.schema import QName
from wsap_metrics.schema.wildcards import (
    FOREIGN_NAMESPACE,
    UNDECLARED_NAME,
    NameSet,
)

_MOST_SWAPS_TRIED = 20


def counterexample(sender: ContentModel, receiver: ContentModel) -> Children | None:
    """Content that the sender allows and the receiver refuses, or None if there is none.

    Raises `UndecidedError` if the models are too intricate.
    """
    shortcuts = _Shortcuts()
    if shortcuts.covers(receiver, sender):
        return None
    matcher = Matcher()
    for children in _likely_counterexamples(sender, receiver):
        if (
            children is not None
            and not matcher.allows(receiver, children)
            and matcher.allows(sender, children)
        ):
            return children
    return _search(sender, receiver, shortcuts, matcher)


def _likely_counterexamples(sender: ContentModel, receiver: ContentModel) -> Iterator[Children | None]:
    """The shortest content, and two neighbours in the other order. This spares long models the search."""
    yield sample(sender)
    position = {symbol: index for index, symbol in enumerate(receiver.counts)}
    names = [symbol for symbol in sender.counts if isinstance(symbol, QName) and symbol in position]
    swapped = [pair for pair in pairwise(names) if position[pair[0]] > position[pair[1]]]
    for pair in swapped[:_MOST_SWAPS_TRIED]:
        yield sample(sender, pair)
    if sender.kind == "all":
        yield (sample(sender, names[:2]) or ())[::-1]


def _search(
    sender: ContentModel, receiver: ContentModel, shortcuts: "_Shortcuts", matcher: Matcher
) -> Children | None:
    """A breadth-first walk of both models in step, which finds a shortest counterexample."""
    names = _alphabet(sender, receiver)
    pending: deque[tuple[ContentModel, ContentModel, Children]] = deque([(sender, receiver, ())])
    seen = {(sender, receiver)}
    while pending:
        sent, received, children = pending.popleft()
        for name in filter(sent.mentions, names):
            state = (matcher.after(sent, name), matcher.after(received, name))
            if state in seen or shortcuts.covers(state[1], state[0]):
                continue
            ending = sample(state[0])
            if ending is not None and not matcher.allows(state[1], ending):
                return (*children, name, *ending)
            seen.add(state)
            pending.append((*state, (*children, name)))
    return None


def _alphabet(sender: ContentModel, receiver: ContentModel) -> list[QName]:
    """The names in either model, and an undeclared one for each namespace that wildcards tell apart."""
    wildcards = (*sender.wildcards, *receiver.wildcards)
    listed = {namespace for wildcard in wildcards for namespace in wildcard.listed}
    undeclared = [QName(namespace, UNDECLARED_NAME) for namespace in (FOREIGN_NAMESPACE, *sorted(listed))]
    declared = [symbol for symbol in sender.counts | receiver.counts if isinstance(symbol, QName)]
    excepted = {name for wildcard in wildcards for name in wildcard.exceptions}.difference(declared)
    return undeclared + declared + sorted(excepted)


class _Shortcuts:
    """Proofs of inclusion from the models' structure alone. They are quick, and may miss a true one."""

    def __init__(self) -> None:
        self._known: dict[tuple[ContentModel, ContentModel], bool] = {}

    def covers(self, wide: ContentModel, narrow: ContentModel) -> bool:
        if wide is narrow or narrow is NOTHING:
            return True
        if narrow is EMPTY:
            return wide.may_be_empty
        if not narrow.length.within(wide.length) or not all(_admits(wide, name) for name in narrow.counts):
            return False
        if (wide, narrow) not in self._known:
            self._known[wide, narrow] = self._covers_by_parts(wide, narrow)
        return self._known[wide, narrow]

    def _covers_by_parts(self, wide: ContentModel, narrow: ContentModel) -> bool:
        if wide.kind == "leaf" or (wide.kind == "choice" and all(map(_is_one_element, wide.items))):
            return True
        if narrow.occurs == (0, 1):
            return self.covers(wide, narrow.once)
        if narrow.kind == "choice" and narrow.occurs == ONCE:
            return all(self.covers(wide, branch) for branch in narrow.items)
        if wide.occurs != ONCE:
            if narrow.occurs.within(wide.occurs) and self.covers(wide.once, narrow.once):
                return True
            return wide.occurs.least <= 1 and self.covers(wide.once, narrow)
        if wide.kind == "choice":
            return any(self.covers(branch, narrow) for branch in wide.items)
        if wide.kind == "all":
            is_plain = all(isinstance(item.symbol, QName) for item in wide.items)
            counts = wide.counts.items()
            if is_plain:
                return all(narrow.counts.get(name, NEVER).within(count) for name, count in counts)
            return self._covers_in_any_order(wide, narrow) or self._covers_in_order(wide, narrow)
        return self._covers_in_order(wide, narrow)

    def _covers_in_any_order(self, wide: ContentModel, narrow: ContentModel) -> bool:
        slots = list(wide.items)
        for item in narrow.items if narrow.kind == "all" and narrow.occurs == ONCE else [narrow]:
            slot = next((slot for slot in slots if self.covers(slot, item)), None)
            if slot is None:
                return False
            slots.remove(slot)
        return all(slot.may_be_empty for slot in slots)

    def _covers_in_order(self, wide: ContentModel, narrow: ContentModel) -> bool:
        is_sequence = narrow.kind == "sequence" and narrow.occurs == ONCE
        unmatched = deque(narrow.items if is_sequence else [narrow])
        for slot in wide.items:
            if unmatched and self.covers(slot, unmatched[0]):
                unmatched.popleft()
            elif not slot.may_be_empty:
                return False
        return not unmatched


def _is_one_element(model: ContentModel) -> bool:
    return model.kind == "leaf" and model.occurs == ONCE


def _admits(model: ContentModel, symbol: Symbol) -> bool:
    if isinstance(symbol, NameSet):
        return any(symbol.is_subset(wildcard) for wildcard in model.wildcards)
    return model.mentions(symbol)
