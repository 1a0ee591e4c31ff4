"""The network's inputs, and the sums of their rows, kept up to date disc by disc. See `sites`.

A *view* is a position, the states of its sites, and the sum of their rows. A thread keeps one for each
ply, so a new view is made from an ancestor's with a disc or two more.
"""

from marlin.kernel.machine.bits import BOARD_TYPE, Bits, count, first
from marlin.kernel.machine.memory import Words, advance, bits_at, record, set_bits
from marlin.kernel.machine.numbers import Units, row, set_units, units_at
from marlin.kernel.machine.octets import byte_at, common_places, constant_bytes, copier, set_byte
from marlin.kernel.machine.primitives import Int, either, kernel, routine
from marlin.kernel.machine.target import BITS, GEOMETRY
from marlin.kernel.proofs.pairing import EVEN_ROWS, ODD_ROWS
from marlin.kernel.rules.board import (
    CELLS,
    HEIGHT,
    STRIDE,
    WIDTH,
    Child,
    all_but_one,
    below,
    lowest,
    lowest_in_columns,
    playable_cells,
)
from marlin.kernel.shared import sites
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.sites import EMPTY_LINE, STATES, column_state, lines_of, shape_of, site_count
from marlin.kernel.shared.weights import STATES_AT, UNITS_AT, state_bytes, view_words

_SHAPE = shape_of(GEOMETRY.rules)
SITES = site_count(_SHAPE)
_LINES = lines_of(_SHAPE)
_FIRST_COLUMN, _STATE_BYTES, _VIEW_WORDS = len(_LINES), state_bytes(GEOMETRY), view_words(GEOMETRY)
_LINE_BYTES = -(-len(_LINES) // 32) * 32


def _crossings() -> bytes:
    """For each cell and each line, the cell's bit in the line's state; 0 if the line misses it."""
    table = bytearray(BITS * _LINE_BYTES)
    for site, line in enumerate(_LINES):
        for place, depth in enumerate(line.depths()):
            cell = (line.column + place) % WIDTH * STRIDE + HEIGHT - 1 - depth
            table[cell * _LINE_BYTES + site] = 1 << place
    return bytes(table)


_crossings_table = constant_bytes("crossings", _crossings())
_columns_table = constant_bytes("columns", bytes(cell // STRIDE for cell in range(BITS)))
_column_states_table = constant_bytes(
    "column_states", bytes(column_state(max(HEIGHT - 1 - cell % STRIDE, 0)) for cell in range(BITS))
)
_EMPTY_COLUMN = column_state(HEIGHT)
_ROOM_FOR_TWO = column_state(2)
_live_lines = common_places(_LINE_BYTES)
copy_states = copier(_STATE_BYTES)


@kernel
def side_at(ply: int) -> int:
    """1 for the player who would drop the last disc of a full board, and 0 for the other."""
    return (CELLS - ply) & 1


@kernel
def set_site(states: Words, units: Units, rows: Words, site: int, state: int) -> Units:
    """The sums with a site that was in state 0."""
    set_byte(states, site, state)
    return units + row(rows, STATES * site + state)


@kernel
def _change(states: Words, units: Units, rows: Words, site: int, state: int) -> Units:
    return set_site(states, units - row(rows, STATES * site + byte_at(states, site)), rows, site, state)


@kernel
def _drop(before: Words, states: Words, units: Units, rows: Words, move: Bits, own: Bits, side: int) -> Units:
    """Add a disc to `states`, which may be a copy of `before`. `own` has its side's discs."""
    cell = first(move)
    crossing = advance(_crossings_table(), cell * (_LINE_BYTES // 8))
    for site in _live_lines(before, crossing):
        old = byte_at(states, site)
        lives = (old == EMPTY_LINE) | ((old >> 4) == side)
        units = _change(
            states, units, rows, site, either(lives, (old ^ byte_at(crossing, site)) | (side << 4), 0)
        )
    state = byte_at(_column_states_table(), cell)
    state += either(((own & below(move)) != 0) & (state >= _ROOM_FOR_TWO), 1 + side, 0)
    return _change(states, units, rows, _FIRST_COLUMN + byte_at(_columns_table(), cell), state)


@kernel
def view_at(thread: ThreadState, ply: int) -> Words:
    """The room for the view of a position at this ply."""
    return advance(thread.views, ply * _VIEW_WORDS)


@kernel
def _leads_to(view: Words, last_side: Bits, occupied: Bits) -> bool:
    """Whether a view has been made, and all its discs are in this position."""
    discs = bits_at(view, 1)
    return bool(discs) and not (discs & ~occupied) | (discs & (bits_at(view, 0) ^ last_side))


@kernel
def with_empty_board(states: Words, rows: Words) -> Units:
    """Write the states of a board with no discs, and give their sums."""
    units = row(rows, 0)
    for site in range(_FIRST_COLUMN + WIDTH):
        units = set_site(states, units, rows, site, EMPTY_LINE if site < _FIRST_COLUMN else _EMPTY_COLUMN)
    return units


@kernel
def with_discs(states: Words, units: Units, rows: Words, new: Bits, last_side: Bits, occupied: Bits) -> Units:
    """Add some of a position's discs. `last_side` has those of the player who would fill the board."""
    while new:
        move = lowest(new)
        new ^= move
        side = either((move & last_side) != 0, 1, 0)
        units = _drop(states, states, units, rows, move, last_side if side else last_side ^ occupied, side)
    return units


@routine(record(ThreadState), BOARD_TYPE, BOARD_TYPE, Int)
def look_at(thread: ThreadState, mine: Bits, occupied: Bits, ply: int) -> int:
    """Make the view of a position, from the latest view whose discs it contains."""
    rows, view, last_side = thread.network, view_at(thread, ply), mine if side_at(ply) else mine ^ occupied
    states, known = advance(view, STATES_AT), ply
    while known and not _leads_to(view_at(thread, known), last_side, occupied):
        known -= 1
    if known:
        earlier = view_at(thread, known)
        units, new = units_at(advance(earlier, UNITS_AT)), occupied ^ bits_at(earlier, 1)
        copy_states(states, advance(earlier, STATES_AT))
    else:
        units, new = with_empty_board(states, rows), occupied
    units = with_discs(states, units, rows, new, last_side, occupied)
    set_bits(view, 0, last_side)
    set_bits(view, 1, occupied)
    set_units(advance(view, UNITS_AT), units)
    return 0


@kernel
def with_question(view: Words, rows: Words, ply: int, alpha: int) -> Units:
    """A view's sums, with what is asked: the score to beat, and how long the game may go on."""
    states, units = advance(view, STATES_AT), units_at(advance(view, UNITS_AT))
    target, spare = either(side_at(ply) != 0, alpha, -alpha - 1), max(alpha, -alpha - 1)
    units = set_site(states, units, rows, SITES + sites.TARGET, 16 + min(max(target, -15), 15))
    units = set_site(states, units, rows, SITES + sites.CELLS_LEFT, min(max((CELLS - ply) >> 1, 1), 31))
    return set_site(states, units, rows, SITES + sites.HORIZON, min(max(((CELLS - ply) >> 1) - spare, 1), 31))


@kernel
def is_forcing(child: Child) -> bool:
    """Whether a move has one safe reply. The network then looks at the position after both."""
    return bool(child.replies != 0) & bool(all_but_one(child.replies) == 0)


@kernel
def with_move(
    view: Words,
    states: Words,
    units: Units,
    rows: Words,
    parent: Child,
    child: Child,
    dangers: Bits,
    ply: int,
) -> Units:
    """The sums after a move, whose sites are written to `states`. `dangers` is what a pairing leaves."""
    before, side = advance(view, STATES_AT), side_at(ply)
    copy_states(states, before)
    units = _drop(before, states, units, rows, child.move, child.mine, side)
    if is_forcing(child):
        units = _drop(states, states, units, rows, child.replies, parent.mine, 1 - side)
    threats = child.threats | parent.threats
    firsts = lowest_in_columns(threats & ~playable_cells(parent.occupied)) & ~child.replies
    mine, theirs = firsts & child.threats, firsts & parent.threats
    kinds = ((mine & ODD_ROWS) != 0) + 2 * ((mine & EVEN_ROWS) != 0) + 4 * ((theirs & ODD_ROWS) != 0)
    units = set_site(
        states, units, rows, SITES + sites.THREATS, kinds + 8 * ((theirs & EVEN_ROWS) != 0) + 16 * side
    )
    units = set_site(states, units, rows, SITES + sites.REPLIES, count(child.replies) + 16 * side)
    return set_site(states, units, rows, SITES + sites.DANGERS, min(count(dangers), 15) + 16 * side)
