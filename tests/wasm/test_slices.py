"""The solver where there are no threads: here, and under Pyodide itself."""

import random
import shutil
import subprocess
import threading
from pathlib import Path

import oracle
import pytest
from running import PATIENCE

import marlin
from marlin import Position, SearchStopped, Solver
from marlin.game.geometry import geometry_of
from marlin.kernel.host import engine
from marlin.solver.portable import browser_files


@pytest.fixture
def solver(monkeypatch):
    monkeypatch.setattr(engine, "IN_BROWSER", True)
    monkeypatch.setattr(engine, "_SLICE_SECONDS", 0)
    monkeypatch.delattr(threading.Thread, "start")
    return Solver(book=False, table_mb=16)


def test_the_least_slices_reach_the_books_score(solver):
    assert solver.solve(Position("44535")) == Solver().solve(Position("44535"))
    moves = oracle.random_game(random.Random(1), 33)
    assert solver.analyze_many([Position(moves)]) == [oracle.scores(moves)]


def test_a_stop_is_seen_between_slices(solver):
    class Later:
        def is_set(self):
            return next(looks)

    looks = iter([False] * 5 + [True] * 5)
    with pytest.raises(SearchStopped) as stopped:
        solver.solve(Position(""), stop=Later())
    assert stopped.value.lower <= 1 <= stopped.value.upper
    assert engine.QUICK_NODES < solver.nodes < 4 * engine.QUICK_NODES


UNDER_PYODIDE = """
from marlin import KernelError, Position, Solver
from marlin.review import review_game

solver = Solver(book=False)
assert solver.solve(Position("4453")) == -2
assert solver.analyze(Position("226744515337")).scores == (-1, 0, -1, 7, 6, -2, 0)
assert not solver.best_move(Position("1"), 0.05).proven
assert None not in solver.estimate(Position("1"), 0.05).chances
analysis = Solver().analyze(Position("4453"))
assert (analysis.scores, analysis.nodes) == ((-5, -5, -2, -3, -4, -2, -2), 0)
assert len(review_game(Position("2267445153376"), Solver()).moves) == 13
try:
    solver.solve(Position("", 6, 5))
except KernelError as error:
    print(error)
"""


@pytest.mark.wasm
def test_under_pyodide(tmp_path):
    if not (runtime := Path(__file__).parents[2] / "site" / "node_modules" / "pyodide").exists():
        pytest.skip("`make site` installs Pyodide")
    package = tmp_path / "marlin"
    shutil.copytree(marlin.__path__[0], package, ignore=shutil.ignore_patterns("fitted", "__pycache__"))
    for name, contents in browser_files(geometry_of()).items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_bytes(contents)
    command = ["node", Path(__file__).with_name("pyodide.mjs"), runtime, tmp_path]
    done = subprocess.run(command, input=UNDER_PYODIDE, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout, done.stderr) == ("This copy of Marlin was built without a kernel for 6x5\n", "")
