"""The search of limited depth, and its evaluations."""

from random import Random
from statistics import mean, pvariance

import oracle
import pytest

from marlin import Position, Rules, Solver
from marlin.game.geometry import geometry_of
from marlin.game.score import sign
from marlin.kernel.host.judge import Judge
from marlin.kernel.host.watch import Watch
from marlin.kernel.shared import weights
from marlin.kernel.shared.values import DECIDED, chance_of
from marlin.position import bitboards, random_position

SLOW = [Rules(8, 8), Rules(12, 9), Rules(4, 12), Rules(7, 6, 3), Rules(9, 6, 6), Rules(7, 6, cylinder=True)]


def values_of(judge, position, every_move=True, threads=1, seconds=None):
    return judge.values(bitboards(position)[1:], position.legal_moves, every_move, threads, Watch(seconds))


@pytest.mark.parametrize(
    "rules",
    [Rules(9, 7), Rules(7, 6, 5), *(pytest.param(rules, marks=pytest.mark.slow) for rules in SLOW)],
    ids=str,
)
def test_a_search_that_reaches_the_end_finds_the_true_outcomes(rules):
    rng, judge, outcomes = Random(1), Judge(geometry_of(*rules)), set()
    for number in range(30):
        ply = 8 if rules.connect == 3 else rules.width * rules.height - rng.randint(2, 10)
        position = random_position(rng, ply, Rules(*rules))
        scores = Solver().analyze(position).scores if ply == 8 else oracle.scores(position.moves, *rules)
        values = values_of(judge, position, threads=1 + number % 3)
        for column, value in values.items():
            assert sign(value) == sign(scores[column]) and (abs(value) > DECIDED or value == 0)
            outcomes.add(sign(value))
        for column in set(position.legal_moves) - set(values):
            assert any(map(position.play(column).is_winning_move, position.play(column).legal_moves))
        best = next(iter(values_of(judge, position, every_move=False, threads=1 + number % 3)), None)
        assert best is None or sign(scores[best]) == max(sign(scores[column]) for column in values)
    assert len(outcomes) > 1


def test_a_glance_foretells_what_a_proof_finds():
    """Two thousand nodes do not decide these positions, so it is the evaluation that is right."""
    rng, judge, solver, pairs = Random(2), Judge(geometry_of(9, 7)), Solver(threads=1, table_mb=32), []
    while len(pairs) < 150:
        position = random_position(rng, 34, Rules(9, 7))
        for column, value in values_of(judge, position, seconds=0).items():
            if abs(value) < DECIDED:
                points = (1 - solver.solve(position.play(column), weak=True)) / 2
                pairs.append((chance_of(value), points))
    error_of_the_best_constant = pvariance(points for _, points in pairs)
    assert mean((chance - points) ** 2 for chance, points in pairs) < 0.8 * error_of_the_best_constant


def test_counting_lines_prefers_the_centre(monkeypatch):
    monkeypatch.setattr("marlin.kernel.host.judge._QUICK_NODES", 0)
    values = values_of(Judge(geometry_of(7, 6, 5)), Position("", 7, 6, 5), seconds=0)
    assert min(values[2], values[3], values[4]) > max(values[0], values[6])


def test_a_network_serves_only_the_standard_game_on_boards_that_fit_in_its_own():
    assert all(weights.has_evaluation(geometry_of(*rules)) for rules in [(9, 7), (8, 8), (9, 4), (5, 8)])
    others = [(10, 4), (9, 8), (4, 9), (9, 7, 5), (8, 8, 4, True)]
    assert not any(weights.has_evaluation(geometry_of(*rules)) for rules in others)


def test_every_size_can_start_training_from_one():
    for width in range(4, 13):
        for height in range(4, 128 // width):
            network = weights.read_network(geometry_of(width, height), kind=weights.EVALUATION)
            assert len(network) == len(weights.read_network(geometry_of(width, height)))
