"""`Solver`, the entry point to the book and the kernel."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from operator import index
from typing import TYPE_CHECKING, Protocol, TypeAlias, Unpack

from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import geometry_of
from marlin.game.score import ANY_OUTCOME, ANY_SCORE, Bounds
from marlin.position import Position, bitboards, require_unfinished
from marlin.solver.analysis import Analysis, Choice, Estimate, Progress
from marlin.solver.equipment import Equipment
from marlin.solver.judging import Judging, SplitWatch
from marlin.solver.narrowing import Narrowing, require_settled, settled, value_of
from marlin.system.cores import all_cores

if TYPE_CHECKING:
    from marlin.kernel.host.judge import Judge
    from marlin.kernel.host.watch import Watch
    from marlin.notation.stated import Stated
    from marlin.solver.batches import Labels

MAX_THREADS = 512

OnProgress: TypeAlias = Callable[[Progress], None] | None


class StopSignal(Protocol):
    """Anything that can say "stop", such as a `threading.Event`."""

    def is_set(self) -> bool: ...


class Solver:
    """Proves scores, on boards of any supported size and rules.

    >>> Solver().analyze(Position("121212")).best_moves
    (0,)

    A solver keeps its table between calls, is safe to share between threads and across a fork, and
    is pickled as its settings. `threads` defaults to every core, and `table_mb` to 64, or 256 on boards
    of more than 42 cells. `book` is True for the book that ships with Marlin, False or None for no
    book, or the path of a book file.

    The methods that search one position share three options. `time_limit` is in seconds. `progress`
    is called in the caller's thread about ten times a second. `stop` ends the search once it is set.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        table_mb: float | None = None,
        book: bool | str | os.PathLike[str] | None = True,
    ) -> None:
        if threads is not None and not (hasattr(threads, "__index__") and 1 <= threads <= MAX_THREADS):
            raise InputError(f"The number of threads must be 1 to {MAX_THREADS}, not {threads!r:.40}")
        if table_mb is not None:
            from marlin.kernel.host.storage import require_memory

            require_memory(table_mb)
        self._threads = index(threads) if threads else all_cores()
        self._equipment = Equipment(table_mb, book)
        self._nodes = self._stops = 0
        path = self._equipment.own_book and os.path.abspath(self._equipment.own_book.path)
        self._settings = {"threads": threads, "table_mb": table_mb, "book": path or book}

    def __reduce__(self) -> tuple[Callable[[], Solver], tuple[()]]:
        return partial(type(self), **self._settings), ()  # type: ignore[arg-type]

    @property
    def threads(self) -> int:
        """How many threads a long search uses."""
        return self._threads

    @property
    def table_mb(self) -> float | None:
        """The table size that was asked for; None for the default."""
        return self._equipment.table_mb

    @property
    def nodes(self) -> int:
        """The positions searched by all calls that have returned."""
        return self._nodes

    def solve(
        self,
        position: Position,
        *,
        weak: bool = False,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> int:
        """The score for the side to move; with `weak`, its sign. Raises `SearchStopped` if cut short."""
        window = ANY_OUTCOME if weak else ANY_SCORE
        bounds = score_within(self, position, window, time_limit, progress, stop)
        return value_of(require_settled(bounds, window), weak)

    def analyze(
        self,
        position: Position,
        *,
        weak: bool = False,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> Analysis:
        """The score of every move, or with `weak` only the signs. Raises `SearchStopped` if cut short."""
        window = ANY_OUTCOME if weak else ANY_SCORE
        with self._watch(time_limit, stop) as watch:
            narrowing = self._narrowing(position, watch, progress)
            narrowing.prove_moves(window, hurried=False)
        columns = narrowing.columns
        if not all(settled(bounds, window) for bounds in columns if bounds):
            raise SearchStopped(*narrowing.score)
        return Analysis(
            position, tuple(value_of(bounds, weak) if bounds else None for bounds in columns), watch.nodes
        )

    def move_bounds(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> tuple[Bounds | None, ...]:
        """What can be proven of every move's score in the time given. None for a full column."""
        with self._watch(time_limit, stop) as watch:
            narrowing = self._narrowing(position, watch, progress)
            narrowing.prove_moves(ANY_SCORE, hurried=time_limit is not None)
        return narrowing.columns

    def estimate(
        self,
        position: Position,
        time_limit: float = 1.0,
        *,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> Estimate:
        """`move_bounds` in the time given, and an estimate of each move whose outcome that leaves open."""
        if time_limit is None or time_limit == inf:
            raise InputError("An estimate needs a time limit: with none, `move_bounds` proves every move")
        with self._watch(time_limit, stop) as watch:
            return self._judging(position, time_limit, watch, progress).estimate()

    def best_move(
        self,
        position: Position,
        time_limit: float | None = None,
        *,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> Choice:
        """A best move, with no more proven than that takes. If cut short, the one that looks best."""
        with self._watch(time_limit, stop) as watch:
            hurried = time_limit is not None or stop is not None
            return self._judging(position, time_limit, watch, progress).choose(hurried)

    def best_line(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> tuple[int, ...]:
        """The columns of a perfect game from here to its end. Raises `SearchStopped` if cut short."""
        with self._watch(time_limit, stop) as watch:
            score = first = self._narrowing(position, watch, progress).prove_score(ANY_SCORE)
            line = []
            while not position.is_over:
                narrowing = self._narrowing(position, watch, progress)
                narrowing.score = score
                choice = narrowing.choose(hurried=False)
                if not (choice.proven and score.exact):
                    raise SearchStopped(*first)
                line.append(choice.column)
                position, score = position.play(choice.column), -score
        return tuple(line)

    def solve_many(self, positions: Iterable[Position], *, weak: bool = False) -> list[int]:
        """`solve` for each position, in a compiled loop on all threads. They must share their rules."""
        from marlin.solver.many import score_positions

        return score_positions(self, list(positions), every_move=False, weak=weak)

    def analyze_many(
        self, positions: Iterable[Position], *, weak: bool = False
    ) -> list[tuple[int | None, ...]]:
        """The score of every move of each position, as `solve_many`. None for a full column."""
        from marlin.solver.many import score_positions

        return score_positions(self, list(positions), every_move=True, weak=weak)

    def label(  # type: ignore[misc]
        self,
        boards: object,
        layout: str | None = None,
        *,
        weak: bool = False,
        time_limit: float | None = None,
        **options: Unpack[Stated],
    ) -> Labels:
        """The scores of a batch of boards, as `Position.from_array` reads them, in masked NumPy arrays.

        With `weak` they are only the signs. A board whose moves are not all proven within `time_limit`
        seconds is masked, and a `RuntimeWarning` says how many were.
        """
        from marlin.notation.stated import options_of
        from marlin.solver.batches import label_boards

        options["layout"] = layout
        return label_boards(self, boards, options_of(**options), weak, time_limit)

    def load(
        self,
        width: int = 7,
        height: int = 6,
        connect: int = 4,
        cylinder: bool = False,
        *,
        estimates: bool = True,
    ) -> None:
        """Load the kernels and tables for some rules now, so that no search has to.

        Without `estimates`, it leaves out the kernel that only `estimate` and `best_move` may need.
        """
        geometry = geometry_of(width, height, connect, cylinder)
        judged = self._equipment.estimates(geometry)
        self._equipment.engine(geometry).prepare()
        if estimates and judged:
            self._equipment.judge(geometry)

    def stop(self) -> None:
        """End every search that is running on this solver. Later ones are not affected."""
        self._stops += 1

    def clear(self) -> None:
        """Empty the table and give its memory back."""
        self._equipment.clear()

    @contextmanager
    def _watch(self, time_limit: float | None, stop: StopSignal | None) -> Iterator[SplitWatch]:
        stops = self._stops
        watch = SplitWatch(time_limit, lambda: self._stops != stops or (stop is not None and stop.is_set()))
        try:
            yield watch
        finally:
            with self._equipment.lock():
                self._nodes += watch.nodes

    def _narrowing(self, position: Position, watch: Watch, progress: OnProgress) -> Narrowing:
        require_unfinished(position)
        geometry, mine, occupied = bitboards(position)
        book, engine = self._equipment.book(geometry), partial(self._equipment.engine, geometry, watch)
        return Narrowing(geometry, (mine, occupied), book, engine, self._threads, watch, progress)

    def _judging(
        self, position: Position, time_limit: float | None, watch: SplitWatch, progress: OnProgress
    ) -> Judging:
        require_unfinished(position)
        geometry, mine, occupied = bitboards(position)
        judged = time_limit != 0 and self._equipment.estimates(geometry)

        def judge() -> Judge | None:
            if judged and watch.stopped():  # A stop waits for no compiler.
                return self._equipment.judges.get(geometry)
            return self._equipment.judge(geometry, watch) if judged else None

        narrowing = partial(self._narrowing, position, watch, progress)
        judging = Judging(geometry, (mine, occupied), narrowing, judge, self._threads, watch)
        if judged and time_limit and time_limit < inf:
            judging.keep_back(float(time_limit))
        return judging


def score_within(
    solver: Solver,
    position: Position,
    window: Bounds,
    time_limit: float | None,
    progress: OnProgress,
    stop: StopSignal | None,
) -> Bounds:
    """Bounds on a position's score that are exact or past an end of `window`, time allowing."""
    with solver._watch(time_limit, stop) as watch:
        return solver._narrowing(position, watch, progress).prove_score(window)


def moves_within(
    solver: Solver,
    position: Position,
    window: Bounds,
    time_limit: float | None,
    progress: OnProgress,
    stop: StopSignal | None,
) -> tuple[Bounds | None, ...]:
    """The same for each column in turn, with None for a full one."""
    with solver._watch(time_limit, stop) as watch:
        narrowing = solver._narrowing(position, watch, progress)
        narrowing.prove_moves(window, hurried=False)
    return narrowing.columns


def can_estimate(solver: Solver, position: Position) -> bool:
    """Whether a solver uses the judgement in this position's game."""
    return solver._equipment.estimates(bitboards(position)[0])
