"""Averaging classifiers of which some give margins and others probabilities."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from wsap.estimators._base import Floats, validate_classes


def margin(classifier: Any, rows: Floats) -> Floats:
    """A fitted classifier's score for the second class: its decision function, or else 2p - 1."""
    if hasattr(classifier, "decision_function"):
        return np.asarray(classifier.decision_function(rows), np.float64)
    return 2 * np.asarray(classifier.predict_proba(rows), np.float64)[:, 1] - 1


class BlendClassifier(ClassifierMixin, BaseEstimator):
    """The mean margin of several classifiers of two classes. Soft voting would need probabilities of all.

    Parameters
    ----------
    members : list of classifiers

    Attributes
    ----------
    members_ : the fitted copies
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {"members": [list]}

    def __init__(self, members: list[Any]) -> None:
        self.members = members

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, self.classes_, codes = validate_classes(self, X, y)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported.")
        self.members_ = [clone(member).fit(rows, codes) for member in self.members]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        scores: Floats = np.mean([margin(member, rows) for member in self.members_], axis=0)
        return scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positive = self.decision_function(X) > 0
        return self.classes_.take(positive.astype(int))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
