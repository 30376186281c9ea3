"""What every command prints: results on standard output, notes and errors on standard error."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum

from wsap.support.escaping import printable


class ListFormat(StrEnum):
    """The `--format` of a result that is rows."""

    table = "table"
    csv = "csv"
    json = "json"


class ScoreFormat(StrEnum):
    """The `--format` of a result that does not fit one table."""

    table = "table"
    json = "json"


def print_error(error: object) -> None:
    print(f"error: {printable(str(error))}", file=sys.stderr)


def print_note(note: str) -> None:
    print(printable(note), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from wsap.support.csv_output import csv_text  # A scan prints none.

    sys.stdout.write(csv_text(header, rows))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 3) -> None:
    sys.stdout.write(table_text(header, rows, decimals))


def table_text(header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 3) -> str:
    """Aligned columns: numbers to the right, text to the left, and None as a dash."""

    def shown(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.{decimals}f}"
        return "-" if value is None else printable(str(value))

    table = [header, *rows]
    cells = [list(map(shown, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(value, int | float) for value in column) for column in zip(*table, strict=True)]
    lines = []
    for row in cells:
        columns = zip(row, widths, numeric, strict=True)
        padded = (cell.rjust(width) if right else cell.ljust(width) for cell, width, right in columns)
        lines.append("  ".join(padded).rstrip() + "\n")
    return "".join(lines)


def wants_colour() -> bool:
    # The old Windows console shows escape codes as they are; its successors say who they are.
    capable = sys.platform != "win32" or any(
        name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM")
    )
    return (
        capable
        and sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    )
