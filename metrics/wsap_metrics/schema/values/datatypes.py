"""A simple type with all its steps of derivation applied."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from types import MappingProxyType
from typing import Literal

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import QName, SimpleType
from wsap_metrics.contract.source import Node
from wsap_metrics.schema.values import built_ins
from wsap_metrics.schema.values.built_ins import BOUND_FACETS, QUALIFIED_NAMES, normalised


class Datatype:
    """Two are equal if they state the same restrictions, whichever definitions they come from."""

    def __init__(
        self,
        built_in: str,
        members: tuple["Datatype", ...] = (),
        facets: Mapping[str, str] = MappingProxyType({}),
        patterns: frozenset[frozenset[str]] = frozenset(),
        enumeration: tuple[str, ...] = (),
        base: "Datatype | None" = None,
        definition: SimpleType | None = None,
    ) -> None:
        # The nearest built-in type, or "list" or "union".
        self.built_in = built_in
        self.primitive = built_ins.primitive_of(built_in)
        # The item type of a list, or the members of a union.
        self.members = members
        # Those that schemas state. `all_facets` has the built-in type's as well.
        self.facets = facets
        # A text must match one pattern of each step.
        self.patterns = patterns
        self.enumeration = enumeration
        # What it restricts. A list or a union has no base.
        self.base = base
        self.definition = definition

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Datatype) and self._restrictions == other._restrictions

    def __hash__(self) -> int:
        return hash(self._restrictions)

    @cached_property
    def _restrictions(self) -> tuple[object, ...]:
        facets = frozenset(self.facets.items())
        return self.built_in, self.alternatives, facets, self.patterns, self.enumeration

    @property
    def variety(self) -> Literal["atomic", "list", "union"]:
        if self.built_in == "union":
            return "union"
        return "list" if self.members else "atomic"

    @property
    def as_type(self) -> SimpleType | QName:
        return self.definition or QName(ns.XSD, self.built_in)

    @property
    def is_integer(self) -> bool:
        return self.built_in in built_ins.INTEGER_RANGES

    @property
    def is_restricted(self) -> bool:
        return bool(self.facets or self.patterns or self.enumeration)

    @property
    def all_facets(self) -> dict[str, str]:
        return {**built_ins.built_in_facets(self.built_in), **self.facets}

    @property
    def white_space(self) -> str:
        return self.all_facets["whiteSpace"]

    @cached_property
    def alternatives(self) -> tuple["Datatype", ...]:
        """Its members, each once. A plain union within a union gives way to its own members."""
        flattened: list[Datatype] = []
        for member in self.members:
            is_plain_union = member.variety == self.variety == "union" and not member.is_restricted
            flattened += member.alternatives if is_plain_union else (member,)
        return tuple(dict.fromkeys(flattened))

    @cached_property
    def size(self) -> int:
        """How many types it takes to write it out."""
        return 1 + sum(member.size for member in self.members)

    @cached_property
    def may_hold_names(self) -> bool:
        """Whether a value can be, or list, a qualified name."""
        return self.primitive in built_ins.QUALIFIED_NAMES or any(
            member.may_hold_names for member in self.members
        )

    @cached_property
    def listed_strings(self) -> frozenset[str]:
        white_space = built_ins.built_in_facets(self.built_in)["whiteSpace"]
        return frozenset(normalised(value, white_space) for value in self.enumeration)

    @cached_property
    def without_patterns(self) -> "Datatype":
        members = tuple(member.without_patterns for member in self.members)
        return Datatype(self.built_in, members, self.facets, enumeration=self.enumeration)

    def definitions(self) -> Iterator[SimpleType]:
        """Its own definition, and then those of its bases."""
        step: Datatype | None = self
        while step and step.definition:
            yield step.definition
            step = step.base

    def canonical(self, value: str, node: Node) -> str:
        """A value that a schema states at some element. A qualified name gets its namespace for its prefix."""
        if self.primitive not in QUALIFIED_NAMES:
            return value
        prefix, _, local = value.strip().rpartition(":")
        namespace = {None: "", "xml": ns.XML, **node.nsmap}.get(prefix or None, ns.UNDECLARED + prefix)
        return f"{{{namespace}}}{local}"

    def restricted(self, step: SimpleType) -> "Datatype":
        # An inclusive bound replaces an exclusive one on the same side, and the other way round.
        sides = {name[:3] for name in step.facets if name in BOUND_FACETS}
        kept = {
            name: value
            for name, value in self.facets.items()
            if name not in BOUND_FACETS or name[:3] not in sides
        }
        patterns = self.patterns | {frozenset(step.patterns)} if step.patterns else self.patterns
        values = step.enumeration
        if self.primitive in QUALIFIED_NAMES:
            # A prefix may be declared as late as the facet that holds the value.
            nodes = {node.get("value"): node for node in step.place.node.iter("{*}enumeration")}
            values = tuple(self.canonical(value, nodes.get(value, step.place.node)) for value in values)
        enumeration = self._as_listed(values) or self.enumeration
        facets = {**kept, **step.facets}
        return Datatype(self.built_in, self.members, facets, patterns, enumeration, self, step)

    def limited_to(self, *values: str) -> "Datatype":
        """The type with another enumeration or, with no values, without any."""
        listed = self._as_listed(values)
        return Datatype(
            self.built_in, self.members, self.facets, self.patterns, listed, self.base, self.definition
        )

    def _as_listed(self, values: tuple[str, ...]) -> tuple[str, ...]:
        """An enumeration holds values of its base, so a whiteSpace that the base states applies to them."""
        if white_space := self.facets.get("whiteSpace"):
            return tuple(normalised(value, white_space) for value in values)
        return values


def combined(definition: SimpleType, members: tuple[Datatype, ...]) -> Datatype:
    """A list or a union."""
    return Datatype(definition.variety, members, definition=definition)


@cache
def built_in(name: str) -> Datatype:
    item = built_ins.LIST_ITEMS.get(name)
    return Datatype(name, (built_in(item),) if item else ())


ANY_VALUE = built_in("anySimpleType")
ANY_TEXT = built_in("string")
