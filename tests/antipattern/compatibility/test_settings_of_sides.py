"""Each side has its own configuration, and `--against` owns up to what git does not hold."""

import pytest

import wsap
from tests.antipattern.compatibility.gates import OPTIONAL, PROJECT, REQUIRED, importing, orders
from tests.contracts import write
from tests.repositories import Repository


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Repository(tmp_path / "project")
    monkeypatch.chdir(project.folder)
    return project


def catalog(uri):
    entry = f'<system systemId="https://example.org/t.xsd" uri="{uri}"/>'
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>'


def breaks(report):
    assert report.errors == ()
    return {change.kind for change in report.failures}


TWO_VERSIONS = {
    "api/desk.wsdl": importing("https://example.org/t.xsd"),
    "lib/v1/t.xsd": OPTIONAL,
    "lib/v2/t.xsd": REQUIRED,
    "etc/v1.map": catalog("../lib/v1/t.xsd"),
    "etc/v2.map": catalog("../lib/v2/t.xsd"),
}
V1, V2 = "import-paths = ['lib/v1']", "import-paths = ['lib/v2']"
NARROWINGS = {
    "import path": ({"wsap.toml": V1}, {"wsap.toml": V2}),
    "catalog": ({"wsap.toml": "catalogs = ['etc/v1.map']"}, {"wsap.toml": "catalogs = ['etc/v2.map']"}),
    "extended file": ({"wsap.toml": "extend = 'base'", "base": V1}, {"base": V2}),
    "pyproject": ({"pyproject.toml": f"[tool.wsap]\n{V1}"}, {"wsap.toml": V2}),
    "nearer file": ({"wsap.toml": V1}, {"api/wsap.toml": "import-paths = ['../lib/v2']"}),
    "plug-in that is gone": ({"wsap.toml": f"{V1}\nplugins = ['gone']"}, {"wsap.toml": V2}),
    "first configuration": ({}, {"wsap.toml": V1, "lib/v1/t.xsd": REQUIRED}),
    "mended configuration": ({"wsap.toml": "<<<<"}, {"wsap.toml": V1, "lib/v1/t.xsd": REQUIRED}),
}


@pytest.mark.parametrize(("before", "edit"), NARROWINGS.values(), ids=NARROWINGS)
def test_each_side_is_read_with_its_own_configuration(project, tmp_path, before, edit):
    project.commit(TWO_VERSIONS | before)
    write(tmp_path / "old", TWO_VERSIONS | before)
    write(project.folder, edit)
    project.git("add", ".")
    reports = [
        wsap.diff(against="HEAD"),
        wsap.diff(against="HEAD", tracked=True),
        wsap.diff("../old", "."),
        wsap.diff("../old/api/desk.wsdl", "api/desk.wsdl"),
    ]
    assert [breaks(report) for report in reports] == [{"field-made-required"}] * 4


def test_a_named_configuration_is_read_as_it_was_too(project):
    project.commit(TWO_VERSIONS | {"ci.toml": V1})
    write(project.folder, {"ci.toml": V2, "own.toml": V1})
    assert breaks(wsap.diff(against="HEAD", config="ci.toml")) == {"field-made-required"}
    assert wsap.diff(against="HEAD", config="own.toml").complete


def test_a_lone_copy_of_a_contract_shares_todays_import_paths(project, tmp_path):
    write(project.folder, TWO_VERSIONS | {"wsap.toml": V1})
    write(tmp_path, {"released.wsdl": TWO_VERSIONS["api/desk.wsdl"]})
    assert wsap.diff("../released.wsdl", "api/desk.wsdl").complete


def test_to_exclude_a_contract_is_not_to_remove_it(project, tmp_path):
    before = PROJECT | {"wsap.toml": "exclude = ['draft.wsdl']", "draft.wsdl": orders("Draft(id)")}
    project.commit(before)
    write(tmp_path / "old", before)
    project.git("rm", "draft.wsdl")
    write(project.folder, {"wsap.toml": "exclude = ['shop/']"})
    assert wsap.diff(against="HEAD").changes == wsap.diff("../old", ".").changes == ()


def test_an_untracked_configuration_lets_no_commit_pass(project):
    project.commit(PROJECT)
    write(project.folder, {"shop/orders.wsdl": orders("Ping"), "wsap.toml": "exclude = ['shop/']"})
    assert breaks(wsap.diff(against="HEAD", tracked=True)) == {"operation-removed"}


@pytest.mark.parametrize("path", ["xsd", "xsd/t.xsd"])
def test_a_folder_stands_for_its_contracts_and_for_the_importers_of_its_schemas(project, path):
    project.commit(PROJECT | {"xsd/own.wsdl": orders("Bill(id)")})
    write(project.folder, {"xsd/t.xsd": REQUIRED, "shop/orders.wsdl": orders("Ping")})
    assert breaks(wsap.diff(path, against="HEAD")) == {"field-made-required"}


@pytest.mark.parametrize(
    ("committed", "on_disk", "missing"),
    [
        ({}, {}, "../xsd/t.xsd"),
        ({".gitignore": "xsd/"}, {"xsd/t.xsd": REQUIRED}, "../xsd/t.xsd"),
        ({"xsd/t.xsd": "<broken"}, {}, "../xsd/t.xsd"),
        ({"xsd/t.xsd": OPTIONAL, "bad.wsdl": "<broken"}, {}, "bad.wsdl"),
    ],
    ids=["absent", "ignored", "malformed schema", "malformed contract"],
)
def test_an_unchanged_contract_that_cannot_be_read_whole_is_not_complete(
    project, committed, on_disk, missing
):
    project.commit({"api/desk.wsdl": PROJECT["api/desk.wsdl"], **committed})
    write(project.folder, {"README": "", **on_disk})
    report = wsap.diff(against="HEAD")
    assert (report.changes, report.complete, report.missing_imports) == ((), False, (missing,))


@pytest.mark.parametrize("new", [None, "", "text"])
def test_the_hook_sees_the_loss_of_a_schema_of_any_name(project, new):
    project.commit({"api/desk.wsdl": importing("types"), "api/types": OPTIONAL})
    if new is None:
        project.git("rm", "api/types")
    else:
        write(project.folder, {"api/types": new})
    assert breaks(wsap.diff(against="HEAD", tracked=True)) == {"unresolved"}


@pytest.mark.parametrize("tracked", [False, True])
def test_a_schema_that_the_build_fetches_serves_both_sides_and_is_owned_up_to(project, tracked):
    contract = importing("t.xsd")
    project.commit(
        {"api/desk.wsdl": contract, ".gitignore": "target", "wsap.toml": "import-paths = ['target']"}
    )
    invalid = OPTIONAL.replace("minOccurs", 'typ="a" minOccurs')
    write(project.folder, {"target/t.xsd": invalid, "api/desk.wsdl": contract + "\n"})
    report = wsap.diff(against="HEAD", tracked=tracked)
    assert (report.changes, report.missing_imports) == ((), ("target/t.xsd",))


def test_a_contract_that_git_ignores_cannot_be_compared(project):
    project.commit({".gitignore": "build"})
    write(project.folder, {"build/orders.wsdl": orders()})
    with pytest.raises(wsap.InputError, match="git ignores this"):
        wsap.diff("build", against="HEAD")


def test_a_repository_may_be_named_through_a_link(project, tmp_path):
    project.commit(PROJECT)
    (tmp_path / "link").symlink_to(project.folder)
    write(project.folder, {"shop/orders.wsdl": orders("Ping")})
    report = wsap.diff(tmp_path / "link/shop", against="HEAD")
    assert (breaks(report), report.contracts) == ({"operation-removed"}, ("shop/orders.wsdl",))


@pytest.mark.parametrize("name", ["build/orders.wsdl", ".api/orders.wsdl"])
def test_an_export_keeps_the_tracked_contracts_that_are_ignored_or_hidden(project, tmp_path, name):
    before = {".gitignore": "build", name: orders()}
    project.commit(before)
    write(tmp_path / "export", before)
    assert wsap.diff("../export", ".").changes == wsap.diff(".", "../export").changes == ()
    write(project.folder, {name: orders("Ping")})
    assert breaks(wsap.diff("../export", ".")) == {"operation-removed"}
