"""The kernel's entry points: they turn the search's yes-or-no answers into scores."""

from marlin.kernel import probing
from marlin.kernel.board import CELLS, COLUMNS, WIDTH, mirrored, play, playable_cells, safe_moves, threats_of, win_at
from marlin.kernel.machine.bits import BOARD_TYPE, Bits, columns_with, count, each, from_words, lane
from marlin.kernel.machine.memory import WORDS_TYPE, advance, increase, lower_to, raise_to, record, Words, per_column
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering import rank_moves
from marlin.kernel.pairing import held_cells, open_fours
from marlin.kernel.reachable import is_reachable
from marlin.kernel.records import NO_SCORE, Job, Thread
from marlin.kernel.search import search
from marlin.kernel.sharing import CARRY_ON
from marlin.kernel.table import LIMIT

_THREAD = record(Thread)
_MIRRORS = uses("mirror")
_next_probe = kernel(probing.next_probe)


@kernel
def _board(thread: Thread, index: int) -> tuple[Bits, Bits]:
    words = advance(thread.job.boards, 4 * index)
    return from_words(words[0], words[1]), from_words(words[2], words[3])


@routine(_THREAD, BOARD_TYPE, BOARD_TYPE, WORDS_TYPE, Int, Int)
def _narrow(thread: Thread, mine: Bits, occupied: Bits, bounds: Words, floor: int, ceiling: int) -> int:
    """Close `bounds` on an unfinished position's score until they meet, or pass `floor` or `ceiling`.

    Other threads may be closing the same bounds. Returns 0 if it was stopped first.
    """
    ply = count(occupied)
    enemy_threats = threats_of(mine ^ occupied, occupied)
    safe = safe_moves(occupied, enemy_threats)
    lower, upper = -win_at(ply + 3), win_at(ply + 2)
    if threats_of(mine, occupied) & playable_cells(occupied):
        lower = upper = win_at(ply)
    elif not safe:
        lower = upper = -win_at(ply + 1)
    # Mirror images meet in a search only if the root is nearly symmetrical.
    thread.mirrors = _MIRRORS and count(mine ^ mirrored(mine)) + count(occupied ^ mirrored(occupied)) <= 8
    thread.share_until = max(ply + 2, min(CELLS - thread.knobs[5], ply + thread.knobs[6])) if thread.job.threads > 1 else -1
    while True:
        lower = max(lower, raise_to(bounds, 0, lower))
        upper = min(upper, lower_to(bounds, 1, upper))
        if max(lower, floor) >= min(upper, ceiling):
            return 1
        if thread.job.stop or thread.nodes >= thread.budget:
            return 0
        thread.probe = _next_probe(lower, upper, floor, ceiling)
        thread.unwind_to = CARRY_ON
        result = search(thread, mine, occupied, safe, enemy_threats, ply, thread.probe)
        if thread.unwind_to == CARRY_ON:
            lower, upper = (result, upper) if result > thread.probe else (lower, result)


@kernel
def _take(job: Job) -> int:
    """The index of a board that no thread has begun; past the last, if there is none or the job is stopped."""
    return job.count if job.stop else increase(job.taken, 0, 1)


@kernel
def _solve(thread: Thread, mine: Bits, occupied: Bits) -> int:
    bounds = per_column()
    bounds[0], bounds[1] = -LIMIT, LIMIT
    return bounds[0] if _narrow(thread, mine, occupied, bounds, -LIMIT, LIMIT) else NO_SCORE


@routine(_THREAD)
def narrow(thread: Thread) -> int:
    """Close the job's bounds on its one board, together with its other threads."""
    mine, occupied = _board(thread, 0)
    return _narrow(thread, mine, occupied, thread.job.bounds, thread.job.floor, thread.job.ceiling)


@routine(_THREAD)
def solve_batch(thread: Thread) -> int:
    """Take the job's boards one at a time, and write the score of each."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        mine, occupied = _board(thread, index)
        job.scores[index] = _solve(thread, mine, occupied)
        index = _take(job)
    return 1


@routine(_THREAD)
def analyze_batch(thread: Thread) -> int:
    """Take the job's boards one at a time, and write the score of each column."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        mine, occupied = _board(thread, index)
        ply, scores = count(occupied), advance(job.scores, index * WIDTH)
        moves, wins = playable_cells(occupied) & COLUMNS, threats_of(mine, occupied)
        for column in range(WIDTH):
            move = lane(moves, column)
            if not move:
                scores[column] = NO_SCORE
            elif move & wins:
                scores[column] = win_at(ply)
            else:
                scores[column] = -_solve(thread, mine ^ occupied, occupied | move) if ply + 1 < CELLS else 0
        index = _take(job)
    return 1


@routine(_THREAD)
def check_batch(thread: Thread) -> int:
    """Take the job's boards one at a time, and write 1 for each that is surely an unfinished game."""
    job = thread.job
    index = _take(job)
    while index < job.count:
        mine, occupied = _board(thread, index)
        job.scores[index] = is_reachable(mine, occupied)
        index = _take(job)
    return 1


@routine(_THREAD)
def rank(thread: Thread) -> int:
    """Write how promising the search finds each move of the job's one board, as a try to beat `floor`."""
    mine, occupied = _board(thread, 0)
    ply, enemy_threats = count(occupied), threats_of(mine ^ occupied, occupied)
    children = play(mine, occupied, safe_moves(occupied, enemy_threats) & COLUMNS)
    dangers = open_fours(children, held_cells(children, ply))
    job = thread.job
    rank_moves(thread, job.scores, columns_with(children.move), children, enemy_threats, dangers, ply, job.floor)
    return 1


EXPORTS = {
    "narrow": narrow,
    "solve_batch": solve_batch,
    "analyze_batch": analyze_batch,
    "check_batch": check_batch,
    "rank": rank,
}
