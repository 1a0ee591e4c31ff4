"""What is proven so far about each move of one position, and the ways to prove more.

Knowledge comes from three places, cheapest first: the rules, the book, the kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product
from math import inf
from typing import TYPE_CHECKING

from marlin.errors import SearchStopped
from marlin.game.score import ANY_OUTCOME, Bounds, sign, win_score
from marlin.kernel.host.watch import Watch
from marlin.solver.analysis import Choice, Progress
from marlin.solver.known import child_of, known_bounds, known_moves

if TYPE_CHECKING:
    from marlin.book import Book
    from marlin.game.geometry import Geometry
    from marlin.kernel.host.engine import Board, Engine

_SHORT_LOSS_MOVES = 4
_FIRST_TURN = 0.05  # seconds


class Narrowing:
    """One request's work on an unfinished position. Every method returns early when the watch expires."""

    def __init__(
        self,
        geometry: Geometry,
        board: Board,
        book: Book | None,
        engine: Callable[[], Engine],
        threads: int,
        watch: Watch,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self._geometry, self._board, self._ply = geometry, board, board[1].bit_count()
        self._book, self._engine, self._threads = book, engine, threads
        self._watch, self._progress = watch, progress
        self.score = known_bounds(self._geometry, self._board, book)
        self._moves: dict[int, Bounds] = {}

    @property
    def columns(self) -> tuple[Bounds | None, ...]:
        """The bounds of every move, once `prove_moves` or `choose` has run. None for a full column."""
        return tuple(map(self._moves.get, range(self._geometry.width)))

    def prove_score(self, window: Bounds) -> Bounds:
        """Prove the position's score, or that it lies at or past an end of `window`."""
        self._watch.report = self._report if self._progress else None
        self.score = self._narrow(self._board, self.score, window)
        return self.score

    def prove_moves(self, window: Bounds, hurried: bool) -> None:
        """Prove every move's score. In a hurry, learn a little of each move before all of any."""
        if not self._moves:
            self._list_moves()
        if hurried:
            self._prove_in_turns(window)
        for column in self._moves:
            self._narrow_move(column, window)

    def _prove_in_turns(self, window: Bounds) -> None:
        """Give each move the same time, and more in each round, so that no cheap one waits for a dear one.

        A search that is cut short loses little, as the table keeps what it proved.
        """
        reaches = range(self._moves_left() - _SHORT_LOSS_MOVES, 0, -3)
        short_games = [
            sides for reach in reaches for sides in (Bounds(reach, reach + 1), Bounds(-reach - 1, -reach))
        ]
        seconds = _FIRST_TURN
        while not (self._watch.expired() or all(settled(known, window) for known in self._moves.values())):
            left = dict.fromkeys(self._moves, seconds)
            for step, column in product((*short_games, ANY_OUTCOME, window), self._moves):
                if left[column] > 0:
                    began = self._watch.seconds
                    self._narrow_move(column, step, seconds=left[column])
                    left[column] -= self._watch.seconds - began
            seconds *= 2

    def choose(self, hurried: bool) -> Choice:
        """Find a best move. It is proven once its lower bound reaches the upper bound of every other.

        Each step depends only on the yes or no of the steps before, never on what else a search
        happened to prove. So the choice is the same for any table and any number of threads.
        """
        self._list_moves()
        order = list(self._moves)
        if not self._is_best(self._favourite(order)) and not self._watch.expired():
            if hurried:
                short_loss = min(_SHORT_LOSS_MOVES - self._moves_left(), -1)
                for column in order:
                    self._beats(column, short_loss)
            while not self._is_best(self._favourite(order)) and not self._watch.expired():
                asked = self.score
                if asked.exact:  # The score is known, but not which move has it.
                    asked = Bounds(asked.lower - 1, asked.lower)
                probe, likeliest = self._engine().advise(self._board, asked)
                order = [*likeliest, *(column for column in order if column not in likeliest)]
                for column in sorted(order, key=lambda column: -self._moves[column].lower):
                    if self._beats(column, probe):
                        break
        return self.choice_of(self._favourite(order))

    def choice_of(self, column: int) -> Choice:
        """A move with what is proven of it, once `prove_moves` or `choose` has run."""
        return Choice(
            column, self._is_best(column), self._moves[column].lower, self.score.upper, self._watch.nodes
        )

    def favourite(self) -> int:
        """The best-supported move, once `prove_moves` or `choose` has run."""
        return self._favourite(list(self._moves))

    def learn_from(self, other: Narrowing) -> None:
        """Add what other work on the same position has proven of its moves."""
        for column, (lower, upper) in other._moves.items():
            known = self._moves[column]
            self._moves[column] = Bounds(max(known.lower, lower), min(known.upper, upper))
        self.score = _best_of(self.score, self._moves)

    def report_as_it_stands(self) -> None:
        """Keep the progress coming, with these bounds, while another search has the watch."""
        self._watch.report = lambda _, nodes: self._report(self.score, nodes)

    def _moves_left(self) -> int:
        return win_score(self._geometry.cells, self._ply)

    def _is_best(self, column: int) -> bool:
        lower = self._moves[column].lower
        return all(bounds.upper <= lower for other, bounds in self._moves.items() if other != column)

    def _favourite(self, order: list[int]) -> int:
        """The move with the best proven outcome, then the best hope, then the longest proven life."""

        def support(column: int) -> tuple[int, ...]:
            lower, upper = self._moves[column]
            return self._is_best(column), max(lower, -1), sign(upper), lower

        return max(order, key=support)

    def _list_moves(self) -> None:
        for column, (lower, upper) in known_moves(self._geometry, self._board, self._book).items():
            self._moves[column] = Bounds(lower, min(upper, self.score.upper))
        self.score = _best_of(self.score, self._moves)

    def _beats(self, column: int, probe: int) -> bool:
        """Whether a move is proven to score above `probe`. Nothing more is kept of the answer."""
        return self._narrow_move(column, Bounds(probe, probe + 1), only_window=True).lower > probe

    def _narrow_move(
        self, column: int, window: Bounds, only_window: bool = False, seconds: float = inf
    ) -> Bounds:
        known = self._moves[column]
        if settled(known, window):
            return known

        def report(child: Bounds, nodes: int) -> None:
            self._moves[column] = -child
            self._report(_best_of(self.score, self._moves), nodes)

        self._watch.report = report if self._progress else None
        bounds = -self._narrow(child_of(self._geometry, self._board, column), -known, -window, seconds)
        if only_window and settled(bounds, window):
            above = bounds.lower >= window.upper
            bounds = Bounds(window.upper, known.upper) if above else Bounds(known.lower, window.lower)
        self._moves[column] = bounds
        if tuple(map(self._geometry.mirror, self._board)) == self._board:
            self._moves[self._geometry.width - 1 - column] = bounds
        self.score = _best_of(self.score, self._moves)
        return bounds

    def _narrow(self, board: Board, known: Bounds, window: Bounds, seconds: float = inf) -> Bounds:
        if settled(known, window) or self._watch.expired():
            return known
        engine, watch = self._engine(), self._watch
        if seconds >= watch.seconds_left:
            return engine.narrow(board, known, window, self._threads, watch)
        turn = Watch(seconds, watch.stopped)
        turn.nodes, turn.report = watch.nodes, watch.report
        try:
            bounds = engine.narrow(board, known, window, self._threads, turn)
        finally:
            watch.nodes = turn.nodes
        watch.tick(bounds)
        return bounds

    def _report(self, bounds: Bounds, nodes: int) -> None:
        if self._progress:
            self._progress(Progress(*bounds, nodes, self._watch.seconds, self.columns if self._moves else ()))


def settled(bounds: Bounds, window: Bounds) -> bool:
    """Whether these bounds are exact, or lie at or past an end of the window."""
    return max(bounds.lower, window.lower) >= min(bounds.upper, window.upper)


def require_settled(bounds: Bounds, window: Bounds) -> Bounds:
    """These bounds. Raises `SearchStopped` unless they are `settled`."""
    if not settled(bounds, window):
        raise SearchStopped(*bounds)
    return bounds


def value_of(bounds: Bounds, weak: bool) -> int:
    """The score that settled bounds give, or with `weak` its sign."""
    return sign(bounds.lower + bounds.upper) if weak else bounds.lower


def best_of(columns: Iterable[Bounds | None]) -> Bounds:
    """The bounds of a position, from those of its moves."""
    lowers, uppers = zip(*filter(None, columns), strict=True)
    return Bounds(max(lowers), max(uppers))


def _best_of(score: Bounds, moves: dict[int, Bounds]) -> Bounds:
    best = best_of(moves.values())
    return Bounds(max(score.lower, best.lower), min(score.upper, best.upper))
