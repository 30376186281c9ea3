"""`java-name-clash` and `wsap stubs --bindings`, held against wsimport itself."""

import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import wsap
from benchmarks.name_clashes import CLASS_PATH, outcome, run_wsimport
from tests.support import run_wsap
from wsap.cli.stubs import app

XSD = 'xmlns="http://www.w3.org/2001/XMLSchema"'
JAXB = 'xmlns:jaxb="http://java.sun.com/xml/ns/jaxb"'
WSDL = f"""<w:definitions xmlns:w="http://schemas.xmlsoap.org/wsdl/" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/"
  {XSD} {JAXB} xmlns:t="urn:ferry" targetNamespace="urn:ferry">
<w:types><schema {XSD} targetNamespace="urn:ferry" jaxb:version="2.1">{{schema}}
  <element name="Book"><complexType><sequence>{{request}}</sequence></complexType></element>
  <element name="Booked"><complexType><sequence>{{reply}}</sequence></complexType></element>
</schema>{{more}}</w:types>
<w:message name="In">{{inputs}}</w:message><w:message name="Out">{{outputs}}</w:message>
<w:portType name="Ferry"><w:operation name="{{operation}}">
<w:input message="t:In"/><w:output message="t:Out"/></w:operation>
</w:portType>
<w:binding name="B" type="t:Ferry"><s:binding style="{{style}}" transport="http://schemas.xmlsoap.org/soap/http"/>
<w:operation name="{{operation}}"><s:operation soapAction=""/>
<w:input>{{body}}</w:input><w:output>{{body}}</w:output></w:operation>
</w:binding>
<w:service name="S"><w:port name="P" binding="t:B"><s:address location="https://ferry.example/"/></w:port></w:service>
</w:definitions>"""
DEFAULTS = dict.fromkeys(("schema", "request", "reply", "more"), "") | {
    "inputs": '<w:part name="parameters" element="t:Book"/>',
    "outputs": '<w:part name="parameters" element="t:Booked"/>',
    "operation": "Book",
    "style": "document",
    "body": '<s:body use="literal"/>',
}


def field(name, more="", type_="int"):
    return f'<element name="{name}" type="{type_}" {more}/>'


def record(name, fields="", attributes="", first=""):
    return f'<complexType name="{name}">{first}<sequence>{fields}</sequence>{attributes}</complexType>'


def nested(name, fields=""):
    return f'<element name="{name}"><complexType><sequence>{fields}</sequence></complexType></element>'


def custom(declaration):
    return f"<annotation><appinfo>{declaration}</appinfo></annotation>"


def in_package(name):
    return custom(f'<jaxb:schemaBindings><jaxb:package name="{name}"/></jaxb:schemaBindings>')


ID = '<attribute name="id" type="int"/>'
TWO_CLASSES = record("quote") + nested("Quote")
NILLABLE = record("Ship", field("Name", 'minOccurs="0" nillable="true"')) + field("ShipName")
ENUM = (
    '<simpleType name="deck"><restriction base="string"><enumeration value="A"/></restriction></simpleType>'
)
BERTHS = {"request": field("berth"), "reply": field("berth", type_="string") + field("total")}
IMPORT = '<import namespace="urn:ships" schemaLocation="ship%20types.xsd"/>'
SHIPS = f'<schema {XSD} targetNamespace="urn:ships">{record("Ship", field("id"), ID)}</schema>'
# Each has the parts of a contract, and the subjects of its clashes.
CASES = {
    "type and element": ({"schema": TWO_CLASSES}, ["class Quote"]),
    "enum and type": ({"schema": ENUM + record("Deck")}, ["class Deck"]),
    "new name is taken": ({"schema": TWO_CLASSES + record("QuoteType")}, ["class Quote"]),
    "one package": (
        {"schema": record("Ship"), "more": f'<schema targetNamespace="urn:Ferry">{record("Ship")}</schema>'},
        ["class Ship"],
    ),
    "nested classes": (
        {"schema": record("A", nested("ship") + nested("SHIP"))}, ["class A.SHIP", "property A/ship"],
    ),
    "class factories": ({"schema": record("A", nested("Ship")) + record("AShip")}, ["factory method createAShip"]),
    "element factories": ({"schema": NILLABLE}, ["factory method createShipName"]),
    "elements of one type": ({"schema": record("A", field("a_b") + field("aB"))}, ["factory method createAAB"]),
    "element and attribute": ({"schema": record("Berth", field("id"), ID)}, ["property Berth/Id"]),
    "inherited": (
        {"schema": record("A", field("id")) + f'<complexType name="B"><complexContent><extension base="t:A">{ID}'
         "</extension></complexContent></complexType>"},
        ["property B/Id"],
    ),
    "text and attribute": (
        {"schema": '<complexType name="A"><simpleContent><extension base="int"><attribute name="value"/>'
         "</extension></simpleContent></complexType>"},
        ["property A/Value"],
    ),
    "wildcards": ({"schema": record("A", '<any namespace="urn:a"/><any namespace="urn:b"/>')}, ["property A/Any"]),
    "wrapper children": (BERTHS, ["parameter Book/berth"]),
    "digit": ({"schema": record("_2ndDeck")}, ["class 2NdDeck"]),
    "method": ({"operation": "class"}, ["method class"]),
    "method in capitals": ({"operation": "Import"}, ["method import"]),
    "keyword": ({"request": field("class")}, ["parameter Book/class"]),
    "rpc parts": (
        {"style": "rpc", "body": '<s:body use="literal" namespace="urn:ferry"/>',
         "inputs": '<w:part name="a_b" type="int"/><w:part name="aB" type="int"/><w:part name="long" type="int"/>',
         "outputs": '<w:part name="total" type="int"/>'},
        ["parameter Book/aB", "parameter Book/long"],
    ),
    "two files": ({"schema": IMPORT + TWO_CLASSES}, ["class Quote", "property Ship/Id"]),
    "a file and a parameter": ({"schema": IMPORT, **BERTHS}, ["parameter Book/berth", "property Ship/Id"]),
    "customised into a clash": (
        {"schema": record("A", first=custom('<jaxb:class name="B"/>')) + record("B")}, ["class B"],
    ),
    "made top-level": (
        {"schema": custom('<jaxb:globalBindings localScoping="toplevel"/>') + record("A", nested("B")) + record("B")},
        ["class B"],
    ),
    "none": ({"schema": record("Ferry") + record("Ship") + field("Ship", type_="t:Ship") + record("SHIP")}, []),
    "renamed class": ({"schema": record("quote", first=custom('<jaxb:class name="Q"/>')) + nested("Quote")}, []),
    "no element properties": (
        {"schema": custom('<jaxb:globalBindings generateElementProperty="false"/>') + NILLABLE}, [],
    ),
    "underscores kept": (
        {"schema": custom('<jaxb:globalBindings underscoreBinding="asCharInWord"/>') + record("A_B") + record("AB")},
        [],
    ),
    "suffix": (
        {"schema": custom('<jaxb:schemaBindings><jaxb:nameXmlTransform><jaxb:typeName suffix="T"/>'
                          "</jaxb:nameXmlTransform></jaxb:schemaBindings>") + TWO_CLASSES},
        [],
    ),
    "own package": (
        {"schema": record("Ship"),
         "more": f'<schema targetNamespace="urn:Ferry" jaxb:version="2.1">{in_package("b")}{record("Ship")}</schema>'},
        [],
    ),
}  # fmt: skip


def written(folder, parts):
    folder.mkdir(exist_ok=True)
    (folder / "ship types.xsd").write_text(SHIPS)
    (folder / "ferry.wsdl").write_text(WSDL.format_map(DEFAULTS | parts))
    return folder / "ferry.wsdl"


def bindings_for(wsdl):
    result = CliRunner().invoke(app, [str(wsdl), "--bindings", str(wsdl.with_name("names.xml"))])
    assert result.exit_code == 0, result.output
    return sorted(wsdl.parent.glob("names*.xml"))


def configure(wsdl, files):
    wsdl.with_name("wsap.toml").write_text(f"bindings = {[file.name for file in files]}")


def scanned(wsdl):
    return wsap.scan(wsdl, select=["java-name-clash"])


@pytest.mark.parametrize(("parts", "subjects"), CASES.values(), ids=CASES)
def test_a_clash_is_reported_until_its_binding_file_is_in_the_settings(parts, subjects, tmp_path):
    wsdl = written(tmp_path, parts)
    messages = [finding.message for finding in scanned(wsdl).findings]
    assert len(messages) == len(subjects), messages
    for subject in subjects:
        kind, owner, name = re.fullmatch(r"(.*) (?:(.*)/)?(.*)", subject).groups()
        assert any(f"Java {kind} {name}{f' of {owner}' if owner else ''}" in text for text in messages), (
            messages
        )
    files = bindings_for(wsdl)
    texts = [file.read_text() for file in files]
    configure(wsdl, files)
    assert scanned(wsdl).exit_status == 0
    assert [file.read_text() for file in bindings_for(wsdl)] == texts


@pytest.mark.skipif(not (shutil.which("javac") and Path(CLASS_PATH).exists()), reason="needs a JDK and jaxws")
def test_wsimport_refuses_each_clash_and_passes_with_its_binding_file(tmp_path):
    jobs, expected = {}, {}
    for name, (parts, subjects) in CASES.items():
        wsdl = written(tmp_path / name.replace(" ", "-"), parts)
        plain, bound = wsdl.with_name("plain"), wsdl.with_name("bound")
        jobs |= {
            plain: [wsdl],
            bound: [*(word for file in bindings_for(wsdl) for word in ("-b", file)), wsdl],
        }
        expected |= {plain: "refuses for a clash" if subjects else "passes", bound: "passes"}
    run_wsimport(jobs)
    assert {log: log.read_text() for log in jobs if outcome(log) != expected[log]} == {}


@pytest.mark.parametrize("location", ["bäck%20ö.xsd", "b%C3%A4ck%20%C3%B6.xsd"])
def test_a_binding_file_spells_locations_as_wsimport_does(location, tmp_path):
    """Otherwise wsimport says that the file "is not a part of this compilation"."""
    twins = record("quote") + record("Quote")
    schema = f'<import namespace="urn:other" schemaLocation="{location}"/>{twins}'
    wsdl = written(tmp_path, {"schema": schema}).rename(tmp_path / "färja 1.wsdl")
    (tmp_path / "bäck ö.xsd").write_text(f'<schema {XSD} targetNamespace="urn:other">{twins}</schema>')
    [file] = bindings_for(wsdl)
    locations = re.findall(r'Location="([^"#]*)', file.read_text(encoding="utf-8"))
    assert sorted(locations) == [location, "färja%201.wsdl"]


def test_a_finding_has_both_places(tmp_path):
    [finding] = scanned(written(tmp_path, {"schema": f"{record('quote')}\n{nested('Quote')}"})).findings
    assert finding.message == "The type quote and the element Quote both become the Java class Quote"
    assert (finding.severity, finding.line, list(finding.evidence)) == (
        "warning",
        3,
        ["The other is at line 4."],
    )


def test_a_class_may_not_have_the_name_of_one_around_it(tmp_path):
    """It is javac that refuses this, so wsimport passes with -Xnocompile."""
    wsdl = written(tmp_path, {"schema": record("Ship", nested("ship"))})
    assert "class Ship.Ship" in scanned(wsdl).findings[0].message
    assert 'class name="ShipType"' in bindings_for(wsdl)[0].read_text()


@pytest.mark.parametrize(
    ("location", "node", "status"),
    [
        ("ferry.wsdl#types?schema1", "//xs:complexType[@name='quote']", 0),
        ("ferry.wsdl#types?schema1", "/xs:schema/xs:complexType", 0),
        ("other.wsdl#types?schema1", "//xs:complexType[@name='quote']", 1),
        ("ferry.wsdl#types?schema1", "//xs:complexType[", 2),
    ],
)
def test_a_teams_own_binding_file(location, node, status, tmp_path):
    wsdl = written(tmp_path, {"schema": TWO_CLASSES})
    (tmp_path / "own.xjb").write_text(
        f'<jaxb:bindings {JAXB} {XSD.replace("=", ":xs=")} schemaLocation="{location}" node="{node}">'
        '<jaxb:class name="Price"/></jaxb:bindings>'
    )
    configure(wsdl, [tmp_path / "own.xjb"])
    assert scanned(wsdl).exit_status == status


def test_a_missing_binding_file_is_named(tmp_path):
    wsdl = written(tmp_path, {})
    configure(wsdl, [tmp_path / "gone.xjb"])
    assert "gone.xjb" in scanned(wsdl).contracts[0].rule_errors[0].reason


def test_a_binding_file_of_the_users_is_never_replaced(tmp_path):
    (own := tmp_path / "own.xjb").write_text("<bindings/>")
    result = run_wsap("stubs", written(tmp_path, {"schema": TWO_CLASSES}), "--bindings", own)
    assert (result.returncode, own.read_text()) == (2, "<bindings/>")
