"""A solver with a clock, for work that makes many searches under one time limit."""

from typing import TypedDict

from marlin.game.score import Bounds
from marlin.position import Position
from marlin.solver import OnProgress, Solver, StopSignal
from marlin.system.clock import Clock


class Limits(TypedDict):
    """The options that the solver's searches share."""

    time_limit: float | None
    progress: OnProgress
    stop: StopSignal | None


class Timed:
    """``timed.solver.solve(position, **timed.limits())`` is one of the searches."""

    def __init__(
        self,
        solver: Solver,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> None:
        self.solver, self._progress, self._stop = solver, progress, stop
        self.clock = Clock(time_limit, bool if stop is None else stop.is_set)

    def share(self) -> float | None:
        """The time limit of the next search."""
        return self.clock.time_limit

    def limits(self, seconds: float | None = None) -> Limits:
        """The options of the next search, which gets its `share` unless it is given `seconds`."""
        time_limit = self.share() if seconds is None else seconds
        return {"time_limit": time_limit, "progress": self._progress, "stop": self._stop}

    def move_bounds(self, position: Position) -> tuple[Bounds | None, ...]:
        """What can be proven of each column."""
        return self.solver.move_bounds(position, **self.limits())
