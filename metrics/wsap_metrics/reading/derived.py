"""What a schema says only once all its documents are read: redefinitions and inherited element types."""

from collections.abc import Container

from msgspec.structs import replace

from wsap_metrics.contract.schema import (
    ANY_TYPE,
    Attributes,
    ComplexType,
    Component,
    Group,
    GroupRef,
    Particle,
    QName,
    Schema,
    SimpleType,
)


def redefine(schema: Schema, component: Component) -> None:
    """Put a redefinition in place of the original, which it may build on by using its own name."""
    name, definition = component.name, component.definition
    if isinstance(definition, ComplexType | SimpleType):
        definition = _redefined_type(schema, name, definition)
    elif isinstance(definition, Group):
        original = schema.groups.get(name, replace(definition, particles=()))
        definition = _with_original(definition, name, original)
    elif isinstance(definition, Attributes):
        definition = _redefined_attributes(schema, name, definition)
    schema.by_kind()[component.kind][name] = definition


def _redefined_type(schema: Schema, name: QName, new: ComplexType | SimpleType) -> ComplexType | SimpleType:
    """An original that is still needed stays in the schema, with an underscore before its name."""
    former = _free_name(name, schema.types)

    def rebased(simple: SimpleType) -> SimpleType:
        return replace(simple, bases=tuple(former if base == name else base for base in simple.bases))

    if isinstance(new, SimpleType) and name in new.bases:
        new = rebased(new)
    elif isinstance(new, ComplexType) and new.base == name:
        new = replace(new, base=former, text=rebased(new.text) if new.text else None)
    else:
        return new
    if name in schema.types:
        schema.types[former] = replace(schema.types[name], name=former, superseded=True)
    return new


def _redefined_attributes(schema: Schema, name: QName, new: Attributes) -> Attributes:
    original = schema.attribute_groups.get(name)
    if original is None or name not in new.members:
        return new
    members = [*original.members, *(member for member in new.members if member != name)]
    if original.wildcard and new.wildcard:
        # Both wildcards apply, and a group holds only one.
        former = _free_name(name, schema.attribute_groups)
        schema.attribute_groups[former] = replace(original, members=())
        members.append(former)
    return replace(new, members=tuple(members), wildcard=new.wildcard or original.wildcard)


def _free_name(name: QName, taken: Container[QName]) -> QName:
    name = name._replace(local=f"_{name.local}")
    while name in taken:
        name = name._replace(local=f"_{name.local}")
    return name


def _with_original(group: Group, name: QName, original: Group) -> Group:
    def replaced(particle: Particle) -> Particle:
        if isinstance(particle, GroupRef) and particle.name == name:
            return original
        return _with_original(particle, name, original) if isinstance(particle, Group) else particle

    return replace(group, particles=tuple(map(replaced, group.particles)))


def inherit_substituted_types(schema: Schema) -> None:
    """An element that states no type has the type of the head of its substitution group."""
    settled: set[QName] = set()
    for name in [name for name, element in schema.elements.items() if element.substitution_group]:
        heirs = []
        element = schema.elements[name]
        while element.type == ANY_TYPE and element.name not in settled:
            settled.add(element.name)
            if element.substitution_group is None or element.substitution_group not in schema.elements:
                break
            heirs.append(element)
            element = schema.elements[element.substitution_group]
        for heir in heirs:
            schema.elements[heir.name] = replace(heir, type=element.type)
