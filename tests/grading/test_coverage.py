"""Over many generated sets, each interval holds the truth 19 times in 20, and equals are seldom told apart.

The truth is the mean over all the sets.
"""

import numpy as np
import pytest

from marlin import Solver
from marlin.datafiles.labels import FULL, Labels
from marlin.datasets.generating.plan import SPLITS, Plan
from marlin.datasets.generating.run import _boards_of
from marlin.datasets.generating.splits import make
from marlin.game.geometry import geometry_of
from marlin.grading import Model, compare
from marlin.grading.positions import Positions
from marlin.solver.batches import NO_SCORE, scores_of

pytestmark = pytest.mark.slow
SOLVER = Solver(threads=1, table_mb=8)
SETS = 500
MEASURES = ("best_move", "outcome_kept", "best_probability", "value_accuracy", "value_error")


def label(games, weak=False):
    geometry = games.geometry
    scores = scores_of(SOLVER, games.cells().reshape(-1, geometry.height, geometry.width), geometry, weak)
    return np.where(scores == NO_SCORE, FULL, scores)


def splits(plan):
    data = make(plan, label, print, lambda rows: None)
    boards = np.concatenate([_boards_of(rows.games).boards for rows in data.made])
    scores = Labels.blank(plan.rows).scores
    scores[:, : plan.geometry.width] = np.concatenate([rows.scores for rows in data.made])
    for number, split in enumerate(SPLITS):
        rows = data.splits == number
        yield (
            split,
            Positions(boards[rows], scores[rows], np.unique(data.games[rows], return_inverse=True)[1], None),
        )


def network(weights, mirrored=False):
    """Its value is hardly ever a draw, so that its accuracy hangs on a set's share of draws."""

    def predict(boards):
        outputs = boards[:, :, :: -1 if mirrored else 1].reshape(len(boards), -1) @ weights
        return outputs[:, 1:][:, :: -1 if mirrored else 1], np.tanh(5 * outputs[:, 0])

    return Model(predict, logits=True)


def held(figures):
    truth = np.mean([figure.value for figure in figures])
    return np.mean([figure.interval[0] <= truth <= figure.interval[1] for figure in figures])


@pytest.mark.parametrize(
    "plan",
    [
        Plan(geometry_of(), 1200, 0, 28, 30, False, 0.1, 0.1),
        Plan(geometry_of(5, 4), 1000, 0, 13, 15, True, 0.1, 0.1),
    ],
    ids=["random", "strong"],
)
def test_the_intervals_and_the_verdict_keep_their_error_rates(plan):
    weights = np.random.default_rng(1).normal(0, 0.3, (2 * plan.geometry.cells, 1 + plan.geometry.width))
    # The sets are as likely as their mirror images, so these two are equally good.
    a, b = network(weights), network(weights, mirrored=True)
    found = [
        compare(a, b, positions, solver=SOLVER)
        for seed in range(SETS)
        for split, positions in splits(plan._replace(seed=seed))
        if split != "train"
    ]
    coverage = {name: held([getattr(one.a.overall, name) for one in found]) for name in MEASURES}
    coverage |= {f"{name} difference": held([one.differences[name] for one in found]) for name in MEASURES}
    coverage["undecided"] = np.mean([one.verdict == "undecided" for one in found])
    assert all(0.93 <= share <= 0.97 for share in coverage.values()), coverage
