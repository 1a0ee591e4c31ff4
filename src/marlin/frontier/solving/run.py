"""The loop of a long solve: hand out tasks, take in their results, and cancel what has become moot."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic, thread_time
from typing import NamedTuple

from marlin.errors import MarlinError
from marlin.frontier.solving.checkpoint import Memory
from marlin.frontier.solving.estimate import Left
from marlin.frontier.solving.job import Order, Result
from marlin.frontier.solving.library import least_work
from marlin.frontier.solving.record import Run
from marlin.frontier.solving.scheduler import Budgets, Errands, Scheduler
from marlin.frontier.solving.tree import Node
from marlin.game.score import Bounds
from marlin.runner.crews import Crew, Seat

_POLL_SECONDS = 0.1
_REPORT_SECONDS = 0.5
_RATE_REPORTS = 600
_DRAIN_SECONDS = 2.0
_TASK_SECONDS = 30
"""However slow its machine, a task is cut short after so long. It is then split like any that overruns."""
_OVERDUE_SECONDS = 90
"""After so long its worker is taken to be stuck, and another gets the task."""


class Standing(NamedTuple):
    """How far the solve of one goal has come."""

    bounds: Bounds
    left: Left | None
    """The nodes to go. None until the estimate means something."""
    spent: int
    """The nodes that have gone into the goal."""
    rate: float
    """Nodes a second, of late."""
    fill: float
    """The share of the last worker's table that is in use."""
    nodes: int
    seconds: float
    """Like `nodes`, over all runs."""
    workers: int

    @property
    def seconds_left(self) -> list[int] | None:
        """The least, the likely and the most time to go."""
        return [round(nodes / self.rate) for nodes in self.left] if self.left and self.rate else None


class LongSolve:
    """One run of a long solve, on one crew."""

    def __init__(
        self,
        memory: Memory,
        crew: Crew,
        run: Run,
        budgets: Budgets | None = None,
        time_limit: float | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._clock = clock
        self._memory, self._crew, self._budgets = memory, crew, budgets or Budgets()
        self._run, self._began, self._cpu, self._fill = run, self._clock(), thread_time(), 0.0
        memory.runs.append(run)
        self._deadline = self._clock() + (inf if time_limit is None else time_limit)
        self._started: dict[Seat, float] = {}
        self._seats = 0
        self._tables: dict[str, str] = {}
        self._rates = deque([(self._clock(), memory.nodes)], _RATE_REPORTS)

    def settle(self, goal: Node, window: Bounds, progress: Callable[[Standing], None] | None = None) -> bool:
        """Close a node's bounds within a window. False if the time ran out first."""
        scheduler = Scheduler(self._memory.tree, goal, window, self._budgets)

        def report() -> None:
            standing = self._standing(goal, scheduler.left)
            self._memory.standing = {
                "nodes_per_second": round(standing.rate),
                "table_fill": round(standing.fill, 3),
                "seconds_left": standing.seconds_left,
            }
            if progress:
                progress(standing)

        if done := self.finish(scheduler, report):
            self._memory.standing = None
        return done

    def finish(self, scheduler: Scheduler | Errands, report: Callable[[], None] = lambda: None) -> bool:
        """Run a scheduler's tasks until it is done. False if the time ran out first."""
        began = self._clock()
        while not scheduler.done and self._clock() < self._deadline:
            self._hand_out(scheduler)
            if self._collect(scheduler, min(_POLL_SECONDS, self._deadline - self._clock())):
                for seat in scheduler.moot():
                    self._crew.cancel(seat)
            self._hurry(scheduler)
            if not scheduler.done and self._clock() >= self._rates[-1][0] + _REPORT_SECONDS:
                self._rates.append((self._clock(), self._memory.nodes))
                report()
        self._crew.cancel_all()
        patience = self._clock() + _DRAIN_SECONDS
        # A task that an earlier call gave up on is not waited for again.
        while max(self._started.values(), default=-inf) >= began and self._clock() < patience:
            self._collect(scheduler, _POLL_SECONDS)
        for seat in self._crew.busy:
            scheduler.release(seat)
        return scheduler.done

    def interrupt(self) -> list[Result]:
        """Stop every task, and give the results that come back at once. The memory only counts them."""
        results, patience = [], self._clock() + _POLL_SECONDS
        with suppress(MarlinError):
            self._crew.cancel_all()
            while self._crew.busy and (left := patience - self._clock()) > 0:
                results += [result for _, result in self._crew.finished(left) if result]
        for result in results:
            self._count(result)
        return results

    def _hand_out(self, scheduler: Scheduler | Errands) -> None:
        """Give a task to each free seat, while there are any."""
        seats, library = self._crew.seats(), self._memory.library
        processes = {seat.process for seat in seats}
        library.forget_all_but(processes)
        least = least_work(len(processes), self._budgets.most_for(len(seats)))
        for seat in seats:
            if seat not in self._started:
                if not (task := scheduler.assign(seat, len(seats))):
                    break
                self._crew.start(seat, Order(task, library.news(seat.process, least), least))
                self._started[seat] = self._clock()
        self._seats, self._run.threads = len(seats), max(self._run.threads or 0, len(seats))

    def _hurry(self, scheduler: Scheduler | Errands) -> None:
        for seat, started in self._started.items():  # the oldest first
            if self._clock() - started < _TASK_SECONDS:
                break
            self._crew.cancel(seat)
            if self._clock() - started >= _OVERDUE_SECONDS:
                scheduler.release(seat)

    def _collect(self, scheduler: Scheduler | Errands, seconds: float) -> bool:
        """Take in the results that arrive in time, and say whether they may have made a task moot."""
        finished, settles = self._crew.finished(max(seconds, 0)), False
        for seat, result in finished:
            del self._started[seat]
            scheduler.release(seat, result)
            if result:
                self._count(result)
                settles |= self._memory.take(result.report, result.findings, seat.process)
                if self._tables.setdefault(seat.process, result.table) != result.table:
                    self._tables[seat.process] = result.table
                    self._memory.library.forget(seat.process)
        return settles

    def _count(self, result: Result) -> None:
        run, cpu = self._run, thread_time()
        run.nodes, run.seconds = run.nodes + result.report.nodes, self._clock() - self._began
        run.cpu_seconds = (run.cpu_seconds or 0) + result.cpu_seconds + cpu - self._cpu
        self._cpu, self._fill = cpu, result.fill

    def _standing(self, goal: Node, left: Left | None) -> Standing:
        memory, (then, nodes_then) = self._memory, self._rates[0]
        self._run.seconds = self._clock() - self._began
        rate = (memory.nodes - nodes_then) / (self._clock() - then)
        return Standing(
            goal.bounds, left, goal.spent, rate, self._fill, memory.nodes, memory.seconds, self._seats
        )
