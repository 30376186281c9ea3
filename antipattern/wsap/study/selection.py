"""Running one selector on a table, and scoring the whole procedure on rows that it has not seen."""

import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler

from wsap.estimators import VarimaxPCA, default_judge
from wsap.learning.catalogue import CLASSIFIERS, SELECTORS
from wsap.parallel import Crashed, run_tasks
from wsap.study.columns import find_copies, read_classes, read_features
from wsap.tables import Table
from wsap_metrics.errors import InputError

_OUTER_FOLDS = 5
_SECONDS_WORTH_WORKERS = 1.5
_METRICS = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class SelectionMethod:
    """Names from the catalogue. A search's settings that are None keep their defaults."""

    selector: str = "sls"
    classifier: str = "gnb"
    scoring: str = "balanced_accuracy"
    seed: int = 0
    executions: int | None = None
    size_weight: float | None = None

    @property
    def is_slow(self) -> bool:
        """Whether it searches with a classifier for which each subset takes milliseconds or more."""
        return self.selector in ("sls", "ga") and self.classifier not in ("gnb", "bn")

    def judge(self) -> Any:
        return default_judge() if self.classifier == "gnb" else CLASSIFIERS[self.classifier](self.seed)

    def pipeline(self, columns: Sequence[str], selector: str) -> Any:
        step = SELECTORS[selector](self.seed, columns)
        asked = {
            "estimator": self.judge(),
            "scoring": self.scoring,
            "n_executions": self.executions or (1 if self.is_slow else None),
            "size_weight": self.size_weight,
        }
        taken = step.get_params()
        step.set_params(
            **{name: value for name, value in asked.items() if name in taken and value is not None}
        )
        return Pipeline(
            [
                ("fill", SimpleImputer(strategy="median", keep_empty_features=True)),
                ("select", step),
                ("classify", make_pipeline(MinMaxScaler((-1, 1)), self.judge())),
            ]
        )


@dataclass(frozen=True)
class ColumnSelection:
    selected: list[str]
    search_score: float
    """On the rows that chose the columns, and so too high."""
    outer_score: float
    all_columns_score: float
    folds_kept: dict[str, int]
    """In how many of the outer folds each selected column was chosen too."""
    folds: int
    rows: int
    columns: int
    classes: list[str]
    notes: list[str]


@dataclass(frozen=True)
class _Fit:
    kept: list[str]
    score: float | None
    predicted: Indexes


def select_columns(
    table: Table, target: str, method: SelectionMethod, ignore: Sequence[str] = (), jobs: int | None = None
) -> ColumnSelection:
    classes, codes = read_classes(table, target)
    features = read_features(table, [target, *ignore], categories=True)
    notes = features.notes
    originals = ~find_copies(features.matrix, codes, notes)
    shared = np.flatnonzero(np.bincount(codes[originals & (codes >= 0)]) > 1)
    if len(shared) < 2:
        raise InputError(f"Column '{target}' needs two classes that have two rows or more.", table.path)
    usable = np.isin(codes, shared)
    if not usable.all():
        lines = ", ".join(str(table.lines[row]) for row in np.flatnonzero(~usable)[:10])
        notes.append(
            f"Rows with no class, or alone in theirs, are left out: {np.sum(~usable)} (line {lines})."
        )
    usable &= originals
    X, y = features.matrix[usable], np.searchsorted(shared, codes[usable])

    count = min(_OUTER_FOLDS, int(np.bincount(y).min()))
    folds = list(StratifiedKFold(count, shuffle=True, random_state=method.seed).split(X, y))
    everything = np.arange(len(y))
    pipeline = method.pipeline(features.names, method.selector)

    def fit_each(splits: list[tuple[Indexes, Indexes]], jobs: int | None) -> Iterator[_Fit]:
        for fit in run_tasks(partial(_fit, pipeline, X, y, features.names), splits, jobs=jobs, label="Folds"):
            if isinstance(fit, Crashed):
                raise InputError(
                    f"{method.selector} with {method.classifier} failed. {fit.reason}", table.path
                )
            yield fit

    started = time.monotonic()
    [final] = fit_each([(everything, everything[:1])], jobs=1)
    is_quick = time.monotonic() - started < _SECONDS_WORTH_WORKERS
    outer = list(fit_each(folds, jobs or (1 if is_quick else None)))

    metric = _METRICS[method.scoring]
    tested = np.concatenate([test for _, test in folds])
    with warnings.catch_warnings(action="ignore"):
        baseline = cross_val_predict(method.pipeline(features.names, "all"), X, y, cv=folds)
        own_score = final.score
        if own_score is None:
            chosen = pipeline[:-1].fit_transform(X, y)
            own_score = metric(y, cross_val_predict(pipeline[-1], chosen, y, cv=folds))
    if method.selector == "pca":
        notes.append(
            "The scores are those of the components. Each is named by the column that it rests on most."
        )
    return ColumnSelection(
        selected=final.kept,
        search_score=float(own_score),
        outer_score=float(metric(y[tested], np.concatenate([fit.predicted for fit in outer]))),
        all_columns_score=float(metric(y, baseline)),
        folds_kept={name: sum(name in fit.kept for fit in outer) for name in final.kept},
        folds=count,
        rows=len(y),
        columns=len(set(features.names)),
        classes=[classes[code] for code in shared],
        notes=notes,
    )


def _fit(
    pipeline: Any, X: NDArray[np.float64], y: Indexes, names: list[str], fold: tuple[Indexes, Indexes]
) -> _Fit:
    train, test = fold
    with warnings.catch_warnings(action="ignore"):
        fitted = clone(pipeline).fit(X[train], y[train])
        predicted = fitted.predict(X[test])
    selector = fitted["select"]
    if isinstance(selector, VarimaxPCA):
        kept = np.sort(np.abs(selector.loadings_).argmax(axis=0))
    else:
        kept = selector.get_support(indices=True)
    return _Fit(
        list(dict.fromkeys(names[column] for column in kept)), getattr(selector, "score_", None), predicted
    )
