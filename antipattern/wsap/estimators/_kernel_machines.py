"""Classifiers that fit labels of -1 and +1 by least squares: LSSVM, ELM and weighted ELM."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import label_binarize
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from wsap.estimators._base import Floats, validate_classes

# Memory grows with the square of the rows, and is about 3 GB here.
_MAX_ROWS = 10_000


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
        if len(rows) > _MAX_ROWS:
            raise ValueError(f"It takes up to {_MAX_ROWS:,} training rows, not {len(rows):,}.")
        self.support_vectors_ = rows.copy()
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
        matrix: Floats = pairwise_kernels(
            rows, self.support_vectors_, self.kernel, filter_params=True, gamma=self.gamma_, degree=3, coef0=1
        )
        return matrix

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

    Attributes
    ----------
    support_vectors_ : (rows, columns), every training row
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
    }

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 10.0,
        gamma: float | str = "scale",
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight

    def _solve(self, targets: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        # Suykens' system with each row multiplied by its weight, so that a weight may be zero.
        weights = compute_sample_weight(self.class_weight, y)[:, None]
        weighted = weights * self._kernel(self.support_vectors_) + np.eye(len(y)) / self.C
        system = np.block([[np.zeros((1, 1)), np.ones((1, len(y)))], [weights, weighted]])
        solution = np.linalg.solve(system, np.vstack([np.zeros(targets.shape[1]), weights * targets]))
        return solution[1:].T.astype(np.float64), solution[0]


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
