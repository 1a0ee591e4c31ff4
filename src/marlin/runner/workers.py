"""Where a job's tasks run: on this machine's threads or processes, or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import NamedTuple

from marlin.runner.crews import Crew
from marlin.runner.orders import Job, Result, Steered, Stoppable, Task
from marlin.runner.threads import Threads
from marlin.system.cores import all_cores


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
        with closing(self.crew(Stoppable(job))) as crew:
            yield from crew.results(iter(tasks), ordered)

    def crew(self, job: Steered) -> Crew:
        """The workers, for a caller that chooses each task and its seat as the results come in."""
        if self.scheduler is not None:
            from marlin.runner.cluster import Cluster

            return Crew(Cluster(job, self.scheduler, self.notify or (lambda note: None)))
        if self.processes:
            from marlin.runner.processes import Processes

            return Crew(Processes(job, self.threads or all_cores()))
        return Crew(Threads(job, self.threads or all_cores()))
