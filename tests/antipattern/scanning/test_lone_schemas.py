"""Schemas that no WSDL imports are contracts of their own."""

from pathlib import Path

import pytest

from wsap.scanning.discovery import find_contracts
from wsap_metrics.errors import InputError
from wsap_metrics.reading import read_contract


def schema(body="", namespace="urn:a"):
    target = f'targetNamespace="{namespace}" xmlns="{namespace}"' if namespace else ""
    return f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {target}>\n{body}\n</xs:schema>'


def wsdl(body):
    return (
        '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:service">'
        f"<types>{schema(body, 'urn:service')}</types></definitions>"
    )


def imports(location, namespace="urn:a"):
    return f'<xs:import namespace="{namespace}" schemaLocation="{location}"/>'


def includes(location):
    return f'<xs:include schemaLocation="{location}"/>'


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "projects" / "shop" / "contracts"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)


def test_a_schema_is_read_as_a_contract_only_on_request():
    write({"order.xsd": schema(includes("part.xsd")), "part.xsd": schema('<xs:element name="Order"/>', "")})
    contract = read_contract("order.xsd", schemas=True)
    assert (contract.is_schema, contract.name, contract.root.namespace) == (True, "order", "urn:a")
    assert list(contract.schema.elements) == [("urn:a", "Order")]
    with pytest.raises(InputError, match="XML Schema, not a WSDL"):
        read_contract("order.xsd")


USES_A = '<xs:element name="Call" type="a:Order" xmlns:a="urn:a"/>'
ORDER = '<xs:complexType name="Order"/>'


@pytest.mark.parametrize(
    ("files", "roots"),
    [
        ({"s.wsdl": wsdl(imports("a.xsd")), "a.xsd": schema(), "b.xsd": schema()}, ["s.wsdl", "b.xsd"]),
        ({"z.xsd": schema(imports("a.xsd"), "urn:z"), "a.xsd": schema()}, ["z.xsd"]),
        ({"a.xsd": schema(imports("b.xsd", "urn:b")), "b.xsd": schema(imports("a.xsd"), "urn:b")}, ["a.xsd"]),
        (
            {"a.xsd": schema(imports("z.xsd", "urn:z"), ""), "z.xsd": schema(includes("a.xsd"), "urn:z")},
            ["z.xsd"],
        ),
        ({"a.xsd": schema(includes("a.xsd"))}, ["a.xsd"]),
        ({"s.wsdl": wsdl(f"<!-- {imports('a.xsd')} -->"), "a.xsd": schema()}, ["s.wsdl", "a.xsd"]),
        ({"s.wsdl": wsdl(f"<!-- old -->{imports('a.xsd')}"), "a.xsd": schema()}, ["s.wsdl"]),
        (
            {
                "s.wsdl": wsdl(f"<xs:annotation><xs:appinfo>{imports('a.xsd')}</xs:appinfo></xs:annotation>"),
                "a.xsd": schema(),
            },
            ["s.wsdl", "a.xsd"],
        ),
        ({"s.wsdl": wsdl(imports("s.svc?xsd=1") + USES_A), "a.xsd": schema(ORDER)}, ["s.wsdl"]),
        ({"s.wsdl": wsdl(imports("é.xsd")), "é.xsd": schema()}, ["s.wsdl"]),
        ({"s.wsdl": wsdl(imports("a.xsd")), "a.xsd": "<broken", "b.xsd": "<broken"}, ["s.wsdl", "b.xsd"]),
        ({"event.xml": schema(), "pom.xml": "<project/>"}, ["event.xml"]),
    ],
)
def test_a_folder_gives_each_schema_that_nothing_else_reaches(files, roots):
    write(files)
    assert find_contracts(["."], schemas=True) == roots
    assert find_contracts(["."]) == ([name for name in roots if name.endswith(".wsdl")] or ["."])
