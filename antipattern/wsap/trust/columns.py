"""The columns of a monitoring export: which input each one holds, and in which unit."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wsap.fuzzy.membership import Array
from wsap.support.spelling import suggestion
from wsap.tables import Table, column_key
from wsap.trust.headers import (
    CALLS,
    ERRORS,
    MEDIAN_TIME,
    QUANTITIES,
    SUCCESS_RATE,
    SUCCESSES,
    USUAL_HEADERS,
    Quantity,
    QuantityHeader,
    header_of,
    is_context,
    unit_key,
)
from wsap.trust.inputs import AVAILABILITY, ERROR_RATE, RESPONSE_TIME, TIMES, TRAFFIC
from wsap_metrics.errors import InputError

# An estate in which most services fail this share of their calls is no likelier than one measured in percent.
_IMPLAUSIBLE_ERRORS = 0.1
_NUMBER_AND_UNIT = re.compile(r"(.*\d)\s*([^\d\s.,][^\d]*)")
_PLAIN_NUMBERS = re.compile(r"[\d.,]*")


class Columns(NamedTuple):
    # Each input's values in its standard unit, with NaN for a blank.
    inputs: dict[str, Array]
    # The number of calls behind each row's error rate, if the table has it.
    calls: Array | None
    notes: list[str]


class _Column(NamedTuple):
    name: str
    header: QuantityHeader


def read_inputs(table: Table, wanted: Collection[str], other_columns: list[str]) -> Columns:
    """The `wanted` inputs that the table has. `other_columns` are the caller's to read."""
    others = set(map(column_key, other_columns))
    names = [name for name in table.header if column_key(name) not in others]
    found = _columns_by_quantity(table, names)
    if MEDIAN_TIME in found:
        found.setdefault(RESPONSE_TIME, found[MEDIAN_TIME])
    used: set[str] = set()
    notes: list[str] = []

    def read(quantity: str) -> Array:
        used.add(found[quantity].name)
        if quantity in (CALLS, ERRORS, SUCCESSES):
            table.require_plain_counts(found[quantity].name)
        return _read_column(table, found[quantity], notes)

    calls = errors = None
    if ERROR_RATE in wanted and found.keys() & {ERRORS, SUCCESSES, ERROR_RATE, SUCCESS_RATE}:
        errors, calls = _error_rates(table, found, read)
    inputs = {name: read(name) for name in wanted if name in found and name != ERROR_RATE}
    if errors is not None:
        inputs[ERROR_RATE] = errors
    if unused := [name for name in names if name not in used]:
        notes.append(f"Columns not used: {', '.join(unused)}.")
    if TRAFFIC in found and TRAFFIC not in wanted:
        notes.append(
            f"'{found[TRAFFIC].name}' is taken as traffic, which says nothing of quality. "
            "If it is the most that a service can handle, name it capacity."
        )
    return Columns({name: inputs[name] for name in wanted if name in inputs}, calls, notes)


def _columns_by_quantity(table: Table, names: list[str]) -> dict[str, _Column]:
    found: dict[str, _Column] = {}
    for name in names:
        if is_context(name):
            continue
        header = header_of(name)
        if header is None:
            hint = suggestion(name, USUAL_HEADERS)
            message = f"The column '{name}' is unknown. {hint} To leave a column out, put # before its name."
            raise InputError(message, table.path, table.header_line)
        if other := found.get(header.quantity):
            message = f"The columns '{other.name}' and '{name}' both give {header.quantity}. Put # before one of them."
            raise InputError(message, table.path, table.header_line)
        found[header.quantity] = _Column(name, header)
    return found


def _error_rates(
    table: Table, found: dict[str, _Column], read: Callable[[str], Array]
) -> tuple[Array, Array | None]:
    """Each row's percentage of failed calls, and its number of calls. Counts go before rates, being exact."""
    counted = [quantity for quantity in (ERRORS, SUCCESSES) if quantity in found]
    calls = None
    if CALLS in found:
        calls = read(CALLS)
    elif len(counted) == 2:
        calls = read(ERRORS) + read(SUCCESSES)
    if counted and calls is not None:
        count = read(counted[0])
        if (count > calls).any():
            raise table.error(int((count > calls).argmax()), found[counted[0]].name, "is more than the calls")
        errors = count if counted[0] == ERRORS else calls - count
        return 100 * errors / np.where(calls > 0, calls, np.nan), calls
    if ERROR_RATE in found:
        return read(ERROR_RATE), calls
    if SUCCESS_RATE in found:
        return 100 - read(SUCCESS_RATE), calls
    message = (
        f"The column '{found[counted[0]].name}' is taken as a count, which needs a column of calls beside it. "
        "If it is a rate, name it error_rate or success_rate."
    )
    raise InputError(message, table.path, table.header_line)


def _read_column(table: Table, column: _Column, notes: list[str]) -> Array:
    quantity = QUANTITIES[column.header.quantity]
    numbers, factors = _numbers_and_factors(table, column.name, quantity)
    bare = np.isnan(factors) & ~np.isnan(numbers)
    factor = column.header.factor
    if factor is None and bare.any():
        factor = _unstated_factor(table, column, np.where(bare, numbers, np.nan), notes)
    values = numbers * np.where(bare, factor or 1, factors)
    outside = (values < 0) | (values > quantity.highest)
    if outside.any():
        raise table.error(int(outside.argmax()), column.name, f"is outside the range {quantity.limits}")
    return values


def _unstated_factor(table: Table, column: _Column, numbers: Array, notes: list[str]) -> float:
    """The factor for numbers that have no unit, in the header or in their cells."""
    name, quantity = column.name, column.header.quantity
    largest = int(np.nanargmax(numbers))
    if quantity in (*TIMES, MEDIAN_TIME):
        first = int((~np.isnan(numbers)).argmax())
        raise table.error(first, name, f"has no unit. Name the column {name}_ms or {name}_s")
    if quantity not in (AVAILABILITY, ERROR_RATE, SUCCESS_RATE) or not 0 < numbers[largest] <= 1:
        return 1
    typical = np.nanquantile(numbers, 0.5, method="lower")
    if quantity == AVAILABILITY or (quantity == ERROR_RATE and typical >= _IMPLAUSIBLE_ERRORS):
        problem = (
            f"may be a fraction, as no value is above 1. Name the column {quantity}_ratio if 1 means 100%, "
            f"or else {quantity}_percent"
        )
        raise table.error(largest, name, problem)
    notes.append(
        f"'{name}' has no value above 1, so it is read as fractions: 0.02 is 2%. "
        f"If it holds percentages, name it {quantity}_percent."
    )
    return 100


def _numbers_and_factors(table: Table, column: str, quantity: Quantity) -> tuple[Array, Array]:
    """Each cell's number, and the factor of the unit in the cell, or NaN if it has none."""
    cells = table.text(column, allow_missing=True)
    small = quantity.highest < 1000
    if all(cells) and _PLAIN_NUMBERS.fullmatch("".join(cells)):
        return table.numbers(column, small=small), np.full(len(cells), np.nan)
    number_of, factor_of = {}, {}
    for cell in set(cells):
        number_of[cell], factor_of[cell] = _split_unit(cell, quantity)
    blank = table.missing(column)
    # A stand-in for blanks lets the table read the whole column at once.
    numbers = ["0" if absent else number_of[cell] for cell, absent in zip(cells, blank.tolist(), strict=True)]
    columns = [numbers if original is cells else original for original in table.columns]
    values = np.where(blank, np.nan, replace(table, columns=columns).numbers(column, small=small))
    return values, np.fromiter(map(factor_of.__getitem__, cells), np.float64)


def _split_unit(cell: str, quantity: Quantity) -> tuple[str, float]:
    if cell.lower() in quantity.words:
        return str(quantity.words[cell.lower()]), 1
    match = _NUMBER_AND_UNIT.fullmatch(cell)
    if match and (factor := quantity.units.get(unit_key(match[2]))):
        return match[1], factor
    # The space keeps the table from dropping a percent sign, which makes no sense here.
    return (f"{cell} " if cell.endswith("%") else cell), np.nan
