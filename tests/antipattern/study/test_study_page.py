"""The study's page, in a real browser. The scores are made up, so that the right answers are known."""

from itertools import product

import numpy as np
import pytest

from tests.browser import chromium_tab, expect, firefox, opened, overflowing, printed_pages
from wsap.study.experiment import Cell, CellOutcome, Experiment
from wsap.study.report import Study
from wsap.study.results import results_table

LABELS = [
    "GOWS",
    *(f"category={name}" for name in "finance travel weather medicine music sport law art".split()),
]
CLASSIFIERS = "logr lssvm-rbf knn gnb dt rt rf extr bag adab grab xgb dl1 mnb".split()


def outcome(cell):
    """logr has the best AUC and dl1 the best F1. The feature sets tie, and mnb fails."""
    if cell.classifier == "mnb":
        return CellOutcome(note="mnb failed: Negative values")
    step = CLASSIFIERS.index(cell.classifier) / 100
    if cell.leaky:
        return CellOutcome({"auc": 0.991, "ap": 0.992, "f1": 0.993, "accuracy": 0.994})
    return CellOutcome({"auc": 0.9 - step, "ap": 0.5, "f1": 0.3 + step, "accuracy": 0.8})


def write_study(folder, labels, selectors):
    y = np.arange(20) % 2
    experiment = Experiment(["x"], np.zeros((20, 1)), dict.fromkeys(labels, y))
    cells = [Cell(*values) for values in product(labels, selectors, ["upsam"], CLASSIFIERS, [False, True])]
    Study("labels.csv", experiment, results_table({cell: outcome(cell) for cell in cells}), []).write(folder)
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
def test_a_phone_shows_the_plots_and_verdicts_and_keeps_the_names(page, width):
    page.set_viewport_size({"width": width, "height": 740})
    assert overflowing(page) == []
    page.locator("summary:visible", has_text="for each label").click()
    row = page.locator(".by-label:visible tbody tr").first
    row.locator("td").last.scroll_into_view_if_needed()
    expect(row.locator("th")).to_be_in_viewport(ratio=0.99)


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
