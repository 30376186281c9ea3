"""Which files a folder, or a list of changed paths, stands for."""

import json
import os

import pytest

import wsap
from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, schema, service, types, write
from tests.permissions import run_wsap_unprivileged
from tests.repositories import Repository
from tests.support import run_wsap
from wsap.scanning.discovery import find_contracts

CONTRACT = service(SOUND)
IMPORTER = definitions(types('<xs:include schemaLocation="../xsd/t.xsd"/>') + "".join(declarations(SOUND)[1]))


def found_in(folder):
    return [os.path.relpath(path, folder).replace(os.sep, "/") for path in find_contracts([str(folder)])]


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project")


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("command", ["scan .", "audit . -o ../site", "metrics .", "domain predict ."])
def test_a_subfolder_that_cannot_be_read_is_named(tmp_path, command, in_git):
    folder = tmp_path / "project"
    files = {"open.wsdl": CONTRACT, "api/locked/shut.wsdl": CONTRACT}
    write(folder, files)
    if in_git:
        Repository(folder).commit(files)
    (folder / "api/locked").chmod(0)
    result = run_wsap_unprivileged(*command.split(), cwd=folder)
    (folder / "api/locked").chmod(0o700)
    assert result.returncode == 2 and "api/locked: This folder cannot be read" in result.stderr
    assert result.stdout and "shut.wsdl" not in result.stderr


@pytest.mark.parametrize("setting", [{".gitignore": "locked/"}, {"wsap.toml": "exclude = ['locked/']"}])
def test_a_subfolder_that_is_left_out_need_not_be_readable(repository, setting):
    write(repository.folder, {"open.wsdl": CONTRACT, "locked/shut.wsdl": CONTRACT, **setting})
    (repository.folder / "locked").chmod(0)
    result = run_wsap_unprivileged("scan", ".", cwd=repository.folder)
    (repository.folder / "locked").chmod(0o700)
    assert result.returncode == 0


def test_a_contract_that_cannot_be_opened_may_use_the_changed_file(tmp_path):
    write(tmp_path, {"api/a.wsdl": IMPORTER, "xsd/t.xsd": schema("")}).chmod(0)
    result = run_wsap_unprivileged("scan", "--changed", "xsd/t.xsd", cwd=tmp_path)
    assert result.returncode == 2 and "api/a.wsdl: The file cannot be read" in result.stderr


def test_an_empty_folder_is_not_called_a_contract(tmp_path):
    result = run_wsap("scan", tmp_path)
    assert result.returncode == 2 and "no WSDL file in this folder" in result.stderr
    assert result.stdout == "Scanned 0 contracts: 1 folder could not be used.\n"


@pytest.mark.parametrize("ignores", ["build/**\n!build/k.wsdl", "*\n!*/\n!k.wsdl"])
def test_a_negated_pattern_keeps_its_contract(repository, ignores):
    write(repository.folder, {".gitignore": ignores, "build/k.wsdl": CONTRACT, "build/made.wsdl": CONTRACT})
    assert found_in(repository.folder) == ["build/k.wsdl"]
    assert found_in(repository.folder / "build") == ["k.wsdl"]


def test_what_git_tracks_is_taken_even_if_ignored_or_hidden(repository):
    tracked = ["a.wsdl", ".well-known/b.wsdl", "vendor/c.wsdl", "gone.wsdl"]
    repository.commit({".gitignore": "a.wsdl\nvendor/", **dict.fromkeys(tracked, CONTRACT)})
    (repository.folder / "gone.wsdl").unlink()
    untracked = ["new.wsdl", "private.wsdl", "vendor/d.wsdl", ".cache/e.wsdl"]
    write(repository.folder, {".git/info/exclude": "private.*", **dict.fromkeys(untracked, CONTRACT)})
    assert found_in(repository.folder) == ["a.wsdl", "new.wsdl", ".well-known/b.wsdl", "vendor/c.wsdl"]


def test_each_nested_repository_is_asked_for_its_own_files(repository, tmp_path):
    for name in ("submodule", "clone"):
        inner = Repository(repository.folder / name)
        inner.commit({"a.wsdl": CONTRACT, ".gitignore": "*.wsdl"})
        write(inner.folder, {"made.wsdl": CONTRACT})
    repository.git("add", "submodule")
    assert found_in(tmp_path) == ["project/clone/a.wsdl", "project/submodule/a.wsdl"]


def test_without_git_nothing_is_skipped(repository, monkeypatch):
    write(repository.folder, {".gitignore": "a.wsdl", "a.wsdl": CONTRACT})
    monkeypatch.setenv("PATH", "")
    assert found_in(repository.folder) == ["a.wsdl"]


def test_listing_a_repository_runs_no_program_that_it_names(repository):
    repository.commit({"a.wsdl": CONTRACT})
    repository.git("config", "core.fsmonitor", "touch ran; false")
    assert found_in(repository.folder) == ["a.wsdl"]
    assert not (repository.folder / "ran").exists()


def test_an_xml_file_is_taken_if_its_root_is_a_wsdl(tmp_path):
    contracts = {
        "Booking.svc.xml": CONTRACT,
        "blank-line.xml": f'\n<?xml version="1.0"?>{CONTRACT}',
        "cut-short.XML": CONTRACT[:400],
        "licensed.xml": f"<!-- {'licence ' * 5000} -->{CONTRACT}",
        "utf-16.xml": CONTRACT.encode("utf-16"),
        "utf-32.xml": f'<?xml version="1.0" encoding="UTF-32"?>{CONTRACT}'.encode("utf-32"),
        "version-2.xml": '<description xmlns="http://www.w3.org/ns/wsdl"/>',
    }
    others = {
        "schema.xml": schema(""),
        "process.xml": '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"/>',
        "wrapped.xml": f"<export>{CONTRACT}</export>",
        "empty.xml": "",
        "binary.xml": bytes(range(256)),
    }
    write(tmp_path, contracts | others)
    assert found_in(tmp_path) == list(contracts)


@pytest.mark.parametrize(
    ("changed", "scanned", "status"),
    [
        ("api", ["api/a.wsdl"], 0),
        ("xsd", ["api/a.wsdl"], 0),
        ("Shop.svc.xml", ["Shop.svc.xml"], 1),
        ("deleted.wsdl", [], 0),
        ("README.md", [], 0),
        ("api/a.wdsl", ["api/a.wdsl"], 2),
        ("xsd/mistyped.xsd", ["xsd/mistyped.xsd"], 2),
    ],
)
def test_changed_paths_of_every_kind(repository, changed, scanned, status):
    files = {"api/a.wsdl": IMPORTER, "xsd/t.xsd": schema("".join(declarations(SOUND)[0])), "README.md": ""}
    repository.commit({**files, "Shop.svc.xml": service(GOD_OBJECT), "deleted.wsdl": CONTRACT})
    repository.git("rm", "deleted.wsdl")
    repository.commit({})
    result = run_wsap("scan", "--changed", changed, "--format", "json", cwd=repository.folder)
    assert [contract["path"] for contract in json.loads(result.stdout)["contracts"]] == scanned
    assert result.returncode == status


def test_outside_git_a_deleted_schema_still_finds_its_importer(tmp_path):
    write(tmp_path, {"api/a.wsdl": IMPORTER})
    assert run_wsap("scan", "--changed", "xsd/t.xsd", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize("ignores", ["build/made.*\n!", "build/**\n!build/k.wsdl", "*\n!*/\n!k.wsdl"])
def test_outside_a_repository_gitignore_still_holds(tmp_path, ignores):
    write(tmp_path, {".gitignore": ignores, "build/k.wsdl": CONTRACT, "build/made.wsdl": CONTRACT})
    assert [contract.path.rpartition("/")[2] for contract in wsap.scan(tmp_path).contracts] == ["k.wsdl"]


@pytest.mark.parametrize("patterns", [{".gitignore": "[[]1].tmp"}, {"wsap.toml": 'exclude = ["[[]1].tmp"]'}])
def test_a_bracket_in_a_pattern_prints_no_warning(tmp_path, patterns):
    write(tmp_path, {"a.wsdl": service(SOUND), **patterns})
    assert run_wsap("scan", ".", cwd=tmp_path).stderr == ""
