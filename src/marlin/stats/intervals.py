"""95% confidence intervals, and a paired test, over rows that come in groups.

Rows of one group, such as the positions of a game or the repeats of a game, may be as alike as they
please. Only the groups are taken as independent, so a copy of every row narrows nothing.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Z_95 = 1.959964

Interval = tuple[float, float]


def numbered(labels: Iterable[Hashable]) -> list[int]:
    """`groups` for rows with these labels: equal labels get equal numbers, from 0.

    >>> numbered(["44", "45", "44"])
    [0, 1, 0]
    """
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def wilson_interval(hits: float, total: float, z: float = Z_95) -> Interval:
    """The shares that lie within `z` of their own standard errors from the one seen."""
    if not total:
        return 0.0, 1.0
    misses, weight = total - hits, total + z**2
    centre = (hits + z**2 / 2) / weight
    margin = z * math.sqrt(hits * misses / total + z**2 / 4) / weight
    return centre - margin if hits else 0.0, centre + margin if misses else 1.0


def share_interval(values: ArrayLike, groups: ArrayLike | None = None) -> Interval:
    """The interval of the mean of values from 0 to 1, such as hits, points or probabilities.

    It is Wilson's, for as many tosses of a coin as would vary as much as these groups do. That is never
    fewer than there are groups, so lone hits and misses get just Wilson's interval. Nor is it more than
    half their square: though n groups agree exactly, 3 in n of those to come may not.
    """
    sums = _Sums.of(values, groups)
    if not sums.rows:
        return 0.0, 1.0
    share, count = min(1.0, sums.mean), sums.groups
    tosses = count
    if 0 < share < 1 and count > Z_95**2:
        # The variance is itself an estimate. This allows for that about as Student's t does.
        variance = float(sums.residuals @ sums.residuals) / sums.rows**2 / (1 - Z_95**2 / count)
        tosses = max(count, share * (1 - share) / max(variance, 2 * share * (1 - share) / count**2))
    return wilson_interval(share * tosses, tosses)


def difference_interval(differences: ArrayLike, groups: ArrayLike | None = None) -> Interval:
    """The mean differences that `p_value` does not reject at 5%. Fewer than four groups bound nothing.

    It is too narrow for a share near 0 or 1, whose errors are lopsided: `share_interval` is for those.
    """
    sums = _Sums.of(differences, groups)
    if not sums.rows or sums.groups <= Z_95**2:
        return -math.inf, math.inf
    # A mean that is off by d is kept while (d rows)^2 <= z^2 sum((residual - d size)^2).
    a = sums.rows**2 - Z_95**2 * float(sums.sizes @ sums.sizes)
    b = Z_95**2 * float(sums.residuals @ sums.sizes)
    margin = math.sqrt(b**2 + a * Z_95**2 * float(sums.residuals @ sums.residuals))
    return sums.mean - (b + margin) / a, sums.mean - (b - margin) / a


def p_value(differences: ArrayLike, groups: ArrayLike | None = None) -> float:
    """The two-sided chance of a mean so far from 0, if each group's sum were as likely to have either sign.

    For lone differences of hits, this is McNemar's test. Where few groups differ, the normal curve would
    claim less than the chance that all have one sign, so that is the least.
    """
    totals = _Sums.of(differences, groups).totals
    squares = float(totals @ totals)
    if not squares:
        return 1.0
    return max(
        math.erfc(abs(float(totals.sum())) / math.sqrt(2 * squares)), 0.5 ** (int((totals != 0).sum()) - 1)
    )


class _Sums(NamedTuple):
    """The sum and the number of each group's rows."""

    totals: NDArray[np.float64]
    sizes: NDArray[np.float64]
    rows: int

    @staticmethod
    def of(values: ArrayLike, groups: ArrayLike | None) -> _Sums:
        import numpy as np  # too slow to load at start-up

        numbers = np.asarray(values, float)
        if groups is None or not len(numbers):
            return _Sums(numbers, np.ones(len(numbers)), len(numbers))
        return _Sums(
            np.bincount(groups, numbers).astype(float), np.bincount(groups).astype(float), len(numbers)
        )

    @property
    def mean(self) -> float:
        return float(self.totals.sum()) / self.rows

    @property
    def residuals(self) -> NDArray[np.float64]:
        return self.totals - self.mean * self.sizes

    @property
    def groups(self) -> float:
        """How many groups of equal size these are worth, by Kish's formula."""
        return self.rows**2 / float(self.sizes @ self.sizes)
