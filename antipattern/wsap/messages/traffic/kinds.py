"""The kinds of mismatch."""

from typing import NamedTuple

from wsap.messages.validators.mismatches import UNCHECKED
from wsap_rules.rule import Severity


class MismatchKind(NamedTuple):
    severity: Severity
    summary: str


KINDS = {
    "invalid-envelope": MismatchKind("error", "The envelope or its fault is not built as SOAP requires."),
    "unknown-operation": MismatchKind("error", "No operation sends the body's element."),
    "wrong-namespace": MismatchKind(
        "error", "An element or attribute has the right name in another namespace."
    ),
    "missing-element": MismatchKind("error", "A required element is absent, or comes too late."),
    "unexpected-element": MismatchKind("error", "An element is undeclared, out of order or too frequent."),
    "missing-attribute": MismatchKind("error", "A required attribute is absent."),
    "unexpected-attribute": MismatchKind("error", "An attribute is not declared."),
    "invalid-value": MismatchKind("error", "A text, or xsi:nil, is not one that the declaration allows."),
    "wrong-type": MismatchKind("error", "xsi:type is wrong, or an element or its type is abstract."),
    "broken-key": MismatchKind(
        "error", "A key, a reference to one or a uniqueness constraint does not hold."
    ),
    "missing-header": MismatchKind("error", "A required header is absent."),
    "undeclared-fault": MismatchKind("warning", "No operation declares the detail of a fault."),
    "unsent-header": MismatchKind(
        "info", "A header that the binding adds, and that may be optional, is absent."
    ),
    "other-soap-version": MismatchKind("info", "The operation has no binding for the envelope's version."),
    "other-action": MismatchKind("info", "The action in the HTTP headers is not the operation's."),
}


def fails(kind: str) -> bool:
    """Whether a message with this kind of mismatch cannot be called valid."""
    return kind == UNCHECKED or KINDS[kind].severity != "info"
