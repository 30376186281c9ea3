"""Content models: each child element must match one particle only, and a name must keep one type.

The test for ambiguity is Brüggemann-Klein's. For each group it finds the particles that can come first, and
those that can come next at a point where the group could also have ended. It takes time in proportion to the
model's size, where building an automaton, as libxml2 does, is cubic in a run of optional elements.
"""

from collections.abc import Iterator
from typing import NamedTuple

from wsap_metrics.contract.schema import Element, Group, GroupRef, Particle, QName, Wildcard
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.content import Content, is_all_group
from wsap_metrics.schema.wildcards import NameSet, admitted_names
from wsap_metrics.validation.problems import Problem, describe, position, sentence

Leaf = Element | Wildcard


def content_problems(content: Content, components: Components) -> Iterator[Problem]:
    if content.plain:
        names = {leaf.name for leaf in content.leaves}  # type: ignore[union-attr]
        if len(names) == len(content.leaves) and names.isdisjoint(components.hierarchy.direct_members):
            return
    inconsistent = dict(_inconsistent_elements(content, components))
    yield from inconsistent.values()
    search = _AmbiguitySearch(components)
    search.outline(content.group)
    for earlier, later in search.rivals:
        # Renaming one of two elements mends both problems.
        if not (isinstance(later, Element) and later.name in inconsistent):
            yield _ambiguity(earlier, later)


def _inconsistent_elements(content: Content, components: Components) -> Iterator[tuple[QName, Problem]]:
    first_of: dict[QName, tuple[Element, Element]] = {}
    for leaf in content.leaves:
        if not isinstance(leaf, Element) or leaf.max_occurs == 0 or not (own := components.element(leaf)):
            continue
        for declaration in (own, *components.hierarchy.substitutes(leaf)):
            first_leaf, first = first_of.setdefault(declaration.name, (leaf, declaration))
            if first is declaration:
                continue
            one, other = (
                components.hierarchy.definition(first.type),
                components.hierarchy.definition(declaration.type),
            )
            if one and other and one != other:
                name = declaration.name.local
                where = position(first_leaf.place, leaf.place)
                message = f"The element {name} has another type here than at {where}, in the same content"
                advice = "Give both the same named type, or rename one."
                yield declaration.name, Problem(leaf.place, "inconsistent", message, advice)


class _Leaves:
    """The particles that could match the next element."""

    def __init__(self) -> None:
        self.elements: dict[QName, Element] = {}
        self.wildcards: dict[NameSet, Wildcard] = {}

    def add(self, other: "_Leaves") -> None:
        self.elements.update(other.elements)
        self.wildcards.update(other.wildcards)

    def rivals(self, later: "_Leaves") -> Iterator[tuple[Leaf, Leaf]]:
        """The pairs, one from each set, that can match the same element."""
        for name, element in later.elements.items():
            if name in self.elements:
                yield self.elements[name], element
            for allowed, wildcard in self.wildcards.items():
                if allowed.admits(name) and not allowed.excludes_siblings:
                    yield wildcard, element
        for allowed, wildcard in later.wildcards.items():
            for name, element in reversed(self.elements.items()):
                if allowed.admits(name) and not allowed.excludes_siblings:
                    yield element, wildcard
                    break
            for other_allowed, other in self.wildcards.items():
                if allowed.overlaps(other_allowed):
                    yield other, wildcard


class _ParticleOutline(NamedTuple):
    optional: bool
    first: _Leaves
    # What can go on within the particle, where it could also have ended.
    after_end: _Leaves


class _AmbiguitySearch:
    def __init__(self, components: Components) -> None:
        self._components = components
        self.rivals: list[tuple[Leaf, Leaf]] = []

    def outline(self, particle: Particle) -> _ParticleOutline:
        if particle.max_occurs == 0:
            return _ParticleOutline(True, _Leaves(), _Leaves())
        if not isinstance(particle, Group):
            optional, first, after_end = False, self._matched_by(particle), _Leaves()
        elif particle.compositor == "sequence":
            optional, first, after_end = self._sequence(particle)
        else:
            optional, first, after_end = self._alternatives(particle)
        if particle.max_occurs > 1:
            self.rivals += (pair for pair in after_end.rivals(first) if pair[0] is not pair[1])
            # With a fixed count, it is always known whether another round comes.
            if optional or particle.min_occurs < particle.max_occurs:
                after_end.add(first)
        return _ParticleOutline(optional or particle.min_occurs == 0, first, after_end)

    def _matched_by(self, particle: Element | Wildcard | GroupRef) -> _Leaves:
        """What is unknown is taken to match nothing that another particle could."""
        leaves = _Leaves()
        if isinstance(particle, Wildcard):
            leaves.wildcards[admitted_names(particle, self._components.schema.elements)] = particle
        elif isinstance(particle, Element) and self._components.element(particle) and particle.name.local:
            for element in (particle, *self._components.hierarchy.substitutes(particle)):
                leaves.elements[element.name] = particle
        return leaves

    def _sequence(self, group: Group) -> _ParticleOutline:
        optional, first, after_end = True, _Leaves(), _Leaves()
        for particle in group.particles:
            step = self.outline(particle)
            self.rivals += after_end.rivals(step.first)
            if optional:
                self.rivals += first.rivals(step.first)
                first.add(step.first)
            if not step.optional:
                optional, after_end = False, step.after_end
                continue
            after_end.add(step.after_end)
            if particle is not group.particles[0]:
                after_end.add(step.first)
        return _ParticleOutline(optional, first, after_end)

    def _alternatives(self, group: Group) -> _ParticleOutline:
        """A choice, or an xs:all, whose members are rivals in the same way."""
        first, after_end = _Leaves(), _Leaves()
        branches = [self.outline(particle) for particle in group.particles if particle.max_occurs]
        for branch in branches:
            self.rivals += first.rivals(branch.first)
            first.add(branch.first)
            after_end.add(branch.after_end)
        combine = any if group.compositor == "choice" else all
        return _ParticleOutline(combine(branch.optional for branch in branches), first, after_end)


def _ambiguity(earlier: Leaf, later: Leaf) -> Problem:
    if earlier is later:
        rival = "it at either of two uses of its group"
    else:
        kind = "xs:any" if isinstance(earlier, Wildcard) else f"the element {earlier.name.local}"
        rival = f"this or {kind} at {position(earlier.place, later.place)}"
    message = sentence(
        f"{describe(later.place)} makes the content ambiguous: one element could match {rival}"
    )
    wildcards = isinstance(earlier, Wildcard) + isinstance(later, Wildcard)
    advice = "Rename one, or put a required element between the two."
    if wildcards:
        advice = (
            'Put a required element between the two, or narrow the wildcard, as with namespace="##other".'
        )
    return Problem(later.place, "ambiguous", message, advice, allowed_in_xsd11=wildcards == 1)


def all_group_problems(group: Group, components: Components) -> Iterator[Problem]:
    """xs:all must be the whole of a type's content, and nothing in it may repeat."""
    for particle in group.particles:
        if group.compositor == "all" and isinstance(particle, Element) and particle.max_occurs > 1:
            message = sentence(f"{describe(particle.place)} repeats inside xs:all")
            advice = "Use xs:sequence, or wrap the repeated element in one of its own."
            yield Problem(
                particle.place, "all", message, advice, attribute="maxOccurs", allowed_in_xsd11=True
            )
        elif isinstance(particle, GroupRef) and particle.name in components.schema.groups:
            yield from _group_reference_problems(particle, group, components)


def _group_reference_problems(
    reference: GroupRef, parent: Group, components: Components
) -> Iterator[Problem]:
    """XSD 1.1 lets an xs:all take in another, exactly once. In 1.0, any group in it is a problem of syntax."""
    name, is_all = reference.name.local, is_all_group(components.schema, reference)
    if is_all and parent.compositor != "all":
        message = f"The group {name} is an xs:all, and cannot stand inside xs:{parent.compositor}"
        yield Problem(reference.place, "all", message, "Make it the type's whole content, or a sequence.")
    elif parent.compositor == "all" and not (is_all and reference.min_occurs == reference.max_occurs == 1):
        message = f"The group {name} stands inside xs:all, so it must be an xs:all that occurs once"
        yield Problem(reference.place, "all", message, "Make it one, or use xs:sequence around it.")


def repeated_all_problems(content: Group | GroupRef, components: Components) -> Iterator[Problem]:
    if is_all_group(components.schema, content):
        message = sentence(
            f"{describe(content.place)} has a maxOccurs other than 1, which an xs:all cannot have"
        )
        yield Problem(content.place, "all", message, "Remove maxOccurs.", attribute="maxOccurs")
