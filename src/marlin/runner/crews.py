"""Workers for a job whose next task depends on the last result, and on which worker is to run it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, NamedTuple, Protocol
from uuid import uuid4

from marlin.errors import MarlinError
from marlin.system.locks import ProcessLock

_MOST_LOSSES = 4


class Seat(NamedTuple):
    """Room for one task at a time. The seats of one process share its memory."""

    process: str
    thread: int


class Steered(Protocol):
    """A job that can be stopped task by task. It is pickled for a cluster."""

    def __call__(self, task: Any, begun: Callable[[Callable[[], None]], None], /) -> Any:
        """Run a task. Give `begun` a function that makes it return soon."""

    def prepare(self) -> None:
        """Do the slow set-up that this process's threads will share."""


class SeatedPool(Protocol):
    """A pool whose processes can be addressed one by one."""

    def processes(self) -> dict[str, int]:
        """The threads of each process, as of now."""

    def submit(self, task: Any, process: str) -> Future[Any]: ...

    def tell(self, message: Any, process: str) -> None:
        """Have the job called in a process at once, beside its tasks. No answer is awaited."""

    def result(self, future: Future[Any]) -> Any: ...

    def close(self) -> None: ...


class Crew:
    """Runs each task at the seat that is named for it."""

    def __init__(self, pool: SeatedPool) -> None:
        self._pool = pool
        self._running: dict[Seat, tuple[str, Future[Any]]] = {}
        self._cancelled: set[Seat] = set()
        self._proven: set[str] = set()
        self._losses = 0

    def seats(self) -> Sequence[Seat]:
        """Every seat, busy or not. They come and go with the workers."""
        return [
            Seat(name, thread) for name, count in self._pool.processes().items() for thread in range(count)
        ]

    @property
    def busy(self) -> Collection[Seat]:
        """The seats whose results `finished` has yet to give."""
        return self._running.keys()

    def start(self, seat: Seat, task: Any) -> None:
        """Begin a task at a free seat."""
        ticket = uuid4().hex
        self._running[seat] = ticket, self._pool.submit(_Start(ticket, task), seat.process)

    def cancel(self, seat: Seat) -> None:
        """Make a seat's task return soon, with what it has."""
        if seat not in self._cancelled:
            self._cancelled.add(seat)
            self._pool.tell(_Cancel(self._running[seat][0]), seat.process)

    def cancel_all(self) -> None:
        """Make every task return soon."""
        for seat in self.busy:
            self.cancel(seat)

    def finished(self, seconds: float) -> list[tuple[Seat, Any]]:
        """The results that are in, after at most so long a wait for one. None if the worker died."""
        futures = [future for _, future in self._running.values()]
        wait(futures or [Future[Any]()], seconds, FIRST_COMPLETED)
        alive, results, stillborn = self._pool.processes(), [], set()
        for seat, (_, future) in list(self._running.items()):
            if future.done():
                results.append((seat, self._pool.result(future)))
                self._proven.add(seat.process)
                self._losses = 0
            elif seat.process not in alive:
                future.cancel()
                results.append((seat, None))
                stillborn |= {seat.process} - self._proven
            else:
                continue
            del self._running[seat]
            self._cancelled.discard(seat)
        self._losses += bool(stillborn)
        if self._losses >= _MOST_LOSSES:
            raise MarlinError(
                f"{self._losses} workers in a row died on their first task, perhaps for lack of memory"
            )
        return results

    def close(self) -> None:
        """Stop the tasks that have not finished, and abandon them."""
        with suppress(MarlinError):
            self.cancel_all()
        self._pool.close()


class _Start(NamedTuple):
    ticket: str
    task: Any


class _Cancel(NamedTuple):
    ticket: str


class Ticketed(NamedTuple):
    """A steered job as a plain one, which takes a crew's orders."""

    job: Steered

    def __call__(self, order: _Start | _Cancel, /) -> Any:
        if isinstance(order, _Cancel):
            return _meet(order.ticket, None)
        try:
            return self.job(order.task, lambda stop: _meet(order.ticket, stop))
        finally:
            with _lock():
                _tickets.pop(order.ticket, None)

    def prepare(self) -> None:
        self.job.prepare()

    def stop(self) -> None:
        """The crew has cancelled each task by then."""


_tickets: dict[str, Callable[[], None] | None] = {}
"""How to stop each task in this process. None for one whose cancellation arrived first."""
_lock = ProcessLock()


def _meet(ticket: str, stop: Callable[[], None] | None) -> None:
    """Stop a task once it has begun and been cancelled, in either order."""
    with _lock():
        if ticket not in _tickets:
            _tickets[ticket] = stop
        elif stop := stop or _tickets[ticket]:
            stop()
