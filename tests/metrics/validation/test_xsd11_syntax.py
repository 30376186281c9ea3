"""The table of XSD 1.1, against the schema for schemas that the xmlschema package carries."""

from pathlib import Path

import pytest
import xmlschema

from wsap_metrics.contract.namespaces import WSDL11, XSD
from wsap_metrics.reading import read_contract
from wsap_metrics.validation.syntax.xsd import syntax_problems
from wsap_metrics.validation.syntax.xsd_grammar import XSD11_GRAMMAR

KEY = '<key name="k"><selector xpath="a" xpathDefaultNamespace="##local"/><field xpath="@b"/></key>'
ASSERT = '<assert test="true()"/>'


def schema_with(content):
    return f'<schema xmlns="{XSD}" xmlns:t="urn:t" targetNamespace="urn:t">{content}</schema>'


def problems_in(schema):
    wsdl = f'<definitions xmlns="{WSDL11}"><types>{schema}</types></definitions>'
    [document] = read_contract(Path("a.wsdl"), data=wsdl.encode()).schema.documents
    return syntax_problems(document.place)


def in_type(content, attributes=""):
    return f'<complexType name="T" {attributes}>{content}</complexType>'


def in_restriction(facets):
    return f'<simpleType name="S"><restriction base="date">{facets}</restriction></simpleType>'


VALID = [
    '<defaultOpenContent mode="suffix" appliesToEmpty="true"><any notNamespace="urn:a"/></defaultOpenContent>',
    '<simpleType name="S" final="extension"><list itemType="int"/></simpleType>',
    '<attribute name="a" inheritable="true"/>',
    '<element name="e"><alternative test="@a" type="int"/><alternative><complexType/></alternative></element>',
    f'<element name="e">{KEY}</element><element name="f"><key ref="t:k"/></element>',
    in_type('<openContent mode="none"/><sequence/>', 'defaultAttributesApply="false"'),
    in_type(f'<openContent><any/></openContent><sequence/><anyAttribute notQName="##defined"/>{ASSERT * 2}'),
    in_type('<all><any/><group ref="t:G"/></all>') + '<group name="G"><all/></group>',
    in_type(f'<simpleContent><extension base="int">{ASSERT}</extension></simpleContent>'),
    in_type('<sequence><element name="e" targetNamespace="urn:t"/></sequence>'),
    in_restriction('<explicitTimezone value="required"/><assertion test="true()"/><assertion test="1"/>'),
]
INVALID = [
    "<defaultOpenContent/>",
    '<defaultOpenContent mode="none"><any/></defaultOpenContent>',
    '<element name="e"/><defaultOpenContent><any/></defaultOpenContent>',
    "<override/>",
    '<attribute name="a" inheritable="yes"/>',
    '<element name="e" targetNamespace="urn:t"/>',
    f'<element name="e">{KEY}<alternative type="int"/></element>',
    in_type("<sequence/><openContent><any/></openContent>"),
    in_type('<openContent><any minOccurs="0"/></openContent>'),
    in_type(f'{ASSERT}<attribute name="a"/>'),
    in_type(f'<simpleContent><extension base="int"/></simpleContent>{ASSERT}'),
    in_type("<all><sequence/></all>"),
    in_type('<anyAttribute namespace="##any" notNamespace="urn:a"/>'),
    in_type('<anyAttribute notNamespace="##other"/>'),
    in_restriction('<explicitTimezone value="always"/>'),
]


@pytest.mark.parametrize("content", VALID + INVALID)
def test_only_what_xsd11_refuses_is_left_unmarked(content):
    text = schema_with(content)
    problems = problems_in(text)
    mistakes = [problem for problem in problems if problem.kind != "xsd11" and not problem.allowed_in_xsd11]
    assert problems
    if content in VALID:
        xmlschema.XMLSchema11(text)
        assert not mistakes
    else:
        with pytest.raises(xmlschema.XMLSchemaException):
            xmlschema.XMLSchema11(text)
        assert mistakes


def test_a_key_that_refers_to_another_is_one_problem():
    [problem] = problems_in(schema_with('<element name="f"><key ref="t:k"/></element>'))
    assert problem.message == "The attribute ref is XSD 1.1, and not in XSD 1.0"


def test_the_table_has_each_element_and_attribute_of_the_schema_for_schemas():
    xmlschema.XMLSchema11.meta_schema.build()
    declared = {}
    for element in xmlschema.XMLSchema11.meta_schema.iter_components(xmlschema.XsdElement):
        names = {name for name, use in element.attributes.items() if name and use.use != "prohibited"}
        if not element.abstract:
            declared.setdefault(element.local_name, set()).update(name for name in names if "{" not in name)
    listed = {}
    for role, construct in XSD11_GRAMMAR.constructs.items():
        listed.setdefault(role.split()[-1], set()).update(construct.attributes)
    assert listed == declared
