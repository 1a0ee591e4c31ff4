"""Other line lengths and the cylinder, on the page."""

import json
import threading
from itertools import product
from random import Random

import oracle
import pytest
from playwright.sync_api import expect
from strategies import is_threat
from web.pages import button, choose_rules, expect_board, expect_moves, paste, reload, until

from marlin import Position, Rules, Solver
from marlin.notation.svg import board_svg

THREE, CYLINDER = Rules(5, 4, 3), Rules(5, 4, 4, True)
ACROSS_THE_SEAM = "4455112"
WRAPS = "Four in a row wins. The board wraps: column 5 is next to column 1."


@pytest.fixture(scope="module")
def api(serve):
    """A server whose own game is the cylinder."""
    with serve(str(CYLINDER), seconds=60) as client:
        yield client


def test_the_rules_in_the_page_agree_with_the_oracle(visit, serve):
    rng, cases = Random(1), []
    sizes = [(4, 4), (5, 5), (6, 4), (7, 6), (10, 5)]
    games = [Rules(*size, *rest) for size in sizes for rest in product(range(3, 7), (False, True))]
    for rules in 2 * [game for game in games if not (game.cylinder and game.connect > game.width)]:
        moves, board, won = "", ((),) * rules.width, False
        while not won and (columns := [n for n, stack in enumerate(board) if len(stack) < rules.height]):
            column, player = rng.choice(columns), 1 + len(moves) % 2
            won = oracle.wins(board, column, player, *rules[2:])
            moves, board = moves + oracle.NAMES[rules.width > 9][column], oracle.drop(board, column, player)
            cases.append((rules, moves, board, player if won else 0))
    script = """async cases => {
        const { positionOf, threatsOf } = await import("/static/game/rules.js");
        const cells = (list) => list.map(({ column, row }) => [column - 1, row - 1]);
        return JSON.stringify(JSON.parse(cases).map((given) => positionOf(...given)).map(
            (p) => [p.over, p.winner, ...[p.winning, threatsOf(p, "X"), threatsOf(p, "O")].map(cells)]));
    }"""
    found = visit().evaluate(script, json.dumps([[moves, str(rules)] for rules, moves, *_ in cases]))
    for (rules, moves, board, winner), (over, name, *cells) in zip(cases, json.loads(found), strict=True):
        grid = list(product(range(rules.width), range(rules.height)))
        assert (over, name) == (bool(winner) or len(moves) == len(grid), (None, "X", "O")[winner])
        threats = [[] if over else [c for c in grid if is_threat(board, rules, c, side)] for side in (1, 2)]
        winning = [cell for cell in grid if winner and in_a_line(board, rules, cell, winner)]
        assert [sorted(map(tuple, each)) for each in cells] == [winning, *threats], (rules, moves)
    assert {(rules[2:], winner > 0) for rules, *_, winner in cases} >= {(game[2:], True) for game in games}


def in_a_line(board, rules, cell, player):
    """Whether a disc is part of an upright line, or would win if it were dropped again."""
    (column, row), stack = cell, board[cell[0]]
    lifted = (*board[:column], stack[:row], *board[column + 1 :])
    if stack[-rules.connect :] == (player,) * rules.connect and len(stack) - rules.connect <= row < len(
        stack
    ):
        return True
    return stack[row : row + 1] == (player,) and oracle.wins(lifted, column, player, *rules[2:])


def test_a_game_on_the_cylinder_is_won_across_the_seam_shared_and_kept(visit, site, downloads):
    page = visit()
    expect(page.locator("#rules, .echo")).to_be_hidden()
    choose_rules(page, "5x4 cylinder")
    expect(page.locator("#rules")).to_have_text(WRAPS)
    page.keyboard.type(ACROSS_THE_SEAM)
    expect(page.locator("#turn")).to_have_text("X wins")
    expect(page.locator(".column:has(.four) .name")).to_have_text(["1a", "2b", "4d", "5e"])
    expect(page.locator(".echo .four")).to_have_count(2)
    link = page.url
    assert link == f"{site}?pos={ACROSS_THE_SEAM}&size=5x4&cylinder=1"

    button(page, "Share").click()
    button(page, "Save as a picture").click()
    picture = board_svg(Position(ACROSS_THE_SEAM, *CYLINDER))
    until(page, lambda: any(file.read_text(encoding="utf-8") == picture for file in downloads.iterdir()))

    # The same moves on a flat board are another game.
    page = visit(f"?pos={ACROSS_THE_SEAM}")
    expect(page.locator("#turn")).to_have_text("O to move")
    page.locator("#earlier-title").click()
    page.get_by_role("button", name="cylinder, 7 moves").click()
    reload(page)
    expect(page.locator("#turn")).to_have_text("X wins")
    paste(page, "33")
    expect_board(page, "33")
    expect(page.locator("#rules")).to_have_text(WRAPS)


def test_the_menu_offers_only_rules_that_can_be_played(visit, host):
    page = visit()
    page.locator("#size").click()
    if host == "site":
        offered = page.evaluate("fetch('site.json').then(answer => answer.json())")["info"]["offered"]
        assert page.locator("#offered option").evaluate_all("all => all.map(each => each.value)") == offered
        expect(page.locator("#width")).to_be_hidden()
    else:
        page.locator("#connect").select_option("6")
        page.get_by_label("Cylinder").check()
        expect(page.locator("#connect option")).to_have_text(list("345"))
    page = visit("?pos=44&size=12x12")
    expect(page.locator("#notice")).to_contain_text("This link could not be opened")
    expect_board(page, "")


@pytest.mark.slow
def test_a_link_says_where_it_differs_from_the_server(visit, api):
    page = visit("?pos=4", str(api.base_url))
    expect(page.locator("#rules")).to_have_text(WRAPS)
    paste(page, "http://localhost/?pos=11223&size=5x4&connect=3")
    expect(page.locator("#outlook")).to_have_text("Three in a row on move 5")
    assert page.url.endswith("?pos=11223&size=5x4&connect=3&cylinder=0")
    expect(visit("", page.url).locator("#rules")).to_have_text("Three in a row wins.")


def test_games_stored_without_rules_are_standard_games_on_any_server(visit, api):
    old = {"version": 2, "size": "5x4", "lines": [ACROSS_THE_SEAM], "line": ACROSS_THE_SEAM, "ply": 7}
    old |= {"side": "both", "level": 4, "live": False, "unordered": "", "guessed": ""}
    old |= {"review": None, "retry": None, "explained": 0}
    page = visit("", str(api.base_url))
    page.evaluate("game => history.replaceState(game, '')", old)
    other = old | {"lines": ["123"], "line": "123", "ply": 3}
    page.evaluate("game => localStorage.setItem('marlin.games.v1', JSON.stringify([game]))", other)
    reload(page)
    expect_moves(page, ACROSS_THE_SEAM)
    expect(page.locator("#turn")).to_have_text("O to move")
    page.locator("#earlier-title").click()
    page.get_by_role("button", name="4, 3 moves").click()
    expect_board(page, "123")
    expect(page.locator("#rules")).to_be_hidden()


def test_the_mistakes_of_a_variant_are_drilled_under_its_rules(visit):
    page = visit("?pos=2214&connect=3", owner=True)
    button(page, "Review the game").click()
    button(page, "Drill these mistakes").click()
    expect(page.locator("#rules")).to_have_text("Three in a row wins.")
    button(page, "Add its mistakes").click()
    expect(page.locator("#added")).to_contain_text("New drills")

    choose_rules(page, "5x4")
    expect(page.locator("#outlook")).to_contain_text("Puzzle")
    expect(page.locator("#rules")).to_be_hidden()
    button(page, "Drill what is due").click()
    expect(page.locator("#outlook")).to_have_text("Drill, mistake")
    expect(page.locator("#rules")).to_have_text("Three in a row wins.")


@pytest.mark.slow
def test_the_page_says_when_the_engine_is_being_compiled(visit, serve, monkeypatch):
    done, load = threading.Event(), Solver.load
    with serve("5x4") as client:
        monkeypatch.setattr("marlin.web.solvers.is_compiled", lambda *_: False)
        monkeypatch.setattr(Solver, "load", lambda *given, **more: done.wait() and load(*given, **more))
        try:
            page = visit("practice?connect=3", str(client.base_url))
            expect(page.locator("#compiling")).to_contain_text("three in a row. This is done once.")
            board = visit("?connect=3", str(client.base_url))
            expect(board.locator("#compiling")).to_be_visible()
        finally:
            done.set()
        expect(page.locator("#turn")).to_contain_text("to play and")
        for each in (page, board):
            expect(each.locator("#compiling")).to_be_hidden()
