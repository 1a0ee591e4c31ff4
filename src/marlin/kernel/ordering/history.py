"""Which moves have lately been good enough: in general, and in answer to each opposing move.

A player who gives the same answers throughout a proof keeps arriving at the same positions, which
the table already knows. That saves more than finding the very best move each time would.

Each record is two boards. The first has the cells that were the cutting move when they were last on
offer at a cutoff; the second, those that were so the time before.
"""

from marlin.game.geometry import MAX_BITS
from marlin.kernel.machine.bits import Bits, first
from marlin.kernel.machine.memory import Words, advance, bits_at, set_bits
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import uses
from marlin.kernel.rules.board import Child
from marlin.kernel.shared.records import ThreadState

_HISTORY = uses("history")


@kernel
def _records(thread: ThreadState, parent: Child, ply: int) -> tuple[Words, Words]:
    own = advance(thread.history, 4 * (ply % 2))
    return advance(own, 8 * MAX_BITS), advance(own, 8 * first(parent.move))


@kernel
def favourites(thread: ThreadState, parent: Child, ply: int) -> tuple[Bits, Bits, Bits, Bits]:
    """The last and last-but-one good moves in general, then the same in answer to the move just made."""
    general, answers = _records(thread, parent, ply)
    return bits_at(general, 0), bits_at(general, 1), bits_at(answers, 0), bits_at(answers, 1)


@kernel
def reward(thread: ThreadState, parent: Child, move: Bits, ply: int) -> None:
    """Note that of the replies to `parent`, this one was good enough."""
    if _HISTORY:
        for record in _records(thread, parent, ply):
            last, offered = bits_at(record, 0), parent.replies
            set_bits(record, 1, (bits_at(record, 1) & ~offered) | (last & offered))
            set_bits(record, 0, (last & ~offered) | move)
