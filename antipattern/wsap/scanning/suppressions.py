"""`<!-- wsap: ignore[chatty] reason -->`"""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from wsap.config.selectors import checks_named
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_rules.rule import Comment, Location
from wsap_rules.rule_set import RuleSet

_IGNORE = r"(?i)ignore\s*\[([^\]]*)\]"
_MALFORMED = "This comment silences nothing. Write it as <!-- wsap: ignore[rule] reason -->"


def comments_in(contract: Contract, rules: RuleSet) -> Iterator[Comment]:
    for directive in (directive for source in contract.sources for directive in source.directives):
        location = Location.of(directive)
        match = re.match(_IGNORE, directive.text)
        names = match[1].replace(",", " ").split() if match else []
        if not names:
            yield Comment(location, directive.covers, "malformed", frozenset(), _MALFORMED)
        for name in names:
            try:
                yield Comment(location, directive.covers, name, checks_named([name], rules))
            except InputError as error:
                yield Comment(location, directive.covers, name, frozenset(), error.message)


class Suppressions:
    """A contract's comments, and which of them have silenced something."""

    def __init__(self, comments: Iterable[Comment]) -> None:
        self._comments = tuple(comments)
        self._used: set[Comment] = set()
        self._covering: dict[tuple[str, int], list[Comment]] = {}
        for comment in self._comments:
            for element in comment.covers:
                self._covering.setdefault((comment.location.file, element), []).append(comment)

    def silence(self, checks: Sequence[str], place: Place | Location) -> bool:
        if not self._covering:
            return False
        covering = self._covering.get((place.file, place.element), ())
        silencing = [comment for comment in covering if not comment.checks.isdisjoint(checks)]
        self._used.update(silencing)
        return bool(silencing)

    def with_use(self, completed_checks: frozenset[str]) -> tuple[Comment, ...]:
        """The comments, each saying whether it was used, where that can be told."""
        return tuple(
            replace(comment, used=comment in self._used)
            if comment in self._used or comment.checks <= completed_checks
            else comment
            for comment in self._comments
        )
