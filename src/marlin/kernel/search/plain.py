"""Textbook alpha-beta with a fixed column order, for `marlin orderings`. It is compiled separately."""

from marlin.kernel.machine.bits import BOARD_TYPE, Bits, count, lane
from marlin.kernel.machine.memory import record
from marlin.kernel.machine.primitives import Int, routine
from marlin.kernel.rules.board import CELLS, COLUMNS, WIDTH, playable_cells, threats_of, win_at
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.rules.keys import key_of
from marlin.kernel.search.table import LIMIT, look_up, place_of, remember
from marlin.kernel.shared.records import ThreadState


@routine(record(ThreadState), BOARD_TYPE, BOARD_TYPE, Int, Int, Int)
def _negamax(thread: ThreadState, mine: Bits, occupied: Bits, ply: int, alpha: int, beta: int) -> int:
    """The score if it lies between `alpha` and `beta`, or else a bound on the side where it lies."""
    thread.nodes += 1
    nodes_before = thread.nodes - 1
    playable = playable_cells(occupied)
    if ply == CELLS or threats_of(mine, occupied) & playable:
        return win_at(ply)

    # With no win at once, the best hope is a win with my next disc.
    lower, upper = -LIMIT, win_at(ply + 2)
    place, has_table = place_of(thread, key_of(mine, occupied), ply), thread.job.use_table
    if has_table:
        lower, known_upper = look_up(place)
        upper = min(upper, known_upper)
    alpha, beta = max(alpha, lower), min(beta, upper)
    if alpha >= beta:
        return upper if upper <= alpha else lower

    best = -LIMIT
    for turn in range(WIDTH):
        move = lane(playable & COLUMNS, thread.job.order[turn])
        if move and best < beta:
            if thread.nodes >= thread.budget or thread.job.stop:
                return 0
            score = -_negamax(thread, mine ^ occupied, occupied | move, ply + 1, -beta, -max(alpha, best))
            best = max(best, score)
    if has_table:
        remember(
            place,
            best if best > alpha else lower,
            best if best < beta else upper,
            thread.nodes - nodes_before,
        )
    return best


@routine(record(ThreadState))
def narrow(thread: ThreadState) -> int:
    """Solve the job's one board, in its `order` of columns."""
    job = thread.job
    mine, occupied = board_at(job.boards, 0), board_at(job.boards, 1)
    thread.near_from = CELLS + 1
    score = _negamax(thread, mine, occupied, count(occupied), -LIMIT, LIMIT)
    if thread.nodes >= thread.budget or job.stop:
        return 0
    job.bounds[0] = job.bounds[1] = score
    return 1


EXPORTS = [narrow]
