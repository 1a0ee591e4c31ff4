"""What a score means.

A score is for the side to move. 0 is a draw. A win scores ``(cells + 1 - n) // 2``, where ``n``
discs stand on the board before the winning disc falls. A loss is the negative of the opponent's win.
"""

from typing import NamedTuple


class Bounds(NamedTuple):
    """What is proven of a score: it lies in ``lower..upper``, both included."""

    lower: int
    upper: int

    @property
    def exact(self) -> bool:
        """Whether the score itself is proven."""
        return self.lower == self.upper

    def __neg__(self) -> "Bounds":
        """The same bounds, seen by the other player."""
        return Bounds(-self.upper, -self.lower)


ANY_SCORE = Bounds(-63, 63)
ANY_OUTCOME = Bounds(-1, 1)
"""The windows of a search for the score, and for its sign alone."""


def win_score(cells: int, ply: int) -> int:
    """The score of winning with a disc dropped when `ply` discs stand."""
    return (cells + 1 - ply) // 2


def sign(score: int) -> int:
    """1 for a win, 0 for a draw, -1 for a loss."""
    return (score > 0) - (score < 0)


def outcome(score: int) -> str:
    """``win``, ``draw`` or ``loss``, for the side to move."""
    return ("loss", "draw", "win")[sign(score) + 1]


def last_move(score: int, cells: int, ply: int) -> int:
    """The number, from 1, of the move that ends the game under perfect play."""
    if score == 0:
        return cells
    winner_ply = ply if score > 0 else ply + 1
    return winner_ply + 1 + 2 * (win_score(cells, winner_ply) - abs(score))


def describe(score: int, cells: int, ply: int) -> str:
    """A score in words. The count is of the winner's own moves.

    >>> describe(18, 42, 4)
    'X wins in 2 moves'
    """
    if score == 0:
        return "Draw"
    end = last_move(score, cells, ply)
    moves = (end - ply + 1) // 2
    return f"{'OX'[end % 2]} wins in {moves} move{'s' if moves > 1 else ''}"
