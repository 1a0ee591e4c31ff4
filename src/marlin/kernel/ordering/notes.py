"""Training data for the network: what became of a sample of the moves searched.

This is compiled in only for the tuner, whose searches also try moves in a random order now and then,
so that the network sees what the usual order would have hidden.
"""

from marlin.kernel.machine.bits import each
from marlin.kernel.machine.memory import Words, advance
from marlin.kernel.machine.octets import set_byte
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import BUILD, GEOMETRY
from marlin.kernel.ordering.features import SITES, is_forcing, look_at, view_at, with_move, with_question
from marlin.kernel.ordering.ranks import role_of
from marlin.kernel.proofs.pairing import held_cells, open_lines
from marlin.kernel.rules.board import Child
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.sites import OUTPUTS
from marlin.kernel.shared.weights import state_bytes

_NOTES = BUILD.notes
_STATE_WORDS = state_bytes(GEOMETRY) // 8
_ALL_NOTED = 8  # this many plies before the last that the network judges, every move is noted


@kernel
def _chance(thread: ThreadState) -> int:
    """A pseudo-random number in 0..4095."""
    thread.seed = thread.seed * 6364136223846793005 + 1442695040888963407
    return int((thread.seed >> 40) & 4095)


@kernel
def explore(thread: ThreadState, ranks: Words, columns: int) -> None:
    """One time in eight, drown the ranks in noise."""
    if _NOTES and _chance(thread) < 4096 // 8:
        for column in each(columns):
            ranks[column] += _chance(thread) >> 1


@kernel
def note(
    thread: ThreadState, parent: Child, child: Child, ply: int, alpha: int, succeeded: bool, nodes: int
) -> None:
    """Perhaps add a row to the notes: the states of the sites, then the nodes, negated for a failure.

    Each ply has more nodes than the one before, so fewer of them are taken.
    """
    if _NOTES and ply <= thread.judge_until and thread.noted < thread.note_rows:  # noqa: SIM102
        if _chance(thread) < (4096 >> max(ply - thread.judge_until + _ALL_NOTED, 0) // 2):
            row, view = advance(thread.notes, (_STATE_WORDS + 1) * thread.noted), view_at(thread, ply)
            thread.noted += 1
            look_at(thread, parent.mine ^ parent.occupied, parent.occupied, ply)
            units, dangers = (
                with_question(view, thread.network, ply, alpha),
                open_lines(child, held_cells(child, ply)),
            )
            with_move(view, row, units, thread.network, parent, child, dangers, ply)
            set_byte(row, SITES + OUTPUTS, 3 * (2 * role_of(ply, alpha) + is_forcing(child)))
            row[_STATE_WORDS] = nodes if succeeded else -nodes
