"""A contract's schema components with all that they inherit or refer to filled in.

What is undefined, circular or from a namespace that toolkits know by heart is unknown. The checks say nothing
that an unknown part could overturn.
"""

import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    ANY_SIMPLE_TYPE,
    ANY_TYPE,
    Attribute,
    Attributes,
    ComplexType,
    Element,
    Group,
    GroupRef,
    Particle,
    QName,
    Schema,
    SimpleType,
    Wildcard,
)
from wsap_metrics.schema.memo import MAX_DEPTH, Memo
from wsap_metrics.schema.values import datatypes
from wsap_metrics.schema.values.built_ins import BUILT_IN_BASES, BUILT_IN_TYPES
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.verdicts import differ
from wsap_metrics.validation.wildcards import EVERY_NAMESPACE, NamespaceSet

# A definition, or the name of a built-in type.
Type = ComplexType | SimpleType | QName
# Groups that each use the one before twice would otherwise expand without bound.
MAX_GROUP_LEAVES = 10_000


class Content(NamedTuple):
    """A content model with its named groups put in. A GroupRef that is left in it is unknown."""

    group: Group | GroupRef
    leaves: Sequence[Element | Wildcard | GroupRef]
    # Whether it is one flat group of elements, as most are.
    plain: bool = False

    @property
    def known(self) -> bool:
        return not any(isinstance(leaf, GroupRef) for leaf in self.leaves)


class AttributeSet(NamedTuple):
    uses: Mapping[QName, Attribute]
    # The namespaces that xs:anyAttribute lets in.
    wildcard: NamespaceSet | None = None
    known: bool = True
    # The pairs of attributes that have one name.
    clashes: Sequence[tuple[Attribute, Attribute]] = ()


class Structure(NamedTuple):
    """What a complex type allows, with what it inherits."""

    # None if it has no child elements.
    content: Content | None
    mixed: bool
    simple_content: bool
    # The type of its simple content, if that is known.
    text: Datatype | None
    attributes: AttributeSet
    # Whether all its bases are known.
    known: bool = True


_NO_ATTRIBUTES = AttributeSet({})
_UNKNOWN_BASE = Structure(None, False, False, None, AttributeSet({}, known=False), known=False)
# Its content, a wildcard, is left out: the checks treat xs:anyType as a case of its own.
_ANY_TYPE = Structure(None, True, False, None, AttributeSet({}, EVERY_NAMESPACE))


class Components:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        # Bound methods would make a cycle, and keep the whole contract in memory until Python's collector ran.
        weak_self = weakref.proxy(self)
        self.datatypes = Memo(partial(Components._build_datatype, weak_self))
        self.contents = Memo(partial(Components._build_content, weak_self))
        self.attribute_sets = Memo(partial(Components._build_attribute_set, weak_self))
        self.structures = Memo(partial(Components._build_structure, weak_self))
        self.heads = Memo(partial(Components._build_heads, weak_self))

    def type(self, reference: Type | None) -> Type | None:
        if not isinstance(reference, QName):
            return reference
        if reference.namespace == ns.XSD:
            return reference if reference.local in BUILT_IN_TYPES else None
        return self.schema.types.get(reference)

    def datatype(self, reference: Type | None) -> Datatype | None:
        """A simple type, or the simple content of a complex one."""
        found = self.type(reference)
        if isinstance(found, SimpleType):
            return self.datatypes(found)
        if isinstance(found, ComplexType):
            structure = self.structures(found)
            return structure and structure.text
        return datatypes.built_in(found.local) if found and found != ANY_TYPE else None

    def base_structure(self, complex_type: ComplexType) -> Structure:
        base = self.type(complex_type.base or ANY_TYPE)
        if isinstance(base, ComplexType):
            return self.structures(base) or _UNKNOWN_BASE
        if base is None:
            return _UNKNOWN_BASE
        return (
            _ANY_TYPE
            if base == ANY_TYPE
            else Structure(None, False, True, self.datatype(base), _NO_ATTRIBUTES)
        )

    def own_content(self, complex_type: ComplexType) -> Content | None:
        """What the type itself declares. None if that is empty."""
        particle = complex_type.content
        if particle is None or particle.max_occurs == 0:
            return None
        if isinstance(particle, Group) and not particle.particles:
            needs_a_choice = particle.compositor == "choice" and particle.min_occurs > 0
            return Content(particle, ()) if needs_a_choice else None
        return self._expanded(particle)

    def own_attributes(self, attributes: Attributes) -> AttributeSet:
        if not attributes.members and not attributes.wildcard:
            return _NO_ATTRIBUTES
        return self._build_attribute_set(attributes)

    def element(self, particle: Element) -> Element | None:
        """The declaration that a particle is, or refers to."""
        return self.schema.elements.get(particle.name) if particle.type is None else particle

    def attribute(self, use: Attribute) -> Attribute | None:
        return self.schema.attributes.get(use.name) if use.type is None else use

    @cached_property
    def uses_ids(self) -> bool:
        return any(("type", QName(ns.XSD, "ID")) in document.references for document in self.schema.documents)

    @cached_property
    def members(self) -> dict[QName, list[Element]]:
        """For the head of each substitution group, all the elements beneath it."""
        members: dict[QName, list[Element]] = {}
        for element in self.schema.elements.values():
            if element.substitution_group:
                for head in self.heads(element) or ():
                    members.setdefault(head.name, []).append(element)
        return members

    def substitutes(self, particle: Element) -> list[Element]:
        """The elements that may stand in for a particle, apart from its own."""
        head = self.element(particle)
        if particle.type is not None or head is None or "substitution" in head.block:
            return []
        head_type = self.type(head.type)
        blocked = head.block | head_type.block if isinstance(head_type, ComplexType) else head.block
        return [
            member
            for member in self.members.get(head.name, ())
            if not member.abstract and not (blocked and self.is_underived(member.type, head.type, blocked))
        ]

    def is_underived(self, derived: Type | None, base: Type | None, forbidden: Collection[str] = ()) -> bool:
        """Whether one type is surely not another, nor derived from it in a way that is not forbidden."""
        goals = list(self._with_members(base))
        if None in goals:
            return False
        # A redefined type is a copy, so a definition is known by its place.
        wanted = {goal if isinstance(goal, QName) else goal.place for goal in goals if goal}
        step = self.type(derived)
        for _ in range(MAX_DEPTH):
            if step is None or (step if isinstance(step, QName) else step.place) in wanted:
                return False
            method, next_step = self._derivation(step)
            if step == ANY_TYPE or method in forbidden:
                return True
            step = self.type(next_step)
        return False

    def changes_fixed_value(self, declared: Type | None, old: str | None, new: str | None) -> bool:
        if old is None or new is None:
            return old is not None
        return differ(self.datatype(declared) or datatypes.ANY_VALUE, old, new)

    def _with_members(self, reference: Type | None) -> Iterator[Type | None]:
        """A type and, for a union, its members: each of those counts as derived from it."""
        found = self.type(reference)
        yield found
        if isinstance(found, SimpleType):
            datatype = self.datatypes(found)
            if datatype is None:
                yield None
            pending = [datatype] if datatype and datatype.variety == "union" else []
            seen: set[int] = set()
            for union in pending:
                for member in union.members:
                    yield member.as_type
                    if member.variety == "union" and id(member) not in seen:
                        seen.add(id(member))
                        pending.append(member)

    @staticmethod
    def _derivation(derived: Type) -> tuple[str, Type]:
        if isinstance(derived, ComplexType):
            return derived.derivation or "restriction", derived.base or ANY_TYPE
        if isinstance(derived, SimpleType):
            return "restriction", derived.bases[0] if derived.variety == "restriction" else ANY_SIMPLE_TYPE
        return "restriction", QName(ns.XSD, BUILT_IN_BASES.get(derived.local, "anyType"))

    def _build_heads(self, element: Element) -> tuple[Element, ...]:
        head = self.schema.elements.get(element.substitution_group) if element.substitution_group else None
        return (head, *(self.heads(head) or ())) if head else ()

    def _build_datatype(self, definition: SimpleType) -> Datatype | None:
        bases = [self.datatype(base) for base in definition.bases]
        known = tuple(filter(None, bases))
        if len(known) < len(bases):
            return None
        if definition.variety == "restriction":
            return known[0].restricted(definition)
        return datatypes.combined(definition, known)

    def _expanded(self, particle: Group | GroupRef) -> Content | None:
        if isinstance(particle, Group):
            if set(map(type, particle.particles)) == {Element}:
                return Content(particle, particle.particles, plain=True)  # type: ignore[arg-type]
            return self.contents(particle)
        definition = self.schema.groups.get(particle.name)
        content = definition and self.contents(definition)
        if content is None or len(content.leaves) > MAX_GROUP_LEAVES or not content.known:
            return Content(particle, (particle,))
        group = content.group._replace(
            min_occurs=particle.min_occurs, max_occurs=particle.max_occurs, place=particle.place
        )
        return Content(group, content.leaves)

    def _build_content(self, group: Group) -> Content:
        particles: list[Particle] = []
        leaves: list[Element | Wildcard | GroupRef] = []
        for particle in group.particles:
            if isinstance(particle, (Element, Wildcard)):
                particles.append(particle)
                leaves.append(particle)
            else:
                content = self._expanded(particle) or unknown_content(particle)
                particles.append(content.group)
                leaves += content.leaves
        return Content(group._replace(particles=tuple(particles)), leaves)

    def _build_attribute_set(self, attributes: Attributes) -> AttributeSet:
        uses: dict[QName, Attribute] = {}
        clashes = []
        wildcard = attributes.wildcard and NamespaceSet(*attributes.wildcard.constraint)
        known = True
        for member in attributes.members:
            added: Collection[Attribute] = ()
            if isinstance(member, Attribute):
                added = (member,)
            elif (definition := self.schema.attribute_groups.get(member)) and (
                group := self.attribute_sets(definition)
            ):
                added, known = group.uses.values(), known and group.known
                if group.wildcard:
                    wildcard = wildcard.intersection(group.wildcard) if wildcard else group.wildcard
            else:
                known = False
            for use in added:
                first = uses.setdefault(use.name, use)
                if first.use == "prohibited":
                    uses[use.name] = use
                elif first is not use and use.use != "prohibited":
                    clashes.append((first, use))
        return AttributeSet(uses, wildcard, known, clashes)

    def _build_structure(self, complex_type: ComplexType) -> Structure:
        content, attributes = self.own_content(complex_type), self.own_attributes(complex_type.attributes)
        mixed, simple = complex_type.mixed, complex_type.simple_content
        if complex_type.base is None:
            return Structure(content, mixed, simple, None, attributes, known=complex_type.derivation is None)
        base = self.base_structure(complex_type)
        text, wildcard = base.text, attributes.wildcard
        if complex_type.derivation == "extension":
            if content is None and not mixed:
                mixed, simple = base.mixed, simple or base.simple_content
            content = _followed_by(base.content, content)
            if base.attributes.wildcard:
                wildcard = wildcard.union(base.attributes.wildcard) if wildcard else base.attributes.wildcard
            allowed = {name: use for name, use in attributes.uses.items() if use.use != "prohibited"}
        else:
            text = self.datatype(complex_type.text)
            allowed = dict(attributes.uses)
        uses = {**base.attributes.uses, **allowed} if allowed else base.attributes.uses
        inherited = AttributeSet(
            uses, wildcard, attributes.known and base.attributes.known, attributes.clashes
        )
        return Structure(content, mixed, simple, text if simple else None, inherited, base.known)


def unknown_content(particle: Group | GroupRef) -> Content:
    unknown = GroupRef(ANY_TYPE, 1, 1, particle.place)
    return Content(unknown, (unknown,))


def _followed_by(first: Content | None, second: Content | None) -> Content | None:
    if first is None or second is None:
        return first or second
    group = Group("sequence", (first.group, second.group), 1, 1, second.group.place)
    return Content(group, [*first.leaves, *second.leaves], first.plain and second.plain)


def is_emptiable(particle: Particle) -> bool:
    """Whether a particle of an expanded content model may match nothing. An unknown one may."""
    if particle.min_occurs == 0 or isinstance(particle, GroupRef):
        return True
    if not isinstance(particle, Group):
        return False
    if particle.compositor == "choice" and particle.particles:
        return any(map(is_emptiable, particle.particles))
    return all(map(is_emptiable, particle.particles))
