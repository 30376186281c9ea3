import pytest
from lxml import etree

import wsap
from tests.contracts import declarations, definitions, types, write
from tests.messages import Oracle, parts_of
from tests.support import EXAMPLES, run_wsap
from wsap.messages.calls.endpoints import endpoints_of
from wsap_metrics.reading import read_contract


def service_taking(folder, content, more=""):
    [_, reply], items = declarations(["Send"])
    request = f'<xs:element name="Send"><xs:complexType>{content}</xs:complexType></xs:element>'
    return write(folder, {"a.wsdl": definitions("".join([types(request + reply + more), *items]))})


def sequence(*particles):
    return f"<xs:sequence>{''.join(particles)}</xs:sequence>"


def accepted_sample(wsdl, operation, folder, **options):
    contract = read_contract(wsdl)
    call = endpoints_of(contract)[0].calls[operation, ""]
    message = call.response if options.get("reply") else call.request
    roots = message.headers + message.body
    xml = wsap.sample(wsdl, operation, **options).xml
    envelope = etree.fromstring(xml.encode())
    nodes, oracle = parts_of(envelope, "Header") + parts_of(envelope), Oracle(contract, roots, folder)
    assert all(oracle.accepts(node, root) for node, root in zip(nodes, roots, strict=True)), xml
    return xml


def test_a_sample_has_readable_values_marked_options_and_its_destination(shop, tmp_path):
    lines = [line.strip() for line in accepted_sample(shop, "Place", tmp_path).splitlines()]
    assert {"Address: https://example.org/shop", 'SOAPAction: "urn:place"'} <= set(lines)
    assert lines[lines.index("<street>street</street>") - 1] == "<!-- optional; up to 2 times -->"
    assert (
        lines[lines.index('<email xmlns="">name@example.org</email>') - 1] == "<!-- alternatives: phone -->"
    )
    assert lines[lines.index("<part>") - 1].startswith("<!-- optional; recursive")
    assert lines.count("<part>") == 1


def test_a_minimal_sample_and_a_reply(shop, tmp_path):
    minimal = accepted_sample(shop, "Place", tmp_path, minimal=True)
    names = [etree.QName(node).localname for node in etree.fromstring(minimal.encode()).iter("*")]
    assert names == "Envelope Header Tenant Body Order address postcode country email".split()
    assert ">2025-01-31</Receipt>" in accepted_sample(shop, "Place", tmp_path, reply=True)
    assert '<Move xmlns="urn:rpc">' in accepted_sample(shop, "Move", tmp_path)


@pytest.mark.parametrize(
    ("content", "more", "shown"),
    [
        (
            sequence('<xs:element ref="tns:head"/>'),
            '<xs:element name="head" abstract="true" type="xs:int"/>'
            '<xs:element name="member" substitutionGroup="tns:head"/>',
            "<member>",
        ),
        (
            sequence('<xs:element name="a" type="tns:Code"/>'),
            '<xs:simpleType name="Code"><xs:restriction base="xs:QName"><xs:enumeration value="tns:b"/>'
            "</xs:restriction></xs:simpleType>",
            ":b</a>",
        ),
        (
            sequence('<xs:element name="a" type="tns:Node"/>'),
            '<xs:complexType name="Node" abstract="true"/><xs:complexType name="Link"><xs:complexContent>'
            '<xs:extension base="tns:Node"><xs:sequence><xs:element name="next" type="tns:Node" minOccurs="0"/>'
            "</xs:sequence></xs:extension></xs:complexContent></xs:complexType>",
            "recursive",
        ),
        (sequence('<xs:any namespace="##other" processContents="lax"/>'), "", "any element"),
        (sequence('<xs:element name="a--b" type="xs:int"/>').replace("sequence>", "choice>"), "", "<a--b"),
        (
            sequence('<xs:element name="a" type="xs:ID" minOccurs="2" maxOccurs="2"/>')
            + '<xs:attribute name="to" type="xs:IDREF" use="required"/>',
            "",
            "2 times",
        ),
        (
            '<xs:sequence minOccurs="0"><xs:element name="a--" type="xs:int" default="7"/>'
            '<xs:element name="b" type="xs:int"/></xs:sequence>',
            "",
            "optional, together with b",
        ),
    ],
)
def test_awkward_schemas_have_valid_samples(tmp_path, content, more, shown):
    assert shown in accepted_sample(service_taking(tmp_path, content, more), "Send", tmp_path)


def test_types_that_all_refer_to_each_other_give_a_sample_of_a_readable_size(tmp_path):
    links = sequence(*(f'<xs:element name="e{n}" type="tns:T{n}" minOccurs="0"/>' for n in range(15)))
    more = "".join(f'<xs:complexType name="T{n}">{links}</xs:complexType>' for n in range(15))
    xml = accepted_sample(service_taking(tmp_path, links, more), "Send", tmp_path)
    assert 15 < xml.count("<e") <= 1000 and "deeply nested" in xml


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (sequence('<xs:element ref="tns:Send"/>'), "allows no `Send`"),
        (sequence('<xs:element name="a" type="tns:Nowhere"/>'), "does not define Nowhere"),
    ],
)
def test_an_operation_that_has_no_valid_message_is_refused(tmp_path, content, cause):
    with pytest.raises(wsap.InputError, match=cause):
        wsap.sample(service_taking(tmp_path, content), "Send")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Plase"], "Did you mean 'Place'?"),
        (["Old"], "SOAP encoding"),
        (["Move", "--reply"], "it has no reply"),
        (["Move", "--port", "x"], "no SOAP port or binding 'x'"),
        ([], "Name an operation"),
    ],
)
def test_the_command_tells_why_it_has_no_sample(shop, arguments, cause):
    result = run_wsap("sample", shop, *arguments)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_a_folder_gets_the_same_bytes_each_time_and_keeps_what_was_edited(tmp_path):
    wsdl, booking = EXAMPLES / "shipment.wsdl", tmp_path / "BookShipment.xml"
    for options in (["--minimal"], []):
        assert run_wsap("sample", wsdl, "--output", tmp_path, *options).returncode == 0
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {sample.file_name: sample.xml for sample in wsap.samples(wsdl).samples}
    assert wsap.validate(tmp_path, wsdl, fail_on="info").exit_status == 0
    booking.write_text(edited := booking.read_text().replace("12345", "67890"))
    assert run_wsap("sample", wsdl, "--output", tmp_path).returncode == 2
    assert booking.read_text() == edited


def test_an_address_that_a_comment_cannot_hold_is_explained(shop, tmp_path):
    wsdl = tmp_path / "shop.wsdl"
    wsdl.write_text(shop.read_text().replace("example.org", "xn--bcher-kva.example"))
    made = wsap.sample(wsdl, "Place")
    assert made.address == "https://xn--bcher-kva.example/shop"
    assert "xn- -bcher" in made.xml and "take out the spaces" in made.xml
