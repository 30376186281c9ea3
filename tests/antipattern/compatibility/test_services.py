"""Edits to operations, bindings, ports and policies."""

import re

import pytest

from tests.antipattern.compatibility.pairs import SERVICE, changes_between, sequence, summary, wsdl_of

B, R, C = "breaking", "risky", "compatible"
TYPES = (
    sequence('<element name="a" type="int"/>')
    + '<element name="Token" type="string"/><element name="Ask2" type="tns:T"/>'
)
TOKEN = '<wsdl:message name="Token"><wsdl:part name="token" element="tns:Token"/></wsdl:message>'
HEADER = '<soap:header message="tns:Token" part="token" use="literal"/>'
PORT = re.search(r"<wsdl:port .*</wsdl:port>", SERVICE)[0]
POLICY = '<wsp:Policy xmlns:wsp="http://www.w3.org/ns/ws-policy" xmlns:sp="urn:security" {}>{}</wsp:Policy>'
ACTION = 'xmlns:wsam="http://www.w3.org/2007/05/addressing/metadata" wsam:Action="{}"'
DOCUMENT = wsdl_of(TYPES, TOKEN + SERVICE)


def edited(text, *replacements):
    for before, after in zip(replacements[::2], replacements[1::2], strict=True):
        assert before in text
        text = text.replace(before, after)
    return text


def with_policy(assertions):
    return edited(DOCUMENT, "<soap:binding", POLICY.format("", assertions) + "<soap:binding")


RPC = edited(
    DOCUMENT,
    *('style="document"', 'style="rpc"'),
    *('use="literal"', 'use="literal" namespace="urn:test"'),
    *('"parameters" element="tns:Ask"/>', '"id" type="xs:int"/><wsdl:part name="record" type="tns:T"/>'),
    *('"parameters" element="tns:Answer"', '"result" type="tns:List"'),
    *("</schema>", """<complexType name="List" xmlns:enc="http://schemas.xmlsoap.org/soap/encoding/"><complexContent>
        <restriction base="enc:Array"><attribute ref="enc:arrayType" wsdl:arrayType="tns:T[]"/></restriction>
        </complexContent></complexType></schema>"""),
)  # fmt: skip
ENCODED = edited(RPC, "literal", "encoded")
HTTP = re.sub(
    r"<soap:binding.*</wsdl:binding>",
    """<h:binding verb="GET"/><wsdl:operation name="Ask"><h:operation location="/ask"/>
    <wsdl:input><h:urlEncoded/></wsdl:input><wsdl:output/></wsdl:operation></wsdl:binding>""",
    edited(RPC, "xmlns:soap=", 'xmlns:h="http://schemas.xmlsoap.org/wsdl/http/" xmlns:soap='),
    flags=re.DOTALL,
)
FAULTY = edited(DOCUMENT, '"tns:Out"/>', '"tns:Out"/><wsdl:fault name="Oops" message="tns:Token"/>')
ADDRESSED = edited(DOCUMENT, '"tns:Out"', f'"tns:Out" {ACTION.format("urn:reply")}')
ABSTRACT = re.sub(r"<wsdl:binding.*</wsdl:service>", "", DOCUMENT, flags=re.DOTALL)
WSDL20 = f"""<description xmlns="http://www.w3.org/ns/wsdl" xmlns:tns="urn:test" targetNamespace="urn:test"
    xmlns:wsoap="http://www.w3.org/ns/wsdl/soap">
  <types>{re.search("<schema.*</schema>", DOCUMENT, re.DOTALL)[0]}</types>
  <interface name="Desk"><fault name="Oops" element="tns:Token"/>
    <operation name="Ask"><input element="tns:Ask"/><output element="tns:Answer"/></operation>
    <operation name="Tell"><input element="tns:Ask2"/></operation></interface>
  <binding name="DeskSoap" interface="tns:Desk" type="http://www.w3.org/ns/wsdl/soap">
    <operation ref="tns:Ask" wsoap:action="urn:test/Ask"><input/></operation></binding>
  <service name="Desk" interface="tns:Desk"><endpoint name="Main" binding="tns:DeskSoap" address="https://example.org/desk"/></service>
</description>"""


FAULTY20 = edited(
    WSDL20,
    *('"tns:Answer"/>', '"tns:Answer"/><outfault ref="tns:Oops"/>'),
    *('<operation ref=', '<fault ref="tns:Oops" wsoap:code="tns:Late" whttp:code="503"></fault><operation ref='),
    *("xmlns:wsoap=", 'xmlns:whttp="http://www.w3.org/ns/wsdl/http" xmlns:wsoap='),
    *("xmlns:wsoap=", 'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:wsoap='),
)  # fmt: skip
HTTP_HEADER = '<whttp:header name="X-Key" type="xs:string" required="true"/>'

HTTP20 = edited(FAULTY20, 'type="http://www.w3.org/ns/wsdl/soap"', 'type="http://www.w3.org/ns/wsdl/http"')
MIME = 'xmlns:m="http://schemas.xmlsoap.org/wsdl/mime/"'
POSTED = edited(HTTP, "<h:urlEncoded/>", f'<m:content {MIME} type="text/xml"/>')


def case(old, replacements, *expected):
    return old, edited(old, *replacements), sorted(expected)


CASES = {
    "request header": case(
        DOCUMENT, ("</wsdl:input>", HEADER + "</wsdl:input>"), ("header-added", "request", B)
    ),
    "reply header": case(
        DOCUMENT, ("</wsdl:output>", HEADER + "</wsdl:output>"), ("header-added", "response", R)
    ),
    "lost headers": (
        edited(DOCUMENT, '"literal"/>', '"literal"/>' + HEADER),
        DOCUMENT,
        [("header-removed", "request", C), ("header-removed", "response", B)],
    ),
    "inside a header": case(
        edited(DOCUMENT, "</wsdl:input>", HEADER + "</wsdl:input>"),
        ('"Token" type="string"', '"Token" type="int"'),
        ("type-changed", "request", B),
    ),
    "fault": (DOCUMENT, FAULTY, [("fault-added", "fault", R)]),
    "lost fault": (FAULTY, DOCUMENT, [("fault-removed", "fault", C)]),
    "fault's element renamed": case(
        FAULTY, ('"Oops" message="tns:Token"', '"Oops" message="tns:In"'), ("fault-renamed", "fault", B)
    ),
    "fault renamed throughout": case(
        FAULTY, ("Token", "Denial", "Oops", "Denied"), ("fault-renamed", "fault", B)
    ),
    "another fault in its place": case(
        FAULTY,
        ('"Oops" message="tns:Token"', '"Busy" message="tns:In"'),
        ("fault-added", "fault", R),
        ("fault-removed", "fault", C),
    ),
    "fault's name, which is not sent": case(FAULTY, ("Oops", "Denied")),
    "fault's default action": case(
        edited(FAULTY, '"tns:Out"', f'"tns:Out" {ACTION.format("urn:reply")}'),
        ("Oops", "Denied"),
        ("action-changed", "", B),
    ),
    "fault's default action written out": case(
        edited(FAULTY, '"tns:Out"', f'"tns:Out" {ACTION.format("urn:reply")}'),
        ('"Oops"', f'"Oops" {ACTION.format("urn:test:Desk:Ask:Fault:Oops")}'),
    ),
    "header's use with the body's": case(
        edited(RPC, "</wsdl:input>", HEADER + "</wsdl:input>"), ("literal", "encoded"), ("use-changed", "", B)
    ),
    "binding without its output": case(
        DOCUMENT, ('<wsdl:output><soap:body use="literal"/></wsdl:output>', ""), ("exchange-changed", "", B)
    ),
    "further media type": case(
        POSTED,
        ("<m:content", f'<m:content {MIME} type="application/xml"/><m:content'),
        ("media-type-changed", "request", C),
    ),
    "media type's case": case(POSTED, ("text/xml", "Text/XML")),
    "2.0 defaults written out": case(
        HTTP20,
        (
            '<operation ref="tns:Ask"',
            '<operation ref="tns:Ask" whttp:method="POST" whttp:inputSerialization="application/xml" '
            'whttp:ignoreUncited="0" whttp:queryParameterSeparator="&amp;"',
            '<operation name="Ask"',
            '<operation name="Ask" pattern="http://www.w3.org/ns/wsdl/in-out"',
        ),
    ),
    "2.0 other method": case(
        HTTP20, ('ref="tns:Ask"', 'ref="tns:Ask" whttp:method="GET"'), ("binding-changed", "", B)
    ),
    "2.0 safe operation": case(
        HTTP20,
        (
            '<operation name="Ask"',
            '<operation name="Ask" xmlns:x="http://www.w3.org/ns/wsdl-extensions" x:safe="true"',
        ),
        ("binding-changed", "", B),
    ),
    "2.0 optional reply": case(
        WSDL20,
        ('<operation name="Ask"', '<operation name="Ask" pattern="http://www.w3.org/ns/wsdl/in-opt-out"'),
        ("exchange-changed", "", B),
    ),
    "inside a fault": case(
        FAULTY,
        ('"Token" type="string"', '"Token" nillable="true" type="string"'),
        ("nillable-added", "fault", B),
    ),
    "body element": case(
        DOCUMENT,
        ('name="Ask" type', 'name="Query" type', 'element="tns:Ask"', 'element="tns:Query"'),
        ("body-element-changed", "request", B),
    ),
    "second part": case(
        DOCUMENT,
        ('"tns:Ask"/>', '"tns:Ask"/><wsdl:part name="more" element="tns:Token"/>'),
        ("part-added", "request", B),
    ),
    "no reply": case(DOCUMENT, ('<wsdl:output message="tns:Out"/>', ""), ("exchange-changed", "", B)),
    "action": case(DOCUMENT, ("urn:test/Ask", "urn:test/Query"), ("action-changed", "", B)),
    "reply action": case(ADDRESSED, ("urn:reply", "urn:answer"), ("action-changed", "", B)),
    "style": case(DOCUMENT, ('"document"', '"rpc"'), ("style-changed", "", B)),
    "use": (RPC, ENCODED, [("use-changed", "", B)]),
    "SOAP version": case(DOCUMENT, ("wsdl/soap/", "wsdl/soap12/"), ("soap-version-changed", "", B)),
    "transport": case(
        DOCUMENT,
        ("http://schemas.xmlsoap.org/soap/http", "http://www.w3.org/2010/soapjms/"),
        ("binding-changed", "", B),
    ),
    "address": case(DOCUMENT, ("example.org", "example.com"), ("address-changed", "", R)),
    "the same address": case(DOCUMENT, ("example.org", "EXAMPLE.org:443")),
    "port": case(
        DOCUMENT, (PORT, PORT + edited(PORT, "Main", "Spare", "desk", "spare")), ("port-added", "", C)
    ),
    "lost port": (
        edited(DOCUMENT, PORT, edited(PORT, "Main", "Spare", "desk", "spare") + PORT),
        DOCUMENT,
        [("port-removed", "", B)],
    ),
    "lost binding": (DOCUMENT, ABSTRACT, [("port-removed", "", B)]),
    "first binding": (ABSTRACT, DOCUMENT, [("port-added", "", C)]),
    "names": case(DOCUMENT, ("Desk", "Counter", "Main", "First"), ("name-changed", "", C)),
    "message names": case(DOCUMENT, ('"In"', '"Question"', "tns:In", "tns:Question", "parameters", "body")),
    "document operation's name": case(
        DOCUMENT,
        ('operation name="Ask"', 'operation name="Query"'),
        ("name-changed", "", C),
    ),
    "RPC operation's name": case(
        RPC,
        ('operation name="Ask"', 'operation name="Query"'),
        ("operation-added", "", C),
        ("operation-removed", "", B),
    ),
    "RPC part's type": case(RPC, ("xs:int", "xs:short"), ("type-changed", "request", B)),
    "RPC part's name": case(RPC, ('"id"', '"key"'), ("field-renamed", "request", B)),
    "RPC namespace": case(
        RPC, ('" namespace="urn:test"', '" namespace="urn:v2"'), ("namespace-changed", "request", B)
    ),
    "literal type's name": case(RPC, ('"List"', '"Items"', "tns:List", "tns:Items"), ("type-renamed", "", C)),
    "encoded type's name": case(
        ENCODED, ('"List"', '"Items"', "tns:List", "tns:Items"), ("type-renamed", "response", B)
    ),
    "in an encoded array": case(
        ENCODED,
        ('type="int"', 'type="long"'),
        ("type-changed", "request", C),
        ("type-changed", "response", B),
    ),
    "array of arrays": case(ENCODED, ("T[]", "T[][]"), ("type-changed", "response", B)),
    "array of two dimensions": case(ENCODED, ("T[]", "T[,]"), ("type-changed", "response", B)),
    "array's size": case(ENCODED, ("T[]", "T[3]")),
    "port type found": (
        edited(DOCUMENT, 'type="tns:Desk"', 'type="Desk"'),
        DOCUMENT,
        [("unresolved", "", R)],
    ),
    "2.0 authentication": case(
        WSDL20,
        ("<endpoint ", '<endpoint xmlns:h="http://www.w3.org/ns/wsdl/http" h:authenticationScheme="basic" '),
        ("policy-changed", "", B),
    ),
    "HTTP method": case(HTTP, ("GET", "POST"), ("binding-changed", "", B)),
    "HTTP location": case(HTTP, ("/ask", "/query"), ("binding-changed", "", B)),
    "required assertion": (DOCUMENT, with_policy("<sp:Token/>"), [("policy-changed", "", B)]),
    "optional assertion": (
        DOCUMENT,
        with_policy('<sp:Token wsp:Optional="true"/>'),
        [("policy-changed", "", C)],
    ),
    "dropped assertion": (with_policy("<sp:Token/>"), DOCUMENT, [("policy-changed", "", R)]),
    "nested assertion": case(
        with_policy("<sp:Suite><wsp:Policy><sp:Basic128/></wsp:Policy></sp:Suite>"),
        ("128", "256"),
        ("policy-changed", "", B),
    ),
    "regrouped policy": (
        with_policy("<wsp:ExactlyOne><wsp:All><sp:A/><sp:B/></wsp:All></wsp:ExactlyOne>"),
        edited(
            with_policy('<wsp:PolicyReference URI="#p"/>'),
            "<wsdl:types>",
            POLICY.format('xml:id="p"', "<sp:B/><sp:A/>") + "<wsdl:types>",
        ),
        [],
    ),
    "2.0 schema": case(
        WSDL20,
        ('type="int"', 'type="short"'),
        ("type-changed", "request", B),
        ("type-changed", "response", C),
    ),
    "2.0 operation": case(
        WSDL20,
        ('<operation name="Tell"><input element="tns:Ask2"/></operation>', ""),
        ("operation-removed", "", B),
    ),
    "2.0 fault": case(
        WSDL20, ('"tns:Answer"/>', '"tns:Answer"/><outfault ref="tns:Oops"/>'), ("fault-added", "fault", R)
    ),
    "2.0 header": case(
        WSDL20,
        ("<input/>", '<input><wsoap:header element="tns:Token" required="true"/></input>'),
        ("header-added", "request", B),
    ),
    "2.0 optional header": case(
        WSDL20,
        ("<input/>", '<input><wsoap:header element="tns:Token"/></input>'),
        ("header-added", "request", C),
    ),
    "2.0 fault code": case(FAULTY20, ("tns:Late", "tns:Early"), ("binding-changed", "", B)),
    "2.0 fault code given up": case(FAULTY20, ("tns:Late", "#any"), ("binding-changed", "", B)),
    "2.0 fault code fixed": (edited(FAULTY20, "tns:Late", "#any"), FAULTY20, []),
    "2.0 fault status": case(FAULTY20, ("503", "500"), ("binding-changed", "", B)),
    "2.0 fault with a code": (WSDL20, FAULTY20, [("fault-added", "fault", R)]),
    "2.0 fault's header": (
        edited(FAULTY20, "</fault>", HTTP_HEADER + "</fault>"),
        FAULTY20,
        [("header-removed", "fault", B)],
    ),
    "2.0 HTTP header": case(
        FAULTY20, ("<input/>", f"<input>{HTTP_HEADER}</input>"), ("header-added", "request", B)
    ),
    "2.0 HTTP header's type and case": case(
        edited(FAULTY20, "<input/>", f"<input>{HTTP_HEADER}</input>"),
        ('"X-Key" type="xs:string"', '"x-key" type="xs:int"'),
        ("type-changed", "request", B),
    ),
    "2.0 SOAP version": case(
        WSDL20, ("<binding ", '<binding wsoap:version="1.1" '), ("soap-version-changed", "", B)
    ),
    "1.1 to 2.0": (
        edited(DOCUMENT, "wsdl/soap/", "wsdl/soap12/"),
        edited(
            WSDL20, "<binding ", '<binding wsoap:protocol="http://www.w3.org/2003/05/soap/bindings/HTTP/" '
        ),
        [("operation-added", "", C)],
    ),
}


def test_an_assertion_that_becomes_optional_is_named():
    (change,) = changes_between(with_policy("<sp:Token/>"), with_policy('<sp:Token wsp:Optional="true"/>'))
    assert (change.level, change.message) == (C, "port Main has a policy that no longer requires Token")


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_an_edit_to_the_service(old, new, expected):
    assert summary(changes_between(old, new)) == expected


@pytest.mark.parametrize(
    ("name", "witness"),
    [
        ("inside a header", '<Token xmlns="urn:test">a</Token>'),
        ("body element", '<Ask xmlns="urn:test"><a>1</a></Ask>'),
        (
            "RPC part's type",
            '<Ask xmlns="urn:test"><id xmlns="">-32769</id><record xmlns=""><a xmlns="urn:test">1</a></record></Ask>',
        ),
        ("encoded type's name", ':Items"'),
        ("in an encoded array", "<item>"),
    ],
)
def test_witnesses_of_headers_and_rpc_messages(name, witness):
    old, new, _ = CASES[name]
    assert witness in changes_between(old, new)[0].witness


def test_an_overload_that_is_removed_is_not_answered_by_its_namesake():
    operations = re.findall(r"<wsdl:operation.*?</wsdl:operation>", RPC, re.DOTALL)
    overloaded = edited(
        RPC,
        *(
            text
            for operation in operations
            for text in (operation, operation + operation.replace("tns:In", "tns:Token"))
        ),
    )
    assert summary(changes_between(overloaded, RPC)) == [("operation-removed", "", B)]
    assert summary(changes_between(RPC, overloaded)) == [("operation-added", "", C)]


def test_get_and_post_at_one_address_are_told_apart():
    binding = re.search(r"<wsdl:binding.*</wsdl:binding>", HTTP, re.DOTALL)[0]
    post = (
        edited(binding, "GET", "POST", "DeskSoap", "Post"),
        edited(PORT, "DeskSoap", "Post", "Main", "Post"),
    )
    both = edited(HTTP, binding, binding + post[0], PORT, PORT + post[1])
    assert summary(changes_between(both, HTTP)) == [("port-removed", "", B)]


def test_a_missing_import_is_never_compatible():
    incomplete = edited(
        DOCUMENT,
        '<element name="Ask" ',
        '<import namespace="urn:far" schemaLocation="far.xsd"/><element name="Ask" ',
        'type="int"',
        'xmlns:far="urn:far" type="far:Code"',
    )
    remote = edited(incomplete, "far.xsd", "https://example.org/far.xsd")
    for old, new, level in ((DOCUMENT, incomplete, B), (DOCUMENT, remote, R), (incomplete, DOCUMENT, R)):
        (change,) = changes_between(old, new)
        assert (change.kind, change.level, change.operations) == ("unresolved", level, ("Ask",))
    assert summary(changes_between(remote, incomplete)) == [("unresolved", "", B)]
    assert summary(changes_between(incomplete, remote)) == [("unresolved", "", R)]
    renamed = edited(incomplete, "Main", "First")
    assert summary(changes_between(incomplete, renamed, strict=True)) == [
        ("name-changed", "", C),
        ("unresolved", "", R),
    ]
    assert changes_between(incomplete, incomplete, strict=True) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('type="int"', 'type="int" minOccurs="one"'),
        ('type="int"', 'type="tns:Int"'),
        ("</schema>", '<element name="Token" type="int"/></schema>'),
        ('message="tns:In"', 'message="tns:On"'),
        ('binding="tns:DeskSoap"', 'binding="tns:Gone"'),
        ("</wsdl:input>", HEADER.replace('"token"', '"gone"') + "</wsdl:input>"),
        ('<wsdl:output><soap:body use="literal"/>', "<wsdl:output>"),
        ('use="literal"', 'use="plain"'),
        ('element="tns:Token"', 'element="tns:Token" type="xs:string"'),
        (PORT, PORT + PORT),
        ("</wsdl:binding>", '<wsdl:operation name="Spare"/></wsdl:binding>'),
    ],
)
def test_a_new_error_is_breaking_and_an_old_one_is_no_change(before, after):
    invalid = edited(DOCUMENT, before, after)
    assert ("error-added", "", B) in summary(changes_between(DOCUMENT, invalid, strict=True))
    renamed = edited(invalid, '"T"', '"Record"', '"tns:T"', '"tns:Record"')
    for new in (renamed, DOCUMENT):
        assert "error-added" not in {change.kind for change in changes_between(invalid, new, strict=True)}


@pytest.mark.parametrize(
    "anchor",
    [
        "<wsdl:types>",
        '<wsdl:part name="parameters"',
        "<soap:binding",
        "<soap:operation",
        "<soap:body",
        "<soap:address",
    ],
)
def test_an_extension_is_breaking_if_it_is_required(anchor):
    def extended(required):
        return edited(DOCUMENT, anchor, f'<z:Sign xmlns:z="urn:z" wsdl:required="{required}"/>{anchor}')

    assert summary(changes_between(DOCUMENT, extended("true"))) == [("policy-changed", "", B)]
    assert summary(changes_between(extended("true"), DOCUMENT)) == [("policy-changed", "", R)]
    assert changes_between(DOCUMENT, extended("false")) == []
    assert changes_between(extended("true"), extended("1")) == []


def test_a_required_soap_module_is_breaking_and_a_required_soap_binding_is_no_change():
    for required, expected in (("true", [("policy-changed", "", B)]), ("false", [])):
        module = f'<wsoap:module ref="urn:sign" required="{required}"/></binding>'
        assert summary(changes_between(WSDL20, edited(WSDL20, "</binding>", module))) == expected
    marked = edited(DOCUMENT, "<soap:binding", '<soap:binding wsdl:required="true"')
    assert changes_between(DOCUMENT, marked) == []


def test_an_operation_that_every_port_loses_is_one_change():
    old = edited(DOCUMENT, PORT, PORT + edited(PORT, "Main", "Spare", "/desk", "/spare"))
    bound = re.search(r'<wsdl:operation name="Ask"><soap:.*?</wsdl:operation>', old, re.DOTALL)[0]
    assert summary(changes_between(old, edited(old, bound, ""))) == [("operation-removed", "", B)]


def with_attachment(subject, assertions="<sp:Token/>"):
    attachment = (
        '<wsp:PolicyAttachment xmlns:wsp="http://www.w3.org/ns/ws-policy">'
        f"<wsp:AppliesTo>{subject}</wsp:AppliesTo>{POLICY.format('', assertions)}</wsp:PolicyAttachment>"
    )
    return edited(DOCUMENT, "<wsdl:types>", attachment + "<wsdl:types>")


@pytest.mark.parametrize(
    ("subject", "anchor"),
    [
        ("<wsp:URI>urn:test#wsdl11.binding(DeskSoap)</wsp:URI>", "<soap:binding"),
        ("<wsp:URI>#wsdl11.port(Desk/Main)</wsp:URI>", "<soap:address"),
        ("<wsp:URI>#wsdl11.bindingOperation(DeskSoap/Ask)</wsp:URI>", "<soap:operation"),
        ("<wsp:URI>#wsdl11.bindingOperation.output(DeskSoap/Ask)</wsp:URI>", "</wsdl:output>"),
        (
            "<EndpointReference><Address>https://example.org/desk</Address></EndpointReference>",
            "<soap:address",
        ),
        ("<Everywhere/>", "<soap:binding"),
    ],
)
def test_an_external_attachment_means_what_a_policy_in_its_subject_does(subject, anchor):
    attached = with_attachment(subject)
    assert summary(changes_between(DOCUMENT, attached)) == [("policy-changed", "", B)]
    assert summary(changes_between(attached, with_attachment(subject, "<sp:Seal/>"))) == [
        ("policy-changed", "", B)
    ]
    assert (
        changes_between(edited(DOCUMENT, anchor, POLICY.format("", "<sp:Token/>") + anchor), attached) == []
    )


NESTED = f"<sp:Token>{POLICY.format('', '<sp:Signed/>')}</sp:Token>"


@pytest.mark.parametrize(
    ("old", "new", "ending"),
    [
        (
            with_policy('<sp:Token Cert="false"/>'),
            with_policy('<sp:Token Cert="true"/>'),
            "Token with Cert=true",
        ),
        (with_policy("<sp:Token/>"), with_policy(NESTED), "requires Token with Signed"),
        (with_policy(NESTED), with_policy("<sp:Token/>"), "requires Token without Signed"),
        (HTTP, edited(HTTP, "<h:urlEncoded/>", ""), "no longer has the request's encoding urlEncoded"),
    ],
    ids=["parameter", "nested assertion", "nested assertion dropped", "setting dropped"],
)
def test_a_message_says_what_has_changed(old, new, ending):
    (change,) = changes_between(old, new)
    assert change.message.endswith(ending)


def test_fingerprints_depend_on_the_change_alone():
    """Teams store them, so these values must stay."""
    new = edited(DOCUMENT, 'type="int"', 'type="short"', "urn:test/Ask", "urn:test/Query")
    fingerprints = [change.fingerprint for change in changes_between(DOCUMENT, new)]
    assert fingerprints == ["584003e790597cbb4533", "62c4009c065bce8d90d5", "46fc5bc56a828395ef2f"]
    moved = edited(new, "<wsdl:types>", "\n\n<wsdl:types>", "tns", "shop")
    assert [change.fingerprint for change in changes_between(DOCUMENT, moved)] == fingerprints
    narrower = edited(new, "short", "byte")
    assert changes_between(DOCUMENT, narrower)[0].fingerprint not in fingerprints
