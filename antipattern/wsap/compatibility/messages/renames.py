"""A field that is gone and a new one that stands for it, as one change.

No contract says which fields those are, so they are paired by signs, the surest first.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from wsap.compatibility.differences import Difference, Harm, Mismatch
from wsap.messages.content.models import Occurs
from wsap.messages.instances.builder import Example
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap_metrics.names.words import split_words

# Among more fields of one type than this, only their places tell which is which.
_MOST_NAMES_COMPARED = 20
_LEAST_SIMILARITY = 0.8
# Fewer fields than this are often in alphabetical order by chance.
_FEWEST_SORTED = 5


class _Candidate(NamedTuple):
    field: Field
    # Its removal, or its addition.
    difference: Difference
    # Its name without case and punctuation.
    spelling: str
    # The nearest field before it that both sides have. None where the order of the fields tells nothing.
    after: str | None
    # Its count, with its type's name or with what that type holds. A renamed field seldom changes both.
    count_and_type: Hashable
    count_and_content: Hashable
    # Whether it is its parent's only element and may be absent, as a list's item is.
    is_alone: bool


_Pairs = Iterator[tuple[_Candidate, _Candidate]]
_Pairing = Callable[[list[_Candidate], list[_Candidate]], _Pairs]


def with_renames(
    differences: list[Difference], old: Shape, new: Shape, resolvers: tuple[ShapeResolver, ShapeResolver]
) -> list[Difference]:
    removals = {found.subject: found for found in differences if found.kind == "field-removed"}
    additions = {found.subject: found for found in differences if found.kind.endswith("-field-added")}
    if not (removals and additions):
        return differences
    gone = list(_candidates(old, removals, resolvers[0]))
    come = list(_candidates(new, additions, resolvers[1]))
    # The fields that share a key are paired by the function beside it. A key of None is shared with nothing.
    signs: list[tuple[Callable[[_Candidate], Hashable], _Pairing]] = [
        (lambda candidate: candidate.spelling, _in_order),
        (lambda candidate: candidate.count_and_type, _by_name),
        (lambda candidate: candidate.count_and_content, _by_name),
        (lambda candidate: candidate.count_and_type, _by_place),
        (lambda candidate: candidate.count_and_content, _by_place),
        (lambda candidate: candidate.is_alone or None, _in_order),
    ]
    pairs: list[tuple[_Candidate, _Candidate]] = []
    for key, pairing in signs:
        pairs += (pair for group in _grouped(gone, come, key) for pair in pairing(*group))
        paired = {id(candidate) for pair in pairs for candidate in pair}
        gone = [candidate for candidate in gone if id(candidate) not in paired]
        come = [candidate for candidate in come if id(candidate) not in paired]
    replaced = {id(candidate.difference) for pair in pairs for candidate in pair}
    return [found for found in differences if id(found) not in replaced] + [_rename(*pair) for pair in pairs]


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
            count = field.required if field.is_attribute else parent.content.counts.get(name)
            members = frozenset(member.local for member in (*shape.elements, *shape.attributes))
            yield _Candidate(
                field,
                changed[field.label],
                spelling=re.sub(r"[-_.]", "", name.local).casefold(),
                after=None if field in in_sorted_order else after,
                count_and_type=(field.is_attribute, count, shape.name.local if shape.name else field),
                count_and_content=(field.is_attribute, count, shape.text, members),
                is_alone=len(fields) == 1 and isinstance(count, Occurs) and not count.least,
            )


def _in_sorted_order(fields: Iterable[Field]) -> set[Field]:
    """Some toolkits sort the fields that each type or group declares, so their places follow from their names."""
    found = set()
    for _, run in groupby(fields, key=lambda field: field.label.rpartition("/")[0]):
        declared = list(run)
        names = [field.name.local for field in declared]
        if len(names) >= _FEWEST_SORTED and names in (sorted(names), sorted(names, key=str.casefold)):
            found.update(declared)
    return found


def _grouped(
    gone: list[_Candidate], come: list[_Candidate], key: Callable[[_Candidate], Hashable]
) -> list[tuple[list[_Candidate], list[_Candidate]]]:
    groups: dict[Hashable, tuple[list[_Candidate], list[_Candidate]]] = {}
    for side, candidates in enumerate((gone, come)):
        for candidate in candidates:
            groups.setdefault(key(candidate), ([], []))[side].append(candidate)
    return [group for shared, group in groups.items() if shared is not None]


def _in_order(gone: list[_Candidate], come: list[_Candidate]) -> _Pairs:
    if len(gone) == len(come):
        yield from zip(gone, come, strict=True)


def _by_place(gone: list[_Candidate], come: list[_Candidate]) -> _Pairs:
    for neighbours in _grouped(gone, come, lambda candidate: candidate.after):
        yield from _in_order(*neighbours)


def _by_name(gone: list[_Candidate], come: list[_Candidate]) -> _Pairs:
    unpaired = list(come) if len(come) <= _MOST_NAMES_COMPARED else []
    for old in gone:
        if similar := [new for new in unpaired if _have_similar_names(old, new)]:
            nearest = max(similar, key=lambda new: _similarity(old.spelling, new.spelling))
            unpaired.remove(nearest)
            yield old, nearest


def _have_similar_names(old: _Candidate, new: _Candidate) -> bool:
    """Whether words were only added or only dropped, or else respelt.

    The words that both have do not count: `enableCardPayment` is no respelling of `enableCashPayment`.
    """
    before, now = split_words(old.field.name.local), split_words(new.field.name.local)
    lost = "".join(word for word in before if word not in now)
    gained = "".join(word for word in now if word not in before)
    if lost and gained:
        return _similarity(lost, gained) >= _LEAST_SIMILARITY
    # Digits are in no word, so `line1` and `line2` have lost and gained nothing.
    return bool(lost or gained) or old.spelling == new.spelling


def _similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def _rename(old: _Candidate, new: _Candidate) -> Difference:
    # Without a likeness in the names, the new field may well mean something else.
    verb = "is now called" if _have_similar_names(old, new) else "was replaced by"
    return Difference(
        "field-renamed",
        old.field.label,
        f"{verb} {new.field.step}",
        new.field.place,
        _lost(old.field),
        _lost(new.field),
        old.field.step,
        regenerates=True,
        details=(new.field.step,),
        replaces=(old.difference, new.difference),
    )


def _lost(sent: Field) -> Mismatch:
    """Even a receiver that passes over the name loses the value."""
    example = Example(attribute=sent.name) if sent.is_attribute else Example(wanted=(sent.name,))
    return Mismatch(Harm.UNREADABLE, example)
