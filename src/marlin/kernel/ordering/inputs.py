"""A program for the tuner: it turns notes into the states that the network sees."""

from marlin.kernel.machine.bits import count, lane
from marlin.kernel.machine.memory import advance, record
from marlin.kernel.machine.octets import set_byte
from marlin.kernel.machine.primitives import routine
from marlin.kernel.machine.target import GEOMETRY
from marlin.kernel.ordering.features import (
    SITES,
    side_at,
    view_at,
    with_discs,
    with_empty_board,
    with_move,
    with_question,
)
from marlin.kernel.ordering.network import outputs_for
from marlin.kernel.ordering.notes import chance
from marlin.kernel.ordering.signs import with_signs
from marlin.kernel.proofs.pairing import held_cells, open_lines
from marlin.kernel.rules.board import ACROSS, COLUMNS, CYLINDER, WIDTH, ahead, mirrored, play, root_node
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.shared.notes import ALPHA, COLUMN, WORDS
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.sites import OUTPUTS
from marlin.kernel.shared.weights import STATES_AT, state_bytes

_STATE_WORDS = state_bytes(GEOMETRY) // 8


@routine(record(ThreadState))
def describe(thread: ThreadState) -> int:
    """Write each note's states to the job's `scores`. Its board is mirrored, or turned, at random."""
    view, rows = view_at(thread, 0), thread.network
    for index in range(thread.noted):
        note, states = advance(thread.notes, WORDS * index), advance(thread.job.scores, _STATE_WORDS * index)
        mine, occupied, column = board_at(note, 0), board_at(note, 1), note[COLUMN]
        if chance(thread) & 1:
            mine, occupied, column = mirrored(mine), mirrored(occupied), WIDTH - 1 - column
        for _ in range(chance(thread) % WIDTH if CYLINDER else 0):
            mine, occupied, column = ahead(mine, ACROSS), ahead(occupied, ACROSS), (column - 1) % WIDTH
        parent, ply = root_node(mine, occupied), count(occupied)
        child = play(mine, occupied, parent.replies & lane(COLUMNS, column))
        dangers, before = open_lines(child, held_cells(child, ply)), advance(view, STATES_AT)
        # Nothing uses the sums, so the compiler leaves them out.
        units = with_empty_board(before, rows)
        with_discs(before, units, rows, occupied, mine if side_at(ply) else parent.mine, occupied)
        with_question(view, rows, ply, note[ALPHA])
        with_move(view, states, units, rows, parent, child, dangers, ply)
        with_signs(states, units, rows, child, dangers, ply)
        set_byte(states, SITES + OUTPUTS, outputs_for(child, ply, note[ALPHA]))
    return 1


EXPORTS = [describe]
