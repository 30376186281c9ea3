import os
import re
import shutil
import subprocess
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import zeep

import wsap
from tests.contracts import GOD_OBJECT, SOUND, WSDL, XSD, definitions, schema, service, types, write
from tests.support import run_wsap
from wsap.rewriting.split.api import split
from wsap.rewriting.split.template import Template
from wsap_metrics.reading import read_contract

PLAN = 'housekeeping = ["Ping"]\n[parts]\norders = ["Order"]\npayroll = ["Pay"]\n'
NAMES = ("Order", "Pay", "Ping")


def each_operation(text):
    return "\n".join(text.replace("NAME", name) for name in NAMES)


ELEMENTS = each_operation(
    '<xs:element name="NAME"><xs:complexType><xs:sequence>'
    '<xs:element name="amount" type="m:Money" xmlns:m="urn:money"/></xs:sequence></xs:complexType></xs:element>'
)
MONEY = (
    '<xs:complexType name="Money"><xs:all><xs:element name="cents" type="xs:int"/></xs:all></xs:complexType>'
)
ABSTRACT = f"""
<wsdl:types>
  {schema(f'<xs:import namespace="urn:money"/>{ELEMENTS}')}
  {schema('<xs:element name="Token" type="xs:string"/><xs:element name="Refused" type="xs:string"/>')}
  {schema(MONEY, "urn:money")}
</wsdl:types>
{each_operation('<wsdl:message name="NAME"><wsdl:part name="body" element="tns:NAME"/></wsdl:message>')}
<wsdl:message name="Token"><wsdl:part name="token" element="tns:Token"/></wsdl:message>
<wsdl:message name="Refused"><wsdl:part name="fault" element="tns:Refused"/></wsdl:message>
<wsdl:message name="Unused"/>
<wsdl:portType name="Shop">
  <!-- Takes an order. -->
  <wsdl:operation name="Order">
    <wsdl:documentation>Places it &amp; pays.</wsdl:documentation>
    <wsdl:input message="tns:Order"/><wsdl:output message="tns:Order"/>
    <wsdl:fault name="Refused" message="tns:Refused"/>
  </wsdl:operation>
  <wsdl:operation name="Pay"><wsdl:input message="tns:Pay"/></wsdl:operation>
  <wsdl:operation name="Ping"><wsdl:input message="tns:Ping"/></wsdl:operation>
</wsdl:portType>"""
BINDING = """
<wsdl:binding name="Soap{version}" type="t:Shop" xmlns:t="urn:test" xmlns:s="{namespace}">
  <p:PolicyReference URI="#Secure" xmlns:p="http://www.w3.org/ns/ws-policy"/>
  <s:binding transport="http://schemas.xmlsoap.org/soap/http"/>
  <wsdl:operation name="Order">
    <s:operation soapAction="urn:order"/>
    <wsdl:input><s:header message="t:Token" part="token" use="literal"/><s:body use="literal"/></wsdl:input>
    <wsdl:output><s:body use="literal"/></wsdl:output>
    <wsdl:fault name="Refused"><s:fault name="Refused" use="literal"/></wsdl:fault>
  </wsdl:operation>
  <wsdl:operation name="Pay"><s:operation soapAction="urn:pay"/>
      <wsdl:input><s:body use="literal"/></wsdl:input></wsdl:operation>
  <wsdl:operation name="Ping"><s:operation soapAction="urn:ping"/>
      <wsdl:input><s:body use="literal"/></wsdl:input></wsdl:operation>
</wsdl:binding>"""
POLICY = '<p:Policy xmlns:p="http://www.w3.org/ns/ws-policy" xml:id="Secure"/>'


def concrete(address="http://shop.example/"):
    versions = {"11": f"{WSDL}soap/", "12": f"{WSDL}soap12/"}
    bindings = "".join(BINDING.format(version=version, namespace=uri) for version, uri in versions.items())
    ports = "".join(
        f'<wsdl:port name="Soap{version}" binding="tns:Soap{version}">'
        f'<address xmlns="{uri}" location="{address}"/></wsdl:port>'
        for version, uri in versions.items()
    )
    return f'{bindings}<wsdl:service name="Shop">{ports}</wsdl:service>'


SHOP = definitions(POLICY + ABSTRACT + concrete())


def split_files(folder, files, plan=PLAN):
    source = write(folder, {**files, "plan.toml": plan})
    return split(source, folder / "parts", plan=folder / "plan.toml")


def operations(path):
    contract = read_contract(path)
    return {
        name.local: [operation.name for operation in port_type.operations]
        for name, port_type in contract.port_types.items()
    }


def errors(folder):
    return [finding.message for finding in wsap.scan(folder).findings if finding.severity == "error"]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_part_has_its_operations_and_only_what_they_need(tmp_path):
    orders, payroll = split_files(tmp_path, {"shop.wsdl": SHOP}).parts
    assert operations(orders.path) == {"Shop": ["Order", "Ping"]}
    assert operations(payroll.path) == {"Shop": ["Pay", "Ping"]}
    assert {name.local for name in read_contract(orders.path).messages} == {
        "Order",
        "Ping",
        "Token",
        "Refused",
    }
    assert {name.local for name in read_contract(payroll.path).messages} == {"Pay", "Ping"}
    for kept in ("<!-- Takes an order. -->", "Places it &amp; pays."):
        assert kept in orders.path.read_text()
        assert kept not in payroll.path.read_text()
    assert 'xml:id="Secure"' in payroll.path.read_text()
    assert sum(b'name="Money"' in data for data in snapshot(tmp_path / "parts").values()) == 1
    assert read_contract(orders.path).allowances == ()
    assert errors(tmp_path / "parts") == []


@pytest.fixture
def server():
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            requests.append((self.path, self.headers["SOAPAction"], self.headers["Content-Type"], body))
            self.send_response(202)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Recorder) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}/shop", requests
        httpd.shutdown()


@pytest.mark.parametrize("port", ["Soap11", "Soap12"])
def test_clients_of_the_source_and_of_a_part_send_the_same_request(tmp_path, server, port):
    address, requests = server
    orders, _ = split_files(tmp_path, {"shop.wsdl": definitions(POLICY + ABSTRACT + concrete(address))}).parts
    for path in (tmp_path / "shop.wsdl", orders.path):
        client = zeep.Client(str(path))
        client.transport.session.trust_env = False
        client.bind("Shop", port).Order(amount={"cents": 250}, _soapheaders={"token": "secret"})
    assert requests[0] == requests[1]
    assert b"250" in requests[0][3]
    assert b"secret" in requests[0][3]


def test_imported_wsdls_are_trimmed_and_imported_schemas_are_reached(tmp_path):
    outside = ABSTRACT.replace(schema(MONEY, "urn:money"), "").replace(
        '<xs:import namespace="urn:money"/>',
        '<xs:import namespace="urn:money" schemaLocation="..\\Common\\money.xsd"/>',
    )
    imports = '<wsdl:import namespace="urn:test" location="api/abstract.wsdl"/>'
    files = {
        "shop.wsdl": definitions(imports + POLICY + concrete(), "urn:endpoints"),
        "api/abstract.wsdl": definitions(outside),
        "common/money.xsd": schema(MONEY, "urn:money"),
    }
    _, payroll = split_files(tmp_path, files).parts
    assert sorted(path.name for path in (tmp_path / "parts").glob("*.wsdl")) == [
        "orders.wsdl",
        "payroll.wsdl",
    ]
    assert operations(payroll.path) == {"Shop": ["Pay", "Ping"]}
    assert not any(b'name="Money"' in data for data in snapshot(tmp_path / "parts").values())
    assert read_contract(payroll.path).allowances == ()
    assert zeep.Client(str(payroll.path)).get_type("{urn:money}Money")


def test_twins_for_http_follow_their_operation_and_an_emptied_port_type_goes(tmp_path):
    http = f'xmlns:h="{WSDL}http/"'
    twin = f"""
    <wsdl:portType name="ShopHttpGet">
      <wsdl:operation name="Pay"><wsdl:input message="tns:Unused"/></wsdl:operation></wsdl:portType>
    <wsdl:binding name="Get" type="tns:ShopHttpGet" {http}><h:binding verb="GET"/>
      <wsdl:operation name="Pay"><h:operation location="/Pay"/><wsdl:input><h:urlEncoded/></wsdl:input></wsdl:operation>
    </wsdl:binding>
    <wsdl:service name="Web"><wsdl:port name="Get" binding="tns:Get" {http}><h:address location="http://shop.example/"/></wsdl:port></wsdl:service>"""
    orders, payroll = split_files(
        tmp_path, {"shop.wsdl": definitions(POLICY + ABSTRACT + concrete() + twin)}
    ).parts
    assert operations(payroll.path) == {"Shop": ["Pay", "Ping"], "ShopHttpGet": ["Pay"]}
    assert "HttpGet" not in orders.path.read_text()
    assert [service.name.local for service in read_contract(orders.path).services] == ["Shop"]


def test_a_part_that_no_port_offers_keeps_a_service_for_wsimport(tmp_path):
    unbound = '<wsdl:portType name="Draft"><wsdl:operation name="Pay2"><wsdl:input message="tns:Unused"/>'
    text = definitions(f"{POLICY}{ABSTRACT}{unbound}</wsdl:operation></wsdl:portType>{concrete()}")
    _, draft = split_files(
        tmp_path, {"shop.wsdl": text}, '[parts]\nshop = ["Order", "Pay", "Ping"]\ndraft = ["Pay2"]'
    ).parts
    assert [service.ports for service in read_contract(draft.path).services] == [()]


def test_wsdl_2_keeps_inherited_operations_and_the_faults_in_use(tmp_path):
    text = f"""<description xmlns="http://www.w3.org/ns/wsdl" xmlns:w="http://www.w3.org/ns/wsdl/soap"
      xmlns:xs="{XSD}" xmlns:tns="urn:test" targetNamespace="urn:test">
    <types>{schema(each_operation('<xs:element name="NAME" type="xs:int"/>'))}</types>
    <interface name="Base"><fault name="Refused" element="tns:Ping"/>
      <operation name="Ping"><input element="tns:Ping"/></operation></interface>
    <interface name="Shop" extends="tns:Base">
      <operation name="Order"><input element="tns:Order"/><output element="tns:Order"/>
      <outfault ref="tns:Refused"/></operation>
      <operation name="Pay"><input element="tns:Pay"/></operation></interface>
    <binding name="Soap" interface="tns:Shop" type="http://www.w3.org/ns/wsdl/soap"
        w:protocol="http://www.w3.org/2003/05/soap/bindings/HTTP/">
      <fault ref="tns:Refused"/>{each_operation('<operation ref="tns:NAME" w:action="urn:NAME"/>')}</binding>
    <service name="Shop" interface="tns:Shop"><endpoint name="Main" binding="tns:Soap" address="http://shop.example/"/></service>
    </description>"""
    orders, payroll = split_files(tmp_path, {"shop.wsdl": text}).parts
    assert operations(payroll.path) == {"Base": ["Ping"], "Shop": ["Pay"]}
    assert (orders.path.read_text().count("Refused"), payroll.path.read_text().count("Refused")) == (3, 0)
    assert orders.bindings is None
    assert errors(tmp_path / "parts") == []


def test_rpc_with_types_in_no_namespace(tmp_path):
    messages = each_operation(
        '<wsdl:message name="NAME"><wsdl:part name="amount" type="Money"/></wsdl:message>'
    )
    declared = each_operation('<wsdl:operation name="NAME"><wsdl:input message="tns:NAME"/></wsdl:operation>')
    bound = each_operation(
        '<wsdl:operation name="NAME"><soap:operation soapAction=""/>'
        '<wsdl:input><soap:body use="literal" namespace="urn:rpc"/></wsdl:input></wsdl:operation>'
    )
    text = definitions(
        f'{types(MONEY, "")}{messages}<wsdl:portType name="Shop">{declared}</wsdl:portType>'
        '<wsdl:binding name="Rpc" type="tns:Shop">'
        f'<soap:binding style="rpc" transport="http://schemas.xmlsoap.org/soap/http"/>{bound}</wsdl:binding>'
    )
    orders, _ = split_files(tmp_path, {"shop.wsdl": text.encode("utf-16")}).parts
    assert {name.local for name in orders.types} == {"Money"}
    assert errors(tmp_path / "parts") == []


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (
            PLAN.replace('"Pay"', '"Pay", "Ordre"'),
            "plan.toml:4: The contract has no operation Ordre. Did you mean Order?",
        ),
        (PLAN.replace('payroll = ["Pay"]', ""), "leaves out 1 operation: Pay."),
        (PLAN.replace("payroll", '"../payroll"'), "Call it payroll."),
        (PLAN.replace("payroll", "Orders"), "only in letter case"),
        (PLAN + "spare = []", "spare has no operations"),
        (PLAN.replace("[parts]", "[groups]"), "no key 'groups'"),
        ("parts = [", "not valid TOML"),
        ("", "no parts"),
    ],
)
def test_a_faulty_plan_is_refused_and_nothing_is_written(tmp_path, plan, message):
    with pytest.raises(wsap.InputError) as refusal:
        split_files(tmp_path, {"shop.wsdl": SHOP}, plan)
    assert message in str(refusal.value)
    assert not (tmp_path / "parts").exists()


def test_parts_that_would_break_a_client_are_not_written(tmp_path, monkeypatch):
    faithful = Template.text
    monkeypatch.setattr(
        Template, "text", lambda *arguments: faithful(*arguments).replace("urn:pay", "urn:other")
    )
    with pytest.raises(wsap.InputError, match="wsap diff finds"):
        split_files(tmp_path, {"shop.wsdl": SHOP})
    assert not (tmp_path / "parts").exists()


def test_parts_that_would_lose_a_catalog_are_not_written(tmp_path):
    catalog = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
      <system systemId="http://schemas.example/rates" uri="vendor/v1/r.xsd"/></catalog>"""
    remote = '<xs:import namespace="urn:rates" schemaLocation="http://schemas.example/rates"/>'
    local = '<xs:import namespace="urn:tax" schemaLocation="../common/tax.xsd"/>'
    files = {
        "api/shop.wsdl": SHOP.replace('<xs:import namespace="urn:money"/>', local),
        "api/jax-ws-catalog.xml": catalog,
        "api/vendor/v1/r.xsd": schema('<xs:element name="Rate"/>', "urn:rates"),
        "common/tax.xsd": schema(remote, "urn:tax"),
    }
    with pytest.raises(wsap.InputError, match=r"would not find .*r\.xsd"):
        split_files(tmp_path, files)
    named = str(tmp_path / "api/jax-ws-catalog.xml")
    assert split(
        tmp_path / "api/shop.wsdl", tmp_path / "parts", plan=tmp_path / "plan.toml", catalogs=named
    ).parts


def test_a_missing_schema_is_named_and_still_sought_beside_the_source(tmp_path):
    gone = '<xs:import namespace="urn:money" schemaLocation="gone.xsd"/>'
    text = SHOP.replace(schema(MONEY, "urn:money"), "").replace('<xs:import namespace="urn:money"/>', gone)
    result = split_files(tmp_path, {"shop.wsdl": text})
    assert result.notes == ["The schema gone.xsd is missing from the source, and so from the parts."]
    write(tmp_path, {"gone.xsd": schema(MONEY, "urn:money")})
    assert read_contract(result.parts[0].path).complete


def test_a_missing_wsdl_is_refused(tmp_path):
    with pytest.raises(wsap.InputError, match="not all operations are known"):
        split_files(
            tmp_path,
            {"shop.wsdl": definitions('<wsdl:import namespace="urn:x" location="x.wsdl"/>' + ABSTRACT)},
        )


def test_a_new_split_replaces_an_unedited_one_and_nothing_else(tmp_path):
    split_files(tmp_path, {"shop.wsdl": SHOP, "parts/notes.wsdl": "mine"})
    orders, _ = split_files(tmp_path, {"shop.wsdl": SHOP}, PLAN.replace("payroll", "wages")).parts
    assert sorted(path.stem for path in (tmp_path / "parts").glob("*.wsdl")) == ["notes", "orders", "wages"]
    orders.path.write_bytes(orders.path.read_bytes() + b"<!-- edited -->")
    for plan in (PLAN, PLAN.replace("orders", "notes")):
        before = snapshot(tmp_path / "parts")
        with pytest.raises(wsap.InputError, match="would replace this file"):
            split_files(tmp_path, {"shop.wsdl": SHOP}, plan)
        assert snapshot(tmp_path / "parts") == before


def as_version_0_2(folder):
    """Its stamps did not name their files, and it wrote no binding files."""
    for path, data in snapshot(folder).items():
        path.write_bytes(re.sub(rb' as "[^"]*"(?= \(checksum)', b"", data, count=1))
        if path.suffix == ".xml":
            path.unlink()


@pytest.mark.parametrize("is_old", [False, True])
def test_copies_of_earlier_files_are_kept(tmp_path, is_old):
    split_files(tmp_path, {"shop.wsdl": SHOP})
    parts = tmp_path / "parts"
    if is_old:
        as_version_0_2(parts)
    earlier = snapshot(parts)
    copies = {f"v1/{path.name}": data for path, data in earlier.items()}
    copies |= {f"old-{path.name}": data for path, data in earlier.items()}
    write(parts, copies)
    result = split_files(tmp_path, {"shop.wsdl": SHOP}, PLAN.replace("payroll", "wages"))
    assert {name: (parts / name).read_bytes() for name in copies} == copies
    assert b'as "orders.wsdl"' in (parts / "orders.wsdl").read_bytes()
    # An old part cannot be told from a copy, so it is left to the user.
    assert (parts / "payroll.wsdl").exists() == is_old
    assert not (parts / "payroll.jaxws.xml").exists()
    assert any("payroll.wsdl" in note for note in result.notes)


def test_a_copy_is_not_replaced_by_a_part_of_its_name(tmp_path):
    _, payroll = split_files(tmp_path, {"shop.wsdl": SHOP}).parts
    shutil.copy(payroll.path, payroll.path.with_name("wages.wsdl"))
    with pytest.raises(wsap.InputError, match="would replace this file"):
        split_files(tmp_path, {"shop.wsdl": SHOP}, PLAN.replace("payroll", "wages"))


def test_a_parts_own_folder_goes_with_it_but_a_copy_of_that_stays(tmp_path):
    imports = '<wsdl:import namespace="urn:test" location="abstract.wsdl"/>'
    files = {
        "shop.wsdl": definitions(imports + POLICY + concrete(), "urn:endpoints"),
        "abstract.wsdl": definitions(ABSTRACT),
    }
    split_files(tmp_path, files)
    shutil.copytree(tmp_path / "parts/payroll", tmp_path / "parts/saved")
    split_files(tmp_path, files, PLAN.replace("payroll", "wages"))
    assert {path.parent.name for path in tmp_path.glob("parts/*/abstract.wsdl")} == {
        "orders",
        "saved",
        "wages",
    }


@pytest.mark.skipif(not shutil.which("wsimport"), reason="needs wsimport, which is in Debian's jaxws")
@pytest.mark.parametrize("layout", ["one file", "imported", "own package"])
def test_wsimport_builds_all_the_parts_into_one_folder(tmp_path, layout):
    signatures = ["PlaceOrder(order:Order) -> price:Money", "RunPayroll(month) -> total:Money", "Ping"]
    files = {"shop.wsdl": service(signatures, "Shop", "http://example.org/shop")}
    package = "org/example/shop"
    if layout == "imported":
        head, sign, tail = files["shop.wsdl"].partition("<wsdl:binding ")
        link = '<wsdl:import namespace="http://example.org/shop" location="abstract.wsdl"/>'
        files["shop.wsdl"] = head.partition("<wsdl:types")[0] + link + sign + tail
        files["abstract.wsdl"] = head + "</wsdl:definitions>"
    if layout == "own package":
        own = '<bindings xmlns="http://java.sun.com/xml/ns/jaxws"><package name="com.acme"/></bindings>'
        files["shop.wsdl"] = files["shop.wsdl"].replace("<wsdl:types", own + "<wsdl:types")
        package = "com/acme"
    plan = 'housekeeping = ["Ping"]\n[parts]\nnew = ["PlaceOrder"]\n"lön-lista" = ["RunPayroll"]'
    java = tmp_path / "java"
    java.mkdir()
    # Java opens files by the encoding of its locale.
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    for part in split_files(tmp_path, files, plan).parts:
        command = ["wsimport", "-quiet", "-Xnocompile", "-s", java, "-b", part.bindings, part.path]
        built = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
        assert built.returncode == 0, built.stdout + built.stderr
    methods = {
        path.parent.relative_to(java).as_posix(): set(
            re.findall(r'operationName = "(\w+)"', path.read_text())
        )
        for path in java.rglob("ShopPort.java")
    }
    assert methods == {
        f"{package}/_new": {"PlaceOrder", "Ping"},
        f"{package}/lön_lista": {"RunPayroll", "Ping"},
    }
    assert len(list(java.rglob("Shop.java"))) == 2
    assert list(java.rglob("Money.java")) == [java / "org/example/shop/Money.java"]


def test_each_part_has_a_package_that_no_other_part_or_schema_has(tmp_path):
    plan = '[parts]\nmoney = ["Ping"]\na-b = ["Order"]\na_b = ["Pay"]'
    parts = split_files(tmp_path, {"shop.wsdl": SHOP.replace("urn:money", "urn:test:money")}, plan).parts
    packages = [re.search('package name="(.*)"', part.bindings.read_text())[1] for part in parts]
    assert packages == ["test.money_service", "test.a_b", "test.a_b_service"]


def test_the_source_is_never_replaced(tmp_path):
    with pytest.raises(wsap.InputError, match="one of the inputs"):
        split_files(tmp_path, {"parts/orders.wsdl": SHOP})


def test_the_command_proposes_a_plan_and_applies_it_once_edited(tmp_path):
    write(tmp_path, {"shop.wsdl": service([*GOD_OBJECT, "Ping"])})
    assert run_wsap("split", "shop.wsdl", "--write-plan", "plan.toml", cwd=tmp_path).returncode == 0
    plan = tmp_path / "plan.toml"
    proposed = tomllib.loads(plan.read_text())
    assert (proposed["housekeeping"], sorted(proposed["parts"])) == (
        ["Ping"],
        ["newsletter", "order", "payroll", "vehicle"],
    )
    plan.write_text(
        plan.read_text().replace('  "CreateOrder",\n', "").replace("vehicle = [", 'fleet = ["CreateOrder",')
    )
    assert run_wsap("split", "shop.wsdl", "--write-plan", "plan.toml", cwd=tmp_path).returncode == 2
    result = run_wsap("split", "shop.wsdl", "--plan", "plan.toml", "--output", "parts", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert [str(Path("parts/fleet.wsdl")), "9", "18", "2"] in map(str.split, result.stdout.splitlines())
    assert "The parts share 1 type:\n  order and fleet: Order\n" in result.stdout


def test_the_command_says_why_there_is_no_split(tmp_path):
    result = run_wsap(
        "split", write(tmp_path, {"invoices.wsdl": service(SOUND)}), "--output", tmp_path / "parts"
    )
    assert result.returncode == 2
    assert "There is no split to propose" in result.stderr
