"""A verdict joins what a model believes with what a person can see in the contract."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

# Whether a person can see an anti-pattern in the contract.
Symptoms = Literal["none", "visible"]
Basis = Literal["model", "definition"]


class Verdict(NamedTuple):
    # The model's own. None if the model could not be run.
    probability: float | None
    detected: bool
    symptoms: Symptoms
    # Nothing is decided. If an import is missing, the probability is that of the part that could be read.
    held_back: bool = False
    # "definition" where that overruled the model: for want of any symptom, or for a clear case that a model
    # of format version 1 misses.
    basis: Basis = "model"
    # The probability from which the model counts as agreeing.
    threshold: float | None = None
    # Not detected, but it has symptoms and reaches the model's lower threshold, so it deserves advice.
    likely: bool = False
    # The probability that each member of the ensemble gives, by name.
    members: Mapping[str, float] = {}

    @property
    def outcome(self) -> str:
        """The probability and, where that alone does not tell the verdict, what does."""
        if self.held_back or self.probability is None:
            return "held back"
        figure = f"{self.probability:.2f}"
        if self.detected:
            return f"{figure} (detected)" if self.basis == "model" else f"{figure} (detected: clear case)"
        if self.likely:
            return f"{figure} (likely, but below {self.threshold:.2f})"
        if self.basis == "definition":
            return f"{figure} (no symptoms)"
        if self.symptoms != "none":
            return f"{figure} (some symptoms, but below {self.threshold:.2f})"
        return figure


NO_VERDICT = Verdict(None, False, "none", held_back=True)


def judge(
    probability: float, threshold: float, symptoms: Symptoms, likely_threshold: float | None = None
) -> Verdict:
    """A case needs both symptoms and a probability that reaches a threshold."""
    model_agrees = probability >= threshold
    if symptoms == "none":
        basis: Basis = "definition" if model_agrees else "model"
        return Verdict(probability, False, symptoms, basis=basis, threshold=threshold)
    likely = likely_threshold is not None and likely_threshold <= probability < threshold
    return Verdict(probability, model_agrees, symptoms, threshold=threshold, likely=likely)


class ReferencePercentiles(Struct, frozen=True):
    """The percentiles, 0 to 100, of some interface metrics over the services that a model learned from."""

    percentiles: Mapping[str, Sequence[float]]

    def typical(self, metric: str) -> float:
        return self.percentiles[metric][50]

    def percent_below(self, metric: str, value: float) -> int:
        return max(0, min(99, bisect_left(self.percentiles[metric], value) - 1))


REFERENCE_METRICS = ("nod", "data_call_share")
NO_REFERENCE = ReferencePercentiles({})
