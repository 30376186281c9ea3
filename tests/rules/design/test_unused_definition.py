from tests.support import run_wsap
from wsap_rules.manual import whole_document

CONTRACT = """<types>
  <xsd:schema targetNamespace="urn:example">
    <xsd:import namespace="urn:spare" schemaLocation="spare.xsd"/>
    <xsd:complexType name="Spare"><xsd:all><xsd:element name="next" type="tns:SpareToo"/></xsd:all></xsd:complexType>
    <xsd:complexType name="SpareToo"><xsd:all><xsd:element name="next" type="tns:Spare"/></xsd:all></xsd:complexType>
    <xsd:simpleType name="SpareCode"><xsd:restriction base="xsd:int"/></xsd:simpleType>
    <xsd:element name="Order" type="xsd:int"/>
    <xsd:element name="Notice" type="xsd:int"/>
  </xsd:schema>
</types>
<message name="Place"><part name="body" element="tns:Order"/></message>
<message name="Spare"><part name="code" type="tns:SpareCode"/></message>
<portType name="P"><operation name="Place"><input message="tns:Place"/></operation></portType>
<binding name="B" type="tns:P">
  <soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>
  <operation name="Place"><input><soap:body use="literal"/></input></operation>
</binding>
"""
LIBRARY = """<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:spare">
  <complexType name="T"/>
</schema>"""


def fixed(folder, text):
    path = folder / "a.wsdl"
    path.write_text(whole_document(path.name, text))
    (folder / "spare.xsd").write_text(LIBRARY)
    result = run_wsap("scan", str(path), "--select", "unused-definition", "--fix", "--fail-on", "info")
    assert (folder / "spare.xsd").read_text() == LIBRARY
    return result.returncode, path.read_text()


def test_the_fix_removes_just_what_nothing_reaches(tmp_path):
    kept = "".join(line for line in CONTRACT.splitlines(keepends=True) if "spare" not in line.lower())
    assert fixed(tmp_path, CONTRACT) == (0, whole_document("a.wsdl", kept))


def test_a_message_stays_where_another_file_may_bind_it_as_a_header(tmp_path):
    status, text = fixed(tmp_path, CONTRACT.partition("<binding")[0])
    assert status == 1
    assert '<message name="Spare">' in text


def test_a_type_stays_where_a_wildcard_may_carry_it(tmp_path):
    wildcard = '<xsd:group name="G"><xsd:sequence><xsd:any/></xsd:sequence></xsd:group></xsd:schema>'
    status, text = fixed(tmp_path, CONTRACT.replace("</xsd:schema>", wildcard))
    assert status == 1
    assert 'name="SpareToo"' in text
