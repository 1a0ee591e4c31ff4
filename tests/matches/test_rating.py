from math import inf

import numpy as np
import pytest
from matches import simulated
from statsmodels.api import OLS
from statsmodels.stats.proportion import proportion_confint

from marlin.matches.rating import elo, points_interval, share_at

# Which opening each pair plays. The agents never vary, so an opening that comes again repeats its games.
SCHEDULES = {
    "no repeats": lambda rng: np.arange(50),
    "a short list, over and over": lambda rng: np.arange(150) % 40,
    "drawn from a short list": lambda rng: rng.integers(60, size=150),
}


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("model", simulated.MODELS)
def test_the_interval_covers_the_true_share_95_times_in_100(model, schedule):
    rng, truth, covered = np.random.default_rng(1), simulated.true_share(150, model), []
    for points in simulated.pairs(rng, (2000, 60), 150, model):
        openings = SCHEDULES[schedule](rng)
        games = (2 * openings[:, None] + [0, 1]).ravel().tolist()
        low, high = points_interval(points[openings].ravel(), games)
        covered.append(low <= truth <= high)
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_long_match_has_the_interval_that_statsmodels_gives_for_clusters():
    rng = np.random.default_rng(1)
    openings = rng.integers(1000, size=3000)
    points = simulated.pairs(rng, (1000,), 100, "lopsided openings")[openings].ravel()
    fit = OLS(points, np.ones(6000)).fit(cov_type="cluster", cov_kwds={"groups": openings.repeat(2)})
    games = (2 * openings[:, None] + [0, 1]).ravel().tolist()
    assert points_interval(points, games) == pytest.approx(fit.conf_int()[0], abs=2e-4)


def test_two_games_over_and_over_are_one_pair():
    once = proportion_confint(0.75, 1, method="wilson")
    assert points_interval([1, 0.5] * 50, "ab" * 50) == pytest.approx(once)


@pytest.mark.parametrize("points", [[1], [0, 0], [0.5] * 4, [1, 0] * 5, [1] * 100])
def test_a_uniform_match_still_has_an_interval(points):
    low, high = points_interval(points, range(len(points)))
    assert 0 <= low <= np.mean(points) <= high <= 1 and high - low > 0.02


def test_elo():
    assert [elo(share) for share in (0, 1 / 11, 0.5, 10 / 11, 1)] == pytest.approx([-inf, -400, 0, 400, inf])
    assert share_at(400) == pytest.approx(10 / 11)
