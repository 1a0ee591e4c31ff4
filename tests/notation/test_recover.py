from itertools import product
from random import Random

import oracle
import pytest

from marlin import InputError, Position
from marlin.notation import recover


def as_columns(board, height):
    return [[*stack, *[0] * (height - len(stack))] for stack in board]


def is_accepted(board, height):
    try:
        position = Position.from_array(
            as_columns(board, height), "columns", first=1, width=len(board), height=height
        )
    except InputError:
        return False
    assert oracle.columns_of(position.moves, len(board)) == board
    return True


@pytest.mark.parametrize("discs", [5, pytest.param(7, marks=pytest.mark.slow)])
def test_exactly_the_reachable_boards_are_accepted(discs):
    """Every 4x4 board of up to so many discs, against the boards that the oracle reaches by playing.

    The long run leaves out mirror images.
    """
    reachable, frontier = {((),) * 4}, {((),) * 4}
    for ply in range(discs):
        moves = [(board, column) for board in frontier for column in range(4) if len(board[column]) < 4]
        children = [(oracle.drop(*move, 1 + ply % 2), oracle.wins(*move, 1 + ply % 2)) for move in moves]
        reachable |= {child for child, _ in children}
        frontier = {child for child, won in children if not won}
    stacks = [list(product((1, 2), repeat=height)) for height in range(5)]
    for heights in product(range(5), repeat=4):
        if sum(heights) <= discs and (discs < 7 or heights <= heights[::-1]):
            for board in product(*(stacks[height] for height in heights)):
                assert is_accepted(board, 4) == (board in reachable), board


@pytest.mark.parametrize(("width", "height", "plies"), [(7, 6, 41), (9, 7, 55), (12, 9, 80)])
def test_crowded_boards_get_a_move_order(width, height, plies):
    rng = Random(plies)
    for _ in range(3):
        assert is_accepted(oracle.columns_of(oracle.random_game(rng, plies, width, height), width), height)


def test_a_search_past_its_limit_does_not_call_the_board_impossible(monkeypatch):
    def endless(*arguments):
        raise recover._OutOfTries

    monkeypatch.setattr(recover, "_take_in_turn", endless)
    with pytest.raises(InputError, match="1,000,000 tries: give its moves"):
        Position.parse("...X...")
