"""Long chains of extensions, in which each type would have all that it inherits compared again."""

from dataclasses import replace

from wsap.messages.content.models import Symbol, rewritten
from wsap.messages.names import Moves, moved
from wsap.messages.shapes.model import FEWEST_BASES, Field, Shape
from wsap_metrics.contract.schema import QName


def same_additions(old: Shape, new: Shape, moves: Moves) -> list[tuple[Field, Field]] | None:
    """The fields that two types add to their bases, if their children can differ only as those of the bases do."""
    if old.appended is None or new.appended is None or old.depth < FEWEST_BASES:
        return None
    names = {name: moved(name, moves) for name in old.appended.counts if isinstance(name, QName)}
    symbols: dict[Symbol, Symbol | None] = {before: now for before, now in names.items() if before != now}
    if rewritten(old.appended, symbols) is not new.appended:
        return None
    return [(old.elements[before], new.elements[now]) for before, now in names.items()]


def with_added_attributes_only(old: Shape, new: Shape, moves: Moves) -> tuple[Shape, Shape] | None:
    """Two types without the attributes that they inherit, if those can differ only as they do in the bases."""
    before, now = old.added_attributes, new.added_attributes
    if before is None or now is None or {moved(name, moves) for name in before} != now.keys():
        return None
    if old.any_attribute or new.any_attribute:
        return None
    return replace(old, attributes=before), replace(new, attributes=now)
