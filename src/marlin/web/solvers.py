"""A solver for each game that clients ask about, within a fixed amount of memory."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

from marlin.game.geometry import Geometry
from marlin.solver import Solver
from marlin.solver.portable import is_compiled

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
        self._loads: dict[Geometry, asyncio.Task[Solver]] = {}
        self.compiling: Geometry | None = None
        """The rules whose kernels are being compiled."""

    def unloaded(self, geometry: Geometry) -> Solver:
        """A solver, at once, for questions that need no search."""
        return self._kept(geometry) or self._make(geometry)

    async def loaded(self, geometry: Geometry) -> Solver:
        """A solver that is ready to search and to estimate.

        A compile cannot be stopped, so one runs at a time, and only a waiting client starts one.
        Rules that are compiled already load beside it.
        """
        while (solver := self._kept(geometry)) is None:
            if geometry not in self._loads and len(self._loads) < OTHER_GAMES:
                solver = self._make(geometry)
                if is_compiled(solver, geometry):
                    self._start(solver, geometry)
                elif self.compiling is None:
                    self.compiling = geometry
                    self._start(solver, geometry)
            if geometry in self._loads:
                return await asyncio.shield(self._loads[geometry])
            await asyncio.wait(self._loads.values(), return_when=asyncio.FIRST_COMPLETED)
        return solver

    def _kept(self, geometry: Geometry) -> Solver | None:
        if geometry is self.home:
            return self._own
        if geometry in self._others:
            self._others[geometry] = self._others.pop(geometry)
        return self._others.get(geometry)

    def _start(self, solver: Solver, geometry: Geometry) -> None:
        if len(self._others) + len(self._loads) == OTHER_GAMES:
            del self._others[next(iter(self._others))]
        self._loads[geometry] = asyncio.create_task(self._load(solver, geometry))

    async def _load(self, solver: Solver, geometry: Geometry) -> Solver:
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
        try:
            await asyncio.wrap_future(done)
        finally:
            del self._loads[geometry]
            if self.compiling is geometry:
                self.compiling = None
        self._others[geometry] = solver
        return solver
