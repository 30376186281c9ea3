import pytest

from tests.contracts import SOUND, WSDL, XSD, declarations, definitions, schema, service, types, write
from wsap_metrics.contract.schema import QName
from wsap_metrics.interface.signatures import distinct_operations
from wsap_metrics.reading import read_contract
from wsap_metrics.schema.references import schema_references, wsdl_references

PORT_TYPE = '<wsdl:portType\n  name="P">\n<wsdl:operation\n\n name="Prüfe"/></wsdl:portType>'
ORDER = '<xs:element name="Order" type="xs:string"/>'
USES_ORDER = (
    '<wsdl:message name="M" xmlns:o="urn:orders"><wsdl:part name="p" element="o:Order"/></wsdl:message>'
)


def read(tmp_path, text, **others):
    return read_contract(write(tmp_path, {"root.wsdl": text, **others}))


def importing(location, namespace="urn:orders"):
    where = f'schemaLocation="{location}"' if location else ""
    return definitions(types(f'<xs:import namespace="{namespace}" {where}/>') + USES_ORDER)


def operation_line(contract):
    [port_type] = contract.port_types.values()
    assert port_type.operations[0].name == "Prüfe"
    return port_type.operations[0].place.line


def undefined(contract):
    return [use.name for use in (*wsdl_references(contract), *schema_references(contract)) if not use.defined]


def parameters(contract):
    return [[(p.name, p.shape) for p in operation.inputs] for operation in distinct_operations(contract)]


def taking(element_content, components=""):
    return definitions(
        types(f'<xs:element name="In">{element_content}</xs:element>{components}')
        + '<wsdl:message name="M"><wsdl:part name="p" element="tns:In"/></wsdl:message>'
        '<wsdl:portType name="P"><wsdl:operation name="Op"><wsdl:input message="tns:M"/></wsdl:operation>'
        "</wsdl:portType>"
    )


def test_every_item_keeps_its_file_and_line(tmp_path):
    text = service(SOUND)
    contract = read(tmp_path, text)
    [port_type], [binding] = contract.port_types.values(), contract.bindings.values()
    items = [contract.services[0], binding, port_type, *port_type.operations, *contract.messages.values()]
    for item in (*items, *contract.schema.types.values(), *contract.schema.elements.values()):
        name = getattr(item.name, "local", item.name)
        assert f'name="{name}"' in text.splitlines()[item.place.line - 1]
        assert item.place.file == str(tmp_path / "root.wsdl")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("blank_lines", [0, 3])
@pytest.mark.parametrize(
    ("codec", "declared"),
    [
        ("utf-8", "UTF-8"),
        ("utf-8-sig", "UTF-8"),
        ("utf-16", "UTF-16"),
        ("utf-32", "UTF-32"),
        ("cp1252", "windows-1252"),
        ("gb18030", "GB18030"),
    ],
)
def test_a_line_is_where_the_element_opens(tmp_path, codec, declared, blank_lines, ending):
    text = "\n" * blank_lines + f'<?xml version="1.0" encoding="{declared}"?>\n' + definitions(PORT_TYPE)
    assert operation_line(read(tmp_path, text.replace("\n", ending).encode(codec))) == 6 + blank_lines


def test_a_byte_order_mark_is_enough(tmp_path):
    assert operation_line(read(tmp_path, ("\ufeff" + definitions(PORT_TYPE)).encode("utf-16-be"))) == 5


def test_lines_stay_right_in_a_long_file(tmp_path):
    assert operation_line(read(tmp_path, definitions("\n" * 200_000 + PORT_TYPE))) == 200_005


def test_markup_that_opens_no_element_is_not_counted(tmp_path):
    doctype = """<!DOCTYPE d [<!-- it's <a> --><!ENTITY pair "<a/><b/>"><!ENTITY four '&pair;&pair;'>]>\n"""
    noise = "<!-- <a> &four; --><?pi <b>?><wsdl:documentation><![CDATA[<c>]]>&four;</wsdl:documentation>\n"
    assert operation_line(read(tmp_path, doctype + definitions(noise + PORT_TYPE))) == 7


def test_the_excerpt_of_a_minified_file_starts_at_the_element(tmp_path):
    [port_type] = read(tmp_path, service(SOUND).replace("\n", " ")).port_types.values()
    assert port_type.place.excerpt.startswith('<wsdl:portType name="TestPort">')
    assert len(port_type.place.excerpt) < 130


def test_a_schema_may_declare_entities(tmp_path):
    doctype = '<!DOCTYPE xs:schema PUBLIC "-//W3C//DTD" "XMLSchema.dtd" [<!ENTITY ns "urn:orders">]>'
    contract = read(tmp_path, importing("o.xsd"), **{"o.xsd": doctype + schema(ORDER, "&ns;")})
    assert contract.complete and not undefined(contract)


@pytest.mark.parametrize(
    "location",
    ["My Types/o.xsd", r"My Types\o.xsd", "my types/O.XSD", "My%20Types/o.xsd", r".\x\..\My%20types\O.xsd"],
)
def test_locations_as_people_save_them(tmp_path, location):
    contract = read(tmp_path, importing(location), **{"My Types/o.xsd": schema(ORDER, "urn:orders")})
    assert contract.complete and not undefined(contract)


def test_a_file_url_is_a_location(tmp_path):
    location = (tmp_path / "far away" / "o.xsd").as_uri()
    assert read(tmp_path, importing(location), **{"far away/o.xsd": schema(ORDER, "urn:orders")}).complete


@pytest.mark.parametrize("location", ["http://example.invalid/s.svc?xsd=xsd0", "gone/types.xsd", None])
def test_a_schema_is_found_beside_the_contract_by_its_namespace_and_names(tmp_path, location):
    files = {
        "a.xsd": schema('<xs:element name="Other"/>', "urn:orders"),
        "b.xsd": schema(ORDER, "urn:orders"),
        "c.xsd": schema(ORDER, "urn:other"),
    }
    contract = read(tmp_path, importing(location), **files)
    assert [source.path for source in contract.sources[1:]] == [(tmp_path / "b.xsd").as_posix()]


def test_of_two_neighbours_that_fit_neither_is_guessed(tmp_path):
    files = {"v1.xsd": schema(ORDER, "urn:orders"), "v2.xsd": schema(ORDER + "\n", "urn:orders")}
    [xml_import] = read(tmp_path, importing("gone.xsd"), **files).imports
    assert "v1.xsd, v2.xsd" in xml_import.problem


def test_another_service_in_the_same_namespace_is_not_the_missing_wsdl(tmp_path):
    root = definitions(
        '<wsdl:import namespace="urn:test" location="http://example.invalid/?wsdl=wsdl0"/>'
        '<wsdl:binding name="B" type="tns:Absent"/>'
    )
    contract = read(tmp_path, root, **{"other.wsdl": service(SOUND)})
    assert not contract.complete and not contract.port_types


def test_a_neighbour_that_has_only_a_few_of_the_names_is_another_services(tmp_path):
    components, items = declarations([*SOUND, "Ping"])
    root = definitions(
        types('<xs:import namespace="urn:test" schemaLocation="gone.xsd"/>', "urn:x") + "".join(items)
    )
    assert not read(tmp_path, root, **{"other.xsd": schema("".join(components[-2:]))}).complete


def test_a_broken_neighbour_is_named(tmp_path):
    [xml_import] = read(
        tmp_path, importing("gone.xsd"), **{"o.xsd": schema(ORDER, "urn:orders")[:-13]}
    ).imports
    assert xml_import.problem.startswith("o.xsd, line 3: The file is cut off")


@pytest.mark.parametrize("link", ["current", "link.wsdl"])
def test_an_import_is_followed_from_where_a_link_leads(tmp_path, link):
    root = write(tmp_path, {"v2/wsdl/s.wsdl": importing("../o.xsd"), "v2/o.xsd": schema(ORDER, "urn:orders")})
    (tmp_path / link).symlink_to(root if link.endswith(".wsdl") else root.parent)
    assert read_contract(tmp_path / link / ("" if link.endswith(".wsdl") else "s.wsdl")).complete


def test_a_broken_import_is_named_with_its_line(tmp_path):
    [xml_import] = read(tmp_path, importing("o.xsd"), **{"o.xsd": schema("\n<a>&</a>", "urn:orders")}).imports
    assert xml_import.problem.startswith("o.xsd, line 3: A bare ampersand")


@pytest.mark.parametrize(
    "namespace",
    [
        "http://schemas.xmlsoap.org/soap/encoding/",
        "http://www.w3.org/XML/1998/namespace",
        "http://www.w3.org/2005/05/xmlmime",
        "http://www.w3.org/2005/08/addressing",
        "http://www.w3.org/2000/10/XMLSchema",
    ],
)
def test_standard_namespaces_need_no_download(tmp_path, namespace):
    xml_import = f'<xs:import namespace="{namespace}" schemaLocation="{namespace}"/>'
    assert read(tmp_path, definitions(types(xml_import))).complete


def test_a_chameleon_joins_each_namespace_that_includes_it(tmp_path):
    include = '<xs:include schemaLocation="c.xsd"/>'
    chameleon = schema('<xs:complexType name="T"/><xs:element name="E" type="T"/>', "")
    contract = read(
        tmp_path, definitions(types(include, "urn:a") + types(include, "urn:b")), **{"c.xsd": chameleon}
    )
    assert {element.type for element in contract.schema.elements.values()} == {("urn:a", "T"), ("urn:b", "T")}


def test_a_redefinition_builds_on_the_original(tmp_path):
    original = schema(
        '<xs:complexType name="T"><xs:group ref="tns:G"/></xs:complexType>'
        '<xs:group name="G"><xs:sequence><xs:element name="a" type="xs:int"/></xs:sequence></xs:group>'
    )
    redefine = (
        '<xs:redefine schemaLocation="o.xsd"><xs:complexType name="T"><xs:complexContent>'
        '<xs:extension base="tns:T"><xs:attribute name="c"/></xs:extension></xs:complexContent></xs:complexType>'
        '<xs:group name="G"><xs:sequence><xs:group ref="tns:G"/><xs:element name="b"/></xs:sequence></xs:group>'
        "</xs:redefine>"
    )
    root = taking("", redefine).replace('name="In"', 'name="In" type="tns:T"')
    contract = read(tmp_path, root, **{"o.xsd": original})
    assert parameters(contract) == [[("a", "primitive"), ("b", "any"), ("c", "primitive")]]


def test_groups_substitutions_and_wildcards_become_parameters(tmp_path):
    content = (
        '<xs:complexType><xs:choice><xs:group ref="tns:Loop"/><xs:element ref="tns:Heir"/><xs:any/></xs:choice>'
        '<xs:attributeGroup ref="tns:Marks"/></xs:complexType>'
    )
    components = (
        '<xs:group name="Loop"><xs:all><xs:element name="a" type="xs:int"/><xs:group ref="tns:Loop"/></xs:all>'
        '</xs:group><xs:element name="Heir" substitutionGroup="tns:Head"/><xs:element name="Head" type="xs:int"/>'
        '<xs:attributeGroup name="Marks"><xs:attribute name="m"/><xs:attributeGroup ref="tns:Marks"/>'
        "</xs:attributeGroup>"
    )
    expected = [("a", "primitive"), ("Heir", "primitive"), ("any", "any"), ("m", "primitive")]
    assert parameters(read(tmp_path, taking(content, components))) == [expected]


def test_a_prefix_holds_only_where_it_is_bound(tmp_path):
    elements = (
        f'<xs:element name="a" xmlns:tns="{XSD}" type="tns:int"/><xs:element name="b" type="tns:int"/>'
        f'<xs:element name="c" xmlns:q="{XSD}" type="q:int"/><xs:element name="d" type="q:int"/>'
    )
    found = [
        element.type.namespace
        for element in read(tmp_path, definitions(types(elements))).schema.elements.values()
    ]
    assert found == [XSD, "urn:test", XSD, "undeclared-prefix:q"]


def test_names_may_be_in_any_script(tmp_path):
    names = ["ሰላም", "សួស្តី", "تحقق", "注文する"]
    contract = read(tmp_path, service([f"{name}(a)" for name in names]))
    assert [operation.name for operation in distinct_operations(contract)] == sorted(names)
    assert not undefined(contract)


def test_one_way_and_output_first_operations(tmp_path):
    operations = (
        '<wsdl:operation name="Tell"><wsdl:input/></wsdl:operation>'
        '<wsdl:operation name="Ask"><wsdl:output/><wsdl:input/></wsdl:operation>'
    )
    contract = read(tmp_path, definitions(f'<wsdl:portType name="P">{operations}</wsdl:portType>'))
    tell, ask = contract.port_types[QName("urn:test", "P")].operations
    assert (tell.output, tell.output_first, ask.output_first) == (None, False, True)


def test_one_name_in_two_port_types_counts_twice_if_its_requests_differ(tmp_path):
    body = "".join(
        f'<wsdl:message name="{name}"><wsdl:part name="it" type="tns:{name}"/></wsdl:message>'
        f'<wsdl:portType name="{name}"><wsdl:operation name="Find"><wsdl:input message="tns:{name}"/>'
        "</wsdl:operation></wsdl:portType>"
        for name in ("Orders", "Customers", "OrdersHttpGet")
    )
    assert len(distinct_operations(read(tmp_path, definitions(body)))) == 2


def test_circular_wsdl_imports_end(tmp_path):
    def importer(other):
        return definitions(f'<wsdl:import namespace="urn:test" location="{other}"/>')

    contract = read(tmp_path, importer("b.wsdl"), **{"b.wsdl": importer("root.wsdl")})
    assert contract.complete and len(contract.sources) == 2


def test_the_wsdl_namespace_is_no_excuse_for_a_missing_prefix(tmp_path):
    part = f'<wsdl:message name="M"><wsdl:part xmlns="{WSDL}" name="p" type="string"/></wsdl:message>'
    assert undefined(read(tmp_path, definitions(part))) == [(WSDL, "string")]
