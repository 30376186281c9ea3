"""index.html. The summary is plain HTML, and scripts build the table and each service's details from data."""

import base64
import json
import os
import zlib
from functools import partial
from pathlib import Path
from typing import Any

from wsap.audit import plots
from wsap.audit.details import TRUST_WORDS, Details
from wsap.audit.estate import Audit
from wsap.audit.paths import below
from wsap.audit.service import AuditedService
from wsap.audit.tallies import tally, tally_antipatterns, tally_by, tally_flags, tally_rules
from wsap.domain import UNKNOWN
from wsap.scanning.results import ContractReport
from wsap.support.escaping import printable
from wsap.support.files import page_kind
from wsap.support.pages import render_page

PAGE_KIND = page_kind("the page of an earlier audit", "Audit of ")
# The details of this many services are compressed together, and unpacked when one of them is opened.
_BATCH_SIZE = 50


def render_html(audit: Audit) -> str:
    services, root = audit.services, os.path.abspath(audit.root)
    size_plot, cluster_map = plots.size_plot(services), plots.cluster_map(services, audit.clusters)
    return render_page(
        Path(__file__).with_name("assets") / "audit.html",
        audit=audit,
        title=os.path.basename(root) or root,
        whole=tally("", services),
        flags=tally_flags(services),
        antipatterns=tally_antipatterns(services),
        rules=tally_rules(services),
        folders=tally_by(services, lambda service: service.folder),
        domains=tally_by(services, lambda service: service.domain.domain),
        clusters=tally_by([service for service in services if service.placement], _cluster_of),
        size_plot=size_plot,
        cluster_map=cluster_map,
        data=_script_data(audit, size_plot, cluster_map),
        plots=plots,
        rule_set=audit.rule_set,
        unknown=UNKNOWN,
        trust_words=TRUST_WORDS,
        below_root=partial(below, audit.root),
    )


def _script_data(audit: Audit, size_plot: plots.Plot, cluster_map: plots.Plot) -> dict[str, Any]:
    services, details = audit.services, Details(audit)
    trends = {change.path: change.trend for change in audit.changes.services} if audit.changes else {}
    rows = [
        _row(service, trends.get(service.report.path), audit.group_numbers.get(service.report.path))
        | {"sizePlot": size_plot.points.get(service.rank), "clusterMap": cluster_map.points.get(service.rank)}
        for service in services
    ]
    return {
        # Without a key on each value, which would be half of the table's size.
        "columns": list(rows[0]) if rows else [],
        "rows": [list(row.values()) for row in rows],
        "unreadable": [_unreadable_row(contract, audit.root) for contract in audit.unreadable],
        "groups": [
            [[audit.by_path[twin.path].rank, twin.description] for twin in group]
            for group in audit.duplicates
        ],
        "batchSize": _BATCH_SIZE,
        "batches": [
            _packed(list(map(details.of, services[start : start + _BATCH_SIZE])))
            for start in range(0, len(services), _BATCH_SIZE)
        ],
    }


def _cluster_of(service: AuditedService) -> str:
    return str(service.placement.cluster) if service.placement else ""


def _row(service: AuditedService, trend: str | None, group: int | None) -> dict[str, Any]:
    trust = service.trust
    # The values of the table's "Condition" filter that this service fits.
    states = (
        service.condition,
        service.condition != "good" and "faulty",
        group and "duplicated",
        trust and trust.trust_class,
        trend,
        *service.flags,
    )
    return {
        "rank": service.rank,
        "name": service.name,
        "path": printable(service.path),
        "otherNames": " ".join(dict.fromkeys(service.measures.names + service.measures.port_types)),
        "folder": printable(service.folder),
        "domain": printable(service.domain.domain),
        "cluster": _cluster_of(service),
        "operations": service.report.operations,
        "cohesion": service.metrics.get("cohesion"),
        "points": service.priority.points,
        "findings": service.severities.total(),
        "faults": [[fault.rule, fault.severity] for fault in service.priority.faults],
        "rules": service.rules,
        "states": list(filter(None, states)),
        "group": group,
        "trust": trust and trust.trust,
        "trustWord": trust and TRUST_WORDS[trust.trust_class],
    }


def _unreadable_row(contract: ContractReport, root: Path) -> dict[str, Any]:
    return {
        "name": os.path.basename(contract.path),
        "path": printable(below(root, contract.path)),
        "error": contract.error and contract.error.message,
    }


def _packed(value: object) -> str:
    """Compressed JSON, which keeps the page small enough to mail."""
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()
