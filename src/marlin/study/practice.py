"""Puzzles and drills. The page holds the task and the steps taken, and sends them all with each new step."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from marlin.errors import AmbiguousError, InputError
from marlin.game.geometry import Geometry
from marlin.game.rules import Rules
from marlin.notation import Reading
from marlin.position import Position, bitboards, require_unfinished
from marlin.practice.attempt import Attempt
from marlin.practice.finding import generated, mistakes_in
from marlin.practice.progress import Drill, Progress
from marlin.practice.puzzle import Difficulty, Puzzle, puzzle_at
from marlin.practice.repertoire import repertoire
from marlin.review import Review, review_game
from marlin.review.facts import landing_cell
from marlin.review.report import Kind, Reason
from marlin.review.searches import Searches
from marlin.study.reading import read
from marlin.study.work import Answer, Search, from_one

REPERTOIRE_MOVES = 4


def totals(progress: Progress | None) -> Answer:
    """How far the user has come."""
    if progress is None:
        return {"totals": None}
    found = progress.totals()
    return {"totals": {**found._asdict(), "next_due": found.next_due and found.next_due.isoformat()}}


def puzzle(geometry: Geometry, seed: int, motif: Kind | None, difficulty: Difficulty | None) -> Search:
    """A new puzzle."""
    return _search(
        geometry, lambda searches: next(generated(geometry, searches, seed, motif, difficulty)), _task
    )


def puzzle_of(position: Position) -> Search:
    """The puzzle that a link names."""
    require_unfinished(position)
    return _search(bitboards(position)[0], lambda searches: puzzle_at(position, searches), _task)


def drill(progress: Progress, offered: Collection[Rules] | None = None) -> Answer | Search:
    """The drill that is due, if any, among those whose rules are on offer."""
    due = progress.next_due(offered)
    if due is None:
        return {"task": None}
    return _search(
        bitboards(due.position)[0],
        lambda searches: puzzle_at(due.position, searches, due.answer),
        lambda found: _task(found, due.source),
    )


def attempt(
    progress: Progress | None,
    position: Position,
    steps: Sequence[int | Literal["hint"]],
    drill: bool,
    token: str | None = None,
) -> Search:
    """Judge the steps, and record the result if they end the task."""
    require_unfinished(position)
    known = progress.find(position) if progress and drill else None

    def replay(searches: Searches) -> tuple[Attempt, str]:
        tried = Attempt(puzzle_at(position, searches, known.answer if known else None), searches)
        return tried, [tried.hint() if step == "hint" else tried.play(step - 1) for step in steps][-1]

    def finish(found: tuple[Attempt, str]) -> Answer:
        tried, comment = found
        answer: Answer = {"moves": tried.position.moves, "state": tried.state, "comment": comment}
        if tried.state == "open":
            return answer
        if progress:
            progress.record(tried, drill=drill, token=token)
        if miss := tried.miss:
            answer |= {"mistake": miss.why.to_dict(), "answers": from_one(miss.answers)}
        return {**answer, "solution": _solution(tried.puzzle)}

    return _search(bitboards(position)[0], replay, finish)


def mistakes(progress: Progress, given: Mapping[str, Any], home: Geometry) -> Search:
    """Add the mistakes of some `players` in a pasted game to the drills."""
    reading = _game({name: value for name, value in given.items() if name != "players"}, home)
    game = reading.position

    def finish(review: Review) -> Answer:
        drills = [Drill(position, "mistake") for position in mistakes_in([review], given["players"])]
        counts = {"found": len(drills), "new": progress.add(drills)}
        return {**counts, "proven": review.proven, "rules": str(game.rules), "notes": reading.assumptions}

    return Search(bitboards(game)[0], lambda timed: review_game(game, timed.solver, **timed.limits()), finish)


def set_repertoire(progress: Progress, geometry: Geometry, remove: bool = False) -> Answer | Search:
    """Set or remove the first player's repertoire."""

    def finish(decisions: dict[Position, int]) -> Answer:
        new, removed = progress.set_repertoire(decisions, geometry.rules)
        return {"found": len(decisions), "new": new, "removed": removed}

    if remove:
        return finish({})
    return _search(geometry, lambda searches: repertoire(geometry, REPERTOIRE_MOVES, searches), finish)


def skip(progress: Progress, position: Position) -> Answer:
    """Put a drill off."""
    progress.skip(position)
    return {}


def remove(progress: Progress, position: Position) -> Answer:
    """Remove a drill."""
    return {"removed": progress.remove(position)}


def _game(given: Mapping[str, Any], home: Geometry) -> Reading:
    """Bare moves do not say on which board they were played, and on another they have other mistakes."""
    reading = read(given, home, game=True)
    if reading.recovered:
        raise InputError("That is a board, which has no move order. Paste the moves of the game")
    games = [reading.position]
    with suppress(InputError):
        games.append(read({**given, **_fields(Rules(), "default_")}, home, game=True).position)
    if games[0].rules == games[-1].rules:
        return reading
    choices: list[dict[str, object]] = [
        {"label": f"Played on {game.rules}", "options": _fields(game.rules), "moves": game.moves}
        for game in games
    ]
    raise AmbiguousError(f"These moves fit both {games[0].rules} and {games[1].rules}", choices)


def _fields(rules: Rules, prefix: str = "") -> Answer:
    return {f"{prefix}{name}": getattr(rules, name) for name in ("size", "connect", "cylinder")}


def _search(geometry: Geometry, run: Callable[[Searches], Any], finish: Callable[[Any], Answer]) -> Search:
    return Search(geometry, lambda timed: run(Searches(timed.solver, **timed.limits())), finish)


def _task(puzzle: Puzzle, source: str | None = None) -> Answer:
    task = {
        "moves": puzzle.position.moves,
        "rules": str(puzzle.position.rules),
        "drill": source is not None,
        "source": source,
        "title": f"Drill, {source}" if source else f"Puzzle, {puzzle.difficulty}",
        "goal": puzzle.goal,
    }
    return {"task": task}


def _solution(puzzle: Puzzle) -> Answer:
    """In the fields that a review's reason has. Where the plan names no cell, the move's own is marked."""
    idea, landing = puzzle.idea, (landing_cell(puzzle.position, puzzle.solution[0]),)
    if idea is None:
        return Reason(puzzle.explanation, None, landing, puzzle.solution).to_dict()
    reason = Reason(puzzle.explanation, idea.kind, idea.cells or landing, idea.line)
    return reason.having(pairs=idea.pairs, held=idea.held).to_dict()
