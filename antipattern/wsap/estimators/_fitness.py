"""The cross-validated score of a subset of columns, which a search asks for thousands of times.

Naive Bayes' log-likelihoods and squared distances are sums over columns. For classifiers that rest on
them, moving to the next subset adds and subtracts a few columns, where others need a fit in every fold.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from wsap.estimators._base import Floats, Integers, Mask
from wsap.estimators._discretizer import MDLDiscretizer

Scoring = str | Callable[[Integers, Integers], float]
Folds = list[tuple[Integers, Integers]]
Predictor = Callable[[Mask], Integers]

_MAX_STORED_NUMBERS = 25_000_000


def default_judge() -> Any:
    """Naive Bayes with a floor under its variances, or a column that is constant in a class decides alone."""
    return GaussianNB(var_smoothing=0.01)


class SubsetScorer:
    """Scores the pooled out-of-fold predictions, on folds and with a seed that never change."""

    def __init__(
        self, estimator: Any, X: Floats, y: Integers, cv: int, scoring: Scoring, random: np.random.RandomState
    ) -> None:
        seed = random.randint(2**31 - 1)
        estimator = default_judge() if estimator is None else clone(estimator)
        parameters = estimator.get_params()
        unseeded = [name for name in parameters if name.endswith("random_state") and parameters[name] is None]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
        scaled = minmax_scale(X, (-1, 1)) * (np.ptp(X, axis=0) > 0)
        self._predict = _predictor(estimator, scaled, y, _folds(y, cv, seed))
        self._y, self._scoring = y, scoring
        self._weights = compute_sample_weight("balanced" if scoring == "balanced_accuracy" else None, y)
        self._known: dict[bytes, float] = {}

    def __call__(self, mask: Mask) -> float:
        key = np.packbits(mask).tobytes()
        if key not in self._known:
            predicted = self._predict(mask)
            if callable(self._scoring):
                score = self._scoring(self._y, predicted)
            else:
                score = self._weights @ (predicted == self._y) / len(predicted)
            self._known[key] = round(float(score), 12)
        return self._known[key]


def _folds(y: Integers, asked: int, seed: int) -> Folds:
    sizes = np.bincount(y)
    count = max(2, min(asked, sizes.min()))
    if count < asked:
        warnings.warn(f"A class has only {sizes.min()} rows, so the search uses {count} folds.", stacklevel=2)
    # The only row of a class stays in training, so that every fold knows every class. It counts as missed.
    alone = sizes[y] == 1
    others = np.flatnonzero(~alone)
    if not len(others):
        raise ValueError("Every class has only one row, so nothing can be cross-validated.")
    splits = StratifiedKFold(count, shuffle=True, random_state=seed).split(others, y[others])
    return [(np.union1d(others[train], np.flatnonzero(alone)), others[test]) for train, test in splits]


def _predictor(estimator: Any, X: Floats, y: Integers, folds: Folds) -> Predictor:
    kinds = [type(step) for _, step in estimator.steps] if type(estimator) is Pipeline else [type(estimator)]
    if kinds in ([GaussianNB], [MDLDiscretizer, CategoricalNB]):
        if X.size * (y.max() + 1) <= _MAX_STORED_NUMBERS:
            return _naive_bayes(estimator, X, y, folds)
    elif len(X) ** 2 <= _MAX_STORED_NUMBERS:
        if type(estimator) is KNeighborsClassifier and _is_plain_vote(estimator):
            return _nearest_neighbours(estimator.n_neighbors, X, y, folds)
        if type(estimator) is SVC and estimator.kernel == "rbf":
            return _support_vectors(estimator, X, y, folds)

    def predict(mask: Mask) -> Integers:
        kept = X[:, mask]
        predicted = np.full(len(y), -1)
        for train, test in folds:
            predicted[test] = clone(estimator).fit(kept[train], y[train]).predict(kept[test])
        return predicted

    return predict


def _is_plain_vote(neighbours: Any) -> bool:
    return (neighbours.weights, neighbours.metric, neighbours.p) == ("uniform", "minkowski", 2)


def _running_sum(start: Floats, terms: Callable[[Mask], Floats], width: int) -> Callable[[Mask], Floats]:
    """`start` plus the terms of a mask's columns, from the columns in which it differs from the last mask."""
    total, last = start.copy(), np.zeros(width, dtype=np.bool_)

    def update(mask: Mask) -> Floats:
        for changed, operation in ((mask & ~last, np.add), (last & ~mask, np.subtract)):
            if changed.any():
                operation(total, terms(changed), out=total)
        last[:] = mask
        return total

    return update


def _naive_bayes(estimator: Any, X: Floats, y: Integers, folds: Folds) -> Predictor:
    """One fit a fold, on all columns, serves every subset."""
    priors = np.zeros((len(y), y.max() + 1))
    terms = np.zeros((X.shape[1], *priors.shape))
    tested = np.zeros(len(y), dtype=np.bool_)
    for train, test in folds:
        model = clone(estimator).fit(X[train], y[train])
        tested[test] = True
        if isinstance(model, GaussianNB):
            variances = np.maximum(model.var_.T[:, None], 1e-9)
            distances = (X[test].T[:, :, None] - model.theta_.T[:, None]) ** 2 / variances
            priors[test], terms[:, test] = np.log(model.class_prior_), -(distances + np.log(variances)) / 2
        else:
            bins = np.asarray(model[0].transform(X[test]))
            priors[test] = model[1].class_log_prior_
            terms[:, test] = [
                table.T[bins[:, column]] for column, table in enumerate(model[1].feature_log_prob_)
            ]
    likelihoods = _running_sum(priors, lambda columns: terms[columns].sum(axis=0), X.shape[1])
    return lambda mask: np.where(tested, likelihoods(mask).argmax(axis=1), -1)


def _squared_distances(X: Floats) -> Callable[[Mask], Floats]:
    # On this grid the sums are exact, so equal distances stay equal however a subset was reached.
    grid = np.round(X * 2**18) / 2**18
    start = np.zeros((len(X), len(X)))
    return _running_sum(
        start, lambda columns: euclidean_distances(grid[:, columns], squared=True), X.shape[1]
    )


def _nearest_neighbours(count: int, X: Floats, y: Integers, folds: Folds) -> Predictor:
    distances = _squared_distances(X)
    votes = np.eye(y.max() + 1)[y]

    def predict(mask: Mask) -> Integers:
        between = distances(mask)
        predicted = np.full(len(y), -1)
        for train, test in folds:
            nearest = np.argpartition(between[test][:, train], min(count, len(train)) - 1)[:, :count]
            predicted[test] = votes[train[nearest]].sum(axis=1).argmax(axis=1)
        return predicted

    return predict


def _support_vectors(estimator: Any, X: Floats, y: Integers, folds: Folds) -> Predictor:
    distances = _squared_distances(X)
    machine = clone(estimator).set_params(kernel="precomputed")

    def predict(mask: Mask) -> Integers:
        # Like the scaling, "scale" looks at all the search's rows, so that one kernel serves every fold.
        rules = {"auto": 1 / mask.sum(), "scale": 1 / (mask.sum() * X[:, mask].var() or 1.0)}
        gamma = rules.get(estimator.gamma, estimator.gamma)
        kernel = np.exp(-gamma * distances(mask))
        predicted = np.full(len(y), -1)
        for train, test in folds:
            to_training = kernel.take(train, axis=1)
            predicted[test] = machine.fit(to_training[train], y[train]).predict(to_training[test])
        return predicted

    return predict
