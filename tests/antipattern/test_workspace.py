"""A workspace that lives on, and is told of each change, must answer as a fresh one does."""

import gc
import random
from collections import Counter
from pathlib import Path

import pytest

import wsap
from tests.contracts import definitions, schema, types, write
from tests.metrics.reading.projects import ORDERS, URL, USES_ORDER, importing, mapping
from wsap.config.settings import Options
from wsap.scanning.discovery import contracts_to_check, find_contracts
from wsap.scanning.engine import execute, plan
from wsap.workspace import Workspace
from wsap_metrics.contract.source import Source
from wsap_metrics.errors import InputError
from wsap_metrics.reading.parsing import contents
from wsap_metrics.validation import schemas as validation

CODE = '<xs:simpleType name="Code"><xs:restriction base="xs:string">{}</xs:restriction></xs:simpleType>'
SHORT, LONG = (schema(CODE.format(f'<xs:maxLength value="{most}"/>'), "urn:orders") for most in (3, 9))
# It is valid with LONG, and widens its base with SHORT.
WITH_CODES = schema(
    '<xs:include schemaLocation="codes.xsd"/><xs:element name="Order"><xs:simpleType>'
    '<xs:restriction base="tns:Code"><xs:maxLength value="5"/></xs:restriction></xs:simpleType></xs:element>',
    "urn:orders",
)
SCHEMAS = [ORDERS, WITH_CODES, WITH_CODES, ORDERS.replace("Order", "Offer"), SHORT, "<xs:schema"]
WSDLS = [
    *map(importing, ("o.xsd", "O.XSD", "../lib/o.xsd", "gone/o.xsd", URL, "")),
    definitions('<wsdl:import namespace="urn:test" location="../a/s.wsdl"/>'),
]
# What each file may hold.
VERSIONS = {
    **{f"{module}/s.wsdl": WSDLS for module in "ab"},
    **{f"{module}/o.xsd": SCHEMAS for module in ("a", "b", "lib")},
    **{f"{module}/codes.xsd": [SHORT, LONG] for module in ("a", "b", "lib")},
    "catalog.xml": [mapping("lib/o.xsd"), mapping("a/o.xsd"), mapping("b/o.xsd", "urn:orders"), "<catalog"],
    "wsap.toml": ['import-paths = ["lib"]', 'exclude = ["b"]', 'extend = "base.toml"', 'ignore = ["invalid-schema"]'],
    "a/wsap.toml": ['ignore = ["missing-import"]', 'catalogs = ["../catalog.xml"]'],
    "base.toml": ['ignore = ["unresolved-reference"]', 'import-paths = ["a"]'],
}  # fmt: skip
OPTIONS = Options(select=["correctness"])


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scan(workspace):
    try:
        jobs = plan(contracts_to_check(["."], workspace), workspace)
    except InputError as error:
        return str(error)
    return execute(workspace.store, jobs, 1).report.to_dict()


def save(folder, name, text):
    if text is None:
        (folder / name).unlink(missing_ok=True)
    else:
        write(folder, {name: text})


@pytest.mark.parametrize("seed", range(4))
def test_a_workspace_that_was_told_answers_as_a_fresh_one(seed):
    choose = random.Random(seed).choice
    write(Path(), {name: choose(texts) for name, texts in VERSIONS.items()})
    workspace, unsaved, answers = Workspace(OPTIONS), {}, set()
    for _ in range(40):
        name = choose(list(VERSIONS))
        text = choose([*VERSIONS[name], None])
        if choose(["disk", "disk", "editor"]) == "disk":
            save(Path(), name, text)
            workspace.forget(name)
        else:
            unsaved[name] = text and text.encode()
            workspace.edit(name, unsaved[name])
        fresh = Workspace(OPTIONS)
        for path, data in unsaved.items():
            fresh.edit(path, data)
        answer = scan(workspace)
        assert answer == scan(fresh), name
        answers.add(str(answer))
    # A configuration that stayed broken would leave nothing to compare.
    assert len(answers) > 5


def test_unsaved_texts_give_what_they_would_once_saved():
    write(Path(), {"a/s.wsdl": importing("o.xsd"), "a/o.xsd": ORDERS})
    texts = {
        "a/s.wsdl": importing(URL),
        "b/new.xml": importing("gone.xsd"),
        "lib/o.xsd": WITH_CODES,
        "lib/codes.xsd": SHORT,
        "catalog.xml": mapping("lib/o.xsd"),
        "wsap.toml": 'exclude = ["a/o.xsd"]',
    }
    workspace = Workspace(OPTIONS)
    before = scan(workspace)
    for name, text in texts.items():
        workspace.edit(name, text.encode())
    edited = scan(workspace)
    write(Path(), texts)
    assert before != edited == scan(Workspace(OPTIONS))


def test_a_folder_can_be_forgotten_whole():
    write(Path(), {"a/s.wsdl": importing("o.xsd"), "a/o.xsd": ORDERS, "a/other.xsd": LONG})
    workspace = Workspace(OPTIONS)
    before = scan(workspace)
    write(Path(), {"a/s.wsdl": importing("other.xsd"), "a/other.xsd": ORDERS})
    workspace.forget("a")
    assert before != scan(workspace) == scan(Workspace(OPTIONS))


def test_a_thousand_edits_leave_few_versions_in_memory():
    write(Path(), {"s.wsdl": importing("o.xsd"), "o.xsd": WITH_CODES, "codes.xsd": SHORT})
    workspace = Workspace(OPTIONS)
    for number in range(1000):
        workspace.edit("codes.xsd", f"{SHORT}<!-- edit {number} -->".encode())
        with workspace.reader("s.wsdl").borrow("s.wsdl") as contract:
            assert validation.schema_problems(contract)
    gc.collect()
    assert sum(type(found) is Source and b"<!-- edit" in found.data for found in gc.get_objects()) <= 16


def count_calls(monkeypatch, module, name, file_of):
    calls, original = Counter(), getattr(module, name)

    def counted(first, *others):
        calls[Path(file_of(first)).name] += 1
        return original(first, *others)

    monkeypatch.setattr(module, name, counted)
    return calls


def test_copies_are_modelled_and_validated_once_and_each_is_named(monkeypatch):
    for module, codes in zip("abcd", (SHORT, LONG, SHORT, SHORT), strict=True):
        write(Path(module), {"s.wsdl": importing("o.xsd"), "o.xsd": WITH_CODES, "codes.xsd": codes})
    modelled = count_calls(monkeypatch, contents, "read_schema", lambda source: source.path)
    validated = count_calls(monkeypatch, validation, "definition_problems", lambda schema: schema.place.file)
    report = wsap.scan(".", select=["invalid-schema"], jobs=1)
    assert [finding.file for finding in report.findings] == ["a/o.xsd", "c/o.xsd", "d/o.xsd"]
    assert report.contracts[2].files == ("c/s.wsdl", "c/o.xsd", "c/codes.xsd")
    assert (modelled["o.xsd"], modelled["codes.xsd"]) == (1, 2)
    # Once for each version of the file that it builds on.
    assert (validated["o.xsd"], validated["codes.xsd"]) == (2, 2)


def test_a_contract_that_is_kept_keeps_its_paths():
    for module in "ab":
        write(Path(module), {"s.wsdl": importing("o.xsd"), "o.xsd": ORDERS})
    reader = Workspace().reader("a/s.wsdl")
    kept = reader.read("a/s.wsdl")
    with reader.borrow("b/s.wsdl") as borrowed:
        assert [contract.sources[1].path for contract in (kept, borrowed)] == ["a/o.xsd", "b/o.xsd"]


def test_two_copies_in_one_contract_are_two_files():
    write(Path(), {"s.wsdl": importing("a/o.xsd", "b/o.xsd"), "a/o.xsd": ORDERS, "b/o.xsd": ORDERS})
    assert wsap.scan("s.wsdl").contracts[0].files == ("s.wsdl", "a/o.xsd", "b/o.xsd")


def test_finding_the_contracts_models_no_schema(monkeypatch):
    # Only the names that the contract uses tell which files stand in for its imports.
    abstract = definitions(types('<xs:import namespace="urn:orders"/>') + USES_ORDER, "urn:abstract")
    root = definitions(
        '<wsdl:import namespace="urn:abstract" location="http://shop.invalid/?wsdl=1"/>'
        '<wsdl:portType name="P" xmlns:a="urn:abstract"><wsdl:operation name="Do"><wsdl:input message="a:M"/>'
        "</wsdl:operation></wsdl:portType>"
    )
    other = ORDERS.replace("Order", "Offer")
    files = {"root.wsdl": root, "m.wsdl": abstract, "x.xsd": WITH_CODES, "codes.xsd": LONG, "y.xsd": other}
    write(Path(), files)
    modelled = count_calls(monkeypatch, contents, "read_schema", lambda source: source.path)
    assert find_contracts(["."], schemas=True) == ["root.wsdl", "y.xsd"]
    assert not modelled
