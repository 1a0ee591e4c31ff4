"""Which game is played: the board's size, the length of a winning line, and whether the board wraps."""

from typing import Any, NamedTuple


class Rules(NamedTuple):
    """The rules of a game, in the order of `Position`'s arguments: ``Position("44", *rules)``.

    >>> str(Rules(9, 6, connect=5))
    '9x6 connect-5'
    """

    width: int = 7
    height: int = 6
    connect: int = 4
    """How many discs in a line win. A longer line wins too."""
    cylinder: bool = False
    """Whether the last column is next to the first."""

    @property
    def size(self) -> str:
        """The size alone, as ``--size`` takes it."""
        return f"{self.width}x{self.height}"

    @property
    def is_variant(self) -> bool:
        """Whether anything but the size differs from Connect Four."""
        return self.connect != 4 or self.cylinder

    def as_dict(self) -> dict[str, Any]:
        """The rules as JSON holds them. The standard game has only its size."""
        variant = {"connect": self.connect, "cylinder": self.cylinder} if self.is_variant else {}
        return {"size": self.size, **variant}

    def __str__(self) -> str:
        return self.size + f" connect-{self.connect}" * (self.connect != 4) + " cylinder" * self.cylinder
