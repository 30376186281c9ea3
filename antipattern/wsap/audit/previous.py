"""A report, earlier or current, reduced to what a comparison of two needs."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from wsap import __version__
from wsap.audit.measures import Measures
from wsap.scanning.results import REPORT_VERSION, Report
from wsap.support.stored import read_json, require
from wsap_metrics.errors import InputError
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.rule import SEVERITIES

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
_STEADY_METRICS = (
    "operations",
    "cohesion",
    "parameters_per_operation",
    "complex_types",
    "plain_parameter_share",
)


class PreviousFinding(NamedTuple):
    rule: str
    severity: str
    message: str
    fingerprint: str
    occurrences: int


class State(NamedTuple):
    """One contract, at the time of a report."""

    name: str
    is_readable: bool
    is_complete: bool
    findings: list[PreviousFinding]
    # How many violations the baseline and comments kept out.
    silenced: int
    # The rules that were selected but gave no answer.
    unanswered: frozenset[str]
    # Its `_STEADY_METRICS`. A scan's report has none.
    shape: tuple[float | None, ...] = ()
    is_schema: bool = False

    @property
    def needs_work(self) -> bool:
        return any(finding.severity != "info" for finding in self.findings)


class PreviousAudit(NamedTuple):
    contracts: dict[str, State]
    # None if the report does not tell, as a scan's does not.
    checked_rules: Collection[str] | None
    is_of_another_release: bool


def read_previous(path: Path) -> PreviousAudit:
    """From the report.json of an audit, the folder that holds it, or the JSON report of a scan."""
    file = path / "report.json" if path.is_dir() else path
    remedy = "--previous takes the report.json of an earlier audit."

    def parse(content: Any) -> PreviousAudit:
        if not isinstance(content, dict) or not {"version", "contracts"} <= content.keys():
            raise InputError(f"This is not a wsap report. {remedy}", file)
        if content["version"] > REPORT_VERSION:
            raise InputError("This report is from a newer wsap. Upgrade wsap.", file)
        return _snapshot(content)

    return read_json(file, parse, "report", remedy)


def snapshot_of(
    report: Report, checked_rules: Sequence[str], measures: Mapping[str, Measures]
) -> PreviousAudit:
    content: dict[str, Any] = report.to_dict() | {"checked_rules": checked_rules}
    for entry in content["contracts"]:
        if measured := measures.get(entry["path"]):
            entry["metrics"] = measured.metrics
    return _snapshot(content)


def _snapshot(content: Mapping[str, Any]) -> PreviousAudit:
    contracts = {entry["path"]: _state(entry) for entry in content["contracts"]}
    require(all(isinstance(path, str) for path in contracts))
    if any(entry["status"] == "analysed" and "rule_errors" not in entry for entry in content["contracts"]):
        seen = {finding.rule for state in contracts.values() for finding in state.findings}
        return PreviousAudit(contracts, _FIRST_RELEASE_RULES | seen, is_of_another_release=True)
    checked = frozenset(content["checked_rules"]) if "checked_rules" in content else None
    return PreviousAudit(contracts, checked, content.get("wsap", __version__) != __version__)


def _state(entry: Mapping[str, Any]) -> State:
    is_schema = entry.get("kind") == "schema"
    if entry["status"] != "analysed":
        return State(
            "",
            is_readable=False,
            is_complete=False,
            findings=[],
            silenced=0,
            unanswered=frozenset(),
            is_schema=is_schema,
        )
    findings = [
        PreviousFinding(
            str(found["rule"]),
            found["severity"],
            str(found["message"]),
            str(found["fingerprint"]),
            int(found["occurrences"]),
        )
        for found in entry["findings"]
    ]
    require(all(finding.severity in SEVERITIES for finding in findings))
    failed = {error["rule"] for error in entry.get("rule_errors", ())}
    held_back = {
        ANTIPATTERNS[label].rule.name
        for label, verdict in entry["antipatterns"].items()
        if verdict.get("held_back")
    }
    return State(
        name=str(entry["name"]),
        is_readable=True,
        is_complete=bool(entry["complete"]),
        findings=findings,
        silenced=int(entry["baselined"]) + int(entry["suppressed"]),
        unanswered=frozenset(failed | held_back),
        shape=tuple(map(entry["metrics"].get, _STEADY_METRICS)) if "metrics" in entry else (),
        is_schema=is_schema,
    )


def under_root(earlier: Collection[str], current: Collection[str], root: Path) -> dict[str, str]:
    """Each earlier path as the current audit would write it.

    The earlier audit may have run in another checkout, or from another working folder. Of the folders that
    hold all its contracts, the one that gives the most paths in common was its root.
    """
    paths = {path: PurePosixPath(path) for path in earlier}
    holders = Counter(parent for path in paths.values() for parent in path.parents)
    roots = [folder for folder, count in holders.items() if count == len(paths)]
    choices = [
        {path: path for path in earlier},
        *(
            {path: (root / parsed.relative_to(folder)).as_posix() for path, parsed in paths.items()}
            for folder in roots
        ),
    ]
    return max(choices, key=lambda renamed: sum(path in current for path in renamed.values()))
