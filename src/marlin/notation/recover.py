"""From the discs on a board to a game that reaches them, or to the reason why none does."""

from collections.abc import Sequence

from marlin.errors import InputError
from marlin.game.cells import cell_name, column_names
from marlin.game.geometry import MIN_CONNECT, Geometry
from marlin.game.moves import Game

MAX_TRIES = 1_000_000
"""The height vectors that one search may try. A 7x6 board has fewer, so it is always settled."""

_BITS_OF = {1: bytes.maketrans(b"\0\1\2", b"010"), 2: bytes.maketrans(b"\0\1\2", b"001")}


def line_name(connect: int) -> str:
    """A winning line in words, such as ``four in a row``."""
    return f"{('three', 'four', 'five', 'six')[connect - MIN_CONNECT]} in a row"


def recover(cells: bytes, geometry: Geometry, names: Sequence[str] = "XO") -> Game:
    """A game that reaches these cells: by row, top row first, 1 for player 1 and 2 for player 2.

    `names` are the two players' discs as the input wrote them, for messages.
    """
    width = geometry.width
    stacks = [cells[column::width].lstrip(b"\0") for column in range(width)]  # top disc first
    for column, stack in enumerate(stacks):
        if 0 in stack:
            cell = cell_name(column, len(stack) - stack.index(0))
            raise InputError(f"The disc on {cell} is floating: the cell under it is empty")
    firsts, seconds = cells.count(1), cells.count(2)
    if not 0 <= firsts - seconds <= 1:
        raise InputError(
            f"Impossible disc count: {firsts} of {names[0]} and {seconds} of {names[1]}, "
            "but the first player has as many discs as the second, or one more"
        )
    last_player = 1 if firsts > seconds else 2
    winning_columns = _winning_columns(stacks, geometry, last_player, names)
    if winning_columns is None:
        order = _move_order(stacks)
    else:
        for last in winning_columns:
            order = _move_order([stack[column == last :] for column, stack in enumerate(stacks)])
            if order is not None:
                order.append(last)
                break
    if order is None:
        raise InputError(
            f"This board cannot arise: no order of alternating moves, {names[0]} first, reaches it"
        )
    letters = column_names(width)
    return Game("".join([letters[column] for column in order]), geometry.rules, recovered=True)


def _winning_columns(
    stacks: list[bytes], geometry: Geometry, last_player: int, names: Sequence[str]
) -> list[int] | None:
    """The columns whose top disc may have won the game. None if nobody has a line."""
    line = line_name(geometry.connect)
    padded = b"".join([stack.rjust(geometry.stride, b"\0") for stack in reversed(stacks)])
    last_discs = int(padded.translate(_BITS_OF[last_player]), 2)
    won = geometry.has_line(last_discs)
    if geometry.has_line(int(padded.translate(_BITS_OF[3 - last_player]), 2)):
        if won:
            raise InputError(f"Both players have {line}, but a game ends at the first")
        raise InputError(
            f"{names[2 - last_player]} has {line}, but by the disc count "
            f"{names[last_player - 1]} moved last, after the game was won"
        )
    if not won:
        return None
    columns = [
        column
        for column, stack in enumerate(stacks)
        if stack and not geometry.has_line(last_discs & ~geometry.cell(column, len(stack) - 1))
    ]
    if not columns:
        raise InputError(
            f"No last move explains the win of {names[last_player - 1]}: "
            f"{line} remain whichever top disc is taken back"
        )
    return columns


class _OutOfTries(Exception):
    pass


def _move_order(stacks: list[bytes]) -> list[int] | None:
    """Columns in an order that builds these stacks with alternating colours, or None if there is none.

    A dead end among the first moves is met at once by building up, but only after every other
    choice by taking down, and the reverse holds for the last moves. So the two take turns.
    """
    discs = sum(map(len, stacks))
    dead_down: set[int] = set()
    dead_up: set[int] = set()
    tries = 64
    while True:
        try:
            order = _take_in_turn(stacks, 2 - discs % 2, dead_down, tries)
            return None if order is None else order[::-1]
        except _OutOfTries:
            pass
        try:
            return _take_in_turn([stack[::-1] for stack in stacks], 1, dead_up, tries)
        except _OutOfTries:
            if tries == MAX_TRIES:
                raise InputError(
                    f"No move order for this board was found in {MAX_TRIES:,} tries: give its moves instead"
                ) from None
        tries = min(2 * tries, MAX_TRIES)


def _take_in_turn(stacks: list[bytes], player: int, dead: set[int], tries: int) -> list[int] | None:
    """Empty the stacks from their fronts, the players taking turns. `dead` holds the heights that failed."""
    left = [len(stack) for stack in stacks]
    columns = [column for column, stack in enumerate(stacks) if stack]
    columns.sort(key=lambda column: -abs(2 * column - len(stacks) + 1))  # games tend to start in the centre
    discs = sum(left)
    order: list[int] = []

    def take(player: int, heights: int) -> bool:
        if len(order) == discs:
            return True
        # The tallest first, so that no stack is left over to alternate with itself.
        for column in sorted(columns, key=left.__getitem__, reverse=True):
            if not left[column]:
                break
            if stacks[column][-left[column]] == player and (after := heights + (1 << 5 * column)) not in dead:
                left[column] -= 1
                order.append(column)
                if take(3 - player, after):
                    return True
                order.pop()
                left[column] += 1
        dead.add(heights)
        if len(dead) >= tries:
            raise _OutOfTries
        return False

    return order if take(player, 0) else None
