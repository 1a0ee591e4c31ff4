"""The positions of a run of rows in one array, as the solver's batches and the journals take them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.errors import InputError
from marlin.game.geometry import Geometry, geometry_of
from marlin.game.moves import Game
from marlin.notation.arrays import Grids, Places
from marlin.position import Position, require_unfinished

_BOARD_BYTES = 128
_RULE_BYTES = np.array([0, 1, -2, -1])


class Boards(NamedTuple):
    """Rows as unfinished games, or as the reasons why they are none."""

    numbers: NDArray[np.int64]
    boards: NDArray[np.int8]
    """For each row its width and height, its cells as in `Grids`, zeros, and two bytes that are zero in the
    standard game: the line's length less four, and the cylinder. A bad row has only zeros."""
    errors: NDArray[np.object_]

    @staticmethod
    def blank(numbers: Sequence[int]) -> Boards:
        """These rows, without a board or an error."""
        count = len(numbers)
        return Boards(np.array(numbers), np.zeros((count, _BOARD_BYTES), np.int8), np.full(count, None))

    def put(self, places: Places, grids: Grids, geometry: Geometry) -> None:
        """Fill in some rows."""
        width, height, connect, cylinder = geometry.rules
        self.boards[places[:, None], _RULE_BYTES] = width, height, connect - 4, cylinder
        self.boards[places, 2 : 2 + geometry.cells] = grids.reshape(len(grids), geometry.cells)

    def put_one(self, place: int, game: Game | InputError) -> None:
        """Fill in one row. A finished game is an error."""
        try:
            if isinstance(game, InputError):
                raise game
            require_unfinished(Position(game.moves, *game.rules))
            self.boards[place] = np.frombuffer(packed(game), np.int8)
        except InputError as error:
            self.errors[place] = str(error)


def packed(position: Game | Position) -> bytes:
    """A position as a row of `Boards.boards`."""
    width, height, connect, cylinder = position.rules
    board = bytes((width, height)) + Game(position.moves, position.rules).cells
    return board.ljust(_BOARD_BYTES - 2, b"\0") + bytes(((connect - 4) % 256, cylinder))


def has_variant(boards: NDArray[np.int8]) -> bool:
    """Whether any of some `Boards.boards` has other rules than the standard ones."""
    return bool(boards[:, -2:].any())


def by_rules(boards: NDArray[np.int8]) -> Iterator[tuple[Geometry, Places]]:
    """Each game that some `Boards.boards` are of, with its rows."""
    codes = np.ascontiguousarray(boards[:, _RULE_BYTES]).view(np.uint32).ravel()
    for code in np.unique(codes[codes > 0]).tolist():
        places = np.flatnonzero(codes == code)
        width, height, longer, cylinder = boards[places[0], _RULE_BYTES].tolist()
        yield geometry_of(width, height, 4 + longer, cylinder), places
