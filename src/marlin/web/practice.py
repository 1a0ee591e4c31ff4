"""The routes behind the practice page. They are no part of the public API.

The progress is that of the user who runs the server. Only a browser on this machine sees it, and
only this server's own pages can change it.
"""

from collections.abc import Callable
from threading import Event
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from marlin.errors import SearchStopped
from marlin.game.geometry import Geometry, parse_rules
from marlin.position import Position, bitboards, require_unfinished
from marlin.practice.attempt import Attempt
from marlin.practice.finding import generated, is_drillable
from marlin.practice.progress import Drill, Progress
from marlin.practice.puzzle import Difficulty, Puzzle, puzzle_at
from marlin.practice.repertoire import repertoire
from marlin.review import review_game
from marlin.review.ideas import Kind
from marlin.review.searches import Searches
from marlin.review.summary import Summary
from marlin.solver import Solver
from marlin.web.guard import is_loopback
from marlin.web.limits import Refusal
from marlin.web.reading import AskedRules
from marlin.web.schemas import from_one

REPERTOIRE_MOVES = 4

Answer = TypeVar("Answer")
router = APIRouter(prefix="/api/practice", include_in_schema=False)


class _Board(BaseModel):
    rules: str
    """Such as ``7x6`` or ``9x6 connect-5``."""


class _Moves(_Board):
    moves: str

    def position(self) -> Position:
        return Position(self.moves, *parse_rules(self.rules).rules)


class _Game(_Moves):
    players: list[Literal[1, 2]] = Field(max_length=2)


class _Steps(_Moves):
    drill: bool
    steps: list[int | Literal["hint"]] = Field(min_length=1, max_length=200)
    """All that the user has done so far. Columns count from 1."""


def _progress(request: Request) -> Progress | None:
    """None for a visitor from another machine, or from a site that has pointed its name at this one."""
    # A browser sends JSON to another site only with its leave, which this server never gives.
    is_json = request.headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json"
    own_page = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    if not own_page or (request.method == "POST" and not is_json):
        raise Refusal(403, "foreign_host", "Only this server's own pages can use the progress")
    names = (request.client.host if request.client else "", request.url.hostname or "")
    # Behind a proxy those two are the proxy's, but it or the browser tells of the visitor.
    proxied = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    same_origin = request.headers.get("origin") in (None, f"http://{request.headers.get('host')}")
    return Progress() if all(map(is_loopback, names)) and same_origin and not proxied else None


def _required(progress: Annotated[Progress | None, Depends(_progress)]) -> Progress:
    if progress is None:
        raise Refusal(403, "foreign_host", "Progress is kept only for a browser on the server's machine")
    return progress


Shown = Annotated[Progress | None, Depends(_progress)]
Own = Annotated[Progress, Depends(_required)]


@router.get("/totals")
def totals(progress: Shown) -> dict[str, Any]:
    """How far the user has come."""
    return {"totals": progress and progress.totals()._asdict()}


@router.get("/puzzle")
async def puzzle(
    request: Request,
    geometry: AskedRules,
    seed: int,
    motif: Kind | None = None,
    difficulty: Difficulty | None = None,
) -> dict[str, Any]:
    """A new puzzle."""
    found = await _run(request, geometry, lambda s: next(generated(geometry, s, seed, motif, difficulty)))
    return {"task": _task(found, f"Puzzle, {found.difficulty}", drill=False)}


@router.get("/drill")
async def drill(request: Request, progress: Own) -> dict[str, Any]:
    """The drill that is due, if any."""
    due = await run_in_threadpool(progress.next_due)
    if due is None:
        return {"task": None}
    geometry = bitboards(due.position)[0]
    found = await _run(request, geometry, lambda searches: puzzle_at(due.position, searches, due.answer))
    return {"task": _task(found, f"Drill, {due.source}", drill=True)}


@router.post("/attempt")
async def attempt(request: Request, given: _Steps, progress: Shown) -> dict[str, Any]:
    """Judge the steps, and record the result if they end the task."""
    position = given.position()
    require_unfinished(position)
    known = await run_in_threadpool(progress.find, position) if progress and given.drill else None

    def replay(searches: Searches) -> tuple[Attempt, list[str]]:
        tried = Attempt(puzzle_at(position, searches, known.answer if known else None), searches)
        return tried, [tried.hint() if step == "hint" else tried.play(step - 1) for step in given.steps]

    tried, comments = await _run(request, parse_rules(given.rules), replay)
    answer = {"moves": tried.position.moves, "state": tried.state, "comment": comments[-1]}
    if tried.state == "open":
        return answer
    if progress:
        await run_in_threadpool(progress.record, tried, drill=given.drill)
    return {**answer, "solution": _solution(tried.puzzle)}


@router.post("/mistakes")
async def mistakes(request: Request, given: _Game, progress: Own) -> dict[str, Any]:
    """Add a game's mistakes to the drills."""
    game, searches = given.position(), request.app.state.searches
    review = await searches.run(
        parse_rules(given.rules),
        lambda solver, left, stop: review_game(game, solver, time_limit=left, stop=stop),
        searches.limits.seconds,
        request.receive,
    )
    moves = filter(is_drillable, Summary([review], tuple(given.players)).moves())
    drills = [Drill(move.position, "mistake") for move in moves]
    return {
        "found": len(drills),
        "new": await run_in_threadpool(progress.add, drills),
        "proven": review.proven,
    }


@router.post("/repertoire")
async def add_repertoire(request: Request, given: _Board, progress: Own) -> dict[str, Any]:
    """Set the first player's repertoire."""
    geometry = parse_rules(given.rules)
    decisions = await _run(
        request, geometry, lambda searches: repertoire(geometry, REPERTOIRE_MOVES, searches)
    )
    new = await run_in_threadpool(progress.set_repertoire, decisions, geometry.rules)
    return {"found": len(decisions), "new": new}


async def _run(request: Request, geometry: Geometry, work: Callable[[Searches], Answer]) -> Answer:
    searches = request.app.state.searches

    def search(solver: Solver, left: float, stop: Event) -> Answer:
        return work(Searches(solver, left, stop=stop))

    try:
        answer: Answer = await searches.run(geometry, search, searches.limits.seconds, request.receive)
    except SearchStopped:
        raise Refusal(503, "not_proven", f"That takes more than {searches.limits.seconds:g} s") from None
    return answer


def _task(puzzle: Puzzle, title: str, *, drill: bool) -> dict[str, Any]:
    position = puzzle.position
    return {
        "moves": position.moves,
        "rules": str(position.rules),
        "drill": drill,
        "title": title,
        "goal": puzzle.goal,
    }


def _solution(puzzle: Puzzle) -> dict[str, Any]:
    """In the fields that a review's reason has."""
    idea = puzzle.idea
    drawn = {"cells": idea.cells, "pairs": idea.pairs, "held": idea.held} if idea else {}
    return {"reason": puzzle.explanation, "line": from_one(idea.line if idea else puzzle.solution), **drawn}
