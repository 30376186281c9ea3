"""Gathering the mismatches of many messages: like ones are counted, and what is private is left behind."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wsap.messages.names import parsed
from wsap.messages.soap import VERSIONS
from wsap.messages.traffic.kinds import KINDS
from wsap.messages.traffic.operations import Outcome
from wsap.messages.traffic.reading import SavedMessage
from wsap.messages.traffic.results import MessageMismatch, MessagePlace
from wsap.messages.validators.mismatches import UNCHECKED, NodeMismatch, shortened
from wsap_metrics.contract.source import Node, Place
from wsap_metrics.errors import InputError
from wsap_rules.phrases import counted
from wsap_rules.rule import SEVERITIES

_PLACES_KEPT = 20
_LONGEST_VALUE = 30
_LONGEST_PATH = 12
_HEADERS = {version.tag("Header") for version in VERSIONS.values()}
_FRAMES = {version.tag(name) for version in VERSIONS.values() for name in ("Envelope", "Body")}
# An element of WS-Security, in any of its versions. A fault's detail may echo one.
_SECURITY = re.compile(r"\{[^}]*secext[^}]*}")
_SECRET = re.compile(r"(?i)passw|pwd|secret|token|credential|api_?key|session")


class _Path(NamedTuple):
    names: list[str]
    in_header: bool
    in_security: bool


@dataclass
class _FoldedMismatches:
    places: list[MessagePlace] = field(default_factory=list)
    occurrences: int = 0
    messages: int = 0
    operations: dict[str, None] = field(default_factory=dict)


class MismatchTally:
    def __init__(self) -> None:
        # By kind, words, path and declaration.
        self._folds: dict[tuple[str, str, str, Place | None], _FoldedMismatches] = {}
        self._errors: dict[str, InputError] = {}
        self._error_counts: Counter[str] = Counter()
        self._path_through = lru_cache(4096)(_path_through)

    def add_error(self, error: InputError) -> None:
        self._errors.setdefault(error.message, error)
        self._error_counts[error.message] += 1

    def add(self, message: SavedMessage, outcome: Outcome) -> None:
        route, seen = outcome.route, set()
        for mismatch in _without_echoes(outcome.mismatches):
            lineage: tuple[object, ...] = (
                mismatch.node.tag,
                *[node.tag for node in mismatch.node.iterancestors()],
            )
            found, path = _made_private(mismatch, self._path_through(lineage))
            key = (found.kind, found.words, path, found.declaration)
            fold = self._folds.get(key) or self._folds.setdefault(key, _FoldedMismatches())
            fold.occurrences += 1
            fold.messages += key not in seen
            seen.add(key)
            if route and route.operation:
                fold.operations[f"{route.operation} {route.direction}"] = None
            if len(fold.places) < _PLACES_KEPT:
                line, column, *_ = message.span(found.node)
                fold.places.append(MessagePlace(message.path, line, column, found.value))

    def mismatches(self) -> list[MessageMismatch]:
        """The gravest first, and of those the most frequent."""
        folded = [
            MessageMismatch(
                kind,
                KINDS[kind].severity,
                words,
                path,
                tuple(fold.places),
                fold.occurrences,
                fold.messages,
                tuple(fold.operations),
                place.file if place else None,
                place.line if place else None,
                place.excerpt.strip() if place else "",
            )
            for (kind, words, path, place), fold in self._folds.items()
            if kind != UNCHECKED
        ]
        return sorted(folded, key=lambda mismatch: (SEVERITIES.index(mismatch.severity), -mismatch.messages))

    def errors(self) -> Iterator[InputError]:
        for words, error in self._errors.items():
            yield InputError(words + _others(self._error_counts[words], "file"), error.path, error.line)
        for (kind, words, _, _), fold in self._folds.items():
            if kind == UNCHECKED:
                first = fold.places[0]
                yield InputError(f"{words}.{_others(fold.messages, 'message')}", first.file, first.line)


def _others(total: int, noun: str) -> str:
    return f" The same holds for {counted(total - 1, f'more {noun}')}." if total > 1 else ""


def _without_echoes(mismatches: Iterable[NodeMismatch]) -> Iterator[NodeMismatch]:
    """A namespace that is wrong for an element is mostly inherited by all inside it. That is one mistake."""
    misplaced: dict[Node | None, str] = {}
    for mismatch in mismatches:
        if mismatch.kind == "wrong-namespace" and mismatch.attribute is None:
            namespace = misplaced[mismatch.node] = parsed(mismatch.node.tag).namespace
            if misplaced.get(mismatch.node.getparent()) == namespace:
                continue
        yield mismatch


def _path_through(lineage: tuple[object, ...]) -> _Path:
    """`lineage` has the tags of an element and its ancestors, from the inside out."""
    steps = [tag for tag in reversed(lineage) if tag not in _FRAMES] or lineage[:1]
    names = [shortened(parsed(tag).local) for tag in steps]
    in_header = steps[0] in _HEADERS
    in_security = (in_header and names[1:2] == ["Security"]) or any(
        _SECURITY.match(str(tag)) for tag in steps
    )
    return _Path(names, in_header, in_security)


def _made_private(mismatch: NodeMismatch, path: _Path) -> tuple[NodeMismatch, str]:
    """The mismatch with only what may be shown of it, and its path."""
    names = list(path.names)
    if path.in_security:
        outcome = "cannot be checked" if mismatch.kind == UNCHECKED else "does not match its declaration"
        hidden = NodeMismatch(
            mismatch.kind, mismatch.node, f"the security header {outcome}", mismatch.declaration
        )
        return hidden, "Header/Security"
    if mismatch.attribute:
        names.append(f"@{shortened(mismatch.attribute.local)}")
    if mismatch.value is not None:
        # Any header may carry credentials.
        is_secret = path.in_header or any(map(_SECRET.search, names[1:][-2:] or names))
        mismatch = mismatch._replace(value=None if is_secret else shortened(mismatch.value, _LONGEST_VALUE))
    if len(names) > _LONGEST_PATH:
        names[2 : 3 - _LONGEST_PATH] = ["..."]
    return mismatch, "/".join(names)
