"""Explanations on the page: their cells, their lines and their words."""

import oracle
from playwright.sync_api import expect
from web.pages import (
    LAPTOP,
    LOST_DRAW,
    PHONE,
    TURNING_POINT,
    button,
    drop,
    expect_board,
    expect_moves,
    marked,
    play_as,
    reload,
    tap,
)

AHEAD = "331"  # On 5x4 this loses the draw, and no motif holds yet.


def reviewed(page):
    """The moves of the review, as the engine gave them."""
    button(page, "Review the game").click()
    expect(page.locator("#chart")).to_be_visible()
    return page.evaluate("history.state.reviews[0].moves")


def text_of(columns):
    return "".join(map(str, columns))


def test_a_line_is_stepped_through_in_sight_and_leaves_the_game_alone(visit):
    page = visit(f"?pos={LOST_DRAW}", **PHONE)
    line = text_of(reviewed(page)[9]["line"])
    play_as(page, "X")  # Marlin, as O, must not move on from the line.
    tap(page.locator("#mistakes .goto").first)
    tap(button(page, "Step through the line"))
    expect_board(page, LOST_DRAW[:9] + line[: 2 if line[0] == LOST_DRAW[9] else 1])
    expect(page.locator("#line-text")).to_contain_text(f" of {len(line)}: ")
    expect(page.locator("#line")).to_be_in_viewport(ratio=1)
    expect(page.locator("#comment")).to_contain_text("Move 10: O in column 4")
    reload(page)
    tap(page.locator("#line-leave"))
    expect_board(page, LOST_DRAW[:10])

    page.locator("#drill-these").scroll_into_view_if_needed()
    tap(button(page, "Show the pairs"))
    expect_board(page, LOST_DRAW[:9] + line)
    expect(page.locator(".sign")).not_to_have_count(0)
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    expect_moves(page, LOST_DRAW)


def test_a_destination_is_marked_on_todays_board_and_its_line_leads_there(visit):
    page = visit(f"?pos={AHEAD}")
    move = reviewed(page)[-1]
    destination = move["leads_to"]
    assert marked(page, ".ring.ahead") == marked(page, ".square") == sorted(destination["cells"])
    expect(page.locator("#comment")).to_contain_text("best play")
    button(page, "Step through the line").click()
    page.keyboard.press("End")
    expect_board(page, AHEAD[:-1] + text_of(destination["line"]))
    page.keyboard.press("Escape")
    expect_board(page, AHEAD)


def test_a_win_turned_into_a_loss_shows_both_halves(visit):
    page = visit(f"?pos={TURNING_POINT}1")
    reviewed(page)
    button(page, "What it missed").click()
    expect_board(page, TURNING_POINT + "2")
    button(page, "What it allowed").click()
    page.keyboard.press("Home")
    button(page, "Next move").click()
    expect_board(page, TURNING_POINT + "1")
    expect(page.locator("#line-text")).to_contain_text("What move 13 allowed, 1 of")


def test_the_best_move_comes_with_its_reason_and_the_reason_with_its_terms(visit):
    scores = oracle.scores("2233", 5, 4)
    assert scores.index(max(scores)) == 3
    page = visit("?pos=2233", **LAPTOP)
    expect(page.locator("#why")).to_contain_text("Why column 4?")
    expect(page.locator("#why")).to_be_in_viewport(ratio=1)
    assert marked(page, ".ring:not(.ahead)") == ["a1", "e1"]
    page.locator("#why .term").first.click()
    expect(page.locator("#terms .asked")).to_contain_text("hreat")
    expect(page.locator("#terms .asked")).to_be_in_viewport()
    button(page, "Done").click()

    drop(page, 4)
    expect(page.locator("#why")).not_to_contain_text("Why column 4?")
    page.keyboard.press("s")
    expect(page.locator("#why *, .ring")).to_have_count(0)
