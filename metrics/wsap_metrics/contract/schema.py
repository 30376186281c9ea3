"""The XML Schema components of a contract, with all that decides which messages are valid.

Components refer to each other by name, so recursive types need no cycles. A name may be undefined:
look it up with `.get`. Names in the 1999 and 2000 schema drafts are given in the `XSD` namespace.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from msgspec import Struct

from wsap_metrics.contract.imports import Import
from wsap_metrics.contract.memory import Memory
from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.source import Place, local_name

UNBOUNDED = sys.maxsize


class QName(NamedTuple):
    namespace: str
    local: str


ANY_TYPE = QName(XSD, "anyType")
ANY_SIMPLE_TYPE = QName(XSD, "anySimpleType")

# A `block` or `final` attribute, with the schema's default applied and `#all` spelt out.
Derivations = frozenset[str]
Variety = Literal["restriction", "list", "union"]


class SimpleType(Struct, frozen=True):
    name: QName | None
    variety: Variety
    # The base of a restriction, the item type of a list, or the members of a union.
    bases: "tuple[QName | SimpleType, ...]"
    enumeration: tuple[str, ...]
    # The facets that a restriction can state only once, such as `maxLength` and `whiteSpace`.
    facets: Mapping[str, str]
    place: Place
    # A value must match one of these, and also the patterns of the base.
    patterns: tuple[str, ...] = ()
    final: Derivations = frozenset()
    # Whether it is the original of a redefined type, kept under a made-up name.
    superseded: bool = False
    # Its assertions, which are XML Schema 1.1.
    xsd11: tuple[Place, ...] = ()


class IdentityConstraint(Struct, frozen=True):
    # "key", "keyref" or "unique"
    kind: str
    name: QName
    # In these paths, `{namespace}` stands in place of each prefix.
    selector: str
    fields: tuple[str, ...]
    refer: QName | None
    place: Place


class Element(Struct, frozen=True):
    """A global or local declaration or, when `type` is None, a reference to the global element `name`."""

    name: QName
    type: "QName | ComplexType | SimpleType | None"
    min_occurs: int
    max_occurs: int
    nillable: bool
    place: Place
    default: str | None = None
    fixed: str | None = None
    block: Derivations = frozenset()
    identity_constraints: tuple[IdentityConstraint, ...] = ()
    # Its type alternatives, which are XML Schema 1.1.
    xsd11: tuple[Place, ...] = ()
    # Only a global element has these three.
    abstract: bool = False
    substitution_group: QName | None = None
    final: Derivations = frozenset()


class Wildcard(Struct, frozen=True):
    """An `any` or an `anyAttribute`."""

    # As it is written, such as "##other".
    namespace: str
    process_contents: str
    min_occurs: int
    max_occurs: int
    place: Place
    target_namespace: str = ""
    # XSD 1.1: `notNamespace` as it is written, and the names and keywords of `notQName`.
    not_namespace: str | None = None
    not_names: tuple[QName | str, ...] = ()


class OpenContent(Struct, frozen=True):
    """A type's `openContent`, or else its schema's `defaultOpenContent`. Both are XSD 1.1."""

    # "interleave", "suffix" or "none"
    mode: str
    wildcard: Wildcard | None
    applies_to_empty: bool


Compositor = Literal["sequence", "choice", "all"]


class Group(Struct, frozen=True):
    compositor: Compositor
    particles: "tuple[Particle, ...]"
    min_occurs: int
    max_occurs: int
    place: Place


class GroupRef(Struct, frozen=True):
    name: QName
    min_occurs: int
    max_occurs: int
    place: Place


Particle = Element | Wildcard | Group | GroupRef


class Attribute(Struct, frozen=True):
    """A declaration or, when `type` is None, a reference to the global attribute `name`."""

    name: QName
    type: QName | SimpleType | None
    use: str
    default: str | None
    fixed: str | None
    place: Place


class Attributes(Struct, frozen=True):
    """The attributes of a complex type or of an attribute group. A QName refers to an attribute group."""

    members: tuple[Attribute | QName, ...] = ()
    wildcard: Wildcard | None = None
    # The element that holds them. None for a type that has none.
    place: Place | None = None


Derivation = Literal["extension", "restriction"]


class ComplexType(Struct, frozen=True):
    name: QName | None
    content: Group | GroupRef | None
    attributes: Attributes
    place: Place
    base: QName | None = None
    derivation: Derivation | None = None
    simple_content: bool = False
    mixed: bool = False
    abstract: bool = False
    # The item type that `wsdl:arrayType` gives a SOAP-encoded array.
    array_item: QName | None = None
    # The facets of a restriction of simple content. Their base is the simple type inside it, or else `base`.
    text: SimpleType | None = None
    block: Derivations = frozenset()
    final: Derivations = frozenset()
    # Whether it is the original of a redefined type, kept under a made-up name.
    superseded: bool = False
    # Its assertions, which are XML Schema 1.1.
    xsd11: tuple[Place, ...] = ()
    open_content: OpenContent | None = None


ReferenceKind = Literal["type", "element", "attribute", "group", "attributeGroup"]


class Reference(NamedTuple):
    kind: ReferenceKind
    name: QName


class Component(Struct, frozen=True):
    """A global declaration or definition, as one schema states it."""

    kind: ReferenceKind
    name: QName
    definition: ComplexType | SimpleType | Element | Attribute | Group | Attributes
    # The `complexType`, `group` or other element that has the name.
    place: Place
    # Whether it stands inside a `redefine` or an `override`.
    redefines: bool


class SchemaDocument:
    """One `xsd:schema` element. It equals only itself, and the contracts that import its file share it."""

    def __init__(
        self,
        *,
        namespace: str,
        inline: bool,
        elements_qualified: bool,
        imports: tuple[Import, ...],
        components: tuple[Component, ...],
        references: Mapping[Reference, Place],
        complex_type_count: int,
        wildcards: Sequence[Wildcard],
        place: Place,
    ) -> None:
        # A chameleon, which states no namespace, has that of its includer.
        self.namespace = namespace
        self.inline = inline
        self.elements_qualified = elements_qualified
        # As they are written. `Contract.imports` tells what each led to.
        self.imports = imports
        # In order, with any that share a name.
        self.components = components
        # Every name that the document uses, with the first place that uses it. An untyped element uses anyType.
        self.references = references
        # These two take in all depths, so that no rule need search for them.
        self.complex_type_count = complex_type_count
        self.wildcards = wildcards
        self.has_element_wildcard = any(local_name(wildcard.place.node) == "any" for wildcard in wildcards)
        self.place = place
        # By kind and name, without redefinitions. Of two with one name, the first stands.
        self.definitions: dict[str, dict[QName, Any]] = {kind: {} for kind in get_args(ReferenceKind)}
        for component in components:
            if not component.redefines:
                self.definitions[component.kind].setdefault(component.name, component.definition)
        self.declares_components = any(self.definitions.values())
        # The references that it does not define itself.
        self.outside_references = {
            reference: place
            for reference, place in references.items()
            if reference.name not in self.definitions[reference.kind]
        }
        self.may_redefine = any(xml_import.kind in ("redefine", "override") for xml_import in imports)
        self.imported_namespaces = frozenset(
            xml_import.namespace or "" for xml_import in imports if xml_import.kind == "import"
        )
        self.memory: Memory = {}


_Result = TypeVar("_Result")


def merged(tables: Sequence[Mapping[QName, _Result]]) -> dict[QName, _Result]:
    """Several tables as one, in their order. Of two entries with one name, the first stands."""
    whole: dict[QName, _Result] = {}
    # `update` reuses a table's hashes, which makes it many times quicker than `setdefault`.
    for table in tables:
        whole.update(table)
    if len(whole) < sum(map(len, tables)):
        for table in reversed(tables):
            whole.update(table)
    return whole


class Schema(Struct, frozen=True):
    """The global components of all of a contract's schemas. Of two with one name, the first stands."""

    types: dict[QName, ComplexType | SimpleType]
    elements: dict[QName, Element]
    attributes: dict[QName, Attribute]
    groups: dict[QName, Group]
    attribute_groups: dict[QName, Attributes]
    documents: list[SchemaDocument]

    @classmethod
    def of(cls, documents: list[SchemaDocument]) -> "Schema":
        """The components as they are written, with no redefinition applied."""

        def table(kind: ReferenceKind) -> dict[QName, Any]:
            return merged([document.definitions[kind] for document in documents])

        return cls(
            table("type"),
            table("element"),
            table("attribute"),
            table("group"),
            table("attributeGroup"),
            documents,
        )

    def by_kind(self) -> dict[str, dict[QName, Any]]:
        """The five tables, each under its `ReferenceKind`."""
        return {
            "type": self.types,
            "element": self.elements,
            "attribute": self.attributes,
            "group": self.groups,
            "attributeGroup": self.attribute_groups,
        }

    def type_of(self, element: Element) -> QName | ComplexType | SimpleType:
        """An element's type definition, or the type's name if it is built in or undefined."""
        declared = element.type or self.elements.get(element.name, element).type or element.name
        return self.types.get(declared, declared) if isinstance(declared, QName) else declared
