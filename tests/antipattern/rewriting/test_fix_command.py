"""What `--fix` and `--diff` change, and what they leave alone."""

import json
import shutil
import subprocess
import sys
from base64 import b64decode
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

import wsap
from tests.orders import MONEY, WSDL11, changed
from tests.support import run_wsap
from wsap.rewriting.fixes import run as fixing
from wsap_rules.correctness import wsi_transport
from wsap_rules.editing import setting_attribute
from wsap_rules.edits import Edit

MISSPELT = changed(WSDL11, "soap/http", "soap/htpp")
SPARE_NAMESPACE = ('<soap:body use="literal"/>', '<soap:body use="literal" namespace="urn:orders"/>')
SOUND_SCHEMA = changed(MONEY, "/>", '/>\n  <xs:element name="Rate" type="xs:int"/>')
BROKEN_SCHEMA = changed(SOUND_SCHEMA, "xs:int", "int")


def importing(location, name="Orders"):
    schema = f'<xs:schema><xs:import namespace="urn:money" schemaLocation="{location}"/></xs:schema>'
    return changed(WSDL11, "</wsdl:types>", f"{schema}</wsdl:types>", "OrderService", name)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def scan(folder, *arguments, **options):
    return run_wsap("scan", "--select", "correctness", *arguments, cwd=folder, **options)


def test_fix_mends_the_file_and_reports_what_remains(tmp_path):
    path = tmp_path / "orders.wsdl"
    write(tmp_path, {path.name: changed(MISSPELT, "OrderService", "Order Service")})
    path.chmod(0o640)
    assert "1 fixable with --fix" in scan(tmp_path, ".").stdout
    result = scan(tmp_path, ".", "--fix")
    assert (result.returncode, result.stderr) == (1, "Fixed 1 fault in orders.wsdl.\n")
    assert "not a valid name" in result.stdout and "transport" not in result.stdout
    assert path.read_text() == changed(WSDL11, "OrderService", "Order Service")
    assert path.stat().st_mode & 0o777 == 0o640
    written = path.stat()
    assert scan(tmp_path, ".", "--fix").stderr == ""
    assert path.stat().st_ino == written.st_ino


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("name", ["orders.wsdl", "my contracts/größe.wsdl"])
def test_diff_writes_nothing_and_git_applies_its_patch(name, tmp_path):
    def saved(text):
        return (
            text.replace("\n", "\r\n")
            .rstrip()
            .replace("UTF-8", "ISO-8859-1")
            .replace("shop", "shöp")
            .encode("latin-1")
        )

    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    broken = saved(changed(MISSPELT, 'binding="tns:', 'binding="'))
    path.write_bytes(broken)
    with (tmp_path / "fix.patch").open("wb") as patch:
        command = [sys.executable, "-m", "wsap", "scan", str(path), "--diff"]
        assert subprocess.run(command, cwd=tmp_path, stdout=patch, check=False).returncode == 1
    assert path.read_bytes() == broken
    subprocess.run(["git", "apply", "--whitespace=nowarn", "fix.patch"], cwd=tmp_path, check=True)
    assert path.read_bytes() == saved(WSDL11)


def test_sarif_carries_the_fix(tmp_path):
    write(tmp_path, {"orders.wsdl": MISSPELT})
    (result,) = json.loads(scan(tmp_path, ".", "--format", "sarif").stdout)["runs"][0]["results"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    start = replacement["deletedRegion"]["byteOffset"]
    end = start + replacement["deletedRegion"]["byteLength"]
    assert (
        MISSPELT[:start] + b64decode(replacement["insertedContent"]["binary"]).decode() + MISSPELT[end:]
        == WSDL11
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_shared_schema_is_fixed_once(jobs, tmp_path):
    files = {
        "a/a.wsdl": importing("../money.xsd", "A"),
        "b.wsdl": importing("link.xsd", "B"),
        "c.wsdl": MISSPELT,
    }
    write(tmp_path, {**files, "money.xsd": BROKEN_SCHEMA})
    (tmp_path / "link.xsd").symlink_to("money.xsd")
    report = wsap.scan(tmp_path, select=["correctness"], fix=True, jobs=jobs)
    assert [file.violations for file in report.fixed_files] == [1, 1]
    assert (tmp_path / "money.xsd").read_text() == SOUND_SCHEMA
    assert (tmp_path / "link.xsd").is_symlink()
    assert report.findings == []


@pytest.mark.parametrize(
    ("location", "reason"),
    [
        ("../money.xsd", "outside the project"),
        ("link.xsd", "outside the project"),
        ("vendor/money.xsd", "excluded"),
        ("locked.xsd", "read-only"),
    ],
)
def test_a_file_that_is_not_the_teams_to_change_is_left_alone(location, reason, tmp_path):
    project = tmp_path / "project"
    write(project, {"a.wsdl": importing(location), "wsap.toml": 'exclude = ["vendor"]'})
    write(project, dict.fromkeys(("../money.xsd", "vendor/money.xsd", "locked.xsd"), BROKEN_SCHEMA))
    (project / "link.xsd").symlink_to("../money.xsd")
    (project / "locked.xsd").chmod(0o444)
    result = scan(project, "a.wsdl", "--fix")
    assert result.returncode == 1
    assert f"was left alone, because it is {reason}" in result.stderr
    assert "fixable" not in result.stdout
    assert (project / location).read_text() == BROKEN_SCHEMA


def test_the_project_is_the_whole_repository_but_not_a_submodule(tmp_path):
    files = {"wsdl/a.wsdl": importing("../xsd/money.xsd"), "wsdl/b.wsdl": importing("../module/money.xsd")}
    write(tmp_path, {**files, "xsd/money.xsd": BROKEN_SCHEMA, "module/money.xsd": BROKEN_SCHEMA})
    for repository in (tmp_path, tmp_path / "module"):
        subprocess.run(["git", "init", "-q", repository], check=True)
    wsap.scan(tmp_path / "wsdl", fix=True)
    assert (tmp_path / "xsd/money.xsd").read_text() == SOUND_SCHEMA
    assert (tmp_path / "module/money.xsd").read_text() == BROKEN_SCHEMA


def test_silenced_accepted_and_unselected_findings_are_left_alone(tmp_path):
    path = tmp_path / "orders.wsdl"
    silenced = changed(MISSPELT, "<wsdl:binding", "<!-- wsap: ignore[R2702] --><wsdl:binding")
    path.write_text(changed(silenced, *SPARE_NAMESPACE))
    wsap.scan(path, fix=True)
    assert path.read_text() == silenced

    path.write_text(MISSPELT)
    scan(tmp_path, ".", "--write-baseline", "accepted.json")
    for options in ({"baseline": tmp_path / "accepted.json"}, {"select": ["R2716"]}, {"ignore": ["R2702"]}):
        path.write_text(changed(MISSPELT, *SPARE_NAMESPACE))
        wsap.scan(path, fix=True, **options)
        assert path.read_text() == MISSPELT


def test_a_file_that_changes_meanwhile_is_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "orders.wsdl"
    path.write_text(MISSPELT)
    search = fixing.search

    def search_while_the_user_saves(store, group):
        outcome = search(store, group)
        path.write_text(MISSPELT + "<!-- new -->")
        return outcome

    monkeypatch.setattr(fixing, "search", search_while_the_user_saves)
    report = wsap.scan(path, fix=True)
    assert report.fixed_files == ()
    assert report.refused_fixes == (
        f"{path} was left alone, because {path} changed while it was being checked.",
    )
    assert path.read_text() == MISSPELT + "<!-- new -->"


def replacing(old, new):
    start = MISSPELT.index(old)
    return (Edit(start, start + len(old), new),)


@pytest.mark.parametrize(
    "harm",
    [
        replacing("</wsdl:types>", ""),
        replacing('"xs:int"', '"xs:short"'),
        replacing("urn:orders/CancelOrder", "urn:other"),
        replacing(
            '<xs:element name="quantity"',
            '<xs:element name="note" minOccurs="0"/><xs:element name="quantity"',
        ),
        replacing('name="Orders"', 'name="Orders" spare=""'),
        None,
    ],
    ids=["not well-formed", "narrower", "another action", "wider", "a new warning", "no effect"],
)
def test_an_unsafe_fix_is_refused_and_the_others_are_made(harm, tmp_path, monkeypatch):
    def faulty_fix(place, name, value):
        return (
            setting_attribute(place, name, value) + harm
            if harm
            else setting_attribute(place, name, f" {value}")
        )

    monkeypatch.setattr(wsi_transport, "setting_attribute", faulty_fix)
    path = tmp_path / "orders.wsdl"
    path.write_text(changed(MISSPELT, 'binding="tns:', 'binding="'))
    report = wsap.scan(path, select=["R2702", "unresolved-reference"], fix=True)
    assert path.read_text() == MISSPELT
    assert report.exit_status == 1


def test_a_refusal_says_why(tmp_path):
    circular = '<xs:simpleType name="Code"><xs:restriction base="Code"/></xs:simpleType></xs:schema>'
    write(tmp_path, {"orders.wsdl": changed(WSDL11, "</xs:schema>", circular)})
    assert scan(tmp_path, ".", "--fix").stderr == (
        "orders.wsdl:16: unresolved-reference was not fixed, because the result would get a new error from "
        "invalid-schema.\n"
    )


def test_standard_input_is_refused(tmp_path):
    result = scan(tmp_path, "-", "--fix", input=MISSPELT)
    assert result.returncode == 2
    assert "not on standard input" in result.stderr


def test_a_download_is_left_alone(tmp_path):
    write(tmp_path, {"money.xsd": BROKEN_SCHEMA})
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/money.xsd"
        write(tmp_path, {"a/a.wsdl": changed(importing(address), "soap/http", "soap/htpp")})
        result = scan(tmp_path, "a", "--fix", "--fetch")
        server.shutdown()
    assert f"{address} was left alone, because it is a download." in result.stderr
    assert (tmp_path / "a/a.wsdl").read_text() == importing(address)


def test_the_hook_mends_what_is_staged(tmp_path):
    write(tmp_path, {"orders.wsdl": MISSPELT})
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True)
    assert scan(tmp_path, "--pre-commit", "--fix", "orders.wsdl").returncode == 0
    assert (tmp_path / "orders.wsdl").read_text() == WSDL11
