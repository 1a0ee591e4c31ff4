"""The page, driven in a browser as a user would drive it."""

import re

import oracle
import pytest
from playwright.sync_api import expect
from web.pages import (
    FIREFOX,
    LAPTOP,
    PHONE,
    TURNING_POINT,
    button,
    choose_rules,
    drop,
    expect_board,
    expect_moves,
    paste,
    play_as,
    reload,
    tap,
    until,
)

MARKUP = '<img src=x onerror="document.title=1"><b>4453</b>'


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
    reload(page)
    button(page, "Redo").click()
    expect_board(page, "443")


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
    expect(page.locator(".column .name")).to_have_text(["1a", "2b", "3c", "4d", "5e"])
    expect(page.locator(".rows > span")).to_have_text(list("4321"))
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

    paste(page, ".O...\n.XXO.")
    expect_board(page, "2234")
    expect(page.locator("#notice")).to_contain_text("move order")

    button(page, "Paste").click()
    page.locator("#paste-text").fill("0011")
    button(page, "Load").click()
    expect(page.locator("#doubt")).to_contain_text("There is no column 0 (move 1).")
    expect(page.locator("#readings button")).to_have_text(["The columns count from 0"])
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


def test_the_picture_is_saved(visit, downloads):
    page = visit("?pos=4453", reduced_motion="no-preference")
    button(page, "Share").click()
    button(page, "Save as a picture").click()
    expect(page.locator("#link-note")).to_have_text("The picture is in your downloads.")
    until(page, lambda: any("after 4453" in file.read_text() for file in downloads.iterdir()))


def test_what_time_does_not_prove_is_marked(visit, serve):
    with serve(seconds=0.02) as hurried:
        page = visit("?pos=4", str(hurried.base_url), **LAPTOP)
        expect(page.locator("#unproven")).to_contain_text("Not proven yet")
        expect(page.locator(".score.unproven")).to_have_count(7)
        expect(page.locator(".score.best")).to_have_count(0)
        expect(page.locator(".score i")).to_have_text([re.compile("\N{ALMOST EQUAL TO}[0-9]+%")] * 7)
        expect(page.locator(".score.favourite")).to_have_attribute("aria-label", re.compile("estimate"))
        expect(page.locator("#outlook")).to_have_text(re.compile(r"Not proven. Estimate: \d+% for O"))
        button(page, "Search longer").press("Enter")
        expect(button(page, "Stop")).to_be_focused()
        page.keyboard.press("Enter")
        expect(button(page, "Search longer")).to_be_focused()

        expect(page.locator("#unproven")).to_be_in_viewport(ratio=1)
        with_banner = button(page, "Undo").bounding_box()
        page.keyboard.press("s")
        expect(page.locator("#unproven")).to_be_hidden()
        expect(page.locator("#stage")).to_be_focused()
        assert button(page, "Undo").bounding_box() == with_banner

        page.keyboard.type("r")
        expect(page.locator("#review-summary")).to_contain_text("could not be fully proven")
        expect(page.locator("#comment")).to_contain_text("Estimate for X, not proven")
        expect(page.locator("#comment .verdict")).to_have_text("not proven")
        page.keyboard.type("pm")
        expect(page.get_by_text("move is not proven best")).to_be_in_viewport(ratio=1)
        expect(page.locator("#layer-text")).to_contain_text("Best line: not proven")


@pytest.mark.slow
def test_a_long_search_paces_its_requests(visit, serve):
    with serve(seconds=0.001) as hurried:
        page = visit("?pos=4", str(hurried.base_url))
        button(page, "Search longer").click()
        page.evaluate("performance.clearResourceTimings()")
        starts = "performance.getEntries().filter(r => r.name.includes('analysis')).map(r => r.startTime)"
        until(page, lambda: len(page.evaluate(starts)) >= 3)
        times = page.evaluate(starts)
        assert times[2] - times[1] > 900


@pytest.mark.slow
def test_a_server_that_cannot_search_offers_no_search_and_fits_9x7_on_a_phone(visit, serve):
    with serve("5x4", seconds=0) as idle:
        page = visit("", str(idle.base_url), **PHONE)
        asked = []
        page.on("request", lambda request: asked.extend(re.findall(r"api/.*size=(\w+)", request.url)))
        choose_rules(page, "9x7")
        expect(page.locator(".score.unproven")).to_have_count(9)
        assert set(asked) - {"5x4"} == {"9x7"}  # No size on the way was asked about, and so none compiled.
        expect(page.locator("#unproven")).to_contain_text("allows no time to search")
        expect(page.locator("#search")).to_be_hidden()

        for width, height in ((360, 700), (640, 360), (844, 390)):
            page.set_viewport_size({"width": width, "height": height})
            bound = page.locator(".score small").first
            assert bound.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 11
            assert page.locator(".score").evaluate_all(
                "all => all.every(e => e.scrollWidth <= e.clientWidth)"
            )
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            for part in ("#board", "#undo"):
                assert (
                    page.locator(part).evaluate("e => e.getBoundingClientRect().bottom + scrollY") <= height
                )


def test_a_setting_has_the_keys_while_it_has_the_focus_and_a_click_gives_them_back(visit):
    page = visit("?pos=44")
    level = page.get_by_label("Marlin's level")
    level.focus()
    page.keyboard.press("2")
    expect(level).to_have_value("2")
    page.get_by_role("radio", name="Both").focus()
    page.keyboard.type("3n")
    expect_moves(page, "44")

    level.dispatch_event("pointerdown")
    level.focus()
    level.select_option("3")
    page.keyboard.press("5")
    page.get_by_role("radio", name="Both").click()
    page.keyboard.press("1")
    expect_moves(page, "4451")
    expect(level).to_have_value("3")


def test_passing_a_side_on_the_way_to_another_does_not_make_marlin_move(visit):
    page = visit("?pos=44")
    play_as(page, "X")
    page.get_by_role("radio", name="X", exact=True).focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("radio", name="O", exact=True)).to_be_focused()
    expect(page.locator("#turn")).to_have_text("Your move, X")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator("#turn")).to_have_text("X to move")
    expect_moves(page, "44")


def test_a_game_against_marlin_hides_the_best_move_and_ends_with_who_won(visit):
    page = visit("?pos=443322")
    expect(page.locator(".score.best")).to_have_count(2)
    page.keyboard.press("p")
    play_as(page, "X")
    expect(page.locator(".score.blank")).to_have_count(5)
    expect(page.locator(".step, .ring, #why *")).to_have_count(0)
    expect(page.locator("#outlook")).to_be_empty()
    button(page, "Results").click()
    expect(page.locator(".score.best")).to_have_count(2)
    drop(page, 1)
    expect(page.locator("#turn")).to_have_text("You win")
    button(page, "New game").click()
    expect(button(page, "Results")).to_have_attribute("aria-pressed", "false")

    page = visit("?pos=443322")
    page.get_by_label("Marlin's level").select_option("8")
    page.keyboard.type("42")
    play_as(page, "O")
    expect(page.locator("#turn")).to_have_text("Marlin wins")
    page.keyboard.press("n")
    page.locator("#earlier-title").click()
    expect(page.locator("#earlier-games b")).to_have_text(["Marlin won", "You won"])
    year = str(page.evaluate("new Date().getFullYear()"))
    expect(page.locator("#earlier-games time")).to_contain_text([year, year])


def test_a_board_with_two_readings_is_asked_about(visit):
    page = visit()
    for index, moves in enumerate(("43", "34")):
        paste(page, "⚪⚪⚪⚪⚪\n" * 3 + "⚪⚪🟡🔴⚪")
        expect(page.locator("#readings button")).to_have_count(2)
        expect_board(page, "43" * index)
        page.locator("#readings button", has_text="🔴🟡"[index]).click()
        expect(page.locator("#paste")).to_be_hidden()
        expect_board(page, moves)


def test_a_review_of_a_pasted_board_judges_only_the_moves_after_it(visit):
    page = visit()
    paste(page, ".O...\n.XXO.")
    expect(page.locator("#review-summary")).to_contain_text("The order of the first 4 moves is unknown")
    expect(button(page, "Review the game")).to_be_disabled()
    page.keyboard.type("15")
    page = visit("?" + page.url.partition("?")[2])
    button(page, "Review the game").click()
    expect(page.locator("#chart button")).to_have_count(2)
    expect(page.locator("#review-summary")).to_contain_text("first 4 moves is unknown")
    expect(page.locator("#comment")).to_contain_text("Move 6: O in column 5")


@pytest.mark.slow
def test_a_review_without_time_still_names_a_win_that_was_passed_over(visit, serve):
    with serve("5x4", seconds=0) as idle:
        page = visit("?pos=45454318&size=8x7", str(idle.base_url))
        button(page, "Review the game").click()
        page.locator("#mistakes").get_by_role("button", name="Move 7, X").click()
        expect(page.locator("#comment")).to_contain_text("Better: column 4.")
        expect(page.locator("#board .square")).to_have_text(["d4"])


@pytest.mark.slow
def test_a_wide_board_fits_a_phone_in_the_dark(visit, serve):
    page = visit(color_scheme="dark", **PHONE)
    tap(button(page, "Results"))
    tap(page.locator("#size"))
    page.locator("#width").select_option("10")
    tap(button(page, "Start"))
    tap(page.get_by_role("button", name="Column j,"))
    page.keyboard.press("a")
    expect_board(page, "ja", 10)
    assert page.url.endswith("?pos=ja&size=10x4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def brightness():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    dark = not FIREFOX  # Playwright cannot set the dark mode of a stock Firefox.
    assert (brightness() < 50) == dark
    tap(button(page, "Switch between light and dark"))
    reload(page)
    expect_board(page, "ja", 10)
    assert (brightness() > 200) == dark


@pytest.mark.slow
def test_the_api_docs_work_with_nothing_from_elsewhere(visit, serve):
    page = visit("docs", ready=".info .title")
    page.locator('.opblock-summary-path[data-path="/solve"]').click()
    page.locator(".parameters .examples-select-element").select_option("The empty board")
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"pos": ""')
    page.get_by_placeholder("pos").fill("9")
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("bad_input")
    expect(page.locator(".live-responses-table")).not_to_contain_text("Undocumented")
    page.get_by_placeholder("pos").fill(TURNING_POINT)
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(re.compile(r"-2,\s+1,\s+0,\s+100,\s+100"))
