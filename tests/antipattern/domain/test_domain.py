import copy
import json
import math
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import DATA, EXAMPLES, needs_data, run_wsap
from tests.topics import SUBJECTS, described, write_contract, write_csv, write_wordnet
from wsap.domain import UNKNOWN, Prediction, description_words, load_model, predict_domain
from wsap.domain.build import build
from wsap.domain.evaluation import HeldOutPrediction, cross_validate, summarise
from wsap.domain.inputs import read_service_table
from wsap.domain.model_format import shipped_model
from wsap.domain.recipe import Classifier, DomainRecipe, Vectors
from wsap.domain.storage import save_linear_model
from wsap.domain.training import train
from wsap.domain.vectors import PaperVectors
from wsap_metrics.errors import InputError
from wsap_metrics.text.wordnet import WordNet

STORED = [Path(__file__).with_name(f"domain-{kind}.json") for kind in ("model-v1", "examples-v1", "model-v2")]
HEADER = ["name", "description", "domain"]


def about(text):
    """A service that has these words in both of the parts that the paper uses."""
    words = description_words("", text)
    return words._replace(operations=words.documentation)


def examples(each):
    rows = described(each)
    return [about(description) for _, description, _ in rows], [subject for *_, subject in rows]


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    synsets = [(["dinghy", "rowboat"], []), (["oven", "kiln"], [])]
    return WordNet(write_wordnet(tmp_path_factory.mktemp("wordnet"), synsets))


@pytest.mark.parametrize(
    ("name", "text", "domain"),
    [
        ("ClaimService", "Files a claim against a policy and gives the premium", "insurance"),
        ("PayrollExport", "Salaries and payslips of employees", "human-resources"),
        ("ParcelTracker", "Where a shipment is, and its delivery date", "shipping"),
        ("HelloWorld", "Echoes a test string", UNKNOWN),
    ],
)
def test_the_shipped_model_knows_common_trades(name, text, domain):
    prediction = predict_domain(description_words(name, text))
    assert prediction.domain == domain
    assert all(word in f"{name} {text}".lower() for word in prediction.words)


def test_no_known_word_is_no_evidence():
    assert predict_domain(about("zzqx wvvk")) == Prediction(UNKNOWN, 0, (), None)


def test_a_teams_model_is_unsure_of_another_subject():
    two = dict(list(SUBJECTS.items())[:2])
    rows = described(10, two)
    model = train([about(row[1]) for row in rows], [row[2] for row in rows], DomainRecipe())
    assert model.predict(about("tulip compost hedge status")).domain == "garden"
    assert model.predict(about("mortgage loan interest status code")).domain == UNKNOWN


def test_background_knowledge_places_words_that_training_never_saw():
    texts = {"sky": ["rain forecast", "wind humidity"], "money": ["loan bank", "stock dividend"]}
    services, domains = zip(*((about(text), name) for name in texts for text in texts[name]), strict=True)
    prediction = train(services, domains, DomainRecipe()).predict(about("snow temperature"))
    assert (prediction.closest, set(prediction.words)) == ("sky", {"snow", "temperature"})
    assert (
        train(services, domains, DomainRecipe(Vectors.WORDS)).predict(about("snow temperature")).closest
        is None
    )


@pytest.mark.parametrize(
    "recipe",
    [DomainRecipe(vectors) for vectors in Vectors]
    + [DomainRecipe(vectors, one) for one in Classifier for vectors in (Vectors.WORDS, Vectors.SYNTACTIC)],
    ids=lambda recipe: f"{recipe.vectors}-{recipe.classifier}",
)
def test_every_vector_and_classifier_learns(recipe, wordnet):
    model = train(*examples(25), recipe, wordnet)
    unseen = described(4, seed=1)
    probabilities = model.probabilities([about(description) for _, description, _ in unseen])
    assert [sum(row) for row in probabilities] == pytest.approx([1] * len(unseen))
    found = [model.domains[row.index(max(row))] for row in probabilities]
    assert sum(domain == subject for domain, (*_, subject) in zip(found, unseen, strict=True)) >= 10


def test_the_papers_weights_follow_its_formula():
    services = [about("hat hat shop"), about("shop")]
    [row] = PaperVectors(services, Vectors.SV1, None).rows(services[:1]).toarray()
    assert row == pytest.approx([1.5 * math.log(2.5), 1.0 * math.log(1.5)])


def test_wordnet_links_a_synonym_to_its_domain(wordnet):
    texts = ["dinghy", "oven", "dinghy", "oven", "tulip", "rose"]
    services, domains = list(map(about, texts)), ["sea", "home", "sea", "home", "garden", "garden"]
    assert (
        train(services, domains, DomainRecipe(Vectors.SV5), wordnet).predict(about("rowboat")).closest
        == "sea"
    )
    assert (
        train(services, domains, DomainRecipe(Vectors.SV1), wordnet).predict(about("rowboat")).closest is None
    )


def test_grouped_folds_keep_a_provider_from_predicting_itself():
    providers = [f"zq{letter}" for letter in "bcdfghjk" for _ in range(4)]
    services, domains = list(map(about, providers)), (["a"] * 4 + ["b"] * 4) * 4
    recipe = DomainRecipe(Vectors.WORDS)
    assert summarise(cross_validate(services, domains, recipe, folds=4)).accuracy > 0.9
    assert summarise(cross_validate(services, domains, recipe, groups=providers, folds=4)).accuracy <= 0.5


def test_scores_of_a_worked_example():
    chances = [("a", 0.9), ("a", 0.4), ("b", 0.2), ("c", 0.1)]
    scores = summarise(
        [HeldOutPrediction(domain, {"a": chance, "b": 1 - chance}) for domain, chance in chances]
    )
    assert scores.confusion == [[1, 1, 0], [0, 1, 0], [0, 1, 0]]
    assert scores[:3] == pytest.approx((0.5, 0.75, 2 / 3))
    assert scores.domains["b"] == pytest.approx((1 / 3, 1, 0.5, 2 / 3, 2 / 3, 0.5))
    assert (scores.macro.recall, scores.weighted.precision) == pytest.approx((0.5, 7 / 12))


@pytest.mark.parametrize("domains", [["a", "a"], ["a", "b"], []])
def test_too_few_examples_are_explained(domains):
    with pytest.raises(InputError, match="at least two domains"):
        cross_validate([about("hat")] * len(domains), domains, DomainRecipe())


def test_a_saved_model_answers_as_it_did(tmp_path):
    services, domains = examples(4)
    model = train(services, domains, DomainRecipe())
    save_linear_model(tmp_path / "model.json", model, {})
    opened = load_model(tmp_path / "model.json")
    for before, after in zip(model.probabilities(services), opened.probabilities(services), strict=True):
        assert after == pytest.approx(before, abs=0.005)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_models_still_open(path):
    assert load_model(path).predict(about("tulip rose")).domain == "garden"


def damaged(stored, data):
    """A copy in which one value, at any depth, is of another kind."""
    holder = stored = copy.deepcopy(stored)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 4)) < 4):
            holder[key] = data.draw(st.sampled_from([None, "x", -1, 99, 1e300, math.nan, [], {}, [[7, 1]]]))
            return stored
        holder = holder[key]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(STORED), st.data())
def test_a_damaged_model_is_refused_or_still_sound(tmp_path_factory, source, data):
    path = tmp_path_factory.getbasetemp() / "damaged-domains.json"
    path.write_text(json.dumps(damaged(json.loads(source.read_text()), data)))
    try:
        model = load_model(path)
    except InputError as error:
        assert error.path == str(path)
    else:
        assert 0 <= model.predict(about("tulip oven")).probability <= 1


def test_predict_needs_no_heavy_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "wsap",
        "domain",
        "predict",
        EXAMPLES / "shipment.wsdl",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "shipping" in result.stdout
    assert not [name for name in ("sklearn", "numpy", "scipy") if name in result.stderr]


def test_predict_names_a_bad_file_and_goes_on(tmp_path):
    write_contract(tmp_path / "good.wsdl", "Forecast", ["GetTemperature", "GetRainfall"])
    result = run_wsap("domain", "predict", tmp_path / "absent.wsdl", tmp_path, "--format", "json")
    assert [service["domain"] for service in json.loads(result.stdout)["services"]] == ["weather"]
    assert result.returncode == 2
    assert "absent.wsdl" in result.stderr


def test_train_predict_and_evaluate_on_contracts(tmp_path):
    rows = [("absent.wsdl", "garden")]
    for name, description, subject in described(4):
        write_contract(tmp_path / f"{name}.wsdl", name, description.split())
        rows.append((f"{name}.wsdl", subject.upper() if name == "S5" else subject))
    labels, model = write_csv(tmp_path / "labels.csv", ["path", "domain"], rows), tmp_path / "model.json"
    trained = run_wsap("domain", "train", labels, "--output", model)
    assert trained.returncode == 2
    assert "absent.wsdl" in trained.stderr
    assert "3 domains, from 12 services" in trained.stderr
    new = write_contract(tmp_path / "new.wsdl", "Dock", ["GetBerth", "DropAnchor", "FindBuoy", "SetSail"])
    assert ",harbour," in run_wsap("domain", "predict", new, "--model", model, "--format", "csv").stdout
    report = run_wsap("domain", "evaluate", labels).stdout.splitlines()
    assert report[0] == "Accuracy 1.000 on 12 services."
    assert report[-1].split() == ["3", "kitchen", "0", "0", "4"]


def test_a_papers_recipe_can_be_trained_and_used(tmp_path):
    labels, model = write_csv(tmp_path / "a.csv", HEADER, described(4)), tmp_path / "model.json"
    wordnet = write_wordnet(tmp_path / "wordnet", [(["oven", "kiln"], [])])
    recipe = ["--vectors", "sv5", "--classifier", "naive-bayes", "--wordnet", wordnet]
    run_wsap("domain", "train", labels, "--output", model, *recipe)
    assert load_model(model, wordnet).predict(about(SUBJECTS["kitchen"])).domain == "kitchen"


def test_a_table_of_neither_kind_is_explained(tmp_path):
    with pytest.raises(InputError, match="'path', or the columns 'name' and 'description'"):
        read_service_table(write_csv(tmp_path / "a.csv", ["file", "domain"], [("a", "b")]), ["domain"])


def test_embeddings_serve_both_commands(tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    cached = hub.try_to_load_from_cache("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    if not isinstance(cached, str):
        pytest.skip("all-MiniLM-L6-v2 is not in the Hugging Face cache, and tests download nothing")
    # No two of these share a word, so only their meaning can group them.
    words = {"pets": "puppy kitten dog cat", "instruments": "violin cello piano guitar"}
    rows = [("", word, subject) for subject in words for word in words[subject].split()]
    labels, model = write_csv(tmp_path / "a.csv", HEADER, rows), tmp_path / "model.json"
    option = ["--embeddings-dir", Path(cached).parents[1]]
    clusters = run_wsap("cluster", labels, "--k", 2, "--labels", "domain", "--format", "json", *option)
    assert json.loads(clusters.stdout)["scores"]["swarm fuzzy c-means"]["purity"] == 1
    run_wsap("domain", "train", labels, "--output", model, "--vectors", "words", *option)
    new = write_csv(tmp_path / "new.csv", HEADER[:2], [("", "hamster"), ("", "viola")])
    predict = ["domain", "predict", new, "--model", model, "--format", "json"]
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    found = json.loads(run_wsap(*predict, "--embeddings", env=offline).stdout)["services"]
    assert [service["closest"] for service in found] == list(words)
    assert "Add --embeddings" in run_wsap(*predict).stderr


def test_a_folder_without_the_embedding_model_is_explained(tmp_path):
    pytest.importorskip("onnxruntime")
    from wsap_metrics.text.embeddings import embed

    with pytest.raises(InputError, match=r"no tokenizer\.json"):
        embed(["hat"], tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(InputError, match="not a usable copy"):
        embed(["hat"], tmp_path)


@needs_data
@pytest.mark.parametrize(
    ("data", "options", "least"), [("owls-tc4", [], 0.97), ("antipatterns", ["--group-by", "provider"], 0.75)]
)
def test_accuracy_on_the_public_sets(data, options, least):
    result = run_wsap("domain", "evaluate", DATA / data / "labels.csv", *options, "--format", "json")
    assert json.loads(result.stdout)["accuracy"] >= least


@needs_data
def test_the_shipped_model_is_what_its_sources_give():
    rebuilt, shipped = build(DATA / "programmableweb" / "train.csv"), shipped_model()
    assert rebuilt.rarity == pytest.approx(shipped.rarity, abs=0.006), "Run: make domain-model"
    assert rebuilt.intercepts == pytest.approx(shipped.intercepts, abs=0.1), "Run: make domain-model"


def test_train_does_not_replace_a_contract(tmp_path):
    contract = (EXAMPLES / "shop.wsdl").read_bytes()
    (listed := tmp_path / "shop.xml").write_bytes(contract)
    (labels := tmp_path / "labels.csv").write_text(f"path,domain\nshop.xml,a\n{EXAMPLES}/postcode.wsdl,b\n")
    assert run_wsap("domain", "train", labels, "--output", listed).returncode == 2
    assert listed.read_bytes() == contract


def test_a_service_that_is_listed_twice_is_not_tested_on_itself(tmp_path):
    words = ["".join(letters) for letters in product("bdgk", "aou", ["zzq", "xxv"])]
    rows = "".join(f",{word},{'ab'[number % 2]}\n" for number, word in enumerate(words))
    (labels := tmp_path / "labels.csv").write_text("name,description,domain\n" + rows * 3)
    report = json.loads(run_wsap("domain", "evaluate", labels, "--folds", 3, "--format", "json").stdout)
    assert report["accuracy"] < 0.7


def test_a_catalogue_s_addresses_are_not_taken_for_contracts(tmp_path):
    (table := tmp_path / "catalogue.csv").write_text(
        "Service,Path,Description\nSky,/api/sky,rain\nSea,,tide\n"
    )
    assert read_service_table(table).ids == ["Sky", "Sea"]


def test_a_stray_comma_is_named_with_its_line(tmp_path):
    (table := tmp_path / "catalogue.csv").write_text("name,description\n" + "Sky,rain, snow\n" * 3)
    with pytest.raises(InputError, match="Put quotes"):
        read_service_table(table)


def test_train_replaces_only_a_domain_model(tmp_path):
    labels, output = write_csv(tmp_path / "a.csv", HEADER, described(4)), tmp_path / "model.json"
    for _ in range(2):
        assert run_wsap("domain", "train", labels, "--output", output).returncode == 0
    output.write_text(baseline := '{"format": "wsap-baseline", "version": 1}')
    assert run_wsap("domain", "train", labels, "--output", output).returncode == 2
    assert output.read_text() == baseline


def test_train_does_not_pass_when_a_contract_is_left_out(tmp_path):
    rows = [(EXAMPLES / "shop.wsdl", "a"), (EXAMPLES / "postcode.wsdl", "b"), ("gone.wsdl", "b")]
    labels = write_csv(tmp_path / "a.csv", ["path", "domain"], rows)
    result = run_wsap("domain", "train", labels, "--output", tmp_path / "model.json")
    assert (result.returncode, "gone.wsdl" in result.stderr) == (2, True)
    assert load_model(tmp_path / "model.json").domains == ["a", "b"]


@pytest.mark.parametrize("output_format", ["table", "json"])
@pytest.mark.parametrize("tables", [["gaps.csv", "whole.csv"], ["whole.csv", "gaps.csv"]])
def test_evaluate_does_not_pass_when_a_contract_is_left_out(tmp_path, tables, output_format):
    rows = [(EXAMPLES / "shop.wsdl", "a"), (EXAMPLES / "postcode.wsdl", "b")]
    write_csv(tmp_path / "whole.csv", ["path", "domain"], rows)
    write_csv(tmp_path / "gaps.csv", ["path", "domain"], [*rows, ("gone.wsdl", "b")])
    result = run_wsap("domain", "evaluate", tables[0], "--test", tables[1], "-f", output_format, cwd=tmp_path)
    assert result.returncode == 2 and "gone.wsdl" in result.stderr and "accuracy" in result.stdout.lower()


def test_word_order_counts_in_a_trained_model():
    texts = {"finance": "river account bank loan", "nature": "loan account river bank"}
    services = [description_words("", text) for text in texts.values()] * 4
    model = train(services, list(texts) * 4, DomainRecipe(Vectors.WORDS))
    assert [model.predict(service).domain for service in services[:2]] == list(texts)
