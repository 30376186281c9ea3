"""One line for each finding, in the form that editors know from compilers: `file:line:column: message`."""

from wsap.reports import Style
from wsap.reports.annotations import Annotation, Results, results_of_scan
from wsap.scanning.results import Report
from wsap.support.escaping import printable


def render(report: Report, style: Style) -> str:
    return write(results_of_scan(report, style))


def write(results: Results) -> str:
    return "".join(map(_line, sorted(results.gravest_first(), key=_position)))


def _position(annotation: Annotation) -> tuple[str, int, int]:
    location = annotation.location
    return location.file, location.line or 1, location.column or 1


def _line(annotation: Annotation) -> str:
    file, line, column = _position(annotation)
    return (
        printable(f"{file}:{line}:{column}: {annotation.severity}[{annotation.rule}]: {annotation.lines[0]}")
        + "\n"
    )
