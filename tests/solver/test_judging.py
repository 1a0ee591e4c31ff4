"""Estimates, and the choice of a move where no proof is in reach."""

import threading
from random import Random

import oracle
import pytest

from marlin import Bounds, GameOverError, InputError, Position, Solver
from marlin.game.score import sign
from marlin.kernel.host.judge import Judge
from marlin.position import bitboards
from marlin.solver import judging
from marlin.solver.narrowing import Narrowing

OPEN_TWO = Position("4455", 9, 7)  # X wins in two with column 3 or 6, and the rest is out of reach
MUST_PARRY = Position("445", 9, 7)  # O loses to just that, unless it takes one of them


@pytest.fixture(scope="module")
def solver():
    solver = Solver(threads=2, table_mb=32)
    solver.load(9, 7)
    return solver


@pytest.fixture
def no_judge(monkeypatch):
    monkeypatch.setattr(Judge, "__init__", lambda *_: pytest.fail("The second kernel was loaded"))


def test_what_is_proven_is_not_estimated(no_judge):
    rng, solver = Random(1), Solver(threads=1, table_mb=32)
    for _ in range(10):
        moves = oracle.random_game(rng, 53, 9, 7)
        position, scores = Position(moves, 9, 7), oracle.scores(moves, 9, 7)
        estimate = solver.estimate(position, 60)
        assert estimate.bounds == tuple(None if score is None else (score, score) for score in scores)
        assert estimate.chances == tuple(None if score is None else (sign(score) + 1) / 2 for score in scores)
        assert estimate.guesses == (None,) * 9
        assert scores[estimate.column] == oracle.score(moves, 9, 7)
        assert solver.best_move(position, 60)[:2] == solver.best_move(position, stop=threading.Event())[:2]


def test_an_open_position_gets_an_opinion_of_every_move(solver):
    estimate = solver.estimate(Position("", 9, 7), 0.05)
    assert estimate.guesses == estimate.chances and all(0.01 <= chance <= 0.99 for chance in estimate.chances)
    assert all(lower < 0 < upper for lower, upper in estimate.bounds)
    assert estimate.chances[estimate.column] == max(estimate.chances) > max(estimate.chances[::8])


def test_proofs_and_opinions_stand_side_by_side(solver):
    estimate = solver.estimate(OPEN_TWO, 0.05)
    assert estimate.column in (2, 5) and estimate.chances[2] == estimate.chances[5] == 1
    assert estimate.guesses[2] is None and estimate.guesses[8] is not None


def test_the_judgement_parries_what_a_proof_had_no_time_for(solver):
    stop = threading.Event()
    stop.set()
    for choice in solver.best_move(MUST_PARRY, 1e-9), solver.best_move(MUST_PARRY, stop=stop):
        assert choice.column in (2, 5) and not choice.proven and choice.nodes


def test_no_opinion_overrules_a_proof(monkeypatch):
    """Whatever is proven when the time is up, a judgement that prefers the worst gets no such move."""
    rng, solver = Random(2), Solver(threads=1, table_mb=32)
    moves, mattered = oracle.random_game(rng, 2, 9, 7), 0
    proven, asked = {}, []

    def stop_short(narrowing, *_, **__):
        narrowing._moves = dict(proven)
        return narrowing.choice_of(narrowing.favourite())

    def perverse(self, board, columns, every_move, threads, watch):
        asked.append(columns)
        return {
            column: 900 - 20 * proven[column].upper for column in sorted(proven, key=lambda c: proven[c][1])
        }

    monkeypatch.setattr(Narrowing, "choose", stop_short)
    monkeypatch.setattr(Narrowing, "prove_moves", stop_short)
    monkeypatch.setattr(Judge, "values", perverse)
    for _ in range(300):
        top = rng.randint(-3, 4)
        proven = {column: Bounds(*sorted(rng.randint(-6, top) for _ in "ab")) for column in range(9)}
        assured = max(bounds.lower for bounds in proven.values())
        estimate, choice = (
            solver.estimate(Position(moves, 9, 7), 60),
            solver.best_move(Position(moves, 9, 7), 60),
        )
        for column in estimate.column, choice.column:
            assert proven[column].upper >= assured
            assert proven[column].lower > 0 or assured <= 0
            assert proven[column].upper >= 0 or all(bounds.upper < 0 for bounds in proven.values())
        assert choice.lower == proven[choice.column].lower
        for chance, (lower, upper) in zip(estimate.chances, proven.values(), strict=True):
            assert sign(lower) <= 2 * chance - 1 <= sign(upper)
        mattered += choice.lower < assured
    assert asked and mattered


def test_progress_goes_on_with_true_bounds_and_can_stop_it(solver):
    stop, reports = threading.Event(), []

    def progress(report):
        reports.append(report)
        stop.set()

    with pytest.MonkeyPatch.context() as patch:  # All the time goes to the judgement.
        patch.setattr(judging, "_SHARE_BEYOND", 1)
        patch.setattr(judging, "_AMPLE_SECONDS", 600)
        estimate = solver.estimate(OPEN_TWO, 600, progress=progress, stop=stop)
    assert reports[0].columns == estimate.bounds and reports[0].nodes and any(estimate.guesses)


@pytest.mark.parametrize("position", [Position("4444443"), Position("", 5, 4)])
def test_the_book_and_small_boards_need_no_second_kernel(no_judge, position):
    solver = Solver(threads=1)
    solver.load(*position.rules)
    assert solver.best_move(position, 1e-9).column in position.legal_moves
    assert not any(solver.estimate(position, 1e-9).guesses)


def test_nor_do_no_time_a_stop_a_proof_or_a_process_that_cannot_compile(no_judge):
    solver, position, stop = Solver(threads=1, table_mb=32), Position("", 9, 7), threading.Event()
    stop.set()
    assert solver.estimate(position, 0).chances == (None,) * 9
    assert not solver.best_move(position, 5, stop=stop).proven
    solver.load(9, 7, estimates=False)
    judging.forgo(bitboards(position)[0])
    solver.load(9, 7)
    assert not solver.best_move(position, 0.01).proven


def test_bad_arguments(solver):
    for time_limit in None, float("inf"), float("nan"), -1, "1":
        with pytest.raises(InputError, match="time limit"):
            solver.estimate(OPEN_TWO, time_limit)
    for method in solver.estimate, solver.best_move:
        with pytest.raises(InputError, match="Expected a Position"):
            method("4433")
    with pytest.raises(GameOverError):
        solver.estimate(Position("4433221", 9, 7))
