import gzip
import json
from random import Random

import pytest
from lxml import etree
from msgspec.structs import replace

import wsap
from tests.contracts import schema, write
from tests.messages import Oracle, damaged_copies, parts_of, recording_server, zeep_client
from tests.support import EXAMPLES, run_wsap
from wsap.messages.calls.endpoints import endpoints_of
from wsap.messages.validators.libxml2 import verdicts
from wsap_metrics.contract.schema import QName
from wsap_metrics.reading import read_contract

SOAP11 = "http://schemas.xmlsoap.org/soap/envelope/"
SOAP12 = "http://www.w3.org/2003/05/soap-envelope"
PREFIXES = 'xmlns:t="urn:shop" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
POSTCODE, COUNTRY, EMAIL = "<postcode>1234</postcode>", "<country>NO</country>", "<email>å</email>"
ORDER = f"<t:Order>\n<address>\n{POSTCODE}\n{COUNTRY}\n</address>\n{EMAIL}</t:Order>"
RECEIPT = "<t:Receipt>2025-01-01</t:Receipt>"
WRONG = ORDER.replace("NO", "DK")
INCLUDE = '<scan><x:Include xmlns:x="http://www.w3.org/2004/08/xop/include" href="cid:a%40b"/></scan>'


def envelope(body=ORDER, header='<t:Tenant s:mustUnderstand="1">1</t:Tenant>', soap=SOAP11):
    sections = f"<s:Header>{header}</s:Header><s:Body>{body}</s:Body>"
    return f'<s:Envelope xmlns:s="{soap}" {PREFIXES}>{sections}</s:Envelope>'.encode()


def said(report):
    return [mismatch.message for mismatch in report.mismatches]


def fault(detail):
    return f"<s:Fault><faultcode>s:Client</faultcode><faultstring/><detail>{detail}</detail></s:Fault>"


def mtom(xml, attachment):
    head = b'POST / HTTP/1.1\r\nContent-Type: multipart/related;\r\n boundary="b"; start="<root>"\r\n\r\n'
    parts = (b"Content-ID: <root>\r\n\r\n" + xml, b"Content-ID: <a@b>\r\n\r\n" + attachment)
    return head + b"".join(b"--b\r\n%b\r\n" % part for part in parts) + b"--b--\r\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (POSTCODE, "", "expected `postcode` before `country`"),
        (f"{POSTCODE}\n{COUNTRY}", COUNTRY + POSTCODE, "expected `postcode` before `country`"),
        (COUNTRY, COUNTRY + "<street/>", "expected `street` before `postcode`"),
        (COUNTRY, "", "`address` lacks `country`"),
        (COUNTRY, COUNTRY * 2, "`country` may occur only once in `address`"),
        (POSTCODE, "<street/>" * 3 + POSTCODE, "`street` may occur at most 2 times in `address`"),
        ("postcode>", "postCode>", "`postCode` is not allowed in `address`: is `postcode` meant?"),
        (EMAIL, "", "`Order` lacks `email` or `phone`"),
        (EMAIL, EMAIL + "<phone/>", "`phone` cannot be sent together with `email`"),
        ("t:Order", "Order", "`Order` is in no namespace, and should be in urn:shop"),
        (
            "<address>",
            '<address xmlns="urn:shop">',
            "`address` is in urn:shop, and should be in no namespace",
        ),
        ("t:Order", "t:Orders", "`Orders` is not the request or reply of any operation: is `Order` meant?"),
        ("NO", "DK", "`country` is not among NO and SE"),
        ("1234", "12", "`postcode` does not satisfy pattern [0-9]{4}"),
        ("<address>", "<address>here", "`address` may not hold text"),
        ("<email>å", '<email xsi:nil="true">', "`email` has xsi:nil, but is not nillable"),
        ("<email>", '<email a="">', "`email` may not have the attribute `a`"),
        (EMAIL, EMAIL + "<payment/>", "`payment` has an abstract type, so xsi:type must name a concrete one"),
        (EMAIL, EMAIL + '<payment xsi:type="t:Card"/>', "the attribute `expires` of `payment` is missing"),
        (
            EMAIL,
            EMAIL + '<payment xsi:type="t:Item"/>',
            "`payment` has an xsi:type that may not stand for Payment",
        ),
        (
            EMAIL,
            EMAIL + '<item code="a"><quantity>1</quantity></item>' * 2,
            "`item` repeats a value of the key `codes`",
        ),
        (
            "</t:Order>",
            "</t:Order><more/>",
            "`more` is not allowed in this body, which is complete without it",
        ),
    ],
)
def test_one_mistake_is_one_mismatch_in_plain_words(shop, old, new, words):
    report = wsap.validate(envelope(ORDER.replace(old, new)), shop)
    assert (said(report), report.exit_status) == ([words], 1)


@pytest.mark.parametrize(
    ("message", "route"),
    [
        (envelope(), ("Place", "request")),
        (envelope(soap=SOAP12), ("Place", "request")),
        (envelope(RECEIPT, ""), ("Place", "response")),
        (envelope(fault("<t:SoldOut>1</t:SoldOut>")), ("Place", "fault")),
        (envelope(fault("")), (None, None)),
        (ORDER.replace("<t:Order", f"<t:Order {PREFIXES}").encode(), ("Place", "request")),
        (
            envelope(f'<r:Move xmlns:r="urn:rpc"><a>1</a><b>{POSTCODE}{COUNTRY}</b></r:Move>'),
            ("Move", "request"),
        ),
    ],
)
def test_the_operation_and_direction_are_worked_out(shop, message, route):
    report = wsap.validate(message, shop)
    assert (report.exit_status, report.messages[0][1:]) == (0, ("valid", *route))


@pytest.mark.parametrize(
    ("message", "kind", "path"),
    [
        (envelope(header=""), "missing-header", "Body"),
        (envelope(header="<t:Tenant>x</t:Tenant>"), "invalid-value", "Header/Tenant"),
        (envelope(header="<Tenant>1</Tenant>"), "wrong-namespace", "Header/Tenant"),
        (envelope(fault("<t:SoldOut>x</t:SoldOut>")), "invalid-value", "Fault/detail/SoldOut"),
        (envelope(fault("<t:Other/>")), "undeclared-fault", "Fault/detail/Other"),
        (envelope("<s:Fault><faultcode/></s:Fault>"), "invalid-envelope", "Fault"),
        (envelope(fault("").replace("detail", "Detail")), "invalid-envelope", "Fault/Detail"),
        (
            envelope("<s:Fault><s:Code/><s:Reason><s:Text/></s:Reason></s:Fault>", soap=SOAP12),
            "invalid-envelope",
            "Fault/Code",
        ),
        (envelope().replace(b"<s:Body", b"text<s:Body"), "invalid-envelope", "Envelope"),
        (
            mtom(envelope(ORDER.replace(EMAIL, EMAIL + INCLUDE.replace("/>", "/>!"))), b"a"),
            "invalid-value",
            "Order/scan",
        ),
        (envelope(soap="urn:soap"), "invalid-envelope", "Envelope"),
        (envelope(""), "unknown-operation", "Body"),
    ],
)
def test_headers_faults_and_the_envelope_are_checked(shop, message, kind, path):
    report = wsap.validate(message, shop)
    assert ([(one.kind, one.path) for one in report.mismatches], report.exit_status) == ([(kind, path)], 1)


def chunked(data):
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in (data[:50], data[50:], b""))


@pytest.mark.parametrize(
    ("save", "lines_before"),
    [
        (lambda xml: xml, 0),
        (gzip.compress, 0),
        (lambda xml: b'\n\n<?xml version="1.0"?>' + xml, 2),
        (lambda xml: xml.decode().encode("utf-16"), 0),
        (lambda xml: b"POST /shop HTTP/1.1\nSOAPAction: urn:place\n\n" + xml, 3),
        (lambda xml: (b"POST /shop HTTP/1.1\nHost: a\n\n" + xml).decode().encode("utf-16"), 3),
        (lambda xml: b"Content-Type: text/xml; charset=latin1\r\n\r\n" + xml.decode().encode("latin1"), 2),
        (lambda xml: b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nA: b\r\n\r\n" + xml, 5),
        (
            lambda xml: (
                b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + chunked(gzip.compress(xml))
            ),
            3,
        ),
        (lambda xml: b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + xml, 3),
        (lambda xml: mtom(xml, b"\0"), 7),
        (lambda xml: mtom(xml, b"\0").partition(b"\r\n\r\n")[2], 3),
    ],
)
def test_a_mismatch_has_its_lines_however_the_message_was_saved(shop, save, lines_before):
    assert wsap.validate(save(envelope()), shop).exit_status == 0
    [mismatch] = wsap.validate(save(envelope(WRONG)), shop).mismatches
    assert (mismatch.line, mismatch.path, mismatch.places[0].value) == (
        4 + lines_before,
        "Order/address/country",
        "DK",
    )
    assert 'name="country"' in shop.read_text().splitlines()[mismatch.declaration_line - 1]


def test_an_attachment_is_checked_as_the_value_that_it_stands_for(shop):
    xml = envelope(ORDER.replace(EMAIL, EMAIL + INCLUDE))
    assert wsap.validate(mtom(xml, b"\xff\r\n\0" * 2), shop).exit_status == 0
    assert said(wsap.validate(mtom(xml, b"\xff" * 9), shop)) == ["`scan` does not satisfy maxLength 8"]


def test_another_action_is_noted(shop):
    report = wsap.validate(b'SOAPAction: "urn:other"\n\n' + envelope(), shop, fail_on="info")
    assert (said(report), report.exit_status) == (["the action of Place should be urn:place"], 1)


ENCRYPTED = '<EncryptedData xmlns="http://www.w3.org/2001/04/xmlenc#"/>'
REPLY = b"HTTP/1.1 200 OK\r\n\r\n" + envelope(RECEIPT)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"Transfer-Encoding: chunked\r\n\r\n" + chunked(envelope()) + REPLY, "follows the end"),
        (gzip.compress(envelope(), mtime=0) + REPLY, "follows the end"),
        (mtom(envelope(), b"a") + REPLY, "follows the end"),
        (mtom(envelope(), b"a" * 50)[:-30], "no closing boundary"),
        (envelope(fault(ENCRYPTED)), "encrypted"),
        (envelope(ENCRYPTED), "encrypted"),
        (envelope(ORDER.replace(EMAIL, ENCRYPTED)), "encrypted"),
        (envelope(header=ENCRYPTED), "encrypted"),
        (envelope('<Old xmlns="urn:rpc"/>'), "SOAP encoding"),
        (
            envelope().replace(
                b"<s:Body", b'<s:Body s:encodingStyle="http://schemas.xmlsoap.org/soap/encoding/"'
            ),
            "SOAP encoding",
        ),
        (envelope(ORDER.replace(EMAIL, EMAIL + INCLUDE)), "attachment"),
        (envelope()[:-30], "not well-formed"),
        (b"", "empty"),
        (b"<!DOCTYPE html><html><br></html>", "HTML page"),
        (b'{"a": 1}', "not a message"),
        (b"<project/>", "not a message"),
        ((EXAMPLES / "shop.wsdl").read_bytes(), "wsap scan"),
    ],
)
def test_what_cannot_be_checked_never_passes(shop, message, cause):
    report = wsap.validate(message, shop, fail_on="never")
    assert (report.exit_status, report.messages[0].status) == (2, "not-checked")
    assert cause in report.errors[0].message


def test_no_entity_or_address_in_a_message_is_opened(shop):
    with recording_server() as (address, requests):
        doctype = f'<!DOCTYPE a SYSTEM "{address}" [<!ENTITY e SYSTEM "{shop.as_uri()}">]>'.encode()
        located = ORDER.replace("<address>", f'<address xsi:schemaLocation="urn:shop {address}">')
        report = wsap.validate([doctype + envelope(ORDER.replace("å", "&e;")), envelope(located)], shop)
    assert [message.status for message in report.messages] == ["not-checked", "valid"]
    assert "DOCTYPE" in report.errors[0].message and not requests


@pytest.mark.parametrize("output_format", ["text", "concise", "json", "sarif", "github", "gitlab", "junit"])
def test_a_report_quotes_only_the_offending_value_cut_short(shop, tmp_path, output_format):
    order = ORDER.replace("NO", "D" * 500).replace(
        EMAIL, "<email>PRIVATE</email><password>PRIVATE</password>"
    )
    files = {
        "a.xml": envelope(order, "<t:Tenant>PRIVATE</t:Tenant>").replace(b"\n", b""),
        "b.xml": envelope(RECEIPT, "<t:Security><key>PRIVATE</key><PRIVATE/></t:Security>"),
        "c.xml": b"<PRIVATE>&PRIVATE;",
    }
    write(tmp_path / "in", files)
    report = tmp_path / "report"
    for _ in range(2):
        result = run_wsap("validate", tmp_path / "in", "-c", shop, "-f", output_format, "-o", report)
        assert (result.returncode, "would replace" in result.stderr) == (2, False)
    text = report.read_text() + result.stderr
    assert "D" * 30 + "..." in text and "D" * 31 not in text and "PRIVATE" not in text
    assert "the security header does not match" in text


def test_a_folder_of_traffic_is_folded_and_counted(shop, tmp_path):
    files = {f"day/{number}.log": envelope(ORDER.replace("NO", f"X{number}")) for number in range(30)}
    write(tmp_path, files | {"good.xml": envelope(), "README.md": "Traffic", "shop.wsdl": shop.read_text()})
    result = run_wsap("validate", tmp_path, "--contract", tmp_path)
    assert result.returncode == 1 and "30 times in 30 messages" in result.stdout
    assert result.stdout.endswith("Validated 31 messages: 1 valid, 30 invalid. Passed over 2 other files.\n")


def test_standard_input_and_an_output_that_is_the_users(shop, tmp_path):
    result = run_wsap("validate", "-", "-c", shop, "-f", "json", input=envelope(WRONG).decode())
    assert (result.returncode, json.loads(result.stdout)["mismatches"][0]["file"]) == (1, "<stdin>")
    message = write(tmp_path, {"a.xml": envelope()})
    assert run_wsap("validate", tmp_path, "-c", shop, "-o", message).returncode == 2
    assert message.read_bytes() == envelope()


def test_a_schema_is_a_contract_and_a_missing_import_spoils_only_what_needs_it(tmp_path):
    fields = '<xs:element name="b" xmlns:o="urn:o" type="o:B" minOccurs="0"/>'
    declared = f'<xs:element name="a"><xs:complexType><xs:sequence>{fields}</xs:sequence></xs:complexType></xs:element>'
    xsd = write(
        tmp_path,
        {"a.xsd": schema(f'<xs:import namespace="urn:o" schemaLocation="o.xsd"/>{declared}', "urn:shop")},
    )
    report = wsap.validate([envelope(f"<t:a>{inner}</t:a>") for inner in ("", "<b/>", "<c/>")], xsd)
    assert [message.status for message in report.messages] == ["valid", "not-checked", "invalid"]


def test_a_lax_wildcard_does_not_pass_an_element_of_a_missing_import(tmp_path):
    content = '<xs:complexType><xs:sequence><xs:any processContents="lax"/></xs:sequence></xs:complexType>'
    body = f'<xs:import namespace="urn:o" schemaLocation="o.xsd"/><xs:element name="a">{content}</xs:element>'
    xsd = write(tmp_path, {"a.xsd": schema(body, "urn:shop")})
    messages = [envelope(f'<t:a><b xmlns="{namespace}"/></t:a>') for namespace in ("urn:o", "urn:other")]
    report = wsap.validate(messages * 30, xsd)
    assert [message.status for message in report.messages] == ["not-checked", "valid"] * 30


def with_pattern(pattern):
    facet = f'<xs:pattern value="{pattern}"/>'
    return f'<xs:simpleType><xs:restriction base="xs:token">{facet}</xs:restriction></xs:simpleType>'


@pytest.mark.parametrize(
    ("simple_type", "valid", "invalid"),
    [
        (with_pattern("[a-c]*[^a]+"), " b ", "a"),
        (with_pattern(r"\d{1,3}|\d\w"), "111", "111a"),
        (with_pattern("(ab){20}"), "ab" * 20, ""),
        ("<xs:simpleType><xs:list>" + with_pattern(r"\w+\d") + "</xs:list></xs:simpleType>", "a1 b2", "a1 b"),
        (
            '<xs:simpleType><xs:union memberTypes="xs:date">'
            + with_pattern(r"\w+\d")
            + "</xs:union></xs:simpleType>",
            "a1",
            "a",
        ),
        ('<xs:simpleType><xs:restriction base="xs:base64Binary"/></xs:simpleType>', "ab\ncd", '{"abcd"}'),
        ('<xs:simpleType><xs:restriction base="xs:double"/></xs:simpleType>', " 1e-3 ", "1e"),
        ('<xs:simpleType><xs:restriction base="xs:NMTOKENS"/></xs:simpleType>', " a b", " "),
        (
            '<xs:simpleType><xs:restriction base="xs:NMTOKENS"><xs:length value="3"/></xs:restriction></xs:simpleType>',
            "a b c",
            "a b",
        ),
    ],
)
def test_values_that_libxml2_misjudges_first_and_last_in_a_long_run(tmp_path, simple_type, valid, invalid):
    xsd = write(tmp_path, {"a.xsd": schema(f'<xs:element name="a">{simple_type}</xs:element>', "urn:shop")})
    report = wsap.validate([envelope(f"<t:a>{text}</t:a>") for text in (valid, invalid)] * 30, xsd)
    assert [message.status for message in report.messages] == ["valid", "invalid"] * 30


@pytest.mark.parametrize(
    ("name", "valid", "invalid"), [("double", "1e3", "1e"), ("NMTOKENS", "a b", ""), ("IDREF", "i", "j")]
)
def test_a_type_that_xsi_type_names_is_judged_alike_throughout_a_long_run(tmp_path, name, valid, invalid):
    content = '<xs:sequence><xs:element name="b"/></xs:sequence><xs:attribute name="id" type="xs:ID"/>'
    declaration = f'<xs:element name="a"><xs:complexType>{content}</xs:complexType></xs:element>'
    xsd = write(tmp_path, {"a.xsd": schema(declaration, "urn:shop")})
    start = f'<t:a id="i"><b xmlns:xs="http://www.w3.org/2001/XMLSchema" xsi:type="xs:{name}">'
    report = wsap.validate([envelope(f"{start}{text}</b></t:a>") for text in (valid, invalid)] * 30, xsd)
    assert [message.status for message in report.messages] == ["valid", "invalid"] * 30


def test_what_only_libxml2_decides_is_valid_first_and_after_many_invalid_messages(tmp_path):
    skipped, lax = (f'<xs:any namespace="##other" processContents="{mode}"/>' for mode in ("skip", "lax"))
    content = f'<xs:sequence>{skipped}<xs:element name="b"/>{lax}</xs:sequence>'
    declaration = f'<xs:element name="a"><xs:complexType>{content}</xs:complexType></xs:element>'
    xsd = write(tmp_path, {"a.xsd": schema(declaration, "urn:shop")})
    valid = envelope('<t:a xmlns:o="urn:other"><o:x/><b/><o:y/></t:a>')
    report = wsap.validate([valid, *[envelope("<t:a/>")] * 60, valid], xsd)
    assert [message.status for message in report.messages] == ["valid", *["invalid"] * 60, "valid"]


def test_no_message_of_a_folder_is_left_out_in_silence(shop, tmp_path):
    write(tmp_path, {"in/a.xml": envelope(), "day/b.xml": envelope(WRONG), "in/c.xml.gz": gzip.compress(b"")})
    (tmp_path / "in/day").symlink_to(tmp_path / "day")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    report = wsap.validate(tmp_path / "in", shop)
    assert [message.status for message in report.messages] == ["valid", "not-checked", "invalid"]
    (tmp_path / "empty").mkdir()
    assert wsap.validate([tmp_path / "empty", envelope()], shop).exit_status == 2


def test_nothing_is_quoted_from_ws_security_outside_a_header(tmp_path):
    namespace = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd"
    xsd = write(tmp_path, {"a.xsd": schema('<xs:element name="Nonce" type="xs:hexBinary"/>', namespace)})
    report = wsap.validate(f'<Nonce xmlns="{namespace}">PRIVATE</Nonce>'.encode(), xsd)
    assert report.exit_status == 1 and "PRIVATE" not in json.dumps(report.to_dict())


def test_a_dataset_starts_with_a_schema(tmp_path):
    content = '<xs:complexType><xs:sequence><xs:element ref="xs:schema"/></xs:sequence></xs:complexType>'
    xsd = write(tmp_path, {"a.xsd": schema(f'<xs:element name="a">{content}</xs:element>', "urn:shop")})
    contents = ('<xs:element name="b"/>', "text", "<xs:extra/>", "<xs:sequence/>")
    messages = [envelope(f"<t:a>{schema(inner)}</t:a>") for inner in contents]
    report = wsap.validate(messages * 20, xsd)
    assert [message.status for message in report.messages] == ["valid", "invalid", "invalid", "invalid"] * 20


def test_a_declared_attribute_of_an_undeclared_element_is_checked_under_a_lax_wildcard(tmp_path):
    content = '<xs:complexType><xs:sequence><xs:any processContents="lax"/></xs:sequence></xs:complexType>'
    components = f'<xs:attribute name="count" type="xs:int"/><xs:element name="a">{content}</xs:element>'
    xsd = write(tmp_path, {"a.xsd": schema(components, "urn:shop")})
    messages = [envelope(f'<t:a><other t:count="{count}"/></t:a>') for count in ("1", "x")]
    report = wsap.validate(messages * 40, xsd)
    assert [message.status for message in report.messages] == ["valid", "invalid"] * 40


@pytest.mark.parametrize(
    ("variety", "status"),
    [
        ('<xs:list itemType="xs:QName"/>', "invalid"),
        ('<xs:union memberTypes="xs:int xs:QName"/>', "invalid"),
        ('<xs:union memberTypes="xs:QName xs:string"/>', "valid"),
    ],
)
def test_a_prefix_in_a_list_or_a_union_of_names_must_be_declared(variety, status, tmp_path):
    element = f'<xs:element name="a"><xs:simpleType>{variety}</xs:simpleType></xs:element>'
    xsd = write(tmp_path, {"a.xsd": schema(element, "urn:shop")})
    messages = [envelope(f"<t:a>{name}</t:a>") for name in ("t:b", "unknown:b")]
    report = wsap.validate(messages * 40, xsd)
    assert [message.status for message in report.messages] == ["valid", status] * 40


def test_the_types_of_mtom_need_no_schema(tmp_path):
    prefix = 'xmlns:m="http://www.w3.org/2005/05/xmlmime"'
    xsd = write(
        tmp_path, {"a.xsd": schema(f'<xs:element name="a" {prefix} type="m:base64Binary"/>', "urn:shop")}
    )
    messages = [envelope(f'<t:a {prefix} m:contentType="a/b">{text}</t:a>') for text in ("AA==", "A")]
    assert [message.status for message in wsap.validate(messages, xsd).messages] == ["valid", "invalid"]


def test_simple_content_may_have_a_pattern_and_a_time_zone_in_one_step(tmp_path):
    facets = '<xs:pattern value="2025.*"/><xs:explicitTimezone value="required"/>'
    components = (
        '<xs:complexType name="Day"><xs:simpleContent><xs:extension base="xs:date"/></xs:simpleContent>'
        '</xs:complexType><xs:element name="a"><xs:complexType><xs:simpleContent>'
        f'<xs:restriction base="tns:Day">{facets}</xs:restriction></xs:simpleContent></xs:complexType></xs:element>'
    )
    xsd = write(tmp_path, {"a.xsd": schema(components)})
    model = read_contract(xsd, schemas=True).schema
    root = replace(model.elements[QName("urn:test", "a")], type=None)
    for text, is_valid in (("2025-01-01Z", True), ("2025-01-01", False), ("2024-01-01Z", False)):
        message = f'<a xmlns="urn:test">{text}</a>'
        assert verdicts(model, root, [message], {}) == {is_valid}
        assert wsap.validate(message.encode(), xsd).exit_status == (0 if is_valid else 1)


@pytest.mark.parametrize("operation", ["Place", "Move"])
def test_damaged_copies_are_judged_as_xmlschema_does_first_and_last_in_a_long_run(shop, tmp_path, operation):
    contract = read_contract(shop)
    [root] = endpoints_of(contract)[0].calls[operation, ""].request.body
    oracle, random = Oracle(contract, [root], tmp_path), Random(0)
    sample = etree.fromstring(wsap.sample(shop, operation).xml.encode())
    copies = [twin for _ in range(12) for _, twin in damaged_copies(sample, random)]
    expected = ["valid" if oracle.accepts(parts_of(twin)[0], root) else "invalid" for twin in copies]
    report = wsap.validate([etree.tostring(twin) for twin in copies] * 2, shop)
    assert [message.status for message in report.messages] == expected * 2
    assert set(expected) == {"valid", "invalid"}


def test_what_a_zeep_client_sends_passes(shop):
    address_fields = {"street": ["Storgata 1"], "postcode": "0155", "country": "NO"}
    with recording_server() as (address, requests):
        service = zeep_client(shop).create_service("{urn:shop}Soap", address)
        service.Place(
            address=address_fields, phone="1", item=[{"quantity": 2}], scan=b"\0", _soapheaders={"tenant": 7}
        )
        service.Move(1, address_fields)
        service.Move(1, address_fields | {"country": "DK"})
    report = wsap.validate(requests, shop, fail_on="info")
    assert [message.status for message in report.messages] == ["valid", "valid", "invalid"]
    assert said(report) == ["`country` is not among NO and SE"]
