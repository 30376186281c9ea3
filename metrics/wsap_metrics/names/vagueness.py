"""Names that say too little. A name is judged by what it lacks, never by whether a dictionary knows it."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from wsap_metrics.names.verbs import GENERIC_WORDS, QUALIFYING_WORDS, VERBS, is_initial, is_telling
from wsap_metrics.names.words import STOP_WORDS, Words, split_words, word_set

# Generic, unless the service is about such things, as `AddItem` and `ReserveItem` would show.
POSSIBLE_SUBJECTS = word_set("action call command function item job msg object process run task work")
_VAGUE = GENERIC_WORDS | POSSIBLE_SUBJECTS | word_set("anything else something test two three four five six")
_VAGUE_VERBS = ("do", "exec", "execute", "get", "handle", "my", "perform", "process", "run")
_PLACEHOLDER = re.compile(
    r"(?i)_*(?:(?:arg|args|in|inp|input|par|parm|param|parameter|part|str|string|int|val|value|var|field|fld|data"
    r"|obj|[aipsv])_?\d+|arg|param|foo|baz|tmp|stuff|thing|obj)"
)
# From this many words on, one more qualifier is easy to miss. Names of many more are not compared.
_MANY_WORDS = range(5, 16)
_COUNTER = re.compile(r"(?:\D0*\d\d?|[vV]\d+)$")


def is_generic(words: Words) -> bool:
    """Whether a name has only words that would fit any operation, as `doIt` and `processRequest`."""
    return all(map(is_empty_word, words)) and any(map(_is_vague, words))


def says_something(name: str) -> bool:
    return any(is_telling(word) and not _is_vague(word) for word in split_words(name))


def is_empty_word(word: str) -> bool:
    return _is_vague(word) or word in STOP_WORDS or is_initial(word)


@lru_cache(maxsize=1 << 16)
def _is_vague(word: str) -> bool:
    """Also when two are run together, as in `dostuff`."""
    return word in _VAGUE or any(word.removeprefix(verb) in _VAGUE for verb in _VAGUE_VERBS)


def is_code(name: str) -> bool:
    """Whether it has no word that a person could read, as `TX0042` and `b2`. `NumToStr` has some."""
    if not name.isascii():
        return False
    words = split_words(name)
    if name.isupper() and any(map(str.isdigit, name)):
        return len(words) == 1 or not any(len(word) > 5 and has_vowels(word) for word in words)
    return not any(map(_is_readable, words))


def _is_readable(word: str) -> bool:
    if len(word) > 3:
        return has_vowels(word)
    return word in VERBS or (len(word) == 3 and has_vowels(word.replace("y", "")))


def has_vowels(word: str) -> bool:
    return not frozenset(word).isdisjoint("aeiouy")


def has_counter(name: str) -> bool:
    """A small number or a version. A large one, as in `File1099`, names something."""
    return name[-1:].isdigit() and _COUNTER.search(name) is not None


def series_of(name: str) -> str:
    """The word of a name that is one word and a counter, as `Trans01` is. Otherwise, nothing."""
    if has_counter(name) and len(words := split_words(name)) == 1:
        return words[0]
    return ""


@lru_cache(maxsize=1 << 16)
def is_placeholder(parameter: str) -> bool:
    """Whether it is named like `arg0` or `p1`. Single letters and `x1` have real uses."""
    return _PLACEHOLDER.fullmatch(parameter) is not None


def _without_a_minor_word(words: Words) -> list[Words]:
    """A name without one inner word, or without the end of a long qualifier such as `ByDateXmlString`.

    A last word, as in `XList` and `XCancellation`, names another thing and is hard to miss.
    """
    shorter = [words[:index] + words[index + 1 :] for index in range(1, len(words) - 1)]
    if len(words) > _MANY_WORDS.start and not QUALIFYING_WORDS.isdisjoint(words[:-3]):
        shorter.append(words[:-2])
    return shorter


def lookalikes(
    names: Iterable[str], shortened: Callable[[Words], list[Words]] = _without_a_minor_word
) -> dict[str, str]:
    """Each name that is hard to tell from a shorter one: by a counter, or by a minor word of a long name."""
    ordered = sorted(set(names), key=lambda name: (len(name), name))
    shortest = {split_words(name): name for name in reversed(ordered)}
    found: dict[str, str] = {}
    for name in ordered:
        words = split_words(name)
        variants = [words] if has_counter(name) else []
        if len(words) in _MANY_WORDS:
            variants += shortened(words)
        for variant in variants:
            if shortest.get(variant, name) != name:
                found.setdefault(name, shortest[variant])
    return found
