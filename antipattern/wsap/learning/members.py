"""Fitting the members of one anti-pattern's ensemble. Each gives a score, which is not yet a probability."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from wsap.estimators import Floats, margin
from wsap.learning import recipe as settings
from wsap.learning.examples import Examples
from wsap.learning.grades import TOP_GRADE
from wsap.learning.recipe import Recipe
from wsap_metrics.aggregates import COLUMNS

MEMBERS = ("classes", "interface", "trees")
# The ensemble as it would be with no stubs, which shows what they add.
WITHOUT_CLASS_METRICS = ("interface", "interface_trees")


class Scorer(NamedTuple):
    features: list[str]
    pipeline: Any

    @property
    def selected(self) -> list[str]:
        """The features that the score depends on."""
        first = self.pipeline[0]
        return (
            list(compress(self.features, first.get_support()))
            if hasattr(first, "get_support")
            else self.features
        )

    def scores(self, examples: Examples) -> Floats:
        rows, last = examples.rows[:, examples.positions(self.features)], self.pipeline[-1]
        if hasattr(last, "classes_"):
            return margin(self.pipeline, rows)
        # The trees' log-odds calibrate better than their estimate of the grade.
        options = {"output_margin": True} if hasattr(last, "get_booster") else {}
        return np.asarray(self.pipeline.predict(rows, **options), np.float64)


def fit_members(recipe: Recipe, examples: Examples, seed: int, *, ablate: bool = False) -> dict[str, Scorer]:
    """With `ablate`, also the members of `WITHOUT_CLASS_METRICS`."""
    aggregates = examples.rows[:, examples.positions(COLUMNS)]
    classes = Scorer(
        list(COLUMNS), recipe.classes_pipeline(seed).fit(aggregates, examples.is_clear.astype(int))
    )
    if not recipe.is_ensemble:
        return {"classes": classes}
    interface = recipe.interface_features(examples.label)
    # These are among those of `classes`, so the trees add nothing for a scan to measure.
    best = classes.pipeline[0].pvalues_.argsort(kind="stable")[: settings.TREE_AGGREGATES]
    best_aggregates = [COLUMNS[column] for column in best if COLUMNS[column] in classes.selected]
    members = {
        "classes": classes,
        "interface": _fit_to_grades(settings.interface_pipeline(examples.label), interface, examples),
        "trees": _fit_to_grades(settings.trees_pipeline(seed), [*best_aggregates, *interface], examples),
    }
    if ablate:
        members["interface_trees"] = _fit_to_grades(settings.trees_pipeline(seed), interface, examples)
    return members


def _fit_to_grades(pipeline: Any, features: list[str], examples: Examples) -> Scorer:
    planted = np.ones(len(examples.planted_rows))
    rows = np.vstack([examples.rows, examples.planted_rows])[:, examples.positions(features)]
    targets = np.concatenate([examples.grades / TOP_GRADE, planted])
    weights = np.concatenate([np.ones(len(examples.rows)), planted * settings.PLANTED_WEIGHT])
    return Scorer(features, pipeline.fit(rows, targets, regress__sample_weight=weights))
