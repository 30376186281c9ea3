"""Selectors that judge columns by simple statistics."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from scipy.stats import kruskal, mannwhitneyu
from sklearn.preprocessing import StandardScaler
from sklearn.utils._param_validation import Interval

from wsap.estimators._base import Floats, Integers, Mask, Selector, class_correlation, mask_of


class ColumnSelector(Selector):
    """Keeps the columns at the given positions, or all of them."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {"columns": ["array-like", None]}

    def __init__(self, columns: Sequence[int] | None = None) -> None:
        self.columns = columns

    def _select(self, X: Floats, y: Integers) -> Mask:
        positions = np.arange(X.shape[1])
        return mask_of(positions if self.columns is None else positions[list(self.columns)], X.shape[1])


class SIGFSelector(Selector):
    """Keeps the columns that differ significantly between the classes, or else the one that differs most.

    The test is the two-sided Wilcoxon rank-sum test, and Kruskal-Wallis for more than two classes.

    Parameters
    ----------
    alpha : float
        The level of each column's test, which is also the share of useless columns that pass.
    max_features : int or None
        If more columns pass, only this many are kept: those that differ most.

    Attributes
    ----------
    pvalues_ : (columns,), 1 for a constant column
    support_ : (columns,), true for those kept
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "alpha": [Interval(Real, 0, 1, closed="right")],
        "max_features": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(self, *, alpha: float = 0.05, max_features: int | None = None) -> None:
        self.alpha = alpha
        self.max_features = max_features

    def _select(self, X: Floats, y: Integers) -> Mask:
        varying = np.ptp(X, axis=0) > 0
        self.pvalues_ = np.ones(X.shape[1])
        if varying.any():
            groups = [X[y == code][:, varying] for code in np.unique(y)]
            test = mannwhitneyu(*groups, method="asymptotic") if len(groups) == 2 else kruskal(*groups)
            self.pvalues_[varying] = test.pvalue
        passed = max(1, np.count_nonzero(self.pvalues_ < self.alpha))
        return mask_of(self.pvalues_.argsort(kind="stable")[:passed][: self.max_features], X.shape[1])


class CorrelationSelector(Selector):
    """Of columns that correlate with each other, keeps the one that correlates most with the class.

    Parameters
    ----------
    threshold : float
        No two kept columns have an absolute Pearson correlation this high.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"threshold": [Interval(Real, 0, 1, closed="right")]}

    def __init__(self, *, threshold: float = 0.7) -> None:
        self.threshold = threshold

    def _select(self, X: Floats, y: Integers) -> Mask:
        standard = np.asarray(StandardScaler().fit_transform(X))
        relevance = class_correlation(X, y)
        kept, others = np.split(np.argsort(-relevance, kind="stable"), [1])
        for column in others[relevance[others] >= 0]:
            if (np.abs(standard[:, column] @ standard[:, kept]) / len(y) < self.threshold).all():
                kept = np.append(kept, column)
        return mask_of(kept, X.shape[1])
