"""What each position earned, and the figures that are drawn from that."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.game.phases import PHASES
from marlin.stats.intervals import Interval, share_interval, wilson_interval


# Programs unpack rates, tallies and reports, so what is not a field is an attribute, as in `os.stat_result`.
class _RateFields(NamedTuple):
    hits: int
    total: int


class Rate(_RateFields):
    """How often something happened: `hits` times in `total` chances."""

    _by_game: tuple[int, Interval] | None = None

    @property
    def value(self) -> float | None:
        """The share, from 0 to 1. None if there was no chance."""
        return self.hits / self.total if self.total else None

    @property
    def games(self) -> int:
        """How many games the chances came from."""
        return self._by_game[0] if self._by_game else self.total

    @property
    def interval(self) -> Interval:
        """The 95% interval of the share. It is Wilson's if each chance has a game to itself."""
        return self._by_game[1] if self._by_game else wilson_interval(self.hits, self.total)

    def to_dict(self) -> dict[str, Any]:
        """The rate as JSON values."""
        return self._asdict() | {"games": self.games, "rate": self.value, "interval": list(self.interval)}


class Mean(NamedTuple):
    """An average over `total` positions from so many `games`, with its 95% interval."""

    value: float | None
    """None if there was no position."""
    interval: Interval
    total: int
    games: int

    def to_dict(self) -> dict[str, Any]:
        """The mean as JSON values."""
        return {"total": self.total, "games": self.games, "mean": self.value, "interval": list(self.interval)}


class Marks(NamedTuple):
    """A row for each position."""

    phases: NDArray[np.intp]
    """Places in `PHASES`."""
    games: NDArray[np.intp]
    measures: dict[str, NDArray[np.float64]]
    """NaN where a measure does not apply."""

    def by_phase(self) -> dict[str, Marks]:
        """The rows of each phase."""
        places = {phase: np.flatnonzero(self.phases == number) for number, phase in enumerate(PHASES)}
        return {
            phase: Marks(self.phases[at], self.games[at], {n: row[at] for n, row in self.measures.items()})
            for phase, at in places.items()
        }

    def rate(self, measure: str) -> Rate:
        """How often a measure of 0 or 1 was 1."""
        mean = self.mean(measure)
        rate = Rate(round((mean.value or 0) * mean.total), mean.total)
        rate._by_game = mean.games, mean.interval
        return rate

    def mean(self, measure: str, most: float = 1) -> Mean:
        """The mean of a measure that runs from 0 to `most`."""
        applies = ~np.isnan(self.measures[measure])
        values, games = self.measures[measure][applies], self.games[applies]
        low, high = share_interval(values / most, games)
        mean = float(values.mean()) if len(values) else None
        return Mean(mean, (low * most, high * most), len(values), count_games(games))


def count_games(games: NDArray[np.intp]) -> int:
    """How many different numbers these are."""
    return int(np.count_nonzero(np.bincount(games)))
