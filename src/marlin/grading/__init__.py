"""Grade an agent's moves against perfect play.

>>> from marlin import Position
>>> report = grade(lambda position: position.legal_moves[0], [Position("121212"), Position("434343")])
>>> report.overall.best_move
Rate(hits=1, total=2)
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, overload

from marlin.agents import AgentSpec, open_agent
from marlin.agents.interface import Agent, clock_for
from marlin.datafiles.positions import read_runs
from marlin.errors import InputError
from marlin.grading.comparison import Comparison, Difference
from marlin.grading.files import positions_of
from marlin.grading.marks import Mean, Rate
from marlin.grading.model_report import Bin, Calibration, ModelReport, ModelTally, grade_model
from marlin.grading.models import PREFIX, Model, load_model
from marlin.grading.positions import Positions
from marlin.grading.report import Answer, Report, Tally
from marlin.grading.suite import generate_suite
from marlin.notation.stated import options_of
from marlin.position import Position
from marlin.solver import Solver
from marlin.system.public import publish

__all__ = [
    "Answer",
    "Bin",
    "Calibration",
    "Comparison",
    "Difference",
    "Mean",
    "Model",
    "ModelReport",
    "ModelTally",
    "Rate",
    "Report",
    "Tally",
    "compare",
    "generate_suite",
    "grade",
    "load_positions",
]

Given: TypeAlias = Iterable[Position | str] | Positions | str | os.PathLike[str] | None


class _Terms(NamedTuple):
    """The keywords of `grade` and `compare`."""

    solver: Solver | None = None
    time_limit: float | None = None
    progress: Callable[[int, int], None] | None = None
    move_time: float | None = None
    on_answer: Callable[[Answer], None] | None = None
    split: str | None = None
    zero_based: bool = False
    answer_pattern: str | None = None


@overload
def grade(agent: Model, positions: Given = None, **terms: Any) -> ModelReport: ...
@overload
def grade(agent: AgentSpec, positions: Given = None, **terms: Any) -> Report: ...
def grade(  # type: ignore[misc]  # the overloads do not repeat the keywords
    agent: AgentSpec | Model,
    positions: Given = None,
    *,
    solver: Solver | None = None,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    move_time: float | None = None,
    on_answer: Callable[[Answer], None] | None = None,
    split: str | None = None,
    zero_based: bool = False,
    answer_pattern: str | None = None,
) -> Report | ModelReport:
    """Ask an agent for one move in each position, or a `Model` for all, and compare with the exact scores.

    An agent returns a 0-based column, or text that names one from 1, unless `zero_based` or an
    `answer_pattern` says otherwise. It is one of:

    - a callable that takes a `Position`, or Kaggle's ``observation, configuration``;
    - ``file.py:name`` or ``module:name`` for such a callable;
    - the path of a Kaggle agent file or archive;
    - ``exec:COMMAND``, or a built-in agent such as ``level:N`` or ``random``.

    An agent that fails, plays an illegal move or takes longer than `move_time` seconds has that counted
    against it, and the run goes on. The clock defaults to Kaggle's, and for a callable to none.
    `positions` defaults to ``generate_suite()``, and each is played by its own rules. It may be the path of
    a file, which `load_positions` reads with `split`. A position not analysed within `time_limit` seconds
    is left out and counted in the report. `progress` is told how many are done, and of how many, and
    `on_answer` is given each answer of an agent as it comes.
    """
    terms = _Terms(solver, time_limit, progress, move_time, on_answer, split, zero_based, answer_pattern)
    return _reports([agent], positions, terms)[0]


def compare(a: AgentSpec | Model, b: AgentSpec | Model, positions: Given = None, **terms: Any) -> Comparison:
    """Grade two agents or models on the same positions, with `grade`'s keywords: which is better?"""
    return Comparison.of(*_reports([a, b], positions, _Terms(**terms)))


def load_positions(
    path: str | os.PathLike[str], split: str | None = None, *, relabel: bool = False, **reading: Any
) -> Positions:
    """The positions of any file that ``marlin label`` reads, to grade on any number of times.

    `split` is by default ``test`` if the file has such rows, and otherwise ``all``. The file's labels are
    used, unless `relabel`. The other keywords are those of `Position.parse`, and `field`.
    """
    runs = read_runs(Path(path), options_of(**reading), Solver(table_mb=1), warnings.warn)
    return positions_of(os.fspath(path), runs, split, relabel)


def _positions(given: Given, split: str | None) -> Positions:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and not given.isalnum()):
        return load_positions(given, split)
    if split is not None:
        raise InputError("A split is part of a file: give the file's path as the positions")
    return (
        given if isinstance(given, Positions) else Positions.of(generate_suite() if given is None else given)
    )


def _reports(specs: Sequence[AgentSpec | Model], given: Given, terms: _Terms) -> list[Report | ModelReport]:
    positions, solver = _positions(given, terms.split), terms.solver or Solver()
    positions.retry()
    progress = terms.progress or (lambda done, total: None)
    clock_for(terms.move_time)
    with ExitStack() as stack:
        # All are opened first, so that a wrong name is refused before any work.
        opened = [_open(spec, positions, solver, terms, stack) for spec in specs]
        if any(isinstance(one, Model) for one in opened):
            positions.solve(solver, terms.time_limit, progress)
        return [
            grade_model(one, positions, progress)
            if isinstance(one, Model)
            else _grade_agent(one, positions, solver, terms, progress)
            for one in opened
        ]


def _open(
    spec: AgentSpec | Model, positions: Positions, solver: Solver, terms: _Terms, stack: ExitStack
) -> Agent | Model:
    games = [geometry.rules for geometry, _ in positions.by_rules]
    if isinstance(spec, str) and spec.startswith(PREFIX) and spec.count(":") > 1:
        spec = load_model(spec)
    if not isinstance(spec, Model):
        agent = open_agent(
            spec,
            solver,
            terms.move_time,
            games,
            zero_based=terms.zero_based,
            answer_pattern=terms.answer_pattern,
        )
        return stack.enter_context(closing(agent))
    if len(games) > 1:
        raise InputError(f"A model takes boards of one kind, but these are {games[0]} and {games[1]}")
    return spec


def _grade_agent(
    agent: Agent, positions: Positions, solver: Solver, terms: _Terms, progress: Callable[[int, int], None]
) -> Report:
    play, clock, answers, rows = agent.new_game(seed=0), clock_for(terms.move_time), [], []
    for row in range(len(positions)):
        progress(row, len(positions))
        if analysis := positions.analysis(row, solver, terms.time_limit):
            reply = play(analysis.position, clock)
            answers.append(Answer(analysis, reply.column, reply.fault, reply.detail))
            rows.append(row)
            if terms.on_answer:
                terms.on_answer(answers[-1])
    progress(len(positions), len(positions))
    report = Report(tuple(answers), unproven=len(positions) - len(answers))
    report.kaggle_warnings, report.split = agent.kaggle_warnings(), positions.split
    report.games = tuple(positions.games[rows].tolist())
    return report


publish(__name__)
