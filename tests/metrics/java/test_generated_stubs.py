"""The declarations expected of bindings.wsdl are those that wsimport 2.3 writes for it."""

import re
from pathlib import Path

import pytest

from wsap_metrics.class_metrics import measure_stubs
from wsap_metrics.java.generator import generate_stubs
from wsap_metrics.java.printer import print_stubs
from wsap_metrics.reading import read_contract

BINDINGS = Path(__file__).with_name("bindings.wsdl")
ENCODED = """<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:w="http://schemas.xmlsoap.org/wsdl/"
    xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap12/" xmlns:enc="http://schemas.xmlsoap.org/soap/encoding/"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:sums" targetNamespace="urn:sums">
  <types><xs:schema targetNamespace="urn:sums">
    <xs:complexType name="Numbers"><xs:complexContent><xs:restriction base="enc:Array">
      <xs:attribute ref="enc:arrayType" w:arrayType="xs:int[]"/>
    </xs:restriction></xs:complexContent></xs:complexType>
  </xs:schema></types>
  <message name="in"><part name="terms" type="t:Numbers"/><part name="unit" type="enc:string"/></message>
  <message name="out"><part name="sum" type="xs:long"/><part name="unit" type="enc:string"/></message>
  <portType name="Sums">
    <operation name="add"><input message="t:in"/><output message="t:out"/></operation>
  </portType>
  {}
</definitions>"""
BINDING = """<binding name="B" type="t:Sums"><soap:binding style="rpc"/>
  <operation name="add"><input><soap:body use="encoded"/></input></operation></binding>"""
SERVICE = '<service name="Adder"><port name="p" binding="t:B"/></service>'
WSDL20 = """<description xmlns="http://www.w3.org/ns/wsdl" xmlns:t="urn:sums" targetNamespace="urn:sums"
    xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <types><xs:schema targetNamespace="urn:sums"><xs:element name="n" type="xs:int"/></xs:schema></types>
  <interface name="Base"><operation name="reset"><input element="t:n"/></operation></interface>
  <interface name="Sums" extends="t:Base">
    <operation name="read"><output element="t:n"/></operation>
  </interface>
</description>"""


def declarations(path):
    """Each file's source without annotations, by the name of its class."""
    files = print_stubs(generate_stubs(read_contract(path)), path.name)
    bare = {name: re.sub(r"@\w+(\((?:[^()]|\([^()]*\))*\))?", "", text) for name, text in files.items()}
    return {Path(name).stem: " ".join(text.split()).replace("( ", "(") for name, text in bare.items()}


@pytest.fixture(scope="module")
def library():
    return declarations(BINDINGS)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Item", "public abstract class Item { protected String title; protected int clazz;"),
        ("Item", "Map<QName, String> getOtherAttributes()"),
        ("Book", "class Book extends Item { protected Integer pages; protected JAXBElement<String> note;"),
        (
            "Book",
            "String remark; protected byte[] cover; protected List<Format> formats; protected int read;",
        ),
        ("Book", "protected String where; protected String floor; protected XMLGregorianCalendar printed;"),
        ("Book", "protected List<Book.Author> author; protected Long isbn; protected Integer issn;"),
        ("Book", "public static class Author {"),
        ("Book", "public boolean isLendable() { if (lendable == null) { return true; }"),
        ("Book", "return Format.E_BOOK;"),
        ("Leaflet", "class Leaflet extends Item { }"),
        ("Translation", "protected List<JAXBElement<String>> rest;"),
        ("Fine", "protected double value; protected String currency;"),
        ("Blurb", "protected String content;"),
        ("Open", "protected List<Element> any;"),
        (
            "Shelf",
            "List<Object> bookOrGap; protected List<JAXBElement<?>> signOrScanOrTag; protected float width;",
        ),
        ("Format", 'HARD_BACK("hardBack"), E_BOOK("e-book"), MP_3_DISC("MP3 disc");'),
        ("Paper", "HARD_BACK(Format.HARD_BACK);"),
        ("State", "enum State { IN, OUT; public String value() { return name(); }"),
        ("Library", "List<Book> find(String query, State state);"),
        ("Library", "void renew(Holder<Integer> days, Holder<Fine> fine) throws Fine_Exception;"),
        ("Library", "Shelf count(Holder<Integer> lent);"),
        ("Library", "void pick(Long isbn, Review review);"),
        ("Library", "void choose(Choice parameters);"),
        ("Library", "void wish(Format[] body, Card card);"),
        ("Library_Type", "protected boolean open;"),
        ("Library_Service", "public Library getDesk()"),
    ],
)
def test_declarations(library, name, expected):
    assert expected in library[name]


def test_ports_other_than_soap_11_are_skipped(library):
    assert "Unused" not in library
    assert "getDesk12" not in library["Library_Service"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Choice", {"wmc": 5, "rfc": 6, "lcom": 6, "npm": 5, "loc": 24, "lcom3": 0.75, "dam": 1, "moa": 1}),
        ("Card", {"wmc": 1, "loc": 4, "lcom3": 2, "dam": 0, "cam": 1}),
        ("Item", {"noc": 3, "dit": 1, "ca": 3}),
        ("Leaflet", {"dit": 2, "mfa": 1, "ce": 1}),
        ("Library", {"wmc": 6, "rfc": 6, "lcom": 15, "loc": 6, "amc": 0, "ca": 1}),
        (
            "Format",
            {"wmc": 6, "rfc": 11, "lcom": 7, "loc": 96, "lcom3": 0.8, "mfa": 13 / 17, "ic": 1, "cbm": 1},
        ),
        ("State", {"wmc": 6, "rfc": 10, "lcom": 13, "loc": 53, "moa": 3, "cam": 0.4, "ce": 1}),
        (
            "Fine_Exception",
            {"wmc": 3, "rfc": 5, "loc": 22, "dit": 3, "lcom3": 0, "mfa": 21 / 22, "cam": 2 / 3},
        ),
        ("Library_Service", {"wmc": 10, "rfc": 18, "lcom": 23, "loc": 96, "mfa": 23 / 26, "avg_cc": 1.1}),
        ("package-info", {"wmc": 0, "dit": 1, "lcom3": 2, "max_cc": 0}),
    ],
)
def test_metrics_of_each_kind_of_class(name, expected):
    [row] = [row for row in measure_stubs(read_contract(BINDINGS)) if row.name.endswith(f".{name}")]
    assert {metric: getattr(row, metric) for metric in expected} == pytest.approx(expected)


@pytest.mark.parametrize("rest", ["", BINDING, BINDING + SERVICE])
def test_contracts_that_wsimport_refuses_get_natural_stubs(tmp_path, rest):
    path = tmp_path / "sums.wsdl"
    path.write_text(ENCODED.format(rest))
    stubs = declarations(path)
    assert "long add(Numbers terms, Holder<String> unit);" in stubs["Sums"]
    assert "{ protected List<Integer> item; public" in stubs["Numbers"]
    assert ("Adder" in stubs) == (SERVICE in rest)


def test_a_wsdl_20_interface_has_the_operations_that_it_inherits(tmp_path):
    path = tmp_path / "sums.wsdl"
    path.write_text(WSDL20)
    assert re.search(r"int read\(\); void reset\(int \w+\);", declarations(path)["Sums"])
