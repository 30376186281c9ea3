"""An operation reports failure in its ordinary response, and declares no fault.

## Why it matters

A declared fault becomes an exception that a client cannot overlook. An error field is a success as far as
the toolkit, the gateway and the monitoring can tell, and a client that forgets to check it carries on with
empty data.

The rule looks among the outputs, their own fields, and those of a `status`, `result` or `header` in them, for:

- names such as `errorCode`, `stackTrace`, `Fehlertext`, `returnCode` and `success`;
- an enumeration such as `Outcome`, with values for both success and failure;
- a status record: a code beside a message.

It passes over the items of a list, where each may fail alone, and operations that ask for errors or a status by
name. ASMX cannot declare faults, so this is only advice. Add your own words under `failure` in `[vocabulary]`.

## Bad

```xml
<message name="CancelOrderResponse">
  <part name="refund" type="xsd:decimal"/>
  <part name="errorMessage" type="xsd:string"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <output message="tns:CancelOrderResponse"/>
  </operation>
</portType>
```

## Good

```xml
<message name="CancelOrderResponse">
  <part name="refund" type="xsd:decimal"/>
</message>
<portType name="Orders">
  <operation name="CancelOrder">
    <output message="tns:CancelOrderResponse"/>
    <fault name="AlreadyShipped" message="tns:AlreadyShipped"/>
  </operation>
</portType>
```
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import QName, SimpleType
from wsap_metrics.contract.source import Place
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.meanings import plain_words
from wsap_metrics.names.vocabulary import is_listed
from wsap_metrics.names.words import word_set
from wsap_rules.phrases import listed
from wsap_rules.rule import Rule, RuleContext, Violation

_FAILURE = word_set("""
    err errcode errmsg errno error errorcode errormessage errormsg errors errortext exception exceptions fault
    faultcode faults faultstring stacktrace
    blad bledu chyba chyby erreur erreurs erro errore errores errori erros fehler fehlercode fehlermeldung
    fehlertext feil feilkode feilmelding fejl fejlkode fejltekst felkod felmeddelande fout foutcode foutmelding
    hata virhe ошибка ошибки
""")
_CODES = word_set("cd cod code codice codigo kod kode kodu")
_NUMBERS = word_set("id nbr no nr num number")
_MESSAGES = word_set("""
    desc descr descricao descripcion description descrizione libelle meldung melding mensagem mensaje message
    messaggio msg omschrijving opis popis reason string tekst text txt
""")
# `errorCode` tells of a failure; `errorMargin` and `standardError` are data.
_QUALIFIERS = _CODES | _NUMBERS | _MESSAGES | word_set("""
    an api app application business call cause class codes de detail details flag has i info information inner int
    internal is last list lng lp messages minor n name occured occurred operation out p request response result
    return s server service status str svc system technical trans type validation ws
""")  # fmt: skip
_RESULTS = word_set("""
    ack antwort ergebnis esito outcome reply resp response respuesta resposta result resultaat resultado resultat
    ret retorno retour return svar vysledek wynik
""")
_OUTCOMES = word_set("""
    esito issuccess outcome rc resultcode retcode returncode returkod returkode succeeded success successful
    sucesso
""")
_STATUSES = word_set("estado etat stato state status statuses statut stav")
_SUCCESSES = word_set("ok succeeded success successful")
_SETBACKS = _FAILURE | word_set("fail failed failure invalid ko nok")
# These values belong to a job or an order, and not to the call.
_PROGRESS = word_set("cancelled canceled pending processing progress queued running waiting")
# Of an output's fields only these are opened, since an error deep inside a record is part of the record.
_ENVELOPES = _RESULTS | word_set("header status")
_STATUS_WORDS = _CODES | _NUMBERS | _MESSAGES | _RESULTS | {"status"}
_TELLING = _FAILURE | _OUTCOMES | _CODES | {"trace"}
_Known = dict[tuple[QName | Place, object], list[str]]
_DEEPEST = 3
_MOST_IN_A_STATUS = 4


def check(context: RuleContext) -> Iterator[Violation]:
    interface = context.interface
    known: _Known = {}
    for call in interface.calls:
        signature = call.signature
        if signature.operation.faults or not _FAILURE.isdisjoint(call.words):
            continue
        asks_status = not _STATUSES.isdisjoint(call.words) or call.verb in ("track", "poll")
        fields = sorted(set(_failure_fields(interface, known, signature.outputs, True, asks_status)))
        if fields and context.is_own(signature.operation.place, signature.port_type.name.namespace):
            message = f"{call.name} returns failures in {listed(fields, most=3)}, and declares no fault"
            yield Violation(signature.operation.place, message, call.name)


def _failure_fields(
    interface: Interface,
    known: _Known,
    fields: Sequence[Parameter],
    is_envelope: bool,
    asks_status: bool,
    is_status: bool = False,
    depth: int = 0,
) -> list[str]:
    found = [field.name for field in fields if _tells_of_failure(field, interface, asks_status)]
    if is_envelope and len(fields) > 1 and not asks_status:
        found += _status_record(fields, is_status)
    for field in fields if depth < _DEEPEST else ():
        if field.shape != "complex" or field.repeated or field.name in found:
            continue
        is_result = depth == 0 and field.name.endswith(("Result", "Return"))
        is_named = not is_result and _is_one_of(_ENVELOPES, field.name)
        if depth == 0 or is_named:
            kind = (
                is_result or is_named,
                asks_status,
                is_named and _is_one_of(_STATUSES, field.name),
                depth + 1,
            )
            if (key := (field.type or field.place, kind)) not in known:
                known[key] = _failure_fields(interface, known, interface.unwrapper.inside(field), *kind)
            found += known[key]
    return found


def _tells_of_failure(field: Parameter, interface: Interface, asks_status: bool) -> bool:
    own_words = interface.vocabulary.failure
    if _names_a_failure(field.name) or (own_words and is_listed(field.name, own_words)):
        return True
    if (
        field.shape != "primitive"
        or (field.type and field.type.namespace == XSD)
        or field.repeated
        or asks_status
    ):
        return False
    if field.type is None:
        values = [node.get("value", "") for node in field.place.node.iter("{*}enumeration")]
    elif isinstance(definition := interface.contract.schema.types.get(field.type), SimpleType):
        values = list(definition.enumeration)
    else:
        return False
    return _are_outcomes(tuple(values))


@lru_cache(maxsize=1 << 10)
def _are_outcomes(values: tuple[str, ...]) -> bool:
    words = {word for value in values for word in plain_words(value)}
    return bool(words & _SUCCESSES and words & _SETBACKS) and not words & _PROGRESS


@lru_cache(maxsize=1 << 14)
def _names_a_failure(name: str) -> bool:
    words = plain_words(name)
    if _TELLING.isdisjoint(words):
        return False
    if words[-2:] == ("stack", "trace") or _is_one_of(_FAILURE, name) or _is_one_of(_OUTCOMES, name):
        return True
    return _is_one_of(_RESULTS, name) and not _CODES.isdisjoint(words)


def _status_record(fields: Sequence[Parameter], is_status: bool) -> list[str]:
    """The code of a pair such as `statusCode` and `statusText`, or of `code` and `message` in a small envelope."""
    roles = {_role(field.name): field.name for field in fields if field.shape == "primitive"}
    code = roles.get("status") or roles.get("code")
    is_described = is_status and "description" in roles and len(fields) <= _MOST_IN_A_STATUS
    return [code] if code and ("message" in roles or is_described) else []


@lru_cache(maxsize=1 << 14)
def _role(name: str) -> str | None:
    if not _STATUS_WORDS.issuperset(plain_words(name)):
        return None
    words = set(plain_words(name))
    if words & _MESSAGES:
        is_plain = len(words) == 1 and not words & {"mensagem", "mensaje", "message", "messaggio", "msg"}
        return "description" if is_plain else "message"
    if "status" in words:
        return "status"
    return "code" if words & _CODES else None


@lru_cache(maxsize=1 << 14)
def _is_one_of(kind: frozenset[str], name: str) -> bool:
    words = plain_words(name)
    return not kind.isdisjoint(words) and all(word in kind or word in _QUALIFIERS for word in words)


RULE = Rule(
    "undercover-faults",
    "info",
    __doc__ or "",
    "Declare a `fault` for each way in which a new operation can fail. Clients of a published one read its error "
    "fields, so keep those until its next version.",
    check,
)
