"""The real pre-commit, with the real manifest, in a scratch repository."""

import pytest
import yaml

from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, schema, service, types, write
from tests.repositories import Repository
from tests.support import ROOT
from wsap.scanning.changed import RELEVANT_NAME

MANIFEST = (ROOT / ".pre-commit-hooks.yaml").read_text()
COMPONENTS, ITEMS = declarations(SOUND)
IMPORTER = definitions(types('<xs:include schemaLocation="../xsd/types.xsd"/>') + "".join(ITEMS))
TYPES = schema("".join(COMPONENTS))


@pytest.fixture
def project(tmp_path):
    hooks = Repository(tmp_path / "hooks")
    hooks.commit({".pre-commit-hooks.yaml": MANIFEST})
    # The hook runs from this environment, since building one of its own would take a minute.
    hook = {"id": "wsap", "language": "system", "verbose": True, "args": ["--jobs", "1"]}
    config = {"repos": [{"repo": str(hooks.folder), "rev": hooks.head(), "hooks": [hook]}]}
    project = Repository(tmp_path / "project")
    project.commit({".pre-commit-config.yaml": yaml.dump(config)})
    assert project.run("pre-commit", "install").returncode == 0
    return project


@pytest.fixture
def importing(project):
    """A project in which a contract and its schema are committed."""
    project.commit({"api/billing.wsdl": IMPORTER, "xsd/types.xsd": TYPES}, "--no-verify")
    return project


def test_a_sound_contract_passes_and_a_god_object_is_stopped(project):
    sound = project.commit({"billing.wsdl": service(SOUND)})
    assert sound.returncode == 0 and "Scanned 1 contract" in sound.stderr
    stopped = project.commit({"shop.wsdl": service(GOD_OBJECT)})
    assert stopped.returncode == 1 and "warning[god-object]" in stopped.stderr
    assert project.commit({"wsap.toml": 'exclude = ["shop.wsdl"]'}).returncode == 0


def test_an_edit_to_an_import_rescans_each_root_that_uses_it_once(project):
    root = definitions(
        '<wsdl:import namespace="urn:test" location="../shared/abstract.wsdl"/>' + "".join(ITEMS[-2:])
    )
    abstract = definitions(types('<xs:include schemaLocation="types.xsd"/>') + "".join(ITEMS[:-2]))
    files = {"shared/abstract.wsdl": abstract, "shared/types.xsd": schema("".join(COMPONENTS))}
    first = project.commit(
        {**files, "eu/billing.wsdl": root, "us/billing.wsdl": root, "other.wsdl": service(SOUND[:4])}
    )
    assert first.returncode == 0 and "Scanned 3 contracts" in first.stderr

    caught = project.commit(
        {"shared/types.xsd": schema("".join(COMPONENTS[1:])), "shared/abstract.wsdl": abstract + "\n"}
    )
    assert caught.returncode == 1 and "error[unresolved-reference]" in caught.stderr
    assert "Scanned 2 contracts" in caught.stderr

    unreadable = project.commit({"shared/types.xsd": schema("&"), "shared/abstract.wsdl": abstract})
    assert unreadable.returncode == 1 and "types.xsd, line 2: A bare ampersand" in unreadable.stderr


@pytest.mark.parametrize(
    "removal", ["rm xsd/types.xsd", "rm --cached xsd/types.xsd", "mv xsd/types.xsd xsd/new.xsd", "mv xsd lib"]
)
def test_taking_a_schema_away_rescans_its_importer(importing, removal):
    importing.git(*removal.split())
    stopped = importing.commit({})
    assert stopped.returncode == 1 and "error[missing-import]" in stopped.stderr


def test_a_deletion_is_seen_by_commit_all_in_a_second_worktree(importing, tmp_path):
    importing.git("worktree", "add", tmp_path / "second")
    (tmp_path / "second/xsd/types.xsd").unlink()
    stopped = importing.run("git", "-C", tmp_path / "second/api", "commit", "--all", "-m", "change")
    assert stopped.returncode == 1 and "error[missing-import]" in stopped.stderr


def test_a_deletion_is_seen_between_two_revisions(importing):
    importing.git("rm", "xsd/types.xsd")
    importing.commit({}, "--no-verify")
    stopped = importing.run("pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert stopped.returncode == 1 and "error[missing-import]" in stopped.stdout


def test_a_new_commit_of_a_submodule_rescans_the_users_of_its_schemas(project):
    schemas = Repository(project.folder / "xsd")
    schemas.commit({"types.xsd": TYPES})
    project.git("add", "xsd")
    assert project.commit({"api/billing.wsdl": IMPORTER}).returncode == 0
    schemas.commit({"types.xsd": schema("".join(COMPONENTS[1:]))})
    project.git("add", "xsd")
    assert "error[unresolved-reference]" in project.commit({}).stderr


def test_a_contract_may_be_deleted_with_its_schema(importing):
    importing.git("rm", "-r", "api", "xsd")
    assert importing.commit({}).returncode == 0


@pytest.mark.parametrize("untracked", ["xsd/types.xsd", "api/stand-in.xsd"])
def test_an_untracked_schema_serves_no_import(project, untracked):
    write(project.folder, {untracked: TYPES})
    stopped = project.commit({"api/billing.wsdl": IMPORTER})
    assert stopped.returncode == 1 and "error[missing-import]" in stopped.stderr
    assert ("git add" in stopped.stderr) == (untracked == "xsd/types.xsd")
    assert project.commit({"xsd/types.xsd": TYPES}).returncode == 0


def test_a_broken_untracked_contract_stops_no_commit(importing):
    write(importing.folder, {"api/draft.wsdl": IMPORTER.replace("tns:CreateInvoice", "tns:Absent")})
    passed = importing.commit({"xsd/types.xsd": TYPES + "\n"})
    assert passed.returncode == 0 and "Scanned 1 contract:" in passed.stderr


@pytest.mark.parametrize("name", ["-a.wsdl", "Shop.svc.xml", "ignored.wsdl"])
def test_a_contract_is_scanned_whatever_its_name(project, name):
    stopped = project.commit(
        {name: service(GOD_OBJECT), ".gitignore": "ignored.wsdl", "pom.xml": "<project/>"}
    )
    assert stopped.returncode == 1 and "warning[god-object]" in stopped.stderr
    assert "Scanned 1 contract:" in stopped.stderr


def test_the_hook_knows_which_names_the_manifest_passes():
    assert yaml.safe_load(MANIFEST)[0]["files"] == RELEVANT_NAME.pattern


def catalog(uri):
    entry = f'<system systemId="https://example.org/types" uri="{uri}"/>'
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>'


def importer_of(location):
    return IMPORTER.replace("../xsd/types.xsd", location)


BY_CATALOG = {"api/a.wsdl": importer_of("https://example.org/types"), "lib/t.xsd": TYPES}
LAYOUTS = {
    "catalog": BY_CATALOG | {"jax-ws-catalog.xml": catalog("lib/t.xsd")},
    "named catalog": BY_CATALOG
    | {"etc/map.cat": catalog("../lib/t.xsd"), "wsap.toml": "catalogs = ['etc/map.cat']"},
    "class path": {"api/a.wsdl": importer_of("classpath:lib/t.xsd"), "src/main/resources/lib/t.xsd": TYPES},
    "import path": {
        "api/a.wsdl": importer_of("t.xsd"),
        "common/lib/t.xsd": TYPES,
        "api/wsap.toml": "import-paths = ['../common/lib']",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_to_a_schema_rescans_its_user_in_any_layout(project, layout):
    files = LAYOUTS[layout]
    assert project.commit({**files, "other/b.wsdl": service(SOUND[:4])}).returncode == 0
    [schema_file] = [name for name in files if name.endswith(".xsd")]
    stopped = project.commit({schema_file: schema("".join(COMPONENTS[1:]))})
    assert "error[unresolved-reference]" in stopped.stderr and "Scanned 1 contract:" in stopped.stderr


def test_a_changed_or_deleted_catalog_rescans_its_users(project):
    project.commit(LAYOUTS["catalog"], "--no-verify")
    assert "error[missing-import]" in project.commit({"jax-ws-catalog.xml": catalog("absent.xsd")}).stderr
    project.git("rm", "--force", "jax-ws-catalog.xml")
    assert "error[missing-import]" in project.commit({}).stderr


@pytest.mark.parametrize("module", ["", "api/"])
def test_an_import_path_that_the_build_fills_need_not_be_committed(project, module):
    write(
        project.folder, {f"{module}target/xsd/t.xsd": TYPES, f"{module}target/xsd/map.cat": catalog("t.xsd")}
    )
    locations = "import-paths = ['target/xsd']\ncatalogs = ['target/xsd/map.cat']"
    settings = {".gitignore": "target/", f"{module}wsap.toml": locations}
    passed = project.commit({"api/a.wsdl": importer_of("t.xsd"), **settings})
    assert passed.returncode == 0 and "Scanned 1 contract" in passed.stderr


def test_new_settings_rescan_the_contracts_that_they_govern(project):
    settings = {"shop/wsap.toml": "extend = '../standard.toml'", "standard.toml": "ignore = ['god-object']"}
    project.commit({"shop/a.wsdl": service(GOD_OBJECT), "b.wsdl": service(SOUND), **settings}, "--no-verify")
    assert "Scanned 0 contracts" in project.commit({"Cargo.toml": ""}).stderr
    assert "Scanned 1 contract: 1 warning" in project.commit({"standard.toml": ""}).stderr
    project.git("reset", "--hard")
    project.git("rm", "shop/wsap.toml")
    assert "Scanned 1 contract: 1 warning" in project.commit({}).stderr


def test_a_schema_of_any_name_rescans_its_importer(project):
    project.commit({"api/a.wsdl": importer_of("money.inc"), "api/money.inc": TYPES}, "--no-verify")
    assert "Scanned 0 contracts" in project.commit({"api/Client.java": "class Client {}"}).stderr
    assert "error[unresolved-reference]" in project.commit({"api/money.inc": schema("")}).stderr
    project.git("rm", "--force", "api/money.inc")
    assert "error[missing-import]" in project.commit({}).stderr


def test_a_baseline_must_be_committed_and_its_change_rescans_its_contracts(project):
    write(project.folder, {"a.wsdl": service(GOD_OBJECT)})
    project.run("wsap", "scan", ".", "--write-baseline", "accepted.json")
    refused = project.commit({"a.wsdl": service(GOD_OBJECT), "wsap.toml": "baseline = 'accepted.json'"})
    assert refused.returncode == 1 and "accepted.json: The scan depends on this file" in refused.stderr
    baseline = (project.folder / "accepted.json").read_text()
    assert project.commit({"accepted.json": baseline}).returncode == 0
    assert (
        "warning[god-object]"
        in project.commit({"accepted.json": baseline.replace("god-object", "chatty")}).stderr
    )


@pytest.mark.parametrize("name", ["java/names.xjb", "java/names.bindings"])
def test_a_change_to_a_binding_file_rescans_its_contracts(project, name):
    clashing = types('<xs:complexType name="berth"/><xs:complexType name="Berth"/>')
    write(project.folder, {"a.wsdl": definitions(clashing)})
    project.run("wsap", "stubs", "a.wsdl", "--bindings", name)
    settings = f"bindings = ['{name}']\nselect = ['java-name-clash']"
    refused = project.commit({"a.wsdl": definitions(clashing), "wsap.toml": settings})
    assert refused.returncode == 1 and f"{name}: The scan depends on this file" in refused.stderr
    assert project.commit({name: (project.folder / name).read_text()}).returncode == 0

    emptied = project.commit({name: '<bindings xmlns="http://java.sun.com/xml/ns/jaxws"/>'})
    assert emptied.returncode == 1 and "warning[java-name-clash]" in emptied.stderr
    assert "warning[java-name-clash]" in project.run("wsap", "scan", "--changed", name).stdout


@pytest.mark.parametrize("setting", ["ignore = ['god-object']", "exclude = ['a.wsdl']"])
def test_an_untracked_configuration_lets_nothing_pass(project, setting):
    write(project.folder, {"api/wsap.toml": setting})
    refused = project.commit({"api/a.wsdl": service(GOD_OBJECT)})
    assert refused.returncode == 1 and "api/wsap.toml: The scan depends on this file" in refused.stderr


@pytest.fixture
def judging_new_work(project):
    config = yaml.safe_load((project.folder / ".pre-commit-config.yaml").read_text())
    config["repos"][0]["hooks"][0]["args"] += ["--new-since", "HEAD"]
    project.commit(
        {".pre-commit-config.yaml": yaml.dump(config), "shop.wsdl": service(GOD_OBJECT)}, "--no-verify"
    )
    return project


def test_with_new_since_the_hook_stops_only_what_a_commit_adds(judging_new_work):
    project = judging_new_work
    project.git("mv", "shop.wsdl", "store.wsdl")
    moved = project.commit({})
    assert moved.returncode == 0 and "not new" in moved.stderr
    grown = project.commit({"store.wsdl": service(GOD_OBJECT + SOUND)})
    assert grown.returncode == 1 and "grown from 28 to 35" in grown.stderr


def test_with_new_since_a_push_is_judged_by_all_its_commits(judging_new_work, tmp_path):
    project = judging_new_work
    project.git("clone", "--bare", ".", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    project.run("pre-commit", "install", "--hook-type", "pre-push")
    project.git("mv", "shop.wsdl", "store.wsdl")
    project.commit({}, "--no-verify")
    moved = project.run("git", "push", "origin", "main")
    assert moved.returncode == 0 and "not new" in moved.stdout
    project.git("switch", "-c", "work")
    project.commit({"store.wsdl": service(GOD_OBJECT + SOUND)}, "--no-verify")
    project.commit({"notes.txt": "Later."}, "--no-verify")
    project.git("switch", "main")
    grown = project.run("git", "push", "origin", "work")
    assert grown.returncode == 1 and "grown from 28 to 35" in grown.stdout
