"""A copy of a contract must not hide a change to the original."""

import pytest

import wsap
from tests.antipattern.compatibility.test_command import BILLS, ORDERS, V1, commit, git
from tests.contracts import service, write

RPC = V1.replace("<soap:binding ", '<soap:binding style="rpc" ')
EDITS = {
    "removal": (service(ORDERS[1:]), {"operation-removed"}),
    "namespace": (service(ORDERS, namespace="urn:other"), {"namespace-changed"}),
    "style": (RPC, {"style-changed"}),
    "deletion": (None, {"operation-removed"}),
}
COPIES = {
    "unchanged": {"client/orders.wsdl": V1},
    "touched": {"client/orders.wsdl": V1 + "<!-- touched -->"},
    "grown": {"client/orders.wsdl": service([*ORDERS, "Quote(id)"])},
    "moved": {"app/orders.wsdl": V1},
}


@pytest.fixture
def reports(tmp_path, monkeypatch):
    """Compares two sets of files as folders, against git, and against git for the service's folder alone."""

    def compare(old, new):
        write(tmp_path / "old", old)
        write(tmp_path / "new", old)
        monkeypatch.chdir(tmp_path / "new")
        git("init", "-q")
        commit()
        git("rm", "-rq", ".")
        write(tmp_path / "new", {name: text for name, text in new.items() if text})
        return wsap.diff("../old", "."), wsap.diff(against="HEAD"), wsap.diff("service", against="HEAD")

    return compare


def kinds_that_fail(reports):
    return [{change.kind for change in report.failures} for report in reports]


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
@pytest.mark.parametrize(("edited", "kinds"), EDITS.values(), ids=EDITS)
def test_a_copy_hides_nothing(reports, edited, kinds, copy):
    old = {"service/orders.wsdl": V1, "client/orders.wsdl": V1}
    found = kinds_that_fail(reports(old, {"service/orders.wsdl": edited, **copy}))
    if edited is None and "app/orders.wsdl" in copy:
        found.pop()  # Of two equal files, the one that moved may as well be the service's.
    assert found == [kinds] * len(found)


def test_a_backup_does_not_keep_the_edited_file_from_being_compared(reports):
    new = {"service/orders.wsdl": service(["Place(id, tax)", "Cancel(id)"]), "service/backup.wsdl": V1}
    assert kinds_that_fail(reports({"service/orders.wsdl": V1}, new)) == [{"required-field-added"}] * 3


def test_an_operation_may_move_to_a_contract_that_lacked_it(reports):
    old = {"service/orders.wsdl": service(ORDERS + BILLS[:1]), "bills.wsdl": service(BILLS[1:], "B")}
    new = {"service/orders.wsdl": V1, "bills.wsdl": service(["Bill(id)", "Refund(id)"], "B")}
    assert kinds_that_fail(reports(old, new)) == [{"operation-removed"}, {"operation-removed"}, set()]


def test_contracts_that_share_an_operation_may_merge(reports):
    old = {"service/bills.wsdl": service(["Bill(id)", "Ping"], "B"), "service/orders.wsdl": V1}
    assert (
        kinds_that_fail(reports(old, {"service/orders.wsdl": service([*ORDERS, "Bill(id)"])})) == [set()] * 3
    )
