"""Estimates in a review: beside what is proven, never in its place, and within the time limit."""

import pickle
import re

import pytest

from marlin import Bounds, Estimate, Position, Solver
from marlin.cli.review_text import review_text
from marlin.review import review_game
from marlin.system import clock

GAME = Position("4455667", 9, 7)


class Opinionated(Solver):
    """Proves only what needs no search, likes the first column, and uses all the time that it is given."""

    def __init__(self):
        super().__init__()
        self.now, self.given = 0.0, []

    def move_bounds(self, position, time_limit, **limits):
        self.now += time_limit
        return super().move_bounds(position, time_limit=0)

    def estimate(self, position, time_limit, **limits):
        self.given.append(time_limit)
        return Estimate(self.move_bounds(position, time_limit), (0.9, *[0.2] * 8), 0)

    def solve(self, position, time_limit, **limits):
        self.now += time_limit
        return super().solve(position, time_limit=0)

    def best_line(self, position, time_limit, **limits):
        self.now += time_limit
        return super().best_line(position, time_limit=0)


@pytest.fixture
def solver(monkeypatch):
    made = Opinionated()
    monkeypatch.setattr(clock, "monotonic", lambda: made.now)
    return made


def test_an_estimate_changes_nothing_else(solver):
    review, without = (review_game(GAME, solver, time_limit=seconds) for seconds in (8, 0))
    assert review.moves[0].estimates == (0.9, *[0.2] * 8) and review.moves[0].verdict == "not proven"
    assert pickle.loads(pickle.dumps(review)).to_dict() == review.to_dict()
    for move, plain in zip(review.moves, without.moves, strict=True):
        assert move.to_dict() | {"estimates": [None] * 9} == plain.to_dict()
        for bounds, estimate in zip(move.bounds, move.estimates, strict=True):
            assert (estimate is None) == (bounds.lower > 0 or bounds.upper < 0 or bounds == Bounds(0, 0))
    assert review.to_dict() | {"moves": []} == without.to_dict() | {"moves": []}


def test_every_move_of_a_long_game_gets_time_within_the_limit(solver):
    game = Position("123456789" * 2 + "214365879" + "123", 9, 7)
    review_game(game, solver, time_limit=12)
    assert len(solver.given) == 30 and min(solver.given) > 0.099 and solver.given[0] > 3
    assert solver.now < 12.001


def test_the_text_marks_estimates_and_has_no_column_without_them(solver):
    text = review_text(review_game(GAME, solver, time_limit=8)).plain
    assert re.search(r"X 4 +-\d+\.\.\d+  ~20% \(1: ~90%\) +not proven", text)
    assert "An estimate is not proven" in text
    assert "stimate" not in review_text(review_game(GAME, solver, time_limit=0)).plain
