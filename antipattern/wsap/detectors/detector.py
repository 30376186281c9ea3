"""A fitted model, as a scan uses it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from wsap.detectors.steps import Step, logistic, run
from wsap_rules.verdict import ReferencePercentiles


class Detector(NamedTuple):
    """The model of one anti-pattern: steps from its features to a score, and from that to a probability."""

    features: list[str]
    steps: list[Step]
    # The log-odds are score_weight x score + intercept.
    score_weight: float
    intercept: float
    threshold: float
    # Format version 1 adds this to them when a contract has symptoms, as `first_symptoms` defines those.
    symptom_weight: float = 0.0

    def probability(self, features: Mapping[str, float], has_first_symptoms: bool = False) -> float:
        score = _score(self, tuple(features[name] for name in self.features))
        return logistic(self.score_weight * score + self.symptom_weight * has_first_symptoms + self.intercept)

    def __hash__(self) -> int:
        # Its lists cannot be hashed, and these two tell detectors apart well enough.
        return hash((self.score_weight, self.intercept))


# Small contracts have few distinct rows, and scoring is much of their cost.
@lru_cache(maxsize=1 << 12)
def _score(detector: Detector, row: tuple[float, ...]) -> float:
    [score] = run(detector.steps, row)
    return score


class Model(NamedTuple):
    detectors: dict[str, Detector]
    reference: ReferencePercentiles
    # What it was trained on and how, and how it scored.
    provenance: dict[str, Any]

    @property
    def features(self) -> set[str]:
        return {name for detector in self.detectors.values() for name in detector.features}
