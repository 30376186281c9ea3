"""The first screen's numbers and the page's links, in a real browser."""

import re

import pytest

from tests.antipattern.audit.estates import (
    audit,
    contract,
    god_object,
    read_json,
    read_rows,
    untidy_estate,
    write,
)
from tests.browser import chromium_tab, expect, opened
from tests.support import EXAMPLES, run_wsap

WSDL = 'xmlns="http://schemas.xmlsoap.org/wsdl/"'
XSD = "http://www.w3.org/2001/XMLSchema"
SCHEMA = f'<schema xmlns="{XSD}"><element name="a" type="Nothing"/></schema>'


def with_operations(name, markup):
    return contract(name, []).replace("</portType>", f"{markup}</portType>")


def lacking(name, *messages):
    operations = (f'<operation name="Book{lost}"><input message="{lost}"/></operation>' for lost in messages)
    return with_operations(name, "".join(operations))


def lookup(name):
    key = f'<message name="Key"><part name="customerId" type="x:string" xmlns:x="{XSD}"/></message>'
    operation = f'<operation name="Get{name}"><input message="t:Key" xmlns:t="urn:test"/></operation>'
    return with_operations(name, operation).replace("<portType", f"{key}<portType")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An estate with something under every number, and edits of every kind since the previous audit."""
    home = tmp_path_factory.mktemp("counts")
    estate = untidy_estate(home / "estate")
    earlier = {
        "more/phone.wsdl": lookup("Phone"),
        "more/email.wsdl": lookup("Email"),
        "more/typo.wsdl": lacking("Typo", "Flight", "Ferry"),
        "more/mended.wsdl": lacking("Mended", "Taxi"),
        "more/hushed.wsdl": lacking("Hushed", "Bus"),
        "more/company.wsdl": with_operations("Company", god_object(36)),
        "spoilt/train.wsdl": lacking("Train", "Train"),
        "more/inner.wsdl": contract("Inner", ["WaterPlant"]),
        "more/gone.wsdl": contract("Gone", ["FeedCat"]),
        "more/event.xsd": SCHEMA,
    }
    audit(write(estate, earlier), home, "--jobs", 1)
    later = {
        "more/typo.wsdl": lacking("Typo", "Ferry", *(f"Seat{letter}" for letter in "ABCDEFGHIJ")),
        "more/mended.wsdl": contract("Mended", []),
        "more/company.wsdl": with_operations("Company", god_object(48)),
        "spoilt/train.wsdl": "<definitions",
        "more/outer.wsdl": f'<definitions {WSDL}><import namespace="urn:test" location="inner.wsdl"/></definitions>',
        "more/twin.wsdl": (estate / "old/store.wsdl").read_text(),
        "wsap.toml": '[[overrides]]\npaths = ["more/hushed.wsdl"]\nignore = ["unresolved-reference"]',
        "qos.csv": "service,availability\nShopService,70\nNobody,99",
    }
    write(estate, later)
    (estate / "more/gone.wsdl").unlink()
    (estate / "sales/postcode.wsdl").rename(estate / "more/zip.wsdl")
    run_wsap("scan", estate / "old/shop.wsdl", "--write-baseline", home / "known.json")
    audit(
        estate,
        home,
        "--previous",
        home,
        "--qos",
        estate / "qos.csv",
        "--baseline",
        home / "known.json",
        "--jobs",
        1,
    )
    return home


@pytest.fixture(scope="module")
def tab():
    with chromium_tab() as tab:
        yield tab


@pytest.fixture
def page(home, tab):
    with opened(tab, (home / "index.html").as_uri()):
        yield tab


def listed_paths(page):
    """Those of every page of the table."""
    paths = page.locator("#list td.name .path").all_inner_texts()
    onward = page.locator("#pager:visible [data-step='1'][aria-disabled=false]")
    while onward.count():
        onward.click()
        paths += page.locator("#list td.name .path").all_inner_texts()
    return paths


def go(page, address):
    page.evaluate("address => { location.hash = address; dispatchEvent(new Event('hashchange')) }", address)


def test_every_number_of_the_first_screen_equals_the_rows_behind_its_link(page, home):
    numbers = {}
    for link in page.locator(":is(.trend ul, .state) a").all():
        address = link.get_attribute("href")
        own = link.locator("b") if link.locator("b").count() else link.locator("xpath=ancestor::li/b")
        numbers[address] = int(own.inner_text())
        link.click()
        rows = listed_paths(page) if "=" in address else page.locator(f"{address} dt:visible").all()
        assert len(rows) == numbers[address], address
    assert numbers.keys() >= {
        *("#new", "#fixed", "#silenced", "#unmatched", "#rule=god-object", "#rule=merge-candidates"),
        *(f"#rule={rule}" for rule in ("ambiguous%3Aadvice", "god-object%3Asilenced", "chatty%3Aheld-back")),
        *(f"#show={state}" for state in ("unsound", "worse", "better", "added", "removed", "file", "part")),
        *(
            f"#show={state}"
            for state in ("unreadable", "copy", "version", "schema", "baselined", "incomplete")
        ),
    }
    assert numbers["#show=file"] == len(list((home / "estate").rglob("*.wsdl")))
    unlinked = page.locator(":is(.trend, .state) b:not(a b, li:has(a) > b)").all_inner_texts()
    assert set(unlinked) <= {"0"}


@pytest.mark.parametrize(("label", "rule"), [("GOWS", "god-object"), ("AWS", "ambiguous")])
def test_the_chart_and_the_exports_count_an_antipattern_as_the_first_screen_does(page, home, label, rule):
    report, rows = read_json(home), read_rows(home)
    counts = {
        int(page.locator(".antipatterns li", has_text=rule).locator("> b").inner_text()),
        int(page.locator(".shares tr", has_text=rule).locator("b").inner_text()),
        report["summary"]["antipatterns"][label]["services"],
        next(tally["services"] for tally in report["rules"] if tally["rule"] == rule),
        sum(label in row["antipatterns"].split() for row in rows),
        sum(rule in row["rules"].split() for row in rows),
    }
    assert len(counts) == 1


@pytest.mark.parametrize(
    ("address", "path", "reason"),
    [
        ("rule=god-object", "sales/shop.wsdl", "26 operations that serve 4"),
        ("rule=ambiguous:advice", "=odd/markup.wsdl", "1 of the 2 operations"),
        ("rule=chatty:held-back", "old/shipment.wsdl", "an import is missing"),
        ("show=worse", "more/company.wsdl", "from 36 to 48"),
        ("show=worse&folder=spoilt", "spoilt/train.wsdl", "could not be read"),
        ("folder=old", "old/login.wsdl", "This is an HTML page"),
        ("show=copy", "old/store.wsdl", "a copy of more/twin.wsdl"),
        ("search=inner.wsdl", "more/outer.wsdl", "Imports more/inner.wsdl"),
        ("search=shipment.xsd", "sales/shipment.wsdl", "Imports sales/shipment.xsd"),
    ],
)
def test_a_row_says_why_it_is_listed(page, address, path, reason):
    go(page, address)
    row = page.locator("#list tbody tr", has=page.locator("td.name", has_text=path))
    expect(row.locator("td.findings")).to_contain_text(reason)


@pytest.mark.parametrize(
    ("path", "opens", "note"),
    [
        ("sales/postcode.wsdl", "more/zip.wsdl", "was at sales/postcode.wsdl"),
        ("more/inner.wsdl", "more/outer.wsdl", "is part of this contract"),
        ("more/gone.wsdl", "more/gone.wsdl", "It was removed"),
    ],
)
def test_a_saved_link_follows_its_service(page, path, opens, note):
    go(page, f"service={path}")
    expect(page.locator("#details .path").first).to_have_text(opens)
    expect(page.locator("#details")).to_contain_text(note)


def test_an_unreadable_file_is_a_link_and_still_needs_work(page, home):
    before = read_json(home)["change"]["before"]
    expect(page.locator(".trend li").first).to_contain_text(f"{before['need_work'] + 1} →")
    go(page, "show=unsound")
    assert "spoilt/train.wsdl" in listed_paths(page)
    page.locator("#unreadable ~ dl a", has_text="spoilt/train.wsdl").click()
    expect(page.get_by_role("dialog")).to_contain_text("could not be read")


def test_a_section_is_in_the_address(page):
    page.locator("nav a", has_text="Changes").click()
    expect(page).to_have_url(re.compile("#changes$"))
    page.get_by_role("searchbox").fill("shop")
    page.locator("nav a", has_text="Changes").click()
    address = page.url
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("#changes")).to_be_in_viewport()
    expect(page.get_by_role("searchbox")).to_have_value("shop")


def test_a_double_click_leaves_the_service_open_at_the_rank_that_its_place_shows(page):
    place = page.locator(".first li").nth(3)
    shown = place.evaluate("place => getComputedStyle(place, '::before').content").strip('"')
    place.locator("a").dblclick(delay=150)
    expect(page.locator("#position")).to_contain_text(f"Rank {shown} of")
    expect(page.locator("#service")).to_be_visible()
    page.mouse.click(20, 300)
    expect(page.locator("#service")).to_be_hidden()


def test_a_god_object_shows_as_many_groups_as_purposes(page):
    go(page, "service=sales/shop.wsdl")
    expect(page.locator(".finding h4").first).to_contain_text("4 unrelated purposes")
    expect(page.locator(".finding").first.locator(".split > div")).to_have_count(4)


def test_small_services_that_could_be_one_are_shown_together(page):
    assert page.locator(".merges .card a").all_inner_texts() == ["Email", "Phone"]


def test_verdicts_that_were_not_asked_for_are_not_put_down_to_an_import(tab, tmp_path):
    audit(EXAMPLES, tmp_path, "--select", "missing-import")
    with opened(tab, (tmp_path / "index.html").as_uri()):
        go(tab, "service=shop.wsdl")
        expect(tab.locator("#details table").last).to_contain_text("not selected")
        assert tab.locator(".antipatterns").inner_text().count("not selected") == 5
        assert "held back" not in tab.inner_text("body")
