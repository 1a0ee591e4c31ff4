"""The API's routes. What needs no search is answered at once, however long the queue is."""

from random import getrandbits
from threading import Event
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from marlin import __version__, notation
from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import MAX_BITS, MAX_CONNECT, MAX_WIDTH, MIN_CONNECT, MIN_SIDE, Geometry
from marlin.game.score import Bounds
from marlin.notation.svg import board_svg
from marlin.player import LEVELS, Player
from marlin.position import Position, bitboards, require_unfinished
from marlin.review import review_game
from marlin.review.facts import is_forced
from marlin.review.report import best_columns, best_of
from marlin.solver import Solver
from marlin.web import schemas
from marlin.web.limits import MAX_BODY_BYTES, MAX_URL_BYTES, Refusal
from marlin.web.reading import AskedRules, read
from marlin.web.schemas import all_exact, from_one
from marlin.web.searches import Searches

FULL_COLUMN = 100


def _problem(description: str) -> dict[str, Any]:
    return {"model": schemas.Problem, "description": description}


_BUSY: dict[int | str, dict[str, Any]] = {
    500: _problem("`engine`: the book is damaged, or the kernel cannot be compiled."),
    503: _problem("`busy`, or `not_proven` in the time allowed. Ask again."),
}
router = APIRouter(
    tags=["Connect Four"],
    responses={
        400: _problem("`bad_input`, `game_over` or `foreign_host`. `detail` names the cause."),
        "4XX": _problem("`too_large`: the body (413) or the URL (414) is past its limit."),
    },
)


def _searches(request: Request) -> Searches:
    searches: Searches = request.app.state.searches
    return searches


async def _position(
    pos: Annotated[
        str,
        Query(
            description="The moves. Letters past nine columns. For the empty board, nothing or `-`.",
            openapi_examples={"Four moves": {"value": "4453"}, "The empty board": {"value": "-"}},
        ),
    ],
    geometry: AskedRules,
) -> Position:
    # The form of /docs cannot send an empty value.
    return Position("" if pos == "-" else pos, *geometry.rules)


async def _seconds(
    request: Request,
    time_limit: Annotated[
        float | None, Query(ge=0, allow_inf_nan=False, description="Seconds. Default and most: the server's.")
    ] = None,
) -> float:
    limit = _searches(request).limits.seconds
    if time_limit is not None and time_limit > limit:
        raise InputError(f"time_limit is {time_limit:g} s, and this server's limit is {limit:g} s")
    return limit if time_limit is None else time_limit


Pos = Annotated[Position, Depends(_position)]
Seconds = Annotated[float, Depends(_seconds)]


@router.get("/solve", responses=_BUSY)
async def solve(request: Request, position: Pos, seconds: Seconds) -> schemas.Scores:
    """The exact score of every column, in gamesolver.org's form."""
    columns = await _column_bounds(request, position, seconds)
    if not all_exact(columns):
        raise _not_proven("The scores", seconds, best_of(columns))
    return schemas.Scores(
        pos=position.moves, score=[bounds.lower if bounds else FULL_COLUMN for bounds in columns]
    )


@router.get("/api/analysis", responses=_BUSY, response_model_exclude_unset=True)
async def analysis(request: Request, position: Pos, seconds: Seconds) -> schemas.Analysis:
    """The result of every column. Out of time, the bounds so far and, on a large board, estimates.

    With `time_limit=0` it never waits.
    """
    searches = _searches(request)
    known = _without_search(searches, position)
    if seconds == 0 or all_exact(known):
        return schemas.Analysis.of(position, known, (None,) * position.width)
    found = await searches.run(
        _geometry(position),
        lambda solver, left, stop: solver.estimate(position, left, stop=stop),
        seconds,
        request.receive,
    )
    return schemas.Analysis.of(position, found.bounds, found.guesses)


@router.get("/api/line", responses=_BUSY, response_model_exclude_unset=True)
async def line(request: Request, position: Pos, seconds: Seconds) -> schemas.Line:
    """A perfect game from the position to its end."""
    require_unfinished(position)

    def search(solver: Solver, left: float, stop: Event) -> tuple[int, ...]:
        return solver.best_line(position, time_limit=left, stop=stop)

    try:
        columns = await _searches(request).run(_geometry(position), search, seconds, request.receive)
    except SearchStopped as stopped:
        raise _not_proven("The best line", seconds, Bounds(stopped.lower, stopped.upper)) from None
    return schemas.Line(moves=position.moves, columns=from_one(columns), **position.rules.as_dict())


@router.get("/api/move", responses=_BUSY, response_model_exclude_unset=True)
async def move(
    request: Request,
    position: Pos,
    seconds: Seconds,
    level: Annotated[int, Query(ge=1, le=len(LEVELS), description="1 is a beginner.")] = len(LEVELS),
    seed: Annotated[int | None, Query(description="The same seed gives the same move.")] = None,
) -> schemas.Move:
    """The move of an opponent of this level. The highest is perfect, time allowing."""
    require_unfinished(position)
    searches, geometry = _searches(request), _geometry(position)
    seed = getrandbits(64) if seed is None else seed  # A search that starts again throws the same dice.
    at_once = Player(level, seed=seed, solver=searches.solvers.unloaded(geometry), time_limit=0)
    if not at_once.searches or _needs_no_search(searches, position):
        choice = at_once.choose(position)
    else:
        choice = await searches.run(
            geometry,
            lambda solver, left, stop: Player(level, seed=seed, solver=solver, time_limit=left).choose(
                position, stop=stop
            ),
            seconds,
            request.receive,
        )
    return schemas.Move(
        moves=position.moves, column=choice.column + 1, proven=choice.proven, **position.rules.as_dict()
    )


@router.get("/api/review", responses=_BUSY, response_model_exclude_unset=True)
async def review(
    request: Request,
    game: Pos,
    seconds: Seconds,
    start: Annotated[int, Query(ge=0, description="How many of the first moves to leave out.")] = 0,
) -> schemas.Review:
    """A verdict and a reason for every move. What the time does not allow is marked `not proven`."""

    def search(solver: Solver, left: float, stop: Event) -> schemas.Review:
        return schemas.Review(**review_game(game, solver, start=start, time_limit=left, stop=stop).to_dict())

    searches = _searches(request)
    if seconds == 0:
        return search(searches.solvers.unloaded(_geometry(game)), 0, Event())
    return await searches.run(_geometry(game), search, seconds, request.receive)


@router.get("/api/position", response_model_exclude_unset=True)
async def position(position: Pos) -> schemas.Board:
    """The board, its legal moves and its threats. A finished game is a valid position."""
    return schemas.Board.of(position)


@router.post("/api/parse", responses=_BUSY, response_model_exclude_unset=True)
async def parse(request: Request, given: schemas.Notation) -> schemas.Reading:
    """Read a position in any notation: a move list, a link, a grid or an array."""
    searches = _searches(request)
    found = await searches.read(lambda: read(given, searches.solvers.home), request.receive)
    return schemas.Reading(
        position=schemas.Board.of(found.position),
        recovered=found.recovered,
        assumptions=list(found.assumptions),
    )


@router.get("/api/board.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def picture(position: Pos) -> Response:
    """The board as a picture."""
    return Response(board_svg(position), media_type="image/svg+xml")


@router.get("/api/info", response_model_exclude_unset=True)
async def info(request: Request) -> schemas.Info:
    """This server's version, limits and load."""
    searches = _searches(request)
    loading = searches.solvers.loading
    return schemas.Info(
        version=__version__,
        **searches.solvers.home.rules.as_dict(),
        levels=list(LEVELS),
        layouts=list(notation.LAYOUTS),
        limits={
            **searches.limits._asdict(),
            "body_bytes": MAX_BODY_BYTES,
            "url_bytes": MAX_URL_BYTES,
            "min_side": MIN_SIDE,
            "max_width": MAX_WIDTH,
            "bits": MAX_BITS,
            "min_connect": MIN_CONNECT,
            "max_connect": MAX_CONNECT,
        },
        running=searches.lane.running,
        waiting=searches.lane.waiting,
        compiling=str(loading) if loading else None,
    )


def _geometry(position: Position) -> Geometry:
    return bitboards(position)[0]


def _without_search(searches: Searches, position: Position) -> tuple[Bounds | None, ...]:
    return searches.solvers.unloaded(_geometry(position)).move_bounds(position, time_limit=0)


async def _column_bounds(request: Request, position: Position, seconds: float) -> tuple[Bounds | None, ...]:
    searches = _searches(request)
    known = _without_search(searches, position)
    if seconds == 0 or all_exact(known):
        return known
    return await searches.run(
        _geometry(position),
        lambda solver, left, stop: solver.move_bounds(position, time_limit=left, stop=stop),
        seconds,
        request.receive,
    )


def _needs_no_search(searches: Searches, position: Position) -> bool:
    """Whether no search could change the choice: it wins at once, is forced, or is in the book.

    A lost player also weighs the replies to its moves.
    """
    known = _without_search(searches, position)
    best = best_columns(known)
    if best and (position.is_winning_move(best[0]) or is_forced(position, best[0])):
        return True
    if _geometry(position) is not searches.solvers.home or not all_exact(known):
        return False
    children = map(position.play, position.legal_moves)
    return best_of(known).lower >= 0 or all(all_exact(_without_search(searches, child)) for child in children)


def _not_proven(what: str, seconds: float, bounds: Bounds) -> Refusal:
    so_far = f"is {bounds.lower}" if bounds.exact else f"is between {bounds.lower} and {bounds.upper}"
    return Refusal(
        503, "not_proven", f"{what} could not be proven in {seconds:g} s: the position's score {so_far}"
    )
