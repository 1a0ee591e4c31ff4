"""The positions to grade on, as arrays: their boards, their games, and the scores that are known."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.boards import by_rules, packed
from marlin.datafiles.labels import ABSENT, FULL, Labels
from marlin.datasets.generating.plan import OPENING_PLIES
from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import Geometry
from marlin.game.phases import PHASES, phase_at
from marlin.position import Position, require_unfinished
from marlin.solver import Solver
from marlin.solver.analysis import Analysis
from marlin.solver.batches import NO_SCORE, scores_of
from marlin.stats.intervals import numbered

_SOLVED_AT_ONCE = 256


class Positions:
    """Unfinished games. A `Position` is built only for a row that is asked for."""

    def __init__(
        self,
        boards: NDArray[np.int8],
        scores: NDArray[np.int8],
        games: NDArray[np.intp],
        position: Callable[[int], Position],
        split: str | None = None,
    ) -> None:
        """The arrays are as `Boards.boards` and `Labels.scores`. Rows of one game have one number."""
        if not len(boards):
            raise InputError("There are no positions to grade")
        self._boards, self.scores, self.position, self.split = boards, scores, position, split
        self.games = _without_repeats(games, boards)
        self._unproven = np.zeros(len(boards), bool)

    @staticmethod
    def of(positions: Iterable[Position | str]) -> Positions:
        """These, once all are checked."""
        if isinstance(positions, str | Position) or not isinstance(positions, Iterable):
            raise InputError("Positions must be a list, such as [Position('4433')], or the path of a file")
        checked = []
        for number, given in enumerate(positions, 1):
            try:
                position = Position.parse(given) if isinstance(given, str) else given
                require_unfinished(position)
            except InputError as error:
                raise InputError(f"Position {number}: {error}") from None
            checked.append(position)
        boards = np.array([np.frombuffer(packed(position), np.int8) for position in checked])
        games = np.array(numbered(opening(position.moves) for position in checked), np.intp)
        return Positions(boards, Labels.blank(len(checked)).scores, games, checked.__getitem__)

    def __len__(self) -> int:
        return len(self._boards)

    @cached_property
    def by_rules(self) -> Sequence[tuple[Geometry, NDArray[np.intp]]]:
        """The rows of each kind of board."""
        return list(by_rules(self._boards))

    @cached_property
    def phases(self) -> NDArray[np.intp]:
        """Each row's place in `PHASES`."""
        phases = np.zeros(len(self), np.intp)
        for geometry, rows in self.by_rules:
            of_ply = [PHASES.index(phase_at(geometry.rules, ply)) for ply in range(geometry.cells)]
            phases[rows] = np.take(of_ply, np.count_nonzero(self.grids(rows, geometry), axis=(1, 2)))
        return phases

    @property
    def proven(self) -> NDArray[np.intp]:
        """The rows that have scores."""
        return np.flatnonzero(self.scores[:, 0] != ABSENT)

    def grids(self, rows: NDArray[np.intp], geometry: Geometry) -> NDArray[np.int8]:
        """The cells of some rows that have these rules."""
        return self._boards[rows, 2 : 2 + geometry.cells].reshape(-1, geometry.height, geometry.width)

    def retry(self) -> None:
        """Give the rows that were not proven in time another chance."""
        self._unproven[:] = False

    def known(self, row: int) -> Analysis:
        """The analysis of a row that has scores."""
        position = self.position(row)
        scores = self.scores[row, : position.width].tolist()
        return Analysis(position, tuple(None if score == FULL else score for score in scores), 0)

    def analysis(self, row: int, solver: Solver, time_limit: float | None) -> Analysis | None:
        """A row's analysis, or None if it is not proven in time. No row is searched twice."""
        if self.scores[row, 0] != ABSENT:
            return self.known(row)
        if self._unproven[row]:
            return None
        try:
            found = solver.analyze(self.position(row), time_limit=time_limit)
        except SearchStopped:
            if time_limit is None:
                raise
            self._unproven[row] = True
            return None
        self.scores[row, : len(found.scores)] = [FULL if score is None else score for score in found.scores]
        return found

    def solve(self, solver: Solver, time_limit: float | None, progress: Callable[[int, int], None]) -> None:
        """Find the scores of all rows that have none."""
        for geometry, rows in self.by_rules:
            unknown = rows[self.scores[rows, 0] == ABSENT]
            for done in range(0, len(unknown), _SOLVED_AT_ONCE):
                progress(done, len(unknown))
                some = unknown[done : done + _SOLVED_AT_ONCE]
                if time_limit is None:
                    scores = scores_of(solver, self.grids(some, geometry), geometry)
                    self.scores[some, : geometry.width] = np.where(scores == NO_SCORE, FULL, scores)
                else:
                    for row in some.tolist():
                        self.analysis(row, solver, time_limit)


def opening(moves: str) -> Hashable:
    """What stands for the game of a position where none is stated."""
    return moves[:OPENING_PLIES]


def _without_repeats(games: NDArray[np.intp], boards: NDArray[np.int8]) -> NDArray[np.intp]:
    """The games numbered in order from 0, with one number for those that have the same rows."""
    words = boards.view(np.uint32)
    hashes = np.einsum("ij,j->i", words, np.random.PCG64(0).random_raw(words.shape[1]))
    sums = np.zeros(games.max() + 1, np.uint64)
    np.add.at(sums, games, hashes ^ hashes >> 29)
    _, first, which = np.unique(sums, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[which][games]
