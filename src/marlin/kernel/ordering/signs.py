"""The network's inputs that are read afresh from the board after each move. See `sites`.

Each follows from the lines and the columns, but one hidden layer is slow to find that out.
"""

from marlin.kernel.machine.bits import LANES, Bits, board, columns_with, each
from marlin.kernel.machine.memory import Words, advance
from marlin.kernel.machine.numbers import Ranks, Units, for_any, side_by_side
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import GEOMETRY
from marlin.kernel.ordering.features import SITES, is_forcing, set_site, side_at
from marlin.kernel.proofs.pairing import EVEN_ROWS, ODD_ROWS
from marlin.kernel.rules.board import (
    COLUMNS,
    HEIGHT,
    NOTHING,
    WIDTH,
    Child,
    above,
    lowest_in_columns,
    playable_cells,
    threats_of,
)
from marlin.kernel.shared.sites import SIGNS, STATES, TARGET
from marlin.kernel.shared.weights import UNITS

_FIRST_SIGN = SITES + TARGET - SIGNS * WIDTH
_TOP, _SECOND, _THIRD, _FOURTH = (
    board(sum(GEOMETRY.bottom << row for row in range(HEIGHT - 1 - depth, -1, -4))) for depth in range(4)
)


@kernel
def _lowest_threats(lasts: Bits, others: Bits, playable: Bits) -> tuple[Ranks, int]:
    """Whose each column's lowest threat is, on which kind of row, how soon due, and whether more follow."""
    threats = lasts | others
    lowest = lowest_in_columns(threats)
    cells = lowest & COLUMNS
    states = (
        for_any(cells & lasts, 1)
        + for_any(cells & others, 2)
        + for_any(cells & EVEN_ROWS, 4)
        + for_any(cells & (playable | above(playable)), 8)
        + for_any((threats ^ lowest) & COLUMNS, 16)
    )
    return states, columns_with(cells)


@kernel
def _prospects(discs: Bits, occupied: Bits, threats: Bits, own_rows: Bits, unit: int) -> tuple[Ranks, int]:
    """What a disc in each column would make: 1 for a threat, 2 for one on `own_rows`, 3 if it is playable."""
    playable = playable_cells(occupied)
    moves = playable & COLUMNS
    made, due = threats_of(discs | moves, occupied | moves) & ~threats, playable | above(moves)
    states = for_any(made, unit) + for_any(made & (own_rows | due), unit) + for_any(made & due, unit)
    return states, columns_with(made)


@kernel
def _openings(dangers: Bits) -> tuple[Ranks, int]:
    """The rows, counted in fours from the top, at which lines start that a pairing leaves open."""
    cells = dangers & COLUMNS
    states = (
        for_any(cells & _TOP, 1)
        + for_any(cells & _SECOND, 2)
        + for_any(cells & _THIRD, 4)
        + for_any(cells & _FOURTH, 8)
    )
    return states, columns_with(cells)


@kernel
def reads_signs(rows: Words) -> bool:
    """Whether a network has weights for the signs. On the smaller boards they cost more than they save."""
    commonest = advance(rows, (STATES * (_FIRST_SIGN + WIDTH + WIDTH // 2) + 1) * (UNITS // 8))
    return bool(commonest[0] | commonest[1])


@kernel
def with_signs(states: Words, units: Units, rows: Words, child: Child, dangers: Bits, ply: int) -> Units:
    """Add the signs of a move, and of its reply if that is forced, to what `with_move` gave."""
    side, forcing = side_at(ply), is_forcing(child)
    occupied = child.occupied | (child.replies if forcing else NOTHING)
    lasts = child.mine if side else child.mine ^ occupied
    last_threats, other_threats = threats_of(lasts, occupied), threats_of(lasts ^ occupied, occupied)
    lowest, threatened = _lowest_threats(last_threats, other_threats, playable_cells(occupied))
    for_last, last_makes = _prospects(lasts, occupied, last_threats, EVEN_ROWS, 4)
    for_other, other_makes = _prospects(lasts ^ occupied, occupied, other_threats, ODD_ROWS, 1)
    openings, opened = _openings(dangers)
    signs = side_by_side(
        lowest,
        for_last + for_other + for_any(COLUMNS, 16 * (side ^ forcing)),
        openings + for_any(COLUMNS, 16 * side),
    )
    for place in each(threatened | ((last_makes | other_makes) << LANES) | (opened << 2 * LANES)):
        site = _FIRST_SIGN + place // LANES * WIDTH + (place & (LANES - 1))
        units = set_site(states, units, rows, site, signs[place])
    return units
