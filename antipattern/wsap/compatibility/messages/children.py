"""Differences in which child elements a type has, how often and in what order."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from wsap.compatibility.content.positions import Positions
from wsap.compatibility.content.refusals import ContentRefusal, Reason, refusals
from wsap.compatibility.differences import UNDECIDED, WITHHELD, Difference, Harm, Mismatch, field_change
from wsap.compatibility.messages.names import paired_names
from wsap.compatibility.messages.wildcards import processing
from wsap.messages.content.matcher import Matcher, UndecidedError
from wsap.messages.content.models import ContentModel, Occurs, Symbol, rewritten
from wsap.messages.content.samples import sample
from wsap.messages.instances.builder import Example
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field, LabelledWildcard, Shape, place_of_removal
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Place
from wsap_rules.phrases import listed

# The kinds of change that are about the content as a whole, each with its reasons for a refusal.
_REASONS: dict[str, tuple[Reason, ...]] = {
    "order-changed": ("order",),
    "wildcard-changed": ("wildcard",),
    "choice-changed": ("incomplete", "combination", "undecided"),
}
_MOST_NAMES_SHOWN = 8

_refusals = lru_cache(maxsize=256)(refusals)


class ChildrenComparison:
    """The old model is given the new names first, so that a new namespace hides nothing beneath it."""

    def __init__(self, old: Shape, new: Shape, moves: Moves, place: Place) -> None:
        self._old, self._new, self._moves, self._place = old, new, moves, place
        self.pairs = paired_names(_names(old.content), _names(new.content), moves)
        self._old_names = {now: before for before, now in self.pairs.items() if before != now}
        renamed: dict[Symbol, Symbol | None] = {before: now for now, before in self._old_names.items()}
        renamed |= {wildcard: wildcard.moved(moves) for wildcard in old.content.wildcards}
        self._before = rewritten(old.content, renamed)
        self._narrowed = {(found.name, found.reason): found for found in _refusals(self._before, new.content)}
        self._widened = {(found.name, found.reason): found for found in _refusals(new.content, self._before)}

    def differences(self) -> Iterator[Difference]:
        if self._before is self._new.content:
            return
        old_counts, new_counts = self._before.counts, self._new.content.counts
        # New alternatives, by the type or group that declares them, since a release can bring dozens.
        alternatives: dict[str, list[Field]] = {}
        for name in _names(self._before) | _names(self._new.content):
            if name not in new_counts:
                yield self._removal(self._old.elements[name])
            elif name in old_counts:
                yield from self._count_changes(self._new.elements[name], old_counts[name], new_counts[name])
            elif self._is_alternative(name):
                field = self._new.elements[name]
                alternatives.setdefault(field.label.rpartition("/")[0], []).append(field)
            else:
                yield self._addition(self._new.elements[name], new_counts[name])
        yield from (_new_alternatives(owner, fields) for owner, fields in alternatives.items())
        for kind in _REASONS:
            yield from self._structure_changes(kind)

    def _removal(self, field: Field) -> Difference:
        removed = self._change("field-removed", field, "was removed", "too few", "too many")
        narrowing, widening = _with_wildcards(
            field.name, removed.narrowing, removed.widening, self._new.any_elements
        )
        place = place_of_removal(field, self._old, self._new) or self._place
        return removed._replace(place=place, narrowing=narrowing, widening=widening or WITHHELD)

    def _addition(self, field: Field, occurs: Occurs) -> Difference:
        use = "required" if occurs.least else "optional"
        added = self._change(f"{use}-field-added", field, f"is new, and {use}", "too few", "too many")
        wildcards = [wildcard.moved(self._moves) for wildcard in self._old.any_elements]
        widening, narrowing = _with_wildcards(field.name, added.widening, added.narrowing, wildcards)
        if narrowing is not UNDECIDED:
            return added._replace(narrowing=narrowing, widening=widening)
        predicate = f"{added.predicate}, where a wildcard allowed any content"
        # The details make the fingerprint, which stays the same wherever the wildcard stands.
        added = added._replace(widening=widening, details=(predicate,))
        if not self.meets_wildcard(field.name):
            return added
        if not widening and (swallowed := self._positions.swallowed_after(field.name)):
            predicate += f", and that may now take {swallowed.local} too"
            widening = WITHHELD
        return added._replace(predicate=predicate, narrowing=narrowing, widening=widening)

    def meets_wildcard(self, added: QName) -> bool:
        """Whether a new child stands where a wildcard of the old type could take it."""
        return self._positions.meets_wildcard(added)

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._before, self._new.content)

    def _is_alternative(self, added: QName) -> bool:
        """Whether a new child may stand in the place of those that old clients were promised."""
        if self._new.content.counts[added].least or self._before.mentions(added):
            return False
        if added in self._plain_members:
            return False
        promised, without_additions = self._models_without_additions
        children = sample(self._new.content, [added]) or ()
        known = [name for name in children if name in self._before.counts or name not in self._new.elements]
        try:
            return not any(Matcher().allows(model, known) for model in (without_additions, promised))
        except UndecidedError:
            return False

    @cached_property
    def _plain_members(self) -> set[Symbol | None]:
        """The children that stand in the new type's sequence itself, and so replace no other."""
        content = self._new.content
        return {item.symbol for item in content.items} if content.kind == "sequence" else set()

    @cached_property
    def _models_without_additions(self) -> tuple[ContentModel, ContentModel]:
        """The old model, less the children whose lack is a change of its own, and the new, less its new ones."""
        lacking = [name for name, reason in self._widened if name and reason == "too few"]
        added = [name for name in _names(self._new.content) if name not in self._before.counts]
        return rewritten(self._before, dict.fromkeys(lacking)), rewritten(
            self._new.content, dict.fromkeys(added)
        )

    def _count_changes(self, field: Field, before: Occurs, now: Occurs) -> Iterator[Difference]:
        if before.least != now.least:
            kind, predicate = _minimum_change(before, now)
            yield self._change(kind, field, predicate, "too few")
        if before.most != now.most:
            changed = self._change("max-occurs-changed", field, _maximum_change(before, now), "too many")
            if changed.widening and before.most == 1:
                # A client that expects one value keeps one of them, and loses the rest.
                changed = changed._replace(widening=changed.widening._replace(harm=Harm.UNREADABLE))
            yield changed

    def _change(self, kind: str, field: Field, predicate: str, *reasons: Reason) -> Difference:
        return field_change(field, kind, predicate, *self._mismatches(*self._found(field.name, reasons)))

    def _found(
        self, name: QName | None, reasons: Sequence[Reason]
    ) -> tuple[ContentRefusal | None, ContentRefusal | None]:
        """The first refusal for one of these reasons by the new type, and the first by the old."""
        narrowed, widened = (
            next((found[name, reason] for reason in reasons if (name, reason) in found), None)
            for found in (self._narrowed, self._widened)
        )
        return narrowed, widened

    def _mismatches(
        self, narrowed: ContentRefusal | None, widened: ContentRefusal | None
    ) -> tuple[Mismatch | None, Mismatch | None]:
        return _mismatch(narrowed, self._old_names), _mismatch(widened, {})

    def _structure_changes(self, kind: str) -> Iterator[Difference]:
        narrowed, widened = self._found(None, _REASONS[kind])
        if not (narrowed or widened):
            return
        narrowing, widening = self._mismatches(narrowed, widened)
        if UNDECIDED in (narrowing, widening):
            predicate = "has a new structure, too intricate to compare"
        elif kind == "order-changed" and narrowed and widened:
            predicate = f"now has {_shown(widened)}"
        else:
            clauses = (
                narrowed and f"no longer allows {_shown(narrowed)}",
                widened and f"now allows {_shown(widened)}",
            )
            predicate = ", and ".join(filter(None, clauses))
        # Each heir of a type may show its difference by other children, and yet it is one change.
        owner = self._first_to_differ(kind)
        details = tuple(_shown(found) if found else "" for found in owner._found(None, _REASONS[kind]))
        difference = Difference(
            kind, owner._new.label, predicate, owner._place, narrowing, widening, details=details
        )
        yield difference._replace(fields=owner._rearranged(kind))

    def _rearranged(self, kind: str) -> tuple[str, ...]:
        """All the children that a change of structure is about. A refusal shows only the first."""
        if kind == "choice-changed":
            return tuple(_choices(self._before) ^ _choices(self._new.content))
        if kind != "order-changed":
            return ()
        positions = {name: position for position, name in enumerate(_names(self._before))}
        neighbours = pairwise(name for name in _names(self._new.content) if name in positions)
        return tuple(
            f"{first.local} before {second.local}"
            for first, second in neighbours
            if positions[first] > positions[second]
        )

    def _first_to_differ(self, kind: str) -> "ChildrenComparison":
        """The comparison of the base types from which a difference is inherited, or else this one."""
        first = self
        while (old := first._old.base) and (new := first._new.base):
            bases = ChildrenComparison(old, new, self._moves, new.place or self._place)
            if not any(bases._found(None, _REASONS[kind])):
                break
            first = bases
        return first


def _new_alternatives(owner: str, fields: list[Field]) -> Difference:
    names = [field.name.local for field in fields]
    predicate = (
        f"has the new alternatives {listed(names)}" if names[1:] else f"has a new alternative, {names[0]}"
    )
    widening = Mismatch(Harm.UNREADABLE, Example(wanted=(fields[0].name,)))
    return Difference(
        "choice-changed",
        owner,
        predicate,
        fields[0].place,
        widening=widening,
        regenerates=True,
        details=tuple(sorted(names)),
    )


def _mismatch(refusal: ContentRefusal | None, senders_names: Mapping[QName, QName]) -> Mismatch | None:
    if refusal is None:
        return None
    if refusal.reason == "undecided":
        return UNDECIDED
    harm = Harm.UNREADABLE if refusal.reason in ("too few", "order", "incomplete") else Harm.UNEXPECTED
    if refusal.name and refusal.reason == "too few":
        return Mismatch(harm, Example(avoided=(senders_names.get(refusal.name, refusal.name),)))
    wanted = tuple(senders_names.get(name, name) for name in refusal.children)
    return Mismatch(harm, Example(wanted=wanted, in_order=refusal.name is None))


def _with_wildcards(
    name: QName,
    sent: Mismatch | None,
    received: Mismatch | None,
    others_wildcards: Iterable[LabelledWildcard],
) -> tuple[Mismatch | None, Mismatch | None]:
    """The mismatches of a field that only one side declares, when that side sends and when it receives.

    The other side's wildcard takes the field unless it is strict, and may send its name with any content.
    """
    modes = processing(others_wildcards, name)
    return sent or (UNDECIDED if "strict" in modes else None), received or (UNDECIDED if modes else None)


def _names(model: ContentModel) -> dict[QName, None]:
    return {name: None for name in model.counts if isinstance(name, QName)}


def _choices(content: ContentModel) -> set[str]:
    """Each choice in a model, such as "card | iban bic"."""
    models, seen = [content], {content}
    for model in models:
        models += (item for item in model.items if item not in seen)
        seen.update(model.items)
    return {
        " | ".join(sorted(" ".join(name.local for name in _names(item)) for item in model.items))
        for model in models
        if model.kind == "choice"
    }


def _minimum_change(before: Occurs, now: Occurs) -> tuple[str, str]:
    if before.least == 0:
        return "field-made-required", "is now required"
    if now.least == 0:
        return "field-made-optional", "is now optional"
    return "min-occurs-changed", f"had minOccurs {before.least}, and now has {now.least}"


def _maximum_change(before: Occurs, now: Occurs) -> str:
    old, new = ("unbounded" if count.most == math.inf else count.most for count in (before, now))
    return f"had maxOccurs {old}, and now has {new}"


def _shown(refusal: ContentRefusal) -> str:
    if refusal.reason == "wildcard":
        return "some undeclared elements"
    names = [name.local for name in refusal.swapped or refusal.children]
    if refusal.reason == "order":
        return " before ".join(names)
    if len(names) > _MOST_NAMES_SHOWN:
        names[_MOST_NAMES_SHOWN:] = ["..."]
    return f"the children ({', '.join(names)})" if names else "leaving out all its alternatives"
