"""Each sentence of the five rules' findings is true of its contract, and is said once."""

import re

import pytest

import wsap
from tests.contracts import GOD_OBJECT, service, write
from tests.rules.antipatterns.scans import scanned

ATTRIBUTES = "Name Street City Postcode Phone Email Fax Title Birthday Language Rating Country".split()
GETTERS = [f"get{name}(customerId) -> value" for name in ATTRIBUTES]


def finding_of(rule, signatures):
    contract = scanned(service(signatures), [rule])
    assert not contract.rule_errors
    [finding] = contract.findings
    return finding


def test_all_operations_means_all():
    tables = [
        signature.format(record)
        for record in ("Order", "Customer")
        for signature in ("create{0}(it:{0})", "get{0}(id) -> it:{0}", "update{0}(it:{0})", "delete{0}(id)")
    ]
    assert (
        finding_of("data-service", tables).message == "All 8 operations of TestPort only read or write data"
    )
    assert finding_of("data-service", [*tables, "ping()"]).message.startswith("8 of the 9 operations")


def test_a_fragment_counts_its_operations_truly():
    lookup = "GetPhone(customerId) -> value"
    assert finding_of("fine-grained", [lookup]).message == "Test is very small: 1 operation on plain values"
    assert finding_of("fine-grained", [lookup, "ping()"]).message.endswith(", housekeeping apart")


def test_an_operations_inputs_are_named_together():
    finding = finding_of("ambiguous", ["SendInvoice(arg0, arg1)", "VoidInvoice(arg0, reason)"])
    assert finding.message == "Unclear names hide the purpose of both operations of TestPort"
    assert finding.evidence[0] == "inputs that say nothing: SendInvoice(arg0, arg1) and VoidInvoice(arg0)"


def test_a_name_is_blamed_once():
    finding = finding_of("ambiguous", [f"TX{number}(loan:Loan)" for number in (1, 2, 3)])
    assert finding.evidence[:-1] == ("named with a bare code: TX1, TX2 and TX3",)


def test_numbered_twins_get_advice_at_least():
    finding = finding_of(
        "ambiguous", ["Send2(to, text, cc)", "Send3(to, text, cc, bcc)", "Recall(messageId)"]
    )
    assert finding.evidence[0] == "hard to tell apart: Send3 / Send2"


def test_accessors_outside_the_merges_are_counted_apart():
    finding = finding_of("chatty", [*GETTERS, "getBalance(accountNumber) -> value"])
    assert finding.message == "TestPort has 12 small operations where 1 call would do"
    assert finding.evidence[:2] == (
        "each moves a single value: getBirthday, getCity, getCountry and 9 more",
        "no merge was found for 1 other such operation",
    )


@pytest.mark.parametrize(("key", "name"), [("customerId", "getCustomer"), ("isbn", "getIsbnDetails")])
def test_a_merged_operation_does_not_seem_to_return_its_key(key, name):
    finding = finding_of("chatty", [getter.replace("customerId", key) for getter in GETTERS])
    assert [group.name for group in finding.groups] == [name]


def test_values_that_no_word_tells_apart_get_fields_of_their_own():
    finding = finding_of("chatty", [f"get_{number}(value2) -> value" for number in range(30)])
    fields = re.findall(r'name="(value\d*)"', finding.snippet)
    assert len(fields) == len(set(fields)) == 31


def test_a_few_stub_classes_are_no_evidence_of_a_god_object(tmp_path):
    names = [signature.partition("(")[0] for signature in GOD_OBJECT]
    operations = "".join(
        f'<operation name="{name}"><input message="tns:Empty"/></operation>' for name in names
    )
    text = f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:tns="urn:a" targetNamespace="urn:a">
        <message name="Empty"/><portType name="Company">{operations}</portType></definitions>"""
    [finding] = wsap.scan(write(tmp_path, {"s.wsdl": text}), select=["god-object"]).findings
    assert finding.groups and "Java" not in " ".join(finding.evidence)
