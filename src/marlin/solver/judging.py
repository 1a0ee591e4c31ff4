"""Where no proof is in reach: sharing a request's time with the judgement, and weighing what it says.

The exact search goes first, so a position that it settles never needs the judgement's kernel. What is
proven always overrules an estimate.
"""

from __future__ import annotations

from collections.abc import Callable
from math import log2
from typing import TYPE_CHECKING

from marlin.game.geometry import Geometry, geometry_of
from marlin.game.score import ANY_SCORE, Bounds, sign
from marlin.kernel.host.watch import Watch
from marlin.solver.analysis import Choice, Estimate, has_outcome
from marlin.solver.narrowing import Narrowing

if TYPE_CHECKING:
    from marlin.book import Book
    from marlin.kernel.host.engine import Board
    from marlin.kernel.host.judge import Judge

_SMALL_CELLS = 30  # such a board is solved from empty in moments
_REACH, _REACH_PER_DOUBLING = 39, 1.5  # the empty cells that a second may well prove, and twice as long
_SHARE_IN_REACH, _SHARE_BEYOND = 0.15, 0.8
_AMPLE_SECONDS = 1.0  # Beyond this, time does more for a proof than for an estimate.
_LEAST_DOUBT = 0.01

_forgone: set[Geometry] = set()


def forgo(geometry: Geometry) -> None:
    """Have this process do without the judgement for some rules, as where there is no compiler."""
    _forgone.add(geometry)


def has_judgement(geometry: Geometry, book: Book | None) -> bool:
    """Whether a game can be beyond proof for long enough to be worth a second kernel."""
    return (
        geometry.cells > _SMALL_CELLS
        and geometry not in _forgone
        and not (book and geometry is geometry_of())
    )


class SplitWatch(Watch):
    """A watch that expires early while some of its time is kept back."""

    kept_back = 0.0

    @property
    def seconds_left(self) -> float:
        return super().seconds_left - self.kept_back


class Judging:
    """One request that proves what it can, and estimates the rest.

    `narrowing` makes a new `Narrowing` of the position. `judge` gives the judgement, or None if this
    request must do without.
    """

    def __init__(
        self,
        geometry: Geometry,
        board: Board,
        narrowing: Callable[[], Narrowing],
        judge: Callable[[], Judge | None],
        threads: int,
        watch: SplitWatch,
    ) -> None:
        self._empty_cells, self._board = geometry.cells - board[1].bit_count(), board
        self._narrowing, self._judge, self._threads, self._watch = narrowing, judge, threads, watch

    def keep_back(self, time_limit: float) -> None:
        """Set the judgement's share of the time aside. It is small where a proof may well come in time."""
        reach = _REACH + _REACH_PER_DOUBLING * log2(time_limit * self._threads)
        share = _SHARE_IN_REACH if self._empty_cells <= reach else _SHARE_BEYOND
        self._watch.kept_back = min(share * time_limit, _AMPLE_SECONDS + _SHARE_IN_REACH * time_limit)

    def choose(self, hurried: bool) -> Choice:
        """A proven best move, or else the one that the judgement likes best among those that may be."""
        narrowing = self._narrowing()
        choice = narrowing.choose(hurried)
        if choice.proven:
            return choice
        self._watch.kept_back = 0.0
        rivals = _rivals(narrowing.columns, choice.column)
        values = self._values(narrowing, rivals, False) if len(rivals) > 1 and choice.lower <= 0 else {}
        if not self._watch.expired():
            # The judgement ends early when it sees a result, and then a proof is often near. Starting anew
            # costs little, as the table has the steps so far, and finds the move that one search would.
            second = self._narrowing()
            if (choice := second.choose(hurried)).proven:
                return choice
            narrowing.learn_from(second)
            choice = narrowing.choice_of(narrowing.favourite())
        rivals = _rivals(narrowing.columns, choice.column)
        column = next((column for column in values if column in rivals), None)
        # A proven win is not given up, nor a proven draw for a game that looks worse.
        if column is None or choice.lower > 0 or (choice.lower == 0 and values[column] <= 0):
            column = choice.column
        return narrowing.choice_of(column)

    def estimate(self) -> Estimate:
        """What can be proven of each move, and the chances of those whose outcome cannot."""
        narrowing = self._narrowing()
        narrowing.prove_moves(ANY_SCORE, hurried=True)
        self._watch.kept_back = 0.0
        doubtful = {
            column: bounds
            for column, bounds in enumerate(narrowing.columns)
            if bounds and not has_outcome(bounds)
        }
        values = self._values(narrowing, doubtful, True) if doubtful else {}
        narrowing.prove_moves(ANY_SCORE, hurried=True)
        columns = narrowing.columns
        chances = tuple(
            bounds and _chance(bounds, values.get(column)) for column, bounds in enumerate(columns)
        )
        rivals = _rivals(columns, favourite := narrowing.favourite())
        best = max(
            rivals,
            key=lambda column: (chances[column] or 0, max(rivals[column].lower, -1), values.get(column, 0)),
        )
        return Estimate(columns, chances, best if values.keys() & rivals.keys() else favourite)

    def _values(self, narrowing: Narrowing, columns: dict[int, Bounds], every_move: bool) -> dict[int, int]:
        """The judgement's value of these moves. Without `every_move` only the first, its choice, is fresh."""
        if not (judge := self._judge()):
            return {}
        narrowing.report_as_it_stands()
        return judge.values(self._board, columns, every_move, self._threads, self._watch)


def _rivals(columns: tuple[Bounds | None, ...], favourite: int) -> dict[int, Bounds]:
    """The best-supported move, and those that may be better. A lost one is not, while there is hope."""
    moves = {column: bounds for column, bounds in enumerate(columns) if bounds}
    least = max(moves[favourite].lower, -1) if moves[favourite].upper >= 0 else moves[favourite].lower
    return {column: bounds for column, bounds in moves.items() if column == favourite or bounds.upper > least}


def _chance(bounds: Bounds, value: int | None) -> float | None:
    """The expected points of a move: by its outcome if that is proven, else by its value, within bounds."""
    from marlin.kernel.shared.values import chance_of

    least, most = ((sign(score) + 1) / 2 for score in bounds)
    if has_outcome(bounds):
        return least
    return None if value is None else min(max(chance_of(value), least, _LEAST_DOUBT), most, 1 - _LEAST_DOUBT)
