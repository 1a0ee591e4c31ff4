"""Choosing balanced training positions without labelling any that is thrown away.

Sampling positions and rejecting the surplus outcomes would label seven for each one kept, as draws are
rare. But a position's label holds the outcome after each of its moves. So a sweep advances many games
together: it labels one ply, and of all the positions that those lead to, it takes as many wins, draws and
losses as it needs for the next.

A journal knows its positions only by a digest, so an unfinished run is taken up by sweeping again. Any
change to the choices here, or to their use of the dice, loses the labels of such runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marlin.datasets.generating.moves import OUTCOMES, Label, Moves, Rows, Wanted
from marlin.datasets.generating.plan import Plan
from marlin.game.many_games import Games, branching_games

_FEWEST_GAMES = 2  # of each outcome: a small set's games go on between its rows
_MOST_SPARE_GAMES = 512


class Sampler:
    """Makes the rows that are wanted. They depend on nothing but the arguments and the exact scores.

    A `side_share` of them descend from each other where they can, as they do in a journal of format 1.
    """

    def __init__(self, plan: Plan, wanted: Wanted, label: Label, side_share: float = 0) -> None:
        self._plan, self._wanted, self._label, self._side_share = plan, wanted, label, side_share
        self._dice = np.random.default_rng([abs(plan.seed), plan.seed < 0])
        self._taken: dict[int, Any] = {}
        self._rows = self._side_rows = 0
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
                self._wanted.give_up(stuck)

    def _sweep(self) -> Iterator[Rows]:
        plan = self._plan
        start = plan.first_played_ply
        count = 3 * max(2 * self._spare, max(self._wanted.values()) // (plan.max_ply + 1 - plan.min_ply))
        games = branching_games(plan.geometry, count, start - 1, self._dice)
        if not games.size:
            return
        layer, side = Rows(games, self._label(games)), self._dice.random(games.size) < self._side_share
        for ply in range(start, plan.max_ply + 1):
            games, side, kept = self._advance(Moves(layer, plan.strong, self._dice), side, ply)
            if not games.size:
                return
            layer = Rows(games, self._label(games))
            yield layer.take(kept)

    def _advance(
        self, moves: Moves, side: NDArray[np.bool_], ply: int
    ) -> tuple[Games, NDArray[np.bool_], NDArray[np.bool_]]:
        """The next ply's games, which of them are on the side, and which of them are rows."""
        taken = self._taken.get(ply, moves.keys[:0])
        is_new = moves.not_among(taken)
        picks = []
        for outcome in self._wanted:
            quota, suits = self._quota(outcome, ply), is_new & (moves.outcomes == outcome)
            if ply >= self._plan.min_ply:
                count = min(quota, moves.positions(suits))
                aside = self._count(outcome, count)
                picks += [(moves.pick(suits, aside, side), True, True)]
                picks += [(moves.pick(suits, count - aside, ~side), False, True)]
        if ply < self._plan.max_ply:
            for outcome in OUTCOMES:
                for line, share in ((True, self._side_share), (False, 1 - self._side_share)):
                    needed = max(self._spare, int(share * self._quota(outcome, ply + 1))) if share else 0
                    have = sum(
                        (moves.outcomes[chosen] == outcome).sum() for chosen, of, _ in picks if of == line
                    )
                    # Rows alone carry the games on, unless they fall far short of what the next ply needs.
                    if have < max(self._spare, needed // 2):
                        picks.append(
                            (moves.pick(moves.outcomes == outcome, needed - have, side == line), line, False)
                        )
        chosen, lines, rows = zip(*picks, strict=True)
        sizes, order = list(map(len, chosen)), np.concatenate(chosen)
        kept = np.repeat(rows, sizes)
        self._taken[ply] = np.concatenate([taken, moves.keys[order[kept]]])
        return moves.games.take(order), np.repeat(lines, sizes), kept

    def _quota(self, outcome: int, ply: int) -> int:
        """An even share, for this ply, of the rows still wanted. A fraction is left to the dice."""
        plies = self._plan.max_ply + 1 - max(ply, self._plan.min_ply)
        return int(self._wanted.get(outcome, 0) / plies + self._dice.random())

    def _count(self, outcome: int, count: int) -> int:
        """Count new rows, and say how many of them are to be on the side."""
        self._wanted[outcome] -= count
        self._rows += count
        aside = round(self._rows * self._side_share) - self._side_rows
        self._side_rows += aside
        return aside
