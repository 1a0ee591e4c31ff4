import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web.pages import FIREFOX, PATIENCE
from web.serving import SECRET, hosting, running

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    """An empty data folder, so that no test meets the user's progress."""
    path = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("MARLIN_DATA_DIR", str(path))
    return path


@pytest.fixture(scope="session")
def serve():
    return running


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    """One for each file: while Playwright is open, no other test can start an event loop."""
    names = ("firefox-esr", "firefox") if FIREFOX else ("chromium", "chromium-browser")
    path = shutil.which(names[0]) or shutil.which(names[1])
    if not path:
        reason = f"the page is tested in a browser, and no {names[0]} is on PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)

    with sync_playwright() as playwright:
        if FIREFOX:  # This channel drives a stock Firefox, by WebDriver BiDi.
            prefs = {"dom.events.testing.asyncClipboard": True, "ui.prefersReducedMotion": 1}
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=path,
                downloads_path=downloads,
                firefox_user_prefs=prefs,
            )
        else:
            yield playwright.chromium.launch(
                executable_path=path, downloads_path=downloads, args=QUIET_CHROMIUM
            )


def pytest_generate_tests(metafunc):
    """A test of the page runs on the server and on the static site, unless it sets up a server of its own."""
    if "host" in metafunc.fixturenames:
        own_server = {"serve", "server"} & set(metafunc.fixturenames)
        hosts = [pytest.param("server", marks=pytest.mark.slow), pytest.param("site", marks=pytest.mark.site)]
        metafunc.parametrize("host", hosts[:1] if own_server else hosts, scope="module")


@pytest.fixture(scope="module")
def site(host):
    with hosting(host) as (address, _):
        yield address


@pytest.fixture
def visit(browser, host, site):
    """Opens a tab. Every test also checks that no script fails and that nothing is asked of another host,
    which the page's policy would report.

    The tabs of a test share their storage, and the options of the first. The owner brings a server's secret.
    """
    contexts, faults = [], []

    def open_page(path="", base=site, ready="#turn", owner=False, **options):
        if not contexts:
            # Drawing frames in software is most of the cost, and next comes storing the site for offline use.
            options = {"reduced_motion": "reduce", "service_workers": "block", **options}
            permissions = [] if FIREFOX else ["clipboard-read", "clipboard-write"]
            contexts.append(browser.new_context(permissions=permissions, **options))
            contexts[0].set_default_timeout(PATIENCE)
        page = contexts[0].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(base + path + (f"#secret={SECRET}" if owner and host == "server" else ""))
        expect(page.locator(ready)).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
