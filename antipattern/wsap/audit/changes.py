"""Is the estate getting better? The errors and warnings of two reports, compared contract by contract."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from wsap.audit.paths import below, folder_of
from wsap.audit.previous import PreviousAudit, PreviousFinding, State, under_root
from wsap.audit.priority import ANTIPATTERN_RULES
from wsap_rules.rule import SEVERITIES

# "silenced" is gone from the report, but perhaps not from the contract.
# "reassessed" is a verdict that another release gave differently on the same design.
Outcome = Literal["new", "grown", "shrunk", "fixed", "silenced", "reassessed"]
Trend = Literal["worse", "better", "added", "removed", "same"]


class FindingChange(NamedTuple):
    outcome: Outcome
    finding: PreviousFinding


class ServiceChange(NamedTuple):
    path: str
    name: str
    folder: str
    trend: Trend
    findings: list[FindingChange]
    was_readable: bool
    is_readable: bool
    moved_from: str | None
    is_schema: bool


class Changes(NamedTuple):
    # Only those of which something changed.
    services: list[ServiceChange]
    services_before: int
    needed_work_before: int
    # Rules that only one of the two audits ran.
    not_compared: list[str]
    is_across_releases: bool
    contracts_in_common: int

    def counts(self) -> Counter[str]:
        """The findings by outcome, and the services by trend. Of a schema, only the findings count."""
        return sum(self.by_folder().values(), Counter())

    def by_folder(self) -> dict[str, Counter[str]]:
        """The same counts for each folder in which a service changed, with the most that is worse first."""
        folders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for service in self.services:
            if service.trend != "same":
                trends = [] if service.is_schema else [service.trend]
                for key in (*trends, *(change.outcome for change in service.findings)):
                    folders[service.folder][key] += 1
        return dict(sorted(folders.items(), key=lambda item: (-item[1]["worse"], -item[1]["new"], item[0])))


def compare_reports(
    previous: PreviousAudit, current: PreviousAudit, root: Path, folder_depth: int
) -> Changes:
    renamed = under_root(previous.contracts, current.contracts, root)
    before, now = {renamed[path]: state for path, state in previous.contracts.items()}, current.contracts
    moves = _moves(before, now)
    rules_now = set(current.checked_rules or ())
    rules_before = rules_now if previous.checked_rules is None else set(previous.checked_rules)

    services = []
    for path in sorted((before.keys() - moves.values()) | now.keys()):
        old, new = before.get(moves.get(path, path)), now.get(path)
        findings = list(_finding_changes(old, new, rules_before & rules_now)) if old and new else []
        if previous.is_of_another_release and old and new and old.shape == new.shape:
            findings = list(map(_put_down_to_the_release, findings))
        change = ServiceChange(
            path=path,
            name=next((state.name for state in (new, old) if state and state.name), PurePosixPath(path).name),
            folder=folder_of(below(root, path), folder_depth),
            trend=_trend(old, new, findings),
            findings=findings,
            was_readable=bool(old and old.is_readable),
            is_readable=bool(new and new.is_readable),
            moved_from=moves.get(path),
            is_schema=any(state.is_schema for state in (old, new) if state),
        )
        if change.trend != "same" or findings or change.moved_from:
            services.append(change)
    return Changes(
        services,
        services_before=sum(state.is_readable and not state.is_schema for state in before.values()),
        needed_work_before=sum(state.needs_work and not state.is_schema for state in before.values()),
        not_compared=sorted(rules_before ^ rules_now),
        is_across_releases=previous.is_of_another_release,
        contracts_in_common=len(before.keys() & now.keys()) + len(moves),
    )


def _moves(before: Mapping[str, State], now: Mapping[str, State]) -> dict[str, str]:
    """The old path of each contract that kept its file name and service name, where only one fits."""

    def by_names(
        states: Mapping[str, State], others: Mapping[str, State]
    ) -> dict[tuple[str, str], list[str]]:
        paths: dict[tuple[str, str], list[str]] = {}
        for path in states.keys() - others.keys():
            paths.setdefault((PurePosixPath(path).name, states[path].name), []).append(path)
        return paths

    gone, come = by_names(before, now), by_names(now, before)
    return {
        come[key][0]: gone[key][0]
        for key in gone.keys() & come.keys()
        if len(gone[key]) == len(come[key]) == 1
    }


def _put_down_to_the_release(change: FindingChange) -> FindingChange:
    return change._replace(outcome="reassessed") if change.finding.rule in ANTIPATTERN_RULES else change


def _trend(old: State | None, new: State | None, findings: list[FindingChange]) -> Trend:
    if old is None:
        return "added"
    if new is None:
        return "removed"
    outcomes = {change.outcome for change in findings}
    if outcomes & {"new", "grown"} or (old.is_readable and not new.is_readable):
        return "worse"
    if outcomes & {"fixed", "shrunk"} or (new.is_readable and not old.is_readable):
        return "better"
    return "same"


def _finding_changes(old: State, new: State, rules: Collection[str]) -> Iterator[FindingChange]:
    if not (old.is_readable and new.is_readable):
        return
    compared = set(rules) - old.unanswered - new.unanswered
    earlier, later = (
        [finding for finding in state.findings if finding.severity != "info" and finding.rule in compared]
        for state in (old, new)
    )
    pairs, gone, come = _paired(earlier, later)
    for finding in come:
        yield FindingChange("new", finding)
    for was, finding in pairs:
        if _gravity(finding) != _gravity(was):
            yield FindingChange("grown" if _gravity(finding) > _gravity(was) else "shrunk", finding)
    # A baseline, a comment, a lower severity or a lost import hides a finding without mending it.
    may_be_hidden = new.silenced > old.silenced or (old.is_complete and not new.is_complete)
    lowered = {finding.fingerprint for finding in new.findings if finding.severity == "info"}
    for finding in gone:
        yield FindingChange(
            "silenced" if may_be_hidden or finding.fingerprint in lowered else "fixed", finding
        )


def _gravity(finding: PreviousFinding) -> tuple[int, int]:
    return -SEVERITIES.index(finding.severity), finding.occurrences


def _paired(
    earlier: list[PreviousFinding], later: list[PreviousFinding]
) -> tuple[list[tuple[PreviousFinding, PreviousFinding]], list[PreviousFinding], list[PreviousFinding]]:
    """The findings that are in both reports, those only in the earlier, and those only in the later.

    A fingerprint changes when the service is renamed, or when the first of several folded violations goes.
    """
    folding = {finding.rule for finding in (*earlier, *later) if finding.occurrences > 1}.union(
        ANTIPATTERN_RULES
    )
    keys: list[Callable[[PreviousFinding], object]] = [
        lambda finding: finding.fingerprint,
        lambda finding: (finding.rule, finding.message),
        lambda finding: finding.rule if finding.rule in folding else finding.fingerprint,
    ]
    pairs = []
    for key in keys:
        waiting: defaultdict[object, list[PreviousFinding]] = defaultdict(list)
        for finding in earlier:
            waiting[key(finding)].append(finding)
        unpaired = []
        for finding in later:
            if candidates := waiting[key(finding)]:
                pairs.append((candidates.pop(0), finding))
            else:
                unpaired.append(finding)
        earlier, later = [finding for findings in waiting.values() for finding in findings], unpaired
    return pairs, earlier, later
