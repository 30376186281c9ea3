"""Texts that are likely to match an XML Schema regular expression. libxml2 has the last word on each."""

import re
import string
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from wsap_metrics.schema.values.libxml2 import matches

_ESCAPE = r"\\[pP]\{[^}]*\}|\\."
# A class may end with the subtraction of another.
_CLASS = rf"\[(?:{_ESCAPE}|[^\]\\])*+\]"
_TOKEN = re.compile(
    rf"\[(?:(?:{_ESCAPE}|[^\[\]\\])*+{_CLASS}\]|{_CLASS[2:]})|{_ESCAPE}|\{{\d+,?\d*\}}|.", re.DOTALL
)
_QUANTIFIERS = {"?": "{0,1}", "*": "{0,}", "+": "{1,}"}
_CHARACTERS = "aA1" + string.ascii_letters + string.digits + string.punctuation + " "
# Blocks start at multiples of 16, so this meets each one of the basic plane.
_OTHER_SCRIPTS = (range(0xA1, 0xD800, 16), range(0xE001, 0xFFF0, 16))
_LONGEST_TEXT = 10_000
# More than a quantifier can state.
ANY_NUMBER = 10**9
_TEXTS_FOR_EACH_LENGTH = 4


class Piece(NamedTuple):
    # A character, an escape or a class, or else the branches of a group.
    atom: "str | list[list[Piece]]"
    least: int = 1
    most: int = 1


def matching_texts(pattern: str, lengths: list[int]) -> Iterator[str]:
    """The shortest texts first, then some whose repeats are stretched towards each of `lengths`."""
    branches = parsed(pattern)
    random = Random(0)
    for repeats in (0, 1, 3, *lengths):
        for attempt in range(_TEXTS_FOR_EACH_LENGTH):
            yield _TextWriter(random, repeats, plain=attempt == 0).text(branches)


def parsed(pattern: str) -> list[list[Piece]]:
    """Its branches."""
    return _branches(deque(_TOKEN.findall(pattern)))


def _branches(tokens: deque[str]) -> list[list[Piece]]:
    branches: list[list[Piece]] = [[]]
    while tokens and (token := tokens.popleft()) != ")":
        pieces = branches[-1]
        if token == "|":
            branches.append([])
        elif pieces and (
            counts := re.fullmatch(r"\{(\d{1,9})(,?)(\d{0,9})\}", _QUANTIFIERS.get(token, token))
        ):
            least, comma, most = counts.groups()
            pieces[-1] = Piece(pieces[-1].atom, int(least), int(most or (ANY_NUMBER if comma else least)))
        else:
            pieces.append(Piece(_branches(tokens) if token == "(" else token))
    return branches


class _TextWriter:
    def __init__(self, random: Random, repeats: int, plain: bool) -> None:
        self._random = random
        self._repeats = repeats
        self._plain = plain
        self._room = _LONGEST_TEXT

    def text(self, branches: list[list[Piece]]) -> str:
        parts = []
        for atom, least, most in branches[0] if self._plain else self._random.choice(branches):
            for _ in range(max(least, min(most, self._repeats))):
                self._room -= 1
                if self._room < 0:
                    break
                parts.append(self._character(atom) if isinstance(atom, str) else self.text(atom))
        return "".join(parts)

    def _character(self, atom: str) -> str:
        members = _characters_matching(atom)
        return members[:1] if self._plain or not members else self._random.choice(members)


@lru_cache(maxsize=1024)
def _characters_matching(atom: str) -> str:
    if len(atom) == 1 and atom != ".":
        return atom
    members = "".join(character for character in _CHARACTERS + atom if matches(atom, character))
    others = (chr(code) for codes in _OTHER_SCRIPTS for code in codes)
    return members or next((character for character in others if matches(atom, character)), "")
