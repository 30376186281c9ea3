"""A small project for the server's tests."""

from tests.contracts import definitions, schema

TYPES = schema("""\
  <xs:complexType name="Party">
    <xs:sequence>
      <xs:element name="name" type="xs:string">
        <xs:annotation><xs:documentation>As on the [passport](x).</xs:documentation></xs:annotation>
      </xs:element>
    </xs:sequence>
  </xs:complexType>
  <xs:complexType name="Customer">
    <xs:annotation><xs:documentation>Who pays.</xs:documentation></xs:annotation>
    <xs:complexContent><xs:extension base="tns:Party">
      <xs:sequence>
        <xs:element name="email" type="xs:string" minOccurs="0"/>
      </xs:sequence>
    </xs:extension></xs:complexContent>
  </xs:complexType>
  <xs:element name="PlaceOrder">
    <xs:complexType><xs:sequence>
      <xs:element name="customer" type="tns:Customer"/>
    </xs:sequence></xs:complexType>
  </xs:element>
  <xs:element name="Receipt" type="xs:int"/>
  <xs:element name="Ping" type="xs:int"/>""").replace(
    "<xs:schema", '<xs:schema elementFormDefault="qualified"'
)

ORDERS = definitions("""\
  <wsdl:types><xs:schema><xs:import namespace="urn:test" schemaLocation="types.xsd"/></xs:schema></wsdl:types>
  <wsdl:message name="In"><wsdl:part name="parameters" element="tns:PlaceOrder"/></wsdl:message>
  <wsdl:message name="Out"><wsdl:part name="parameters" element="tns:Receipt"/></wsdl:message>
  <wsdl:message name="Ping"><wsdl:part name="parameters" element="tns:Ping"/></wsdl:message>
  <wsdl:portType name="Orders">
    <wsdl:operation name="PlaceOrder">
      <wsdl:documentation>Takes an order.</wsdl:documentation>
      <wsdl:input message="tns:In"/>
      <wsdl:output message="tns:Out"/>
    </wsdl:operation>
    <wsdl:operation name="Ping"><wsdl:input message="tns:Ping"/></wsdl:operation>
  </wsdl:portType>
  <wsdl:binding name="Soap" type="tns:Orders">
    <soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>
    <wsdl:operation name="PlaceOrder"><soap:operation soapAction=""/>
      <wsdl:input><soap:body use="literal"/></wsdl:input><wsdl:output><soap:body use="literal"/></wsdl:output>
    </wsdl:operation>
    <wsdl:operation name="Ping"><soap:operation soapAction=""/>
      <wsdl:input><soap:body use="literal"/></wsdl:input>
    </wsdl:operation>
  </wsdl:binding>
  <wsdl:service name="Shop">
    <wsdl:port name="Main" binding="tns:Soap"><soap:address location="https://example.org/shop"/></wsdl:port>
  </wsdl:service>""")

FILES = {"orders.wsdl": ORDERS, "types.xsd": TYPES, "wsap.toml": 'select = ["correctness"]\n'}


def codes(diagnostics):
    return sorted(diagnostic.get("code", "") for diagnostic in diagnostics)


def has(code):
    return lambda diagnostics: code in codes(diagnostics)


def is_clean(diagnostics):
    return not diagnostics
