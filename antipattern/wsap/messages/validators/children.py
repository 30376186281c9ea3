"""Following an element's children through its content model, and going on after each one that is out of place."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from wsap.messages.content.matcher import Matcher, Remainder, UndecidedError
from wsap.messages.content.models import ContentModel
from wsap.messages.content.samples import sample
from wsap.messages.names import parsed
from wsap.messages.shapes.model import Field, LabelledWildcard, Shape
from wsap.messages.validators.mismatches import UNCHECKED, either, quoted, shortened, wrong_namespace
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_metrics.names.spelling import closest
from wsap_rules.phrases import listed

# Nested counts make the ways to read a content multiply.
_MOST_READINGS = 500
_REMEMBERED = 1 << 16
TOO_INTRICATE = "its content model is too intricate to follow"


def _after(remainder: Remainder, name: QName) -> tuple[Remainder | None, bool]:
    """What may follow a child, and whether a declaration took it. One that could does, before any wildcard."""
    head = remainder.head
    if head.kind == "choice" and len(head.items) > _MOST_READINGS + len(head.counts):
        raise UndecidedError
    after = Matcher().step(remainder, name, by_wildcard=False)
    return (after, True) if after else (Matcher().step(remainder, name), False)


class Steps:
    """What is known of content models. Messages take the same few ways through them again and again."""

    def __init__(self) -> None:
        self.by_name = lru_cache(_REMEMBERED)(_after)
        self.by_tag = lru_cache(_REMEMBERED)(lambda rest, tag: (parsed(tag), *_after(rest, parsed(tag))))
        self.as_model = lru_cache(_REMEMBERED)(Remainder.as_model)
        self.shortest_with = lru_cache(_REMEMBERED)(lambda model, *names: sample(model, names) or ())
        self.nearest = lru_cache(_REMEMBERED)(_nearest)
        self.by_local_name = lru_cache(_REMEMBERED)(_by_local_name)


def _by_local_name(shape: Shape) -> dict[str, list[QName]]:
    names: dict[str, list[QName]] = {}
    for name in shape.elements:
        names.setdefault(name.local, []).append(name)
    return names


def _nearest(model: ContentModel, local: str) -> QName | None:
    ahead = {symbol.local: symbol for symbol in model.counts if isinstance(symbol, QName)}
    near = closest(shortened(local), ahead)
    return ahead[near] if near else None


class Misfit(NamedTuple):
    kind: str
    words: str
    declaration: Place


# A child's position, with what to check it against, or with what is wrong. None stands for the parent.
Reading = tuple[int | None, Field | list[LabelledWildcard] | Misfit]


class Children:
    """It goes by names alone, so its readings hold for every element that has the same children."""

    def __init__(
        self, parent: object, tags: Sequence[object], shape: Shape, place: Place, steps: Steps
    ) -> None:
        self._parent, self._tags = parsed(parent), tags
        self._shape, self._place, self._steps = shape, place, steps
        self._remainder = Remainder.of(shape.content)
        self._taken: list[QName] = []
        # Those that were reported as missing, and so need no second report if they come late.
        self._awaited: set[QName] = set()
        self._readings: list[Reading] = []

    @property
    def _remaining(self) -> ContentModel:
        return self._steps.as_model(self._remainder)

    @cached_property
    def _counts(self) -> Counter[QName]:
        """How often each name was taken. `_why_not_here` brings it up to date."""
        return Counter()

    @cached_property
    def _sent(self) -> set[str]:
        return {parsed(tag).local for tag in self._tags}

    def read(self) -> list[Reading]:
        try:
            self._follow()
        except UndecidedError:
            self._report(UNCHECKED, None, f"{quoted(self._parent)} cannot be checked: {TOO_INTRICATE}")
        return self._readings

    def _follow(self) -> None:
        for child, tag in enumerate(self._tags):
            before = self._remainder
            name, after, is_declared = self._steps.by_tag(before, tag)
            if after is None:
                if declared := self._misplaced(child, name):
                    self._readings.append((child, self._shape.elements[declared]))
                continue
            self._remainder = after
            self._taken.append(name)
            if is_declared:
                self._readings.append((child, self._shape.elements[name]))
            else:
                admitting = (wildcard for wildcard in self._shape.any_elements if wildcard.names.admits(name))
                ahead = self._steps.as_model(before).counts
                self._readings.append(
                    (child, [wildcard for wildcard in admitting if wildcard.names in ahead])
                )
        if not self._remainder.may_be_empty:
            missing = self._steps.shortest_with(self._remaining)
            words = f"{quoted(self._parent)} lacks {self._needed(missing)}"
            self._report("missing-element", None, words, *missing[:1])

    def _misplaced(self, child: int, name: QName) -> QName | None:
        """Report a child that may not stand here. The result names the declaration that it was meant for."""
        if name not in self._shape.elements:
            twins = self._steps.by_local_name(self._shape).get(name.local)
            if not twins:
                self._unknown(child, name)
                return None
            twin = next(filter(self._remaining.mentions, twins), twins[0]) if twins[1:] else twins[0]
            self._report("wrong-namespace", child, wrong_namespace(name, twin), twin)
            name = twin
            if self._advance(name):
                return name
        if name in self._awaited:
            self._awaited.remove(name)
        elif name in (way := self._steps.shortest_with(self._remaining, name)) and (
            missing := way[: way.index(name)]
        ):
            words = f"expected {self._needed(missing)} before {quoted(name)}"
            self._report("missing-element", child, words, missing[0])
            self._awaited.update(missing)
            for skipped in (*missing, name):
                self._advance(skipped)
        else:
            self._report("unexpected-element", child, self._why_not_here(name), name)
        return name

    def _advance(self, name: QName) -> bool:
        after, _ = self._steps.by_name(self._remainder, name)
        if after:
            self._remainder = after
            self._taken.append(name)
        return after is not None

    def _unknown(self, child: int, name: QName) -> None:
        words = f"{quoted(name)} is not allowed in {quoted(self._parent)}"
        near = self._steps.nearest(self._remaining, name.local)
        if near is None or near.local in self._sent:
            self._report("unexpected-element", child, words)
        else:
            self._report("unexpected-element", child, f"{words}: is {quoted(near)} meant?", near)
            self._advance(near)

    def _why_not_here(self, name: QName) -> str:
        content = self._shape.content
        self._counts.update(self._taken[self._counts.total() :])
        most = content.counts[name].most if name in content.counts else 0
        if self._counts[name] >= most:
            times = {0: "may not occur", 1: "may occur only once"}.get(int(most))
            return f"{quoted(name)} {times or f'may occur at most {most:,} times'} in {quoted(self._parent)}"
        for earlier in self._counts:
            both = self._steps.shortest_with(content, name, earlier)
            if earlier != name and not (name in both and earlier in both):
                return f"{quoted(name)} cannot be sent together with {quoted(earlier)}"
            if earlier != name and both.index(name) < both.index(earlier):
                return f"expected {quoted(name)} before {quoted(earlier)}"
        return f"{quoted(name)} is not allowed at this place in {quoted(self._parent)}"

    def _needed(self, missing: tuple[QName, ...]) -> str:
        """Where the first could be done without, it is one branch of a choice."""
        counts = self._remaining.counts
        if missing and missing[0] in counts and not counts[missing[0]].least:
            least = self._remaining.length.least
            branches = [
                name
                for name in counts
                if isinstance(name, QName)
                and (after := self._steps.by_name(self._remainder, name)[0])
                and self._steps.as_model(after).length.least < least
            ]
            if len(branches) > 1:
                return either(branches)
        return listed(map(quoted, dict.fromkeys(missing))) or "its content"

    def _report(self, kind: str, child: int | None, words: str, about: QName | None = None) -> None:
        field = self._shape.elements.get(about) if about else None
        self._readings.append((child, Misfit(kind, words, field.place if field else self._place)))
