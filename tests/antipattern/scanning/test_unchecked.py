"""Exit status 0 means that everything was checked."""

import os
import subprocess
import sys

import pytest

import wsap
from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, service, types, write
from tests.support import EXAMPLES, ROOT, run_wsap
from wsap_metrics.interface.view import Interface

INCOMPLETE = definitions(types('<xs:include schemaLocation="absent.xsd"/>') + "".join(declarations(SOUND)[1]))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def run_in_shell(arguments, folder):
    command = ["sh", "-c", f'"$0" -m wsap {arguments}', sys.executable]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("configuration", "flags", "cause"),
    [
        ("", "--select god-object --ignore all", "`ignore` takes away"),
        ("ignore = ['all']", "", "`ignore` takes away"),
        ("select = []", "", "holds no rule"),
        ("", "--select ,", "holds no rule"),
        ("", "--select house-rules", "House rules must be defined"),
    ],
)
def test_a_selection_of_no_rule_is_refused(tmp_path, configuration, flags, cause):
    write(tmp_path, {"a.wsdl": service(GOD_OBJECT), "wsap.toml": configuration})
    result = run_wsap("scan", "a.wsdl", *flags.split(), cwd=tmp_path)
    assert result.returncode == 2 and "No rule is selected" in result.stderr and cause in result.stderr


def test_an_override_may_exempt_some_paths_from_every_rule(tmp_path):
    override = "[[overrides]]\npaths = ['legacy/']\nignore = ['all']"
    path = write(tmp_path, {"legacy/a.wsdl": service(GOD_OBJECT), "wsap.toml": override})
    assert wsap.scan(path).exit_status == 0


def test_held_back_verdicts_are_counted_and_have_no_probability(tmp_path):
    shown = run_wsap("scan", write(tmp_path, {"a.wsdl": INCOMPLETE})).stdout
    assert "5 verdicts held back" in shown and "0." not in shown.partition("error[")[0].partition("\n")[2]


def test_a_held_back_verdict_fails_until_the_missing_import_is_accepted(tmp_path):
    path = write(tmp_path, {"a.wsdl": INCOMPLETE})
    report = wsap.scan(path, select=["god-object"])
    assert (report.exit_status, report.contracts[0].held_back) == (1, ("god-object",))
    assert [finding.rule for finding in report.findings] == ["missing-import"]
    assert wsap.scan(path, select=["god-object"], ignore=["missing-import"]).exit_status == 0


def test_a_schema_that_is_missing_is_not_passed_as_valid(tmp_path):
    path = write(tmp_path, {"a.wsdl": INCOMPLETE})
    assert run_wsap("scan", path, "--select", "invalid-schema").returncode == 1
    assert "1 incomplete" in run_wsap("scan", path, "--select", "wsi-style").stdout


def test_a_contract_with_no_operations_shows_no_probability(tmp_path):
    shown = run_wsap("scan", write(tmp_path, {"a.wsdl": definitions("")})).stdout
    assert "0 operations" in shown and "god-object" not in shown


def test_a_rule_that_raises_is_named_and_the_other_findings_stay(tmp_path, monkeypatch):
    broken = service(GOD_OBJECT).replace('type="tns:Order"', 'type="tns:Absent"')
    monkeypatch.setattr(Interface, "port_types", property(lambda interface: 1 / 0))
    report = wsap.scan(write(tmp_path, {"a.wsdl": broken}), select=["god-object", "unresolved-reference"])
    [error] = report.contracts[0].rule_errors
    assert error.rule == "god-object" and "ZeroDivisionError" in error.reason
    assert (report.exit_status, {finding.rule for finding in report.findings}) == (
        2,
        {"unresolved-reference"},
    )


def test_the_stub_limit_holds_back_only_what_needs_the_stubs(tmp_path, monkeypatch):
    monkeypatch.setattr("wsap_metrics.java.generator.copy_limit.MAX_COPIES", 0)
    grouped = """<xs:group name="G"><xs:sequence><xs:element name="e" type="tns:Absent"/></xs:sequence></xs:group>
        <xs:complexType name="T"><xs:group ref="tns:G"/></xs:complexType></xs:schema>"""
    path = write(tmp_path, {"a.wsdl": service(SOUND).replace("</xs:schema>", grouped)})
    # This model's god-object detector uses the stubs' metrics.
    model = ROOT / "tests/antipattern/detectors/model-v1.json"
    assert wsap.scan(path, select=["correctness"], ignore=["java-name-clash"], model=model).exit_status == 1
    report = wsap.scan(path, model=model)
    errors = {error.rule: error.reason for error in report.contracts[0].rule_errors}
    assert report.exit_status == 2 and "stubs would repeat" in errors["god-object"]
    assert "unresolved-reference" in {finding.rule for finding in report.findings}


def test_the_stubs_are_built_only_for_a_rule_that_needs_them(tmp_path, monkeypatch):
    built = []
    monkeypatch.setattr("wsap_metrics.java.generator.generate_stubs", lambda *arguments: built.append(1))
    model = ROOT / "tests/antipattern/detectors/model-v1.json"
    path = write(tmp_path, {"a.wsdl": service(SOUND)})
    wsap.scan(path, select=["correctness"], ignore=["java-name-clash"], model=model)
    assert not built
    wsap.scan(path, select=["god-object"], model=model)
    assert built


@posix_only
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
@pytest.mark.parametrize("command", ["scan shipment.wsdl", "explain", "metrics shipment.wsdl"])
def test_standard_output_that_takes_nothing_is_named(command, redirection):
    if "full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("there is no /dev/full")
    result = run_in_shell(f"{command} {redirection}", EXAMPLES)
    assert result.returncode == 2
    assert result.stderr.startswith("error: standard output: ") and result.stderr.count("\n") == 1


@posix_only
def test_closed_streams_do_not_matter_to_a_scan_that_needs_none(tmp_path):
    write(tmp_path, {"a.wsdl": service(SOUND)})
    assert run_in_shell("scan a.wsdl -o report.txt <&- >&- 2>&-", tmp_path).returncode == 0
    assert "Scanned 1 contract" in (tmp_path / "report.txt").read_text()


def test_one_recorded_finding_is_singular(tmp_path):
    write(tmp_path, {"a.wsdl": service(GOD_OBJECT)})
    result = run_wsap("scan", "a.wsdl", "--select", "god-object", "--write-baseline", "b.json", cwd=tmp_path)
    assert "Recorded 1 finding in" in result.stderr
