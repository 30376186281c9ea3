"""The proof of a breaking change: a small message that one contract allows and the other refuses."""

from collections.abc import Sequence
from typing import NamedTuple

from wsap.messages.instances.builder import Example, build_message
from wsap.messages.instances.xml import Instance
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap.messages.validators.libxml2 import MemberIndexes, verdicts
from wsap.messages.validators.walk import xsd11_verdicts
from wsap_metrics.contract.schema import Element, QName

_LARGEST_SMALL_WITNESS = 100
_ELEMENTS_IN_LARGE_WITNESSES = 50_000


class Side(NamedTuple):
    resolver: ShapeResolver
    root: Element
    # The way from the root, which comes first, to the element or attribute that changed.
    path: Sequence[Field | Shape]
    # From its namespaces to the other side's.
    moves: Moves


class Witnesses:
    """The witnesses for one contract.

    Each repeats all that its message requires, so a thousand changes among a thousand required fields would take
    a million elements. The large ones share an allowance.
    """

    def __init__(self) -> None:
        self._allowance = _ELEMENTS_IN_LARGE_WITNESSES
        self._latest_sizes: dict[QName, int] = {}
        self._confirmed: dict[object, str | None] = {}
        self._indexes: MemberIndexes = {}

    def build(self, sender: Side, receiver: Side, example: Example) -> str | None:
        """The message as XML, provided that it is found valid for the sender and invalid for the receiver."""
        if self._latest_sizes.get(sender.root.name, 0) > max(self._allowance, _LARGEST_SMALL_WITNESS):
            return None
        message = build_message(sender.resolver, sender.path, example)
        if message is None:
            return None
        self._latest_sizes[sender.root.name] = message.size
        if message.size > _LARGEST_SMALL_WITNESS:
            self._allowance -= message.size
        # One message can show many changes, as the emptiest does for each field that is now required.
        key = message, id(sender.root), id(receiver.root), bool(sender.moves)
        if key not in self._confirmed:
            self._confirmed[key] = _confirmed(message, sender, receiver, self._indexes)
        return self._confirmed[key]


def _confirmed(message: Instance, sender: Side, receiver: Side, indexes: MemberIndexes) -> str | None:
    xml = message.to_xml({})
    # A new namespace gets every message refused, which proves nothing of the changes beneath it.
    spellings = {xml, message.to_xml(sender.moves)}
    if _verdicts(sender, {xml}, indexes) != {True}:
        return None
    return xml if _verdicts(receiver, spellings, indexes) == {False} else None


def _verdicts(side: Side, messages: set[str], indexes: MemberIndexes) -> set[bool]:
    if side.resolver.has_xsd11_structures:
        return xsd11_verdicts(side.resolver, side.root, messages)
    return verdicts(side.resolver.schema, side.root, messages, indexes)
