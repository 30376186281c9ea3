"""The respects in which a receiver's simple type refuses texts that a sender's allows.

Each aspect of the receiver is proved to follow from the sender, or disproved by a text, or left undecided.
"""

import math
from collections.abc import Iterator

from msgspec import Struct

from wsap_metrics.schema.values import built_ins
from wsap_metrics.schema.values.aspects import (
    ASPECTS,
    Aspect,
    facet_integer,
    in_words,
    integer_range,
    length_range,
    with_only,
)
from wsap_metrics.schema.values.automata import compare_patterns
from wsap_metrics.schema.values.built_ins import (
    INTEGER_RANGES,
    NUMBERS,
    WHITE_SPACE_ORDER,
    ancestry,
    normalised,
)
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.samples import refused_text
from wsap_metrics.schema.values.verdicts import acceptor, accepts

_WHITE_SPACE_STRENGTH = {name: strength for strength, name in enumerate(WHITE_SPACE_ORDER)}
# Types that allow all the texts of another, though that one is not derived from them.
_WIDER_TYPES = {
    "Name": ("NMTOKEN",),
    "language": ("NCName", "Name", "NMTOKEN"),
    "float": ("double",),
    "decimal": ("float", "double"),
}


class ValueRefusal(Struct, frozen=True):
    certain: bool
    text: str | None


def refusals(sender: Datatype, receiver: Datatype) -> dict[Aspect, ValueRefusal]:
    """Empty only if the receiver allows all that the sender does."""
    found: dict[Aspect, ValueRefusal] = {}
    for aspect in ASPECTS:
        if not _follows(sender, receiver, aspect):
            restriction = with_only(receiver, aspect)
            outside = _texts_outside_patterns(sender, restriction)
            text = refused_text(sender, restriction, outside) if aspect != "whiteSpace" else None
            found[aspect] = ValueRefusal(
                text is not None or _is_plainly_longer(sender, receiver, aspect), text
            )
            if aspect == "type":
                break
    return found


def lost_values(sender: Datatype, receiver: Datatype) -> list[str]:
    """The values of the sender's enumeration that are not in the receiver's, however they are spelt."""
    listed, is_equal_to_one = set(receiver.enumeration), acceptor(with_only(receiver, "enumeration"))
    unlisted = (value for value in dict.fromkeys(sender.enumeration) if value not in listed)
    return [value for value in unlisted if not is_equal_to_one(value)]


def _texts_outside_patterns(sender: Datatype, receiver: Datatype) -> Iterator[str]:
    for step in sorted(receiver.patterns, key=sorted):
        yield from compare_patterns(sender, step).texts


def _includes(receiver: Datatype, sender: Datatype) -> bool:
    return all(_follows(sender, receiver, aspect) for aspect in ASPECTS)


def _is_plainly_longer(sender: Datatype, receiver: Datatype, aspect: Aspect) -> bool:
    """Whether a length is refused for certain, though a text that long is too large to show."""
    is_free = not (sender.patterns or sender.enumeration)
    return aspect == "length" and is_free and sender.primitive == receiver.primitive


def _follows(sender: Datatype, receiver: Datatype, aspect: Aspect) -> bool:
    if aspect == "whiteSpace":
        return _white_space_follows(sender, receiver)
    restriction = with_only(receiver, aspect)
    if not in_words(receiver, aspect) or with_only(sender, aspect) == restriction:
        return True
    if sender.built_in == "union" and all(_includes(restriction, member) for member in sender.alternatives):
        return True
    if sender.enumeration and _values_follow(sender, restriction, aspect):
        return True
    if aspect == "type":
        return _type_follows(sender, receiver)
    if aspect == "range":
        return _bound_follows(sender, receiver, "min") and _bound_follows(sender, receiver, "max")
    if sender.primitive != receiver.primitive:
        return False
    if aspect == "length":
        return _is_within(length_range(sender), length_range(receiver))
    if aspect == "digits":
        return _digits_follow(sender, receiver)
    if aspect == "timezone":
        return receiver.facets["explicitTimezone"] in ("optional", sender.all_facets.get("explicitTimezone"))
    if aspect == "pattern":
        return all(compare_patterns(sender, wanted).follows for wanted in receiver.patterns)
    return False


def _is_within(inner: tuple[float, float], outer: tuple[float, float]) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _values_follow(sender: Datatype, restriction: Datatype, aspect: Aspect) -> bool:
    """Whether a restriction allows each of the sender's listed values, in every spelling."""
    if sender.primitive != "string":
        # A number has many spellings, such as 1, 01 and 1.0, and patterns and types tell them apart.
        is_spelt_more_strictly = (restriction.is_integer and not sender.is_integer) or (
            restriction.primitive == "duration" and restriction.built_in not in ancestry(sender.built_in)
        )
        if aspect == "pattern" or is_spelt_more_strictly or sender.primitive != restriction.primitive:
            return False
    listed = set(restriction.enumeration)
    restriction_accepts, sender_accepts = acceptor(restriction), acceptor(sender)
    return all(
        value in listed or restriction_accepts(value) or sender_accepts(value) is False
        for value in sender.enumeration
    )


def _type_follows(sender: Datatype, receiver: Datatype) -> bool:
    if receiver.built_in in built_ins.UNRESTRICTED:
        return True
    if receiver.variety == "union":
        return any(_includes(member, sender) for member in receiver.alternatives)
    if receiver.variety == "list":
        item = receiver.members[0]
        if sender.variety == "list":
            # The built-in lists may not be empty.
            is_long_enough = receiver.built_in == "list" or length_range(sender)[0] > 0
            return is_long_enough and _includes(item, sender.members[0])
        is_name = sender.primitive == "string" and sender.built_in not in built_ins.UNRESTRICTED
        return (is_name or sender.primitive in (*NUMBERS, "boolean")) and _includes(item, sender)
    if sender.is_integer and receiver.is_integer:
        return _is_within(integer_range(sender), INTEGER_RANGES[receiver.built_in])
    if receiver.built_in == "dateTimeStamp":
        return sender.primitive == "dateTime" and sender.all_facets.get("explicitTimezone") == "required"
    return any(
        receiver.built_in in (ancestor, *_WIDER_TYPES.get(ancestor, ()))
        for ancestor in ancestry(sender.built_in)
    )


def _bound_follows(sender: Datatype, receiver: Datatype, side: str) -> bool:
    inclusive, exclusive = f"{side}Inclusive", f"{side}Exclusive"
    facets = {name: value for name, value in receiver.facets.items() if name in (inclusive, exclusive)}
    if not facets:
        return True
    are_numbers = sender.primitive in NUMBERS and receiver.primitive in NUMBERS
    if not are_numbers and sender.primitive != receiver.primitive:
        return False
    bounded = Datatype(receiver.primitive, facets=facets)
    if sender.is_integer:
        edge = integer_range(sender)[side == "max"]
        return abs(edge) != math.inf and bool(accepts(bounded, str(edge)))
    if inclusive in sender.facets:
        return bool(accepts(bounded, sender.facets[inclusive]))
    # The sender's values only come close to an exclusive bound, so the receiver need not allow it.
    closed = Datatype(receiver.primitive, facets={inclusive: facets.get(inclusive) or facets[exclusive]})
    return exclusive in sender.facets and bool(accepts(closed, sender.facets[exclusive]))


def _digits_follow(sender: Datatype, receiver: Datatype) -> bool:
    total = facet_integer(sender, "totalDigits")
    fraction = min(total, facet_integer(sender, "fractionDigits"))
    if sender.is_integer:
        largest = max(map(abs, integer_range(sender)))
        total, fraction = total if largest == math.inf else len(str(largest)), 0
    most, most_in_fraction = (facet_integer(receiver, facet) for facet in built_ins.DIGIT_FACETS)
    return total <= most and fraction <= most_in_fraction


def _white_space_follows(sender: Datatype, receiver: Datatype) -> bool:
    """Lengths, patterns and enumerations apply to a text once its spaces are normalised."""
    if sender.primitive != "string" or sender.white_space == receiver.white_space:
        return True
    shortest, longest = length_range(receiver)
    if _WHITE_SPACE_STRENGTH.get(sender.white_space, 0) > _WHITE_SPACE_STRENGTH.get(receiver.white_space, 0):
        return not (receiver.patterns or receiver.enumeration or longest < math.inf)
    if sender.enumeration:
        return all(value == normalised(value, "collapse") for value in sender.enumeration)
    return not (receiver.patterns or shortest)
