"""The host's side of the kernel: it owns the table, starts threads and keeps searches stoppable."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Callable, Sequence
from ctypes import byref, c_int64, pointer
from typing import Any, TypeAlias

from marlin.errors import InputError, SearchStopped
from marlin.geometry import Geometry
from marlin.kernel.machine.cache import load_program
from marlin.kernel.records import BUSY_SLOTS, NO_SCORE, Job, Thread
from marlin.kernel.storage import MB, Table, require_memory, smallest_table
from marlin.kernel.watch import Watch
from marlin.kernel.weights import load_weights
from marlin.score import Bounds

Board: TypeAlias = tuple[int, int]
"""The discs of the side to move, and all discs."""

_ROUTINES = ("narrow", "solve_batch", "analyze_batch", "check_batch", "rank")
_QUICK_NODES = 20_000  # a few milliseconds: less is not worth starting a thread for
_FIRST_TABLE = 2 * MB
_UNLIMITED = 2**62
_WAKE_SECONDS = 0.01
KNOBS = {3: 28, 5: 20, 6: 16}


class Engine:
    """The kernel for one board size, and one table. Any number of threads may call it at once.

    Python cannot handle Ctrl-C or watch a clock from inside compiled code. So a search gets a few
    milliseconds in the caller's thread, and after that moves to threads of its own.

    The system takes longer to supply a large table than most searches last. So the engine starts on
    a small one, and changes over at the first long search or on `prepare`.
    """

    def __init__(self, geometry: Geometry, table_mb: float, without: tuple[str, ...] = ()) -> None:
        require_memory(table_mb)
        self._size, self._smallest = int(table_mb * MB), smallest_table(geometry)
        if self._size < self._smallest:
            raise InputError(
                f"A table of {table_mb} MB is too small to be exact on {geometry}: "
                f"it needs at least {self._smallest / MB:g} MB"
            )
        self.geometry = geometry
        self.weights = load_weights(geometry)
        program = load_program("driver", geometry, without)
        self._routines = {name: program.function(name) for name in _ROUTINES}
        self._stops = 0
        self._growing = threading.Lock()
        self.clear()

    def clear(self) -> None:
        """Forget every search. Those that are running keep the table that they have."""
        first_size = min(self._size, max(_FIRST_TABLE, self._smallest))
        with self._growing:
            self._table = self._full_table = Table(self.geometry, self._size)
            if first_size < self._size:
                self._table = Table(self.geometry, first_size)

    def prepare(self, stopped: Callable[[], object] = bool) -> None:
        """Change over to the full table."""
        with self._growing:
            if self._table is not self._full_table and self._full_table.claim(stopped):
                self._table = self._full_table

    def stop(self) -> None:
        """End the batches now running that were given no watch."""
        self._stops += 1

    def narrow(self, board: Board, known: Bounds, window: Bounds, threads: int, watch: Watch) -> Bounds:
        """Tighter bounds on an unfinished position: exact, or past an end of `window`, unless time ran out."""
        job = Job(floor=window.lower, ceiling=window.upper, boards=_pointer(pack([board])), threads=1)
        job.bounds[:] = known
        state = self._thread(job, _QUICK_NODES)
        finished = self._routines["narrow"](byref(state))
        watch.nodes += state.nodes
        if not finished:
            job.threads, job.busy = threads, (c_int64 * BUSY_SLOTS)()
            self._run("narrow", job, threads, watch)
        bounds = Bounds(*job.bounds)
        watch.tick(bounds)
        return bounds

    def ranking(self, board: Board, alpha: int) -> list[int]:
        """The columns in the order that the search would try them to beat `alpha`."""
        ranks = array("q", [0]) * self.geometry.width
        job = Job(floor=alpha, boards=_pointer(pack([board])), scores=_pointer(ranks))
        self._routines["rank"](byref(self._thread(job)))
        return sorted(self.geometry.centre_first, key=lambda column: -ranks[column])

    def solve_boards(self, boards: Sequence[Board], threads: int = 1, watch: Watch | None = None) -> list[int]:
        """The score of each unfinished position. They are begun in the order given."""
        return self.run_batch("solve_batch", pack(boards), threads, watch).tolist()

    def analyze_boards(
        self, boards: Sequence[Board], threads: int = 1, watch: Watch | None = None
    ) -> list[tuple[int | None, ...]]:
        """The score of every column of each unfinished position; None for a full one."""
        scores = self.run_batch("analyze_batch", pack(boards), threads, watch)
        columns = iter([None if score == NO_SCORE else score for score in scores])
        return list(zip(*[columns] * self.geometry.width, strict=True))

    def run_batch(self, routine: str, words: array[int], threads: int, watch: Watch | None) -> array[int]:
        """Run one of the driver's batch routines over packed boards, a board to a thread at a time."""
        count = len(words) // 4
        results = array("q", [0]) * (count * (self.geometry.width if routine == "analyze_batch" else 1))
        if count:
            stops = self._stops
            job = Job(boards=_pointer(words), count=count, scores=_pointer(results), threads=1)
            if not self._run(routine, job, min(threads, count), watch or Watch(None, lambda: self._stops != stops)):
                raise SearchStopped(-self.geometry.cells // 2, self.geometry.cells // 2)
        return results

    def _thread(self, job: Job, budget: int = _UNLIMITED) -> Thread:
        table = self._table
        state = Thread(budget=budget, table=table.words, buckets=table.buckets, job=pointer(job))
        state.weights = _pointer(self.weights)
        state.keep_alive = table
        for k, v in KNOBS.items(): state.knobs[k] = v
        return state

    def _run(self, routine: str, job: Job, threads: int, watch: Watch) -> bool:
        """Run a routine on new threads, and say whether it finished. Stopped threads end by themselves."""
        states: list[Thread] = []
        running = list(range(threads))
        finished = threading.Event()

        def work() -> None:
            try:
                self.prepare(lambda: job.stop)
                states.append(state := self._thread(job))
                self._routines[routine](byref(state))
            finally:
                running.pop()
                if job.threads > 1 or not running:  # Of threads on one position, the first to end has the answer.
                    finished.set()

        try:
            for _ in range(threads):
                try:
                    threading.Thread(target=work, name="marlin-search").start()
                except RuntimeError as error:
                    raise InputError(f"The system refuses {threads} threads: {error}") from error
            while not finished.wait(max(0.0, min(_WAKE_SECONDS, watch.seconds_left))):
                if watch.expired():
                    return False
                watch.tick(Bounds(*job.bounds), sum(state.nodes for state in states))
            return True
        finally:
            job.stop = 1
            watch.nodes += sum(state.nodes for state in states)


def pack(boards: Sequence[Board]) -> array[int]:
    """Boards as the kernel reads them: two words for each bitboard, the low one first."""
    return array("Q", [word for mine, occupied in boards for word in (mine % 2**64, mine >> 64, occupied % 2**64, occupied >> 64)])


def _pointer(words: array[int]) -> Any:
    return (c_int64 * len(words)).from_buffer(words)
