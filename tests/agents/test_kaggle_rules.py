"""`grade` warns of an agent exactly if Kaggle disqualifies it. The `kaggle` tests ask the real package."""

import re
import sys
from unittest.mock import patch

import pytest

from marlin import Position, Solver
from marlin.agents import kaggle
from marlin.agents.interface import Reply, TimeControl
from marlin.grading import grade

SOLVER = Solver(table_mb=8)
FREE = "obs.board.index(0)"
PLAIN = f"def agent(obs, cfg): return {FREE}\n"
CLASS = f"class Bot:\n    def act(self, obs): return {FREE}\n    def two(self, obs, cfg): return {FREE}\n"
LIB = "import os, sys\nLIB = os.path.join(sys.path[-1], 'lib')\n"
INNER = f"def agent(obs):\n    import inner\n    return {FREE}"

# Each agent's source, and what the warning says of it. All that are not in FAULTY are graded as legal.
AGENTS = {
    "plain": (PLAIN, None),
    "one argument": (f"def agent(obs): return {FREE}", None),
    "raw path": (f"def agent(obs, cfg): return len(open(cfg['__raw_path__']).read()) and {FREE}", None),
    "bound method of two": (CLASS + "agent = Bot().two", None),
    "guarded __file__": ("try: HERE = __file__\nexcept NameError: HERE = None\n" + PLAIN, None),
    "main guard": (PLAIN + "if __name__ == '__main__': raise ValueError", None),
    "argmax": ("import numpy as np\ndef agent(obs, cfg): return np.argmin(obs.board[:7])", "numpy.int64"),
    "__file__ on loading": ("HERE = __file__\n" + PLAIN, "fails to load.*__raw_path__"),
    "__file__ on moving": (f"def agent(obs, cfg): return __file__ and {FREE}", "fails to move.*__file__"),
    "bound method of one": (CLASS + "agent = Bot().act", "takes 1 argument, but Kaggle passes it 2"),
    "object of one": (CLASS + "    __call__ = act\nagent = Bot()", "passes it 2"),
    "decorated": (
        f"import functools\n{PLAIN}last = functools.wraps(agent)(lambda *arguments: agent(*arguments))",
        "passes it 0",
    ),
    "byte-order mark": ("\ufeff" + PLAIN, "byte-order mark"),
    "words": ("def agent(obs, cfg): return 'column 4'", "returns a str"),
    "true": ("def agent(obs, cfg): return True", "returned True"),
    "off the board": ("def agent(obs, cfg): return 7", "returned 7"),
    "raises": ("def agent(obs, cfg): return 1 / 0", "ZeroDivisionError"),
    "import at the top": ("import beside\n" + PLAIN, None),
    "import on moving": (f"def agent(obs):\n    import beside\n    return {FREE}", "import at the top"),
    "path appended": (f"{LIB}sys.path.append(LIB)\n{INNER}", "removes the last entry of sys.path"),
    "path inserted": (f"{LIB}sys.path.insert(0, LIB)\n{INNER}", None),
    "path appended, so the folder stays": (
        f"{LIB}sys.path.append(LIB)\ndef agent(obs):\n    import beside\n    return {FREE}",
        None,
    ),
    "private helper last": (PLAIN + "def __helper(board): return [board]", "not an integer"),
    "private agent last": (f"def helper(): pass\ndef __agent(obs): return {FREE}", None),
    "key as attribute": (f"def agent(obs):\n    obs['x'] = {FREE}\n    return obs.x", "is no attribute"),
    "attribute as key": (f"def agent(obs):\n    obs.x = {FREE}\n    return obs['x']", None),
    "key replaced": (f"def agent(obs):\n    obs['board'] = None\n    return {FREE}", None),
    "raw path as attribute": (f"def agent(obs, cfg): return cfg.__raw_path__ and {FREE}", "is no attribute"),
    "prints": (f"import sys\ndef agent(obs): return print(1) or print(2, file=sys.stderr) or {FREE}", None),
    "buffer": (f"import sys\ndef agent(obs): return sys.stdout.buffer.flush() or {FREE}", "only text"),
    "fileno": (f"import sys\ndef agent(obs): return sys.stderr.fileno() and {FREE}", "only text"),
    "reconfigure": ("import sys\nsys.stdout.reconfigure(line_buffering=True)\n" + PLAIN, "load.*only text"),
    "none": ("def agent(obs, cfg): return None if obs.step == 0 else obs.board.index(0)", None),
}
FAULTY = {"true", "off the board", "raises", "none", "private helper last"}


@pytest.fixture(params=AGENTS)
def case(request, tmp_path):
    (tmp_path / "lib").mkdir()
    for module in ("beside.py", "lib/inner.py"):
        (tmp_path / module).touch()
    source, warning = AGENTS[request.param]
    (tmp_path / "main.py").write_text(source, encoding="utf-8")
    return request.param, str(tmp_path / "main.py"), warning


@pytest.fixture
def make():
    return pytest.importorskip("kaggle_environments", reason="kaggle-environments is not installed").make


def test_an_agent_is_graded_and_its_warning_names_the_cause(case, tmp_path, monkeypatch):
    name, path, warning = case
    monkeypatch.syspath_prepend(tmp_path)  # as when the user runs Marlin in the agent's folder
    report = grade(path, ["", "4"], solver=SOLVER)
    assert bool(report.faults) == (name in FAULTY)
    assert len(report.kaggle_warnings) == (warning is not None)
    assert not warning or re.search(warning, report.kaggle_warnings[0])


@pytest.mark.kaggle
def test_the_real_package_disqualifies_the_same_agents(case, make):
    _, path, warning = case
    with patch.object(sys, "path", sys.path.copy()):  # its loader runs the agent in this process
        status = make("connectx").run([path, lambda obs: 6 - obs.board[6::-1].index(0)])[-1][0].status
    for module in ("beside", "inner"):
        sys.modules.pop(module, None)
    warned = grade(path, ["", "44"], solver=SOLVER).kaggle_warnings
    assert (status != "DONE") == bool(warned) == bool(warning)


@pytest.mark.kaggle
@pytest.mark.parametrize(
    ("load", "move", "late"), [(0, 0, False), (0.6, 0, False), (1.5, 0, True), (0, 0.6, True)]
)
def test_the_real_package_times_out_the_same_agents(load, move, late, make, tmp_path, monkeypatch):
    path = tmp_path / "main.py"
    path.write_text(f"import time\ntime.sleep({load})\ndef agent(obs): return time.sleep({move}) or {FREE}")
    env = make("connectx", {"actTimeout": 0})
    env.reset()
    env.state[0].observation.remainingOverageTime = 1
    env.step([6, 6]), env.step([6, 6])  # `run` would reset the bank of a game that has not begun
    status = env.run([str(path), lambda obs: 6 - obs.board[6::-1].index(0)])[-1][0].status
    monkeypatch.setattr(kaggle, "KAGGLE_CLOCK", TimeControl(0, 1))
    assert (status == "TIMEOUT") == bool(grade(path, ["", "44"], solver=SOLVER).kaggle_warnings) == late


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_is_not_utf_8_is_graded_and_warned_of(encoding, tmp_path):
    (tmp_path / "main.py").write_text("def agent(obs): return '\u00e9'.encode()[1] - 166", encoding=encoding)
    report = grade(tmp_path / "main.py", ["4"], solver=SOLVER)
    assert report.answers[0].column == 3 and "save it as UTF-8" in report.kaggle_warnings[0]


def test_a_callable_is_held_to_kaggles_rules_only_if_it_takes_kaggles_arguments():
    class Bot:
        def act(self, obs):
            return 0

    assert "passes it 2" in grade(Bot().act, ["4"], solver=SOLVER).kaggle_warnings[0]
    assert grade(lambda position: 0, ["4"], solver=SOLVER).kaggle_warnings is None


def test_a_file_that_needs_marlin_is_warned_of(tmp_path):
    (tmp_path / "main.py").write_text(
        "from marlin.adapters.kaggle import KaggleAgent\nagent = KaggleAgent()\n"
    )
    (warning,) = grade(tmp_path / "main.py", ["4"], solver=SOLVER).kaggle_warnings
    assert "marlin export kaggle" in warning


@pytest.mark.parametrize(
    ("load", "moves", "late"),
    [
        (0, [2] * 5, None),
        (55, [4, 2, 2], None),
        (0, [4.8] * 5, None),  # 21 moves take 58.8 s of the bank
        (0, [4.9] * 5, 21),
        (0, [9] * 5, 9),
        (50, [6] * 5, 3),
        (61, [1.5], 1),
        (0, [0] * 300 + [62], 2),
    ],
)
def test_kaggles_clock(load, moves, late):
    scrutiny = kaggle.Scrutiny()
    scrutiny.loaded(load)
    for seconds in moves:
        scrutiny.moved(Position(), Reply(0, seconds=seconds), forfeits=False)
    assert [f"on its move {late} of" in warning for warning in scrutiny.warnings()] == [True] * bool(late)
