"""How plainly a service has an anti-pattern, from 0 to 4. A label of 1 is the top grade."""

import numpy as np
from numpy.typing import NDArray

from wsap.tables import Table
from wsap_metrics.errors import InputError
from wsap_rules.antipatterns import ANTIPATTERNS

Grades = NDArray[np.intp]

ARGUABLE, CLEAR, TOP_GRADE = 2, 3, 4


def read_grades(table: Table) -> dict[str, Grades]:
    """By label, from a column such as `GOWS_grade` or else `GOWS`. A rule's name may stand for its label."""
    graded, plain = {}, {}
    for label, antipattern in ANTIPATTERNS.items():
        names = (label, antipattern.rule.name)
        if column := table.first_of(*(f"{name}_grade" for name in names)):
            graded[label] = _grades(table, column)
        elif column := table.first_of(*names):
            plain[label] = column
    if not graded and not plain:
        message = (
            f"There is no label column. Add any of {', '.join(ANTIPATTERNS)}, holding 1 or 0, "
            f"or a grade from 0 to {TOP_GRADE}."
        )
        raise InputError(message, table.path, table.header_line)
    numeric = [column for column in plain.values() if table.is_numeric(column)]
    # Beside a column of grades, one whose highest number is 1 holds grades too.
    holds_grades = any(table.as_flags(column) is None for column in numeric)
    for label, column in plain.items():
        is_graded = holds_grades and column in numeric
        graded[label] = _grades(table, column) if is_graded else table.flags(column) * TOP_GRADE
    return {label: graded[label] for label in ANTIPATTERNS if label in graded}


def _grades(table: Table, column: str) -> Grades:
    numbers = table.numbers(column, small=True)
    if (invalid := ~np.isin(numbers, range(TOP_GRADE + 1))).any():
        raise table.error(int(invalid.argmax()), column, f"needs to be a whole number from 0 to {TOP_GRADE}")
    return numbers.astype(np.intp)
