"""What a field's name says that it holds, and which operations' names are versions of others.

A name counts only where it leaves little doubt. The words are those of the main languages of public contracts,
without accents, and languages that join their words are matched by a word's end.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from wsap_metrics.names.vagueness import names_a_document, numbered_twins
from wsap_metrics.names.verbs import QUALIFYING_WORDS
from wsap_metrics.names.vocabulary import Vocabulary, is_listed
from wsap_metrics.names.words import Words, split_words, word_set

TextMeaning = Literal["credential", "date", "XML", "JSON", "a delimited list", "a document"]
DOCUMENTS = ("XML", "JSON", "a delimited list", "a document")

# A name that starts so is a switch, whatever follows.
_SWITCHES = word_set("allow enable has include is must require show sort use validate want")
# These end a name without changing what it holds.
_TRAILERS = word_set("gmt in local out str string text txt utc value")
_REPLIES = word_set("response result return")
_CREDENTIALS = tuple(word_set("""
    password passwd pwd psw pswd passphrase passcode userpass loginpass adminpass
    accesskey apikey appkey authkey developerkey devkey licencekey licensekey privatekey secretkey
    apisecret appsecret clientsecret sharedsecret accesstoken apitoken authtoken
    adgangskode contrasena contrasenya haslo heslo jelszo kennwort kodeord losenord motdepasse passord passwort
    salasana senha sifre wachtwoord claveacceso пароль 密码 パスワード 비밀번호
"""))  # fmt: skip
_NOT_IN_CLEAR = word_set("change crypted encrypted expire forgot hash hashed md reset sha")
_DATES = word_set("""
    date datetime timestamp birthday dob dato datum fecha pvm tarih tarihi tidspunkt tidpunkt tijdstip uhrzeit
    zeitpunkt дата
""")
_DATE_ENDINGS = tuple(word_set("""
    birthdate createdate duedate enddate expdate expirydate fromdate orderdate startdate todate datefrom dateto
    endtime starttime datum sdato dtdato sluttdato slutdato fradato tildato tidspunkt tidpunkt zeitpunkt 日期 日付
"""))  # fmt: skip
# `time` alone is as often a duration, and `data` is a date only in Portuguese, Italian, Polish and Romanian.
_MOMENTS = word_set("""
    arrival begin close closed create created creation current date delivery departure end event expiration
    expire expiry from login modified open opened pickup received request scheduled send sent server start stop
    to transaction update updated
""")
_DATE_OPENERS = word_set("data date datum dt fecha дата")
_EVENTS = word_set("""
    added begin birth created due end from modified received sent start to updated
    alta alteracao cadastro caducidad criacao desde emision emissao fim fin final hasta hora inicial inicio
    nacimiento nascimento pagamento pago validade vencimento vencimiento debut naissance creation echeance
    emissione fine inizio nascita ora scadenza bis von tot van do od urodzenia wystawienia nadania narozeni
    nasterii начала окончания рождения
""")
_NOT_DATES = word_set("by geo geodetic horizontal map per vertical")
_MONEY = word_set("""
    amount amt balance cost costs fare fee fees freight payment premium price refund revenue salary subtotal
    surcharge wage belopp belop beloeb belob bedrag betrag castka cena custo fiyat hinta importe importo
    kosten kwota montant monto preco precio preis prezzo prijs pris prix saldo salario solde tarif tarifa
    tutar стоимость сумма цена
""")
_MONEY_OPENERS = word_set("""
    amount price cena importe importo kwota montant monto precio preco prezzo prix saldo tarif valor стоимость сумма
    цена
""")
_MONEY_ENDINGS = tuple(word_set("amount price bedrag belop belopp betrag preis prijs pris 价格 金额 金額"))
_NOT_MONEY = word_set("""
    code coef count days discount duration factor hours id index leave level months multiplier no number pct per
    percent percentage points precip precipitation qty quantity rain rate ratio score snow time type units volume
    weight white year years
""")
_CHARGES = word_set("delivery handling monthly service shipping total")
_FORMATS: dict[str, TextMeaning] = {"xml": "XML", "json": "JSON", "csv": "a delimited list"}
# With one of these, a name tells about a document and does not hold it.
_ABOUT_DOCUMENTS = word_set("""
    by charset count dir element enabled encoding error escaping file filename flag folder format id key lang length
    link location mode name names namespace ns option options path schema size status supported tag tags type
    uri url version xpath
""")
_LISTED = word_set("code codes email emails id ids key keys number numbers phone")
# Each word above that makes a string more than text has one of these in it. Most names have none.
_CLUE = re.compile(
    "birthday|c(?:lave|ontras|sv)|d(?:at|elimited|ob|t)|ed_?(?:at|on)|fecha|h[ae]slo|ids|j(?:elszo|son)|k(?:ey|ode)"
    "|l(?:ist|osen)|p(?:a(?:ss|yload)|s?w|vm)|s(?:alasana|e(?:cret|nha|parated)|ifre)|t(?:arih|i[djm]|oken)|woo?r[dt]"
    "|xml|zeit"
)
_VERSION = r"(?<=[^\W_])(?:_?(?:V|Ver|Version)|_v|_ver|v)_?\d+(?:_\d+)*$|_?(?:Ex|Ext|New|Old)(?:_?\d\d?)?$|_(?:ex|new)$"
# A number after one of these picks a field or names a standard, as in `GetAddressLine2` and `EnableIPV6`.
_NUMBERED_THINGS = word_set("""
    address field ip layer level line md mp page part phase phone reference sha stage step tier
""")


def plain_words(name: str) -> Words:
    """A name's words, without the accents of Latin letters."""
    if not name.isascii():
        letters = (unicodedata.normalize("NFD", char)[0] if char < "\u0250" else char for char in name)
        name = "".join(letters).replace("ø", "o").replace("ł", "l")
    return split_words(name)


def _held(name: str) -> Words:
    """The words that tell what a field holds: `GetOrderXmlResult` holds order, xml. A switch has none."""
    words = plain_words(name)
    if len(words) > 1 and words[-1] in _REPLIES and words[0] == "get" and QUALIFYING_WORDS.isdisjoint(words):
        words = words[1:-1]
    while len(words) > 1 and words[-1] in _TRAILERS:
        words = words[:-1]
    return () if not words or words[0] in _SWITCHES else words


def text_meaning(name: str, vocabulary: Vocabulary) -> TextMeaning | None:
    """What a string of this name holds, if that is more than text."""
    if vocabulary.credential and is_listed(name, vocabulary.credential):
        return "credential"
    if vocabulary.date and is_listed(name, vocabulary.date):
        return "date"
    if vocabulary.document and is_listed(name, vocabulary.document):
        return "a document"
    return _text_meaning(name)


@lru_cache(maxsize=1 << 16)
def _text_meaning(name: str) -> TextMeaning | None:
    if name.isascii() and not _CLUE.search(name.lower()):
        return None
    words = _held(name)
    if not words:
        return None
    if "".join(words).endswith(_CREDENTIALS) or words == ("pass",):
        return "credential" if _NOT_IN_CLEAR.isdisjoint(words) and words[-1] not in _REPLIES else None
    if _is_date(words):
        return "date" if _NOT_DATES.isdisjoint(words) else None
    return _document_kind(name, words)


def _is_date(words: Words) -> bool:
    last = words[-1]
    if last in _DATES or last.endswith(_DATE_ENDINGS):
        return True
    if len(words) == 1:
        return False
    before = words[-2]
    if last == "time" or last == "stamp":
        return before in _MOMENTS or before == "time"
    if last == "at" or last == "on":
        return before in _MOMENTS and before.endswith("ed")
    if words[0] in _DATE_OPENERS and (words[1] in _EVENTS or words[0] == "fecha"):
        # `DataFrom` and `dataEnd` are English.
        return words[0] != "data" or words[1] not in _MOMENTS
    return words[-3:-1] == ("date", "of") or (before == "date" and last in _EVENTS)


def _document_kind(name: str, words: Words) -> TextMeaning | None:
    last = words[-1]
    if last == "ids" or (last == "list" and not _LISTED.isdisjoint(words[-2:-1])):
        return "a delimited list"
    if "separated" in words or "delimited" in words:
        return "a delimited list"
    if last == "payload" and names_a_document(name):
        return "a document"
    # In Spain, a bare `csv` is a document's verification code.
    if _FORMATS.keys().isdisjoint(words) or words == ("csv",):
        return None
    # The format must end the name, or start it: `FromXmlStatus` is a status.
    core = words[:-1] if last in ("content", "data", "doc", "document", *_REPLIES) else words
    if core[-1] in _FORMATS and not (len(core) > 1 and core[-2] in ("by", "from", "with")):
        return _FORMATS[core[-1]]
    opener = words[1] if words[0] in ("p", "s", "str", "in") else words[0]
    is_named_for_its_operation = last in _REPLIES and len(words) > 2
    if _ABOUT_DOCUMENTS.isdisjoint(words) and not is_named_for_its_operation:
        return _FORMATS.get(opener)
    return None


def is_money(name: str, vocabulary: Vocabulary) -> bool:
    return is_listed(name, vocabulary.money) or _is_money(name)


@lru_cache(maxsize=1 << 16)
def _is_money(name: str) -> bool:
    words = _held(name)
    if not words:
        return False
    # `discountAmount` and `pricePerUnit` are money, and `discountPercent` and `taxRate` are not.
    head = words[: words.index("per")] if "per" in words[1:] else words
    if not _NOT_MONEY.isdisjoint(word for word in head if word != "discount"):
        return False
    if head[-1] in ("charge", "charges", "tax"):
        return not _CHARGES.isdisjoint(head)
    if len(head) > 1 and head[0] in _MONEY_OPENERS and "of" not in head:
        return True
    return head[-1] in _MONEY or head[-1].endswith(_MONEY_ENDINGS)


def versions(names: Collection[str], vocabulary: Vocabulary) -> dict[str, str]:
    """Each name that is another with a version added, and the first name of its family."""
    endings = ("ex", "ext", "new", "old", *"0123456789", *map(str.lower, vocabulary.version))
    marked = sorted(
        name for name in names if name.lower().endswith(endings) and not is_listed(name, vocabulary.clear)
    )
    if not marked:
        return {}
    candidates = sorted(name for name in names if not is_listed(name, vocabulary.clear))
    pattern = "|".join([_VERSION, *(f"(?i:_?{re.escape(word)})$" for word in vocabulary.version)])
    firsts = {name.casefold(): name for name in candidates}
    # With no plain name beside them, `Step1` and `Step2` are a series.
    found = {name: first for name, first in numbered_twins(candidates).items() if not first[-1:].isdigit()}
    for name in marked:
        if suffix := re.search(pattern, name):
            base = name[: suffix.start()].casefold()
            if suffix[0].lstrip("_").startswith(("V", "v")):
                firsts.setdefault(base, name)
            if firsts.get(base, name) != name:
                found[name] = firsts[base]
    return {name: first for name, first in found.items() if not _numbers_a_thing(name)}


def _numbers_a_thing(name: str) -> bool:
    words = split_words(name)
    if name[-2:].lower() in ("v4", "v6") and not {"ip", "ipv", "dhcp"}.isdisjoint(words):
        return True
    return name[-1].isdigit() and not _NUMBERED_THINGS.isdisjoint(words[-1:])
