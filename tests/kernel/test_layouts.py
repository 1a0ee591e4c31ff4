"""The layouts of large boards against published results and the oracle, in a checked build.

No large empty board is in a test's reach. So a small one is given more bits to a column: it then runs the
same keys, mirror images, entries and arithmetic as a large one does.
"""

import random

import oracle
import pytest

from marlin import Bounds, KernelError
from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE
from marlin.kernel.host.engine import Engine, pack
from marlin.kernel.host.watch import Watch

SPREAD = Geometry(8, 4, stride=13)
LAYOUTS = [
    pytest.param(SPREAD, ("dense",), id="two words"),
    pytest.param(SPREAD, (), id="dense", marks=pytest.mark.slow),
    pytest.param(Geometry(8, 4, stride=8), (), id="long tags", marks=pytest.mark.slow),
]
O_WINS_ON_MOVE_32 = Bounds(-1, -1)  # John Tromp's result


def board_of(moves, geometry):
    discs = [0, 0, 0]
    for column, players in enumerate(oracle.columns_of(moves, geometry.width)):
        for row, player in enumerate(players):
            discs[player] |= geometry.cell(column, row)
    return discs[1 + len(moves) % 2], sum(discs)


@pytest.mark.parametrize(("threads", "table_mb"), [(1, 16), (4, 1)])
@pytest.mark.parametrize(("geometry", "without"), LAYOUTS)
def test_the_empty_board_alone_and_in_a_crowded_table(geometry, without, threads, table_mb):
    engine, watch = Engine(geometry, table_mb, checked=True, without=without), Watch()
    assert engine.narrow((0, 0), ANY_SCORE, ANY_SCORE, threads, watch) == O_WINS_ON_MOVE_32
    assert watch.nodes > 200_000, "too few nodes to start threads and fill the shared table"


@pytest.mark.parametrize(("geometry", "without"), LAYOUTS)
def test_positions_with_full_columns_beside_empty_ones(geometry, without):
    rng = random.Random(5)
    games = [oracle.random_game(rng, rng.randint(21, 25), 8, 4, quiet=14) for _ in range(150)]
    boards = [board_of(moves, geometry) for moves in games]
    neighbours = list(zip(geometry.columns, geometry.columns[1:], strict=False))
    assert any(occupied & (left | right) == left for _, occupied in boards for left, right in neighbours)
    engine = Engine(geometry, 1, checked=True, without=without)
    assert list(engine.run_batch("solve_batch", pack(boards))) == [
        oracle.score(moves, 8, 4) for moves in games
    ]
    assert all(engine.run_batch("check_batch", pack(boards)))


def test_an_exception_in_the_kernel_is_an_error_and_no_score():
    floating_disc = (0, SPREAD.cell(3, 2))
    engine = Engine(SPREAD, 1, checked=True, without=("dense",))
    with pytest.raises(KernelError, match="a disc floats"):
        engine.narrow(floating_disc, ANY_SCORE, ANY_SCORE, 1, Watch())
    with pytest.raises(KernelError, match="a disc floats"):
        engine.run_batch("solve_batch", pack([floating_disc] * 3), threads=2)
