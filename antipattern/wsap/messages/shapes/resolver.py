"""One contract's schemas, resolved into shapes as the comparison asks for them."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from wsap.messages.content.models import (
    ANY_NUMBER,
    EMPTY,
    ContentModel,
    Occurs,
    Symbol,
    group,
    leaf,
    repeated,
    rewritten,
)
from wsap.messages.shapes.fields import assertions, attribute_field, element_field
from wsap.messages.shapes.model import FEWEST_BASES, DeclaredFields, Field, LabelledWildcard, Shape, label_of
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    ANY_TYPE,
    UNBOUNDED,
    ComplexType,
    Element,
    Group,
    GroupRef,
    Particle,
    QName,
    Schema,
    SimpleType,
    Wildcard,
)
from wsap_metrics.contract.source import Place, Source
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.reading.missing_imports import missing_namespaces
from wsap_metrics.schema.attributes import AttributeSet
from wsap_metrics.schema.complex_types import ComplexTypes, EffectiveType
from wsap_metrics.schema.derivations import Type, TypeHierarchy
from wsap_metrics.schema.values.built_ins import built_in_name
from wsap_metrics.schema.values.datatypes import ANY_TEXT, built_in, combined
from wsap_metrics.schema.versions import may_have_xsd11_structures
from wsap_metrics.schema.wildcards import (
    ALL_NAMES,
    admitted_names,
)
from wsap_metrics.validation.sharing import Basis, Dependencies

ENCODINGS = (ns.SOAP_ENCODING, ns.SOAP12_ENCODING)
# SOAP encoding lets an array's members have any name. Toolkits use this one.
ARRAY_ITEM = QName("", "item")
# Toolkits know these by heart, so contracts seldom supply their schemas.
_ATTACHMENT_TYPES = {
    QName(ns.XMLMIME, "base64Binary"): "base64Binary",
    QName(ns.XMLMIME, "hexBinary"): "hexBinary",
    QName("http://ws-i.org/profiles/basic/1.1/xsd", "swaRef"): "anyURI",
}
_ARRAY_TYPE = f"{{{ns.WSDL11}}}arrayType"

# By a type's name or, for an anonymous type, by its identity.
_Shapes = dict[QName | int, Shape]
# A schema's shapes hold for each contract in which it takes its meaning from the same files.
SharedShapes = dict[Basis, _Shapes]


class ShapeResolver:
    def __init__(self, contracts: Sequence[Contract], shared: SharedShapes) -> None:
        """The contracts all have the same schemas."""
        self.contracts = contracts
        self.schema = contracts[0].schema
        self.place = contracts[0].root.place
        self.hierarchy = TypeHierarchy(self.schema)
        self._complex_types = ComplexTypes(self.schema, TypeHierarchy(_without_encodings(self.schema)))
        self._own_shapes: _Shapes = {}
        self._shared_shapes: dict[Source, _Shapes] = {}
        # The files from which each takes its meaning, unless a WSDL is among them.
        self.dependencies: dict[Source, tuple[Source, ...]] = {}
        dependencies = Dependencies(self.schema)
        for document in self.schema.documents:
            if basis := dependencies.of(document):
                self.dependencies[document.place.source] = basis.files
                self._shared_shapes[document.place.source] = shared.setdefault(basis, {})
        self._groups: dict[QName, Shape] = {}

    @cached_property
    def has_xsd11_structures(self) -> bool:
        return any(map(may_have_xsd11_structures, self.schema.documents))

    @cached_property
    def missing_namespaces(self) -> set[str]:
        return missing_namespaces(self.contracts[0])

    def payloads(self, with_referenced: bool) -> list[QName]:
        """The global elements that a wildcard may be meant for.

        These are not whole messages and, unless `with_referenced`, have no other use in the schemas either.
        """
        messages = (message for contract in self.contracts for message in contract.messages.values())
        used = {part.element for message in messages for part in message.parts}
        elements = self.schema.elements
        if not with_referenced:
            references = (
                reference for document in self.schema.documents for reference in document.references
            )
            used.update(name for kind, name in references if kind == "element")
            used.update(name for name, element in elements.items() if element.substitution_group)
        return [name for name, element in elements.items() if name not in used and not element.abstract]

    def shape(self, field: Field) -> Shape:
        if field.type is None:
            return _undefined(field.name)
        return self.shape_of(field.type, field.declaration.label)

    def shape_of(self, declared: Type, label: str = "") -> Shape:
        """`label` is that of the declaration that holds the type, if the type has no name."""
        # Bases are resolved first and in a loop, since a chain of them can be longer than the stack.
        unresolved = []
        shape = None
        step: Type | None = declared
        while step is not None:
            definition, key = self._definition(step), _key(step)
            shapes = self._shapes_for(definition)
            if shape := shapes.get(key):
                break
            # Should the type turn out to depend on itself, it finds this.
            shapes[key] = _undefined(step if isinstance(step, QName) else ANY_TYPE)
            unresolved.append((shapes, key, definition))
            step = _base(definition)
        for shapes, key, definition in reversed(unresolved):
            shape = shapes[key] = self._resolve(definition, shape, label)
        assert shape is not None
        return shape

    def _shapes_for(self, definition: Type) -> _Shapes:
        if isinstance(definition, QName):
            return self._own_shapes
        return self._shared_shapes.get(definition.place.source, self._own_shapes)

    def global_element(self, name: QName) -> Field | None:
        element = self.schema.elements.get(name)
        return element_field(self.schema, replace(element, type=None), "") if element else None

    def alternatives(self, use: Element, owner: str) -> list[Field]:
        """An element, and those of its substitution group that may stand in its place."""
        head = element_field(self.schema, use, owner)
        if use.type is not None:
            return [head]
        members = self.hierarchy.substitutes(use)
        fields = [
            element_field(self.schema, replace(member, type=None), head.declaration.label)
            for member in members
        ]
        return fields if head.abstract and fields else [head, *fields]

    def _definition(self, declared: Type) -> Type:
        if not isinstance(declared, QName) or declared.namespace in (ns.XSD, *ENCODINGS):
            return declared
        return self.schema.types.get(declared, declared)

    def _resolve(self, definition: Type, base: Shape | None, label: str) -> Shape:
        if isinstance(definition, QName):
            return self._built_in(definition)
        label = label_of(definition.name) if definition.name else label
        if isinstance(definition, SimpleType):
            return self._simple(definition, base, label)
        return self._complex(definition, base, label)

    def _built_in(self, name: QName) -> Shape:
        if name == ANY_TYPE:
            anything = LabelledWildcard(ALL_NAMES, "lax", label_of(name), self.place)
            content = leaf(ALL_NAMES, ANY_NUMBER)
            return Shape(label_of(name), name, content=content, any_attribute=anything, mixed=True)
        if local := built_in_name(name):
            return Shape(label_of(name), name, text=built_in(local))
        if name in _ATTACHMENT_TYPES:
            return Shape(label_of(name), name, text=built_in(_ATTACHMENT_TYPES[name]))
        return _undefined(name)

    def _simple(self, definition: SimpleType, base: Shape | None, label: str) -> Shape:
        if base:
            sources = [base]
            values = (base.text or ANY_TEXT).restricted(definition)
        else:
            sources = [self.shape_of(member, label) for member in definition.bases]
            values = combined(definition, tuple(source.text or ANY_TEXT for source in sources))
        return Shape(
            label,
            definition.name,
            definition.place,
            text=values,
            constraints=assertions(definition.xsd11).union(*(source.constraints for source in sources)),
            undefined=frozenset[QName]().union(*(source.undefined for source in sources)),
        )

    def _complex(self, definition: ComplexType, base: Shape | None, label: str) -> Shape:
        effective = self._complex_types.effective(definition)
        shape = Shape(
            label,
            definition.name,
            definition.place,
            mixed=effective.mixed,
            abstract=definition.abstract,
            is_complex=True,
            block=definition.block,
            constraints=assertions(definition.xsd11),
        )
        if definition.array_item:
            item = Element(ARRAY_ITEM, definition.array_item, 0, UNBOUNDED, True, definition.place)
            shape.content = shape.particles = self._particle(item, shape, label)
            shape.array_rank = _array_rank(definition)
            return shape
        if base and base.name != ANY_TYPE:
            _inherit(shape, base, extends=definition.derivation == "extension")
        own_content = self._particle(definition.content, shape, label) if definition.content else EMPTY
        shape.particles = group("sequence", (shape.particles, own_content))
        if effective.compositor == "all":
            shape.particles = self._merged_all(effective)
        if definition.text:
            shape.text = self.shape_of(definition.text, label).text
        _complete_content(shape, effective)
        if definition.derivation == "extension" and effective.compositor == "sequence":
            shape.appended = own_content if _stands_apart(own_content, shape) else None
        self._add_attributes(shape, effective.attributes, definition)
        return shape

    def _merged_all(self, effective: EffectiveType) -> ContentModel:
        """The shape has all the declarations already, so these go to one that is thrown away."""
        parts = (self._particle(replace(part, min_occurs=1), Shape(""), "") for part in effective.particles)
        return repeated(group("all", parts), Occurs(effective.particles[0].min_occurs, 1))

    def _add_attributes(self, shape: Shape, attributes: AttributeSet, definition: ComplexType) -> None:
        """What is inherited keeps the base's label, so that its change is reported once."""

        def owner(member: Place | None) -> str:
            return label_of(attributes.groups[member]) if member in attributes.groups else shape.label

        base = shape.base or Shape("")
        stated, fields = attributes, {}
        if shape.depth >= FEWEST_BASES and definition.derivation == "extension":
            own = self._complex_types.own_attributes(definition.attributes)
            if not any(name in base.attributes for name in own.uses):
                stated = own
        for use in (use for use in stated.allowed() if use.name.local):
            field = base.attributes.get(use.name)
            if field is None or field.place != use.place:
                field = attribute_field(self.schema, use, owner(use.place))
            fields[use.name] = field
        shape.attributes = fields
        if stated is not attributes:
            shape.added_attributes = fields
            shape.attributes = table = DeclaredFields(base.attributes)
            for name, field in fields.items():
                table.setdefault(name, field)
        if wildcard := attributes.wildcard:
            names, stated_at = wildcard.names, wildcard.place
            if base.any_attribute and stated_at in (None, base.any_attribute.place):
                shape.any_attribute = base.any_attribute._replace(names=names)
            else:
                shape.any_attribute = LabelledWildcard(
                    names, wildcard.process_contents, owner(stated_at), stated_at or definition.place
                )
        shape.undefined |= attributes.undefined_groups

    def _particle(self, particle: Particle, shape: Shape, owner: str) -> ContentModel:
        """A particle's model. Its declarations are added to `shape`."""
        occurs = Occurs(
            particle.min_occurs, math.inf if particle.max_occurs == UNBOUNDED else particle.max_occurs
        )
        if isinstance(particle, Element):
            fields = self.alternatives(particle, owner)
            for field in fields:
                shape.declare(field)
            if len(fields) == 1:
                return leaf(fields[0].name, occurs)
            return repeated(group("choice", (leaf(field.name) for field in fields)), occurs)
        if isinstance(particle, Wildcard):
            names = admitted_names(particle, self.schema.elements)
            shape.particle_wildcards += (
                LabelledWildcard(names, particle.process_contents, owner, particle.place),
            )
            return leaf(names, occurs)
        if isinstance(particle, Group):
            items = [self._particle(item, shape, owner) for item in particle.particles if _may_occur(item)]
            return repeated(group(particle.compositor if items else "sequence", items), occurs)
        named = self._group(particle)
        for field in (*named.elements.values(), *named.namesakes):
            shape.declare(field)
        shape.particle_wildcards = tuple(dict.fromkeys(shape.particle_wildcards + named.particle_wildcards))
        shape.undefined |= named.undefined
        return repeated(named.particles, occurs)

    def _group(self, reference: GroupRef) -> Shape:
        name = reference.name
        if name not in self._groups:
            self._groups[name] = _undefined(name)
            if definition := self.schema.groups.get(name):
                shape = Shape(label_of(name))
                shape.particles = self._particle(definition, shape, shape.label)
                self._groups[name] = shape
        return self._groups[name]


def _may_occur(member: Particle) -> bool:
    """Any other is absent, rather than an empty branch. No message can hold an element that has no name."""
    return member.max_occurs != 0 and (not isinstance(member, Element) or bool(member.name.local))


def _key(declared: Type) -> QName | int:
    if isinstance(declared, QName):
        return declared
    return declared.name or id(declared)


def _base(definition: Type) -> Type | None:
    if isinstance(definition, ComplexType):
        return definition.base
    if isinstance(definition, SimpleType) and definition.variety == "restriction":
        return definition.bases[0]
    return None


def _array_rank(array: ComplexType) -> str:
    """Sizes are left out, since each message states its own."""
    stated = (node.get(_ARRAY_TYPE) for node in array.place.node.iter("{*}attribute", "{*}element"))
    return re.sub(r"[^][,]", "", next(filter(None, stated), "")) or "[]"


def _undefined(name: QName) -> Shape:
    return Shape(label_of(name), name, undefined=frozenset({name}))


def _without_encodings(schema: Schema) -> Schema:
    """The types of SOAP encoding mean the same whether or not a contract supplies their schema."""
    if not any(document.namespace in ENCODINGS for document in schema.documents):
        return schema
    types = {name: found for name, found in schema.types.items() if name.namespace not in ENCODINGS}
    return replace(schema, types=types)


def _inherit(shape: Shape, base: Shape, extends: bool) -> None:
    """A shape shares its base's fields, so that a change in one is reported once."""
    shape.base, shape.text, shape.undefined = base, base.text, base.undefined
    shape.array_rank, shape.depth = base.array_rank, base.depth + 1
    shape.constraints |= base.constraints
    if extends:
        shape.particles, shape.particle_wildcards = base.particles, base.particle_wildcards
        shape.elements, shape.namesakes = DeclaredFields(base.elements), base.namesakes


def _stands_apart(own_content: ContentModel, heir: Shape) -> bool:
    """Whether an extension's own elements can be told from those that it inherits."""
    base = heir.base
    if base is None or own_content.wildcards or heir.content is not heir.particles:
        return False
    names = [name for name in own_content.counts if isinstance(name, QName)]
    is_admitted = any(wildcard.names.admits(name) for wildcard in base.any_elements for name in names)
    is_inherited = any(name in base.elements for name in names)
    return not (is_admitted or is_inherited) and len(heir.namesakes) == len(base.namesakes)


def _complete_content(shape: Shape, effective: EffectiveType) -> None:
    """Add what depends on all of a type's particles: its open content, and who the siblings are."""
    content, wildcards = shape.particles, shape.particle_wildcards
    if effective.open_content:
        mode, stated = effective.open_content
        names, place = stated.names, stated.place
        assert place is not None
        content = group("sequence" if mode == "suffix" else "all", (content, leaf(names, ANY_NUMBER)))
        wildcards += (LabelledWildcard(names, stated.process_contents, shape.label, place),)
    resolved: dict[Symbol, Symbol | None] = {
        wildcard.names: wildcard.names.beside(shape.elements)
        for wildcard in wildcards
        if wildcard.names.excludes_siblings
    }
    shape.content = rewritten(content, resolved)
    shape.any_elements = tuple(
        wildcard._replace(names=wildcard.names.beside(shape.elements)) for wildcard in wildcards
    )
