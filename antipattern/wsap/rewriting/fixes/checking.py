"""What the rules find in a contract, and whether some fixes do it nothing but good."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from wsap.compatibility import compare_contracts
from wsap.scanning.analysis import judge
from wsap.scanning.jobs import Job
from wsap.support.collector import collector_paused
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, Store, is_url
from wsap_rules.edits import Edit
from wsap_rules.rule import Severity

# These only make usable what was undefined or unbound, which no client can have relied on.
_HARMLESS_CHANGES = ("unresolved", "operation-added", "port-added", "element-added", "definition-added")


class Identity(NamedTuple):
    """What tells a violation from others, before and after an edit."""

    # With links resolved.
    file: str
    rule: str
    subject: str
    severity: Severity


class Fix(NamedTuple):
    violation: Identity
    line: int
    edits: tuple[Edit, ...]


class Findings(NamedTuple):
    """All that is kept of a contract between trials."""

    # With links resolved.
    files: frozenset[str]
    violations: Counter[Identity]
    # Those that a comment or the baseline covers.
    tolerated: Counter[Identity]
    fixes: list[Fix]
    failed_rules: frozenset[str]


class UnsafeFixError(Exception):
    """Its message is the reason, which follows "because"."""


@collector_paused()
def read(store: Store, job: Job[Any], contents: Mapping[str, bytes]) -> Contract:
    """A contract as it is with some files' contents replaced."""
    return Reader(store.with_edits(contents), job.access).read(job.path, schemas=True)


@collector_paused()
def findings_in(store: Store, job: Job[Any], contract: Contract) -> Findings:
    # A fix may not break the contract, even in a way that this run does not look for.
    wanted = job.settings
    checks = wanted.checks | wanted.rule_set.selectors["correctness"] - wanted.ignored
    triage = judge(store, replace(job, settings=replace(wanted, checks=checks)), contract).triage
    real_paths = {source.path: real_path(source.path) for source in contract.sources}
    violations: Counter[Identity] = Counter()
    tolerated: Counter[Identity] = Counter()
    fixes = []
    for occurrence in triage.occurrences:
        rule, violation = occurrence.rule, occurrence.violation
        identity = Identity(
            real_paths[violation.place.file], rule.name, violation.subject, occurrence.severity
        )
        violations[identity] += 1
        if occurrence.outcome != "reported":
            tolerated[identity] += 1
        elif violation.edits and not wanted.checks.isdisjoint(rule.checks(violation.requirements)):
            fixes.append(Fix(identity, violation.place.line, violation.edits))
    return Findings(frozenset(real_paths.values()), violations, tolerated, fixes, frozenset(triage.errors))


def real_path(file: str) -> str:
    return file if is_url(file) else os.path.realpath(file)


@collector_paused()
def checked(
    store: Store,
    job: Job[Any],
    before: Findings,
    fixes: frozenset[Fix],
    old_contents: Mapping[str, bytes],
    new_contents: Mapping[str, bytes],
) -> Findings:
    """What is found in a contract once some fixes are made. Raises `UnsafeFixError` if they must not be."""
    try:
        contract = read(store, job, new_contents)
        after = findings_in(store, job, contract)
        _check_findings(before, after, fixes)
        changes = compare_contracts([read(store, job, old_contents)], [contract])
    except InputError as error:
        raise UnsafeFixError(f"the result could not be checked: {error.message.rstrip('.')}") from None
    for change in changes:
        if change.kind not in _HARMLESS_CHANGES:
            raise UnsafeFixError(f"it would change the messages: {change.message}")
    return after


def _check_findings(before: Findings, after: Findings, fixes: frozenset[Fix]) -> None:
    if failed := after.failed_rules - before.failed_rules:
        raise UnsafeFixError(f"the rule {min(failed)} fails on the result")
    for gained in after.violations - before.violations:
        if gained.severity != "info":
            raise UnsafeFixError(f"the result would get a new {gained.severity} from {gained.rule}")
    meant_to_go = Counter(fix.violation for fix in fixes.intersection(before.fixes))
    if meant_to_go - (before.violations - after.violations):
        raise UnsafeFixError("the finding would remain")
    if before.tolerated - after.tolerated:
        raise UnsafeFixError("it would also change what a comment or the baseline accepts")
