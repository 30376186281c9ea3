"""SARIF 2.1.0, in the subset that GitHub code scanning reads."""

from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wsap import __version__
from wsap.reports import Style
from wsap.reports.annotations import (
    NOT_CHECKED,
    AnnotatedRange,
    Annotation,
    Results,
    RuleInfo,
    results_of_scan,
)
from wsap.reports.json import dumps
from wsap.scanning.results import Report
from wsap.support.escaping import printable
from wsap.support.repository import repository_path
from wsap_metrics.reading import is_url

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# GitHub's limit on the description of a rule.
_LONGEST_DESCRIPTION = 1000


def render(report: Report, style: Style) -> str:
    return write(results_of_scan(report, style))


def write(results: Results) -> str:
    rules = [*results.rules, NOT_CHECKED]
    rule_index = {rule.name: index for index, rule in enumerate(rules)}
    driver = {"name": results.tool, "version": __version__, "semanticVersion": __version__}
    run = {
        "tool": {"driver": {**driver, "rules": list(map(_rule, rules))}},
        # A file that was not checked is a result, and the other files' results stand. A notification at the
        # level "error" would say that the whole run had failed.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": _notifications(results)}],
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(annotation, rule_index[annotation.rule]) for annotation in results.gravest_first()
        ],
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: RuleInfo) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary[:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": f"{rule.summary} {rule.advice}".strip()[:_LONGEST_DESCRIPTION]},
        "help": {"text": rule.manual, "markdown": rule.manual},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.family]},
    }


def _notifications(results: Results) -> list[dict[str, Any]]:
    notes = []
    for suite in results.suites:
        notes += [
            (AnnotatedRange(error.path or suite.path, error.line or 1), error.message)
            for error in suite.errors
        ]
        notes += [(AnnotatedRange(suite.path), reason) for reason in dict.fromkeys(suite.skipped.values())]
    return [
        {"level": "warning", "message": {"text": _escaped(text)}, "locations": [_location(location)]}
        for location, text in notes
    ]


def _result(annotation: Annotation, rule_index: int) -> dict[str, Any]:
    lines = list(map(_escaped, annotation.lines))
    related = dict(enumerate(annotation.related, start=1))
    result: dict[str, Any] = {
        "ruleId": annotation.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[annotation.severity],
        "locations": [_location(annotation.location)],
        "relatedLocations": [
            {"id": number, **_location(location), "message": {"text": _escaped(message)}}
            for number, (location, message) in related.items()
        ],
    }
    if related:
        # GitHub shows a related location only where the message links to it.
        links = (f"[line {location.line}]({number})" for number, (location, _) in related.items())
        lines.append(f"Go to {', '.join(links)}.")
    if annotation.fingerprint:
        # primaryLocationLineHash is left for GitHub's upload step, which warns if it finds another value there.
        result["partialFingerprints"] = {"wsap/v1": annotation.fingerprint}
    if annotation.edits and not is_url(annotation.location.file):
        result["fixes"] = [_fix(annotation)]
    return result | {"message": {"text": "\n".join(lines)}}


def _fix(annotation: Annotation) -> dict[str, Any]:
    replacements = [
        {
            "deletedRegion": {"byteOffset": edit.start, "byteLength": edit.end - edit.start},
            # What replaces a range of bytes must be given as bytes (section 3.57.2).
            "insertedContent": {"binary": b64encode(edit.data).decode()},
        }
        for edit in annotation.edits
    ]
    return {
        "description": {"text": "The edit that wsap scan --fix makes, once it has checked the result."},
        "artifactChanges": [
            {"artifactLocation": _artifact(annotation.location.file), "replacements": replacements}
        ],
    }


def _escaped(line: str) -> str:
    """Braces make placeholders. A bracket can be escaped only in a link, so a space breaks up `[a](1)`."""
    return printable(line).replace("](", "] (").replace("{", "{{").replace("}", "}}")


def _location(location: AnnotatedRange) -> dict[str, Any]:
    region = {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
    known = {key: value for key, value in region.items() if value}
    return {"physicalLocation": {"artifactLocation": _artifact(location.file), "region": known}}


def _artifact(file: str) -> dict[str, Any]:
    if is_url(file):
        # GitHub rejects the whole upload if a location has a scheme other than file:.
        return {"uri": quote(file.partition("://")[2].lstrip("/")), "properties": {"url": file}}
    path = repository_path(file)
    if Path(path).is_absolute():
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
