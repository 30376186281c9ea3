"""What a name says. A name is judged by what it lacks, never by whether an English dictionary knows it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from wsap_metrics.words import BOILERPLATE, STOP_WORDS, split_words, stem, word_set

GETTERS = word_set("get is has")
ACCESSORS = GETTERS | {"set"}
CRUD_VERBS = word_set("create add insert read get fetch retrieve update modify delete remove")
READING_VERBS = GETTERS | word_set("read fetch retrieve list lookup find search query select load")
VERBS = ACCESSORS | CRUD_VERBS | READING_VERBS | word_set("""
    accept acknowledge activate adjust allocate amend apply approve archive assign attach authenticate
    authorise authorize begin block browse build calculate cancel change check clear clone close commit
    compare complete compute configure confirm convert copy count deactivate decline deploy describe destroy
    detach disable do download edit enable enroll enumerate estimate execute export finish generate handle
    import invoke join launch lock make mark merge move notify open pay perform place publish purge put receive
    reconcile refresh register reject release rename renew reopen replace reserve reset resolve restore
    resume revoke run save send show start stop submit subscribe suspend sync synchronize unlock unregister
    unsubscribe upload upsert validate verify view write

    abrufen aendern ändern aktualisieren anlegen erstellen lesen loeschen löschen suchen
    actualizar alterar atualizar buscar cancelar consultar crear criar eliminar excluir incluir listar
    modificar obtener obter ajouter annuler creer créer lister modifier obtenir rechercher supprimer
""")  # fmt: skip
GENERIC_WORDS = word_set("""
    action aux baz call cmd command data do dummy exec execute fn foo func function get go handle handler
    helper in info input invoke it item main manage method misc msg my new obj object op oper operation other
    out output param parameter parm perform proc process req request res resp routine run service set stuff
    svc thing things tmp util utils val value var web work ws arg args argument
""")
# Words that qualify a name without telling its subject.
_FILLERS = GENERIC_WORDS | word_set("async code current detail details ex id ids information key name number")
_PLACEHOLDER = re.compile(
    r"(?i)_*(?:(?:arg|args|in|inp|input|out|output|p|par|parm|param|parameter|part|str|string|int|val|value|var"
    r"|field|fld|data|obj|[a-df-z])_?\d+|[a-df-mo-pr-w]|arg|param|foo|baz|tmp|stuff|thing|obj)"
)
# From this many words on, one more qualifier is easy to miss. Names of many more are not compared.
_MANY_WORDS = range(5, 16)
_PLAIN_VARIANTS = word_set("array async batch list")

Flaw = Literal["generic", "code"]


@lru_cache(maxsize=1 << 16)
def operation_name_flaw(name: str) -> Flaw | None:
    words = split_words(name)
    if all(word in GENERIC_WORDS or word in STOP_WORDS or _is_initial(word) for word in words):
        return "generic" if any(word in GENERIC_WORDS for word in words) else "code"
    return "code" if _is_code(name, words) else None


def lookalikes(names: Iterable[str]) -> dict[str, str]:
    """Each name that is hard to tell from a shorter one: by a number, or by a qualifier of a long name."""
    shortest: dict[tuple[str, ...], str] = {}
    ordered = sorted(set(names), key=lambda name: (len(name), name))
    for name in ordered:
        shortest.setdefault(split_words(name), name)
    found = {}
    for name in ordered:
        words = split_words(name)
        variants = [words]
        if len(words) in _MANY_WORDS and words[-1] not in _PLAIN_VARIANTS:
            variants += [words[:-2], *(words[:index] + words[index + 1 :] for index in range(1, len(words)))]
        if other := next((shortest[each] for each in variants if shortest.get(each, name) != name), None):
            found[name] = other
    return found


def is_placeholder(parameter: str) -> bool:
    """Whether a parameter is named like `arg0` or `p1`. The letters e, n, q, x, y and z have real uses."""
    return _PLACEHOLDER.fullmatch(parameter) is not None


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _is_code(name: str, words: tuple[str, ...]) -> bool:
    if not name.isascii():
        return False
    digits = sum(map(str.isdigit, name))
    if digits and name.isupper():
        return len(words) == 1 or not any(len(word) > 5 and _has_vowels(word) for word in words)
    if any(word in VERBS or (len(word) > 3 and _has_vowels(word)) for word in words):
        return False
    # Only short words are left. They may be real, as in `sayHi`.
    return digits > 1 or name.isupper() or max(map(len, words)) < 3 or not all(map(_has_vowels, words))


def _has_vowels(word: str) -> bool:
    return not frozenset(word).isdisjoint("aeiouy")


@lru_cache(maxsize=1 << 16)
def verb_of(name: str) -> str:
    """The verb that a name starts with or, as in `OrderCreate` and `ws_getOrder`, holds. Empty if none."""
    return next((word for word in split_words(name) if word in VERBS), "")


@lru_cache(maxsize=1 << 16)
def subject_words(name: str) -> tuple[str, ...]:
    """The words that tell what an operation, parameter or type is about."""
    noise = (VERBS, _FILLERS, STOP_WORDS, BOILERPLATE)
    return tuple(w for w in split_words(name) if not _is_initial(w) and not any(w in each for each in noise))


@lru_cache(maxsize=1 << 16)
def subject_stems(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(stem, subject_words(name))))
