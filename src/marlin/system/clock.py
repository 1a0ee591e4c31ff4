"""The one clock, and the one check of a time limit."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from time import monotonic

from marlin.errors import InputError


def require_time_limit(time_limit: float | None) -> None:
    """Refuse anything but None, for no limit, or 0 or more seconds."""
    if time_limit is not None and not (hasattr(time_limit, "__float__") and time_limit >= 0):
        raise InputError(f"The time limit must be 0 or more seconds, not {time_limit!r:.40}")


class Clock:
    """Counts from its creation, until its limit or until `stopped` says so."""

    def __init__(self, time_limit: float | None = None, stopped: Callable[[], bool] = bool) -> None:
        require_time_limit(time_limit)
        self.stopped = stopped
        self._limit = inf if time_limit is None else float(time_limit)
        self._started = monotonic()

    @property
    def seconds(self) -> float:
        """The time used."""
        return monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        """The time until the limit: infinite with none, and negative past it."""
        return self._limit - self.seconds

    @property
    def time_limit(self) -> float | None:
        """What is left, as the time limit of a further call."""
        return None if self._limit == inf else max(0.0, self.seconds_left)

    def expired(self) -> bool:
        """Whether it was stopped or is out of time."""
        return self.seconds_left <= 0 or self.stopped()

    def excuse(self, seconds: float) -> None:
        """Take time off the clock that was not spent searching."""
        self._started += seconds

    def end_within(self, seconds: float) -> None:
        """Leave no more than this."""
        self._limit = min(self._limit, self.seconds + seconds)
