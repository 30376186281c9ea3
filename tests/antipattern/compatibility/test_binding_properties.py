"""Random edits to bindings and addressing, checked against a list of all that each side may send."""

import os
from collections import Counter
from itertools import product
from random import Random

from tests.antipattern.compatibility.pairs import changes_between, sequence, wsdl_of

EDITS = int(os.environ.get("WSAP_RANDOM_EDITS", "300"))
MEDIA = {"image/png": {"png"}, "image/gif": {"gif"}, "image/*": {"png", "gif", "tiff"}, "text/csv": {"csv"}}
MEDIA_LISTS = [
    ("image/png",),
    ("image/*",),
    ("text/csv",),
    ("image/png", "image/gif"),
    ("text/csv", "image/png"),
]
CHOICES = {
    "header_use": ["literal", "encoded"],
    "fault_use": ["literal", "encoded"],
    "fault_name": ["Denied", "Refused"],
    "fault_element": ["Oops", "Sorry"],
    "fault_action": [None, "urn:fault:a", "urn:fault:b"],
    "reply_action": [None, "urn:reply"],
    "photo": MEDIA_LISTS,
    "scan": MEDIA_LISTS,
    "receipt": MEDIA_LISTS,
    "addressing": ["none", "optional", "required", "required"],
    "reply_to": [("anonymous",), ("callback",), ("anonymous", "callback")],
    "tenant": [None, "a", "b"],
    "reversed": [False, False, False, True],
}
NAMESPACES = """xmlns:wsp="http://www.w3.org/ns/ws-policy" xmlns:mime="http://schemas.xmlsoap.org/wsdl/mime/"
    xmlns:wsam="http://www.w3.org/2007/05/addressing/metadata" xmlns:wsa="http://www.w3.org/2005/08/addressing"
    xmlns:wsaw="http://www.w3.org/2006/05/addressing/wsdl" """
TYPES = sequence("") + "".join(
    f'<element name="{name}" type="string"/>' for name in ("Token", "Oops", "Sorry")
)


def media(design, part):
    return set().union(*map(MEDIA.get, design[part]))


def requests(design):
    reply_to = {"none": [None], "optional": [None, *design["reply_to"]], "required": design["reply_to"]}
    # A service passes over a header that it did not ask for.
    return set(
        product(
            [(design["header_use"], design["reversed"])],
            media(design, "photo"),
            media(design, "scan"),
            reply_to[design["addressing"]],
        )
    )


def actions(design):
    fault = design["fault_action"] or f"urn:test:Desk:Ask:Fault:{design['fault_name']}"
    return fault, design["reply_action"] or "urn:test:Desk:AskResponse"


def replies(design, with_actions):
    fixed = design["fault_use"], design["fault_element"], with_actions and actions(design)
    return set(product([fixed], media(design, "receipt")))


def addressing(design, random):
    """What goes in the binding and in its operation, in one of the spellings that mean the same."""
    if design["addressing"] == "none":
        return "", ""
    is_required, kinds = design["addressing"] == "required", design["reply_to"]
    optional = "" if is_required else ' wsp:Optional="true"'
    anonymous = {("anonymous",): "required", ("callback",): "prohibited"}.get(kinds, "optional")
    nested = {("anonymous",): "<wsam:AnonymousResponses/>", ("callback",): "<wsam:NonAnonymousResponses/>"}
    in_operation = f"<wsaw:Anonymous>{anonymous}</wsaw:Anonymous>"
    policy = f"<wsam:Addressing{optional}><wsp:Policy>{nested.get(kinds, '')}</wsp:Policy></wsam:Addressing>"
    return random.choice(
        [
            (f'<wsaw:UsingAddressing wsdl:required="{str(is_required).lower()}"/>', in_operation),
            (f"<wsp:Policy><wsaw:UsingAddressing{optional}/></wsp:Policy>", in_operation),
            (f"<wsp:Policy>{policy}</wsp:Policy>", ""),
        ]
    )


def multipart(design, parts, header=""):
    attachments = (
        "".join(f'<mime:content part="{part}" type="{kind}"/>' for kind in design[part]) for part in parts
    )
    contents = (f'<soap:body use="literal" parts="body"/>{header}', *attachments)
    related = "".join(f"<mime:part>{text}</mime:part>" for text in contents)
    return f"<mime:multipartRelated>{related}</mime:multipartRelated>"


def written(design, random):
    def action(key):
        return f' wsam:Action="{design[key]}"' if design[key] else ""

    messages = ['<wsdl:input message="tns:In"/>', f'<wsdl:output message="tns:Out"{action("reply_action")}/>']
    in_binding, in_operation = addressing(design, random)
    header = f'<soap:header message="tns:Token" part="token" use="{design["header_use"]}"/>'
    fault, binary = design["fault_name"], 'type="xs:base64Binary"'
    parameters = design["tenant"] and (
        "<wsa:EndpointReference><wsa:Address>https://example.org/desk</wsa:Address><wsa:ReferenceParameters>"
        f"<tns:Tenant>{design['tenant']}</tns:Tenant></wsa:ReferenceParameters></wsa:EndpointReference>"
    )
    service = f"""
<wsdl:message name="In"><wsdl:part name="body" element="tns:Ask"/>
  <wsdl:part name="photo" {binary}/><wsdl:part name="scan" {binary}/></wsdl:message>
<wsdl:message name="Out"><wsdl:part name="body" element="tns:Answer"/>
  <wsdl:part name="receipt" {binary}/></wsdl:message>
<wsdl:message name="Token"><wsdl:part name="token" element="tns:Token"/></wsdl:message>
<wsdl:message name="Fault"><wsdl:part name="detail" element="tns:{design["fault_element"]}"/></wsdl:message>
<wsdl:portType name="Desk"><wsdl:operation name="Ask">{"".join(messages[:: -1 if design["reversed"] else 1])}
  <wsdl:fault name="{fault}" message="tns:Fault"{action("fault_action")}/></wsdl:operation></wsdl:portType>
<wsdl:binding name="DeskSoap" type="tns:Desk">{in_binding}
  <soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>
  <wsdl:operation name="Ask"><soap:operation soapAction="urn:ask"/>{in_operation}
    <wsdl:input>{multipart(design, ["photo", "scan"], header)}</wsdl:input>
    <wsdl:output>{multipart(design, ["receipt"])}</wsdl:output>
    <wsdl:fault name="{fault}"><soap:fault name="{fault}" use="{design["fault_use"]}"/></wsdl:fault>
  </wsdl:operation></wsdl:binding>
<wsdl:service name="Desk"><wsdl:port name="Main" binding="tns:DeskSoap">
  <soap:address location="https://example.org/desk"/>{parameters or ""}</wsdl:port></wsdl:service>"""
    return wsdl_of(TYPES, service).replace("xmlns:soap=", f"{NAMESPACES}xmlns:soap=", 1)


def test_an_edit_is_compatible_exactly_if_old_clients_go_on_working():
    tally = Counter()
    for seed in range(EDITS):
        random = Random(seed)
        old = {key: random.choice(values) for key, values in CHOICES.items()}
        new = old | {key: random.choice(CHOICES[key]) for key in random.sample(list(CHOICES), 2)}
        reads_actions = bool(old["addressing"] != "none" or old["fault_action"] or old["reply_action"])
        is_refused = not requests(old) <= requests(new) or new["tenant"] not in (None, old["tenant"])
        is_surprised = not replies(new, reads_actions) <= replies(old, reads_actions)
        changes = changes_between(written(old, random), written(new, random), strict=True)
        levels = {change.level for change in changes} - {"compatible"}
        assert bool(levels) == (is_refused or is_surprised), (seed, old, new, changes)
        # A service that stops offering addressing may still put up with its headers.
        if is_refused and new["addressing"] != "none":
            assert "breaking" in levels, (seed, old, new, changes)
        if old == new:
            assert changes == [], seed
        tally["harmed" if levels else "respelt" if old == new else "compatible"] += 1
    print(dict(tally))
    assert min(tally[outcome] for outcome in ("harmed", "respelt", "compatible")) > EDITS / 20
