"""Reading a QoS table, whose rows are services or single measurements, into one row a service."""

import os
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wsap.tables import Table, read_table
from wsap.trust.columns import read_inputs
from wsap.trust.inputs import RESPONSE_TIME, SCALES
from wsap.trust.membership import Array
from wsap_metrics.errors import InputError

_SERVICE_COLUMNS = ("service", "service_name", "name")


@dataclass(frozen=True)
class Measurements:
    """The services in order of appearance. An input is NaN for a service that has no value of it."""

    path: str
    services: list[str]
    lines: list[int]
    """The line on which each service first appears."""
    inputs: dict[str, Array]
    unused_columns: list[str]

    def require(self, names: list[str], reason: str) -> None:
        """Refuses to go on unless every service has these inputs."""
        for name in names:
            if name not in self.inputs:
                raise InputError(f"There are no values of {name}. {reason}", self.path)
            if (absent := np.isnan(self.inputs[name])).any():
                raise self.error(int(absent.argmax()), f"has no value of {name}. {reason}")

    def count_gaps(self) -> dict[str, int]:
        """For each input that some services lack, their number."""
        return {name: count for name, values in self.inputs.items() if (count := int(np.isnan(values).sum()))}

    def error(self, service: int, problem: str) -> InputError:
        return InputError(f"The service '{self.services[service]}' {problem}", self.path, self.lines[service])


def read_measurements(path: str | os.PathLike[str]) -> Measurements:
    table = read_table(path, hints=_SERVICE_COLUMNS)
    return _by_service(table, _number_services(table))


def read_ratings(
    path: str | os.PathLike[str], target: str = "trust", scale: tuple[float, float] = (0, 1)
) -> tuple[Measurements, Array]:
    """The services, each with every input, and their mean ratings, taken from `scale` to 0 to 1."""
    worst, best = scale
    if worst == best or not np.isfinite(scale).all():
        raise InputError("--scale needs two different numbers: the worst rating, then the best.")
    table = read_table(path, hints=_SERVICE_COLUMNS)
    if target not in table:
        message = f"There is no column '{target}' of ratings. Add it, or name another with --target."
        raise InputError(message, path, table.header_line)
    ratings = (table.numbers(target, allow_missing=True) - worst) / (best - worst)
    if (outside := (ratings < 0) | (ratings > 1)).any():
        problem = (
            f"is outside the range {worst:g} to {best:g}. Give the ratings' range with --scale WORST BEST"
        )
        raise table.error(int(outside.argmax()), target, problem)
    service_of_row = _number_services(table)
    measurements = _by_service(table, service_of_row, target)
    ratings = _means(service_of_row, ratings)
    if np.isnan(ratings).any():
        raise measurements.error(int(np.isnan(ratings).argmax()), f"has no rating in the column '{target}'.")
    remedy = "Training needs each input for every service: fill it in, or put # before the column's name."
    measurements.require(list(measurements.inputs), remedy)
    return measurements, ratings


def _service_column(table: Table) -> str:
    return table.first_of(*_SERVICE_COLUMNS) or table.name("service")


def _number_services(table: Table) -> NDArray[np.intp]:
    """Each row's service. Names that differ only in letter case or a final full stop are one service."""
    names = table.text(_service_column(table))
    by_key: dict[str, int] = {}
    numbers = {
        name: by_key.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), len(by_key))
        for name in dict.fromkeys(names)
    }
    return np.fromiter(map(numbers.__getitem__, names), np.intp)


def _by_service(table: Table, service_of_row: NDArray[np.intp], *other_columns: str) -> Measurements:
    names = table.text(_service_column(table))
    columns, unused = read_inputs(table, [_service_column(table), *other_columns])
    inputs = {}
    for name, values in columns.items():
        if np.isnan(values).all():
            continue
        if name == RESPONSE_TIME:
            # The time with the mean grade: slow calls count, as they would not in a median, and yet one
            # time-out cannot swamp the rest, as it would in a mean.
            inputs[name] = SCALES[name].value(_means(service_of_row, SCALES[name].grade(values)))
        else:
            inputs[name] = _means(service_of_row, values)
    first_rows = np.unique(service_of_row, return_index=True)[1].tolist()
    measurements = Measurements(
        str(table.path),
        [names[row] for row in first_rows],
        [table.lines[row] for row in first_rows],
        inputs,
        unused,
    )
    unmeasured = np.ones(len(first_rows), dtype=np.bool_)
    for values in inputs.values():
        unmeasured &= np.isnan(values)
    if unmeasured.any():
        raise measurements.error(
            int(unmeasured.argmax()), "has no value in any column. Add one, or remove it."
        )
    return measurements


def _means(service_of_row: NDArray[np.intp], values: Array) -> Array:
    present = ~np.isnan(values)
    counts = np.bincount(service_of_row, present)
    return np.bincount(service_of_row, np.where(present, values, 0)) / np.where(counts, counts, np.nan)
