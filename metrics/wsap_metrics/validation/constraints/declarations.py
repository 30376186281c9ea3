"""Elements and attributes: their types, default and fixed values, and substitution groups."""

from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract.schema import ANY_TYPE, Attribute, ComplexType, Element
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.content import is_emptiable
from wsap_metrics.schema.values.verdicts import is_spelling_of_xsd11, refuser
from wsap_metrics.validation.problems import Problem, describe, sentence, shortened

_INSTANCE_NAMESPACE = "http://www.w3.org/2001/XMLSchema-instance"


def element_problems(element: Element, components: Components) -> Iterator[Problem]:
    if element.type is not None:
        yield from _value_problems(element, element, components)
    if element.substitution_group is None:
        return
    head = components.schema.elements.get(element.substitution_group)
    if element.place in components.hierarchy.substitution_cycles:
        yield _problem(
            element, "circular", "is in its own substitution group", "Name another head.", "substitutionGroup"
        )
    elif head and components.hierarchy.is_underived(element.type, head.type, head.final):
        if components.hierarchy.is_underived(element.type, head.type):
            mistake, advice = (
                "its type is not derived from that one's",
                f"Derive its type from the type of {head.name.local}.",
            )
        else:
            mistake, advice = (
                "that one is final",
                f"Give it the type of {head.name.local}, or remove `final` there.",
            )
        yield _problem(
            element,
            "substitution",
            f"stands in for {head.name.local}, but {mistake}",
            advice,
            "substitutionGroup",
        )


def attribute_problems(use: Attribute, components: Components) -> Iterator[Problem]:
    declaration = components.attribute(use)
    if declaration is None:
        return
    declared = components.hierarchy.definition(declaration.type)
    if isinstance(declared, ComplexType) or declared == ANY_TYPE:
        if declaration is use:
            yield _problem(
                use,
                "attribute-type",
                "has a complex type",
                "Give it a simple type, or make it an element.",
                "type",
            )
        return
    if declaration is use and use.name.namespace == _INSTANCE_NAMESPACE:
        yield _problem(
            use, "reserved", f"is declared in {_INSTANCE_NAMESPACE}", "Use a namespace of your own.", "name"
        )
    if use.fixed is None and use.default is None:
        return
    yield from _value_problems(use, declaration, components)
    if components.changes_fixed_value(declared, declaration.fixed, use.fixed):
        mistake = f'is fixed at "{shortened(declaration.fixed or "")}" where it is declared, and has another value here'
        yield _problem(
            use, "fixed", mistake, "Remove the value here.", "default" if use.fixed is None else "fixed"
        )


def _value_problems(
    use: Element | Attribute, declaration: Element | Attribute, components: Components
) -> Iterator[Problem]:
    kind, value = ("fixed", use.fixed) if use.default is None else ("default", use.default)
    if value is None:
        return
    declared = components.hierarchy.definition(declaration.type)
    given = f'has {kind}="{shortened(value)}"'
    if datatype := components.datatype(declared):
        if datatype.built_in == "ID":
            problem = _problem(
                use, "default", f"{given}, which an xs:ID cannot have", "Remove the value.", kind
            )
            yield replace(problem, allowed_in_xsd11=True)
        elif refuser(datatype)(value):
            name = f"xs:{datatype.built_in}" if datatype.definition is None else "its type"
            problem = _problem(
                use,
                "default",
                f"{given}, which is no value of {name}",
                "Correct the value, or remove it.",
                kind,
            )
            yield replace(problem, allowed_in_xsd11=is_spelling_of_xsd11(datatype, value))
    elif isinstance(declared, ComplexType):
        effective = components.complex_types.effective(declared)
        content = components.content(effective)
        needs_elements = content is not None and not is_emptiable(content.group)
        if effective.known and not effective.simple_content and (needs_elements or not effective.mixed):
            yield _problem(
                use, "default", f"{given}, but its type does not hold text alone", "Remove the value.", kind
            )


def _problem(
    declaration: Element | Attribute, kind: str, mistake: str, advice: str, attribute: str
) -> Problem:
    place = declaration.place
    return Problem(place, kind, sentence(f"{describe(place)} {mistake}"), advice, attribute=attribute)
