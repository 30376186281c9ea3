"""What `wsap scan` prints."""

import json
import os
import re
import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from wsap.cli.output import print_error, print_note, table_text
from wsap.reports import Format, Style
from wsap.reports.statistics import COLUMNS, statistics
from wsap.reports.wording import summary
from wsap.scanning.engine import Run
from wsap.scanning.results import Report
from wsap.support.files import write_text

_EXCLUSIONS_SHOWN = 5


def print_errors(run: Run[None], named: Collection[str]) -> None:
    """The errors, and how to leave out the unreadable files. `exclude` spares none that was `named`."""
    patterns = []
    for job, analysis in run.scanned:
        for error in analysis.report.errors:
            print_error(error)
        if analysis.report.error and job.path not in named and os.path.lexists(job.path):
            patterns.append(_pattern_for(job.path, job.settings.project or Path.cwd()))
    if patterns := list(filter(None, patterns))[:_EXCLUSIONS_SHOWN]:
        print_note(
            "help: A baseline cannot accept what cannot be read. If it is not yours to mend, put this at the top "
            f"of wsap.toml: exclude = {json.dumps(patterns, ensure_ascii=False)}"
        )


def _pattern_for(path: str, folder: Path) -> str:
    absolute = Path(os.path.abspath(path))
    if not absolute.is_relative_to(folder):
        return ""
    literal = re.sub(r"[\[*?]", r"[\g<0>]", absolute.relative_to(folder).as_posix())
    # A pattern with no slash would match that name in every folder.
    return literal if "/" in literal and not literal.startswith(("!", "#")) else f"/{literal}"


def show_report(
    report: Report, output_format: Format, style: Style, output: Path | None, *, statistics: bool
) -> None:
    if statistics and output_format == "text":
        rendered = f"{_statistics_table(report)}{summary(report, replace(style, show_info=True))}\n"
    else:
        rendered = import_module(f"wsap.reports.{output_format}").render(report, style)
        if statistics:
            # A program reads the report, so the table goes beside it.
            sys.stderr.write(_statistics_table(report))
    if output:
        write_text(output, rendered)
    else:
        sys.stdout.write(rendered)


def _statistics_table(report: Report) -> str:
    rows = statistics(report)
    return f"{table_text(COLUMNS, rows)}\n" if rows else ""
