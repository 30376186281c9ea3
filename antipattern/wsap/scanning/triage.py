"""What becomes of a violation, whatever kind of rule found it: it is silenced, accepted or reported."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from wsap.config.levels import could_fail
from wsap.config.settings import Settings
from wsap.scanning.jobs import Job
from wsap.scanning.results import RuleError
from wsap.scanning.suppressions import Suppressions
from wsap.scanning.violations import EarlierViolations, Recorded
from wsap_metrics.contract.source import Place
from wsap_metrics.errors import InputError
from wsap_rules.rule import Comment, Location, Rule, Severity, Violation


class Occurrence(Struct, frozen=True):
    rule: Rule
    severity: Severity
    violation: Violation
    # The violation's subject, numbered if the contract has it more than once.
    subject: str
    outcome: Literal["reported", "silenced", "accepted", "preexisting"]

    def recorded(self, service: str) -> Recorded:
        identity = f"{self.rule.name}\0{service}\0{self.subject}".encode(errors="replace")
        fingerprint = blake2b(identity, digest_size=10).hexdigest()
        size, message = self.violation.size, self.violation.message
        return Recorded(self.rule.name, self.subject, fingerprint, size, self.severity, message)

    def with_evidence(self, first: str) -> "Occurrence":
        return replace(self, violation=self.violation._replace(evidence=(first, *self.violation.evidence)))


class Triage:
    """One contract's violations, set against its settings, comments and baseline."""

    def __init__(self, job: Job[Any], service: str, comments: Iterable[Comment], settings: Settings) -> None:
        """`settings` are the job's, with the checks that apply to its contract."""
        self.job = job
        self.settings = settings
        self.service = service
        self.suppressions = Suppressions(comments)
        self.occurrences: list[Occurrence] = []
        self.recorded: list[Recorded] = []
        self.errors: dict[str, RuleError] = {}

    def add(self, rule: Rule, violations: Iterable[Violation]) -> None:
        settings = self.settings
        seen: dict[str, int] = {}
        for violation in violations:
            if not isinstance(violation.place, Place | Location):
                raise TypeError(f"a violation's place must be a Place, not {violation.place!r}")
            if isinstance(violation.evidence, str):
                raise TypeError("a violation's evidence must be a tuple of lines")
            number = seen[violation.subject] = seen.get(violation.subject, 0) + 1
            checks = rule.checks(violation.requirements)
            if settings.checks.isdisjoint(checks) or not settings.ignored.isdisjoint(checks):
                continue
            configured = next(filter(None, map(settings.severity.get, checks)), None)
            subject = violation.subject if number == 1 else f"{violation.subject} #{number}"
            severity = configured or violation.severity or rule.severity
            occurrence = Occurrence(rule, severity, violation, subject, "reported")
            if self.suppressions.silence(checks, violation.place):
                occurrence = replace(occurrence, outcome="silenced")
            elif self.job.accepted:
                occurrence = self._against_baseline(occurrence, self.job.accepted)
            elif self.job.record and could_fail(severity, settings.fail_on):
                self.recorded.append(occurrence.recorded(self.service))
            if self.job.earlier and occurrence.outcome == "reported":
                occurrence = self._against_revision(occurrence, self.job.earlier)
            self.occurrences.append(occurrence)

    def violations_of(self, rule: str) -> list[Violation]:
        return [occurrence.violation for occurrence in self.occurrences if occurrence.rule.name == rule]

    def _against_baseline(self, occurrence: Occurrence, accepted: EarlierViolations) -> Occurrence:
        recorded = occurrence.recorded(self.service)
        outcome, earlier, _ = accepted.compare(recorded)
        if earlier is None:
            # Version 1 accepts an anti-pattern for the whole service: with no subject, and at any size.
            whole = accepted.compare(replace(occurrence, subject="").recorded(self.service)).earlier
            return replace(occurrence, outcome="accepted") if whole and whole.size is None else occurrence
        self.recorded.append(recorded)
        if outcome != "grown":
            return replace(occurrence, outcome="accepted")
        growth = f"it has grown from {earlier.size:,}, which the baseline accepts, to {recorded.size:,}"
        return occurrence.with_evidence(growth)

    def _against_revision(self, occurrence: Occurrence, violations: EarlierViolations) -> Occurrence:
        recorded = occurrence.recorded(self.service)
        outcome, earlier, _ = violations.compare(recorded)
        if earlier is None:
            return occurrence
        if outcome != "grown":
            return replace(occurrence, outcome="preexisting")
        if earlier.severity != recorded.severity:
            return occurrence.with_evidence(f"its severity has risen from {earlier.severity}")
        return occurrence.with_evidence(f"it has grown from {earlier.size:,} to {recorded.size:,}")

    def fail(self, rule: Rule, error: Exception) -> None:
        """A rule that raises is named, and does not cost the contract its other findings."""
        if self.settings.checks.isdisjoint(self.settings.rule_set.selectors[rule.name]):
            return
        unexpected = f"It failed with {type(error).__name__}: {error}"
        reason = error.message if isinstance(error, InputError) else unexpected
        self.errors[rule.name] = RuleError(rule.name, reason)
