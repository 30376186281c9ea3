"""Walking a schema's declarations, anonymous ones included, without following references."""

from collections.abc import Iterator

from wsap_metrics.contract import Contract
from wsap_metrics.schema import ComplexType, Element, Group, GroupRef, Particle, QName, Schema, Wildcard

# An element, type, wildcard or reference to a group, and its path by local names, such as `Order/line`.
Declaration = tuple[str, Element | ComplexType | Wildcard | GroupRef]


def within(name: str, component: Particle | ComplexType) -> Iterator[Declaration]:
    """A global component and all that is declared inside it."""
    pending = [(name, component)]
    while pending:
        path, item = pending.pop()
        if isinstance(item, Group):
            pending += [
                (f"{path}/{each.name.local}" if isinstance(each, Element) else path, each)
                for each in item.particles
            ]
            continue
        yield path, item
        if isinstance(item, Element):
            if isinstance(item.type, ComplexType):
                pending.append((path, item.type))
        elif isinstance(item, ComplexType) and item.content:
            pending.append((path, item.content))


def declarations(schema: Schema) -> Iterator[Declaration]:
    for name, definition in schema.types.items():
        if isinstance(definition, ComplexType):
            yield from within(name.local, definition)
    for name, element in schema.elements.items():
        yield from within(name.local, element)
    for name, group in schema.groups.items():
        yield from within(name.local, group)


def wrapper_types(contract: Contract) -> set[QName]:
    """The named types that only wrap an operation's parameters or fault, as JAX-WS writes them."""
    elements = contract.schema.elements
    sent = (part.element for message in contract.messages.values() for part in message.parts)
    types = ((name, elements[name].type) for name in sent if name in elements)
    return {
        named
        for name, named in types
        if isinstance(named, QName)
        and named.local.casefold().removesuffix("type") == name.local.casefold()
        # ASMX also declares an element for each type that an HTTP binding returns.
        and not elements[name].nillable
    }
