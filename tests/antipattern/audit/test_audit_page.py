"""The page, in a real browser."""

import shutil

import pytest

from tests.antipattern.audit.estates import MARKUP, audit, contract, untidy_estate, write
from tests.support import EXAMPLES

api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = api.expect
expect.set_options(timeout=30_000)
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on PATH")
# More than one page of the table, and more than one batch of details.
PLAIN, SERVICES = 50, 60


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("page")
    estate = untidy_estate(home / "estate")
    for n in range(PLAIN):
        operations = [f"{verb}Invoice{n}" for verb in ("Issue", "Refund", "Approve")]
        write(estate, {f"plain/{n}.wsdl": contract(f"Plain{n}", operations)})
    audit(estate, home, "--qos", EXAMPLES / "qos.csv", "--jobs", 1)
    return (home / "index.html").as_uri()


@pytest.fixture(scope="module")
def tab():
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def page(address, tab):
    """Every test also shows that the page logs nothing and asks for nothing else."""
    tab.set_viewport_size({"width": 1366, "height": 768})
    tab.emulate_media(media="screen")
    events = []

    def record(event):
        events.append(event)

    for kind in ("console", "pageerror", "request"):
        tab.on(kind, record)
    tab.goto("about:blank")
    tab.goto(address)
    yield tab
    for kind in ("console", "pageerror", "request"):
        tab.remove_listener(kind, record)
    assert [getattr(event, "url", event) for event in events] == [address]


def names(page):
    return page.locator("#list td.name a").all_inner_texts()


def test_sorting_filtering_and_searching(page):
    assert names(page)[:2] == ["ShopService", "LegacyGatewayService"]
    page.click("th.operations button")
    assert page.locator("td.operations").all_inner_texts()[:4] == ["26", "26", "26", "14"]
    page.click("th.operations button")
    assert names(page)[0] == "PostcodeService"
    for expected in ("LegacyGatewayService", "PostcodeService"):
        page.click("th.trust button")
        assert names(page)[0] == expected

    page.get_by_label("Rule", exact=True).select_option("god-object")
    assert sorted(names(page)) == ["OldShop", "ShopService", "Store"]
    page.get_by_label("Folder").select_option("old")
    page.get_by_role("searchbox").fill("WSDL store")
    assert names(page) == ["Store"]
    page.get_by_role("searchbox").fill("nowhere")
    expect(page.locator("#count")).to_have_text("No service matches.")
    page.click("#clear")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#count")).to_have_text(f"26 to 50 of {SERVICES} services")


def test_a_service_opens_by_keyboard_to_its_findings_split_and_metrics(page):
    link = page.locator(".first li a").first
    link.press("Enter")
    details = page.get_by_role("dialog", name="ShopService")
    finding = details.locator(".finding").first
    expect(finding.locator("pre code")).to_have_text('<wsdl:portType name="ShopPort">')
    expect(finding).to_contain_text("cohesion of their names")
    expect(finding.locator(".split > div", has_text="payroll")).to_contain_text("RunPayroll")
    assert details.locator("tbody tr").first.inner_text().split() == ["Operations", "26", "3", "97%"]
    expect(details).to_contain_text("encodes stated rules")
    expect(details.locator(".twins")).to_contain_text("OldShop")
    details.get_by_role("button", name="Next").press("Enter")
    expect(page.locator("#service-name")).to_have_text("LegacyGatewayService")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_an_address_opens_its_service_even_in_the_last_batch(page):
    page.click("th.rank button")
    last = names(page)[0]
    page.evaluate(f"location.hash = 'service-{SERVICES}'")
    expect(page.locator("#service-name")).to_have_text(last)


def test_the_charts_lead_to_the_services(page):
    assert page.locator("#summary").evaluate("summary => summary.getBoundingClientRect().bottom") < 768
    page.locator(".charts a[data-filter=folder]", has_text="sales").click()
    assert len(names(page)) == 5
    page.locator("#summary a", has_text="ambiguous").click()
    assert "LegacyGatewayService" in names(page)
    assert "ShopService" not in names(page)
    page.locator(".clusters a[data-filter]").first.click()
    assert 0 < int(page.inner_text("#count").split(" service")[0].split()[-1]) < SERVICES
    page.locator("[data-column=sizePlot] .triangle").click(force=True)
    expect(page.locator("#service .finding").first).to_contain_text("god-object")


def test_markup_in_a_contract_is_shown_as_text(page):
    page.get_by_role("searchbox").fill("markup")
    assert names(page) == [MARKUP]
    page.click("#list td.name a")
    expect(page.locator("#service-name")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#list td.name a").first.click()
    expect(page.locator("#service")).to_be_visible()
    assert page.locator("#service").evaluate("dialog => dialog.scrollWidth") <= 360


def test_print_has_all_the_rows_or_the_open_service_alone(page):
    page.evaluate("addEventListener('beforeprint', () => window.printed = list.tBodies[0].rows.length)")
    page.pdf()
    assert (page.evaluate("printed"), len(names(page))) == (SERVICES, 25)
    page.locator(".first li a").first.click()
    page.emulate_media(media="print")
    expect(page.locator("#service-name")).to_be_visible()
    expect(page.locator("main")).to_be_hidden()
