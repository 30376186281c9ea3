"""Long chains of extensions, in which each type would have all that it inherits compared again."""

from wsap.messages.content.models import Symbol, rewritten
from wsap.messages.names import Moves, moved
from wsap.messages.shapes.model import Field, Shape
from wsap_metrics.contract.schema import QName

# A type with fewer bases is compared whole, so that a change is shown on the shortest path to it.
FEWEST_BASES = 16


def same_additions(old: Shape, new: Shape, moves: Moves) -> list[tuple[Field, Field]] | None:
    """The fields that two types add to their bases, if their children can differ only as those of the bases do."""
    if old.appended is None or new.appended is None or old.depth < FEWEST_BASES:
        return None
    names = {name: moved(name, moves) for name in old.appended.counts if isinstance(name, QName)}
    symbols: dict[Symbol, Symbol | None] = {before: now for before, now in names.items() if before != now}
    if rewritten(old.appended, symbols) is not new.appended:
        return None
    return [(old.elements[before], new.elements[now]) for before, now in names.items()]
