"""Parting run-together English words, such as `citycountry`, and leaving other languages whole."""

import gzip
import math
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from wsap_metrics.names.words import Words

_SHORTEST_PIECE = 3
_SHORTEST_COMPOUND = 2 * _SHORTEST_PIECE
# Any word can be cut into rare or short English ones, so a piece must rank this high by frequency.
_COMMON_WORDS = 45_000
_COMMON_SHORT_WORDS = 9_000
_ENGLISH_SHARE = 0.7


def english_pieces(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The pieces of each compound among one service's lower-case words. There are none unless it is English.

    One word alone cannot show its language: `patienten` is German, and not `patient` and `ten`.
    """
    long_words = {word for word in words if len(word) >= _SHORTEST_COMPOUND}
    english = {word: pieces for word in long_words if (pieces := _common_pieces(word))}
    if len(english) < _ENGLISH_SHARE * len(long_words):
        return {}
    return {word: pieces for word, pieces in english.items() if len(pieces) > 1}


@lru_cache(maxsize=1 << 16)
def _common_pieces(word: str) -> tuple[str, ...]:
    """The word itself if it is a common one, else its pieces if they all are, else nothing."""
    if not word.isascii():
        return ()
    pieces = (word,) if _is_common(word) else segment(word)
    return pieces if all(map(_is_common, pieces)) else ()


def _is_common(word: str) -> bool:
    return _ranks().get(word, _COMMON_WORDS) < (_COMMON_WORDS if len(word) > 3 else _COMMON_SHORT_WORDS)


@lru_cache(maxsize=1 << 16)
def segment(word: str) -> tuple[str, ...]:
    """Part a lower-case word into the likeliest English ones, by Zipf's law: `citycountry` is city, country.

    This cuts a foreign word into scraps, which `english_pieces` does not.
    """
    if len(word) < _SHORTEST_COMPOUND or not (word.isascii() and word.isalpha()):
        return (word,)
    ranks = _ranks()
    scale = math.log(len(ranks))
    # For each start of the word: the cost of its best parting, the last piece's length, and the pieces.
    best: list[tuple[float, int, Words]] = [(0, 0, ())]
    for end in range(1, len(word) + 1):
        partings = [
            (cost + math.log((ranks[piece] + 1) * scale), len(piece), (*earlier, piece))
            for start, (cost, _, earlier) in enumerate(best)
            if (piece := word[start:end]) in ranks
        ]
        best.append(min(partings))
    pieces = best[-1][2]
    return pieces if min(map(len, pieces)) >= _SHORTEST_PIECE else (word,)


@cache
def _ranks() -> dict[str, int]:
    """wordninja's list of words, by frequency. Its own splitter takes three times as long to load and to run."""
    module = find_spec("wordninja")
    assert module and module.origin
    file = Path(module.origin).with_name("wordninja") / "wordninja_words.txt.gz"
    words = gzip.decompress(file.read_bytes()).decode().split()
    return dict(zip(words, count()))
