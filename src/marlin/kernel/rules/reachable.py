"""A quick proof that a board can arise in play, for batches that come as grids and not as moves."""

from marlin.kernel.machine.bits import BOARD_TYPE, Bits, count
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.rules.board import BOARD, any_lines, below, floats, lowest

_FOUND = -1
_MOST_STEPS = 20_000


@routine(BOARD_TYPE, BOARD_TYPE, Int)
def _take_back(last_mover: Bits, occupied: Bits, steps: int) -> int:
    """Lift discs off the top, the players in turn. Returns `_FOUND`, or the steps that are left."""
    if not occupied:
        return _FOUND
    tops = last_mover & ~below(occupied)
    while tops and steps > 0:
        top = lowest(tops)
        tops ^= top
        steps = _take_back(occupied ^ last_mover, occupied ^ top, steps - 1)
    return steps


@kernel
def is_reachable(mine: Bits, occupied: Bits) -> bool:
    """True only for an unfinished game. False for any other board, and for one slow to prove."""
    theirs = mine ^ occupied
    if floats(occupied) or occupied == BOARD or any_lines(mine) or any_lines(theirs):
        return False
    return bool(count(mine) == (count(occupied) >> 1) and _take_back(theirs, occupied, _MOST_STEPS) == _FOUND)
