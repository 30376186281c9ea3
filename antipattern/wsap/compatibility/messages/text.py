"""Differences in the text of an element or attribute."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from wsap.compatibility.differences import UNDECIDED, Difference, Harm, Mismatch
from wsap.messages.instances.builder import Example
from wsap.messages.shapes.model import Owner, label_of
from wsap_metrics.contract.schema import SimpleType
from wsap_metrics.schema.values.aspects import ASPECTS, Aspect, description, in_words, origin
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.inclusion import ValueRefusal, lost_values, refusals
from wsap_rules.phrases import listed

_KINDS: dict[Aspect, str] = {
    "type": "type-changed",
    "range": "range-changed",
    "length": "length-changed",
    "digits": "digits-changed",
    "timezone": "timezone-changed",
    "pattern": "pattern-changed",
    "whiteSpace": "whitespace-changed",
}
_LONGEST_QUOTE = 120

_refusals = lru_cache(maxsize=1024)(refusals)


def text_differences(old: Datatype, new: Datatype, owner: Owner) -> Iterator[Difference]:
    if old == new:
        return
    narrowed, widened = _refusals(old, new), _refusals(new, old)
    # Facets of different primitive types cannot be set side by side.
    is_new_type = old.primitive != new.primitive or old.built_in == "union"
    if is_new_type and (narrowed or widened or old.built_in != new.built_in):
        yield _type_change(old, new, _owner(old, new, "type", owner))
        return
    for aspect in ASPECTS:
        narrowing = _mismatch(narrowed.get(aspect), aspect, new)
        widening = _mismatch(widened.get(aspect), aspect, old)
        label, place = _owner(old, new, aspect, owner)
        if aspect == "enumeration":
            yield from _enumeration_changes(old, new, narrowing, widening, Owner(label, place))
        elif narrowing or widening or (aspect == "type" and old.built_in != new.built_in):
            predicate = _predicate(old, new, aspect)
            details = (*in_words(old, aspect), "to", *in_words(new, aspect))
            difference = Difference(
                _KINDS[aspect],
                label,
                predicate,
                place,
                narrowing,
                widening,
                regenerates=aspect == "type",
                details=details,
            )
            is_about_items = aspect == "type" and old.built_in == new.built_in == "list"
            yield from _item_differences(old, new, difference) if is_about_items else [difference]


def _item_differences(old: Datatype, new: Datatype, whole: Difference) -> list[Difference]:
    """A change to a list's items is judged as it would be in a single value. Only a whole list can show it."""

    def in_list(of_item: Mismatch | None, of_list: Mismatch | None) -> Mismatch | None:
        if of_item is None or of_list is None:
            return None
        return of_item._replace(example=of_list.example) if of_list is not UNDECIDED else UNDECIDED

    return [
        found._replace(
            narrowing=in_list(found.narrowing, whole.narrowing),
            widening=in_list(found.widening, whole.widening),
            replaces=(whole,),
        )
        for found in text_differences(old.members[0], new.members[0], Owner(whole.subject, whole.place))
    ] or [whole]


def _owner(old: Datatype, new: Datatype, aspect: Aspect, field: Owner) -> Owner:
    """The named type that states an aspect, provided that both sides derive from it."""
    old_types, new_types = _named_definitions(old), _named_definitions(new)
    for stating in (origin(new, aspect), origin(old, aspect)):
        if stating and stating.name and stating.name.local in old_types.keys() & new_types.keys():
            definition = new_types[stating.name.local]
            return Owner(label_of(definition.name or stating.name), definition.place)
    return field


def _named_definitions(datatype: Datatype) -> dict[str, SimpleType]:
    furthest_first = reversed(list(datatype.definitions()))
    return {definition.name.local: definition for definition in furthest_first if definition.name}


def _mismatch(refusal: ValueRefusal | None, aspect: Aspect, receiver: Datatype) -> Mismatch | None:
    if refusal is None:
        return None
    if not refusal.certain:
        return UNDECIDED
    # A client holds any kind of string, and any union, in a plain string.
    is_unreadable = aspect == "type" and receiver.primitive not in ("string", "union")
    example = None if refusal.text is None else Example(text=refusal.text)
    return Mismatch(Harm.UNREADABLE if is_unreadable else Harm.UNEXPECTED, example)


def worst_mismatch(sender: Datatype, receiver: Datatype) -> Mismatch | None:
    found = (_mismatch(refusal, aspect, receiver) for aspect, refusal in _refusals(sender, receiver).items())
    return min(filter(None, found), key=lambda mismatch: mismatch.harm.value, default=None)


def _type_change(old: Datatype, new: Datatype, owner: Owner) -> Difference:
    predicate = f"was {_quoted(description(old))}, and is now {_quoted(description(new))}"
    details = (description(old), description(new))
    mismatches = worst_mismatch(old, new), worst_mismatch(new, old)
    return Difference(
        "type-changed", owner.label, predicate, owner.place, *mismatches, regenerates=True, details=details
    )


def _predicate(old: Datatype, new: Datatype, aspect: Aspect) -> str:
    if aspect == "whiteSpace":
        return f"had whiteSpace {old.white_space}, and now has {new.white_space}"
    before, after = in_words(old, aspect), in_words(new, aspect)
    if before == after:
        return (
            f"keeps {_quoted(*before)}, which means something else for {new.built_in} than for {old.built_in}"
        )
    if aspect == "type":
        return f"was {_quoted(*before)}, and is now {_quoted(*after)}"
    lost = _quoted(*(words for words in before if words not in after))
    gained = _quoted(*(words for words in after if words not in before))
    if lost and gained:
        return f"had {lost}, and now has {gained}"
    return f"now has {gained}" if gained else f"no longer has {lost}"


def _quoted(*phrases: str) -> str:
    text = " and ".join(phrases)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def _enumeration_changes(
    old: Datatype, new: Datatype, narrowing: Mismatch | None, widening: Mismatch | None, owner: Owner
) -> Iterator[Difference]:
    def change(kind: str, words: str, values: Sequence[str]) -> Difference:
        predicate = words + " " + listed(f"'{_quoted(value)}'" for value in values)
        return Difference(
            kind, owner.label, predicate, owner.place, regenerates=True, details=tuple(sorted(values))
        )

    if narrowing:
        if old.enumeration:
            narrower = change("enumeration-value-removed", "no longer allows", lost_values(old, new))
        else:
            narrower = change("enumeration-added", "now allows only", new.enumeration)
        yield narrower._replace(narrowing=narrowing)
    if widening:
        if new.enumeration:
            wider = change("enumeration-value-added", "now also allows", lost_values(new, old))
        else:
            wider = change("enumeration-removed", "is no longer limited to", old.enumeration)
        yield wider._replace(widening=widening)
