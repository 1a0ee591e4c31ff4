"""The choice of move that every adapter shares."""

import random
import time
import warnings

from marlin.position import Position
from marlin.solver import Solver


class Opponent:
    """Plays a best move: always the same one or, given a seed, any of them at random."""

    def __init__(self, solver: Solver | None, seed: int | None) -> None:
        self._solver = solver or Solver()
        self._random = None if seed is None else random.Random(seed)

    def choose(self, position: Position, time_limit: float | None) -> int:
        """A best column. If time runs out first, the best-supported one, with a warning."""
        started = time.monotonic()
        choice = self._solver.best_move(position, time_limit)
        if not choice.proven:
            message = "Marlin ran out of time and played a move that is not proven best"
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        elif self._random is not None:
            left = None if time_limit is None else max(0.0, time_limit - (time.monotonic() - started))
            columns = self._solver.move_bounds(position, time_limit=left)
            best = min(choice.upper, max(bounds.upper for bounds in columns if bounds))
            equals = {column for column, bounds in enumerate(columns) if bounds and bounds.lower >= best}
            return self._random.choice(sorted(equals | {choice.column}))
        return choice.column
