"""A simple type with all its steps of derivation applied."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Literal

from wsap.compatibility.values import builtins
from wsap_metrics.contract.schema import SimpleType
from wsap_metrics.contract.source import Place
from wsap_metrics.reading.parsing.scope import resolve_name

# The respects in which two simple types can differ.
Aspect = Literal["type", "range", "length", "digits", "pattern", "enumeration", "whiteSpace"]
FACETS: dict[Aspect, tuple[str, ...]] = {
    "range": ("minInclusive", "minExclusive", "maxInclusive", "maxExclusive"),
    "length": ("length", "minLength", "maxLength"),
    "digits": ("totalDigits", "fractionDigits"),
    "whiteSpace": ("whiteSpace",),
}
ASPECTS: tuple[Aspect, ...] = ("type", "enumeration", "range", "length", "digits", "pattern", "whiteSpace")
# Larger numbers are not written out.
_MOST_DIGITS = 300


@dataclass(frozen=True)
class Values:
    # The nearest built-in type, or "list" or "union".
    builtin: str
    # The item type of a list, or the members of a union.
    members: tuple["Values", ...] = ()
    facets: frozenset[tuple[str, str]] = frozenset()
    # A text must match one pattern of each step.
    patterns: frozenset[frozenset[str]] = frozenset()
    enumeration: tuple[str, ...] = ()
    # The definition that last stated each aspect, so that its change is reported there and only there.
    origins: Mapping[Aspect, SimpleType] = field(default_factory=dict, compare=False)
    # The named types that it derives from, itself included, by their local names.
    lineage: Mapping[str, SimpleType] = field(default_factory=dict, compare=False)

    @classmethod
    def combining(cls, definition: SimpleType, members: list["Values"]) -> "Values":
        """A list or a union."""
        if definition.variety == "union":
            members = list(dict.fromkeys(inner for member in members for inner in member._alternatives))
        # No facets are stated here, but the type's name must be on record.
        return cls(definition.variety, tuple(members)).restricted(definition)

    @property
    def _alternatives(self) -> tuple["Values", ...]:
        return self.members if self.builtin == "union" and not self.is_restricted else (self,)

    def canonical(self, value: str, place: Place) -> str:
        """A value that a schema states at some place. One that is a qualified name loses its prefix."""
        if self.builtin not in ("QName", "NOTATION"):
            return value
        # The prefix may be declared as late as the facet that holds the value.
        node = next((facet for facet in place.node.iter() if facet.get("value") == value), place.node)
        namespace, local = resolve_name(node, value)
        return f"{{{namespace}}}{local}"

    def restricted(self, step: SimpleType) -> "Values":
        enumeration = tuple(self.canonical(value, step.place) for value in step.enumeration)
        stated = {name: value.strip() for name, value in step.facets.items()}
        # An inclusive bound replaces an exclusive one on the same side, and the other way round.
        sides = {name[:3] for name in stated if name in FACETS["range"]}
        kept = {
            name: value for name, value in self.facets if name not in FACETS["range"] or name[:3] not in sides
        }
        aspects = [aspect for aspect, names in FACETS.items() if not stated.keys().isdisjoint(names)]
        if step.patterns:
            aspects.append("pattern")
        if enumeration:
            aspects.append("enumeration")
        return replace(
            self,
            facets=frozenset((kept | stated).items()),
            patterns=self.patterns | {frozenset(step.patterns)} if step.patterns else self.patterns,
            enumeration=enumeration or self.enumeration,
            origins={"type": step, **self.origins, **dict.fromkeys(aspects, step)},
            lineage={**self.lineage, step.name.local: step} if step.name else self.lineage,
        )

    def only(self, aspect: Aspect) -> "Values":
        """The type with no restrictions but those of one aspect."""
        names = (*FACETS.get(aspect, ()), "whiteSpace")
        return Values(
            self.builtin,
            self.members,
            frozenset(facet for facet in self.facets if facet[0] in names),
            self.patterns if aspect == "pattern" else frozenset(),
            self.enumeration if aspect == "enumeration" else (),
        )

    def stated(self, aspect: Aspect) -> list[str]:
        """An aspect's restrictions in words, such as "maxLength 10"."""
        if aspect == "type":
            return [self.type_name]
        if aspect == "enumeration":
            return sorted(set(self.enumeration))
        if aspect == "pattern":
            return sorted(f"pattern {'|'.join(sorted(step))}" for step in self.patterns)
        return [f"{name} {value}" for name in FACETS[aspect] if (value := self.facet(name)) is not None]

    @property
    def type_name(self) -> str:
        if not self.members:
            return self.builtin
        return f"{self.builtin} of {', '.join(sorted(member.description for member in self.members))}"

    @property
    def description(self) -> str:
        restrictions = [words for aspect in ASPECTS[1:] for words in self.stated(aspect)]
        return f"{self.type_name} ({', '.join(restrictions)})" if restrictions else self.type_name

    @property
    def primitive(self) -> str:
        return builtins.primitive(self.builtin)

    @property
    def is_integer(self) -> bool:
        return self.builtin in builtins.INTEGER_RANGES

    @property
    def is_restricted(self) -> bool:
        return bool(self.facets or self.patterns or self.enumeration)

    @property
    def white_space(self) -> str:
        return self.facet("whiteSpace") or builtins.white_space(self.builtin)

    @cached_property
    def listed_strings(self) -> frozenset[str]:
        white_space = builtins.white_space(self.builtin)
        return frozenset(builtins.normalised(value, white_space) for value in self.enumeration)

    def facet(self, name: str) -> str | None:
        return dict(self.facets).get(name)

    def number(self, facet: str) -> Decimal | None:
        """A facet's value, if it is a number of a size that can be written out."""
        try:
            number = Decimal(self.facet(facet) or "")
        except InvalidOperation:
            return None
        return number if number.is_finite() and abs(number.adjusted()) < _MOST_DIGITS else None

    def count(self, facet: str, default: float) -> float:
        number = self.number(facet)
        return default if number is None else int(number)

    @property
    def lengths(self) -> tuple[float, float]:
        return (
            self.count("length", self.count("minLength", 0)),
            self.count("length", self.count("maxLength", math.inf)),
        )

    @property
    def integer_range(self) -> tuple[float, float]:
        """The least and greatest integer that the built-in type, the bounds and the digits allow."""
        least, most = builtins.INTEGER_RANGES.get(self.builtin, (-math.inf, math.inf))
        digits = self.count("totalDigits", math.inf)
        largest = 10**digits - 1 if digits < _MOST_DIGITS else math.inf
        return (
            max(
                least, -largest, self.count("minInclusive", least), self.count("minExclusive", -math.inf) + 1
            ),
            min(most, largest, self.count("maxInclusive", most), self.count("maxExclusive", math.inf) - 1),
        )


ANY_TEXT = Values("string")
