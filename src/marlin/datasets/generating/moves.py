"""What both ways of sampling share: labelled games, the cost of their moves, and the rows still wanted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from marlin.datasets.generating.plan import Plan
from marlin.errors import InputError
from marlin.game.many_games import Games
from marlin.game.score import win_score

Scores = NDArray[np.int8]
"""Shape (n, width). A full column holds a value below every score."""

OUTCOMES = {0: "draws", -1: "losses", 1: "wins"}  # the scarcest first: it gets the pick of the parents

# What counts against a move, in units of the noise that is added to its cost.
_SIBLING_COST = 0.6  # for each other move taken from the same position
_REGRET_COST = 0.4  # in strong play, for each point of score that it gives away
_MISSED_WIN_COST = 1.0
_ABOVE_ALL = 1000.0


class Label(Protocol):
    """Gives the score of each move or, if `weak`, only its sign, which is much quicker to find."""

    def __call__(self, games: Games, weak: bool = False) -> Scores: ...


class TooFewPositions(InputError):
    """The plan asks for more positions than can be found."""


class Rows(NamedTuple):
    """Labelled games of one ply."""

    games: Games
    scores: Scores

    def take(self, rows: Any) -> Rows:
        """Some of them."""
        return Rows(self.games.take(rows), self.scores[rows])


class Wanted(dict[int, int]):
    """How many more rows of each outcome are wanted."""

    def __init__(self, counts: dict[int, int], plan: Plan, notify: Callable[[str], None], kind: str) -> None:
        super().__init__(counts)
        self._total, self._notify, self._kind = sum(counts.values()), notify, kind
        self._place = f"plies {plan.min_ply} to {plan.max_ply} of {plan.geometry}"

    def give_up(self, outcomes: list[int]) -> None:
        """Hand the share of the outcomes that have run out to the others."""
        missing = sum(self.pop(outcome) for outcome in outcomes)
        if not self:
            raise TooFewPositions(
                f"Found only {self._total - missing:,} distinct positions for the {self._total:,} "
                f"{self._kind} rows in {self._place}: ask for fewer"
            )
        names = " and ".join(OUTCOMES[outcome] for outcome in outcomes)
        self._notify(f"Found too few {names} in {self._place} for a balance of the {self._kind} rows")
        for outcome, count in shared_out(missing, list(self)).items():
            self[outcome] += count


def shared_out(count: int, outcomes: list[int]) -> dict[int, int]:
    """So many rows in even shares."""
    return {outcome: (count + place) // len(outcomes) for place, outcome in enumerate(outcomes)}


class Moves:
    """Every move that carries on one of a ply's games, to be picked by cost."""

    def __init__(self, layer: Rows, strong: bool, dice: np.random.Generator) -> None:
        games, scores = layer
        self.parents, columns = np.nonzero(games.continuations())
        self.games = games.play(self.parents, columns)
        self.keys = self.games.keys()
        score, best = scores[self.parents, columns].astype(int), scores.max(axis=1)[self.parents]
        self.scores, self.outcomes = score, -np.sign(score)
        win_in_one = win_score(games.geometry.cells, games.ply)
        self.costs = dice.random(len(score)) + _MISSED_WIN_COST * (best == win_in_one)
        if strong:
            self.costs += _REGRET_COST * (best - score)
        self._children = np.zeros(games.size, int)
        self._distinct, self._position = np.unique(self.keys, return_inverse=True)
        self._free = np.ones(len(score), bool)

    def not_among(self, keys: Any) -> NDArray[np.bool_]:
        """Which moves lead to none of these distinct keys."""
        return np.isin(self._distinct, keys, assume_unique=True, invert=True)[self._position]

    def positions(self, suits: NDArray[np.bool_]) -> int:
        """How many distinct positions these moves lead to."""
        return int(np.count_nonzero(np.bincount(self._position[suits])))

    def pick(self, suits: NDArray[np.bool_], count: int, preferred: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The cheapest of these moves, up to `count`, to distinct positions that were not picked before.

        Those of the `preferred` games come first.
        """
        moves = np.flatnonzero(suits & self._free[self._position])
        # By parent and then by cost, to count each move's cheaper siblings.
        moves = moves[np.argsort(self.parents[moves] * _ABOVE_ALL + self.costs[moves], kind="stable")]
        parents = self.parents[moves]
        siblings = self._children[parents] + np.arange(len(moves)) - np.searchsorted(parents, parents)
        costs = self.costs[moves] + _SIBLING_COST * siblings + _ABOVE_ALL * ~preferred[parents]
        moves = moves[np.argsort(costs, kind="stable")]
        moves = moves[np.sort(np.unique(self._position[moves], return_index=True)[1])[: max(0, count)]]
        self._free[self._position[moves]] = False
        np.add.at(self._children, self.parents[moves], 1)
        return moves
