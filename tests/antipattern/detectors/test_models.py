"""Stored models, as a scan uses them."""

import json
from pathlib import Path

import pytest
from scipy.special import expit, logit

import wsap
from tests.contracts import write
from tests.support import EXAMPLES, run_wsap
from wsap.detectors import SHIPPED_MODEL, load_model

SHOP = EXAMPLES / "shop.wsdl"


def test_the_report_has_each_members_vote_and_the_class_metrics():
    [entry] = wsap.scan(SHOP).to_dict()["contracts"]
    verdict, members = entry["antipatterns"]["GOWS"], load_model().detectors["GOWS"].members
    assert list(verdict["members"]) == ["classes", "interface", "trees"]
    mean = sum(members[name].weight * logit(vote) for name, vote in verdict["members"].items())
    assert verdict["probability"] == pytest.approx(expit(mean), abs=0.002)
    assert entry["class_metrics"]["classes"] > entry["class_metrics"]["wmc_max"] >= entry["operations"]


def test_no_stubs_are_built_without_an_antipattern_rule():
    assert wsap.scan(SHOP, select=["correctness"]).contracts[0].class_metrics == {}


def test_without_stubs_the_interface_decides(monkeypatch):
    monkeypatch.setattr("wsap_metrics.java.generator.generate_stubs", lambda contract: 1 / 0)
    [contract] = wsap.scan(SHOP, ignore=["java-name-clash"]).contracts
    verdict = contract.antipatterns["GOWS"]
    assert verdict.detected and verdict.members == {"interface": pytest.approx(verdict.probability)}
    assert not contract.rule_errors and not contract.class_metrics
    assert wsap.scan(SHOP, model="paper").exit_status == 2


def test_paper_is_the_published_pipeline_alone(tmp_path):
    verdict = wsap.scan(SHOP, model="paper").contracts[0].antipatterns["GOWS"]
    assert verdict.members == {"classes": verdict.probability}
    config = write(tmp_path, {"wsap.toml": "model = 'paper'"})
    assert wsap.scan(SHOP, config=config).contracts[0].antipatterns["GOWS"] == verdict
    assert str(verdict.probability) in run_wsap("scan", SHOP, "--model", "paper", "--format", "json").stdout
    assert "cannot be read" in run_wsap("scan", SHOP, "--model", "./paper", cwd=tmp_path).stderr


# What wsap 0.2.0 detects in examples/ with each model. The first has a detector for GOWS only.
RELEASED_VERDICTS = {
    "model-v1.json": {"GOWS": ["shop"]},
    "model-v2.json": {
        "GOWS": ["shop"],
        "FGWS": ["postcode"],
        "DWS": ["customer-data"],
        "CWS": ["customer-data"],
        "AWS": ["legacy-gateway"],
    },
}


@pytest.mark.parametrize(("name", "expected"), RELEASED_VERDICTS.items())
def test_a_released_model_gives_the_verdicts_of_its_release(name, expected):
    contracts = wsap.scan(sorted(EXAMPLES.glob("*.wsdl")), model=Path(__file__).with_name(name)).contracts
    detected = {
        label: [Path(contract.path).stem for contract in contracts if contract.antipatterns[label].detected]
        for label in expected
    }
    assert detected == expected


def test_format_1_keeps_its_arithmetic():
    [member] = load_model(Path(__file__).with_name("model-v1.json")).detectors["GOWS"].members.values()
    assert expit(member.log_odds({"nod": 30, "cbo_max": 20}, True)) == pytest.approx(0.6149069)


def test_format_1_still_finds_the_clear_cases_that_it_left_to_the_definition(tmp_path):
    content = json.loads(Path(__file__).with_name("model-v1.json").read_text())
    content["detectors"]["GOWS"]["intercept"] = -100
    model = write(tmp_path, {"m.json": json.dumps(content)})
    verdict = wsap.scan(SHOP, model=model).contracts[0].antipatterns["GOWS"]
    assert verdict.outcome == "0.00 (detected: clear case)"


def damaged_models():
    text = SHIPPED_MODEL.read_text()
    yield text[: len(text) // 2]
    yield "\x80\x04pickle"
    yield '{"format": "wsap-baseline", "version": 1}'
    yield text.replace('"version":3', '"version":4')
    for old, new in [
        ('"features":["', '"features":["no_'), ('"GOWS":{"members"', '"XYZ":{"members"'),
        ('"kind":"log"', '"kind":"exec"'),
        ('"gamma":', '"gamma":NaN,"was":'), ('"coefficients":[', '"coefficients":[1,'), ('"nod":[', '"nodd":['),
        ('"ranges":[', '"ranges":[[0,1],'), ('"threshold":', '"threshold":"high","was":'),
        ('"weight":', '"weight":-'), ('"members":', '"members":{},"was":'),
    ]:  # fmt: skip
        assert old in text
        yield text.replace(old, new, 1)


@pytest.mark.parametrize("content", list(damaged_models()), ids=lambda content: "")
def test_a_damaged_model_is_one_clear_error(tmp_path, content):
    with pytest.raises(wsap.InputError, match=r"m.json:1: .*(wsap train|Upgrade wsap)"):
        wsap.scan(EXAMPLES, model=write(tmp_path, {"m.json": content}))
