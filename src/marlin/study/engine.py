"""Questions for the engine. A `solver` that is passed need not be loaded: it only tells what is known."""

from random import getrandbits

from marlin.errors import SearchStopped
from marlin.game import score
from marlin.game.score import Bounds
from marlin.player import Player
from marlin.position import Position, bitboards, require_unfinished
from marlin.review import review_game
from marlin.review.facts import is_forced
from marlin.review.report import Estimates, best_columns, best_of, rounded
from marlin.review.words import side
from marlin.solver import Solver
from marlin.solver.analysis import Choice
from marlin.solver.timed import Timed
from marlin.study.facts import heading
from marlin.study.work import Answer, Search, from_one

FULL_COLUMN = 100

_Columns = tuple[Bounds | None, ...]


def scores(position: Position, solver: Solver) -> Answer | Search:
    """The exact score of every column, in gamesolver.org's form."""

    def answer(columns: _Columns) -> Answer:
        if not _all_exact(columns):
            raise SearchStopped(*best_of(columns))
        return {"pos": position.moves, "score": [each.lower if each else FULL_COLUMN for each in columns]}

    known = solver.move_bounds(position, time_limit=0)
    if _all_exact(known):
        return answer(known)
    return Search(bitboards(position)[0], lambda timed: answer(timed.move_bounds(position)))


def analysis(position: Position, solver: Solver) -> Answer | Search:
    """The result of every column. Out of time, the bounds so far and, on a large board, estimates."""

    def run(timed: Timed) -> Answer:
        found = timed.solver.estimate(position, **timed.limits())  # type: ignore[arg-type]
        return _analysis(position, found.bounds, found.guesses)

    known = solver.move_bounds(position, time_limit=0)
    if _all_exact(known):
        return _analysis(position, known, (None,) * position.width)
    return Search(bitboards(position)[0], run)


def line(position: Position) -> Search:
    """A perfect game from the position to its end."""
    require_unfinished(position)

    def run(timed: Timed) -> Answer:
        return {**heading(position), "columns": from_one(timed.solver.best_line(position, **timed.limits()))}

    return Search(bitboards(position)[0], run)


def move(position: Position, solver: Solver, level: int, seed: int | None = None) -> Answer | Search:
    """The move of an opponent of this level."""
    require_unfinished(position)
    seed = getrandbits(64) if seed is None else seed  # A search that starts again throws the same dice.

    def answer(choice: Choice) -> Answer:
        return {**heading(position), "column": choice.column + 1, "proven": choice.proven}

    def run(timed: Timed) -> Answer:
        player = Player(level, seed=seed, solver=timed.solver, time_limit=timed.share())
        return answer(player.choose(position, stop=timed.limits()["stop"]))

    at_once = Player(level, seed=seed, solver=solver, time_limit=0)
    if not at_once.searches or _needs_no_search(position, solver):
        return answer(at_once.choose(position))
    return Search(bitboards(position)[0], run)


def review(game: Position, start: int = 0) -> Search:
    """A verdict and a reason for every move after the first `start`."""
    return Search(
        bitboards(game)[0],
        lambda timed: review_game(game, timed.solver, start=start, **timed.limits()).to_dict(),
    )


def _needs_no_search(position: Position, solver: Solver) -> bool:
    """Whether no search could change the choice: it wins at once, is forced, or is in the book.

    A lost player also weighs the replies to its moves.
    """
    known = solver.move_bounds(position, time_limit=0)
    best = best_columns(known)
    if best and (position.is_winning_move(best[0]) or is_forced(position, best[0])):
        return True
    children = (child for child in map(position.play, position.legal_moves) if not child.is_over)
    replies = (solver.move_bounds(child, time_limit=0) for child in children)
    return _all_exact(known) and (best_of(known).lower >= 0 or all(map(_all_exact, replies)))


def _all_exact(columns: _Columns) -> bool:
    return all(bounds.exact for bounds in columns if bounds)


def _analysis(position: Position, columns: _Columns, estimates: Estimates) -> Answer:
    proven = _all_exact(columns)
    return {
        **heading(position),
        "proven": proven,
        "scores": [bounds.lower if bounds else None for bounds in columns] if proven else None,
        "best_moves": from_one(best_columns(columns)),
        "result": _result(position, best_of(columns)),
        "columns": [_result(position, bounds) if bounds else None for bounds in columns],
        "estimates": rounded(estimates),
    }


def _result(position: Position, bounds: Bounds) -> Answer:
    cells, ply = position.width * position.height, position.ply
    known = score.sign(bounds.lower) == score.sign(bounds.upper)
    decided = bounds.exact and bounds.lower != 0
    return {
        **bounds._asdict(),
        "proven": bounds.exact,
        "outcome": score.outcome(bounds.lower) if known else None,
        "moves_to_win": (score.last_move(bounds.lower, cells, ply) - ply + 1) // 2 if decided else None,
        "text": _words(position, bounds),
    }


def _words(position: Position, bounds: Bounds) -> str:
    mover, other = side(position.player), side(3 - position.player)
    if bounds.exact:
        return score.describe(bounds.lower, position.width * position.height, position.ply)
    if bounds.lower > 0 or bounds.upper < 0:
        return f"{mover if bounds.lower > 0 else other} wins, distance not proven"
    if bounds.lower == 0 or bounds.upper == 0:
        return f"{mover if bounds.lower == 0 else other} draws or wins, not proven which"
    return "Not proven"
