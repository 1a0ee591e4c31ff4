import numpy as np
import pytest
from matches import simulated
from scipy.stats import binomtest
from statsmodels.emplike.descriptive import DescStatUV

from marlin import InputError
from marlin.matches.sprt import Sequential


def after(points, hypotheses, copies=1):
    test = Sequential(hypotheses)
    for pair, pair_points in list(enumerate(points)) * copies:
        test.add(pair_points, pair)
    return test


@pytest.mark.parametrize("hypotheses", [(0, 20), (-50, 100)])
def test_the_ratio_is_that_of_the_empirical_likelihoods(hypotheses):
    points = simulated.pairs(np.random.default_rng(1), (200,), 30, "drawish").sum(axis=1)
    points = np.append(points, [0, 2])
    h0, h1 = (
        DescStatUV(points / 2).test_mean(1 / (1 + 10 ** (-elo / 400)), result_object=False)[0]
        for elo in hypotheses
    )
    assert after(points, hypotheses).state.llr == pytest.approx((h0 - h1) / 2, rel=1e-5)


def test_repeats_add_no_evidence_and_end_the_test():
    once, often = (after([2, 1.5, 1], (0, 50), copies) for copies in (1, 40))
    assert often.state.llr == pytest.approx(once.state.llr, rel=0.01)
    assert (once.is_over, often.is_over, often.state.verdict) == (False, True, "undecided")


@pytest.mark.parametrize(
    ("model", "hypotheses", "repeats", "runs"),
    [
        ("no draws", (0, 200), 0, 150),
        *(
            pytest.param(model, hypotheses, repeats, 1000, marks=pytest.mark.slow)
            for model, hypotheses, repeats in [
                ("no draws", (0, 100), 0),
                ("drawish", (-30, 30), 0),
                ("lopsided openings", (100, 200), 0),
                ("no draws", (0, 150), 0.5),
            ]
        ),
    ],
)
@pytest.mark.parametrize("truth", [0, 1])
def test_each_hypothesis_is_rejected_at_most_5_times_in_100(model, hypotheses, repeats, runs, truth):
    rng, edge, verdicts = np.random.default_rng(truth), simulated.edge_for(hypotheses[truth], model), []
    for _ in range(runs):
        test, points = Sequential(hypotheses), simulated.pairs(rng, (1000,), edge, model).sum(axis=1)
        for pair in np.cumsum(rng.random(999) >= repeats).tolist():
            test.add(points[pair], pair)
            if test.is_over:
                break
        verdicts.append(test.state.verdict)
    wrong = runs - verdicts.count(f"h{truth}")
    print(f"{wrong / runs:.1%} wrong")
    assert wrong > 0 and binomtest(wrong, runs, 0.05, "greater").pvalue > 0.05


@pytest.mark.parametrize("hypotheses", [(5, 5), (10, 0), (0,), "05", 5, ("a", 1), (0, "nan"), (0, 1e9)])
def test_bad_hypotheses_are_refused(hypotheses):
    with pytest.raises(InputError, match="SPRT"):
        Sequential(hypotheses)
