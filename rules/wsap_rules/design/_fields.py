"""The fields whose names tell what they hold, for the rules that set that against their types."""

from collections.abc import Container, Iterator
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import (
    ComplexType,
    Element,
    QName,
    Schema,
    SchemaDocument,
    SimpleType,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.meanings import is_money, text_meaning
from wsap_metrics.names.vocabulary import Vocabulary
from wsap_metrics.schema.fields import Field, fields_of
from wsap_metrics.schema.memo import MAX_DEPTH
from wsap_rules.rule import RuleContext

_BUILT_IN = (ns.XSD, ns.SOAP_ENCODING, ns.SOAP12_ENCODING)
_STRINGS = ("string", "normalizedString", "token")
_FLOATS = ("double", "float")
_PATTERNED = "string with a pattern"


class NamedField(Struct, frozen=True):
    # "money", or a `TextMeaning`.
    meaning: str
    # The global component or the message that it is in.
    holder: QName
    name: str
    # None for an anonymous type.
    type: QName | None
    built_in: str
    repeated: bool
    place: Place

    @property
    def path(self) -> str:
        return self.name if self.holder.local == self.name else f"{self.holder.local}/{self.name}"


def _meaning(name: str, built_in: str, vocabulary: Vocabulary) -> str | None:
    if built_in in _FLOATS:
        return "money" if is_money(name, vocabulary) else None
    meaning = text_meaning(name, vocabulary)
    # A pattern spells out a text's form, but does not hide a password.
    return meaning if built_in != _PATTERNED or meaning == "credential" else None


def _built_in(schema: Schema, declared: QName | SimpleType) -> str | None:
    """The built-in string or float that a type restricts. None for any other type, and for an enumeration."""
    step: QName | SimpleType | ComplexType | None = declared
    has_pattern = False
    for _ in range(MAX_DEPTH):
        if isinstance(step, QName) and step.namespace in _BUILT_IN:
            if step.local in _STRINGS:
                return _PATTERNED if has_pattern else step.local
            return step.local if step.local in _FLOATS else None
        if isinstance(step, QName):
            step = schema.types.get(step)
        elif isinstance(step, SimpleType) and step.variety == "restriction" and not step.enumeration:
            has_pattern |= bool(step.patterns)
            step = step.bases[0] if step.bases else None
        else:
            break
    return None


@remembered
def _plain_types(document: SchemaDocument) -> list[QName]:
    """The types of its fields, but for those that it shows to be records."""
    types = document.definitions["type"]
    return [name for name in fields_of(document).by_type if type(types.get(name)) is not ComplexType]


def _telling(declared: list[Field], built_in: str, vocabulary: Vocabulary) -> list[NamedField]:
    names = {field.name.local for _, field in declared}
    meanings = {name: meaning for name in names if (meaning := _meaning(name, built_in, vocabulary))}
    return [
        NamedField(
            meanings[field.name.local],
            component.name,
            field.name.local,
            field.type if isinstance(field.type, QName) else None,
            built_in,
            isinstance(field, Element) and field.max_occurs > 1,
            field.place,
        )
        for component, field in (declared if meanings else ())
        if field.name.local in meanings and field.fixed is None
    ]


@remembered
def _of_type(
    document: SchemaDocument, name: QName, built_in: str, vocabulary: Vocabulary
) -> list[NamedField]:
    return _telling(fields_of(document).by_type[name], built_in, vocabulary)


@remembered
def named_fields(interface: Interface) -> list[NamedField]:
    """Those of a contract's schemas and messages that are strings or floats."""
    contract, vocabulary = interface.contract, interface.vocabulary
    built_in_of = cache(partial(_built_in, contract.schema))
    found = []
    for document in contract.schema.documents:
        for name in _plain_types(document):
            if built_in := built_in_of(name):
                found += _of_type(document, name, built_in, vocabulary)
        for component, field in fields_of(document).restricted:
            if isinstance(field.type, SimpleType) and (built_in := _built_in(contract.schema, field.type)):
                found += _telling([(component, field)], built_in, vocabulary)
    for message in contract.messages.values():
        for part in message.parts:
            built_in = part.type and built_in_of(part.type)
            if built_in and (meaning := _meaning(part.name, built_in, vocabulary)):
                found.append(
                    NamedField(meaning, message.name, part.name, part.type, built_in, False, part.place)
                )
    return found


def own_fields(context: RuleContext, meanings: Container[str]) -> Iterator[NamedField]:
    """The team's own fields of some meanings. A type that is itself named so stands for all that have it."""
    contract, interface = context.contract, context.interface
    reported = set()
    for field in named_fields(interface):
        # The messages that ASMX adds for plain HTTP repeat the SOAP ones, with strings for every type.
        if field.meaning not in meanings or field.holder.local.endswith(("HttpGetIn", "HttpPostIn")):
            continue
        if field.type and (definition := contract.schema.types.get(field.type)):
            stem = field.type.local.removesuffix("Type")
            if _meaning(stem, field.built_in, interface.vocabulary) == field.meaning:
                field = replace(field, holder=field.type, name=field.type.local, place=definition.place)
        if field.place not in reported and context.is_own(field.place, field.holder.namespace):
            reported.add(field.place)
            yield field
