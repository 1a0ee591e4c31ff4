"""A match's share of the points as a 95% interval, and as Elo."""

from collections.abc import Hashable, Sequence
from math import inf, log10

from marlin.stats.intervals import share_interval


def points_interval(points: Sequence[float], games: Sequence[Hashable]) -> tuple[float, float]:
    """The 95% interval of the true share, from each game's points and what tells it from other games.

    Games 1 and 2 share an opening, and so on, so the unit is the pair. A game that repeats is no new
    evidence: it joins the pair in which it was first played.
    """
    pairs: dict[Hashable, int] = {}
    return share_interval(points, [pairs.setdefault(game, number // 2) for number, game in enumerate(games)])


def elo(share: float) -> float:
    """The difference in rating at which this share of the points is expected."""
    return -inf if share <= 0 else inf if share >= 1 else 400 * log10(share / (1 - share))


def share_at(elo: float) -> float:
    """The share of the points that is expected at this difference in rating."""
    return 1 / (1 + 10 ** (-elo / 400))
