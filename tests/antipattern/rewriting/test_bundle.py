"""`wsap bundle`. A bundle is judged alone in a folder, by wsap and by zeep."""

import shutil
import subprocess
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
import zeep
from lxml import etree

import wsap
from tests.contracts import XSD, definitions, schema, types, write
from tests.orders import WSDL11, WSDL20, changed, lines
from tests.support import run_wsap
from wsap_metrics.reading import read_contract

POLICY_PREFIXES = (
    'xmlns:wsp="http://www.w3.org/ns/ws-policy" '
    'xmlns:wsu="http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"'
)
ORDER = lines(WSDL11, '<xs:complexType name="Order">', "</xs:complexType>")
SERVICE = lines(WSDL11, "<wsdl:service", "</wsdl:service>")


def linking(link, order=""):
    """The contract, with a link in its schema and another type `Order`, or none."""
    start = '<xs:schema targetNamespace="urn:orders">'
    return changed(WSDL11, ORDER, order, start, start + link)


def record(name, fields):
    return f'<xs:complexType name="{name}"><xs:sequence>{fields}</xs:sequence></xs:complexType>'


def policy(identifier, content="<wsp:All/>"):
    return f'<wsp:Policy {POLICY_PREFIXES} wsu:Id="{identifier}">{content}</wsp:Policy>'


def referring(uri):
    return changed(
        WSDL11, "<soap:binding", f'<wsp:PolicyReference {POLICY_PREFIXES} URI="{uri}"/><soap:binding'
    )


def front(extra="", namespace="urn:front"):
    """A WSDL that has only the service, and imports the rest."""
    link = '<wsdl:import namespace="urn:orders" location="orders.wsdl"/>'
    service = changed(SERVICE, 'binding="tns:', 'xmlns:o="urn:orders" binding="o:')
    return definitions(link + extra + service, namespace)


@pytest.fixture
def bundled(tmp_path):
    def bundled(files, **options):
        output = tmp_path / "partner" / "bundle.wsdl"
        output.parent.mkdir(exist_ok=True)
        wsap.bundle(write(tmp_path / "source", files), output, **options)
        contract = read_contract(output)
        assert contract.complete and len(contract.sources) == 1
        assert [found.message for found in wsap.scan(output).findings if found.severity == "error"] == []
        return output

    return bundled


class LocalFiles(zeep.Transport):
    def load(self, url):
        assert "://" not in url
        return super().load(url)


def request(wsdl, **order):
    envelope = (client := zeep.Client(str(wsdl), transport=LocalFiles())).create_message(
        client.service, "PlaceOrder", **order
    )
    return [element.tag for element in envelope.find(".//{urn:orders}Place").iter()]


def test_includes_become_one_schema_and_keep_their_forms_and_prefixes(bundled, tmp_path):
    # Here `tns` is another namespace than in the includer.
    order = f"""<!-- The licence. --><schema xmlns="{XSD}" xmlns:tns="urn:money" targetNamespace="urn:orders"
        elementFormDefault="qualified"><import namespace="urn:money" schemaLocation="money.xsd"/>
        <complexType name="Order"><annotation><documentation>What is <b xmlns="">bought</b>.</documentation>
        </annotation><sequence><element name="price" type="tns:Amount"/></sequence></complexType></schema>"""
    money = schema(record("Amount", '<xs:element name="cents" type="xs:int"/>'), "urn:money")
    files = {
        "a.wsdl": linking('<xs:include schemaLocation="x/order.xsd"/>'),
        "x/order.xsd": order,
        "x/money.xsd": money,
    }
    output = bundled(files)
    for wsdl in (output, tmp_path / "source/a.wsdl"):
        assert request(wsdl, price={"cents": 1}) == ["{urn:orders}Place", "{urn:orders}price", "cents"]
    tree = etree.parse(output)
    assert [node.get("targetNamespace") for node in tree.iter("{*}schema")] == ["urn:orders", "urn:money"]
    assert tree.findtext(".//b") == "bought" and "The licence." in output.read_text()


@pytest.mark.parametrize("is_used", [True, False])
def test_zeep_needs_no_download_for_a_bundled_xml_schema(bundled, tmp_path, is_used):
    xml = "http://www.w3.org/XML/1998/namespace"
    attribute = '<xs:attribute ref="xml:lang"/>' if is_used else '<xs:attribute name="lang"/>'
    files = {
        "a.wsdl": linking(
            f'<xs:import namespace="{xml}" schemaLocation="xml.xsd"/>',
            changed(ORDER, "</xs:sequence>", f"</xs:sequence>{attribute}"),
        ),
        "xml.xsd": f'<schema xmlns="{XSD}" targetNamespace="{xml}"><attribute name="lang" type="language"/></schema>',
    }
    assert request(bundled(files), quantity=1, lang="sv") == ["{urn:orders}Place", "quantity"]
    bundle = wsap.bundle(tmp_path / "source/a.wsdl")
    assert (f"{xml} ".encode() in bundle.data) == ("libxml2" in str(bundle.notes)) == is_used


def test_documentation_is_kept_as_written_even_on_an_import(bundled):
    text = "<b>un</b><i>paid</i>"
    note = f"<xs:annotation><xs:documentation>{text}</xs:documentation></xs:annotation>"
    link = f'<xs:include schemaLocation="o.xsd">{note}</xs:include>'
    root = changed(
        front(),
        '"orders.wsdl"/>',
        '"orders.wsdl"><wsdl:documentation>Why.</wsdl:documentation></wsdl:import>',
    )
    orders = changed(linking(link), SERVICE, "")
    output = bundled({"a.wsdl": root, "orders.wsdl": orders, "o.xsd": schema(ORDER, "urn:orders")})
    assert f">{text}</" in output.read_text() and read_contract(output).root.documentation == "Why."


def test_copies_are_compared_by_what_their_prefixes_mean(bundled):
    def files(prefix, namespace):
        field = f'<xs:element name="quantity" type="{prefix}:int" xmlns:{prefix}="{namespace}"/>'
        own = record("Order", f'<xs:element name="quantity" type="n:int" xmlns:n="{XSD}"/>')
        copy = schema(record("Order", field) + record("int", ""), "urn:orders")
        return {"a.wsdl": linking('<xs:include schemaLocation="o.xsd"/>', own), "o.xsd": copy}

    assert bundled(files("other", XSD)).read_text().count('name="Order"') == 1
    with pytest.raises(wsap.InputError, match="Order is also defined, differently"):
        bundled(files("n", "urn:orders"))


@pytest.mark.skipif(not shutil.which("wsimport"), reason="needs wsimport, which is in Debian's jaxws")
def test_wsimport_builds_a_bundle_whose_files_share_a_default_namespace(bundled, tmp_path):
    order = f'<schema xmlns="{XSD}" targetNamespace="urn:orders">{ORDER.replace("xs:", "")}</schema>'
    root = changed(linking('<xs:include schemaLocation="o.xsd"/>'), "xmlns:tns", f'xmlns="{XSD}" xmlns:tns')
    command = ["wsimport", "-Xnocompile", "-d", tmp_path, bundled({"a.wsdl": root, "o.xsd": order})]
    subprocess.run(command, capture_output=True, check=True)
    assert "int quantity" in (tmp_path / "orders" / "Order.java").read_text()


@pytest.mark.skipif(not shutil.which("wsimport"), reason="needs wsimport, which is in Debian's jaxws")
def test_wsimport_follows_the_customisations_of_an_included_schema(bundled, tmp_path):
    jaxb = "http://java.sun.com/xml/ns/jaxb"
    bindings = '<j:globalBindings><xjc:serializable uid="7"/></j:globalBindings>'
    order = f"""<xs:schema xmlns:xs="{XSD}" xmlns:j="{jaxb}" xmlns:xjc="{jaxb}/xjc" targetNamespace="urn:orders"
        j:version="2.0" j:extensionBindingPrefixes="xjc">
        <xs:annotation><xs:appinfo>{bindings}</xs:appinfo></xs:annotation>{ORDER}</xs:schema>"""
    output = bundled({"a.wsdl": linking('<xs:include schemaLocation="o.xsd"/>'), "o.xsd": order})
    command = ["wsimport", "-extension", "-Xnocompile", "-d", tmp_path, output]
    subprocess.run(command, capture_output=True, check=True)
    assert "serialVersionUID = 7L" in (tmp_path / "orders" / "Order.java").read_text()


def test_a_chameleon_takes_the_namespace_of_its_includer(bundled):
    chameleon = schema(
        record("Order", '<xs:element name="item" type="Item"/>')
        + record("Item", '<xs:element name="n" type="xs:int"/>'),
        namespace="",
    )
    output = bundled({"a.wsdl": linking('<xs:include schemaLocation="c.xsd"/>'), "c.xsd": chameleon})
    assert request(output, item={"n": 1}) == ["{urn:orders}Place", "item", "n"]


@pytest.mark.parametrize("namespace", ["urn:money", "urn:größe & co"])
def test_a_catalog_is_followed_and_any_namespace_is_kept(bundled, tmp_path, namespace):
    written = namespace.replace("&", "&amp;")
    link = f'<xs:import namespace="{written}" schemaLocation="https://example.org/money.xsd"/>'
    order = record("Order", f'<xs:element name="price" type="m:Amount" xmlns:m="{written}"/>')
    catalog = (
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        '<system systemId="https://example.org/money.xsd" uri="lib/m.xsd"/></catalog>'
    )
    files = {
        "a.wsdl": linking(link, order),
        "lib/m.xsd": schema(record("Amount", ""), written),
        "own.xml": catalog,
    }
    output = bundled(files, catalogs=tmp_path / "source/own.xml")
    assert [document.namespace for document in read_contract(output).schema.documents] == [
        "urn:orders",
        namespace,
    ]


def test_wsdls_of_two_namespaces_join_with_their_documentation(bundled, tmp_path):
    orders = changed(
        WSDL11, SERVICE, "", "<wsdl:types>", "<wsdl:documentation>Back.</wsdl:documentation><wsdl:types>"
    )
    root = front('<wsdl:message name="In"/>').replace(
        "<wsdl:import", "<wsdl:documentation>Front.</wsdl:documentation><wsdl:import"
    )
    output = bundled({"a.wsdl": root, "orders.wsdl": orders})
    assert request(output, quantity=1) == ["{urn:orders}Place", "quantity"]
    assert read_contract(output).root.documentation.split() == ["Front.", "Back."]
    assert "urn:orders is now in urn:front" in wsap.bundle(tmp_path / "source/a.wsdl").notes[0]


def test_a_port_type_keeps_its_namespace_if_default_actions_need_it(bundled):
    addressing = '<a:UsingAddressing xmlns:a="http://www.w3.org/2006/05/addressing/wsdl"/>'
    orders = changed(WSDL11, SERVICE, "", "<soap:binding", f"{addressing}<soap:binding")
    assert read_contract(bundled({"a.wsdl": front(), "orders.wsdl": orders})).root.namespace == "urn:orders"


def test_wsdl_2_includes_and_imported_schemas_are_inlined(bundled):
    inline, base = lines(WSDL20, "<xs:schema", "</xs:schema>"), lines(WSDL20, '"Base"', "</interface>")
    link = '<xs:import namespace="urn:orders" schemaLocation="t.xsd"/>'
    files = {
        "a.wsdl": changed(
            WSDL20, inline, link, base, "", "<types>", '<include location="base.wsdl"/><types>'
        ),
        "base.wsdl": f"{WSDL20.partition('<types>')[0]}<types>{link}</types>{base}</description>",
        "t.xsd": changed(inline, "<xs:schema", f'<xs:schema xmlns:xs="{XSD}"'),
    }
    assert sorted(name.local for name in read_contract(bundled(files)).port_types) == ["Base", "Orders"]


def test_a_running_service_is_bundled_without_its_password(tmp_path):
    write(
        tmp_path,
        {"a.wsdl": linking('<xs:include schemaLocation="o.xsd"/>'), "o.xsd": schema(ORDER, "urn:orders")},
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        bundle = wsap.bundle(f"http://me:secret@127.0.0.1:{server.server_port}/a.wsdl")
        server.shutdown()
    assert bundle.data == wsap.bundle(tmp_path / "a.wsdl").data and "secret" not in str(bundle)


def test_policies_in_other_files_come_along(bundled):
    both = policy("Outer", '<wsp:PolicyReference URI="#Inner"/>') + policy("Inner") + policy("Unused")
    tree = etree.parse(bundled({"a.wsdl": referring("p/all.xml#Outer"), "p/all.xml": f"<all>{both}</all>"}))
    assert tree.xpath("/*/*/@*[local-name() = 'Id']") == ["Outer", "Inner"]
    assert tree.xpath("//@URI") == ["#Inner", "#Outer"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.wsdl": linking('<xs:include schemaLocation="gone.xsd"/>')}, "gone.xsd is missing"),
        (
            {
                "a.wsdl": linking('<xs:redefine schemaLocation="o.xsd"/>'),
                "o.xsd": schema(ORDER, "urn:orders"),
            },
            "xs:redefine",
        ),
        (
            {
                "a.wsdl": linking('<xs:include schemaLocation="o.xsd"/>', ORDER),
                "o.xsd": schema(record("Order", ""), "urn:orders"),
            },
            "Order is also defined, differently",
        ),
        ({"a.wsdl": referring("gone.xml#P")}, "gone.xml#P was not found"),
        ({"a.wsdl": referring("p.xml"), "p.xml": policy("P")}, "needs a local file and an #Id"),
        (
            {
                "a.wsdl": front(policy("P", "")),
                "orders.wsdl": changed(WSDL11, "<wsdl:types>", policy("P") + "<wsdl:types>"),
            },
            "Two policies",
        ),
        ({"a.wsdl": "<html/>"}, "HTML"),
    ],
)
def test_what_one_file_cannot_say_is_refused(tmp_path, files, reason):
    with pytest.raises(wsap.InputError, match=reason):
        wsap.bundle(write(tmp_path, files), tmp_path / "out.wsdl")
    assert not (tmp_path / "out.wsdl").exists()


def test_the_command_replaces_only_its_own_unedited_bundle(tmp_path):
    write(tmp_path, {"a.wsdl": WSDL11, "mine.wsdl": definitions(types(""))})

    def status(output):
        return run_wsap("bundle", tmp_path / "a.wsdl", "--output", output, cwd=tmp_path).returncode

    assert [status(output) for output in ("out.wsdl", "out.wsdl", "a.wsdl", "mine.wsdl")] == [0, 0, 2, 2]
    text = (tmp_path / "out.wsdl").read_text()
    assert run_wsap("bundle", "a.wsdl", "-o", "-", cwd=tmp_path).stdout == text and str(tmp_path) not in text
    write(tmp_path, {"out.wsdl": text.replace("shop.example", "partner.example")})
    assert status("out.wsdl") == 2
