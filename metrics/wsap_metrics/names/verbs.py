"""Verbs and empty words, as hints for reading names."""

from functools import lru_cache

from wsap_metrics.names.crud import CRUD_ACTIONS
from wsap_metrics.names.words import BOILERPLATE, STOP_WORDS, split_words, word_set

READING_VERBS = word_set("""
    get is has read fetch retrieve list lookup find search query select load
    ophalen lire lister obtenir rechercher abrufen lesen suchen leggi buscar consultar leer listar obtener obter
    hamta hämta hent
""")
WRITING_VERBS = word_set("""
    set update modify change write put
    aendern ändern aktualisieren setzen actualizar alterar atualizar definir establecer modificar modifier
""")
VERBS = frozenset(CRUD_ACTIONS) | READING_VERBS | WRITING_VERBS | word_set("""
    accept acknowledge activate adjust allocate amend apply approve archive assign attach authenticate
    authorise authorize begin block browse build calculate cancel check clear clone close commit
    compare complete compute configure confirm convert copy count deactivate decline deploy describe destroy
    detach disable do download echo edit enable enroll enumerate estimate execute export finish generate handle
    import invoke join launch lock make mark merge move notify open pay perform place publish purge receive
    reconcile refresh register reject release rename renew reopen replace reserve reset resolve restore
    resume revoke run save send show start stop submit subscribe suspend sync synchronize unlock unregister
    unsubscribe upload upsert validate verify view
    annuler cancelar
""")  # fmt: skip
GENERIC_WORDS = word_set("""
    action aux baz call cmd command data do dummy exec execute fn foo func function get go handle handler
    helper in info input invoke it item main manage method misc msg my new obj object op oper operation other
    out output param parameter parm perform proc process req request res resp routine run service set stuff
    svc thing things tmp util utils val value var web work ws arg args argument
""")
# Words that qualify a name without telling its subject.
FILLERS = GENERIC_WORDS | word_set("async code current detail details ex id ids information key name number")
# What follows one of these tells how a thing is looked up, as in `GetWeatherByZip`.
QUALIFYING_WORDS = word_set("by for with")
_NOT_TELLING = (FILLERS | STOP_WORDS | BOILERPLATE | {"list"}) - word_set("message post work")
_CREDENTIAL_WORDS = word_set("""
    apikey auth authentication credential credentials licence license login passwd password pwd session sessionid
    token user userid username
""")
# Credentials, and the words of placeholders such as `str1`.
_PLUMBING = _CREDENTIAL_WORDS | word_set("api guid header key field fld inp int par part str string")


def is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


@lru_cache(maxsize=1 << 16)
def is_telling(word: str) -> bool:
    """Whether a word can tell what a name is about."""
    return word not in _NOT_TELLING and not is_initial(word)


@lru_cache(maxsize=1 << 16)
def is_business_name(name: str) -> bool:
    """Whether a parameter's name tells of a subject, as `accountNumber` does and `id` and `sessionToken` do not."""
    return any(is_telling(word) and word not in _PLUMBING for word in split_words(name))


@lru_cache(maxsize=1 << 16)
def is_credential(name: str) -> bool:
    return not _CREDENTIAL_WORDS.isdisjoint(split_words(name))
