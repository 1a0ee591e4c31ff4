"""A crew of any size on one core: real searches on a table each, against a clock that counts nodes."""

import time
from collections.abc import Collection

import click

from benchmarks.timing import duration, print_row
from marlin import Position, Solver
from marlin.frontier.solving.checkpoint import Memory
from marlin.frontier.solving.job import Order, Result
from marlin.frontier.solving.record import Run
from marlin.frontier.solving.run import LongSolve
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.geometry import Geometry, parse_rules
from marlin.game.score import ANY_SCORE
from marlin.runner.crews import Seat
from marlin.solver.tasks import Searcher


class SimulatedCrew:
    """Stands in for `Crew`. A task runs when it is started, and its result is held back until it is due.

    Each task takes `latency` nodes longer than its search. A cancelled one returns nothing, and the table
    of its worker keeps a little more than it should.
    """

    def __init__(self, geometry: Geometry, workers: int, table_mb: float, latency: int) -> None:
        self._searchers = {Seat(str(number), 0): Searcher(geometry, table_mb) for number in range(workers)}
        self._latency = latency
        self._due: dict[Seat, int] = {}
        self._results: dict[Seat, Result | None] = {}
        self.clock = self.tasks = self.cancelled = self.working = 0
        self.searching = 0.0

    def seats(self) -> list[Seat]:
        return list(self._searchers)

    @property
    def busy(self) -> Collection[Seat]:
        return self._due.keys()

    def start(self, seat: Seat, order: Order) -> None:
        searcher, started = self._searchers[seat], time.process_time()
        searcher.learn(order.news)
        result = self._results[seat] = Result(*searcher.attempt(order.task, order.least_work), seat.process)
        self._due[seat] = self.clock + self._latency + result.report.nodes
        self.tasks += 1
        self.searching += time.process_time() - started

    def cancel(self, seat: Seat) -> None:
        if self._due[seat] > self.clock + self._latency:
            self._due[seat], self._results[seat] = self.clock + self._latency, None
            self.cancelled += 1

    def cancel_all(self) -> None:
        for seat in self.busy:
            self.cancel(seat)

    def finished(self, seconds: float) -> list[tuple[Seat, Result | None]]:
        seat = min(self._due, key=self._due.__getitem__)
        self.working += len(self._due) * (self._due[seat] - self.clock)
        self.clock = self._due.pop(seat)
        return [(seat, self._results.pop(seat))]


@click.command()
@click.argument("rules")
@click.argument("sizes", nargs=-1, type=int, required=True, metavar="WORKERS...")
@click.option("--budget", default=4096, help="The nodes of a small crew's task.")
@click.option("--latency", default=20, help="The nodes that it takes to hand out a task.")
def crews(rules: str, sizes: tuple[int, ...], budget: int, latency: int) -> None:
    """Solve an empty board with simulated workers, under the scheduler that a cluster would run.

    Tasks and the wait for each are scaled down about 4,000 times, as the boards are small.
    """
    geometry = parse_rules(rules)
    empty, plain = Position("", *geometry.rules), Solver(threads=1, book=False)
    score = plain.solve(empty)
    print_row(["Workers", "Speed-up", "Busy", "Work", "Tasks", "Cancelled", "Scheduling a task"], header=True)
    for workers in sizes:
        crew = SimulatedCrew(geometry, workers, max(64 // workers, 2), latency)
        memory, started = Memory(empty), time.process_time()
        LongSolve(
            memory, crew, Run(None, "simulated"), Budgets(max(budget // 16, 1), budget), clock=int
        ).settle(memory.root, ANY_SCORE)
        scheduling = time.process_time() - started - crew.searching
        if memory.root.bounds != (score, score):
            raise click.ClickException(f"{workers} workers give {memory.root.bounds}, not {score}")
        speed, busy = plain.nodes / crew.clock, crew.working / crew.clock / workers
        shares = [f"{speed:.1f}x", f"{busy:.0%}", f"{crew.working / plain.nodes:.1f}x"]
        counts = [f"{crew.tasks:,}", f"{crew.cancelled:,}"]
        print_row([f"{workers:,}", *shares, *counts, duration(scheduling / crew.tasks)])
