"""What a study learns from: labelled contracts, or a table of the user's own features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsap.learning.catalogue import columns_of
from wsap.learning.dataset import load_dataset
from wsap.study.columns import find_copies, read_classes, read_features
from wsap.study.experiment import Experiment, Integers
from wsap.tables import Table, column_key, read_table
from wsap_metrics.aggregates import AGGREGATIONS, COLUMNS
from wsap_metrics.errors import InputError
from wsap_metrics.features import FEATURES
from wsap_rules.antipatterns import ANTIPATTERNS

_ANTIPATTERN_COLUMNS = {
    column_key(name): label
    for label, antipattern in ANTIPATTERNS.items()
    for name in (label, antipattern.rule.name)
}
_USUAL_TARGETS = ("class", "label", "target", "y")
_MAX_CLASSES = 20


@dataclass(frozen=True)
class DataSource:
    """A file, and what the user asked to take from it."""

    path: Path
    targets: Sequence[str] = ()
    ignore: Sequence[str] = ()
    group_by: str | None = None
    interface: bool = False


class Omissions(NamedTuple):
    # What a study leaves out as a matter of course, such as a column of free text.
    notes: Sequence[str] = ()
    # What the user asked for and does not get, each with the reason.
    contracts: Sequence[str] = ()
    targets: Sequence[str] = ()
    # How many are left out, for whatever reason.
    rows: int = 0
    labels: int = 0

    @property
    def errors(self) -> list[str]:
        return [*(f"{reason} The row is left out." for reason in self.contracts), *self.targets]


def load_experiment(
    source: DataSource, seed: int, repeats: int, jobs: int | None = None
) -> tuple[Experiment, Omissions]:
    """The experiment, with only the labels that can be scored, and what was left out of it."""
    grouping = [source.group_by] if source.group_by else []
    table = read_table(source.path, [*source.targets, *source.ignore, *grouping])
    notes: list[str] = []
    unread: list[str] = []
    present = [table.name(name) for name in _ANTIPATTERN_COLUMNS if name in table]
    targets = list(source.targets) or present or [_likely_target(table, notes)]
    labels = {name: y for target in targets for name, y in _binary_labels(table, target).items()}

    if _lists_contracts(table, [*targets, *present]):
        dataset = load_dataset(source.path, jobs)
        columns: Sequence[str] = FEATURES if source.interface else COLUMNS
        rows, features = dataset.rows, dataset.columns(list(columns))
        unread = dataset.left_out
    elif source.interface:
        raise InputError("--interface needs a table of contracts, with a 'path' column.", table.path)
    else:
        found = read_features(table, [*targets, *present, *source.ignore, *grouping], categories=False)
        notes += found.notes
        rows = np.flatnonzero(~find_copies(found.matrix, np.column_stack([*labels.values()]), notes)).tolist()
        columns, features = found.names, found.matrix[rows]

    rows_left_out = len(next(iter(labels.values()))) - len(rows)
    labels = {label: y[rows] for label, y in labels.items()}
    groups = None
    if source.group_by:
        _, groups = np.unique([cell.casefold() for cell in table.text(source.group_by)], return_inverse=True)
        groups = groups[rows]
    everything = Experiment(columns, features, labels, groups, seed, repeats)
    obstacles = {label: reason for label in labels if (reason := everything.obstacle(label))}
    reasons = [f"{label} cannot be scored: {reason}." for label, reason in obstacles.items()]
    if len(obstacles) == len(labels):
        raise InputError(" ".join(reasons), table.path)
    scored = {label: y for label, y in labels.items() if label not in obstacles}
    notes, refused = (notes, reasons) if source.targets else (notes + reasons, [])
    return replace(everything, labels=scored), Omissions(
        notes, unread, refused, rows_left_out, len(obstacles)
    )


def _likely_target(table: Table, notes: list[str]) -> str:
    target = table.first_of(*_USUAL_TARGETS) or table.header[-1]
    classes = set(table.text(target, allow_missing=True))
    if target in classes and re.fullmatch(r"[-+.,\d]+", table.header[0]):
        raise InputError(
            "The table has no header. Add a row that names its columns.", table.path, table.header_line
        )
    if len(classes) > _MAX_CLASSES:
        raise InputError("It is not clear which column holds the labels. Name it with --target.", table.path)
    notes.append(f"The label is taken from column '{target}'. Name another with --target.")
    return target


def _binary_labels(table: Table, target: str) -> dict[str, Integers]:
    """A yes or no column is one label. Of two classes the rarer is positive; more give a label each."""
    if antipattern := _ANTIPATTERN_COLUMNS.get(column_key(target)):
        return {antipattern: table.flags(target).astype(np.intp)}
    name = table.name(target)
    if table.as_flags(target) is not None and not table.missing(target).any():
        return {name: table.flags(target).astype(np.intp)}
    classes, codes = read_classes(table, target)
    if codes.min() < 0:
        raise table.error(int(codes.argmin()), target, "needs to be a class")
    positives = [int(np.bincount(codes).argmin())] if len(classes) == 2 else range(len(classes))
    return {f"{name}={classes[code]}": (codes == code).astype(np.intp) for code in positives}


def _lists_contracts(table: Table, labels: Sequence[str]) -> bool:
    """A table of features may have paths too: from `wsap metrics`, or to files that are not here."""
    if "path" not in table or any(columns_of(name, table.header) for name in AGGREGATIONS):
        return False
    others = set(table.header).difference(map(table.name, labels))
    return any(path.is_file() for path in table.paths("path")) or not any(map(table.is_numeric, others))
