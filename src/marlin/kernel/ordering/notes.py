"""Training data for the network: what became of a sample of the moves searched.

This is compiled in only for the tuner, whose searches also try moves in a random order now and then,
so that the network sees what the usual order would have hidden. `shared.notes` has a note's layout.
"""

from marlin.kernel.machine.bits import columns_with, each, first
from marlin.kernel.machine.memory import Words, advance
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import BUILD
from marlin.kernel.rules.board import COLUMNS, Child
from marlin.kernel.rules.exchange import set_board
from marlin.kernel.shared.notes import ALPHA, COLUMN, NODES, WORDS
from marlin.kernel.shared.records import ThreadState

_NOTES = BUILD.notes
_ALL_NOTED = 6  # this many plies before the last that the network judges, every move is noted


@kernel
def chance(thread: ThreadState) -> int:
    """A pseudo-random number in 0..4095."""
    thread.seed = thread.seed * 6364136223846793005 + 1442695040888963407
    return int((thread.seed >> 40) & 4095)


@kernel
def explore(thread: ThreadState, ranks: Words, columns: int) -> None:
    """One time in eight, drown the ranks in noise."""
    if _NOTES and chance(thread) < 4096 // 8:
        for column in each(columns):
            ranks[column] += chance(thread) >> 1


@kernel
def note(
    thread: ThreadState, parent: Child, child: Child, ply: int, alpha: int, succeeded: bool, nodes: int
) -> None:
    """Perhaps add a row to the notes. Each ply has more nodes than the one before, so fewer are taken."""
    if _NOTES and ply <= thread.judge_until and thread.noted < thread.note_rows:  # noqa: SIM102
        if chance(thread) < (4096 >> max(ply - thread.judge_until + _ALL_NOTED, 0) // 2):
            row = advance(thread.notes, WORDS * thread.noted)
            thread.noted += 1
            set_board(row, 0, parent.mine ^ parent.occupied)
            set_board(row, 1, parent.occupied)
            row[COLUMN], row[ALPHA] = first(columns_with(child.move & COLUMNS)), alpha
            row[NODES] = nodes if succeeded else -nodes
