"""Choosing a balanced set of positions without labelling any that is thrown away.

Sampling positions and rejecting the surplus outcomes would label seven for each one kept, as draws are
rare. But a position's label holds the outcome after each of its moves. So a sweep advances many games
together: it labels one ply, and of all the positions that those lead to, it takes as many wins, draws and
losses as it needs for the next. Train and test positions each descend from their own kind where they can,
so that a training label seldom gives away a test position's score.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.datasets.generating.games import Games, random_games
from marlin.datasets.generating.plan import Plan, first_easy_ply
from marlin.errors import InputError

Scores = NDArray[np.int8]
"""Shape (n, width). A full column holds a value below every score."""

OUTCOMES = {0: "draws", -1: "losses", 1: "wins"}  # the scarcest first: it gets the pick of the parents

# What counts against a move, in units of the noise that is added to its cost.
_SIBLING_COST = 0.6  # for each other move taken from the same position
_REGRET_COST = 0.4  # in strong play, for each point of score that it gives away
_MISSED_WIN_COST = 1.0
_ABOVE_ALL = 1000.0

_FEWEST_GAMES = 2  # of each outcome and split: a small set's games go on between its rows
_MOST_SPARE_GAMES = 512


class TooFewPositions(InputError):
    """The plan asks for more positions than can be found."""


class Rows(NamedTuple):
    """Labelled games of one ply."""

    games: Games
    scores: Scores
    test: NDArray[np.bool_]


class Sampler:
    """Makes a plan's rows. They depend on nothing but the plan and the exact scores."""

    def __init__(self, plan: Plan, label: Callable[[Games], Scores], notify: Callable[[str], None]) -> None:
        self._plan, self._label, self._notify = plan, label, notify
        self.dice = np.random.default_rng([abs(plan.seed), plan.seed < 0])
        self._wanted = _shared_out(plan.rows, list(OUTCOMES))
        self._taken: dict[int, Any] = {}
        self._rows = self._test_rows = 0
        self._spare = _FEWEST_GAMES

    def rows(self) -> Iterator[Rows]:
        """Every row. One sweep nearly always does; more make up for what it could not find."""
        while any(self._wanted.values()):
            before = dict(self._wanted)
            yield from self._sweep()
            stuck = [outcome for outcome, count in before.items() if 0 < count == self._wanted[outcome]]
            if stuck and self._spare < _MOST_SPARE_GAMES:
                self._spare *= 4
            elif stuck:
                self._give_up(stuck)

    def _give_up(self, outcomes: list[int]) -> None:
        """Hand the share of the outcomes that have run out to the others."""
        missing = sum(self._wanted.pop(outcome) for outcome in outcomes)
        place = f"plies {self._plan.min_ply} to {self._plan.max_ply} of {self._plan.geometry}"
        if not self._wanted:
            raise TooFewPositions(f"Found only {self._rows:,} distinct positions in {place}: ask for fewer")
        self._notify(
            f"Found too few {' and '.join(map(OUTCOMES.__getitem__, outcomes))} in {place} for a balance"
        )
        for outcome, count in _shared_out(missing, list(self._wanted)).items():
            self._wanted[outcome] += count

    def _sweep(self) -> Iterator[Rows]:
        plan = self._plan
        start = min(plan.min_ply, first_easy_ply(plan.geometry) or 1) if plan.strong else plan.min_ply
        count = 3 * max(2 * self._spare, max(self._wanted.values()) // (plan.max_ply + 1 - plan.min_ply))
        games = random_games(plan.geometry, count, start - 1, self.dice)
        if not games.size:
            return
        layer = Rows(games, self._label(games), self.dice.random(games.size) < plan.test_share)
        for ply in range(start, plan.max_ply + 1):
            games, test, kept = self._advance(layer, ply)
            if not games.size:
                return
            layer = Rows(games, self._label(games), test)
            yield Rows(games.take(kept), layer.scores[kept], test[kept])

    def _advance(self, layer: Rows, ply: int) -> tuple[Games, NDArray[np.bool_], NDArray[np.bool_]]:
        """The next ply's games, which of them are test games, and which of them are rows."""
        moves = _Moves(layer, self._plan.strong, self.dice)
        taken = self._taken.get(ply, moves.keys[:0])
        is_new = moves.not_among(taken)
        picks = []
        for outcome in self._wanted:
            quota, suits = self._quota(outcome, ply), is_new & (moves.outcomes == outcome)
            if ply >= self._plan.min_ply:
                count = min(quota, moves.positions(suits))
                tests = self._count(outcome, count)
                picks += [(moves.pick(suits, tests, True), True, True)]
                picks += [(moves.pick(suits, count - tests, False), False, True)]
        if ply < self._plan.max_ply:
            for outcome in OUTCOMES:
                for test, share in ((True, self._plan.test_share), (False, 1 - self._plan.test_share)):
                    needed = max(self._spare, int(share * self._quota(outcome, ply + 1))) if share else 0
                    have = sum(
                        (moves.outcomes[chosen] == outcome).sum() for chosen, t, _ in picks if t == test
                    )
                    # Rows alone carry the games on, unless they fall far short of what the next ply needs.
                    if have < max(self._spare, needed // 2):
                        picks.append(
                            (moves.pick(moves.outcomes == outcome, needed - have, test), test, False)
                        )
        chosen, tests_, rows = zip(*picks, strict=True)
        sizes, order = list(map(len, chosen)), np.concatenate(chosen)
        kept = np.repeat(rows, sizes)
        self._taken[ply] = np.concatenate([taken, moves.keys[order[kept]]])
        return moves.games.take(order), np.repeat(tests_, sizes), kept

    def _quota(self, outcome: int, ply: int) -> int:
        """An even share, for this ply, of the rows still wanted. A fraction is left to the dice."""
        plies = self._plan.max_ply + 1 - max(ply, self._plan.min_ply)
        return int(self._wanted.get(outcome, 0) / plies + self.dice.random())

    def _count(self, outcome: int, count: int) -> int:
        """Count new rows, and say how many of them are to be test rows."""
        self._wanted[outcome] -= count
        self._rows += count
        tests = round(self._rows * self._plan.test_share) - self._test_rows
        self._test_rows += tests
        return tests


class _Moves:
    """Every move that carries on one of a ply's games, to be picked by cost."""

    def __init__(self, layer: Rows, strong: bool, dice: np.random.Generator) -> None:
        games, scores, test = layer
        self._parents, columns = np.nonzero(games.continuations())
        self.games = games.play(self._parents, columns)
        self.keys = self.games.keys()
        score, best = scores[self._parents, columns].astype(int), scores.max(axis=1)[self._parents]
        self.outcomes = -np.sign(score)
        win_in_one = (games.geometry.cells + 1 - games.columns.shape[1]) // 2
        self._costs = dice.random(len(score)) + _MISSED_WIN_COST * (best == win_in_one)
        if strong:
            self._costs += _REGRET_COST * (best - score)
        self._test = test[self._parents]
        self._children = np.zeros(games.size, int)
        self._distinct, self._position = np.unique(self.keys, return_inverse=True)
        self._free = np.ones(len(score), bool)

    def not_among(self, keys: Any) -> NDArray[np.bool_]:
        """Which moves lead to none of these distinct keys."""
        return np.isin(self._distinct, keys, assume_unique=True, invert=True)[self._position]

    def positions(self, suits: NDArray[np.bool_]) -> int:
        """How many distinct positions these moves lead to."""
        return int(np.count_nonzero(np.bincount(self._position[suits])))

    def pick(self, suits: NDArray[np.bool_], count: int, test: bool) -> NDArray[np.intp]:
        """The cheapest of these moves, up to `count`, to distinct positions that were not picked before."""
        moves = np.flatnonzero(suits & self._free[self._position])
        # By parent and then by cost, to count each move's cheaper siblings.
        moves = moves[np.argsort(self._parents[moves] * _ABOVE_ALL + self._costs[moves], kind="stable")]
        parents = self._parents[moves]
        siblings = self._children[parents] + np.arange(len(moves)) - np.searchsorted(parents, parents)
        costs = self._costs[moves] + _SIBLING_COST * siblings + _ABOVE_ALL * (self._test[moves] != test)
        moves = moves[np.argsort(costs, kind="stable")]
        moves = moves[np.sort(np.unique(self._position[moves], return_index=True)[1])[: max(0, count)]]
        self._free[self._position[moves]] = False
        np.add.at(self._children, self._parents[moves], 1)
        return moves


def _shared_out(count: int, outcomes: list[int]) -> dict[int, int]:
    return {outcome: (count + place) // len(outcomes) for place, outcome in enumerate(outcomes)}
