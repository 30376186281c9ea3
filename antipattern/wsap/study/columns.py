"""Turning a user's table into features and classes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wsap.tables import Table, column_key
from wsap_metrics.errors import InputError

_MAX_CATEGORIES = 30
# QWS, the usual table of service quality, derives its classes from WsRF.
_GIVEAWAYS = {"id": "an identifier", "wsrf": "the rating that the classes were cut from"}
_IDENTIFIER = re.compile(r"(?i:[\W_]id)$|[a-z]I[dD]$")


@dataclass
class Features:
    """A column of categories gives one feature for each, and all of them bear its name."""

    names: list[str] = field(default_factory=list)
    values: list[NDArray[np.float64]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def matrix(self) -> NDArray[np.float64]:
        return np.column_stack(self.values)

    @property
    def notes(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(name)
        notes = [f"Left out as {reason}: {', '.join(names)}." for reason, names in by_reason.items()]
        if gaps := int(np.isnan(self.matrix).sum()):
            notes.append(f"Missing values ({gaps}) take the median of their column in the training rows.")
        return notes


def read_features(table: Table, skip: Sequence[str], *, categories: bool) -> Features:
    """Every column of numbers, of yes and no or of declared categories. `categories` adds undeclared ones."""
    features = Features()
    skipped = {table.name(name) for name in skip}
    for name in table.header:
        if name not in skipped:
            found = _encode(table, name, categories)
            if isinstance(found, str):
                features.left_out[name] = found
            else:
                features.names += [name] * len(found)
                features.values += found
    if not features.names:
        raise InputError(
            "No column is left to learn from: none holds numbers.", table.path, table.header_line
        )
    return features


def _encode(table: Table, name: str, categories: bool) -> list[NDArray[np.float64]] | str:
    """The column's features, or what it is left out as."""
    if giveaway := _GIVEAWAYS.get(column_key(name)):
        return giveaway
    if table.missing(name).all():
        return "empty"
    cells = np.array([cell.casefold() for cell in table.text(name, allow_missing=True)], dtype=object)
    kinds, counts = np.unique(cells, return_counts=True)
    few = categories and len(kinds) <= min(_MAX_CATEGORIES, len(table) / 2)
    if table.is_numeric(name):
        try:
            numbers = table.numbers(name, allow_missing=True)
        except InputError as error:
            # A category such as "5more", among 2 and 4, recurs. A typing error does not.
            if not few or np.sum(cells == cells[np.equal(table.lines, error.line or 0)]) == 1:
                raise
        else:
            if _IDENTIFIER.search(name) and counts.max() == 1:
                return "an identifier"
            return "a row number" if (np.diff(numbers) == 1).all() else [numbers]
    if (flags := table.as_flags(name)) is not None:
        return [flags]
    if name not in table.nominal and not few:
        return "text"
    return [(cells == kind).astype(np.float64) for kind in (kinds[:1] if len(kinds) == 2 else kinds)]


def find_copies(
    features: NDArray[np.float64], labels: NDArray[np.intp], notes: list[str]
) -> NDArray[np.bool_]:
    """The rows that repeat an earlier one, on which they would be tested. It adds a note of them.

    Where the columns have few values, rows are alike by chance, and none counts as a copy.
    """
    rows = np.nan_to_num(features, nan=np.inf)
    # The chance that two rows agree in each column.
    agreement = [np.sum((np.unique(column, return_counts=True)[1] / len(rows)) ** 2) for column in rows.T]
    copies = np.zeros(len(rows), dtype=np.bool_)
    if np.prod(agreement) * len(rows) ** 2 < 1:
        copies[:] = True
        copies[np.unique(np.column_stack([rows, labels]), axis=0, return_index=True)[1]] = False
    if copies.any():
        notes.append(f"Rows that are copies of an earlier one are left out: {copies.sum()}.")
    return copies


def read_classes(table: Table, name: str) -> tuple[list[str], NDArray[np.intp]]:
    """The classes, and each row's number among them, or -1 if it has none. Letter case is ignored."""
    cells = table.text(name, allow_missing=True)
    values = table.as_flags(name)
    if values is None and table.is_numeric(name):
        # 1 and 1.0 are one class. Among classes such as 1, 2 and "more", the text decides.
        with suppress(InputError):
            values = table.numbers(name, allow_missing=True)
    if values is not None:
        cells = ["" if np.isnan(value) else f"{value:.15g}" for value in values]
    # "None" and "NA" may well be classes.
    spellings = {cell.casefold(): cell for cell in reversed(cells) if cell not in ("", "?")}
    numbers = {key: number for number, key in enumerate(sorted(spellings))}
    if not 2 <= len(numbers) <= len(table) / 2:
        message = (
            f"Column '{table.name(name)}' has {len(numbers)} different value(s) in {len(table)} rows. "
            "It should hold two or more classes, with several rows of each."
        )
        raise InputError(message, table.path)
    return [spellings[key] for key in numbers], np.array([numbers.get(cell.casefold(), -1) for cell in cells])
