"""`<!-- wsap: ignore[chatty] reason -->`"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wsap.scanning.selectors import rules_named
from wsap_metrics.contract import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.source import Directive, Place, Source
from wsap_rules.rule import Fault

_IGNORE = re.compile(r"ignore\s*\[([^\]]*)\]", re.IGNORECASE)


class _Entry(NamedTuple):
    """One name in a comment, and the rules that it stands for."""

    directive: Directive
    name: str
    rules: frozenset[str]


class Suppressions:
    """A contract's comments, and which of them have silenced something."""

    def __init__(self, contract: Contract) -> None:
        self._root = contract.sources[0]
        self._malformed: list[Fault] = []
        self._entries: list[_Entry] = []
        self._covering: dict[tuple[Source, int], list[int]] = {}
        self._used: set[int] = set()
        for source in contract.sources:
            for directive in source.directives:
                self._add(directive)

    def _add(self, directive: Directive) -> None:
        match = _IGNORE.match(directive.text)
        names = match[1].replace(",", " ").split() if match else []
        if not names:
            message = "This comment silences nothing. Write it as <!-- wsap: ignore[rule] reason -->"
            self._malformed.append(_fault(directive, message, "malformed"))
        for name in names:
            try:
                self._entries.append(_Entry(directive, name, rules_named([name])))
            except InputError as error:
                self._malformed.append(_fault(directive, error.message, name))
                continue
            for element in directive.covers:
                self._covering.setdefault((directive.source, element), []).append(len(self._entries) - 1)

    def silences(self, rule: str, place: Place | Directive) -> bool:
        covering = self._covering.get((place.source, place.element), ())
        entries = [index for index in covering if rule in self._entries[index].rules]
        self._used.update(entries)
        return bool(entries)

    def used(self) -> set[tuple[str, int]]:
        """The file and line of each comment that has silenced something."""
        return {(each.file, each.line) for each in (self._entries[index].directive for index in self._used)}

    def unused(self, checked: Collection[str]) -> Iterator[Fault]:
        """The comments that are malformed, and those for checked rules that found nothing there."""
        yield from self._malformed
        for index, (directive, name, rules) in enumerate(self._entries):
            if index not in self._used and all(rule in checked for rule in rules):
                fault = _fault(directive, f"There is no {name} finding for this comment to silence", name)
                # Another contract that imports the file, and is not in this run, may need it.
                yield fault if directive.source is self._root else fault._replace(severity="info")


def _fault(directive: Directive, message: str, name: str) -> Fault:
    return Fault(directive, message, name, topic=f"{directive.line} {name}")
