"""What became of a contract's errors and warnings, and whether an edit of the contract is the cause."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from wsap.audit.folded import true_subjects
from wsap.audit.previous import State
from wsap.audit.priority import ANTIPATTERN_RULES
from wsap.audit.service import CONVENTION_FAMILIES
from wsap.scanning.violations import Recorded, compare_violations
from wsap_rules.rule import RunCheck
from wsap_rules.rule_set import RuleSet

# The first four come from edits. docs/audit.md defines them all.
Outcome = Literal["new", "grown", "shrunk", "fixed", "silenced", "revealed", "reassessed"]
_WITHOUT_AN_EDIT: dict[Outcome, Outcome] = {"new": "revealed", "fixed": "silenced"}


class FindingChange(NamedTuple):
    outcome: Outcome
    # As it is now, unless it is gone.
    violation: Recorded
    size_before: int | None = None

    @property
    def description(self) -> str:
        message, size = self.violation.message, self.violation.size
        if size and self.size_before and size != self.size_before:
            return f"{message} (from {self.size_before:,} to {size:,})"
        return message


class ViolationJudge(NamedTuple):
    rules: RuleSet
    # Those that both audits ran.
    compared: Collection[str]
    is_across_releases: bool

    def changes(self, old: State, new: State) -> Iterator[FindingChange]:
        later = [*new.violations, *new.hidden]
        if old.is_folded:
            subjects = true_subjects(old.violations, later)
            violations = {
                violation._replace(subject=subjects.get(violation, violation.subject)): file
                for violation, file in old.violations.items()
            }
            old = old._replace(violations=violations)
        for difference, was, now in compare_violations([*old.violations, *old.hidden], later):
            counted_before, counts_now = self._counts(was, old), self._counts(now, new)
            outcome: Outcome
            if was and now and counted_before and counts_now:
                if difference == "same":
                    continue
                outcome, violation = "grown" if difference == "grown" else "shrunk", now
                is_edit = was.severity == now.severity or not _is_reconfigured(now.rule, old, new)
            elif now and counts_now:
                was_hidden = was is not None and was not in old.violations
                outcome, violation = "grown" if was_hidden and difference == "grown" else "new", now
                is_edit = outcome == "grown" or not (was_hidden or self._may_hide(old, now, new))
            elif was and counted_before:
                outcome, violation = "fixed", was
                # Only a verdict becomes advice by an edit.
                is_hidden = now and (now not in new.violations or was.rule not in ANTIPATTERN_RULES)
                is_edit = not (is_hidden or self._may_hide(new, was, old))
            else:
                continue
            if self._is_unedited(violation.rule, old, new):
                outcome = "reassessed" if self.is_across_releases and is_edit else _set_aside(outcome)
            elif not is_edit:
                outcome = _set_aside(outcome)
            yield FindingChange(outcome, violation, was.size if was else None)

    def changes_by_split(self, whole: State, parts: Sequence[State]) -> Iterator[FindingChange]:
        """The parts have new names, so a violation is fixed only if none of them breaks its rule."""
        for violation in whole.violations:
            if not self._counts(violation, whole):
                continue
            rule = violation.rule
            left = [
                other
                for part in parts
                for other in part.violations
                if other.rule == rule and self._counts(other, part)
            ]
            if not left:
                is_hidden = any(
                    self._may_hide(part, violation, whole) or rule in {other.rule for other in part.hidden}
                    for part in parts
                )
                yield FindingChange("silenced" if is_hidden else "fixed", violation)
                continue
            largest = max(left, key=lambda other: other.size or 0)
            if rule == "god-object" and violation.size and largest.size and largest.size < violation.size:
                yield FindingChange("shrunk", largest, violation.size)

    def _counts(self, violation: Recorded | None, state: State) -> bool:
        if violation is None or violation not in state.violations:
            return False
        return violation.severity != "info" and violation.rule in self.compared

    def _may_hide(self, silent: State, violation: Recorded, reporting: State) -> bool:
        """Whether a contract that lacks a violation might have had it all the same."""
        rule, file = violation.rule, reporting.violations[violation]
        is_convention = rule in self.rules and self.rules.family_of(rule) in CONVENTION_FAMILIES
        # A missing import hides its own content, and what is wrong with the references to it.
        lacks_more = not silent.is_complete and (
            reporting.is_complete or len(silent.files) < len(reporting.files)
        )
        return (
            rule in silent.unanswered
            or _is_reconfigured(rule, silent, reporting)
            or (is_convention and file in silent.third_party)
            or lacks_more
            or (silent.is_folded and silent.silenced > reporting.silenced)
        )

    def _is_unedited(self, rule: str, old: State, new: State) -> bool:
        check = self.rules[rule].check if rule in self.rules else None
        if isinstance(check, RunCheck) and check.compares:
            return False
        if old.checksums.with_imports:
            return old.checksums.with_imports == new.checksums.with_imports
        return self.is_across_releases and rule in ANTIPATTERN_RULES and old.shape == new.shape


def _is_reconfigured(rule: str, one: State, other: State) -> bool:
    if one.settings is None or other.settings is None:
        # Even so, the one that tells may not select the rule.
        return rule not in (one.settings or other.settings or (rule,))
    return one.settings.get(rule) != other.settings.get(rule)


def _set_aside(outcome: Outcome) -> Outcome:
    return _WITHOUT_AN_EDIT.get(outcome, "reassessed")
