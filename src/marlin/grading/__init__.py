"""Grade an agent's moves against perfect play.

>>> from marlin import Position
>>> report = grade(lambda position: position.legal_moves[0], [Position("121212"), Position("434343")])
>>> report.overall.best_move
Rate(hits=1, total=2)
"""

from collections.abc import Callable, Iterable
from contextlib import closing

from marlin.agents import AgentSpec, open_agent
from marlin.agents.interface import clock_for
from marlin.errors import InputError, SearchStopped
from marlin.grading.report import Answer, Rate, Report, Tally
from marlin.grading.suite import generate_suite
from marlin.position import Position, require_unfinished
from marlin.solver import Solver

__all__ = ["Answer", "Rate", "Report", "Tally", "generate_suite", "grade"]


def grade(
    agent: AgentSpec,
    positions: Iterable[Position | str] | None = None,
    *,
    solver: Solver | None = None,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    move_time: float | None = None,
    on_answer: Callable[[Answer], None] | None = None,
) -> Report:
    """Ask an agent for one move in each position, and compare it with the exact scores.

    The agent returns a 0-based column, or text that names one from 1. It is one of:

    - a callable that takes a `Position`, or Kaggle's ``observation, configuration``;
    - ``file.py:name`` or ``module:name`` for such a callable;
    - the path of a Kaggle agent file or archive;
    - ``exec:COMMAND``, ``level:N`` or ``random``.

    An agent that fails, plays an illegal move or takes longer than `move_time` seconds has that counted
    against it, and the run goes on. The clock defaults to Kaggle's, and for a callable to none.
    `positions` defaults to ``generate_suite()``, and each is played by its own rules. A position not
    analysed within `time_limit` seconds is left out and counted in the report. `progress` is told how
    many are done, and of how many, and `on_answer` is given each answer as it comes.
    """
    suite = generate_suite() if positions is None else _checked(positions)
    clock = clock_for(move_time)
    solver = solver or Solver()
    answers = []
    with closing(open_agent(agent, solver, move_time, [position.rules for position in suite])) as graded:
        play = graded.new_game(seed=0)
        for done, position in enumerate(suite):
            if progress:
                progress(done, len(suite))
            try:
                analysis = solver.analyze(position, time_limit=time_limit)
            except SearchStopped:
                if time_limit is None:
                    raise
                continue
            reply = play(position, clock)
            answers.append(Answer(analysis, reply.column, reply.fault, reply.detail))
            if on_answer:
                on_answer(answers[-1])
    if progress:
        progress(len(suite), len(suite))
    report = Report(tuple(answers), unproven=len(suite) - len(answers))
    report.kaggle_warnings = graded.kaggle_warnings()
    return report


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
