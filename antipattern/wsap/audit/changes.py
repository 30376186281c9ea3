"""Is the estate getting better? Two reports, compared contract by contract."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from wsap.audit.files import Checksums
from wsap.audit.lineage import Lineage, trace
from wsap.audit.outcomes import FindingChange, ViolationJudge
from wsap.audit.paths import below, folder_of
from wsap.audit.previous import PreviousAudit, State
from wsap.audit.priority import ANTIPATTERN_RULES
from wsap_rules.phrases import listed
from wsap_rules.rule_set import RuleSet

Trend = Literal["worse", "better", "added", "removed", "same"]


class ServiceChange(NamedTuple):
    path: str
    name: str
    folder: str
    trend: Trend
    findings: list[FindingChange]
    # Sentences on what became of the file itself.
    events: list[str]
    is_schema: bool


class Changes(NamedTuple):
    # Only those of which something changed.
    services: list[ServiceChange]
    lineage: Lineage
    services_before: int
    needed_work_before: int
    unreadable_before: int
    # Rules that only one of the two audits ran.
    not_compared: list[str]
    is_across_releases: bool
    contracts_in_common: int
    # Where the contracts of all earlier audits went, by paths from the audited folder.
    former_paths: dict[str, list[str]]

    def findings(self, outcome: str) -> list[tuple[ServiceChange, FindingChange]]:
        return [
            (service, change)
            for service in self.services
            for change in service.findings
            if change.outcome == outcome
        ]

    def counts(self) -> Counter[str]:
        """The violations by outcome, and the services by trend. Of a schema, only the violations count."""
        return sum(self.by_folder().values(), Counter())

    def by_folder(self) -> dict[str, Counter[str]]:
        """The same counts for each folder in which something changed, with the most that is worse first."""
        folders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for service in self.services:
            trends = [] if service.is_schema or service.trend == "same" else [service.trend]
            for key in (*trends, *(change.outcome for change in service.findings)):
                folders[service.folder][key] += 1
        return dict(sorted(folders.items(), key=lambda item: (-item[1]["worse"], -item[1]["new"], item[0])))


def compare_reports(
    previous: PreviousAudit, current: PreviousAudit, rules: RuleSet, root: Path, folder_depth: int
) -> Changes:
    before, now = previous.contracts, current.contracts
    rules_now = set(current.checked_rules or ())
    rules_before = rules_now if previous.checked_rules is None else set(previous.checked_rules)
    judge = ViolationJudge(rules, rules_before & rules_now, previous.is_of_another_release)
    history = _History(before, now, judge, root)
    lineage = history.lineage

    services = []
    for path in sorted((before.keys() - lineage.moved.keys()) | now.keys()):
        states = [state for state in (now.get(path), before.get(history.origins.get(path, path))) if state]
        is_schema = any(state.is_schema for state in states)
        if is_schema and not previous.has_schemas:
            continue
        trend, findings, events = history.of_present(path) if path in now else history.of_former(path)
        if trend != "same" or findings or events:
            name = next((state.name for state in states if state.name), PurePosixPath(path).name)
            folder = folder_of(below(root, path), folder_depth)
            services.append(ServiceChange(path, name, folder, trend, findings, events, is_schema))
    earlier_services = [state for state in before.values() if not state.is_schema]
    return Changes(
        services,
        lineage,
        services_before=sum(state.is_readable for state in earlier_services),
        needed_work_before=sum(state.needs_work for state in earlier_services),
        unreadable_before=sum(not state.is_readable for state in earlier_services),
        not_compared=sorted(rules_before ^ rules_now),
        is_across_releases=previous.is_of_another_release,
        contracts_in_common=len(before.keys() & now.keys()) + len(lineage.successors),
        former_paths=_former_paths(previous.former_paths, lineage, now, root),
    )


_Story = tuple[Trend, list[FindingChange], list[str]]


class _History:
    """Tells what happened to each contract, wherever its files have gone."""

    def __init__(
        self, before: Mapping[str, State], now: Mapping[str, State], judge: ViolationJudge, root: Path
    ) -> None:
        self._before, self._now, self._judge, self._root = before, now, judge, root
        self.lineage = trace(before, now)
        self.origins = {new: old for old, new in self.lineage.moved.items()}
        self._newly_imported = _inverted(self.lineage.imported)
        self._split_from = _inverted(self.lineage.split)
        self._added = now.keys() - before.keys() - self.origins.keys()
        self._once_part_of = _inverted({path: state.files & self._added for path, state in before.items()})

    def of_present(self, path: str) -> _Story:
        new, old = self._now[path], self._before.get(self.origins.get(path, path))
        events = [f"It moved from {self._named([self.origins[path]])}."] if path in self.origins else []
        imported = [self._before[file] for file in self._newly_imported[path]]
        # A new file around an earlier contract is that contract still.
        old = old or next((state for state in imported if state.is_schema == new.is_schema), None)
        if old is None:
            if wholes := self._split_from[path]:
                return "added", [], [f"It was split off from {self._named(wholes)}."]
            if wholes := self._once_part_of[path]:
                return "added", [], [f"It was part of {self._named(wholes)}."]
            return "added", [], ["It was not in the previous audit."]
        if old.is_readable != new.is_readable:
            if new.is_readable:
                return "better", [], [*events, "It can be read again."]
            return "worse", [], [*events, "It can no longer be read."]
        # A violation that only passes from one contract to another, with its file, is neither new nor fixed.
        detached = [self._now[file] for file in sorted((old.files & self._added) - {path})]
        findings = list(self._judge.changes(_joined(old, imported), new))
        kept = {(found.rule, found.subject) for state in detached for found in state.violations}
        findings = [
            change
            for change in findings
            if change.outcome != "fixed" or (change.violation.rule, change.violation.subject) not in kept
        ]
        findings.sort(key=lambda change: change.violation.rule not in ANTIPATTERN_RULES)
        return _trend(findings), findings, events

    def of_former(self, path: str) -> _Story:
        if importers := self.lineage.imported.get(path):
            return "same", [], [f"It is now imported by {self._named(importers)}."]
        if parts := self.lineage.split.get(path):
            findings = list(
                self._judge.changes_by_split(self._before[path], [self._now[part] for part in parts])
            )
            return _trend(findings), findings, [f"It was split into {self._named(parts)}."]
        return "removed", [], ["It was removed, or is now excluded."]

    def _named(self, paths: Iterable[str]) -> str:
        return listed((below(self._root, path) for path in paths), 3)


def _inverted(mapping: Mapping[str, Iterable[str]]) -> defaultdict[str, list[str]]:
    inverse = defaultdict(list)
    for key, values in mapping.items():
        for value in values:
            inverse[value].append(key)
    return inverse


def _joined(state: State, imported: Sequence[State]) -> State:
    """An earlier contract together with those that it now imports. Its own violations prevail."""
    if not imported:
        return state
    states = [*imported, state]
    return state._replace(
        checksums=Checksums(None, None),
        violations={violation: file for part in states for violation, file in part.violations.items()},
        hidden=[violation for part in states for violation in part.hidden],
    )


def _trend(findings: list[FindingChange]) -> Trend:
    outcomes = {change.outcome for change in findings}
    if outcomes & {"new", "grown"}:
        return "worse"
    return "better" if outcomes & {"fixed", "shrunk"} else "same"


def _former_paths(
    earlier: Mapping[str, list[str]], lineage: Lineage, now: Iterable[str], root: Path
) -> dict[str, list[str]]:
    """A link that was saved several audits ago still finds its service."""
    latest = {
        below(root, old): [below(root, path) for path in new] for old, new in lineage.successors.items()
    }
    present = {below(root, path) for path in now} if earlier else set()
    followed = {
        old: sorted({path for step in steps for path in latest.get(step, [step])} & present)
        for old, steps in earlier.items()
        if old not in present
    }
    return dict(sorted(item for item in (followed | latest).items() if item[1]))
