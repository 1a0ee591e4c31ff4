"""A bounded piece of a long solve: one position, searched until it is settled or its budget is spent."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE, Bounds
from marlin.kernel.host.engine import Engine, job_for, pointer_to
from marlin.kernel.shared.findings import LOWER, NODES, UPPER, WORDS
from marlin.solver.known import child_of, known_moves
from marlin.solver.narrowing import settled

if TYPE_CHECKING:
    from marlin.kernel.shared.records import Job

Board: TypeAlias = tuple[int, int]
"""The discs of the side to move, and all discs."""

FINDING = np.dtype([("key", "<u8", 2), ("lower", "i1"), ("upper", "i1"), ("work", "u1")])
"""Proven bounds on a position, and the binary logarithm of the nodes that they took."""

Findings: TypeAlias = NDArray[Any]

_SPLIT_SHARE = 4
"""A position is split if it had taken this fraction of the nodes of a task that was cut short."""
_GLANCE_SHARE = 4096
"""Each of its moves gets this fraction first, so that what the table knows does not become a task."""
_OUTLINE_GLANCE = 1 << 12


class Task(NamedTuple):
    """Close the `known` bounds of an unfinished position within a window, in about `budget` nodes."""

    board: Board
    known: Bounds
    window: Bounds
    budget: int


class Outline(NamedTuple):
    """Split a position for this probe, with only a glance at each move."""

    board: Board
    probe: int


class Batch(NamedTuple):
    """Close the bounds of many unfinished positions within a window, in turn, until `budget` is spent."""

    boards: tuple[Board, ...]
    window: Bounds
    budget: int


class Move(NamedTuple):
    """A move, by the position that it leads to."""

    board: Board
    bounds: Bounds
    """For the opponent, who is to move there."""
    odds: float = 0.0
    """The network's log odds that the move is good enough."""
    spent: int = 0
    """The nodes that have gone into it."""


class Split(NamedTuple):
    """The question whether a position scores above `probe`, as one question for each legal move."""

    board: Board
    probe: int
    moves: tuple[Move, ...]
    """In the order in which to try them."""


class Report(NamedTuple):
    """What became of a task."""

    board: Board
    bounds: Bounds
    nodes: int
    splits: tuple[Split, ...] = ()
    """If it was cut short, the line that its search was in, from the task's own position down."""


class Searcher:
    """Runs tasks on one table, which lasts from each to the next. Any number of threads may call it."""

    def __init__(self, geometry: Geometry, table_mb: float) -> None:
        self._geometry = geometry
        self._engine = Engine(geometry, table_mb)
        self._engine.prepare()
        self.fill = self._engine.fill

    def learn(self, findings: Findings) -> None:
        """Put in the table what other searches have proven."""
        rows = np.empty((len(findings), WORDS), np.int64)
        rows[:, :LOWER] = findings["key"].view(np.int64)
        rows[:, LOWER], rows[:, UPPER] = findings["lower"], findings["upper"]
        rows[:, NODES] = 1 << findings["work"].astype(np.int64)
        job = job_for((0, 0), ANY_SCORE, ANY_SCORE)
        job.boards, job.count = pointer_to(rows), len(rows)
        with self._engine.thread(job) as state:
            self._engine.call("learn", state)

    def attempt(
        self,
        task: Task | Outline | Batch,
        least_work: int,
        begun: Callable[[Callable[[], None]], None] = lambda stop: None,
    ) -> tuple[Report, Findings]:
        """Run a task, and give its findings of `least_work` nodes or more. `begun` gets a way to stop it.

        A batch's findings are those of the boards that it began, in their order, however cheap.
        """
        if isinstance(task, Batch):
            return self._batch(task, begun)
        if isinstance(task, Outline):
            split, nodes = self._split(*task, {}, _OUTLINE_GLANCE)
            return Report(task.board, ANY_SCORE, nodes, (split,)), findings_of([])
        job = job_for(task.board, task.known, task.window)
        begun(lambda: setattr(job, "stop", 1))
        recorded = min(least_work, max(task.budget // _SPLIT_SHARE, 1))
        # Four times the usual number. The kernel drops what does not fit, which costs only time.
        rows = np.empty((8 * (task.budget // recorded + self._geometry.cells), WORDS), np.int64)
        nodes, probe, room = self._narrow(job, task.budget, recorded, rows)
        bounds, rows = Bounds(*job.bounds), rows[room:]
        unfinished = (rows[:, LOWER] == ANY_SCORE.lower) & (rows[:, UPPER] == ANY_SCORE.upper)
        line = {
            low % 2**64 + (high % 2**64 << 64) * (self._geometry.bits > 64): spent
            for low, high, _, _, spent in rows[unfinished].tolist()
            if spent >= nodes // _SPLIT_SHARE
        }
        splits: list[Split] = []
        glance = nodes // _GLANCE_SHARE + 1
        board = task.board if nodes and bounds.lower <= probe < bounds.upper else None
        while board and not settled(bounds, task.window):
            split, looked_at = self._split(board, probe, line, glance)
            splits.append(split)
            nodes, probe = nodes + looked_at, -probe - 1
            board = split.moves[0].board if split.moves[0].spent else None
        rows = rows[~unfinished & (rows[:, NODES] >= least_work)][::-1]
        return Report(task.board, bounds, nodes, tuple(splits)), _packed(rows, self._geometry)

    def _batch(self, batch: Batch, begun: Callable[[Callable[[], None]], None]) -> tuple[Report, Findings]:
        stop, proven, nodes = Event(), [], 0
        begun(stop.set)
        for board in batch.boards:
            job = job_for(board, ANY_SCORE, batch.window)
            spent = self._narrow(job, batch.budget)[0]
            proven.append((board, Bounds(*job.bounds), spent))
            if (nodes := nodes + spent) >= batch.budget or stop.is_set():
                break
        return Report(batch.boards[0], ANY_SCORE, nodes), findings_of(proven)

    def _narrow(self, job: Job, budget: int, least_work: int = 1, rows: Any = ()) -> tuple[int, int, int]:
        """Search, and give the nodes, the last probe and how many of the rows are unused."""
        with self._engine.thread(job, budget) as state:
            state.least_work, state.findings_room = least_work, len(rows)
            state.findings = pointer_to(rows) if len(rows) else None
            self._engine.call("narrow", state)
            return state.nodes, state.probe, state.findings_room

    def _split(self, board: Board, probe: int, line: dict[int, int], glance: int) -> tuple[Split, int]:
        """A position's moves, with that on the `line` first, and the nodes that it took to list them."""
        geometry, window = self._geometry, Bounds(probe, probe + 1)
        order, odds = array("q", [0]) * geometry.width, array("q", [0]) * geometry.width
        job = job_for(board, window, window)
        job.order, job.scores = pointer_to(order), pointer_to(odds)
        with self._engine.thread(job) as state:
            safe = dict(zip(order[: self._engine.call("outline", state)], odds, strict=False))
            nodes = state.nodes
        known, moves = known_moves(geometry, board, None), []
        for column in [*safe, *(column for column in known if column not in safe)]:
            child, bounds = child_of(geometry, board, column), -known[column]
            # The search keeps no record of a forced move.
            spent = max(line.values(), default=0) if list(safe) == [column] else 0
            spent = line.pop(sum(child), spent)
            if not spent and not settled(bounds, -window):
                job = job_for(child, bounds, -window)
                nodes += self._narrow(job, glance)[0]
                bounds = Bounds(*job.bounds)
            moves.append(Move(child, bounds, safe.get(column, 0) / 256, spent))
        return Split(board, probe, tuple(sorted(moves, key=lambda move: not move.spent))), nodes


def findings_of(proven: Iterable[tuple[Board, Bounds, int]]) -> Findings:
    """Findings from positions, their bounds and the nodes that those took."""
    rows = [
        (divmod(sum(board), 2**64)[::-1], *bounds, max(nodes, 1).bit_length() - 1)
        for board, bounds, nodes in proven
    ]
    return np.array(rows, FINDING)


def _packed(rows: NDArray[np.int64], geometry: Geometry) -> Findings:
    findings = np.zeros(len(rows), FINDING)
    words = 1 + (geometry.bits > 64)
    findings["key"][:, :words] = rows[:, :words].view(np.uint64)
    findings["lower"], findings["upper"] = rows[:, LOWER], rows[:, UPPER]
    findings["work"] = np.log2(rows[:, NODES])
    return findings
