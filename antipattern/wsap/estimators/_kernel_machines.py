"""Kernel machines that are fitted by least squares: LSSVM, ELM and weighted ELM."""

from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import label_binarize
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from wsap.estimators._base import Floats, validate_classes

# Memory grows with the square of the rows, and is about 3 GB here.
_MAX_ROWS = 10_000
_VECTOR_DECIMALS = 2
# Keeps the coefficients of nearly equal vectors small.
_JITTER = 1e-6


class _KernelMachine(ClassifierMixin, BaseEstimator):
    """f(x) = kernel(x, support_vectors_) @ dual_coef_.T + intercept_, one class against the rest."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "kernel": [StrOptions({"linear", "poly", "rbf"})],
        "C": [Interval(Real, 0, None, closed="neither")],
        "gamma": [StrOptions({"scale"}), Interval(Real, 0, None, closed="neither")],
    }
    kernel: str
    gamma: float | str

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, self.classes_, codes = validate_classes(self, X, y)
        self.support_vectors_ = _within_limit(rows).copy()
        self.gamma_ = 1 / (rows.shape[1] * rows.var() or 1.0) if self.gamma == "scale" else self.gamma
        targets = label_binarize(codes, classes=np.arange(len(self.classes_)), neg_label=-1)
        self.dual_coef_, self.intercept_ = self._solve(targets.astype(float), self.classes_[codes])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each class or, with two classes, for the second."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        scores: Floats = self._kernel(rows) @ self.dual_coef_.T + self.intercept_
        return scores.ravel() if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X)
        return self.classes_.take((scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1))

    def _kernel(self, rows: Floats) -> Floats:
        return _kernel_of(self)(rows, self.support_vectors_)

    def _solve(self, targets: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        raise NotImplementedError


class LSSVMClassifier(_KernelMachine):
    """The least-squares support vector machine (Suykens and Vandewalle, 1999).

    Parameters
    ----------
    kernel : "linear", "poly" or "rbf"
        x.z, (gamma x.z + 1)^3 or exp(-gamma |x - z|^2).
    C : float
        The weight of the squared errors against the smoothness of the solution.
    gamma : float or "scale"
        "scale" is 1 / (columns x variance of X).
    class_weight : dict, "balanced" or None
        Multiplies C for the rows of each class. A weight of 2 equals having each row twice.
    max_vectors : int or None
        With more training rows than this, it is a fixed-size LSSVM: every row is fitted, but by this many
        vectors, which k-means++ picks. They are rounded to two decimals, so scale the columns first.

    Attributes
    ----------
    support_vectors_ : (rows, columns), every training row, or up to `max_vectors`
    dual_coef_ : (1, rows) for two classes, otherwise (classes, rows)
    intercept_ : (1,) for two classes, otherwise (classes,)
    gamma_ : float

    Examples
    --------
    >>> LSSVMClassifier().fit([[0], [1], [4], [5]], ["no", "no", "yes", "yes"]).predict([[4.5]]).tolist()
    ['yes']
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **_KernelMachine._parameter_constraints,
        "class_weight": [dict, StrOptions({"balanced"}), None],
        "max_vectors": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 10.0,
        gamma: float | str = "scale",
        class_weight: dict[Any, float] | str | None = None,
        max_vectors: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.max_vectors = max_vectors

    def _solve(self, targets: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        weights = compute_sample_weight(self.class_weight, y)
        self.support_vectors_, solution = _solve_lssvm(self, self.support_vectors_, targets, weights)
        return solution[1:].T, solution[0]


class LSSVMRegressor(RegressorMixin, BaseEstimator):
    """The least-squares support vector machine, for a number such as a grade.

    Parameters
    ----------
    kernel, C, max_vectors
        As for `LSSVMClassifier`.
    gamma : float or None
        None is 1 / columns.

    Attributes
    ----------
    support_vectors_, dual_coef_, intercept_, gamma_
        As for `LSSVMClassifier` with two classes.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **_KernelMachine._parameter_constraints,
        "gamma": [Interval(Real, 0, None, closed="neither"), None],
        "max_vectors": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 10.0,
        gamma: float | None = None,
        max_vectors: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.max_vectors = max_vectors

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True, copy=True)
        weights = _check_sample_weight(sample_weight, rows, ensure_non_negative=True)
        self.gamma_ = self.gamma or 1 / rows.shape[1]
        self.support_vectors_, solution = _solve_lssvm(self, _within_limit(rows), targets[:, None], weights)
        self.dual_coef_, self.intercept_ = solution[1:].T, solution[0]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(
            _kernel_of(self)(rows, self.support_vectors_) @ self.dual_coef_[0] + self.intercept_
        )


def _within_limit(rows: Floats) -> Floats:
    if len(rows) > _MAX_ROWS:
        raise ValueError(f"It takes up to {_MAX_ROWS:,} training rows, not {len(rows):,}.")
    return rows


def _kernel_of(machine: _KernelMachine | LSSVMRegressor) -> Callable[[Floats, Floats], Floats]:
    return partial(
        pairwise_kernels, metric=machine.kernel, filter_params=True, gamma=machine.gamma_, degree=3, coef0=1
    )


def _solve_lssvm(
    machine: LSSVMClassifier | LSSVMRegressor, rows: Floats, targets: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The vectors, and for each column of `targets` the intercept followed by their coefficients."""
    kernel, column = _kernel_of(machine), weights[:, None]
    if machine.max_vectors is None or len(rows) <= machine.max_vectors:
        # Suykens' system with each row multiplied by its weight, so that a weight may be zero.
        weighted = column * kernel(rows, rows) + np.eye(len(rows)) / machine.C
        system = np.block([[np.zeros((1, 1)), np.ones((1, len(rows)))], [column, weighted]])
        return rows, np.asarray(
            np.linalg.solve(system, np.vstack([np.zeros(targets.shape[1]), column * targets]))
        )
    picked, _ = kmeans_plusplus(
        rows, machine.max_vectors, sample_weight=weights, random_state=0, n_local_trials=1
    )
    vectors = np.unique(picked.round(_VECTOR_DECIMALS), axis=0)
    # The same loss, by its normal equations. The intercept bears no penalty.
    design = np.column_stack([np.ones(len(rows)), kernel(rows, vectors)])
    system = design.T @ (column * design)
    system[1:, 1:] += kernel(vectors, vectors) / machine.C + _JITTER * np.eye(len(vectors))
    return vectors, np.asarray(np.linalg.solve(system, design.T @ (column * targets)))


class ELMClassifier(_KernelMachine):
    """The extreme learning machine (Huang et al., 2012): kernel ridge regression on the labels.

    Parameters
    ----------
    kernel : "linear", "poly", "rbf" or "random"
        As for `LSSVMClassifier`. "random" is a hidden layer of sigmoid nodes with random weights.
    C, gamma
        As for `LSSVMClassifier`.
    n_hidden : int
        The size of the random layer.
    random_state : int, RandomState or None
        Seeds the random layer.

    Attributes
    ----------
    support_vectors_, dual_coef_, gamma_
        As for `LSSVMClassifier`. `intercept_` is zero.
    hidden_weights_, hidden_bias_ : (columns, n_hidden) and (n_hidden,), with the random layer only
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **_KernelMachine._parameter_constraints,
        "kernel": [StrOptions({"linear", "poly", "rbf", "random"})],
        "n_hidden": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }
    _class_weight: ClassVar[str | None] = None

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 10.0,
        gamma: float | str = "scale",
        n_hidden: int = 100,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.n_hidden = n_hidden
        self.random_state = random_state

    def _solve(self, targets: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        if self.kernel == "random":
            random = check_random_state(self.random_state)
            self.hidden_weights_ = random.uniform(-1, 1, (self.n_features_in_, self.n_hidden))
            self.hidden_bias_ = random.uniform(-1, 1, self.n_hidden)
        ridge = KernelRidge(alpha=1 / self.C, kernel="precomputed")
        ridge.fit(self._kernel(self.support_vectors_), targets, compute_sample_weight(self._class_weight, y))
        return ridge.dual_coef_.T, np.zeros(targets.shape[1])

    def _kernel(self, rows: Floats) -> Floats:
        if self.kernel != "random":
            return super()._kernel(rows)
        return self._hidden(rows) @ self._hidden(self.support_vectors_).T

    def _hidden(self, rows: Floats) -> Floats:
        activations: Floats = expit(rows @ self.hidden_weights_ + self.hidden_bias_)
        return activations


class WELMClassifier(ELMClassifier):
    """The weighted ELM (Zong, Huang and Chen, 2013), in which every class weighs the same.

    It takes the parameters of `ELMClassifier`, and equals it on balanced data.
    """

    _class_weight = "balanced"
