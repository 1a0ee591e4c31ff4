"""The one way to run, watch and cancel tasks, wherever the workers are."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

from marlin.errors import MarlinError
from marlin.runner.orders import Start

POLL_SECONDS = 0.1
"""No wait is longer, so that Ctrl-C is seen on every platform and new workers get tasks."""
_MOST_LOSSES = 4


class Seat(NamedTuple):
    """Room for one task at a time. The seats of one process share its memory."""

    process: str
    thread: int


ANYWHERE = ""
"""The process of a seat whose task may run in any."""


class Pool(Protocol):
    """Somewhere to run the tasks of one job. No method waits for another machine."""

    def processes(self) -> dict[str, int]:
        """The threads of each process that can work, as of now."""

    def submit(self, order: Start, process: str) -> Future[Any]: ...

    def cancel(self, ticket: str, process: str) -> None:
        """Make a task end soon."""

    def close(self) -> None:
        """Stop the tasks that have not finished, and abandon them."""


class Crew:
    """The tasks of one job that are under way."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._running: dict[Seat, tuple[str, Future[Any]]] = {}
        self._cancelled: set[Seat] = set()
        self._proven: set[str] = set()
        self._losses = 0

    def seats(self) -> Sequence[Seat]:
        """Every seat, busy or not. They come and go with the workers."""
        return [
            Seat(name, thread)
            for name, threads in self._pool.processes().items()
            for thread in range(threads)
        ]

    @property
    def busy(self) -> Collection[Seat]:
        """The seats whose results `finished` has yet to give."""
        return self._running.keys()

    def start(self, seat: Seat, task: Any) -> None:
        """Begin a task at a free seat."""
        ticket = os.urandom(16).hex()
        self._running[seat] = ticket, self._pool.submit(Start(ticket, task), seat.process)

    def cancel(self, seat: Seat) -> None:
        """Make a seat's task return soon, with what it has."""
        if seat not in self._cancelled:
            self._cancelled.add(seat)
            self._pool.cancel(self._running[seat][0], seat.process)

    def cancel_all(self) -> None:
        """Make every task return soon."""
        for seat in self.busy:
            self.cancel(seat)

    def finished(self, seconds: float) -> list[tuple[Seat, Any]]:
        """The results that are in, after at most so long a wait for one. None if the worker is lost."""
        self._wait(self.busy, seconds)
        alive, results, stillborn = self._pool.processes(), [], set()
        for seat, (_, future) in list(self._running.items()):
            if future.done():
                results.append((seat, self._vacate(seat).result()))
                self._proven.add(seat.process)
                self._losses = 0
            elif seat.process not in alive:
                self._vacate(seat).cancel()
                results.append((seat, None))
                stillborn |= {seat.process} - self._proven
        self._losses += bool(stillborn)
        if self._losses >= _MOST_LOSSES:
            raise MarlinError(
                f"{self._losses} workers in a row died on their first task, perhaps for lack of memory"
            )
        return results

    def results(self, tasks: Iterator[Any], ordered: bool) -> Iterator[Any]:
        """Run tasks wherever there is room, and yield the results as they come or in the tasks' order."""
        ahead = 8 if ordered else 2  # in order, one slow task holds back the results behind it
        numbers = count()
        while True:
            room = ahead * max(1, sum(self._pool.processes().values())) - len(self.busy)
            for task in islice(tasks, max(room, 0)):
                self.start(Seat(ANYWHERE, next(numbers)), task)
            if not (awaited := list(islice(self.busy, 1 if ordered else None))):
                return
            for seat in self._wait(awaited, POLL_SECONDS):
                yield self._vacate(seat).result()

    def close(self) -> None:
        """Stop the tasks that have not finished, and abandon them."""
        self._pool.close()

    def _wait(self, seats: Collection[Seat], seconds: float) -> list[Seat]:
        futures = {self._running[seat][1]: seat for seat in seats}
        return [futures[done] for done in wait(futures or [Future[Any]()], seconds, FIRST_COMPLETED).done]

    def _vacate(self, seat: Seat) -> Future[Any]:
        self._cancelled.discard(seat)
        return self._running.pop(seat)[1]
