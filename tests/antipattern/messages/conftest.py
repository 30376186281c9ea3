import pytest

from tests.contracts import definitions, types

SCHEMA = """
<xs:complexType name="Address"><xs:sequence>
  <xs:element name="street" type="xs:string" minOccurs="0" maxOccurs="2"/>
  <xs:element name="postcode"><xs:simpleType><xs:restriction base="xs:string">
    <xs:pattern value="[0-9]{4}"/></xs:restriction></xs:simpleType></xs:element>
  <xs:element name="country"><xs:simpleType><xs:restriction base="xs:string">
    <xs:enumeration value="NO"/><xs:enumeration value="SE"/></xs:restriction></xs:simpleType></xs:element>
</xs:sequence></xs:complexType>
<xs:complexType name="Payment" abstract="true"/>
<xs:complexType name="Card"><xs:complexContent><xs:extension base="tns:Payment">
  <xs:attribute name="expires" type="xs:gYearMonth" use="required"/>
</xs:extension></xs:complexContent></xs:complexType>
<xs:complexType name="Item"><xs:sequence>
  <xs:element name="quantity" type="xs:positiveInteger"/>
  <xs:element name="part" type="tns:Item" minOccurs="0"/>
</xs:sequence><xs:attribute name="code" type="xs:token"/></xs:complexType>
<xs:element name="Order"><xs:complexType><xs:sequence>
  <xs:element name="address" type="tns:Address"/>
  <xs:choice><xs:element name="email" type="xs:string"/><xs:element name="phone" type="xs:string"/></xs:choice>
  <xs:element name="item" type="tns:Item" minOccurs="0" maxOccurs="unbounded"/>
  <xs:element name="payment" type="tns:Payment" minOccurs="0"/>
  <xs:element name="password" type="xs:int" minOccurs="0" nillable="true"/>
  <xs:element name="scan" minOccurs="0"><xs:simpleType><xs:restriction base="xs:base64Binary">
    <xs:maxLength value="8"/></xs:restriction></xs:simpleType></xs:element>
</xs:sequence></xs:complexType>
<xs:unique name="codes"><xs:selector xpath="item"/><xs:field xpath="@code"/></xs:unique></xs:element>
<xs:element name="Receipt" type="xs:date"/>
<xs:element name="SoldOut" type="xs:int"/>
<xs:element name="Tenant" type="xs:int"/>
<xs:element name="Security"><xs:complexType><xs:sequence>
  <xs:element name="key" type="xs:int"/></xs:sequence></xs:complexType></xs:element>
"""
SERVICE = """
<wsdl:message name="In"><wsdl:part name="body" element="tns:Order"/>
  <wsdl:part name="tenant" element="tns:Tenant"/></wsdl:message>
<wsdl:message name="Out"><wsdl:part name="body" element="tns:Receipt"/></wsdl:message>
<wsdl:message name="Fault"><wsdl:part name="detail" element="tns:SoldOut"/></wsdl:message>
<wsdl:message name="Secure"><wsdl:part name="security" element="tns:Security"/></wsdl:message>
<wsdl:message name="Pair"><wsdl:part name="a" type="xs:int"/><wsdl:part name="b" type="tns:Address"/></wsdl:message>
<wsdl:portType name="Shop">
  <wsdl:operation name="Place"><wsdl:input message="tns:In"/><wsdl:output message="tns:Out"/>
    <wsdl:fault name="SoldOut" message="tns:Fault"/></wsdl:operation>
  <wsdl:operation name="Move"><wsdl:input message="tns:Pair"/></wsdl:operation>
  <wsdl:operation name="Old"><wsdl:input message="tns:Pair"/></wsdl:operation>
</wsdl:portType>
<wsdl:binding name="Soap" type="tns:Shop"><soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>
  <wsdl:operation name="Place"><soap:operation soapAction="urn:place"/>
    <wsdl:input><soap:body use="literal" parts="body"/><soap:header message="tns:In" part="tenant" use="literal"/>
    </wsdl:input>
    <wsdl:output><soap:body use="literal"/><soap:header message="tns:Secure" part="security" use="literal"/>
    </wsdl:output>
    <wsdl:fault name="SoldOut"><soap:fault name="SoldOut" use="literal"/></wsdl:fault></wsdl:operation>
  <wsdl:operation name="Move"><soap:operation style="rpc"/>
    <wsdl:input><soap:body use="literal" namespace="urn:rpc"/></wsdl:input></wsdl:operation>
  <wsdl:operation name="Old"><soap:operation style="rpc"/>
    <wsdl:input><soap:body use="encoded" namespace="urn:rpc"/></wsdl:input></wsdl:operation>
</wsdl:binding>
<wsdl:service name="Shop"><wsdl:port name="Main" binding="tns:Soap">
  <soap:address location="https://example.org/shop"/></wsdl:port></wsdl:service>
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("contract") / "shop.wsdl"
    path.write_text(definitions(types(SCHEMA, "urn:shop") + SERVICE, "urn:shop"))
    return path
