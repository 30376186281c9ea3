"""The one way to compare single violations: for baselines, `--new-since` and the audit's trend."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from wsap.support.stored import require
from wsap_rules.rule import SEVERITIES, Severity

Outcome = Literal["new", "grown", "same", "shrunk", "gone"]


class Recorded(NamedTuple):
    """A violation without its place. In its own contract it is known by rule and subject."""

    rule: str
    subject: str
    # Of the rule, the subject and the service's name. It finds the violation in a file that has moved.
    fingerprint: str
    size: int | None = None
    # A baseline keeps neither of these.
    severity: Severity | None = None
    message: str = ""

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> "Recorded":
        """From an entry of `violations` or `hidden_violations` in a JSON report."""
        violation = cls(*(entry[name] for name in cls._fields))
        texts = (violation.rule, violation.subject, violation.fingerprint, violation.message)
        require(all(isinstance(text, str) for text in texts))
        require(isinstance(violation.size, int | None) and violation.severity in SEVERITIES)
        return violation


class ViolationChange(NamedTuple):
    outcome: Outcome
    # None if it is new.
    earlier: Recorded | None
    # None if it is gone.
    later: Recorded | None


class EarlierViolations(Struct, frozen=True):
    """What a contract had: in a baseline, at a revision or in a report."""

    # Its own, by rule and subject.
    own: Mapping[tuple[str, str], Recorded] = {}
    # Those of the contracts that it may have been before a move, by fingerprint.
    moved: Mapping[str, Recorded] = {}

    @classmethod
    def of(cls, own: Iterable[Recorded] = (), moved: Iterable[Recorded] = ()) -> "EarlierViolations":
        return cls(
            {(violation.rule, violation.subject): violation for violation in own},
            {violation.fingerprint: violation for violation in moved},
        )

    def compare(self, later: Recorded) -> ViolationChange:
        """A change of severity decides, and then one of size. What either side lacks is not compared."""
        earlier = self.own.get((later.rule, later.subject)) or self.moved.get(later.fingerprint)
        if earlier is None:
            return ViolationChange("new", None, later)
        growth = 0
        if earlier.severity and later.severity:
            growth = SEVERITIES.index(earlier.severity) - SEVERITIES.index(later.severity)
        if not growth and earlier.size and later.size:
            growth = later.size - earlier.size
        if not growth:
            return ViolationChange("same", earlier, later)
        return ViolationChange("grown" if growth > 0 else "shrunk", earlier, later)


def compare_violations(earlier: Iterable[Recorded], later: Iterable[Recorded]) -> list[ViolationChange]:
    """Two versions of one contract: what became of each later violation, and then those that are gone."""
    known = EarlierViolations.of(earlier)
    changes = list(map(known.compare, later))
    remaining = {change.earlier for change in changes}
    gone = (violation for violation in known.own.values() if violation not in remaining)
    return [*changes, *(ViolationChange("gone", violation, None) for violation in gone)]
