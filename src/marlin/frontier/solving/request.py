"""One call of a long solve: from a position and a folder to the scores that were asked for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from marlin.errors import SearchStopped
from marlin.frontier.solving.checkpoint import Checkpoint
from marlin.frontier.solving.job import SearchTasks
from marlin.frontier.solving.run import LongSolve, Standing
from marlin.frontier.solving.scheduler import Budgets
from marlin.frontier.solving.tree import Node
from marlin.game.score import ANY_OUTCOME, ANY_SCORE, Bounds, sign
from marlin.position import Position, bitboards
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver.equipment import default_table_mb
from marlin.solver.narrowing import settled
from marlin.solver.settings import Settings


class Answer(NamedTuple):
    """The position's score, or each column's with None for a full one, and the cost of all runs."""

    scores: tuple[int | None, ...]
    nodes: int
    seconds: float


class Request(NamedTuple):
    """What to prove, and where."""

    position: Position
    folder: Path
    settings: Settings
    scheduler: str | None = None
    weak: bool = False
    every_column: bool = False
    time_limit: float | None = None
    budgets: Budgets = Budgets()

    def run(
        self,
        notify: Callable[[str], None] = lambda note: None,
        progress: Callable[[int | None, Standing], None] = lambda column, standing: None,
    ) -> Answer:
        """Resume the checkpoint, or start one. Raises `SearchStopped` at the time limit."""
        known = self._known()
        checkpoint = Checkpoint(self.folder, self.position, notify)
        with resumable(checkpoint.journal, "tasks"):
            goals = {c: checkpoint.root if c is None else checkpoint.children[c] for c in known}
            for column, goal in goals.items():
                checkpoint.tree.tighten(goal, known[column])
            if not all(settled(goal.bounds, self._window) for goal in goals.values()):
                self._search(checkpoint, goals, notify, progress)
            bounds = {c: goal.bounds if c is None else -goal.bounds for c, goal in goals.items()}
            if not all(settled(each, self._window) for each in bounds.values()):
                raise SearchStopped(*map(max, zip(*bounds.values(), strict=True)))
            checkpoint.compact(finished=checkpoint.root.bounds.exact)
        scores = {c: sign(sum(each)) if self.weak else each.lower for c, each in bounds.items()}
        columns = range(self.position.width) if self.every_column else [None]
        return Answer(tuple(map(scores.get, columns)), checkpoint.nodes, checkpoint.seconds)

    @property
    def _window(self) -> Bounds:
        return ANY_OUTCOME if self.weak else ANY_SCORE

    def _known(self) -> dict[int | None, Bounds]:
        """What the rules and the book say of the position, under None, or of that after each column."""
        solver = self.settings._replace(table_mb=None).solver()  # The table may be another machine's.
        if self.every_column:
            moves = solver.move_bounds(self.position, time_limit=0)
            return {c: -bounds for c in bitboards(self.position)[0].centre_first if (bounds := moves[c])}
        try:
            score = solver.solve(self.position, time_limit=0)
        except SearchStopped as stopped:
            return {None: Bounds(stopped.lower, stopped.upper)}
        return {None: Bounds(score, score)}

    def _search(
        self,
        checkpoint: Checkpoint,
        goals: dict[int | None, Node],
        notify: Callable[[str], None],
        progress: Callable[[int | None, Standing], None],
    ) -> None:
        geometry = checkpoint.geometry
        job = SearchTasks(geometry, self.settings.table_mb or default_table_mb(geometry.cells))
        with closing(Workers(self.settings.threads, self.scheduler, notify).crew(job)) as crew:
            solve = LongSolve(checkpoint, crew, self.budgets, self.time_limit)
            try:
                for column, goal in goals.items():
                    if not solve.settle(goal, self._window, partial(progress, column)):
                        break
            except KeyboardInterrupt:
                for result in solve.interrupt():
                    checkpoint.keep(result.report, result.findings)
                raise
