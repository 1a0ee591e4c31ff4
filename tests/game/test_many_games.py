from collections import Counter

import numpy as np
import oracle
import pytest

from marlin import Position
from marlin.game.cells import column_names
from marlin.game.geometry import geometry_of
from marlin.game.many_games import branching_games, independent_games


@pytest.mark.parametrize("size", [(7, 6), (8, 7), (12, 9), (4, 31)])
def test_the_arrays_of_games_follow_the_rules_on_any_size(size):
    games = branching_games(geometry_of(*size), 20, 25, np.random.default_rng(1))
    positions = [Position("".join(column_names(size[0])[c] for c in moves), *size) for moves in games.columns]
    assert positions and games.cells().tolist() == [np.ravel(p.grid).tolist() for p in positions]
    for position, allowed in zip(positions, games.continuations(), strict=True):
        assert np.flatnonzero(allowed).tolist() == [
            c for c in position.legal_moves if not position.is_winning_move(c)
        ]
    mirrored = type(games).empty(games.geometry, games.size)
    for columns in games.columns.T:
        mirrored = mirrored.play(np.arange(games.size), size[0] - 1 - columns.astype(int))
    assert mirrored.keys().tolist() == games.keys().tolist()


@pytest.mark.parametrize("rules", [(8, 7, 4, True), (7, 6, 3, True), (9, 7, 5, True), (8, 7, 3)], ids=str)
def test_games_side_by_side_follow_the_rules(rules):
    games = branching_games(geometry_of(*rules), 30, 17, np.random.default_rng(0))
    assert games.size > 10
    for columns, goes_on in zip(games.columns.tolist(), games.continuations().tolist(), strict=True):
        board = ((),) * rules[0]
        for ply, column in enumerate(columns):
            assert not oracle.wins(board, column, 1 + ply % 2, *rules[2:])
            board = oracle.drop(board, column, 1 + ply % 2)
        assert goes_on == [
            len(stack) < rules[1] and not oracle.wins(board, column, 2, *rules[2:])
            for column, stack in enumerate(board)
        ]


@pytest.mark.parametrize(
    ("rules", "ply"), [((7, 6), 0), ((7, 6), 37), ((9, 7), 40), ((7, 7), 47), ((5, 4, 4, True), 12)], ids=str
)
def test_independent_games_hand_over_no_win_and_share_no_line(rules, ply):
    geometry = geometry_of(*rules)
    games = independent_games(geometry, 12, ply, np.random.default_rng(2))
    assert games.columns.shape == (12, ply)
    assert len({tuple(columns[:9]) for columns in games.columns}) == (12 if ply else 1)
    for columns, cells in zip(games.columns.tolist(), games.cells().tolist(), strict=True):
        position = Position("", *rules)
        for column in columns:
            position = position.play(column)
            assert not any(map(position.is_winning_move, position.legal_moves))
        assert np.ravel(position.grid).tolist() == cells


def test_independent_games_give_each_safe_move_the_same_chance():
    games = independent_games(geometry_of(), 9800, 2, np.random.default_rng(3))
    counts = Counter(map(tuple, games.columns.tolist()))
    assert (
        len(counts) == 49 and pytest.importorskip("scipy.stats").chisquare([*counts.values()]).pvalue > 0.01
    )
