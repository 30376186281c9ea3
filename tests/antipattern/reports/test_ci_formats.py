"""SARIF, annotations and JUnit, held to what GitHub, GitLab and Jenkins do with them."""

import json
import re
from base64 import b64decode

import pytest
from lxml import etree, html

from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, service, types, write
from tests.repositories import Repository
from tests.support import run_wsap
from wsap.reports import Style, github, junit, sarif
from wsap.reports.annotations import AnnotatedRange, Annotation, Results, RuleInfo, Suite
from wsap.scanning.results import ContractReport, Report, RuleError

SLY = "A&#10;::error::x[red]%0A&lt;img src=x&gt;{0}"
RULE = RuleInfo("rule", "warning", "A summary.", "Some advice.", "A manual.", "family")
WARNING = Annotation("rule", "warning", AnnotatedRange("a.wsdl", 3, 5, 3, 20), ("A message",), "f" * 16, True)


def results_with(*annotations):
    return Results([RULE], [Suite("a.wsdl", annotations)], "A summary.")


def scan(folder, output_format, *more):
    return run_wsap("scan", ".", "--format", output_format, *more, cwd=folder).stdout


def sarif_results(text):
    return json.loads(text)["runs"][0]["results"]


def place_of(result):
    return result["locations"][0]["physicalLocation"]


@pytest.fixture(autouse=True)
def job_summary(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("runner") / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A subfolder of a repository, with a god object and a file that is no contract."""
    folder = Repository(tmp_path_factory.mktemp("project")).folder / "my api"
    shop = service(GOD_OBJECT).replace('name="TestPort"', f'name="{SLY}"').partition("<wsdl:binding")[0]
    write(folder, {"shop, v2.wsdl": f"{shop}</wsdl:definitions>", "z-login.wsdl": "<html>"})
    return folder


def test_sarif_has_what_code_scanning_needs(project):
    [run] = json.loads(scan(project, "sarif", "--select", "god-object"))["runs"]
    _, result = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], result["ruleId"], result["level"]) == ("god-object", "god-object", "warning")
    assert "Why it matters" in rule["help"]["markdown"]
    assert place_of(result)["artifactLocation"]["uri"] == "my%20api/shop%2C%20v2.wsdl"
    region = place_of(result)["region"]
    line = (project / "shop, v2.wsdl").read_text().splitlines()[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == f'<wsdl:portType name="{SLY}">'
    assert list(result["partialFingerprints"]) == ["wsap/v1"]
    assert "x[red]%0A" in result["message"]["text"] and "{{0}}" in result["message"]["text"]


def test_in_sarif_an_unreadable_file_is_a_result_of_a_run_that_succeeded(project):
    [run] = json.loads(scan(project, "sarif"))["runs"]
    [invocation], unread = run["invocations"], run["results"][0]
    assert invocation["executionSuccessful"]
    assert [note["level"] for note in invocation["toolExecutionNotifications"]] == ["warning"]
    assert unread["level"] == "error" and "HTML page" in unread["message"]["text"]
    assert run["tool"]["driver"]["rules"][unread["ruleIndex"]]["id"] == unread["ruleId"] == "not-checked"


def test_sarif_holds_notes_only_when_asked(project):
    for flags, has_notes in (([], False), (["--show-info"], True)):
        levels = {result["level"] for result in sarif_results(scan(project, "sarif", *flags))}
        assert ("note" in levels) == has_notes


def test_sarif_links_each_related_location_from_the_message(tmp_path):
    broken = "\n".join(f'<xs:element name="E{number}" type="tns:Absent{number}"/>' for number in range(3))
    write(tmp_path, {"a.wsdl": definitions(types(broken))})
    [result] = sarif_results(scan(tmp_path, "sarif", "--select", "unresolved-reference"))
    linked = re.findall(r"\[line (\d+)\]\((\d+)\)", result["message"]["text"])
    related = [
        (place["physicalLocation"]["region"]["startLine"], place["id"])
        for place in result["relatedLocations"]
    ]
    assert [tuple(map(int, link)) for link in linked] == related == [(5, 1), (6, 2)]


def test_a_url_is_a_sarif_location_without_a_scheme():
    url = "https://example.org:8443/orders?wsdl"
    [result] = sarif_results(sarif.write(results_with(WARNING._replace(location=AnnotatedRange(url)))))
    artifact = place_of(result)["artifactLocation"]
    assert artifact == {"uri": "example.org%3A8443/orders%3Fwsdl", "properties": {"url": url}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_applying_a_sarif_fix_mends_the_file(tmp_path, encoding):
    sound = f"<!-- Größe -->{service(SOUND)}"
    data = write(
        tmp_path, {"a.wsdl": sound.replace("/soap/http", "/soap/htpp").encode(encoding)}
    ).read_bytes()
    [result] = sarif_results(scan(tmp_path, "sarif"))
    [[change]] = [fix["artifactChanges"] for fix in result["fixes"]]
    assert change["artifactLocation"] == place_of(result)["artifactLocation"]
    for replacement in reversed(change["replacements"]):
        start, length = replacement["deletedRegion"]["byteOffset"], replacement["deletedRegion"]["byteLength"]
        data = data[:start] + b64decode(replacement["insertedContent"]["binary"]) + data[start + length :]
    assert data.decode(encoding) == sound


def test_text_in_a_sarif_message_is_no_link():
    [result] = sarif_results(sarif.write(results_with(WARNING._replace(lines=(r"[a-z]\d and [here](1)",)))))
    assert result["message"]["text"] == r"[a-z]\d and [here] (1)"


def test_concise_has_one_line_for_each_finding_in_the_order_of_the_files(project):
    warning, unread = scan(project, "concise", "--select", "god-object").splitlines()
    assert re.match(r"shop, v2.wsdl:\d+:1: warning\[god-object\]: A.*has 28 operations", warning)
    assert unread.startswith("z-login.wsdl:1:1: error[not-checked]: ")


def test_gitlab_gets_fingerprints_that_tell_copies_apart_and_outlast_moved_lines(tmp_path):
    folder = Repository(tmp_path).folder / "api"
    reports = []
    for blank_lines in ("", "\n\n"):
        write(folder, dict.fromkeys(("a.wsdl", "b.wsdl"), blank_lines + service(GOD_OBJECT)))
        reports.append(json.loads(scan(folder, "gitlab", "--select", "god-object")))
    (first, copy), (moved, _) = reports
    assert (first["check_name"], first["severity"]) == ("god-object", "major")
    assert "28 operations" in first["description"]
    assert moved["location"] == {
        "path": "api/a.wsdl",
        "lines": {"begin": first["location"]["lines"]["begin"] + 2},
    }
    assert moved["fingerprint"] == first["fingerprint"] != copy["fingerprint"]


@pytest.mark.parametrize("output_format", ["concise", "gitlab"])
@pytest.mark.parametrize(
    ("command", "rule"),
    [(["scan", "old.wsdl"], "god-object"), (["diff", "old.wsdl", "new.wsdl"], "operation-removed")],
)
def test_scan_and_diff_replace_their_own_report_and_no_other_file(tmp_path, output_format, command, rule):
    write(tmp_path, {"old.wsdl": service(GOD_OBJECT), "new.wsdl": service(GOD_OBJECT[1:]), "mine": "[1]\n"})
    statuses = [
        run_wsap(*command, "--format", output_format, "--output", file, cwd=tmp_path).returncode
        for file in ("report", "report", "mine")
    ]
    assert statuses == [1, 1, 2] and rule in (tmp_path / "report").read_text()


def test_github_gets_one_command_a_line_with_the_gravest_first(project):
    unread, warning, summary = scan(project, "github", "--select", "god-object").splitlines()
    assert unread.startswith("::error file=my api/z-login.wsdl,line=1,")
    place = r"file=my api/shop%2C v2.wsdl,line=\d+,col=1,endColumn=\d+"
    assert re.match(rf"::warning {place},title=wsap%3A god-object::", warning)
    assert "%250A" in warning and summary.startswith("Scanned 2 contracts")


def test_github_gets_no_columns_for_several_lines():
    commands = github.write(results_with(WARNING._replace(location=AnnotatedRange("a.wsdl", 3, 5, 4, 9))))
    assert ",line=3,endLine=4,title=" in commands


def test_the_job_summary_lists_every_annotation_as_text(project, job_summary):
    job_summary.write_text("Another tool's summary.\n")
    commands = scan(project, "github", "--show-info").splitlines()[:-1]
    page = html.fromstring(job_summary.read_text(encoding="utf-8"))
    assert len(page.xpath("//tr[td]")) == len(commands) > 2
    assert "<img src=x>" in page.text_content() and not page.xpath("//img")
    assert page.text_content().startswith("Another tool's")


def test_the_job_summary_stays_within_githubs_limit(job_summary):
    github.write(
        results_with(*(WARNING._replace(lines=(f"{'é' * 500} {number}",)) for number in range(2000)))
    )
    summary = job_summary.read_text(encoding="utf-8")
    left_out = int(re.search(r"has ([\d,]+) more", summary)[1].replace(",", ""))
    assert job_summary.stat().st_size < 2**20 and summary.count("<tr><td>") + left_out == 2000


def test_a_finding_that_contracts_share_is_annotated_once_and_fails_each_suite():
    results = Results([RULE], [Suite("a.wsdl", [WARNING]), Suite("b.wsdl", [WARNING])], "")
    assert len(sarif_results(sarif.write(results))) == github.write(results).count("::warning") == 1
    assert junit.write(results).count("<failure") == 2


@pytest.mark.parametrize(("fail_on", "failures"), [("warning", "1"), ("error", "0")])
def test_junit_fails_what_the_scan_fails(project, fail_on, failures):
    root = etree.fromstring(scan(project, "junit", "--select", "god-object", "--fail-on", fail_on).encode())
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("3", failures, "1")
    assert "HTML page" in root.findtext(".//error")


@pytest.mark.parametrize(
    ("path", "package", "name"),
    [
        ("shop.wsdl", "", "shop"),
        ("../api/v1.2/Shop.WSDL", "api.v1_2", "Shop"),
        ("Booking.svc.xml", "", "Booking_svc_xml"),
        ("https://example.org/orders?wsdl", "example_org", "orders?wsdl"),
    ],
)
def test_jenkins_names_a_class_after_its_contract(path, package, name):
    root = etree.fromstring(junit.write(Results([], [Suite(path)], "")).encode())
    assert root.find(".//testcase").get("classname").rpartition(".")[::2] == (package, name)


def test_held_back_verdicts_are_annotated_and_skipped(tmp_path):
    missing = types('<xs:include schemaLocation="absent.xsd"/>')
    write(tmp_path, {"a.wsdl": definitions(missing + "".join(declarations(SOUND)[1]))})
    only = ("--select", "god-object", "--ignore", "missing-import")
    assert "::No verdict on god-object" in scan(tmp_path, "github", *only)
    root = etree.fromstring(scan(tmp_path, "junit", *only).encode())
    assert root.get("skipped") == "1" and root.xpath("//testcase[skipped]/@name") == ["god-object"]


def test_a_rule_that_raised_is_an_error():
    report = Report((ContractReport("a.wsdl", rule_errors=(RuleError("chatty", "It failed."),)),))
    message = "The rule chatty could not be run. It failed."
    [result] = sarif_results(sarif.render(report, Style()))
    assert (result["level"], result["message"]["text"]) == ("error", message)
    assert re.match(rf"::error .*::{message}", github.render(report, Style()))
    assert message in etree.fromstring(junit.render(report, Style()).encode()).findtext(".//error")
