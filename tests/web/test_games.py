"""The page never loses a game: variations, reloads, links, history and tabs."""

import random
import re

import pytest
from playwright.sync_api import expect
from web.pages import TURNING_POINT, back, button, drop, expect_board, expect_moves, paste, play_as, reload

REVIEWED = TURNING_POINT + "13"


def test_another_move_makes_a_variation(visit):
    page = visit()
    page.keyboard.type("4453")
    button(page, "Undo").click(click_count=2)
    page.keyboard.type("12")
    reload(page)
    expect_board(page, "4412")
    expect_moves(page, "4453", "12")

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("v")
    expect_board(page, "445")
    button(page, "Move 4: O in column 2, variation").click()
    button(page, "Make main line").click()
    expect_moves(page, "4412", "53")

    button(page, "Move 4: O in column 3, variation").click()
    button(page, "Delete variation").click()
    expect_moves(page, "4412")
    back(page)
    expect_moves(page, "4412", "53")


def test_giving_marlin_the_move_while_stepped_back_keeps_the_game(visit):
    page = visit(f"?pos={REVIEWED}")
    page.get_by_label("Marlin's level").select_option("8")
    button(page, "Undo").click(click_count=2)
    play_as(page, "O")
    expect_board(page, TURNING_POINT + "2")
    expect_moves(page, REVIEWED, "2")


def test_after_a_take_back_against_marlin_the_new_moves_are_the_game(visit):
    page = visit("?pos=44")
    play_as(page, "X")
    drop(page, 3)
    expect(page.locator(".move")).to_have_count(4)
    abandoned = page.locator(".move").last.get_attribute("data-with")
    button(page, "Undo").click()
    drop(page, 1)
    expect(page.locator(".move")).to_have_count(6)
    game = page.locator(".move[aria-current=true]").get_attribute("data-with")
    assert game.startswith("441")
    expect_moves(page, game, abandoned[2:])
    expect(button(page, "Delete variation")).to_be_hidden()

    page.get_by_role("button", name="Move 2:").click()
    button(page, "Redo").click()
    expect_board(page, game)
    page.keyboard.press("n")
    expect(page.locator("#earlier-games code")).to_have_text([game])


def test_a_double_click_against_marlin_drops_one_disc(visit):
    page = visit()
    play_as(page, "X")
    page.locator(".column").first.hover()
    for count in (1, 2):  # Marlin's answer comes between the two clicks.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("#turn")).to_have_text("Your move, X")
        assert page.locator(".disc").count() == 2


def test_the_review_of_a_variation_leaves_the_games_own(visit):
    page = visit(f"?pos={REVIEWED}")
    button(page, "Review the game").click()
    expect(page.locator("#chart button")).to_have_count(14)
    page.get_by_role("button", name="Move 12: O").click()
    drop(page, 2)
    button(page, "Review this line").click()
    expect(page.locator("#chart button")).to_have_count(13)
    expect(page.locator("#review-summary")).to_contain_text("of a variation")
    reload(page)
    page.get_by_role("button", name="Move 13: X in column 1, threw away the win").click()
    expect(page.locator("#chart button")).to_have_count(14)
    expect(page.locator("#review-game")).to_be_hidden()


def test_the_user_never_drops_marlins_disc(visit):
    page = visit()
    play_as(page, "O")
    expect(page.locator("#turn")).to_have_text("Your move, O")
    expect(button(page, "Undo")).to_be_disabled()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".disc")).to_have_count(1)

    page = visit(f"?pos={TURNING_POINT}23")
    page.get_by_label("Marlin's level").select_option("8")
    button(page, "Undo").click()
    play_as(page, "O")
    page.get_by_role("button", name="Move 12: O").click()
    expect(page.locator("#turn")).to_have_text("Marlin's move, X")
    expect(button(page, "Play on from here")).to_be_visible()
    drop(page, 1)
    expect(page.locator("#turn")).to_have_text("Your move, O")
    expect_board(page, TURNING_POINT + "2")
    expect_moves(page, TURNING_POINT + "23")


def test_an_exercise_keeps_the_game_its_review_and_the_history(visit):
    page = visit(f"?pos={REVIEWED}")
    entries = page.evaluate("history.length")
    button(page, "Review the game").click()
    button(page, "Try again at move 13").click()
    drop(page, 3)
    reload(page)
    expect(page.locator("#retry-text")).to_have_text("No: column 3 only draws.")
    drop(page, 3)
    expect_moves(page, REVIEWED, "33")
    expect(page.locator("#chart button")).to_have_count(len(REVIEWED))
    assert page.evaluate("history.length") == entries

    button(page, "New game").click()
    expect(page.locator("#review")).to_be_hidden()
    back(page)
    expect(page.locator("#chart button")).to_have_count(len(REVIEWED))


def test_a_link_holds_the_whole_game_and_the_move_shown(visit, site):
    page = visit("?moves=d1,d2,e1,c1,b1")
    page.get_by_role("button", name="Move 2:").click()
    drop(page, 1)
    page.get_by_role("button", name="Move 4:").click()
    button(page, "Share").click()
    expect(page.locator("#link-note")).to_have_text("The link is copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == f"{site}?pos=4453&size=5x4#game=44532-441"

    page = visit(link.removeprefix(site))
    expect_board(page, "4453")
    expect_moves(page, "44532", "1")
    page.keyboard.press("n")
    paste(page, link)
    expect_moves(page, "44532", "1")

    page.evaluate("location.hash = 'game=4453-44444'")
    expect(page.locator("#notice")).to_contain_text("its game is damaged: Column 4 is full (move 5)")
    expect_moves(page, "4453")


def test_a_paste_never_takes_the_game_away(visit):
    page = visit("?pos=4453")
    paste(page, "bad")
    expect(page.locator("#paste-error")).to_contain_text("may be a word")
    button(page, "Cancel").click()
    expect_board(page, "4453")

    paste(page, "445311")
    expect_board(page, "445311")
    back(page)
    expect_moves(page, "4453")

    page.keyboard.type("n2")  # The browser forgets the entry ahead.
    page.get_by_text("Earlier games (2)").click()
    page.locator("#earlier-games button", has_text="445311").click()
    expect_board(page, "445311")


def test_each_tab_keeps_its_own_side_and_level(visit):
    first = visit("?pos=44")
    play_as(first, "X")
    first.get_by_label("Marlin's level").select_option("2")
    visit().get_by_label("Marlin's level").select_option("7")
    reload(first)
    expect(first.get_by_label("Marlin's level")).to_have_value("2")
    expect(first.locator("#turn")).to_have_text("Your move, X")


def test_a_history_entry_of_the_first_release_opens_whole(visit):
    page = visit()
    page.evaluate("history.replaceState({game: '44532', ply: 2, size: '5x4', side: 'X'}, '', '?pos=44')")
    reload(page)
    expect_moves(page, "44532")
    expect_board(page, "44")
    expect(page.locator("#turn")).to_have_text("Your move, X")


def stored_by_the_second_release(moves, lines, **changes):
    game = {"version": 3, "rules": "5x4", "lines": lines, "line": moves, "ply": len(moves), "side": "X"}
    game |= {"level": 6, "live": False, "unordered": "", "guessed": "", "review": None, "retry": None}
    return game | {"explained": 0} | changes


def test_what_the_second_release_stored_opens_whole(visit):
    move = {"number": 13, "player": "X", "column": 1, "score": -2, "best_score": 1, "best_moves": [2]}
    move |= {"better_moves": [2, 3], "scores": [-2, 1, 0, None, None], "estimates": [None] * 5}
    move |= {"verdict": "threw away the win", "reason": "As it was stored.", "motif": "line", "cells": ["b3"]}
    move |= {"line": [1, 2, 2], "pairs": [], "held": [], "proven": True}
    review = {"size": "5x4", "game": REVIEWED[:13], "result": None, "moves": [move], "deciding_move": 13}
    review |= {"accuracy": {"X": 0, "O": None}, "chart": [-2], "proven": True}
    line = REVIEWED[:13] + "22"
    entry = stored_by_the_second_release(line, [REVIEWED, line], review=review, explained=13)
    earlier = [stored_by_the_second_release("1122334", ["1122334", "115"]), {"version": 99, "new": "field"}]
    page = visit()
    page.evaluate("game => history.replaceState(game, '')", entry)
    page.evaluate("games => localStorage.setItem('marlin.games.v1', JSON.stringify(games))", earlier)
    reload(page)
    expect_board(page, line)
    expect_moves(page, REVIEWED, "22")
    expect(page.locator("#line-text")).to_contain_text("3 of 3")
    expect(page.get_by_role("radio", name="X", exact=True)).to_be_checked()
    expect(page.get_by_label("Marlin's level")).to_have_value("6")
    page.locator("#chart button").click()
    expect(page.locator("#comment")).to_contain_text("As it was stored.")

    page.locator("#earlier-title").click()
    page.get_by_role("button", name="You won").click()
    expect_moves(page, "1122334", "5")
    assert earlier[1] in page.evaluate("JSON.parse(localStorage.getItem('marlin.games.v1'))")


class Walk:
    """A user who does anything, on a network that fails. The static site asks nothing of the network."""

    SEEN = """() => ({
        playing: !document.querySelector("#scores").hidden,
        touring: !document.querySelector("#line").hidden,
        nodes: [...document.querySelectorAll(".move")].map((move) => move.dataset.with),
        shown: document.querySelector(".move[aria-current=true]")?.dataset.with ?? "",
        discs: document.querySelectorAll(".disc").length,
        open: [...document.querySelectorAll(".column[aria-disabled=false]")].map((c) => c.dataset.column),
        side: document.querySelector("#sides :checked")?.value,
        task: history.state.practice?.task?.token,
        steps: [history.state.practice?.steps ?? [], history.state.practice?.pending ?? []].flat(),
    })"""
    CONTROLS = (
        *(".move", "#sides input", "#sides [value=both]", "#review button:not(.term)"),
        *(".banner button:not(.term)", "[data-do=promote]"),
    )
    REPLACING = ("new", "reopen", "prune", "play", "play", "analyse", "practise")
    WEIGHTS = (("move", 12), ("key", 6), ("click", 6), ("network", 2), ("replace", 3), ("back", 1))

    def __init__(self, page, seed):
        self.page, self.rng, self.made, self.failure = page, random.Random(seed), set(), None
        page.route("**/api/**", self.answer)

    def answer(self, route):
        if self.failure == "cut":
            route.abort()
        elif self.failure == "proxy":
            route.fulfill(status=502, body="Bad gateway")
        elif self.failure == "busy" and "info" not in route.request.url:
            route.fulfill(status=503, json={"error": "busy", "detail": "The server is busy"})
        else:
            route.continue_()

    def click_any(self, selector):
        script = (
            "(all, r) => (all = all.filter(e => !e.closest('[hidden]')))[Math.floor(r * all.length)]?.click()"
        )
        self.page.locator(selector).evaluate_all(script, self.rng.random())

    def reload(self):
        self.failure = None
        if self.rng.random() < 0.5:  # as a browser does to an entry whose page failed to load
            self.page.evaluate("history.replaceState(null, '')")
        reload(self.page)

    def back(self):
        back(self.page)
        if not (turn := self.page.locator("#turn")).text_content():  # A page that loads needs its server.
            self.failure = None
            expect(turn).not_to_be_empty()

    def step(self):
        page, rng = self.page, self.rng
        before = page.evaluate(self.SEEN)
        (kind,) = rng.choices(*zip(*self.WEIGHTS, ("reload", 0.6), strict=True))
        column = rng.choice("12345")
        if kind == "move":
            page.keyboard.press(column)
        elif kind == "key":
            page.keyboard.press(rng.choice(["ArrowLeft", "ArrowLeft", "ArrowRight", "Home", "End", *"vrp?"]))
        elif kind == "click":
            self.click_any(rng.choice(self.CONTROLS))
        elif kind == "network":
            self.failure = rng.choice([None, None, "cut", "proxy", "busy"])
        elif kind == "replace":
            self.click_any(f"[data-do={rng.choice(self.REPLACING)}]")
        elif kind == "back" and page.evaluate("navigation.currentEntry.index"):
            self.back()
        elif kind == "reload":
            self.reload()

        after = page.evaluate(self.SEEN)
        same_game = kind not in ("replace", "back")
        if same_game and before["task"]:
            assert after["task"] == before["task"], kind
            assert after["steps"][: len(before["steps"])] == before["steps"], kind
        if not after["playing"]:
            return
        assert after["touring"] or after["discs"] == len(after["shown"])
        if same_game:
            assert before["playing"] and set(before["nodes"]) <= set(after["nodes"]), kind
        if kind == "move" and before["side"] == "both" and not before["touring"]:
            assert after["shown"] == before["shown"] + column * (column in before["open"])
        self.made.update(after["nodes"])


def test_going_back_to_an_entry_that_is_loaded_anew_shows_its_game(visit, site):
    page = visit("?pos=4453&size=5x4")
    page.goto(site + "?pos=11&size=5x4")
    expect_moves(page, "11")
    walk = Walk(page, 0)
    walk.failure = "cut"
    walk.back()
    expect_moves(page, "4453")


def test_a_random_walk_with_reloads_and_failed_requests_loses_no_move(visit):
    check_walk(visit(), 1, 100)


@pytest.mark.slow
def test_a_longer_walk_loses_no_move(visit, serve):
    check_walk(visit(), 2, 250)


def check_walk(page, seed, steps):
    walk = Walk(page, seed)
    for taken in range(5 * steps):  # How many moves a walk makes depends on when the answers come.
        if taken < steps or len(walk.made) <= steps / 8:
            walk.step()
    walk.failure = None
    button(page, "Play and review").click()
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("#turn")).not_to_have_text(re.compile("thinking|offline"))

    # Every move can be found again from the page. Opening a game moves it to the head of the list.
    play_as(page, "Both")
    page.keyboard.press("n")
    found, earlier = set(), page.locator("#earlier-games button")
    for _ in range(earlier.count()):
        earlier.last.dispatch_event("click")
        found.update(page.evaluate(Walk.SEEN)["nodes"])
        page.keyboard.press("n")
    assert len(walk.made) > steps / 8
    assert walk.made <= found
