"""Reviewing a game: a verdict on every move, the better moves, and why."""

from marlin.errors import InputError
from marlin.game.score import Bounds, sign
from marlin.position import Position
from marlin.review.advice import Advice, explain_best
from marlin.review.facts import is_forced, last_column
from marlin.review.reasons import explain
from marlin.review.report import (
    Destination,
    EstimatedMove,
    Estimates,
    Reason,
    Review,
    ReviewedMove,
    Verdict,
    best_columns,
)
from marlin.review.results import Result
from marlin.review.searches import Searches
from marlin.solver import OnProgress, Solver, StopSignal
from marlin.solver.narrowing import best_of
from marlin.system.public import publish

__all__ = [
    "Advice",
    "Destination",
    "EstimatedMove",
    "Reason",
    "Result",
    "Review",
    "ReviewedMove",
    "explain_best",
    "review_game",
]


def review_game(
    game: Position,
    solver: Solver | None = None,
    *,
    start: int = 0,
    time_limit: float | None = None,
    progress: OnProgress = None,
    stop: StopSignal | None = None,
) -> Review:
    """Review the moves of a game, finished or not, after the first `start` of them.

    `time_limit` is for the whole review. Out of time or stopped, it still returns, and marks what
    is not proven. On a large board, that gets an estimate.
    """
    if not isinstance(game, Position):
        raise InputError(f"Expected a Position, such as Position('4433'), not {type(game).__name__}")
    searches = Searches(Solver() if solver is None else solver, time_limit, progress, stop)
    searches.reserve_estimates(game, game.ply - max(start, 0))
    # From the last move back: late positions are cheap, and what they leave in the table helps the earlier.
    moves: list[ReviewedMove] = []
    position = game
    while position.ply > max(start, 0):
        column, position = last_column(position), position.undo()
        columns, guesses = searches.estimate(position)
        if moves:
            columns = _narrowed(columns, column, -best_of(moves[-1].bounds))
        verdict = _verdict(position, column, columns)
        why = explain(position, column, columns, verdict, searches)
        moves.append(_estimated(ReviewedMove(position, column, columns, verdict, why), guesses))
    return Review(game, tuple(reversed(moves)))


def _estimated(move: ReviewedMove, guesses: Estimates) -> ReviewedMove:
    """The move with its estimates, which give way to what the later moves have proven."""

    def within(bounds: Bounds | None, guess: float | None) -> float | None:
        if bounds is None or guess is None:
            return None
        least, most = ((sign(score) + 1) / 2 for score in bounds)
        return None if least == most else min(max(guess, least), most)

    estimated = EstimatedMove(*move)
    estimated.guesses = tuple(map(within, move.bounds, guesses))
    return estimated if any(estimated.guesses) else move


def _narrowed(columns: tuple[Bounds | None, ...], column: int, known: Bounds) -> tuple[Bounds | None, ...]:
    found = columns[column] or known
    both = Bounds(max(found.lower, known.lower), min(found.upper, known.upper))
    return (*columns[:column], both, *columns[column + 1 :])


def _verdict(position: Position, column: int, columns: tuple[Bounds | None, ...]) -> Verdict:
    """The verdict that holds wherever the scores lie within their bounds."""
    played, best = columns[column], best_of(columns)
    assert played is not None
    if is_forced(position, column) and not position.is_winning_move(column):
        return "forced"
    if column in best_columns(columns):
        return "best"
    if best.lower > played.upper:
        if played.lower > 0:
            return "slower win"
        if best.upper < 0:
            return "faster loss"
        if best.lower > 0 >= played.upper:
            return "threw away the win"
        if best == (0, 0):
            return "lost the draw"
    return "not proven"


publish(__name__)
