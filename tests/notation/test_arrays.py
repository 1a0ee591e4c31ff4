import random

import oracle
import pytest

from marlin.notation.arrays import stack_values
from marlin.notation.boards import Convention
from marlin.notation.options import Options


def grids_of(games, width, height, zero_based=False):
    stack = stack_values(games, range(len(games)), Options(width, height))
    assert len(stack.places) == len(games)
    return stack.under(Convention(zero_based=zero_based)).tolist()


@pytest.mark.parametrize(("width", "height"), [(7, 6), (9, 8), (9, 9), (6, 16), (6, 17), (4, 31)])
def test_many_move_lists_at_once_give_the_oracles_boards(width, height):
    rng, cells = random.Random(height), list(oracle.NAMES[False][:width] * height)
    games = ["".join(rng.sample(cells, rng.randrange(1, len(cells)))) for _ in range(40)]
    expected = [
        [
            [(*column, *[0] * height)[row] for column in oracle.columns_of(game, width)]
            for row in range(height)
        ]
        for game in games
    ]
    assert [grid[::-1] for grid in grids_of(games, width, height)] == expected


@pytest.mark.parametrize(
    ("moves", "zero_based"),
    [("1" * 7, False), ("2" + "1" * 40, False), ("448", False), ("404", False), ("447", True)],
)
def test_a_move_in_a_full_column_or_in_none_leaves_no_game(moves, zero_based):
    bad, *good = grids_of([moves] + ["44"] * 20, 7, 6, zero_based)
    assert bad == [[1] * 7] * 6
    assert all(sum(map(sum, grid)) == 3 for grid in good)
