"""Identifiers and sentences as their telling words: those that say what a service is about."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from wsap_metrics.names.english import english_pieces, segment
from wsap_metrics.names.words import BOILERPLATE, STOP_WORDS, split_words, word_set

Phrase = tuple[str, ...]

# What is said of any service, whatever it is about.
_FILLER = word_set("""
    able allow allowing allows api apis available based com developer developers etc enable enables formatted
    include includes including json just let lets like many method methods net offer offers org programmatic
    programmatically provide provided provides providing requests responses rest restful results returned
    returns sdk types user users uses various way well www
""")
_NOISE = STOP_WORDS | BOILERPLATE | _FILLER
_LONGEST_WORD = 60
_CACHED = 1 << 16


@lru_cache(_CACHED)
def identifier_words(identifier: str) -> Phrase:
    return _telling(split_words(identifier))


def prose_words(text: str) -> list[str]:
    return list(chain.from_iterable(map(identifier_words, text.split())))


def english_counts(identifiers: Iterable[Phrase]) -> Counter[str]:
    """How often each word occurs, once all are cut into English words, whatever their language."""
    return Counter(chain.from_iterable(map(_english_words, chain.from_iterable(identifiers))))


@lru_cache(_CACHED)
def spelled(identifier: str) -> str:
    """As English words with spaces between them."""
    return " ".join(chain.from_iterable(map(_english_words, identifier_words(identifier))))


def parted_if_english(*parts: list[Phrase]) -> list[list[Phrase]]:
    """One service's identifiers. Their run-together words are parted only if the service is in English."""
    compounds = english_pieces(set().union(*chain(*parts)))

    def parted(identifier: Phrase) -> Phrase:
        if compounds.keys().isdisjoint(identifier):
            return identifier
        return _telling(piece for word in identifier for piece in compounds.get(word, (word,)))

    return [list(map(parted, part)) for part in parts]


@lru_cache(_CACHED)
def _english_words(word: str) -> Phrase:
    return _telling(segment(word))


def _telling(words: Iterable[str]) -> Phrase:
    return tuple([word for word in words if 1 < len(word) <= _LONGEST_WORD and word not in _NOISE])
