"""The page, in a real browser."""

import pytest

from tests.antipattern.audit.estates import MARKUP, audit, contract, untidy_estate, write
from tests.browser import chromium_tab, expect, firefox, opened, overflowing, printed_pages
from tests.support import EXAMPLES

# More than one page of the table, and more than one batch of details.
PLAIN, COPIES = 50, 12
SERVICES = 10 + PLAIN + COPIES + 1
LONG_PATH = "departments/finance/accounts-receivable/integration/legacy/2019/orders & returns #2.wsdl"
BROKEN_OPERATIONS = [f"ApproveOrder{n}" for n in range(25)]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """An audit with --previous, since which a service was added, one removed, and one got worse."""
    home = tmp_path_factory.mktemp("page")
    estate = untidy_estate(home / "estate")
    for n in range(PLAIN):
        operations = [f"{verb}Invoice{n}" for verb in ("Issue", "Refund", "Approve")]
        write(estate, {f"team-{n % 20}/{n}.wsdl": contract(f"Plain{n}", operations)})
    copy = contract("Copy", ["BookRoom", "CancelBooking", "RateStay"])
    write(estate, {f"copies/{n}.wsdl": copy for n in range(COPIES)} | {"old/gone.wsdl": contract("Gone", [])})
    audit(estate, home, "--jobs", 1)
    (estate / "old/gone.wsdl").unlink()
    (estate / "sales/shipment.xsd").unlink()
    messages = "".join(
        f'<operation name="{name}"><input message="Lost{name}"/></operation>' for name in BROKEN_OPERATIONS
    )
    write(estate, {LONG_PATH: contract("Orders", []).replace("</portType>", f"{messages}</portType>")})
    audit(estate, home, "--qos", EXAMPLES / "qos.csv", "--previous", home, "--jobs", 1)
    return (home / "index.html").as_uri()


@pytest.fixture(scope="module")
def tab():
    with chromium_tab() as tab:
        yield tab


@pytest.fixture
def page(address, tab):
    with opened(tab, address):
        yield tab


def names(page):
    return page.locator("#list td.name a").all_inner_texts()


def test_sorting_filtering_and_searching(page):
    assert names(page)[:2] == ["ShopService", "LegacyGatewayService"]
    page.click("th.operations button")
    assert page.locator("td.operations").all_inner_texts()[:4] == ["26", "26", "26", "25"]
    page.click("th.operations button")
    assert names(page)[0] == "PostcodeService"
    for expected in ("LegacyGatewayService", "PostcodeService"):
        page.click("th.trust button")
        assert names(page)[0] == expected

    page.get_by_label("Rule", exact=True).select_option("god-object")
    assert sorted(names(page)) == ["OldShop", "ShopService", "Store"]
    page.get_by_label("Folder", exact=True).select_option("old")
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
    expect(finding.locator("pre code").first).to_have_text('<wsdl:portType name="ShopPort">')
    expect(finding).to_contain_text("reference services")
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
    page.evaluate("hash => location.hash = hash", page.locator("#list td.name a").first.get_attribute("href"))
    expect(page.locator("#service-name")).to_have_text(last)


def test_the_charts_lead_to_the_services(page):
    expect(page.locator(".first li").nth(4)).to_be_in_viewport(ratio=1)
    page.locator(".charts a[href^='#folder=']", has_text="sales").click()
    assert len(names(page)) == 5
    page.locator("#summary a", has_text="ambiguous").click()
    assert "LegacyGatewayService" in names(page)
    assert "ShopService" not in names(page)
    page.locator(".clusters a").first.click()
    assert 0 < int(page.inner_text("#count").split(" service")[0].split()[-1]) < SERVICES
    page.locator("[data-column=sizePlot] .triangle").click(force=True)
    expect(page.locator("#service .finding").first).to_contain_text("god-object")


def test_markup_in_a_contract_is_shown_as_text(page):
    page.get_by_role("searchbox").fill("markup")
    assert names(page) == [MARKUP]
    page.click("#list td.name a")
    expect(page.locator("#service-name")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_link_names_a_path_and_says_when_it_leads_nowhere(page, address):
    page.get_by_role("searchbox").fill("returns")
    page.click("#list td.name a")
    page.reload()
    expect(page.locator("#details .path").first).to_have_text(LONG_PATH)
    expect(page).to_have_title("Orders · Audit of estate · wsap")
    for link, cause in (
        ("service=old/never.wsdl", "no contract at that path"),
        ("service-7", "ranks change"),
    ):
        page.evaluate("hash => location.hash = hash", link)
        expect(page.get_by_role("dialog", name="No such service")).to_contain_text(cause)
    page.click("#close")
    expect(page).to_have_url(address)
    expect(page).to_have_title("Audit of estate · wsap")


@pytest.mark.parametrize("leave", ["go_back", "close"])
def test_leaving_a_service_and_reloading_keep_the_rows(page, leave):
    page.get_by_role("searchbox").fill("plain")
    page.click("th.name button")
    page.get_by_role("button", name="Next page").click()
    rows, listed = names(page), page.url
    assert rows[0] == "Plain25"
    page.locator("#list td.name a").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Next").click()
    expect(page.locator("#service-name")).to_have_text("Plain26")
    page.go_back() if leave == "go_back" else page.click("#close")
    expect(page.locator("#service")).to_be_hidden()
    expect(page).to_have_url(listed)
    assert names(page) == rows
    page.locator("nav a", has_text="Charts").click()
    page.reload()
    assert names(page) == rows
    expect(page.get_by_role("searchbox")).to_have_value("plain")


def test_a_link_to_a_folder_that_is_gone_shows_no_other_rows(page):
    page.evaluate("location.hash = 'folder=gone&page=9&sort=nothing'")
    expect(page.locator("#count")).to_have_text("No service matches.")
    expect(page.get_by_label("Folder", exact=True)).to_have_value("gone")


def test_search_finds_port_types_and_unreadable_files(page):
    page.get_by_role("searchbox").fill("ShopPort")
    assert sorted(names(page)) == ["OldShop", "ShopService", "Store"]
    page.get_by_role("searchbox").fill("login")
    expect(page.locator("#count")).to_have_text("1 unreadable file")
    page.click("#list td.name a")
    expect(page.get_by_role("dialog")).to_contain_text("This is an HTML page")


def test_no_list_is_cut(page):
    group = page.locator(".groups .card").first
    group.locator("summary").click()
    assert group.locator("a:visible").count() == COPIES
    page.get_by_role("searchbox").fill("returns")
    page.click("#list td.name a")
    finding = page.locator(".finding.error", has_text="24 more like it").first
    finding.locator("summary").click()
    expect(finding.get_by_text("LostApproveOrder24")).to_be_visible()


def test_the_keyboard_keeps_its_place(page):
    page.get_by_role("button", name="Next page").press("Enter")
    first_row = page.locator("#list td.name a").first
    expect(first_row).to_be_focused()
    expect(first_row).to_be_in_viewport()
    page.locator(".first li a", has_text="ShopService").press("Enter")
    page.locator("#details .twins a", has_text="Store").press("Enter")
    expect(page.get_by_role("heading", name="Store", exact=True)).to_be_focused()
    page.set_viewport_size({"width": 800, "height": 400})
    page.locator("#details details").first.evaluate("details => details.scrollIntoView()")
    bar = page.locator("dialog > .controls").bounding_box()
    assert page.locator("#details details").first.bounding_box()["y"] >= bar["y"] + bar["height"]


def test_the_first_screen_and_each_folder_show_what_changed(page):
    expect(page.locator(".trend")).to_be_in_viewport(ratio=1)
    expect(page.locator(".trend")).to_contain_text("1 service worse 0 better 1 added 1 removed")
    expect(page.locator(".folder-changes tr", has_text="old").locator("[data-label=Removed]")).to_have_text(
        "1"
    )
    page.locator(".trend a", has_text="worse").click()
    assert names(page) == ["ShipmentService"]
    page.click("#list td.name a")
    expect(page.locator(".finding .marks").first).to_contain_text("missing-importnew")


def test_a_service_gives_the_commands_that_help(page):
    page.locator("#summary a", has_text="invalid").click()
    assert "Orders" in names(page)
    assert "ShipmentService" not in names(page)
    page.evaluate("location.hash = 'service=old/store.wsdl'")
    commands = page.locator(".command")
    expect(commands.filter(has_text="wsap split")).to_contain_text("old/store.wsdl --output store-parts")
    expect(page.locator(".finding", has_text="wsap diff")).to_contain_text("These are two versions")


@pytest.mark.parametrize("width", [320, 390])
def test_nothing_is_cut_or_hidden_on_a_phone(page, width):
    page.set_viewport_size({"width": width, "height": 740})
    expect(page.locator(".meaning").first).to_be_visible()
    assert overflowing(page) == []
    for name in ("ShopService", "Orders"):
        page.locator(".first li a", has_text=name).click()
        expect(page.locator("#service-name")).to_have_text(name)
        assert overflowing(page) == []
        page.click("#close")


def test_print_has_every_row_under_headings_and_names_the_filter(page):
    page.get_by_role("searchbox").fill("wsdl")
    page.click("th.operations button")
    pages = printed_pages(page)
    with_rows = [text for text in pages if " in all" in text]
    assert len(with_rows) > 1
    assert all("Rank Service Findings Domain" in text for text in with_rows)
    text = " ".join(pages)
    assert "Search: wsdl. Sorted by operations, descending." in text
    assert all(f"Plain{n} " in text for n in range(PLAIN))
    assert all(f"team-{n} " in text for n in range(20))
    assert all(f" {name} " in " ".join(with_rows) for name in ("LegacyGatewayService", "CustomerDataService"))
    assert LONG_PATH.replace(" ", "") in "".join(printed_pages(page, "-raw")[0].split())
    assert len(names(page)) == 25


def test_an_open_service_is_printed_alone(page):
    page.locator(".first li a", has_text="ShopService").click()
    expect(page.locator("#service-name")).to_be_visible()
    text = " ".join(printed_pages(page))
    assert "RunPayroll" in text
    assert "Fix these first" not in text


def test_the_main_path_in_firefox(address):
    with firefox(address, width=1366) as browser:
        browser.type("#filters input", "plain")
        browser.click("th.name button")
        browser.click("#pager [data-step='1']")
        browser.wait_for_text("#list td.name a", "Plain25")
        browser.click("#list td.name a")
        browser.wait_for_text("#service-name", "Plain25")
        browser.driver.go_back()
        browser.wait_for_text("#service-name", "")
        browser.driver.refresh()
        browser.wait_for_text("#count", f"26 to 50 of 50 services, out of {SERVICES}")
        with_rows = [text for text in browser.printed_pages() if " in all" in text]
        assert len(with_rows) > 1
        assert all("Rank Service Findings Domain" in text for text in with_rows)
        assert "Search: plain. Sorted by service, ascending." in " ".join(with_rows)
