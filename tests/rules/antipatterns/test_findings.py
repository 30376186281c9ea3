"""What the five rules warn of, what they only advise, and where."""

import re

import pytest

import wsap
from tests.contracts import GOD_OBJECT, SOUND, VAGUE, about, declarations, definitions, service, types, write
from tests.rules.antipatterns.scans import detected, scanned, warnings
from wsap_rules.verdict import judge

ATTRIBUTES = "Name Street City Postcode Phone Email Fax Title Birthday Language Rating Country".split()
GETTERS = [f"get{name}(customerId) -> value" for name in ATTRIBUTES]
SETTERS = [f"set{name}(customerId, value)" for name in ATTRIBUTES]


def severities(signatures, name="Test"):
    return {finding.rule: finding.severity for finding in scanned(service(signatures, name)).findings}


def several_services(**services):
    components, items = [], []
    for name, signatures in services.items():
        own_components, own_items = declarations(signatures, name)
        components, items = components + own_components, items + own_items
    return definitions("\n".join([types("\n".join(components)), *items]))


@pytest.mark.parametrize(
    ("probability", "symptoms", "is_detected", "basis", "outcome"),
    [
        (0.9, "visible", True, "model", "0.90 (detected)"),
        (0.9, "none", False, "definition", "0.90 (no symptoms)"),
        (0.2, "visible", False, "model", "0.20 (some symptoms, but below 0.40)"),
        (0.2, "none", False, "model", "0.20"),
    ],
)
def test_a_verdict_keeps_the_models_probability_and_says_what_decided(
    probability, symptoms, is_detected, basis, outcome
):
    verdict = judge(probability, 0.4, symptoms)
    assert (verdict.probability, verdict.detected) == (probability, is_detected)
    assert (verdict.basis, verdict.outcome) == (basis, outcome)


@pytest.mark.parametrize(
    ("signatures", "label"),
    [
        (GOD_OBJECT, "GOWS"),
        (about(ATTRIBUTES[1:]), "GOWS"),
        (GETTERS + SETTERS, "CWS"),
        (GETTERS, "CWS"),
        (GETTERS + SETTERS, "DWS"),
        (VAGUE, "AWS"),
    ],
)
def test_the_model_knows_the_clear_cases(signatures, label):
    verdict = scanned(service(signatures)).antipatterns[label]
    assert verdict.detected and verdict.basis == "model" and verdict.probability > 0.5


@pytest.mark.parametrize(
    ("rule", "signatures"), [("god-object", GOD_OBJECT), ("chatty", GETTERS), ("ambiguous", VAGUE)]
)
def test_the_port_type_at_fault_is_named_and_located(rule, signatures):
    larger = [
        f"{verb}Invoice{part}(invoice:Invoice)" for verb in "Send Void Pay".split() for part in ATTRIBUTES
    ]
    text = several_services(Accounts=larger, Culprit=signatures)
    [finding] = scanned(text).failures
    assert finding.rule == rule and "CulpritPort" in finding.message
    assert '<wsdl:portType name="CulpritPort">' in text.splitlines()[finding.line - 1]


def test_port_types_that_already_part_the_subjects_are_no_god_object():
    parted = {subject: about([subject]) for subject in ("Order", "Payroll", "Vehicle", "Newsletter")}
    assert not scanned(several_services(**parted)).failures


def test_housekeeping_is_set_apart_and_an_entitys_operations_stay_together():
    searches = ["search(text) -> hits:Hits", "searchMore(cursor) -> page:Page"]
    jobs = [f"Import{thing}(it:{thing}) -> ticket" for thing in ("Order", "Payroll", "Vehicle")]
    chores = [
        "login(user, password) -> session",
        "logout(session)",
        "ping()",
        "getVersion() -> version",
        "progress(ticket) -> percent",
    ]
    signatures = GOD_OBJECT + searches + jobs + chores
    groups = {group.name: set(group.operations) for group in warnings(signatures)["god-object"].groups}
    assert groups["housekeeping"] == {"login", "logout", "ping", "getVersion", "progress"}
    assert any({"search", "searchMore"} <= operations for operations in groups.values())
    assert sum(map(len, groups.values())) == len(set().union(*groups.values())) == len(signatures)


@pytest.mark.parametrize("link", ["By", "Por"])
def test_lookup_keys_are_no_subjects(link):
    things, keys = ("Order", "Payroll", "Vehicle", "Newsletter"), ("Title", "Owner", "Region")
    lookups = [f"Find{thing}{link}{key}({key.lower()}) -> found:{thing}" for thing in things for key in keys]
    groups = warnings(GOD_OBJECT + lookups)["god-object"].groups
    assert {group.name: len(group.operations) for group in groups} == {thing.lower(): 10 for thing in things}


def test_a_generic_api_has_no_split_and_says_so():
    verbs = "add get update delete upsert search attach".split()
    signatures = [
        f"{verb}{suffix}(record:Record) -> outcome:Outcome" for verb in verbs for suffix in ("", "List")
    ]
    [finding] = scanned(service(signatures, "Ledger"), ["god-object"]).findings
    assert (finding.rule, finding.severity, finding.groups) == ("god-object", "info", ())
    assert "no split by subject" in finding.message


@pytest.mark.parametrize(
    ("signatures", "name"),
    [
        (["invoke(request:Refund) -> response:Receipt"], "TicketRefund"),
        (["get(query:Query)", "getAll(query:Query)", "add(campaign:Campaign)"], "Campaigns"),
        (["WhoIs(domain:Domain)", "NumToStr(number:Number)"], "Test"),
        ([f"{verb}(number1:int, number2:int)" for verb in ("Subtract", "Multiply", "Divide")], "Test"),
        (["Submit(arg0:TaxReturn)", "Amend(arg0:TaxReturn)"], "Test"),
        ([f"GetDomesticHotelRoomBooking{end}(it:Booking)" for end in ("", "List", "Cancellation")], "Test"),
    ],
)
def test_names_that_hide_nothing_get_no_finding(signatures, name):
    assert "ambiguous" not in severities(signatures, name)


def test_one_placeholder_among_good_operations_is_advice():
    assert severities([*SOUND, "RemindInvoice(arg0, arg1)"]) == {"ambiguous": "info"}


def test_the_main_cause_of_ambiguity_comes_first():
    signatures = [f"{verb}Invoice(arg0, arg1)" for verb in ("Send", "Void", "Pay")] + [
        "doIt(invoice:Invoice)"
    ]
    assert warnings(signatures)["ambiguous"].evidence[0].startswith("inputs that say nothing")


def test_one_cause_gives_one_finding_and_both_verdicts():
    assert severities(GETTERS + SETTERS) == {"chatty": "warning"}
    assert detected(GETTERS + SETTERS) == {"CWS", "DWS"}
    [alone] = scanned(service(GETTERS + SETTERS), ["data-service"]).failures
    assert alone.rule == "data-service"


def test_alternatives_and_lookups_of_whole_records_are_not_merged():
    charts = [
        f"Get{kind}Chart{form}(symbol) -> chart"
        for kind in ("Daily", "Yearly")
        for form in ("", "Url", "Binary", "Xml", "Pdf")
    ]
    reports = [f"Get{name}Report(symbol) -> report:Report" for name in ATTRIBUTES]
    assert not warnings(charts + reports)


def test_accessors_of_different_records_are_merged_apart():
    getters = [
        f"get{record}{name}(id) -> value" for record in ("Customer", "Supplier") for name in ATTRIBUTES
    ]
    assert [group.name for group in warnings(getters)["chatty"].groups] == ["getCustomer", "getSupplier"]


def test_the_merged_operations_can_be_pasted_beside_the_old_ones(tmp_path):
    import zeep

    text = service(GETTERS + SETTERS)
    pieces = re.split(r"<!--.*-->", warnings(GETTERS + SETTERS)["chatty"].snippet)[1:]
    pasted = text
    for piece, before in zip(
        pieces, ("</xs:schema>", "<wsdl:portType", "</wsdl:portType>", "</wsdl:binding>"), strict=True
    ):
        pasted = pasted.replace(before, piece + before)
    path = write(tmp_path, {"new.wsdl": pasted, "old.wsdl": text})
    assert not wsap.scan(path, select=["correctness"]).contracts[0].failures
    client = zeep.Client(str(path))
    request = client.create_message(client.service, "setCustomer", customerId="7", city="Oslo")
    assert [field.text for field in request[0][0]] == ["7", "Oslo"]
    assert len(client.get_element("{urn:test}getCustomerResponse").type.elements) == len(ATTRIBUTES)


def test_a_merged_operation_gets_an_action_of_its_own():
    text = service(GETTERS).replace('soapAction=""', 'soapAction="urn:7"')
    assert 'soapAction="urn:getCustomer"' in scanned(text).failures[0].snippet


def test_what_stands_before_the_verb_is_the_record():
    holders = ("Machine", "MachineDebugger", "Host", "Guest")
    found = warnings([f"{holder}_get{name}(handle) -> value" for holder in holders for name in ATTRIBUTES])
    assert {group.name for group in found["chatty"].groups} == {f"{holder}_get" for holder in holders}


def test_a_plain_word_can_be_an_entity():
    items = [
        f"{verb}Item(it:{kind})"
        for verb, kind in (("Get", "Order"), ("Move", "Payroll"), ("Copy", "Vehicle"))
    ]
    groups = warnings(GOD_OBJECT + items)["god-object"].groups
    assert any({"GetItem", "MoveItem", "CopyItem"} <= set(group.operations) for group in groups)


def test_a_fragment_is_judged_alone_and_the_run_names_what_to_merge_it_with(tmp_path):
    files = {
        f"{name}.wsdl": service([f"Get{name}(customerId) -> value"], name, f"http://acme.example/{name}")
        for name in ("Phone", "Email")
    }
    [alone] = wsap.scan(
        write(tmp_path, {"Phone.wsdl": files["Phone.wsdl"]}), select=["fine-grained"]
    ).findings
    files["copy.wsdl"] = files["Email.wsdl"]
    files["Other.wsdl"] = service(["GetFax(customerId) -> value"], "Fax", "http://other.example/fax")
    files["Units.wsdl"] = service(["ToKelvin(celsius) -> kelvin"], "Units", "http://acme.example/units")
    path = write(tmp_path, files)
    assert wsap.scan(path, select=["fine-grained"]).findings == [alone] and alone.severity == "info"
    candidates = wsap.scan(tmp_path, select=["merge-candidates"]).findings
    assert [finding.message for finding in candidates] == [
        "Email could be one service with Phone",
        "Phone could be one service with Email",
    ]


@pytest.mark.parametrize("namespace", ["http://größe.example/übung", "urn:заказ:a%20b"])
def test_merged_operations_are_written_for_any_namespace(namespace):
    contract = scanned(service(GETTERS, "Test", namespace))
    assert not contract.rule_errors
    assert 'element="tns:getCustomer"' in contract.failures[0].snippet


def test_a_reply_of_several_fields_is_no_single_value():
    lookups = [f"get{name}(customerId) -> code, text, since:date, until:date" for name in ATTRIBUTES]
    for finding in scanned(service(lookups)).findings:
        assert "single value" not in " ".join([finding.message, *finding.evidence])


def test_a_god_objects_finding_counts_the_classes_that_a_client_generates():
    contract = scanned(service(GOD_OBJECT))
    classes = contract.to_dict()["class_metrics"]["classes"]
    assert classes > len(GOD_OBJECT)
    assert (
        f"a Java client must generate {classes} classes to call any one of them"
        in contract.failures[0].evidence
    )


def test_a_health_check_is_no_fragment():
    assert not detected(["Ping(text) -> reply", "GetVersion() -> version"])


@pytest.mark.parametrize(
    ("vocabulary", "signatures", "rule", "is_found"),
    [
        ('clear = ["QRY", "TX0042"]', ["QRY(it:Loan)", "TX0042(it:Loan)"], "ambiguous", False),
        ('housekeeping = ["getState"]', ["getState(node) -> state"], "fine-grained", False),
        ('read = ["er"]', [f"er{name}(kunde) -> svar:boolean" for name in ATTRIBUTES], "chatty", True),
    ],
)
def test_a_teams_vocabulary_changes_the_verdict(tmp_path, vocabulary, signatures, rule, is_found):
    path = write(tmp_path, {"s.wsdl": service(signatures)})
    assert bool(wsap.scan(path, select=[rule]).findings) != is_found
    write(tmp_path, {"wsap.toml": f"[vocabulary]\n{vocabulary}"})
    assert bool(wsap.scan(path, select=[rule]).findings) == is_found
