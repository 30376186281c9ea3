"""Comparing the levels of one factor. Each combination of a label and the other two factors is a block."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from wsap.study.experiment import Floats
from wsap.study.results import CELL_COLUMNS, scores_by

SIGNIFICANCE = 0.05
_EXACT_UP_TO = 50


@dataclass(frozen=True)
class FactorLevel:
    name: str
    mean_rank: float
    mean: float
    quartiles: tuple[float, ...]
    """The least score, the three quartiles and the greatest."""


@dataclass(frozen=True)
class Pair:
    """`first` has the better mean rank. `lead` is +1, 0 or -1 as the signed ranks favour it or not."""

    first: str
    second: str
    difference: float
    lead: int
    p: float
    holm_p: float
    identical: bool

    @property
    def verdict(self) -> Literal["same", "unclear", "worse", "better"]:
        """How `second` stands to `first`."""
        if self.identical:
            return "same"
        if self.holm_p >= SIGNIFICANCE:
            return "unclear"
        return "worse" if self.lead > 0 else "better"


@dataclass(frozen=True)
class FactorComparison:
    factor: str
    metric: str
    blocks: int
    levels: list[FactorLevel]
    """Best first."""
    pairs: list[Pair]
    friedman_p: float | None
    failures: dict[str, int]
    """For each level that has no score where another has one, in how many cells."""

    @property
    def blocks_needed(self) -> int:
        """With n blocks the least p is 2 / 2**n, and Holm's correction multiplies it by the number of pairs."""
        return math.floor(math.log2(2 * max(1, len(self.pairs)) / SIGNIFICANCE)) + 1

    @property
    def is_testable(self) -> bool:
        return self.blocks >= self.blocks_needed

    @property
    def contenders(self) -> list[str]:
        """The level with the best mean rank, and those that are not shown to be worse."""
        best = self.levels[0].name
        return [best, *(pair.second for pair in self.pairs if pair.first == best and pair.verdict != "worse")]


def compare(results: pd.DataFrame, factor: str, metric: str) -> FactorComparison | None:
    """From the blocks in which every level has a score. None if there is no such block."""
    blocks = scores_by(results, factor, metric).dropna(axis="columns", how="all").dropna()
    if blocks.empty:
        return None
    names, scores = list(blocks.columns), blocks.to_numpy()

    ranks = stats.rankdata(-scores, axis=1).mean(axis=0)
    order = np.lexsort((-scores.mean(axis=0), ranks))
    levels = [
        FactorLevel(
            names[i], ranks[i], scores[:, i].mean(), tuple(np.percentile(scores[:, i], [0, 25, 50, 75, 100]))
        )
        for i in order
    ]
    # Rounding lets equal differences tie.
    differences = {(i, j): np.round(scores[:, i] - scores[:, j], 9) for i, j in combinations(order, 2)}
    tests = [signed_rank_test(values) for values in differences.values()]
    adjusted = holm([p for _, p in tests])
    pairs = [
        Pair(names[i], names[j], values.mean(), lead, p, holm_p, identical=not values.any())
        for ((i, j), values), (lead, p), holm_p in zip(differences.items(), tests, adjusted, strict=True)
    ]
    has_friedman = len(names) > 2 and len(scores) > 1 and np.ptp(scores, axis=1).any()
    friedman_p = float(stats.friedmanchisquare(*scores.T).pvalue) if has_friedman else None
    return FactorComparison(
        factor, metric, len(scores), levels, pairs, friedman_p, _failures(results, factor)
    )


def _failures(results: pd.DataFrame, factor: str) -> dict[str, int]:
    """A block in which every level fails is the fault of another factor."""
    block = [name for name in CELL_COLUMNS if name != factor]
    failed = results["auc"].isna() & (results.groupby(block)["auc"].transform("count") > 0)
    return dict(results.loc[failed, factor].value_counts(sort=False))


def signed_rank_test(differences: Floats) -> tuple[int, float]:
    """Which way Wilcoxon's test leans, and its two-sided p. Differences of zero do not count."""
    nonzero = differences[differences != 0]
    if not len(nonzero):
        return 0, 1.0
    lean = np.sign(np.sign(nonzero) @ stats.rankdata(np.abs(nonzero)))
    # With ties SciPy would otherwise permute, which takes minutes for the 630 pairs of classifiers.
    method = "exact" if len(nonzero) <= _EXACT_UP_TO else "asymptotic"
    return int(lean), float(stats.wilcoxon(nonzero, method=method).pvalue)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down adjustment for testing many pairs."""
    p = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted
