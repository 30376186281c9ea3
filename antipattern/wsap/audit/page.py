"""index.html. The summary is plain HTML, and scripts build the table and each service's details from data."""

import base64
import json
import os
import zlib
from functools import partial
from pathlib import Path
from typing import Any

from wsap.audit import plots
from wsap.audit.clusters import link_name
from wsap.audit.details import OUTCOME_WORDS, TRUST_WORDS, Details
from wsap.audit.estate import Audit
from wsap.audit.paths import below
from wsap.audit.rows import Rows
from wsap.audit.service import AuditedService
from wsap.audit.tallies import tally, tally_antipatterns, tally_by, tally_rules
from wsap.domain import UNKNOWN
from wsap.support.escaping import printable
from wsap.support.files import page_kind
from wsap.support.pages import render_page

PAGE_KIND = page_kind("the page of an earlier audit", "Audit of ")
# The details of this many services are compressed together, and unpacked when one of them is opened.
_BATCH_SIZE = 50


def render_html(audit: Audit) -> str:
    services, root = audit.services, os.path.abspath(audit.root)
    size_plot, cluster_map = plots.size_plot(services), plots.cluster_map(services, audit.clustering.clusters)
    rows = Rows(audit)
    return render_page(
        Path(__file__).with_name("assets") / "audit.html",
        audit=audit,
        title=os.path.basename(root) or root,
        whole=tally("", services),
        rows=rows,
        antipatterns=tally_antipatterns(services),
        rules=tally_rules(services),
        folders=tally_by(services, lambda service: service.folder),
        domains=tally_by(services, lambda service: service.domain.domain),
        clusters=tally_by([service for service in services if service.placement], _cluster_of),
        size_plot=size_plot,
        cluster_map=cluster_map,
        data=_script_data(audit, rows, size_plot, cluster_map),
        plots=plots,
        rule_set=audit.rule_set,
        unknown=UNKNOWN,
        outcome_words=OUTCOME_WORDS,
        link_name=link_name,
        trust_words=TRUST_WORDS,
        below_root=partial(below, audit.root),
    )


def _script_data(audit: Audit, rows: Rows, size_plot: plots.Plot, cluster_map: plots.Plot) -> dict[str, Any]:
    services, details = audit.services, Details(audit)
    cells = [
        row.for_script()
        | {"sizePlot": size_plot.points.get(rank), "clusterMap": cluster_map.points.get(rank)}
        for rank, row in enumerate(rows.services, 1)
    ]
    positions = {row.cells["path"]: position for position, row in enumerate(rows.services + rows.others)}
    by_path = {path: positions[printable(below(audit.root, path))] for path in audit.files.checksums}
    former_paths = audit.changes.former_paths if audit.changes else {}
    kept_clusters = [] if audit.joined_clusters is None else audit.clustering.clusters
    return {
        # Without a key on each value, which would be half of the table's size.
        "columns": list(cells[0]) if cells else [],
        "rows": [list(row.values()) for row in cells],
        "others": [row.for_script() for row in rows.others],
        "reasons": _packed([[row.states, row.rules] for row in rows.services]),
        # These two lead from a path to positions among all the rows.
        "imports": [
            [printable(below(audit.root, file)), [by_path[path] for path in importers]]
            for file, importers in audit.files.importers.items()
        ],
        "formerPaths": [
            [printable(old), [positions[printable(path)] for path in new]]
            for old, new in former_paths.items()
        ],
        "keptClusters": [[str(cluster.number), link_name(cluster)] for cluster in kept_clusters],
        "groups": [
            [[audit.by_path[twin.path].rank, audit.describe(twin)] for twin in group]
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


def _packed(value: object) -> str:
    """Compressed JSON, which keeps the page small enough to mail."""
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()
