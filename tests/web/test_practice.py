"""Puzzles and drills, and the way there from a review."""

import re

import oracle
import pytest
from playwright.sync_api import expect
from web.pages import LOST_DRAW, back, button, choose_rules, drop, expect_board, marked, paste, reload

ONLY_2_DRAWS = LOST_DRAW[:9]
# On 5x4, X wins in 2 with column 4 alone. It leaves threats on a1 and e1.
OPEN_THREE = "2233"
# On 7x6, O wins after move 9 with column 3 or 6, and throws that away.
STANDARD_GAME = "44446753346633626346175773771111122"


def scores_shown(page):
    """The oracle's scores for the board on the page."""
    labels = page.locator(".column .spoken").all_text_contents()
    board = tuple(tuple(" XO".index(disc) for disc in re.findall(r"\b[XO]\b", label)) for label in labels)
    return {
        column: score for column, score in enumerate(oracle.board_scores(board, 4), 1) if score is not None
    }


def settle(page):
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")


def answer(page, choose):
    """Play until the task is over."""
    expect(page.locator("#turn")).to_contain_text("to play and")
    while "to play and" in page.locator("#turn").text_content():
        scores = scores_shown(page)
        drop(page, choose(scores, key=scores.get))
        settle(page)


def add_mistakes(page, text, side):
    page.get_by_label("A game of yours").fill(text)
    page.get_by_label("You played").select_option(side)
    button(page, "Add its mistakes").click()


def test_a_new_user_practises_and_finds_the_progress_again(visit):
    page = visit(owner=True)
    button(page, "Puzzles and drills").click()
    expect(page.locator("#puzzle-totals")).to_have_text("0 solved, 0 failed.")
    button(page, "Hint").click()
    expect(page.locator("#said")).to_contain_text("Look for")
    answer(page, max)
    expect(page.locator("#turn")).to_have_text("Solved")

    page.keyboard.press("n")
    answer(page, min)
    expect(page.locator("#turn")).to_have_text("Not solved")
    expect(page.locator("#puzzle-totals")).to_have_text("1 solved, 1 failed.")
    page.close()
    page = visit("?practice")
    expect(page.locator("#puzzle-totals")).to_have_text("1 solved, 1 failed.")
    expect(page.locator("#drill-totals")).to_contain_text("of 1 due")


def test_a_double_click_plays_one_move_and_takes_one_hint(visit):
    page = visit(f"?practice&pos={OPEN_THREE}", ready="#outlook", owner=True)
    expect(page.locator("#turn")).to_have_text("X to play and win in 2.")
    for control in (button(page, "Hint"), page.locator('.column[data-column="4"]')):
        control.hover()
        for count in (1, 2, 3):  # The verdict comes between the clicks.
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            settle(page)
    expect(page.locator("#said")).to_contain_text("Right.")
    expect(page.locator(".disc")).to_have_count(6)
    answer(page, max)
    expect(page.locator("#puzzle-totals")).to_have_text("1 solved, 0 failed.")


def test_an_open_puzzle_outlasts_a_reload_and_a_visit_to_the_game(visit):
    page = visit("?pos=11")
    page.goto(page.url.replace("?pos=11", f"?practice&pos={OPEN_THREE}"))
    expect(page.locator("#turn")).to_contain_text("to play and")
    page.keyboard.press("4")
    expect(page.locator("#said")).to_contain_text("Right.")
    reload(page)
    expect(page.locator(".disc")).to_have_count(6)
    button(page, "Play and review").click()
    expect_board(page, "11")
    button(page, "Puzzles and drills").click()
    expect(page.locator("#said")).to_contain_text("Right.")
    answer(page, max)
    expect(page.locator("#turn")).to_have_text("Solved")

    button(page, "Analyse").click()
    expect(page.locator(".move")).to_have_count(7)
    back(page)
    expect(page.locator("#turn")).to_have_text("Solved")


def test_a_failed_puzzle_is_marked_solved_once_and_leaves_nothing_over_the_next(visit):
    page = visit(f"?practice&pos={ONLY_2_DRAWS}", ready="#outlook")
    drop(page, 4)
    expect(page.locator("#turn")).to_have_text("Not solved")
    expect_board(page, ONLY_2_DRAWS + "4")
    assert (marked(page, ".right"), marked(page, ".wrong")) == (["b3"], ["d1"])
    assert marked(page, ".square")
    solution = page.locator("#solution p").text_content().removeprefix("Solution: ")
    assert page.locator("#stage").text_content().count(solution) == 1
    button(page, "Step through the solution").click()
    expect_board(page, ONLY_2_DRAWS + "2")
    button(page, "Back to your move").click()
    expect_board(page, ONLY_2_DRAWS + "4")

    button(page, "Next").click()
    expect(page.locator("#turn")).to_contain_text("to play and")
    expect(page.locator("#said *, #solution *, .right, .wrong, .square")).to_have_count(0)


def test_a_notice_does_not_stay_over_the_next_task(visit):
    page = visit(f"?practice&pos={ONLY_2_DRAWS}", ready="#outlook", owner=True)
    drop(page, 3)
    expect(page.locator("#notice")).to_contain_text("Column 3 is full")
    button(page, "Drill what is due").click()
    expect(page.locator("#said")).to_have_text("No drill is due.")
    assert page.locator("#notice").text_content() == ""
    button(page, "New puzzle").click()
    expect(page.locator("#turn")).to_contain_text("to play and")
    assert page.locator("#said").text_content() == ""


def test_a_reviews_mistakes_become_drills_that_can_be_skipped_and_removed(visit):
    page = visit(f"?pos={LOST_DRAW}", owner=True)
    button(page, "Review the game").click()
    button(page, "Drill these mistakes").click()
    expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")  # The user says whose.
    page.get_by_label("You played").select_option("O")
    button(page, "Add its mistakes").click()
    expect(page.locator("#drill-totals")).to_contain_text("1 of 1 due")
    button(page, "Drill what is due").click()
    expect_board(page, ONLY_2_DRAWS)
    expect(page.locator("#added")).to_be_hidden()
    reload(page)
    expect(page.locator("#outlook")).to_have_text("Drill, mistake")
    button(page, "Remove").click()
    expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")

    add_mistakes(page, f"http://localhost/?pos=33&size=5x4#game={LOST_DRAW}", "O")
    expect(page.locator("#drill-totals")).to_contain_text("1 of 1 due")
    button(page, "Drill what is due").click()
    button(page, "Skip").click()
    expect(page.locator("#drill-totals")).to_contain_text("0 solved, 0 failed. 0 of 1 due")


def test_moves_that_fit_two_boards_add_no_drill_until_the_user_says_which(visit):
    page = visit("?practice", ready="#outlook", owner=True)
    page.get_by_label("A game of yours").focus()
    paste(page, ONLY_2_DRAWS + "4")
    page.get_by_label("You played").select_option("O")
    button(page, "Add its mistakes").click()
    expect(page.locator("#added-choices button")).to_have_text(["Played on 5x4", "Played on 7x6"])
    expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")
    button(page, "Played on 5x4").click()
    expect(page.locator("#added")).to_contain_text("New drills: 1.")
    expect(page.locator("#added-choices button")).to_have_count(0)


@pytest.mark.slow
def test_a_visitor_gets_puzzles_and_is_told_how_the_owner_gets_in(visit, serve):
    page = visit("practice", ready="#outlook")
    expect(page.locator("#no-secret")).to_contain_text("address that marlin serve prints")
    expect(button(page, "Drill what is due")).to_be_hidden()
    answer(page, max)
    expect(page.locator("#turn")).to_have_text("Solved")
    assert "secret" not in visit(owner=True).url
    reload(page)
    expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")
    expect(page.locator("#no-secret")).to_be_hidden()


@pytest.fixture(scope="module")
def standard(serve):
    """A server of the standard game, with its book."""
    with serve(book=True, seconds=120) as client:
        yield str(client.base_url)


@pytest.mark.slow
def test_a_drill_of_a_links_whole_game_shows_the_move_that_was_played(visit, standard):
    page = visit(f"?practice&pos={OPEN_THREE}&size=5x4", standard, "#outlook", owner=True)
    add_mistakes(page, f"/?pos={STANDARD_GAME[:9]}#game={STANDARD_GAME}", "O")
    expect(page.locator("#added")).to_contain_text("New drills: 1.")
    button(page, "Drill what is due").click()
    expect_board(page, STANDARD_GAME[:9], 7)
    drop(page, 6)
    expect(page.locator("#turn")).to_have_text("Solved")
    expect_board(page, STANDARD_GAME[:9] + "6", 7)


def play_all(page, columns):
    for column in columns:
        page.keyboard.press(column)
        settle(page)


def guessing_is_no_solve(page):
    play_all(page, "12367")  # They all win, as does the repertoire's column 5.
    expect_board(page, "4221", 7)
    play_all(page, "5")
    expect(page.locator("#turn")).to_have_text("Not solved")
    expect(page.locator("#drill-totals")).to_contain_text("0 solved, 1 failed")


def a_miss_is_corrected_with_the_repertoires_move(page):
    play_all(page, "4")
    assert marked(page, ".right") == ["a1"]  # Column 2 wins as soon, and would be refused.
    expect(page.locator("#said")).not_to_contain_text("column 2")


def the_mirror_move_is_right(page):
    play_all(page, "5")
    expect(page.locator("#turn")).to_have_text("Solved")
    expect_board(page, "4444445", 7)


@pytest.mark.slow
def test_the_repertoire_counts_guesses_advises_its_own_move_and_takes_the_mirror(visit, standard):
    page = visit("?practice&pos=2233&size=5x4", standard, "#outlook", owner=True)
    choose_rules(page, "7x6")
    button(page, "Add the repertoire").click()
    expect(page.locator("#added")).to_contain_text("New drills: 19.")
    button(page, "Drill what is due").click()
    checks = {
        "4221": guessing_is_no_solve,
        "4223": a_miss_is_corrected_with_the_repertoires_move,
        "444444": the_mirror_move_is_right,
    }
    while checks:
        settle(page)
        expect(page.locator("#outlook")).to_have_text("Drill, repertoire")
        if check := checks.pop(page.evaluate("history.state.line"), None):
            check(page)
        page.keyboard.press("n")
    button(page, "Remove the repertoire").click()
    expect(page.locator("#drill-totals")).to_contain_text("0 of 0 due")
