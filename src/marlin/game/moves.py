"""Move strings: playing them out, and the game that one stands for."""

from typing import NamedTuple

from marlin.errors import IllegalMoveError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry, geometry_of
from marlin.game.rules import Rules


class Game(NamedTuple):
    """Legal moves, under their rules."""

    moves: str
    rules: Rules
    recovered: bool = False
    """Whether they came from a board, and so are only one of the orders that reach it."""
    main_line: str = ""
    """The whole game, where a link shows one position of it."""

    @property
    def cells(self) -> bytes:
        """By row from the top: 0 for empty, 1 for X, 2 for O."""
        width, height = self.rules[:2]
        cells = bytearray(width * height)
        free = dict(zip(column_names(width), range(len(cells) - width, len(cells)), strict=True))
        for ply, name in enumerate(self.moves):
            cells[free[name]] = 1 + ply % 2
            free[name] -= width
        return bytes(cells)

    @property
    def whole(self) -> "Game":
        """The game to review: a link's main line if it has one, which is refused if it is not legal."""
        played(geometry_of(*self.rules), self.main_line)
        return self._replace(moves=self.main_line or self.moves)

    def is_like(self, other: "Game") -> bool:
        """Whether both reach one position."""
        return self.rules == other.rules and self.cells == other.cells


def played(geometry: Geometry, moves: str) -> tuple[int, int, bool]:
    """The discs of the side to move after these moves, all discs, and whether the last move won."""
    names = column_names(geometry.width)
    mine = occupied = 0
    won, first_win = False, 2 * geometry.connect - 1
    for number, name in enumerate(moves, 1):
        column = names.find(name)
        if column < 0:
            raise IllegalMoveError(f"Invalid character {name!r} in move string", number)
        cell = landing_cell(geometry, occupied, won, column)
        won = number >= first_win and geometry.has_line(mine | cell)
        mine, occupied = mine ^ occupied, occupied | cell
    return mine, occupied, won


def landing_cell(geometry: Geometry, occupied: int, won: bool, column: int) -> int:
    """Where a disc falls. A full column, or a game that is won, is refused."""
    cell = (occupied + geometry.bottom) & geometry.columns[column]
    if cell and not won:
        return cell
    ply = occupied.bit_count()
    if won:
        raise IllegalMoveError(f"The game is over: {'OX'[ply % 2]} won on move {ply}", ply + 1)
    raise IllegalMoveError(f"Column {column + 1} is full", ply + 1)
