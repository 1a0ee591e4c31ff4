"""What every kind of agent offers, and the clock that it plays on."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from marlin.errors import InputError
from marlin.game.rules import Rules
from marlin.position import Position

Fault: TypeAlias = Literal["illegal", "error", "timeout", "unreadable"]


class TimeControl(NamedTuple):
    """Seconds for each move, and a bank that pays for longer moves through one game."""

    move: float
    bank: float

    @property
    def allowance(self) -> float:
        """The longest that the next move may take."""
        return self.move + self.bank

    def after(self, seconds: float) -> "TimeControl":
        """The clock once a move has taken so long."""
        return TimeControl(self.move, max(0.0, self.bank - max(0.0, seconds - self.move)))


KAGGLE_CLOCK = TimeControl(2, 60)


def clock_for(move_time: float | None) -> TimeControl:
    """So many seconds a move and no bank, or by default Kaggle's clock."""
    if move_time is None:
        return KAGGLE_CLOCK
    if not (hasattr(move_time, "__float__") and 0 < move_time < math.inf):
        raise InputError(f"The time for a move must be more than 0 seconds, not {move_time!r:.40}")
    return TimeControl(float(move_time), 0)


class Reply(NamedTuple):
    """A legal 0-based column, or a fault."""

    column: int | None
    fault: Fault | None = None
    detail: str | None = None
    """The fault, or the words that the column was read from, as the rest of "The agent ..."."""
    seconds: float = 0.0


Play: TypeAlias = Callable[[Position, TimeControl], Reply]


class Agent:
    """Something that plays. Whatever it does wrong comes back as a fault, never as an exception."""

    name: str

    def new_game(self, seed: int) -> Play:
        """The function that answers this game's positions."""
        raise NotImplementedError

    def follows_the_game(self, rules: Rules, clock: TimeControl) -> bool:
        """Whether it has to see a game from the start, as on Kaggle. Finding out may take some games."""
        return False

    def kaggle_warnings(self) -> tuple[str, ...] | None:
        """What Kaggle would refuse, of all that the agent has done. None if it is no Kaggle agent."""
        return None

    def close(self) -> None:
        """End its process, and remove its files."""


def checked(column: int, position: Position, off_the_board: str, detail: str | None = None) -> Reply:
    """The reply that plays this column, or says why it cannot be played."""
    if not 0 <= column < position.width:
        return Reply(None, "illegal", off_the_board)
    if not position.can_play(column):
        return Reply(None, "illegal", f"played column {column + 1}, which is full")
    return Reply(column, detail=detail)


def too_slow(clock: TimeControl, hint: str = "") -> Reply:
    """The reply of an agent that ran out of time."""
    return Reply(None, "timeout", f"gave no answer in {clock.allowance:.3g} s{hint}", clock.allowance)
