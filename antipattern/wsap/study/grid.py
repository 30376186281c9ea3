"""Which cells a study has."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, NamedTuple

from wsap.learning.catalogue import CLASSIFIERS, SAMPLERS, SELECTORS, columns_of, known_name
from wsap_metrics.aggregates import AGGREGATIONS

Design = Literal["small", "survey", "full"]

FACTORS = ("selector", "sampler", "classifier")

_CATALOGUE = (SELECTORS, SAMPLERS, CLASSIFIERS)
_SMALL = (
    ("all", "mean", "gini", "sigf", "infg", "pca", "cfs", "ga", "sls"),
    ("none", "smote", "upsam"),
    ("gnb", "dt", "logr", "knn", "svc-rbf", "lssvm-rbf", "welm-rbf", "extr"),
)
# A survey varies one factor at a time, while the other two keep to these quick and unlike levels.
_ANCHORS = (("mean", "sigf"), ("none", "upsam"), ("logr", "knn", "lssvm-rbf"))


class PipelineRecipe(NamedTuple):
    selector: str
    sampler: str
    classifier: str


def parse_levels(factor: str, text: str | None) -> list[str] | None:
    """The catalogue's names for a comma-separated list."""
    if text is None:
        return None
    known = _CATALOGUE[FACTORS.index(factor)]
    names = text.replace(",", " ").split() or [text]
    return list(dict.fromkeys(known_name(name, factor, known) for name in names))


def plan_recipes(
    design: Design, chosen: Sequence[list[str] | None], columns: Sequence[str]
) -> list[PipelineRecipe]:
    """`chosen` has the user's levels of each factor, or None to leave them to the design."""
    absent = {name for name in AGGREGATIONS if not columns_of(name, columns)}
    defaults: Sequence[Iterable[str]] = _SMALL if design == "small" else _CATALOGUE
    levels = [
        names or [name for name in default if name not in absent]
        for names, default in zip(chosen, defaults, strict=True)
    ]
    for selector in levels[0]:
        SELECTORS[selector](0, columns)  # refuses an aggregation that the table lacks, before any work
    recipes = [PipelineRecipe(*names) for names in product(*levels)]
    if design != "survey":
        return recipes
    anchors = [set(usual) & set(names) or {names[0]} for usual, names in zip(_ANCHORS, levels, strict=True)]
    return [
        recipe
        for recipe in recipes
        if sum(name not in held for name, held in zip(recipe, anchors, strict=True)) <= 1
    ]
