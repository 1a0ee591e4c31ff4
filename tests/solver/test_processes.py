"""A solver in other processes, and its answers on any number of threads."""

import pickle
import random
import shutil
import subprocess
import sys

import oracle
from running import PATIENCE, not_on_windows

from marlin import Position, Solver
from marlin.book import SHIPPED_PATH

FORK = f"""
import contextlib, os, signal
from marlin import Position, SearchStopped, Solver
from marlin.kernel.host import cache

solver = Solver(book=False, threads=2)
with contextlib.suppress(SearchStopped):
    solver.solve(Position(), time_limit=0.02)
with contextlib.ExitStack() as held:  # as if another thread were in each of these at the fork
    equipment = solver._equipment
    for lock in [equipment.lock, *cache._locks.values(), *(e._growing for e in equipment.engines.values())]:
        held.enter_context(lock())
    if not os.fork():
        signal.alarm({PATIENCE // 2})
        print(solver.solve(Position("226744515337")), Solver(book=False).solve(Position("4433")), flush=True)
        os._exit(0)
os.wait()
"""


@not_on_windows("fork")
def test_a_forked_child_inherits_no_held_lock():
    done = subprocess.run([sys.executable, "-c", FORK], capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == "7 18\n", done.stderr


def test_a_solver_is_pickled_as_its_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SHIPPED_PATH, "own.book")
    solvers = Solver(threads=3, table_mb=2, book=False), Solver(book="own.book")
    solvers[0].solve(Position("226744515337"))
    monkeypatch.chdir(tmp_path.parent)
    without_book, with_book = pickle.loads(pickle.dumps(solvers))
    assert (without_book.threads, without_book.table_mb, without_book.nodes) == (3, 2, 0)
    assert without_book.solve(Position("226744515337")) == 7
    assert without_book.nodes > 0
    assert (with_book.solve(Position()), with_book.nodes) == (1, 0)


def test_the_same_question_gets_the_same_move_and_line():
    rng, used = random.Random(1), Solver(threads=3, table_mb=1, book=False)
    for position in (Position(oracle.random_game(rng, rng.randint(12, 18))) for _ in range(12)):
        used.analyze(position.mirror())
        assert used.best_move(position)[:4] == Solver(threads=1, book=False).best_move(position)[:4]
        assert used.best_line(position) == Solver(threads=1, book=False).best_line(position)


def test_the_loser_blocks_a_threat_if_that_costs_nothing():
    first, block, _ = Solver().best_line(Position("4433"))
    assert block in {1: (0, 4), 4: (1, 5)}[first]
