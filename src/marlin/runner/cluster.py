"""A Dask cluster as a pool for the runner. The only module that imports Dask.

All talk with the scheduler happens on the client's event loop, so a silent one cannot hold up the caller.
"""

from __future__ import annotations

import asyncio
import io
import logging
import os
import pickle
import pkgutil
import threading
import warnings
from collections.abc import Callable, Coroutine
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from marlin import __version__
from marlin.errors import InputError, MarlinError
from marlin.runner.crews import POLL_SECONDS
from marlin.runner.orders import Start, Steered, cancel
from marlin.solver.settings import Settings

CONNECT_SECONDS = 10
_LOOK_SECONDS = 1.0
# Looks are counted, not seconds: the time for which this process is suspended is nobody's fault.
_SILENT_LOOKS = 60
_PAUSED_LOOKS = 5
_MEMORY_ADVICE = "lower --table-mb, or start the workers with --memory-limit 0"


def edition_of(package: Path) -> str:
    """The version and a digest of the source, as two installations may differ under one number."""
    files = sorted((path.relative_to(package).as_posix(), path) for path in package.rglob("*.py"))
    source = "\0".join(f"{name}\0{path.read_text(encoding='utf-8')}" for name, path in files)
    return f"{__version__}+{sha256(source.encode()).hexdigest()[:8]}"


EDITION = edition_of(Path(__file__).parents[1])


class Cluster:
    """The workers of one scheduler. Dask gives a lost worker's tasks to the others."""

    def __init__(self, job: Steered, address: str, notify: Callable[[str], None]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MarlinError("A scheduler needs Dask: pip install '.[cluster]' in a clone") from None
        # Dask logs a traceback for each failure that is mended here, or reported in one line.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        self._job, self._address, self._notify = _pickled(job), address, notify
        connect: Any = Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, OverflowError, TypeError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {_first_line(error)}") from None
        self._loop: asyncio.AbstractEventLoop = self._client.loop.asyncio_loop
        self._loop.set_exception_handler(lambda loop, context: None)
        self._processes: dict[str, int] = {}
        self._notes: list[str] = []
        self._fetching: dict[str, asyncio.Future[Any]] = {}
        self._looked = Future[None]()
        self._watching = self._soon(self._watch())
        wait([self._looked, self._watching], _LOOK_SECONDS, FIRST_COMPLETED)

    def processes(self) -> dict[str, int]:
        while self._notes:
            self._notify(self._notes.pop(0))
        if self._watching.done():
            self._watching.result()
        return self._processes

    def submit(self, order: Start, process: str) -> Future[Any]:
        return self._soon(self._run(_sealed(run_task, EDITION, self._job, _pickled(order)), process))

    def cancel(self, ticket: str, process: str) -> None:
        self._soon(self._tell(_sealed(cancel, ticket), process))

    def close(self) -> None:
        """Leave. The scheduler then drops this client's tasks, and their workers see that."""
        self._watching.cancel()

        def leave() -> None:
            with suppress(Exception):
                self._client.close()

        (leaving := threading.Thread(target=leave, daemon=True)).start()
        leaving.join(POLL_SECONDS)

    def _soon(self, call: Coroutine[Any, Any, Any]) -> Future[Any]:
        """Start a call that depends on other machines, where anything may fail."""

        async def guarded() -> Any:
            try:
                return await call
            except MarlinError:
                raise
            except Exception as error:
                raise self._failure(await self._cause(error)) from error

        return asyncio.run_coroutine_threadsafe(guarded(), self._loop)

    async def _run(self, sealed: bytes, process: str) -> Any:
        # Not `Client.get_executor`: when a worker is lost around the moment that its result is fetched,
        # that executor mistakes the result for an error, or never answers.
        while True:
            remote = self._client.submit(pickle.loads, sealed, pure=False, workers=process or None)
            fetching = asyncio.ensure_future(self._client.gather(remote, asynchronous=True))
            self._fetching[remote.key] = fetching
            try:
                return await fetching
            except asyncio.CancelledError:
                if remote.key in self._fetching:  # or else `_move_from` has taken it, to be run elsewhere
                    raise
            finally:
                self._fetching.pop(remote.key, None)
                remote.release()

    async def _tell(self, sealed: bytes, process: str) -> None:
        workers = [process] if process else None
        await self._client.run(pickle.loads, sealed, workers=workers, on_error="ignore")

    async def _watch(self) -> None:
        """Keep track of who can work. Ends with an error once nobody will."""
        told, stalled = set[str](), 0
        while True:
            workers = (await self._answer(self._client.scheduler.identity()))["workers"]
            paused = {name: _paused(name, it) for name, it in workers.items() if it["status"] == "paused"}
            self._processes = {name: it["nthreads"] for name, it in workers.items() if name not in paused}
            stalled = stalled + 1 if paused and not self._processes else 0
            if stalled > _PAUSED_LOOKS:
                raise self._failure(f"{min(paused.values())}, and no other is left: {_MEMORY_ADVICE}")
            notes = {f"Note: {note}: {_MEMORY_ADVICE}" for note in paused.values()}
            if not workers:
                notes.add(f"Waiting for a worker: start one with `dask worker {self._address}`")
            self._notes += notes - told
            told = notes
            if not self._looked.done():
                self._looked.set_result(None)
            if paused:
                await self._move_from(list(paused))
            await asyncio.sleep(_LOOK_SECONDS)

    async def _move_from(self, workers: list[str]) -> None:
        """Dask leaves a paused worker its tasks, and a table does not shrink to let it go on."""
        for name, keys in (await self._answer(self._client.scheduler.processing())).items():
            for key in keys if name in workers else ():
                if fetching := self._fetching.pop(key, None):
                    fetching.cancel()

    async def _answer(self, question: Coroutine[Any, Any, Any]) -> Any:
        asking = asyncio.ensure_future(question)
        for _ in range(_SILENT_LOOKS):
            if (await asyncio.wait([asking], timeout=_LOOK_SECONDS))[0]:
                return asking.result()
        raise self._failure(f"the scheduler has not answered for {_SILENT_LOOKS * _LOOK_SECONDS:g} s")

    def _failure(self, cause: str) -> MarlinError:
        return MarlinError(f"The cluster at {self._address} failed ({cause})")

    async def _cause(self, error: Exception) -> str:
        from distributed import KilledWorker

        if isinstance(error, CancelledError) or self._client.status != "running":
            return "the scheduler is gone, or dropped a task"
        if isinstance(error, KilledWorker):
            return f"{error.allowed_failures + 1} workers died on one task, perhaps for lack of memory"
        if isinstance(error, ImportError | AttributeError):
            with suppress(Exception):
                found = await self._client.run(pkgutil.resolve_name, "marlin:__version__", on_error="return")
                for worker, version in found.items():
                    if version != __version__:
                        has = f"has Marlin {version}" if isinstance(version, str) else "cannot import Marlin"
                        return f"the worker at {worker} {has}: install Marlin {__version__} on every worker"
        return f"{type(error).__name__}: {_first_line(error)}"


def run_task(edition: str, job: bytes, order: bytes) -> Any:
    """Run one task on a worker, whose Marlin must be the client's, for as long as it is wanted.

    Every release has this name and its first argument, so that any two can tell that they differ.
    """
    from distributed import get_worker

    worker: Any = get_worker()
    if edition != EDITION:
        raise MarlinError(
            f"The worker at {worker.address} has Marlin {EDITION}, but this machine has {edition}: "
            "install the same on both, and start the worker again"
        )
    start: Start = pickle.loads(order)
    task, ended = worker.state.tasks[worker.get_current_task()], threading.Event()

    def watch() -> None:
        """Dask marks a task whose client has left or was killed, but cannot stop it."""
        while not ended.wait(POLL_SECONDS):
            if task.state == "cancelled":
                return cancel(start.ticket)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return start.carry_out(pickle.loads(job))
    finally:
        ended.set()


def _sealed(function: Callable[..., Any], *arguments: Any) -> bytes:
    """A pickle that makes a call when it is loaded.

    Dask opens whatever it is sent, on the scheduler too, and a worker that cannot dies without a word.
    Bytes pass through unopened: the scheduler needs no Marlin, and a worker without it fails the task.
    """

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return function, arguments

    return pickle.dumps(Call())


def _pickled(value: Any) -> bytes:
    """A value for a worker, whose working folder is not this process's."""
    import cloudpickle  # type: ignore[import-untyped]

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, Settings) and not isinstance(part.book, bool):
                return Settings, tuple(part._replace(book=os.path.abspath(part.book)))
            return super().reducer_override(part)

    Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def _paused(name: str, worker: dict[str, Any]) -> str:
    return f"Dask has paused the worker at {name}, near its limit of {worker['memory_limit'] / 1e6:,.0f} MB"


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200]
