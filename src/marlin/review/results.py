"""What is proven of a score, as a player would say it."""

from typing import NamedTuple

from marlin.game.score import Bounds, describe, last_move, outcome, sign
from marlin.position import Position
from marlin.review.words import side


class Result(NamedTuple):
    """What is proven of a position or of one of its moves, for the side to move."""

    lower: int
    upper: int
    proven: bool
    """Whether the bounds meet: they are the score."""
    outcome: str | None
    """``win``, ``draw`` or ``loss``. None unless it is proven."""
    moves_to_win: int | None
    """The winner's own moves from the position. None for a draw, and unless it is proven."""
    text: str
    """Such as ``X wins in 4 moves``."""


def result_of(position: Position, bounds: Bounds) -> Result:
    """The result that these bounds prove."""
    lower, upper = bounds
    winner = side(position.player if lower >= 0 else 3 - position.player)
    cells, moves, text = position.width * position.height, None, "Not proven"
    if bounds.exact:
        text = describe(lower, cells, position.ply)
        moves = (last_move(lower, cells, position.ply) - position.ply + 1) // 2 if lower else None
    elif lower > 0 or upper < 0:
        text = f"{winner} wins, distance not proven"
    elif 0 in bounds:
        text = f"{winner} draws or wins, not proven which"
    return Result(*bounds, bounds.exact, outcome(lower) if sign(lower) == sign(upper) else None, moves, text)


def clause(position: Position, bounds: Bounds) -> str:
    """A move's result within a sentence. Moves are counted from the position before it."""
    result = result_of(position, bounds)
    winner = side(position.player if bounds.lower >= 0 else 3 - position.player)
    if result.moves_to_win:
        end = last_move(bounds.lower, position.width * position.height, position.ply)
        return f"{winner} wins in {result.moves_to_win} of its own moves (move {end} of the game)"
    if result.outcome:
        return "it is a draw" if result.outcome == "draw" else f"{winner} wins"
    return f"{winner} draws or wins" if 0 in bounds else "the outcome is not proven"
