"""Differences in which attributes a type has."""

from collections.abc import Iterator, Mapping

from wsap.compatibility.differences import UNDECIDED, WITHHELD, Difference, Harm, Mismatch, field_change
from wsap.compatibility.messages.wildcards import any_attribute_differences
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves, moved
from wsap.messages.shapes.model import Field, LabelledWildcard, Shape, place_of_removal
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place

_LEFT_OUT = Mismatch(Harm.UNREADABLE, Example())


def attribute_differences(
    old: Shape, new: Shape, pairs: Mapping[QName, QName], moves: Moves, place: Place
) -> Iterator[Difference]:
    old_wildcard = old.any_attribute and old.any_attribute.moved(moves)
    for name, before in old.attributes.items():
        if name not in pairs:
            narrowing = _undeclared(name, moved(name, moves), new.any_attribute)
            removed = field_change(
                before,
                "field-removed",
                "was removed",
                narrowing,
                _lacking(before, new.any_attribute) or WITHHELD,
            )
            yield removed._replace(place=place_of_removal(before, old, new) or place)
        elif (now := new.attributes[pairs[name]]).required and not before.required:
            yield field_change(now, "field-made-required", "is now required", _LEFT_OUT, None)
        elif before.required and not now.required:
            yield field_change(now, "field-made-optional", "is now optional", None, _LEFT_OUT)
    kept = set(pairs.values())
    for name, now in new.attributes.items():
        if name not in kept:
            use = "required" if now.required else "optional"
            narrowing, widening = _lacking(now, old_wildcard), _undeclared(name, name, old_wildcard)
            yield field_change(now, f"{use}-field-added", f"is new, and {use}", narrowing, widening)
    yield from any_attribute_differences(old_wildcard, new.any_attribute, place)


def _undeclared(sent: QName, received: QName, wildcard: LabelledWildcard | None) -> Mismatch | None:
    """What becomes of an attribute that the receiver does not declare."""
    if wildcard is None or not wildcard.names.admits(received):
        return Mismatch(Harm.UNEXPECTED, Example(attribute=sent))
    return UNDECIDED if wildcard.process_contents == "strict" else None


def _lacking(wanted: Field, wildcard: LabelledWildcard | None) -> Mismatch | None:
    """What becomes of an attribute that only the receiver declares. A sender's wildcard allows it any value."""
    if wanted.required:
        return _LEFT_OUT
    return UNDECIDED if wildcard and wildcard.names.admits(wanted.name) else None
