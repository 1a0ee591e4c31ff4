"""A position's key: it is unique to the position, and has a mirror image as a board does."""

from typing import NamedTuple

from marlin.kernel.machine.bits import Bits, high_word, if_any, lane, lesser, low_word
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import DENSE
from marlin.kernel.rules.board import (
    ACROSS,
    CYLINDER,
    HEIGHT,
    NOTHING,
    TOP,
    WIDTH,
    Child,
    ahead,
    all_but_one,
    mirrored,
    playable_cells,
)

_FOLD = 33 if 32 % HEIGHT == 0 else 32  # no multiple of the height, so no top cell lands on another


class Key(NamedTuple):
    """In lanes: a key for each column."""

    cells: Bits
    full: Bits  # the top cells of the full columns, on a dense board


@kernel
def key_of(mine: Bits, occupied: Bits) -> Key:
    """The key of a position.

    A column of h discs adds 2**h - 1 and the mover's discs, which lie in 0..2**h - 1. These ranges
    do not overlap from one h to the next, and the sum stays under the next column.

    A dense board has no room for that sum. There the highest bit in a column marks its playable cell, and
    the mover's discs lie under it. A full column has no mark, and `full` says which those are.
    """
    if DENSE:
        return Key(mine | playable_cells(occupied), occupied & TOP)
    return Key(mine + occupied, occupied & NOTHING)


@kernel
def next_keys(children: Child) -> Key:
    """The key of each child; or, as a forced move has no entry, of the position after a forced reply."""
    free = all_but_one(children.replies)
    mine = if_any(free, children.mine ^ children.occupied, children.mine)
    return key_of(mine, if_any(free, children.occupied, children.occupied | children.replies))


@kernel
def key_in(keys: Key, column: int) -> Key:
    """The key in one column's lane."""
    return Key(lane(keys.cells, column), lane(keys.full, column))


@kernel
def words_of(key: Key) -> tuple[int, int]:
    """A key as two words. The second has 33 bits or fewer on a dense board."""
    if DENSE:
        return low_word(key.cells), low_word(key.full | (key.full >> _FOLD)) & ((1 << _FOLD) - 1)
    return low_word(key.cells), high_word(key.cells)


@kernel
def least_image(key: Key) -> Key:
    """The lesser of a key and its mirror image. They have the same lines, so one score.

    So have all the turns of a cylinder, and there it is the least of those.
    """
    cells, image = key.cells, mirrored(key.cells)
    least = lesser(cells, image)
    for _ in range(WIDTH - 1 if CYLINDER else 0):
        cells, image = ahead(cells, ACROSS), ahead(image, ACROSS)
        least = lesser(least, lesser(cells, image))
    return Key(least, if_any(least ^ cells, mirrored(key.full), key.full) if DENSE else key.full)
