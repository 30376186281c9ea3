"""Differences in which parts, headers and faults a message has."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from wsap.compatibility.differences import REFUSED, Difference, Harm, Mismatch
from wsap.compatibility.messages.names import paired_names
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.contract.schema import Element, QName
from wsap_metrics.contract.source import Place

Role = Literal["part", "header", "fault"]
_UNEXPECTED = Mismatch(Harm.UNEXPECTED)


class SentPart(NamedTuple):
    element: Element
    field: Field
    required: bool


SentParts = dict[QName, SentPart]


def parts_of(resolver: ShapeResolver, elements: Sequence[Element], operation: str) -> SentParts:
    parts = {}
    for element in elements:
        fields = resolver.alternatives(element, operation)
        required = element.min_occurs > 0 and len(fields) == 1
        for field in fields:
            parts[field.name] = SentPart(replace(element, name=field.name), field, required)
    return parts


def paired_parts(old: SentParts, new: SentParts, moves: Moves, is_body: bool) -> dict[QName, QName]:
    """A body's only element is paired even if it was renamed, so that its content is still compared."""
    if is_body and len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    return paired_names(old, new, moves)


def part_differences(
    role: Role, old: SentParts, new: SentParts, pairs: dict[QName, QName], place: Place
) -> Iterator[Difference]:
    for name, part in old.items():
        if name not in pairs:
            # SOAP lets a service pass over a header that it does not know.
            narrowing = None if role == "header" else _UNEXPECTED
            widening = REFUSED if part.required else None
            removed = _change(
                f"{role}-removed", part, f"no longer has the {role} {name.local}", narrowing, widening
            )
            yield removed._replace(place=place)
        elif role == "header" and (now := new[pairs[name]]).required != part.required:
            if now.required:
                yield _change(
                    "field-made-required", now, f"now requires the header {name.local}", REFUSED, None
                )
            else:
                yield _change(
                    "field-made-optional", now, f"may now lack the header {name.local}", None, REFUSED
                )
    kept = set(pairs.values())
    for name, part in new.items():
        if name not in kept:
            narrowing = REFUSED if part.required else None
            yield _change(f"{role}-added", part, f"has a new {role}, {name.local}", narrowing, _UNEXPECTED)


def order_differences(
    old: SentParts, new: SentParts, pairs: dict[QName, QName], operation: str, place: Place
) -> Iterator[Difference]:
    before = [pairs[name] for name, part in old.items() if name in pairs and part.required]
    if before != [name for name in new if name in before]:
        predicate = f"now has its parts in the order {', '.join(name.local for name in new)}"
        yield Difference("order-changed", operation, predicate, place, REFUSED, REFUSED)


def _change(
    kind: str, part: SentPart, predicate: str, narrowing: Mismatch | None, widening: Mismatch | None
) -> Difference:
    field = part.field
    return Difference(
        kind, field.declaration.label, predicate, field.place, narrowing, widening, regenerates=True
    )
