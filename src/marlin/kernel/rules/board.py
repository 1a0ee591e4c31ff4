"""The rules on bitboards. A function of `Bits` serves one board, or all children at once in lanes.

A spare bit on top of each column keeps shifts and sums within it. A dense board has none, and masks do that.
"""

from typing import NamedTuple

from marlin.game import score
from marlin.kernel.machine.bits import Bits, board, boards_type, if_any, lane, lanes, swap_bytes
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import BITS, DENSE, GEOMETRY

WIDTH, HEIGHT, CELLS, STRIDE = GEOMETRY.width, GEOMETRY.height, GEOMETRY.cells, GEOMETRY.stride
CONNECT, CYLINDER = GEOMETRY.connect, GEOMETRY.cylinder
_RING = GEOMETRY.ring

# The distance in bits between neighbours on a line.
UP, ACROSS, RISING, FALLING = 1, STRIDE, STRIDE + 1, STRIDE - 1

NOTHING = board(0)
BOARD = board(GEOMETRY.board)
BOTTOM = board(GEOMETRY.bottom)
TOP = board(GEOMETRY.bottom << HEIGHT - 1)
_LID = TOP if DENSE else board(GEOMETRY.bottom << HEIGHT)
COLUMNS = lanes(GEOMETRY.columns)
_WHOLE_RING = board((1 << BITS) - 1)
_FIRST_STRIDE = board((1 << STRIDE) - 1)

_BYTE_COLUMNS = STRIDE == 8 and WIDTH <= 8

_win_score = kernel(score.win_score)


@kernel
def win_at(ply: int) -> int:
    """The score of winning with a disc dropped at this ply; 0 if the board is full by then."""
    return max(_win_score(CELLS, ply), 0)


@kernel
def _in_rows(cells: Bits, first: int, last: int) -> Bits:
    """On a dense board, those of these cells that lie in a span of rows. Elsewhere, all."""
    return cells & ((BOTTOM << last << 1) - (BOTTOM << first)) if DENSE else cells


@kernel
def above(cells: Bits) -> Bits:
    """The bits right above these cells. Some may be spare."""
    return _in_rows(cells << 1, 1, HEIGHT - 1)


@kernel
def below(cells: Bits) -> Bits:
    """The bits right below these cells. Some may be spare."""
    return _in_rows(cells >> 1, 0, HEIGHT - 2)


@kernel
def playable_cells(occupied: Bits) -> Bits:
    """The cells where a disc would land."""
    if DENSE:
        return ((occupied << 1) | BOTTOM) & (BOARD ^ occupied)
    return (occupied + BOTTOM) & BOARD


@kernel
def lowest(cells: Bits) -> Bits:
    """The bottom cell of the leftmost column among these."""
    return cells & (0 - cells)


@kernel
def all_but_one(cells: Bits) -> Bits:
    """These cells less the `lowest`: nothing, unless there are several."""
    return cells & (cells - 1)


@kernel
def under(cells: Bits) -> Bits:
    """In each column, what lies under the lowest of these cells; all of a column that has none."""
    stops = cells | TOP
    return ((stops - BOTTOM) ^ stops) & ~cells


@kernel
def lowest_in_columns(cells: Bits) -> Bits:
    """The lowest of these cells in each column."""
    return cells & ~((cells | TOP) - BOTTOM)


@kernel
def whole_columns(cells: Bits) -> Bits:
    """Every column that holds one of these cells."""
    if DENSE:
        tops = (((cells & ~TOP) + (BOARD ^ TOP)) | cells) & TOP
        return (tops - (tops >> HEIGHT - 1)) | tops
    lids = (cells + BOARD) & _LID
    return lids - (lids >> HEIGHT)


@kernel
def ahead(cells: Bits, distance: int) -> Bits:
    """The bits that have one of these cells so far ahead of them. Some may be off the board."""
    if CYLINDER:
        turn = distance % _RING
        return ((cells >> turn) | (cells << (_RING - turn))) & _WHOLE_RING if turn else cells
    return cells >> distance if distance < BITS else cells & NOTHING


@kernel
def behind(cells: Bits, distance: int) -> Bits:
    """The bits that have one of these cells so far behind them. Some may be off the board."""
    if CYLINDER:
        return ahead(cells, _RING - distance % _RING)
    return cells << distance if distance < BITS else cells & NOTHING


@kernel
def _placed(cells: Bits, step: int, place: int) -> Bits:
    """On a dense board, those of these cells that can have this place in a line without leaving the rows."""
    if step == ACROSS:
        return cells
    first = CONNECT - 1 - place if step == FALLING else place
    return _in_rows(cells, first, first + HEIGHT - CONNECT)


@kernel
def lines(discs: Bits, step: int) -> Bits:
    """The first cell of each winning line in one direction.

    A line that would leave the board at the top or the bottom has a spare bit among its cells, and
    no disc is there. That holds across a cylinder's seam too, as every column has its spare bit.
    """
    runs = discs & ahead(discs, step)
    if CONNECT > 3:
        runs &= ahead(runs, 2 * step)
    if CONNECT != 4:
        runs &= ahead(runs, (1 if CONNECT == 3 else CONNECT - 4) * step)
    return _placed(runs, step, 0)


@kernel
def any_lines(discs: Bits) -> Bits:
    """The first cell of each winning line."""
    return lines(discs, UP) | lines(discs, ACROSS) | lines(discs, RISING) | lines(discs, FALLING)


@kernel
def lines_through(cells: Bits, step: int) -> Bits:
    """The first cell of each line in one direction that holds any of these cells, on the board or not."""
    spans = cells | ahead(cells, step)
    if CONNECT > 3:
        spans |= ahead(spans, 2 * step)
    return spans if CONNECT == 4 else spans | ahead(spans, (1 if CONNECT == 3 else CONNECT - 4) * step)


@kernel
def half_filled(discs: Bits, step: int) -> Bits:
    """The first cell of each line whose first four cells hold at least two of these discs."""
    both, either = discs & ahead(discs, step), discs | ahead(discs, step)
    return both | ahead(both, 2 * step) | (either & ahead(either, 2 * step))


@kernel
def _completions(discs: Bits, step: int) -> Bits:
    """The bits that have ``CONNECT - 1`` discs in a row around them, on one side or on both."""
    if CONNECT == 4:  # The loop below, with the pairs shared.
        before, after = behind(discs, step), ahead(discs, step)
        pairs = discs & before
        late = _placed(after, step, 2) | _placed(behind(discs, 3 * step), step, 3)
        early = _placed(before, step, 1) | _placed(ahead(discs, 3 * step), step, 0)
        return (behind(pairs, step) & late) | (ahead(pairs, 2 * step) & early)
    # Horner's scheme for: a run of 1 behind and the rest ahead, or of 2 behind and the rest ahead, or...
    run = behind(discs, step)
    cells = run | ahead(discs, (CONNECT - 1) * step)
    for length in range(2, CONNECT):
        run &= behind(discs, length * step)
        cells = run | (cells & ahead(discs, (CONNECT - length) * step))
    return cells


@kernel
def threats_of(discs: Bits, occupied: Bits) -> Bits:
    """The empty cells, playable or not, that would complete a winning line for these discs."""
    cells = _placed(discs << 1, UP, CONNECT - 1)
    for depth in range(2, CONNECT):
        cells &= discs << depth
    cells |= _completions(discs, ACROSS) | _completions(discs, RISING) | _completions(discs, FALLING)
    return cells & (BOARD ^ occupied)


@kernel
def safe_moves(occupied: Bits, opponent_threats: Bits) -> Bits:
    """The cells that can be played without losing on the next move, given no win at once.

    Proof: a playable threat wins unless it is blocked, and one disc cannot block two. A disc
    right under a threat makes it playable. Any other move leaves the opponent no playable threat.
    """
    playable = playable_cells(occupied)
    must_block = playable & opponent_threats
    moves = if_any(must_block, if_any(all_but_one(must_block), NOTHING, must_block), playable)
    return moves & ~below(opponent_threats)


@kernel
def mirrored(cells: Bits) -> Bits:
    """Flipped left to right."""
    if _BYTE_COLUMNS:
        return swap_bytes(cells) >> 8 * (8 - WIDTH)
    flipped = cells & NOTHING
    for column in range(WIDTH):
        flipped = (flipped << STRIDE) | ((cells >> column * STRIDE) & _FIRST_STRIDE)
    return flipped


class Child(NamedTuple):
    """A position just after a safe move, seen by the player who made it. In lanes: every such child."""

    move: Bits
    mine: Bits
    occupied: Bits
    threats: Bits
    replies: Bits  # the opponent's safe moves


CHILD_TYPE = boards_type(Child)


@kernel
def play(mine: Bits, occupied: Bits, move: Bits) -> Child:
    """Make a move; given a move in each lane, make them all."""
    mine_after, occupied_after = mine | move, occupied | move
    threats = threats_of(mine_after, occupied_after)
    return Child(move, mine_after, occupied_after, threats, safe_moves(occupied_after, threats))


@kernel
def root_node(mine: Bits, occupied: Bits) -> Child:
    """A position as if the opponent had just moved into it. Any cell will do for that move."""
    threats = threats_of(mine ^ occupied, occupied)
    return Child(lowest(_LID), mine ^ occupied, occupied, threats, safe_moves(occupied, threats))


@kernel
def child_in(children: Child, column: int) -> Child:
    """The child in one column's lane."""
    move, mine, occupied, threats, replies = children
    return Child(
        lane(move, column),
        lane(mine, column),
        lane(occupied, column),
        lane(threats, column),
        lane(replies, column),
    )


@kernel
def floats(occupied: Bits) -> bool:
    """Whether a disc has an empty cell under it."""
    return bool(above(BOARD ^ occupied) & occupied)
