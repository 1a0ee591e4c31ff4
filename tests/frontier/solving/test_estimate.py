from math import exp

import pytest
from long_solves import opened

from marlin import Position, Solver
from marlin.frontier.solving import estimate, run
from marlin.frontier.solving.estimate import nodes_left, survey_budget, whole_cost
from marlin.frontier.solving.scheduler import Budgets
from marlin.solver.settings import Settings


def test_a_growth_that_falls_steadily_is_followed_to_its_end():
    costs = {probe: round(exp(22 - probe**2 / 40)) for probe in range(20, 11, -1)}
    assert exp(22) < whole_cost(costs) < 2 * exp(22)
    assert whole_cost({probe: costs[probe] for probe in (14, 13, 12)}) is None


def test_surveys_are_few_and_take_a_small_share():
    budgets, spent = [0], 0
    while (spent := spent + 2**22) < 2**33:
        if budget := survey_budget(spent, budgets[-1], 2**24):
            budgets.append(budget)
            assert sum(budgets) < spent / 6
    assert budgets == [0, 2**21, 2**24]


def test_what_is_left_shrinks_but_never_to_nothing():
    early, late, overdue = (nodes_left(1e9, spent) for spent in (10**7, 8 * 10**8, 10**11))
    assert early.least < early.likely == pytest.approx(99e7) and early.most > 3e9
    assert 0 < late.least < late.likely < early.likely
    assert overdue.least > 0


def test_a_solve_says_nothing_at_first_and_then_is_within_a_factor_of_three(tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "_LEAST_BUDGET", 50_000)
    monkeypatch.setattr(run, "_REPORT_SECONDS", 0)
    position, said, plain = Position(""), [], Solver(threads=1, book=False)
    plain.solve(position)
    budgets, settings = Budgets(100_000, 400_000), Settings(1, 64, book=False)
    with opened(
        position, tmp_path, 1, budgets, settings, progress=lambda *told: said.append(told[-1])
    ) as kept:
        assert kept.bounds(position) == (1, 1)
    assert said[0].left is None
    first = next(standing for standing in said if standing.left)
    assert first.spent < plain.nodes / 4
    assert plain.nodes / 3 < first.spent + first.left.likely < plain.nodes * 3
