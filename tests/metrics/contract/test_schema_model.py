import pytest
from msgspec.structs import astuple

from tests.contracts import XSD, definitions, schema, types, write
from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import UNBOUNDED, QName
from wsap_metrics.reading import read_contract
from wsap_metrics.schema.attributes import own_attributes
from wsap_metrics.schema.wildcards import admitted_names

T = QName("urn:test", "T")


def read(body, defaults=""):
    text = definitions(types(body)).replace("<xs:schema ", f"<xs:schema {defaults} ")
    return read_contract("root.wsdl", data=text.encode()).schema


def field(attributes, defaults=""):
    body = f'<xs:complexType name="T"><xs:all><xs:element name="a" {attributes}/></xs:all></xs:complexType>'
    return read(body, defaults).types[T].content.particles[0]


@pytest.mark.parametrize(
    ("written", "bound"),
    [
        ("+0", 0),
        ("-0", 0),
        (" 7 ", 7),
        ("0" * 30 + "2", 2),
        (" unbounded", UNBOUNDED),
        ("many", 1),
        ("-3", 1),
    ],
)
def test_occurrence_bounds(written, bound):
    assert field(f'maxOccurs="{written}"').max_occurs == bound


def test_white_space_around_a_keyword_changes_nothing():
    element = field('nillable=" true "', 'elementFormDefault=" qualified "')
    assert (element.nillable, element.name.namespace) == (True, "urn:test")


def test_every_pattern_and_facet_is_kept():
    facets = '<xs:pattern value="a"/><xs:pattern value=" b"/><xs:whiteSpace value="collapse"/>'
    body = (
        f'<xs:simpleType name="T"><xs:restriction base="xs:string">{facets}</xs:restriction></xs:simpleType>'
    )
    simple = read(body).types[T]
    assert (simple.patterns, simple.facets) == (("a", " b"), {"whiteSpace": "collapse"})


def test_simple_content_keeps_its_facets_and_its_inner_type():
    def text(inner):
        restriction = f'<xs:restriction base="tns:B">{inner}<xs:maxLength value="3"/></xs:restriction>'
        body = f'<xs:complexType name="T"><xs:simpleContent>{restriction}</xs:simpleContent></xs:complexType>'
        return read(body).types[T].text

    assert (text("").bases, text("").facets) == ((("urn:test", "B"),), {"maxLength": "3"})
    [inner] = text('<xs:simpleType><xs:restriction base="xs:token"/></xs:simpleType>').bases
    assert inner.bases == ((XSD, "token"),)


@pytest.mark.parametrize(
    ("constraint", "allowed"),
    [
        ("##any", ["", "urn:test", "urn:a"]),
        (" ##other ", ["urn:a"]),
        ("##local ##targetNamespace", ["", "urn:test"]),
        ("urn:a", ["urn:a"]),
        ("", []),
    ],
)
def test_an_attribute_wildcard_knows_its_namespaces(constraint, allowed):
    body = f'<xs:complexType name="T"><xs:anyAttribute namespace="{constraint}"/></xs:complexType>'
    wildcard = read(body).types[T].attributes.wildcard
    names = admitted_names(wildcard, ())
    assert [uri for uri in ("", "urn:test", "urn:a") if names.admits(QName(uri, "a"))] == allowed


def test_block_and_final_take_the_defaults_that_apply_to_them():
    model = read(
        '<xs:element name="T"/><xs:complexType name="T" final=""/>',
        'blockDefault="#all" finalDefault="list extension"',
    )
    assert model.elements[T].block == {"extension", "restriction", "substitution"}
    assert model.elements[T].final == {"extension"}
    assert (model.types[T].block, model.types[T].final) == ({"extension", "restriction"}, set())


def test_an_identity_constraint_does_not_depend_on_prefixes():
    paths = '<xs:selector xpath=".// child::p:line"/><xs:field xpath="@id"/><xs:field xpath="p:*"/>'
    body = f'<xs:element name="T" xmlns:p="urn:p"><xs:keyref name="K" refer="tns:T">{paths}</xs:keyref></xs:element>'
    [key] = read(body).elements[T].identity_constraints
    assert astuple(key)[:5] == ("keyref", ("urn:test", "K"), ".//child::{urn:p}line", ("@id", "{urn:p}*"), T)


def test_assertions_can_be_found():
    [place] = read('<xs:complexType name="T"><xs:assert test="@a"/></xs:complexType>').types[T].xsd11
    assert place.node.get("test") == "@a"


def test_a_document_lists_components_that_share_a_name():
    model = read('<xs:element name="T" type="xs:int"/><xs:group name="T"/><xs:element name="T"/>')
    assert [component.kind for component in model.documents[0].components] == ["element", "group", "element"]
    assert model.elements[T].type == (XSD, "int")


def test_a_redefinition_loses_nothing_of_the_original(tmp_path):
    def components(base, reference, namespace):
        return (
            f'<xs:complexType name="T"><xs:simpleContent><xs:restriction base="{base}"/></xs:simpleContent>'
            f'</xs:complexType><xs:attributeGroup name="T">{reference}<xs:anyAttribute namespace="{namespace}"/>'
            "</xs:attributeGroup>"
        )

    changes = components("tns:T", '<xs:attributeGroup ref="tns:T"/>', "urn:new urn:both")
    root = definitions(types(f'<xs:redefine schemaLocation="o.xsd">{changes}</xs:redefine>'))
    model = read_contract(
        write(tmp_path, {"a.wsdl": root, "o.xsd": schema(components("B", "", "urn:old urn:both"))})
    ).schema
    assert model.types[model.types[T].text.bases[0]].superseded and not model.types[T].superseded
    assert own_attributes(model, model.attribute_groups[T]).wildcard.names.listed == {"urn:both"}


def test_work_on_a_document_is_done_once():
    work = remembered(lambda document: [document.namespace])
    first, second = read("").documents[0], read("").documents[0]
    assert work(first) is work(first) and work(first) is not work(second)
