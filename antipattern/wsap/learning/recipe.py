"""What the ensemble is made of, and every number that steers its training."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from wsap.estimators import Floats, LSSVMClassifier, LSSVMRegressor, SIGFSelector
from wsap.learning.catalogue import build_pipeline
from wsap_metrics.aggregates import COLUMNS

# Each label's interface metrics, with the range outside which one tells nothing new. Without that, the kernel
# would find the very clearest cases unlike any that it knows.
INTERFACE_FEATURES: dict[str, dict[str, tuple[float, float]]] = {
    "GOWS": {"tasks": (0, 60), "focus": (0.2, 1), "key_focus": (0.2, 1), "record_types": (0, 300)},
    "FGWS": {"tasks": (0, 30), "nom": (0, 100), "npt": (0, 5), "nct": (0, 50)},
    "DWS": {
        "record_lookups": (0, 30),
        "data_call_share": (0, 1),
        "task_inputs": (0, 10),
        "mergeable": (0, 12),
    },
    "CWS": {
        "record_lookups": (0, 30),
        "data_call_share": (0, 1),
        "task_inputs": (0, 10),
        "mergeable": (0, 12),
    },
    "AWS": {"task_name_words": (0, 8), "unclear_share": (0, 1)},
}

# The member `classes`. Every scan measures the aggregates that it selects, and reads its vectors.
MOST_AGGREGATES = 20
CLASSES_C = 1.0
CLASSES_VECTORS = 80

# The member `interface`. The sharper its kernel, the more closely it follows single services.
INTERFACE_C = 2.0
INTERFACE_SHARPNESS = 1.0
INTERFACE_VECTORS = 120

# The member `trees`.
TREES = {
    "n_estimators": 60,
    "max_depth": 3,
    "learning_rate": 0.1,
    "colsample_bynode": 0.6,
    "min_child_weight": 1.0,
    "reg_lambda": 3.0,
}

# What a row weighs with `interface` and `trees`, where a service of grade 0 or 1 weighs 1.
CASE_WEIGHT = 3.0
PLANTED_WEIGHT = 0.3

INNER_FOLDS = 4
# The inverse strength of the penalty on a member's calibration.
CALIBRATION_C = 1.0
# The least share of the vote, and how strongly the shares are drawn towards equal ones.
LEAST_VOTE = 0.1
PULL_TO_EQUAL_VOTES = 4.0

# What it is worth to warn of a service of each grade, and to give advice on it. A threshold lies where the
# gains stop making up for the losses, so the greater the loss on grades 0 and 1, the higher the precision.
WARNING_GAINS = (-1.5, -1.5, 0.0, 1.0, 1.0)
ADVICE_GAINS = (-0.5, -0.25, 0.5, 1.0, 1.0)
THRESHOLD_RANGE = (0.1, 0.8)
# A threshold that gains this much less than the best one counts 1/e as much.
THRESHOLD_TOLERANCE = 0.5


class Recipe(NamedTuple):
    # The names of a selector, a sampler and a classifier of the study. None is the ensemble that ships.
    parts: tuple[str, str, str] | None = None

    def __str__(self) -> str:
        return " + ".join(self.parts) if self.parts else "the ensemble"

    @property
    def is_ensemble(self) -> bool:
        """Otherwise `classes` is the only member, and stays as published: nothing is planted."""
        return self.parts is None

    def interface_features(self, label: str) -> list[str]:
        return list(INTERFACE_FEATURES[label]) if self.is_ensemble else []

    def classes_pipeline(self, seed: int) -> Any:
        if self.parts:
            return build_pipeline(*self.parts, seed=seed, columns=COLUMNS)
        return Pipeline(
            [
                ("select", SIGFSelector(max_features=MOST_AGGREGATES)),
                # One contract with thousands of classes would otherwise squeeze all the others into a point.
                ("log", FunctionTransformer(signed_log)),
                ("scale", MinMaxScaler()),
                ("sample", RandomOverSampler(random_state=seed)),
                ("classify", LSSVMClassifier(C=CLASSES_C, max_vectors=CLASSES_VECTORS)),
            ]
        )


def interface_pipeline(label: str) -> Any:
    ranges = list(INTERFACE_FEATURES[label].values())
    gamma = INTERFACE_SHARPNESS / len(ranges)
    return Pipeline(
        [
            ("log", FunctionTransformer(signed_log, kw_args={"ranges": ranges})),
            ("scale", StandardScaler()),
            ("regress", LSSVMRegressor(C=INTERFACE_C, gamma=gamma, max_vectors=INTERFACE_VECTORS)),
        ]
    )


def trees_pipeline(seed: int) -> Any:
    from xgboost import XGBRegressor  # The study's pipelines do without it.

    return Pipeline(
        [("regress", XGBRegressor(objective="reg:logistic", random_state=seed, n_jobs=1, **TREES))]
    )


def signed_log(values: Floats, ranges: Sequence[tuple[float, float]] | None = None) -> Floats:
    clipped = np.clip(values, *np.transpose(ranges)) if ranges else values
    return np.asarray(np.sign(clipped) * np.log1p(np.abs(clipped)))
