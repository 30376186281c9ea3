"""Identifiers and prose as words: split, drop the noise, stem."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

Words = tuple[str, ...]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOP_WORDS = word_set("""
    a about after all also an and any are as at be been before being between both but by can could did do
    does each for from had has have he her his how i if in into is it its may me more most must my no not
    of on one only or other our out over per shall she should so some such than that the their them then
    there these they this those through to under up upon us use used using via was we were what when where
    whether which while who whose will with within without would you your
""")
# What toolkits add to the names that a designer chose.
BOILERPLATE = word_set("""
    array binding get http impl input message output parameter parameters port post request response result
    return service services soap type web ws wsdl xml
""")

# An acronym may have a plural s, or come before a version as in `ABNv2`.
_ASCII_WORD = re.compile(r"[A-Z]{2,}(?:s(?![a-z])|(?=v\d))|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_stemmer = Stemmer.Stemmer("porter", 0)


@lru_cache(maxsize=1 << 16)
def split_words(text: str) -> tuple[str, ...]:
    """Lower-case words, cut at case changes, digits and punctuation: `getISBNCode2` is get, isbn, code."""
    if text.isascii():
        return tuple(map(str.lower, _ASCII_WORD.findall(text)))
    # One pattern serves every script, once each character is replaced by a letter of its case.
    shape = "".join(
        "A" if char.isupper() else "a" if unicodedata.category(char)[0] in "LM" else " " for char in text
    )
    return tuple(text[match.start() : match.end()].lower() for match in _ASCII_WORD.finditer(shape))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def content_words(words: Iterable[str]) -> list[str]:
    """The words that say what something is about."""
    return [word for word in words if len(word) > 1 and word not in STOP_WORDS and word not in BOILERPLATE]
