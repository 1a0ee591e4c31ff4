"""The host's side of the judgement, a kernel of its own with a table of its own."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any

from marlin.game.geometry import Geometry
from marlin.game.score import Bounds
from marlin.kernel.host.engine import Board, Engine, job_for, pointer_to
from marlin.kernel.host.watch import Watch
from marlin.kernel.shared.build import Build
from marlin.kernel.shared.values import PLY, value_in
from marlin.kernel.shared.weights import EVALUATION, has_evaluation

_TABLE_MB = 32
_QUICK_NODES = 2000  # a millisecond or two, which a search gets even when its time is up


class Judge(Engine):
    """Values moves by a search of limited depth. Of an engine's calls, only `values` is compiled."""

    network_kind = EVALUATION

    def __init__(self, geometry: Geometry, **build: Any) -> None:
        super().__init__(geometry, _TABLE_MB, **build)
        self._near_size = 0

    @staticmethod
    def build_for(geometry: Geometry) -> Build:
        """The kernel that it runs."""
        without = () if has_evaluation(geometry) else ("network",)
        return Build(geometry, "marlin.kernel.judgement.driver", without)

    def values(
        self, board: Board, columns: Iterable[int], every_move: bool, threads: int, watch: Watch
    ) -> dict[int, int]:
        """The value of each safe move among `columns`, when the watch expires or all is decided.

        None of them may win at once. Without `every_move`, only the first, the best, is up to date.
        """
        verdicts = array("q", [0]) * self.geometry.width
        job = job_for(board, Bounds(0, 0), Bounds(0, 0))
        job.columns, job.every_move = sum(1 << column for column in columns), every_move
        job.verdicts, job.depth = pointer_to(verdicts), 4 * PLY * (self.geometry.cells - board[1].bit_count())
        with self.thread(job, _QUICK_NODES) as state:
            self.call("judge", state)
            watch.nodes += state.nodes
            finished = state.nodes < _QUICK_NODES
        if not finished and not watch.expired():
            job.threads, job.taken[0] = threads, 0
            self.run("judge", job, threads, watch)
        ranked = sorted(zip(verdicts.tolist(), range(len(verdicts)), strict=True), reverse=True)
        return {column: value_in(verdict) for verdict, column in ranked if verdict}
