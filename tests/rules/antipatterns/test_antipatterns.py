"""The five verdicts, on cases that the training set has nothing like."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.contracts import GOD_OBJECT, SOUND, VAGUE, about, declarations, definitions, service, types
from tests.rules.antipatterns.scans import detected, scanned, warnings

NOUNS = "Order Payroll Vehicle Newsletter Patient Warehouse Policy Ticket Course Loan Recipe Flight".split()
VERBS = (
    "Create Cancel Approve Submit Issue Schedule Track Find Renew Settle Get Update Audit Transfer".split()
)
ATTRIBUTES = "Name Street City Postcode Phone Email Fax Title Birthday Language Rating Country Tier".split()
STYLES = [
    lambda verb, noun: f"{verb}{noun}({noun.lower()}:{noun}) -> result:{noun}",
    lambda verb, noun: f"{verb.lower()}_{noun.lower()}({noun.lower()}Id:int, sessionKey) -> status",
    lambda verb, noun: f"{noun}{verb}(id:int) -> result",
    lambda verb, noun: f"Acme{verb}{noun}(request:{noun}) -> response:Outcome",
    lambda verb, noun: f"OpenText{verb}{noun}ForTenant(tenantId, {noun.lower()}Id) -> reference",
]
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def some(words, fewest, most):
    return st.lists(st.sampled_from(words), min_size=fewest, max_size=most, unique=True)


@seeded
@given(some(NOUNS, 4, 8), some(VERBS, 6, 10), st.sampled_from(STYLES))
def test_dozens_of_operations_on_several_subjects_are_a_god_object(nouns, verbs, style):
    finding = warnings([style(verb, noun) for noun in nouns for verb in verbs])["god-object"]
    split = {group.name: len(group.operations) for group in finding.groups}
    assert split == {noun.lower(): len(verbs) for noun in nouns}


@pytest.mark.parametrize(
    "pattern", ["{verb}{noun}Record", "{verb}Corp{noun}", "BAPI_{noun}_{verb}", "Acme{noun}{verb}"]
)
def test_a_word_in_every_name_hides_no_god_object(pattern):
    names = [(pattern.format(verb=verb, noun=noun), noun) for noun in NOUNS[:5] for verb in VERBS[:5]]
    assert len(warnings([f"{name}(record:{noun})" for name, noun in names])["god-object"].groups) == 5


@pytest.mark.parametrize(
    "signatures",
    [
        [f"{noun}{verb}({noun.lower()}Nr)" for noun in ("Rechnung", "Raum", "Fahrzeug", "Beschwerde", "Brief")
         for verb in ("Erfassen", "Pruefen", "Stornieren", "Genehmigen", "Drucken")],
        [verb + noun for noun in "发票 员工 车辆 新闻 房间".split() for verb in "创建 更新 取消 审批 查询".split()],
        about(["Order"], VERBS) + about(["Payroll", "Vehicle", "Newsletter"], VERBS[:4]),
    ],
    ids=["verb last", "no word ends", "one subject leads"],
)  # fmt: skip
def test_other_shapes_of_a_god_object(signatures):
    assert len(warnings(signatures)["god-object"].groups) in (4, 5)


def test_operations_that_share_nothing_have_low_cohesion():
    nouns = [*NOUNS, *ATTRIBUTES]
    signatures = [f"{verb}{noun}(it:{noun})" for verb, noun in zip(VERBS * 2, nouns, strict=False)]
    assert scanned(service(signatures), ["low-cohesion"]).findings


def test_a_split_follows_shared_data_as_well_as_names():
    payslips = [f"{verb}Payslip(payroll:Payroll) -> receipt:Payroll" for verb in ("Print", "Mail", "Correct")]
    groups = dict(warnings(GOD_OBJECT + payslips)["god-object"].groups)
    assert "MailPayslip" in groups["payroll"] and len(groups) == 4


def test_one_task_on_many_things_is_no_god_object():
    assert "god-object" not in warnings([f"Validate{noun}(it:{noun})" for noun in (*NOUNS, *ATTRIBUTES)])


def test_run_together_names_are_parted():
    names = [f"{verb}{noun}" for noun in ("user", "domain", "invoice", "vehicle") for verb in VERBS[:7]]
    assert len(warnings([name.lower() for name in names])["god-object"].groups) == 4


@pytest.mark.parametrize("parts", [("Order", "OrderLine", "OrderNote"), ("Order", "Line", "Payment", "Note")])
def test_a_large_service_on_one_subject_is_no_god_object(parts):
    signatures = [f"{verb}{part}(order:Order) -> updated:Order" for verb in VERBS[:8] for part in parts]
    assert "god-object" not in warnings(signatures)


@seeded
@given(some(ATTRIBUTES, 5, 13), st.sampled_from(["", "Customer"]), st.sampled_from(["", "customerId:int"]))
def test_accessors_of_single_attributes_are_a_data_service_and_chatty(attributes, noun, key):
    getters = [f"get{noun}{name}({key}) -> {name.lower()}" for name in attributes]
    signatures = getters + [f"set{noun}{name}({key} {name.lower()})" for name in attributes]
    found = warnings(signatures)
    assert found.keys() == {"chatty"} and detected(signatures) == {"DWS", "CWS"}
    assert sorted(len(group.operations) for group in found["chatty"].groups) == [len(attributes)] * 2


@pytest.mark.parametrize(
    ("getter", "setter"),
    [
        ("get{}(user, password, id) -> value", "set{}(user, password, id, value)"),
        ("get{}(id) -> status:int, value", "set{}(id, value) -> status:int"),
        ("get{}(auth:Credentials, key:Key) -> value", "set{}(auth:Credentials, key:Key, value)"),
        ("Read{}(id) -> value", "Update{}(id, value) -> outcome:Outcome"),
        ("obtener{}(id) -> valor", "establecer{}(id, valor)"),
        ("Check24Get{}(id) -> value", "Check24Set{}(id, value)"),
    ],
)
def test_accessors_show_through_a_contracts_habits(getter, setter):
    signatures = [each.format(name) for name in ATTRIBUTES for each in (getter, setter)]
    assert detected(signatures) == {"DWS", "CWS"}


@pytest.mark.parametrize(
    "signatures",
    [
        "doit dostuff processdata".split(),
        "Trans01 Trans02 Trans03 Trans04".split(),
        "operationOne operationTwo doSomething doTask".split(),
        VAGUE,
        [f"{name}(invoice:Invoice)" for name in ("doIt", "op2", "process", "execute", "handleRequest")],
        [f"{name}(invoice:Invoice)" for name in ("ZMM001", "TX_17", "F42", "CUSTINQ01", "X1")],
        [f"{verb}Invoice(arg0, arg1) -> return:Invoice" for verb in VERBS[:5]],
    ],
)
def test_names_that_say_nothing_are_ambiguous_and_are_named(signatures):
    evidence = " ".join(warnings(signatures)["ambiguous"].evidence)
    assert min(signatures).partition("(")[0] in evidence


@seeded
@given(st.sampled_from(NOUNS), some(VERBS, 4, 12), st.sampled_from(STYLES))
def test_a_cohesive_well_named_service_gets_no_warning(noun, verbs, style):
    assert not warnings([style(verb, noun) for verb in verbs])


@pytest.mark.parametrize(
    "names",
    [
        "RechnungErstellen RechnungStornieren RechnungsadresseDesKundenÄndern ZahlungseingangVerbuchen",
        "créerLaFacture annulerLaFacture calculerLeMontantDesFraisDeLivraison envoyerUneRelanceAuClient",
        "crearFactura anularFactura consultarEstadoDeLaFacturaDelCliente registrarPago",
        "СоздатьСчёт ОтменитьСчёт ПолучитьСчёт ОплатитьСчёт",
        "创建发票 取消发票 查询发票 支付",
        "vystavFakturu zrusFakturu zjistiStavFaktury zaplatFakturu",
        "GetItem SetItem GetItemInfo AddItem ReserveItem",
        "File1099 File1040 FileW2 AmendFiling",
        "CreatePurchaseOrder CreatePurchaseOrderLineItem CancelPurchaseOrder CancelPurchaseOrderLineItem",
        "SendSMS GetVAT ValidateIBAN PING",
        "CREATE_INVOICE CANCEL_INVOICE SEND_1099_FORM LOGIN",
    ],
)
def test_a_clear_name_in_any_language_is_not_ambiguous(names):
    assert not warnings([f"{name}(invoice:Invoice) -> copy:Invoice" for name in names.split()])


@pytest.mark.parametrize(
    "signatures",
    [
        about(["TaxReturn"], ["Submit"]),
        about(["Loan"], ["Request", "Repay"]),
        ["SignDocument(pdf:base64Binary)"],
        ["OpenTicket(title) -> number:int", "EscalateTicket(number:int)", "CloseTicket(number:int)"],
    ],
)
def test_few_operations_are_not_enough_for_fine_grained(signatures):
    assert not warnings(signatures)


def test_short_inputs_with_a_convention_are_clear():
    assert not warnings(
        ["Add(a, b)", "MixColour(r, g, b)", "MeasureRoute(x1, y1, x2, y2)", "RaisePower(x, n)"]
    )


def test_a_message_that_is_not_defined_is_not_taken_for_an_empty_one():
    text = service([f"Get{name}Report(query:Query) -> report:Report" for name in NOUNS])
    assert {each.rule for each in scanned(text.replace('message="tns:', 'message="'), None).failures} == {
        "unresolved-reference"
    }


def test_a_fragment_is_fine_grained():
    assert detected(["CheckStatus(faxId) -> status"]) == {"FGWS"}
    [finding] = scanned(service(["ToFahrenheit(celsius:double) -> fahrenheit:double"])).findings
    assert (finding.rule, finding.severity) == ("fine-grained", "info")


@pytest.mark.parametrize("signatures", [SOUND, GOD_OBJECT, VAGUE])
def test_renaming_the_provider_changes_nothing(signatures):
    renamed = service(signatures, "XigniteGlobalData", "http://www.xignite.com/services/")
    assert scanned(renamed).antipatterns == scanned(service(signatures, "Acme")).antipatterns


@pytest.mark.parametrize(
    ("signatures", "still_detected"), [(SOUND[:1], []), (GOD_OBJECT, []), (VAGUE, ["AWS"])]
)
def test_a_missing_schema_holds_back_all_that_it_could_change(signatures, still_detected):
    missing = types('<xs:include schemaLocation="gone.xsd"/>')
    contract = scanned(definitions(missing + "".join(declarations(signatures)[1])), None)
    assert [label for label, each in contract.antipatterns.items() if not each.held_back] == still_detected
    assert [label for label, each in contract.antipatterns.items() if each.detected] == still_detected
    assert [each.rule for each in contract.findings if each.severity == "error"] == ["missing-import"]


@pytest.mark.parametrize(
    "signatures",
    [
        [f"Search{noun}(keyword, page:int) -> hits:Hits" for noun in (*NOUNS, *ATTRIBUTES)],
        [f"Get{noun}Rates(day:date, currency) -> table:Table" for noun in (*NOUNS, *ATTRIBUTES)],
        [f"get{name}(customerId) -> value" for name in (*NOUNS, *ATTRIBUTES)],
    ],
    ids=["a search for each category", "a table for each region", "one record"],
)
def test_variants_of_one_job_are_no_god_object(signatures):
    assert "god-object" not in warnings(signatures)


def test_many_subjects_with_one_output_type_are_a_god_object():
    signatures = [f"{verb}{noun}({noun.lower()}Id) -> result:Result" for noun in NOUNS for verb in VERBS[:5]]
    assert "god-object" in warnings(signatures)


@pytest.mark.parametrize(
    "signatures",
    [
        [f"get_{name.lower()}(customer_id) -> value" for name in ATTRIBUTES],
        [f"{name}(customerId) -> result" for name in ATTRIBUTES],
        [
            signature.format(name.lower())
            for name in ATTRIBUTES
            for signature in ("get_{}(names*) -> values*", "set_{}(names*, values*)")
        ],
        [*(f"Set{name}(value)" for name in ATTRIBUTES), "Send() -> receipt"],
    ],
    ids=["snake case", "a noun alone", "lists of keys", "set and then run"],
)
def test_every_kind_of_accessor_is_chatty(signatures):
    assert "chatty" in warnings(signatures)


@pytest.mark.parametrize("verbs", ["Create Get Update Delete", "Criar Obter Alterar Excluir"])
def test_bare_create_read_update_and_delete_are_a_data_service(verbs):
    shapes = ("{0}{1}(it:{1}) -> id", "{0}{1}(id) -> it:{1}", "{0}{1}(it:{1})", "{0}{1}(id)")
    pairs = list(zip(shapes, verbs.split(), strict=True))
    assert "data-service" in warnings(
        [shape.format(verb, noun) for noun in NOUNS[:2] for shape, verb in pairs]
    )


@pytest.mark.parametrize(
    "signature",
    ["process(xml) -> result", "invoke(request:anyType) -> result", "execute(command, order) -> result"],
)
def test_one_generic_operation_that_carries_anything_is_ambiguous(signature):
    assert "could hold anything" in " ".join(warnings([signature], "Billing")["ambiguous"].evidence)


def test_private_abbreviations_are_pointed_out():
    signatures = [f"{name}(invoice:Invoice)" for name in ("QRY", "updCst", "a", "b2")]
    [finding] = scanned(service(signatures)).findings
    assert finding.rule == "ambiguous" and "updCst" in " ".join(finding.evidence)


def test_inputs_named_by_type_and_position_are_ambiguous():
    assert "ambiguous" in warnings([f"{verb}Invoice(String_1, Date_2:date)" for verb in VERBS[:3]])


def test_a_number_that_is_part_of_a_term_makes_no_twin():
    assert not scanned(service(["ValidateISBN10(book:Book)", "ValidateISBN13(book:Book)"])).findings
