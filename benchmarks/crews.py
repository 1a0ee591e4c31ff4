"""A crew of any size on one core: real searches on a table each, against a clock that counts nodes."""

from collections.abc import Collection

from marlin.frontier.solving.job import Order, Result
from marlin.game.geometry import Geometry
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

    def seats(self) -> list[Seat]:
        return list(self._searchers)

    @property
    def busy(self) -> Collection[Seat]:
        return self._due.keys()

    def start(self, seat: Seat, order: Order) -> None:
        searcher = self._searchers[seat]
        searcher.learn(order.news)
        result = self._results[seat] = Result(*searcher.attempt(order.task, order.least_work), seat.process)
        self._due[seat] = self.clock + self._latency + result.report.nodes
        self.tasks += 1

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
