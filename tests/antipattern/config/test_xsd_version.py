from pathlib import Path

import pytest

import wsap
from tests.antipattern.compatibility.pairs import schema_of, sequence, wsdl_of
from wsap_metrics.errors import InputError

STAMP = '<element name="sent" type="dateTimeStamp"/>'
# Only XSD 1.1 lets an ID have a default, and nothing else here shows the version.
DEFAULT_ID = '<element name="id" type="ID" default="a" minOccurs="0"/>'
VENDOR = '[[overrides]]\npaths = ["vendor/"]\nxsd-version = "{}"\n'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vendor").mkdir()


def reported(configuration, path="."):
    Path("wsap.toml").write_text(configuration)
    report = wsap.scan(path, select=["invalid-schema"])
    findings = (finding for contract in report.contracts for finding in contract.findings)
    return sorted((Path(finding.file).name, finding.severity) for finding in findings)


@pytest.mark.parametrize(
    ("configuration", "files"),
    [
        ("", ["own.wsdl", "types.xsd"]),
        ('xsd-version = "1.1"', []),
        ("xsd-version = 1.1", []),
        (VENDOR.format("1.1"), ["own.wsdl"]),
        ('xsd-version = "1.1"\n' + VENDOR.format("1.0"), ["types.xsd"]),
        ('[[overrides]]\npaths = ["*.wsdl"]\nxsd-version = "1.1"', []),
    ],
)
def test_a_declared_file_may_use_xsd11(configuration, files):
    Path("vendor/types.xsd").write_text(schema_of(sequence(STAMP)).replace("urn:test", "urn:vendor"))
    vendor_import = '<import namespace="urn:vendor" schemaLocation="vendor/types.xsd"/><element name="Ask"'
    Path("own.wsdl").write_text(wsdl_of(sequence(STAMP)).replace('<element name="Ask"', vendor_import))
    assert reported(configuration) == [(file, "warning") for file in files]


def test_what_xsd11_forbids_stays_an_error():
    Path("own.wsdl").write_text(wsdl_of(sequence(STAMP.replace("/>", ' default="2000-01-01T00:00:00"/>'))))
    assert reported('xsd-version = "1.1"') == [("own.wsdl", "error")]


@pytest.mark.parametrize(("version", "is_error"), [("1.0", True), ("1.1", False)])
def test_diff_follows_the_declared_version(version, is_error):
    Path("vendor/old.wsdl").write_text(wsdl_of(sequence("")))
    Path("vendor/new.wsdl").write_text(wsdl_of(sequence(DEFAULT_ID)))
    Path("wsap.toml").write_text(VENDOR.format(version))
    kinds = {change.kind for change in wsap.diff("vendor/old.wsdl", "vendor/new.wsdl").changes}
    assert ("error-added" in kinds) == is_error


def test_an_unknown_version_is_refused():
    Path("own.wsdl").write_text(wsdl_of(sequence("")))
    with pytest.raises(InputError, match="xsd-version cannot be '2'"):
        reported('xsd-version = "2"')
