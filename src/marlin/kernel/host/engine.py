"""The host's side of the kernel: it owns the table, starts threads and keeps searches stoppable."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import byref, c_int64, pointer
from functools import cache, partial
from itertools import chain
from typing import Any, TypeAlias

from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import Geometry
from marlin.game.score import ANY_OUTCOME, ANY_SCORE, Bounds
from marlin.kernel.host.cache import load_program
from marlin.kernel.host.loader import IN_BROWSER
from marlin.kernel.host.storage import (
    MB,
    NEAR_SHARE,
    Table,
    aligned,
    near_table,
    require_memory,
    smallest_table,
)
from marlin.kernel.host.watch import Watch
from marlin.kernel.shared.build import Build
from marlin.kernel.shared.records import BUSY_SLOTS, Job, ThreadState, bucket_words
from marlin.kernel.shared.weights import ORDERING, read_features, read_network, spread_features, views_bytes
from marlin.system.locks import ProcessLock

Board: TypeAlias = tuple[int, int]
"""The discs of the side to move, and all discs."""

QUICK_NODES = 20_000  # a few milliseconds: less is not worth starting a thread for
_FIRST_TABLE = 2 * MB
_UNLIMITED = 2**62
_SAMPLED_BUCKETS = 512
_WAKE_SECONDS = 0.01
_SLICE_SECONDS, _LEAST_SLICE = 0.05, 2000


class Engine:
    """The kernel for one board size, and one table. Any number of threads may call it at once.

    Python cannot handle Ctrl-C or watch a clock from inside compiled code. So a search gets a few
    milliseconds in the caller's thread, and after that moves to threads of its own. A browser has
    none, so there it goes on in slices, each of which finds the work of those before in the table.

    The system takes longer to supply a large table than most searches last. So the engine starts on
    a small one, and changes over at the first long search or on `prepare`.
    """

    network_kind = ORDERING

    def __init__(self, geometry: Geometry, table_mb: float, **build: Any) -> None:
        """The keywords are the other fields of `Build`."""
        require_memory(table_mb)
        self._size, self._smallest = int(table_mb * MB), smallest_table(geometry)
        if self._size < self._smallest:
            raise InputError(
                f"A table of {table_mb} MB is too small to be exact on {geometry}: "
                f"it needs at least {self._smallest / MB:g} MB"
            )
        self.geometry = geometry
        self._near_size = near_table(geometry)
        if NEAR_SHARE * self._near_size > self._size or "near" in build.get("without", ()):
            self._near_size = 0  # The large table then serves throughout.
        self._routine = cache(load_program(self.build_for(geometry)._replace(**build)).function)
        self.use(read_features(geometry), read_network(geometry, kind=self.network_kind))
        self._growing = ProcessLock()
        self.clear()

    @staticmethod
    def build_for(geometry: Geometry) -> Build:
        """The kernel that it runs."""
        return Build(geometry)

    def use(self, features: tuple[int, ...], network: bytes) -> None:
        """Order the moves of later searches by these weights."""
        self._weights = pointer_to(spread_features(features, self.geometry.width)), aligned(network)
        self._idle: list[ThreadState] = []  # Their views were made by the old network.

    def clear(self) -> None:
        """Forget every search. Those that are running keep the tables that they have."""
        first_size = min(self._size, max(_FIRST_TABLE, self._smallest))
        with self._growing():
            self._idle = []
            self._table = self._full_table = Table(self.geometry, self._size)
            if first_size < self._size:
                self._table = Table(self.geometry, first_size)

    def prepare(self, stopped: Callable[[], object] = bool) -> None:
        """Change over to the full table."""
        with self._growing():
            if self._table is not self._full_table and self._full_table.claim(stopped):
                self._table = self._full_table

    def fill(self) -> float:
        """The share of the table's entries that are in use, from its first buckets."""
        table, stride = self._table, bucket_words(self.geometry)
        words = table.words[: stride * min(table.buckets, _SAMPLED_BUCKETS)]
        entries = words[::stride] + words[1::stride]
        return 1 - int(entries.count(0)) / len(entries)

    def narrow(self, board: Board, known: Bounds, window: Bounds, threads: int, watch: Watch) -> Bounds:
        """Tighter bounds on an unfinished position: exact or past an end of `window`, time allowing."""
        job = job_for(board, known, window)
        with self.thread(job, QUICK_NODES) as state:
            finished = self.call("narrow", state)
            watch.nodes += state.nodes
        if not finished:
            job.threads, job.busy = threads, (c_int64 * BUSY_SLOTS)()
            self.run("narrow", job, threads, watch)
        bounds = Bounds(*job.bounds)
        watch.tick(bounds)
        return bounds

    def advise(self, board: Board, known: Bounds) -> tuple[int, list[int]]:
        """The next probe for a position whose score is still open, and its safe columns, likeliest first."""
        order = array("q", [-1]) * self.geometry.width
        job = job_for(board, known, known)
        job.order = pointer_to(order)
        with self.thread(job) as state:
            return self.call("advise", state), [column for column in order if column >= 0]

    def run_batch(
        self, routine: str, words: Any, threads: int = 1, watch: Watch | None = None, *, weak: bool = False
    ) -> array[int]:
        """Run one of the driver's batch routines over packed boards, a board to a thread at a time.

        They are begun in the order given. With `weak`, a score is only its sign.
        """
        count = memoryview(words).nbytes // 32
        results = array("q", [0]) * (count * (self.geometry.width if routine == "analyze_batch" else 1))
        if count:
            job = Job(boards=pointer_to(words), count=count, scores=pointer_to(results), threads=1)
            job.floor, job.ceiling = ANY_OUTCOME if weak else ANY_SCORE
            if not self.run(routine, job, min(threads, count), watch or Watch()):
                raise SearchStopped(-self.geometry.cells // 2, self.geometry.cells // 2)
        return results

    @contextmanager
    def thread(self, job: Job, budget: int = _UNLIMITED) -> Iterator[ThreadState]:
        """Borrow a thread's state for a job. Its small table and its history carry over from the last."""
        idle = self._idle
        try:
            state = idle.pop()
        except IndexError:
            state = ThreadState()
            state.views = aligned(bytes(views_bytes(self.geometry)))
            state.own_table = self._near_size and Table(self.geometry, self._near_size)
        state.shared_table = far = self._table
        near = state.own_table or far
        state.far, state.far_buckets = far.words, far.buckets
        state.near, state.near_buckets = near.words, near.buckets
        state.weights, state.network = self._weights
        state.job, state.budget, state.nodes, state.next_poll = pointer(job), budget, 0, 0
        yield state
        idle.append(state)

    def call(self, routine: str, state: ThreadState) -> int:
        """Run one of the driver's routines in this thread, until it returns."""
        return self._routine(routine)(byref(state))

    def run(self, routine: str, job: Job, threads: int, watch: Watch, budget: int = _UNLIMITED) -> bool:
        """Run a routine on new threads, and say whether it finished. Stopped threads end by themselves."""
        if IN_BROWSER:
            return self._run_in_slices(routine, job, watch)
        import threading

        counters: list[Callable[[], int]] = [int] * threads
        running = list(range(threads))
        failures: list[BaseException] = []
        finished = threading.Event()

        def work(number: int) -> None:
            try:
                self.prepare(lambda: job.stop)
                with self.thread(job, budget) as state:
                    counters[number] = lambda: state.nodes
                    self.call(routine, state)
                    counters[number] = partial(int, state.nodes)
            except BaseException as error:
                failures.append(error)
                finished.set()
            finally:
                running.pop()
                # Of several threads on one position, the first to end has the answer.
                if job.threads > 1 or not running:
                    finished.set()

        try:
            for number in range(threads):
                try:
                    threading.Thread(target=work, args=(number,), name="marlin-search").start()
                except RuntimeError as error:
                    raise InputError(f"The system refuses {threads} threads: {error}") from error
            while not finished.wait(max(0.0, min(_WAKE_SECONDS, watch.seconds_left))):
                if watch.expired():
                    return False
                watch.tick(Bounds(*job.bounds), sum(nodes() for nodes in counters))
            if failures:
                raise failures[0]
            return True
        finally:
            job.stop = 1
            watch.nodes += sum(nodes() for nodes in counters)

    def _run_in_slices(self, routine: str, job: Job, watch: Watch) -> bool:
        """`run` in the caller's thread. A batch cannot take up a board again, so it is one slice."""
        self.prepare()
        job.threads, budget = 1, _UNLIMITED if job.count else _LEAST_SLICE
        while not watch.expired():
            job.taken[0], started = 0, watch.seconds
            with self.thread(job, budget) as state:
                self.call(routine, state)
            watch.nodes += state.nodes
            if state.nodes < budget:
                return True
            pace = state.nodes / max(watch.seconds - started, 0.001)  # A browser's clock is that coarse.
            budget = max(int(pace * min(_SLICE_SECONDS, watch.seconds_left)), _LEAST_SLICE)
            watch.tick(Bounds(*job.bounds))
        return False


def job_for(board: Board, known: Bounds, window: Bounds) -> Job:
    """The job of closing a position's bounds within a window."""
    job = Job(floor=window.lower, ceiling=window.upper, boards=pointer_to(pack([board])), threads=1)
    job.bounds[:] = known
    return job


def pack(boards: Sequence[Board]) -> array[int]:
    """Boards as the kernel reads them: two words for each bitboard, the low one first."""
    words = array("Q", bytes(32 * len(boards)))
    try:
        words[::2] = array("Q", chain.from_iterable(boards))
    except OverflowError:
        words[::2] = array("Q", [cells % 2**64 for cells in chain.from_iterable(boards)])
        words[1::2] = array("Q", [cells >> 64 for cells in chain.from_iterable(boards)])
    return words


def pointer_to(words: Any) -> Any:
    """A writable buffer as the kernel's words."""
    return (c_int64 * (memoryview(words).nbytes // 8)).from_buffer(words)
