"""Running searches for clients: a few at once, in fair turns, and none for a client that has left."""

import threading
from collections.abc import Callable
from functools import partial
from math import inf

from starlette.types import Receive

from marlin.game.geometry import Geometry
from marlin.solver import Solver
from marlin.web.lane import Answer, Job, Lane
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

    async def run(
        self,
        geometry: Geometry,
        search: Callable[[Solver, float, threading.Event], Answer],
        seconds: float,
        receive: Receive,
    ) -> Answer:
        """Search with the solver of these rules, for so many seconds in all.

        The search gets the seconds that are left, and must end when its event is set. On a busy server
        it is stopped and called again, so it should change nothing but the solver's table.
        """

        async def prepare() -> Job[Answer]:
            return partial(search, await self.solvers.loaded(geometry))

        return await self.lane.run(prepare, seconds, receive)

    async def read(self, reader: Callable[[], Answer], receive: Receive) -> Answer:
        """Read a notation."""

        async def prepare() -> Job[Answer]:
            return lambda seconds, stop: reader()

        return await self._reading_lane.run(prepare, inf, receive)

    def close(self) -> None:
        """End every search, running or waiting."""
        self.lane.close()
        self._reading_lane.close()
