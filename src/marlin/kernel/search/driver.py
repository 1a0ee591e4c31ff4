"""The kernel's entry points: they turn the search's yes-or-no answers into scores."""

from marlin.kernel.machine.bits import BOARD_TYPE, Bits, columns_with, count, lane
from marlin.kernel.machine.memory import (
    WORDS_TYPE,
    Words,
    advance,
    increase,
    lower_to,
    per_column,
    raise_to,
    record,
)
from marlin.kernel.machine.numbers import best_column
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.machine.target import BUILD, uses
from marlin.kernel.ordering.network import HAS_NETWORK
from marlin.kernel.ordering.ranks import feature_ranks
from marlin.kernel.proofs.pairing import held_cells, open_lines
from marlin.kernel.rules.board import (
    CELLS,
    COLUMNS,
    WIDTH,
    Child,
    mirrored,
    play,
    playable_cells,
    root_node,
    threats_of,
    win_at,
)
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.rules.reachable import is_reachable
from marlin.kernel.search.checks import check_bounds
from marlin.kernel.search.findings import learn
from marlin.kernel.search.lookahead import network_ranks
from marlin.kernel.search.negamax import search
from marlin.kernel.search.outline import outline
from marlin.kernel.search.probing import next_probe
from marlin.kernel.search.sharing import CARRY_ON
from marlin.kernel.search.table import LIMIT
from marlin.kernel.shared.records import NO_SCORE, Job, ThreadState

_THREAD = record(ThreadState)
_MIRRORS = uses("mirror")
_PAIRED_PLIES = 4
_NEAR_PLIES = 16  # so close to the horizon, an entry is not worth the wait for main memory
_UNJUDGED_PLIES = 16 if BUILD.notes else 18  # nor a move worth asking the network about
_UNSHARED_PLIES = 24  # and a subtree is not worth splitting between threads


@kernel
def _board(job: Job, index: int) -> tuple[Bits, Bits]:
    return board_at(job.boards, 2 * index), board_at(job.boards, 2 * index + 1)


@kernel
def _take(job: Job) -> int:
    """The index of a board that no thread has begun; past the last, if none is left or on a stop."""
    return int(job.count if job.stop else increase(job.taken, 0, 1))


@kernel
def _prepare(thread: ThreadState, root: Child, ply: int, probe: int) -> None:
    """Set a thread up for one probe."""
    thread.probe, thread.unwind_to = probe, CARRY_ON
    # Mirror images meet in a search only if the root is nearly symmetrical, or if it is one task of many.
    lopsided = count(root.mine ^ mirrored(root.mine)) + count(root.occupied ^ mirrored(root.occupied))
    thread.mirrors = _MIRRORS and (lopsided <= 8 or thread.least_work > 0)
    # A probe far from 0 looks less far ahead, so its small subtrees begin sooner. One near 0 sees to the
    # end, but there the pairing rules cut the last plies short.
    spare = max(probe, -probe - 1)
    horizon = CELLS - spare - max(spare, _PAIRED_PLIES)
    thread.near_from = horizon - _NEAR_PLIES
    thread.judge_until = horizon - _UNJUDGED_PLIES if HAS_NETWORK else -1
    thread.share_until = -1
    if thread.job.threads > 1:
        thread.share_until = max(horizon - _UNSHARED_PLIES, ply + 4)
        thread.near_from = max(thread.near_from, thread.share_until + 1)


@routine(_THREAD, BOARD_TYPE, BOARD_TYPE, WORDS_TYPE, Int, Int)
def _narrow(thread: ThreadState, mine: Bits, occupied: Bits, bounds: Words, floor: int, ceiling: int) -> int:
    """Close `bounds` on an unfinished position's score until they meet, or pass `floor` or `ceiling`.

    Other threads may be closing the same bounds. Returns 0 if it was stopped first.
    """
    root, ply = root_node(mine, occupied), count(occupied)
    lower, upper = -win_at(ply + 3), win_at(ply + 2)
    if threats_of(mine, occupied) & playable_cells(occupied):
        lower = upper = win_at(ply)
    elif not root.replies:
        lower = upper = -win_at(ply + 1)
    while True:
        lower = max(lower, raise_to(bounds, 0, lower))
        upper = min(upper, lower_to(bounds, 1, upper))
        check_bounds(lower, upper, ply)
        if max(lower, floor) >= min(upper, ceiling):
            return 1
        if thread.job.stop or thread.nodes >= thread.budget:
            return 0
        probe = min(max(next_probe(thread, root, ply, lower, upper), floor), ceiling - 1)
        _prepare(thread, root, ply, probe)
        result = search(thread, root, ply, probe)
        if thread.unwind_to == CARRY_ON:
            lower, upper = (result, upper) if result > probe else (lower, result)


@kernel
def _solve(thread: ThreadState, mine: Bits, occupied: Bits) -> int:
    """A score, brought within the job's window, which a batch sets evenly about 0."""
    bounds, floor, ceiling = per_column(), thread.job.floor, thread.job.ceiling
    bounds[0], bounds[1] = -LIMIT, LIMIT
    if not _narrow(thread, mine, occupied, bounds, floor, ceiling):
        return NO_SCORE
    return int(min(max(bounds[0], floor), ceiling))


@routine(_THREAD)
def narrow(thread: ThreadState) -> int:
    """Close the job's bounds on its one board, together with its other threads."""
    mine, occupied = _board(thread.job, 0)
    return _narrow(thread, mine, occupied, thread.job.bounds, thread.job.floor, thread.job.ceiling)


@routine(_THREAD)
def advise(thread: ThreadState) -> int:
    """The next probe for the job's one board. Writes its safe columns, likeliest first.

    Neither the table nor the history has a say, so the advice is the same whatever was searched before.
    """
    job = thread.job
    mine, occupied = _board(job, 0)
    root, ply = root_node(mine, occupied), count(occupied)
    probe = next_probe(thread, root, ply, job.floor, job.ceiling)
    children = play(mine, occupied, root.replies & COLUMNS)
    columns = columns_with(children.move)
    ranks = feature_ranks(thread, root, children, open_lines(children, held_cells(children, ply)), ply, probe)
    if HAS_NETWORK:
        ranks += network_ranks(thread, columns, root, ply, probe, 0)
    for place in range(count(columns)):
        job.order[place] = best_column(ranks, columns)
        columns ^= 1 << job.order[place]
    return probe


@routine(_THREAD)
def solve_batch(thread: ThreadState) -> int:
    """Take the job's boards one at a time, and write the score of each."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        job.scores[index] = _solve(thread, *_board(job, index))
        index = _take(job)
    return 1


@routine(_THREAD)
def analyze_batch(thread: ThreadState) -> int:
    """Take the job's boards one at a time, and write the score of each column."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        mine, occupied = _board(job, index)
        ply, scores = count(occupied), advance(job.scores, index * WIDTH)
        moves, wins = playable_cells(occupied) & COLUMNS, threats_of(mine, occupied)
        for column in range(WIDTH):
            move = lane(moves, column)
            if not move:
                scores[column] = NO_SCORE
            elif move & wins:
                scores[column] = min(win_at(ply), job.ceiling)
            else:
                scores[column] = -_solve(thread, mine ^ occupied, occupied | move) if ply + 1 < CELLS else 0
        index = _take(job)
    return 1


@routine(_THREAD)
def check_batch(thread: ThreadState) -> int:
    """Take the job's boards one at a time, and write 1 for each that is surely an unfinished game."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        job.scores[index] = is_reachable(*_board(job, index))
        index = _take(job)
    return 1


EXPORTS = [narrow, advise, solve_batch, analyze_batch, check_batch, learn, outline]
