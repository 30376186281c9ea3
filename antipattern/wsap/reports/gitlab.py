"""GitLab's Code Quality report, which a merge request sets against that of its target branch."""

from collections import Counter
from hashlib import blake2b

from wsap.reports import Style
from wsap.reports.annotations import Results, results_of_scan
from wsap.reports.json import dumps
from wsap.scanning.results import Report
from wsap.support.escaping import printable
from wsap.support.repository import repository_path
from wsap_metrics.reading import is_url

_SEVERITIES = {"error": "critical", "warning": "major", "info": "info"}


def render(report: Report, style: Style) -> str:
    return write(results_of_scan(report, style))


def write(results: Results) -> str:
    issues = []
    seen: Counter[tuple[str, ...]] = Counter()
    for annotation in results.gravest_first():
        file = annotation.location.file
        path = file.partition("://")[2] if is_url(file) else repository_path(file)
        # GitLab keeps one issue of each fingerprint, and the copies of a contract share wsap's.
        identity = (results.tool, path, annotation.rule, annotation.fingerprint)
        seen[identity] += 1
        unique = "\0".join((*identity, str(seen[identity]))).encode(errors="replace")
        issues.append(
            {
                "engine_name": results.tool,
                "check_name": annotation.rule,
                "description": printable(annotation.lines[0]),
                "severity": _SEVERITIES[annotation.severity],
                "fingerprint": blake2b(unique, digest_size=16).hexdigest(),
                "location": {"path": path, "lines": {"begin": annotation.location.line or 1}},
            }
        )
    return dumps(issues)
