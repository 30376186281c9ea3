"""Each command, end to end, as installed. .ci/versions runs this where the whole suite would take too long."""

import random
import shlex
import shutil

import pytest

from tests.contracts import about, service, write
from tests.language_client import Client
from tests.support import EXAMPLES, run_wsap

NOUNS = ["Order", "Payroll", "Vehicle", "Newsletter", "Patient", "Warehouse", "Policy", "Ticket"]

# A later command may read what an earlier one wrote.
COMMANDS = [
    ("scan examples --jobs 2", 1, "warning[god-object]"),
    ("scan examples --format json", 1, '"rule": "god-object"'),
    ("scan examples --format sarif", 1, '"ruleId": "god-object"'),
    ("scan examples --format junit", 1, "<failure"),
    ("scan examples/shipment.wsdl --extend-select zeep-client", 0, "Scanned 1 contract"),
    ("scan examples --config examples/company-standard.toml", 1, "declared-fault"),
    ("scan misspelt.wsdl --fix", 0, "Scanned 1 contract"),
    ("diff labelled/0.wsdl labelled/2.wsdl --format json", 1, '"level": "breaking"'),
    ("split examples/shop.wsdl --output parts", 0, ""),
    ("explain god-object", 0, "Why it matters"),
    ("audit examples --qos examples/qos.csv --output audit", 0, "index.html"),
    ("audit labelled --output larger-audit --jobs 2", 0, "index.html"),
    ("stubs examples/shop.wsdl --output java", 0, ""),
    ("metrics java examples/shop.wsdl --format csv", 0, "ShopPort"),
    ("train labelled/labels.csv --output model.json --jobs 2", 0, ""),
    ("scan examples/shop.wsdl --model model.json", 1, "warning[god-object]"),
    ("evaluate labelled/labels.csv --repeats 1 --format json", 0, '"auc"'),
    (
        "study labelled/labels.csv --output study --repeats 1 --jobs 2"
        " --selectors all --samplers smote --classifiers xgb,lssvm-rbf",
        0,
        "lssvm-rbf",
    ),
    ("select ratings.csv --target #good --ignore trust --ignore service --method sigf", 0, "availability"),
    ("cluster labelled --format csv", 0, "membership"),
    ("domain predict examples", 0, "shop.wsdl"),
    ("domain train labelled/labels.csv --output domains.json", 0, ""),
    ("trust score examples/qos.csv", 0, "ShopService"),
    ("trust train ratings.csv --output trust.json --epochs 2", 0, ""),
]


def labelled_services(choose):
    """Thirty services in two domains, of which every third is a god object."""
    files, rows = {}, ["path,GOWS,domain"]
    for number in range(30):
        is_god = number % 3 == 0
        nouns = [NOUNS[number % 2], *choose.sample(NOUNS[2:], 3 if is_god else 0)]
        files[f"labelled/{number}.wsdl"] = service(about(nouns)[choose.randrange(3) :], f"Service{number}")
        rows.append(f"{number}.wsdl,{int(is_god)},{NOUNS[number % 2]}")
    return files | {"labelled/labels.csv": "\n".join(rows)}


def ratings(choose):
    rows = ["service,response_time_ms,throughput,availability,trust,#good"]
    for number in range(120):
        trust = choose.random()
        measured = f"{choose.randint(50, 3000)},{choose.randint(1, 40)},{80 + 20 * trust:.1f}"
        rows.append(f"s{number},{measured},{trust:.2f},{int(trust > 0.5)}")
    return {"ratings.csv": "\n".join(rows)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, choose = tmp_path_factory.mktemp("commands"), random.Random(0)
    shutil.copytree(EXAMPLES, folder / "examples")
    write(folder, labelled_services(choose) | ratings(choose))
    write(folder, {"misspelt.wsdl": service(about(["Order"])).replace("/soap/http", "/soap/htpp")})
    return folder


@pytest.mark.parametrize(("command", "status", "expected"), COMMANDS, ids=[row[0][:40] for row in COMMANDS])
def test_the_command_works(folder, command, status, expected):
    arguments = shlex.split(command)
    result = run_wsap(*arguments, cwd=folder)
    assert result.returncode == status, result.stderr
    assert expected in result.stdout
    if "--output" in arguments:
        assert (folder / arguments[arguments.index("--output") + 1]).exists()


def test_the_server_works(folder):
    with Client(folder) as client:
        client.edit("misspelt.wsdl", service(about(["Order"])).replace("/soap/http", "/soap/htpp"))
        where = client.diagnostics("misspelt.wsdl")[0]["range"]
        assert client.actions("misspelt.wsdl", where, only=["source.fixAll"])
        assert "orderRef" in client.at("hover", "misspelt.wsdl", '"tns:Or|der"')["contents"]["value"]
