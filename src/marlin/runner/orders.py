"""What happens in a worker: it starts the tasks that it is given, and stops those that are cancelled."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, NamedTuple, Protocol, TypeVar

from marlin.system.locks import ProcessLock

_INSIST_SECONDS = 0.01

Task = TypeVar("Task", contravariant=True)
Result = TypeVar("Result", covariant=True)
Stop = Callable[[], None]


class Job(Protocol[Task, Result]):
    """A pure function from a task to its result. It is pickled for a cluster, and may run a task twice."""

    def __call__(self, task: Task, /) -> Result: ...

    def prepare(self) -> None:
        """Do the slow set-up that this process's threads will share."""

    def stop(self) -> None:
        """Make the calls now running in this process end soon: with an exception, or a whole result."""


class Steered(Protocol):
    """A job that can be stopped task by task, and then returns what it has."""

    def __call__(self, task: Any, begun: Callable[[Stop], None], /) -> Any:
        """Run a task. Give `begun` a function that makes it return soon."""

    def prepare(self) -> None:
        """Do the slow set-up that this process's threads will share."""


class Start(NamedTuple):
    """The order to run a task."""

    ticket: str
    task: Any

    def carry_out(self, job: Steered) -> Any:
        try:
            return job(self.task, lambda stop: _meet(self.ticket, stop))
        finally:
            with _lock():
                _tickets.pop(self.ticket, None)


def cancel(ticket: str) -> None:
    """Stop a task in this process, now or as soon as it begins."""
    _meet(ticket, None)


_tickets: dict[str, Stop | None] = {}
"""How to stop each task in this process. None for one whose cancellation arrived first."""
_lock = ProcessLock()


def _meet(ticket: str, stop: Stop | None) -> None:
    with _lock():
        if ticket not in _tickets:
            _tickets[ticket] = stop
        elif stop := stop or _tickets[ticket]:
            stop()


class Stoppable(NamedTuple):
    """A plain job as a steered one, whose cancelled tasks raise.

    Its `stop` also ends the tasks of other users who share the worker's solver. Those start again.
    """

    job: Job[Any, Any]

    def __call__(self, task: Any, begun: Callable[[Stop], None], /) -> Any:
        cancelled, ended = threading.Event(), threading.Event()

        def stop() -> None:
            cancelled.set()
            threading.Thread(target=self._insist, args=(ended,), daemon=True).start()

        try:
            begun(stop)
            while not cancelled.is_set():
                stops = _stops_so_far()
                try:
                    return self.job(task)
                except Exception:
                    if _stops_so_far() == stops:
                        raise
            raise CancelledError
        finally:
            ended.set()

    def prepare(self) -> None:
        self.job.prepare()

    def _insist(self, ended: threading.Event) -> None:
        """A task that has begun may reach its search only after a stop, so stop until it has ended."""
        global _stops
        while not ended.is_set():
            with _stopping():
                _stops += 1
                self.job.stop()
            ended.wait(_INSIST_SECONDS)


_stops = 0
_stopping = ProcessLock()


def _stops_so_far() -> int:
    with _stopping():
        return _stops
