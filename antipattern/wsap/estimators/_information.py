"""Selectors that measure, on binned columns, how much a column tells about the class."""

import heapq
from functools import cache
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from wsap.estimators._base import Floats, Integers, Mask, Selector, class_correlation, mask_of
from wsap.estimators._discretizer import MDLDiscretizer, counts_by_value, entropy

_ONE_RULE_BIN_SIZE = 6


class RankingSelector(Selector):
    """Keeps the k best columns, each judged alone. Ties go by information gain, then by correlation.

    Parameters
    ----------
    criterion : "information_gain", "gain_ratio" or "one_rule"
        Bits gained about the class, over `MDLDiscretizer`'s bins; the same, divided by the column's own
        entropy; or the accuracy of Holte's rule on that one column (1993).
    k : int or None
        None is floor(log2(columns)), and at least 1.

    Attributes
    ----------
    scores_ : (columns,)
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "criterion": [StrOptions({"information_gain", "gain_ratio", "one_rule"})],
        "k": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(self, criterion: str = "information_gain", *, k: int | None = None) -> None:
        self.criterion = criterion
        self.k = k

    def _select(self, X: Floats, y: Integers) -> Mask:
        bins = np.asarray(MDLDiscretizer().fit_transform(X, y))
        gains = _shared_bits(bins, y)
        if self.criterion == "one_rule":
            self.scores_ = np.array([_one_rule_accuracy(column, y) for column in X.T])
        elif self.criterion == "gain_ratio":
            self.scores_ = _ratio(gains, _bits(bins))
        else:
            self.scores_ = gains
        k = self.k or max(1, int(np.log2(X.shape[1])))
        return mask_of(np.lexsort((-class_correlation(X, y), -gains, -self.scores_))[:k], X.shape[1])


class CFSSelector(Selector):
    """Hall's correlation-based selection (1999): columns tied to the class, but not to each other.

    If no column can be cut into telling bins, it keeps the one that correlates most with the class.

    Parameters
    ----------
    patience : int
        The best-first search stops after this many steps that find no better subset.

    Attributes
    ----------
    merit_ : float, Hall's merit of the subset, by symmetrical uncertainty
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "patience": [Interval(Integral, 1, None, closed="left")]
    }

    def __init__(self, *, patience: int = 5) -> None:
        self.patience = patience

    def _select(self, X: Floats, y: Integers) -> Mask:
        bins = np.asarray(MDLDiscretizer().fit_transform(X, y))
        bits = _bits(bins)

        def uncertainty(other: Integers) -> Floats:
            return _ratio(2 * _shared_bits(bins, other), bits + _bits(other[:, None]))

        relevance = uncertainty(y)
        redundancy = cache(lambda column: uncertainty(bins[:, column]))
        candidates = set(np.flatnonzero(relevance > 0).tolist())
        best: tuple[int, ...] = ()
        queue, seen = [(0.0, best)], {best}
        self.merit_, stale = 0.0, 0
        while queue and stale < self.patience:
            _, subset = heapq.heappop(queue)
            members = list(subset)
            overlap = sum(map(redundancy, subset), np.zeros(len(bits)))
            # The merit of the subset with each further column. `overlap` counts every member with itself too.
            merits = (relevance[members].sum() + relevance) / np.sqrt(
                overlap[members].sum() + 2 * overlap + 1
            )
            stale += 1
            for column in sorted(candidates.difference(subset)):
                larger = tuple(sorted((*subset, column)))
                if larger not in seen:
                    seen.add(larger)
                    heapq.heappush(queue, (-merits[column], larger))
                    if merits[column] > self.merit_ + 1e-9:
                        best, self.merit_, stale = larger, float(merits[column]), 0
        return mask_of(best or class_correlation(X, y).argmax(), X.shape[1])


def _bits(bins: Integers) -> Floats:
    """The entropy of each column of bin numbers."""
    size = bins.max() + 1
    counts = np.bincount((bins + size * np.arange(bins.shape[1])).ravel(), minlength=size * bins.shape[1])
    return entropy(counts.reshape(-1, size))


def _shared_bits(bins: Integers, other: Integers) -> Floats:
    """The mutual information of each column with `other`, rounded so that equal amounts tie."""
    joint = bins * (other.max() + 1) + other[:, None]
    return np.round(_bits(bins) + _bits(other[:, None]) - _bits(joint), 12)


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.inf)


def _one_rule_accuracy(column: Floats, y: Integers) -> float:
    """A bin closes once a class has enough rows in it and the next value is not all of that class."""
    _, counts = counts_by_value(column, y)
    correct, in_bin = 0, [0] * counts.shape[1]
    for at_value in counts.tolist():
        most = max(in_bin)
        if most >= _ONE_RULE_BIN_SIZE and at_value[in_bin.index(most)] < sum(at_value):
            correct, in_bin = correct + most, at_value
        else:
            in_bin = [before + added for before, added in zip(in_bin, at_value, strict=True)]
    return (correct + max(in_bin)) / len(y)
