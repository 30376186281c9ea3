"""The rules that read names: what they find, what they pass over, and how a team adds its words."""

import pytest

import wsap
from wsap_metrics.names import meanings
from wsap_metrics.names.meanings import is_money, text_meaning, versions
from wsap_metrics.names.vocabulary import NO_VOCABULARY
from wsap_rules.manual import whole_document

TEXTS = {
    "credential": "password strPwd api_key LicenseKey Kennwort contraseña motDePasse hasło lösenord Пароль 密码",
    "date": "birthDate startTime DOB dateOfBirth createdAt Lieferdatum fechaInicio dataNascimento GetDateResult",
    "XML": "xml orderXml strXmlRequest GetOrderXmlResult",
    "JSON": "jsonData",
    "a delimited list": "customerIds emailList commaSeparatedNames ReportCSV",
    None: """
        passenger passwordHash encryptedPassword publicKey isPassword ChangePasswordResult update candidate timeZone
        dateFormat travelTime verticalDatum dataSource dataFrom sortByDate GetRateForDateResult xmlFileName XmlLang
        jsonPath csv priceList bids _ 1 in
    """,
}


@pytest.mark.parametrize("meaning", TEXTS)
def test_a_name_tells_what_a_string_holds(meaning):
    names = TEXTS[meaning].split()
    assert {name: text_meaning(name, NO_VOCABULARY) for name in names} == dict.fromkeys(names, meaning)


def test_no_listed_word_is_lost_to_the_quick_check():
    words = (*meanings._CREDENTIALS, *meanings._DATES, *meanings._DATE_ENDINGS)
    assert [word for word in words if not text_meaning(word, NO_VOCABULARY)] == []


def test_money_is_told_from_rates_and_measures():
    money = (
        "unitPrice discountAmount pricePerUnit shippingCharge Rechnungsbetrag beløp valorTotal Сумма".split()
    )
    others = "taxRate pricePercent rainAmount charge total valor latitude costFactor per _".split()
    assert [name for name in money + others if is_money(name, NO_VOCABULARY)] == money


def test_versions_need_a_first_name():
    names = (
        "Send Send2 SendEx Send_V2 SendEx2 PayV1 PayV2 Step1 Step2 GetLine GetLine2 SetIP SetIPV6 Re Renew"
    )
    assert versions(names.split(), NO_VOCABULARY) == {
        **dict.fromkeys(["Send2", "SendEx", "Send_V2", "SendEx2"], "Send"),
        "PayV2": "PayV1",
    }


def found(folder, *rules):
    contracts = wsap.scan(folder, select=list(rules)).contracts
    assert not any(contract.rule_errors for contract in contracts)
    return [finding for contract in contracts for finding in contract.findings]


OWN_WORDS = """
<types><xsd:schema targetNamespace="urn:draft">
  <xsd:element name="Hits"><xsd:complexType><xsd:sequence>
    <xsd:element name="hit" type="xsd:int" maxOccurs="unbounded"/><xsd:element name="hiba" type="xsd:int"/>
  </xsd:sequence></xsd:complexType></xsd:element>
</xsd:schema></types>
<message name="In">
  <part name="titok" type="xsd:string"/><part name="nap" type="xsd:string"/><part name="irat" type="xsd:string"/>
  <part name="osszeg" type="xsd:double"/><part name="lapozo" type="xsd:int"/>
</message>
<message name="Out"><part name="body" element="d:Hits" xmlns:d="urn:draft"/></message>
<portType name="P">
  <operation name="Keres"><input message="tns:In"/><output message="tns:Out"/></operation>
  <operation name="KeresUj"/>
</portType>
<binding name="B" type="tns:P"/>
<service name="S"><port name="S" binding="tns:B"><soap:address location="http://bolt.internal"/></port></service>
"""


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("exposed-credentials", "credential = ['titok']"),
        ("date-as-string", "date = ['nap']"),
        ("money-as-float", "money = ['osszeg']"),
        ("tunnelled-document", "document = ['irat']"),
        ("versioned-operation", "version = ['Uj']"),
        ("unbounded-result", "search = ['keres']"),
        ("placeholder-namespace", "placeholder = ['urn:draft']"),
        ("undercover-faults", "failure = ['hiba']"),
    ],
)
def test_a_vocabulary_extends_each_rule(rule, words, tmp_path):
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", OWN_WORDS))
    assert not found(tmp_path, rule)
    (tmp_path / "wsap.toml").write_text(f"[vocabulary]\n{words}")
    assert len(found(tmp_path, rule)) == 1


def test_a_teams_word_for_paging_bounds_a_search(tmp_path):
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", OWN_WORDS))
    (tmp_path / "wsap.toml").write_text("[vocabulary]\nsearch = ['keres']\npaging = ['lapozo']")
    assert not found(tmp_path, "unbounded-result")


def test_a_lone_schema_is_judged_with_repeats_folded_unless_it_is_a_third_partys(tmp_path):
    (tmp_path / "order.xsd").write_text("""
        <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://tempuri.org/">
          <import namespace="urn:other"/>
          <element name="Order"><complexType>
            <attribute name="dueDate" type="string"/><attribute name="shipDate" type="string"/>
            <attribute name="price" type="float"/><attribute name="linesXml" type="string"/>
          </complexType></element>
        </schema>""")
    assert {finding.rule: finding.occurrences for finding in found(tmp_path, "design")} == {
        "date-as-string": 2,
        "money-as-float": 1,
        "tunnelled-document": 1,
        "placeholder-namespace": 1,
        "unused-definition": 1,
    }
    (tmp_path / "wsap.toml").write_text("third-party = ['order.xsd']")
    assert not found(tmp_path, "design")


@pytest.mark.parametrize(
    ("names", "rule"),
    [
        (
            "PlaceOrder PlaceOrder2 CancelOrder TrackParcel ShipParcel RefundOrder PrintLabel",
            "versioned-operation",
        ),
        ("doIt doIt2 doItEx process process2", "ambiguous"),
    ],
)
def test_twins_get_one_finding(names, rule, tmp_path):
    operations = "".join(f'<operation name="{name}"/>' for name in names.split())
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", f'<portType name="P">{operations}</portType>'))
    assert [finding.rule for finding in found(tmp_path, "ambiguous", "versioned-operation")] == [rule]


def test_twins_in_several_ambiguous_port_types_are_reported_once(tmp_path):
    names = {"P": "doIt doIt2 doItEx process process2", "Q": "run run2 runEx handle handle2"}
    port_types = "".join(
        f'<portType name="{holder}">'
        + "".join(f'<operation name="{name}"/>' for name in own.split())
        + "</portType>"
        for holder, own in names.items()
    )
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", port_types))
    assert [finding.rule for finding in found(tmp_path, "ambiguous", "versioned-operation")] == [
        "ambiguous"
    ] * 2


def test_a_tunnelled_input_gets_one_finding(tmp_path):
    names = "PlaceOrder CancelOrder TrackParcel ShipParcel RefundOrder PrintLabel"
    operations = "".join(f'<operation name="{name}"/>' for name in names.split())
    text = f"""<message name="M"><part name="xml" type="xsd:string"/></message>
        <portType name="P">{operations}<operation name="Submit"><input message="tns:M"/></operation></portType>"""
    (tmp_path / "a.wsdl").write_text(whole_document("a.wsdl", text))
    findings = found(tmp_path, "ambiguous", "tunnelled-document", "whatever-types")
    assert [finding.rule for finding in findings] == ["tunnelled-document"]
