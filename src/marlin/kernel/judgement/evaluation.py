"""The value of each move at a glance: by the rules or a pairing where they decide, else by a network.

The network has the sites and the shape of the one that orders moves, with weights of its own, no signs
and one output in use. `tuning/evaluation.py` trains it. Where there is none, `counting` takes its place.
"""

from marlin.kernel.judgement.counting import counted_value
from marlin.kernel.machine.bits import columns_with, each, lane, on_stack
from marlin.kernel.machine.memory import WORDS_TYPE, Words, record
from marlin.kernel.machine.numbers import clipped, row, weighted_squares
from marlin.kernel.machine.octets import set_byte
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering.features import SITES, look_at, view_at, with_move, with_question
from marlin.kernel.ordering.network import outputs_for
from marlin.kernel.proofs.pairing import assured_score, held_cells, open_lines
from marlin.kernel.rules.board import CELLS, CHILD_TYPE, COLUMNS, Child, child_in, play, win_at
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.sites import OUTPUTS, STATES
from marlin.kernel.shared.values import DECIDED, SUREST, UNIT
from marlin.kernel.shared.weights import CLIP, ONE, OUTPUT_ONE

_LEARNED = uses("network")
_TO_VALUE = (ONE * ONE * OUTPUT_ONE // UNIT).bit_length() - 1


@kernel
def won_by(score: int) -> int:
    """The value of a win with this score, or of a draw if it is 0."""
    return DECIDED + score if score else 0


@routine(record(ThreadState), WORDS_TYPE, CHILD_TYPE, Int)
def evaluate(thread: ThreadState, values: Words, parent: Child, ply: int) -> int:
    """Write the value of each safe move. Returns the columns of those that a pairing keeps from losing."""
    rows, mine = thread.network, parent.mine ^ parent.occupied
    view, scratch = view_at(thread, ply), view_at(thread, CELLS)
    if _LEARNED:
        look_at(thread, mine, parent.occupied, ply)
        shared = with_question(view, rows, ply, 0)
    lanes = play(mine, parent.occupied, parent.replies & COLUMNS)
    held = held_cells(lanes, ply)
    open_to_them = open_lines(lanes, held)
    children, dangers = on_stack(lanes), on_stack(open_to_them)
    for column in each(columns_with(lanes.move)):
        child, danger = child_in(children, column), lane(dangers, column)
        if not child.replies:
            values[column] = won_by(win_at(ply + 2))
            continue
        least = -SUREST if danger else won_by(assured_score(child, lane(held, column), ply))
        if _LEARNED:
            units = clipped(with_move(view, scratch, shared, rows, parent, child, danger, ply), CLIP * ONE)
            output = row(rows, STATES * (SITES + OUTPUTS) + outputs_for(child, ply, 0))
            value = weighted_squares(units, output) >> _TO_VALUE
        else:
            value = counted_value(parent, child, ply)
        values[column] = max(min(value, SUREST), least)
    return columns_with(lanes.move) & ~columns_with(open_to_them)


@kernel
def describe(thread: ThreadState, states: Words, parent: Child, child: Child, ply: int) -> None:
    """Write what the network sees of a move: the states of the sites, and which output speaks."""
    look_at(thread, parent.mine ^ parent.occupied, parent.occupied, ply)
    view, danger = view_at(thread, ply), open_lines(child, held_cells(child, ply))
    units = with_question(view, thread.network, ply, 0)
    with_move(view, states, units, thread.network, parent, child, danger, ply)
    set_byte(states, SITES + OUTPUTS, outputs_for(child, ply, 0))
