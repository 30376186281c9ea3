"""What the reports say of services, ports and contracts."""

import json
import re

import pytest
from lxml import etree

import wsap
from tests.antipattern.compatibility.gates import OPTIONAL, REQUIRED, importing
from tests.antipattern.compatibility.pairs import SERVICE, sequence, wsdl_of
from tests.antipattern.compatibility.test_services import DOCUMENT, PORT, TYPES, edited
from tests.contracts import service, write
from tests.support import run_wsap
from wsap.compatibility.reports import markdown, text
from wsap.compatibility.reports.wording import summary
from wsap.reports import Style


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def compared(folder, old, new):
    for side, files in (("old", old), ("new", new)):
        write(folder / side, files if isinstance(files, dict) else {"a.wsdl": files})
    return wsap.diff("old", "new")


def items(report):
    return re.findall("^(?:- |#).*", markdown.render(report, Style()), re.MULTILINE)


def estate(*more):
    return {
        f"{name.lower()}.wsdl": service([f"List{name}", *more], name, f"urn:{name}")
        for name in ("Bills", "Orders")
    }


def test_every_format_tells_the_services_apart(tmp_path):
    report = compared(tmp_path, estate(), estate("ping"))
    assert items(report) == [
        "# Changes to 2 services",
        *("## Bills", "### Compatible changes", "- Operation `ping` is new."),
        *("## Orders", "### Compatible changes", "- Operation `ping` is new."),
    ]
    assert re.findall("^(?:==|compatible).*", text.render(report, Style()), re.MULTILINE) == [
        *("== Bills (new/bills.wsdl)", "compatible[operation-added]: ping is new"),
        *("== Orders (new/orders.wsdl)", "compatible[operation-added]: ping is new"),
    ]
    assert report.to_dict()["services"] == [
        {"name": "Bills", "contract": "new/bills.wsdl", "changes": [0]},
        {"name": "Orders", "contract": "new/orders.wsdl", "changes": [1]},
    ]
    for name in ("concise", "sarif", "github", "gitlab", "junit"):
        output = run_wsap("diff", "old", "new", "--verbose", "--format", name).stdout
        assert set(re.findall(r"(\w+): ping is new", output)) == {"Bills", "Orders"}, name


def test_a_shared_type_is_in_each_services_notes_by_its_own_names(tmp_path):
    other = edited(
        importing("t.xsd"), '"Desk"', '"Bar"', 'tns:Desk"', 'tns:Bar"', 'ion name="Ask"', 'ion name="Tell"'
    )
    contracts = {"a.wsdl": importing("t.xsd"), "b.wsdl": other}
    report = compared(tmp_path, contracts | {"t.xsd": OPTIONAL}, contracts | {"t.xsd": REQUIRED})
    assert [line for line in items(report) if "requests" in line or line.startswith("## ")] == [
        *("## Bar", "- `Ask/a` is now required (in requests of Tell). See example 1."),
        *("## Desk", "- `Ask/a` is now required (in requests of Ask). See example 1."),
    ]
    assert text.render(report, Style()).count("breaking[") == 1
    junit = etree.fromstring(run_wsap("diff", "old", "new", "--format", "junit").stdout.encode())
    assert [(suite.get("name"), suite.get("failures")) for suite in junit] == [
        ("new/a.wsdl", "1"),
        ("new/b.wsdl", "1"),
    ]


SECOND = edited(
    SERVICE, "Desk", "Bar", "Main", "Side", "/desk", "/bar", '"In"', '"In2"', ":In", ":In2", "Out", "Out2"
)
SECOND = edited(SECOND, '"tns:Ask"', '"tns:Ask2"')


def test_services_of_one_contract_are_told_apart(tmp_path):
    old = wsdl_of(TYPES, SERVICE + SECOND)
    report = compared(tmp_path, old, edited(old, '"Ask2" type="tns:T"', '"Ask2" type="int"'))
    assert items(report)[0] == "# Changes to Bar"


def test_a_port_is_named_if_another_has_the_operation_too(tmp_path):
    two_types = re.sub(
        r'</wsdl:service>(.*)<wsdl:service name="Bar">(.*)', r"\2\1", SERVICE + SECOND, flags=re.DOTALL
    )
    old = wsdl_of(TYPES, two_types)
    report = compared(tmp_path, old, edited(old, '"Ask2" type="tns:T"', '"Ask2" type="int"'))
    assert "(in requests of Ask, at port Side)" in items(report)[2]
    assert json.dumps(report.to_dict()["changes"][0]["services"][0]["ports"]) == '["Side"]'

    twins = edited(DOCUMENT, PORT, PORT + edited(PORT, "Main", "Spare", "/desk", "/spare"))
    assert "(in requests of Ask)" in items(compared(tmp_path, twins, edited(twins, '"int"', '"short"')))[2]


def test_an_operation_that_a_second_port_gains_is_new_there(tmp_path):
    whole = service(["Place", "ping"])
    binding = re.search(r"<wsdl:binding.*</wsdl:binding>", whole, re.DOTALL)[0]
    spare = edited(binding, "TestB", "SpareB")
    port = (
        '<wsdl:port name="Spare" binding="tns:SpareBinding"><soap:address location="urn:spare"/></wsdl:port>'
    )
    new = edited(whole, binding, binding + spare, "</wsdl:service>", port + "</wsdl:service>")
    without_ping = re.sub('<wsdl:operation name="ping">.*?</wsdl:operation>', "", spare, flags=re.DOTALL)
    report = compared(tmp_path, edited(new, spare, without_ping), new)
    assert items(report)[2:] == ["- Operation `ping` is new (at port Spare)."]


def test_a_split_is_one_contract(tmp_path):
    names = ["Place", "Bill", "Ship", "Refund"]
    report = compared(tmp_path, service(names), {f"{name}.wsdl": service([name], name) for name in names})
    assert summary(report).startswith("Compared 1 contract (now 4): ")
    assert summary(wsap.diff("new", "old")).startswith("Compared 4 contracts (now 1): ")
    assert summary(wsap.diff("new", "new")) == "Compared 4 contracts: no changes."


def test_release_notes_leave_no_operation_or_value_out(tmp_path):
    old = service([f"Get{number}" for number in range(12)])
    new = re.sub('(name="Get[0-7]"><soap:operation)', r'\1 style="rpc"', old)
    notes = items(compared(tmp_path, old, new))
    assert "- Each of the 8 operations in list 1 had the document style, and now has rpc." in notes
    assert "- List 1: Get0, Get1, Get2, Get3, Get4, Get5, Get6 and Get7." in notes
    assert (
        "- Every operation had the document"
        in items(compared(tmp_path, old, edited(old, "<soap:binding", '<soap:binding style="rpc"')))[2]
    )

    def codes(count):
        values = "".join(f'<enumeration value="E_{number}"/>' for number in range(count))
        restriction = f'<restriction base="string">{values}</restriction>'
        return wsdl_of(sequence(f'<element name="a"><simpleType>{restriction}</simpleType></element>'))

    notes = items(compared(tmp_path, codes(9), codes(1)))
    assert notes[2].endswith("and 3 more (in requests of Ask). All 8 are in list 1. See example 1.")
    assert "- List 1: 'E_1', 'E_2', 'E_3', 'E_4', 'E_5', 'E_6', 'E_7' and 'E_8'." in notes
