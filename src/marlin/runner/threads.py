"""This machine's threads as a pool for the runner. The kernel releases the GIL, and they share its table."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from marlin.runner.crews import POLL_SECONDS
from marlin.runner.orders import Start, Steered, cancel


class Threads:
    """A pool in this process."""

    def __init__(self, job: Steered, count: int) -> None:
        job.prepare()
        self._job, self._count = job, count
        self._executor = ThreadPoolExecutor(count, "marlin-batch")
        self._unfinished: dict[Future[Any], str] = {}

    def processes(self) -> dict[str, int]:
        return {"here": self._count}

    def submit(self, order: Start, process: str) -> Future[Any]:
        future = self._executor.submit(order.carry_out, self._job)
        self._unfinished[future] = order.ticket
        future.add_done_callback(self._unfinished.pop)
        return future

    def cancel(self, ticket: str, process: str) -> None:
        cancel(ticket)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        running = self._unfinished.copy()
        for ticket in running.values():
            cancel(ticket)
        while wait(running, POLL_SECONDS).not_done:
            pass
