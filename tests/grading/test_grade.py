import functools
import random
import sys
from collections import Counter

import numpy as np
import oracle
import pytest

from marlin import InputError, Position, Solver
from marlin.grading import Rate, generate_suite, grade

SOLVER = Solver(table_mb=8)
WIN_IN_COLUMN_0 = [Position("121212")]


def sign(score):
    return (score > 0) - (score < 0)


def test_the_grades_of_a_random_agent_agree_with_the_oracle():
    suite, rng = generate_suite(90, width=5, height=4, min_ply=10), random.Random(1)
    played = {position: rng.choice(position.legal_moves) for position in suite}
    report = grade(lambda position: played[position], suite, solver=SOLVER)

    best, kept, costs = Counter(), Counter(), []
    for position, column in played.items():
        scores = oracle.scores(position.moves, 5, 4)
        legal = [score for score in scores if score is not None]
        phase = "middle" if position.ply < 14 else "end"
        best[phase, scores[column] == max(legal)] += 1
        if sign(min(legal)) != sign(max(legal)):
            kept[phase, sign(scores[column]) == sign(max(legal))] += 1
        if scores[column] != max(legal):
            costs.append((sign(max(legal)) - sign(scores[column]), max(legal) - scores[column]))
    for phase in ("middle", "end"):
        assert report.phases[phase].best_move == (best[phase, True], 45)
        assert report.phases[phase].outcome_kept == (
            kept[phase, True],
            kept[phase, True] + kept[phase, False],
        )
    assert report.phases["opening"].best_move.value is None
    assert [
        (sign(m.analysis.score) - sign(m.score), m.analysis.score - m.score) for m in report.mistakes
    ] == sorted(costs, reverse=True)


@pytest.mark.parametrize(
    ("rate", "interval"),
    # Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
    [((81, 263), (0.2553, 0.3662)), ((15, 148), (0.0624, 0.1605)), ((0, 20), (0, 0.1611))],
)
def test_wilson_intervals(rate, interval):
    assert Rate(*rate).interval == pytest.approx(interval, abs=1e-4)


def test_faults_are_counted_and_the_run_goes_on():
    moves = [
        lambda: 1 / 0,
        sys.exit,
        lambda: 7,
        lambda: -1,
        lambda: 0,
        lambda: None,
        lambda: 1.0,
        lambda: True,
    ]
    turns = iter([*moves, lambda: np.int64(1)])
    report = grade(lambda position: next(turns)(), ["111111232323"] * 9, solver=SOLVER)
    assert [answer.fault for answer in report.answers] == ["error"] * 2 + ["illegal"] * 6 + [None]
    assert (report.overall.errors, report.overall.illegal, report.overall.best_move) == (2, 6, (1, 9))
    assert report.faults[4].detail == "played column 1, which is full"


def test_ctrl_c_is_no_fault_of_the_agent():
    def interrupted(position):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade(interrupted, WIN_IN_COLUMN_0, solver=SOLVER)


def test_positions_out_of_time_are_left_out():
    solver = Solver(threads=1, book=False, table_mb=8)
    report = grade(lambda position: 3, [Position("")], solver=solver, time_limit=0.01)
    assert (report.unproven, report.overall.positions) == (1, 0)


class Policy:
    def __call__(self, obs, config):
        return obs["board"][35:].index(obs.mark) + config.columns - config["rows"] - 1


@pytest.mark.parametrize(
    "agent",
    [
        lambda position: position.ply - 6,
        lambda position, depth=3: position.ply - 2 * depth,
        lambda a, b: a.step - b.rows,
        lambda obs: obs.mark - 1,
        lambda observation, configuration=None: configuration.inarow - 4,
        functools.partial(lambda column, position: column * position.ply, 0),
        Policy(),
    ],
)
def test_a_callable_gets_the_arguments_that_it_asks_for(agent):
    assert grade(agent, WIN_IN_COLUMN_0, solver=SOLVER).overall.best_move == (1, 1)


def test_the_last_callable_of_a_file_is_its_agent(tmp_path):
    (tmp_path / "beside_the_agent.py").write_text("COLUMN = 0")
    source = (
        "from __future__ import annotations\nfrom dataclasses import dataclass\n"
        "from beside_the_agent import COLUMN\n@dataclass\nclass Node:\n    depth: int\n"
        "def wrong(o, c): return 5\ndef right(o): return COLUMN * o.mark\nLAST = 3\n"
        "if __name__ == '__main__': raise SystemExit\n"
    )
    (tmp_path / "main.py").write_text(source, encoding="utf-8-sig")
    assert grade(tmp_path / "main.py", WIN_IN_COLUMN_0, solver=SOLVER).answers[0].column == 0
    assert grade(f"{tmp_path}/main.py:wrong", WIN_IN_COLUMN_0, solver=SOLVER).answers[0].column == 5


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def agent(:", "SyntaxError.*line 1"),
        ("import not_installed", "ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "defines no function"),
        ("def agent(a, b, c): pass", "needs 3 arguments"),
    ],
)
def test_a_file_that_gives_no_agent_is_refused(source, cause, tmp_path):
    (tmp_path / "main.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        grade(tmp_path / "main.py", WIN_IN_COLUMN_0, solver=SOLVER)


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        (["4", "4433221"], "Position 2: .*X won"),
        ([4.5], "Position 1"),
        ("4433", "a list"),
        ([], "no positions"),
    ],
)
def test_bad_positions_are_refused_before_any_is_played(positions, cause):
    with pytest.raises(InputError, match=cause):
        grade(pytest.fail, positions, solver=SOLVER)
