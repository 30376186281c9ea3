"""Whether a pattern allows every text of a simple type, decided by walking their automata in step.

libxml2 says which characters each class holds. The sender's automata may allow more than its type does, so a
proof holds as it is, but a text that is found must still be checked against the type.
"""

import string
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import groupby

from msgspec import Struct

from wsap_metrics.schema.values.aspects import length_range
from wsap_metrics.schema.values.built_ins import ancestry
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.libxml2 import is_pattern, libxml2_acceptor
from wsap_metrics.schema.values.patterns import ANY_NUMBER, Piece, parsed

# These bound one comparison to about half a second.
_MOST_STATES = 20_000
_MOST_STEPS = 400_000
_MOST_TEXTS = 20
# Repeats within repeats can read a text in so many ways that each character would take milliseconds.
_MOST_STATES_AT_ONCE = 1000
_REMEMBERED_STEPS = 4096
_SHORT_TEXT = 100
# A witness reads best in these, so each stands for its class if it can.
_PLAIN = "a1A" + string.ascii_letters + string.digits + string.punctuation + " \t\n\r"
_XML_CHARACTERS = (range(0x20, 0xD800), range(0xE000, 0xFFFE), range(0x10000, 0x110000))
# The escapes whose members lie all over Unicode.
_WIDE_ESCAPES = tuple(f"\\{letter}" for letter in "pPdDwWiIcC")
_NORMAL_FORMS = {"replace": r"[^\t\n\r]*", "collapse": r"(\S+( \S+)*)?"}
_SPELLINGS = {
    "boolean": "true|false|1|0",
    "decimal": r"[+\-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)",
    "integer": r"[+\-]?[0-9]+",
    "hexBinary": "([0-9a-fA-F]{2})*",
    "date": r"-?[0-9]{4,}-[01][0-9]-[0-3][0-9](Z|[+\-][01][0-9]:[0-5][0-9])?",
    "language": "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
    "NMTOKEN": r"\c+",
    "Name": r"\i\c*",
    "NCName": "[^:]*",
}


class PatternComparison(Struct, frozen=True):
    # Whether it is proved that each of the sender's texts matches.
    follows: bool
    # Texts that do not match and that the sender may allow, shortest first.
    texts: tuple[str, ...] = ()


class _TooIntricateError(Exception):
    pass


@lru_cache(maxsize=1024)
def compare_patterns(sender: Datatype, wanted: frozenset[str]) -> PatternComparison:
    """A text must match one of `wanted`."""
    if any(step <= wanted for step in sender.patterns):
        return PatternComparison(True)
    stated = [sorted(step) for step in sender.patterns]
    if not all(map(is_pattern, wanted.union(*stated))):
        return PatternComparison(False)
    # Each member of a union treats spaces in its own way.
    normal_form = None if sender.variety == "union" else _NORMAL_FORMS.get(sender.white_space)
    implied = [normal_form, *map(_SPELLINGS.get, ancestry(sender.built_in))]
    steps = stated + [[pattern] for pattern in implied if pattern]
    found = _compare(steps, wanted)
    shortest, longest = length_range(sender)
    is_measured = sender.primitive in ("string", "anyURI") and (shortest or longest < _MOST_STATES)
    if found.follows or not is_measured:
        return found
    # Counting multiplies the states, so it comes second.
    lengths = rf"[\s\S]{{{shortest},{longest if longest < _MOST_STATES else ''}}}"
    counted = _compare([*steps, [lengths]], wanted)
    return counted if counted.follows else PatternComparison(False, counted.texts + found.texts)


def _compare(steps: Sequence[Iterable[str]], wanted: Iterable[str]) -> PatternComparison:
    texts: list[str] = []
    try:
        automata = [_Automaton(patterns) for patterns in (*steps, wanted)]
        alphabet = _alphabet({atom for automaton in automata for atom in automaton.atoms})
        start = tuple(automaton.start for automaton in automata)
        pending, seen, work = deque([(start, "")]), {start}, 0
        while pending and len(texts) < _MOST_TEXTS:
            states, text = pending.popleft()
            if all(_END in state for state in states[:-1]) and _END not in states[-1]:
                texts.append(text)
            for character, atoms in alphabet.items():
                pairs = zip(automata, states, strict=True)
                following = tuple(automaton.after(state, atoms) for automaton, state in pairs)
                work += sum(map(len, states + following))
                if work > _MOST_STEPS:
                    raise _TooIntricateError
                if all(following[:-1]) and following not in seen:
                    seen.add(following)
                    pending.append((following, text + character))
    except (_TooIntricateError, RecursionError):
        return PatternComparison(False, tuple(texts))
    return PatternComparison(not texts, tuple(texts))


def matcher(patterns: frozenset[str]) -> Callable[[str], bool | None]:
    """A test of whether a text matches one of the patterns. What is too intricate is left to libxml2."""
    by_libxml2 = libxml2_acceptor(Datatype("string", patterns=frozenset({patterns})))

    @cache
    def for_texts_up_to(length: int) -> Callable[[str], bool | None]:
        try:
            return _matcher_of(_Automaton(patterns, length))
        except (_TooIntricateError, RecursionError):
            return by_libxml2

    def matches(text: str) -> bool | None:
        try:
            return for_texts_up_to(_SHORT_TEXT if len(text) <= _SHORT_TEXT else ANY_NUMBER)(text)
        except _TooIntricateError:
            return by_libxml2(text)

    return matches if all(map(is_pattern, patterns)) else by_libxml2


def _matcher_of(automaton: "_Automaton") -> Callable[[str], bool]:
    @cache
    def atoms_of(character: str) -> frozenset[str]:
        return frozenset(atom for atom in automaton.atoms if _members(atom, character))

    @lru_cache(_REMEMBERED_STEPS)
    def after(states: frozenset[int], atoms: frozenset[str]) -> frozenset[int]:
        following = automaton.after(states, atoms)
        if len(following) > _MOST_STATES_AT_ONCE:
            raise _TooIntricateError
        return following

    return lambda text: _END in reduce(after, map(atoms_of, text), automaton.start)


_END = 0


class _Automaton:
    """Thompson's construction, from the end backwards, with counted repeats written out."""

    def __init__(self, patterns: Iterable[str], longest_text: int = ANY_NUMBER) -> None:
        self._longest_text = longest_text
        # A state reads an atom and goes to one other or, if it has no atom, goes to several without reading.
        self._states: list[tuple[str, list[int]]] = [("", [])]
        branches = [branch for pattern in patterns for branch in parsed(pattern)]
        self.start = self._closure([self._either(branches, _END)])
        self.atoms = {atom for atom, _ in self._states if atom}

    def after(self, states: frozenset[int], atoms: frozenset[str]) -> frozenset[int]:
        """`atoms` are those that the next character matches."""
        return self._closure([self._states[at][1][0] for at in states if self._states[at][0] in atoms])

    def _closure(self, pending: list[int]) -> frozenset[int]:
        reached = set()
        for state in pending:
            if state not in reached:
                reached.add(state)
                atom, targets = self._states[state]
                pending += () if atom else targets
        return frozenset(state for state in reached if state == _END or self._states[state][0])

    def _add(self, atom: str, targets: list[int]) -> int:
        if len(self._states) > _MOST_STATES:
            raise _TooIntricateError
        self._states.append((atom, targets))
        return len(self._states) - 1

    def _either(self, branches: list[list[Piece]], end: int) -> int:
        starts = []
        for branch in branches:
            start = end
            for piece in reversed(branch):
                start = self._repeated(piece, start)
            starts.append(start)
        return self._add("", starts)

    def _repeated(self, piece: Piece, end: int) -> int:
        def once(then: int) -> int:
            atom = piece.atom
            return self._add(atom, [then]) if isinstance(atom, str) else self._either(atom, then)

        start = end
        # A count that no text can exceed is no limit, and need not be written out.
        if piece.most >= self._longest_text:
            targets = [end]
            start = self._add("", targets)
            targets.append(once(start))
        else:
            for _ in range(piece.most - piece.least):
                start = self._add("", [end, once(start)])
        for _ in range(piece.least):
            start = once(start)
        return start


def _alphabet(atoms: set[str]) -> dict[str, frozenset[str]]:
    """One character for each set of atoms that some character matches."""
    named = {ord(character) for atom in atoms for character in atom if not character.isascii()}
    edges = "".join(_characters(sorted({code + step for code in (0x7F, *named) for step in (-1, 0, 1)})))
    is_wide = any(escape in atom for atom in atoms for escape in _WIDE_ESCAPES)
    batches = (_PLAIN, edges, _landmarks() if is_wide else "")
    matched: dict[str, list[str]] = {}
    for batch in batches:
        fresh: dict[str, list[str]] = {character: [] for character in batch}
        for atom in atoms:
            for character in _members(atom, batch):
                fresh[character].append(atom)
        matched |= fresh
    first: dict[frozenset[str], str] = {}
    for character, matching in matched.items():
        first.setdefault(frozenset(matching), character)
    return {character: matching for matching, character in first.items()}


@lru_cache(maxsize=1024)
def _members(atom: str, characters: str) -> str:
    if len(atom) == 1 and atom != ".":
        return atom if atom in characters else ""
    return "".join(
        filter(libxml2_acceptor(Datatype("string", patterns=frozenset({frozenset({atom})}))), characters)
    )


@cache
def _landmarks() -> str:
    """Where Unicode's first two planes go from one category to another, and where a block may start."""
    runs = groupby(_characters(range(0xA0, 0x20001)), unicodedata.category)
    starts = {next(run) for _, run in runs}
    return "".join(sorted(starts.union(_characters([*range(0xA0, 0x3400, 16), *range(0xF900, 0xFFFE, 16)]))))


def _characters(codes: Iterable[int]) -> list[str]:
    first, second, third = _XML_CHARACTERS
    return [chr(code) for code in codes if code in first or code in second or code in third]
