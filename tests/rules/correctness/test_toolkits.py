import csv

import wsap
from benchmarks.validity import descriptions_refused
from tests.support import DATA, needs_data
from wsap_rules.manual import whole_document

SCHEMA = '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{}</xs:schema>'


def test_two_files_of_one_name_are_told_apart(tmp_path, faults_of):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "p.xsd").write_text(SCHEMA.format(f'<xs:element name="A" id="{folder}"/>'))
    includes = '<xs:include schemaLocation="old/p.xsd"/><xs:include schemaLocation="new/p.xsd"/>'
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", f"<types>{SCHEMA.format(includes)}</types>"))
    [(_, fault)] = faults_of(tmp_path / "a.wsdl", ["invalid-schema"])
    assert fault.message == "The element A is already defined, at ../old/p.xsd, line 1"


def test_an_element_that_lacks_its_prefix_is_told_to_take_it(tmp_path):
    (tmp_path / "a.xsd").write_text(SCHEMA.format('<xs:complexType name="T"><sequence/></xs:complexType>'))
    [finding] = wsap.scan(tmp_path / "a.xsd", select=["invalid-schema"]).findings
    assert finding.advice == "Give it the schema's prefix."


@needs_data
def test_what_other_toolkits_refuse_or_accept():
    with (DATA / "toolkits" / "expected.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            report = wsap.scan(DATA / "toolkits" / row["case"] / "service.wsdl", select=["correctness"])
            severities = {finding.severity for finding in report.findings}
            assert "error" not in severities, row
            assert row["expected"] == "no error" or "warning" in severities, row


@needs_data
def test_the_wsdl20_suite():
    refused = descriptions_refused(DATA / "wsdl20-suite")
    # Three of the good cases are really faulty.
    assert (refused["bad"] >= 82, refused["good"]) == (True, 3)
