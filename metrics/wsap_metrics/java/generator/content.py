"""Which particles of a content model become properties."""

from __future__ import annotations

from itertools import islice

from wsap_metrics.contract.schema import (
    Element,
    Group,
    GroupRef,
    Particle,
    Schema,
    Wildcard,
)
from wsap_metrics.java.generator.names import member_names

_NAMES_IN_A_LABEL = 3


def property_particles(schema: Schema, content: Particle) -> list[tuple[Particle, bool]] | None:
    """Each element, wildcard and repeated group, and whether a group around it makes it optional.

    None if a named group comes twice, since its elements would then need two properties of one name.
    """
    found: list[tuple[Particle, bool]] = []
    expanded = set()
    pending = [(iter((content,)), False)]
    while pending:
        particles, optional = pending[-1]
        for particle in particles:
            if not particle.max_occurs:
                continue
            if isinstance(particle, (Element, Wildcard)) or particle.max_occurs > 1:
                found.append((particle, optional))
                continue
            if isinstance(particle, Group):
                group = particle
            elif particle.name in expanded:
                return None
            elif named := schema.groups.get(particle.name):
                expanded.add(particle.name)
                group = named
            else:
                continue
            skippable = optional or particle.min_occurs == 0 or group.compositor == "choice"
            pending.append((iter(group.particles), skippable))
            break
        else:
            pending.pop()
    return found


def label(particle: Particle) -> str:
    """The XML name that a particle's property is named after, such as `cashOrCard` for a choice."""
    if isinstance(particle, (Element, GroupRef)):
        return particle.name.local
    if not isinstance(particle, Group):
        return "any"
    names: list[str] = []
    pending: list[tuple[Particle, str]] = [(particle, "")]
    while pending and len(names) < 2 * _NAMES_IN_A_LABEL:
        member, joint = pending.pop()
        if isinstance(member, Group):
            joint = "Or" if member.compositor == "choice" else "And"
            pending.extend((child, joint) for child in reversed(member.particles))
        else:
            names += joint, member_names(label(member))[0]
    return "".join(islice(names, 1, None))
