"""What the rules and the book say of a position. `marlin.book` does this without loading a kernel."""

from marlin.kernel.machine.bits import Bits, count, lane, low_word
from marlin.kernel.machine.memory import Words
from marlin.kernel.machine.octets import byte_at
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.rules.board import (
    COLUMNS,
    STRIDE,
    WIDTH,
    mirrored,
    playable_cells,
    root_node,
    threats_of,
    win_at,
)
from marlin.kernel.shared.requests import Request


@kernel
def _choose(number: int, taken: int) -> int:
    ways = 1
    for step in range(taken):
        ways = ways * (number - step) // (step + 1)
    return ways


@kernel
def _slot(directory: Words, x_discs: Bits, occupied: Bits) -> int:
    """The first slot of a position's shape, plus the rank of its pattern. docs/book.md has the format."""
    image, x_image = mirrored(occupied), mirrored(x_discs)
    if image < occupied or (image == occupied and x_image < x_discs):
        occupied, x_discs = image, x_image
    shape = pattern = discs = xs = 0
    for column in range(WIDTH):
        for row in range(count(occupied & lane(COLUMNS, column))):
            if low_word(x_discs >> column * STRIDE + row) & 1:
                xs += 1
                pattern += _choose(discs, xs)
            discs += 1
        shape += _choose(discs + column, column + 1)
    return int((directory[shape >> 1] >> 32 * (shape & 1)) & 0xFFFFFFFF) + pattern


@kernel
def known_bounds(request: Request, mine: Bits, occupied: Bits) -> tuple[int, int]:
    """Bounds on the score of an unfinished position."""
    ply = count(occupied)
    if ply <= request.book_depth:
        slot = _slot(request.directory, mine ^ occupied if ply & 1 else mine, occupied)
        code = byte_at(request.directory, request.slots_at + slot)
        if code > request.no_score:
            return code - request.score_bias, code - request.score_bias
    if threats_of(mine, occupied) & playable_cells(occupied):
        return win_at(ply), win_at(ply)
    if not root_node(mine, occupied).replies:
        return -win_at(ply + 1), -win_at(ply + 1)
    return -win_at(ply + 3), win_at(ply + 2)
