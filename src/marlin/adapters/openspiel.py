"""A perfect bot for OpenSpiel's ``connect_four``."""

import copy
import copyreg
from typing import Any

from marlin.adapters._opponent import PERFECT, Opponent
from marlin.errors import InputError, MarlinError
from marlin.position import Position
from marlin.solver import Solver

try:
    import pyspiel
except ImportError:
    raise MarlinError("The OpenSpiel bot needs the open_spiel package: pip install open_spiel") from None

__all__ = ["OpenSpielBot"]


class OpenSpielBot(pyspiel.Bot):  # type: ignore[misc]
    """A ``pyspiel.Bot`` for either player.

    With a `seed` it varies its play among the best moves. A `level` below 8 makes it weaker.
    """

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        seed: int | None = None,
        time_limit: float | None = None,
        level: int = PERFECT,
    ) -> None:
        pyspiel.Bot.__init__(self)
        self._opponent = Opponent(solver, seed, level)
        self._time_limit = time_limit

    def step(self, state: Any) -> int:
        """The action to play in this state."""
        return self._opponent.choose(_position_of(state), self._time_limit)

    def provides_policy(self) -> bool:
        """True: `get_policy` and `step_with_policy` work."""
        return True

    def get_policy(self, state: Any) -> list[tuple[int, float]]:
        """Each legal action and its chance. A level below 8 draws its move first, and gives that all."""
        return _policy(state, self._opponent.candidates(_position_of(state), self._time_limit))

    def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
        """The policy, and an action drawn from it."""
        candidates = self._opponent.candidates(_position_of(state), self._time_limit)
        return _policy(state, candidates), self._opponent.pick(candidates)

    def is_clonable(self) -> bool:
        """True: `clone` works."""
        return True

    def clone(self) -> "OpenSpielBot":
        """A bot with the same settings and solver. As OpenSpiel asks, its random choices are its own."""
        twin = copy.copy(self)
        twin._opponent = self._opponent.clone()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return copyreg.__newobj__, (type(self),), vars(self)  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        pyspiel.Bot.__init__(self)  # the C++ half, which cannot be pickled and holds nothing
        self.__dict__.update(state)

    def restart_at(self, state: Any) -> None:
        """Start from any state. The bot keeps nothing about a game, so there is nothing to do."""


_blank = OpenSpielBot.__new__
"""Stored pickles name it."""


def _policy(state: Any, candidates: list[int]) -> list[tuple[int, float]]:
    return [(action, (action in candidates) / len(candidates)) for action in state.legal_actions()]


def _position_of(state: Any) -> Position:
    game = state.get_game()
    name, parameters = game.get_type().short_name, game.get_parameters()
    if name != "connect_four":
        raise InputError(f"Marlin plays connect_four, not {name}")
    width, height = parameters.get("columns", 7), parameters.get("rows", 6)
    connect = parameters.get("x_in_row", 4)
    history, grid = state.history(), str(state)
    if len(history) != grid.count("x") + grid.count("o"):
        # The state was set up from a board, so its history lacks the first moves.
        return Position.parse(grid, width=width, height=height, connect=connect)
    position = Position("", width, height, connect)
    for action in history:
        position = position.play(action)
    return position
