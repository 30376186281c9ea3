"""A team's own words, added to the built-in ones."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wsap_metrics.names.words import split_words


class Vocabulary(NamedTuple):
    """Entries are as the user typed them. Letter case and separators play no part."""

    # Verbs that fetch data, and verbs that store it.
    read: tuple[str, ...] = ()
    write: tuple[str, ...] = ()
    # The names of operations that serve the connection or the server, and no business subject.
    housekeeping: tuple[str, ...] = ()
    # Names, or words in names, that the team's clients understand.
    clear: tuple[str, ...] = ()
    # Names, or words in names, of the fields that hold each of these.
    credential: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    money: tuple[str, ...] = ()
    document: tuple[str, ...] = ()
    failure: tuple[str, ...] = ()
    paging: tuple[str, ...] = ()
    # The same, of operations that search.
    search: tuple[str, ...] = ()
    # Endings that mark a later version of an operation.
    version: tuple[str, ...] = ()
    # Parts of namespaces and addresses that stand in for real ones.
    placeholder: tuple[str, ...] = ()


NO_VOCABULARY = Vocabulary()


def is_listed(name: str, entries: tuple[str, ...]) -> bool:
    """Whether an entry is the name or a run of its words: `getState` is in `job_get_state`."""
    if not entries:
        return False
    if name.casefold() in _folded(entries):
        return True
    words = _spaced(split_words(name))
    return any(entry in words for entry in _phrases(entries))


@lru_cache(maxsize=64)
def _folded(entries: tuple[str, ...]) -> frozenset[str]:
    return frozenset(entry.casefold() for entry in entries)


@lru_cache(maxsize=64)
def _phrases(entries: tuple[str, ...]) -> list[str]:
    # Words lose their digits, so `TX0042` stands only for itself and not for every `TX`.
    return [_spaced(split_words(entry)) for entry in entries if not any(map(str.isdigit, entry))]


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
