"""report.json for programs, and services.csv for spreadsheets. Neither holds a time or a machine's name."""

import json
from collections import Counter
from typing import Any, get_args

from wsap.audit.changes import Changes
from wsap.audit.estate import Audit
from wsap.audit.measures import METRICS
from wsap.audit.outcomes import Outcome
from wsap.audit.paths import below, folder_of
from wsap.audit.service import AuditedService, flags_of
from wsap.audit.tallies import Spread, tally, tally_antipatterns, tally_by, tally_flags, tally_rules
from wsap.scanning.results import ContractReport
from wsap.support.csv_output import csv_text
from wsap.support.files import OutputKind, csv_kind
from wsap_rules.antipatterns import ANTIPATTERNS

_FIRST_COLUMNS = ("path", "service", "status", "rank", "points", "reason")
_COLUMNS = (
    *_FIRST_COLUMNS, "errors", "warnings", "infos", "antipatterns", "rules",
    *(f"{label}_probability" for label in ANTIPATTERNS), *METRICS, "complete", "folder", "domain", "cluster",
    "duplicate_group",
)  # fmt: skip
_TRUST_COLUMNS = ("trust", "trust_class", "trust_model")
# After the optional columns, so that those of the first release keep their positions.
_LAST_COLUMNS = (
    "duplicate",
    "invalid",
    "fixable",
    "held_back",
    "rule_errors",
    "change",
    "kind",
    "advice",
    "duplicate_of",
)
_OUTCOMES = get_args(Outcome)
_TRENDS = ("worse", "better", "added", "removed")

CSV_KIND = csv_kind(
    "the table of an earlier audit", _FIRST_COLUMNS, _COLUMNS + _TRUST_COLUMNS + _LAST_COLUMNS
)
JSON_KIND = OutputKind("the report of an earlier audit", r'\s*\{(?=.*?"contracts"\s*:).*"fix_first"\s*:')


def render_json(audit: Audit) -> str:
    contracts = [
        entry | _additions(service) if (service := audit.by_path.get(entry["path"])) else entry
        for entry in audit.snapshot["contracts"]
    ]
    report = audit.snapshot | {"contracts": contracts} | _estate(audit)
    members = (f"{json.dumps(key)}: {_item_a_line(value)}" for key, value in report.items())
    return "{\n" + ",\n".join(members) + "\n}\n"


def _item_a_line(value: object) -> str:
    """JSON with a line for each item of a list. Indenting every level takes several times as long."""
    if not isinstance(value, list) or not value:
        return json.dumps(value, allow_nan=False)
    return "[\n" + ",\n".join(f"  {json.dumps(item, allow_nan=False)}" for item in value) + "\n]"


def _additions(service: AuditedService) -> dict[str, Any]:
    priority = service.priority
    return {
        "priority": {
            "rank": service.rank,
            "points": priority.points,
            "urgent": priority.urgent,
            "reason": priority.reason,
        },
        "folder": service.folder,
        "domain": service.domain._asdict(),
        "cluster": service.placement and service.placement._asdict(),
        "trust": service.trust and service.trust.as_json(),
    }


def _estate(audit: Audit) -> dict[str, Any]:
    services = audit.services
    whole, flags = tally("", services), tally_flags(services)
    unmatched = [
        row.score.as_json() | {"reason": row.reason, "candidates": row.paths} for row in audit.unmatched
    ]
    estate = {
        "summary": {
            "services": whole.services,
            "error": whole.error,
            "warning": whole.warning,
            "good": whole.good,
            "invalid": flags["invalid"],
            "house_rules": flags["house-rules"],
            "fixable": flags["fixable"],
            "schemas": len(audit.schemas),
            "faulty_schemas": len(audit.faulty_schemas),
            "imported_wsdls": len(audit.files.parts),
            "unreadable": len(audit.unreadable),
            "partly_checked": len(audit.partly_checked),
            "antipatterns": {
                label: counts._asdict() for label, counts in tally_antipatterns(services).items()
            },
            "medians": Spread(services).medians,
        },
        "fix_first": [
            {
                "path": service.report.path,
                "name": service.name,
                "reason": service.priority.reason,
                "duplicates": [duplicate.report.path for duplicate in duplicates],
            }
            for service, duplicates in audit.fix_first
        ],
        "rules": [counts._asdict() for counts in tally_rules(services)],
        "folders": [counts._asdict() for counts in tally_by(services, lambda service: service.folder)],
        "domains": [counts._asdict() for counts in tally_by(services, lambda service: service.domain.domain)],
        "clusters": [cluster._asdict() for cluster in audit.clustering.clusters],
        "joined_clusters": audit.joined_clusters,
        "duplicates": [[twin._asdict() for twin in group] for group in audit.duplicates],
        "merge_candidates": [[service.report.path for service in group] for group in audit.merges],
        "imported_wsdls": [
            {"path": part, "part_of": audit.files.importers[part]} for part in audit.files.parts
        ],
        "qos": audit.qos and {"model": audit.qos.note, "unmatched": unmatched},
    }
    if audit.changes:
        return estate | {"change": _change(audit.changes), "former_paths": audit.changes.former_paths}
    return estate


def _change(changes: Changes) -> dict[str, Any]:
    lists: dict[str, list[object]] = {key: [] for key in (*_OUTCOMES, *_TRENDS)}
    for service in changes.services:
        if service.trend in lists:
            lists[service.trend].append(service.path)
        for outcome, violation, size_before in service.findings:
            lists[outcome].append({"path": service.path, **violation._asdict(), "size_before": size_before})
    for event, successors in changes.lineage._asdict().items():
        lists[event] = [{"from": old, "to": new} for old, new in sorted(successors.items())]
    return lists | {
        "folders": [
            {"name": folder} | {key: counts[key] for key in ("new", "fixed", *_TRENDS)}
            for folder, counts in changes.by_folder().items()
        ],
        "before": {
            "services": changes.services_before,
            "need_work": changes.needed_work_before,
            "unreadable": changes.unreadable_before,
        },
        "not_compared": changes.not_compared,
        "across_releases": changes.is_across_releases,
    }


def render_csv(audit: Audit) -> str:
    rows = {service.report.path: _row(service, audit) for service in audit.services}
    for contract in audit.schemas:
        rows[contract.path] = _findings_row(contract, audit)
    for contract in audit.unreadable:
        rows[contract.path] = {
            "path": contract.path,
            "status": contract.status,
            "reason": contract.to_dict()["error"],
            "folder": folder_of(below(audit.root, contract.path), audit.folder_depth),
            "kind": contract.kind,
        }
    for twin in audit.twins.values():
        rows[twin.path] |= {"duplicate": twin.relation, "duplicate_of": twin.of}
    for change in audit.changes.services if audit.changes else ():
        if change.trend != "same" and change.path in rows:
            rows[change.path]["change"] = change.trend
    columns = _COLUMNS + (_TRUST_COLUMNS if audit.qos else ()) + _LAST_COLUMNS
    return csv_text(columns, ([row.get(column) for column in columns] for row in rows.values()))


def _findings_row(report: ContractReport, audit: Audit) -> dict[str, object]:
    """What a schema has in common with a service."""
    severities = Counter(finding.severity for finding in report.findings)
    return {
        "path": report.path,
        "kind": report.kind,
        "status": report.status,
        "errors": severities["error"],
        "warnings": severities["warning"],
        "infos": severities["info"],
        "rules": " ".join(dict.fromkeys(finding.rule for finding in report.findings)),
        "complete": str(report.complete).lower(),
        "invalid": str("invalid" in flags_of(report, audit.rule_set)).lower(),
        "fixable": sum(bool(finding.fixes) for finding in report.findings),
        "rule_errors": " ".join(error.rule for error in report.rule_errors),
    }


def _row(service: AuditedService, audit: Audit) -> dict[str, object]:
    report, rules = service.report, service.rules
    row = _findings_row(report, audit) | {
        "service": service.name,
        "rank": service.rank,
        "points": service.priority.points,
        "reason": service.priority.reason,
        "antipatterns": " ".join(
            label for label, antipattern in ANTIPATTERNS.items() if antipattern.rule.name in rules
        ),
        "rules": " ".join(rules),
        "advice": " ".join(rule for rule, standing in service.near_misses if standing == "advice"),
        **{f"{label}_probability": probability for label, probability in service.probabilities.items()},
        **service.metrics,
        "operations": report.operations,
        "folder": service.folder,
        "domain": service.domain.domain,
        "cluster": service.placement and service.placement.cluster,
        "duplicate_group": audit.group_numbers.get(report.path),
        "held_back": " ".join(report.held_back),
    }
    if audit.qos and (trust := service.trust):
        model = "fitted" if audit.qos.is_fitted else "stated rules"
        row |= {"trust": trust.trust, "trust_class": trust.trust_class, "trust_model": model}
    return row
