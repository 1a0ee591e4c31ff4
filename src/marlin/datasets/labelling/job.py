"""The work of labelling, as a job for the runner: score the moves of a run of boards."""

from __future__ import annotations

import time
from concurrent.futures import CancelledError
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from marlin.datafiles.boards import Boards, by_rules
from marlin.datafiles.labels import FULL, Labels
from marlin.datasets.labelling.records import Solved
from marlin.errors import SearchStopped
from marlin.game.geometry import Geometry
from marlin.notation.arrays import Grids, Mask
from marlin.notation.recover import recover
from marlin.position import Position
from marlin.solver.batches import NO_SCORE, are_playable, scores_of
from marlin.solver.settings import Settings
from marlin.system.locks import ProcessLock


class LabelRows(NamedTuple):
    """The job. Its result is the boards' labels, and the seconds taken."""

    settings: Settings
    time_limit: float | None
    expected: Geometry | None = None
    """The rules to prepare for, if not those of the settings."""
    weak: bool = False

    def __call__(self, rows: Boards) -> tuple[Solved, float]:
        started = time.perf_counter()
        labels = Labels.blank(len(rows.numbers))._replace(errors=rows.errors.copy())
        for geometry, places in by_rules(rows.boards):
            grids = rows.boards[places, 2 : 2 + geometry.cells].reshape(-1, geometry.height, geometry.width)
            if self.time_limit is None:
                scores = scores_of(self._shared().solver, grids, geometry, self.weak)
                labels.scores[places, : geometry.width] = np.where(scores == NO_SCORE, FULL, scores)
            else:
                self._label_in_time(labels, places, grids, geometry)
        return Solved.of(rows, labels), time.perf_counter() - started

    def prove(self, grids: Grids, geometry: Geometry) -> Mask:
        """A `Prover` that uses this process's solver."""
        return are_playable(self._shared().solver, grids, geometry)

    def prepare(self) -> None:
        self._shared().solver.load(*(self.expected or self.settings.geometry).rules, estimates=False)

    def stop(self) -> None:
        shared = self._shared()
        shared.stops += 1
        shared.solver.stop()

    def _label_in_time(self, labels: Labels, places: Any, grids: Grids, geometry: Geometry) -> None:
        shared = self._shared()
        stops = shared.stops
        for place, grid in zip(places, grids, strict=True):
            try:
                position = Position(recover(grid.tobytes(), geometry).moves, *geometry.rules)
                analysis = shared.solver.analyze(position, weak=self.weak, time_limit=self.time_limit)
                labels.scores[place, : geometry.width] = [FULL if s is None else s for s in analysis.scores]
            except SearchStopped as stopped:
                labels.errors[place] = (
                    f"Not every move was proven in {self.time_limit:g} s: "
                    f"the score is between {stopped.lower} and {stopped.upper}"
                )
            if shared.stops != stops:
                raise CancelledError

    def _shared(self) -> _Shared:
        with _shared_lock():
            return _process_shared(self.settings)


class _Shared:
    """What all threads of a process share: one solver, and so one table."""

    def __init__(self, settings: Settings) -> None:
        self.solver = settings.solver()
        self.stops = 0  # tells a search that was stopped from one that ran out of time


_process_shared = lru_cache(maxsize=1)(_Shared)
_shared_lock = ProcessLock()
