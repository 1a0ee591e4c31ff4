"""What only the static site has to do. The page's own tests run against it too."""

import gzip
import json
import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect
from web.hosting import PREFIX, SITE, hosted
from web.pages import button, drop, expect_board

pytestmark = pytest.mark.site

GAME = "3331121324255152544"  # On 5x4, O has one mistake that changes the outcome.
CONNECTION = "const connection = await import(new URL('static/connection.js', location));"


@pytest.fixture
def context(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(120_000)
        yield context


@pytest.fixture(scope="module")
def url():
    with hosted() as url:
        yield url


def opened(context, address):
    page = context.new_page()
    page.goto(address)
    expect(page.locator("#turn")).not_to_be_empty()
    return page


def run(page, script):
    return page.evaluate(f"async () => {{ {CONNECTION} {script} }}")


def test_one_small_visit_is_enough_to_use_it_offline(context):
    asked, addresses = [], []
    context.on("request", lambda request: addresses.append(request.url))
    with hosted(asked=asked) as url:
        page = opened(context, f"{url}?pos=4453")
        expect(page.locator("#outlook")).to_contain_text("O wins")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        devtools = context.new_cdp_session(page)
        assert json.loads(devtools.send("Page.getAppManifest")["data"])["icons"]
        problems = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
        page.close()
    assert all(address.removeprefix("blob:").startswith(url.removesuffix(PREFIX)) for address in addresses)
    assert all(path.startswith(PREFIX) for path in asked)
    paths = Counter(SITE / path.removeprefix(PREFIX).partition("?")[0] for path in asked)
    moved = sum(
        times * len(gzip.compress(path.read_bytes(), 1)) for path, times in paths.items() if path.is_file()
    )
    assert 10e6 < moved < 20e6, asked

    page = opened(context, f"{url}?pos=&size=5x4")  # The host has gone, and this size was never used.
    expect(page.locator("#outlook")).to_contain_text("Draw")  # (Tromp)
    page.goto(f"{url}practice?size=5x4")
    expect(page.locator("#turn")).to_contain_text("to play and")


def test_the_board_works_while_the_engine_loads_and_a_failed_download_is_tried_again(context, url):
    held = []
    context.route("**/7x6.book*", lambda route: held.append(route), times=1)
    page = opened(context, f"{url}?pos=445")
    drop(page, 3)
    expect_board(page, "4453", 7)
    expect(page.locator("#loading")).to_contain_text("MB to go")
    while not held:
        page.wait_for_timeout(50)
    held[0].abort()
    expect(page.locator("#connection")).to_contain_text("could not be downloaded")
    expect(page.locator("#outlook")).to_contain_text("O wins")
    expect(page.locator("#loading")).to_be_hidden()


def test_without_simd_it_says_so_and_the_board_still_works(context, url):
    context.add_init_script("WebAssembly.validate = () => false")
    page = opened(context, url)
    expect(page.locator("#connection")).to_contain_text("needs WebAssembly with SIMD")
    drop(page, 4)
    expect_board(page, "4", 7)


@pytest.mark.parametrize("pages", [300, 1100], ids=["for Python", "for the table"])
def test_without_the_memory_it_says_so(browser, url, pages):
    """A page of WebAssembly's memory is 64 kB."""
    flags = ["--disable-gpu", f"--js-flags=--wasm-max-mem-pages={pages}"]
    with browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"), args=flags
    ) as small:
        page = opened(small.new_context(), f"{url}?pos=&size=5x4")
        expect(page.locator("#connection")).to_contain_text("not enough memory")


def test_a_long_search_gives_way_and_can_be_stopped(context, url):
    page = opened(context, f"{url}?pos=4453")
    script = """
        const stop = new AbortController();
        const endless = connection.get("line", { pos: "", cylinder: 1, time_limit: 1e6 }, stop.signal);
        const ended = endless.catch((error) => error.name);
        await connection.sleep(500);
        const { ply } = await connection.get("position", { pos: "44" });
        await connection.sleep(500);
        stop.abort();
        const { columns } = await connection.get("line", { pos: "121212" });
        return [ply, await ended, columns];
    """
    assert run(page, script) == [2, "AbortError", [1]]


def test_progress_is_shared_by_tabs_and_moves_by_a_file(browser, context, url, tmp_path):
    first, second = (opened(context, f"{url}?practice&size=5x4") for _ in range(2))
    body = json.dumps({"text": GAME, "size": "5x4", "players": [2]})
    assert run(first, f"return (await connection.post('practice/mistakes', {body})).new") == 1
    assert run(second, f"return (await connection.post('practice/mistakes', {body})).new") == 0
    with second.expect_download() as saved:
        button(second, "Save to a file").click()
    saved.value.save_as(tmp_path / "saved.sqlite")
    (tmp_path / "notes.txt").write_text("some notes " * 50)

    with browser.new_context() as elsewhere:
        page = opened(elsewhere, f"{url}?practice&size=5x4")
        expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")
        page.locator("#progress-file").set_input_files(tmp_path / "notes.txt")
        expect(page.locator("#added")).to_contain_text("notes.txt cannot be used")
        page.locator("#progress-file").set_input_files(tmp_path / "saved.sqlite")
        expect(page.locator("#drill-totals")).to_contain_text("1 of 1 due")
