"""The judgement's entry point: ever deeper searches of the root's moves, on any number of threads.

The threads share the table and the verdicts. They take different columns, or go different steps deeper
than the verdicts, so that they seldom do the same work at once.
"""

from marlin.kernel.judgement.evaluation import evaluate
from marlin.kernel.judgement.search import after, highest, is_stopped, search
from marlin.kernel.machine.bits import columns_with, count, each
from marlin.kernel.machine.memory import increase, load, per_column, raise_to, record
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.rules.board import CHILD_TYPE, COLUMNS, WIDTH, Child, root_node
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.shared import values
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.values import DECIDED, INFINITE, PLY, UNIT

_THREAD = record(ThreadState)
_ASPIRATION = UNIT // 4
verdict_of, depth_in, value_in = kernel(values.verdict_of), kernel(values.depth_in), kernel(values.value_in)


@routine(_THREAD, CHILD_TYPE, Int, Int, Int)
def value_of(thread: ThreadState, child: Child, ply: int, depth: int, guess: int) -> int:
    """The value of the move at `ply` that led to `child`, by windows that widen from around a guess."""
    width = _ASPIRATION
    while child.replies and abs(guess) <= DECIDED:
        alpha, beta = max(guess - width, -INFINITE), min(guess + width, INFINITE)
        guess = -search(thread, child, ply + 1, depth, -beta, -alpha)
        if alpha < guess < beta or is_stopped(thread):
            break
        width *= 2
    return guess


@kernel
def _deepen_all(thread: ThreadState, root: Child, ply: int, columns: int, number: int) -> bool:
    """Take one of the shallowest verdicts deeper. False if none is left that could be."""
    job, urgency, unsettled = thread.job, per_column(), 0
    for column in each(columns):
        verdict = load(job.verdicts, column)
        # Of those that are about as shallow, each thread prefers another.
        urgency[column] = -depth_in(verdict) - (column + number) % WIDTH
        if abs(value_in(verdict)) <= DECIDED and depth_in(verdict) < job.depth:
            unsettled |= 1 << column
    if not unsettled:
        return False
    chosen = highest(urgency, unsettled)
    verdict = load(job.verdicts, chosen)
    depth = depth_in(verdict) + PLY
    value = value_of(thread, after(root, chosen), ply, depth, value_in(verdict))
    if not is_stopped(thread):
        raise_to(job.verdicts, chosen, verdict_of(depth, value))
    return True


@kernel
def _deepen_best(thread: ThreadState, root: Child, ply: int, columns: int, number: int) -> bool:
    """Take the best move deeper, and each other only if it turns out better. False if that is no use."""
    job, verdicts = thread.job, per_column()
    for column in each(columns):
        verdicts[column] = load(job.verdicts, column)
    column = highest(verdicts, columns)
    depth = depth_in(verdicts[column]) + PLY + number % 3 * PLY // 2
    if value_in(verdicts[column]) > DECIDED or depth_in(verdicts[column]) >= job.depth:
        return False
    best = -INFINITE
    while columns:
        column = highest(verdicts, columns)
        columns ^= 1 << column
        child, value = after(root, column), value_in(verdicts[column])
        if best > -INFINITE and child.replies and abs(value) <= DECIDED:
            value = -search(thread, child, ply + 1, depth - PLY, -best - 1, -best)
        if value > best:
            value = value_of(thread, child, ply, depth, value)
        if is_stopped(thread):
            return False
        if value > best:
            best = value
            raise_to(job.verdicts, column, verdict_of(depth, value))
    return best >= -DECIDED


@routine(_THREAD)
def judge(thread: ThreadState) -> int:
    """Deepen the verdicts on the job's columns of its one board, until they are decided or it is stopped.

    None of them may win at once. A move that is not safe gets no verdict.
    """
    job, glances = thread.job, per_column()
    mine, occupied = board_at(job.boards, 0), board_at(job.boards, 1)
    root, ply, number = root_node(mine, occupied), count(occupied), increase(job.taken, 0, 1)
    columns = columns_with(root.replies & COLUMNS) & job.columns
    evaluate(thread, glances, root, ply)
    for column in each(columns):
        raise_to(job.verdicts, column, verdict_of(0, glances[column]))
    going = columns != 0
    while going and not is_stopped(thread):
        if job.every_move:
            going = _deepen_all(thread, root, ply, columns, number)
        else:
            going = _deepen_best(thread, root, ply, columns, number)
    return 1


EXPORTS = [judge]
