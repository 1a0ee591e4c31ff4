"""What a reader is told, and what it hands back."""

from typing import NamedTuple

from marlin.game.geometry import Geometry, geometry_of
from marlin.position import Position


class Reading(NamedTuple):
    """A position, and what had to be assumed to read it. Show the assumptions to the user."""

    position: Position
    assumptions: tuple[str, ...] = ()

    @property
    def recovered(self) -> bool:
        """Whether the input was a board, so that the move order is only one of those that reach it."""
        return False

    def assuming(self, *assumptions: str) -> "Reading":
        """The same reading, resting on more assumptions."""
        return self._replace(assumptions=assumptions + self.assumptions)


class BoardReading(Reading):
    """The reading of a grid or an array."""

    __slots__ = ()

    @property
    def recovered(self) -> bool:
        return True


class Turn(NamedTuple):
    """What a field says of whose turn it is."""

    field: str
    value: str

    def __str__(self) -> str:
        return f"The input says that {self.field} is {self.value!r}"


class Settled(NamedTuple):
    """What the rows of a file have shown to hold for all of them."""

    turned: bool = False
    """Whether the rows of a board run against the usual order of its form."""
    even_first: int = 1
    """The colour that moved first where the counts are equal."""
    odd_first: int | None = None
    """The colour that has the extra disc where they differ. None allows either."""
    players_from_zero: bool | None = None


class Options(NamedTuple):
    """What the user has said about the input. None leaves it to the input, or else to the default."""

    width: int | None = None
    height: int | None = None
    layout: str | None = None
    zero_based: bool | None = None
    first: int | None = None
    """Whose discs moved first: 1 for X, red, 1 or +1, and 2 for the other colour."""
    relative: bool = False
    """Whether colour 1 stands for the side to move."""
    symbols: tuple[str, ...] | None = None
    planes: tuple[str, ...] | None = None
    top_first: bool | None = None
    column_major: bool = False
    turn: Turn | None = None
    """From the record that holds the position."""
    settled: Settled | None = None
    """From the file that holds it."""
    connect: int | None = None
    cylinder: bool | None = None
    connect_from: str = ""
    """The field that stated `connect`, unless the user did. So with `cylinder_from`."""
    cylinder_from: str = ""

    @property
    def arrays_only(self) -> bool:
        """Whether the options describe an array, so that no list is one of moves."""
        return bool(self.layout or self.planes or self.column_major)

    @property
    def stated_first(self) -> int | None:
        """The colour that moved first by the user's word."""
        return self.first or (1 if self.symbols or self.planes else None)

    @property
    def sized(self) -> bool:
        """Whether a board size was given."""
        return self.width is not None or self.height is not None

    @property
    def geometry(self) -> Geometry:
        """The rules given, with the standard game's for the rest."""
        return self.board(7 if self.width is None else self.width, 6 if self.height is None else self.height)

    def board(self, width: int, height: int) -> Geometry:
        """A board of some size, under the other rules given."""
        connect, cylinder = self.connect, self.cylinder
        return geometry_of(
            width, height, 4 if connect is None else connect, cylinder is not None and cylinder
        )

    def on(self, size: Geometry | None) -> "Options":
        """The options with a size that was asked for, and with its other rules if they are unusual."""
        if size is None:
            return self
        return self._replace(
            width=size.width,
            height=size.height,
            connect=self.connect or (None if size.connect == 4 else size.connect),
            cylinder=self.cylinder or size.cylinder or None,
        )
