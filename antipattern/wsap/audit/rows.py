"""The rows of the page's table. Each knows the filters that list it, and why.

The first screen counts these same rows, so its numbers cannot differ from the lists that they lead to.
"""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from wsap.audit.clusters import link_name
from wsap.audit.details import OUTCOME_WORDS, TRUST_WORDS
from wsap.audit.estate import Audit
from wsap.audit.outcomes import FindingChange
from wsap.audit.paths import below, folder_of
from wsap.audit.service import AuditedService
from wsap.support.escaping import printable
from wsap_rules.phrases import listed


class Row(NamedTuple):
    cells: dict[str, Any]
    # The values of the "Condition" and the "Rule" filter that list it, each with the reason.
    states: dict[str, str]
    rules: dict[str, str]

    def for_script(self) -> dict[str, Any]:
        return self.cells | {"states": list(self.states), "rules": list(self.rules)}


class Rows:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._changes = {change.path: change for change in audit.changes.services} if audit.changes else {}
        self.services = list(map(self._service, audit.services))
        # Files that are no services, and services that are gone.
        self.others = list(self._others())
        self.states = Counter(state for row in (*self.services, *self.others) for state in row.states)
        self.folders = {
            row.cells["folder"]: None
            for row in (*self.services, *self.others)
            if row.cells.get("kind") not in ("part", "schema")
        }
        self.rules = Counter(rule for row in self.services for rule in row.rules)

    def _service(self, service: AuditedService) -> Row:
        audit, report, trust = self._audit, service.report, service.trust
        states: dict[str, str] = {"service": "", "file": "", service.condition: ""}
        if service.condition != "good":
            gravest = report.findings[0].message
            states |= {service.condition: gravest, "faulty": service.priority.reason, "unsound": gravest}
        states |= {flag: finding.message for flag, finding in service.flags.items()}
        if not report.complete:
            states["incomplete"] = service.lack
        if report.baselined:
            states["baselined"] = f"{report.baselined:,} in the baseline"
        if report.rule_errors:
            states["partly-checked"] = str(report.rule_errors[0])
        if twin := audit.twins.get(report.path):
            states["duplicated"] = audit.describe(twin)
            if twin.relation in ("copy", "version"):
                states[twin.relation] = states["duplicated"]
        if trust:
            states[trust.trust_class] = service.priority.doubt
        cells = {
            "rank": service.rank,
            "name": service.name,
            "path": printable(service.path),
            "otherNames": " ".join(dict.fromkeys(service.measures.names + service.measures.port_types)),
            "folder": printable(service.folder),
            "domain": printable(service.domain.domain),
            "cluster": service.placement and link_name(audit.clustering.cluster(service.placement.cluster)),
            "operations": report.operations,
            "cohesion": service.metrics.get("cohesion"),
            "points": service.priority.points,
            "findings": service.severities.total(),
            "faults": [[fault.rule, fault.severity] for fault in service.priority.faults],
            "group": audit.group_numbers.get(report.path),
            "trust": trust and trust.trust,
            "trustWord": trust and TRUST_WORDS[trust.trust_class],
        }
        rules = {rule: finding.message for rule, finding in service.rules.items()}
        rules |= {f"{rule}:{standing}": reason for (rule, standing), reason in service.near_misses.items()}
        return Row(cells, states | self._trend(report.path), rules)

    def _others(self) -> Iterator[Row]:
        audit = self._audit
        for contract in audit.unreadable:
            assert contract.error
            states = ["unreadable"]
            if not contract.is_schema:
                states += ["unsound"] if contract.is_folder else ["unsound", "file"]
            yield self._other(contract.path, "unreadable", contract.error.message, states)
        for schema in audit.schemas:
            fits = {"schema": True, "baselined": schema.baselined, "partly-checked": schema.rule_errors}
            states = [state for state, holds in fits.items() if holds]
            lines = [f"{finding.rule}, line {finding.line}: {finding.message}" for finding in schema.findings]
            yield self._other(schema.path, "schema", "No WSDL imports this schema.", states, lines)
        for part in audit.files.parts:
            wholes = [below(audit.root, path) for path in audit.files.importers[part]]
            text = f"It is part of {listed(wholes, 3)}." if wholes else "What imports it could not be read."
            yield self._other(part, "part", text, ["part", "file"])
        for change in self._changes.values():
            if change.path not in audit.files.checksums and change.path not in audit.files.importers:
                lines = list(map(_in_words, change.findings))
                yield self._other(change.path, "former", " ".join(change.events), [], lines)

    def _other(
        self, path: str, kind: str, text: str, states: list[str], lines: list[str] | None = None
    ) -> Row:
        shown = below(self._audit.root, path)
        cells = {
            "kind": kind,
            "name": self._changes[path].name if kind == "former" else os.path.basename(path),
            "path": printable(shown),
            "folder": printable(folder_of(shown, self._audit.folder_depth)),
            "text": text,
            "lines": lines or [],
        }
        return Row(cells, dict.fromkeys(states, "") | self._trend(path), {})

    def _trend(self, path: str) -> dict[str, str]:
        change = self._changes.get(path)
        if not change or change.is_schema or change.trend == "same":
            return {}
        causes = {"worse": ("new", "grown"), "better": ("fixed", "shrunk")}.get(change.trend, ())
        reasons = [_in_words(found) for found in change.findings if found.outcome in causes]
        more = [f"(and {len(reasons) - 1:,} more)"] if reasons[1:] else []
        return {change.trend: " ".join([*change.events, *reasons[:1], *more])}


def _in_words(change: FindingChange) -> str:
    return f"{OUTCOME_WORDS[change.outcome].capitalize()}: {change.description}"
