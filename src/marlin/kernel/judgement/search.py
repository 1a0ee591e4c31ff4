"""Principal variation search over the evaluation, which spends its depth on the moves that are in doubt."""

from marlin.kernel.judgement.evaluation import evaluate, won_by
from marlin.kernel.judgement.table import AT_LEAST, AT_MOST, Entry, keep, recall, slot_of
from marlin.kernel.machine.bits import columns_with, each, first, lane
from marlin.kernel.machine.memory import Words, per_column, record
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.ordering.features import is_forcing
from marlin.kernel.rules.board import CHILD_TYPE, COLUMNS, Child, play, win_at
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.values import DECIDED, INFINITE, PLY, SUREST, UNIT

_THREAD = record(ThreadState)
_FORCING_COST = PLY // 4  # the depth that a move costs if it has one reply
_LATENESS_COST = PLY // 2  # what it forgoes for each move that was tried before it
_DOUBT_COST = 5 * PLY // 2  # and for each `UNIT` that it lies outside the window


@kernel
def is_stopped(thread: ThreadState) -> bool:
    """Whether the search is over. Every value that it returns from then on is void."""
    return bool(thread.job.stop != 0) | bool(thread.nodes >= thread.budget)


@kernel
def after(node: Child, column: int) -> Child:
    """The position after the safe move in a column."""
    return play(node.mine ^ node.occupied, node.occupied, node.replies & lane(COLUMNS, column))


@kernel
def highest(values: Words, columns: int) -> int:
    """The column with the highest value, of a set that is not empty."""
    best = first(columns)
    for column in each(columns):
        best = column if values[column] > values[best] else best
    return best


@kernel
def _doubt(glance: int, alpha: int, beta: int) -> int:
    """The depth that a move forgoes for lying outside the window, where a closer look seldom matters."""
    return max(min(alpha, SUREST) - glance, glance - max(beta, -SUREST), 0) * _DOUBT_COST // UNIT


@routine(_THREAD, CHILD_TYPE, Int, Int, Int, Int)
def search(thread: ThreadState, node: Child, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The value of the mover's best move, or a bound on the side of the window where it lies.

    `node` must have a safe move.
    """
    # 1. A forced move is free, and needs no evaluation.
    if is_forcing(node):
        child = play(node.mine ^ node.occupied, node.occupied, node.replies)
        if not child.replies:
            return won_by(win_at(ply + 2))
        return -search(thread, child, ply + 1, depth, -beta, -alpha)

    # 2. An earlier search may have the answer, or else the move to try first.
    thread.nodes += 1
    slot = slot_of(thread, node)
    known = recall(slot)
    if known.depth >= depth or abs(known.value) > DECIDED:
        high, low = known.bound & AT_LEAST, known.bound & AT_MOST
        if (high and low) or (high and known.value >= beta) or (low and known.value <= alpha):
            return known.value

    # 3. Look at every move.
    glances = per_column()
    unbeatable = evaluate(thread, glances, node, ply)
    columns = columns_with(node.replies & COLUMNS)
    column = highest(glances, columns)
    if glances[column] > DECIDED:
        return glances[column]
    if known.bound & AT_LEAST and (columns >> known.column) & 1:
        column = known.column

    # 4. Search them, the likeliest first and deepest.
    best, best_column, floor, tried = -INFINITE, column, alpha, 0
    while True:
        child, value = after(node, column), glances[column]
        if child.replies:
            full = depth - (_FORCING_COST if is_forcing(child) else PLY)
            reduced = full - _LATENESS_COST * tried - _doubt(value, floor, beta)
            if reduced > 0:
                value = -search(thread, child, ply + 1, reduced, -floor - 1 if tried else -beta, -floor)
            surprising = reduced < full and glances[column] <= floor
            if tried and full > 0 and value > floor and (value < beta or surprising):
                value = -search(thread, child, ply + 1, full, -beta, -floor)
            if is_stopped(thread):
                return 0
        if (unbeatable >> column) & 1:
            value = max(value, 0)
        if value > best:
            best, best_column, floor = value, column, max(floor, value)
        columns ^= 1 << column
        if best >= beta or not columns:
            break
        column, tried = highest(glances, columns), tried + 1

    keep(slot, Entry(best, depth, AT_LEAST * (best > alpha) + AT_MOST * (best < beta), best_column))
    return best
