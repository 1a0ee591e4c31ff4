"""Many games at one ply, as NumPy arrays. They are apart from `random_games`, which must load without it."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.game.cells import column_names
from marlin.game.geometry import Geometry
from marlin.game.random_games import NoSuchGame, RandomGames

Bitboards = Any
"""An array of `uint64`, or of Python integers on a board that needs more bits. `Geometry` works on both."""

_MOST_AT_ONCE = 1 << 14  # games: their arrays then stay in the processor's cache
_MOST_TRIES = 200  # for each game that lasts: past this, it is quicker to take moves back


class Games(NamedTuple):
    """Unfinished games of equal length."""

    geometry: Geometry
    columns: NDArray[np.uint8]
    """Shape (n, ply): the moves."""
    mine: Bitboards
    occupied: Bitboards

    @classmethod
    def empty(cls, geometry: Geometry, count: int) -> Games:
        """So many empty boards."""
        nothing = np.zeros(count, np.uint64 if geometry.bits <= 64 else object)
        return cls(geometry, np.zeros((count, 0), np.uint8), nothing, nothing)

    @classmethod
    def of(cls, geometry: Geometry, columns: NDArray[np.uint8]) -> Games:
        """The games with these moves, which must be legal and win nothing."""
        games = cls.empty(geometry, len(columns))
        mine, occupied, masks = games.mine, games.occupied, games._masks()
        for move in columns.T:
            mine, occupied = mine ^ occupied, occupied | geometry.playable(occupied) & masks[move]
        return cls(geometry, columns, mine, occupied)

    @property
    def ply(self) -> int:
        """How many moves each game has."""
        return int(self.columns.shape[1])

    @property
    def size(self) -> int:
        """How many games there are."""
        return len(self.columns)

    def take(self, rows: Any) -> Games:
        """Some of the games."""
        return Games(self.geometry, self.columns[rows], self.mine[rows], self.occupied[rows])

    def play(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Games:
        """Each of these games after its move, which must be one of its `continuations`."""
        _, moves, mine, occupied = self.take(rows)
        cell = self.geometry.playable(occupied) & self._masks()[columns]
        return Games(self.geometry, np.c_[moves, columns.astype(np.uint8)], mine ^ occupied, occupied | cell)

    def continuations(self) -> NDArray[np.bool_]:
        """Shape (n, width): the legal moves that do not win."""
        wins = self.geometry.threats(self.mine, self.occupied)
        return self._by_column(self.geometry.playable(self.occupied) & ~wins)

    def safe_moves(self) -> NDArray[np.bool_]:
        """Shape (n, width): the continuations that leave the opponent no win in one."""
        return self.continuations() & self._by_column(self.geometry.safe_moves(self.mine, self.occupied))

    def cells(self) -> NDArray[np.int8]:
        """Shape (n, cells): by row from the top, with 0 for an empty cell, 1 for X and 2 for O."""
        geometry = self.geometry
        places = [
            (column, row) for row in reversed(range(geometry.height)) for column in range(geometry.width)
        ]
        bits = np.array([geometry.cell(*place) for place in places], self.mine.dtype)
        discs, mine = (self.occupied[:, None] & bits) != 0, (self.mine[:, None] & bits) != 0
        x_to_move = discs.sum(axis=1, keepdims=True) % 2 == 0
        cells: NDArray[np.int8] = (discs * (1 + (mine != x_to_move))).astype(np.int8)
        return cells

    def keys(self) -> Bitboards:
        """A number for each position, which only its images share."""
        return reduce(np.minimum, self.geometry.keys(self.mine, self.occupied))

    def parent_keys(self) -> Bitboards:
        """Shape (n, width): the `keys` without each column's top disc, if that can have been the last move.

        The other columns have the game's own key.
        """
        _, _, mine, occupied = self
        tops = occupied & ~(occupied >> 1) & ~mine
        last = tops[:, None] & self._masks()
        parents = self.geometry.keys((mine ^ occupied)[:, None] ^ last, occupied[:, None] ^ last)
        return np.where(last != 0, reduce(np.minimum, parents), self.keys()[:, None])

    def _masks(self) -> Bitboards:
        return np.array(self.geometry.columns, self.mine.dtype)

    def _by_column(self, cells: Bitboards) -> NDArray[np.bool_]:
        touched: NDArray[np.bool_] = (cells[:, None] & self._masks()) != 0
        return touched


def branching_games(geometry: Geometry, count: int, ply: int, dice: np.random.Generator) -> Games:
    """Up to `count` distinct games of random moves that, where possible, leave no win in one.

    Some share their first moves.
    """
    games = Games.empty(geometry, count)
    for _ in range(ply):
        safe = games.safe_moves()
        allowed = safe if safe.any() else games.continuations()
        if not len(alive := np.flatnonzero(allowed.any(axis=1))):
            return Games.empty(geometry, 0)
        rows = np.resize(alive, count)  # a game that is stuck gives its place to another
        games = games.play(rows, (allowed[rows] * (1 + dice.random((count, geometry.width)))).argmax(axis=1))
    return games.take(np.sort(np.unique(games.keys(), return_index=True)[1]))


def independent_games(geometry: Geometry, count: int, ply: int, dice: np.random.Generator) -> Games:
    """`count` games of random moves that leave no win in one, each drawn by itself.

    There are fewer only if a variant's games hardly ever last so long.
    """
    found, have, tried = [np.zeros((0, ply), np.uint8)], 0, 0
    while have < count and geometry.bits <= 64 and tried < _MOST_TRIES * (have + 5):
        tries = min(_MOST_AT_ONCE, 64 + 5 * (count - have) * (tried + 1) // (4 * have + 4))
        found.append(_lasting(geometry, tries, ply, dice))
        have, tried = have + len(found[-1]), tried + tries
    one_by_one, names = (
        RandomGames(geometry, Random(int(dice.integers(1 << 62)))),
        column_names(geometry.width),
    )
    with suppress(NoSuchGame):
        for _ in range(count - have):
            found.append(np.array([list(map(names.index, one_by_one.draw(ply)))], np.uint8))
    return Games.of(geometry, np.concatenate(found)[:count])


def _lasting(geometry: Geometry, count: int, ply: int, dice: np.random.Generator) -> NDArray[np.uint8]:
    """The moves of those of so many random games that have a safe move at every ply."""
    columns, alive = np.zeros((count, ply), np.uint8), np.arange(count)
    mine: Bitboards = np.zeros(count, np.uint64)
    occupied = mine
    for move in range(ply):
        safe: Bitboards = geometry.safe_moves(mine, occupied)
        goes_on = np.flatnonzero(safe)
        alive, mine, occupied, safe = alive[goes_on], mine[goes_on], occupied[goes_on], safe[goes_on]
        skipped = (dice.random(len(safe)) * np.bitwise_count(safe)).astype(np.uint8)
        for turn in range(skipped.max(initial=0)):
            safe &= safe - (skipped > turn)
        cell = safe & -safe
        columns[alive, move] = np.bitwise_count(cell - 1) // geometry.stride
        mine, occupied = mine ^ occupied, occupied | cell
    return columns[alive]
