import csv
import io
import json
import re
import resource
from functools import partial

import pandas as pd
import pytest

from tests.metrics.java.tangled import contract_text
from tests.permissions import run_wsap_unprivileged
from tests.support import DATA, ROOT, needs_data, run_wsap
from wsap.measuring import metrics
from wsap.measuring.reference import PERCENTILES_FILE, measure_percentiles
from wsap_metrics.ck import METRICS
from wsap_metrics.errors import InputError

BINDINGS = ROOT / "tests" / "metrics" / "java" / "bindings.wsdl"
BOOK = "org/example/_2026/library/Book.java"


def rows_of(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_written_stubs_measure_like_their_contract(tmp_path):
    assert run_wsap("stubs", BINDINGS, "--output", tmp_path).returncode == 0
    result = run_wsap("metrics", BINDINGS, tmp_path, "--level", "class", "--format", "csv")
    rows = rows_of(result)
    assert (result.returncode, result.stderr) == (0, "")
    assert list(rows[0]) == ["path", "class", *METRICS]
    of_contract, of_source = (
        [list(row.values())[1:] for row in rows if row["path"] == str(path)] for path in (BINDINGS, tmp_path)
    )
    assert of_contract == of_source
    assert "org.example._2026.library.Book$Author" in [row[0] for row in of_source]


def test_service_level():
    [service] = json.loads(run_wsap("metrics", BINDINGS, "--level", "service", "--format", "json").stdout)
    classes = json.loads(run_wsap("metrics", BINDINGS, "--format", "json").stdout)
    assert len(service) == 2 + 320
    assert service["classes"] == len(classes)
    assert service["wmc_max"] == max(row["wmc"] for row in classes)


@pytest.mark.parametrize(
    ("level", "first_columns"), [("class", "class wmc dit"), ("service", "metric min max")]
)
def test_tables(level, first_columns):
    heading, _, header, *_ = run_wsap("metrics", BINDINGS, "--level", level).stdout.splitlines()
    assert heading == f"{BINDINGS}: 29 classes"
    assert header.split()[:3] == first_columns.split()


def test_bad_inputs_are_named_and_the_rest_is_measured(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "A.java").write_text("class A { B b; }")
    (tmp_path / "B.java").write_text("class B {}")
    (tmp_path / "New.java").write_text("\nrecord New(int n) {}")
    paths = ("gone.wsdl", "empty", "A.java", "B.java", "New.java", "Gone.java")
    result = run_wsap("metrics", *paths, "--format", "csv", cwd=tmp_path)
    assert result.returncode == 2
    assert [(row["class"], row["cbo"]) for row in rows_of(result)] == [("A", "1"), ("B", "1")]
    named = {line.split(": ")[1] for line in result.stderr.splitlines()}
    assert named == {"gone.wsdl", "empty", "New.java:2", "Gone.java"}


def test_a_contracts_text_stays_inside_the_folder_and_inside_its_strings(tmp_path):
    breakout = "*/ &quot;); \\u002a/ \\u0022 &#10; class Intruder {} /*"
    schema = f"""<xs:complexType name="../../Out">
        <xs:attribute name="a" type="xs:string" default="{breakout}"/>
        <xs:attribute name="b" type="t:Undefined"/></xs:complexType>"""
    port_type = f'<portType name="/tmp/P"><documentation>{breakout}</documentation></portType>'
    path = tmp_path / "odd.wsdl"
    path.write_text(contract_text(schema, port_type).replace("urn:tangle", "../../up"))
    output = tmp_path / "a" / "b" / "stubs"
    result = run_wsap("stubs", path, "--output", output)
    assert result.returncode == 2 and "taken as Object: Undefined" in result.stderr
    assert all(file.is_relative_to(output) for file in tmp_path.rglob("*.java"))
    result = run_wsap("metrics", output, "--format", "csv")
    assert (result.returncode, len(rows_of(result))) == (0, 4)
    assert "Intruder" not in result.stdout


def test_stubs_replace_earlier_stubs_but_nothing_else(tmp_path):
    for _ in range(2):
        assert run_wsap("stubs", BINDINGS, "--output", tmp_path).returncode == 0
    (tmp_path / BOOK).write_text("class Mine {}")
    result = run_wsap("stubs", BINDINGS, "--output", tmp_path)
    assert (result.returncode, (tmp_path / BOOK).read_text()) == (2, "class Mine {}")
    assert "Book.java" in result.stderr


def test_stubs_do_not_follow_a_link_out_of_the_folder(tmp_path):
    for name in ("stubs", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "stubs" / "org").symlink_to(tmp_path / "elsewhere")
    assert run_wsap("stubs", BINDINGS, "--output", tmp_path / "stubs").returncode == 2
    assert not any((tmp_path / "elsewhere").iterdir())


def test_interface_metrics_join_the_aggregates():
    [row] = rows_of(run_wsap("metrics", ROOT / "examples" / "shop.wsdl", "--interface", "--format", "csv"))
    assert float(row["nod"]) == 26 and float(row["wmc_max"]) > 26


def test_a_folders_contracts_are_measured_beside_its_java(tmp_path):
    (tmp_path / "A.java").write_text("class A {}")
    (tmp_path / "library.wsdl").write_bytes(BINDINGS.read_bytes())
    result = run_wsap("metrics", ".", "--level", "service", "--format", "csv", cwd=tmp_path)
    assert [(row["path"], row["classes"]) for row in rows_of(result)] == [(".", "1"), ("library.wsdl", "29")]


def test_a_failed_write_leaves_the_earlier_stubs_as_they_were(tmp_path):
    run_wsap("stubs", BINDINGS, "--output", tmp_path)
    (tmp_path / BOOK).write_text((tmp_path / BOOK).read_text() + "// from an earlier version\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    limit = max(map(len, before.values())) - 100
    fill_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    result = run_wsap("stubs", BINDINGS, "--output", tmp_path, preexec_fn=fill_disk)
    assert result.returncode == 2
    assert ".java: This file could not be written" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize("command", ["metrics", "cluster"])
def test_a_subfolder_that_cannot_be_read_is_named_once(tmp_path, command):
    (tmp_path / "A.java").write_text("class A {}")
    (tmp_path / "library.wsdl").write_bytes(BINDINGS.read_bytes())
    (tmp_path / "locked").mkdir(mode=0)
    result = run_wsap_unprivileged(command, ".", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("locked: This folder cannot be read")) == (2, 1)
    assert "library.wsdl" in result.stdout


@pytest.mark.parametrize("level", ["class", "service"])
def test_the_data_frame_is_the_commands_table(level):
    printed = run_wsap("metrics", BINDINGS, "--level", level, "--format", "csv").stdout
    pd.testing.assert_frame_equal(metrics(BINDINGS, level=level), pd.read_csv(io.StringIO(printed)))


def test_the_data_frame_leaves_no_input_out():
    with pytest.raises(InputError, match="gone"):
        metrics(BINDINGS, "gone.wsdl")


def test_the_table_says_what_the_main_metrics_mean_and_where_the_service_stands():
    lines = run_wsap("metrics", ROOT / "examples" / "postcode.wsdl", "--interface").stdout.splitlines()
    [classes] = [line for line in lines if line.startswith("classes")]
    assert re.fullmatch(
        r"classes +\d\.00 +\d\d\.00 +below [89]\d% +classes that a client has to compile", classes
    )
    shop = run_wsap("metrics", ROOT / "examples" / "shop.wsdl", "--interface").stdout
    assert re.search(r"nod +26.00 +\d\.00 +above [89]\d% +operations", shop)


@needs_data
def test_the_reference_percentiles_are_current():
    assert measure_percentiles(DATA / "antipatterns" / "labels.csv") == json.loads(
        PERCENTILES_FILE.read_text()
    )


@pytest.mark.parametrize("command", [["metrics"], ["stubs", "--output", "out"]])
def test_imports_are_found_on_the_import_path(tmp_path, command):
    (tmp_path / "service").mkdir()
    (tmp_path / "library").mkdir()
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:money"/>'
    (tmp_path / "library" / "money.xsd").write_text(schema)
    contract = contract_text(
        '<xs:import namespace="urn:money" schemaLocation="money.xsd"/>', '<portType name="P"/>'
    )
    (tmp_path / "service" / "a.wsdl").write_text(contract)
    arguments = [*command, "service/a.wsdl"]
    result = run_wsap(*arguments, cwd=tmp_path)
    assert result.returncode == 2 and "cannot be read" in result.stderr
    result = run_wsap(*arguments, "--import-path", "library", cwd=tmp_path)
    assert result.returncode == 0 and "cannot be read" not in result.stderr
