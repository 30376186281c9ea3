"""Content models, with the named groups that they refer to put in."""

import weakref
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import (
    ANY_TYPE,
    ComplexType,
    Compositor,
    Element,
    Group,
    GroupRef,
    Particle,
    Schema,
    Wildcard,
)
from wsap_metrics.schema.memo import Memo

# Groups that each use the one before twice would otherwise expand without bound.
MAX_GROUP_LEAVES = 10_000


def own_particle(complex_type: ComplexType) -> Group | GroupRef | None:
    """The content model that a type states itself. None if that is empty."""
    particle = complex_type.content
    if particle is None or particle.max_occurs == 0:
        return None
    if isinstance(particle, Group) and not particle.particles:
        needs_a_choice = particle.compositor == "choice" and particle.min_occurs > 0
        return particle if needs_a_choice else None
    return particle


def is_all_group(schema: Schema, particle: Group | GroupRef) -> bool:
    group = schema.groups.get(particle.name) if isinstance(particle, GroupRef) else particle
    return group is not None and group.compositor == "all"


def leaves(schema: Schema, content: Particle | None) -> Iterator[Element | Wildcard]:
    """The elements and wildcards of a content model, in order, with each named group expanded once."""
    pending = [content]
    expanded = set()
    while pending:
        particle = pending.pop()
        if isinstance(particle, Group):
            pending.extend(reversed(particle.particles))
        elif isinstance(particle, GroupRef):
            if particle.name not in expanded:
                expanded.add(particle.name)
                pending.append(schema.groups.get(particle.name))
        elif particle is not None:
            yield particle


def is_emptiable(particle: Particle) -> bool:
    """Whether a particle of an expanded content model may match nothing. An unknown one may."""
    if particle.min_occurs == 0 or isinstance(particle, GroupRef):
        return True
    if not isinstance(particle, Group):
        return False
    if particle.compositor == "choice" and particle.particles:
        return any(map(is_emptiable, particle.particles))
    return all(map(is_emptiable, particle.particles))


class Content(Struct, frozen=True):
    """A content model with its named groups put in. A GroupRef that is left in it is unknown."""

    group: Group | GroupRef
    leaves: Sequence[Element | Wildcard | GroupRef]
    # Whether it is made of flat groups of elements, as most are.
    plain: bool = False

    @property
    def known(self) -> bool:
        return not any(isinstance(leaf, GroupRef) for leaf in self.leaves)


class ContentExpander:
    """A group that is undefined, circular, too deep or too large is unknown."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # A bound method would make a cycle, and keep the whole contract in memory until Python's collector ran.
        self.groups = Memo(partial(ContentExpander._expand_group, weakref.proxy(self)))

    def joined(self, particles: Sequence[Group | GroupRef], compositor: Compositor) -> Content | None:
        """The content of an `EffectiveType`. None if it has no child elements."""
        parts = [self.expanded(particle) for particle in particles]
        if len(parts) < 2:
            return parts[0] if parts else None
        group = Group(compositor, tuple(part.group for part in parts), 1, 1, parts[-1].group.place)
        all_leaves = [leaf for part in parts for leaf in part.leaves]
        return Content(group, all_leaves, all(part.plain for part in parts))

    def expanded(self, particle: Group | GroupRef) -> Content:
        if isinstance(particle, Group):
            if set(map(type, particle.particles)) == {Element}:
                return Content(particle, particle.particles, plain=True)  # type: ignore[arg-type]
            unknown = GroupRef(ANY_TYPE, 1, 1, particle.place)
            return self.groups(particle) or Content(unknown, (unknown,))
        definition = self._schema.groups.get(particle.name)
        content = self.groups(definition) if definition else None
        if content is None or len(content.leaves) > MAX_GROUP_LEAVES or not content.known:
            return Content(particle, (particle,))
        group = replace(
            content.group,
            min_occurs=particle.min_occurs,
            max_occurs=particle.max_occurs,
            place=particle.place,
        )
        return Content(group, content.leaves)

    def _expand_group(self, group: Group) -> Content:
        particles: list[Particle] = []
        found: list[Element | Wildcard | GroupRef] = []
        for particle in group.particles:
            if isinstance(particle, (Element, Wildcard)):
                particles.append(particle)
                found.append(particle)
            else:
                content = self.expanded(particle)
                particles.append(content.group)
                found += content.leaves
        return Content(replace(group, particles=tuple(particles)), found)
