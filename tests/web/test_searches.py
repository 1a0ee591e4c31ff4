"""The queue, through real connections. The empty 7x6 board without a book is the slow search."""

import asyncio
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial

import pytest

from marlin import KernelError, Position, Solver
from marlin.game.geometry import geometry_of
from marlin.web.lane import Lane
from marlin.web.limits import Limits, Refusal
from marlin.web.solvers import OTHER_GAMES, Solvers

LATE = "/api/analysis?size=7x6&pos=52753311433677442422121"


def slow_search(api):
    connection = socket.create_connection((api.base_url.host, api.base_url.port))
    connection.sendall(b"GET /solve?size=7x6&pos= HTTP/1.1\r\nHost: localhost\r\n\r\n")
    return connection


def until_load_is(api, running, waiting):
    for _ in range(3000):
        info = api.get("/api/info").json()
        if (info["running"], info["waiting"]) == (running, waiting):
            return
        time.sleep(0.02)
    pytest.fail(f"the load stayed at {info['running']} running and {info['waiting']} waiting")


def test_a_full_queue_says_busy_and_holds_up_no_book_answer(serve, tmp_path):
    book = str(tmp_path / "small.book")
    build = ["book", "build", "--depth", "3", "--size", "5x4", "--threads", "1", "-o", book]
    subprocess.run([sys.executable, "-m", "marlin", *build], check=True, capture_output=True)
    with serve("5x4", book, seconds=600, searches=1, queue=1) as api, ExitStack() as clients:
        for _ in range(2):
            clients.enter_context(slow_search(api))
        until_load_is(api, running=1, waiting=1)

        refused = api.get(LATE)
        assert (refused.status_code, refused.json()["error"]) == (503, "busy")
        assert refused.headers["retry-after"] == "1"
        assert max(api.get("/solve?pos=").json()["score"]) == 0  # 5x4 is a draw (Tromp)
        assert api.get("/api/move?pos=").json()["proven"]
        assert api.post("/api/parse", json={"text": "d d"}).json()["position"]["moves"] == "44"


def test_a_search_ends_when_its_client_leaves(serve, monkeypatch):
    ended = []

    def watch(name, bounds_in):
        method = getattr(Solver, name)

        def watched(*arguments, **options):
            answer = method(*arguments, **options)
            if options.get("stop"):
                ended.append(all(bounds.exact for bounds in bounds_in(answer) if bounds))
            return answer

        monkeypatch.setattr(Solver, name, watched)

    watch("move_bounds", tuple)
    watch("estimate", lambda estimate: estimate.bounds)
    with serve(seconds=600, searches=1) as api:
        with slow_search(api):
            until_load_is(api, running=1, waiting=0)
            with slow_search(api):
                until_load_is(api, running=1, waiting=1)
            until_load_is(api, running=1, waiting=0)
        until_load_is(api, running=0, waiting=0)
        assert api.get(LATE).json()["proven"]
    # With one thread, the last ran only once the others had ended.
    assert (ended[0], ended[-1]) == (False, True)


def test_an_easy_position_does_not_wait_for_hard_ones(serve):
    with serve(seconds=600, searches=2) as api, ExitStack() as clients:
        for _ in range(4):
            clients.enter_context(slow_search(api))
        until_load_is(api, running=2, waiting=2)
        assert api.get(LATE).json()["proven"]
        until_load_is(api, running=2, waiting=2)


def test_a_cheap_column_does_not_wait_for_dear_ones():
    """Column 6 is soon proven. The outer columns before it are out of reach."""
    stop = threading.Event()

    def progress(so_far):
        if so_far.columns[5].exact or so_far.nodes > 20_000_000:
            stop.set()

    position, solver = Position("565255222233328888883", 9, 7), Solver(threads=1, table_mb=64)
    columns = solver.move_bounds(position, time_limit=500, progress=progress, stop=stop)
    assert columns[5].exact and not columns[0].exact


def submit(lane, job, seconds):
    async def prepare():
        return job

    return asyncio.create_task(lane.run(prepare, seconds, asyncio.Event().wait))


def test_long_jobs_take_turns_within_their_seconds():
    turns = []

    def job(name, seconds, stop):
        stop.wait(seconds)
        turns.append((name, seconds))
        return name

    async def scenario():
        lane = Lane(1, Limits(seconds=600), shortest_turn=0.01)
        return await asyncio.gather(*(submit(lane, partial(job, name), 0.4) for name in "abc"))

    assert asyncio.run(scenario()) == list("abc")
    assert [name for name, _ in turns[:3]] == list("abc")
    for name in "abc":
        allowed = [seconds for who, seconds in turns if who == name]
        assert (allowed[0], allowed) == (0.4, sorted(set(allowed), reverse=True))


def test_the_oldest_job_is_never_stopped_for_newer_ones():
    async def scenario():
        lane, release = Lane(2, Limits(seconds=600), shortest_turn=0), threading.Event()
        calls = []

        def oldest(seconds, stop):
            calls.append(stop)
            release.wait()
            return stop.is_set()

        first = submit(lane, oldest, 600)
        await asyncio.gather(
            *(submit(lane, lambda seconds, stop: stop.wait(seconds), 0.05) for _ in range(3))
        )
        release.set()
        assert (await first, len(calls)) == (False, 1)

    asyncio.run(scenario())


def test_a_job_that_gave_way_is_not_starved_by_new_ones():
    async def scenario():
        lane, calls = Lane(1, Limits(seconds=600), shortest_turn=0.01), []

        def needs_two_turns(seconds, stop):
            calls.append(stop)
            return len(calls) > 1 or stop.wait()

        async def stream():
            while len(calls) < 2:
                await submit(lane, lambda seconds, stop: None, 600)

        slow = submit(lane, needs_two_turns, 600)
        async with asyncio.timeout(120):
            await asyncio.gather(*(stream() for _ in range(4)))
        assert await slow

    asyncio.run(scenario())


def test_a_job_that_runs_out_of_patience_answers_with_what_it_has():
    async def scenario():
        lane, release = Lane(1, Limits(seconds=0)), threading.Event()
        first = submit(lane, lambda seconds, stop: stop.wait() and "so far", 600)
        submit(lane, lambda seconds, stop: release.wait(), 600)
        third = submit(lane, lambda seconds, stop: "never", 600)
        try:
            assert await first == "so far"
            with pytest.raises(Refusal, match="no turn came"):
                await third
        finally:
            release.set()

    asyncio.run(scenario())


COMPILED = 10


class Loads:
    """Stands in for the solvers of all sizes, and notes which are loaded."""

    def __init__(self):
        self.widths, self.rules = [], []
        self.may_finish = threading.Event()
        self.may_finish.set()

    def load(self, width, *rest):
        self.rules.append((width, *rest))
        self.widths.append(width)
        if width != COMPILED:
            self.may_finish.wait()
        if width == 12:
            raise KernelError("No kernel")


@pytest.fixture
def loads(monkeypatch):
    monkeypatch.setattr("marlin.web.solvers.is_compiled", lambda solver, geometry: geometry.width == COMPILED)
    return Loads()


def test_compiled_rules_do_not_wait_for_a_compile(loads):
    solvers = Solvers(lambda size: loads, geometry_of())
    loads.may_finish.clear()

    async def scenario():
        slow = asyncio.gather(*(solvers.loaded(geometry_of(width, 6)) for width in (8, 9)))
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(60):
                for height in (4, 5, 6):
                    await solvers.loaded(geometry_of(COMPILED, height))
            assert solvers.compiling is geometry_of(8, 6) and 9 not in loads.widths
        finally:
            loads.may_finish.set()
        await slow

    asyncio.run(scenario())


def test_only_the_sizes_last_used_keep_their_tables(loads):
    solvers = Solvers(lambda size: loads, geometry_of())

    async def scenario():
        for width in (4, 5, 4, 6, 7, 4, 5):
            await solvers.loaded(geometry_of(width, 6))

    asyncio.run(scenario())
    assert (OTHER_GAMES, loads.widths) == (2, [7, 4, 5, 6, 5])


def test_the_variants_of_one_size_share_the_tables_and_the_one_compiler(loads):
    solvers = Solvers(lambda geometry: loads, geometry_of())
    games = [geometry_of(7, 6, connect, cylinder) for connect in (3, 5) for cylinder in (False, True)]
    loads.may_finish.clear()

    async def scenario():
        waiting = asyncio.gather(*map(solvers.loaded, games))
        await asyncio.sleep(0.05)
        first = solvers.compiling, loads.rules[1:]
        loads.may_finish.set()
        await waiting
        assert (first, solvers.compiling) == ((games[0], [games[0].rules]), None)
        await solvers.loaded(games[0])

    asyncio.run(scenario())
    assert loads.rules[1:] == [game.rules for game in (*games, games[0])]


def test_compiles_take_turns_and_fail_alone(loads):
    solvers = Solvers(lambda size: loads, geometry_of())
    loads.may_finish.clear()

    async def scenario():
        failing, abandoned, *wanted = (
            asyncio.create_task(solvers.loaded(geometry_of(width, 6))) for width in (12, 8, 9, 9)
        )
        await asyncio.sleep(0)
        abandoned.cancel()
        loads.may_finish.set()
        assert await asyncio.gather(*wanted) == [loads, loads]
        with pytest.raises(KernelError):
            await failing

    asyncio.run(scenario())
    assert loads.widths == [7, 12, 9]
