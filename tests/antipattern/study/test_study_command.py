import csv
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from lxml import html

from tests.support import DATA, needs_data, run_wsap
from wsap.study.data import DataSource, load_experiment
from wsap_metrics.errors import InputError

LABEL = "=<b>slow</b>"
GRID = ("--selectors", "all,SIGF", "--samplers", "none,smote", "--classifiers", "gnb,lssvm-rbf", "--leaky")
OUTPUTS = ("results.csv", "ranks.csv", "comparisons.csv", "index.html")


def rows_of(folder):
    return list(csv.DictReader((folder / "results.csv").read_text(encoding="utf-8").splitlines()))


def contents(folder):
    return [(folder / name).read_bytes() for name in OUTPUTS]


def write_table(path, shift=2):
    X = np.random.default_rng(0).normal(size=(60, 3)) + shift * (np.arange(60) < 15)[:, None]
    lines = [f"s{row},{a:.4f},{b:.4f},{c:.4f},{int(row < 15)}" for row, (a, b, c) in enumerate(X)]
    path.write_text("\n".join([f"service,a,b,c,{LABEL}", *lines]), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    table = write_table(folder / "own.csv")
    assert run_wsap("study", table, "--output", folder, *GRID, "--jobs", 1).returncode == 0
    return table, folder


def test_results_have_every_cell_with_the_leaky_score_beside_it(finished):
    rows = rows_of(finished[1])
    assert len({(row["selector"], row["sampler"], row["classifier"]) for row in rows}) == len(rows) == 8
    assert {row["label"] for row in rows} == {f"'{LABEL}"}
    assert all(
        float(row[name]) > 0.75 for row in rows for name in ("auc", "ap", "f1", "accuracy", "leaky_auc")
    )


def test_the_page_is_one_file_in_which_names_stay_text(finished):
    page = html.parse(finished[1] / "index.html").getroot()
    assert LABEL in page.text_content()
    assert "A leaky score is no estimate" in page.text_content()
    assert len(page.xpath("//div[@class='by-auc']//svg[@role='img']")) == 6
    assert not page.xpath("//*[@src or contains(@href, '//')]")


def test_a_killed_run_goes_on_to_the_same_results(finished, tmp_path):
    table, folder = finished
    arguments = ["study", str(table), "--output", str(tmp_path), *GRID]
    journal = tmp_path / "cells.jsonl"
    with subprocess.Popen([sys.executable, "-m", "wsap", *arguments, "--jobs", "1"]) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.005)
        process.kill()
    journal.write_bytes(journal.read_bytes()[:-9])
    resumed = run_wsap(*arguments, "--jobs", 1)
    assert "kept from an earlier run" in resumed.stderr
    assert "; 0 kept" not in resumed.stderr
    assert contents(tmp_path) == contents(folder)


def test_cells_of_other_data_are_not_reused(finished, tmp_path):
    shutil.copytree(finished[1], tmp_path, dirs_exist_ok=True)
    run_wsap("study", write_table(tmp_path / "own.csv", shift=0), "--output", tmp_path, *GRID, "--jobs", 1)
    for new, old in zip(rows_of(tmp_path), rows_of(finished[1]), strict=True):
        assert float(new["auc"]) < float(old["auc"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--classifiers", "gnb", "--target", "y", "--target", "rare"], "error: rare cannot be scored"),
        (["--classifiers", "gnb,knn", "--target", "y"], "error: No score for 1 cell"),
    ],
)
def test_a_study_that_leaves_out_what_was_asked_for_fails_and_keeps_the_rest(tmp_path, options, message):
    (table := tmp_path / "few.csv").write_text("x,rare,y\n5,1,1\n7,0,1\n3,0,0\n1,0,0\n")
    result = run_wsap(
        "study", table, "-o", tmp_path, "--selectors", "all", "--samplers", "none", *options, "--jobs", 1
    )
    assert result.returncode == 2
    assert message in result.stderr
    assert rows_of(tmp_path)[0]["auc"]


def test_the_input_is_never_overwritten(tmp_path):
    result = run_wsap("study", write_table(tmp_path / "results.csv"), "--output", tmp_path)
    assert result.returncode == 2
    assert rows_of(tmp_path)[0]["service"] == "s0"


def test_a_dask_cluster_gives_the_same_results(finished, tmp_path):
    distributed = pytest.importorskip("distributed")
    table, folder = finished
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        run_wsap("study", table, "--output", tmp_path, *GRID, "--scheduler", cluster.scheduler_address)
    assert contents(tmp_path) == contents(folder)


def test_each_of_several_classes_is_a_label(tmp_path):
    table = tmp_path / "qws.csv"
    rows = (f"{row};{row % 7},5;{row * row};{['Gold', 'Tin', 'gold', 'Iron'][row % 4]}" for row in range(20))
    table.write_text("\n".join(["Nr;Time;WsRF;Class", *rows]))
    experiment, omissions = load_experiment(DataSource(table), seed=0, repeats=1)
    assert experiment.columns == ["Time"]
    assert {label: y.sum() for label, y in experiment.labels.items()} == {
        "Class=Gold": 10,
        "Class=Iron": 5,
        "Class=Tin": 5,
    }
    assert "Left out as a row number: Nr." in omissions.notes


def test_a_label_that_cannot_be_scored_is_named(tmp_path):
    table = tmp_path / "few.csv"
    table.write_text("x,gows\n5,1\n3,0\n4,0\n")
    with pytest.raises(InputError, match="GOWS cannot be scored: it needs two rows of each class"):
        load_experiment(DataSource(table), seed=0, repeats=1)


def test_contracts_give_the_aggregated_metrics_and_on_request_the_interface_metrics(tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("path,God Object\ngone.wsdl,no\n1.wsdl,no\n2.wsdl,no\n3.wsdl,yes\n4.wsdl,yes\n")
    for size in range(1, 5):
        operations = "".join(
            f'<operation name="Do{n}"><input message="t:In"/></operation>' for n in range(size)
        )
        (tmp_path / f"{size}.wsdl").write_text(
            '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:t" targetNamespace="urn:t">'
            f'<message name="In"/><portType name="Port">{operations}</portType></definitions>'
        )
    plain, omissions = load_experiment(DataSource(table), 0, 1, jobs=1)
    more, _ = load_experiment(DataSource(table, interface=True), 0, 1, jobs=1)
    assert "gone.wsdl" in omissions.errors[0]
    assert plain.labels["GOWS"].tolist() == [0, 0, 1, 1]
    assert plain.features.shape == (4, 320)
    assert "wmc_gini" in plain.columns
    assert set(more.columns) > set(plain.columns)


@needs_data
def test_the_papers_pipeline_gives_the_leak_free_baseline(tmp_path):
    paper = ("--selectors", "sigf", "--samplers", "upsam", "--classifiers", "lssvm-rbf")
    run_wsap("study", DATA / "antipatterns" / "labels.csv", "--output", tmp_path, *paper, "--jobs", 1)
    rows = rows_of(tmp_path)
    assert [row["label"] for row in rows] == ["GOWS", "FGWS", "DWS", "CWS", "AWS"]
    assert "leaky_auc" not in rows[0]
    assert np.mean([float(row["auc"]) for row in rows]) == pytest.approx(0.81, abs=0.04)


def test_copies_are_left_out_and_gaps_in_yes_and_no_are_kept(tmp_path):
    header, *rows = write_table(path := tmp_path / "own.csv").read_text().splitlines()
    rows = [f"{('yes', 'no', '')[number % 3]},{row}" for number, row in enumerate(rows)]
    path.write_text("\n".join([f"secure,{header}", *rows, *rows[:9]]))
    experiment, _ = load_experiment(DataSource(path), 0, 1)
    assert experiment.features.shape == (60, 4)
    np.testing.assert_array_equal(experiment.features[:3, 0], [1, 0, np.nan])


def test_a_table_without_a_header_is_refused(tmp_path):
    (path := tmp_path / "own.csv").write_text("".join(f"{row}.5,{row % 2}\n" for row in range(20)))
    with pytest.raises(InputError, match="no header"):
        load_experiment(DataSource(path), 0, 1)
