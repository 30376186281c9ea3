"""What each anti-pattern is learned from: the graded services, and clear cases planted from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsap.estimators import Floats
from wsap.learning.dataset import Dataset
from wsap.learning.folds import Fold, stratified_folds
from wsap.learning.grades import CLEAR, Grades
from wsap.learning.outlines import as_wsdl
from wsap.learning.planting import plant
from wsap.learning.recipe import Recipe
from wsap_metrics.aggregates import COLUMNS
from wsap_metrics.features import measure_features
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract

Flags = NDArray[np.bool_]

# In any rows that are trained on. A sampler needs two.
FEWEST_OF_A_CLASS = 2


class Examples(NamedTuple):
    label: str
    # The names of the columns of `rows` and `planted_rows`.
    features: list[str]
    rows: Floats
    grades: Grades
    has_symptoms: Flags
    publishers: NDArray[np.intp] | None
    planted_rows: Floats
    # For each planted case, which of the real services it was made from.
    sources: Flags

    @property
    def is_clear(self) -> Flags:
        return self.grades >= CLEAR

    @property
    def smaller_class(self) -> int:
        return int(np.bincount(self.is_clear, minlength=2).min())

    def positions(self, features: Sequence[str]) -> list[int]:
        position = {name: number for number, name in enumerate(self.features)}
        return [position[name] for name in features]

    def only(self, services: NDArray[np.intp]) -> "Examples":
        """Some of the services, with nothing that was planted from any other."""
        kept = ~np.delete(self.sources, services, axis=1).any(axis=1)
        return self._replace(
            rows=self.rows[services],
            grades=self.grades[services],
            has_symptoms=self.has_symptoms[services],
            publishers=None if self.publishers is None else self.publishers[services],
            planted_rows=self.planted_rows[kept],
            sources=self.sources[kept][:, services],
        )

    def folds_by_publisher(self, count: int, seed: int, least_kept: float = 0) -> list[Fold] | None:
        """None if there are too few publishers, or a fold would train on less than `least_kept` of a class."""
        if self.publishers is None or len(set(self.publishers)) < count:
            return None
        folds = stratified_folds(self.is_clear, self.publishers, count, seed)
        fewest = min(np.bincount(self.is_clear[train], minlength=2).min() for train, _ in folds)
        return folds if fewest >= max(FEWEST_OF_A_CLASS, least_kept * self.smaller_class) else None

    def folds_by_service(self, count: int, seed: int) -> list[Fold]:
        return stratified_folds(self.is_clear, None, count, seed)


def examples_of(dataset: Dataset, recipe: Recipe, seed: int) -> dict[str, Examples]:
    """By label. A planted case records its sources, so that a fold can leave out those made from its test rows."""
    services = len(dataset.rows)
    are_god_objects = (dataset.grades.get("GOWS", np.zeros(services)) >= CLEAR).tolist()
    cases = plant(dataset.outlines, are_god_objects, seed) if recipe.is_ensemble else []
    examples = {}
    for label, grades in dataset.grades.items():
        features = [*COLUMNS, *recipe.interface_features(label)]
        own = [case for case in cases if label in case.labels]
        rows, sources = np.zeros((len(own), len(features))), np.zeros((len(own), services), bool)
        for position, case in enumerate(own):
            interface = Interface(read_contract("planted.wsdl", data=as_wsdl(case.outline)))
            rows[position] = list(measure_features(interface, features).values())
            sources[position, case.sources] = True
        has_symptoms = np.array([symptoms != "none" for symptoms in dataset.symptoms[label]])
        examples[label] = Examples(
            label,
            features,
            dataset.columns(features),
            grades,
            has_symptoms,
            dataset.publishers,
            rows,
            sources,
        )
    return examples
