import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.antipattern.server.project import ORDERS, TYPES
from tests.contracts import schema, write
from wsap.server.tags import mended, tags_in

CUSTOMER = '<xs:element name="customer" type="tns:Customer"/>'


def places(client, locations):
    """Each as its file, and its line with the range in brackets."""
    found = []
    for location in locations:
        name, where = location["uri"].removeprefix(f"{client.folder.as_uri()}/"), location["range"]
        before = client.covered(name, {"start": {**where["start"], "character": 0}, "end": where["start"]})
        found.append((name, f"{before.rpartition('<')[2]}[{client.covered(name, where).split()[0]}]"))
    return found


def labels(items):
    return {item["label"] for item in items}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('element="tns:Rec|eipt"', ("types.xsd", 'xs:element name="[Receipt]')),
        ('message="|tns:Ping"', ("orders.wsdl", 'wsdl:message name="[Ping]')),
        ('type="tns:Orders|"', ("orders.wsdl", 'wsdl:portType name="[Orders]')),
        ('binding="tns:S|oap"', ("orders.wsdl", 'wsdl:binding name="[Soap]')),
        ('name="Pi|ng"><soap:operation', ("orders.wsdl", 'wsdl:operation name="[Ping]')),
        ("types|.xsd", ("types.xsd", "[<xs:schema]")),
    ],
)
@pytest.mark.parametrize("half_typed", ["", '<wsdl:message name="New">\n', '<wsdl:message name="\n', "<\n"])
def test_going_to_a_definition(client, marked, expected, half_typed):
    client.edit(
        "orders.wsdl", ORDERS.replace('<wsdl:message name="Out', half_typed + '  <wsdl:message name="Out')
    )
    assert places(client, client.at("definition", "orders.wsdl", marked)) == [expected]


def test_definitions_are_found_through_a_catalog(client):
    address = "https://example.org/v1/all.xsd"
    entry = f'<system systemId="{address}" uri="vendor/copy.xsd"/>'
    catalog = f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>'
    write(client.folder, {"catalog.xml": catalog, "vendor/copy.xsd": TYPES})
    client.edit("orders.wsdl", ORDERS.replace("types.xsd", address))
    for marked in ("all|.xsd", "tns:Rec|eipt"):
        assert [name for name, _ in places(client, client.at("definition", "orders.wsdl", marked))] == [
            "vendor/copy.xsd"
        ]


def test_each_member_of_a_union_leads_to_its_own_definition_in_a_chameleon(client):
    simple = '<xs:simpleType name="{}"><xs:restriction base="xs:int"/></xs:simpleType>\n'
    union = '<xs:simpleType name="C"><xs:union memberTypes="A  B"/></xs:simpleType>'
    whole = schema('<xs:include schemaLocation="part.xsd"/>\n' + simple.format("A") + simple.format("B"))
    write(client.folder, {"whole.xsd": whole, "part.xsd": schema(union, namespace=None)})
    client.edit("part.xsd")
    assert places(client, client.at("definition", "part.xsd", "A  |B")) == [
        ("whole.xsd", 'xs:simpleType name="[B]')
    ]
    assert {"A", "B", "xs:int"} < labels(client.at("completion", "part.xsd", "A  |B"))


def test_references_span_the_workspace_and_end_with_the_operations(client):
    user = '<xs:import namespace="urn:test" schemaLocation="../types.xsd"/>'
    user += '<xs:element xmlns:o="urn:test" name="a" type="o:Party"/>'
    # The copy defines a type of the same name, which is another type.
    write(
        client.folder,
        {"crm/user.xsd": schema(user, "urn:crm"), "copy/types.xsd": TYPES, "copy/orders.wsdl": ORDERS},
    )
    client.edit("types.xsd")
    found = client.at("references", "types.xsd", 'name="Pa|rty"', context={"includeDeclaration": True})
    assert places(client, found) == [
        ("types.xsd", 'xs:complexType name="[Party]'),
        ("types.xsd", 'xs:extension base="[tns:Party]'),
        ("crm/user.xsd", 'xs:element xmlns:o="urn:test" name="a" type="[o:Party]'),
        ("orders.wsdl", 'wsdl:operation name="[PlaceOrder]'),
    ]


def test_an_operation_reaches_a_subtype_of_what_it_sends_but_not_a_sibling(client):
    content = '<xs:complexContent><xs:extension base="tns:{}"/></xs:complexContent>'
    derived = '<xs:complexType name="{}">' + content + "</xs:complexType>"
    added = derived.format("Member", "Customer") + derived.format("Supplier", "Party")
    client.edit("types.xsd", TYPES.replace("</xs:schema>", f"{added}</xs:schema>"))
    context = {"includeDeclaration": False}
    reaching = places(client, client.at("references", "types.xsd", '"Mem|ber"', context=context))
    assert reaching == [("orders.wsdl", 'wsdl:operation name="[PlaceOrder]')]
    assert client.at("references", "types.xsd", '"Supp|lier"', context=context) == []


def test_symbols(client):
    client.edit("orders.wsdl", ORDERS.replace('<wsdl:input message="tns:In"/>', "<wsdl:input mess"))
    outline = client.request("textDocument/documentSymbol", textDocument={"uri": client.uri("orders.wsdl")})
    assert [symbol["name"] for symbol in outline] == ["In", "Out", "Ping", "Orders", "Soap", "Shop"]
    assert [symbol["name"] for symbol in outline[3]["children"]] == ["PlaceOrder", "Ping"]
    for query in ("placeord", "PlOr"):
        found = client.request("workspace/symbol", query=query)
        assert places(client, [symbol["location"] for symbol in found]) == [
            ("orders.wsdl", 'wsdl:operation name="[PlaceOrder]'),
            ("types.xsd", 'xs:element name="[PlaceOrder]'),
        ]


def test_hover_shows_an_operations_messages_and_a_types_fields(client):
    client.edit("orders.wsdl")
    client.edit("types.xsd", TYPES.replace('<xs:element name="Ping" type="xs:int"/>', "<xs:elem"))
    operation = client.at("hover", "orders.wsdl", 'operation name="Place|Order"')["contents"]["value"]
    assert [line for line in operation.split("\n") if line] == [
        "operation **PlaceOrder**",
        "Takes an order.",
        "**Input**",
        "- **PlaceOrder**",
        "  - **customer**: Customer",
        "**Output**",
        "- **Receipt**: int",
    ]
    fields = client.at("hover", "types.xsd", "tns:Cus|tomer")["contents"]["value"]
    assert [line for line in fields.split("\n") if line] == [
        "type **Customer**",
        "Who pays.",
        r"- **name**: string — As on the \[passport\](x).",
        "- **email**: string (0..1)",
    ]


@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        ("types.xsd", 'type="|tns:Customer"', {"tns:Party", "tns:Customer"}),
        ("types.xsd", 'base="tns:|Party"', {"tns:Party", "tns:Customer"}),
        ("types.xsd", 'name="|Party"', set()),
        ("orders.wsdl", 'element="tns:R|eceipt"', {"tns:PlaceOrder", "tns:Receipt", "tns:Ping"}),
        ("orders.wsdl", 'message="|tns:In"', {"tns:In", "tns:Out", "tns:Ping"}),
        ("orders.wsdl", 'type="|tns:Orders"', {"tns:Orders"}),
        ("orders.wsdl", 'binding="|tns:Soap"', {"tns:Soap"}),
    ],
)
def test_completion_offers_the_names_of_the_right_kind(client, name, marked, expected):
    client.edit(name)
    assert {
        label for label in labels(client.at("completion", name, marked)) if label[:3] != "xs:"
    } == expected


@pytest.mark.parametrize(
    "typed", ['ref="|', 'ref="|"', 'ref="tns:Re|', "ref='tns:|'>", 'ref="tns:R| minOccurs="0"/>']
)
def test_completion_in_a_half_typed_tag(client, typed):
    client.edit("types.xsd", TYPES.replace(CUSTOMER, f"<xs:element {typed.replace('|', '')}"))
    items = {item["label"]: item for item in client.at("completion", "types.xsd", typed)}
    assert set(items) == {"tns:PlaceOrder", "tns:Receipt", "tns:Ping"}
    client.apply("types.xsd", [items["tns:Receipt"]["textEdit"]])
    assert f"{typed[:5]}tns:Receipt{typed.partition('|')[2]}\n" in client.texts["types.xsd"]


def test_completion_declares_a_prefix_that_is_missing(client):
    body = '<xs:import namespace="urn:test" schemaLocation="types.xsd"/><xs:element name="a" type=""/>'
    client.edit("new.xsd", schema(body, "urn:new"))
    (item,) = (item for item in client.at("completion", "new.xsd", 'type="|"') if "Party" in item["label"])
    client.apply("new.xsd", [item["textEdit"], *item["additionalTextEdits"]])
    assert client.diagnostics("new.xsd") == []


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.integers(len(TYPES.partition(">")[0]) + 1, len(TYPES)),
    st.integers(0, 60),
    st.text("<>/\"'=&: a\n!-", max_size=6),
)
def test_any_slip_is_mended_with_an_element_for_each_tag(start, length, typed):
    text = TYPES[:start] + typed + TYPES[start + length :]
    tags = tags_in(text)
    assert len(list(etree.fromstring(mended(text, tags)).iter())) == len(tags)


def test_an_unfinished_tag_is_the_one_that_lacks_its_end_however_the_rest_is_indented():
    tags = tags_in('<root>\n  <a>\n<b/></a>\n<a name="\n    <c/>\n</root>')
    assert [tag.name for tag in tags[0].children] == ["a", "a", "c"]


def test_a_document_that_is_nested_past_the_limit_has_no_symbols(client):
    client.edit("types.xsd", "<a>" * 5000)
    assert client.request("textDocument/documentSymbol", textDocument={"uri": client.uri("types.xsd")}) == []
