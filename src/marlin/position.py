"""A position: the rules of the game, and the moves that led here."""

from __future__ import annotations

from operator import index

from marlin.errors import GameOverError, IllegalMoveError, InputError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry, geometry_of
from marlin.game.moves import Game, landing_cell, played
from marlin.game.rules import Rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any, Unpack

    from numpy.typing import NDArray

    from marlin.notation.stated import Stated


class Position:
    """An immutable Connect Four position, given by its moves. X moves first.

    Columns count from 1 in move strings and from 0 as integers. Two positions are equal when
    their rules and discs are, whatever the order of the moves. `connect` is the length of a winning
    line, and on a `cylinder` the last column is next to the first.

    >>> Position("443").play(2)
    Position('4433')
    """

    # `_mine` holds the discs of the side to move and `_occupied` all discs, laid out by `_geometry`.
    __slots__ = ("_geometry", "_mine", "_moves", "_occupied", "_won")

    def __init__(
        self, moves: str = "", width: int = 7, height: int = 6, connect: int = 4, cylinder: bool = False
    ) -> None:
        geometry = geometry_of(width, height, connect, cylinder)
        if not isinstance(moves, str):
            raise InputError(f"Moves must be a string such as '4433', not {type(moves).__name__}")
        mine, occupied, won = played(geometry, moves)
        self._geometry: Geometry = geometry
        self._moves: str = moves
        self._mine: int = mine
        self._occupied: int = occupied
        self._won: bool = won

    @staticmethod
    def parse(text: str | bytes, **options: Unpack[Stated]) -> Position:
        """Read a move list, a link, a grid or a printed array. docs/notation.md lists forms and options.

        A board gives one of the move orders that reach it. `first` names the discs that moved first.
        A rule that is left out is the text's own, if it states one, or else the standard game's.

        >>> Position.parse("1. d1 d2 2. e1 c1")
        Position('4453')
        >>> Position.parse("...O.../..OXX..") == Position("4453")
        True
        """
        from marlin.notation.advice import read_one
        from marlin.notation.stated import options_of

        game, _ = read_one(text, options_of(**options))
        # Columns count from 1 in text but from 0 as integers, so a list of them could mean either.
        if not (
            isinstance(text, str | bytes | dict | int | float) or options.get("zero_based") or game.recovered
        ):
            raise InputError("A list of moves may count from 0 or from 1: pass a string, or zero_based=True")
        return Position(game.moves, *game.rules)

    @staticmethod
    def from_array(array: object, layout: str | None = None, **options: Unpack[Stated]) -> Position:  # type: ignore[misc]
        """Read one board from an array or nested lists, and find a move order that reaches it.

        Name a layout, such as ``kaggle`` or ``openspiel``, or state the `symbols` or the `planes`.

        >>> Position.from_array([0] * 38 + [1, 0, 0, 0], layout="kaggle")
        Position('4')
        """
        from marlin.notation.layouts import layout_named

        if not (options.get("symbols") or options.get("planes") or options.get("column_major")):
            layout_named(layout)
        options["layout"] = layout
        return Position.parse(array, **options)  # type: ignore[arg-type]

    def to_array(self, layout: str) -> NDArray[Any]:
        """The board as a NumPy array, in a layout that `from_array` reads."""
        from marlin.notation.arrays import to_array

        return to_array(Game(self._moves, self.rules), layout)

    @property
    def rules(self) -> Rules:
        """The game that is being played."""
        return self._geometry.rules

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._geometry.width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._geometry.height

    @property
    def moves(self) -> str:
        """The move string that builds this position."""
        return self._moves

    @property
    def ply(self) -> int:
        """The number of discs on the board."""
        return len(self._moves)

    @property
    def player(self) -> int:
        """The side to move: 1 for X, 2 for O."""
        return 1 + self.ply % 2

    @property
    def winner(self) -> int | None:
        """1 if X has won, 2 if O has, otherwise None."""
        return 3 - self.player if self._won else None

    @property
    def is_over(self) -> bool:
        """Whether the game is won, or the board full."""
        return self._won or self.ply == self._geometry.cells

    @property
    def legal_moves(self) -> tuple[int, ...]:
        """The columns that can be played, from the left. A finished game has none."""
        if self._won:
            return ()
        empty = ~self._occupied
        return tuple(column for column, cells in enumerate(self._geometry.columns) if cells & empty)

    @property
    def grid(self) -> tuple[tuple[int, ...], ...]:
        """The cells by row, top row first: 0 for empty, 1 for X, 2 for O."""
        mover, cell = self.player, self._geometry.cell

        def owner(bit: int) -> int:
            return 0 if not self._occupied & bit else mover if self._mine & bit else 3 - mover

        return tuple(
            tuple(owner(cell(column, row)) for column in range(self.width))
            for row in reversed(range(self.height))
        )

    def can_play(self, column: int) -> bool:
        """Whether a disc may be dropped in this column."""
        return column in self.legal_moves

    def is_winning_move(self, column: int) -> bool:
        """Whether a disc dropped in this column wins at once."""
        return self.can_play(column) and self.play(column)._won

    def play(self, column: int) -> Position:
        """The position after a disc is dropped in this column."""
        geometry = self._geometry
        try:
            column = index(column)
        except TypeError:
            raise IllegalMoveError(
                f"A column is an integer, not {type(column).__name__}", self.ply + 1
            ) from None
        if not 0 <= column < geometry.width:
            raise IllegalMoveError(f"Column index {column} is not in 0..{geometry.width - 1}", self.ply + 1)
        cell = landing_cell(geometry, self._occupied, self._won, column)
        child = object.__new__(Position)
        child._geometry = geometry
        child._moves = self._moves + column_names(geometry.width)[column]
        child._mine = self._mine ^ self._occupied
        child._occupied = self._occupied | cell
        child._won = geometry.has_line(self._mine | cell)
        return child

    def undo(self) -> Position:
        """The position before the last move."""
        if not self._moves:
            raise InputError("There is no move to undo")
        return Position(self._moves[:-1], *self.rules)

    def mirror(self) -> Position:
        """The position flipped left to right."""
        names = column_names(self.width)
        return Position(self._moves.translate(str.maketrans(names, names[::-1])), *self.rules)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self._geometry, self._mine, self._occupied) == (other._geometry, other._mine, other._occupied)

    def __hash__(self) -> int:
        return hash((self._geometry.rules, self._mine, self._occupied))

    def __reduce__(self) -> tuple[type[Position], tuple[object, ...]]:
        return Position, (self._moves, *self.rules)

    def __repr__(self) -> str:
        width, height, connect, cylinder = self.rules
        size = f", width={width}, height={height}" * ((width, height) != (7, 6))
        variant = f", connect={connect}" * (connect != 4) + ", cylinder=True" * cylinder
        return f"Position({self._moves!r}{size}{variant})"

    def _repr_svg_(self) -> str:
        from marlin.notation.svg import board_svg

        return board_svg(self)

    def __str__(self) -> str:
        rows = ["| " + " ".join(".XO"[owner] for owner in row) + " |" for row in self.grid]
        rule = "+" + "-" * (2 * self.width + 1) + "+"
        return "\n".join([*rows, rule, "  " + " ".join(column_names(self.width))])


def bitboards(position: Position) -> tuple[Geometry, int, int]:
    """A position's geometry, the discs of the side to move, and all discs."""
    return position._geometry, position._mine, position._occupied


def random_position(dice: Random, ply: int, rules: Rules, *, pull: int = 0) -> Position:
    """The end of one of `RandomGames`."""
    from marlin.game.random_games import RandomGames

    return Position(RandomGames(geometry_of(*rules), dice, pull=pull).draw(ply), *rules)


def batch_bitboards(positions: list[Position]) -> tuple[Geometry, list[tuple[int, int]]]:
    """The geometry and the `bitboards` of one or more unfinished positions, which must share their rules."""
    require_unfinished(positions[0])
    geometry = positions[0]._geometry
    full = geometry.board
    for number, position in enumerate(positions):
        if not isinstance(position, Position) or position._won or position._occupied == full:
            require_unfinished(position)
        if position._geometry is not geometry:
            raise InputError(
                f"The position at index {number} is {position._geometry}, but the first is {geometry}"
            )
    return geometry, [(position._mine, position._occupied) for position in positions]


def require_unfinished(position: Position) -> None:
    """Refuse a finished game, saying how it ended."""
    if not isinstance(position, Position):
        raise InputError(f"Expected a Position, such as Position('4433'), not {type(position).__name__}")
    if position.winner:
        raise GameOverError(f"The game is over: {'XO'[position.winner - 1]} won on move {position.ply}")
    if position.is_over:
        raise GameOverError("The game is over: it is a draw")
