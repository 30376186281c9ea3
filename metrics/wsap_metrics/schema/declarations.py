"""Walking a schema's declarations, anonymous ones included."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from wsap_metrics.contract.schema import (
    ComplexType,
    Element,
    Group,
    GroupRef,
    Particle,
    QName,
    Schema,
    SimpleType,
)
from wsap_metrics.contract.wsdl import Contract, Part
from wsap_metrics.schema.derivations import TypeHierarchy

# An item and its path by local names, such as `Order/line`.
Declaration = tuple[str, Particle | ComplexType]
_Heirs = dict[QName, Iterable[QName]]
_Component = TypeVar("_Component", bound=Element | ComplexType | SimpleType | Group)


def within(name: str, component: Particle | ComplexType) -> list[Declaration]:
    """A global component and all that is declared inside it."""
    found = [(name, component)]
    for path, item in found:
        if isinstance(item, Element):
            if isinstance(item.type, ComplexType):
                found.append((path, item.type))
        elif isinstance(item, Group):
            for particle in item.particles:
                inner_path = f"{path}/{particle.name.local}" if isinstance(particle, Element) else path
                found.append((inner_path, particle))
        elif isinstance(item, ComplexType) and item.content:
            found.append((path, item.content))
    return found


def declarations(schema: Schema) -> Iterator[Declaration]:
    for name, definition in schema.types.items():
        if isinstance(definition, ComplexType):
            yield from within(name.local, definition)
    for name, element in schema.elements.items():
        yield from within(name.local, element)
    for name, group in schema.groups.items():
        yield from within(name.local, group)


def reachable(schema: Schema, parts: Iterable[Part]) -> Iterator[Declaration]:
    """The declarations that some parts lead to, each once, with the types and elements that may stand in."""
    types, elements, groups = dict(schema.types), dict(schema.elements), dict(schema.groups)
    pending: list[Declaration] = []
    hierarchy = TypeHierarchy(schema)
    # Each entry is taken out once it has been followed.
    subtypes: _Heirs = dict(hierarchy.direct_subtypes)
    substitutes: _Heirs = dict(hierarchy.direct_members)

    def follow(unvisited: dict[QName, _Component], name: object) -> None:
        if isinstance(name, QName) and name in unvisited:
            found = unvisited.pop(name)
            if not isinstance(found, SimpleType):
                pending.append((name.local, found))

    def follow_all(unvisited: dict[QName, _Component], heirs: _Heirs, name: object) -> None:
        if not isinstance(name, QName) or (name not in unvisited and name not in heirs):
            return
        names = [name]
        for relative in names:
            follow(unvisited, relative)
            names += heirs.pop(relative, ())

    for part in parts:
        follow_all(elements, substitutes, part.element)
        follow_all(types, subtypes, part.type)
    while pending:
        for path, item in within(*pending.pop()):
            yield path, item
            if isinstance(item, Element):
                if item.type is None:
                    follow_all(elements, substitutes, item.name)
                else:
                    follow_all(types, subtypes, item.type)
            elif isinstance(item, ComplexType):
                # A restriction states all of its content again.
                follow(types, item.base if item.derivation == "extension" else None)
                follow_all(types, subtypes, item.array_item)
            elif isinstance(item, GroupRef):
                follow(groups, item.name)


def wrapper_types(contract: Contract) -> set[QName]:
    """The named types that only wrap an operation's parameters or fault, as JAX-WS writes them."""
    elements = contract.schema.elements
    sent = (part.element for message in contract.messages.values() for part in message.parts)
    types = ((name, elements[name].type) for name in sent if name in elements)
    return {
        named
        for name, named in types
        if isinstance(named, QName)
        and named.local.casefold().startswith(name.local.casefold())
        # ASMX also declares an element for each type that an HTTP binding returns.
        and not elements[name].nillable
    }
