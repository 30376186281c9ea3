import os
import shutil
import socket
import time
from collections import Counter
from pathlib import Path

import pytest

import wsap
from tests.antipattern.server.project import FILES, ORDERS, TYPES, codes, has, is_clean
from tests.contracts import schema, write
from tests.language_client import Client
from tests.repositories import Repository
from tests.support import DATA, needs_data, run_wsap
from wsap.server.texts import Text

REQUIRED = ('type="xs:string" minOccurs="0"', 'type="xs:string"')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_each_occurrence_has_its_own_span_in_the_agreed_encoding(tmp_path, encoding):
    tags = [f'<xs:element name="é{number}" type="tns:Missing{number}"/>' for number in range(30)]
    with Client(tmp_path, encoding) as client:
        assert client.capabilities["positionEncoding"] == encoding
        client.edit("new.xsd", schema("\r\n".join(f"<!-- 😀\u2028é -->{tag}" for tag in tags)))
        found = [found for found in client.diagnostics("new.xsd") if found["code"] == "unresolved-reference"]
        assert [client.covered("new.xsd", diagnostic["range"]) for diagnostic in found] == tags
        assert {diagnostic["severity"] for diagnostic in found} == {1}


@pytest.mark.parametrize(
    ("declared", "codec", "comment"),
    [
        ("ISO-8859-1", "latin-1", "é"),
        ("UTF-16", "utf-16", "😀"),
        ("UTF-8", "utf-8-sig", "é"),
        ("ISO-8859-1", "utf-8", "😀"),
    ],
)
def test_a_text_is_judged_as_it_would_be_saved(client, declared, codec, comment):
    tag = '<xs:element name="a" type="tns:Missing"/>'
    text = f'<?xml version="1.0" encoding="{declared}"?>' + schema(f"<!-- {comment} -->")
    (client.folder / "a.xsd").write_bytes(text.encode(codec))
    client.edit("a.xsd", text)
    assert client.diagnostics("a.xsd") == []
    client.replace("a.xsd", "-->", f"-->{tag}")
    assert [client.covered("a.xsd", found["range"]) for found in client.diagnostics("a.xsd")] == [tag]


def test_an_unsaved_schema_updates_its_importers_until_it_is_closed(client):
    client.edit("orders.wsdl")
    assert client.diagnostics("orders.wsdl") == []
    client.edit("types.xsd", TYPES.replace('"Receipt"', '"Bill"'))
    (found,) = client.diagnostics("orders.wsdl", has("unresolved-reference"))
    assert 'element="tns:Receipt"' in client.covered("orders.wsdl", found["range"])
    client.close("types.xsd")
    client.diagnostics("orders.wsdl", is_clean)


def test_a_fault_in_an_imported_file_shows_there_once_and_goes_with_the_last_importer(client):
    write(client.folder, {"types.xsd": TYPES.replace("tns:Party", "tns:Nobody"), "copy.wsdl": ORDERS})
    client.edit("orders.wsdl")
    client.edit("copy.wsdl")
    client.settled("copy.wsdl")
    assert codes(client.diagnostics("types.xsd")) == ["unresolved-reference"]
    client.close("orders.wsdl")
    client.close("copy.wsdl")
    client.diagnostics("types.xsd", is_clean)


def test_a_fragment_is_checked_with_what_includes_it(client):
    whole = TYPES.replace("  <xs:complexType", '<xs:include schemaLocation="part.xsd"/><xs:complexType', 1)
    write(client.folder, {"types.xsd": whole, "part.xsd": schema('<xs:element name="a" type="tns:Party"/>')})
    client.edit("part.xsd")
    assert client.diagnostics("part.xsd") == []
    client.replace("part.xsd", "Party", "Nobody")
    assert codes(client.diagnostics("part.xsd")) == ["unresolved-reference"]


def test_a_fragment_is_checked_by_itself_once_nothing_includes_it(client):
    include = '<xs:include schemaLocation="part.xsd"/>'
    whole = TYPES.replace("  <xs:complexType", f"{include}<xs:complexType", 1)
    write(client.folder, {"types.xsd": whole, "part.xsd": schema('<xs:element name="a" type="tns:Party"/>')})
    client.edit("part.xsd")
    client.edit("types.xsd")
    assert client.settled("part.xsd") == []
    client.replace("types.xsd", include, "")
    assert codes(client.settled("part.xsd")) == ["unresolved-reference"]


def test_a_file_that_is_opened_through_a_link_leaves_no_diagnostics_at_its_other_path(client):
    write(client.folder, {"types.xsd": TYPES.replace("tns:Party", "tns:Nobody")})
    (client.folder / "link").symlink_to(client.folder)
    client.edit("orders.wsdl")
    client.diagnostics("types.xsd", bool)
    client.edit("link/types.xsd", TYPES)
    assert client.settled("link/types.xsd") == client.diagnostics("types.xsd") == []


def test_the_editors_folder_may_be_deleted_and_come_back(tmp_path):
    folder = tmp_path / "api"
    write(folder, FILES)
    with Client(folder) as client:
        client.edit("orders.wsdl")
        assert client.settled("orders.wsdl") == []
        shutil.rmtree(folder)
        client.replace("orders.wsdl", "tns:Soap", "tns:Other")
        assert "missing-import" in codes(client.settled("orders.wsdl"))
        write(folder, FILES)
        client.diagnostics("orders.wsdl", lambda found: codes(found) == ["unresolved-reference"])
        assert client.at("definition", "orders.wsdl", "tns:Rec|eipt")[0]["uri"] == client.uri("types.xsd")


def test_a_new_baseline_is_noticed(client):
    write(client.folder, {"types.xsd": TYPES.replace("tns:Party", "tns:Nobody")})
    run_wsap("scan", ".", "--write-baseline", "baseline.json", cwd=client.folder)
    write(client.folder, {"types.xsd": TYPES.replace("tns:Party", "tns:Other")})
    run_wsap("scan", ".", "--write-baseline", "next.json", cwd=client.folder)
    write(client.folder, {"wsap.toml": FILES["wsap.toml"] + 'baseline = "baseline.json"'})
    client.edit("types.xsd")
    assert codes(client.settled("types.xsd")) == ["unresolved-reference"]
    (client.folder / "next.json").replace(client.folder / "baseline.json")
    client.diagnostics("types.xsd", is_clean)


def test_changes_on_disk_are_noticed_though_the_editor_reports_none(client):
    client.edit("orders.wsdl")
    assert client.diagnostics("orders.wsdl") == []
    (client.folder / "types.xsd").unlink()
    client.diagnostics("orders.wsdl", has("missing-import"))
    write(client.folder, {"types.xsd": TYPES})
    client.diagnostics("orders.wsdl", is_clean)
    write(client.folder, {"wsap.toml": 'select = ["missing-documentation"]'})
    client.diagnostics("orders.wsdl", has("missing-documentation"))


def test_an_unusable_configuration_is_named_until_it_is_mended(client):
    write(client.folder, {"wsap.toml": 'select = ["no-such-rule"]'})
    client.edit("orders.wsdl")
    (found,) = client.diagnostics("orders.wsdl")
    assert "wsap.toml" in found["message"] and "no-such-rule" in found["message"]
    write(client.folder, FILES)
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": client.uri("wsap.toml"), "type": 2}])
    assert client.settled("orders.wsdl") == []


def test_the_baseline_applies_also_in_an_imported_schema(client):
    write(client.folder, {"types.xsd": TYPES.replace("tns:Party", "tns:Nobody")})
    run_wsap("scan", ".", "--write-baseline", "baseline.json", cwd=client.folder)
    write(client.folder, {"wsap.toml": FILES["wsap.toml"] + 'baseline = "baseline.json"'})
    client.edit("types.xsd")
    assert client.diagnostics("types.xsd") == []
    client.replace("types.xsd", "tns:Customer", "tns:Other")
    assert ["Other" in found["message"] for found in client.diagnostics("types.xsd")] == [True]


def test_other_and_excluded_files_are_left_alone(client):
    write(client.folder, {"wsap.toml": 'exclude = ["vendor"]', "vendor/a.xsd": "<", "pom.xml": "<project"})
    client.edit("pom.xml")
    client.edit("vendor/a.xsd")
    assert client.settled("vendor/a.xsd") == []
    assert client.uri("pom.xml") not in client.published


def test_half_typed_xml_gives_one_diagnostic(client):
    client.edit("orders.wsdl")
    client.edit("types.xsd", TYPES.replace("tns:Party", "tns:Nobody"))
    assert codes(client.settled("types.xsd")) == ["unresolved-reference"]
    client.replace("types.xsd", 'type="tns:Customer"/>', 'type="tns:')
    assert codes(client.settled("types.xsd")) == ["syntax"]
    assert client.covered("types.xsd", client.diagnostics("types.xsd")[0]["range"]).endswith('type="tns:')
    assert client.diagnostics("orders.wsdl") == []


def test_a_break_shows_on_the_edited_line_with_its_witness_until_it_is_committed(client):
    repository = Repository(client.folder)
    repository.commit(FILES)
    client.edit("types.xsd", TYPES.replace(*REQUIRED))
    (found,) = client.settled("types.xsd")
    assert client.covered("types.xsd", found["range"]) == '<xs:element name="email" type="xs:string"/>'
    assert "PlaceOrder/customer/email is now required" in found["message"]
    show, explain = (action["command"] for action in client.actions("types.xsd", found["range"]))
    witness = client.request("workspace/executeCommand", command=show["command"], arguments=show["arguments"])
    assert "<customer><name>" in witness and "email" not in witness
    page = client.request(
        "workspace/executeCommand", command=explain["command"], arguments=explain["arguments"]
    )
    assert page.startswith(f"# {found['code']}")

    repository.git("switch", "--create", "stricter")
    repository.commit({"types.xsd": client.texts["types.xsd"]})
    client.diagnostics("types.xsd", is_clean)
    repository.git("switch", "main")
    client.diagnostics("types.xsd", has(found["code"]))


@pytest.mark.parametrize("renamed", [["orders.wsdl"], ["types.xsd"], ["orders.wsdl", "types.xsd"]])
def test_breaks_are_followed_through_a_renaming(client, renamed):
    Repository(client.folder).commit(FILES)
    wsdl, xsd = (f"new-{name}" if name in renamed else name for name in ("orders.wsdl", "types.xsd"))
    for name in renamed:
        (client.folder / name).unlink()
    write(client.folder, {wsdl: ORDERS.replace("types.xsd", xsd), xsd: TYPES})
    client.edit(xsd)
    assert client.settled(xsd) == []
    client.replace(xsd, *REQUIRED)
    (found,) = client.settled(xsd)
    assert "PlaceOrder/customer/email is now required" in found["message"]
    client.close(xsd)
    client.edit(wsdl)
    assert client.settled(wsdl) == []
    client.replace(
        wsdl,
        'operation name="Ping"><soap:operation soapAction=""',
        'operation name="Ping"><soap:operation soapAction="a"',
    )
    assert ["clients of HEAD" in found["message"] for found in client.settled(wsdl)] == [True]


def test_a_break_that_an_importer_found_outlasts_its_closing(client):
    Repository(client.folder).commit(FILES)
    client.edit("orders.wsdl", ORDERS.replace('message="tns:In"/>', 'message="'))
    client.edit("types.xsd", TYPES.replace(*REQUIRED))
    client.settled("types.xsd")
    client.edit("orders.wsdl", ORDERS)
    assert codes(client.settled("types.xsd")) == ["field-made-required"]
    client.close("orders.wsdl")
    assert codes(client.settled("types.xsd")) == ["field-made-required"]


def test_a_new_contract_breaks_nothing_though_an_unrelated_one_is_deleted(client):
    unrelated = {"old.xsd": schema('<xs:element name="a" type="xs:int"/>', "urn:old")}
    Repository(client.folder).commit(unrelated)
    (client.folder / "old.xsd").unlink()
    client.edit("orders.wsdl")
    assert client.settled("orders.wsdl") == []


def test_an_accepted_break_is_not_shown(client):
    Repository(client.folder).commit(FILES)
    write(client.folder, {"types.xsd": TYPES.replace(*REQUIRED)})
    client.edit("orders.wsdl")
    client.diagnostics("types.xsd", bool)
    run_wsap("diff", "--against", "HEAD", "--accept", "Agreed", cwd=client.folder)
    client.diagnostics("types.xsd", is_clean)


def test_a_newer_edit_ends_older_work_and_no_failure_ends_the_server(tmp_path):
    # The first rule waits for the test, and the second records each text that it gets to see.
    plugin = f"""
import os, time
from wsap_rules.rule import Rule

def wait(context):
    print("This must not get among the messages.")
    if b"slow" in context.contract.sources[0].data:
        open({str(tmp_path / "started")!r}, "w").close()
        while not os.path.exists({str(tmp_path / "resume")!r}):
            time.sleep(0.01)
    return ()

def record(context):
    if b"slow" in context.contract.sources[0].data:
        open({str(tmp_path / "finished")!r}, "w").close()
    raise ValueError("a bug")

RULES = [Rule("wait", "info", "Waits.", "None.", wait), Rule("record", "info", "Records.", "None.", record)]
"""
    installed = {
        "probe.py": plugin,
        "probe-1.dist-info/entry_points.txt": "[wsap.rules]\nprobe = probe:RULES\n",
        "probe-1.dist-info/METADATA": "Name: probe\nVersion: 1\n",
    }
    write(tmp_path / "site", installed)
    write(tmp_path, {**FILES, "wsap.toml": 'plugins = ["probe"]\nselect = ["wait", "record"]'})
    with Client(tmp_path, environment={**os.environ, "PYTHONPATH": str(tmp_path / "site")}) as client:
        client.edit("orders.wsdl", ORDERS + "<!-- slow -->")
        wait_for(tmp_path / "started")
        start = {"line": 0, "character": 0}
        outdated = client.start(
            "textDocument/codeAction",
            textDocument={"uri": client.uri("orders.wsdl")},
            range={"start": start, "end": start},
            context={"diagnostics": []},
        )
        client.edit("orders.wsdl", ORDERS)
        assert client.response(outdated)["error"]["code"] == -32800
        client.send(b"{not json")
        cancelled = client.start("workspace/symbol", query="")
        client.notify("$/cancelRequest", id=cancelled)
        assert client.response(cancelled)["error"]["code"] == -32800
        (tmp_path / "resume").touch()
        assert ["a bug" in found["message"] for found in client.diagnostics("orders.wsdl")] == [True]
        assert not (tmp_path / "finished").exists()
        assert [
            message["params"]["version"] for message in client.received if "publish" in message["method"]
        ] == [2]


def wait_for(file):
    deadline = time.monotonic() + 60
    while not file.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_remote_import_opens_no_connection(client):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/remote.xsd"
        client.edit(
            "orders.wsdl",
            ORDERS.replace('"urn:test" schemaLocation="types.xsd"', f'"urn:b" schemaLocation="{address}"'),
        )
        assert "missing-import" in codes(client.settled("orders.wsdl"))
        assert client.at("definition", "orders.wsdl", "remote|.xsd") == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@needs_data
def test_the_diagnostics_are_those_of_a_scan_on_real_contracts(monkeypatch):
    wild = (DATA / "wild").resolve()
    monkeypatch.chdir(wild)
    # A scan of one file has no other to compare it with.
    contracts = wsap.scan(".", ignore=["duplicated-service", "merge-candidates"], jobs=1).contracts
    assert len(contracts) > 300
    with Client(wild, "utf-32") as client:
        for contract in contracts:
            client.edit(contract.path, Text.of_file(Path(contract.path).read_bytes(), "utf-32").content)
            client.settled(contract.path)
            shown = [
                (uri, found) for uri, params in client.published.items() for found in params["diagnostics"]
            ]
            if contract.error:
                assert [contract.error.message in found["message"] for _, found in shown] == [True]
            else:
                assert_same(client, contract.findings, shown)
            client.close(contract.path)


def assert_same(client, findings, shown):
    """A scan gives the span of the first of some like faults, and the number of them all."""
    counts, spans = Counter(), set()
    for uri, found in shown:
        start, end = found["range"]["start"], found["range"]["end"]
        fault = (uri, found["code"], ["error", "warning", "info"][found["severity"] - 1])
        counts[fault] += 1
        span = (start["line"] + 1, start["character"] + 1, end["line"] + 1, end["character"] + 1)
        spans.add((*fault, *span, found["message"].partition("\n")[0]))
    expected = Counter()
    for finding in findings:
        fault = (client.uri(os.path.normpath(finding.file)), finding.rule, finding.severity)
        expected[fault] += finding.occurrences
        message = finding.message.removesuffix(f" (and {finding.occurrences - 1:,} more like it)")
        assert (*fault, finding.line, finding.column, finding.end_line, finding.end_column, message) in spans
    assert counts == expected
