"""Which contracts a changed file affects."""

from pathlib import Path

import pytest

from tests.contracts import WSDL, XSD, definitions, schema, types, write
from tests.metrics.reading.projects import ORDERS, URL, catalog, importing, mapping
from tests.support import DATA, needs_data
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, Reader, Store
from wsap_metrics.reading.dependencies.changes import FileChanges, imported_wsdl_files

ROOT = "wsdl/s.wsdl"
OUTER = schema("<xs:include\n schemaLocation = 'a&amp;b/o.xsd'/>", "urn:orders")
# The first file is the contract, and it needs every other.
PROJECTS = {
    "chain": {ROOT: importing("../xsd/outer.xsd"), "xsd/outer.xsd": OUTER, "xsd/a&b/o.xsd": ORDERS},
    "utf-16": {ROOT: importing("../xsd/o.xsd").encode("utf-16"), "xsd/o.xsd": ORDERS},
    "non-ascii": {ROOT: importing("../größe/o.xsd"), "größe/o.xsd": ORDERS},
    "letter-case": {ROOT: importing("../XSD/O.xsd"), "xsd/o.xsd": ORDERS},
    "entity": {ROOT: '<!DOCTYPE d [<!ENTITY e "../xsd">]>' + importing("&e;/o.xsd"), "xsd/o.xsd": ORDERS},
    "base": {
        ROOT: importing("o.xsd").replace("<xs:schema", '<xs:schema xml:base="../a/"'),
        "a/o.xsd": ORDERS,
    },
    "stand-in": {ROOT: importing(URL), "wsdl/copy.xsd": ORDERS},
    "stand-in's include": {ROOT: importing(URL), "wsdl/orders.xsd": OUTER, "wsdl/a&b/o.xsd": ORDERS},
    "class path": {ROOT: importing("classpath:xsd/o.xsd"), "src/main/resources/xsd/o.xsd": ORDERS},
    "import path": {ROOT: importing(""), "module/deep/o.xsd": ORDERS},
    "catalog": {ROOT: importing(URL), "WEB-INF/jax-ws-catalog.xml": mapping("../a/o.xsd"), "a/o.xsd": ORDERS},
    "next catalog": {
        ROOT: importing(""),
        "catalog.xml": catalog('<nextCatalog catalog="a/more.xml"/>'),
        "a/more.xml": mapping("o.xsd", "urn:orders"),
        "a/o.xsd": ORDERS,
    },
}


def change_to(paths, store, **access):
    return FileChanges(store, lambda path: Reader(store, Access(**access)), paths)


@pytest.fixture(autouse=True)
def in_a_repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def affects(*paths):
    return change_to(paths, Store(), import_paths=("module",)).affects(ROOT)


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_each_file_that_a_contract_needs_affects_it_whether_edited_or_deleted(files):
    write(Path(), files | {"other/unused.xsd": ORDERS, "product-catalog.xml": "<catalog/>"})
    assert not affects("other/unused.xsd", "product-catalog.xml", "other/deleted.xsd")
    for path in files:
        assert affects(path), path
        Path(path).unlink()
        assert affects(path), path
        write(Path(), files)


def test_an_import_in_a_comment_is_none():
    text = definitions('<!-- <wsdl:import namespace="urn:test" location="old.wsdl"/> -->')
    write(Path(), {ROOT: text, "wsdl/old.wsdl": definitions("")})
    assert not affects("wsdl/old.wsdl")
    assert imported_wsdl_files(Reader(Store()), ROOT) == []


def test_a_wsdl_that_a_catalog_supplies_is_imported():
    text = definitions(f'<wsdl:import namespace="urn:test" location="{URL}"/>')
    write(Path(), {ROOT: text, "catalog.xml": mapping("a/abstract.wsdl"), "a/abstract.wsdl": definitions("")})
    assert imported_wsdl_files(Reader(Store()), ROOT) == ["a/abstract.wsdl"]


@pytest.mark.parametrize(
    ("markup", "imported"),
    [
        ('<wsdl:import namespace="urn:other"/>', True),
        (f'<xs:import xmlns:xs="{WSDL}" namespace="urn:other"/>', True),
        (
            f'<import xmlns="{WSDL}" namespace="urn:other"/><wsdl:types><schema xmlns="{XSD}"/></wsdl:types>',
            True,
        ),
        (types('<xs:import namespace="urn:other"/>'), False),
    ],
)
def test_an_import_with_no_location_is_of_the_language_that_its_prefix_stands_for(markup, imported):
    other = {
        "catalog.xml": mapping("a/other.wsdl", "urn:other"),
        "a/other.wsdl": definitions("", "urn:other"),
    }
    write(Path(), {ROOT: definitions(markup), **other})
    assert imported_wsdl_files(Reader(Store()), ROOT) == (["a/other.wsdl"] if imported else [])


@needs_data
def test_no_document_of_a_real_contract_is_overlooked():
    store = Store()
    checked = 0
    for path in sorted(map(str, (DATA / "wild").rglob("*.wsdl")))[::4]:
        try:
            sources = Reader(store).read(path).sources
        except InputError:
            continue
        for source in sources[1:][-2:]:
            assert change_to([source.path], store).affects(path), source.path
            checked += 1
    assert checked > 20


def test_a_namesake_of_a_missing_import_in_another_folder_affects_nothing(tmp_path):
    contract = definitions(types('<xs:include schemaLocation="common.xsd"/>'))
    write(tmp_path, {"ours/a.wsdl": contract, "theirs/common.xsd": schema("")})
    assert not change_to([str(tmp_path / "theirs/common.xsd")], Store()).affects(
        str(tmp_path / "ours/a.wsdl")
    )
