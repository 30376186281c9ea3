"""Selectors that search for the subset of columns on which a classifier scores best."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions

from wsap.estimators._base import Floats, Integers, Mask, Selector
from wsap.estimators._fitness import Scoring, SubsetScorer

Fitness = Callable[[Mask], tuple[float, int]]

_COUNT = [Interval(Integral, 1, None, closed="left")]
_SHARE = [Interval(Real, 0, 1, closed="both")]
_TOURNAMENT_SIZE = 8
_ALL_NEIGHBOURS_UP_TO = 30


class _SubsetSearch(Selector):
    """Fitness is (1 - size_weight) x score + size_weight x the share of columns dropped."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimator": [HasMethods(["fit", "predict"]), None],
        "scoring": [StrOptions({"accuracy", "balanced_accuracy"}), callable],
        "cv": [Interval(Integral, 2, None, closed="left")],
        "size_weight": _SHARE,
        "random_state": ["random_state"],
    }
    estimator: Any
    scoring: Scoring
    cv: int
    size_weight: float
    random_state: int | np.random.RandomState | None

    def _select(self, X: Floats, y: Integers) -> Mask:
        random = check_random_state(self.random_state)
        score = SubsetScorer(self.estimator, X, y, self.cv, self.scoring, random)

        def fitness(mask: Mask) -> tuple[float, int]:
            kept = int(np.count_nonzero(mask))
            if not kept:
                return -np.inf, 0
            return (1 - self.size_weight) * score(mask) + self.size_weight * (1 - kept / len(mask)), -kept

        best = self._search(fitness, score, random)
        self.score_ = score(best)
        return best

    def _search(self, fitness: Fitness, score: SubsetScorer, random: np.random.RandomState) -> Mask:
        raise NotImplementedError

    def _random_mask(self, random: np.random.RandomState) -> Mask:
        """Every size is as likely. Tossing a coin for each column would always keep about half."""
        return random.permutation(int(self.n_features_in_)) <= random.randint(self.n_features_in_)


class GASelector(_SubsetSearch):
    """Selection by a genetic algorithm (Kumar et al., 2025).

    Half of each generation are mutated children of fit parents, and half are fresh random masks.

    Parameters
    ----------
    estimator : classifier or None
        Judges a subset, on columns scaled to [-1, 1]. None is Gaussian naive Bayes with a variance floor.
    scoring : "accuracy", "balanced_accuracy" or a function of (true, predicted) class numbers
    cv : int
        Stratified folds; fewer, with a warning, if a class has fewer rows.
    size_weight : float
        Fitness is (1 - size_weight) x score + size_weight x the share of columns dropped.
    population, max_generations : int
    patience : int
        It stops after this many generations that find no better mask.
    random_state : int, RandomState or None

    Attributes
    ----------
    support_ : (columns,), true for those kept
    score_ : float
        The kept columns' score in the search. It was optimised, so it flatters them.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **_SubsetSearch._parameter_constraints,
        "population": [Interval(Integral, 2, None, closed="left")],
        "max_generations": _COUNT,
        "patience": _COUNT,
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        scoring: Scoring = "accuracy",
        cv: int = 3,
        size_weight: float = 0.2,
        population: int = 50,
        max_generations: int = 50,
        patience: int = 10,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.size_weight = size_weight
        self.population = population
        self.max_generations = max_generations
        self.patience = patience
        self.random_state = random_state

    def _search(self, fitness: Fitness, score: SubsetScorer, random: np.random.RandomState) -> Mask:
        ranked = sorted(
            (self._random_mask(random) for _ in range(self.population)), key=fitness, reverse=True
        )
        stale = 0
        for _ in range(self.max_generations):
            best = ranked[0]
            children = [self._child(ranked, random) for _ in range(self.population // 2)]
            fresh = [self._random_mask(random) for _ in range(self.population - len(children))]
            ranked = sorted([best, *children, *fresh], key=fitness, reverse=True)
            stale = stale + 1 if ranked[0] is best else 0
            if stale == self.patience:
                break
        return ranked[0]

    def _child(self, ranked: list[Mask], random: np.random.RandomState) -> Mask:
        mother, father = random.randint(len(ranked), size=(2, _TOURNAMENT_SIZE)).min(axis=1)
        width = self.n_features_in_
        crossed = np.where(random.random(width) < 0.5, ranked[mother], ranked[father])
        mutated: Mask = crossed ^ (random.random(width) < 1 / width)
        return mutated


class SLSSelector(_SubsetSearch):
    """Selection by stochastic local search (Laachemi and Boughaci, 2020).

    From a random mask, each step flips either a random column or the one that gives the best fitness.

    Parameters
    ----------
    estimator, scoring, cv, random_state
        As for `GASelector`.
    size_weight : float
        As for `GASelector`. The paper has 0, with which nothing drives out a column that is merely useless.
    n_executions : int
        Independent searches, of which the best mask is kept.
    n_steps : int
        Flips in each execution.
    walk_probability : float
        The chance that a flip is random.
    n_neighbors : int
        With more than 30 columns, the best flip is sought among this many, drawn at random.

    Attributes
    ----------
    support_, score_
        As for `GASelector`.
    execution_scores_ : (n_executions,), the score of each execution's best mask
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **_SubsetSearch._parameter_constraints,
        "n_executions": _COUNT,
        "n_steps": _COUNT,
        "walk_probability": _SHARE,
        "n_neighbors": _COUNT,
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        scoring: Scoring = "accuracy",
        cv: int = 10,
        size_weight: float = 0.1,
        n_executions: int = 30,
        n_steps: int = 50,
        walk_probability: float = 0.6,
        n_neighbors: int = 20,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.size_weight = size_weight
        self.n_executions = n_executions
        self.n_steps = n_steps
        self.walk_probability = walk_probability
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def _search(self, fitness: Fitness, score: SubsetScorer, random: np.random.RandomState) -> Mask:
        bests = [self._execute(fitness, random) for _ in range(self.n_executions)]
        self.execution_scores_ = np.array(list(map(score, bests)))
        return max(bests, key=fitness)

    def _execute(self, fitness: Fitness, random: np.random.RandomState) -> Mask:
        columns = np.arange(self.n_features_in_)
        tried = len(columns) if len(columns) <= _ALL_NEIGHBOURS_UP_TO else self.n_neighbors
        best = mask = self._random_mask(random)
        for _ in range(self.n_steps):
            flips = random.permutation(columns)[: tried if random.random() > self.walk_probability else 1]
            neighbour = max((mask ^ (columns == flip) for flip in np.sort(flips)), key=fitness)
            if neighbour.any():
                mask = neighbour
                best = max(best, mask, key=fitness)
        return best
