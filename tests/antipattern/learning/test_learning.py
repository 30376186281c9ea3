import json
import random

import numpy as np
import pytest

import wsap
from tests.contracts import SOUND, about, service, write
from tests.support import DATA, EXAMPLES, needs_data, run_wsap
from wsap.detectors import load_model, save_model
from wsap.learning.catalogue import PAPER_PIPELINE
from wsap.learning.dataset import load_dataset
from wsap.learning.evaluation import evaluate
from wsap.learning.examples import examples_of
from wsap.learning.export import EXPORTABLE, export
from wsap.learning.fitting import best_threshold
from wsap.learning.grades import read_grades
from wsap.learning.recipe import INTERFACE_FEATURES, LEAST_VOTE, WARNING_GAINS, Recipe
from wsap.learning.training import fit_all, missed_rows, train
from wsap.tables import read_table
from wsap_metrics.features import FEATURES

NOUNS = "Order Payroll Vehicle Newsletter Patient Warehouse Policy Ticket".split()
VERBS = "Create Cancel Approve Submit Renew Update Transfer Find".split()

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    """Thirty made-up services, of which every third is a god object."""
    folder, choose = tmp_path_factory.mktemp("labelled"), random.Random(0)
    rows = ["Path;Team;gows;Chatty"]
    for index in range(30):
        is_god = index % 3 == 0
        nouns, verbs = (
            choose.sample(NOUNS, choose.randint(3, 5) if is_god else 1),
            choose.sample(VERBS, choose.randint(5, 7)),
        )
        write(folder, {f"wsdl/{index}.wsdl": service(about(nouns, verbs))})
        rows.append(f"wsdl\\{index}.wsdl;team{index % 7};{'yes' if is_god else 'no'};{int(index == 1)}")
    return write(folder, {"labels.csv": "\n".join([*rows, "absent.wsdl;team0;no;0"])})


@pytest.fixture(scope="module")
def made_up(labels):
    return load_dataset(labels, jobs=1)


@pytest.fixture(scope="module")
def benchmark_set():
    return load_dataset(DATA / "antipatterns" / "labels.csv", jobs=1)


def assert_same_probabilities(detector, fitted, dataset):
    rows = [dict(zip(FEATURES, row, strict=True)) for row in dataset.values.tolist()]
    expected = fitted.vote(fitted.members).probabilities(fitted.scores(fitted.examples))
    # The class metrics alone know nothing of names, which leaves them the base rate.
    assert np.ptp(expected) > 0.1 or (fitted.examples.label, list(fitted.members)) == ("AWS", ["classes"])
    assert [detector.verdict(row, "none").probability for row in rows] == pytest.approx(expected, abs=1e-3)


def test_the_shipped_model_has_the_features_of_the_recipe():
    for label, detector in load_model().detectors.items():
        classes, interface, trees = detector.members.values()
        assert interface.features == list(INTERFACE_FEATURES[label])
        assert interface.steps[0]["ranges"] == list(map(list, INTERFACE_FEATURES[label].values()))
        assert set(interface.features) < set(trees.features) <= {*classes.features, *interface.features}
        assert min(member.weight for member in detector.members.values()) >= LEAST_VOTE


@needs_data
def test_the_shipped_model_is_the_ensemble_that_make_model_fits():
    dataset = load_dataset(DATA / "reviewed" / "labels.csv", jobs=1)
    assert load_model().provenance["services"] == len(dataset.rows)
    for label, fitted in fit_all(dataset, Recipe()).items():
        detector = load_model().detectors[label]
        assert_same_probabilities(detector, fitted, dataset)
        assert detector.threshold == pytest.approx(export(fitted).threshold, abs=0.01)


@needs_data
def test_the_papers_model_is_the_pipeline_that_make_model_fits(benchmark_set):
    for label, fitted in fit_all(benchmark_set, Recipe(PAPER_PIPELINE)).items():
        assert_same_probabilities(load_model("paper").detectors[label], fitted, benchmark_set)


@pytest.mark.parametrize(
    "parts",
    [
        None,
        ("pca", "smote", "logr"),
        ("ga", "smote", "lssvm-rbf"),
        *(("sigf", "upsam", name) for name in EXPORTABLE if name not in ("dl3", "dl4", "dl5", "dl6")),
    ],
    ids=str,
)
def test_an_exported_pipeline_gives_the_same_probabilities(made_up, parts):
    fitted = fit_all(made_up, Recipe(parts))["GOWS"]
    assert_same_probabilities(export(fitted), fitted, made_up)


def test_a_trained_model_serves_a_scan(labels, tmp_path):
    result = run_wsap(
        "train", labels, "--output", tmp_path / "team.json", "--classifier", "XGBoost", "--jobs", 1
    )
    assert result.returncode == 2
    assert "absent.wsdl: There is no such file" in result.stderr and "CWS has too few" in result.stderr
    assert load_model(tmp_path / "team.json").provenance["scores"]["GOWS"]["auc"] > 0.9
    own, shipped = (
        wsap.scan(EXAMPLES / "shop.wsdl", model=each).contracts[0] for each in (tmp_path / "team.json", None)
    )
    assert own.antipatterns["GOWS"].probability != shipped.antipatterns["GOWS"].probability
    assert own.antipatterns["CWS"] == shipped.antipatterns["CWS"]


def test_training_names_the_positives_that_a_scan_would_miss(made_up):
    # The second service has one subject, so it lacks the symptoms.
    grades = made_up.grades["GOWS"].copy()
    grades[1] = 4
    taught = made_up._replace(grades={"GOWS": grades})
    [missed] = missed_rows(taught, train(taught, Recipe()))
    assert "god-object in wsdl\\1.wsdl (line 3)" in missed and "lacks the symptoms" in missed


def test_nothing_that_was_planted_from_a_test_row_is_trained_on(made_up):
    examples = examples_of(made_up, Recipe(), seed=0)["GOWS"]
    [test_row, *_] = np.flatnonzero(examples.sources[0])
    kept = examples.only(np.delete(np.arange(len(examples.rows)), test_row))
    assert 0 < len(kept.planted_rows) < len(examples.planted_rows)
    assert kept.planted_rows.tolist() == examples.planted_rows[~examples.sources[:, test_row]].tolist()


def test_a_classifier_that_is_not_data_is_refused(labels, tmp_path):
    result = run_wsap("train", labels, "--output", tmp_path / "m.json", "--classifier", "knn")
    assert result.returncode == 2 and "cannot be saved as data" in result.stderr


def test_evaluate_scores_what_it_can_beside_the_paper(labels):
    result = json.loads(
        run_wsap(
            "evaluate", labels, *["--repeats", "1", "--group-by", "team", "--format", "json", "-j", "1"]
        ).stdout
    )
    assert result["mean"]["auc"] == result["labels"]["GOWS"]["auc"] > 0.9
    assert result["mean"].keys() >= {"auc", "ap", "f1"} <= result["paper"]["mean"].keys()
    assert result["mean"]["symptoms_f1"] > 0.8
    assert list(result["not_scorable"]) == ["CWS"]
    assert list(result["members"]) == ["classes", "interface", "trees"]
    assert result["without_class_metrics"]["mean"]["auc"] > 0.9
    assert result["warnings"]["pooled"]["clear"] == result["mean"]["precision"]
    assert result["warnings"]["pooled"]["clear_cases_reported"] == result["mean"]["recall"]


def test_a_service_that_is_listed_twice_is_refused(tmp_path):
    table = write(tmp_path, {"l.csv": "path,GOWS\na.wsdl,1\n./a.wsdl,0\n", "a.wsdl": service(SOUND)})
    with pytest.raises(wsap.InputError, match=r"l.csv:3: .*already on line 2"):
        load_dataset(table)


@needs_data
def test_shuffled_labels_score_as_chance(benchmark_set):
    shuffle = np.random.default_rng(0).permutation
    shuffled = benchmark_set._replace(
        grades={label: shuffle(benchmark_set.grades[label]) for label in ("CWS", "AWS")}, publishers=None
    )
    result = evaluate(shuffled, Recipe(), repeats=1, jobs=1)
    # The mean of two AUCs with some 20 positives each has a standard deviation of about 0.05.
    assert result["mean"]["auc"] == pytest.approx(0.5, abs=0.15)
    assert result["paper"]["mean"]["auc"] == pytest.approx(0.5, abs=0.15)
    assert result["mean"]["f1"] < 0.2


@needs_data
def test_a_label_that_one_provider_holds_falls_back_to_stratified_folds(benchmark_set):
    some = benchmark_set._replace(grades={label: benchmark_set.grades[label] for label in ("GOWS", "DWS")})
    result = evaluate(some, Recipe(PAPER_PIPELINE), repeats=1, jobs=1)
    assert (result["group_by"], result["not_grouped"]) == ("provider", ["DWS"])
    assert list(result["labels"]) == ["GOWS", "DWS"]


def test_a_publisher_stays_in_one_fold(labels):
    examples = examples_of(load_dataset(labels, jobs=1, group_by="team"), Recipe(PAPER_PIPELINE), 0)["GOWS"]
    folds = examples.folds_by_publisher(4, seed=0)
    assert len(folds) == 4
    assert all(set(seen % 7).isdisjoint(unseen % 7) for seen, unseen in folds)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("GOWS,CWS|1,no|0,yes", {"GOWS": [4, 0], "CWS": [0, 4]}),
        ("GOWS,CWS|3,1|2,0", {"GOWS": [3, 2], "CWS": [1, 0]}),
        ("GOWS,GOWS_grade,CWS|1,3,1|0,1,0", {"GOWS": [3, 1], "CWS": [4, 0]}),
    ],
)
def test_labels_are_grades_or_flags(tmp_path, columns, expected):
    table = read_table(write(tmp_path, {"l.csv": columns.replace("|", "\n")}))
    assert {label: grades.tolist() for label, grades in read_grades(table).items()} == expected


@pytest.mark.parametrize("grade", ["5", "2.5", "-1"])
def test_a_grade_off_the_scale_is_refused(tmp_path, grade):
    with pytest.raises(wsap.InputError, match=r"l.csv:3: .*from 0 to 4"):
        read_grades(read_table(write(tmp_path, {"l.csv": f"path,GOWS\na,3\nb,{grade}\n"})))


def test_a_threshold_lies_between_the_wrong_and_the_clear_cases():
    probabilities, grades = np.repeat([0.2, 0.4], 6), np.repeat([0, 4], 6)
    assert best_threshold(probabilities, grades, WARNING_GAINS, 0.1, 0.8) == pytest.approx(0.3, abs=0.02)
    assert best_threshold(probabilities, grades * 0, WARNING_GAINS, 0.1, 0.8) > 0.5


def test_the_same_seed_gives_the_same_file(made_up, tmp_path):
    for name in ("first", "second"):
        save_model(train(made_up, Recipe(), 7), tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
