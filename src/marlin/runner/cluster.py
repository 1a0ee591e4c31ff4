"""A Dask cluster as a pool for the runner. The only module that imports Dask."""

from __future__ import annotations

import asyncio
import logging
import pickle
import pkgutil
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from typing import Any

from marlin import __version__
from marlin.errors import InputError, MarlinError

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0
_DELIVERY_SECONDS = 0.1


class Cluster:
    """The workers of one scheduler. Dask gives a lost worker's tasks to the others."""

    def __init__(self, job: Callable[[Any], Any], address: str, notify: Callable[[str], None] | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MarlinError("A scheduler needs Dask: pip install '.[cluster]' in a clone") from None
        # Dask logs a traceback for each failure that is reported here in one line.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        connect: Any = Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, OverflowError, TypeError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {_first_line(error)}") from None
        self._job = job
        self._address = address
        self._notify = notify
        self._processes: dict[str, int] | None = None
        self._messages: list[Future[Any]] = []
        self._recount_at = 0.0

    def capacity(self) -> int:
        return sum(self.processes().values())

    def processes(self) -> dict[str, int]:
        if self._processes is None or time.monotonic() >= self._recount_at:
            processes = self._guarded(self._client.nthreads)
            if not processes and self._processes != {} and self._notify:
                self._notify(f"Waiting for a worker: start one with `dask worker {self._address}`")
            self._processes, self._recount_at = processes, time.monotonic() + _RECOUNT_SECONDS
        return self._processes

    def submit(self, task: Any, process: str | None = None) -> Future[Any]:
        future: Future[Any] = self._guarded(self._start, task, process)
        return future

    def tell(self, message: Any, process: str) -> None:
        self._messages = [future for future in self._messages if not future.done()]
        self._messages.append(self._guarded(self._soon, self._tell, _sealed(self._job, message), process))

    def result(self, future: Future[Any]) -> Any:
        return self._guarded(future.result)

    def close(self) -> None:
        wait(self._messages, _DELIVERY_SECONDS)
        self._client.close()

    def _start(self, task: Any, process: str | None) -> Future[Any]:
        # Not `Client.get_executor`: when a worker is lost around the moment that its result is fetched,
        # that executor mistakes the result for an error, or never answers.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            remote = self._client.submit(pickle.loads, _sealed(self._job, task), pure=False, workers=process)
        return self._soon(self._fetch, remote)

    def _soon(self, call: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(call(*arguments), self._client.loop.asyncio_loop)

    async def _tell(self, sealed: bytes, process: str) -> None:
        await self._client.run(pickle.loads, sealed, workers=[process], on_error="ignore")

    async def _fetch(self, remote: Any) -> Any:
        return await self._client.gather(remote, asynchronous=True)

    def _guarded(self, call: Callable[..., Any], *arguments: Any) -> Any:
        """Make a call that depends on other machines, where anything may fail."""
        try:
            return call(*arguments)
        except MarlinError:
            raise
        except Exception as error:
            raise MarlinError(f"The cluster at {self._address} failed ({self._cause(error)})") from error

    def _cause(self, error: Exception) -> str:
        from distributed import KilledWorker

        if isinstance(error, CancelledError):
            return "the scheduler is gone, or dropped a task"
        if isinstance(error, KilledWorker):
            return f"{error.allowed_failures + 1} workers died on one task, perhaps for lack of memory"
        if isinstance(error, ImportError | AttributeError):
            with suppress(Exception):
                versions = self._client.run(pkgutil.resolve_name, "marlin:__version__", on_error="return")
                for worker, version in versions.items():
                    if version != __version__:
                        has = f"has Marlin {version}" if isinstance(version, str) else "cannot import Marlin"
                        return f"the worker at {worker} {has}: install Marlin {__version__} on every worker"
        return f"{type(error).__name__}: {_first_line(error)}"


def _sealed(job: Callable[[Any], Any], task: Any) -> bytes:
    """A pickle that runs the task when it is loaded.

    Dask opens whatever it is sent, on the scheduler too, and a worker that cannot dies without a word.
    Bytes pass through unopened: the scheduler needs no Marlin, and a worker without it fails the task.
    """
    import cloudpickle  # type: ignore[import-untyped]

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return run_task, (__version__, job, task)

    sealed: bytes = cloudpickle.dumps(Call())
    return sealed


def run_task(version: str, job: Callable[[Any], Any], task: Any) -> Any:
    """Run one task on a worker, whose Marlin must be the client's."""
    if version != __version__:
        raise MarlinError(f"A worker has Marlin {__version__}, but this machine has {version}")
    return job(task)


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200]
