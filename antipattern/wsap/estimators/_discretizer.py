"""Cutting columns into the bins that tell most about the class."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from wsap.estimators._base import Floats, Integers, validate_classes


def entropy(counts: Floats | Integers) -> Floats:
    """The entropy in bits of the counts along the last axis."""
    bits: Floats = entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / np.log(2)
    return bits


def counts_by_value(column: Floats, y: Integers) -> tuple[Floats, Integers]:
    """The column's distinct values in order, and how many rows of each class have each."""
    values, positions = np.unique(column, return_inverse=True)
    counts = np.zeros((len(values), y.max() + 1), dtype=np.intp)
    np.add.at(counts, (positions, y), 1)
    return values, counts


class MDLDiscretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replaces values by bin numbers, with the minimum description length bins of Fayyad and Irani (1993).

    Attributes
    ----------
    cuts_ : for each column, its cut points in order. A column that says nothing of the class has none.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {}

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, _, codes = validate_classes(self, X, y)
        self.cuts_ = [np.array(_cuts(*counts_by_value(column, codes))) for column in rows.T]
        return self

    def transform(self, X: ArrayLike) -> Integers:
        check_is_fitted(self)
        columns = validate_data(self, X, dtype=np.float64, reset=False).T
        return np.column_stack(list(map(np.searchsorted, self.cuts_, columns)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags


def _cuts(values: Floats, counts: Integers) -> list[float]:
    if len(values) < 2:
        return []
    total = counts.sum(axis=0)
    size = total.sum()
    below = counts.cumsum(axis=0)[:-1]
    above = total - below
    remaining = (below.sum(axis=1) * entropy(below) + above.sum(axis=1) * entropy(above)) / size
    best = remaining.argmin()

    parts = np.array([total, below[best], above[best]])
    classes, bits = np.count_nonzero(parts, axis=1), entropy(parts)
    cost = np.log2(size - 1) + np.log2(3.0 ** classes[0] - 2) - (classes * bits) @ [1, -1, -1]
    if bits[0] - remaining[best] <= cost / size:
        return []
    split = best + 1
    middle = (values[best] + values[split]) / 2
    # Between neighbouring floats, the middle may round up to the value that belongs above the cut.
    cut = middle if middle < values[split] else values[best]
    return [*_cuts(values[:split], counts[:split]), cut, *_cuts(values[split:], counts[split:])]
