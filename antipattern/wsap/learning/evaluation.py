"""Repeated cross-validation of the whole judgement, beside its members and the paper's pipeline."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn import metrics

from wsap.estimators import Floats
from wsap.learning.catalogue import PAPER_PIPELINE
from wsap.learning.dataset import Dataset
from wsap.learning.examples import Examples, Flags, examples_of
from wsap.learning.fitting import fit
from wsap.learning.folds import Fold
from wsap.learning.grades import ARGUABLE, CLEAR, Grades
from wsap.learning.members import MEMBERS, WITHOUT_CLASS_METRICS, fit_members
from wsap.learning.recipe import Recipe
from wsap.parallel import Crashed, run_tasks
from wsap_metrics.errors import InputError

FOLDS = 5
MEASURES = ("auc", "ap", "precision", "recall", "f1")
Scores = dict[str, float]


class _CrossValidationRun(NamedTuple):
    label: str
    seed: int
    folds: list[Fold]


class Predictions(NamedTuple):
    """For each service, from the fold that had not seen it."""

    score: Floats
    detected: Flags
    likely: Flags
    is_probability: bool


def evaluate(
    dataset: Dataset, recipe: Recipe, *, seed: int = 0, repeats: int = 5, jobs: int | None = None
) -> dict[str, Any]:
    """The scores of each label and their mean, each with its standard deviation over the repeats."""
    examples = examples_of(dataset, recipe, seed)
    tasks: list[_CrossValidationRun] = []
    not_scorable, not_grouped = {}, []
    seeds = np.random.SeedSequence(seed).generate_state(repeats).tolist()
    for label, own in examples.items():
        if own.smaller_class < FOLDS:
            not_scorable[label] = (
                f"it needs {FOLDS} services with it and {FOLDS} without, "
                f"and has {own.is_clear.sum():,} and {(~own.is_clear).sum():,}"
            )
            continue
        dealt = [folds for own_seed in seeds if (folds := own.folds_by_publisher(FOLDS, own_seed))]
        if len(dealt) < repeats:
            dealt = [own.folds_by_service(FOLDS, own_seed) for own_seed in seeds]
            not_grouped.append(label)
        tasks += [
            _CrossValidationRun(label, own_seed, folds) for own_seed, folds in zip(seeds, dealt, strict=True)
        ]
    if not tasks:
        reasons = "; ".join(f"{label}: {reason}" for label, reason in not_scorable.items())
        raise InputError(f"No label can be scored. {reasons}.", dataset.table.path)
    # By what predicts, then by label, with an entry for each repeat.
    predicted: dict[str, dict[str, list[Predictions]]] = defaultdict(lambda: defaultdict(list))
    results = run_tasks(partial(_predict, examples, recipe), tasks, jobs=jobs, label="Cross-validating")
    for task, result in zip(tasks, results, strict=True):
        if isinstance(result, Crashed):
            raise InputError(f"{task.label} cannot be fitted: {result.reason}", dataset.table.path)
        for name, predictions in result.items():
            predicted[name][task.label].append(predictions)
    summaries = {name: _summary(examples, by_label) for name, by_label in predicted.items()}
    whole = predicted["whole"]
    return {
        "services": len(dataset.rows),
        "folds": FOLDS,
        "repeats": repeats,
        "seed": seed,
        "group_by": dataset.grouped_by,
        **summaries["whole"],
        "not_scorable": not_scorable,
        "not_grouped": not_grouped if dataset.grouped_by else [],
        "members": {name: summaries[name] for name in MEMBERS if name in summaries},
        "without_class_metrics": summaries.get("without_class_metrics"),
        "paper": summaries["paper"],
        "warnings": _tallies(dataset, {label: [own.detected for own in whole[label]] for label in whole}),
        "advice": _tallies(dataset, {label: [own.likely for own in whole[label]] for label in whole}),
    }


def _predict(
    by_label: dict[str, Examples], recipe: Recipe, repeat: _CrossValidationRun
) -> dict[str, Predictions]:
    """Only real services are scored. Predictions are pooled over the folds, since one has only a few positives."""
    label, seed, folds = repeat
    examples = by_label[label]
    voters: dict[str, tuple[str, ...]] = {"whole": ("classes",)}
    if recipe.is_ensemble:
        voters = {"whole": MEMBERS, "without_class_metrics": WITHOUT_CLASS_METRICS}
        voters |= {name: (name,) for name in MEMBERS}
    # Each service's score, and the two thresholds of its fold.
    tables = {name: np.zeros((3, len(examples.rows))) for name in (*voters, "paper")}
    for train, test in folds:
        seen, unseen = examples.only(train), examples.only(test)
        fitted = fit(recipe, seen, seed, ablate=True)
        scores = fitted.scores(unseen)
        for name, members in voters.items():
            vote = fitted.vote(members)
            tables[name][:, test] = np.broadcast_arrays(
                vote.probabilities(scores), vote.threshold, vote.likely_threshold
            )
        tables["paper"][0, test] = fit_members(Recipe(PAPER_PIPELINE), seen, seed)["classes"].scores(unseen)
    predictions = {}
    for name, (score, threshold, likely_threshold) in tables.items():
        # The paper decides by the sign of the score, and asks for no symptoms.
        is_candidate = examples.has_symptoms | (name == "paper")
        detected = is_candidate & (score >= threshold)
        likely = is_candidate & ~detected & (score >= likely_threshold)
        predictions[name] = Predictions(score, detected, likely, is_probability=name != "paper")
    return predictions


def _measures(examples: Examples, predictions: Predictions) -> Scores:
    truth, score, detected = examples.is_clear, predictions.score, predictions.detected
    ranking = metrics.roc_auc_score(truth, score), metrics.average_precision_score(truth, score)
    deciding = metrics.precision_recall_fscore_support(truth, detected, average="binary", zero_division=0)
    scores = dict(zip(MEASURES, map(float, (*ranking, *deciding[:3])), strict=True))
    if predictions.is_probability:
        scores["brier"] = float(metrics.brier_score_loss(truth, score))
        scores["symptoms_f1"] = float(metrics.f1_score(truth, examples.has_symptoms, zero_division=0))
    return scores


def _summary(examples: dict[str, Examples], by_label: dict[str, list[Predictions]]) -> dict[str, Any]:
    scores = [[_measures(examples[label], own) for own in repeats] for label, repeats in by_label.items()]
    names = list(scores[0][0])
    # Labels by repeats by measures.
    table = np.array([[list(own.values()) for own in repeats] for repeats in scores])

    def described(repeats: Floats) -> dict[str, Any]:
        mean = dict(zip(names, repeats.mean(0).round(4).tolist(), strict=True))
        spread = dict(zip(names, repeats.std(0).round(4).tolist(), strict=True))
        return {**mean, "std": spread}

    return {
        "labels": dict(zip(by_label, map(described, table), strict=True)),
        "mean": described(table.mean(0)),
    }


def _tallies(dataset: Dataset, reported: dict[str, list[Flags]]) -> dict[str, Any]:
    """How the services that were reported are graded, for each label and for all of them together."""
    return {
        "labels": {label: _tally(dataset.grades[label], np.array(own)) for label, own in reported.items()},
        "pooled": _tally(
            np.concatenate([dataset.grades[label] for label in reported]), np.hstack(list(reported.values()))
        ),
    }


def _tally(grades: Grades, reported: Flags) -> dict[str, float | None]:
    """`reported` has a row for each repeat. A count is the mean over those."""
    times = reported.mean(axis=0)
    count, is_clear = times.sum(), grades >= CLEAR

    def share(among: Flags, total: float) -> float | None:
        return round(float(times[among].sum() / total), 4) if total else None

    return {
        "count": round(float(count), 2),
        "clear": share(is_clear, count),
        "arguable": share(grades == ARGUABLE, count),
        "wrong": share(grades < ARGUABLE, count),
        "clear_cases": int(is_clear.sum()),
        "clear_cases_reported": share(is_clear, is_clear.sum()),
    }
