"""Delimited text: finding the separator and the header, then splitting the rows."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from wsap.tables._numbers import parse_number, tidy
from wsap.tables._table import Table, column_key
from wsap_metrics.errors import InputError

_SEPARATORS = ",;\t|"
_ROWS_SAMPLED = 50
_TOTALS = {"total", "totals", "grandtotal", "sum"}
_MEANS = {"average", "avg", "mean"}


class _HeaderCandidate(NamedTuple):
    evidence: tuple[int, ...]
    separator: str
    line: int
    names: list[str]


def parse_delimited(text: str, path: Path, expect: Sequence[str]) -> Table:
    stream = io.StringIO(text)
    expected = set(map(column_key, expect))
    candidates = [header for mark in _SEPARATORS if (header := _find_header(stream, mark, expected, path))]
    if not candidates:
        raise InputError("The file holds no table.", path)
    header = max(candidates, key=lambda candidate: candidate.evidence)

    width = len(header.names)
    cells: list[str] = []
    lines = []
    for line, row in _rows(stream, header.separator, path, start=header.line, strict=True):
        if len(row) != width:
            if "".join(row[width:]).strip():
                message = (
                    f"This row has {len(row)} cells, and the header on line {header.line} has {width}. "
                    f"Put quotes round a value that holds {header.separator!r}."
                )
                raise InputError(message, path, line)
            row = (row + [""] * width)[:width]
        # Files that were joined end to end repeat their header.
        if row[0].strip() != header.names[0] or [cell.strip() for cell in row] != header.names:
            cells += row
            lines.append(line)
    if lines and _is_total(cells, width):
        del cells[-width:], lines[-1]
    # A column without a name is a margin, a row number or a note.
    named = [position for position, name in enumerate(header.names) if name]
    columns = [list(map(str.strip, cells[position::width])) for position in named]
    return Table(path, list(filter(None, header.names)), header.line, columns, lines, header.separator)


def _is_total(cells: list[str], width: int) -> bool:
    """Whether the last row is a spreadsheet's sum or mean of the others, and not a service named Total."""
    # A word that earlier rows have too is a category.
    last = enumerate(cells[-width:])
    words = {column_key(cell) for position, cell in last if cell not in cells[position:-width:width]}
    if not words & (_TOTALS | _MEANS):
        return False
    for position, mark in product(range(width), ".,"):
        with suppress(ValueError):
            texts = tidy([cell.strip() for cell in cells[position::width]]).split("\n")
            *parts, total = (parse_number(text, mark) for text in texts)
            parts = [part for part in parts if not math.isnan(part)]
            restored = total if words & _TOTALS else total * len(parts)
            if len(parts) > 1 and total not in parts and math.isclose(sum(parts), restored, rel_tol=1e-3):
                return True
    return False


def _rows(
    stream: io.StringIO, separator: str, path: Path, *, start: int = 1, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    stream.seek(0)
    source = islice(stream, start - 1, None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    line = start
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"This row cannot be read ({error}). Check its quotes.", path, line) from None


def _find_header(
    stream: io.StringIO, separator: str, expected: set[str], path: Path
) -> _HeaderCandidate | None:
    """The first row with the most expected names that is as wide as the rows below. A title is neither."""
    sample: list[tuple[int, list[str]]] = []
    with suppress(InputError):
        for line, row in islice(_rows(stream, separator, path), _ROWS_SAMPLED):
            sample.append((line, [cell.strip() for cell in row]))
    if not sample:
        return None
    extents = [max(position for position, cell in enumerate(row, 1) if cell) for _, row in sample]
    counts = Counter(extents)
    usual_extent = max(counts, key=lambda extent: (counts[extent], extent))

    headers = []
    for (line, row), extent in zip(sample, extents, strict=True):
        matched = len(expected.intersection(map(column_key, row)))
        headers.append(((matched, extent >= usual_extent), line, row))
    (matched, _), line, names = max(headers, key=lambda header: header[0])
    # Decimal commas split rows too, but not the header, and not evenly.
    even_rows = sum(len(row) == len(names) for _, row in sample) if len(names) > 1 else 0
    return _HeaderCandidate((matched, even_rows, len(names)), separator, line, names)
