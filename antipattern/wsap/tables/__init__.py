"""The one reader of users' tables: CSV, as people and spreadsheets save it, and ARFF."""

import os
from collections.abc import Sequence
from pathlib import Path

from wsap.tables._arff import is_arff, parse_arff
from wsap.tables._delimited import parse_delimited
from wsap.tables._table import Table, column_key
from wsap_metrics.errors import InputError

__all__ = ["Table", "column_key", "read_table"]


def read_table(path: str | os.PathLike[str], expect: Sequence[str] = (), hints: Sequence[str] = ()) -> Table:
    """A table with at least one row, and with the columns in `expect`. Those and `hints` find its header."""
    file = Path(path)
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("This is not UTF-8 text. Save the table as 'CSV UTF-8'.", file, line) from None
    table = parse_arff(text, file) if is_arff(text) else parse_delimited(text, file, [*expect, *hints])
    table.require(*expect)
    if not len(table):
        raise InputError("The table has no rows below its header.", file, table.header_line)
    return table
