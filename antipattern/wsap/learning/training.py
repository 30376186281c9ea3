"""From a labelled set to a model."""

from collections.abc import Iterator

import numpy as np

from wsap import __version__
from wsap.detectors import Model
from wsap.learning.dataset import Dataset
from wsap.learning.examples import FEWEST_OF_A_CLASS, examples_of
from wsap.learning.export import export
from wsap.learning.fitting import Fitted, fit
from wsap.learning.grades import CLEAR
from wsap.learning.recipe import Recipe
from wsap_metrics.errors import InputError
from wsap_metrics.features import FEATURES
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.verdict import REFERENCE_METRICS, ReferencePercentiles


def fit_all(dataset: Dataset, recipe: Recipe, seed: int = 0) -> dict[str, Fitted]:
    """A judgement for each label that has enough services on both sides."""
    return {
        label: fit(recipe, examples, seed)
        for label, examples in examples_of(dataset, recipe, seed).items()
        # An inner fold takes one away.
        if examples.smaller_class > FEWEST_OF_A_CLASS
    }


def train(dataset: Dataset, recipe: Recipe, seed: int = 0) -> Model:
    fitted = fit_all(dataset, recipe, seed)
    if not fitted:
        fewest = FEWEST_OF_A_CLASS + 1
        message = (
            f"No label has at least {fewest} services with it and {fewest} without. "
            f"Label more services. Where there are grades, a service has it from {CLEAR}."
        )
        raise InputError(message, dataset.table.path)
    percentiles = np.percentile(dataset.columns(REFERENCE_METRICS), range(101), axis=0).round(4)
    return Model(
        {label: export(judgement) for label, judgement in fitted.items()},
        ReferencePercentiles(dict(zip(REFERENCE_METRICS, percentiles.T.tolist(), strict=True))),
        {
            "wsap": __version__,
            "recipe": str(recipe),
            "seed": seed,
            "services": len(dataset.rows),
            "positives": {label: int(own.examples.is_clear.sum()) for label, own in fitted.items()},
            "group_by": dataset.grouped_by,
            "not_grouped": [
                label for label, own in fitted.items() if dataset.grouped_by and not own.by_publisher
            ],
        },
    )


def missed_rows(dataset: Dataset, model: Model) -> Iterator[str]:
    """A sentence for each service that is labelled with an anti-pattern which a scan with the model misses."""
    paths = dataset.text("path")
    for label, detector in model.detectors.items():
        rule = ANTIPATTERNS[label].rule.name
        for service in np.flatnonzero(dataset.grades[label] >= CLEAR):
            features = dict(zip(FEATURES, dataset.values[service].tolist(), strict=True))
            verdict = detector.verdict(features, dataset.symptoms[label][service])
            if verdict.detected:
                continue
            if verdict.symptoms == "none":
                reason = (
                    f"The contract lacks the symptoms; `wsap explain {rule}` gives them and their options"
                )
            else:
                reason = f"That is below the threshold of {detector.threshold:.2f}"
            line = dataset.table.lines[dataset.rows[service]]
            yield (
                f"A scan will not detect {rule} in {paths[service]} (line {line}): "
                f"the model gives it {verdict.probability:.2f}. {reason}."
            )
