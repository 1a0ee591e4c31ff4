"""A match's share of the points as a 95% interval, and as Elo."""

from collections.abc import Sequence
from math import inf, log10

from marlin.stats.intervals import Z_95, wilson_interval

_PRIOR_PAIRS = 2
_PRIOR_SPREAD = 0.5


def points_interval(points: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the true share, from each game's points. Games 1 and 2 share an opening, and so on.

    Two games from one opening are not independent, so the unit is the pair. Its variance is taken as
    `spread` times that of one toss of a coin: a half for two independent games without draws, and less
    where draws or lopsided openings even things out. The pairs are then worth ``pairs / spread`` tosses
    in Wilson's interval, which stays honest near 0 and 1. A few imagined pairs keep a short match that
    happens to be uniform from claiming no spread at all.
    """
    pairs = [points[start : start + 2] for start in range(0, len(points), 2)]
    share = sum(points) / len(points)
    squares = sum((sum(pair) - share * len(pair)) ** 2 for pair in pairs) / 4
    # Only pairs in which the weaker side scores say anything of the spread.
    evidence = (len(pairs) - 1) * 4 * share * (1 - share)
    spread = (4 * squares + _PRIOR_PAIRS * _PRIOR_SPREAD) / (evidence + _PRIOR_PAIRS)
    tosses = len(points) / 2 / spread
    return wilson_interval(share * tosses, tosses, Z_95)


def elo(share: float) -> float:
    """The difference in rating at which this share of the points is expected."""
    return -inf if share <= 0 else inf if share >= 1 else 400 * log10(share / (1 - share))
