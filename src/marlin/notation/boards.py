"""Cells as the input wrote them, and the game that they are under a convention."""

from functools import lru_cache
from typing import NamedTuple

from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.game.moves import Game
from marlin.notation.fields import player_number
from marlin.notation.options import Options, Turn
from marlin.notation.recover import recover
from marlin.notation.symbols import COLOURS, colour_of

_SWAP_COLOURS = bytes.maketrans(b"\1\2", b"\2\1")


class Order(NamedTuple):
    """The order in which a board's cells are written."""

    column_major: bool = False
    top_first: bool = True

    def places(self, width: int, height: int) -> list[int]:
        """Where each cell is written, by row from the top."""
        down, across = (1, height) if self.column_major else (width, 1)
        rows = range(height)[:: 1 if self.top_first else -1]
        return [row * down + column * across for row in rows for column in range(width)]


class First(NamedTuple):
    """The colour, 1 or 2, that moved first."""

    even: int | None
    """Where the counts are equal. None reads no such board."""
    odd: int | None
    """Where they differ. None is whichever has the extra disc."""


class Convention(NamedTuple):
    """One way to read all the values of an input. The defaults are each form's own definition."""

    zero_based: bool = False
    order: Order | None = None
    first: First | None = None
    players_from_zero: bool = False
    """Whether some row calls a player 0."""


class Board(NamedTuple):
    """Cells that are parsed, but not yet known to be a position."""

    cells: bytes
    """By row from the top if the first of `orders` holds, with 1 and 2 for the colours."""
    geometry: Geometry
    names: tuple[str, str]
    """The symbols of the two colours. One that has no disc may have none."""
    orders: tuple[Order, ...]
    """The form's own, and any others that its shape and the options allow."""
    first: First
    """By the user's word, or else by the form's definition."""
    stated: bool
    turn: Turn | None
    rows: int
    """How many were written: empty top rows may be left out."""

    @staticmethod
    def of(
        cells: bytes,
        geometry: Geometry,
        names: tuple[str, str],
        orders: tuple[Order, ...],
        options: Options,
        relative: bool = False,
    ) -> "Board":
        """A board, under the user's word. If it is `relative`, colour 1 stands for the side to move."""
        word, rows = options.first, len(cells) // geometry.width
        even = names.index(word) + 1 if word and word in names else colour_of(word) or 1 + (word == "OTHER")
        first = First(even, None if relative or word in ("MOVER", "OTHER") else even)
        cells = cells.rjust(geometry.cells, b"\0")
        return Board(cells, geometry, names, orders, first, word is not None, options.turn, rows)

    @property
    def doubt(self) -> str:
        """Why nothing defines who moved first, if that is so."""
        if self.stated or self.turn_colours(False, False) or not any(self.cells):
            return ""
        turn = self.turn
        # Beside other symbols, -1 is how some programs say that it is nobody's turn in particular.
        somebody = turn and (turn.value != "-1" or "-1" in self.names)
        if turn and somebody and (turn.kind != "vague" or colour_of(player_number(turn)) == 2):
            return f"{turn}, which does not say whose discs are to move"
        return "Colours do not say who moved first" if COLOURS & {*self.names} else ""

    def game(self, convention: Convention) -> Game:
        """The game that reaches the board."""
        places = self.places(convention)
        cells = bytes(map(self.cells.__getitem__, places)) if places else self.cells
        names = tuple(f"mark {name}" if name.isdigit() else name or "the other colour" for name in self.names)
        if any(cells) and self.first_colour(cells.count(1) - cells.count(2), convention) == 2:
            cells, names = cells.translate(_SWAP_COLOURS), names[::-1]
        found = _recovered(cells, self.geometry, names)
        if isinstance(found, str):
            raise InputError(found)
        return found

    def places(self, convention: Convention) -> tuple[int, ...]:
        """Where in `cells` each cell is under a convention. Nothing if they are in their places."""
        if convention.order not in self.orders[1:]:
            return ()
        return _reordered(self.geometry, self.rows, self.orders[0], convention.order)

    def first_colour(self, lead: int, convention: Convention) -> int:
        """The colour that moved first, if colour 1 has `lead` discs more."""
        leader = 1 if lead > 0 else 2
        even, odd = convention.first or self.first
        usual = (self.first.odd and odd) or leader if lead else even
        # A board with 1 alone does not show that it is signed, but then -1 is to move.
        colours = self.turn_colours(lead > 0, convention.players_from_zero)
        if not (self.turn and colours):
            if usual is None:
                raise InputError("The counts are equal, and in this file either colour may have moved first")
            return usual
        if self.turn.kind == "moved":
            colours = tuple(3 - colour for colour in colours)
        first = leader if lead and self.turn.kind != "began" else colours[0]
        # Where +1 is always the side to move, -1 names the second player and not a colour.
        canonical = self.names[1] == "-1" and leader == 2
        if lead and self.turn.kind != "began" and 3 - leader not in colours and not canonical:
            raise InputError(f"{self.turn}, but the player who has more discs moved last")
        if self.stated and first != usual:
            raise InputError(f"{self.turn}, which contradicts --first")
        return first

    def turn_colours(self, signed: bool, from_zero: bool) -> tuple[int, ...]:
        """The colours that the turn may name, the likelier first."""
        turn = self.turn
        if turn is None or turn.kind == "vague":
            return ()
        if turn.value in self.names and not turn.value.isdigit():
            return (self.names.index(turn.value) + 1,)
        if (turn.value in COLOURS) != bool(COLOURS & {*self.names}) or (turn.value == "-1" and not signed):
            return ()
        return players_of(turn, from_zero)


def players_of(turn: Turn, from_zero: bool) -> tuple[int, ...]:
    """The players, 1 or 2, that a turn may name, the likelier first."""
    value = player_number(turn)
    if value == "0" or (from_zero and value == "1"):
        return (int(value) + 1,)
    if value == "1" and ("player" in turn.field.lower() or value != turn.value):
        return (1, 2)  # OpenSpiel, PettingZoo and pgx count their players from 0
    return (colour,) if (colour := colour_of(value)) else ()


@lru_cache(maxsize=64)
def _reordered(geometry: Geometry, rows: int, taken: Order, meant: Order) -> tuple[int, ...]:
    left_out = geometry.cells - rows * geometry.width
    now_at = {written: at for at, written in enumerate(taken.places(geometry.width, rows), left_out)}
    return (*range(left_out), *map(now_at.__getitem__, meant.places(geometry.width, rows)))


@lru_cache(maxsize=64)
def _recovered(cells: bytes, geometry: Geometry, names: tuple[str, ...]) -> Game | str:
    """Many conventions give one board the same cells, and a search for their order can take seconds."""
    try:
        return recover(cells, geometry, names)
    except InputError as error:
        return str(error)
