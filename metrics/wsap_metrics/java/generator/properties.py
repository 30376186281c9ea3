"""The properties of a bean."""

from __future__ import annotations

from msgspec.structs import replace

from wsap_metrics.contract.namespaces import SOAP_ENCODING
from wsap_metrics.contract.schema import (
    ANY_TYPE,
    UNBOUNDED,
    Attribute,
    ComplexType,
    Element,
    Group,
    Particle,
    QName,
    SimpleType,
    Wildcard,
)
from wsap_metrics.java import jdk
from wsap_metrics.java.generator.beans import Beans
from wsap_metrics.java.generator.content import label, property_particles
from wsap_metrics.java.generator.names import UniqueNames, member_names
from wsap_metrics.java.generator.simple_types import TEXT
from wsap_metrics.java.stubs import Bean, ElementFactory, Property, Tag, Value, value_type
from wsap_metrics.schema.attributes import own_attributes
from wsap_metrics.schema.content import leaves

_ENCODED_ARRAY = QName(SOAP_ENCODING, "Array")
_IDENTITIES = ("ID", "IDREF")


def bind_properties(beans: Beans) -> None:
    """Give each bean its parent and properties, ancestors first. A circular derivation is cut."""
    properties = _Properties(beans)
    while beans.unbound:
        bean = beans.unbound.popleft()
        lineage: dict[Bean, None] = {}
        while not bean.is_bound:
            bean.is_bound = True
            lineage[bean] = None
            definition = beans.definitions[bean]
            parent = beans.by_name.get(beans.named_value(definition.base).type) if definition.base else None
            if parent and parent not in lineage and not _adds_text(definition, beans.definitions[parent]):
                bean.parent = parent
                bean = parent
        for bean in reversed(lineage):
            properties.bind(bean)


def _adds_text(derived: ComplexType, base: ComplexType) -> bool:
    """A type that adds mixed content to its base gets a class of its own, with no parent."""
    return derived.mixed and derived.content is not None and not base.mixed


class _Properties:
    def __init__(self, beans: Beans) -> None:
        self._beans = beans
        self._schema = beans.counted_schema
        self._names: dict[Bean, set[str]] = {}

    def bind(self, bean: Bean) -> None:
        """Its parent must be bound already."""
        definition = self._beans.definitions[bean]
        if (
            definition.base == ANY_TYPE
            and definition.derivation == "extension"
            and not definition.simple_content
        ):
            definition = _with_wildcards(definition)
        if parent := bean.parent:
            bean.inherits_attributes = parent.other_attributes or parent.inherits_attributes
            bean.is_catch_all = parent.is_catch_all
            if definition.derivation == "restriction":
                return
        if not bean.is_catch_all:
            self._bind_content(bean, definition)
        if definition.attributes.members or definition.attributes.wildcard:
            attributes = own_attributes(self._schema, definition.attributes)
            bean.other_attributes = attributes.wildcard is not None and not bean.inherits_attributes
            if definition.base != _ENCODED_ARRAY:
                bean.properties += map(self._attribute, attributes.allowed())
        self._rename_clashes(bean)

    def _bind_content(self, bean: Bean, definition: ComplexType) -> None:
        content: Particle | None = definition.content
        if definition.simple_content:
            if not bean.parent:
                value = self._beans.named_value(definition.base) if definition.base else TEXT
                bean.properties.append(_text_property("value", value))
            return
        if definition.base == _ENCODED_ARRAY and not bean.parent and not any(leaves(self._schema, content)):
            item = definition.array_item or _ENCODED_ARRAY
            content = Element(QName("", "item"), item, 0, UNBOUNDED, True, definition.place)
        if definition.mixed:
            bean.is_catch_all = True
            if content and any(leaves(self._schema, content)):
                self._bind_catch_all(bean, "content", content, mixed=True)
            elif not bean.parent:
                bean.properties.append(_text_property("content", TEXT))
        elif content:
            bean.ordered = not (isinstance(content, Group) and content.compositor == "all")
            particles = property_particles(self._schema, content)
            if particles is None or self._elements_clash(bean, particles):
                bean.is_catch_all = True
                self._bind_catch_all(bean, "rest" if bean.parent else "content", content, mixed=False)
                return
            for particle, optional in particles:
                if isinstance(particle, Element):
                    bean.properties.append(self._element(bean, particle, optional))
                else:
                    self._bind_group(bean, particle, optional)

    def _elements_clash(self, bean: Bean, particles: list[tuple[Particle, bool]]) -> bool:
        names = [
            member_names(particle.name.local)[0] for particle, _ in particles if isinstance(particle, Element)
        ]
        if len(set(names)) < len(names):
            return True
        return bool(bean.parent) and any(
            not self._property_names(ancestor).isdisjoint(names) for ancestor in bean.ancestors()
        )

    def _property_names(self, bean: Bean) -> set[str]:
        if bean not in self._names:
            self._names[bean] = {member.name for member in bean.properties}
        return self._names[bean]

    def _element(self, bean: Bean, element: Element, optional: bool) -> Property:
        tag = self._beans.tag(element, bean)
        required = element.min_occurs > 0 and not optional
        if element.max_occurs > 1:
            return self._repeated(bean, element, (tag,), "", required)
        name, field = member_names(element.name.local)
        if tag.scope == "head" or (tag.nillable and tag.scope == "local" and not required):
            self._add_factories(bean, (tag,))
            return Property(
                name, field, _reference_type((tag,), ""), "reference", (tag,), required, place=element.place
            )
        java_type = value_type(tag.value, primitive=required and not tag.nillable)
        return Property(name, field, java_type, "element", (tag,), required, place=element.place)

    def _bind_group(self, bean: Bean, particle: Particle, optional: bool) -> None:
        tags, wildcard = self._members(bean, particle)
        if particle.max_occurs <= 1:
            name, field = member_names(label(particle))
            java_type = _reference_type((), wildcard)
            bean.properties.append(
                Property(name, field, java_type, "reference", (), wildcard=wildcard, place=particle.place)
            )
        elif tags or wildcard:
            required = particle.min_occurs > 0 and not optional and len(tags) == 1
            bean.properties.append(self._repeated(bean, particle, tags, wildcard, required))

    def _bind_catch_all(self, bean: Bean, xml_name: str, content: Particle, *, mixed: bool) -> None:
        tags, wildcard = self._members(bean, content)
        if tags or wildcard:
            self._add_factories(bean, tags)
            item = jdk.OBJECT if mixed else _reference_type(tags, wildcard)
            name, field = member_names(xml_name)
            bean.properties.append(
                Property(
                    name, field, f"{jdk.LIST}<{item}>", "reference", tags, wildcard=wildcard, mixed=mixed
                )
            )

    def _members(self, bean: Bean, particle: Particle) -> tuple[tuple[Tag, ...], str]:
        """The distinct elements in a particle, and how its wildcard, if any, processes contents."""
        tags = {}
        wildcard = ""
        for leaf in leaves(self._schema, particle):
            if isinstance(leaf, Wildcard):
                wildcard = leaf.process_contents or "strict"
            elif leaf.name not in tags:
                tags[leaf.name] = self._beans.tag(leaf, bean)
        return tuple(tags.values()), wildcard

    def _repeated(
        self, bean: Bean, particle: Particle, tags: tuple[Tag, ...], wildcard: str, required: bool
    ) -> Property:
        name, field = member_names(label(particle))
        if wildcard or not _told_apart_by_type(tags):
            self._add_factories(bean, tags)
            java_type = f"{jdk.LIST}<{_reference_type(tags, wildcard)}>"
            return Property(
                name, field, java_type, "reference", tags, required, wildcard=wildcard, place=particle.place
            )
        item = tags[0].value.type if len(tags) == 1 else jdk.OBJECT
        return Property(name, field, f"{jdk.LIST}<{item}>", "element", tags, required, place=particle.place)

    def _add_factories(self, bean: Bean, tags: tuple[Tag, ...]) -> None:
        for tag in tags:
            if tag.scope == "local":
                bean.package.elements.append(ElementFactory(tag.name, tag.value, bean, None, tag.place))

    def _attribute(self, use: Attribute) -> Property:
        declaration = use if use.type else self._schema.attributes.get(use.name, use)
        if isinstance(declaration.type, SimpleType):
            value = self._beans.simple_types.value_of(declaration.type)
        else:
            value = self._beans.named_value(declaration.type) if declaration.type else TEXT
        if value.type in self._beans.by_name or value.builtin in ("anyType", "anySimpleType"):
            value = replace(TEXT, is_list=value.is_list)
        required = use.use == "required"
        java_type = value_type(value, primitive=required)
        stated = (use.default, declaration.default, use.fixed, declaration.fixed)
        text = next((candidate for candidate in stated if candidate is not None), None)
        default = None if java_type in jdk.BOXES else self._beans.simple_types.default(value, text)
        name, field = member_names(use.name.local)
        tags = (Tag(use.name, value, place=declaration.place),)
        return Property(name, field, java_type, "attribute", tags, required, default, place=use.place)

    def _rename_clashes(self, bean: Bean) -> None:
        """Number the names that would not compile. `wsimport` refuses a schema that has them."""
        properties = bean.properties
        names = {member.name for member in properties}
        fields = {member.field for member in properties}
        inherited = [self._property_names(ancestor) for ancestor in bean.ancestors()] if bean.parent else []
        if bean.other_attributes or bean.inherits_attributes:
            inherited.append({"OtherAttributes"})
        if len(names) == len(fields) == len(properties) and all(map(names.isdisjoint, inherited)):
            return
        bean.clashing_properties = tuple(properties)
        scope = UniqueNames(name for taken in inherited for name in taken)
        for index, member in enumerate(properties):
            suffix = scope.claim(member.name)[len(member.name) :]
            properties[index] = replace(member, name=member.name + suffix, field=member.field + suffix)


def _with_wildcards(definition: ComplexType) -> ComplexType:
    """An extension of anyType inherits any elements and any attributes."""
    anything = Wildcard("##any", "skip", 0, UNBOUNDED, definition.place)
    content = Group(
        "sequence",
        (anything, definition.content) if definition.content else (anything,),
        1,
        1,
        definition.place,
    )
    return replace(definition, content=content, attributes=replace(definition.attributes, wildcard=anything))


def _text_property(xml_name: str, value: Value) -> Property:
    if value.builtin in ("anyType", "anySimpleType"):
        value = TEXT
    tags = (Tag(QName("", xml_name), value),)
    return Property(*member_names(xml_name), value_type(value, primitive=True), "value", tags)


def _told_apart_by_type(tags: tuple[Tag, ...]) -> bool:
    """Whether a list of bare values would say which element each one is."""
    for tag in tags:
        if tag.scope == "head" or tag.value.is_list or tag.value.builtin in _IDENTITIES:
            return False
        if tag.value.adapter and len(tags) > 1:
            return False
    return len({tag.value.type for tag in tags}) == len(tags)


def _reference_type(tags: tuple[Tag, ...], wildcard: str) -> str:
    if wildcard:
        return "org.w3c.dom.Element" if wildcard == "skip" and not tags else jdk.OBJECT
    if any(tag.scope == "class" for tag in tags):
        return jdk.OBJECT
    types = {value_type(tag.value) for tag in tags}
    if len(types) > 1:
        return f"{jdk.JAXB_ELEMENT}<?>"
    bound = "? extends " if any(tag.scope == "head" for tag in tags) else ""
    return f"{jdk.JAXB_ELEMENT}<{bound}{types.pop()}>"
