"""A search or a get-all returns a list, and has no paging or limit.

## Why it matters

It works on test data. As the data grows, the reply takes longer and needs more memory at both ends, until calls
time out or the service cuts the list short without saying so.

The rule looks at searches, such as `FindShops`, and at get-alls of records that pile up, such as `GetAllCustomers`
and `ListInvoices`, whose result is a list of any length. It passes if a request, its headers or the reply has a
field such as `pageSize`, `maxResults` or `cursor`. It also passes over lookups by a key, and short lists such as
countries and status codes. Add your own words under `search` and `paging` in `[vocabulary]`.

It is opt-in, since a contract seldom shows how long a list gets: about one finding in three is a short list, or has
a limit that the rule cannot see.

## Bad

```xml
<types><xsd:schema targetNamespace="urn:example">
  <xsd:complexType name="Orders"><xsd:sequence>
    <xsd:element name="order" type="xsd:string" maxOccurs="unbounded"/>
  </xsd:sequence></xsd:complexType>
</xsd:schema></types>
<message name="Query"><part name="text" type="xsd:string"/></message>
<message name="Found"><part name="result" type="tns:Orders"/></message>
<portType name="Shop">
  <operation name="SearchOrders"><input message="tns:Query"/><output message="tns:Found"/></operation>
</portType>
```

## Good

```xml
<types><xsd:schema targetNamespace="urn:example">
  <xsd:complexType name="Orders"><xsd:sequence>
    <xsd:element name="order" type="xsd:string" maxOccurs="unbounded"/>
  </xsd:sequence></xsd:complexType>
</xsd:schema></types>
<message name="Query">
  <part name="text" type="xsd:string"/> <part name="offset" type="xsd:int"/> <part name="limit" type="xsd:int"/>
</message>
<message name="Found"><part name="result" type="tns:Orders"/></message>
<portType name="Shop">
  <operation name="SearchOrders"><input message="tns:Query"/><output message="tns:Found"/></operation>
</portType>
```
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from wsap_metrics.contract.exchanges import soap_uses
from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.signatures import Parameter, Unwrapper
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.meanings import plain_words
from wsap_metrics.names.verbs import VERBS, is_credential
from wsap_metrics.names.vocabulary import is_listed
from wsap_metrics.names.words import word_set
from wsap_rules.rule import Rule, RuleContext, Violation

_SEARCHES = word_set("""
    find search buscar busqueda cerca cercare chercher etsi hledat pesquisa pesquisar recherche rechercher
    ricerca soeg sog sok suche suchen szukaj vyhledat wyszukaj zoek zoeken поиск
""")
_LISTINGS = word_set("list listar lister elenco")
_ALL = word_set("all alla alle todas todos tous toutes tutte tutti vsechny wszystkie все")
_READS = word_set("fetch find get hamta hent lire list listar load obtener obter read retrieve select")
# In a reply, these show that it is one part of several, or is cut short.
_CONTINUATIONS = word_set("""
    continuation cursor exceeded limit locator more next offset page pages pagination paging truncated
    pagina paginacao paginacion paginas seite strana stranka strona strony страница
""")
_PAGING = _CONTINUATIONS | word_set("""
    batch chunk max maximum rows skip top aantal antal antall anzahl cantidad limite maximo quantidade side лимит
""")  # fmt: skip
_PAGING_PARTS = (
    "count",
    "fetchsize",
    "maxre",
    "numberof",
    "numof",
    "numre",
    "offset",
    "page",
    "rowlimit",
    "howmany",
)
_POSITIONS = word_set("""
    begin element elements end first from index item items last num pos position record records result results row
    size start
""")
_KEYS = word_set("code codes codigo guid id ids key keys no nr num number numbers ref reference uid uuid")
_FILTERS = word_set("criteria date filter from query search since status")
# A get-all counts only for these, since many others return a handful. They are the starts of words.
_GROWING = tuple(word_set("""
    account article booking case client comment contact contract customer document employee entries event file
    invoice item job log member message order patient payment people person product record reservation shipment
    student subscri supplier ticket transaction user
    auftr bestell commande factur faktur fatura klant kund pedido produkt produt rechnung usuari utilisateur
"""))  # fmt: skip
# Lists of these are short, and do not grow with the business.
_SHORT_LISTS = word_set("""
    actions attributes capabilities carriers categories category classes codes colors colours countries country
    currencies currency databases definitions departments extensions fields formats kinds language languages
    layouts levels methods modes operations options parameters permissions policies properties provinces reasons
    regions roles schemas services settings sources state states status statuses styles templates themes type
    types units versions zones
""")
_REMARKS = word_set(
    "counts error errors fault faults info message messages notifications status warning warnings"
)
_DEEPEST = 4
# With more plain fields than this beside it, a list is a detail of one record.
_MOST_BESIDE_A_RESULT = 4
_MOST_RECORDS_IN_AN_ENVELOPE = 3
_MOST_FIELDS_READ = 300


def check(context: RuleContext) -> Iterator[Violation]:
    interface = context.interface
    unwrapper, paging = interface.unwrapper, interface.vocabulary.paging
    calls = [call for call in interface.tasks if _asks_for_many(call, interface)]
    headers = _headers(interface, {call.name for call in calls}) if calls else {}
    for call in calls:
        signature = call.signature
        if not (result := _open_list(signature.outputs, unwrapper)):
            continue
        fields = [*signature.inputs, *headers.get(call.name, ())]
        fields += _nested(fields, unwrapper)
        # A schema that is missing, or open content, may hold the limit.
        if any(field.shape in ("any", "unknown") for field in fields):
            continue
        replies = (*signature.outputs, *_nested(signature.outputs, unwrapper, in_lists=False))
        is_paged = (
            any(_is_paging(field.name) for field in fields)
            or any(_CONTINUATIONS.intersection(plain_words(field.name)) for field in replies)
            or any(is_listed(field.name, paging) for field in (*fields, *replies))
        )
        place = signature.operation.place
        if not is_paged and context.is_own(place, signature.port_type.name.namespace):
            evidence = f"{result} may repeat without limit, and no field sets a page or a maximum"
            yield Violation(place, f"{call.name} returns all that it finds at once", call.name, (evidence,))


def _asks_for_many(call: Call, interface: Interface) -> bool:
    if is_listed(call.name, interface.vocabulary.search):
        return True
    words = call.words if call.name.isascii() else plain_words(call.name)
    if _SEARCHES.isdisjoint(words) and _ALL.isdisjoint(words) and _LISTINGS.isdisjoint(words[:1]):
        return False
    # In `GetPaidSearch` and `DeleteSearch`, a search is the thing that is worked on.
    own = plain_words(call.name.replace(".", "_").partition("_")[2]) or words
    is_search = words[0] in _SEARCHES or own[0] in _SEARCHES
    is_search |= words[-1] in _SEARCHES and VERBS.isdisjoint(words[:-1])
    is_listing = len(words) > 1 and words[0] in _LISTINGS
    is_get_all = len(words) > 1 and words[1] in _ALL and (is_listing or words[0] in _READS)
    if not (is_search or is_listing or is_get_all):
        return False
    if not is_search and not any(word.startswith(_GROWING) for word in words[1:]):
        return False
    subject, _, criterion = " ".join(words).partition(" by ")
    if not _SHORT_LISTS.isdisjoint(subject.split()) or not _KEYS.isdisjoint(criterion.split()):
        return False
    inputs = [key for key in call.payload.own_inputs if not is_credential(key.name)]
    keys = [key for key in inputs if not _KEYS.isdisjoint(plain_words(key.name)[-1:])]
    if is_search:
        return len(keys) < len(inputs)
    # What belongs to one record, such as an order's lines, is seldom much. A list of keys sets its own limit.
    if is_get_all:
        return not keys and call.payload.plain_lists.isdisjoint(inputs)
    return not keys and (not inputs or any(_FILTERS.intersection(plain_words(key.name)) for key in inputs))


def _open_list(outputs: tuple[Parameter, ...], unwrapper: Unwrapper, depth: int = _DEEPEST) -> str | None:
    """The path to a result that may repeat without limit."""
    if not depth or sum(field.shape == "primitive" for field in outputs) > _MOST_BESIDE_A_RESULT:
        return None
    results = [field for field in outputs if not _is_remark(field)]
    for field in results:
        # The item of a SOAP-encoded array has no `maxOccurs`.
        if field.repeated and field.shape != "any" and not field.place.node.get("maxOccurs", "").isdigit():
            return field.name
    records = [field for field in results if field.shape == "complex" and not field.repeated]
    for record in records if len(records) <= _MOST_RECORDS_IN_AN_ENVELOPE else ():
        if inner := _open_list(unwrapper.inside(record), unwrapper, depth - 1):
            return f"{record.name}/{inner}"
    return None


def _is_remark(field: Parameter) -> bool:
    words = plain_words(field.name)
    return "error" in words or not _REMARKS.isdisjoint(words[-1:])


def _nested(parameters: Iterable[Parameter], unwrapper: Unwrapper, in_lists: bool = True) -> list[Parameter]:
    """The nearest fields inside some parameters."""
    holders = list(parameters)
    given = len(holders)
    for holder in holders:
        if len(holders) - given < _MOST_FIELDS_READ and (in_lists or not holder.repeated):
            holders += unwrapper.inside(holder)
    return holders[given:]


def _headers(interface: Interface, names: set[str]) -> dict[str, list[Parameter]]:
    found: dict[str, list[Parameter]] = {}
    contract = interface.contract
    for bound in (bound for binding in contract.bindings.values() for bound in binding.operations):
        for use in soap_uses(bound) if bound.name in names else ():
            if message := use.message and contract.messages.get(use.message):
                parts = (part for part in message.parts if part.name == use.part)
                found.setdefault(bound.name, []).extend(map(interface.unwrapper.from_part, parts))
    return found


@lru_cache(maxsize=1 << 14)
def _is_paging(name: str) -> bool:
    words = plain_words(name)
    joined = "".join(words).replace("account", "").replace("countr", "").replace("county", "")
    is_position = bool(words) and _POSITIONS.issuperset(words)
    return is_position or not _PAGING.isdisjoint(words) or any(part in joined for part in _PAGING_PARTS)


RULE = Rule(
    "unbounded-result",
    "info",
    __doc__ or "",
    "Add an optional limit, and an offset or a cursor, to the request. A client that sends neither gets what it "
    "gets today.",
    check,
    opt_in=True,
)
