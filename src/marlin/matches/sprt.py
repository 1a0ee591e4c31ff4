"""The sequential probability ratio test over pairs of games, in the generalised form that Fishtest uses.

A pair gives A 0 to 4 half points. Each hypothesis fixes only the mean of those five results, and stands
for the chances with that mean under which the pairs seen are likeliest.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import log
from typing import Literal, NamedTuple

from marlin.errors import InputError
from marlin.matches.rating import share_at

ERROR_RATE = 0.05
BOUND = log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000

_SHARES = (0, 0.25, 0.5, 0.75, 1)
_UNSEEN = 1e-3  # of a pair, for a result that has not come yet: it may
_STALE_PAIRS = 100


class Sprt(NamedTuple):
    """Where the test stands between h0, that A is `elo0` above B, and h1, that it is `elo1` above."""

    elo0: float
    elo1: float
    pairs: int
    llr: float
    """The logarithm of how much likelier the games are under h1."""

    @property
    def verdict(self) -> Literal["h0", "h1", "undecided"]:
        """The hypothesis that is accepted."""
        return "h1" if self.llr >= BOUND else "h0" if self.llr <= -BOUND else "undecided"

    def to_dict(self) -> dict[str, object]:
        """The test as JSON values."""
        return {"verdict": self.verdict, **self._asdict(), "bounds": [-BOUND, BOUND]}


class Sequential:
    """A test under way."""

    def __init__(self, hypotheses: Sequence[float | str]) -> None:
        try:
            elo0, elo1 = map(float, () if isinstance(hypotheses, str) else hypotheses)
        except (TypeError, ValueError):
            raise InputError("The SPRT takes two differences in Elo, such as 0,50") from None
        if not -MAX_ELO <= elo0 < elo1 <= MAX_ELO:
            raise InputError(f"The SPRT needs -{MAX_ELO} <= ELO0 < ELO1 <= {MAX_ELO}, not {elo0:g},{elo1:g}")
        self.state = Sprt(elo0, elo1, 0, 0.0)
        self._results, self._seen = [0] * len(_SHARES), Counter[Hashable]()
        self._squares = self._last_new = 0

    @property
    def is_over(self) -> bool:
        """Whether it has a verdict, or the games have long been nothing but repeats."""
        return self.state.verdict != "undecided" or self.state.pairs - self._last_new >= _STALE_PAIRS

    def add(self, points: float, pair: Hashable) -> None:
        """Take in A's points from two games, and what tells those from other pairs."""
        elo0, elo1, pairs, _ = self.state
        pairs += 1
        if pair not in self._seen:
            self._last_new = pairs
        self._results[round(2 * points)] += 1
        self._squares += 2 * self._seen[pair] + 1
        self._seen[pair] += 1
        # Repeats are one piece of evidence: the pairs are worth pairs^2 / squares, by Kish's formula.
        ratio = _fit(self._results, share_at(elo1)) - _fit(self._results, share_at(elo0))
        self.state = Sprt(elo0, elo1, pairs, ratio * pairs / self._squares)


def _fit(results: Sequence[int], mean: float) -> float:
    """The greatest log-likelihood of these counts among chances with this mean, less that among all chances.

    By Lagrange, the best chances are the frequencies over ``1 + tilt * (share - mean)``, for the one tilt
    at which their mean is right.
    """
    terms = [(count or _UNSEEN, share - mean) for count, share in zip(results, _SHARES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(40):
        tilt = (low + high) / 2
        if sum(count * gap / (1 + tilt * gap) for count, gap in terms) > 0:
            low = tilt
        else:
            high = tilt
    return -sum(count * log(1 + tilt * gap) for count, gap in terms)
