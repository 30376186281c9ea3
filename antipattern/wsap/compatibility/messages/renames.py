"""A field that is gone and a new one just like it, as one field under a new name."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

from wsap.compatibility.differences import Difference, Harm, Mismatch
from wsap.messages.instances.builder import Example
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver

# Among more fields of one type than this, only their places tell which is which.
_MOST_NAMES_COMPARED = 20
_LEAST_SIMILARITY = 0.8
# Fewer fields than this are often in alphabetical order by chance.
_FEWEST_SORTED = 5


class _Candidate(NamedTuple):
    field: Field
    # Its removal, or its addition.
    difference: Difference
    # The nearest field before it that both sides have. None among sorted fields, whose places follow from their names.
    after: str | None
    occurs: Hashable
    # Its type's name, and what that type holds. A renamed field keeps at least one of them.
    likenesses: tuple[Hashable, Hashable]


def with_renames(
    differences: list[Difference], old: Shape, new: Shape, resolvers: tuple[ShapeResolver, ShapeResolver]
) -> list[Difference]:
    removals = {found.subject: found for found in differences if found.kind == "field-removed"}
    additions = {found.subject: found for found in differences if found.kind.endswith("-field-added")}
    if not (removals and additions):
        return differences
    renames = []
    for likeness in (0, 1):
        groups: dict[Hashable, tuple[list[_Candidate], list[_Candidate]]] = {}
        for side, (shape, changed) in enumerate(((old, removals), (new, additions))):
            for candidate in _candidates(shape, changed, resolvers[side]):
                key = candidate.field.is_attribute, candidate.occurs, candidate.likenesses[likeness]
                groups.setdefault(key, ([], []))[side].append(candidate)
        renames += [_rename(*pair) for gone, fresh in groups.values() for pair in _pairs(gone, fresh)]
        replaced = {id(earlier) for rename in renames for earlier in rename.replaces}
        differences = [found for found in differences if id(found) not in replaced]
        removals, additions = (
            {label: found for label, found in changed.items() if id(found) not in replaced}
            for changed in (removals, additions)
        )
    return differences + renames


def _candidates(
    parent: Shape, changed: Mapping[str, Difference], resolver: ShapeResolver
) -> Iterator[_Candidate]:
    for fields in (parent.elements, parent.attributes):
        in_sorted_order = _in_sorted_order(fields.values())
        after = ""
        for name, field in fields.items():
            if field.label not in changed:
                after = name.local
                continue
            shape = resolver.shape(field)
            occurs = field.required if field.is_attribute else parent.content.counts.get(name)
            members = frozenset(member.local for member in (*shape.elements, *shape.attributes))
            place = None if field in in_sorted_order else after
            type_name = shape.name.local if shape.name else field
            yield _Candidate(
                field,
                changed[field.label],
                place,
                occurs,
                (type_name, (shape.text, members)),
            )


def _in_sorted_order(fields: Iterable[Field]) -> set[Field]:
    """Each type or group sorts the fields that it declares itself."""
    found = set()
    for _, run in groupby(fields, key=lambda field: field.label.rpartition("/")[0]):
        declared = list(run)
        names = [field.name.local for field in declared]
        if len(names) >= _FEWEST_SORTED and names in (sorted(names), sorted(names, key=str.casefold)):
            found.update(declared)
    return found


def _pairs(gone: list[_Candidate], fresh: list[_Candidate]) -> Iterator[tuple[_Candidate, _Candidate]]:
    """By similar names first, since some toolkits sort the fields, and then by their places."""
    unpaired = {candidate.field.name.local.casefold(): candidate for candidate in fresh}
    places: dict[str | None, tuple[list[_Candidate], list[_Candidate]]] = {}
    for candidate in gone:
        name = candidate.field.name.local.casefold()
        names = unpaired if len(fresh) <= _MOST_NAMES_COMPARED else unpaired.keys() & {name}
        if similar := get_close_matches(name, names, 1, _LEAST_SIMILARITY):
            yield candidate, unpaired.pop(similar[0])
        else:
            places.setdefault(candidate.after, ([], []))[0].append(candidate)
    for candidate in unpaired.values():
        places.setdefault(candidate.after, ([], []))[1].append(candidate)
    for after, (before, now) in places.items():
        if after is not None and len(before) == len(now):
            yield from zip(before, now, strict=True)


def _rename(old: _Candidate, new: _Candidate) -> Difference:
    return Difference(
        "field-renamed",
        old.field.label,
        f"is now called {new.field.step}",
        new.field.place,
        _lost(old.field),
        _lost(new.field),
        old.field.step,
        regenerates=True,
        replaces=(old.difference, new.difference),
    )


def _lost(sent: Field) -> Mismatch:
    """Even a receiver that passes over the name loses the value."""
    example = Example(attribute=sent.name) if sent.is_attribute else Example(wanted=(sent.name,))
    return Mismatch(Harm.UNREADABLE, example)
