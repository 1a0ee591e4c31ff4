"""What must hold throughout a search. Only a checked build tests it, and a failure is a `KernelError`."""

from marlin.kernel.machine.bits import count
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import CHECKED
from marlin.kernel.rules.board import (
    BOARD,
    Child,
    any_lines,
    floats,
    playable_cells,
    safe_moves,
    threats_of,
    win_at,
)


@kernel
def check_node(parent: Child, ply: int) -> None:
    """A node is an unfinished position with a safe move and no win at once, described truly."""
    if CHECKED:
        mine, occupied = parent.mine ^ parent.occupied, parent.occupied
        assert not (occupied & ~BOARD or floats(occupied)), "a disc floats"
        assert count(occupied) == ply and count(mine) == ply // 2, "the discs do not add up to the ply"
        assert not (any_lines(mine) | any_lines(parent.mine)), "the game is over"
        assert not threats_of(mine, occupied) & playable_cells(occupied), "a win at once was missed"
        assert parent.threats == threats_of(parent.mine, occupied), "the threats are stale"
        assert parent.replies == safe_moves(occupied, parent.threats), "the safe moves are stale"


@kernel
def check_bounds(lower: int, upper: int, ply: int) -> None:
    """Proven bounds never cross, nor leave the scores that are still possible."""
    if CHECKED:
        assert lower <= upper, "the bounds cross"
        assert lower <= win_at(ply) and upper >= -win_at(ply + 1), "a bound is impossible"
