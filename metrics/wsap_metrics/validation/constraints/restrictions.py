"""Whether one content model is a restriction of another, by section 3.9.6 of XML Schema 1.0.

The standard compares the two particle by particle, so it refuses some models that do allow less.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import UNBOUNDED, Element, Group, Particle, QName, Wildcard
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.content import Content, is_emptiable
from wsap_metrics.schema.wildcards import admitted_names, strictness


class ParticleMismatch(Struct, frozen=True):
    place: Place
    # Completes "The type A restricts B, but ...".
    reason: str
    # False if the two particles have nothing to do with each other, so that another may be the match.
    related: bool = True


def content_mismatch(derived: Content, base: Content, components: Components) -> ParticleMismatch | None:
    comparison = _ParticleComparison(components)
    references = (leaf for leaf in (*derived.leaves, *base.leaves) if isinstance(leaf, Element))
    if not (derived.known and base.known and all(map(components.element, references))):
        return None
    new, old = comparison.simplified(derived.group), comparison.simplified(base.group)
    if new is None:
        return None if old is None or is_emptiable(old) else _left_out(old, derived.group.place)
    return _added(new) if old is None else comparison.mismatch(new, old)


class _ParticleComparison:
    def __init__(self, components: Components) -> None:
        self._components = components

    def simplified(self, particle: Particle) -> Particle | None:
        """Drop the groups that make no difference, and write a substitution group as a choice."""
        if particle.max_occurs == 0:
            return None
        if isinstance(particle, Element) and (
            substitutes := self._components.hierarchy.substitutes(particle)
        ):
            options = (
                replace(element, min_occurs=1, max_occurs=1, place=particle.place)
                for element in (particle, *substitutes)
            )
            return Group("choice", tuple(options), particle.min_occurs, particle.max_occurs, particle.place)
        if not isinstance(particle, Group):
            return particle
        children: list[Particle] = []
        for child in filter(None, map(self.simplified, particle.particles)):
            if (
                isinstance(child, Group)
                and child.compositor == particle.compositor
                and _occurs(child) == (1, 1)
            ):
                children += child.particles
            else:
                children.append(child)
        if len(children) == 1 and _occurs(particle) == (1, 1):
            return children[0]
        return replace(particle, particles=tuple(children)) if children else None

    def mismatch(self, new: Particle, old: Particle) -> ParticleMismatch | None:
        if isinstance(old, Wildcard):
            return self._within_wildcard(new, old) or _occurs_mismatch(new, _total_occurs(new), old)
        if isinstance(new, Element) and isinstance(old, Element):
            return self._element_mismatch(new, old)
        if isinstance(new, Element) and isinstance(old, Group):
            return self._group_mismatch(Group(old.compositor, (new,), 1, 1, new.place), old)
        if isinstance(new, Group) and isinstance(old, Group):
            return self._group_mismatch(new, old)
        return ParticleMismatch(new.place, f"has {_name(new)} where the base has {_name(old)}", related=False)

    def _within_wildcard(self, new: Particle, old: Wildcard) -> ParticleMismatch | None:
        if isinstance(new, Group):
            return next(filter(None, (self._within_wildcard(child, old) for child in new.particles)), None)
        elements = self._components.schema.elements
        allowed = admitted_names(old, elements)
        if not isinstance(new, Wildcard):
            return None if allowed.admits(new.name) else _added(new)
        if not admitted_names(new, elements).is_subset(allowed):
            return ParticleMismatch(new.place, "its xs:any allows other namespaces")
        if strictness(new.process_contents) < strictness(old.process_contents):
            return ParticleMismatch(
                new.place, f"its xs:any is {new.process_contents}, where the base's is {old.process_contents}"
            )
        return None

    def _element_mismatch(self, new_use: Element, old_use: Element) -> ParticleMismatch | None:
        if new_use.name.local != old_use.name.local:
            return _added(new_use)
        if new_use.name != old_use.name:
            reason = f"has {_name(new_use, old_use)} where the base has {_name(old_use, new_use)}"
            return ParticleMismatch(new_use.place, reason, related=False)
        if mismatch := _occurs_mismatch(new_use, _occurs(new_use), old_use):
            return mismatch
        components = self._components
        new, old = components.element(new_use) or new_use, components.element(old_use) or old_use
        if new.nillable and not old.nillable:
            change = "is nillable, which it is not there"
        elif components.changes_fixed_value(old.type, old.fixed, new.fixed):
            change = f'is not fixed at "{old.fixed}", as it is there'
        elif not new.block >= old.block:
            change = "blocks less than it does there"
        elif not _constraint_names(new) <= _constraint_names(old):
            change = "has identity constraints that it lacks there"
        elif components.hierarchy.is_underived(new.type, old.type, ("extension",)):
            change = "has a type that is no restriction of its type there"
        else:
            return None
        return ParticleMismatch(new_use.place, f"{_name(new_use)} {change}")

    def _group_mismatch(self, new: Group, old: Group) -> ParticleMismatch | None:
        low, high = _occurs(new)
        if old.compositor == new.compositor == "choice" and old.place == old.particles[0].place:
            # The members of a substitution group have no order.
            mismatch = self._in_any_order(new, old)
        elif new.compositor == old.compositor:
            mismatch = self._in_order(new, old)
        elif new.compositor == "sequence" and old.compositor == "all":
            mismatch = self._in_any_order(new, old)
        elif new.compositor == "sequence" and old.compositor == "choice":
            mismatch = self._in_any_order(new, old)
            low, high = low * len(new.particles), high * len(new.particles)
        else:
            return ParticleMismatch(
                new.place, f"has {_name(new)} where the base has {_name(old)}", related=False
            )
        return mismatch or _occurs_mismatch(new, (low, high), old)

    def _in_order(self, new: Group, old: Group) -> ParticleMismatch | None:
        """Each particle must match a later one of the base than the last did."""
        may_skip_any = old.compositor == "choice"
        remaining: Iterator[Particle] = iter(old.particles)
        for particle in new.particles:
            nearest: ParticleMismatch | None = None
            for candidate in remaining:
                mismatch = self.mismatch(particle, candidate)
                if mismatch is None:
                    break
                if mismatch.related:
                    nearest = nearest or mismatch
                if not may_skip_any and not is_emptiable(candidate):
                    return nearest or ParticleMismatch(
                        particle.place,
                        f"has {_name(particle, candidate)} where the base requires {_name(candidate, particle)}",
                        related=False,
                    )
            else:
                return nearest or _added(particle)
        required = (candidate for candidate in remaining if not may_skip_any and not is_emptiable(candidate))
        return next((_left_out(candidate, new.place) for candidate in required), None)

    def _in_any_order(self, new: Group, old: Group) -> ParticleMismatch | None:
        """A sequence may pick from a choice at will, and must take each member of an xs:all at most once."""
        by_name: dict[QName, list[Particle]] = {}
        others: list[Particle] = []
        for candidate in old.particles:
            (by_name.setdefault(candidate.name, []) if isinstance(candidate, Element) else others).append(
                candidate
            )
        for particle in new.particles:
            namesakes: Sequence[Particle] = ()
            if isinstance(particle, Element):
                namesakes = (
                    by_name.pop(particle.name, ())
                    if old.compositor == "all"
                    else by_name.get(particle.name, ())
                )
            mismatches = [self.mismatch(particle, candidate) for candidate in (*namesakes, *others)]
            if None not in mismatches:
                return next((found for found in mismatches if found and found.related), _added(particle))
        unused = (
            candidate for namesakes in by_name.values() for candidate in namesakes if old.compositor == "all"
        )
        return next(
            (_left_out(candidate, new.place) for candidate in unused if not is_emptiable(candidate)), None
        )


def _constraint_names(element: Element) -> set[QName]:
    return {constraint.name for constraint in element.identity_constraints}


def _occurs(particle: Particle) -> tuple[int, int]:
    return particle.min_occurs, particle.max_occurs


def _total_occurs(particle: Particle) -> tuple[int, int]:
    """The fewest and the most elements that a particle can match."""
    if not isinstance(particle, Group):
        return _occurs(particle)
    lows, highs = zip(*map(_total_occurs, particle.particles), strict=True)
    low, high = (min(lows), max(highs)) if particle.compositor == "choice" else (sum(lows), sum(highs))
    return particle.min_occurs * low, particle.max_occurs * high


def _occurs_mismatch(new: Particle, occurs: tuple[int, int], old: Particle) -> ParticleMismatch | None:
    low, high = occurs[0], min(occurs[1], UNBOUNDED)
    if old.min_occurs <= low and high <= old.max_occurs:
        return None
    return ParticleMismatch(
        new.place, f"allows {_name(new)} {_times(low, high)}, and the base only {_times(*_occurs(old))}"
    )


def _times(low: int, high: int) -> str:
    if high == UNBOUNDED:
        return f"{low} or more times"
    if low == high:
        return "once" if low == 1 else f"{low} times"
    return f"{low} to {high} times"


def _added(particle: Particle) -> ParticleMismatch:
    return ParticleMismatch(
        particle.place, f"has {_name(particle)} where the base does not allow it", related=False
    )


def _left_out(particle: Particle, place: Place) -> ParticleMismatch:
    return ParticleMismatch(place, f"leaves out {_name(particle)}, which the base requires")


def _name(particle: Particle, beside: Particle | None = None) -> str:
    """With its namespace, if it would otherwise read the same as the particle `beside` it."""
    if isinstance(particle, Group):
        return f"an xs:{particle.compositor}"
    if isinstance(particle, Wildcard):
        return "xs:any"
    namespace, local = particle.name
    if isinstance(beside, Element) and beside.name.local == local:
        return f"the element {local} in {namespace or 'no namespace'}"
    return f"the element {local}"
