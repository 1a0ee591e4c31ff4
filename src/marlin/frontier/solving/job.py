"""What a worker does in a long solve: hear the news, and run one task on the table that it keeps."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from time import thread_time
from typing import NamedTuple
from uuid import uuid4

from marlin.frontier.solving.estimate import Survey
from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE
from marlin.solver.tasks import Batch, Findings, Outline, Report, Searcher, Task, findings_of
from marlin.system.locks import ProcessLock


class Order(NamedTuple):
    """A task, with the findings that its worker has yet to hear of."""

    task: Task | Outline | Batch | Survey
    news: Findings
    least_work: int
    """The nodes that make a finding worth sending back."""


class Result(NamedTuple):
    """A task's report and its findings."""

    report: Report
    findings: Findings
    table: str
    """Names the worker's table, so that a new and empty one can be told from the last."""
    cpu_seconds: float = 0.0
    fill: float = 0.0
    """The share of that table that is in use."""
    whole: float | None = None
    """The nodes that the whole solve should take, if the task was a survey."""


class SearchTasks(NamedTuple):
    """The job."""

    geometry: Geometry
    table_mb: float

    def __call__(self, order: Order, begun: Callable[[Callable[[], None]], None]) -> Result:
        searcher, table = self._shared()
        started = thread_time()
        searcher.learn(order.news)
        if isinstance(order.task, Survey):
            nodes, whole = order.task.run(self.geometry, begun)
            report, findings = Report(order.task.board, ANY_SCORE, nodes), findings_of([])
        else:
            whole, (report, findings) = None, searcher.attempt(order.task, order.least_work, begun)
        return Result(report, findings, table, thread_time() - started, searcher.fill(), whole)

    def prepare(self) -> None:
        self._shared()

    def _shared(self) -> tuple[Searcher, str]:
        with _lock():
            return process_searcher(*self)


@lru_cache(maxsize=1)
def process_searcher(geometry: Geometry, table_mb: float) -> tuple[Searcher, str]:
    """The searcher that all threads of this process share, and its table's name."""
    return Searcher(geometry, table_mb), uuid4().hex


_lock = ProcessLock()
