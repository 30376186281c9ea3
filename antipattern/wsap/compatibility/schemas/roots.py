"""The global declarations from which the comparison starts, where there are no messages to start from."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from wsap.compatibility.calls.surfaces import ContractSurface
from wsap_metrics.contract.schema import (
    Attribute,
    Attributes,
    ComplexType,
    Element,
    Group,
    GroupRef,
    QName,
    ReferenceKind,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract, Part
from wsap_metrics.schema.declarations import reachable


class GlobalName(NamedTuple):
    kind: ReferenceKind
    name: QName


# The place where each is declared.
Declarations = dict[GlobalName, Place]


def declared_in(contract: Contract) -> Declarations:
    """Every global declaration of a contract's schemas."""
    declared: Declarations = {}
    for document in contract.schema.documents:
        for component in document.components:
            declared.setdefault(GlobalName(component.kind, component.name), component.place)
    return declared


def roots_of(schema: Contract) -> Declarations:
    """Its global elements. A schema that has none of its own is a library, and offers its definitions too."""
    declared = declared_in(schema)
    with_elements = {name.namespace for name in schema.schema.elements}
    is_library = schema.root.namespace not in with_elements
    return {
        root: place
        for root, place in declared.items()
        if root.kind == "element" or (is_library and root.name.namespace not in with_elements)
    }


def elements_sent(surface: ContractSurface) -> Iterator[Element]:
    """The global elements that its messages reach."""
    schema = surface.contract.schema
    for _, item in reachable(schema, _parts(surface)):
        if isinstance(item, Element) and schema.elements.get(item.name) is item:
            yield item


def _parts(surface: ContractSurface) -> Iterator[Part]:
    for _, _, call in surface.calls:
        for message in filter(None, (call.request, call.response, call.faults)):
            elements = [*message.body, *message.headers, *message.attachments]
            for element in elements:
                if element.type is None:
                    yield Part("", element.name, None, element.place)
                elif isinstance(element.type, QName):
                    yield Part("", None, element.type, element.place)
                elif isinstance(element.type, ComplexType) and isinstance(element.type.content, Group):
                    # An RPC wrapper.
                    elements += (part for part in element.type.content.particles if isinstance(part, Element))


def as_element(root: GlobalName, place: Place) -> Element:
    """A reference to an element, or a made-up element that holds a definition and nothing else."""
    kind, name = root
    if kind in ("element", "type"):
        return Element(name, name if kind == "type" else None, 1, 1, False, place)
    holder = ComplexType(name._replace(local=f"{name.local} ({kind})"), None, Attributes(), place)
    if kind == "group":
        holder = replace(holder, content=GroupRef(name, 1, 1, place))
    else:
        member = Attribute(name, None, "optional", None, None, place) if kind == "attribute" else name
        holder = replace(holder, attributes=Attributes((member,)))
    return Element(name, holder, 1, 1, False, place)
