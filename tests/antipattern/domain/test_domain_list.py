"""A company's own domains, the reasons for `unknown`, and the fall back on clusters."""

import json

import pytest

from tests.support import EXAMPLES, run_wsap
from tests.topics import write_contract
from wsap.clustering import cluster_services
from wsap.domain import UNKNOWN, assign_domains, contract_words, description_words, read_domain_list
from wsap.domain.assignment import named_after_clusters
from wsap_metrics.errors import InputError
from wsap_metrics.reading import read_contract

NORWEGIAN = {
    "personal": ["Ansatt", "Lonnsslipp", "Ferie", "Stilling", "Arbeidstid"],
    "helse": ["Pasient", "Henvisning", "Resept", "Fastlege", "Sykehus"],
    "havn": ["Rederi", "Kaiplass", "Anlop", "Fartoy", "Lasting"],
}
SUBJECT_OF = [subject for subject in NORWEGIAN for _ in range(5)]


@pytest.fixture
def estate(tmp_path):
    """Five services of each subject, all with the same verbs. Each lacks two of its subject's nouns."""
    services = []
    for subject, nouns in NORWEGIAN.items():
        for start in range(5):
            own = (nouns * 2)[start : start + 3]
            operations = [verb + noun for verb in ("Hent", "Lagre", "Slett", "Finn") for noun in own]
            path = write_contract(tmp_path / f"{subject}{start}.wsdl", "Tjeneste", operations)
            services.append(contract_words(read_contract(path)))
    return services


@pytest.fixture
def listed(tmp_path):
    def listed(text):
        (path := tmp_path / "domains.toml").write_text(text, encoding="utf-8")
        return read_domain_list(path)

    return listed


def domains_of(*arguments):
    return [assignment.domain for assignment in assign_domains(*arguments)]


def test_a_word_or_an_example_places_the_services_that_are_like_it(estate, listed):
    domains = listed('personal = ["ansatt"]\nhavn = "anløp"\n[helse]\nexamples = ["helse0.wsdl"]')
    assert domains_of(estate, domains) == SUBJECT_OF


def test_shared_verbs_do_not_spread_a_domain(estate, listed):
    assert domains_of(estate, listed('personal = ["ansatt", "lønn"]')) == ["personal"] * 5 + [UNKNOWN] * 10


@pytest.mark.parametrize(
    ("word", "name", "matches"),
    [
        ("Rechnung", "Kundenrechnungsnummer", True),
        ("Überweisung", "UeberweisungAnlegen", True),
        ("invoices", "Invoicing", True),
        ("注文", "注文取消", True),
        ("оплата", "СоздатьОплата", True),
        ("port", "Reporting", False),
    ],
)
def test_listed_words_match_in_any_language(listed, word, name, matches):
    [domain] = domains_of([description_words(name, "")], listed(f'ours = ["{word}"]'))
    assert domain == ("ours" if matches else UNKNOWN)


def test_what_the_model_cannot_place_takes_its_clusters_name(estate):
    unplaced = assign_domains(estate)
    assert all(found.basis is None and "another language" in found.reason for found in unplaced)
    weather = description_words("Forecast", "Rain, wind and temperature")
    *placed, known = named_after_clusters(
        assign_domains([*estate, weather]), cluster_services([*estate, weather], 3)
    )
    assert (known.domain, known.basis, known.reason) == ("weather", "model", None)
    for found, subject in zip(placed, SUBJECT_OF, strict=True):
        assert found.basis == "cluster"
        assert set(found.domain.partition(": ")[2].title().split(", ")) <= set(NORWEGIAN[subject])


@pytest.mark.parametrize(("text", "reason"), [("", "no telling words"), ("Echoes a test string", "fit none")])
def test_other_reasons_for_unknown(text, reason):
    assert reason in assign_domains([description_words("", text)])[0].reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no domain"),
        ("billing: invoice", "not valid TOML"),
        ("billing = [1]", "not text"),
        ("[billing]\nword = ['a']", "Did you mean 'words'"),
        ("[billing]\nexamples = ['gone.wsdl']", "An example of 'billing' cannot be used"),
        ("Unknown = ['a']", "Choose another name"),
    ],
)
def test_a_bad_list_is_explained(listed, text, message):
    with pytest.raises(InputError, match=message):
        listed(text)


def test_the_command_takes_a_list():
    result = run_wsap(
        "domain",
        "predict",
        EXAMPLES / "shop.wsdl",
        "--domains",
        EXAMPLES / "domains.toml",
        "--format",
        "json",
    )
    [shop] = json.loads(result.stdout)["services"]
    assert (shop["domain"], shop["basis"]) == ("sales", "list")
