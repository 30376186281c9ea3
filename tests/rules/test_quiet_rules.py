"""Sound contracts get nothing above `info`, whichever toolkit wrote them."""

import csv

import pytest

from tests.support import DATA, needs_data
from wsap_rules.manual import whole_document

NAMES = ["PlaceOrder", "TrackOrder", "ShipOrder", "CancelOrder", "ListOpenOrders", "CountOpenOrders"]
HTTP = 'transport="http://schemas.xmlsoap.org/soap/http"'
BODIES = "<input><{0}:body use='literal'/></input><output><{0}:body use='literal'/></output>"


def each(template):
    return "".join(template.replace("@", name) for name in NAMES)


def wrapper(name, content):
    sequence = f"<xsd:complexType><xsd:sequence>{content}</xsd:sequence></xsd:complexType>"
    return f'<xsd:element name="{name}">{sequence}</xsd:element>'


def schema(content, namespace="urn:example"):
    return f'<xsd:schema targetNamespace="{namespace}" xmlns:data="urn:data">{content}</xsd:schema>'


def port_type(name, suffix=""):
    operation = (
        f'<operation name="@"><input message="tns:@{suffix}In"/><output message="tns:@Out"/></operation>'
    )
    return f'<portType name="{name}">{each(operation)}</portType>'


def binding(name, port_type, prefix="soap", transport=HTTP, content=BODIES):
    operations = each(f'<operation name="@">{content.format(prefix)}</operation>')
    return (
        f'<binding name="{name}" type="tns:{port_type}"><{prefix}:binding {transport}/>{operations}</binding>'
    )


REQUESTS = each(wrapper("@", '<xsd:element name="orderNumber" type="xsd:string"/>'))
INPUTS = each('<message name="@In"><part name="parameters" element="tns:@"/></message>')
OUTPUTS = each('<message name="@Out"><part name="parameters" element="tns:@Response"/></message>')
DATASET = wrapper("@Result", '<xsd:element ref="xsd:schema"/><xsd:any/>')
ORDER = '<xsd:complexType name="Order"><xsd:attribute name="errorMessage"/></xsd:complexType>'
ARRAY = '<xsd:complexType name="ArrayOfOrder"/><xsd:element name="ArrayOfOrder" type="data:ArrayOfOrder"/>'
RESPONSES = each(wrapper("@Response", '<xsd:element name="return" type="data:Order"/>'))
IMPORT = '<xsd:import namespace="urn:data"/>'

TOOLKITS = {
    "asmx": [
        f"<types>{schema(REQUESTS + each(wrapper('@Response', DATASET)))}</types>{INPUTS}{OUTPUTS}",
        each('<message name="@HttpGetIn"><part name="orderNumber" type="xsd:string"/></message>'),
        port_type("OrdersSoap") + port_type("OrdersHttpGet", "HttpGet"),
        binding("OrdersSoap", "OrdersSoap") + binding("OrdersSoap12", "OrdersSoap", "soap12"),
        binding("OrdersHttpGet", "OrdersHttpGet", "http", 'verb="GET"', "<input><http:urlEncoded/></input>"),
    ],
    "wcf": [
        '<p:Policy xmlns:p="http://schemas.xmlsoap.org/ws/2004/09/policy"/>',
        f"<types>{schema(IMPORT + REQUESTS + RESPONSES)}{schema(ORDER + ARRAY, 'urn:data')}</types>",
        INPUTS + OUTPUTS + port_type("IOrders") + binding("WSHttpBinding_IOrders", "IOrders", "soap12"),
        binding(
            "NetTcpBinding_IOrders", "IOrders", "soap12", 'transport="http://schemas.microsoft.com/soap/tcp"'
        ),
    ],
    "jax-ws-rpc": [
        each('<message name="@In"><part name="order" type="xsd:string"/></message>'),
        each('<message name="@Out"><part name="return" type="xsd:string"/></message>'),
        port_type("Orders"),
        binding(
            "Port", "Orders", "soap", f'style="rpc" {HTTP}', BODIES.replace("use=", "namespace='urn:a' use=")
        ),
    ],
    # Axis2 leaves out the import between its schemas, and the request of an operation without parameters.
    "axis2": [
        f"<types>{schema(ORDER, 'urn:data')}{schema(RESPONSES)}</types>",
        each('<message name="@In"/>') + OUTPUTS + port_type("OrdersPortType"),
        binding("Soap11", "OrdersPortType") + binding("Soap12", "OrdersPortType", "soap12"),
        binding("Http", "OrdersPortType", "http", 'verb="POST"', ""),
    ],
}


def loud(faults):
    return {rule for rule, fault in faults if fault.severity != "info"}


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_toolkits_habits_are_only_advice(toolkit, tmp_path, faults_of):
    path = tmp_path / "orders.wsdl"
    path.write_text(whole_document(path.name, "".join(TOOLKITS[toolkit])))
    faults = faults_of(path)
    assert faults
    assert not loud(faults)


@needs_data
def test_awkward_contracts_are_faulted_only_for_their_own_oddity(faults_of):
    with (DATA / "awkward" / "expected.csv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["outcome"] == "analysed"]
    found = {row["case"]: loud(faults_of(DATA / "awkward" / row["case"] / row["root"])) for row in rows}
    assert {case: rules for case, rules in found.items() if rules} == {
        "blank-lines-before-declaration": {"lenient-reading"},
        "import-backslash": {"lenient-reading"},
        "import-wrong-case": {"lenient-reading"},
        "placeholder-in-namespace": {"lenient-reading"},
        "import-missing": {"missing-import"},
        "keywords-and-punctuation": {"java-name-clash"},
        "overloaded-operations": {"wsi-operations"},
        "schema-1999-namespace": {"invalid-schema"},
        "rpc-encoded-array": {"wsi-arrays", "wsi-style"},
    }


@needs_data
def test_subjects_survive_new_versions(faults_of):
    old, new = (
        {(rule, fault.subject) for rule, fault in faults_of(DATA / "wild" / folder / "mantisconnect.wsdl")}
        for folder in ("mantisbt-2012", "mantisbt")
    )
    assert len(old) > 50
    assert old <= new
