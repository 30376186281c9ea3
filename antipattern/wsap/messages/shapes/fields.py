"""From the declarations of elements and attributes, and references to them, to fields."""

from wsap.messages.names import parsed
from wsap.messages.shapes.model import Field, Owner, label_of
from wsap_metrics.contract.schema import Attribute, Element, Schema
from wsap_metrics.contract.source import Place


def element_field(schema: Schema, use: Element, owner: str) -> Field:
    """`owner` is the label of the type or group that holds the element."""
    declaration = schema.elements.get(use.name, use) if use.type is None else use
    field = _field(use, declaration, f"{owner}/{use.name.local}", label_of(use.name))
    field.nillable, field.abstract, field.block = (
        declaration.nillable,
        declaration.abstract,
        declaration.block,
    )
    field.constraints = _constraints(declaration)
    return field


def _field(
    use: Element | Attribute, declaration: Element | Attribute, label: str, global_label: str
) -> Field:
    """A use that has no type refers to a global declaration. Otherwise it is its own declaration."""
    return Field(
        name=use.name,
        type=declaration.type,
        label=label,
        place=use.place,
        declaration=Owner(global_label if use.type is None else label, declaration.place),
        default=declaration.default,
        fixed=declaration.fixed,
    )


def _constraints(element: Element) -> frozenset[str]:
    if not (element.identity_constraints or element.xsd11):
        return frozenset()
    return assertions(element.xsd11) | {
        f"{constraint.kind} of {constraint.selector} by {', '.join(constraint.fields)}"
        for constraint in element.identity_constraints
    }


def assertions(places: tuple[Place, ...]) -> frozenset[str]:
    """The constructs of XML Schema 1.1, each as its kind and the values of its attributes."""
    nodes = (place.node for place in places)
    return frozenset(" ".join([parsed(node.tag).local, *sorted(node.values())]) for node in nodes)


def attribute_field(schema: Schema, use: Attribute, owner: str) -> Field:
    declaration = schema.attributes.get(use.name, use) if use.type is None else use
    field = _field(use, declaration, f"{owner}/@{use.name.local}", f"@{label_of(use.name)}")
    field.is_attribute, field.required = True, use.use == "required"
    # A reference to an attribute may state a value of its own.
    if use.default is not None:
        field.default = use.default
    if use.fixed is not None:
        field.fixed = use.fixed
    return field
