"""The page from a file in Firefox, which Playwright cannot drive as distributions ship it."""

import socket
from base64 import b64decode

import pytest
from marionette_driver import By, Wait, keys
from marionette_driver.marionette import Marionette

from tests.report.browsers import needed, not_printed

OFFLINE = {"network.dns.disabled": True}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program, log = needed("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox") / "gecko.log"
    browser = Marionette(bin=program, headless=True, port=free_port(), gecko_log=str(log), prefs=OFFLINE)
    browser.start_session()
    yield browser
    browser.cleanup()


@pytest.fixture
def page(firefox, two_datasets):
    firefox.navigate("about:blank")
    firefox.navigate(two_datasets.as_uri())
    return firefox


def one(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def test_a_cell_opens_its_dataset_and_back_keeps_it_and_the_chosen_node(page):
    assert not one(page, "#dataset-2-reading").is_displayed()
    one(page, "#overview tbody tr:last-child td:last-child a").click()
    Wait(page).until(lambda _: one(page, "#dataset-2-reading").is_displayed())
    page.execute_script("document.querySelector('[type=search]').closest('details').open = true")
    one(page, "[type=search]").send_keys("cosette", keys.Keys.ENTER)
    assert "Cosette" in one(page, ".chosen-node strong").text
    page.navigate("about:blank")
    page.go_back()
    page.refresh()  # or the browser's own cache would keep the page as it was
    assert one(page, "#dataset-2-reading").is_displayed()
    assert not one(page, "#dataset-1-reading").is_displayed()
    assert "Cosette" in one(page, ".chosen-node strong").text


def test_figures_load_and_the_page_does_not_scroll_sideways(page):
    page.execute_script("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert page.execute_script("return [...document.images].every((image) => image.naturalWidth > 0)")
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert one(page, ".decoder .reading").text.startswith("Under ")


def test_a_print_has_the_folded_sections(page, tmp_path):
    folded = "details:not([open]) :is(.headline, .caption, summary)"
    wanted = page.execute_script(
        f"return [...document.querySelectorAll('{folded}')].map((one) => one.textContent)"
    )
    (tmp_path / "page.pdf").write_bytes(b64decode(page._send_message("WebDriver:Print", {}, key="value")))
    assert len(wanted) > 10
    assert not_printed(tmp_path / "page.pdf", wanted) == []
