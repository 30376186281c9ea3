"""A report, earlier or current, reduced to what a comparison of two needs."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from wsap import __version__
from wsap.audit.clusters import EarlierClusters, earlier_clusters
from wsap.audit.files import Checksums
from wsap.audit.folded import unfolded
from wsap.scanning.results import REPORT_VERSION
from wsap.scanning.violations import Recorded
from wsap.support.stored import read_json, require
from wsap_metrics.errors import InputError
from wsap_rules.antipatterns import ANTIPATTERNS

# The first release did not record which rules it ran. These were its defaults.
_FIRST_RELEASE_RULES = frozenset((
    "god-object", "fine-grained", "data-service", "chatty", "ambiguous", "redundant-port-types",
    "crudy-interface", "maybe-not-rpc", "low-cohesion", "duplicated-service", "missing-documentation",
    "enclosed-data-model", "redundant-types", "whatever-types", "undercover-faults", "missing-import",
    "unresolved-reference", "wsi-imports", "wsi-order", "wsi-namespaces", "wsi-arrays", "wsi-parts",
    "wsi-operations", "wsi-bindings", "wsi-transport", "wsi-style", "wsi-headers-and-faults",
    "unused-suppression",
))  # fmt: skip
# Every release measures these alike, so they show whether a contract's design was edited.
_STEADY_METRICS = ("operations", "complex_types", "parameters_per_operation", "plain_parameter_share")


class State(NamedTuple):
    """One contract, at the time of a report. Older reports, and a scan's, lack some of it."""

    is_schema: bool
    checksums: Checksums
    is_readable: bool = False
    name: str = ""
    is_complete: bool = False
    # Those that were reported, each with its file.
    violations: Mapping[Recorded, str] = {}
    # Those that the baseline and comments kept out, and their number.
    hidden: Sequence[Recorded] = ()
    silenced: int = 0
    # Whether the violations were made from folded findings, and so have no true subjects.
    is_folded: bool = False
    # The rules that gave no answer.
    unanswered: frozenset[str] = frozenset()
    # A checksum for each rule that was selected.
    settings: Mapping[str, str] | None = None
    files: frozenset[str] = frozenset()
    third_party: frozenset[str] = frozenset()
    operations: frozenset[str] = frozenset()
    # Its `_STEADY_METRICS`.
    shape: tuple[float | None, ...] = ()

    @property
    def needs_work(self) -> bool:
        return any(violation.severity != "info" for violation in self.violations)


class PreviousAudit(NamedTuple):
    contracts: dict[str, State]
    # None if the report does not tell, as a scan's does not.
    checked_rules: Collection[str] | None
    is_of_another_release: bool
    # Whether its release checked the schemas that no WSDL imports.
    has_schemas: bool
    clusters: EarlierClusters
    # Where the contracts of still earlier audits went. These paths start from the audited folder.
    former_paths: dict[str, list[str]]


def read_previous(path: Path) -> PreviousAudit:
    """From the report.json of an audit, the folder that holds it, or the JSON report of a scan."""
    file = path / "report.json" if path.is_dir() else path
    remedy = "--previous takes the report.json of an earlier audit."

    def parse(content: Any) -> PreviousAudit:
        if not isinstance(content, dict) or not {"version", "contracts"} <= content.keys():
            raise InputError(f"This is not a wsap report. {remedy}", file)
        if content["version"] > REPORT_VERSION:
            raise InputError("This report is from a newer wsap. Upgrade wsap.", file)
        return reduced(content)

    return read_json(file, parse, "report", remedy)


def reduced(content: Mapping[str, Any]) -> PreviousAudit:
    entries = content["contracts"]
    settings = [dict(table) for table in content.get("settings", ())]
    contracts = {entry["path"]: _state(entry, settings) for entry in entries}
    former_paths = {path: list(map(str, later)) for path, later in content.get("former_paths", {}).items()}
    require(all(isinstance(path, str) for path in contracts))
    checked = frozenset(map(str, content["checked_rules"])) if "checked_rules" in content else None
    if any(entry["status"] == "analysed" and "rule_errors" not in entry for entry in entries):
        checked = _FIRST_RELEASE_RULES | {
            violation.rule for state in contracts.values() for violation in state.violations
        }
    has_schemas = all("kind" in entry for entry in entries)
    is_of_another_release = not has_schemas or content.get("wsap", __version__) != __version__
    return PreviousAudit(
        contracts, checked, is_of_another_release, has_schemas, earlier_clusters(content), former_paths
    )


def _state(entry: Mapping[str, Any], settings: Sequence[Mapping[str, str]]) -> State:
    checksums = Checksums(**entry["checksums"]) if "checksums" in entry else Checksums(None, None)
    require(all(isinstance(value, str | None) for value in checksums))
    state = State(entry.get("kind") == "schema", checksums)
    if entry["status"] != "analysed":
        return state
    findings, is_folded = entry["findings"], "hidden_violations" not in entry
    violations = {
        violation: str(finding["file"])
        for number, finding in enumerate(findings)
        for violation in (
            unfolded(finding, number) if is_folded else map(Recorded.from_dict, finding["violations"])
        )
    }
    failed = {error["rule"] for error in entry.get("rule_errors", ())}
    held_back = {
        ANTIPATTERNS[label].rule.name
        for label, verdict in entry["antipatterns"].items()
        if verdict.get("held_back")
    }
    # Without the list of its operations, a god object's proposed parts name them.
    operations = entry.get("operation_names") or (
        operation
        for finding in findings
        if finding["rule"] == "god-object"
        for group in finding["groups"]
        for operation in group["operations"]
    )
    return state._replace(
        is_readable=True,
        name=str(entry["name"]),
        is_complete=bool(entry["complete"]),
        violations=violations,
        hidden=list(map(Recorded.from_dict, entry.get("hidden_violations", ()))),
        silenced=int(entry["baselined"]) + int(entry["suppressed"]),
        is_folded=is_folded,
        unanswered=frozenset(failed | held_back),
        settings=settings[entry["settings"]] if "settings" in entry else None,
        files=frozenset(map(str, entry["files"])),
        third_party=frozenset(map(str, entry.get("third_party", ()))),
        operations=frozenset(map(str, operations)),
        shape=tuple(map(entry["metrics"].get, _STEADY_METRICS)) if "metrics" in entry else (),
    )


def under_root(previous: PreviousAudit, current: Collection[str], root: Path) -> PreviousAudit:
    """The earlier report, with each path as the current audit would write it.

    The earlier audit may have run in another checkout, or from another working folder. Of the folders that
    hold all its contracts, the one that gives the most paths in common was its root.
    """
    earlier = previous.contracts
    holders = Counter(parent for path in earlier for parent in PurePosixPath(path).parents)
    roots = [folder for folder, count in holders.items() if count == len(earlier)]

    def rebased(folder: PurePosixPath, path: str) -> str:
        parsed = PurePosixPath(path)
        return (root / parsed.relative_to(folder)).as_posix() if parsed.is_relative_to(folder) else path

    choices: list[Callable[[str], str]] = [str, *(partial(rebased, folder) for folder in roots)]
    renamed = max(choices, key=lambda renamed: sum(renamed(path) in current for path in earlier))
    if renamed is str:
        return previous
    contracts = {
        renamed(path): state._replace(
            violations={violation: renamed(file) for violation, file in state.violations.items()},
            files=frozenset(map(renamed, state.files)),
            third_party=frozenset(map(renamed, state.third_party)),
        )
        for path, state in earlier.items()
    }
    placements = {renamed(path): placement for path, placement in previous.clusters.placements.items()}
    return previous._replace(contracts=contracts, clusters=previous.clusters._replace(placements=placements))
