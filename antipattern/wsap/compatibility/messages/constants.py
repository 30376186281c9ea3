"""Differences in the text of a field, with its fixed or default value taken into account."""

from collections.abc import Iterator
from typing import NamedTuple

from wsap.compatibility.differences import UNDECIDED, Difference, Harm, Mismatch
from wsap.compatibility.messages.text import text_differences, worst_mismatch
from wsap.messages.instances.builder import Example
from wsap.messages.shapes.model import Field, Owner
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.verdicts import accepts


class _Text(NamedTuple):
    values: Datatype
    fixed: str | None
    default: str | None
    # An element with a fixed or default value may be sent empty, whatever its type.
    may_be_empty: bool

    @classmethod
    def of(cls, field: Field, values: Datatype) -> "_Text":
        fixed, default = (
            None if value is None else values.canonical(value, field.declaration.place.node)
            for value in (field.fixed, field.default)
        )
        allowed = values if fixed is None else values.limited_to(fixed)
        return cls(allowed, fixed, default, not field.is_attribute and (fixed, default) != (None, None))


def value_differences(
    old: Field, new: Field, old_values: Datatype, new_values: Datatype
) -> Iterator[Difference]:
    owner = new.declaration
    if (old.fixed, old.default, new.fixed, new.default) == (None, None, None, None):
        yield from text_differences(old_values, new_values, owner)
        return
    before, now = _Text.of(old, old_values), _Text.of(new, new_values)
    if before.fixed != now.fixed:
        yield from _fixed_changes(before, now, owner)
        return
    yield from text_differences(before.values, now.values, owner)
    if before.default != now.default:
        yield from _default_changes(before, now, owner)


def _fixed_changes(old: _Text, new: _Text, owner: Owner) -> Iterator[Difference]:
    narrowing = worst_mismatch(old.values, new.values) or _empty_element(old, new)
    widening = worst_mismatch(new.values, old.values) or _empty_element(new, old)
    if old.fixed is None:
        predicate = f"is now fixed at '{new.fixed}'"
    elif new.fixed is None:
        predicate = f"is no longer fixed at '{old.fixed}'"
    else:
        predicate = f"was fixed at '{old.fixed}', and is now fixed at '{new.fixed}'"
        # The old constant was a promise.
        widening = widening and widening._replace(harm=Harm.UNREADABLE)
    if narrowing or widening:
        yield Difference("fixed-value-changed", owner.label, predicate, owner.place, narrowing, widening)


def _default_changes(old: _Text, new: _Text, owner: Owner) -> Iterator[Difference]:
    if old.default is None:
        predicate = f"now has the default '{new.default}'"
    elif new.default is None:
        predicate = f"no longer has the default '{old.default}'"
    elif accepts(old.values.limited_to(old.default), new.default):
        return  # It is the same value in another spelling.
    else:
        predicate = f"had the default '{old.default}', and now has '{new.default}'"
    # A sender that relies on its own default is understood to mean the receiver's.
    narrowing = _empty_element(old, new) or (None if old.default is None else UNDECIDED)
    widening = _empty_element(new, old) or (None if new.default is None else UNDECIDED)
    yield Difference("default-changed", owner.label, predicate, owner.place, narrowing, widening)


def _empty_element(sender: _Text, receiver: _Text) -> Mismatch | None:
    if sender.may_be_empty and not receiver.may_be_empty and not accepts(receiver.values, ""):
        return Mismatch(Harm.UNREADABLE, Example(text=""))
    return None
