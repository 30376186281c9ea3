"""A labelled set of services, measured."""

import os
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsap.config.settings import Settings
from wsap.learning.grades import TOP_GRADE, Grades, read_grades
from wsap.learning.outlines import Outline, outline_of
from wsap.parallel import Crashed, run_tasks
from wsap.tables import Table, read_table
from wsap.workspace import Workspace
from wsap_metrics.errors import InputError
from wsap_metrics.features import FEATURES, measure_features
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import Access, Reader, Store
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.verdict import Symptoms

# With fewer, one owner's namespace is probably on every contract of an estate, whichever team wrote it.
_FEWEST_OWNERS = 10


class Dataset(NamedTuple):
    table: Table
    # The rows of the table whose contracts could be read. Everything below has one entry for each.
    rows: list[int]
    # One column for each of `wsap_metrics.features.FEATURES`.
    values: NDArray[np.float64]
    grades: dict[str, Grades]
    symptoms: dict[str, list[Symptoms]]
    # Why each of the other rows is left out.
    left_out: list[str]
    # What clear cases are planted from.
    outlines: list[Outline]
    # A number for each publisher, whose services stay in one fold, and the column or "namespace" that told them.
    publishers: NDArray[np.intp] | None
    grouped_by: str | None

    @property
    def is_graded(self) -> bool:
        """Whether it says more than 1 or 0."""
        return any((grades % TOP_GRADE).any() for grades in self.grades.values())

    def columns(self, names: list[str] | tuple[str, ...]) -> NDArray[np.float64]:
        return self.values[:, [FEATURES.index(name) for name in names]]

    def text(self, column: str) -> list[str]:
        cells = self.table.text(column)
        return [cells[row] for row in self.rows]


class _ServiceToMeasure(NamedTuple):
    path: str
    access: Access
    settings: Settings


class _MeasuredService(NamedTuple):
    values: list[float]
    symptoms: dict[str, Symptoms]
    outline: Outline


def load_dataset(
    labels: str | os.PathLike[str], jobs: int | None = None, group_by: str | None = None
) -> Dataset:
    """Measure each contract in a CSV that has `path` and any of the columns GOWS, FGWS, DWS, CWS and AWS."""
    table = read_table(labels, expect=("path", group_by) if group_by else ("path",))
    grades = read_grades(table)
    column = group_by or table.first_of("publisher", "provider")
    named = table.text(column, allow_missing=not group_by) if column else []
    paths = [os.fspath(path) for path in table.paths("path")]
    _refuse_repeats(table, paths)
    # Each contract is read and judged under its own configuration, as a scan would.
    workspace = Workspace()
    services = [
        _ServiceToMeasure(path, workspace.reader(path).access, workspace.settings(path)) for path in paths
    ]
    results = list(run_tasks(partial(_measure, workspace.store), services, jobs=jobs, label="Measuring"))
    left_out = [result.reason for result in results if isinstance(result, Crashed)]
    measured = {row: result for row, result in enumerate(results) if not isinstance(result, Crashed)}
    if not measured:
        raise InputError(f"None of the contracts could be read. The first: {left_out[0]}", table.path)
    rows, outlines = list(measured), [service.outline for service in measured.values()]
    publishers = [named[row] for row in rows] if column else [outline.owner for outline in outlines]
    grouped_by = column or ("namespace" if len(set(publishers)) >= _FEWEST_OWNERS else None)
    return Dataset(
        table,
        rows,
        np.array([service.values for service in measured.values()]),
        {label: own[rows] for label, own in grades.items()},
        {label: [service.symptoms[label] for service in measured.values()] for label in grades},
        left_out,
        outlines,
        _numbered(publishers) if grouped_by else None,
        grouped_by,
    )


def _numbered(publishers: list[str]) -> NDArray[np.intp]:
    """A service whose publisher is not known has a number to itself."""
    first_rows: dict[str, int] = {}
    return np.array(
        [first_rows.setdefault(name.casefold(), row) if name else row for row, name in enumerate(publishers)]
    )


def _refuse_repeats(table: Table, paths: list[str]) -> None:
    """A service that is listed twice would be tested on itself."""
    first_rows: dict[str, int] = {}
    for row, path in enumerate(paths):
        if (first := first_rows.setdefault(os.path.realpath(path), row)) != row:
            raise table.error(row, "path", f"is already on line {table.lines[first]}; keep one of the rows")


def _measure(store: Store, service: _ServiceToMeasure) -> _MeasuredService:
    path, access, settings = service
    contract = Reader(store, access).read(path)
    if not contract.complete:
        raise InputError("An import is missing, so its measures would be wrong. `wsap scan` names it.", path)
    interface = Interface(contract, settings.vocabulary)
    symptoms = {
        label: antipattern.symptoms(interface, settings.options_of(antipattern.rule))
        for label, antipattern in ANTIPATTERNS.items()
    }
    return _MeasuredService(list(measure_features(interface).values()), symptoms, outline_of(interface))
