"""The little that clustering needs of a sparse matrix. Loading SciPy's would double a small audit's time."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from wsap.fuzzy.cmeans import TINY, Matrix

Key = TypeVar("Key")
Indices = NDArray[np.intp]
# A product handles this many entries at a time, which keeps its work in the processor's cache.
_BATCH = 2048


class MatrixShape(NamedTuple):
    rows: int
    columns: int


class Sparse:
    """The entries of a matrix that are not zero. Those in one place add up."""

    def __init__(self, rows: Indices, columns: Indices, values: Matrix, shape: tuple[int, int]) -> None:
        order = np.argsort(rows, kind="stable")
        self.rows, self.columns, self.values = rows[order], columns[order], values[order]
        self.shape = MatrixShape(*shape)

    @cached_property
    def transposed(self) -> "Sparse":
        return Sparse(self.columns, self.rows, self.values, (self.shape.columns, self.shape.rows))

    def __matmul__(self, dense: Matrix) -> Matrix:
        product = np.zeros((self.shape.rows, dense.shape[1]))
        for start in range(0, len(self.values), _BATCH):
            batch = slice(start, start + _BATCH)
            rows = self.rows[batch]
            firsts = np.flatnonzero(np.diff(rows, prepend=-1))
            product[rows[firsts]] += np.add.reduceat(
                self.values[batch, None] * dense[self.columns[batch]], firsts
            )
        return product

    def row(self, row: int) -> tuple[Indices, Matrix]:
        """The columns and values of a row's entries."""
        entries = slice(*np.searchsorted(self.rows, [row, row + 1]))
        return self.columns[entries], self.values[entries]

    def column_counts(self) -> Indices:
        return np.bincount(self.columns, minlength=self.shape.columns)

    def scaled(self, factors: Matrix | float) -> "Sparse":
        """With each entry times its factor."""
        return Sparse(self.rows, self.columns, self.values * factors, self.shape)

    def unit_rows(self) -> "Sparse":
        lengths = np.sqrt(np.bincount(self.rows, self.values**2))
        return self.scaled(1 / np.maximum(lengths, TINY)[self.rows])

    def shared_columns(self) -> "Sparse":
        """Without the columns that only one row uses. They add to no product of two rows, and most are such."""
        is_shared = self.column_counts() > 1
        kept = is_shared[self.columns]
        columns = (np.cumsum(is_shared) - 1)[self.columns[kept]]
        return Sparse(self.rows[kept], columns, self.values[kept], (self.shape.rows, int(is_shared.sum())))


def from_rows(rows: Sequence[Mapping[Key, float]], keys: Sequence[Key]) -> Sparse:
    """A column for each of `keys`. The rows' other keys are left out."""
    column_of = {key: column for column, key in enumerate(keys)}
    row_numbers = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    columns = np.fromiter(map(column_of.get, chain(*rows), repeat(-1)), np.intp)
    values = np.fromiter(chain(*(row.values() for row in rows)), np.float64)
    kept = columns >= 0
    return Sparse(row_numbers[kept], columns[kept], values[kept], (len(rows), len(keys)))


def side_by_side(blocks: Sequence[Sparse]) -> Sparse:
    starts = np.cumsum([0, *(block.shape.columns for block in blocks)])
    return Sparse(
        np.concatenate([block.rows for block in blocks]),
        np.concatenate([block.columns + start for block, start in zip(blocks, starts[:-1], strict=True)]),
        np.concatenate([block.values for block in blocks]),
        (blocks[0].shape.rows, int(starts[-1])),
    )
