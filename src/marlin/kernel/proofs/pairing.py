"""Proofs without search: the player who has just moved pairs up the empty cells, and answers each
opposing disc with its partner. Some cells are then *held* for certain; the rest are conceded. If the
opponent can make no line from what is conceded, the player cannot lose.

Rows are named from the top, so that the rules hold on boards of any height: the top row is "even",
the next "odd", and so on down. On an even height these are the usual names.

Every rule holds for any length of line, and on a cylinder. `held_cells` reasons only about whose turn
it is and how cells stack in a column, and the rules change neither. Lines come in only through `lines`
and the threats, which follow the rules. The one step that compares two lines is in `open_lines`.
"""

from marlin.kernel.machine.bits import Bits, board, count, if_any
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import GEOMETRY, uses
from marlin.kernel.rules.board import (
    ACROSS,
    BOARD,
    BOTTOM,
    CELLS,
    FALLING,
    HEIGHT,
    NOTHING,
    RISING,
    UP,
    Child,
    any_lines,
    below,
    lines,
    lowest,
    playable_cells,
    under,
    whole_columns,
    win_at,
)

EVEN_ROWS = board(sum(GEOMETRY.bottom << row for row in range(HEIGHT - 1, -1, -2)))
ODD_ROWS = board(sum(GEOMETRY.bottom << row for row in range(HEIGHT - 2, -1, -2)))
_CENTRE = board(sum(GEOMETRY.columns[column] for column in GEOMETRY.centre_first[:3]))
_FOLLOW_UP, _ODD_THREAT, _ODD_COLUMN = uses("follow-up"), uses("odd-threat"), uses("odd-column")
_DISTANCES = uses("distances")


@kernel
def held_cells(child: Child, ply: int) -> Bits:
    """The empty cells that the opponent can be kept from, after my move at `ply`.

    . h . h     Follow-up: an even number of cells is empty. I answer on top of the opponent's disc.
    . . . .     The columns whose playable cell is on an even row are even in number, and there I
    h h h h     answer with another such cell (p) instead. So I hold every even row but for those.
    . . . .
    p h p h     Odd threat: an odd number is empty, and I have a threat on an odd row. It and the cells
    X . O .     above it are an even number, and the opponent cannot play the cell under it. What is left
                is even, so I follow up as before, but in that one column I hold the odd rows.

    Odd column: an odd number is empty, and I have no such threat. Some column has an odd number of
    empty cells, which leaves an even number outside it. So I can answer every move outside it with
    another, and every move in it on top. I hold its odd rows until the opponent fills it.
    """
    playable = playable_cells(child.occupied)
    later = BOARD ^ child.occupied ^ playable
    if (CELLS - ply) % 2:
        return later & EVEN_ROWS if _FOLLOW_UP else later & NOTHING
    odd_threat = lowest(child.threats & later & ODD_ROWS) if _ODD_THREAT else later & NOTHING
    odd_columns = playable & EVEN_ROWS if _ODD_COLUMN else later & NOTHING
    chosen = lowest(if_any(odd_columns & _CENTRE, odd_columns & _CENTRE, odd_columns))
    flipped = whole_columns(if_any(odd_threat, odd_threat, chosen))
    return later & if_any(odd_threat, EVEN_ROWS ^ flipped, ODD_ROWS & flipped)


@kernel
def open_lines(child: Child, held: Bits) -> Bits:
    """The first cell of each line that the opponent might still make before I make one.

    Cells fill from the bottom. So the opponent gets no cell above a threat that I hold, and no line
    above one of mine that has the same columns and direction: I win first. Two lines of one direction
    whose first cells share a column share all their columns, whatever their length and across the seam
    too, and in each of those columns the one line is higher by the same number of rows.
    """
    mine = child.mine | held
    theirs = (child.occupied ^ child.mine) | ((BOARD ^ child.occupied ^ held) & under(child.threats & held))
    return (
        lines(theirs, UP)
        | (lines(theirs, ACROSS) & under(lines(mine, ACROSS)))
        | (lines(theirs, RISING) & under(lines(mine, RISING)))
        | (lines(theirs, FALLING) & under(lines(mine, FALLING)))
    )


@kernel
def assured_score(child: Child, held: Bits, ply: int) -> int:
    """The least that my move at `ply` scores, given that it leaves no `open_lines`.

    The opponent cannot win, so I draw at least, and win if the held cells give me a line. If they hold
    threats, the opponent must play under one once the cells further down are used up. And a line whose
    empty cells have 2k rows above them is made with at least 2k cells to spare, which scores k + 1.
    """
    if not _DISTANCES:
        return 1 if any_lines(child.mine | held) else 0
    score = 0
    if child.threats & held:
        further_down = (BOARD ^ child.occupied) & under(below(child.threats & held))
        score = win_at(ply + count(further_down) + 2)
    while 2 * score < HEIGHT and any_lines(child.mine | (held & ((BOTTOM << (HEIGHT - 2 * score)) - BOTTOM))):
        score += 1
    return score
