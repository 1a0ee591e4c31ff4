import random
import warnings

import numpy as np
import oracle
import pytest
from encoded import TELLING, planes

from marlin import InputError, Position, Solver


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=2)


@pytest.mark.parametrize("layout", ["kaggle", "pettingzoo", "openspiel", "uci", "signed", "columns"])
@pytest.mark.parametrize(("width", "height"), [(7, 6), (9, 7)])
def test_labels_agree_with_the_oracle(solver, layout, width, height):
    rng = random.Random(1)
    games = [oracle.random_game(rng, width * height - rng.randint(1, 10), width, height) for _ in range(25)]
    boards = np.array([Position(moves, width, height).to_array(layout) for moves in games])
    labels = solver.label(boards, layout=layout, width=width, height=height)
    assert labels.scores.tolist() == [list(oracle.scores(moves, width, height)) for moves in games]
    assert labels.score.tolist() == [oracle.score(moves, width, height) for moves in games]


def test_a_finished_game_is_masked_and_an_opening_is_labelled(solver):
    boards = [Position(moves).to_array("kaggle") for moves in ("4433221", "121212")]
    labels = solver.label(boards, layout="kaggle")
    assert labels.score.tolist() == [None, 18]
    assert labels.scores.tolist() == [[None] * 7, [18, -3, -18, -18, -18, -18, -18]]


@pytest.mark.parametrize(
    ("kinds", "stated", "warning"),
    [
        (("other", "mover", "empty"), {"layout": "openspiel"}, "O is always the side to move"),
        (("o", "x", "empty"), {"layout": "openspiel"}, "O moved first"),
        (("other", "mover", "empty"), {"layout": "openspiel-egocentric"}, None),
        (("mover", "other", "turn"), {"planes": "mover,other,skip", "bottom_first": True}, None),
        (("empty", "x", "o"), {"planes": ["empty", "x", "o"]}, "from the bottom"),
    ],
)
def test_a_batch_has_one_reading(solver, kinds, stated, warning):
    boards = np.array([planes(moves, *kinds)[:, ::-1] for moves in TELLING])
    with pytest.warns(UserWarning, match=warning) if warning else warnings.catch_warnings(action="error"):
        labels = solver.label(boards, **stated)
    assert labels.scores.tolist() == [list(oracle.scores(moves)) for moves in TELLING]


def test_an_empty_batch(solver):
    assert solver.label(np.zeros((0, 42), int), layout="kaggle").scores.shape == (0, 7)


@pytest.mark.parametrize(
    "cells",
    [
        {31: 1},  # floating
        {35: 1, 36: 1},  # X has moved twice
        {38: 2, 31: 1},  # O under X, alone
        {35: 1, 28: 1, 21: 1, 14: 1, 36: 2, 29: 2, 22: 2, 15: 2},  # two winners
    ],
)
def test_an_impossible_board_is_refused_with_its_index(solver, cells):
    boards = np.zeros((3, 42), int)
    boards[2, list(cells)] = list(cells.values())
    with pytest.raises(InputError, match="board at index 2"):
        solver.label(boards, layout="kaggle")
