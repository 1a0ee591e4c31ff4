"""What is known of an input before it is read. Every command imports this, so it imports little."""

from typing import NamedTuple

from marlin.game.geometry import Geometry, geometry_of


class Turn(NamedTuple):
    """What a field or a caption says of whose turn it is."""

    field: str
    value: str
    kind: str = "moves"
    """``moves``, ``moved`` last, ``began``, or ``vague`` for a field that may mean anything."""

    def __str__(self) -> str:
        return f"The input says that {self.field} is {self.value!r}"


class Options(NamedTuple):
    """The reading options, as `options_of` checks them. None leaves one to the input."""

    width: int | None = None
    height: int | None = None
    connect: int | None = None
    cylinder: bool | None = None
    layout: str | None = None
    zero_based: bool | None = None
    first: str | None = None
    symbols: tuple[str, ...] | None = None
    planes: tuple[str, ...] | None = None
    bottom_first: bool = False
    top_first: bool = False
    column_major: bool = False
    field: str | None = None
    turn: Turn | None = None
    """From the record that holds the position."""
    sources: tuple[tuple[str, str], ...] = ()
    """Each rule that the record has stated, with the field that did."""

    @property
    def arrays_only(self) -> bool:
        """Whether the options describe an array, so that no list is one of moves."""
        return bool(self.layout or self.planes or self.column_major)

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
