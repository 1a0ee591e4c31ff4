"""The clock, the stop signal and the node count of one request, across all the searches that it makes."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from marlin.game.score import Bounds
from marlin.system.clock import Clock

_REPORT_SECONDS = 0.1


class Watch(Clock):
    """Says when to give up, and passes progress on about ten times a second."""

    def __init__(self, time_limit: float | None = None, stopped: Callable[[], bool] = bool) -> None:
        super().__init__(time_limit, stopped)
        self.nodes = 0
        self.report: Callable[[Bounds, int], None] | None = None
        """Gets the bounds of the search under way, and the request's nodes so far."""
        self._reported = monotonic()

    def tick(self, bounds: Bounds, running_nodes: int = 0) -> None:
        """Report progress, if it is time to."""
        if self.report and monotonic() - self._reported >= _REPORT_SECONDS:
            self._reported = monotonic()
            self.report(bounds, self.nodes + running_nodes)
