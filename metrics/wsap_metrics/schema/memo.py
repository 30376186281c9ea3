"""Working something out once for each definition, when definitions build on one another."""

from collections.abc import Callable
from typing import Generic, TypeVar

from wsap_metrics.contract.schema import Attributes, ComplexType, Element, Group, SimpleType
from wsap_metrics.contract.source import Place

# Real derivations and groups nest a dozen deep. The limit keeps time linear, and the stack shallow.
MAX_DEPTH = 64


Definition = TypeVar("Definition", SimpleType, ComplexType, Element, Group, Attributes)
Result = TypeVar("Result")


class Memo(Generic[Definition, Result]):
    """Calls `build`, which may call this in turn. Gives None for what is circular or nested too deeply."""

    def __init__(self, build: Callable[[Definition], Result | None]) -> None:
        self._build: Callable[[Definition], Result | None] = build
        # The result and its depth. Hashing a definition would read all of it, so its place is the key.
        self._results: dict[Place, tuple[Result | None, int]] = {}
        self._in_progress: list[Place] = []
        self._deepest_used = 0
        # For each cycle, the definition that comes first.
        self.cycles: set[Place] = set()

    def __call__(self, definition: Definition) -> Result | None:
        place = definition.place
        if place is None:
            return self._build(definition)
        if known := self._results.get(place):
            self._deepest_used = max(self._deepest_used, known[1])
            return known[0]
        if place in self._in_progress:
            cycle = self._in_progress[self._in_progress.index(place) :]
            self.cycles.add(min(cycle, key=lambda member: (member.file, member.element)))
            return None
        if len(self._in_progress) == MAX_DEPTH:
            return None
        deepest_outside, self._deepest_used = self._deepest_used, 0
        self._in_progress.append(place)
        result = self._build(definition)
        self._in_progress.pop()
        depth = self._deepest_used + 1
        self._deepest_used = max(deepest_outside, depth)
        self._results[place] = (result if depth <= MAX_DEPTH else None, depth)
        return self._results[place][0]
