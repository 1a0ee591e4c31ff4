"""One position's proof from start to end, under a clock."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from operator import call
from time import monotonic
from typing import TYPE_CHECKING

from marlin.certificate.check import Claim, InvalidProof
from marlin.certificate.write import write
from marlin.errors import MarlinError, SearchStopped
from marlin.frontier.proving.effort import Tactics
from marlin.frontier.proving.levels import kept_levels
from marlin.frontier.proving.strategy import Levels, Node, Strategy
from marlin.game.score import ANY_OUTCOME
from marlin.position import Position, require_unfinished
from marlin.solver import Solver
from marlin.solver.narrowing import require_settled, value_of

if TYPE_CHECKING:
    from marlin.frontier.solving.request import Solving

_BEAT_SECONDS = 0.1


class Proving:
    """The job of proving one position's outcome.

    `progress` gets the steps done, the steps in all and a few words, ten times a second from another thread.
    With a checkpoint that is `kept`, its workers search in place of the solver, and it has the levels.
    """

    def __init__(
        self,
        position: Position,
        solver: Solver,
        time_limit: float | None = None,
        progress: Callable[[int, int, str], None] | None = None,
        kept: Solving | None = None,
    ) -> None:
        require_unfinished(position)
        self._position, self._solver, self._progress = position, solver, progress
        self._kept = kept
        self._time_limit = float("inf") if time_limit is None else time_limit
        self._started, self._doing = 0.0, "finding the outcome"
        self._plies_left = position.width * position.height - position.ply
        self._done, self._total = 0, 1
        self.strategies: dict[int, Strategy] = {}
        """By the parity of the plies at which their prover moves."""

    def run(self) -> tuple[Claim, bytes]:
        """The claim, and the file that proves it. The checker has walked it."""
        position = self._position
        self._solver.load(*position.rules, estimates=False)  # a first compile is not on the clock
        self._started = monotonic()
        try:
            with self._heartbeat(), self._levels() as levels:
                outcome = ("loss", "draw", "win")[1 + self._outcome()]
                width, height, connect, cylinder = position.rules
                claim = Claim(width, height, position.moves, outcome, connect, cylinder)
                self._find_strategies(claim, levels)
                self._doing = "checking"
                return claim, write(claim, self._column)
        except SearchStopped:
            raise MarlinError(f"No proof within {self._time_limit:g} s: still {self._doing}") from None
        except InvalidProof as error:
            raise MarlinError(f"The checker refuses the proof: {error}") from error

    def _levels(self) -> AbstractContextManager[Levels]:
        if self._kept is None:
            return nullcontext(call)
        return kept_levels(self._kept.request.folder, self._position, self._kept.notify)

    def _outcome(self) -> int:
        if self._kept is None:
            return self._solver.solve(self._position, weak=True)
        bounds = self._kept.bounds(self._position, ANY_OUTCOME)
        return value_of(require_settled(bounds, ANY_OUTCOME), weak=True)

    def _find_strategies(self, claim: Claim, levels: Levels) -> None:
        _, mover, other = claim.start()
        board, position = Tactics(*self._position.rules), self._position
        solver = self._solver
        scores = self._kept.scores if self._kept else lambda positions, ceiling: solver.solve_many(positions)
        provers = {"win": [True], "draw": [True, False], "loss": [False]}[claim.outcome]
        self._total = len(provers) * self._plies_left + 1
        for prover_starts in provers:
            strategy = Strategy(board, claim.outcome != "draw", scores)
            self.strategies[(position.ply + (not prover_starts)) % 2] = strategy
            self._doing = "choosing moves"
            start = Node(position, mover, other) if prover_starts else Node(position, other, mover)
            strategy.grow(start, prover_starts, self._reached, levels)
        self._done = self._total - 1

    def _reached(self, ply: int) -> None:
        self._done = (len(self.strategies) - 1) * self._plies_left + ply - self._position.ply
        self._keep_time()

    def _column(self, mine: int, theirs: int) -> int:
        self._keep_time()
        return self.strategies[(mine | theirs).bit_count() % 2].column(mine, theirs)

    def _keep_time(self) -> None:
        if monotonic() - self._started >= self._time_limit:
            raise SearchStopped(-1, 1)

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        """The solver's batches have neither a clock nor progress, so a thread gives them both."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(_BEAT_SECONDS):
                seconds = monotonic() - self._started
                if seconds >= self._time_limit:
                    self._solver.stop()
                if self._progress:
                    moves = sum(len(strategy.answers) for strategy in list(self.strategies.values()))
                    self._progress(
                        self._done, self._total, f"{self._doing}, {moves:,} moves, {seconds:.0f} s"
                    )

        thread = threading.Thread(target=beat, name="marlin-proving", daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
