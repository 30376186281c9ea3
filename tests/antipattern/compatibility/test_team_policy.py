"""`[diff] fail-on` and `[diff.levels]`, and the recipes of the manual."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import zeep
from lxml import etree

import wsap
from tests.antipattern.compatibility.gates import OPTIONAL, REQUIRED, importing, orders
from tests.antipattern.compatibility.pairs import sequence, summary, wsdl_of
from tests.antipattern.compatibility.test_services import DOCUMENT, FAULTY, edited
from tests.contracts import write
from tests.repositories import Repository
from tests.support import ROOT, run_wsap

B, R, C = "breaking", "risky", "compatible"
A, NEW = '<element name="a" type="int"/>', '<element name="b" type="int" minOccurs="0"/>'
DESK, GROWN = wsdl_of(sequence(A)), wsdl_of(sequence(A + NEW))
STRICT = '[diff.levels]\noptional-field-added = { response = "breaking" }\n'
LENIENT_LEGACY = '[[overrides]]\npaths = ["legacy/"]\ndiff = { fail-on = "never" }\n'
XSI = "http://www.w3.org/2001/XMLSchema-instance"
MANUAL = (ROOT / "docs/diff.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def compared(folder, config, old=DESK, new=GROWN, **options):
    write(folder, {"wsap.toml": config, "old.wsdl": old, "new.wsdl": new})
    return wsap.diff("old.wsdl", "new.wsdl", **options)


def example(heading, language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL.partition(f"# {heading}\n")[2], re.DOTALL)[1]


def test_a_level_for_one_direction_leaves_the_other(tmp_path):
    report = compared(tmp_path, STRICT)
    assert summary(report.changes) == [
        ("optional-field-added", "request", C),
        ("optional-field-added", "response", B),
    ]
    assert "<b>" in report.failures[0].witness


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ('"compatible"', [C]),
        ('{ response = "breaking" }', [B]),
        ('{ fault = "ignore", response = "breaking" }', []),
        ('{ request = "ignore" }', [R]),
    ],
)
def test_a_fault_is_a_reply_unless_it_is_named(tmp_path, levels, expected):
    report = compared(tmp_path, f"[diff.levels]\nfault-added = {levels}", DOCUMENT, FAULTY)
    assert ([change.level for change in report.changes], report.ignored) == (expected, 1 - len(expected))


NO_BODY = DESK.replace('<wsdl:output><soap:body use="literal"/>', "<wsdl:output>")


@pytest.mark.parametrize(
    ("config", "new", "fails"),
    [
        ("", NO_BODY, True),
        ('select = ["design"]', NO_BODY, True),
        ('ignore = ["all"]', NO_BODY, True),
        ('ignore = ["invalid-binding"]', NO_BODY, False),
        ('[severity]\ninvalid-binding = "warning"', NO_BODY, False),
        ('[[overrides]]\npaths = ["other/"]\nignore = ["invalid-binding"]', NO_BODY, True),
        (
            "",
            NO_BODY.replace("<wsdl:binding", "<!-- wsap: ignore[invalid-binding] -->\n<wsdl:binding"),
            False,
        ),
        ('ignore = ["invalid-schema"]', wsdl_of(sequence(A + '<element type="int"/>')), True),
    ],
    ids=["default", "selection", "no rule", "ignore", "severity", "other path", "comment", "schema"],
)
def test_an_error_that_the_team_waives_is_not_added(tmp_path, config, new, fails):
    assert summary(compared(tmp_path, config, new=new).changes) == [("error-added", "", B)] * fails


def test_the_flag_wins_over_the_configuration_and_a_scans_threshold_is_another(tmp_path):
    assert compared(tmp_path, 'fail-on = "info"').exit_status == 0
    assert compared(tmp_path, '[diff]\nfail-on = "risky"').exit_status == 1
    assert run_wsap("diff", "old.wsdl", "new.wsdl", "--fail-on", "breaking").returncode == 0
    junit = run_wsap("diff", "old.wsdl", "new.wsdl", "--fail-on", "compatible", "--format", "junit").stdout
    assert etree.fromstring(junit.encode()).get("failures") == "2"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('levels.adress-changed = "ignore"', "Did you mean 'address-changed'"),
        ('levels.address-changed = "fine"', "address-changed cannot be 'fine'"),
        ('levels.field-removed = { both = "risky" }', "no key 'both' in field-removed"),
        ("levels = 1", "must be a table"),
        ('fail-on = "warning"', "fail-on in diff cannot be 'warning'"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(tmp_path, setting, message):
    with pytest.raises(wsap.InputError, match=message) as raised:
        compared(tmp_path, f"[diff]\n{setting}")
    assert raised.value.line == 2


def test_a_shared_schema_has_each_contracts_own_level(tmp_path):
    for side, schema in (("old", OPTIONAL), ("new", REQUIRED)):
        legacy = importing("../t.xsd").replace("/desk", "/legacy")
        write(
            tmp_path / side, {"t.xsd": schema, "api/a.wsdl": importing("../t.xsd"), "legacy/b.wsdl": legacy}
        )
    override = '[[overrides]]\npaths = ["legacy/"]\ndiff.levels.field-made-required.request = "risky"'
    write(tmp_path, {"new/wsap.toml": override})
    requests = [change for change in wsap.diff("old", "new").changes if change.direction == "request"]
    assert [(change.level, change.contracts) for change in requests] == [
        (B, ("new/api/a.wsdl",)),
        (R, ("new/legacy/b.wsdl",)),
    ]


FEWER = orders("Place(id)", "Cancel(id)")
COMMITS = {
    "a break in legacy": ({"wsap.toml": LENIENT_LEGACY, "legacy/a.wsdl": orders()}, {"legacy/a.wsdl": FEWER}, 0),
    "a deletion there": ({"wsap.toml": LENIENT_LEGACY, "legacy/a.wsdl": orders()}, {"legacy/a.wsdl": None}, 0),
    "a move to it": (
        {"wsap.toml": LENIENT_LEGACY, "api/a.wsdl": orders()},
        {"api/a.wsdl": None, "legacy/a.wsdl": FEWER},
        1,
    ),
    "a move from it": (
        {"wsap.toml": LENIENT_LEGACY, "legacy/a.wsdl": orders()},
        {"legacy/a.wsdl": None, "api/a.wsdl": FEWER},
        1,
    ),
    "a lenient folder renamed": (
        {"wsap.toml": LENIENT_LEGACY, "legacy/a.wsdl": orders()},
        {"legacy/a.wsdl": None, "retired/a.wsdl": FEWER, "wsap.toml": LENIENT_LEGACY.replace("legacy", "retired")},
        0,
    ),
    "a contract deleted with its configuration": (
        {"wsap.toml": 'diff.fail-on = "never"', "a/wsap.toml": 'diff.fail-on = "breaking"', "a/a.wsdl": DESK},
        {"a/wsap.toml": None, "a/a.wsdl": None},
        1,
    ),
    "a configuration deleted": ({"wsap.toml": STRICT, "a.wsdl": DESK}, {"wsap.toml": None, "a.wsdl": GROWN}, 1),
    "a nearer configuration": (
        {"wsap.toml": STRICT, "a/a.wsdl": DESK},
        {"a/wsap.toml": 'ignore = ["wsi"]', "a/a.wsdl": GROWN},
        1,
    ),
    "a level tightened": ({"a.wsdl": DESK}, {"wsap.toml": STRICT, "a.wsdl": GROWN}, 1),
    "a level loosened on purpose": (
        {"wsap.toml": STRICT, "a.wsdl": DESK},
        {"wsap.toml": STRICT.replace(B, R), "a.wsdl": GROWN},
        0,
    ),
    "an old configuration that is unusable": (
        {"wsap.toml": STRICT.replace("optional", "spare"), "a.wsdl": DESK},
        {"wsap.toml": "", "a.wsdl": GROWN},
        0,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("before", "edits", "status"), COMMITS.values(), ids=COMMITS)
def test_only_a_stated_setting_lets_a_commit_pass(tmp_path, monkeypatch, before, edits, status):
    after = {name: text for name, text in (before | edits).items() if text is not None}
    write(tmp_path / "old", before)
    write(tmp_path / "new", after)
    assert wsap.diff("old", "new").exit_status == status

    repository = Repository(tmp_path / "project")
    repository.commit(before)
    repository.git("rm", "-r", ".")
    write(repository.folder, after)
    repository.git("add", "-A")
    monkeypatch.chdir(repository.folder)
    assert [wsap.diff(against="HEAD", tracked=tracked).exit_status for tracked in (False, True)] == [
        status
    ] * 2


def test_the_recipe_for_a_deployed_contract(tmp_path):
    heading = "Is the deployed contract the repository's?"
    write(tmp_path, {"deployed.toml": example(heading, "toml"), "api/orders.wsdl": DESK})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    results = []
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        command = example(heading, "sh").replace("https://example.org", address).replace('"', "")
        for deployed in (DESK, edited(DESK, "Main", "First")):
            write(tmp_path, {"site/orders": edited(deployed, "https://example.org", address)})
            results.append(run_wsap(*command.split()[1:]))
        server.shutdown()
    assert (results[0].returncode, results[0].stdout) == (0, "Compared 1 contract: 1 ignored.\n")
    assert results[1].returncode == 1
    assert "compatible[name-changed]" in results[1].stdout


def test_the_recipe_for_new_clients_against_old_servers(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"contracts/desk.wsdl": DESK, "contracts/orders.wsdl": FEWER})
    repository.git("tag", "v1.4")
    repository.commit({"contracts/desk.wsdl": GROWN, "contracts/orders.wsdl": orders()})
    export, command = map(str.split, example("New clients against old servers", "sh").splitlines())
    repository.git(*export[1:])
    changes = json.loads(repository.run(*command, "--format", "json").stdout)["changes"]
    assert [change["message"] for change in changes if change["level"] == B] == [
        "Ask/b was removed",
        "Ping was removed",
    ]


def zeep_reads(wsdl, content, attributes="", **settings):
    """Whether a client of the contract in the file `wsdl` takes a reply."""
    client = zeep.Client(str(wsdl), settings=zeep.Settings(**settings))
    envelope = etree.fromstring(
        '<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>'
        f'<Answer xmlns="urn:test" {attributes}>{content}</Answer></e:Body></e:Envelope>'
    )
    try:
        client.service._binding.get("Ask").process_reply(envelope)
    except zeep.exceptions.XMLParseError:
        return False
    return True


@pytest.mark.parametrize(
    ("old", "new", "reply"),
    [
        (A, A + NEW, "<a>1</a><b>2</b>"),
        (A, NEW + A, "<b>2</b><a>1</a>"),
        (A, A + A.replace('"a"', '"b"'), "<a>1</a><b>2</b>"),
        (A.replace("/>", ' maxOccurs="2"/>'), A.replace("/>", ' maxOccurs="3"/>'), "<a>1</a>" * 3),
    ],
)
def test_the_levels_for_zeep_fail_what_default_zeep_refuses(tmp_path, old, new, reply):
    pair = wsdl_of(sequence(old)), wsdl_of(sequence(new))
    assert not any(change.direction == "response" for change in compared(tmp_path, "", *pair).failures)
    report = compared(tmp_path, example("Strict clients", "toml"), *pair)
    assert "response" in [change.direction for change in report.failures]
    assert zeep_reads("new.wsdl", reply)
    assert not zeep_reads("old.wsdl", reply)
    assert zeep_reads("old.wsdl", reply, strict=False)


def test_default_zeep_takes_a_new_attribute_or_a_wildcards_element_but_no_new_type(tmp_path):
    write(
        tmp_path,
        {
            "closed.wsdl": DESK,
            "open.wsdl": wsdl_of(sequence(A + '<any processContents="lax" minOccurs="0"/>')),
        },
    )
    assert zeep_reads("closed.wsdl", "<a>1</a>", 'new="x"')
    assert zeep_reads("open.wsdl", "<a>1</a><b>2</b>")
    with pytest.raises(zeep.exceptions.LookupError, match="No type 'Heir'"):
        zeep_reads("closed.wsdl", "<a>1</a>", f'xmlns:x="{XSI}" xmlns:t="urn:test" x:type="t:Heir"')
