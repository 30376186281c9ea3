"""Generating a schema's classes layer by layer, and taking over those that another contract has generated."""

from functools import cache
from itertools import islice
from typing import Any

from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import Schema, SchemaDocument
from wsap_metrics.java.generator.beans import Beans
from wsap_metrics.java.generator.layers import PackageLayer, by_namespace, layers_of
from wsap_metrics.java.generator.names import Packages
from wsap_metrics.java.generator.properties import bind_properties

# A schema is seldom used with more versions of its imports than this, unless one of those is being edited.
_MOST_VERSIONS = 16


class _Generated:
    """What a layer added to each of the generator's tables. It equals only itself."""

    def __init__(self, entries: list[dict[Any, Any]], copies: int) -> None:
        self.entries = entries
        self.copies = copies


class _Versions:
    """The layers that start with one document. It stands for that document, without keeping it in memory."""

    def __init__(self) -> None:
        self.generated: dict[_Makeup, _Generated] = {}


class _Makeup(Struct, frozen=True):
    other_documents: tuple[_Versions, ...]
    layers_used: tuple[_Generated | None, ...]


@remembered
def _versions(document: SchemaDocument) -> _Versions:
    return _Versions()


def generate_beans(schema: Schema, packages: Packages, endpoints_package: str) -> Beans:
    beans = Beans(schema, packages)
    tables = [*beans.tables, *packages.tables]
    names = cache(lambda kind: by_namespace(schema.by_kind()[kind]))

    def generate(layer: PackageLayer) -> None:
        namespaces = {document.namespace for document in layer.documents}
        types, elements = (
            [name for namespace in namespaces for name in names(kind).get(namespace, ())]
            for kind in ("type", "element")
        )
        beans.declare(types, elements)
        bind_properties(beans)

    # None for a layer that is this contract's own.
    shared: list[_Generated | None] = []
    for layer in layers_of(schema):
        used = tuple(shared[position] for position in layer.uses)
        is_own = any(document.inline or document.may_redefine for document in layer.documents)
        if is_own or None in used or endpoints_package in layer.packages:
            generate(layer)
            shared.append(None)
            continue
        first, *others = map(_versions, layer.documents)
        makeup = _Makeup(tuple(others), used)
        if generated := first.generated.get(makeup):
            beans.copies.add(generated.copies)
            for table, entries in zip(tables, generated.entries, strict=True):
                table.update(entries)
        else:
            sizes, copies = list(map(len, tables)), beans.copies.count
            generate(layer)
            if len(first.generated) >= _MOST_VERSIONS:
                first.generated.clear()
            generated = _Generated(list(map(_added_since, tables, sizes)), beans.copies.count - copies)
            first.generated[makeup] = generated
        shared.append(generated)
    return beans


def _added_since(table: dict[Any, Any], size: int) -> dict[Any, Any]:
    return dict(islice(reversed(table.items()), len(table) - size))
