"""A difference between two contracts, before the direction of a message gives it a level.

It can narrow what is allowed, so that the new contract refuses something old, or widen it, or both.
Narrowing hurts requests, and widening hurts replies.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from wsap.compatibility.changes import Direction, Level
from wsap.messages.instances.builder import Example
from wsap.messages.shapes.model import Field
from wsap_metrics.contract.source import Place


class Harm(Enum):
    """What a receiver makes of something that its own contract refuses, from the worst to the mildest."""

    # Something that the receiver relies on is missing or invalid.
    UNREADABLE = auto()
    # It holds more than expected, which a lenient receiver passes over.
    UNEXPECTED = auto()
    # wsap cannot tell whether anything is refused.
    UNKNOWN = auto()


class Mismatch(NamedTuple):
    """Something that one side may send and the other refuses."""

    harm: Harm
    example: Example | None = None


UNDECIDED = Mismatch(Harm.UNKNOWN)
# For a break that has no example.
REFUSED = Mismatch(Harm.UNREADABLE)
# Nothing is refused, but an optional value that the receiver reads may no longer reach it.
WITHHELD = Mismatch(Harm.UNEXPECTED)


class Difference(NamedTuple):
    kind: str
    # The label of the declaration that changed. The change is reported once, however many messages use it.
    subject: str
    # The end of the sentence that starts with the path, such as "is now required".
    predicate: str
    place: Place
    narrowing: Mismatch | None = None
    widening: Mismatch | None = None
    # The last step of the path, if the difference is about a child of the element where it was found.
    step: str = ""
    regenerates: bool = False
    # All of what the predicate may shorten, such as every value that an enumeration lost.
    details: tuple[str, ...] = ()
    # The fields that it is about, where the subject and the details would also fit others.
    fields: tuple[str, ...] = ()
    # What 0.2.0 reported in its place, which teams may have accepted.
    replaces: tuple["Difference", ...] = ()

    def mismatch(self, direction: Direction) -> Mismatch | None:
        return self.widening if direction in ("response", "fault") else self.narrowing

    def level(self, direction: Direction) -> Level:
        mismatch = self.mismatch(direction)
        if mismatch is None:
            return "compatible"
        if mismatch.harm is Harm.UNKNOWN:
            return "risky"
        # A service refuses what its contract does not allow, whereas most clients are lenient.
        is_reply = direction in ("response", "fault")
        return "risky" if is_reply and mismatch.harm is Harm.UNEXPECTED else "breaking"


def field_change(
    field: Field, kind: str, predicate: str, narrowing: Mismatch | None, widening: Mismatch | None
) -> Difference:
    """A difference in whether, or how often, a field's parent has it."""
    return Difference(
        kind, field.label, predicate, field.place, narrowing, widening, field.step, regenerates=True
    )


class Observation(NamedTuple):
    """A difference, as it affects some operations in one direction."""

    difference: Difference
    direction: Direction
    # The start of its sentence, such as "PlaceOrder/customer/taxNumber".
    path: str
    operations: tuple[str, ...]
    # Builds a witness and has it confirmed. That takes time, so it is only called when one is wanted.
    build_witness: Callable[[], str | None] | None = None
    # The endpoints at which it affects the operations.
    ports: tuple[str, ...] = ()
    # The path of the old contract or, if there is none, of the new one.
    contract: str = ""
    # Where the team's configuration gives it another level than wsap would.
    team_level: Level | None = None

    @property
    def level(self) -> Level:
        return self.team_level or self.difference.level(self.direction)
