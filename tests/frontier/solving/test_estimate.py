import pytest

from marlin.frontier.solving import estimate
from marlin.frontier.solving.tree import Node
from marlin.game.score import ANY_SCORE


def forecasts(monkeypatch, wholes):
    """What is said after each task of 100 nodes, if the looks at the tree give these whole costs."""
    goal = Node((0, 0))
    forecast = estimate.Forecast(goal, ANY_SCORE)
    for whole in wholes:
        goal.spent += 100
        monkeypatch.setattr(estimate, "nodes_left", lambda *_, whole=whole: whole - goal.spent)
        yield forecast()


def test_looks_that_swing_a_hundredfold_give_a_steady_estimate_but_not_at_once(monkeypatch):
    said = list(forecasts(monkeypatch, [10**4, 10**6] * 20))
    assert not any(said[:19])
    for tasks, left in enumerate(said[19:], 20):
        assert left.least < left.likely == pytest.approx(10**5 - 100 * tasks, rel=0.2)
        assert left.likely < left.most


def test_nothing_is_said_of_a_tree_that_has_hardly_been_seen(monkeypatch):
    assert not any(forecasts(monkeypatch, [10**9] * 100))


def test_a_solve_that_outlasts_its_estimate_still_has_work_left(monkeypatch):
    assert list(forecasts(monkeypatch, [100 * tasks + 1 for tasks in range(1, 40)]))[-1].least > 0
