"""The JSON report of a scan, with all that a later audit needs to tell an edit from a change of settings."""

import json
from collections.abc import Mapping
from typing import Any

from wsap import __version__
from wsap.audit.files import Checksums, checksum
from wsap.audit.measures import Measures
from wsap.audit.service import CONVENTION_FAMILIES
from wsap.config.settings import Settings
from wsap.scanning.engine import Run


def snapshot_of(run: Run[Measures], checksums: Mapping[str, Checksums]) -> dict[str, Any]:
    report = run.report
    content = report.to_dict()
    # Contracts under the same configuration and overrides share this object, on a cluster too.
    distinct = {id(job.settings.changed_options): job.settings for job in run.jobs}
    by_identity = {identity: _settings_by_rule(settings) for identity, settings in distinct.items()}
    tables = [dict(items) for items in dict.fromkeys(tuple(table.items()) for table in by_identity.values())]
    for entry, (job, analysis) in zip(content["contracts"], run.scanned, strict=True):
        entry["checksums"] = checksums[entry["path"]]._asdict()
        entry["settings"] = tables.index(by_identity[id(job.settings.changed_options)])
        files = analysis.report.files if job.settings.project else ()
        entry["third_party"] = [file for file in files if job.settings.third_party.has(file, "")]
        if measures := analysis.measures:
            entry |= {"metrics": measures.metrics, "operation_names": measures.operations}
    checked = [rule for rule in report.rule_set if any(rule in table for table in tables)]
    return content | {"wsap": __version__, "checked_rules": checked, "settings": tables}


def _settings_by_rule(settings: Settings) -> dict[str, str]:
    """For each selected rule, a checksum of what is set for it. It is the same in every checkout."""
    rules, table = settings.rule_set, {}
    for rule in settings.selected_rules:
        checks = sorted(settings.checks.intersection(rule.checks(rule.requirements)))
        chosen = [
            [(check, settings.severity.get(check)) for check in (rule.name, *checks)],
            settings.changed_options.get(rule.name, {}),
            settings.third_party.namespaces if rules.family_of(rule.name) in CONVENTION_FAMILIES else (),
        ]
        text = json.dumps(chosen, sort_keys=True, default=lambda value: getattr(value, "pattern", None))
        table[rule.name] = checksum(text.encode())
    return table
