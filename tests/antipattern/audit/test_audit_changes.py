"""`wsap audit --previous`"""

import json
import shutil
from pathlib import Path

import pytest

import wsap
from tests.antipattern.audit.estates import audit, contract, read_json, read_rows, write
from tests.support import EXAMPLES, run_wsap
from wsap_metrics.errors import InputError

LISTS = (
    "new",
    "grown",
    "shrunk",
    "fixed",
    "silenced",
    "revealed",
    "reassessed",
    "worse",
    "better",
    "added",
    "removed",
    "moved",
    "imported",
    "split",
)
RULE = ("--select", "unresolved-reference")


def lacking(name, *messages):
    """A contract whose operations use messages that it does not define."""
    operations = "".join(
        f'<operation name="Do{lost}"><input message="{lost}"/></operation>' for lost in messages
    )
    return contract(name, ["Ping"]).replace("</portType>", f"{operations}</portType>")


BEFORE = {"a/sound.wsdl": lacking("Sound"), "b/broken.wsdl": lacking("Broken", "M1", "M2")}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("estate"), BEFORE)
    audit("estate", "report", *RULE)


def changed(files=None, options=RULE, estate="estate", previous="report/report.json"):
    """The lists of `change` that are not empty, with each finding as its path."""
    write(Path(estate), files or {})
    audit(estate, "report", "--previous", previous, *options)
    change = read_json(Path("report"))["change"]
    return {
        key: [item.get("path", item) if isinstance(item, dict) else item for item in change[key]]
        for key in LISTS
        if change[key]
    }


SOUND, BROKEN = ["estate/a/sound.wsdl"], ["estate/b/broken.wsdl"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, {}),
        ({"a/sound.wsdl": lacking("Sound", "M1")}, {"new": SOUND, "worse": SOUND}),
        ({"b/broken.wsdl": lacking("Broken")}, {"fixed": BROKEN * 2, "better": BROKEN}),
        ({"b/broken.wsdl": lacking("Broken", "M0", "M1", "M2")}, {"new": BROKEN, "worse": BROKEN}),
        ({"b/broken.wsdl": lacking("Broken", "M2")}, {"fixed": BROKEN, "better": BROKEN}),
        ({"b/broken.wsdl": lacking("Broken", "M2", "M3")}, {"fixed": BROKEN, "new": BROKEN, "worse": BROKEN}),
        ({"b/broken.wsdl": "\n\n" + lacking("Renamed", "M1", "M2")}, {}),
        ({"b/broken.wsdl": "<html/>"}, {"worse": BROKEN}),
        ({"c/new.wsdl": lacking("New", "M1")}, {"added": ["estate/c/new.wsdl"]}),
    ],
)
def test_what_an_edit_counts_as(files, expected):
    assert changed(files) == expected


def test_a_removed_service_is_not_fixed_and_a_moved_one_is_not_new():
    Path("estate/a/sound.wsdl").rename("estate/b/sound.wsdl")
    Path("estate/b/broken.wsdl").unlink()
    assert changed() == {"removed": BROKEN, "moved": [{"from": SOUND[0], "to": "estate/b/sound.wsdl"}]}


def test_a_baseline_fixes_nothing():
    run_wsap("scan", "estate", *RULE, "--write-baseline", "baseline.json")
    assert changed(options=(*RULE, "--baseline", "baseline.json")) == {"silenced": BROKEN * 2}
    assert changed() == {"revealed": BROKEN * 2}


def test_a_rule_that_only_one_audit_ran_is_not_compared():
    assert changed(options=("--select", "chatty")) == {}
    assert read_json(Path("report"))["change"]["not_compared"] == ["chatty", "unresolved-reference"]


def test_each_folder_has_its_counts():
    changed({"a/sound.wsdl": lacking("Sound", "M1"), "b/broken.wsdl": lacking("Broken")})
    folders = read_json(Path("report"))["change"]["folders"]
    assert [{key: count for key, count in folder.items() if count} for folder in folders] == [
        {"name": "a", "new": 1, "worse": 1},
        {"name": "b", "fixed": 2, "better": 1},
    ]
    assert [row["change"] for row in read_rows(Path("report"))] == ["worse", "better"]


def test_the_estate_may_be_another_checkout(tmp_path):
    elsewhere = shutil.copytree("estate", tmp_path / "ci" / "checkout")
    assert changed(estate=elsewhere) == {}
    assert changed(estate="estate") == {}


@pytest.mark.parametrize("report", ["report-v1.json", "report-0.2.0.json"])
@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["M1", "M2"], {}),
        ([], {"fixed": BROKEN * 2, "better": BROKEN}),
        (["M2", "M3"], {"fixed": BROKEN, "new": BROKEN, "worse": BROKEN}),
    ],
)
def test_a_released_report_is_compared(report, messages, expected):
    released = Path(__file__).with_name(report)
    assert changed({"b/broken.wsdl": lacking("Broken", *messages)}, previous=released) == expected
    assert read_json(Path("report"))["change"]["across_releases"]


@pytest.mark.parametrize(("release", "outcome"), [(wsap.__version__, "revealed"), ("0.0.1", "reassessed")])
def test_another_verdict_on_the_same_bytes_is_no_change_for_the_worse(release, outcome):
    shutil.copy(EXAMPLES / "shop.wsdl", "estate")
    audit("estate", "report")
    earlier = read_json(Path("report")) | {"wsap": release}
    [shop] = [entry for entry in earlier["contracts"] if entry["name"] == "ShopService"]
    shop["findings"] = []
    Path("earlier.json").write_text(json.dumps(earlier))
    assert changed(options=(), previous="earlier.json") == {outcome: ["estate/shop.wsdl"]}


def test_the_parts_from_wsap_split_earn_the_fix_and_take_over_the_link():
    shutil.copy(EXAMPLES / "shop.wsdl", "estate")
    audit("estate", "report")
    assert run_wsap("split", "estate/shop.wsdl", "--output", "estate/parts").returncode == 0
    Path("estate/shop.wsdl").unlink()
    parts = sorted(part.as_posix() for part in Path("estate/parts").glob("*.wsdl"))
    shop = ["estate/shop.wsdl"]
    split = [{"from": shop[0], "to": parts}]
    assert changed(options=()) == {"fixed": shop, "better": shop, "added": parts, "split": split}
    Path("estate/parts").rename("estate/shop")
    changed(options=())
    moved = [part.replace("estate/parts", "shop") for part in parts]
    assert read_json(Path("report"))["former_paths"]["shop.wsdl"] == moved


@pytest.mark.parametrize(
    "setting", ['third-party = ["vendor/*"]', 'third-party = ["urn:vendor"]', 'severity = {naming = "info"}']
)
def test_what_the_configuration_hides_is_not_fixed_even_beside_an_edit(setting):
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema"'
    types = (
        f'<types>{schema}><import namespace="urn:vendor" schemaLocation="../vendor/v.xsd"/></schema></types>'
    )
    user = contract("User", []).replace("<portType", f"{types}<portType")
    vendor = f'{schema} targetNamespace="urn:vendor"><complexType name="bad_name"/></schema>'
    naming, options = '[naming]\ntype = "PascalCase"', ("--select", "naming")
    changed({"a/user.wsdl": user, "vendor/v.xsd": vendor, "wsap.toml": naming}, options)
    change = changed({"a/user.wsdl": f"{user}<!-- edited -->", "wsap.toml": f"{setting}\n{naming}"}, options)
    assert change == {"silenced": ["estate/a/user.wsdl"]}
    assert changed({"a/user.wsdl": user, "wsap.toml": naming}, options) == {
        "revealed": ["estate/a/user.wsdl"]
    }


def test_a_new_file_around_a_contract_is_the_same_service_until_it_lets_go():
    imports = '<import namespace="urn:test" location="broken.wsdl"/>'
    wrapper = f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">{imports}</definitions>'
    outer = ["estate/b/outer.wsdl"]
    assert changed({"b/outer.wsdl": wrapper}) == {"imported": [{"from": BROKEN[0], "to": outer}]}
    assert read_json(Path("report"))["imported_wsdls"] == [{"path": BROKEN[0], "part_of": outer}]
    assert changed({"b/outer.wsdl": wrapper.replace(imports, "")}) == {"added": BROKEN}


def test_deleting_a_file_that_only_imports_splits_nothing():
    imports = "".join(
        f'<import namespace="urn:{name}" location="{name}.wsdl"/>' for name in ("Rooms", "Cars")
    )
    files = {
        f"c/{name}.wsdl": contract(name, [f"Book{name}"]).replace("urn:test", f"urn:{name}")
        for name in ("Rooms", "Cars")
    }
    changed(
        files
        | {"c/all.wsdl": f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">{imports}</definitions>'}
    )
    Path("estate/c/all.wsdl").unlink()
    assert changed() == {
        "removed": ["estate/c/all.wsdl"],
        "added": ["estate/c/Cars.wsdl", "estate/c/Rooms.wsdl"],
    }


def test_the_trend_is_shown_though_no_contract_can_be_read():
    assert changed(dict.fromkeys(BEFORE, "<html/>")) == {"worse": SOUND + BROKEN}
    assert "<b>2</b> services worse" in Path("report/index.html").read_text(encoding="utf-8")


def test_clusters_and_domains_are_kept_until_many_services_have_joined():
    def services(folder, nouns):
        return {
            f"{folder}/{noun}.wsdl": contract(noun, [noun + other for other in nouns if other != noun])
            for noun in nouns
        }

    def groups():
        contracts = read_json(Path("report"))["contracts"]
        return {
            entry["path"]: (entry["cluster"]["cluster"], entry["domain"]["domain"]) for entry in contracts
        }

    ships = services("skip", ("Havn", "Rederi", "Fartoy", "Kai", "Los", "Brygge"))
    first = dict(list(ships.items())[:3])
    write(Path("estate"), services("helse", ("Pasient", "Journal", "Resept", "Lege")) | first)
    audit("estate", "report", *RULE)
    before = groups()
    changed(ships)
    after = groups()
    assert after.items() > before.items()
    assert {after[f"estate/{path}"][0] for path in ships} == {before["estate/skip/Havn.wsdl"][0]}
    assert read_json(Path("report"))["joined_clusters"] == 3
    changed(services("lonn", ("Lonn", "Ansatt", "Skatt")))
    assert read_json(Path("report"))["joined_clusters"] is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"format": "wsap-baseline", "version": 1}, "not a wsap report"),
        ({"version": 99, "contracts": []}, "newer wsap"),
        ({"version": 1, "contracts": [{"path": "a.wsdl"}]}, "report is damaged"),
    ],
)
def test_what_is_no_report_is_refused(content, message):
    Path("other.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        changed(previous="other.json")
