import json

import numpy as np
import pytest

from tests.support import run_wsap
from wsap.study.selection import Method, select_columns
from wsap.tables import read_table
from wsap_metrics.errors import InputError

NAMES = [f"c{number}" for number in range(12)]


def planted_rows(shift=1.5):
    """Three classes, told by c0 and c1."""
    y = np.arange(150) % 3
    X = np.random.default_rng(0).normal(size=(150, 12))
    X[:, :2] += shift * y[:, None]
    classes = np.array(["gold", "silver", "bronze"])[y]
    return [[*(f"{value:.4f}" for value in row), name] for row, name in zip(X, classes, strict=True)]


def as_csv(rows, header=(*NAMES, "class"), separator=","):
    return "\n".join(map(separator.join, [header, *rows]))


@pytest.fixture
def select(tmp_path):
    def select(text, method="sigf", **settings):
        path = tmp_path / "table"
        path.write_text(text, encoding="utf-8")
        return select_columns(read_table(path), "class", Method(method, **settings), jobs=1)

    return select


def test_the_command_finds_planted_columns(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(as_csv(planted_rows()))
    report = json.loads(run_wsap("select", path, "--target", "Class", "--format", "json").stdout)
    assert {"c0", "c1"} <= set(report["selected"])
    assert len(report["selected"]) < 7
    assert report["search_score"] > report["outer_score"] > 0.7

    text = run_wsap("select", path, "--target", "class", "--method", "cfs", "--jobs", 1).stdout
    assert text.startswith("cfs keeps 2 of 12 columns.")


def test_on_noise_only_the_search_s_own_score_beats_chance(select):
    result = select(as_csv(planted_rows(shift=0)), "sls", executions=5)
    assert result.search_score > 1 / 3 + 0.05 > result.outer_score


@pytest.mark.parametrize("method", ["ga", "sigf", "infg", "gnr", "oner", "corr", "cfs", "pca"])
def test_every_method_keeps_a_planted_column(select, method):
    assert {"c0", "c1"} & set(select(as_csv(planted_rows()), method).selected)


def test_arff_and_a_spreadsheet_s_csv_give_the_same(select):
    rows = planted_rows()
    attributes = "".join(f"@attribute {name} numeric\n" for name in NAMES)
    arff = f"@relation r\n{attributes}@attribute class {{gold,silver,bronze}}\n" + as_csv(rows, ["@data"])
    saved = "\ufeffMy table\n\n" + as_csv(rows, [*NAMES, "CLASS"], ";").replace(".", ",")
    assert select(arff) == select(saved) == select(as_csv(rows))


def test_categories_gaps_and_names_are_handled_and_reported(select):
    rows = [
        [f"service {number}", "eu" if row[-1] == "gold" else "us", "?" if number == 5 else row[0], row[-1]]
        for number, row in enumerate(planted_rows())
    ]
    rows[0][-1] = ""
    result = select(as_csv(rows, ["name", "region", "c0", "class"]))
    assert result.selected == ["region", "c0"]
    assert result.rows == 149
    assert [note.split()[0] for note in result.notes] == ["Left", "Missing", "Rows"]


def test_declared_categories_may_look_like_numbers(select):
    header = "@relation cars\n@attribute doors {2,4,5more}\n@attribute class {1,2}\n@data\n"
    result = select(header + "2,1\n4,2\n5more,1\n" * 10)
    assert (result.selected, result.outer_score) == (["doors"], 1)


def test_a_measurement_is_no_class(select):
    with pytest.raises(InputError, match="should hold two or more classes"):
        select(as_csv(planted_rows(), ["class", *NAMES]))
