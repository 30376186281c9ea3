"""From one `xsd:schema` element to a `SchemaDocument`.

The reader takes what it can from an invalid schema, and leaves its faults for validation to report.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    ANY_SIMPLE_TYPE,
    ANY_TYPE,
    UNBOUNDED,
    Attribute,
    Attributes,
    ComplexType,
    Component,
    Compositor,
    Derivation,
    Derivations,
    Element,
    Group,
    GroupRef,
    IdentityConstraint,
    OpenContent,
    Particle,
    QName,
    Reference,
    ReferenceKind,
    SchemaDocument,
    SimpleType,
    Variety,
    Wildcard,
)
from wsap_metrics.contract.source import Node, Place, Source
from wsap_metrics.contract.wsdl import Import
from wsap_metrics.reading.locations import xml_base
from wsap_metrics.reading.parsing.scope import Scope
from wsap_metrics.schema.values.built_ins import SINGLE_FACETS

_IMPORTS = ("import", "include", "redefine", "override")
_IDENTITY_CONSTRAINTS = ("key", "keyref", "unique")
_COMPOSITORS: dict[object, Compositor] = {"sequence": "sequence", "choice": "choice", "all": "all"}
_DERIVATIONS: dict[object, Derivation] = {"extension": "extension", "restriction": "restriction"}
_VARIETIES: dict[object, Variety] = {"restriction": "restriction", "list": "list", "union": "union"}
# The local name of each tag that is read, in XML Schema and in its drafts.
KINDS: dict[object, str] = {
    f"{{{namespace}}}{kind}": kind
    for namespace in (ns.XSD, *ns.XSD_DRAFTS)
    for kind in (
        "all", "alternative", "any", "anyAttribute", "assert", "assertion", "attribute", "attributeGroup",
        "choice", "complexContent", "complexType", "element", "enumeration", "extension", "field", "group",
        "list", "openContent", "pattern", "restriction", "selector", "sequence", "simpleContent",
        "simpleType", "union", *SINGLE_FACETS, *_IMPORTS, *_IDENTITY_CONSTRAINTS,
    )
}  # fmt: skip
_IMPORT_TAGS = [str(tag) for tag, kind in KINDS.items() if kind in _IMPORTS]
_ELEMENT = f"{{{ns.XSD}}}element"
_ARRAY_TYPE = f"{{{ns.WSDL11}}}arrayType"
_NO_ATTRIBUTES = Attributes()
_NO_DERIVATIONS: Derivations = frozenset()
_NO_CONSTRAINTS = ((), ())
_NO_GLOBAL_FIELDS = (False, None, _NO_DERIVATIONS)
# What `#all` stands for, in each place where it may be written.
_ALL_FOR_COMPLEX_TYPES = frozenset({"extension", "restriction"})
_ALL_FOR_ELEMENT_BLOCK = frozenset({"extension", "restriction", "substitution"})
_ALL_FOR_SIMPLE_TYPES = frozenset({"extension", "restriction", "list", "union"})
# A longer bound is cut to this, which keeps it below UNBOUNDED.
_OCCURS_DIGITS = 18


def read_schema(source: Source, root: Node, includer_namespace: str = "") -> SchemaDocument:
    return _SchemaReader(source, root, includer_namespace).read()


def imports_in(source: Source, parent: Node, own_namespace: str) -> list[Import]:
    imports = []
    for node in parent.iterchildren(*_IMPORT_TAGS):
        kind = KINDS[node.tag]
        namespace = node.get("namespace", "").strip() if kind == "import" else own_namespace
        location = node.get("schemaLocation")
        imports.append(Import("xsd", kind, namespace, location, source.place(node), base=xml_base(node)))
    return imports


@lru_cache(maxsize=256)
def _occurs(value: str | None) -> int:
    if value is None:
        return 1
    if value.strip() in ("unbounded", "*"):
        return UNBOUNDED
    number = re.fullmatch(r"(?:\+|-(?=0+$))?([0-9]+)", value.strip())
    return int(number[1].lstrip("0")[:_OCCURS_DIGITS] or 0) if number else 1


def _is_true(value: str | None) -> bool:
    return value is not None and value.strip() in ("true", "1")


@lru_cache(maxsize=256)
def _derivations(value: str, applicable: Derivations) -> Derivations:
    words = value.split()
    return applicable if "#all" in words else applicable.intersection(words)


def _with_namespaces(path: Node) -> str:
    """The XPath of a selector or a field, without white space and with `{namespace}` for each prefix."""
    namespaces = {**path.nsmap, "xml": ns.XML}

    def expanded(prefix: re.Match[str]) -> str:
        return f"{{{namespaces.get(prefix[1], ns.UNDECLARED + prefix[1])}}}"

    return re.sub(r"([\w.-]+):(?!:)", expanded, "".join(path.get("xpath", "").split()))


class _TypeBody(Struct, frozen=True):
    """What stands inside a complex type, a derivation or a named group."""

    content: Group | GroupRef | None
    attributes: Attributes
    assertions: tuple[Place, ...]
    open_content: OpenContent | None


class _SchemaReader:
    """Two habits save time with lxml: several attributes are read through a dict, and children through a slice."""

    def __init__(self, source: Source, root: Node, includer_namespace: str) -> None:
        own_namespace = root.get("targetNamespace", "").strip()
        self._namespace = own_namespace or includer_namespace
        self._source = source
        self._place = source.place
        self._root = root
        self._scope = Scope(root, no_namespace="" if own_namespace else includer_namespace)
        self._element_form = root.get("elementFormDefault", "").strip()
        self._attribute_form = root.get("attributeFormDefault", "").strip()
        self._block_default = root.get("blockDefault", "")
        self._final_default = root.get("finalDefault", "")
        self._references: dict[Reference, Place] = {}
        self._types: dict[str, QName] = {}
        self._complex_type_count = 0
        self._wildcards: list[Wildcard] = []
        self._default_attributes = self._refer("attributeGroup", root, "defaultAttributes")
        default = next(root.iterchildren(f"{{{ns.XSD}}}defaultOpenContent"), None)
        self._default_open_content = None if default is None else self._open_content(default)

    def read(self) -> SchemaDocument:
        components = tuple(self._components(self._root))
        return SchemaDocument(
            namespace=self._namespace,
            inline=self._root is not self._source.root,
            elements_qualified=self._element_form == "qualified",
            imports=tuple(imports_in(self._source, self._root, self._namespace)),
            components=components,
            references=self._references,
            complex_type_count=self._complex_type_count,
            wildcards=self._wildcards,
            place=self._place(self._root),
        )

    def _components(self, parent: Node) -> Iterator[Component]:
        redefines = parent is not self._root
        for node in parent[:]:
            kind = KINDS.get(node.tag)
            if kind in ("redefine", "override"):
                yield from self._components(node)
            elif kind and (local := node.get("name")):
                name, place = QName(self._namespace, local.strip()), self._place(node)
                if kind == "element":
                    yield Component("element", name, self._element(node, name), place, redefines)
                elif kind == "complexType":
                    yield Component("type", name, self._complex_type(node, name), place, redefines)
                elif kind == "simpleType":
                    yield Component("type", name, self._simple_type(node, name), place, redefines)
                elif kind == "attribute":
                    yield Component("attribute", name, self._attribute(node, name), place, redefines)
                elif kind == "group":
                    yield Component("group", name, self._named_group(node), place, redefines)
                elif kind == "attributeGroup":
                    attributes = replace(self._content(node).attributes, place=place)
                    yield Component("attributeGroup", name, attributes, place, redefines)

    def _refer(self, kind: ReferenceKind, node: Node, attribute: str) -> QName | None:
        value = node.get(attribute)
        return self._use(kind, node, value) if value else None

    def _use(self, kind: ReferenceKind, node: Node, value: str) -> QName:
        """Resolve a name, and note that the schema uses it."""
        name = self._scope.resolve(node, value)
        # A plain tuple equals a Reference, and is quicker to make.
        if (kind, name) not in self._references:
            self._references[Reference(kind, name)] = self._place(node)
        return name

    def _use_type(self, node: Node, value: str) -> QName:
        """As `_use`. Most uses are of a few types, so each is looked up once."""
        name = self._types.get(value)
        if name is None:
            name = self._use("type", node, value)
            if value in self._scope.resolved:
                self._types[value] = name
        return name

    def _local_name(self, values: Mapping[str, str], default_form: str) -> QName:
        if "targetNamespace" in values:
            # XSD 1.1 lets a restriction state again what its base declares in another namespace.
            namespace = values["targetNamespace"].strip()
        else:
            namespace = self._namespace if values.get("form", default_form).strip() == "qualified" else ""
        return QName(namespace, values.get("name", "").strip())

    def _element(self, node: Node, global_name: QName | None = None) -> Element:
        values = dict(node.items())
        get = values.get
        declared: QName | ComplexType | SimpleType | None = None
        if global_name is None and (reference := get("ref")):
            name = self._use("element", node, reference)
        else:
            name = global_name or self._local_name(values, self._element_form)
            type_name = get("type")
            declared = self._use_type(node, type_name) if type_name else self._anonymous_type(node)
        block = get("block", self._block_default)
        constraints, alternatives = self._constraints(node) if len(node) else _NO_CONSTRAINTS
        abstract, head, final = self._global_fields(node, values) if global_name else _NO_GLOBAL_FIELDS
        return Element(
            name,
            declared,
            _occurs(get("minOccurs")),
            _occurs(get("maxOccurs")),
            "nillable" in values and _is_true(values["nillable"]),
            self._place(node),
            get("default"),
            get("fixed"),
            _derivations(block, _ALL_FOR_ELEMENT_BLOCK) if block else _NO_DERIVATIONS,
            constraints,
            alternatives,
            abstract,
            head,
            final,
        )

    def _global_fields(self, node: Node, values: Mapping[str, str]) -> tuple[bool, QName | None, Derivations]:
        """An element's `abstract`, `substitution_group` and `final`."""
        head = values.get("substitutionGroup")
        return (
            _is_true(values.get("abstract")),
            self._use("element", node, head) if head else None,
            _derivations(values.get("final", self._final_default), _ALL_FOR_COMPLEX_TYPES),
        )

    def _constraints(self, element: Node) -> tuple[tuple[IdentityConstraint, ...], tuple[Place, ...]]:
        """An element's identity constraints and type alternatives."""
        constraints, alternatives = [], []
        for node in element[:]:
            kind = KINDS.get(node.tag, "")
            if kind in _IDENTITY_CONSTRAINTS:
                constraints.append(self._identity_constraint(node, kind))
            elif kind == "alternative":
                alternatives.append(self._place(node))
        return tuple(constraints), tuple(alternatives)

    def _identity_constraint(self, node: Node, kind: str) -> IdentityConstraint:
        selectors = (_with_namespaces(child) for child in node if KINDS.get(child.tag) == "selector")
        return IdentityConstraint(
            kind=kind,
            name=QName(self._namespace, node.get("name", "").strip()),
            selector=next(selectors, ""),
            fields=tuple(_with_namespaces(child) for child in node if KINDS.get(child.tag) == "field"),
            refer=self._scope.attribute(node, "refer"),
            place=self._place(node),
        )

    def _anonymous_type(self, element: Node) -> QName | ComplexType | SimpleType:
        for node in element[:]:
            kind = KINDS.get(node.tag)
            if kind == "complexType":
                return self._complex_type(node, None)
            if kind == "simpleType":
                return self._simple_type(node, None)
        self._references.setdefault(Reference("type", ANY_TYPE), self._place(element))
        return ANY_TYPE

    def _anonymous_simple_type(self, attribute: Node) -> QName | SimpleType:
        inner = (self._simple_type(node, None) for node in attribute if KINDS.get(node.tag) == "simpleType")
        return next(inner, ANY_SIMPLE_TYPE)

    def _attribute(self, node: Node, name: QName | None = None) -> Attribute:
        values = dict(node.items())
        declared: QName | SimpleType | None = None
        if name is None and (reference := values.get("ref")):
            name = self._use("attribute", node, reference)
        else:
            name = name or self._local_name(values, self._attribute_form)
            type_name = values.get("type")
            declared = self._use_type(node, type_name) if type_name else self._anonymous_simple_type(node)
        use = values.get("use", "optional").strip()
        return Attribute(name, declared, use, values.get("default"), values.get("fixed"), self._place(node))

    def _named_group(self, node: Node) -> Group:
        content = self._content(node).content
        if isinstance(content, Group):
            return content
        return Group("sequence", (content,) if content else (), 1, 1, self._place(node))

    def _particle(self, node: Node, kind: str | None) -> Particle | None:
        if kind == "element":
            return self._element(node)
        if kind is None:
            return None
        get = dict(node.items()).get
        low, high = _occurs(get("minOccurs")), _occurs(get("maxOccurs"))
        if compositor := _COMPOSITORS.get(kind):
            children = [
                self._element(child) if child.tag == _ELEMENT else self._particle(child, KINDS.get(child.tag))
                for child in node[:]
            ]
            return Group(compositor, tuple(filter(None, children)), low, high, self._place(node))
        if kind == "any":
            return self._wildcard(node, low, high)
        if kind == "group" and (name := self._refer("group", node, "ref")):
            return GroupRef(name, low, high, self._place(node))
        return None

    def _wildcard(self, node: Node, low: int, high: int) -> Wildcard:
        namespace = " ".join(node.get("namespace", "##any").split())
        process = node.get("processContents", "strict").strip()
        not_names = tuple(
            word if word.startswith("##") else self._scope.resolve(node, word)
            for word in node.get("notQName", "").split()
        )
        place, not_namespace = self._place(node), node.get("notNamespace")
        wildcard = Wildcard(namespace, process, low, high, place, self._namespace, not_namespace, not_names)
        self._wildcards.append(wildcard)
        return wildcard

    def _open_content(self, node: Node) -> OpenContent:
        wildcards = (self._wildcard(child, 0, UNBOUNDED) for child in node if KINDS.get(child.tag) == "any")
        applies_to_empty = KINDS.get(node.tag) == "openContent" or _is_true(node.get("appliesToEmpty"))
        return OpenContent(node.get("mode", "interleave").strip(), next(wildcards, None), applies_to_empty)

    def _content(self, parent: Node) -> _TypeBody:
        particles: list[Particle] = []
        members: list[Attribute | QName] = []
        wildcard = None
        assertions = []
        open_content = self._default_open_content
        for node in parent[:]:
            kind = KINDS.get(node.tag)
            if kind == "attribute":
                members.append(self._attribute(node))
            elif kind == "attributeGroup":
                if group := self._refer("attributeGroup", node, "ref"):
                    members.append(group)
            elif kind == "anyAttribute":
                wildcard = self._wildcard(node, 0, UNBOUNDED)
            elif kind == "assert":
                assertions.append(self._place(node))
            elif kind == "openContent":
                open_content = self._open_content(node)
            elif particle := self._particle(node, kind):
                particles.append(particle)
        attributes = _NO_ATTRIBUTES
        if members or wildcard:
            attributes = Attributes(tuple(members), wildcard, self._place(parent))
        content: Group | GroupRef | None = None
        if len(particles) == 1 and isinstance(particles[0], (Group, GroupRef)):
            content = particles[0]
        elif particles:
            # The 1999 draft lets elements stand directly in a type.
            content = Group("sequence", tuple(particles), 1, 1, self._place(parent))
        return _TypeBody(content, attributes, tuple(assertions), open_content)

    def _complex_type(self, node: Node, name: QName | None) -> ComplexType:
        self._complex_type_count += 1
        get = dict(node.items()).get
        body, is_simple, mixed = node, False, get("mixed")
        derivation: Derivation | None = None
        for child in node[:]:
            kind = KINDS.get(child.tag)
            if kind in ("simpleContent", "complexContent"):
                is_simple, mixed = kind == "simpleContent", child.get("mixed", mixed)
                for step in child[:]:
                    if method := _DERIVATIONS.get(KINDS.get(step.tag)):
                        body, derivation = step, method
        base_name = get("base") if body is node else body.get("base")
        base = self._use_type(body, base_name) if base_name else None
        if base and not derivation:
            # The 1999 draft states the derivation on the type itself.
            derivation = _DERIVATIONS.get(get("derivedBy"), "extension")
        inside = self._content(body)
        attributes = inside.attributes
        if self._default_attributes and _is_true(get("defaultAttributesApply", "true")):
            members = (*attributes.members, self._default_attributes)
            attributes = Attributes(members, attributes.wildcard, self._place(body))
        return ComplexType(
            name=name,
            content=inside.content,
            attributes=attributes,
            place=self._place(node),
            base=base,
            derivation=derivation,
            simple_content=is_simple,
            mixed=_is_true(mixed),
            abstract=_is_true(get("abstract")),
            array_item=self._array_item(body) if base and self._source.mentions("arrayType") else None,
            text=self._restricted_text(body) if is_simple and derivation == "restriction" else None,
            block=_derivations(get("block", self._block_default), _ALL_FOR_COMPLEX_TYPES),
            final=_derivations(get("final", self._final_default), _ALL_FOR_COMPLEX_TYPES),
            xsd11=inside.assertions,
            open_content=inside.open_content,
        )

    def _array_item(self, derivation: Node) -> QName | None:
        for node in derivation.iter("{*}attribute", "{*}element"):
            if array_type := node.get(_ARRAY_TYPE):
                return self._use("type", node, array_type.partition("[")[0])
        return None

    def _restricted_text(self, restriction: Node) -> SimpleType:
        text = self._simple_body(restriction, None, "restriction", self._place(restriction))
        # A simple type inside the restriction takes the place of the base's own.
        return replace(text, bases=text.bases[-1:])

    def _simple_type(self, node: Node, name: QName | None) -> SimpleType:
        # The 1999 draft puts the base and the facets on the type itself.
        body = node
        variety: Variety = "restriction"
        for child in node[:]:
            if stated := _VARIETIES.get(KINDS.get(child.tag)):
                body, variety = child, stated
        final = _derivations(node.get("final", self._final_default), _ALL_FOR_SIMPLE_TYPES)
        return self._simple_body(body, name, variety, self._place(node), final)

    def _simple_body(
        self, body: Node, name: QName | None, variety: Variety, place: Place, final: Derivations = frozenset()
    ) -> SimpleType:
        named = (body.get("base") or body.get("itemType") or body.get("memberTypes", "")).split()
        bases: list[QName | SimpleType] = [self._use_type(body, value) for value in named]
        enumeration, patterns, assertions, facets = [], [], [], {}
        for child in body[:]:
            kind = KINDS.get(child.tag, "")
            if kind == "enumeration":
                enumeration.append(child.get("value", ""))
            elif kind == "pattern":
                patterns.append(child.get("value", ""))
            elif kind in SINGLE_FACETS:
                facets[kind] = child.get("value", "").strip()
            elif kind == "simpleType":
                bases.append(self._simple_type(child, None))
            elif kind == "assertion":
                assertions.append(self._place(child))
        return SimpleType(
            name=name,
            variety=variety,
            bases=tuple(bases or [ANY_SIMPLE_TYPE]),
            enumeration=tuple(enumeration),
            facets=facets,
            place=place,
            patterns=tuple(patterns),
            final=final,
            xsd11=tuple(assertions),
        )
