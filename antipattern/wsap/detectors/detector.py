"""A fitted model, as a scan uses it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from wsap.detectors.steps import Step, logistic, run
from wsap_rules.verdict import ReferencePercentiles, Symptoms, Verdict, judge

_DECIMALS = 6


class Member(NamedTuple):
    """One voice of an ensemble: steps from its features to a score, and from that to a probability."""

    features: list[str]
    steps: list[Step]
    # The log-odds are score_weight x score + intercept.
    score_weight: float
    intercept: float
    # Its share of the vote.
    weight: float = 1.0
    # Format version 1 adds this to the log-odds when a contract has symptoms.
    symptom_weight: float = 0.0

    def log_odds(self, features: Mapping[str, float], has_symptoms: bool = False) -> float:
        [score] = run(self.steps, [features[name] for name in self.features])
        return self.score_weight * score + self.symptom_weight * has_symptoms + self.intercept


class Detector(Struct, frozen=True, dict=True):
    """The model of one anti-pattern. Its log-odds are the weighted mean of its members'."""

    members: dict[str, Member]
    threshold: float
    # From here up to `threshold`, a case is likely.
    likely_threshold: float | None = None
    # A model of format version 1 learned from no clear cases, and left those to the definition.
    # The default model now finds them for it.
    backstop: "Detector | None" = None

    @cached_property
    def features(self) -> set[str]:
        own = set().union(*(member.features for member in self.members.values()))
        return own | self.backstop.features if self.backstop else own

    def limited_to(self, features: Mapping[str, float]) -> "Detector":
        """With only the members that these features are enough for."""
        members = {
            name: member for name, member in self.members.items() if features.keys() >= set(member.features)
        }
        return replace(self, members=members, backstop=self.backstop and self.backstop.limited_to(features))

    def verdict(self, features: Mapping[str, float], symptoms: Symptoms) -> Verdict:
        votes = {name: member.log_odds(features, symptoms != "none") for name, member in self.members.items()}
        total = sum(member.weight for member in self.members.values())
        probability = logistic(
            sum(member.weight * votes[name] for name, member in self.members.items()) / total
        )
        verdict = judge(round(probability, _DECIMALS), self.threshold, symptoms, self.likely_threshold)
        if self.backstop and not verdict.detected and self.backstop.verdict(features, symptoms).detected:
            verdict = verdict._replace(detected=True, basis="definition")
        return verdict._replace(
            members={name: round(logistic(vote), _DECIMALS) for name, vote in votes.items()}
        )


class Model(Struct, frozen=True):
    detectors: dict[str, Detector]
    reference: ReferencePercentiles
    # What it was trained on and how, and how it scored.
    provenance: dict[str, Any]

    @property
    def features(self) -> set[str]:
        return set().union(*(detector.features for detector in self.detectors.values()))
