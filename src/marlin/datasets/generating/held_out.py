"""Choosing validation and test positions: each from a game of its own, and no relative of another row.

Each row is allotted an outcome and a ply, and a game is played for it. The label of the game's last
position but one shows which moves give which outcome. Rounds of new games make up for those that fail.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from marlin.datasets.generating.moves import OUTCOMES, Label, Moves, Rows, Wanted
from marlin.datasets.generating.plan import OPENING_PLIES, Plan
from marlin.game.many_games import Bitboards, Games, independent_games

_PARTED_BY = 14  # the ply. Earlier, a large set would take up most of the positions that games reach
_PATIENCE = 512  # games in a row that give no row of some ply and outcome, before there is taken to be none
_STEERING_COST = 2.0  # in the units of `Moves.costs`

Counts = NDArray[np.int64]
"""By ply and outcome. The outcome -1 is the last column."""


class Kin:
    """The positions that rows have claimed. Two rows are relatives if they claim the same one.

    A row claims its own position. After the opening it claims all that can have come before it, which are
    also claimed by its parents and its siblings, as its own is by its children. Later still it claims its
    game's position at `_PARTED_BY`. Keys stand for positions, so images count too.
    """

    def __init__(self, plan: Plan, rows: Iterable[Games]) -> None:
        claims = [np.unique(self._claims(games)) for games in rows]
        self._keys = np.unique(np.concatenate([Games.empty(plan.geometry, 0).mine, *claims]))

    def holds(self, keys: Bitboards) -> NDArray[np.bool_]:
        """Which of these are claimed."""
        if not len(self._keys):
            return np.zeros(keys.shape, bool)
        held: NDArray[np.bool_] = self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys
        return held

    def admit(self, games: Games) -> NDArray[np.bool_]:
        """Take as rows those that are related to no row, nor to an earlier one of these, and say which."""
        claims = self._claims(games)
        keys, first, which = np.unique(claims.ravel(), return_index=True, return_inverse=True)
        owners = np.where(self.holds(keys), -1, first // claims.shape[1])[which].reshape(claims.shape)
        admitted: NDArray[np.bool_] = (owners == np.arange(games.size)[:, None]).all(axis=1)
        new = np.unique(claims[admitted])
        self._keys = np.insert(self._keys, np.searchsorted(self._keys, new), new)
        return admitted

    @staticmethod
    def _claims(games: Games) -> Bitboards:
        claims = [games.keys()]
        if games.ply > OPENING_PLIES:
            claims.append(games.parent_keys())
        if games.ply > _PARTED_BY:
            claims.append(Games.of(games.geometry, games.columns[:, :_PARTED_BY]).keys())
        return np.column_stack(claims)


class HeldOut:
    """Makes the rows that are wanted. They depend on nothing but the arguments and the exact scores."""

    def __init__(
        self,
        plan: Plan,
        wanted: Wanted,
        label: Label,
        kin: Kin,
        dice: np.random.Generator,
    ) -> None:
        self._plan, self._wanted, self._label, self._kin, self._dice = plan, wanted, label, kin, dice
        shape = plan.max_ply + 1, len(OUTCOMES)
        self._needed: Counts = np.zeros(shape, np.int64)
        self._in_vain: Counts = np.zeros(shape, np.int64)
        """The games played since the last row was found."""
        self._in_vain[: plan.min_ply] = _PATIENCE

    def rows(self) -> Iterator[Rows]:
        """Every row."""
        tries = np.ones(self._needed.shape)  # games for each row, going by the last round
        while self._allot():
            needed, games = self._needed.copy(), np.ceil(self._needed * tries).astype(np.int64)
            if not self._plan.strong:  # a random game serves any outcome
                games = np.maximum(games.max(axis=1), needed.sum(axis=1))[:, None]
            for parents in self._strong(games) if self._plan.strong else self._random(games):
                if (chosen := self._last_moves(parents)).size:
                    yield Rows(chosen, self._label(chosen))
            found = needed - self._needed
            self._in_vain = np.where(found > 0, 0, self._in_vain + games * (needed > 0))
            tries = np.clip(games / np.maximum(found, 0.5), 1, 4 * tries)

    def _allot(self) -> bool:
        """Draw a ply for each wanted row that has none, or one that has run out. False if none is wanted."""
        is_open = self._in_vain < _PATIENCE
        self._needed *= is_open
        while gone := [o for o, count in self._wanted.items() if count and not is_open[:, o].any()]:
            self._wanted.give_up(gone)
        for outcome, count in self._wanted.items():
            plies = self._dice.choice(
                np.flatnonzero(is_open[:, outcome]), count - self._needed[:, outcome].sum()
            )
            np.add.at(self._needed[:, outcome], plies, 1)
        return bool(self._needed.any())

    def _last_moves(self, parents: Rows) -> Games:
        """Rows of the next ply, one at most from each of these games."""
        moves, needed = Moves(parents, self._plan.strong, self._dice), self._needed[parents.games.ply + 1]
        by_cost = np.argsort(moves.costs, kind="stable")
        by_cost = by_cost[~self._kin.holds(moves.keys[by_cost])]
        unused, chosen = np.ones(parents.games.size, bool), []
        for outcome in self._wanted:
            suits = by_cost[(moves.outcomes[by_cost] == outcome) & unused[moves.parents[by_cost]]]
            picks = suits[np.sort(np.unique(moves.parents[suits], return_index=True)[1])[: needed[outcome]]]
            unused[moves.parents[picks]] = False
            chosen.append(picks)
        picks = np.concatenate(chosen)
        picks = picks[self._kin.admit(moves.games.take(picks))]
        for outcome in self._wanted:
            found = int(np.count_nonzero(moves.outcomes[picks] == outcome))
            needed[outcome] -= found
            self._wanted[outcome] -= found
        return moves.games.take(picks)

    def _random(self, counts: Counts) -> Iterator[Rows]:
        """Random games that end a move before each ply."""
        for ply, count in enumerate(counts.ravel().tolist()):
            if count and (games := independent_games(self._plan.geometry, count, ply - 1, self._dice)).size:
                yield self._labelled(games)

    def _strong(self, counts: Counts) -> Iterator[Rows]:
        """Strong games that end a move before each ply. Each makes the mistakes that its outcome needs."""
        plan = self._plan
        goals = self._dice.permutation(np.repeat(np.arange(counts.size), counts.ravel()))
        games = independent_games(plan.geometry, len(goals), plan.first_played_ply - 1, self._dice)
        plies, outcomes = np.divmod(goals[: games.size], len(OUTCOMES))
        outcomes = np.where(outcomes > 1, -1, outcomes)
        while games.size:
            layer, ply = self._labelled(games), games.ply
            if (ends := plies == ply + 1).any():
                yield layer.take(ends)
            moves = Moves(layer.take(~ends), True, self._dice)
            plies, outcomes = plies[~ends][moves.parents], outcomes[~ends][moves.parents]
            lasts = plan.geometry.cells + 1 - 2 * abs(moves.scores) >= plies
            on_course = lasts & (np.sign(moves.scores) == outcomes * (-1) ** (plies - ply))
            # Any outcome is one mistake away from a draw.
            costs = moves.costs + _STEERING_COST * ~on_course * (1 + (moves.scores != 0))
            by_cost = np.argsort(costs, kind="stable")
            if ply >= OPENING_PLIES:  # strong games are much alike, so they must be led apart
                by_cost = by_cost[~self._kin.holds(moves.keys[by_cost])]
            picks = by_cost[np.unique(moves.parents[by_cost], return_index=True)[1]]
            if ply + 1 == _PARTED_BY:
                picks = picks[np.sort(np.unique(moves.keys[picks], return_index=True)[1])]
            games, plies, outcomes = moves.games.take(picks), plies[picks], outcomes[picks]

    def _labelled(self, games: Games) -> Rows:
        """Games on the way to rows. Random play needs no more than the outcome of each move."""
        _, first, which = np.unique(games.mine + games.occupied, return_index=True, return_inverse=True)
        return Rows(games, self._label(games.take(first), weak=not self._plan.strong)[which])
