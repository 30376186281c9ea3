"""The names of a schema's types, elements and attributes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import (
    Attribute,
    ComplexType,
    Element,
    Group,
    QName,
    Schema,
    SchemaDocument,
)
from wsap_metrics.text.phrases import english_counts, identifier_words


def declared_names(by_kind: Mapping[str, Mapping[QName, object]]) -> Iterator[str]:
    """The names in `Schema.by_kind()`, the global ones first. A name can come more than once."""
    for kind in ("type", "attribute"):
        yield from (name.local for name in by_kind[kind])
    pending = [*by_kind["element"].values(), *by_kind["type"].values(), *by_kind["group"].values()]
    for item in pending:
        if type(item) is Element or type(item) is Attribute:
            yield item.name.local
            if type(item.type) is ComplexType:
                pending.append(item.type)
        elif type(item) is ComplexType:
            pending += [item.content, *item.attributes.members]
        elif type(item) is Group:
            pending += item.particles


def schema_word_counts(schema: Schema, other_names: list[str]) -> Counter[str]:
    """The English words of the distinct names. Imported schemas are counted once for all that share them."""
    imported = tuple(_document_names(document) for document in schema.documents if not document.inline)
    imported_names, imported_counts = _names_and_counts(imported)
    inline = [_document_names(document) for document in schema.documents if document.inline]
    own_names = [name for name in dict.fromkeys(chain(other_names, *inline)) if name not in imported_names]
    return english_counts(map(identifier_words, own_names)) + imported_counts


@lru_cache(8)
def _names_and_counts(by_document: tuple[tuple[str, ...], ...]) -> tuple[set[str], Counter[str]]:
    names = dict.fromkeys(chain.from_iterable(by_document))
    return set(names), english_counts(map(identifier_words, names))


@remembered
def _document_names(document: SchemaDocument) -> tuple[str, ...]:
    by_kind: dict[str, dict[QName, object]] = defaultdict(dict)
    for component in document.components:
        by_kind[component.kind].setdefault(component.name, component.definition)
    return tuple(dict.fromkeys(declared_names(by_kind)))
