"""An evaluation for any rules, which counts open lines and threats."""

from marlin.kernel.machine.bits import Bits, count
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.proofs.pairing import EVEN_ROWS, ODD_ROWS
from marlin.kernel.rules.board import (
    ACROSS,
    BOARD,
    CELLS,
    CONNECT,
    FALLING,
    RISING,
    UP,
    Child,
    ahead,
    lines,
    lowest_in_columns,
    playable_cells,
)

_OPEN, _THREE_SHORT, _TWO_SHORT, _ONE_SHORT = 3, 5, 14, 16  # a line earns each that it has reached
_THREAT, _TIMELY_THREAT = 40, 170
_TEMPO = 70  # what the opponent is about to gain


@kernel
def _prospects(discs: Bits, empty: Bits, step: int) -> int:
    """The worth of a player's open lines in one direction."""
    full = one_short = two_short = three_short = unblocked = lines(discs | empty, step)
    for place in range(CONNECT):
        filled = ahead(discs, place * step)
        three_short = (three_short & filled) | two_short
        two_short = (two_short & filled) | one_short
        one_short = (one_short & filled) | full
        full &= filled
    return (
        _OPEN * count(unblocked)
        + _THREE_SHORT * count(three_short)
        + _TWO_SHORT * count(two_short)
        + _ONE_SHORT * count(one_short)
    )


@kernel
def _worth(discs: Bits, empty: Bits, threats: Bits, own_rows: Bits) -> int:
    """One player's side of the account. An upright line is easily blocked, so it counts for less."""
    slanted = _prospects(discs, empty, RISING) + _prospects(discs, empty, FALLING)
    open_lines = slanted + _prospects(discs, empty, ACROSS) + (_prospects(discs, empty, UP) >> 2)
    return open_lines + _THREAT * count(threats) + _TIMELY_THREAT * count(threats & own_rows)


@kernel
def counted_value(parent: Child, child: Child, ply: int) -> int:
    """The value of the move at `ply` that leads from `parent` to `child`.

    Only the lowest threat in a column counts, and most if it is on the rows that its owner gets when
    the board fills up: the even ones, for the player who would drop the last disc.
    """
    empty = BOARD ^ child.occupied
    waiting = (child.threats | parent.threats) & empty & ~playable_cells(child.occupied)
    lowest_threats = lowest_in_columns(waiting)
    my_rows = EVEN_ROWS if (CELLS - ply) & 1 else ODD_ROWS
    mine = _worth(child.mine, empty, lowest_threats & child.threats, my_rows)
    return mine - _worth(parent.mine, empty, lowest_threats & parent.threats, BOARD ^ my_rows) - _TEMPO
