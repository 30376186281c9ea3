"""What a complex type allows, once all that it inherits is filled in.

A base that is undefined, circular or from a namespace that toolkits know by heart is unknown.
"""

import math
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import ANY_TYPE, Attributes, ComplexType, Group, GroupRef, Schema
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.attributes import NO_ATTRIBUTES, AttributeSet, own_attributes
from wsap_metrics.schema.content import is_all_group, own_particle
from wsap_metrics.schema.derivations import Type, TypeHierarchy, first_in_cycle
from wsap_metrics.schema.wildcards import ALL_NAMES, EffectiveWildcard


class EffectiveOpenContent(NamedTuple):
    # "interleave" or "suffix"
    mode: str
    wildcard: EffectiveWildcard


class EffectiveType(Struct, frozen=True):
    # The content models of the types that it extends, then its own. Empty ones are left out.
    particles: tuple[Group | GroupRef, ...] = ()
    # How those are joined. In XSD 1.1, an xs:all that extends an xs:all makes one with it.
    compositor: Literal["sequence", "all"] = "sequence"
    open_content: EffectiveOpenContent | None = None
    mixed: bool = False
    simple_content: bool = False
    # The type of its simple content, if that is known.
    text: Type | None = None
    attributes: AttributeSet = NO_ATTRIBUTES
    # Whether it is or extends xs:anyType, and so begins with a wildcard that `particles` leaves out.
    has_any_content: bool = False
    # Whether all its bases are known, and how many they are.
    known: bool = True
    depth: int = 0


_UNKNOWN = EffectiveType(attributes=AttributeSet({}, known=False), known=False)
_ANY_TYPE = EffectiveType(
    mixed=True, attributes=AttributeSet({}, EffectiveWildcard(ALL_NAMES, "lax", None)), has_any_content=True
)


class ComplexTypes:
    """What comes through more than `max_depth` bases or attribute groups is unknown."""

    def __init__(self, schema: Schema, hierarchy: TypeHierarchy, max_depth: float = math.inf) -> None:
        self._schema, self._hierarchy, self._max_depth = schema, hierarchy, max_depth
        # By identity, since hashing a definition would read all of it. Holding it keeps the identity unique.
        self._effective: dict[int, tuple[ComplexType, EffectiveType]] = {}
        # For each cycle of derivations that has been met, the type that comes first.
        self.cycles: set[Place] = set()

    def effective(self, definition: ComplexType) -> EffectiveType:
        # Bases are resolved first and in a loop, since a chain of them can be longer than the stack.
        chain: dict[int, ComplexType] = {}
        step: Type | None = definition
        while isinstance(step, ComplexType) and id(step) not in self._effective:
            if id(step) in chain:
                cycle = list(chain.values())[list(chain).index(id(step)) :]
                self.cycles.add(first_in_cycle(member.place for member in cycle))
                break
            chain[id(step)] = step
            step = self._hierarchy.definition(step.base)
        for key, unresolved in reversed(chain.items()):
            self._effective[key] = unresolved, self._resolve(unresolved)
        return self._effective[id(definition)][1]

    def inherited(self, definition: ComplexType) -> EffectiveType:
        """What the base allows, for a type that `effective` has been asked about."""
        base = self._hierarchy.definition(definition.base or ANY_TYPE)
        if isinstance(base, ComplexType):
            found = self._effective[id(base)][1] if id(base) in self._effective else _UNKNOWN
            return found if found.depth < self._max_depth else replace(_UNKNOWN, depth=found.depth)
        if base is None:
            return _UNKNOWN
        return _ANY_TYPE if base == ANY_TYPE else EffectiveType(simple_content=True, text=base)

    def own_attributes(self, attributes: Attributes) -> AttributeSet:
        return own_attributes(self._schema, attributes, self._max_depth)

    def _resolve(self, definition: ComplexType) -> EffectiveType:
        particle = own_particle(definition)
        own = EffectiveType(
            particles=(particle,) if particle else (),
            mixed=definition.mixed,
            simple_content=definition.simple_content,
            text=definition.text,
            attributes=self.own_attributes(definition.attributes),
            known=definition.base is not None or definition.derivation is None,
        )
        if definition.base:
            base = self.inherited(definition)
            if definition.derivation == "extension":
                own = self._extended(base, own)
            else:
                attributes = own.attributes.restricting(base.attributes)
                own = replace(own, attributes=attributes, known=base.known, depth=base.depth + 1)
        return self._with_open_content(own, definition) if definition.open_content else own

    def _extended(self, base: EffectiveType, own: EffectiveType) -> EffectiveType:
        adds_content = bool(own.particles) or own.mixed
        is_simple = own.simple_content or (base.simple_content and not adds_content)
        particles = base.particles + own.particles
        is_one_all = len(particles) > 1 and all(is_all_group(self._schema, part) for part in particles)
        return EffectiveType(
            particles=particles,
            compositor="all" if is_one_all else "sequence",
            open_content=base.open_content,
            mixed=own.mixed if adds_content else base.mixed,
            simple_content=is_simple,
            text=base.text if is_simple else None,
            attributes=own.attributes.extending(base.attributes),
            has_any_content=base.has_any_content,
            known=base.known,
            depth=base.depth + 1,
        )

    def _with_open_content(self, effective: EffectiveType, definition: ComplexType) -> EffectiveType:
        """Open content can only add to what an extension inherits, even where its mode is "none"."""
        stated, inherited = definition.open_content, effective.open_content
        if not stated or not stated.wildcard or stated.mode == "none" or effective.simple_content:
            return effective
        if not (effective.particles or effective.mixed or inherited or stated.applies_to_empty):
            return effective
        wildcard = EffectiveWildcard.of(stated.wildcard, self._schema.elements)
        wildcard = wildcard.extending(inherited.wildcard if inherited else None)
        return replace(effective, open_content=EffectiveOpenContent(stated.mode, wildcard))
