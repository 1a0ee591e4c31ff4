"""The module's example page, from a plain file server."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect
from running import PATIENCE
from web.conftest import browser, downloads  # noqa: F401

pytestmark = pytest.mark.wasm


@pytest.fixture
def address(module):
    handler = partial(SimpleHTTPRequestHandler, directory=module.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{module.as_uri().rpartition('/')[2]}/"
        server.shutdown()


def test_a_game_on_a_phone(browser, address):  # noqa: F811
    page, patiently = browser.new_page(viewport={"width": 360, "height": 640}), {"timeout": 1000 * PATIENCE}
    page.goto(address)
    for column in "4453":
        page.get_by_label(f"Column {column}").click(**patiently)
    expect(page.locator("#scores")).to_have_text("-5-5-2-3-4-2-2", **patiently)
    page.get_by_text("Play the best move").click()
    expect(page.get_by_label("Moves")).to_have_value("44533", **patiently)
    page.get_by_label("Moves").fill("1111111")
    expect(page.get_by_role("status")).to_have_text("Column 1 is full (move 7)", **patiently)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
