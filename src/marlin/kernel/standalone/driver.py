"""The standalone kernel's entry points: `begin` a request, then `work` on it until that says it is done.

All progress is in the request's bounds and in the table. So `work` may run out of nodes at any point:
the next call passes over whatever is settled, and takes up the rest.
"""

from marlin.kernel.machine.bits import Bits, lane
from marlin.kernel.machine.memory import record
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.rules.board import CELLS, COLUMNS, NOTHING, WIDTH, any_lines, playable_cells, win_at
from marlin.kernel.rules.exchange import board_at, set_board
from marlin.kernel.search.driver import advise, narrow
from marlin.kernel.search.outline import outline
from marlin.kernel.search.table import LIMIT
from marlin.kernel.shared.records import NO_SCORE, Job
from marlin.kernel.shared.requests import (
    CHOOSE,
    DRAWN,
    FULL_COLUMN,
    NO_COLUMN,
    PLAYABLE,
    SOLVE,
    WON,
    Request,
)
from marlin.kernel.standalone.known import known_bounds

_REQUEST = record(Request)
_QUICK_MOVES = 4  # In a hurry, games that end within so many moves are looked for first.


@kernel
def _board(request: Request) -> tuple[Bits, Bits]:
    return board_at(request.board, 0), board_at(request.board, 1)


@kernel
def _landing(occupied: Bits, column: int) -> Bits:
    return playable_cells(occupied) & lane(COLUMNS, column)


@kernel
def _pose(request: Request, mine: Bits, occupied: Bits, floor: int, ceiling: int) -> Job:
    job = request.thread.job
    set_board(job.boards, 0, mine)
    set_board(job.boards, 1, occupied)
    job.floor, job.ceiling = floor, ceiling
    return job


@kernel
def _sum_up(request: Request) -> None:
    """A position scores as its best move does."""
    upper = NO_SCORE
    for column in range(WIDTH):
        request.lower, upper = max(request.lower, request.lowers[column]), max(upper, request.uppers[column])
    request.upper = min(request.upper, upper)


@routine(_REQUEST, Int, Int, Int)
def _narrow_move(request: Request, column: int, floor: int, ceiling: int) -> int:
    """Close a move's bounds within a window. Returns 0 if the nodes ran out first."""
    lower, upper = request.lowers[column], min(request.uppers[column], request.upper)
    finished = 1
    if max(lower, floor) < min(upper, ceiling):
        mine, occupied = _board(request)
        job = _pose(request, mine ^ occupied, occupied | _landing(occupied, column), -ceiling, -floor)
        job.bounds[0], job.bounds[1] = -upper, -lower
        finished = narrow(request.thread)
        lower, upper = -job.bounds[1], -job.bounds[0]
    request.lowers[column], request.uppers[column] = lower, upper
    _sum_up(request)
    return finished


@routine(_REQUEST, Int, Int)
def _narrow_moves(request: Request, floor: int, ceiling: int) -> int:
    finished = 1
    for column in range(WIDTH):
        finished &= _narrow_move(request, column, floor, ceiling)
    return finished


@kernel
def _advise(request: Request) -> int:
    """The next probe of the score, or of which move has it. The job's order has the safe moves, then -1."""
    job = _pose(request, *_board(request), min(request.lower, request.upper - 1), request.upper)
    for place in range(WIDTH + 1):
        job.order[place] = -1
    return advise(request.thread)


@kernel
def _is_best(request: Request, column: int) -> bool:
    rival = NO_SCORE
    for other in range(WIDTH):
        rival = rival if other == column else max(rival, min(request.uppers[other], request.upper))
    return bool(request.lowers[column] >= rival)


@routine(_REQUEST)
def _favour(request: Request) -> int:
    """Pick the move with the best proven outcome, then the best hope. Returns whether it is proven best."""
    best = -1, 0, 0, 0, 0
    for column in range(WIDTH):
        lower, upper = request.lowers[column], request.uppers[column]
        hope, life = min(max(upper, -1), 1), lower if upper < 0 else 0
        support = int(_is_best(request, column)), max(lower, -1), hope, life, request.liking[column]
        if upper != NO_SCORE and support > best:
            best, request.column = support, column
    return best[0]


@kernel
def _choose(request: Request) -> int:
    """Probe the score until one move's lower bound reaches the upper bound of every other."""
    short_loss = min(_QUICK_MOVES - win_at(request.played), -1)
    if request.hurried and not _favour(request):
        _narrow_moves(request, short_loss, short_loss + 1)
    order, going = request.thread.job.order, 1
    while not _favour(request):
        if not going:
            return 0
        probe, place = _advise(request), 0
        while going and order[place] >= 0:
            going = _narrow_move(request, order[place], probe, probe + 1)
            if request.lowers[order[place]] > probe:
                break
            place += 1
    return 1


@kernel
def _analyze(request: Request) -> int:
    """Prove every move. In a hurry, learn a little of each before all of any."""
    if request.hurried:
        for reach in range(win_at(request.played) - _QUICK_MOVES, 0, -3):
            _narrow_moves(request, reach, reach + 1)
            _narrow_moves(request, -reach - 1, -reach)
        _narrow_moves(request, -1, 1)
    return _narrow_moves(request, -LIMIT, LIMIT)


@kernel
def _solve(request: Request) -> int:
    job = _pose(request, *_board(request), -LIMIT, LIMIT)
    job.bounds[0], job.bounds[1] = request.lower, request.upper
    finished = narrow(request.thread)
    request.lower, request.upper = job.bounds[0], job.bounds[1]
    return finished


@kernel
def _replay(request: Request) -> int:
    mine, occupied, request.played = NOTHING, NOTHING, 0
    while request.played < request.length:
        column = request.moves[request.played]
        if not 0 <= column < WIDTH:
            return NO_COLUMN
        move = _landing(occupied, column)
        if not move:
            return FULL_COLUMN
        request.played += 1
        if any_lines(mine | move):
            return WON
        mine, occupied = mine ^ occupied, occupied | move
    set_board(request.board, 0, mine)
    set_board(request.board, 1, occupied)
    return DRAWN if request.played == CELLS else PLAYABLE


@kernel
def _list_moves(request: Request) -> None:
    (mine, occupied), ply = _board(request), request.played
    for column in range(WIDTH):
        move = _landing(occupied, column)
        if not move:
            lower = upper = -NO_SCORE
        elif any_lines(mine | move):
            lower = upper = -win_at(ply)
        elif ply + 1 == CELLS:
            lower = upper = 0
        else:
            lower, upper = known_bounds(request, mine ^ occupied, occupied | move)
        request.lowers[column], request.uppers[column] = -upper, min(-lower, request.upper)
        request.liking[column] = -abs(2 * column - WIDTH + 1)
    _sum_up(request)


@kernel
def _weigh_moves(request: Request) -> None:
    """Like each safe move by the network's odds that it draws, and that it wins."""
    for probe in range(-1, 1):
        job = _pose(request, *_board(request), probe, probe + 1)
        for place in range(outline(request.thread)):
            request.liking[job.order[place]] += job.scores[place] - place


@routine(_REQUEST)
def begin(request: Request) -> int:
    """Play the request's moves, and say what they come to. If `PLAYABLE`, write what needs no search."""
    fault = _replay(request)
    if fault:
        return fault
    request.lower, request.upper = known_bounds(request, *_board(request))
    if request.question != SOLVE:
        _list_moves(request)
    if request.question == CHOOSE and request.hurried and not _favour(request):
        _weigh_moves(request)
    return PLAYABLE


@routine(_REQUEST)
def work(request: Request) -> int:
    """Search within the thread's budget, and say whether the answer is proven."""
    if request.question == SOLVE:
        return _solve(request)
    return _choose(request) if request.question == CHOOSE else _analyze(request)


EXPORTS = [begin, work]
