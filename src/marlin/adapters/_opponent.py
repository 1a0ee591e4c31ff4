"""The choice of move that every adapter shares."""

import random
import warnings

from marlin.player import LEVELS, Player
from marlin.position import Position
from marlin.solver import Solver
from marlin.system.clock import Clock

PERFECT = len(LEVELS)


class Opponent:
    """Plays at a level. The perfect one always plays the same best move or, given a seed, any at random."""

    def __init__(self, solver: Solver | None, seed: int | None, level: int) -> None:
        self._solver, self._seed = solver or Solver(), seed
        self._player = Player(level, seed=seed, solver=self._solver)
        self._random = random.Random(seed)

    def __reduce__(self) -> tuple[type["Opponent"], tuple[Solver, int | None, int]]:
        return Opponent, (self._solver, self._seed, self._player.level)

    def clone(self) -> "Opponent":
        """One that shares the solver, and throws dice of its own."""
        seed = None if self._seed is None else self._random.getrandbits(64)
        return Opponent(self._solver, seed, self._player.level)

    def choose(self, position: Position, time_limit: float | None) -> int:
        """The column to play."""
        return self.pick(self.candidates(position, time_limit))

    def pick(self, candidates: list[int]) -> int:
        """Any one of the `candidates`."""
        return self._random.choice(candidates)

    def candidates(self, position: Position, time_limit: float | None) -> list[int]:
        """The columns that it is equally likely to play. A weaker level has thrown its dice, and gives one.

        If the perfect level runs out of time, it gives the best-supported column, with a warning.
        """
        if self._player.level < PERFECT:
            self._player.time_limit = time_limit
            return [self._player.choose(position).column]
        clock = Clock(time_limit)
        choice = self._solver.best_move(position, time_limit)
        if not choice.proven:
            message = "Marlin ran out of time and played a move that is not proven best"
            warnings.warn(message, RuntimeWarning, stacklevel=4)
        if not choice.proven or self._seed is None:
            return [choice.column]
        columns = self._solver.move_bounds(position, time_limit=clock.time_limit)
        best = min(choice.upper, max(bounds.upper for bounds in columns if bounds))
        equals = {column for column, bounds in enumerate(columns) if bounds and bounds.lower >= best}
        return sorted(equals | {choice.column})
