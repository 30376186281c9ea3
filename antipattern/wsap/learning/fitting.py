"""Fitting the whole judgement of one anti-pattern: its members, their calibration and votes, and thresholds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression

from wsap.estimators import Floats
from wsap.learning import recipe as settings
from wsap.learning.examples import Examples
from wsap.learning.grades import Grades
from wsap.learning.members import Scorer, fit_members
from wsap.learning.recipe import Recipe

# By grade, what a probability should be: an arguable case counts as half a case.
_TARGETS = np.array([0, 0, 0.5, 1, 1])
_CANDIDATE_THRESHOLDS = 71
_NEVER_CERTAIN = 1e-6


class Calibration(NamedTuple):
    # The log-odds are score_weight x score + intercept.
    score_weight: float
    intercept: float

    def log_odds(self, scores: Floats) -> Floats:
        return self.score_weight * scores + self.intercept


class Vote(NamedTuple):
    """How the scores of some members become a probability, and that a verdict."""

    calibrations: dict[str, Calibration]
    weights: dict[str, float]
    threshold: float
    likely_threshold: float

    def probabilities(self, scores: Mapping[str, Floats]) -> Floats:
        votes = [calibration.log_odds(scores[name]) for name, calibration in self.calibrations.items()]
        return np.asarray(expit(np.average(votes, axis=0, weights=list(self.weights.values()))))


class Fitted(NamedTuple):
    members: dict[str, Scorer]
    examples: Examples
    # Each member's scores of those services, from fits that had not seen their publishers.
    unseen_scores: dict[str, Floats]
    # False if the publishers allowed no folds, so that those fits had only not seen the service itself.
    by_publisher: bool

    def scores(self, examples: Examples) -> dict[str, Floats]:
        return {name: member.scores(examples) for name, member in self.members.items()}

    def vote(self, names: Iterable[str]) -> Vote:
        """The vote of these members. It is learned from real services alone."""
        grades, has_symptoms = self.examples.grades, self.examples.has_symptoms
        targets = _TARGETS[grades]
        calibrations = {name: _calibration(self.unseen_scores[name], targets) for name in names}
        votes = np.column_stack(
            [line.log_odds(self.unseen_scores[name]) for name, line in calibrations.items()]
        )
        weights = _weights(votes, targets)
        candidates = expit(votes @ weights)[has_symptoms], grades[has_symptoms]
        lowest, highest = settings.THRESHOLD_RANGE
        threshold = best_threshold(*candidates, settings.WARNING_GAINS, lowest, highest)
        likely = best_threshold(*candidates, settings.ADVICE_GAINS, lowest, threshold)
        return Vote(calibrations, dict(zip(calibrations, weights.tolist(), strict=True)), threshold, likely)


def fit(recipe: Recipe, examples: Examples, seed: int, *, ablate: bool = False) -> Fitted:
    members = fit_members(recipe, examples, seed, ablate=ablate)
    count = min(settings.INNER_FOLDS, examples.smaller_class)
    by_publisher = examples.folds_by_publisher(count, seed, settings.LEAST_KEPT_BY_INNER_FOLDS)
    scores = {name: np.empty(len(examples.rows)) for name in members}
    for train, test in by_publisher or examples.folds_by_service(count, seed):
        unseen = examples.only(test)
        for name, member in fit_members(recipe, examples.only(train), seed, ablate=ablate).items():
            scores[name][test] = member.scores(unseen)
    return Fitted(members, examples, scores, by_publisher is not None)


def _calibration(scores: Floats, targets: Floats) -> Calibration:
    # The penalty must not depend on a member's scale.
    spread = float(scores.std()) or 1.0
    # Each service is given once as a case and once as none, weighted by how far it is each.
    line = LogisticRegression(C=settings.CALIBRATION_C).fit(
        np.tile(scores / spread, 2)[:, None], np.repeat([1, 0], len(scores)), np.append(targets, 1 - targets)
    )
    if line.coef_[0, 0] <= 0:
        # A score must not count against the anti-pattern. This one tells nothing, which leaves the base rate.
        return Calibration(0.0, float(logit(targets.mean())))
    return Calibration(float(line.coef_[0, 0] / spread), float(line.intercept_[0]))


def _weights(votes: Floats, targets: Floats) -> Floats:
    """The shares of the vote with the least log loss, given a pull towards equal ones."""
    equal = np.full(votes.shape[1], 1 / votes.shape[1])

    def loss(weights: Floats) -> float:
        probabilities = np.clip(expit(votes @ weights), _NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
        likelihood = targets @ np.log(probabilities) + (1 - targets) @ np.log1p(-probabilities)
        return float(settings.PULL_TO_EQUAL_VOTES * np.sum((weights - equal) ** 2) - likelihood)

    best = minimize(
        loss,
        equal,
        method="SLSQP",
        bounds=[(settings.LEAST_VOTE, 1)] * len(equal),
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
    )
    return np.asarray(best.x.round(3))


def best_threshold(
    probabilities: Floats, grades: Grades, gains: Sequence[float], lowest: float, highest: float
) -> float:
    """The mean of the thresholds that gain nearly the most. The very best would hinge on one or two services."""
    thresholds = np.linspace(lowest, highest, _CANDIDATE_THRESHOLDS)
    gained = (probabilities >= thresholds[:, None]) @ np.take(gains, grades)
    return round(float(thresholds @ softmax(gained / settings.THRESHOLD_TOLERANCE)), 3)
