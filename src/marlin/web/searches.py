"""Running searches for clients: a few at once, in fair turns, and none for a client that has left."""

from collections.abc import Callable
from math import inf
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.types import Receive

from marlin.errors import SearchStopped
from marlin.solver.timed import Timed
from marlin.study.work import Answer, NotProven, Search
from marlin.web.lane import Job, Lane
from marlin.web.limits import Limits
from marlin.web.solvers import Solvers


class Searches:
    """The only way from a route to work that can take long."""

    def __init__(self, solvers: Solvers, limits: Limits) -> None:
        self.solvers = solvers
        self.limits = limits
        self.lane = Lane(limits.searches, limits)
        # Finding the moves behind a pasted grid is a search too. It should not wait for the engine,
        # and it cannot give way.
        self._reading_lane = Lane(1, limits, shortest_turn=inf)

    async def settle(self, work: Answer | Search, seconds: float, receive: Receive) -> Answer:
        """The answer, after so many seconds of search at most. With none, it waits for nothing."""
        if not isinstance(work, Search):
            return work

        async def prepare() -> Job[Any]:
            solver = await self.solvers.loaded(work.geometry)
            return lambda left, stop: work.run(Timed(solver, left, stop=stop))

        try:
            if seconds == 0:
                found = work.run(Timed(self.solvers.unloaded(work.geometry), 0))
            else:
                found = await self.lane.run(prepare, seconds, receive)
        except SearchStopped as stopped:
            raise NotProven(stopped, seconds) from None
        return await run_in_threadpool(work.finish, found)

    async def read(self, reader: Callable[[], Answer], receive: Receive) -> Answer:
        """Read a notation."""

        async def prepare() -> Job[Answer]:
            return lambda seconds, stop: reader()

        return await self._reading_lane.run(prepare, inf, receive)

    def close(self) -> None:
        """End every search, running or waiting."""
        self.lane.close()
        self._reading_lane.close()
