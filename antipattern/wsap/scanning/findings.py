"""From the faults that rules yield to the findings that people read."""

from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import NamedTuple

from wsap.scanning.results import Finding, Repeat
from wsap_metrics.reading.locations import without_credentials
from wsap_rules import RULES
from wsap_rules.rule import SEVERITIES, Fault, Severity

_REPEATS_LISTED = 20


class Occurrence(NamedTuple):
    rule: str
    severity: Severity
    fault: Fault
    # The fault's subject, numbered if the contract has it more than once.
    subject: str

    def fingerprint(self, service: str) -> str:
        identity = f"{self.rule}\0{service}\0{self.subject}"
        return blake2b(identity.encode(errors="replace"), digest_size=10).hexdigest()


def occurrences_of(rule: str, faults: Iterable[Fault], configured: Severity | None) -> list[Occurrence]:
    default = RULES[rule].severity
    seen: Counter[str] = Counter()
    occurrences = []
    for fault in faults:
        seen[fault.subject] += 1
        subject = fault.subject if seen[fault.subject] == 1 else f"{fault.subject} #{seen[fault.subject]}"
        occurrences.append(Occurrence(rule, configured or fault.severity or default, fault, subject))
    return occurrences


def fold(occurrences: Iterable[Occurrence], service: str, shown: Callable[[str], str]) -> list[Finding]:
    """One finding for each rule, file and topic."""
    folded: dict[tuple[object, ...], list[Occurrence]] = {}
    for each in occurrences:
        folded.setdefault((each.rule, each.severity, each.fault.place.source, each.fault.topic), []).append(
            each
        )
    return [_finding(like, service, shown) for like in folded.values()]


def _finding(like: list[Occurrence], service: str, shown: Callable[[str], str]) -> Finding:
    first, *others = sorted(like, key=lambda each: each.fault.place.element)
    fault = first.fault
    return Finding(
        rule=first.rule,
        severity=first.severity,
        message=fault.message + (f" (and {len(others):,} more like it)" if others else ""),
        file=shown(fault.place.file),
        line=fault.place.line,
        evidence=fault.evidence,
        advice=fault.advice or RULES[first.rule].advice,
        # By subject, so that it does not depend on their order in the file.
        fingerprint=min(like, key=lambda each: each.subject).fingerprint(service),
        excerpt=without_credentials(fault.place.excerpt),
        groups=fault.groups,
        occurrences=len(like),
        repeats=tuple(Repeat(each.fault.place.line, each.fault.message) for each in others[:_REPEATS_LISTED]),
    )


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(
        sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.file, each.line, each))
    )
