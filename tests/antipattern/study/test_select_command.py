import json

import numpy as np
import pytest

from tests.support import run_wsap
from wsap.study.selection import SelectionMethod, select_columns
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
        return select_columns(read_table(path), "class", SelectionMethod(method, **settings), jobs=1)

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


def test_copies_of_rows_are_not_tested_on_their_originals(select):
    once, twice = (select(as_csv(planted_rows(shift=0) * times), "all", classifier="dt") for times in (1, 2))
    assert (twice.rows, twice.outer_score) == (150, once.outer_score)
    assert "copies" in twice.notes[0]


def test_a_csv_s_categories_may_look_like_numbers_but_a_typing_error_is_named(select):
    table = "doors,class\n" + "2,a\n4,b\n5more,a\n" * 10
    assert select(table).outer_score == 1
    with pytest.raises(InputError, match="'4x' in column 'doors'"):
        select(table.replace("5more", "5") + "4x,b\n")


@pytest.mark.parametrize(("name", "step"), [("number", 1), ("service_id", 7), ("ServiceID", 7)])
def test_an_identifier_does_not_give_away_sorted_classes(select, name, step):
    rows = sorted(planted_rows(), key=lambda row: row[-1])
    numbered = [[str(1000 + step * number), *row] for number, row in enumerate(rows)]
    assert name not in select(as_csv(numbered, [name, *NAMES, "class"])).selected


def test_gaps_do_not_split_the_spellings_of_yes_and_no(select):
    assert select("x,class\n" + "5,yes\n7,Y\n2,no\n1,n\n3,\n" * 4).classes == ["0", "1"]
