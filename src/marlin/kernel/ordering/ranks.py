"""Move ordering: a weighted sum of features, computed for all moves at once.

Each feature is stated in terms of rows from the top and columns from the edge, so the same weights
serve every board size. Order decides only how soon a proof is found, never what it proves.
"""

from marlin.kernel.machine.bits import Bits, board
from marlin.kernel.machine.memory import Words, advance
from marlin.kernel.machine.numbers import Ranks, for_any, for_each, ranks_at
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import GEOMETRY
from marlin.kernel.ordering.history import favourites
from marlin.kernel.proofs.pairing import EVEN_ROWS
from marlin.kernel.rules.board import (
    ACROSS,
    BOARD,
    CELLS,
    FALLING,
    HEIGHT,
    RISING,
    TOP,
    Child,
    above,
    below,
    half_filled,
    lines,
    lines_through,
    playable_cells,
)
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.weights import COLUMNS_AT, KERNEL_STRIDE

_LOWER_HALF = board(GEOMETRY.bottom * ((1 << HEIGHT // 2) - 1))


@kernel
def role_of(ply: int, alpha: int) -> int:
    """Whether the mover would drop the last disc of a full board, and whether a draw is not enough."""
    return (CELLS - 1 - ply) % 2 * 2 + (alpha >= 0)


@kernel
def weights_of(thread: ThreadState, ply: int, alpha: int) -> Words:
    """The weights for the mover's role."""
    return advance(thread.weights, role_of(ply, alpha) * KERNEL_STRIDE)


@kernel
def _blocked(parent: Child, move: Bits, step: int) -> tuple[Bits, Bits]:
    """The opponent's open lines in one direction that this move blocks, and those that were half filled."""
    through_move = lines_through(move, step)
    still_open = lines(BOARD ^ parent.occupied ^ parent.mine, step)
    return through_move & still_open, through_move & (still_open & half_filled(parent.mine, step))


@kernel
def feature_ranks(
    thread: ThreadState, parent: Child, children: Child, dangers: Bits, ply: int, alpha: int
) -> Ranks:
    """How promising each move is. `dangers` has the lines that a pairing leaves open after each."""
    weights, move, threats = weights_of(thread, ply, alpha), children.move, children.threats
    useful = threats & ~above(parent.threats)  # a threat right above the opponent's comes too late
    playable = playable_cells(children.occupied)
    across, rising, falling = (
        _blocked(parent, move, ACROSS),
        _blocked(parent, move, RISING),
        _blocked(parent, move, FALLING),
    )
    ranks: Ranks = (
        ranks_at(advance(weights, COLUMNS_AT))
        + for_each(useful, weights[0])
        + for_each(useful & EVEN_ROWS, weights[1])
        + for_any(useful & above(playable), weights[2])  # closes a column to the opponent
        + for_any(threats & playable, weights[3])  # forces the reply
        + for_any(useful & above(threats), weights[4])  # stacks two threats
        + for_any(threats & above(move), weights[5])  # gives away the threat above it
        + for_each(dangers, weights[6])
        + for_any(move & above(parent.move), weights[7])  # follows up
        + for_any(move & below(below(threats)), weights[8])
        + for_any(move & below(below(parent.threats)), weights[9])
        + for_any(move & EVEN_ROWS, weights[14])
        + for_any(move & TOP, weights[15])
        + for_any(move & _LOWER_HALF, weights[16])
        + for_each(across[0] | rising[0] | falling[0], weights[17])
        + for_each(across[1] | rising[1] | falling[1], weights[18])
    )
    return ranks


@kernel
def history_ranks(thread: ThreadState, parent: Child, moves: Bits, ply: int, alpha: int) -> Ranks:
    """What each move gains from having been good enough of late."""
    weights = weights_of(thread, ply, alpha)
    last, before, last_answer, answer_before = favourites(thread, parent, ply)
    ranks: Ranks = (
        for_any(moves & last, weights[10])
        + for_any(moves & before, weights[11])
        + for_any(moves & last_answer, weights[12])
        + for_any(moves & answer_before, weights[13])
    )
    return ranks
