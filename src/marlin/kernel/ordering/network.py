"""A small neural network that judges moves far from the horizon, where a poor choice costs most.

For the position after each move it estimates the odds that the move beats alpha, and the nodes that
it takes to find that it does, or that it does not. All three are logarithms, in 256ths. It works in
integers, so node counts are the same on every processor.
"""

from marlin.kernel.machine.bits import each, lane, on_stack
from marlin.kernel.machine.memory import WORDS_TYPE, Words, record
from marlin.kernel.machine.numbers import Units, clipped, row, weighted_squares
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering.features import SITES, is_forcing, look_at, view_at, with_move, with_question
from marlin.kernel.ordering.ranks import role_of, weights_of
from marlin.kernel.ordering.signs import reads_signs, with_signs
from marlin.kernel.proofs.pairing import assured_score, held_cells, open_lines
from marlin.kernel.rules.board import CELLS, CHILD_TYPE, COLUMNS, CONNECT, Child, child_in, play
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.sites import COST_OF_FAILURE, COST_OF_SUCCESS, ODDS, OUTPUTS, STATES
from marlin.kernel.shared.weights import CAUTION, CLIP, DOUBT, ONE, OUTPUT_ONE

FREE, HOPELESS = -3 * 256, 24 * 256
"""The prices of a move that is proven to beat alpha, and of one that is proven not to."""

HAS_NETWORK = uses("network") and CONNECT == 4
"""The networks know only lines of four."""

_TO_256THS = (ONE * ONE * OUTPUT_ONE // 256).bit_length() - 1


@kernel
def soft_plus(x: int) -> int:
    """Close to log(1 + exp(x)), in 256ths."""
    return (min(max(704 + x, 0), 1408) ** 2 * 93 >> 18) + max(x - 704, 0)


@kernel
def outputs_for(child: Child, ply: int, alpha: int) -> int:
    """The first of the output rows that speak of a move."""
    return 3 * (2 * role_of(ply, alpha) + is_forcing(child))


@kernel
def _output(units: Units, rows: Words, index: int) -> int:
    return int(weighted_squares(units, row(rows, STATES * (SITES + OUTPUTS) + index)) >> _TO_256THS)


@routine(record(ThreadState), WORDS_TYPE, Int, CHILD_TYPE, Int, Int)
def judge(thread: ThreadState, prices: Words, columns: int, parent: Child, ply: int, alpha: int) -> int:
    """Write the price of the move in each of these columns. Returns the best odds that one beats `alpha`.

    The price is the log of the expected nodes divided by the chance of success: the cost of success,
    plus that of failure divided by the odds. Trying the cheapest first is then best on average.
    """
    rows, weights, mine = thread.network, weights_of(thread, ply, alpha), parent.mine ^ parent.occupied
    look_at(thread, mine, parent.occupied, ply)
    view, scratch = view_at(thread, ply), view_at(thread, CELLS)
    shared = with_question(view, rows, ply, alpha)
    lanes = play(mine, parent.occupied, parent.replies & COLUMNS)
    held = held_cells(lanes, ply)
    children, dangers = on_stack(lanes), on_stack(open_lines(lanes, held))
    best_odds = -(1 << 30)
    for column in each(columns):
        child = child_in(children, column)
        # The search never asks about a move that is proven at once, so the network has not seen any.
        if not child.replies or (
            not lane(dangers, column) and assured_score(child, lane(held, column), ply) > alpha
        ):
            prices[column], best_odds = FREE, HOPELESS
            continue
        units = with_move(view, scratch, shared, rows, parent, child, lane(dangers, column), ply)
        if reads_signs(rows):
            units = with_signs(scratch, units, rows, child, lane(dangers, column), ply)
        units = clipped(units, CLIP * ONE)
        outputs = outputs_for(child, ply, alpha)
        odds, success = _output(units, rows, outputs + ODDS), _output(units, rows, outputs + COST_OF_SUCCESS)
        waste = (
            _output(units, rows, outputs + COST_OF_FAILURE) - (odds * weights[DOUBT] >> 8) + weights[CAUTION]
        )
        prices[column] = success + soft_plus(waste - success)
        best_odds = max(best_odds, odds)
    return best_odds
