"""Comparing the eight membership functions, and simpler models, on services that they were not fitted to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, precision_recall_fscore_support, root_mean_squared_error

from wsap.fuzzy.membership import SHAPES, Array
from wsap.trust.measurements import Measurements
from wsap.trust.scoring import CLASSES, DEFAULT_CUTS, Cuts
from wsap.trust.stated import stated_model
from wsap.trust.training import fit_hierarchy, require_ratings

_FEWEST_SERVICES = 20


@dataclass(frozen=True)
class ClassScores:
    """None stands for a figure that is undefined, as precision is for a class that was never predicted."""

    precision: float | None
    recall: float | None
    f: float | None
    services: int


@dataclass(frozen=True)
class PredictionScores:
    rmse: float
    accuracy: float
    classes: dict[str, ClassScores]


@dataclass(frozen=True)
class ModelComparison:
    services: dict[str, int]
    """How many are in each of training, validation and test."""
    best: str
    """The membership function with the lowest validation RMSE."""
    validation: dict[str, PredictionScores]
    test: dict[str, PredictionScores]
    """Only `best` and the simpler models, so that the test split chooses nothing."""


def compare_models(
    measurements: Measurements, ratings: Array, *, epochs: int = 10, seed: int = 0, cuts: Cuts = DEFAULT_CUTS
) -> ModelComparison:
    require_ratings(measurements, ratings, _FEWEST_SERVICES)
    fifth = len(ratings) // 5
    test, validation, training = np.split(
        np.random.default_rng(seed).permutation(len(ratings)), [fifth, 2 * fifth]
    )
    inputs = {name: values[training] for name, values in measurements.inputs.items()}
    shipped = stated_model(inputs)
    grades = shipped.grade(measurements.inputs)
    x = np.column_stack(list(grades.values()))

    predictions = {
        shape: fit_hierarchy(inputs, ratings[training], membership=shape, epochs=epochs).trust(grades)
        for shape in SHAPES
    }
    baselines = {
        "linear regression": LinearRegression(),
        "random forest": RandomForestRegressor(random_state=seed),
    }
    for name, baseline in baselines.items():
        predictions[name] = baseline.fit(x[training], ratings[training]).predict(x).clip(0, 1)
    predictions["shipped model"] = shipped.trust(grades)

    def scores_on(rows: NDArray[np.int64], names: list[str]) -> dict[str, PredictionScores]:
        return {name: _scores(ratings[rows], predictions[name][rows], cuts) for name in names}

    validated = scores_on(validation, list(predictions))
    best = min(SHAPES, key=lambda shape: validated[shape].rmse)
    return ModelComparison(
        {"training": len(training), "validation": len(validation), "test": len(test)},
        best,
        validated,
        scores_on(test, [best, *(name for name in predictions if name not in SHAPES)]),
    )


def _scores(actual: Array, predicted: Array, cuts: Cuts) -> PredictionScores:
    classes = cuts.classes(actual), cuts.classes(predicted)
    *figures, counts = precision_recall_fscore_support(*classes, labels=CLASSES, zero_division=np.nan)
    precision, recall, f = ([None if np.isnan(value) else float(value) for value in row] for row in figures)
    return PredictionScores(
        float(root_mean_squared_error(actual, predicted)),
        float(accuracy_score(*classes)),
        dict(zip(CLASSES, map(ClassScores, precision, recall, f, map(int, counts)), strict=True)),
    )
