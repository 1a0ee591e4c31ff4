"""Many games at one ply, as NumPy arrays."""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.game.geometry import Geometry

Bitboards = Any
"""An array of `uint64`, or of Python integers on a board that needs more bits. `Geometry` works on both."""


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

    def _masks(self) -> Bitboards:
        return np.array(self.geometry.columns, self.mine.dtype)

    def _by_column(self, cells: Bitboards) -> NDArray[np.bool_]:
        touched: NDArray[np.bool_] = (cells[:, None] & self._masks()) != 0
        return touched


def random_games(geometry: Geometry, count: int, ply: int, dice: np.random.Generator) -> Games:
    """Up to `count` distinct games of random moves that, where possible, leave no win in one."""
    games = Games.empty(geometry, count)
    for _ in range(ply):
        safe = games.safe_moves()
        allowed = safe if safe.any() else games.continuations()
        if not len(alive := np.flatnonzero(allowed.any(axis=1))):
            return Games.empty(geometry, 0)
        rows = np.resize(alive, count)  # a game that is stuck gives its place to another
        games = games.play(rows, (allowed[rows] * (1 + dice.random((count, geometry.width)))).argmax(axis=1))
    return games.take(np.sort(np.unique(games.keys(), return_index=True)[1]))
