"""The walk over all that one schema document defines, at any depth."""

from collections.abc import Iterator
from typing import Any

from wsap_metrics.contract.schema import (
    Attribute,
    Attributes,
    ComplexType,
    Element,
    Group,
    QName,
    SchemaDocument,
    SimpleType,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.components import Components
from wsap_metrics.validation.constraints.complex_types import attribute_set_problems, complex_type_problems
from wsap_metrics.validation.constraints.content_models import all_group_problems
from wsap_metrics.validation.constraints.declarations import attribute_problems, element_problems
from wsap_metrics.validation.constraints.simple_types import simple_type_problems
from wsap_metrics.validation.problems import Problem, describe, sentence


def definition_problems(
    document: SchemaDocument, components: Components, malformed: set[Place]
) -> Iterator[Problem]:
    pending: list[Any] = []
    tables = components.schema.by_kind()
    for component in document.components:
        # The contract's own copy has what it takes from a redefined original, or from the head of its group.
        final, written = tables[component.kind][component.name], component.definition
        is_same = final is written or component.redefines or final.place == written.place
        pending.append(final if is_same else written)
        if component.kind in ("group", "attributeGroup"):
            yield from _named_group_problems(pending[-1], components)
    for definition in pending:
        # This is quicker than `isinstance`, for the many that are of none of these kinds.
        form = type(definition)
        if form is ComplexType:
            yield from complex_type_problems(definition, components, malformed)
            pending += (definition.content, *definition.attributes.members)
            if definition.text:
                pending += definition.text.bases
        elif form is Group:
            # Most particles are elements with a named type and no value, which leave nothing to check.
            inner = [
                particle
                for particle in definition.particles
                if type(particle) is not Element
                or type(particle.type) is not QName
                or particle.default is not None
                or particle.fixed is not None
            ]
            if inner or definition.compositor == "all":
                yield from all_group_problems(definition, components)
                pending += inner
        elif form is Element:
            if (
                definition.substitution_group
                or definition.default is not None
                or definition.fixed is not None
            ):
                yield from element_problems(definition, components)
            pending.append(definition.type)
        elif form is SimpleType:
            yield from simple_type_problems(definition, components)
            pending += definition.bases
        elif form is Attribute:
            yield from attribute_problems(definition, components)
            pending.append(definition.type)
        elif form is Attributes:
            pending += definition.members


def _named_group_problems(group: Group | Attributes, components: Components) -> Iterator[Problem]:
    """Toolkits judge a group's content only where a type uses it, and so does wsap."""
    if isinstance(group, Group):
        components.contents.groups(group)
        is_circular = group.place in components.contents.groups.cycles
    else:
        attributes = components.complex_types.own_attributes(group)
        yield from attribute_set_problems(attributes, components)
        is_circular = group.place in attributes.cycles
    if group.place and is_circular:
        message = sentence(f"{describe(group.place)} contains itself")
        advice = "Remove the reference that leads back to it."
        yield Problem(
            group.place, "circular", message, advice, allowed_in_xsd11=isinstance(group, Attributes)
        )
