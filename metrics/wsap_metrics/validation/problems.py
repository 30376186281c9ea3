"""What validation finds, and the words for the things that it speaks of."""

import os
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from wsap_metrics.contract.source import Node, Place, local_name
from wsap_metrics.reading.locations import file_name, is_url, relative_path, without_credentials

_NOUNS = {"complexType": "type", "simpleType": "type", "attributeGroup": "attribute group"}
_SHOWN_LENGTH = 60


class Problem(Struct, frozen=True):
    place: Place
    # Baselines know a problem by its kind and detail, so neither may change once it is released.
    kind: str
    message: str
    advice: str
    # What tells it from other problems of its kind in one declaration.
    detail: str = ""
    # The attribute that is wrong, if it is not the whole element.
    attribute: str | None = None
    severity: Literal["error", "warning", "info"] = "error"
    allowed_in_xsd11: bool = False

    @property
    def subject(self) -> str:
        path = "/".join(reversed([name for _, name in _named_ancestors(self.place.node)]))
        return " ".join(filter(None, (self.kind, path, self.detail)))


def is_in_wsdl(place: Place) -> bool:
    return local_name(place.source.root) != "schema"


def describe(place: Place) -> str:
    """Such as "the type Order" or, for an element with no name, "xs:sequence in the type Order"."""
    node = place.node
    owner, name = next(_named_ancestors(node), (None, ""))
    if owner is None:
        return "the schema" if local_name(node) == "schema" else f"xs:{local_name(node)}"
    named = f"the {_NOUNS.get(local_name(owner), local_name(owner))} {shortened(name)}"
    if owner is node:
        return named
    if local_name(node) in ("complexType", "simpleType"):
        return f"the type of {named}" if local_name(owner) != "simpleType" else f"a part of {named}"
    return f"xs:{local_name(node)} in {named}"


def sentence(text: str) -> str:
    return text if text.startswith("xs:") else text[0].upper() + text[1:]


def shortened(text: str) -> str:
    text = " ".join(text.split()) if "\n" in text else text
    return text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "..."


def position(place: Place, seen_from: Place) -> str:
    """Where a second place is, for a message about the first."""
    if place.source is seen_from.source:
        return f"line {place.line}"
    return f"{way_to(place.file, seen_from.file)}, line {place.line}"


def way_to(file: str, seen_from: str) -> str:
    """A file as another would name it, which tells it from a namesake in another folder."""
    if os.path.dirname(file) == os.path.dirname(seen_from):
        return file_name(file)
    if is_url(file) or is_url(seen_from):
        return without_credentials(file)
    return relative_path(file, os.path.dirname(seen_from) or ".")


def _named_ancestors(node: Node) -> Iterator[tuple[Node, str]]:
    """The declarations around a node, itself included, from the inside out."""
    for ancestor in (node, *node.iterancestors()):
        if local_name(ancestor) == "schema":
            return
        if name := (ancestor.get("name") or ancestor.get("ref", "").rpartition(":")[2]).strip():
            yield ancestor, name
