"""The page, driven in Chromium as a user would drive it."""

import re

import oracle
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=120_000)  # long enough for a cold compile

# On 5x4, X wins here with column 2 alone, draws with 3 and loses with 1.
TURNING_POINT = "445515523441"
MARKUP = '<img src=x onerror="document.title=1"><b>4453</b>'


@pytest.fixture(scope="module")
def site(serve):
    with serve("5x4") as client:
        yield str(client.base_url)


@pytest.fixture
def visit(browser, site):
    """Opens a page. Every test also checks that no script fails and that nothing comes from elsewhere."""
    contexts, faults = [], []

    def open_page(path="", base=site, **options):
        options = {"reduced_motion": "reduce", **options}  # Drawing frames in software is most of the cost.
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(base + path)
        if path != "docs":
            expect(page.locator("#turn")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drop(page, column):
    page.locator("#board").get_by_role("button", name=f"Column {column},").click()


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def expect_board(page, moves, width=5):
    """Both what is drawn and what a screen reader hears."""
    columns = oracle.columns_of(moves, width)
    expect(page.locator(".column")).to_have_count(width)
    for index, discs in enumerate(columns):
        words = "from the bottom " + " ".join(" XO"[owner] for owner in discs) if discs else "empty"
        expect(page.locator(".column").nth(index)).to_have_attribute("aria-label", re.compile(f", {words}$"))
    drawn = page.locator(".column").evaluate_all(
        "all => all.map(c => [...c.querySelectorAll('.disc')].map(d => d.matches('.x') ? 1 : 2).reverse())"
    )
    assert drawn == [list(discs) for discs in columns]


def test_playing_both_sides_to_a_win_with_undo_and_redo(visit):
    page = visit()
    for column in "4433221":
        drop(page, column)
    expect(page.locator("#turn")).to_have_text("X wins")
    expect(page.locator(".disc.four")).to_have_count(4)

    button(page, "Undo").click()
    expect_board(page, "443322")
    page.get_by_role("button", name="Move 2: O in column 4").click()
    expect_board(page, "44")
    page.reload()
    button(page, "Redo").click()
    expect_board(page, "443")

    drop(page, 5)
    expect(page.locator("#moves b")).to_have_text(list("4435"))
    page.go_back()
    expect(page.locator("#moves b")).to_have_text(list("4433221"))


def test_each_column_shows_its_result_in_words_and_numbers(visit):
    assert oracle.scores(TURNING_POINT, 5, 4) == (-2, 1, 0, None, None)
    page = visit(f"?pos={TURNING_POINT}")
    expect(page.locator(".score")).to_have_text(
        ["Lossin 3\N{MINUS SIGN}2", "Winin 4+1", "Draw0", "Full", "Full"]
    )
    expect(page.locator(".score.best")).to_have_attribute("aria-label", re.compile("Column 2: X wins in 4"))
    expect(page.locator("#outlook")).to_have_text("X wins in 4 moves")


def test_the_keyboard_alone_is_enough(visit):
    page = visit()
    page.keyboard.type("443322")
    expect_board(page, "443322")
    page.keyboard.type("tp")
    expect(page.locator("#layer-text")).to_have_text(
        re.compile(r"Best line: [15]\. X threatens a1, e1\. O threatens a2, e2\.")
    )
    expect(page.locator(".threat")).to_have_count(4)
    expect(page.locator(".step")).to_have_text(["1"])
    page.keyboard.press("m")
    expect(page.locator("#turn")).to_have_text("X wins")

    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect_board(page, "4")
    page.locator(".column").first.focus()
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect_board(page, "422")


def test_marlin_plays_the_other_side(visit):
    page = visit(f"?pos={TURNING_POINT}")
    page.get_by_label("Marlin's level").select_option("8")
    page.get_by_role("radio", name="O", exact=True).check()
    expect_board(page, TURNING_POINT + "2")
    expect(page.locator("#turn")).to_have_text("Your move, O")

    drop(page, 1)
    expect(page.locator("#moves b")).to_have_count(15)
    reply = int(page.locator("#moves b").last.inner_text())
    assert oracle.scores(TURNING_POINT + "21", 5, 4)[reply - 1] == oracle.score(TURNING_POINT + "21", 5, 4)
    button(page, "Undo").click()
    expect_board(page, TURNING_POINT + "2")


def test_pasting_anywhere_or_in_the_dialog(visit):
    page = visit()
    paste(page, "1. d1 d2 2. e1 c1")
    expect_board(page, "4453")

    paste(page, "⚪🟡⚪⚪⚪\n⚪🔴🔴🟡⚪")
    expect_board(page, "2234")
    expect(page.locator("#notice")).to_contain_text("move order")

    button(page, "Paste").click()
    page.locator("#paste-text").fill("0011")
    button(page, "Load").click()
    expect(page.locator("#paste-error")).to_contain_text("Columns count from 0")
    page.get_by_label("Columns count from 0").check()
    button(page, "Load").click()
    expect(page.locator("#paste")).to_be_hidden()
    expect_board(page, "1122")


def test_refused_input_is_explained_and_changes_nothing(visit):
    page = visit("?pos=1111")
    page.keyboard.press("1")
    expect(page.locator("#notice")).to_have_text("Column 1 is full (move 5)")
    paste(page, "22222")
    expect(page.locator("#paste-error")).to_have_text("Column 2 is full (move 5)")
    expect(page.locator("#paste-text")).to_have_value("22222")
    button(page, "Cancel").click()
    expect_board(page, "1111")


def test_markup_stays_text(visit):
    page = visit("?size=<b>x</b>")
    expect(page.locator("#notice")).to_contain_text("<b>x</b>")
    paste(page, MARKUP)
    expect(page.locator("#paste-error")).to_contain_text("<")
    expect(page.locator("#paste-text")).to_have_value(MARKUP)
    assert page.locator("#notice *, #paste-error *, img[src=x]").count() == 0
    assert page.title().startswith("Marlin")


def test_a_review_finds_the_mistake_and_lets_the_player_try_again(visit):
    game = TURNING_POINT + "1"
    page = visit(f"?pos={game}")
    button(page, "Review the game").click()
    expect(page.locator("#review-summary")).to_have_text("Decided by move 13, where X threw away the win.")
    expect(page.locator("#comment")).to_contain_text("Better: column 2 or 3.")
    page.locator("#chart button").nth(3).click()
    expect_board(page, game[:4])
    expect(page.locator("#comment")).to_contain_text("Move 4: O in column 5")

    button(page, "Try again at move 13").click()
    expect_board(page, TURNING_POINT)
    expect(page.locator(".score.blank")).to_have_count(5)
    drop(page, 3)
    expect(page.locator("#retry-text")).to_have_text("No: column 3 only draws.")
    button(page, "Show the answer").click()
    expect(page.locator("#retry-text")).to_contain_text("Play column 2.")
    drop(page, 2)
    expect(page.locator("#retry-text")).to_contain_text("Yes")
    button(page, "Back to the game").click()
    expect_board(page, game)


def test_a_shared_link_opens_the_same_position(visit, site):
    page = visit("?pos=44532", reduced_motion="no-preference")
    button(page, "Undo").click()
    expect_board(page, "4453")
    button(page, "Share").click()
    expect(page.locator("#link-note")).to_have_text("The link is copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == f"{site}?pos=4453&size=5x4"
    assert "after 4453" in page.request.get(page.locator("#link-picture").get_attribute("href")).text()
    expect_board(visit(link.removeprefix(site)), "4453")


def test_what_time_does_not_prove_is_marked(visit, serve):
    with serve(seconds=0.02) as hurried:
        page = visit("?pos=4", str(hurried.base_url))
        expect(page.locator("#unproven")).to_contain_text("Not proven yet")
        expect(page.locator(".score.unproven")).to_have_count(7)
        expect(page.locator(".score.best")).to_have_count(0)
        button(page, "Search longer").click()
        button(page, "Stop").click()
        expect(page.locator("#unproven")).to_contain_text("Not proven yet")

        page.keyboard.type("r")
        expect(page.locator("#review-summary")).to_contain_text("could not be fully proven")
        page.keyboard.type("pm")
        expect(page.locator("#layer-text")).to_have_text(re.compile("not proven best.*Best line: not proven"))


def test_a_wide_board_fits_a_phone_in_the_dark(visit):
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
    page = visit(color_scheme="dark", **phone)
    button(page, "Results").tap()
    page.get_by_role("combobox", name="Columns").select_option("10")
    page.get_by_role("button", name="Column j,").tap()
    page.keyboard.press("a")
    expect_board(page, "ja", 10)
    assert page.url.endswith("?pos=ja&size=10x4")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def brightness():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    assert brightness() < 50
    button(page, "Switch between light and dark").tap()
    page.reload()
    expect_board(page, "ja", 10)
    assert brightness() > 200


def test_the_api_docs_work_with_nothing_from_elsewhere(visit):
    page = visit("docs")
    page.locator('.opblock-summary-path[data-path="/solve"]').click()
    page.get_by_placeholder("pos").fill(TURNING_POINT)
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(re.compile(r"-2,\s+1,\s+0,\s+100,\s+100"))
