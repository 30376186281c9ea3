"""Dealing rows into folds, for every command that cross-validates."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]


def stratified_folds(classes: ArrayLike, groups: ArrayLike | None, count: int, seed: int) -> list[Fold]:
    """The training and test rows of each fold. A group stays in one fold, so there may be fewer than `count`."""
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(
        count, shuffle=True, random_state=seed
    )
    return [(train, test) for train, test in splitter.split(classes, classes, groups) if len(test)]
