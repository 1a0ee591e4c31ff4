"""The intervals and the paired test, against statsmodels and against a known truth."""

import subprocess
import sys

import numpy as np
import pytest

from marlin.stats.intervals import difference_interval, numbered, p_value, share_interval


def clustered(dice, groups, truth, likeness):
    """Hits in groups of 1 to 20 rows. Each group has a chance of its own, and their mean is the truth."""
    chances = dice.beta(truth / likeness, (1 - truth) / likeness, groups)
    group = np.repeat(np.arange(groups), dice.integers(1, 21, groups))
    return dice.random(len(group)) < chances[group], group


@pytest.mark.parametrize("hits, total", [(0, 1), (1, 2), (0, 40), (7, 9), (81, 263), (1000, 1000)])
def test_lone_hits_get_wilsons_interval(hits, total):
    proportion = pytest.importorskip("statsmodels.stats.proportion")
    expected = proportion.proportion_confint(hits, total, method="wilson")
    assert share_interval(np.arange(total) < hits) == pytest.approx(expected, abs=1e-7)


def test_many_groups_get_the_cluster_robust_interval():
    models = pytest.importorskip("statsmodels.regression.linear_model")
    hits, group = clustered(np.random.default_rng(1), 800, 0.6, 0.5)
    fit = models.OLS(hits.astype(float), np.ones(len(hits))).fit(
        cov_type="cluster", cov_kwds={"groups": group}
    )
    assert share_interval(hits, group) == pytest.approx(fit.conf_int()[0], abs=4e-4)
    assert difference_interval(hits, group) == pytest.approx(fit.conf_int()[0], abs=4e-4)


def test_lone_values_get_nearly_students_interval():
    stats = pytest.importorskip("scipy.stats")
    values = np.random.default_rng(2).normal(3, 1, 40)
    assert difference_interval(values) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval(), abs=3e-3
    )


def test_lone_differences_of_hits_get_mcnemars_test():
    tables = pytest.importorskip("statsmodels.stats.contingency_tables")
    expected = tables.mcnemar([[50, 31], [17, 40]], exact=False, correction=False).pvalue
    assert p_value([1] * 31 + [-1] * 17 + [0] * 90) == pytest.approx(expected)


@pytest.mark.parametrize("wins", [1, 4, 5, 6])
def test_a_few_differences_all_one_way_get_the_sign_test(wins):
    expected = pytest.importorskip("scipy.stats").binomtest(wins, wins).pvalue
    assert p_value([1] * wins + [0] * 90) == pytest.approx(expected)


def test_the_interval_ends_where_the_test_rejects():
    hits, group = clustered(np.random.default_rng(3), 12, 0.4, 1)
    assert [p_value(hits - end, group) for end in difference_interval(hits, group)] == pytest.approx(
        [0.05, 0.05]
    )


@pytest.mark.parametrize("measure", [share_interval, difference_interval, p_value])
def test_copies_of_the_rows_change_nothing(measure):
    values = np.random.default_rng(4).random(25) ** 3
    assert measure(np.tile(values, 30), numbered([*range(25)] * 30)) == pytest.approx(measure(values))


def test_little_evidence_claims_little():
    low, high = share_interval([1, 0.5] * 50, [0, 1] * 50)
    assert low < 0.25 and high > 0.95
    low, high = share_interval([0.5] * 10)
    assert low < 0.4 and high > 0.6
    assert share_interval([], []) == (0, 1)
    assert difference_interval([1, 2, 3]) == difference_interval([], []) == (-np.inf, np.inf)
    assert p_value([0, 0]) == p_value([], []) == 1


@pytest.mark.parametrize("groups, truth, likeness", [(30, 0.5, 0.3), (60, 0.85, 1), (200, 0.3, 0.02)])
def test_the_truth_is_held_19_times_in_20(groups, truth, likeness):
    dice = np.random.default_rng(5)
    samples = [clustered(dice, groups, truth, likeness) for _ in range(1500)]
    assert 0.93 <= held(truth, [share_interval(*sample) for sample in samples]) <= 0.97
    differences = [(1 * hits - (dice.random(len(hits)) < 0.6), group) for hits, group in samples]
    assert 0.93 <= held(truth - 0.6, [difference_interval(*sample) for sample in differences]) <= 0.97


def held(truth, intervals):
    return np.mean([low <= truth <= high for low, high in intervals])


def test_the_import_leaves_numpy_out():
    code = "import sys, marlin.stats.intervals; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
