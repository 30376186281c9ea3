"""Imports by catalog, class path, import path and xml:base."""

import os
from pathlib import Path

import pytest

import wsap
from tests.contracts import definitions, schema, types, write
from tests.metrics.reading.projects import ORDERS, URL, catalog, importing, mapping
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, Store, check_access, read_contract

LAYOUTS = Path(__file__).with_name("layouts")


@pytest.fixture(autouse=True)
def in_a_repository(tmp_path, monkeypatch):
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")


def imported(files, **access):
    """The files that the first one imports, with no allowance made."""
    contract = read_contract(write(Path(), files), Access(**access))
    assert contract.complete and not contract.allowances, (contract.imports, contract.allowances)
    return [source.path for source in contract.sources[1:]]


def missing(files):
    [finding] = wsap.scan(write(Path(), files), select=["missing-import"]).findings
    return finding


@pytest.mark.parametrize("case", sorted(os.listdir(LAYOUTS)))
def test_real_layouts_are_clean_by_folder_and_by_file(case):
    by_folder = wsap.scan(LAYOUTS / case)
    assert len(by_folder.contracts) == (2 if case == "saved-as-xml" else 1)
    for report in (by_folder, *(wsap.scan(contract.path) for contract in by_folder.contracts)):
        assert {(contract.complete, contract.operations) for contract in report.contracts} == {(True, 2)}
        assert {finding.severity for finding in report.findings} <= {"info"}


@pytest.mark.parametrize(
    ("location", "entries"),
    [
        (URL, f'<system systemId="{URL}" uri="lib/orders.xsd"/>'),
        (URL, f'<uri name="{URL}" uri="lib/orders.xsd"/>'),
        (URL, '<public publicId="urn:orders" uri="lib/orders.xsd"/>'),
        (URL, '<rewriteURI uriStartString="http://shop.invalid/xsd" rewritePrefix="lib"/>'),
        (URL, '<systemSuffix systemIdSuffix="/orders.xsd" uri="lib/orders.xsd"/>'),
        (URL, '<uriSuffix uriSuffix="s.xsd" uri="old/orders.xsd"/>'
              '<uriSuffix uriSuffix="rs.xsd" uri="lib/orders.xsd"/>'),
        (URL, '<rewriteSystem systemIdStartString="http://shop.invalid/xsd/" rewritePrefix="old/"/>'
              f'<system systemId="{URL}" uri="lib/orders.xsd"/>'),
        (URL, f'<group xml:base="lib/"><system systemId="{URL}" uri="orders.xsd"/></group>'),
        (URL, f'<system systemId="{URL}" uri="classpath:/lib/orders.xsd"/>'),
        (URL, '<nextCatalog catalog="gone.xml"/><nextCatalog catalog="lib/more.xml"/>'),
        (URL, '<delegateSystem systemIdStartString="http://shop" catalog="lib/more.xml"/>'),
        (URL, f'<x:old xmlns:x="urn:x"><system systemId="{URL}" uri="old/orders.xsd"/></x:old>'
              f'<system systemId="{URL}" uri="lib/orders.xsd"/>'),
        ("urn:publicid:-:Shop:Orders+1;a%3Ab", '<public publicId="-//Shop//Orders  1::a:b" uri="lib/orders.xsd"/>'),
        ("http://shop.invalid/a b", '<system systemId="http://shop.invalid/a%20b" uri="lib/orders.xsd"/>'),
        ("../old/orders.xsd", '<system systemId="../old/orders.xsd" uri="lib/orders.xsd"/>'),
        ("../../far/orders.xsd", '<rewriteSystem systemIdStartString="../../far/" rewritePrefix="lib/"/>'),
        ("orders.xsd", '<systemSuffix systemIdSuffix="/wsdl/orders.xsd" uri="lib/orders.xsd"/>'),
        ("", '<public publicId="urn:orders" uri="lib/orders.xsd"/>'),
        ("", '<uri name="urn:orders" uri="wsdl/s.wsdl"/><uri name="urn:orders" uri="lib/orders.xsd"/>'),
    ],
)  # fmt: skip
def test_each_kind_of_catalog_entry(location, entries):
    files = {
        "wsdl/s.wsdl": importing(location),
        "catalog.xml": catalog(entries),
        "lib/more.xml": catalog(
            f'<nextCatalog catalog="../catalog.xml"/><uri name="{URL}" uri="orders.xsd"/>'
        ),
        "lib/orders.xsd": ORDERS,
        "old/orders.xsd": ORDERS,
    }
    assert imported(files) == ["lib/orders.xsd"]


@pytest.mark.parametrize(("start", "is_found"), [("http://shop", False), ("http://other", True)])
def test_no_catalog_is_asked_after_a_delegation_that_fails(start, is_found):
    delegate = f'<delegateSystem systemIdStartString="{start}" catalog="lib/empty.xml"/>'
    files = {
        "wsdl/s.wsdl": importing(URL),
        "catalog.xml": catalog(f'{delegate}<nextCatalog catalog="lib/more.xml"/>'),
        "lib/empty.xml": catalog(""),
        "lib/more.xml": catalog(f'<uri name="{URL}" uri="orders.xsd"/>'),
        "lib/orders.xsd": ORDERS,
    }
    assert read_contract(write(Path(), files)).complete == is_found


@pytest.mark.parametrize(
    "place",
    [
        "app/src/main/resources/META-INF/jax-ws-catalog.xml",
        "app/src/main/webapp/WEB-INF/jax-ws-catalog.xml",
        "app/src/main/resources/wsdl/Catalog.xml",
        "app/src/jax-ws-catalog.xml",
        "schemas.cat",
    ],
)
def test_catalogs_are_found_where_projects_keep_them(place):
    files = {
        "app/src/main/resources/wsdl/s.wsdl": importing(URL),
        place: mapping(os.path.relpath("lib/o.xsd", os.path.dirname(place) or ".")).encode("utf-16"),
        "app/product-catalog.xml": "<catalog>",
        "lib/o.xsd": ORDERS,
    }
    assert imported(files) == ["lib/o.xsd"]


def test_a_catalog_outside_the_repository_counts_only_if_named_and_then_comes_first():
    files = {"s.wsdl": importing(URL), "../catalog.xml": mapping("far.xsd"), "../far.xsd": ORDERS}
    assert not read_contract(write(Path(), files)).complete
    files |= {"catalog.xml": mapping("lib/o.xsd"), "lib/o.xsd": ORDERS}
    assert imported(files, catalogs=("../catalog.xml",)) == ["../far.xsd"]


def test_a_relative_location_in_a_mapped_file_is_also_relative_to_its_address():
    entries = f'<uri name="{URL}" uri="a/o.xsd"/><uri name="http://shop.invalid/xsd/part.xsd" uri="b/p.xsd"/>'
    outer = schema('<xs:include schemaLocation="part.xsd"/>', "urn:orders")
    files = {"s.wsdl": importing(URL), "catalog.xml": catalog(entries), "a/o.xsd": outer, "b/p.xsd": ORDERS}
    assert imported(files) == ["a/o.xsd", "b/p.xsd"]


def test_a_catalog_does_not_repeat_a_namespace_that_is_inline():
    root = importing("").replace("</wsdl:types>", f"{ORDERS}</wsdl:types>")
    assert (
        imported({"s.wsdl": root, "catalog.xml": mapping("a/o.xsd", "urn:orders"), "a/o.xsd": ORDERS}) == []
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            mapping("lib/gone.xsd"),
            "The catalog jax-ws-catalog.xml maps it to lib/gone.xsd, which is not there.",
        ),
        (catalog("<system>"), "catalog.xml:3: This catalog is not well-formed"),
        ("<catalog/>", "This is not an XML catalog"),
    ],
)
def test_a_catalog_that_fails_is_named(text, said):
    assert said in missing({"s.wsdl": importing(URL), "jax-ws-catalog.xml": text}).evidence[0]


@pytest.mark.parametrize(
    ("access", "said"),
    [
        (Access(catalogs=("gone.xml",)), "gone.xml: There is no such file"),
        (Access(catalogs=("o.xsd",)), "o.xsd: This is not an XML catalog"),
        (Access(import_paths=("o.xsd",)), "o.xsd: This import path is not a folder"),
    ],
)
def test_what_the_user_names_must_be_usable(access, said):
    write(Path(), {"o.xsd": ORDERS})
    with pytest.raises(InputError, match=said):
        check_access(Store(), access)


@pytest.mark.parametrize("location", ["classpath:xsd/o.xsd", "classpath:/xsd/o.xsd", "maven:a:b!/xsd/o.xsd"])
@pytest.mark.parametrize("root", ["src/main/resources/wsdl/s.wsdl", "src/main/webapp/WEB-INF/wsdl/s.wsdl"])
def test_the_class_path_is_the_modules_resources(root, location):
    files = {root: importing(location), "src/main/resources/xsd/o.xsd": ORDERS}
    assert imported(files | {"src/main/resources/wsdl/xsd/o.xsd": ORDERS}) == ["src/main/resources/xsd/o.xsd"]


@pytest.mark.parametrize(
    "location",
    ["classpath:xsd/orders.xsd", "../../resources/xsd/orders.xsd", URL, "http://shop.invalid/?xsd=1", ""],
)
def test_an_import_path_supplies_another_modules_schema(location):
    files = {
        "app/s.wsdl": importing(location),
        "../common/src/main/resources/xsd/orders.xsd": ORDERS,
        "../common/v0/orders.xsd": schema("", "urn:orders"),
        "../common/other/xsd/orders.xsd": schema("", "urn:other"),
    }
    assert "--import-path" in missing(files).advice
    assert imported(files, import_paths=("../common",)) == ["../common/src/main/resources/xsd/orders.xsd"]


def allowances(files, **options):
    report = wsap.scan(write(Path(), files), select=["lenient-reading"], **options)
    return [finding.severity for finding in report.findings]


@pytest.mark.parametrize(
    ("location", "path", "severities"),
    [
        ("v2/orders.xsd", "lib/v1/orders.xsd", ["warning"]),
        ("../v2/xsd/orders.xsd", "lib/v1/xsd/orders.xsd", ["info"]),
        ("../V1/orders.xsd", "lib/src/v1/orders.xsd", []),
        ("../common/xsd/orders.xsd", "lib/orders.xsd", []),
    ],
)
def test_a_file_from_another_folder_of_an_import_path_is_reported(location, path, severities):
    assert allowances({"s.wsdl": importing(location), path: ORDERS}, import_paths=["lib"]) == severities


def test_a_stand_in_for_a_file_that_a_catalog_names_is_a_warning():
    files = {"s.wsdl": importing(URL), "old.xsd": ORDERS}
    assert allowances(files) == ["info"]
    assert allowances(files | {"catalog.xml": mapping("gone.xsd")}) == ["warning"]


def test_of_two_files_under_an_import_path_neither_is_guessed():
    files = {
        "s.wsdl": importing("orders.xsd"),
        "lib/v1/orders.xsd": ORDERS,
        "lib/v2/orders.xsd": ORDERS + "\n",
    }
    root = write(Path(), files)
    Path("lib/v1/loop").symlink_to("..")
    [xml_import] = read_contract(root, Access(import_paths=("lib",))).imports
    assert xml_import.problem == "Several files under lib could be it: v1/orders.xsd, v2/orders.xsd."


def based(location, outer, inner=""):
    text = importing(location).replace("<wsdl:types>", f'<wsdl:types xml:base="{outer}">')
    return text.replace("<xs:import ", f'<xs:import xml:base="{inner}" ')


@pytest.mark.parametrize(
    ("outer", "inner"),
    [("../lib/", ""), ("../lib/any.wsdl", ""), ("../", "lib/"), ("http://shop.invalid/", "xsd/")],
)
def test_xml_base(outer, inner):
    files = {"wsdl/s.wsdl": based("orders.xsd", outer, inner), "catalog.xml": mapping("lib/orders.xsd")}
    assert imported(files | {"lib/orders.xsd": ORDERS, "wsdl/orders.xsd": ORDERS}) == ["lib/orders.xsd"]


@pytest.mark.parametrize(
    ("location", "base", "allowed"),
    [("O.xsd", "lib/", ("letter-case", "o.xsd")), ("lib/o.xsd", "gone/", ("ignored-base", None))],
)
def test_allowances_under_xml_base(location, base, allowed):
    contract = read_contract(write(Path(), {"s.wsdl": based(location, base), "lib/o.xsd": ORDERS}))
    assert [(allowance.kind, allowance.correction) for allowance in contract.allowances] == [allowed]


def test_an_absent_schema_that_no_name_needs_is_a_warning():
    unneeded = definitions(types('<xs:import namespace="urn:orders" schemaLocation="o.xsd"/>'))
    assert missing({"s.wsdl": unneeded}).severity == "warning"
    assert missing({"s.wsdl": importing("o.xsd")}).severity == "error"
    assert missing({"s.wsdl": unneeded, "o.xsd": ORDERS[:-9]}).severity == "error"
