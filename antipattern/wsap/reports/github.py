"""For GitHub Actions: workflow commands, which become annotations on a pull request, and a job summary."""

import html
import os

from wsap.reports import Style
from wsap.reports.annotations import AnnotatedRange, Annotation, Results, results_of_scan
from wsap.scanning.results import Report
from wsap.support.escaping import printable
from wsap.support.repository import repository_path
from wsap_metrics.reading import is_url

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
# GitHub drops a step's summary that passes 1 MiB. This leaves room for other commands in the step.
_JOB_SUMMARY_BYTES = 400_000


def render(report: Report, style: Style) -> str:
    return write(results_of_scan(report, style))


def write(results: Results) -> str:
    """The commands to print. In a workflow this also adds to the job summary.

    GitHub shows only a step's first ten annotations of each level, so the gravest come first, and the summary
    lists them all.
    """
    annotations = results.gravest_first() + [
        Annotation("held-back", "info", AnnotatedRange(suite.path), (reason,), "", fails=False)
        for suite in results.suites
        for reason in dict.fromkeys(suite.skipped.values())
    ]
    if summary_file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary_file, "a", encoding="utf-8") as stream:
            stream.write(_job_summary(results, annotations))
    return "\n".join(
        [*(_command(annotation, results.tool) for annotation in annotations), results.summary, ""]
    )


def _command(annotation: Annotation, tool: str) -> str:
    location = annotation.location
    properties: dict[str, object] = {"file": _path(location), "line": location.line}
    # GitHub takes columns only within one line.
    if location.end_line in (None, location.line):
        properties |= {"col": location.column, "endColumn": location.end_column}
    else:
        properties["endLine"] = location.end_line
    properties["title"] = f"{tool}: {annotation.rule}"
    settings = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    return f"::{_COMMANDS[annotation.severity]} {settings}::{'%0A'.join(map(_data, annotation.lines))}"


def _path(location: AnnotatedRange) -> str:
    return location.file if is_url(location.file) else repository_path(location.file)


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _job_summary(results: Results, annotations: list[Annotation]) -> str:
    """The table is HTML, in which a contract's text cannot be taken for Markdown."""
    rows: list[str] = []
    size = 0
    for annotation in annotations:
        place = f"{_path(annotation.location)}:{annotation.location.line}"
        row = _row("td", annotation.severity, annotation.rule, place, annotation.lines[0])
        size += len(row.encode())
        if size > _JOB_SUMMARY_BYTES:
            break
        rows.append(row)
    blocks = [f"### {results.tool}", f"<p>{_html(results.summary)}</p>"]
    if rows:
        blocks.append(
            "\n".join(["<table>", _row("th", "Level", "Rule", "Place", "Message"), *rows, "</table>"])
        )
    if left_out := len(annotations) - len(rows):
        blocks.append(f"The step's log has {left_out:,} more.")
    return "\n" + "\n\n".join(blocks) + "\n"


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_html(cell)}</{tag}>" for cell in cells) + "</tr>"


def _html(text: str) -> str:
    return html.escape(printable(text))
