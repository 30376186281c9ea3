"""An accepted break covers itself, and no later one."""

import json
import re
import shutil
from pathlib import Path

import pytest

import wsap
from tests.antipattern.compatibility.pairs import schema_of, sequence, wsdl_of
from tests.antipattern.compatibility.test_command import OPTIONAL, REQUIRED, commit, git, importing
from tests.contracts import service, write
from tests.support import run_wsap
from wsap.compatibility.accepted.files import accept

# What 0.2.0 wrote for the first edit of each case, and for both at once.
FIRST_VERSION = Path(__file__).with_name("accepted_by_0.2.0")
SHOP = service(["Place(id)", "Cancel(id)"])
HEADER = '<soap:header message="tns:PlaceResponse" part="parameters" use="literal"/>'
POLICY = '<wsp:Policy xmlns:wsp="http://www.w3.org/ns/ws-policy"><Token xmlns="urn:security"/></wsp:Policy>'
FIELDS = "".join(f'<element name="{name}" type="int"/>' for name in "abcd")
DESK = wsdl_of(sequence(FIELDS))
BINDING = re.search(r"<wsdl:binding.*</wsdl:service>", SHOP, re.DOTALL)[0]
TWO_SERVICES = SHOP.replace(
    BINDING,
    BINDING + BINDING.replace("TestB", "SpareB").replace('"Test"', '"Spare"').replace("/test", "/spare"),
)


def replacing(before, after, file="a.wsdl"):
    def edit(files):
        text, count = re.subn(before, after, files[file], count=1, flags=re.DOTALL)
        assert count
        return files | {file: text}

    return edit


def in_binding(operation, before, after):
    return replacing(f'(<wsdl:operation name="{operation}"><soap:.*?){before}', rf"\1{after}")


def in_each_operation(before, after):
    return {"a.wsdl": SHOP}, in_binding("Cancel", before, after), in_binding("Place", before, after)


def swapping(first, second):
    return replacing(f'(<element name="{first}"[^>]*>)(<element name="{second}"[^>]*>)', r"\2\1")


def in_each_contract(old, before, after):
    other = old.replace("example.org", "example.com").replace('operation name="Ask"', 'operation name="Tell"')
    return {"a.wsdl": old, "b.wsdl": other}, replacing(before, after), replacing(before, after, "b.wsdl")


# The old files, an edit, and a later one like it.
CASES = {
    "action": in_each_operation('soapAction=""', 'soapAction="urn:new"'),
    "header": in_each_operation("</wsdl:input>", HEADER + "</wsdl:input>"),
    "use": in_each_operation("literal", "encoded"),
    "policy": in_each_operation("<wsdl:input>", POLICY + "<wsdl:input>"),
    "form": (
        {"a.wsdl": DESK},
        replacing('name="b"', 'name="b" form="unqualified"'),
        replacing('name="a"', 'name="a" form="unqualified"'),
    ),
    "order": ({"a.wsdl": DESK}, swapping("a", "b"), swapping("c", "d")),
    "port": (
        {"a.wsdl": TWO_SERVICES},
        replacing('(name="TestBinding".*?)</wsdl:input>', rf"\1{HEADER}</wsdl:input>"),
        replacing('(name="SpareBinding".*?)</wsdl:input>', rf"\1{HEADER}</wsdl:input>"),
    ),
    "service": in_each_contract(wsdl_of(OPTIONAL), ' minOccurs="0"', ""),
    "service-of-another-name": in_each_contract(SHOP, "(<xs:sequence>)", r'\1<xs:element name="tax"/>'),
    "namespace": in_each_contract(DESK, 'Default="qualified"', 'Default="unqualified"'),
}
# An entry of version 1 would be the same for both edits together, or for the second alone.
INDISTINGUISHABLE = ("policy", "order", "port", "service", "service-of-another-name", "namespace")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git("init", "-q")

    def start(files):
        write(tmp_path, files)
        commit()

    return start


def failures(*paths, **options):
    return wsap.diff(*paths, **{"against": "HEAD"} | options).failures


def accept_all(reason="Agreed"):
    assert failures()
    accept(failures(), reason, None)
    assert failures() == []


@pytest.mark.parametrize(("old", "first", "later"), CASES.values(), ids=CASES)
def test_a_later_break_of_the_same_kind_fails(repository, tmp_path, old, first, later):
    repository(old)
    write(tmp_path, first(old))
    accept_all()
    write(tmp_path, later(first(old)))
    assert failures()
    commit()
    write(tmp_path, first(old))
    commit()
    write(tmp_path, later(first(old)))
    assert failures()


@pytest.mark.parametrize("name", [name for name in CASES if name != "order"])
def test_entries_that_were_made_commit_by_commit_add_up(repository, tmp_path, name):
    old, first, later = CASES[name]
    repository(old)
    for files, reason in ((first(old), "One"), (later(first(old)), "Two")):
        write(tmp_path, files)
        accept_all(reason)
        commit()
    report = wsap.diff(against="HEAD~2")
    assert (report.failures, report.stale) == ([], ())
    reasons = "; ".join(change.accepted for change in report.changes if change.accepted)
    assert set(reasons.split("; ")) == {"One", "Two"}


@pytest.mark.parametrize("name", CASES)
def test_an_entry_of_version_1_covers_what_it_was_written_for(repository, tmp_path, name):
    old, first, later = CASES[name]
    repository(old)
    for suffix, files in (("both", later(first(old))), ("first", first(old))):
        write(tmp_path, files)
        shutil.copy(FIRST_VERSION / f"{name}-{suffix}.toml", "wsap-accepted.toml")
        report = wsap.diff(against="HEAD")
        assert (report.failures, report.stale) == ([], ())
        assert {change.accepted for change in report.changes if change.level == "breaking"} == {"Agreed"}
    if name not in INDISTINGUISHABLE:
        for files in (later(old), later(first(old))):
            write(tmp_path, files)
            assert failures()


def test_an_entry_of_version_1_may_be_reworded_and_gets_company(repository, tmp_path):
    old, first, _ = CASES["action"]
    repository(old | {"b.wsdl": DESK})
    earlier = re.sub(
        "change = .*", 'change = "The new action"', (FIRST_VERSION / "action-first.toml").read_text()
    )
    write(tmp_path, first(old) | {"b.wsdl": wsdl_of(REQUIRED), "wsap-accepted.toml": earlier})
    assert {change.file for change in failures()} == {"b.wsdl"}
    accept_all()
    assert Path("wsap-accepted.toml").read_text().startswith(earlier.replace("version = 1", "version = 2"))


def test_an_entry_of_version_1_for_a_shared_schema_holds_for_each_contract_alone(repository, tmp_path):
    other = importing("t.xsd").replace("tns:Ask", "tns:Answer").replace("example.org", "example.com")
    repository({"a.wsdl": importing("t.xsd"), "b.wsdl": other, "t.xsd": schema_of(OPTIONAL)})
    write(tmp_path, {"t.xsd": schema_of(REQUIRED)})
    shutil.copy(FIRST_VERSION / "service-first.toml", "wsap-accepted.toml")
    assert [wsap.diff(path, against="HEAD").changes[0].accepted for path in ("a.wsdl", "b.wsdl")] == [
        "Agreed"
    ] * 2


def test_an_entry_holds_however_the_contract_is_compared(repository, tmp_path, tmp_path_factory, monkeypatch):
    old = {"api/a.wsdl": wsdl_of(OPTIONAL), "api/gone.wsdl": SHOP, "api/e.xsd": schema_of(OPTIONAL)}
    exported = tmp_path_factory.mktemp("old")
    write(exported, old)
    repository(old)
    write(tmp_path, {"api/a.wsdl": wsdl_of(REQUIRED), "api/e.xsd": schema_of(REQUIRED)})
    git("rm", "-q", "api/gone.wsdl")
    accept_all()
    assert 'contract = "api/a.wsdl"' in Path("wsap-accepted.toml").read_text()
    monkeypatch.chdir("api")
    for pair in ((exported, tmp_path), (exported / "api", "."), (exported / "api/a.wsdl", "a.wsdl")):
        report = wsap.diff(*pair)
        assert (bool(report.changes), report.failures, report.stale) == (True, [], ())
    git("mv", "a.wsdl", "moved.wsdl")
    assert failures() == []


def test_a_stale_entry_is_reported_where_its_contract_is_compared(repository, tmp_path):
    repository({"api/a.wsdl": wsdl_of(OPTIONAL), "other/b.wsdl": SHOP})
    write(tmp_path, {"api/a.wsdl": wsdl_of(REQUIRED)})
    accept_all()
    commit()
    result = run_wsap("diff", "--against", "HEAD")
    assert result.returncode == 0
    assert (
        "stale: wsap-accepted.toml accepts a change that was not found in api/a.wsdl: Ask/a is"
        in result.stdout
    )
    (entry,) = json.loads(run_wsap("diff", "--against", "HEAD", "api", "-f", "json").stdout)["stale"]
    assert (entry["file"], entry["contract"]) == ("wsap-accepted.toml", "api/a.wsdl")
    assert wsap.diff("other", against="HEAD").stale == wsap.diff(against="HEAD~1").stale == ()
