"""Which complex types have the same structure, however they nest or recur.

Types start in classes by their own fields. A class is then split by the classes of the types that its
members refer to, until nothing changes. That follows no chain of references and compares no pairs.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from msgspec.structs import replace

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.namespaces import XSD
from wsap_metrics.contract.schema import (
    Attribute,
    ComplexType,
    Element,
    Group,
    GroupRef,
    Particle,
    QName,
    Schema,
    SchemaDocument,
    SimpleType,
    Wildcard,
    merged,
)

# Past this depth, types are alike only if they refer to the very same types.
_DEEPEST = 12


class _TypeOutline:
    """A complex type as an outline, with a gap wherever it refers to another type, and those other types."""

    __slots__ = ("definition", "fingerprint", "outline", "targets")

    def __init__(self, definition: ComplexType, anonymous: "list[_TypeOutline]") -> None:
        """The shapes of the anonymous types inside it are added to `anonymous`."""
        self.definition = definition
        self.targets: list[QName | _TypeOutline] = []
        members, wildcard = definition.attributes.members, definition.attributes.wildcard
        open_content = definition.open_content
        self.outline: Hashable = (
            definition.content and self._particle(definition.content, anonymous),
            frozenset(map(_attribute, members)),
            definition.base and self._type(definition.base, anonymous),
            definition.array_item and self._type(definition.array_item, anonymous),
            wildcard and _wildcard(wildcard),
            open_content and open_content.wildcard and (open_content.mode, _wildcard(open_content.wildcard)),
            definition.text and _simple(replace(definition.text, bases=())),
            (definition.derivation, definition.mixed, definition.abstract),
        )
        # Python would hash the whole outline again for each contract.
        self.fingerprint = hash(self.outline)

    def _particle(self, item: Particle, anonymous: "list[_TypeOutline]") -> Hashable:
        if isinstance(item, Element):
            declared = self._type(item.type, anonymous) if item.type else item.name
            occurrence = item.min_occurs, item.max_occurs, item.nillable
            return item.name.local, declared, *occurrence, item.default, item.fixed
        if isinstance(item, Group):
            particles = [self._particle(particle, anonymous) for particle in item.particles]
            return item.compositor, item.min_occurs, item.max_occurs, *particles
        if isinstance(item, GroupRef):
            return item.name, item.min_occurs, item.max_occurs
        return _wildcard(item)

    def _type(self, declared: QName | ComplexType | SimpleType, anonymous: "list[_TypeOutline]") -> Hashable:
        if isinstance(declared, ComplexType):
            inner = _TypeOutline(declared, anonymous)
            anonymous.append(inner)
            self.targets.append(inner)
        elif isinstance(declared, QName) and declared.namespace != XSD:
            self.targets.append(declared)
        else:
            return _simple(declared)
        return ...


# Those of the named types, with None for a simple one, and those of the anonymous types inside them.
_TypeOutlines = tuple[dict[QName, _TypeOutline | None], list[_TypeOutline]]


def same_structures(schema: Schema) -> list[list[ComplexType]]:
    """The groups of two or more named types that differ only in their names and those of nested types."""
    named, anonymous = _shapes(schema)
    shapes = [*filter(None, named.values()), *anonymous]
    counts = Counter([shape.fingerprint for shape in shapes])
    classes = _shared((shape.outline, shape) for shape in shapes if counts[shape.fingerprint] > 1)
    targets = {
        shape: [
            (named.get(target) or target) if isinstance(target, QName) else target for target in shape.targets
        ]
        for members in classes
        for shape in members
    }
    for depth in range(_DEEPEST + 1):
        leaders: dict[object, _TypeOutline] = {}
        if depth < _DEEPEST:
            leaders = {shape: members[0] for members in classes for shape in members}
        finer = _shared(
            ((members[0], *(leaders.get(target, target) for target in targets[shape])), shape)
            for members in classes
            for shape in members
        )
        if finer == classes:
            break
        classes = finer
    groups = ([shape.definition for shape in members if shape.definition.name] for members in classes)
    return [group for group in groups if len(group) > 1]


def _shared(pairs: Iterable[tuple[Hashable, _TypeOutline]]) -> list[list[_TypeOutline]]:
    """The groups of two or more shapes that have the same key."""
    groups: dict[Hashable, list[_TypeOutline]] = {}
    for key, shape in pairs:
        groups.setdefault(key, []).append(shape)
    return [group for group in groups.values() if len(group) > 1]


def _shapes(schema: Schema) -> _TypeOutlines:
    if any(document.may_redefine for document in schema.documents):
        # A redefined type is in no document as it is in the contract.
        return _shapes_of(schema.types)
    parts = [_shapes_in(document) for document in schema.documents]
    named = merged([own for own, _ in parts])
    return named, [shape for _, anonymous in parts for shape in anonymous]


@remembered
def _shapes_in(document: SchemaDocument) -> _TypeOutlines:
    return _shapes_of(document.definitions["type"])


def _shapes_of(types: Mapping[QName, ComplexType | SimpleType]) -> _TypeOutlines:
    anonymous: list[_TypeOutline] = []
    named = {
        name: _TypeOutline(definition, anonymous) if isinstance(definition, ComplexType) else None
        for name, definition in types.items()
    }
    return named, anonymous


def _wildcard(wildcard: Wildcard) -> Hashable:
    names = wildcard.namespace, wildcard.not_namespace, wildcard.not_names
    return names, wildcard.process_contents, wildcard.min_occurs, wildcard.max_occurs


def _attribute(member: Attribute | QName) -> Hashable:
    if isinstance(member, QName):
        return member
    declared = _simple(member.type) if member.type else member.name
    return member.name.local, declared, member.use, member.default, member.fixed


def _simple(declared: QName | SimpleType) -> Hashable:
    if isinstance(declared, QName):
        return declared
    facets = frozenset(declared.facets.items()), frozenset(declared.patterns)
    return declared.variety, tuple(map(_simple, declared.bases)), frozenset(declared.enumeration), facets
