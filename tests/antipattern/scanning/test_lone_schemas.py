"""Schemas that no WSDL imports are contracts of their own."""

import csv
import json
import os
import shutil
from pathlib import Path

import jsonschema
import pytest

import wsap
from tests.repositories import Repository
from tests.support import EXAMPLES, ROOT, run_wsap
from wsap.scanning.discovery import find_contracts
from wsap_metrics.errors import InputError
from wsap_metrics.reading import read_contract
from wsap_rules.rule import Rule


def schema(body="", namespace="urn:a"):
    target = f'targetNamespace="{namespace}" xmlns="{namespace}"' if namespace else ""
    return f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {target}>\n{body}\n</xs:schema>'


def wsdl(body):
    return (
        '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:service">'
        f"<types>{schema(body, 'urn:service')}</types></definitions>"
    )


def imports(location, namespace="urn:a"):
    return f'<xs:import namespace="{namespace}" schemaLocation="{location}"/>'


def includes(location):
    return f'<xs:include schemaLocation="{location}"/>'


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "projects" / "shop" / "contracts"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)


def test_a_schema_is_read_as_a_contract_only_on_request():
    write({"order.xsd": schema(includes("part.xsd")), "part.xsd": schema('<xs:element name="Order"/>', "")})
    contract = read_contract("order.xsd", schemas=True)
    assert (contract.is_schema, contract.name, contract.root.namespace) == (True, "order", "urn:a")
    assert list(contract.schema.elements) == [("urn:a", "Order")]
    with pytest.raises(InputError, match="XML Schema, not a WSDL"):
        read_contract("order.xsd")


USES_A = '<xs:element name="Call" type="a:Order" xmlns:a="urn:a"/>'
ORDER = '<xs:complexType name="Order"/>'


@pytest.mark.parametrize(
    ("files", "roots"),
    [
        ({"s.wsdl": wsdl(imports("a.xsd")), "a.xsd": schema(), "b.xsd": schema()}, ["s.wsdl", "b.xsd"]),
        ({"z.xsd": schema(imports("a.xsd"), "urn:z"), "a.xsd": schema()}, ["z.xsd"]),
        ({"a.xsd": schema(imports("b.xsd", "urn:b")), "b.xsd": schema(imports("a.xsd"), "urn:b")}, ["a.xsd"]),
        (
            {"a.xsd": schema(imports("z.xsd", "urn:z"), ""), "z.xsd": schema(includes("a.xsd"), "urn:z")},
            ["z.xsd"],
        ),
        ({"a.xsd": schema(includes("a.xsd"))}, ["a.xsd"]),
        ({"s.wsdl": wsdl(f"<!-- {imports('a.xsd')} -->"), "a.xsd": schema()}, ["s.wsdl", "a.xsd"]),
        ({"s.wsdl": wsdl(f"<!-- old -->{imports('a.xsd')}"), "a.xsd": schema()}, ["s.wsdl"]),
        (
            {
                "s.wsdl": wsdl(f"<xs:annotation><xs:appinfo>{imports('a.xsd')}</xs:appinfo></xs:annotation>"),
                "a.xsd": schema(),
            },
            ["s.wsdl", "a.xsd"],
        ),
        ({"s.wsdl": wsdl(imports("s.svc?xsd=1") + USES_A), "a.xsd": schema(ORDER)}, ["s.wsdl"]),
        (
            {
                "s.wsdl": wsdl(imports("s.svc?xsd=1") + USES_A),
                "export": schema(imports("b.xsd", "urn:b") + ORDER),
                "b.xsd": schema("", "urn:b"),
            },
            ["s.wsdl"],
        ),
        ({"s.wsdl": wsdl(imports("é.xsd")), "é.xsd": schema()}, ["s.wsdl"]),
        ({"s.wsdl": wsdl(imports("a.xsd")), "a.xsd": "<broken", "b.xsd": "<broken"}, ["s.wsdl", "b.xsd"]),
        ({"event.xml": schema(), "pom.xml": "<project/>"}, ["event.xml"]),
    ],
)
def test_a_folder_gives_each_schema_that_nothing_else_reaches(files, roots):
    write(files)
    assert find_contracts(["."], schemas=True) == roots
    assert find_contracts(["."]) == ([name for name in roots if name.endswith(".wsdl")] or ["."])


BROKEN = '<xs:element name="Placed" type="Nothing"/>'
MISORDERED = '<xs:element name="Placed" type="xs:string"/>\n' + imports("b.xsd", "urn:b")


def scan(*arguments, **options):
    """The exit status, and the rules of each contract's errors and warnings."""
    result = run_wsap("scan", *arguments, "--format", "json", **options)
    report = json.loads(result.stdout)
    jsonschema.validate(report, json.loads((ROOT / "docs" / "report.schema.json").read_text()))
    return result.returncode, {
        entry["path"]: [finding["rule"] for finding in entry["findings"] if finding["severity"] != "info"]
        for entry in report["contracts"]
    }


def test_a_schema_has_findings_and_no_verdicts():
    write({"event.xsd": schema(BROKEN), "cut.xsd": schema()[:-5], "s.wsdl": wsdl("")})
    assert scan(".") == (2, {"s.wsdl": [], "cut.xsd": [], "event.xsd": ["unresolved-reference"]})
    service, cut, event = wsap.scan(".").to_dict()["contracts"]
    assert [entry["kind"] for entry in (service, cut, event)] == ["wsdl", "schema", "schema"]
    assert event["antipatterns"] == {} and event["rule_errors"] == []


@pytest.mark.parametrize("output_format", ["text", "sarif", "github", "junit"])
def test_every_format_reports_a_schema(output_format):
    write({"event.xsd": schema(BROKEN)})
    result = run_wsap("scan", "event.xsd", "--format", output_format)
    assert result.returncode == 1
    assert "event.xsd" in result.stdout and "Nothing" in result.stdout and "0 operations" not in result.stdout


@pytest.mark.parametrize("text", ["", "<html><body/></html>", "<order/>", "plain text", "<schema/>"])
def test_a_file_that_is_no_schema_is_not_called_a_wsdl(text):
    write({"event.xsd": text})
    [contract] = wsap.scan("event.xsd").contracts
    assert "schema" in contract.error.message and "WSDL" not in contract.error.message


def test_a_schema_may_not_import_a_wsdl():
    write({"event.xsd": schema(imports("s.wsdl", "urn:service")), "s.wsdl": wsdl("")})
    assert scan("event.xsd") == (1, {"event.xsd": ["wsi-imports"]})


def test_only_rules_that_need_no_wsdl_are_run():
    comment = "<!-- wsap: ignore[whatever-types] a service may need this -->"
    write(
        {
            "event.xsd": schema(f'{comment}<xs:element name="placed"/>'),
            "wsap.toml": 'extend-select = ["zeep-client"]\n[naming]\nelement = "PascalCase"\n'
            '[[house-rules]]\nname = "typed"\nforbid = "//xs:element[not(@type)]"\nmessage = "Give a type"',
        }
    )
    status, rules = scan("event.xsd")
    assert (status, sorted(rules["event.xsd"])) == (1, ["naming", "typed"])
    assert Rule("of-a-plug-in", "warning", "Manual", "Advice", lambda context: ()).needs_wsdl


@pytest.mark.parametrize("arguments", [["parts/line.xsd"], ["parts"], ["."], ["--changed", "parts/line.xsd"]])
def test_a_fragment_is_checked_with_what_includes_it(arguments):
    write(
        {
            "order.xsd": schema(includes("parts/lines.xsd") + ORDER),
            "parts/lines.xsd": schema(includes("line.xsd")),
            "parts/line.xsd": schema('<xs:element name="Line" type="Order"/>'),
        }
    )
    assert scan(*arguments) == (0, {"order.xsd": []})
    write({"parts/line.xsd": schema(BROKEN)})
    assert scan(*arguments) == (1, {"order.xsd": ["unresolved-reference"]})


def test_a_fragment_is_checked_with_each_includer_in_the_repository():
    Repository(Path.cwd())
    write(
        {
            "a/b/c/d/part.xsd": schema('<xs:element name="Line" type="Order"/>', ""),
            "x/s.wsdl": wsdl(includes("../a/b/c/d/part.xsd") + ORDER),
            "y/order.xsd": schema(includes("../a/b/c/d/part.xsd")),
        }
    )
    expected = (1, {"x/s.wsdl": [], "y/order.xsd": ["unresolved-reference"]})
    assert scan("a/b/c/d/part.xsd") == scan("a") == expected


def test_a_named_schema_that_is_imported_or_in_a_circle_stands_by_itself():
    write({"s.wsdl": wsdl(imports("a.xsd")), "a.xsd": schema(), "z.xsd": schema(includes("a.xsd"))})
    write({"p.xsd": schema(includes("q.xsd")), "q.xsd": schema(includes("p.xsd"))})
    assert scan("a.xsd", "p.xsd") == (0, {"a.xsd": [], "p.xsd": []})


def test_a_change_to_a_schema_scans_only_the_tops_that_reach_it():
    write(
        {
            "s.wsdl": wsdl(imports("a.xsd")),
            "a.xsd": schema(imports("b.xsd", "urn:b")),
            "b.xsd": schema("", "urn:b"),
            "event.xsd": schema(imports("b.xsd", "urn:b"), "urn:event"),
            "other.xsd": schema(BROKEN, "urn:other"),
        }
    )
    assert scan("--changed", "b.xsd") == (0, {"s.wsdl": [], "event.xsd": []})
    assert scan("--changed", "a.xsd") == (0, {"s.wsdl": []})
    Path("b.xsd").unlink()
    assert scan("--changed", "b.xsd") == (1, {"s.wsdl": ["missing-import"], "event.xsd": ["missing-import"]})


@pytest.mark.parametrize(
    ("folder", "marker"),
    [("xsd", None), ("xsd/common/v1", None), ("a/b/c/d/e", "wsap.toml"), ("a/b/c/d/e", ".svn/x")],
)
def test_outside_git_a_change_is_followed_out_of_the_working_folder(folder, marker):
    write({"wsdl/s.wsdl": wsdl(imports(f"../{folder}/c.xsd") + USES_A), f"{folder}/c.xsd": schema()})
    write({marker: ""} if marker else {})
    status, rules = scan("--changed", "c.xsd", cwd=folder)
    assert (status, rules) == (1, {os.path.relpath("wsdl/s.wsdl", folder): ["unresolved-reference"]})


def test_a_baseline_accepts_a_schemas_faults_through_a_move_until_they_are_fixed():
    write({"event.xsd": schema(BROKEN), "wsap.toml": ""})
    assert run_wsap("scan", ".", "--write-baseline", "baseline.json").returncode == 0
    os.renames("event.xsd", "events/event.xsd")
    assert scan(".", "--baseline", "baseline.json") == (0, {"events/event.xsd": []})
    run_wsap("scan", ".", "--baseline", "baseline.json", "--prune-baseline")
    write({"events/event.xsd": schema()})
    assert [entry.reason for entry in wsap.scan(".", baseline="baseline.json").stale_entries] == ["fixed"]


def test_a_schema_is_mended():
    write({"event.xsd": schema(MISORDERED), "b.xsd": schema("", "urn:b")})
    assert scan(".") == (1, {"event.xsd": ["invalid-schema"]})
    assert scan(".", "--fix", "--ignore", "unused-definition") == (0, {"event.xsd": []})
    text = Path("event.xsd").read_text()
    assert text.index("xs:import") < text.index("xs:element")


def test_a_fix_is_checked_with_contracts_that_are_not_in_the_run():
    # The baseline of one service accepts the fault that a scan of the other would mend.
    write({"a.xsd": schema(MISORDERED), "b.xsd": schema("", "urn:b")})
    write({"one/s.wsdl": wsdl(imports("../a.xsd")), "two/s.wsdl": wsdl(imports("../a.xsd"))})
    Repository(Path.cwd())
    run_wsap("scan", "two", "--write-baseline", "two/baseline.json")
    write({"two/wsap.toml": 'baseline = "baseline.json"'})
    result = run_wsap("scan", "one", "--fix")
    assert "the baseline accepts" in result.stderr and "Scanned 1 contract" in result.stdout
    assert Path("a.xsd").read_text() == schema(MISORDERED)


def test_an_audit_lists_schemas_apart_from_services():
    write({"estate/s.wsdl": wsdl(""), "estate/event.xsd": schema()})
    assert run_wsap("audit", "estate", "-o", "out").returncode == 0
    write({"estate/event.xsd": schema(BROKEN), "estate/new.xsd": schema("", "urn:new")})
    assert run_wsap("audit", "estate", "-o", "out", "--previous", "out").returncode == 0
    report = json.loads(Path("out/report.json").read_text())
    assert [report["summary"][key] for key in ("services", "schemas", "faulty_schemas")] == [1, 2, 1]
    assert [finding["path"] for finding in report["change"]["new"]] == ["estate/event.xsd"]
    rows = csv.DictReader(Path("out/services.csv").read_text().splitlines())
    assert [(row["kind"], row["errors"]) for row in rows] == [("wsdl", "0"), ("schema", "1"), ("schema", "0")]
    page = Path("out/index.html").read_text()
    assert "1 of 2 schemas without a WSDL needs work" in page and "Nothing" in page
    Path("estate/s.wsdl").unlink()
    assert run_wsap("audit", "estate", "-o", "out").returncode == 0
    assert "There are no services." in Path("out/index.html").read_text()


@pytest.mark.parametrize("command", [["metrics"], ["domain", "predict"], ["cluster"]])
def test_commands_for_services_pass_over_schemas(command):
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    before = run_wsap(*command, ".")
    write({"event.xsd": schema(BROKEN), "cut.xsd": "<"})
    after = run_wsap(*command, ".")
    assert (after.returncode, after.stdout) == (0, before.stdout)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Orders.svc@singleWsdl", wsdl(BROKEN)),
        ("orders.wsdl2", wsdl(BROKEN)),
        ("Orders.svc@xsd=xsd0", schema(BROKEN)),
        ("orders.xml", f"<<<<<<< HEAD\n{wsdl('')}\n=======\n{wsdl(ORDER)}\n>>>>>>> other\n"),
        ("orders.xml", f"<?xml version='1.0'?>\nstray text\n{wsdl('')}"),
        ("event.xml", schema().replace("targetNamespace=", "targetNamespace")),
    ],
)
def test_neither_a_saved_name_nor_a_broken_first_line_hides_a_contract(name, text):
    write({name: text, "s.wsdl": wsdl(""), "notes.xml": "<<<<<<< HEAD\n<notes/>", "wsdl": "#!/bin/sh"})
    for arguments in (["."], ["--changed", "."]):
        status, rules = scan(*arguments)
        assert status and rules.keys() == {name, "s.wsdl"}


def test_a_deleted_pyproject_counts_as_changed_settings():
    write({"s.wsdl": wsdl(BROKEN)})
    repository = Repository(Path.cwd())
    repository.commit({"pyproject.toml": '[tool.wsap]\nignore = ["correctness"]'})
    Path("pyproject.toml").unlink()
    assert scan("--changed", "pyproject.toml") == (1, {"s.wsdl": ["unresolved-reference"]})


def test_the_hook_checks_a_schema_that_no_wsdl_imports():
    repository = Repository(Path.cwd())
    repository.commit({"event.xsd": schema(imports("b.xsd", "urn:b")), "b.xsd": schema("", "urn:b")})
    write({"event.xsd": schema()[:-5]})
    repository.git("add", ".")
    assert scan("--pre-commit", "event.xsd") == (2, {"event.xsd": [], "b.xsd": []})
    repository.git("reset", "--hard")
    repository.git("rm", "b.xsd")
    assert scan("--pre-commit") == (1, {"event.xsd": ["missing-import"]})


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("is_still_used", [False, True])
def test_the_hook_checks_a_schema_whose_last_import_is_dropped(is_deleted, is_still_used):
    repository = Repository(Path.cwd())
    other = wsdl(imports("a.xsd") if is_still_used else "")
    repository.commit({"s.wsdl": wsdl(imports("a.xsd")), "other.wsdl": other, "a.xsd": schema(BROKEN)})
    if is_deleted:
        repository.git("rm", "s.wsdl")
    else:
        write({"s.wsdl": wsdl("")})
        repository.git("add", ".")
    _, rules = scan("--pre-commit", *([] if is_deleted else ["s.wsdl"]))
    assert "other.wsdl" not in rules
    assert rules.get("a.xsd") == (None if is_still_used else ["unresolved-reference"])


@pytest.mark.parametrize("option", ["--changed", "--pre-commit"])
@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ('[tool.wsap]\nignore = ["correctness"]', (1, {"s.wsdl": ["unresolved-reference"]})),
        ("[tool.other]", (0, {})),
    ],
)
def test_removing_only_the_section_of_a_pyproject_counts_as_changed_settings(option, before, expected):
    repository = Repository(Path.cwd())
    repository.commit({"s.wsdl": wsdl(BROKEN), "pyproject.toml": before})
    write({"pyproject.toml": "[project]"})
    repository.git("add", ".")
    assert scan(option, "pyproject.toml") == expected


def test_outside_git_a_deleted_schema_leads_to_its_users_in_other_folders(monkeypatch):
    write({"services/s.wsdl": wsdl(imports("../xsd/a.xsd")), "xsd/b.xsd": schema("", "urn:b")})
    monkeypatch.chdir("xsd")
    assert scan("--changed", "a.xsd") == (1, {"../services/s.wsdl": ["missing-import"]})


@pytest.mark.parametrize("command", [["domain", "predict"], ["cluster"]])
def test_words_that_a_missing_schema_would_give_are_owned_up_to(command):
    write({"s.wsdl": wsdl(imports("a.xsd"))})
    result = run_wsap(*command, "s.wsdl", EXAMPLES / "shop.wsdl")
    assert result.returncode == 2 and "s.wsdl: an import cannot be read" in result.stderr
    assert "shop.wsdl" in result.stdout
    write({"a.xsd": schema()})
    assert run_wsap(*command, "s.wsdl", EXAMPLES / "shop.wsdl").returncode == 0


def test_a_fragment_on_standard_input_is_checked_with_what_includes_it():
    fragment = schema(USES_A)
    write({"whole.xsd": schema(includes("part.xsd") + ORDER), "part.xsd": fragment})
    command = ("scan", "-", "--stdin-filename", "part.xsd")
    assert run_wsap(*command, input=fragment).returncode == 0
    edited = run_wsap(*command, input=fragment.replace("a:Order", "a:Unsaved"))
    assert edited.returncode == 1 and "Unsaved is not defined" in edited.stdout
    assert "not on standard input" in run_wsap(*command, "--fix", input=fragment).stderr
