"""How much of a long solve is left. It is a guess, and no result depends on it.

The samples are the position's own tree, cut ever less short: can the mover win within five discs, within
six, and so on. Each question costs some factor more than the last. That factor falls steadily, and is taken
to reach 1 where the question is whether the mover can win at all.
"""

from __future__ import annotations

from collections.abc import Callable
from math import exp, log
from statistics import NormalDist
from threading import Event
from typing import NamedTuple

from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE, Bounds, win_score
from marlin.solver.tasks import Board, Searcher, Task

_TABLE_MB = 64
_FIRST_PLIES = 8
_STEPS = 3
"""The factor is the mean of so many of the last steps."""
_SHARE, _GROWTH, _LEAST_BUDGET = 8, 8, 1 << 21
"""A survey gets a share of the work so far, once that is so many times what the last one had."""
_DOUBT = 0.7
"""The standard deviation of the logarithm of the whole cost."""


class Left(NamedTuple):
    """The nodes to go. One time in ten they should lie outside the range."""

    least: float
    likely: float
    most: float


class Survey(NamedTuple):
    """The task of sampling a position's tree, in about `budget` nodes."""

    board: Board
    budget: int

    def run(
        self, geometry: Geometry, begun: Callable[[Callable[[], None]], None]
    ) -> tuple[int, float | None]:
        """The nodes that it took, and those that the whole solve should. Its table is a new one."""
        searcher, nodes, costs = Searcher(geometry, _TABLE_MB), 0, dict[int, int]()
        cancelled, stops = Event(), list[Callable[[], None]]()

        def cancel() -> None:
            cancelled.set()
            for stop in stops:
                stop()

        begun(cancel)
        for probe in range(win_score(geometry.cells, self.board[1].bit_count() + _FIRST_PLIES), 0, -1):
            task = Task(self.board, ANY_SCORE, Bounds(probe, probe + 1), max(self.budget - nodes, 1))
            report, _ = searcher.attempt(task, self.budget, stops.append)
            nodes += report.nodes
            if report.bounds.upper > probe or cancelled.is_set():
                break
            costs[probe] = nodes + 1
        return nodes, whole_cost(costs)


def whole_cost(costs: dict[int, int]) -> float | None:
    """The nodes for probe 0, from those for some higher ones in a row. None if they are too few."""
    if len(costs) <= _STEPS:
        return None
    probe = min(costs)
    return float(costs[probe] * (costs[probe] / costs[probe + _STEPS]) ** (probe / 2 / _STEPS))


def survey_budget(spent: int, last_budget: int, most: int) -> int:
    """The nodes for a new survey, or 0 if none is due."""
    budget = min(spent // _SHARE, most)
    return budget if budget >= max(_LEAST_BUDGET, min(_GROWTH * last_budget, most), last_budget + 1) else 0


def nodes_left(whole: float, spent: int) -> Left:
    """What remains of a solve that was to cost `whole`, given that it has not ended yet."""
    cost = NormalDist(log(max(whole, spent)), _DOUBT)
    past = cost.cdf(log(spent))
    return Left(*(exp(cost.inv_cdf(past + share * (1 - past))) - spent for share in (0.05, 0.5, 0.95)))
