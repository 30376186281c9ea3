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
_SHARE = (0, 1)
INTERFACE_FEATURES: dict[str, dict[str, tuple[float, float]]] = {
    "GOWS": {
        "tasks": (0, 120),
        "focus": (0.2, 1),
        "key_focus": (0.2, 1),
        "separation": (0.4, 1),
        "outside_share": _SHARE,
        "large_subjects": (0, 8),
        "verbs": (0, 30),
        "entities": (0, 25),
        "entity_share": _SHARE,
        "shared_nouns": (0, 50),
        "input_sets": (0, 80),
        "variant_share": _SHARE,
        "record_types": (0, 300),
    },
    "FGWS": {
        "tasks": (0, 10),
        "request_fields": (0, 30),
        "reply_fields": (0, 30),
        "follow_up_share": _SHARE,
        "task_inputs": (0, 10),
        "nom": (0, 100),
        "npt": (0, 5),
        "nct": (0, 50),
    },
    "DWS": {
        "table_share": _SHARE,
        "storage_share": _SHARE,
        "write_share": (0, 0.6),
        "accessor_share": _SHARE,
        "data_call_share": _SHARE,
        "record_lookups": (0, 30),
        "task_inputs": (0, 10),
    },
    "CWS": {
        "accessors": (0, 20),
        "accessor_share": _SHARE,
        "accessor_pairs": (0, 6),
        "setters": (0, 8),
        "longest_merge": (0, 12),
        "sections": (0, 12),
        "data_call_share": _SHARE,
        "record_lookups": (0, 30),
        "task_inputs": (0, 10),
    },
    "AWS": {
        "obscure_share": _SHARE,
        "obscure_tasks": (0, 10),
        "meaningless_share": _SHARE,
        "task_placeholders": (0, 3),
        "task_name_words": (0, 8),
    },
}

# The member `classes`. Every scan measures the aggregates that it selects, and reads its vectors.
MOST_AGGREGATES = 20
CLASSES_C = 1.0
CLASSES_VECTORS = 80

# The member `interface`. The sharper its kernel, the more closely it follows single services.
INTERFACE_C = 2.0
INTERFACE_SHARPNESS = 0.4
INTERFACE_VECTORS = 120

# The member `trees`. Given many aggregates, they fit noise and the looks of planted cases.
TREE_AGGREGATES = 3
TREES = {
    "n_estimators": 60,
    "max_depth": 3,
    "learning_rate": 0.1,
    "colsample_bynode": 0.4,
    "min_child_weight": 0.3,
    "reg_lambda": 1.0,
}

# What a planted case weighs with `interface` and `trees`, where a real service weighs 1.
PLANTED_WEIGHT = 0.25

INNER_FOLDS = 4
# If one publisher has nearly all the cases, a fit without it says little about the fit that is kept.
LEAST_KEPT_BY_INNER_FOLDS = 0.25
# The inverse strength of the penalty on a member's calibration.
CALIBRATION_C = 1.0
# The least share of the vote, and how strongly the shares are drawn towards equal ones.
LEAST_VOTE = 0.1
PULL_TO_EQUAL_VOTES = 4.0

# What it is worth to warn of a service of each grade, and to give advice on it. A threshold lies where the
# gains stop making up for the losses, so the greater the loss on grades 0 and 1, the higher the precision.
WARNING_GAINS = (-2.0, -2.0, -0.4, 1.0, 1.0)
ADVICE_GAINS = (-0.5, -0.25, 0.5, 1.0, 1.0)
THRESHOLD_RANGE = (0.25, 0.7)
# A threshold that gains this much less than the best one counts 1/e as much.
THRESHOLD_TOLERANCE = 1.0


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
