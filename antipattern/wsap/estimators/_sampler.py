"""Oversampling that says so, and carries on, when a class is too small for it."""

from typing import Any, ClassVar, Self

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils._param_validation import HasMethods

from wsap.estimators._base import Floats, validate_classes


class FallbackSampler(BaseEstimator):
    """One of imbalanced-learn's oversamplers, with no more neighbours than the smallest class allows.

    If it fails or adds no rows, rows of the smaller classes are duplicated instead.

    Parameters
    ----------
    sampler : an oversampler, such as `SMOTE(random_state=0)`

    Attributes
    ----------
    fallback_ : str or None, why rows were duplicated
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"sampler": [HasMethods("fit_resample")]}

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[Any]]:
        rows, classes, codes = validate_classes(self, X, y)
        sizes = np.bincount(codes)
        self.fallback_: str | None = None
        if sizes.min() == sizes.max():
            return rows, classes[codes]
        settings = self.sampler.get_params()
        limits = {
            "k_neighbors": sizes.min() - 1,
            "n_neighbors": sizes.min() - 1,
            "m_neighbors": len(rows) - 1,
        }
        fewer = {name: min(settings[name], int(limit)) for name, limit in limits.items() if name in settings}
        try:
            new_rows, new_codes = clone(self.sampler).set_params(**fewer).fit_resample(rows, codes)
            if len(new_rows) > len(rows):
                return new_rows, classes[new_codes]
            self.fallback_ = "found no rows to build on"
        except (ValueError, RuntimeError):
            self.fallback_ = f"cannot work on a minority of {sizes.min()}"
        duplicator = RandomOverSampler(random_state=settings.get("random_state"))
        new_rows, new_codes = duplicator.fit_resample(rows, codes)
        return new_rows, classes[new_codes]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
