"""The proof of a breaking change: a small message that one contract allows and the other refuses."""

from collections.abc import Sequence
from typing import NamedTuple

from wsap.messages.instances.builder import Example, build_message
from wsap.messages.names import Moves
from wsap.messages.shapes.model import Field, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap.messages.validators.libxml2 import verdicts
from wsap.messages.validators.xsd11 import xsd11_verdicts
from wsap_metrics.contract.schema import Element


class Side(NamedTuple):
    resolver: ShapeResolver
    root: Element
    # The way from the root, which comes first, to the element or attribute that changed.
    path: Sequence[Field | Shape]
    # From its namespaces to the other side's.
    moves: Moves


def witness(sender: Side, receiver: Side, example: Example) -> str | None:
    """The message as XML, provided that it is found valid for the sender and invalid for the receiver."""
    message = build_message(sender.resolver, sender.path, example)
    if message is None:
        return None
    xml = message.to_xml({})
    # A new namespace gets every message refused, which proves nothing of the changes beneath it.
    spellings = {xml, message.to_xml(sender.moves)}
    if _verdicts(sender, {xml}) != {True}:
        return None
    return xml if _verdicts(receiver, spellings) == {False} else None


def _verdicts(side: Side, messages: set[str]) -> set[bool]:
    if side.resolver.has_xsd11_structures:
        return xsd11_verdicts(side.resolver, side.root, messages)
    return verdicts(side.resolver.schema, side.root, messages)
