"""Questions for the engine. A `solver` that is passed need not be loaded: it only tells what is known."""

from random import getrandbits

from marlin.errors import SearchStopped
from marlin.game.score import Bounds
from marlin.player import Player
from marlin.position import Position, bitboards, require_unfinished
from marlin.review import explain_best, review_game
from marlin.review.facts import is_forced
from marlin.review.report import Estimates, best_columns, rounded
from marlin.review.results import result_of
from marlin.solver import Solver
from marlin.solver.analysis import Choice
from marlin.solver.narrowing import best_of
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


def reason(position: Position) -> Search:
    """A best move, and why it is best."""
    require_unfinished(position)

    def run(timed: Timed) -> Answer:
        return {**heading(position), **explain_best(position, timed.solver, **timed.limits()).to_dict()}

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
        "result": result_of(position, best_of(columns))._asdict(),
        "columns": [result_of(position, bounds)._asdict() if bounds else None for bounds in columns],
        "estimates": rounded(estimates),
    }
