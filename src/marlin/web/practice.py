"""The routes behind puzzles and drills. They are no part of the public API.

The progress is that of the user who runs the server, and only a request with that user's secret reaches it.
"""

from collections.abc import Callable
from secrets import compare_digest
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from marlin.game.geometry import parse_rules
from marlin.position import Position
from marlin.practice.progress import Progress
from marlin.practice.puzzle import Difficulty
from marlin.review.report import Kind
from marlin.study import practice
from marlin.study.work import Answer, Search
from marlin.web.limits import Refusal
from marlin.web.parameters import AskedRules, searches_of
from marlin.web.schemas import Notation

router = APIRouter(prefix="/api/practice", include_in_schema=False)


class _Repertoire(BaseModel):
    rules: str
    """Such as ``7x6`` or ``9x6 connect-5``."""
    remove: bool = False


class _Task(BaseModel):
    moves: str
    rules: str

    def position(self) -> Position:
        return Position(self.moves, *parse_rules(self.rules).rules)


class _Steps(_Task):
    drill: bool
    steps: list[int | Literal["hint"]] = Field(min_length=1, max_length=200)
    token: str | None = Field(None, max_length=64)


class _Game(Notation):
    players: list[Literal[1, 2]] = Field(max_length=2)


async def _progress(request: Request, x_marlin_secret: Annotated[str, Header()] = "") -> Progress | None:
    """None for a visitor. No browser adds this header by itself, so other sites' pages are visitors."""
    return Progress() if compare_digest(x_marlin_secret.encode(), request.app.state.secret.encode()) else None


async def _required(progress: Annotated[Progress | None, Depends(_progress)]) -> Progress:
    if progress is None:
        raise Refusal(403, "no_secret", "Drills and progress need the address that marlin serve prints")
    return progress


Shown = Annotated[Progress | None, Depends(_progress)]
Own = Annotated[Progress, Depends(_required)]


@router.get("/totals")
def totals(progress: Shown) -> Answer:
    return practice.totals(progress)


@router.get("/puzzle")
async def puzzle(
    request: Request,
    geometry: AskedRules,
    seed: int = 0,
    motif: Kind | None = None,
    difficulty: Difficulty | None = None,
    pos: str | None = None,
) -> Answer:
    if pos is not None:
        return await _settle(request, lambda: practice.puzzle_of(Position(pos, *geometry.rules)))
    return await _settle(request, lambda: practice.puzzle(geometry, seed, motif, difficulty))


@router.get("/drill")
async def drill(request: Request, progress: Own) -> Answer:
    return await _settle(request, lambda: practice.drill(progress))


@router.post("/attempt")
async def attempt(request: Request, given: _Steps, progress: Shown) -> Answer:
    if given.drill:
        await _required(progress)
    return await _settle(
        request, lambda: practice.attempt(progress, given.position(), given.steps, given.drill, given.token)
    )


@router.post("/mistakes")
async def mistakes(request: Request, given: _Game, progress: Own) -> Answer:
    home = searches_of(request).solvers.home
    return await _settle(request, lambda: practice.mistakes(progress, given.model_dump(), home))


@router.post("/repertoire")
async def repertoire(request: Request, given: _Repertoire, progress: Own) -> Answer:
    return await _settle(
        request, lambda: practice.set_repertoire(progress, parse_rules(given.rules), given.remove)
    )


@router.post("/skip")
def skip(given: _Task, progress: Own) -> Answer:
    return practice.skip(progress, given.position())


@router.post("/remove")
def remove(given: _Task, progress: Own) -> Answer:
    return practice.remove(progress, given.position())


async def _settle(request: Request, ask: Callable[[], Answer | Search]) -> Answer:
    """`ask` may wait for the progress file, so it runs beside the event loop."""
    searches = searches_of(request)
    return await searches.settle(await run_in_threadpool(ask), searches.limits.seconds, request.receive)
