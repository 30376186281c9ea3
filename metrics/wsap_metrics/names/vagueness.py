"""Names that say too little. A name is judged by what it lacks, never by whether a dictionary knows it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wsap_metrics.names.verbs import GENERIC_WORDS, QUALIFYING_WORDS, VERBS, is_initial, is_telling
from wsap_metrics.names.words import STOP_WORDS, Words, split_words, word_set

# Generic, unless the service is about such things, as `AddItem` and `ReserveItem` would show.
POSSIBLE_SUBJECTS = word_set("action call command function item job msg object process run task work")
_VAGUE = GENERIC_WORDS | POSSIBLE_SUBJECTS | word_set("anything else something test two three four five six")
_VAGUE_VERBS = ("do", "exec", "execute", "get", "handle", "my", "perform", "process", "run")
DISPATCHING_VERBS = word_set("call dispatch exec execute handle invoke perform process run")
_PLACEHOLDER = re.compile(
    r"(?i)_*(?:(?:arg|args|in|inp|input|par|parm|param|parameter|part|str|string|int|val|value|var|field|fld|data"
    r"|obj|[aipsv])_?\d+|arg|param|foo|baz|tmp|stuff|thing|obj)"
)
# JAX-RPC names an input by its Java type and its position.
_TYPE_AND_POSITION = re.compile(
    r"(?:arrayOf\w+|BigDecimal|BigInteger|[Bb]oolean|[Bb]yte|Calendar|Date|[Dd]ouble|[Ff]loat|Integer|[Ll]ong|[Ss]hort)"
    r"_\d+"
)
# `V2` says that it is a version, and a bare `2` does not.
_TWIN_SUFFIX = re.compile(r"(?<=[^\W\d])(?<!V)(?<!_v)(?:_?(?:Ex_?)?(?P<number>\d{1,2})|_?Ex|_ex)$")
_LONGEST_STEP = 3
_CARRIER_WORDS = word_set("""
    body content doc document documents envelope exchange file json message messages msgs parameters params
    payload post receive requests send str string submit text transaction wrapper xml
""")
# A message, a text or a value may be just that.
_DOCUMENT_WORDS = word_set("content data doc document envelope input parameters params payload req request")
_COMMAND_WORDS = word_set("action cmd command func function method op operation request service")
# Words and abbreviations of up to three letters, or with no vowel, that any reader knows.
_SHORT_WORDS = word_set("""
    id ids no ok pc tv uk
    int obj str txt
    act ad ads age air api app art bar bcc bid bin box bus buy cap car cc city cms crm css csv day db dns doc due
    ean end eu fax fee fix ftp gps gas gif html http https ip iso job key lat law leg log lon lng lot low map max
    min mix mms net new nil num off old one out own pay pdf pin pos ppt psw pwd raw ref row rss say sea sex sim six
    sku sms smtp sql src ssl ssn sub sum tag tax tel ten tip top try two uid upc uri url use utc van vat vin war way
    web win xml xsd xsl xslt yes zip
""")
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
    return bool(_PLACEHOLDER.fullmatch(parameter) or _TYPE_AND_POSITION.fullmatch(parameter))


def _without_a_minor_word(words: Words) -> list[Words]:
    """A name without one inner word, or without the end of a long qualifier such as `ByDateXmlString`.

    A last word, as in `XList` and `XCancellation`, names another thing and is hard to miss.
    """
    shorter = [words[:index] + words[index + 1 :] for index in range(1, len(words) - 1)]
    if len(words) > _MANY_WORDS.start and not QUALIFYING_WORDS.isdisjoint(words[:-3]):
        shorter.append(words[:-2])
    return shorter


def lookalikes(names: Iterable[str]) -> dict[str, str]:
    """Each long name that differs from a shorter one only by a minor word."""
    ordered = sorted(set(names), key=lambda name: (len(name), name))
    shortest = {split_words(name): name for name in reversed(ordered)}
    found: dict[str, str] = {}
    for name in ordered:
        words = split_words(name)
        for variant in _without_a_minor_word(words) if len(words) in _MANY_WORDS else ():
            if variant in shortest:
                found.setdefault(name, shortest[variant])
    return found


def numbered_twins(names: Iterable[str]) -> dict[str, str]:
    """Each name that only adds a counter or `Ex` to another, as `Send2` does, with the first of its family.

    Numbers that do not count up from the start are parts of terms, as in `ISBN10` and `ISBN13`.
    """
    families: dict[str, dict[int, str]] = {}
    for name in sorted(set(names)):
        suffix = _TWIN_SUFFIX.search(name)
        base = name[: suffix.start()] if suffix else name
        family = families.setdefault(base.casefold(), {})
        family.setdefault(int(suffix["number"] or 1) if suffix else 0, name)
    twins: dict[str, str] = {}
    for family in families.values():
        first, *later = sorted(family)
        if later and later[0] - first <= _LONGEST_STEP and first <= _LONGEST_STEP:
            twins |= {family[number]: family[first] for number in later}
    return twins


@lru_cache(maxsize=1 << 16)
def is_clipped(words: Words) -> bool:
    """Whether half of a name is cut too short to read, as in `pTB` and `GetByCnPd`."""
    telling = [word for word in words if word not in VERBS and word not in STOP_WORDS]
    scraps = sum(map(_is_scrap, telling))
    return bool(scraps) and scraps >= len(telling) / 2


def names_a_command(name: str) -> bool:
    """Whether an input seems to choose what the operation does, as `functionName` would."""
    words = set(split_words(name)) - {"code", "id", "name", "type"}
    return bool(words) and words <= _COMMAND_WORDS


def _is_scrap(word: str) -> bool:
    return word.isascii() and word not in _SHORT_WORDS and (len(word) <= 3 or not has_vowels(word))


def is_carrier(words: Words) -> bool:
    """Whether a name tells only of a container, as `xmlData` and `SubmitRequest` do, and not of what is in it."""
    return bool(words) and all(is_empty_word(word) or word in _CARRIER_WORDS for word in words)


@lru_cache(maxsize=1 << 16)
def names_a_document(name: str) -> bool:
    """Whether a string of this name seems to hold a whole request, as `payload` and `strOrderXml` do."""
    words = split_words(name)
    if "xml" in words or "json" in words:
        return True
    return is_carrier(words) and not _DOCUMENT_WORDS.isdisjoint(words) and not is_placeholder(name)
