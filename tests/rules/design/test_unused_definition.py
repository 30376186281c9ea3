import pytest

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
    assert "spare.xsd" in text


def test_a_simple_subtype_of_a_type_in_use_stays(tmp_path):
    subtype = '<xsd:simpleType name="Short"><xsd:restriction base="tns:SpareCode"/></xsd:simpleType>'
    contract = CONTRACT.replace('"Notice" type="xsd:int"/>', f'"Notice" type="tns:SpareCode"/>{subtype}')
    status, text = fixed(tmp_path, contract)
    assert status == 0
    assert subtype in text


def test_what_an_importer_uses_stays_though_the_file_has_a_service(tmp_path):
    importer = """<import namespace="urn:example" location="a.wsdl"/>
      <portType name="Q"><operation name="Keep"><input message="tns:Spare"/></operation></portType>"""
    (tmp_path / "b.wsdl").write_text(whole_document("b.wsdl", importer))
    service = '<service name="S"><port name="P" binding="tns:B"/></service>'
    status, text = fixed(tmp_path, CONTRACT + service)
    assert status == 1
    assert '<message name="Spare">' in text
    assert "SpareToo" not in text


@pytest.mark.parametrize(
    ("location", "name", "kept", "removed"),
    [
        ("a.wsdl#types?schema1", "SpareCode", '"SpareCode"', "spare.xsd"),
        ("spare.xsd", "T", "spare.xsd", "SpareCode"),
    ],
)
def test_what_a_binding_file_customises_stays(location, name, kept, removed, tmp_path):
    (tmp_path / "wsap.toml").write_text("bindings = ['names.xjb']")
    (tmp_path / "names.xjb").write_text(f"""
        <bindings xmlns="http://java.sun.com/xml/ns/jaxb" version="2.1" schemaLocation="{location}">
          <bindings node="*[@name='{name}']"><class name="Other"/></bindings>
        </bindings>""")
    status, text = fixed(tmp_path, CONTRACT)
    assert status == 1
    assert kept in text and removed not in text


def test_a_password_in_an_import_is_not_shown(tmp_path):
    xml_import = '<xsd:import namespace="http://me:secret@bank.internal/"/>'
    (tmp_path / "a.wsdl").write_text(
        whole_document("a.wsdl", f"<types><xsd:schema>{xml_import}</xsd:schema></types>")
    )
    report = run_wsap("scan", str(tmp_path), "--select", "unused-definition", "--format", "json").stdout
    assert "The import of http://bank.internal/ is not used" in report
    assert "secret" not in report
