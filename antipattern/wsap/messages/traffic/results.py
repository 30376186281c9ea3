"""What `wsap validate` gives: plain values that hold nothing of the messages but the offending values, cut short."""

from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from wsap.config.levels import FailOn, reaches
from wsap_metrics.errors import InputError
from wsap_rules.rule import Severity

REPORT_VERSION = 1
Status = Literal["valid", "invalid", "not-checked"]


class MessagePlace(NamedTuple):
    file: str
    line: int
    column: int
    # The offending value, cut short. None if there is none, or it may be a secret.
    value: str | None


class MessageMismatch(NamedTuple):
    """Like mismatches, from any number of messages."""

    kind: str
    severity: Severity
    message: str
    # From the body or the header, such as "PlaceOrder/address/country".
    path: str
    # The first few.
    places: tuple[MessagePlace, ...]
    occurrences: int
    # How many messages have it.
    messages: int
    # Such as "PlaceOrder request".
    operations: tuple[str, ...]
    # Where the contract has the declaration, and the text of that line. None if SOAP itself is the authority.
    declaration_file: str | None
    declaration_line: int | None
    declaration_excerpt: str

    @property
    def file(self) -> str:
        return self.places[0].file

    @property
    def line(self) -> int:
        return self.places[0].line

    @property
    def fingerprint(self) -> str:
        identity = "\n".join((self.kind, self.path, self.message))
        return blake2b(identity.encode(errors="replace"), digest_size=16).hexdigest()

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            **self.places[0]._asdict(),
            "places": [place._asdict() for place in self.places],
            "operations": list(self.operations),
            "fingerprint": self.fingerprint,
        }


class CheckedMessage(NamedTuple):
    path: str
    # A message with a mismatch is "invalid" even if a part of it could not be checked.
    status: Status
    # None if unknown. The direction is "request", "response" or "fault".
    operation: str | None = None
    direction: str | None = None


class ValidationReport(NamedTuple):
    messages: tuple[CheckedMessage, ...]
    mismatches: tuple[MessageMismatch, ...]
    # What could not be read or checked. Like causes are folded.
    errors: tuple[InputError, ...] = ()
    # The files in folders that are not messages.
    skipped: tuple[str, ...] = ()
    fail_on: FailOn = "warning"

    def fails(self, mismatch: MessageMismatch) -> bool:
        return reaches(mismatch.severity, self.fail_on)

    @property
    def exit_status(self) -> int:
        """2 if anything could not be checked, else 1 if a mismatch is at or above `fail_on`, else 0."""
        return 2 if self.errors else int(any(map(self.fails, self.mismatches)))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return {
            "version": REPORT_VERSION,
            "messages": [message._asdict() for message in self.messages],
            "mismatches": [mismatch.to_dict() for mismatch in self.mismatches],
            "errors": [
                {"file": error.path, "line": error.line, "message": error.message} for error in self.errors
            ],
            "skipped": list(self.skipped),
        }
