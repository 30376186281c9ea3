"""The respects in which two simple types can differ, and what one type says in each."""

import math
from decimal import Decimal, InvalidOperation
from typing import Literal, get_args

from wsap_metrics.contract.schema import SimpleType
from wsap_metrics.schema.values.built_ins import BOUND_FACETS, DIGIT_FACETS, INTEGER_RANGES, LENGTH_FACETS
from wsap_metrics.schema.values.datatypes import Datatype

Aspect = Literal["type", "enumeration", "range", "length", "digits", "timezone", "pattern", "whiteSpace"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
_FACETS: dict[Aspect, tuple[str, ...]] = {
    "range": BOUND_FACETS,
    "length": LENGTH_FACETS,
    "digits": DIGIT_FACETS,
    "timezone": ("explicitTimezone",),
    "whiteSpace": ("whiteSpace",),
}
# Larger numbers are not written out.
_MOST_DIGITS = 300


def with_only(datatype: Datatype, aspect: Aspect) -> Datatype:
    """The type with no restrictions but those of one aspect."""
    names = (*_FACETS.get(aspect, ()), "whiteSpace")
    return Datatype(
        datatype.built_in,
        datatype.members,
        {name: value for name, value in datatype.facets.items() if name in names},
        datatype.patterns if aspect == "pattern" else frozenset(),
        datatype.enumeration if aspect == "enumeration" else (),
    )


def origin(datatype: Datatype, aspect: Aspect) -> SimpleType | None:
    """The definition that last stated an aspect. The type is stated by the first of all."""
    definitions = list(datatype.definitions())
    if aspect == "type":
        return definitions[-1] if definitions else None
    return next((definition for definition in definitions if _states(definition, aspect)), None)


def _states(definition: SimpleType, aspect: Aspect) -> bool:
    if aspect == "pattern":
        return bool(definition.patterns)
    if aspect == "enumeration":
        return bool(definition.enumeration)
    return any(name in definition.facets for name in _FACETS[aspect])


def in_words(datatype: Datatype, aspect: Aspect) -> list[str]:
    """An aspect's restrictions, such as "maxLength 10"."""
    if aspect == "type":
        if datatype.built_in not in ("list", "union"):
            return [datatype.built_in]
        return [f"{datatype.built_in} of {', '.join(sorted(map(description, datatype.alternatives)))}"]
    if aspect == "enumeration":
        return sorted(set(datatype.enumeration))
    if aspect == "pattern":
        return sorted(f"pattern {'|'.join(sorted(step))}" for step in datatype.patterns)
    return [f"{name} {datatype.facets[name]}" for name in _FACETS[aspect] if name in datatype.facets]


def description(datatype: Datatype) -> str:
    name, *restrictions = (words for aspect in ASPECTS for words in in_words(datatype, aspect))
    return f"{name} ({', '.join(restrictions)})" if restrictions else name


def facet_number(datatype: Datatype, facet: str) -> Decimal | None:
    """A facet's value, if it is a number of a size that can be written out."""
    try:
        number = Decimal(datatype.all_facets.get(facet, ""))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < _MOST_DIGITS else None


def facet_integer(datatype: Datatype, facet: str, default: float = math.inf) -> float:
    number = facet_number(datatype, facet)
    return default if number is None else int(number)


def length_range(datatype: Datatype) -> tuple[float, float]:
    shortest, longest = facet_integer(datatype, "minLength", 0), facet_integer(datatype, "maxLength")
    return facet_integer(datatype, "length", shortest), facet_integer(datatype, "length", longest)


def integer_range(datatype: Datatype) -> tuple[float, float]:
    """The least and greatest integer that the built-in type, the bounds and the digits allow."""
    least, most = INTEGER_RANGES.get(datatype.built_in, (-math.inf, math.inf))
    least = max(least, facet_integer(datatype, "minInclusive", -math.inf))
    least = max(least, facet_integer(datatype, "minExclusive", -math.inf) + 1)
    most = min(most, facet_integer(datatype, "maxInclusive"), facet_integer(datatype, "maxExclusive") - 1)
    digits = facet_integer(datatype, "totalDigits")
    largest = 10**digits - 1 if digits < _MOST_DIGITS else math.inf
    return max(least, -largest), min(most, largest)
