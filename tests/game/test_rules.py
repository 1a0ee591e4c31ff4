"""Positions under other rules, against the oracle."""

import pickle
import random

import oracle
import pytest

from marlin import InputError, Position, Rules, Solver
from marlin.game.geometry import geometry_of, parse_rules
from marlin.position import bitboards

EVERY_VARIANT = [
    Rules(width, height, connect, cylinder)
    for width, height in ((4, 4), (6, 5), (8, 7), (12, 4), (4, 15))
    for connect in (3, 4, 5, 6)
    for cylinder in (False, True)
    if connect <= width or not cylinder
]


@pytest.mark.parametrize("rules", EVERY_VARIANT, ids=str)
def test_wins_and_threats_throughout_long_games(rules):
    rng = random.Random(str(rules))
    for _ in range(3):
        position = Position("", *rules)
        while not position.is_over:
            board = oracle.columns_of(position.moves, rules.width)
            winning = {c for c in position.legal_moves if oracle.wins(board, c, position.player, *rules[2:])}
            geometry, mine, occupied = bitboards(position)
            threats = geometry.threats(mine, occupied) & geometry.playable(occupied)
            assert {column for column, cells in enumerate(geometry.columns) if cells & threats} == winning
            assert set(filter(position.is_winning_move, position.legal_moves)) == winning
            position = position.play(rng.choice(sorted(set(position.legal_moves) - winning or winning)))
        assert Position(position.moves, *rules).winner == position.winner


def test_a_line_crosses_the_seam_only_on_a_cylinder():
    assert Position("6677112", cylinder=True).winner == 1
    assert Position("6677112").winner is None
    assert Position("11223", connect=3).winner == 1
    assert Position("1122334", connect=5).winner is None


def test_a_position_keeps_its_rules():
    position = Position("443", 9, 6, connect=5, cylinder=True)
    copies = [position.play(0).undo(), position.mirror().mirror(), pickle.loads(pickle.dumps(position))]
    assert [*copies, eval(repr(position))] == [position] * 4
    assert position.rules == Rules(9, 6, 5, True) == parse_rules(str(position.rules)).rules
    assert pickle.loads(pickle.dumps(geometry_of(*position.rules))) is geometry_of(*position.rules)
    assert len({Position("4"), Position("4", connect=5), Position("4", cylinder=True)}) == 3


def test_the_shipped_book_does_not_answer_for_other_rules():
    moves = "2233445"  # four in a row, with both ends open
    assert (
        Solver().solve(Position(moves, connect=5)) == oracle.quick_score(moves, 7, 6, 5, False, plies=2) < 0
    )


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ((7, 6, 2), "must be 3 to 6, not 2"),
        ((7, 6, 7), "must be 3 to 6, not 7"),
        ((7, 6, "5"), "must be 3 to 6, not '5'"),
        ((7, 6, 4, "no"), "True or False"),
        ((5, 6, 6, True), "would meet itself"),
    ],
)
def test_rules_that_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        Position("", *rules)


def test_a_batch_of_mixed_rules_is_refused():
    with pytest.raises(InputError, match="is 7x6 connect-5, but the first is 7x6"):
        Solver().solve_many([Position("4"), Position("4", connect=5)])
