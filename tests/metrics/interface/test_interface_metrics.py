import itertools
import math
from itertools import product

import pytest
import wordninja
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.contracts import definitions, service, write
from tests.support import EXAMPLES
from wsap_metrics.features import measure_features
from wsap_metrics.interface.cohesion import mean_similarity
from wsap_metrics.interface.view import Interface
from wsap_metrics.names.english import segment
from wsap_metrics.names.vagueness import lookalikes, numbered_twins
from wsap_metrics.names.words import split_words
from wsap_metrics.reading import read_contract


def features(tmp_path, text):
    return measure_features(Interface(read_contract(write(tmp_path, {"s.wsdl": text}))))


def test_a_worked_example(tmp_path):
    signatures = [
        "getOrder(key:int) -> order:Order",
        "deleteOrder(key:int)",
        "shipParcel(order:Order, speed)",
    ]
    expected = {
        "nod": 3, "npt": 1, "nopt": 3, "nom": 6, "nct": 1, "nctp": 2, "anipo": 4 / 3, "anopo": 1 / 3, "anp": 5 / 3,
        "anpt": 3 / 5, "nao": 1, "anao": 1 / 3, "nco": 2, "nvos": 1, "arip": 0, "lookups": 1, "name_words": 2,
        "coh": (0.5 / 3 + (0.5**0.5 + 0.5) / 3) / 2, "vocabulary_cohesion": 1 / 3, "type_cohesion": 1 / 3,
    }  # fmt: skip
    measured = features(tmp_path, service(signatures))
    assert {name: measured[name] for name in expected} == pytest.approx(expected)


def test_a_few_features_equal_the_same_among_all():
    interface = Interface(read_contract(EXAMPLES / "shipment.wsdl"))
    few = measure_features(interface, ["cbo_mean", "ca_max", "ce_gini", "nod"])
    assert few.items() <= measure_features(interface).items() and all(few.values())


def test_an_empty_contract_has_finite_features(tmp_path):
    assert all(map(math.isfinite, features(tmp_path, definitions("")).values()))


@settings(derandomize=True, database=None)
@given(st.lists(st.sets(st.integers(0, 8)), min_size=2, max_size=12))
def test_cohesion_in_linear_time_equals_the_mean_over_pairs(bags):
    cosines = [len(a & b) / math.sqrt(len(a) * len(b) or 1) for a, b in itertools.combinations(bags, 2)]
    assert mean_similarity(bags) == pytest.approx(sum(cosines) / len(cosines), abs=1e-8)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("getISBNCode2", "get isbn code"),
        ("Academic-degreeScholarship", "academic degree scholarship"),
        ("listIDs", "list ids"),
        ("SearchByABNv2", "search by abn v"),
        ("ПолучитьЗаказ_größeÄndern", "получить заказ größe ändern"),
    ],
)
def test_splitting_names(name, words):
    assert split_words(name) == tuple(words.split())


def test_segmenting_run_together_words():
    assert segment("citycountryaccommodation") == ("city", "country", "accommodation")
    assert segment("accommodation") == ("accommodation",)


def test_segmenting_agrees_with_wordninja():
    words = "order status heart beat the re fore patienten nummer sofas reit xq kalomi s".split()
    for word in map("".join, product(words, repeat=3)):
        pieces = tuple(wordninja.split(word))
        assert segment(word) == (pieces if len(word) > 5 and min(map(len, pieces)) > 2 else (word,))


def test_twins_count_up_from_the_start():
    names = "dequeue dequeue2 Send2 Send3 Check CheckEx Pay PayV2 ISBN10 ISBN13 Hash1 Hash256".split()
    assert numbered_twins(names) == {"dequeue2": "dequeue", "Send3": "Send2", "CheckEx": "Check"}


def test_lookalikes_differ_by_one_qualifier_among_many():
    names = ["GetOrder", "GetOrderLine", "FindDailyRateByDate", "FindRateByDate"]
    assert lookalikes(names) == {"FindDailyRateByDate": "FindRateByDate"}
