"""A solver for each game that clients ask about, within a fixed amount of memory."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

from marlin.game.geometry import Geometry
from marlin.solver import Solver

OTHER_GAMES = 2
"""How many tables are kept besides that of the server's own rules."""


class Solvers:
    """The solver of the `home` rules, and those of the rules last used. For use from one event loop."""

    def __init__(self, make: Callable[[Geometry], Solver], home: Geometry) -> None:
        self.home = home
        self._make = make
        self._own = make(home)
        self._own.load(*home.rules)
        self._others: dict[Geometry, Solver] = {}  # the most recently used last
        self._loading: tuple[Geometry, asyncio.Task[Solver]] | None = None

    @property
    def loading(self) -> Geometry | None:
        """The rules whose kernels are being compiled, or read from the cache."""
        return self._loading[0] if self._loading and not self._loading[1].done() else None

    def unloaded(self, geometry: Geometry) -> Solver:
        """A solver, at once, for questions that need no search."""
        return self._kept(geometry) or self._make(geometry)

    async def loaded(self, geometry: Geometry) -> Solver:
        """A solver that is ready to search and to estimate.

        A compile cannot be stopped, so one runs at a time, and only a waiting client starts one.
        """
        while (solver := self._kept(geometry)) is None:
            if self._loading is None or self._loading[1].done():
                self._loading = geometry, asyncio.create_task(self._load(geometry))
            loading, task = self._loading
            await asyncio.wait([task])
            if loading is geometry:
                return task.result()
        return solver

    def _kept(self, geometry: Geometry) -> Solver | None:
        if geometry is self.home:
            return self._own
        if geometry in self._others:
            self._others[geometry] = self._others.pop(geometry)
        return self._others.get(geometry)

    async def _load(self, geometry: Geometry) -> Solver:
        if len(self._others) == OTHER_GAMES:
            del self._others[next(iter(self._others))]
        solver = self._make(geometry)
        done: Future[None] = Future()

        def load() -> None:
            if done.set_running_or_notify_cancel():
                try:
                    solver.load(*geometry.rules)
                    done.set_result(None)
                except Exception as error:
                    done.set_exception(error)

        # A daemon, so that Ctrl-C does not wait for the compile.
        threading.Thread(target=load, name=f"load {geometry}", daemon=True).start()
        await asyncio.wrap_future(done)
        self._others[geometry] = solver
        return solver
