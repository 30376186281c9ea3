"""The 16 ways to sum up a class metric over a service. docs/metrics.md gives the formulas."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from math import fsum, inf, log, sqrt
from operator import attrgetter

from wsap_metrics.ck import METRICS, ClassMetrics


class Sample:
    """Non-negative values. Each aggregation is computed when it is asked for."""

    def __init__(self, values: Iterable[float], *, epsilon: float = 0.5, alpha: float = 0.5) -> None:
        if not (0 <= epsilon < 1 and alpha > 0):
            raise ValueError("Values may be zero, so epsilon must be in [0, 1) and alpha above 0.")
        values = list(values)
        # Thousands of classes have few distinct values.
        counts = Counter(values)
        self._distinct = sorted(counts)
        self._count = len(values)
        self._epsilon = epsilon
        self._alpha = alpha
        self._total = fsum(values)
        if not self._total < inf or (values and self._distinct[0] < 0):
            raise ValueError("Only finite values that are not negative can be aggregated.")
        self._varies = len(counts) > 1
        # Each value over the mean, and how often it occurs. Ratios neither overflow nor underflow.
        total = self._total or 1.0
        self._ratios = [(value / total * self._count, counts[value]) for value in self._distinct]
        self._spread = sqrt(self._moment(2)) if self._varies else 0.0

    def aggregate(self, aggregation: str) -> float:
        if aggregation in _OF_ANY_VALUES:
            return float(_OF_ANY_VALUES[aggregation](self)) if self._count else 0.0
        formula = _OF_UNEQUAL_VALUES[aggregation]
        return formula(self) if self._varies else 0.0

    def _mean(self) -> float:
        return self._total / self._count if self._varies else self._distinct[0]

    def _quantile(self, share: float) -> float:
        rank, fraction = divmod(share * (self._count - 1), 1)
        ends = list(accumulate(times for _, times in self._ratios))
        low = self._distinct[bisect_right(ends, rank)]
        return low + fraction * (self._distinct[bisect_right(ends, rank + 1)] - low) if fraction else low

    def _moment(self, order: int) -> float:
        return fsum([(ratio - 1) ** order * times for ratio, times in self._ratios]) / self._count

    def _std(self) -> float:
        return self._mean() * self._spread

    def _standardised_moment(self, order: int) -> float:
        return self._moment(order) / self._spread**order if self._spread else 0.0

    def _mean_power(self, exponent: float) -> float:
        return fsum([ratio**exponent * times for ratio, times in self._ratios]) / self._count

    def _gini(self) -> float:
        terms, below = [], 0
        for ratio, times in self._ratios:
            above = self._count - below - times
            terms.append(ratio * (times * (below - above)))
            below += times
        return max(0.0, fsum(terms) / self._count**2)

    def _hoover(self) -> float:
        return fsum([abs(ratio - 1) * times for ratio, times in self._ratios]) / (2 * self._count)

    def _theil(self) -> float:
        terms = [ratio * log(ratio) * times for ratio, times in self._ratios if ratio]
        return max(0.0, fsum(terms) / self._count)

    def _atkinson(self) -> float:
        exponent = 1 - self._epsilon
        return max(0.0, 1 - float(self._mean_power(exponent) ** (1 / exponent)))

    def _generalised_entropy(self) -> float:
        if self._alpha == 1:
            return self._theil()
        return max(0.0, (self._mean_power(self._alpha) - 1) / (self._alpha * (self._alpha - 1)))

    def _shannon(self) -> float:
        return max(0.0, log(self._count) - self.aggregate("theil")) if self._total else 0.0


_OF_ANY_VALUES: dict[str, Callable[[Sample], float]] = {
    "min": lambda sample: sample._distinct[0],
    "max": lambda sample: sample._distinct[-1],
    "mean": Sample._mean,
    "q1": lambda sample: sample._quantile(0.25),
    "median": lambda sample: sample._quantile(0.5),
    "q3": lambda sample: sample._quantile(0.75),
    "shannon": Sample._shannon,
}
_OF_UNEQUAL_VALUES: dict[str, Callable[[Sample], float]] = {
    "variance": lambda sample: sample._std() ** 2,
    "std": Sample._std,
    "skewness": lambda sample: sample._standardised_moment(3),
    "kurtosis": lambda sample: sample._standardised_moment(4) - 3,
    "gini": Sample._gini,
    "hoover": Sample._hoover,
    "theil": Sample._theil,
    "atkinson": Sample._atkinson,
    "entropy": Sample._generalised_entropy,
}

AGGREGATIONS = (
    "min", "max", "mean", "q1", "median", "q3", "variance", "std", "skewness", "kurtosis",
    "gini", "hoover", "theil", "atkinson", "entropy", "shannon",
)  # fmt: skip
_PARTS = {
    f"{metric}_{aggregation}": (metric, aggregation) for metric in METRICS for aggregation in AGGREGATIONS
}
COLUMNS = tuple(_PARTS)


def aggregate_classes(
    classes: Sequence[ClassMetrics], columns: Iterable[str] | None = None
) -> dict[str, float]:
    """A service's `COLUMNS`, such as "wmc_gini", or only those that are named. No classes give zeros."""
    values = {metric: map(attrgetter(metric), classes) for metric in METRICS}
    return aggregate_metrics(values, COLUMNS if columns is None else columns)


def aggregate_metrics(values: Mapping[str, Iterable[float]], columns: Iterable[str]) -> dict[str, float]:
    """The named columns, given each metric's values."""
    samples: dict[str, Sample] = {}
    aggregates = {}
    for column in columns:
        metric, aggregation = parts_of(column)
        if metric not in samples:
            samples[metric] = Sample(values[metric])
        aggregates[column] = samples[metric].aggregate(aggregation)
    return aggregates


def parts_of(column: str) -> tuple[str, str]:
    """Its metric and its aggregation."""
    if column not in _PARTS:
        raise ValueError(f"{column!r} is not an aggregate of a class metric.")
    return _PARTS[column]
