"""Which types derive from which, and which elements may stand in for which."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import (
    ANY_SIMPLE_TYPE,
    ANY_TYPE,
    ComplexType,
    Element,
    QName,
    Schema,
    SimpleType,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.memo import MAX_DEPTH
from wsap_metrics.schema.values.built_ins import BUILT_IN_BASES, BUILT_IN_TYPES

# A definition, or the name of one.
Type = ComplexType | SimpleType | QName
# A union with more is unknown, so that a long chain of unions is not walked for each of its uses.
_MOST_UNION_MEMBERS = 1000


class TypeHierarchy:
    """The derivations and substitution groups of one contract."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._substitutes: dict[QName, list[Element]] = {}

    def definition(self, reference: Type | None) -> Type | None:
        """A built-in type stays a name. None if nothing defines the name."""
        if not isinstance(reference, QName):
            return reference
        if reference.namespace == XSD:
            return reference if reference.local in BUILT_IN_TYPES else None
        return self._schema.types.get(reference)

    @cached_property
    def direct_subtypes(self) -> dict[QName, dict[QName, ComplexType]]:
        """For each type of the contract that is a base, the complex types that name it as theirs."""
        subtypes: dict[QName, dict[QName, ComplexType]] = {}
        for name, definition in self._schema.types.items():
            if (
                isinstance(definition, ComplexType)
                and definition.base
                and definition.base in self._schema.types
            ):
                subtypes.setdefault(definition.base, {})[name] = definition
        return subtypes

    def subtypes(self, name: QName | None, block: Collection[str]) -> list[QName]:
        """The complex types that xsi:type may name in an element whose declared type is `name`."""
        family = [name] if name else []
        concrete = []
        for ancestor in family:
            for child, definition in self.direct_subtypes.get(ancestor, {}).items():
                # A type has one base, so only a cycle through the first can lead to one twice.
                if child != name and definition.derivation not in block:
                    family.append(child)
                    if not (definition.abstract or definition.superseded):
                        concrete.append(child)
        return concrete

    def is_underived(self, derived: Type | None, base: Type | None, forbidden: Collection[str] = ()) -> bool:
        """Whether one type is surely not another, nor derived from it in a way that is not forbidden."""
        wanted = set(self._with_members(base))
        if None in wanted:
            return False
        step = self.definition(derived)
        for _ in range(MAX_DEPTH):
            if step is None or _identity(step) in wanted:
                return False
            method, next_step = _derivation(step)
            if step == ANY_TYPE or method in forbidden:
                return True
            step = self.definition(next_step)
        return False

    def _with_members(self, reference: Type | None) -> Iterator[QName | Place | None]:
        """A type and, for a union, its members: each of those counts as derived from it. None is unknown."""
        # Each type, and whether it counts. The base of a restricted union only leads to the members.
        pending = [(reference, True)]
        seen = set()
        for next_type, counts in pending:
            found = self.definition(next_type)
            if found is None or counts:
                yield _identity(found) if found else None
            if isinstance(found, SimpleType) and found.variety != "list" and found.place not in seen:
                seen.add(found.place)
                pending += ((base, found.variety == "union") for base in found.bases)
            if len(seen) > _MOST_UNION_MEMBERS:
                yield None
                return

    @cached_property
    def direct_members(self) -> dict[QName, list[QName]]:
        """For the head of each substitution group, the elements that name it."""
        members: dict[QName, list[QName]] = {}
        for name, element in self._schema.elements.items():
            if element.substitution_group:
                members.setdefault(element.substitution_group, []).append(name)
        return members

    def substitutes(self, particle: Element) -> list[Element]:
        """The elements that may stand in for a particle, apart from its own, in the order of their names."""
        if particle.type is not None or particle.name not in self.direct_members:
            return []
        if particle.name not in self._substitutes:
            head = self._schema.elements.get(particle.name)
            is_open = head is not None and "substitution" not in head.block
            self._substitutes[particle.name] = self._usable_members(head) if head and is_open else []
        return self._substitutes[particle.name]

    def _usable_members(self, head: Element) -> list[Element]:
        family = [head.name]
        for name in family:
            family += (member for member in self.direct_members.get(name, ()) if member != head.name)
        head_type = self.definition(head.type)
        blocked = head.block | head_type.block if isinstance(head_type, ComplexType) else head.block
        members = (self._schema.elements[name] for name in sorted(family[1:]))
        return [
            member
            for member in members
            if not member.abstract and not (blocked and self.is_underived(member.type, head.type, blocked))
        ]

    @cached_property
    def substitution_cycles(self) -> set[Place]:
        """For each cycle of substitution groups, the element that comes first."""
        elements = self._schema.elements
        cycles = set()
        visited: set[QName] = set()
        for start in self.direct_members:
            chain = []
            name: QName | None = start
            while name and name in elements and name not in visited:
                visited.add(name)
                chain.append(name)
                name = elements[name].substitution_group
            if name and name in chain:
                cycles.add(first_in_cycle(elements[member].place for member in chain[chain.index(name) :]))
        return cycles


def first_in_cycle(places: Iterable[Place]) -> Place:
    """A cycle is reported once, and at the same member wherever it is entered."""
    return min(places, key=lambda place: (place.file, place.element))


def ancestry(schema: Schema, complex_type: ComplexType) -> list[ComplexType]:
    """A type and the complex types that it extends, nearest first."""
    chain = [complex_type]
    seen = {complex_type.name}
    while chain[-1].derivation == "extension" and (name := chain[-1].base) and name not in seen:
        base = schema.types.get(name)
        if not isinstance(base, ComplexType):
            break
        seen.add(name)
        chain.append(base)
    return chain


def _identity(definition: Type) -> QName | Place:
    """A redefined type is a copy, so a definition is known by its place."""
    return definition if isinstance(definition, QName) else definition.place


def _derivation(derived: Type) -> tuple[str, Type]:
    if isinstance(derived, ComplexType):
        return derived.derivation or "restriction", derived.base or ANY_TYPE
    if isinstance(derived, SimpleType):
        return "restriction", derived.bases[0] if derived.variety == "restriction" else ANY_SIMPLE_TYPE
    return "restriction", QName(XSD, BUILT_IN_BASES.get(derived.local, "anyType"))
