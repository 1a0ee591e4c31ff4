"""What a review asks of the solver, under one clock."""

from contextlib import suppress
from math import inf
from time import monotonic

from marlin.errors import InputError, SearchStopped
from marlin.game.score import Bounds
from marlin.position import Position
from marlin.review.report import Estimates, best_of
from marlin.solver import OnProgress, Solver, StopSignal, can_estimate

_SHARE_FOR_ESTIMATES = 0.25


class Searches:
    """Each search gets a third of the time left, so that one hard position cannot starve the rest."""

    def __init__(
        self,
        solver: Solver,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise InputError(f"The time limit must be 0 or more seconds, not {time_limit}")
        self._solver, self._progress, self._stop = solver, progress, stop
        self._deadline = None if time_limit is None or time_limit == inf else monotonic() + time_limit
        self._estimates_due, self._seconds_for_each = 0, 0.0

    def reserve_estimates(self, game: Position, count: int) -> None:
        """Keep some time back for so many calls of `estimate`, so that the last is as good as the first."""
        if count > 0 and (left := self._time_left()) and can_estimate(self._solver, game):
            self._estimates_due, self._seconds_for_each = count, _SHARE_FOR_ESTIMATES * left / count

    def expired(self) -> bool:
        """Whether the time is up, or the caller has said stop."""
        return self._share() == 0

    def move_bounds(self, position: Position) -> tuple[Bounds | None, ...]:
        """What can be proven of each column."""
        return self._solver.move_bounds(
            position, time_limit=self._share(), progress=self._progress, stop=self._stop
        )

    def estimate(self, position: Position) -> tuple[tuple[Bounds | None, ...], Estimates]:
        """`move_bounds` and, if time was kept back for it, an estimate where they leave the outcome open."""
        if not self._estimates_due:
            return self.move_bounds(position), (None,) * position.width
        seconds = min((self._share() or 0) + self._seconds_for_each, self._time_left() or 0)
        self._estimates_due -= 1
        found = self._solver.estimate(position, seconds, progress=self._progress, stop=self._stop)
        return found.bounds, found.guesses

    def exact_bounds(self, position: Position) -> tuple[Bounds | None, ...]:
        """As `move_bounds`, but raises `SearchStopped` unless every score is proven."""
        columns = self.move_bounds(position)
        if not all(bounds.exact for bounds in columns if bounds):
            raise SearchStopped(*best_of(columns))
        return columns

    def outcome(self, position: Position) -> int | None:
        """The sign of the score, or None if there is no time to prove it."""
        if not self.expired():
            with suppress(SearchStopped):
                return self._solver.solve(
                    position, weak=True, time_limit=self._share(), progress=self._progress, stop=self._stop
                )
        return None

    def best_line(self, position: Position) -> tuple[int, ...] | None:
        """Perfect play to the end of the game, or None if there is no time to prove it."""
        if position.is_over:
            return ()
        if not self.expired():
            with suppress(SearchStopped):
                return self._solver.best_line(
                    position, time_limit=self._share(), progress=self._progress, stop=self._stop
                )
        return None

    def _share(self) -> float | None:
        left = self._time_left()
        return left and max(0.0, left - self._estimates_due * self._seconds_for_each) / 3

    def _time_left(self) -> float | None:
        if self._stop is not None and self._stop.is_set():
            return 0
        return None if self._deadline is None else max(0.0, self._deadline - monotonic())
