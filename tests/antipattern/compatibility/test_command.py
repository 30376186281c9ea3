"""`wsap diff` and `wsap.diff`, on files, folders, URLs and git revisions."""

import json
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from lxml import etree

import wsap
from tests.antipattern.compatibility.pairs import SERVICE, record, schema_of, sequence, summary, wsdl_of
from tests.contracts import definitions, schema, service, write
from tests.support import ROOT, run_wsap
from wsap.compatibility.kinds import kinds

OPTIONAL = sequence('<element name="a" type="string" minOccurs="0"/>')
REQUIRED = sequence('<element name="a" type="string"/>')
GROWN = OPTIONAL.replace("</sequence>", '<element name="b" type="string" minOccurs="0"/></sequence>')
MADE_REQUIRED = [
    ("field-made-required", "request", "breaking"),
    ("field-made-required", "response", "compatible"),
]
ORDERS, BILLS = ["Place(id)", "Cancel(id)", "Ping"], ["Bill(id)", "Refund(id)", "Remind(id)"]


def importing(location):
    imports = schema(f'<xs:import namespace="urn:test" schemaLocation="{location}"/>', "urn:root")
    return definitions(f"<wsdl:types>{imports}</wsdl:types>{SERVICE}")


@pytest.fixture
def pair(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path, {"old.wsdl": wsdl_of(OPTIONAL), "new.wsdl": wsdl_of(REQUIRED), "grown.wsdl": wsdl_of(GROWN)}
    )
    return "old.wsdl", "new.wsdl"


def test_the_text_report(pair):
    result = run_wsap("diff", *pair)
    assert result.returncode == 1
    assert (
        result.stdout
        == """\
breaking[field-made-required]: Ask/a is now required
 --> new.wsdl:5
  |
5 | <element name="a" type="string"/></sequence></complexType>
  |
  = in requests of Ask
  = this request was valid, and is now refused: <Ask xmlns="urn:test"/>
  = help: Keep it optional, and let the service supply a default.

compatible[field-made-required]: Answer/a is now required
  new.wsdl:5; in replies of Ask; regenerated code changes

If this is intended, record why by adding --accept "REASON", and commit the file that it writes.
Compared 1 contract: 1 breaking, 1 compatible.
"""
    )


def test_the_json_report_is_that_of_python(pair):
    report = json.loads(run_wsap("diff", *pair, "--format", "json").stdout)
    assert report == wsap.diff(*pair).to_dict()
    assert report["version"] == 1
    wanted = {
        "kind": "field-made-required",
        "level": "breaking",
        "direction": "request",
        "operations": ["Ask"],
        "file": "new.wsdl",
        "line": 5,
        "witness": '<Ask xmlns="urn:test"/>',
    }
    assert report["changes"][0].items() >= wanted.items()


def test_fail_on(pair):
    statuses = {
        level: [
            wsap.diff("old.wsdl", new, fail_on=level).exit_status
            for new in ("old.wsdl", "grown.wsdl", "new.wsdl")
        ]
        for level in ("risky", "breaking", "never")
    }
    assert statuses == {"risky": [0, 1, 1], "breaking": [0, 0, 1], "never": [0, 0, 0]}


def test_each_format_replaces_its_own_report_and_nothing_else(pair, tmp_path):
    reports = {}
    for name in ("text", "json", "markdown", "sarif", "github", "junit", "text"):
        assert run_wsap("diff", *pair, "--format", name, "--output", "report").returncode == 1
        reports[name] = (tmp_path / "report").read_text()
    assert "## Breaking changes" in reports["markdown"]
    assert "- `Ask/a` is now required (in requests of Ask)." in reports["markdown"]
    assert reports["github"].startswith("::error file=new.wsdl,line=5,")
    assert [result["level"] for result in json.loads(reports["sarif"])["runs"][0]["results"]] == [
        "error",
        "note",
    ]
    assert etree.fromstring(reports["junit"].encode()).get("failures") == "1"
    assert run_wsap("diff", *pair, "--output", "old.wsdl").returncode == 2
    assert (tmp_path / "old.wsdl").read_text() == wsdl_of(OPTIONAL)


def test_a_contracts_text_stays_text_in_release_notes(pair, tmp_path):
    write(
        tmp_path,
        {"new.wsdl": wsdl_of(OPTIONAL.replace("minOccurs", 'fixed="&lt;b>[x](y)&#10;# `z`" minOccurs'))},
    )
    notes = run_wsap("diff", *pair, "--format", "markdown").stdout
    assert r"is now fixed at '\<b\>\[x\](y)\\n\# \`z\`'" in notes


def test_an_accepted_break_passes_and_no_other_does(pair, tmp_path):
    reason = 'Agreed with "Søren"\nand C:\\team'
    assert run_wsap("diff", *pair, "--accept", reason).returncode == 0
    report = wsap.diff(*pair)
    assert (report.exit_status, report.changes[0].accepted) == (0, reason.replace("\n", "\\n"))

    file = tmp_path / "wsap-accepted.toml"
    earlier = b"# Ours\r\n" + file.read_bytes().replace(b"\n", b"\r\n")
    file.write_bytes(earlier)
    write(tmp_path, {"new.wsdl": wsdl_of(REQUIRED.replace("string", "int"))})
    assert [change.kind for change in wsap.diff(*pair).failures] == ["type-changed"]
    run_wsap("diff", *pair, "--accept", "That too")
    assert file.read_bytes().startswith(earlier)
    assert wsap.diff(*pair).exit_status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[accepted]]\nfingerprint = "ab"', "Entry 1 is incomplete"),
        ("<<<<<<< HEAD", "not valid TOML"),
        ('[[accept]]\nreason = "x"', "not a list of accepted changes"),
        ("version = 3", "Upgrade wsap"),
        ('[[accepted]]\nfingerprint = "ab"\nreason = "x"\noperations = ["A"]', "must name its `contract`"),
        ('[[accepted]]\nfingerprint = "ab"\nreason = "x"\ncontract = "a"\nports = 1', "list of names"),
        ('[[accepted]]\nfingerprint = "ab"\nreason = "x"\ncontract = ["a"]', "one path"),
    ],
)
def test_a_damaged_list_of_accepted_changes_is_an_error(pair, tmp_path, text, message):
    write(tmp_path, {"wsap-accepted.toml": text})
    with pytest.raises(wsap.InputError, match=message):
        wsap.diff(*pair)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old.wsdl"], "Name an old and a new contract"),
        (["old.wsdl", "nowhere.wsdl"], "no such file"),
        (["old.wsdl", "page.wsdl"], "HTML"),
        (["--against", "HEAD"], "git repository"),
        (["old.wsdl", "new.wsdl", "--accept", " "], "needs the reason"),
    ],
)
def test_bad_input_is_status_2(pair, tmp_path, arguments, message):
    write(tmp_path, {"page.wsdl": "<html/>"})
    result = run_wsap("diff", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_every_kind_has_a_page_and_is_in_the_manual():
    assert "## What to do" in run_wsap("explain", "field-removed").stdout
    manual = (ROOT / "docs/diff.md").read_text()
    assert [name for name in kinds() if f"`{name}`" not in manual] == []


def test_a_missing_import_is_named_even_when_nothing_changed(pair, tmp_path):
    write(tmp_path, {"old.wsdl": importing("gone.xsd")})
    result = run_wsap("diff", "old.wsdl", "old.wsdl")
    assert "gone.xsd" in result.stdout
    assert "no changes in what could be read, 1 import missing" in result.stdout


def test_two_urls(tmp_path):
    for version, components in (("v1", OPTIONAL), ("v2", REQUIRED)):
        write(tmp_path / version, {"desk.wsdl": importing("desk.xsd"), "desk.xsd": schema_of(components)})
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        report = wsap.diff(
            *(f"http://127.0.0.1:{server.server_port}/{version}/desk.wsdl" for version in ("v1", "v2"))
        )
        server.shutdown()
    assert summary(report.changes) == MADE_REQUIRED
    assert report.changes[0].file.endswith("/v2/desk.xsd")


def elsewhere(contract):
    return contract.replace("example.org/test", "example.org/other")


V1, V2 = service(ORDERS), elsewhere(service(ORDERS, namespace="urn:test:v2"))
FOLDERS = {
    "a moved file": ({"a.wsdl": V1}, {"deep/b.wsdl": V1}, []),
    "swapped files": ({"a.wsdl": V1, "b.wsdl": V2}, {"a.wsdl": V2, "b.wsdl": V1}, []),
    "a new version beside the old": ({"a.wsdl": V1}, {"a.wsdl": V2, "a-v1.wsdl": V1}, []),
    "an old version withdrawn": ({"a.wsdl": V1, "b.wsdl": V2}, {"b.wsdl": V2}, ["operation-removed"] * 3),
    "a new version in its place": (
        {"a.wsdl": V1, "c.wsdl": service(BILLS)},
        {"b.wsdl": V2, "c.wsdl": service(BILLS)},
        ["namespace-changed", "address-changed"],
    ),
    "a split": (
        {"a.wsdl": service(ORDERS + BILLS)},
        {"o.wsdl": service(ORDERS, "O"), "b.wsdl": service([*BILLS, "Ping"], "B")},
        [],
    ),
    "a merge": (
        {"o.wsdl": service(ORDERS, "O"), "b.wsdl": service(BILLS, "B")},
        {"a.wsdl": service(ORDERS + BILLS)},
        [],
    ),
    "a move to another address": (
        {"a.wsdl": service(ORDERS + BILLS[:1])},
        {"a.wsdl": V1, "b.wsdl": elsewhere(service(BILLS, "B"))},
        ["operation-removed"],
    ),
    "an operation that an unchanged contract has too": (
        {"a.wsdl": service(ORDERS + BILLS[:1]), "b.wsdl": service(BILLS, "B")},
        {"a.wsdl": V1, "b.wsdl": service(BILLS, "B")},
        ["operation-removed"],
    ),
    "a move that changes the operation": (
        {"a.wsdl": service(ORDERS + BILLS[:1])},
        {"a.wsdl": V1, "b.wsdl": service(["Bill(id, tax)"], "B")},
        ["required-field-added"],
    ),
    "the only contract deleted": ({"a.wsdl": V1}, {"README": ""}, ["operation-removed"] * 3),
}


@pytest.mark.parametrize(("old", "new", "expected"), FOLDERS.values(), ids=FOLDERS)
def test_folders_are_paired_by_what_they_offer(tmp_path, old, new, expected):
    write(tmp_path / "old", old)
    write(tmp_path / "new", new)
    changes = wsap.diff(tmp_path / "old", tmp_path / "new").changes
    assert [change.kind for change in changes if change.level != "compatible"] == expected


def test_a_shared_type_is_one_change_and_a_bad_file_stops_no_other(tmp_path):
    for side, components, third in (("old", OPTIONAL, V2), ("new", REQUIRED, "<broken")):
        second = elsewhere(importing("t.xsd")).replace('operation name="Ask"', 'operation name="Tell"')
        write(
            tmp_path / side,
            {"a.wsdl": importing("t.xsd"), "b.wsdl": second, "c.wsdl": third, "t.xsd": schema_of(components)},
        )
    report = wsap.diff(tmp_path / "old", tmp_path / "new")
    assert summary(report.changes) == MADE_REQUIRED
    assert report.changes[0].operations == ("Ask", "Tell")
    assert (report.exit_status, [error.path for error in report.errors]) == (
        2,
        [str(tmp_path / "new/c.wsdl")],
    )


def test_a_shared_schema_has_the_meaning_that_each_contract_gives_it(tmp_path):
    """Its type extends one that each contract takes from a file of its own."""
    shared = record('<complexContent><extension base="tns:Base"/></complexContent>')
    for side, second_base in (("old", OPTIONAL), ("new", REQUIRED)):
        files = {"t.xsd": schema_of(shared + f"<!-- {side} -->")}
        for name, base in (("Ask", OPTIONAL), ("Tell", second_base), ("Warn", OPTIONAL)):
            own = schema_of('<include schemaLocation="t.xsd"/>' + base.replace('"T"', '"Base"'))
            files[f"{name}.xsd"] = re.sub('<element name="A(sk|nswer)" [^>]*>', "", own)
            files[f"{name}.wsdl"] = importing(f"{name}.xsd").replace('ion name="Ask"', f'ion name="{name}"')
        write(tmp_path / side, files)
    changes = wsap.diff(tmp_path / "old", tmp_path / "new").changes
    assert (summary(changes), changes[0].operations) == (MADE_REQUIRED, ("Tell",))


def git(*arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout


def commit():
    git("add", "-A")
    git("commit", "-qm", "Contracts")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path,
        {
            "api/desk.wsdl": importing("../types/t.xsd"),
            "types/t.xsd": schema_of(OPTIONAL),
            "other/orders.wsdl": V1,
        },
    )
    git("init", "-q")
    commit()
    return tmp_path


def test_against_reads_imports_from_git_and_touches_nothing(repository, monkeypatch):
    assert wsap.diff(against="HEAD").changes == ()
    write(repository, {"types/t.xsd": schema_of(REQUIRED)})
    status = git("status", "--porcelain", "--ignored")
    assert run_wsap("diff", "--against", "HEAD").returncode == 1
    assert git("status", "--porcelain", "--ignored") == status
    assert wsap.diff("other", against="HEAD").changes == ()
    commit()
    monkeypatch.chdir("api")
    report = wsap.diff("desk.wsdl", against="HEAD~1")
    assert summary(report.changes) == MADE_REQUIRED
    assert report.changes[0].file == "../types/t.xsd"


@pytest.mark.parametrize("paths", [(), ("other",), ("api/moved.wsdl",), ("other/orders.wsdl",)])
def test_against_follows_a_moved_file_from_either_end(repository, paths):
    (repository / "other/orders.wsdl").rename(repository / "api/moved.wsdl")
    report = wsap.diff(*paths, against="HEAD")
    assert (report.changes, len(report.contracts)) == ((), 1 if paths else 2)
    write(repository, {"api/moved.wsdl": service(ORDERS[1:])})
    assert summary(wsap.diff(*paths, against="HEAD").changes) == [("operation-removed", "", "breaking")]


def test_against_sees_a_deleted_contract_or_schema(repository):
    git("rm", "-rq", "other", "types")
    assert [change.kind for change in wsap.diff(against="HEAD").changes] == [
        "unresolved",
        *["operation-removed"] * 3,
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda schema: schema.unlink(),
        lambda schema: schema.write_text(schema.read_text() + "<oops"),
        lambda schema: schema.write_text("<html/>"),
        lambda schema: schema.write_text(schema_of("")),
        lambda schema: schema.write_text(
            schema.read_text().replace('minOccurs="0"', 'minOccurs="0" typ="a"')
        ),
    ],
    ids=["deleted", "malformed", "no schema", "emptied", "invalid"],
)
@pytest.mark.parametrize("paths", [(), ("types/t.xsd",)])
def test_a_damaged_schema_does_not_pass_and_its_repair_does(repository, damage, paths):
    damage(repository / "types/t.xsd")
    assert wsap.diff(*paths, against="HEAD").exit_status == 1
    commit()
    write(repository, {"types/t.xsd": schema_of(OPTIONAL)})
    assert wsap.diff(*paths, against="HEAD").exit_status == 0


@pytest.mark.parametrize("location", ["../types/gone.txt", "https://example.org/gone.xsd"])
def test_an_import_that_now_leads_nowhere_does_not_pass(repository, location):
    git("rm", "-rq", "types")
    write(repository, {"api/desk.wsdl": importing(location)})
    assert summary(wsap.diff(against="HEAD").failures) == [("unresolved", "", "breaking")]


@pytest.mark.parametrize("path", ["types/t.xsd", "types"])
def test_against_takes_a_schema_for_the_contracts_that_import_it(repository, path):
    assert wsap.diff(path, against="HEAD").contracts == ("api/desk.wsdl",)
    write(repository, {"types/t.xsd": schema_of(REQUIRED), "other/orders.wsdl": service(ORDERS[1:])})
    assert summary(wsap.diff(path, against="HEAD").changes) == MADE_REQUIRED


def test_tracked_judges_only_what_would_be_committed(repository):
    git("rm", "-q", "--cached", "other/orders.wsdl")
    assert wsap.diff(against="HEAD").exit_status == 0
    assert wsap.diff(against="HEAD", tracked=True).exit_status == 1
    run_wsap("diff", "--against", "HEAD", "--tracked", "--accept", "Retired")
    assert wsap.diff(against="HEAD", tracked=True).exit_status == 1
    git("add", "wsap-accepted.toml")
    assert wsap.diff(against="HEAD", tracked=True).exit_status == 0


def test_tracked_sees_a_change_to_a_schema_of_any_name(repository):
    write(repository, {"api/desk.wsdl": importing("types"), "api/types": schema_of(OPTIONAL)})
    commit()
    write(repository, {"api/types": schema_of(REQUIRED)})
    assert wsap.diff(against="HEAD", tracked=True).exit_status == 1


def test_the_commit_that_mends_an_unreadable_contract_is_not_stopped(repository):
    write(repository, {"other/orders.wsdl": "<broken"})
    assert wsap.diff(against="HEAD").exit_status == 2
    commit()
    write(repository, {"other/orders.wsdl": V1})
    assert summary(wsap.diff(against="HEAD").changes) == [("unresolved", "", "risky")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nonesuch"], "no revision nonesuch"),
        (["--output=x"], "no revision"),
        (["HEAD", "apy"], "no contract here"),
    ],
)
def test_an_unknown_revision_or_path_is_status_2(repository, arguments, message):
    result = run_wsap("diff", "--against", *arguments)
    assert (result.returncode, message in result.stderr) == (2, True)
