"""The one batch path, with the book's answers among the kernel's."""

import random

import oracle
import pytest
from released.samples import BOOK

from marlin import Position, Solver


def sign(score):
    return score and (score > 0) - (score < 0)


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("plies", [(1, 9, 9, 3, 2, 8, 5, 4), (8, 0, 7), (2, 3), (9, 7)])
def test_each_answer_is_in_its_place(plies, weak):
    rng, solver = random.Random(str(plies)), Solver(book=BOOK, threads=2, table_mb=1)
    games = [oracle.random_game(rng, ply, 4, 4) for ply in plies * 3]
    positions, shown = [Position(moves, 4, 4) for moves in games], sign if weak else lambda score: score
    assert solver.solve_many(positions, weak=weak) == [shown(oracle.score(moves, 4, 4)) for moves in games]
    assert solver.analyze_many(positions, weak=weak) == [
        tuple(map(shown, oracle.scores(moves, 4, 4))) for moves in games
    ]
    assert bool(solver.nodes) == (max(plies) > 4)


def test_a_weak_batch_gives_only_signs_of_wins_at_once():
    solver, position = Solver(threads=1, book=False), Position("121212", 4, 4)
    assert solver.solve_many([position], weak=True) == [1]
    assert solver.analyze_many([position], weak=True) == [tuple(map(sign, oracle.scores("121212", 4, 4)))]
