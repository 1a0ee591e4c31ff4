"""Grade an agent's moves against perfect play.

>>> from marlin import Position
>>> report = grade(lambda position: position.legal_moves[0], [Position("121212"), Position("434343")])
>>> report.overall.best_move
Rate(hits=1, total=2)
"""

import os
from collections.abc import Callable, Iterable
from typing import Any

from marlin.errors import InputError, SearchStopped
from marlin.grading.agents import answer, load_agent
from marlin.grading.report import Answer, Rate, Report, Tally
from marlin.grading.suite import generate_suite
from marlin.position import Position, require_unfinished
from marlin.solver import Solver

__all__ = ["Answer", "Rate", "Report", "Tally", "generate_suite", "grade"]


def grade(
    agent: Callable[..., Any] | str | os.PathLike[str],
    positions: Iterable[Position | str] | None = None,
    *,
    solver: Solver | None = None,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Ask an agent for one move in each position, and compare it with the exact scores.

    The agent returns a 0-based column. It is one of:

    - a callable that takes a `Position`;
    - a callable that takes Kaggle's ``observation, configuration``;
    - the path of a Kaggle agent file, or ``file.py:name`` or ``module:name`` for such a callable.

    An agent that raises or plays an illegal move has that counted against it, and the run goes on.
    `positions` defaults to ``generate_suite()``. A position not analysed within `time_limit` seconds
    is left out and counted in the report. `progress` is told how many are done, and of how many.
    """
    suite = generate_suite() if positions is None else _checked(positions)
    play = load_agent(agent)
    solver = solver or Solver()
    answers = []
    for done, position in enumerate(suite):
        if progress:
            progress(done, len(suite))
        try:
            analysis = solver.analyze(position, time_limit=time_limit)
        except SearchStopped:
            if time_limit is None:
                raise
            continue
        answers.append(answer(play, analysis))
    if progress:
        progress(len(suite), len(suite))
    return Report(tuple(answers), unproven=len(suite) - len(answers))


def _checked(positions: Iterable[Position | str]) -> list[Position]:
    if isinstance(positions, str | Position) or not isinstance(positions, Iterable):
        raise InputError("Positions must be a list, such as [Position('4433')]")
    suite = []
    for number, given in enumerate(positions, 1):
        try:
            position = Position.parse(given) if isinstance(given, str) else given
            require_unfinished(position)
        except InputError as error:
            raise InputError(f"Position {number}: {error}") from None
        suite.append(position)
    if not suite:
        raise InputError("There are no positions to grade")
    return suite
