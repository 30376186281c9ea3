"""Principal components, rotated so that each rests on few columns."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from wsap.estimators._base import Floats

_MAX_ITERATIONS = 500
_TOLERANCE = 1e-7


class VarimaxPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The components of the standardised columns with an eigenvalue above 1, rotated by varimax.

    It keeps at least one component. Constant columns get no weight.

    Attributes
    ----------
    loadings_ : (columns, components), the correlation of each column with each component
    mean_, components_ : (columns,) and (components, columns). Scores are (X - mean_) @ components_.T.
    """

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        scaler = StandardScaler().fit(rows)
        with np.errstate(invalid="ignore"):
            pca = PCA(svd_solver="full").fit(scaler.transform(rows))
        eigenvalues = pca.singular_values_**2 / len(rows)
        kept = self._n_features_out = max(1, np.count_nonzero(eigenvalues > 1))
        self.loadings_ = _varimax(pca.components_[:kept].T * np.sqrt(eigenvalues[:kept]))
        self.mean_ = scaler.mean_
        self.components_ = np.linalg.pinv(self.loadings_) / scaler.scale_
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        scores: Floats = (validate_data(self, X, reset=False) - self.mean_) @ self.components_.T
        return scores


def _varimax(loadings: Floats) -> Floats:
    """Kaiser's rotation (1958), which maximises the variance of each component's squared loadings."""
    rotated, criterion = loadings, 0.0
    for _ in range(_MAX_ITERATIONS):
        squares = rotated**2
        left, singular, right = np.linalg.svd(loadings.T @ (rotated * (squares - squares.mean(axis=0))))
        rotated = loadings @ left @ right
        if singular.sum() <= criterion * (1 + _TOLERANCE):
            break
        criterion = singular.sum()
    return rotated
