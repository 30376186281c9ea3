"""The ways in which an element can depart from its declaration, and the words for them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wsap.messages.names import parsed
from wsap_metrics.contract.schema import QName
from wsap_metrics.contract.source import Node, Place
from wsap_metrics.schema.values.aspects import ASPECTS, Aspect, description, in_words, with_only
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.verdicts import Acceptor
from wsap_metrics.schema.wildcards import UNDECLARED_NAME
from wsap_rules.phrases import listed

# The kind of a mismatch that stands for something which could be neither accepted nor refused.
UNCHECKED = "not-checked"
_LONGEST_NAME = 100


class NodeMismatch(NamedTuple):
    kind: str
    node: Node
    # It holds no value from the message, so like mismatches have the same words.
    words: str
    declaration: Place | None
    # The offending value, whole.
    value: str | None = None
    # The attribute that is at fault, if one is.
    attribute: QName | None = None


def shortened(text: str, most: int = _LONGEST_NAME) -> str:
    return text if len(text) <= most else f"{text[:most]}..."


def quoted(name: QName | Node) -> str:
    local = (name if isinstance(name, QName) else parsed(name.tag)).local
    return "an element that its wildcard allows" if local == UNDECLARED_NAME else f"`{shortened(local)}`"


def either(names: Iterable[QName]) -> str:
    return " or ".join(listed(map(quoted, names)).rsplit(" and ", 1))


def wrong_namespace(found: QName, expected: QName) -> str:
    actual, wanted = (shortened(name.namespace) or "no namespace" for name in (found, expected))
    return f"{quoted(found)} is in {actual}, and should be in {wanted}"


def refusal_of(datatype: Datatype, text: str, acceptor: Callable[[Datatype], Acceptor]) -> str:
    """Why a type refuses a text, as the end of a sentence."""
    broken = (aspect for aspect in ASPECTS if acceptor(with_only(datatype, aspect))(text) is False)
    aspect: Aspect = next(broken, "type")
    if aspect == "enumeration":
        return f"is not among {listed(datatype.enumeration)}"
    if aspect == "type":
        return f"is not a valid {shortened(description(with_only(datatype, aspect)))}"
    return f"does not satisfy {shortened(listed(in_words(datatype, aspect)))}"
