from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

from tests.antipattern.server.project import ORDERS, TYPES, codes
from tests.contracts import write
from tests.support import run_wsap

FAULTY = "<!-- é😀 -->" + ORDERS.replace("types.xsd", ".\\types.xsd").replace('"tns:Out"', '"Out"')
ALL = {"start": {"line": 0, "character": 0}, "end": {"line": 1000, "character": 0}}


def perform(client, name, action):
    client.apply(name, action["edit"]["changes"][client.uri(name)])


def titled(actions, start):
    return [action for action in actions if action["title"].startswith(start)]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_fixes_one_by_one_and_for_the_file_give_what_the_command_gives(client, line_break):
    faulty, file = FAULTY.replace("\n", line_break), client.folder / "orders.wsdl"
    file.write_bytes(faulty.encode())
    run_wsap("scan", "orders.wsdl", "--fix", cwd=client.folder)
    fixed = file.read_bytes().decode()

    client.edit("orders.wsdl", faulty)
    (action,) = client.actions("orders.wsdl", ALL, only=["source.fixAll"])
    perform(client, "orders.wsdl", action)
    assert client.texts["orders.wsdl"] == fixed != faulty

    client.edit("orders.wsdl", faulty)
    for left in (1, 0):
        perform(
            client, "orders.wsdl", titled(client.actions("orders.wsdl", ALL, only=["quickfix"]), "Fix")[0]
        )
        assert len(client.diagnostics("orders.wsdl")) == left
    assert client.texts["orders.wsdl"] == fixed


def test_a_fix_that_the_command_refuses_is_not_offered(client):
    # One edit would mend both, but a comment accepts the second.
    text = ORDERS.replace('xmlns:tns="urn:test" ', "").replace(
        "<wsdl:service", "<!-- wsap: ignore[unresolved-reference] --><wsdl:service"
    )
    write(client.folder, {"orders.wsdl": text})
    assert "was not fixed" in run_wsap("scan", "orders.wsdl", "--diff", cwd=client.folder).stderr
    client.edit("orders.wsdl")
    actions = client.actions("orders.wsdl", ALL)
    assert titled(actions, "Ignore") and not titled(actions, "Fix")


def test_a_comment_ignores_one_finding(client):
    client.edit("types.xsd", TYPES.replace("tns:Party", "tns:Nobody").replace("tns:Customer", "tns:Other"))
    for left in (1, 0):
        (action,) = titled(
            client.actions("types.xsd", client.diagnostics("types.xsd")[-1]["range"]), "Ignore"
        )
        perform(client, "types.xsd", action)
        assert codes(client.diagnostics("types.xsd")) == ["unresolved-reference"] * left
    assert (
        '\n      <!-- wsap: ignore[unresolved-reference] -->\n      <xs:element name="customer"'
        in client.texts["types.xsd"]
    )


def test_the_manual_opens_in_the_editor(client):
    client.edit("types.xsd", TYPES.replace("tns:Party", "tns:Nobody"))
    command = titled(client.actions("types.xsd", ALL), "Open the manual")[0]["command"]
    client.request("workspace/executeCommand", command=command["command"], arguments=command["arguments"])
    (shown,) = (
        message["params"] for message in client.received if message["method"] == "window/showDocument"
    )
    page = Path(unquote(urlparse(shown["uri"]).path)).read_text("utf-8")
    assert page == run_wsap("explain", "unresolved-reference").stdout


@pytest.mark.parametrize(("codec", "mark"), [("utf-8-sig", ""), ("utf-8-sig", "\ufeff"), ("utf-16", "")])
@pytest.mark.parametrize("line_break", ["\r\n", ""])
def test_each_edit_applies_cleanly_however_a_file_is_named_and_saved(client, codec, mark, line_break):
    name, tag = "é 😀 #%20.xsd", '<xs:element name="customer" type="Customer"/>'
    text = TYPES.replace(tag.replace('"C', '"tns:C'), f"<!-- {'😀' * 300} -->{tag}").replace("\n", line_break)
    (client.folder / name).write_bytes(text.encode(codec))
    client.edit(name, mark + text)
    (found,) = client.settled(name)
    assert client.covered(name, found["range"]) == tag
    edits = [action for action in client.actions(name, found["range"]) if "edit" in action]
    assert len(edits) == 3
    for action in edits:
        client.edit(name, mark + text)
        perform(client, name, action)
        assert client.settled(name) == []
        if action["title"].startswith("Fix"):
            assert client.texts[name] == mark + text.replace('type="Customer', 'type="tns:Customer')
