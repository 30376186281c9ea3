"""How well a recipe finds the domains of services that it was not fitted to."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from wsap.domain.model import DomainModel, is_sure
from wsap.domain.recipe import DomainRecipe
from wsap.domain.training import train
from wsap.learning.folds import stratified_folds
from wsap_metrics.errors import InputError
from wsap_metrics.text.service_words import ServiceWords
from wsap_metrics.text.wordnet import WordNet


class HeldOutPrediction(NamedTuple):
    """A held-out service's true domain, and the probability that it was given for each domain."""

    domain: str
    probabilities: dict[str, float]


class DomainScores(NamedTuple):
    """One domain against the rest. The areas are None where there is nothing to rank."""

    precision: float
    recall: float
    f1: float
    false_positive_rate: float
    auc: float | None
    ap: float | None


class Evaluation(NamedTuple):
    # Of the likeliest domain, however unsure the model is.
    accuracy: float
    sure_share: float
    accuracy_when_sure: float | None
    domains: dict[str, DomainScores]
    macro: DomainScores
    weighted: DomainScores
    # True domains by predicted ones, in the order of `domains`.
    confusion: list[list[int]]


def outcomes_of(
    model: DomainModel, services: Sequence[ServiceWords], domains: Sequence[str]
) -> list[HeldOutPrediction]:
    rows = zip(domains, model.probabilities(services), strict=True)
    return [HeldOutPrediction(domain, dict(zip(model.domains, row, strict=True))) for domain, row in rows]


def cross_validate(
    services: Sequence[ServiceWords],
    domains: Sequence[str],
    recipe: DomainRecipe,
    *,
    groups: Sequence[str] | None = None,
    folds: int = 10,
    repeats: int = 1,
    wordnet: WordNet | None = None,
) -> list[HeldOutPrediction]:
    """An outcome for each service in each repeat. Every step is fitted inside the training fold."""
    outcomes = []
    for seed in range(recipe.seed, recipe.seed + repeats):
        for fit, test in _splits(domains, groups, folds, seed):
            model = train([services[row] for row in fit], [domains[row] for row in fit], recipe, wordnet)
            outcomes += outcomes_of(model, [services[row] for row in test], [domains[row] for row in test])
    return outcomes


def _splits(
    domains: Sequence[str], groups: Sequence[str] | None, folds: int, seed: int
) -> Iterator[tuple[list[int], list[int]]]:
    sizes = Counter(domains)
    folds = min(folds, max(sizes.values(), default=0), len(set(groups)) if groups else folds)
    if len(sizes) < 2 or folds < 2:
        needed = "two domains, one of them with two services" + (", and two groups" if groups else "")
        raise InputError(f"Cross-validation needs at least {needed}.")
    with warnings.catch_warnings():
        # A small domain misses some folds, which does no harm to scores that are pooled.
        warnings.filterwarnings("ignore", "The least populated class")
        splits = stratified_folds(domains, groups or None, folds, seed)
    for fit, test in splits:
        if len({domains[row] for row in fit}) < 2:
            raise InputError("A fold leaves only one domain to train on. Add services, or group them less.")
        yield fit.tolist(), test.tolist()


def summarise(outcomes: Sequence[HeldOutPrediction]) -> Evaluation:
    names = sorted({name for outcome in outcomes for name in (outcome.domain, *outcome.probabilities)})
    truth = np.array([names.index(outcome.domain) for outcome in outcomes])
    scores = np.array([[outcome.probabilities.get(name, 0) for name in names] for outcome in outcomes])
    predicted = scores.argmax(axis=1)
    sure = np.array([is_sure(row, row.argmax()) for row in scores])
    labels = np.arange(len(names))
    *rates, sizes = metrics.precision_recall_fscore_support(truth, predicted, labels=labels, zero_division=0)
    confusion = metrics.confusion_matrix(truth, predicted, labels=labels)
    false_rates = (confusion.sum(axis=0) - confusion.diagonal()) / np.maximum(len(truth) - sizes, 1)
    areas = [
        [
            area(truth == label, scores[:, label]) if 0 < sizes[label] < len(truth) else np.nan
            for label in labels
        ]
        for area in (metrics.roc_auc_score, metrics.average_precision_score)
    ]
    table = np.ma.masked_invalid(np.column_stack([*rates, false_rates, *areas]))
    return Evaluation(
        accuracy=float(np.mean(predicted == truth)),
        sure_share=float(sure.mean()),
        accuracy_when_sure=float(np.mean((predicted == truth)[sure])) if sure.any() else None,
        domains={name: DomainScores(*row) for name, row in zip(names, table.tolist(), strict=True)},
        macro=DomainScores(*np.ma.average(table, axis=0, weights=sizes > 0).tolist()),
        weighted=DomainScores(*np.ma.average(table, axis=0, weights=sizes).tolist()),
        confusion=confusion.tolist(),
    )
