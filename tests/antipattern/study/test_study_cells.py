from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from wsap import estimators
from wsap.learning.catalogue import CLASSIFIERS, PAPER_PIPELINE, SAMPLERS, SELECTORS, build_pipeline
from wsap.study.experiment import Cell, CellOutcome, Experiment
from wsap.study.glossary import MEANINGS
from wsap.study.grid import plan_recipes
from wsap.study.results import results_table
from wsap.study.runner import run_cells
from wsap.study.statistics import compare, holm, signed_rank_test
from wsap_metrics.aggregates import AGGREGATIONS, COLUMNS
from wsap_metrics.errors import InputError

NAMES = [f"wmc_{aggregation}" for aggregation in AGGREGATIONS]
y = (np.arange(60) % 5 == 0).astype(np.intp)
X = np.random.default_rng(0).normal(size=(60, 16)) + y[:, None]
EXPERIMENT = Experiment(NAMES, X, {"GOWS": y}, seed=4, repeats=1)


def run(experiment, cells):
    return {
        cell: outcome for batch in run_cells(experiment, cells, jobs=1) for cell, outcome in batch.items()
    }


@pytest.mark.parametrize(
    ("recipe", "method"),
    [(PAPER_PIPELINE, "decision_function"), (("pca", "smote", "knn"), "predict_proba")],
)
def test_a_cell_scores_as_its_whole_pipeline_does(recipe, method):
    [outcome] = run(EXPERIMENT, [Cell("GOWS", *recipe)]).values()
    pipeline, folds = build_pipeline(*recipe, seed=4), StratifiedKFold(5, shuffle=True, random_state=4)
    scores = cross_val_predict(pipeline, X, y, cv=folds, method=method).reshape(60, -1)[:, -1]
    predicted = cross_val_predict(pipeline, X, y, cv=folds)
    expected = {
        "auc": roc_auc_score(y, scores),
        "ap": average_precision_score(y, scores),
        "f1": f1_score(y, predicted),
        "accuracy": np.mean(y == predicted),
    }
    assert outcome.scores == pytest.approx(expected, abs=1e-6)


def test_noise_scores_by_chance_unless_the_order_leaks():
    noise = replace(EXPERIMENT, features=np.random.default_rng(1).normal(size=(60, 300)), repeats=3)
    honest, leaky = (Cell("GOWS", *PAPER_PIPELINE, leaky) for leaky in (False, True))
    outcomes = run(noise, [honest, leaky])
    assert outcomes[honest].scores["auc"] < 0.65
    assert outcomes[leaky].scores["auc"] > 0.95


def test_the_leaky_order_keeps_groups_together_too():
    """Rows of one group are near copies, and the labels are noise: only a split group can be predicted."""
    random, groups = np.random.default_rng(2), np.arange(120) // 4
    features = random.normal(size=(30, 16))[groups] + random.normal(scale=0.01, size=(120, 16))
    grouped = Experiment(NAMES, features, {"GOWS": (groups % 3 == 0).astype(np.intp)}, groups, repeats=2)
    cells = [Cell("GOWS", "all", sampler, "lssvm-rbf", leaky=True) for sampler in ("none", "upsam", "smote")]
    assert all(outcome.scores["auc"] < 0.7 for outcome in run(grouped, cells).values())
    assert all(outcome.scores["auc"] > 0.9 for outcome in run(replace(grouped, groups=None), cells).values())


def test_every_name_is_explained():
    assert MEANINGS.keys() == {*SELECTORS, *SAMPLERS, *CLASSIFIERS}


def test_each_selector_and_sampler_is_fitted_once_a_fold(monkeypatch):
    calls = Counter()

    def count(kind, name):
        original = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *arguments: calls.update([name]) or original(*arguments))

    count(estimators.SIGFSelector, "fit")
    count(estimators.FallbackSampler, "fit_resample")
    run(
        EXPERIMENT,
        [Cell("GOWS", "sigf", *rest) for rest in product(["smote", "adasyn"], ["gnb", "dt", "knn"])],
    )
    assert calls == {"fit": 5, "fit_resample": 2 * 5}


def test_a_tiny_minority_is_recorded():
    tiny = replace(EXPERIMENT, labels={"GOWS": (np.arange(60) < 2).astype(np.intp)})
    [outcome] = run(tiny, [Cell("GOWS", "all", "smote", "logr")]).values()
    assert outcome.note == "smote cannot work on a minority of 1 in 2 of 2 folds, so rows were duplicated"
    assert outcome.scores


def test_a_kernel_machine_is_refused_more_rows_than_memory_allows():
    large = Experiment(NAMES, np.tile(X, (250, 1)), {"GOWS": np.tile(y, 250)}, repeats=1)
    [outcome] = run(large, [Cell("GOWS", "mean", "none", "lssvm-rbf")]).values()
    assert outcome == CellOutcome(note="lssvm-rbf failed: It takes up to 10,000 training rows, not 12,000.")


def test_a_classifier_that_raises_costs_only_its_own_cell(monkeypatch):
    monkeypatch.setitem(CLASSIFIERS, "dt", lambda seed: 1 / 0)
    failed, scored = run(EXPERIMENT, [Cell("GOWS", "all", "none", name) for name in ("dt", "gnb")]).values()
    assert failed == CellOutcome(note="dt failed: division by zero")
    assert scored.scores


def test_groups_stay_together():
    grouped = replace(EXPERIMENT, groups=np.arange(60) // 6)
    for train, test in grouped.splits("GOWS", seed=0):
        assert not set(train // 6) & set(test // 6)
    assert "one group" in replace(EXPERIMENT, groups=y).obstacle("GOWS")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "recipe",
    [
        *((name, "none", "logr") for name in SELECTORS),
        *(("all", name, "logr") for name in SAMPLERS),
        *(("all", "upsam", name) for name in CLASSIFIERS),
    ],
    ids="+".join,
)
def test_every_name_in_the_catalogue_learns(recipe):
    pipeline = build_pipeline(*recipe, seed=0, columns=NAMES).fit(X, y)
    new = X + 0.5 * (2 * y[:, None] - 1)
    has_margin = hasattr(pipeline, "decision_function")
    scores = pipeline.decision_function(new) if has_margin else pipeline.predict_proba(new)[:, 1]
    # These two see only whether a value is above the least, and the columns' proportions.
    assert roc_auc_score(y, scores) > (0.3 if recipe[2] in ("bnb", "mnb") else 0.8)


def test_names_may_be_typed_as_the_paper_has_them():
    assert repr(build_pipeline("OD", "ORGD", "LSSVM_RBF")) == repr(build_pipeline("all", "none", "lssvm-rbf"))
    with pytest.raises(InputError, match="Did you mean 'smote'"):
        build_pipeline("all", "smot", "rf")


def test_a_survey_has_every_name_and_a_full_grid_every_combination():
    survey = plan_recipes("survey", [None] * 3, COLUMNS)
    assert list(map(set, zip(*survey, strict=True))) == [set(SELECTORS), set(SAMPLERS), set(CLASSIFIERS)]
    assert len(survey) < 400
    assert len(plan_recipes("full", [None] * 3, COLUMNS)) == 26 * 6 * 36
    assert len(plan_recipes("full", [None] * 3, ["height"])) == 10 * 6 * 36


def test_ranks_come_from_complete_blocks_that_do_not_leak():
    table = {"A": (0.9, 0.8, 0.7), "B": (0.6, 0.6, 0.5), "C": (0.7, 0.9, 0.8), "D": (0.1,)}
    outcomes = {
        Cell(label, "all", "none", classifier): CellOutcome({"auc": score})
        for label, scores in table.items()
        for classifier, score in zip(("rf", "dt", "knn"), scores, strict=False)
    }
    outcomes[Cell("A", "all", "none", "xgb", leaky=True)] = CellOutcome({"auc": 1.0})
    comparison = compare(results_table(outcomes), "classifier", "auc")
    assert comparison.blocks == 3
    assert [level.name for level in comparison.levels] == ["dt", "rf", "knn"]
    assert [level.mean_rank for level in comparison.levels] == pytest.approx([4.5 / 3, 5.5 / 3, 8 / 3])
    assert comparison.levels[0].quartiles == pytest.approx((0.6, 0.7, 0.8, 0.85, 0.9))


def test_wilcoxon_and_holm_on_worked_examples():
    assert signed_rank_test(np.array([0, -1, -2, -3, -4, -5, -6.0])) == (-1, pytest.approx(2 / 2**6))
    assert signed_rank_test(np.zeros(9)) == (0, 1)
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
