"""What a solver hands back. Every score here is for the side to move in the position asked about."""

from typing import NamedTuple

from marlin.game.score import Bounds, sign
from marlin.position import Position


class Analysis(NamedTuple):
    """The exact score of every move."""

    position: Position
    scores: tuple[int | None, ...]
    """One score for each column, from the left. None for a full column."""
    nodes: int
    """The positions searched to prove them."""

    @property
    def score(self) -> int:
        """The score of the position: that of its best move."""
        return max(score for score in self.scores if score is not None)

    @property
    def best_moves(self) -> tuple[int, ...]:
        """Every column that reaches the best score, from the left."""
        best = self.score
        return tuple(column for column, score in enumerate(self.scores) if score == best)


class Choice(NamedTuple):
    """A move to play, and what is proven of it."""

    column: int
    proven: bool
    """Whether no other move scores higher."""
    lower: int
    """This move scores at least so much."""
    upper: int
    """No move scores more."""
    nodes: int


class Estimate(NamedTuple):
    """What is proven of every move, and how good each looks where that is not enough."""

    bounds: tuple[Bounds | None, ...]
    """What is proven of each column's score. None for a full column."""
    chances: tuple[float | None, ...]
    """The points that the mover can expect of each column, where a win is 1 and a draw 0.5.

    A proven outcome gives just 0, 0.5 or 1. Anything else is an opinion, from 0.01 to 0.99. None for a
    full column, and where there is neither.
    """
    column: int
    """The move to play. No other is proven better."""

    @property
    def guesses(self) -> tuple[float | None, ...]:
        """The `chances` that are opinions, with None in place of those that are proven."""
        return tuple(
            chance if bounds and not has_outcome(bounds) else None
            for bounds, chance in zip(self.bounds, self.chances, strict=True)
        )


class Progress(NamedTuple):
    """How far a running search has come."""

    lower: int
    upper: int
    nodes: int
    seconds: float
    columns: tuple[Bounds | None, ...] = ()
    """When every move is being analysed, the bounds of each. None for a full column."""


def has_outcome(bounds: Bounds) -> bool:
    """Whether these bounds prove a win, a draw or a loss."""
    return sign(bounds.lower) == sign(bounds.upper)
