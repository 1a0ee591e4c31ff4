"""How much of a long solve is left. The moves searched so far are samples of those to come.

It is a guess, and no result depends on it.
"""

from __future__ import annotations

from math import exp, log
from typing import NamedTuple

from marlin.frontier.solving.tree import Node
from marlin.game.score import Bounds

_LATER_MOVE = 0.5
"""The cost of a move against that of the ones before it, whose table entries it profits by."""
_LEAST_LOOKS, _LEAST_SHARE = 20, 1 / 100
_SPREAD = 5


class Left(NamedTuple):
    """The nodes to go."""

    least: float
    likely: float
    most: float


class Forecast:
    """One look at the tree is off by a factor of ten either way, so the looks are averaged as it grows."""

    def __init__(self, goal: Node, window: Bounds) -> None:
        self._goal, self._window, self._spent = goal, window, goal.spent
        self._sums = [0.0]
        """Running sums of the logarithm of the whole cost that each look gave."""

    def __call__(self) -> Left | None:
        """None until there are enough looks, and enough of the tree has been seen."""
        goal, sums = self._goal, self._sums
        if goal.spent > self._spent:
            self._spent = goal.spent
            sums.append(sums[-1] + log(goal.spent + nodes_left(goal, self._window)))
        if (looks := len(sums) - 1) < _LEAST_LOOKS:
            return None
        whole = exp((sums[-1] - sums[looks // 4]) / (looks - looks // 4))  # the first saw too little
        likely = max(whole - goal.spent, goal.spent / 4)
        return (
            Left(likely / _SPREAD, likely, likely * _SPREAD) if goal.spent >= _LEAST_SHARE * whole else None
        )


def nodes_left(goal: Node, window: Bounds) -> float:
    """The nodes to go until a goal is settled."""
    if goal.probe is None or not goal.is_open(goal.probe):
        return float(goal.spent)
    left = _left(goal, {})
    # The likelier answer may leave the score open, and the next question is taken to cost as much.
    lower, upper = max(goal.bounds.lower, window.lower), min(goal.bounds.upper, window.upper)
    last = goal.probe + 1 == upper if goal.odds > 0 else goal.probe == lower
    return left if last else 2 * left + goal.spent


def _left(node: Node, seen: dict[Node, None]) -> float:
    """Each open move's cost, times the chance that it is needed. A transposition counts once."""
    assert node.probe is not None
    seen[node] = None
    reply = -node.probe - 1
    moves = [(child, need) for child, need in _chances(node) if child not in seen]
    begun = {child: _left(child, seen) for child, _ in moves if child.probe == reply}
    tried = sum(child.spent > 0 for child, _ in node.moves)
    typical = _LATER_MOVE * (node.spent + sum(begun.values())) / max(tried, 1)
    return sum(chance * begun.get(child, typical) for child, chance in moves)


def _chances(node: Node) -> list[tuple[Node, float]]:
    chances, chance = [], 1.0
    for child, odds, _ in node.open_moves():
        chances.append((child, chance))
        chance = min(chance, 1 / (1 + exp(min(odds, 30))))
    return chances
