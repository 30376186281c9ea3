"""Cross-validating cells so that they share work: one fit a fold for each selector, and for each sampler."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.impute import SimpleImputer
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    f1_score,
    pairwise_distances_argmin,
    roc_auc_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from wsap import __version__
from wsap.learning.catalogue import CLASSIFIERS, SAMPLERS, SELECTORS
from wsap.learning.folds import stratified_folds

METRICS = {"auc": "AUC", "ap": "Average precision", "f1": "F1", "accuracy": "Accuracy"}
FOLDS = 5

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Cell(NamedTuple):
    label: str
    selector: str
    sampler: str
    classifier: str
    leaky: bool = False
    """Whether selection and sampling come before the split, as in the paper."""


@dataclass(frozen=True)
class CellOutcome:
    """A cell that could not be scored has no scores, and its note says why."""

    scores: dict[str, float] = field(default_factory=dict)
    columns: float | None = None
    note: str = ""


class _Fold(NamedTuple):
    train: Floats
    train_labels: Integers
    test: Floats
    test_labels: Integers
    fallback: str | None


@dataclass(frozen=True)
class Experiment:
    """The data, and everything else on which a cell's outcome depends."""

    columns: Sequence[str]
    features: Floats
    labels: dict[str, Integers]
    groups: Integers | None = None
    seed: int = 0
    repeats: int = 3

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)

    def fingerprint(self, label: str) -> str:
        releases = [__version__, *map(version, ("scikit-learn", "imbalanced-learn"))]
        digest = hashlib.sha256(repr((list(self.columns), self.seeds, releases)).encode())
        for array in (self.features, self.labels[label], self.groups):
            digest.update(b"" if array is None else array.tobytes())
        return digest.hexdigest()[:16]

    def splits(self, label: str, seed: int) -> list[tuple[Integers, Integers]]:
        return _splits(self.labels[label], self.groups, seed)

    def obstacle(self, label: str) -> str | None:
        """Why the label cannot be cross-validated, if it cannot."""
        y = self.labels[label]
        if min(y.sum(), len(y) - y.sum()) < 2:
            return f"it needs two rows of each class, and {y.sum()} of {len(y)} are positive"
        if self.groups is not None and any(len(set(self.groups[y == value])) < 2 for value in (0, 1)):
            return "all the rows of one class are in one group"
        if any(np.ptp(y[train]) == 0 for seed in self.seeds for train, _ in self.splits(label, seed)):
            return "a training fold has only one class"
        return None

    def fit_selectors(self, cell: Cell) -> list[list[Any]]:
        """For each repeat and fold, the fitted steps before the sampler. The leaky order has one a repeat."""
        y = self.labels[cell.label]

        def fit(rows: Integers, seed: int) -> Any:
            fill = SimpleImputer(strategy="median", keep_empty_features=True) if gaps else "passthrough"
            steps = make_pipeline(fill, SELECTORS[cell.selector](seed, self.columns), MinMaxScaler())
            return steps.fit(self.features[rows], y[rows])

        gaps = np.isnan(self.features).any()
        with warnings.catch_warnings(action="ignore"):
            if cell.leaky:
                return [[fit(np.arange(len(y)), seed)] for seed in self.seeds]
            return [[fit(train, seed) for train, _ in self.splits(cell.label, seed)] for seed in self.seeds]

    def score_cells(self, task: tuple[list[Cell], list[list[Any]]]) -> list[CellOutcome]:
        """The outcomes of cells that differ only in their classifier, given their fitted selectors."""
        cells, selectors = task
        with warnings.catch_warnings(action="ignore"):
            repeats = {
                seed: list(self._folds(cells[0], steps, seed))
                for seed, steps in zip(self.seeds, selectors, strict=True)
            }
            return [_outcome(cell, repeats) for cell in cells]

    def _folds(self, cell: Cell, selectors: list[Any], seed: int) -> Iterator[_Fold]:
        y = self.labels[cell.label]
        if cell.leaky:
            yield from self._leaky_folds(cell, selectors[0], seed)
            return
        for steps, (train, test) in zip(selectors, self.splits(cell.label, seed), strict=True):
            rows, labels, fallback = _resample(
                cell.sampler, steps.transform(self.features[train]), y[train], seed
            )
            yield _Fold(rows, labels, steps.transform(self.features[test]), y[test], fallback)

    def _leaky_folds(self, cell: Cell, selector: Any, seed: int) -> Iterator[_Fold]:
        real, real_labels = selector.transform(self.features), self.labels[cell.label]
        X, y, fallback = _resample(cell.sampler, real, real_labels, seed)
        if self.groups is None:
            splits = _splits(y, None, seed)
        else:
            # The leak-free folds, so that only the order of the steps differs.
            origins = _origins(X, real, real_labels)
            splits = [
                (np.flatnonzero(np.isin(origins, train)), np.flatnonzero(np.isin(origins, test)))
                for train, test in self.splits(cell.label, seed)
            ]
        for train, test in splits:
            yield _Fold(X[train], y[train], X[test], y[test], fallback)


def _origins(resampled: Floats, real: Floats, labels: Integers) -> Integers:
    """The real row behind each row. A sampler appends rows of the rare class, and the nearest is their origin."""
    origins = np.arange(len(resampled))
    if len(resampled) > len(real):
        rare = np.flatnonzero(labels == np.bincount(labels).argmin())
        origins[len(real) :] = rare[pairwise_distances_argmin(resampled[len(real) :], real[rare])]
    return origins


def _splits(y: Integers, groups: Integers | None, seed: int) -> list[tuple[Integers, Integers]]:
    count = min(FOLDS, int(np.bincount(y).min()))
    return stratified_folds(y, groups, count if groups is None else min(count, len(set(groups))), seed)


def _resample(name: str, X: Floats, y: Integers, seed: int) -> tuple[Floats, Integers, str | None]:
    sampler = SAMPLERS[name](seed)
    if sampler != "passthrough":
        X, y = sampler.fit_resample(X, y)
    return X, y, getattr(sampler, "fallback_", None)


def _outcome(cell: Cell, repeats: dict[int, list[_Fold]]) -> CellOutcome:
    try:
        scores = [_pooled_scores(cell.classifier, folds, seed) for seed, folds in repeats.items()]
    except Exception as error:  # One classifier must not cost the others of its batch their scores.
        reason = str(error).partition("\n")[0] or type(error).__name__
        return CellOutcome(note=f"{cell.classifier} failed: {reason}")
    folds = [fold for folds in repeats.values() for fold in folds]
    fallbacks = Counter(fold.fallback for fold in folds if fold.fallback)
    notes = (
        f"{cell.sampler} {reason} in {count} of {len(folds)} folds, so rows were duplicated"
        for reason, count in fallbacks.items()
    )
    return CellOutcome(
        scores={
            metric: round(float(np.mean([repeat[metric] for repeat in scores])), 6) for metric in METRICS
        },
        columns=round(float(np.mean([fold.train.shape[1] for fold in folds])), 1),
        note="; ".join(notes),
    )


def _pooled_scores(classifier: str, folds: list[_Fold], seed: int) -> dict[str, float]:
    """A fold has too few positives to be scored alone, so the folds' predictions are scored together."""
    parts = []
    with config_context(skip_parameter_validation=True):
        for fold in folds:
            model = CLASSIFIERS[classifier](seed).fit(fold.train, fold.train_labels)
            has_margin = hasattr(model, "decision_function")
            parts.append(
                model.decision_function(fold.test) if has_margin else model.predict_proba(fold.test)[:, 1]
            )
    y, scores = np.concatenate([fold.test_labels for fold in folds]), np.concatenate(parts)
    predicted = scores > (0 if has_margin else 0.5)
    return {
        "auc": roc_auc_score(y, scores),
        "ap": average_precision_score(y, scores),
        "f1": f1_score(y, predicted),
        "accuracy": accuracy_score(y, predicted),
    }
