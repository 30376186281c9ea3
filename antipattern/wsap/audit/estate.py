"""From a scan's results to the audit: services in order of priority, each with what is known of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wsap.audit.changes import Changes, compare_reports
from wsap.audit.clusters import cluster_estate
from wsap.audit.duplicates import Twin
from wsap.audit.files import EstateFiles
from wsap.audit.matching import Candidate, Unmatched, match_scores
from wsap.audit.measures import Measures
from wsap.audit.paths import below, folder_depth, folder_of
from wsap.audit.previous import PreviousAudit, reduced, under_root
from wsap.audit.priority import priority_of
from wsap.audit.service import AuditedService, flags_of
from wsap.audit.snapshot import snapshot_of
from wsap.domain import DomainList, assign_domains
from wsap.domain.assignment import named_after_clusters
from wsap.scanning.engine import Run
from wsap.scanning.results import ContractReport, Report
from wsap_rules.rule_set import RuleSet

if TYPE_CHECKING:
    from wsap.clustering import Clustering
    from wsap.trust import TrustScore

_FIRST_PLACES = 10


class Qos(NamedTuple):
    scores: Sequence["TrustScore"]
    # Where the scores come from, to be said wherever they appear.
    note: str
    is_fitted: bool


class RankedService(NamedTuple):
    """A place among those to fix first. Duplicates that have no other fault share it."""

    service: AuditedService
    duplicates: list[AuditedService]


@dataclass(frozen=True)
class Audit:
    root: Path
    report: Report
    # The JSON report, to which report.json adds.
    snapshot: dict[str, Any]
    files: EstateFiles
    folder_depth: int
    # The WSDLs that could be read, by rank.
    services: list[AuditedService]
    duplicates: list[list[Twin]]
    clustering: "Clustering"
    # How many services joined clusters that an earlier audit made. None if this one made them.
    joined_clusters: int | None
    qos: Qos | None
    unmatched: list[Unmatched]
    changes: Changes | None

    @cached_property
    def rule_set(self) -> RuleSet:
        return self.report.rule_set

    @cached_property
    def by_path(self) -> dict[str, AuditedService]:
        return {service.report.path: service for service in self.services}

    @cached_property
    def group_numbers(self) -> dict[str, int]:
        """For each path among the duplicates, the number of its group, from 1."""
        return {twin.path: number for number, group in enumerate(self.duplicates, 1) for twin in group}

    @cached_property
    def twins(self) -> dict[str, Twin]:
        return {twin.path: twin for group in self.duplicates for twin in group}

    def describe(self, twin: Twin) -> str:
        if twin.of is None:
            return "the first of its group"
        other = self.by_path[twin.of].path
        if twin.relation == "unknown":
            return f"could not be compared with {other}"
        return f"a {twin.relation} of {other}" + (f": {twin.difference}" if twin.difference else "")

    @cached_property
    def merges(self) -> list[list[AuditedService]]:
        """The small services that could be one, the largest group first."""
        groups: dict[tuple[frozenset[str], int], list[AuditedService]] = {}
        # Services on another host may have the same names, and are a group of their own.
        seen: Counter[tuple[frozenset[str], str]] = Counter()
        for service in sorted(self.services, key=lambda service: service.path):
            if finding := service.rules.get("merge-candidates"):
                name = service.report.name
                names = frozenset([name, *(group.name for group in finding.groups)])
                groups.setdefault((names, seen[names, name]), []).append(service)
                seen[names, name] += 1
        return sorted(groups.values(), key=len, reverse=True)

    @property
    def unreadable(self) -> list[ContractReport]:
        return [contract for contract in self.report.contracts if contract.error]

    @property
    def partly_checked(self) -> list[ContractReport]:
        contracts = (*(service.report for service in self.services), *self.schemas)
        return [contract for contract in contracts if contract.rule_errors]

    @cached_property
    def schemas(self) -> list[ContractReport]:
        """Those that no WSDL imports and that could be read. The one with the most errors comes first."""

        def faults(contract: ContractReport) -> tuple[int, int]:
            severities = [finding.severity for finding in contract.findings]
            return -severities.count("error"), -severities.count("warning")

        contracts = self.report.contracts
        return sorted((report for report in contracts if report.is_schema and not report.error), key=faults)

    @property
    def faulty_schemas(self) -> list[ContractReport]:
        return [
            schema
            for schema in self.schemas
            if any(finding.severity != "info" for finding in schema.findings)
        ]

    @cached_property
    def fix_first(self) -> list[RankedService]:
        places: list[RankedService] = []
        for service in self.services:
            if shared := next((place for place in places if self._repeats(service, place.service)), None):
                shared.duplicates.append(service)
            elif service.priority.points and len(places) < _FIRST_PLACES:
                places.append(RankedService(service, []))
        return places

    def _repeats(self, service: AuditedService, listed: AuditedService) -> bool:
        group = self.group_numbers.get(service.report.path)
        if not (service.priority.points and group) or group != self.group_numbers.get(listed.report.path):
            return False
        # Two deployments of one contract can behave differently.
        same_behaviour = service.priority.doubt in ("", listed.priority.doubt)
        return same_behaviour and all(fault.rule in listed.rules for fault in service.priority.faults)


def gather(
    root: Path,
    run: Run[Measures],
    files: EstateFiles,
    duplicates: list[list[Twin]],
    *,
    qos: Qos | None,
    domain_list: DomainList | None,
    previous: PreviousAudit | None,
) -> Audit:
    """The audit of a run over `root`."""
    report = run.report
    rules = report.rule_set
    reports = {
        contract.path: contract for contract in report.contracts if not (contract.error or contract.is_schema)
    }
    measures = {analysis.report.path: analysis.measures for analysis in run.analyses if analysis.measures}
    trust, unmatched = _matched_scores(qos, measures, duplicates, root) if qos else ({}, [])
    priorities = {path: priority_of(contract, trust.get(path), rules) for path, contract in reports.items()}
    words = [measures[path].words for path in reports]
    short_paths = {contract.path: below(root, contract.path) for contract in report.contracts}
    # A contract that cannot be read for once must not regroup the folders.
    depth = folder_depth(
        short_paths[contract.path] for contract in report.contracts if not contract.is_schema
    )
    snapshot = snapshot_of(run, files.checksums)
    previous = previous and under_root(previous, short_paths, root)
    changes = previous and compare_reports(previous, reduced(snapshot), rules, root, depth)
    origins = {new: old for old, new in changes.lineage.moved.items()} if changes else {}
    earlier_paths = [origins.get(path, path) for path in reports]
    clustering, joined = cluster_estate(words, earlier_paths, previous.clusters if previous else None)
    assigned = (
        assign_domains(words, domain_list) if domain_list else [measures[path].domain for path in reports]
    )
    domains = dict(zip(reports, named_after_clusters(assigned, clustering), strict=True))
    placements = dict(zip(reports, clustering.placements, strict=True))

    def importance(path: str) -> tuple[bool, float, int]:
        # A copy's finding that it is one must not put it before the original.
        findings = sum(finding.rule != "duplicated-service" for finding in reports[path].findings)
        return priorities[path].urgent, priorities[path].points, findings

    services = [
        AuditedService(
            rank=rank,
            report=reports[path],
            path=short_paths[path],
            folder=folder_of(short_paths[path], depth),
            priority=priorities[path],
            measures=measures[path],
            flags=flags_of(reports[path], rules),
            domain=domains[path],
            placement=placements[path],
            trust=trust.get(path),
        )
        for rank, path in enumerate(sorted(reports, key=importance, reverse=True), 1)
    ]
    return Audit(
        root,
        report,
        snapshot,
        files,
        depth,
        services,
        duplicates,
        clustering,
        joined,
        qos,
        unmatched,
        changes,
    )


def _matched_scores(
    qos: Qos, measures: dict[str, Measures], duplicates: list[list[Twin]], root: Path
) -> tuple[dict[str, "TrustScore"], list[Unmatched]]:
    paths = list(measures)
    positions = {path: position for position, path in enumerate(paths)}
    originals = {twin.path: group[0].path for group in duplicates for twin in group}
    candidates = {
        position: Candidate(path, measures[path].names, positions[originals.get(path, path)])
        for path, position in positions.items()
    }
    matched, unmatched = match_scores(qos.scores, candidates, root)
    return {paths[position]: score for position, score in matched.items()}, unmatched
