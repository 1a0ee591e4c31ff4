"""The page while a real server is stopped, paused and started again."""

import os
import re
import subprocess
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import Error, expect
from running import MARLIN
from web.pages import (
    LOST_DRAW,
    TURNING_POINT,
    back,
    button,
    drop,
    expect_board,
    expect_moves,
    paste,
    play_as,
    reload,
)

pytestmark = pytest.mark.slow


class Process:
    """``marlin serve``, on the same port every time."""

    def __init__(self, folder):
        self.environment = {**os.environ, "MARLIN_DATA_DIR": str(folder)}
        self.port = "0"
        self.start()

    def start(self, *options):
        arguments = ["serve", "--size", "5x4", "--threads", "1", "--table-mb", "8", "--port", self.port]
        self.process = subprocess.Popen(
            [*MARLIN, *arguments, *options], stdout=subprocess.PIPE, text=True, env=self.environment
        )
        with self.process.stdout as output:
            self.url, self.port = re.search(r"http://[\d.]+:(\d+)/", output.readline()).group(0, 1)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def pause(self):
        psutil.Process(self.process.pid).suspend()

    def resume(self):
        psutil.Process(self.process.pid).resume()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    process = Process(tmp_path_factory.mktemp("data"))
    yield process
    process.stop()


@pytest.fixture
def site(server):
    yield server.url
    server.resume()


def expect_sign(page):
    expect(page.locator("#connection")).to_contain_text("The server does not answer")


def test_all_work_goes_on_after_a_restart(visit, server):
    page = visit(f"?pos={TURNING_POINT}")
    page.get_by_label("Marlin's level").select_option("8")
    server.pause()
    with page.expect_request("**/api/move*"):
        play_as(page, "O")
    page.keyboard.type("spr")
    server.stop()
    expect_sign(page)
    expect(page.locator("#turn")).to_have_text("Marlin is offline")
    expect(page.locator("#layer-text")).to_have_text("Best line: waiting for the server.")

    server.start("--time-limit", "2")  # less than the page has been asking for
    expect(page.locator("#turn")).to_have_text("Your move, O")
    expect_board(page, TURNING_POINT + "2")
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator(".score.loss")).to_have_count(3)
    expect(page.locator("#layer-text")).to_have_text(re.compile(r"Best line: \d"))
    expect(page.locator("#chart button")).to_have_count(len(TURNING_POINT))


def test_back_works_while_the_server_is_down(visit, server):
    page = visit("?pos=4453")
    page.keyboard.type("n12")
    server.stop()
    back(page)
    expect_board(page, "4453")
    expect_sign(page)
    paste(page, "3322")
    expect(page.locator("#paste-error")).to_contain_text("does not answer")

    server.start()
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("#paste-text")).to_have_value("3322")
    button(page, "Cancel").click()
    drop(page, 1)
    expect_moves(page, "44531")
    page.evaluate("history.forward()")
    expect_moves(page, "12")


def test_a_paused_server_holds_up_no_disc_and_is_noticed(visit, server):
    page = visit()
    server.pause()
    for moves in ("3", "33", "332"):
        drop(page, moves[-1])
        expect_board(page, moves)
    button(page, "Share").click()
    button(page, "Save as a picture").click()
    expect(page.locator("#link-note")).to_contain_text("not saved. The server does not answer")
    button(page, "Done").click()
    expect_sign(page)

    server.resume()
    expect(page.locator(".score.blank")).to_have_count(0)
    expect(page.locator("#connection")).to_be_empty()
    expect_moves(page, "332")


def test_a_reload_while_the_server_is_down_keeps_the_side_and_the_review(visit, server):
    page = visit(f"?pos={TURNING_POINT}13")
    play_as(page, "X")
    button(page, "Review the game").click()
    expect(page.locator("#chart button")).to_have_count(14)
    address = page.url
    server.stop()
    with suppress(Error):
        page.reload()
    expect(page.locator("#turn")).to_have_count(0)
    server.start()
    with suppress(Error):  # The browser may be trying again by itself.
        page.reload()
    expect(page.locator("#turn")).to_have_text("Your move, X")
    expect(page.locator("#chart button")).to_have_count(14)
    assert page.url == address


def test_a_step_in_a_puzzle_outlasts_an_outage_and_is_recorded_once(visit, serve):
    with serve("5x4") as client:
        page = visit(f"?practice&pos={LOST_DRAW[:9]}", str(client.base_url), "#outlook", owner=True)
        page.route(
            "**/practice/attempt", lambda route: route.fetch() and route.abort()
        )  # The answer is lost.
        drop(page, 2)
        expect_sign(page)
        expect_board(page, LOST_DRAW[:9] + "2")
        page.unroute_all(behavior="ignoreErrors")
        reload(page)
        expect(page.locator("#turn")).to_have_text("Solved")
        reload(page)
        expect(page.locator("#puzzle-totals")).to_have_text("1 solved, 0 failed.")


def test_a_page_that_cannot_load_says_so(visit):
    page = visit("?pos=4453")
    page.route("**/store.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_text("The page has not finished loading")).to_be_visible()
    page.unroute("**/store.js")

    page.route("**/api/**", lambda route: route.abort())
    page.reload()
    expect_sign(page)
    page.unroute("**/api/**")
    expect_board(page, "4453")


def test_a_refusal_stays_in_sight_and_is_asked_again(visit):
    page = visit()
    busy = {"error": "busy", "detail": "The server is busy: its queue is full"}
    page.route("**/api/move*", lambda route: route.fulfill(status=503, json=busy))
    play_as(page, "O")
    expect(page.locator("#connection")).to_contain_text("its queue is full")
    page.unroute("**/api/move*")
    expect(page.locator("#turn")).to_have_text("Your move, O")
    expect(page.locator("#connection")).to_be_empty()
