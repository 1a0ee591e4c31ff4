"""The questions that a checkpoint answers: a score, every column's, a best line, and many scores at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from marlin.errors import SearchStopped
from marlin.frontier.solving.checkpoint import Checkpoint
from marlin.frontier.solving.job import SearchTasks
from marlin.frontier.solving.record import Run
from marlin.frontier.solving.run import LongSolve, Standing
from marlin.frontier.solving.scheduler import Budgets, Errands
from marlin.frontier.solving.tree import Node
from marlin.game.score import ANY_SCORE, Bounds
from marlin.position import Position, bitboards
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver import score_within
from marlin.solver.equipment import default_table_mb
from marlin.solver.known import child_of
from marlin.solver.narrowing import best_of, require_settled, settled
from marlin.solver.settings import Settings
from marlin.solver.tasks import Batch, Board, Outline

_BATCH = 200

OnStanding = Callable[[Position, int | None, Standing], None]
"""Told how the search of a position stands, or that of one of its columns."""


class Request(NamedTuple):
    """Where to search, and for how long."""

    folder: Path
    settings: Settings
    scheduler: str | None = None
    time_limit: float | None = None
    budgets: Budgets = Budgets()

    @contextmanager
    def open(
        self,
        position: Position,
        notify: Callable[[str], None] = lambda note: None,
        progress: OnStanding = lambda position, column, standing: None,
    ) -> Iterator[Solving]:
        """Resume the checkpoint, or start one, for questions about this position and what follows."""
        checkpoint = Checkpoint(self.folder, position, notify)
        with resumable(checkpoint.journal, "tasks"):
            with ExitStack() as stack:
                yield Solving(self, checkpoint, stack, notify, progress)
            checkpoint.compact()


class Solving:
    """An open checkpoint. Workers start at the first question that it cannot answer."""

    def __init__(
        self,
        request: Request,
        checkpoint: Checkpoint,
        stack: ExitStack,
        notify: Callable[[str], None],
        progress: OnStanding,
    ) -> None:
        self.request, self.checkpoint, self.notify = request, checkpoint, notify
        self._stack, self._progress = stack, progress
        self._known = request.settings._replace(table_mb=None).solver()  # The table may be another machine's.

    def bounds(self, position: Position, window: Bounds = ANY_SCORE) -> Bounds:
        """Bounds on the score that are exact or past an end of `window`, time allowing."""
        goal = self._goal(bitboards(position)[1:], self._at_a_glance(position))
        self._settle(goal, window, position, None)
        return goal.bounds

    def move_bounds(self, position: Position, window: Bounds = ANY_SCORE) -> tuple[Bounds | None, ...]:
        """The same for each column, with None for a full one. The window is even about 0."""
        goals = self._moves(position)
        for column, goal in goals.items():
            if self._settle(goal, window, position, column):
                self.notify(f"Column {column + 1}: {_in_words(-goal.bounds)}")
        columns = tuple(-goals[c].bounds if c in goals else None for c in range(position.width))
        self._goal(bitboards(position)[1:], best_of(columns))
        return columns

    def best_line(self, position: Position) -> tuple[int, ...]:
        """The columns of a perfect game, by the moves that are cheapest to prove best."""
        score, line = require_settled(self.bounds(position), ANY_SCORE).lower, []
        while not position.is_over:
            line.append(self._move_that_scores(position, score))
            position, score = position.play(line[-1]), -score
        return tuple(line)

    def scores(self, positions: list[Position], ceiling: int) -> list[int]:
        """The score of each unfinished position, or `ceiling` if that is less."""
        window, boards = Bounds(ANY_SCORE.lower, ceiling), [bitboards(each)[1:] for each in positions]
        known = dict(zip(boards, map(self._at_a_glance, positions), strict=True))
        left = tuple(board for board, bounds in known.items() if not settled(bounds, window))
        budget = self.request.budgets.least
        errands = Errands(Batch(left[n : n + _BATCH], window, budget) for n in range(0, len(left), _BATCH))
        self._finish(errands)
        for batch, result in errands.results:
            assert isinstance(batch, Batch)
            for board, found in zip(batch.boards, result.findings[["lower", "upper"]].tolist(), strict=False):
                known[board] = Bounds(*found)
        for board, position in zip(boards, positions, strict=True):
            if not settled(known[board], window):
                self._goal(board, known[board])
                known[board] = require_settled(self.bounds(position, window), window)
        return [min(known[board].lower, ceiling) for board in boards]

    def _move_that_scores(self, position: Position, score: int) -> int:
        """A move that has the position's proven score."""
        geometry, mine, occupied = bitboards(position)
        self._goal((mine, occupied), Bounds(score, score))
        goals, window = self._moves(position), Bounds(-score, -score + 1)
        hopes = [column for column, goal in goals.items() if goal.bounds.lower <= -score]
        if len(hopes) > 1 and all(goals[column].bounds.upper > -score for column in hopes):
            self._finish(errands := Errands([Outline((mine, occupied), score - 1)]))
            likeliest = [move.board for move in errands.results[0][1].report.splits[0].moves]
            hopes.sort(key=lambda column: likeliest.index(child_of(geometry, (mine, occupied), column)))
        *tried, last = sorted(hopes, key=lambda column: goals[column].bounds.upper > -score)
        for column in tried:
            self._settle(goals[column], window, position, column)
            if require_settled(goals[column].bounds, window).upper <= -score:
                return column
        return last  # Some move has the score, and no other is left.

    def _moves(self, position: Position) -> dict[int, Node]:
        """The node after each move, centre first. No move scores more than its position."""
        geometry, mine, occupied = bitboards(position)
        known, most = self._known.move_bounds(position, time_limit=0), self.checkpoint.goal((mine, occupied))
        return {
            column: self._goal(
                child_of(geometry, (mine, occupied), column),
                -Bounds(bounds.lower, min(bounds.upper, most.bounds.upper)),
            )
            for column in geometry.centre_first
            if (bounds := known[column])
        }

    def _at_a_glance(self, position: Position) -> Bounds:
        """What the rules and the book say."""
        return score_within(self._known, position, ANY_SCORE, 0, None, None)

    def _goal(self, board: Board, known: Bounds) -> Node:
        goal = self.checkpoint.goal(board)
        self.checkpoint.tree.tighten(goal, known)
        return goal

    def _settle(self, goal: Node, window: Bounds, position: Position, column: int | None) -> bool:
        """Search, time allowing. Says whether it was this search that settled the goal."""
        progress = partial(self._progress, position, column)
        return not settled(goal.bounds, window) and self._solve.settle(goal, window, progress)

    def _finish(self, errands: Errands) -> None:
        if not errands.done and not self._solve.finish(errands):
            raise SearchStopped(*self.checkpoint.root.bounds)

    @cached_property
    def _solve(self) -> LongSolve:
        (_, settings, scheduler, time_limit, budgets), geometry = self.request, self.checkpoint.geometry
        job = SearchTasks(geometry, settings.table_mb or default_table_mb(geometry.cells))
        workers = Workers(settings.threads, scheduler, self.notify)
        crew = self._stack.enter_context(closing(workers.crew(job)))
        solve = LongSolve(self.checkpoint, crew, Run.begin(*job), budgets, time_limit)
        self._stack.enter_context(_keeping_at_ctrl_c(solve, self.checkpoint))
        return solve


@contextmanager
def _keeping_at_ctrl_c(solve: LongSolve, checkpoint: Checkpoint) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        for result in solve.interrupt():
            checkpoint.keep(result.report, result.findings)
        raise


def _in_words(bounds: Bounds) -> str:
    if bounds.exact:
        return f"score {bounds.lower}"
    return "a win" if bounds.lower > 0 else "a loss"
