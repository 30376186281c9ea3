"""The names that a schema defines and uses, for a search that has no need of its model."""

from collections.abc import Iterator
from typing import get_args

from msgspec import Struct

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.imports import Import
from wsap_metrics.contract.schema import QName, Reference, ReferenceKind
from wsap_metrics.contract.source import Node, Source
from wsap_metrics.reading.parsing.scope import Scope
from wsap_metrics.reading.parsing.xsd import KINDS, imports_in

_DEFINES: dict[object, ReferenceKind] = {
    "complexType": "type",
    "simpleType": "type",
    "element": "element",
    "attribute": "attribute",
    "group": "group",
    "attributeGroup": "attributeGroup",
}
_ARRAY_TYPE = f"{{{ns.WSDL11}}}arrayType"
# For each tag, its attributes that hold names, and what those name.
_USES: dict[str, dict[str, ReferenceKind]] = {
    "element": {"type": "type", "ref": "element", "substitutionGroup": "element"},
    "attribute": {"type": "type", "ref": "attribute", _ARRAY_TYPE: "type"},
    "group": {"ref": "group"},
    "attributeGroup": {"ref": "attributeGroup"},
    "list": {"itemType": "type"},
    "union": {"memberTypes": "type"},
    # The 1999 draft puts the base on the type itself.
    **{tag: {"base": "type"} for tag in ("extension", "restriction", "complexType", "simpleType")},
}
_USES_BY_TAG = {str(tag): _USES[kind] for tag, kind in KINDS.items() if kind in _USES}


class SchemaOutline(Struct, frozen=True):
    """The fields are named as those of a `SchemaDocument`."""

    namespace: str
    imports: tuple[Import, ...]
    definitions: dict[str, dict[QName, None]]
    outside_references: set[Reference]


def outline_schema(source: Source, root: Node, includer_namespace: str = "") -> SchemaOutline:
    own_namespace = root.get("targetNamespace", "").strip()
    namespace = own_namespace or includer_namespace
    definitions: dict[str, dict[QName, None]] = {kind: {} for kind in get_args(ReferenceKind)}
    for node in root:
        if (kind := _DEFINES.get(KINDS.get(node.tag))) and (name := node.get("name")):
            definitions[kind][QName(namespace, name.strip())] = None
    references = _references(root, Scope(root, no_namespace="" if own_namespace else includer_namespace))
    outside = {reference for reference in references if reference.name not in definitions[reference.kind]}
    return SchemaOutline(namespace, tuple(imports_in(source, root, namespace)), definitions, outside)


def _references(root: Node, scope: Scope) -> Iterator[Reference]:
    seen = set()
    for node in root.iter(*_USES_BY_TAG):
        for attribute, kind in _USES_BY_TAG[str(node.tag)].items():
            value = node.get(attribute)
            if not value or (kind, value) in seen or any(True for _ in node.iterancestors("{*}annotation")):
                continue
            # An array's type is followed by its size.
            for name in value.partition("[")[0].split():
                yield Reference(kind, scope.resolve(node, name))
            if value in scope.resolved:
                seen.add((kind, value))
