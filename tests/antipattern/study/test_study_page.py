"""The study's page, in a real browser. The scores are made up, so that the right answers are known."""

from itertools import product

import numpy as np
import pytest

from tests.browser import chromium_tab, expect, firefox, opened, overflowing, printed_pages
from wsap.study.data import Omissions
from wsap.study.experiment import Cell, CellOutcome, Experiment
from wsap.study.report import Study
from wsap.study.results import results_table

LABELS = [
    "GOWS",
    *(f"category={name}" for name in "finance travel weather medicine music sport law art".split()),
]
NOTHING_LEFT_OUT = Omissions()
CLASSIFIERS = "logr lssvm-rbf knn gnb dt rt rf extr bag adab grab xgb dl1 mnb".split()


def outcome(cell):
    """logr has the best AUC and dl1 the best F1. The feature sets tie, and mnb fails."""
    if cell.classifier == "mnb":
        return CellOutcome(note="mnb failed: Negative values")
    step = CLASSIFIERS.index(cell.classifier) / 100
    if cell.leaky:
        return CellOutcome({"auc": 0.991, "ap": 0.992, "f1": 0.993, "accuracy": 0.994})
    return CellOutcome({"auc": 0.9 - step, "ap": 0.5, "f1": 0.3 + step, "accuracy": 0.8})


def write_study(folder, labels, selectors, omissions=NOTHING_LEFT_OUT, group_by=None):
    y = (np.arange(20) % 4 == 0).astype(int)
    experiment = Experiment(["x"], np.zeros((20, 1)), dict.fromkeys(labels, y), np.arange(20) % 7)
    cells = [Cell(*values) for values in product(labels, selectors, ["upsam"], CLASSIFIERS, [False, True])]
    Study(
        "labels.csv", experiment, results_table({cell: outcome(cell) for cell in cells}), omissions, group_by
    ).write(folder)
    return (folder / "index.html").as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), LABELS, ["all", "sigf"])


@pytest.fixture(scope="module")
def tab():
    with chromium_tab() as tab:
        yield tab


@pytest.fixture
def page(address, tab):
    with opened(tab, address):
        yield tab


def card(page, title):
    return page.locator(".figures:visible > div", has_text=title)


def test_the_cards_and_the_pipelines_follow_the_chosen_metric(page):
    best = page.locator(".pipelines:visible tbody tr").first
    expect(card(page, "Best classifier by AUC")).to_contain_text("logrlogistic regression")
    expect(best).to_contain_text("=1 all + upsam + logr")
    page.get_by_role("radio", name="F1").check()
    expect(card(page, "Best classifier by F1")).to_contain_text("dl1")
    expect(best).to_contain_text("dl1")
    expect(best).to_contain_text("0.500 leaky 0.992 0.420 leaky 0.993")
    expect(page.locator(".pipelines:visible caption")).to_contain_text("The best 15 of 26 pipelines by F1")
    expect(page.locator(".pipelines:visible .paper")).to_contain_text("=23 sigf + upsam + lssvm-rbf")


def test_a_tie_has_no_winner_and_a_failed_classifier_stays_in_sight(page):
    expect(card(page, "Best feature set")).to_contain_text("No clear winner")
    expect(page.locator(".ranking:visible tr", has_text="sigf")).to_contain_text("the same scores")
    expect(page.locator(".ranking:visible tr", has_text="mnb")).to_contain_text("failed in 18 cells")
    expect(page.get_by_text("mnb failed: Negative values").first).to_be_visible()


def test_too_few_blocks_are_not_passed_off_as_a_finding(tab, tmp_path):
    with opened(tab, write_study(tmp_path, LABELS[:3], ["all"])):
        expect(card(tab, "Best classifier")).to_contain_text("3 blocks, and a test needs 12")
        assert "not told apart" not in tab.inner_text("main").lower()


def test_the_names_and_the_paper_are_explained(page):
    text = page.inner_text("main")
    for words in ("significant features", "duplicates rows", "The anti-pattern god-object", "Kumar et al."):
        assert words in text


@pytest.mark.parametrize("width", [320, 390])
def test_a_phone_hides_no_column_and_breaks_no_word(page, width):
    page.set_viewport_size({"width": width, "height": 740})
    page.get_by_text("Scores for each label").click()
    assert [element for element in overflowing(page) if not element.startswith("<thead")] == []
    for cell in page.locator(".by-label:visible tbody tr").first.locator("td").all():
        box = cell.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= width
    heights = {cell.bounding_box()["height"] for cell in page.locator(".labels tbody th").all()}
    assert len(heights) == 1, "a label's name takes two lines"


@pytest.mark.parametrize("width", [320, 1366])
def test_the_switch_stays_in_reach_and_keeps_the_place_and_the_open_sections(page, width):
    page.set_viewport_size({"width": width, "height": 740})
    page.get_by_text("Scores for each label").click()
    page.get_by_text("Every pair").last.click()
    heading = page.locator("#classifier")
    heading.evaluate("heading => heading.scrollIntoView()")
    top = heading.bounding_box()["y"]
    for metric in ("f1", "accuracy", "auc"):
        # Playwright's own click would scroll first.
        box = page.locator(f"#show-{metric}").bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= top
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        expect(page.locator(f".by-{metric} .by-label").first).to_be_visible()
        expect(page.locator(f".pairs.by-{metric}").last).to_be_visible()
        assert heading.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_the_top_tells_once_what_was_left_out_and_how_rows_are_grouped(tab, address, tmp_path):
    omissions = Omissions(
        ["DWS cannot be scored."], ["a.wsdl: <b>No WSDL.", "b.wsdl: Empty."], rows=2, labels=1
    )
    with opened(tab, write_study(tmp_path, LABELS[:2], ["all"], omissions, "publisher")):
        scope = tab.locator("#scope")
        expect(scope).to_be_in_viewport()
        expect(scope).to_contain_text("Left out: 2 of 22 contracts and 1 of 3 labels.")
        expect(scope).to_contain_text("grouped by “publisher”: no fold splits any of its 7 values")
        assert [tab.inner_text("main").count(words) for words in ("<b>No WSDL", "publisher")] == [1, 1]
    with opened(tab, address):
        expect(scope).to_contain_text("not grouped")
        expect(scope).not_to_contain_text("Left out")


def test_leaky_scores_and_the_accuracy_of_always_no_stand_beside_the_scores(page):
    page.get_by_role("radio", name="Accuracy").check()
    page.get_by_text("Scores for each label").click()
    expect(card(page, "The paper's pipeline")).to_contain_text(
        "“no” gives 0.750. Leaky, in the paper's order: 0.994"
    )
    expect(page.locator(".by-label:visible tbody td").first).to_have_text("0.80 leaky 0.99")
    expect(page.locator(".by-label:visible tfoot td").first).to_have_text("0.75")
    expect(page.locator(".pipelines:visible tfoot td").last).to_have_text("0.750")
    expect(page.get_by_text("only the AUCs are comparable")).to_be_visible()


def test_print_has_every_label_and_every_p_value(page):
    text = " ".join(printed_pages(page, "-raw"))
    by_label = text[text.index("The same pipelines, by label") : text.index("by mean rank")].replace(" ", "")
    assert all(label in by_label for label in LABELS)
    assert "xgb Better than dl1 <0.001" in text


def test_rank_by_in_firefox(address):
    with firefox(address, width=1366) as browser:
        browser.click("#show-f1")
        browser.wait_for_text(".by-f1 .pipelines tbody th", "all + upsam + dl1")
        browser.wait_for_text(".by-auc .pipelines tbody th", "")
        assert "The best 15 of 26 pipelines by F1" in " ".join(browser.printed_pages())
