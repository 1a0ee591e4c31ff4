"""Run a job's tasks on this machine's threads or processes, or on a Dask cluster, a few at a time."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from marlin.solver import all_cores

if TYPE_CHECKING:
    from marlin.runner.crews import Crew, Steered

_POLL_SECONDS = 0.1

Task = TypeVar("Task", contravariant=True)
Result = TypeVar("Result", covariant=True)


class Job(Protocol[Task, Result]):
    """A pure function from a task to its result. It is pickled for a cluster, and may run a task twice."""

    def __call__(self, task: Task, /) -> Result: ...

    def prepare(self) -> None:
        """Do the slow set-up that this process's threads will share."""

    def stop(self) -> None:
        """Make the calls now running in this process end soon."""


class Pool(Protocol):
    """Somewhere to run the tasks of one job."""

    def capacity(self) -> int:
        """How many tasks can run at once, as of now."""

    def submit(self, task: Any) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any: ...

    def close(self) -> None:
        """Abandon the tasks that have not finished."""


class Workers(NamedTuple):
    """Where a job runs: on `threads` local threads (default: all cores), or on a Dask scheduler's workers."""

    threads: int | None = None
    scheduler: str | None = None
    notify: Callable[[str], None] | None = None
    """Told what the user should know about a wait."""
    processes: bool = False
    """Whether to use local processes in place of the threads."""

    def run(
        self, job: Job[Task, Result], tasks: Iterable[Task], *, ordered: bool = False
    ) -> Generator[Result, None, None]:
        """Yield each task's result as it finishes or, if `ordered`, in the order of the tasks.

        Tasks are drawn only a little ahead of the results, so memory stays flat. Close the generator
        to stop the work.
        """
        with closing(self._pool(job)) as pool:
            yield from _results(pool, iter(tasks), ordered)

    def crew(self, job: Steered) -> Crew:
        """The same threads or cluster, for a caller that chooses each task as the results come in."""
        from marlin.runner.crews import Crew, Ticketed

        plain: Any = Ticketed(job)
        if self.scheduler is None:
            return Crew(_Threads(plain, self.threads or all_cores()))
        from marlin.runner.cluster import Cluster

        return Crew(Cluster(plain, self.scheduler, self.notify))

    def _pool(self, job: Job[Task, Result]) -> Pool:
        if self.scheduler is None and self.processes:
            from marlin.runner.processes import Processes

            return Processes(job, self.threads or all_cores())
        if self.scheduler is None:
            return _Threads(job, self.threads or all_cores())
        from marlin.runner.cluster import Cluster

        return Cluster(job, self.scheduler, self.notify)


def _results(pool: Pool, tasks: Iterator[Any], ordered: bool) -> Iterator[Any]:
    ahead = 8 if ordered else 2  # in order, one slow task holds back the results behind it
    pending: list[Future[Any]] = []
    while True:
        room = ahead * max(1, pool.capacity()) - len(pending)
        pending += [pool.submit(task) for _, task in zip(range(room), tasks, strict=False)]
        if not pending:
            return
        # With a timeout, so that Ctrl-C is seen on every platform and new workers get tasks.
        finished, _ = wait(pending[:1] if ordered else pending, _POLL_SECONDS, FIRST_COMPLETED)
        for future in finished:
            pending.remove(future)
            yield pool.result(future)


class _Threads:
    """This machine's threads. The kernel releases the GIL, and they share its table."""

    def __init__(self, job: Job[Any, Any], threads: int) -> None:
        job.prepare()
        self._job = job
        self._threads = threads
        self._executor = ThreadPoolExecutor(threads, "marlin-batch")
        self._unfinished: set[Future[Any]] = set()

    def capacity(self) -> int:
        return self._threads

    def processes(self) -> dict[str, int]:
        return {"": self._threads}

    def tell(self, message: Any, process: str) -> None:
        self._job(message)

    def submit(self, task: Any, process: str = "") -> Future[Any]:
        future = self._executor.submit(self._job, task)
        self._unfinished.add(future)
        return future

    def result(self, future: Future[Any]) -> Any:
        self._unfinished.discard(future)
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        # A task that has begun may reach its search only after a stop, so stop until none is left.
        while running := [future for future in self._unfinished if not future.done()]:
            self._job.stop()
            wait(running, 0.01)
