import pytest

from wsap_metrics.names.english import english_pieces
from wsap_metrics.names.families import roots, words_of
from wsap_metrics.names.vagueness import is_placeholder
from wsap_metrics.names.verbs import VERBS


def test_an_english_services_compounds_are_parted():
    words = ["citycountry", "accommodation", "weather", "forecast"]
    assert english_pieces(words) == {"citycountry": ("city", "country")}


@pytest.mark.parametrize(
    "words",
    [
        "patienten mandant kartenterminal bestellung dokument",
        "consultar parametro atualizar facilidade reserva",
        "indienen aanvraag bestand klantnummer status",
    ],
)
def test_another_languages_words_stay_whole(words):
    assert english_pieces(words.split()) == {}


def test_a_placeholder_is_a_stock_word_with_a_number_or_one_that_never_means_anything():
    assert all(map(is_placeholder, "arg0 arg０ p١ ARG_12 _p1 String_1 foo __param".split()))
    assert not any(map(is_placeholder, ["", *"x1 value p arg_ arg__1 foo1 line1 1 arg1x".split()]))


def test_the_forms_of_a_word_have_one_root():
    root_of = roots("faktura fakturu faktury order orders contract control".split())
    assert root_of["faktura"] == root_of["fakturu"] == root_of["faktury"]
    assert root_of["order"] == root_of["orders"] and root_of["contract"] != root_of["control"]


def test_run_together_names_are_cut_by_what_they_share():
    pairs = [(verb, noun) for verb in ("hent", "slett", "opprett") for noun in ("kunde", "ordre", "avtale")]
    assert words_of([verb + noun for verb, noun in pairs], VERBS) == pairs


def test_names_that_share_nothing_are_not_cut():
    names = ["bestellen", "stornieren", "abrechnen", "liefern"]
    assert words_of(names, VERBS) == [(name,) for name in names]
