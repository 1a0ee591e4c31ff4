"""What a review asks of the solver, under one clock."""

from contextlib import suppress

from marlin.errors import SearchStopped
from marlin.game.score import Bounds
from marlin.position import Position
from marlin.review.report import Estimates
from marlin.solver import can_estimate, score_within
from marlin.solver.narrowing import best_of
from marlin.solver.timed import Timed

_SHARE_FOR_ESTIMATES = 0.25


class Searches(Timed):
    """Each search gets a third of the time left, so that one hard position cannot starve the rest."""

    _estimates_due, _seconds_for_each = 0, 0.0

    def reserve_estimates(self, game: Position, count: int) -> None:
        """Keep some time back for so many calls of `estimate`, so that the last is as good as the first."""
        if count > 0 and (left := self._time_left()) and can_estimate(self.solver, game):
            self._estimates_due, self._seconds_for_each = count, _SHARE_FOR_ESTIMATES * left / count

    def expired(self) -> bool:
        """Whether the time is up, or the caller has said stop."""
        return self.share() == 0

    def estimate(self, position: Position) -> tuple[tuple[Bounds | None, ...], Estimates]:
        """`move_bounds` and, if time was kept back for it, an estimate where they leave the outcome open."""
        if not self._estimates_due:
            return self.move_bounds(position), (None,) * position.width
        seconds = min((self.share() or 0) + self._seconds_for_each, self._time_left() or 0)
        self._estimates_due -= 1
        found = self.solver.estimate(position, seconds, progress=self._progress, stop=self._stop)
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
                return self.solver.solve(position, weak=True, **self.limits())
        return None

    def at_most(self, position: Position, score: int) -> bool:
        """Whether a position scores no more than this. Raises `SearchStopped` if the time is too short."""
        bounds = score_within(self.solver, position, Bounds(score, score + 1), **self.limits())
        if bounds.lower <= score < bounds.upper:
            raise SearchStopped(*bounds)
        return bounds.upper <= score

    def best_line(self, position: Position) -> tuple[int, ...] | None:
        """Perfect play to the end of the game, or None if there is no time to prove it."""
        if position.is_over:
            return ()
        if not self.expired():
            with suppress(SearchStopped):
                return self.solver.best_line(position, **self.limits())
        return None

    def share(self) -> float | None:
        left = self._time_left()
        return left and max(0.0, left - self._estimates_due * self._seconds_for_each) / 3

    def _time_left(self) -> float | None:
        return 0 if self.clock.stopped() else self.clock.time_limit
