"""`read_position` and its result, which the manual shows as names of `marlin.notation`."""

from typing import NamedTuple, Unpack

from marlin.game.moves import Game
from marlin.notation.advice import read_one
from marlin.notation.stated import Stated, options_of
from marlin.position import Position
from marlin.system.public import publish


class Reading(NamedTuple):
    """A position, and how it was read if not by its form's definition. Show that to the user."""

    position: Position
    assumptions: tuple[str, ...] = ()

    @property
    def recovered(self) -> bool:
        """Whether the input was a board, so that the move order is only one of those that reach it."""
        return False

    def assuming(self, *assumptions: str) -> "Reading":
        """The same reading, with more notes."""
        return self._replace(assumptions=assumptions + self.assumptions)


class BoardReading(Reading):
    """The reading of a grid or an array."""

    __slots__ = ()

    @property
    def recovered(self) -> bool:
        return True


def read_position(text: object, **options: Unpack[Stated]) -> Reading:
    """Read a position in any notation. docs/notation.md lists the forms and the options.

    Besides text, this takes bytes and the values found in data files: a number, a list, an array
    or a mapping reads as the same value written out would, so a list of moves counts from 1.

    >>> read_position("1. d1 d2 2. e1 c1")
    Reading(position=Position('4453'), assumptions=())
    """
    return reading_of(*read_one(text, options_of(**options)))


def reading_of(game: Game, notes: tuple[str, ...]) -> Reading:
    """A game's reading."""
    return (BoardReading if game.recovered else Reading)(Position(game.moves, *game.rules), notes)


publish("marlin.notation", Reading, BoardReading, read_position)
