"""The report of `wsap validate` in each format. None shows a line of a message, which may hold personal data."""

from collections.abc import Iterator
from importlib import import_module

from wsap.messages.traffic.results import ValidationReport
from wsap.messages.traffic.wording import details, headline, summary
from wsap.reports import Format, Style
from wsap.reports.terminal import Gutter, paint

_MISMATCHES_SHOWN = 50


def render(report: ValidationReport, output_format: Format, style: Style) -> str:
    if output_format == "text":
        return "\n".join([*_text(report, style), ""])
    if output_format == "json":
        from wsap.reports.json import dumps

        return dumps(report.to_dict())
    from wsap.messages.traffic.ci import results_of_validation

    return str(import_module(f"wsap.reports.{output_format}").write(results_of_validation(report)))


def _text(report: ValidationReport, style: Style) -> Iterator[str]:
    shown = report.mismatches if style.verbose else report.mismatches[:_MISMATCHES_SHOWN]
    for mismatch in shown:
        label = paint(f"{mismatch.severity}[{mismatch.kind}]", mismatch.severity, style)
        yield f"{label}: {paint(headline(mismatch, mismatch.places[0]), 'strong', style)}"
        gutter = Gutter(mismatch.line, style)
        yield gutter.pointer(mismatch.file)
        yield from gutter.notes(details(mismatch))
        yield ""
    if left_out := len(report.mismatches) - len(shown):
        yield f"and {left_out:,} more, which --verbose lists"
    if style.verbose:
        for message in report.messages:
            route = f" ({message.operation} {message.direction})" if message.operation else ""
            yield paint(f"{message.path}: {message.status}{route}", "faint", style)
        yield from (paint(f"{path}: not a message", "faint", style) for path in report.skipped)
    yield paint(summary(report), "strong", style)
