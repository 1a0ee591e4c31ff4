"""The API's routes. What needs no search is answered at once, however long the queue is."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from marlin.notation.svg import board_svg
from marlin.player import LEVELS
from marlin.position import Position, bitboards
from marlin.solver import Solver
from marlin.study import engine, facts
from marlin.study.work import Answer, Search
from marlin.web import schemas
from marlin.web.limits import MAX_BODY_BYTES, MAX_URL_BYTES
from marlin.web.parameters import Pos, Seconds, searches_of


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


def _form(model: type, *, busy: bool = True) -> dict[str, Any]:
    return {"response_model": model, "response_model_exclude_unset": True, "responses": _BUSY if busy else {}}


@router.get("/solve", **_form(schemas.Scores))
async def solve(request: Request, position: Pos, seconds: Seconds) -> Answer:
    """The exact score of every column, in gamesolver.org's form."""
    return await _settle(request, engine.scores(position, _solver(request, position)), seconds)


@router.get("/api/analysis", **_form(schemas.Analysis))
async def analysis(request: Request, position: Pos, seconds: Seconds) -> Answer:
    """The result of every column. Out of time, the bounds so far and, on a large board, estimates.

    With `time_limit=0` it never waits.
    """
    return await _settle(request, engine.analysis(position, _solver(request, position)), seconds)


@router.get("/api/reason", **_form(schemas.Advice))
async def reason(request: Request, position: Pos, seconds: Seconds) -> Answer:
    """A best move, and why it is best."""
    return await _settle(request, engine.reason(position), seconds)


@router.get("/api/line", **_form(schemas.Line))
async def line(request: Request, position: Pos, seconds: Seconds) -> Answer:
    """A perfect game from the position to its end."""
    return await _settle(request, engine.line(position), seconds)


@router.get("/api/move", **_form(schemas.Move))
async def move(
    request: Request,
    position: Pos,
    seconds: Seconds,
    level: Annotated[int, Query(ge=1, le=len(LEVELS), description="1 is a beginner.")] = len(LEVELS),
    seed: Annotated[int | None, Query(description="The same seed gives the same move.")] = None,
) -> Answer:
    """The move of an opponent of this level. The highest is perfect, time allowing."""
    return await _settle(request, engine.move(position, _solver(request, position), level, seed), seconds)


@router.get("/api/review", **_form(schemas.Review))
async def review(
    request: Request,
    game: Pos,
    seconds: Seconds,
    start: Annotated[int, Query(ge=0, description="How many of the first moves to leave out.")] = 0,
) -> Answer:
    """A verdict and a reason for every move. What the time does not allow is marked `not proven`."""
    return await _settle(request, engine.review(game, start), seconds)


@router.get("/api/position", **_form(schemas.Board, busy=False))
async def position(position: Pos) -> Answer:
    """The board, its legal moves and its threats. A finished game is a valid position."""
    return facts.board(position)


@router.post("/api/parse", **_form(schemas.Reading))
async def parse(request: Request, given: schemas.Notation) -> Answer:
    """Read a position in any notation: a move list, a link, a grid or an array."""
    searches = searches_of(request)
    return await searches.read(
        lambda: facts.parse(given.model_dump(), searches.solvers.home), request.receive
    )


@router.get("/api/board.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def picture(position: Pos) -> Response:
    """The board as a picture."""
    return Response(board_svg(position), media_type="image/svg+xml")


@router.get("/api/info", **_form(schemas.Info, busy=False))
async def info(request: Request) -> Answer:
    """This server's version, limits and load."""
    searches = searches_of(request)
    limits = {**searches.limits._asdict(), "body_bytes": MAX_BODY_BYTES, "url_bytes": MAX_URL_BYTES}
    compiling = searches.solvers.compiling
    return {
        **facts.info(searches.solvers.home, **limits),
        "offered": None,
        "running": searches.lane.running,
        "waiting": searches.lane.waiting,
        "compiling": str(compiling) if compiling else None,
    }


def _solver(request: Request, position: Position) -> Solver:
    return searches_of(request).solvers.unloaded(bitboards(position)[0])


async def _settle(request: Request, work: Answer | Search, seconds: float) -> Answer:
    return await searches_of(request).settle(work, seconds, request.receive)
