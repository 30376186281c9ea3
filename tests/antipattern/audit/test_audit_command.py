import json
import ntpath
import os
import shutil
import socket
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import jsonschema
import pytest

import wsap
from tests.antipattern.audit.estates import (
    FILES,
    MARKUP,
    audit,
    contents,
    contract,
    read_json,
    read_rows,
    untidy_estate,
    write,
)
from tests.support import EXAMPLES, ROOT, run_wsap
from wsap.audit import measures, paths
from wsap.trust import STATED_MODEL_NOTE
from wsap_metrics.errors import InputError
from wsap_metrics.reading import locations

QOS = EXAMPLES / "qos.csv"


def run_in(home, name, *options, hash_seed):
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    return run_wsap("audit", "estate", "--output", name, "--qos", QOS, *options, cwd=home, env=environment)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return untidy_estate(tmp_path_factory.mktemp("audit") / "estate").parent


@pytest.fixture(scope="module")
def result(home):
    return run_in(home, "report", "--jobs", 1, hash_seed=1)


@pytest.fixture
def report(home, result):
    return read_json(home / "report")


def test_an_unreadable_file_fails_the_audit_and_the_rest_is_reported(home, result, report):
    assert result.returncode == 2
    assert sorted(contents(home / "report")) == sorted(FILES)
    assert "estate/old/login.wsdl:1: This is an HTML page" in result.stderr
    assert "ShopPort has 26 operations" in result.stdout
    assert (report["summary"]["services"], report["summary"]["unreadable"]) == (10, 1)
    last = read_rows(home / "report")[-1]
    assert (last["path"], last["status"], last["rank"]) == ("estate/old/login.wsdl", "error", "")
    assert last["reason"].startswith("This is an HTML page")


def test_report_json_extends_the_report_of_a_scan(home, report, monkeypatch):
    monkeypatch.chdir(home)
    scanned = json.loads(json.dumps(wsap.scan("estate").to_dict()))
    jsonschema.validate(report, json.loads((ROOT / "docs/report.schema.json").read_text(encoding="utf-8")))
    for extended, plain in zip(report["contracts"], scanned["contracts"], strict=True):
        assert extended.items() >= plain.items()


def test_the_estate_is_counted_by_rule_folder_domain_and_cluster(report):
    assert report["summary"]["antipatterns"]["GOWS"] == {
        "rule": "god-object",
        "services": 3,
        "silenced": 0,
        "held_back": 1,
        "advice": 0,
        "covered": 0,
    }
    assert {"rule": "god-object", "services": 3, "error": 0, "warning": 3, "info": 0} in report["rules"]
    assert {each["name"]: each["services"] for each in report["folders"]} == {"sales": 5, "old": 3, "=odd": 2}
    assert {"name": "old", "services": 3, "error": 1, "warning": 2, "good": 0} in report["folders"]
    by_path = {each["path"].removeprefix("estate/"): each for each in report["contracts"]}
    assert by_path["sales/shipment.wsdl"]["domain"]["domain"] == "shipping"
    assert sum(each["services"] for each in report["domains"]) == 10
    assert by_path["sales/shop.wsdl"]["metrics"]["operations"] == 26
    shop, store, customers = (
        by_path[path]["cluster"]["cluster"]
        for path in ("sales/shop.wsdl", "old/store.wsdl", "sales/customer-data.wsdl")
    )
    assert shop == store != customers


def test_copies_and_near_copies_are_grouped(report):
    [group] = report["duplicates"]
    similarities = {each["path"].removeprefix("estate/"): each["similarity"] for each in group}
    assert similarities == {
        "old/shop.wsdl": 1,
        "sales/shop.wsdl": 1,
        "old/store.wsdl": pytest.approx(0.9, abs=0.09),
    }


def test_badly_designed_and_unreliable_comes_first(home, result, report):
    rows = read_rows(home / "report")
    assert [row["service"] for row in rows[:3]] == [
        "ShopService",
        "LegacyGatewayService",
        "OldShop",
    ]
    assert (rows[0]["trust_class"], rows[0]["trust_model"]) == ("distrust", "stated rules")
    assert "4 unrelated purposes. Unreliable: availability" in report["fix_first"][0]["reason"]
    assert report["qos"] == {"model": STATED_MODEL_NOTE, "unmatched": []}
    assert STATED_MODEL_NOTE in result.stdout


def test_a_contracts_text_stays_text(home, result):
    rows = read_rows(home / "report")
    assert {"'=1+1", MARKUP} <= {row["service"] for row in rows}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    assert "<img" not in (home / "report/index.html").read_text(encoding="utf-8")


def test_two_processes_write_the_same_bytes(home, result):
    assert run_in(home, "forked", "--jobs", 2, hash_seed=2).returncode == 2
    assert contents(home / "forked") == contents(home / "report")


def test_a_dask_cluster_writes_the_same_bytes(home, result, dask_scheduler):
    assert run_in(home, "dask", "--scheduler", dask_scheduler, hash_seed=3).returncode == 2
    assert contents(home / "dask") == contents(home / "report")


def test_an_unreachable_scheduler_is_an_error(tmp_path):
    pytest.importorskip("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        result = run_wsap("audit", EXAMPLES, "--output", tmp_path / "report", "--scheduler", address)
    assert result.returncode == 2
    assert f"No Dask scheduler answers at {address}" in result.stderr
    assert not (tmp_path / "report").exists()


def test_a_dying_worker_costs_one_file(tmp_path, monkeypatch):
    measure, parent = measures.measure, os.getpid()

    def die_on_the_shop(interface):
        if interface.contract.name == "ShopService" and os.getpid() != parent:
            os._exit(1)
        return measure(interface)

    monkeypatch.setattr(measures, "measure", die_on_the_shop)
    assert audit(EXAMPLES, tmp_path, "--jobs", 2).exit_code == 2
    [lost] = [each for each in read_json(tmp_path)["contracts"] if each["error"]]
    assert lost["path"].endswith("shop.wsdl")
    assert "The worker process died" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_configuration_and_the_baseline_apply(tmp_path):
    estate = shutil.copytree(EXAMPLES, tmp_path / "estate")
    assert run_wsap("scan", estate / "shop.wsdl", "--write-baseline", estate / "known.json").returncode == 0
    write(estate, {"wsap.toml": 'baseline = "known.json"\nignore = ["chatty"]\nexclude = ["postcode.wsdl"]'})
    audit(estate, tmp_path / "report")
    report = read_json(tmp_path / "report")
    counts = {
        label: (each["services"], each["silenced"])
        for label, each in report["summary"]["antipatterns"].items()
    }
    assert counts == {"GOWS": (0, 1), "FGWS": (0, 0), "DWS": (1, 0), "CWS": (0, 1), "AWS": (1, 0)}
    assert [each["name"] for each in report["fix_first"]] == ["CustomerDataService", "LegacyGatewayService"]


def test_rows_that_match_no_service_are_listed(tmp_path):
    write(tmp_path, {"qos.csv": "Service;Availability\nSHIPMENT.WSDL;70%\nBilling;99,9%\n"})
    result = audit(EXAMPLES, tmp_path / "report", "--qos", tmp_path / "qos.csv")
    report = read_json(tmp_path / "report")
    assert [each["service"] for each in report["qos"]["unmatched"]] == ["Billing"]
    assert "matched to no service: Billing" in result.stderr
    assert "Billing" in (tmp_path / "report/index.html").read_text(encoding="utf-8")
    reasons = {each["name"]: each["reason"] for each in report["fix_first"]}
    assert reasons["ShipmentService"] == "Unreliable: availability 70%"


def test_a_fitted_trust_model_is_named_in_place_of_the_stated_one(tmp_path):
    model = Path(__file__).parent.parent / "trust" / "trust-model-v1.json"
    audit(EXAMPLES, tmp_path, "--qos", QOS, "--trust-model", model)
    assert read_json(tmp_path)["qos"]["model"] == "Trust scores come from the model trust-model-v1.json."
    assert read_rows(tmp_path)[0]["trust_model"] == "fitted"


def test_folders_are_told_apart_where_they_part(tmp_path):
    paths = ("src/wsdl/a/one/x.wsdl", "src/wsdl/a/two/x.wsdl", "src/wsdl/b/x.wsdl", "src/wsdl/x.wsdl")
    audit(write(tmp_path, dict.fromkeys(paths, contract("Empty", []))), tmp_path / "report")
    folders = {each["name"]: each["services"] for each in read_json(tmp_path / "report")["folders"]}
    assert folders == {"src/wsdl/a": 2, "src/wsdl/b": 1, "src/wsdl": 1}


def test_a_verdict_that_is_held_back_has_no_probability(home, result):
    [row] = [row for row in read_rows(home / "report") if row["complete"] == "false"]
    assert "god-object" in row["held_back"]
    assert row["GOWS_probability"] == ""
    assert "<b>1</b> held back" in (home / "report/index.html").read_text(encoding="utf-8")


def test_a_rule_that_raises_is_named_and_fails_the_audit(tmp_path, monkeypatch):
    monkeypatch.setattr("wsap_rules.antipatterns.chatty.violations", lambda *arguments: 1 / 0)
    assert audit(EXAMPLES, tmp_path, "--jobs", 1).exit_code == 2
    assert {row["rule_errors"] for row in read_rows(tmp_path)} == {"chatty"}
    assert "The rule chatty could not be run" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_share_of_unclear_names_agrees_with_the_finding(home, result):
    [row] = [row for row in read_rows(home / "report") if row["service"] == "LegacyGatewayService"]
    assert "4 of the 5 operations" in row["reason"]
    assert float(row["unclear_name_share"]) == 4 / 5


def test_nothing_readable_is_reported_and_fails(tmp_path):
    assert audit(write(tmp_path, {"cut.wsdl": "<definitions"}), tmp_path / "report").exit_code == 2
    assert "No contract could be read" in (tmp_path / "report/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent", "report"], "No such folder"),
        (["estate/a.wsdl", "report"], "not a folder"),
        (["report", "report"], "no .wsdl file"),
        (["estate", "estate/a.wsdl/report"], "--output needs a folder"),
        (["estate", "report", "--jobs", 0], "--jobs must be 1 or more"),
        (["estate", "report", "--select", "god"], "god"),
        (["estate", "report", "--qos", "bad.csv"], "bad.csv:2.*availability"),
        (["estate", ".", "--qos", "services.csv"], "one of the inputs"),
        (["estate", "report", "--trust-model", "model.json"], "--qos"),
    ],
)
def test_what_cannot_be_used_is_refused_and_nothing_is_written(tmp_path, monkeypatch, arguments, message):
    files = {
        "estate/a.wsdl": contract("A", []),
        "bad.csv": "service,availability\nA,often\n",
        "services.csv": QOS.read_text(),
        "report/notes.txt": "",
    }
    monkeypatch.chdir(write(tmp_path, files))
    before = contents(tmp_path / "report")
    with pytest.raises(InputError, match=message):
        audit(*arguments)
    assert contents(tmp_path / "report") == before


def test_an_audit_replaces_an_earlier_one(home, result, tmp_path):
    earlier = shutil.copytree(home / "report", tmp_path / "report")
    assert audit(EXAMPLES, earlier).exit_code == 0
    assert sorted(contents(earlier)) == sorted(FILES)
    assert read_json(earlier)["summary"]["unreadable"] == 0


def test_copies_are_told_from_versions_and_share_a_place(tmp_path):
    shop = (EXAMPLES / "shop.wsdl").read_text()
    extra = '<xsd:complexType name="Extra"/><xsd:element name="extra" type="tns:Extra"/></xsd:schema>'
    files = {f"copy-{number}.wsdl": shop for number in range(4)} | {
        "renamed.wsdl": shop.replace("ShopService", "Outlet"),
        "version.wsdl": shop.replace("<xsd:sequence>", '<xsd:sequence minOccurs="0">', 1),
        "wider.wsdl": shop.replace("</xsd:schema>", extra),
        "wider2.wsdl": shop.replace("</xsd:schema>", extra),
        "vague.wsdl": (EXAMPLES / "legacy-gateway.wsdl").read_text(),
    }
    assert len(set(files.values())) == 5
    audit(write(tmp_path, files), tmp_path / "report")
    report = read_json(tmp_path / "report")
    [group] = report["duplicates"]
    assert [twin["relation"] for twin in group] == ["first"] + ["copy"] * 4 + ["version"] * 2 + ["copy"]
    assert group[-1]["of"] == group[-2]["path"]
    assert group[-3]["difference"].endswith("changes to its messages")
    assert group[-2]["difference"] == "6 types against 5"
    assert {twin["similarity"] for twin in group} == {1}
    places = {Path(place["path"]).name: len(place["duplicates"]) for place in report["fix_first"]}
    assert places == {"copy-0.wsdl": 7, "vague.wsdl": 0}


def test_house_rules_are_counted_and_their_text_stays_text(tmp_path):
    rule = f'[[house-rules]]\nname = "no-ping"\nforbid = "//wsdl:operation[@name=\'Ping\']"\nmessage = "{MARKUP}"'
    write(tmp_path, {"wsap.toml": rule, "a.wsdl": contract("A", ["Ping"]), "b.wsdl": contract("B", [])})
    assert audit(tmp_path, tmp_path / "report").exit_code == 0
    assert read_json(tmp_path / "report")["summary"]["house_rules"] == 1
    page = (tmp_path / "report/index.html").read_text(encoding="utf-8")
    assert "against house rules" in page
    assert "<img" not in page


def test_a_file_on_another_windows_drive_keeps_its_whole_path(monkeypatch):
    monkeypatch.setattr(locations, "os", SimpleNamespace(path=ntpath, sep="\\"))
    root = PureWindowsPath("C:/estate")
    assert paths.below(root, "C:/estate/sales/shop.wsdl") == "sales/shop.wsdl"
    assert paths.below(root, "D:/schemas/money.xsd") == "D:/schemas/money.xsd"
    assert paths.folder_depth(["sales/shop.wsdl", "D:/more/store.wsdl"]) == 1


def test_a_companys_own_domains_are_used_and_the_rest_take_their_cluster(tmp_path):
    subjects = {
        "lonn": ("Lonn", "Ansatt", "Skatt"),
        "helse": ("Pasient", "Journal", "Resept"),
        "skip": ("Havn", "Rederi", "Fartoy"),
    }
    files = {
        f"{folder}/{noun}.wsdl": contract(noun, [noun + other for other in nouns if other != noun])
        for folder, nouns in subjects.items()
        for noun in nouns
    }
    write(tmp_path, files | {"domains.toml": 'personal = ["ansatt", "lonn"]\nbank = ["konto", "rente"]'})
    audit(tmp_path, tmp_path / "report", "--domains", tmp_path / "domains.toml")
    domains = {
        (entry["folder"], entry["domain"]["basis"], entry["domain"]["domain"])
        for entry in read_json(tmp_path / "report")["contracts"]
    }
    assert sorted(domain[:2] for domain in domains) == [
        ("helse", "cluster"),
        ("lonn", "list"),
        ("skip", "cluster"),
    ]
    assert ("lonn", "list", "personal") in domains


def test_an_audit_loads_no_library_that_is_slow_to_start(tmp_path):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    result = run_wsap("audit", EXAMPLES, "--output", tmp_path, env=environment)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "pandas"}
