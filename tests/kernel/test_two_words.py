"""Boards of two words against published results, in a checked build.

No empty board of two words is in a test's reach. So 8x4 is spread over two words, with 13 bits to a
column: it then runs the same keys, mirror images, locks and 128-bit arithmetic as 9x7 does.
"""

import pytest

from marlin import Bounds, KernelError
from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE
from marlin.kernel.host.engine import Engine, pack
from marlin.kernel.host.watch import Watch

SPREAD = Geometry(8, 4, stride=13)
O_WINS_ON_MOVE_32 = Bounds(-1, -1)  # John Tromp's result


@pytest.mark.parametrize(("threads", "table_mb"), [(1, 16), (4, 1)])
def test_the_empty_board_alone_and_in_a_crowded_table(threads, table_mb):
    engine, watch = Engine(SPREAD, table_mb, checked=True), Watch()
    assert engine.narrow((0, 0), ANY_SCORE, ANY_SCORE, threads, watch) == O_WINS_ON_MOVE_32
    assert watch.nodes > 200_000, "too few nodes to start threads and fill the shared table"


def test_an_exception_in_the_kernel_is_an_error_and_no_score():
    floating_disc = (0, SPREAD.cell(3, 2))
    engine = Engine(SPREAD, 1, checked=True)
    with pytest.raises(KernelError, match="a disc floats"):
        engine.narrow(floating_disc, ANY_SCORE, ANY_SCORE, 1, Watch())
    with pytest.raises(KernelError, match="a disc floats"):
        engine.run_batch("solve_batch", pack([floating_disc] * 3), threads=2)
