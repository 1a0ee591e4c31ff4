"""A perfect bot for OpenSpiel's ``connect_four``."""

from typing import Any

from marlin.adapters._opponent import Opponent
from marlin.errors import InputError, MarlinError
from marlin.position import Position
from marlin.solver import Solver

try:
    import pyspiel
except ImportError:
    raise MarlinError("The OpenSpiel bot needs the open_spiel package: pip install open_spiel") from None

__all__ = ["OpenSpielBot"]


class OpenSpielBot(pyspiel.Bot):  # type: ignore[misc]
    """A ``pyspiel.Bot`` for either player. With a `seed` it varies its play among the best moves."""

    def __init__(
        self, solver: Solver | None = None, *, seed: int | None = None, time_limit: float | None = None
    ) -> None:
        pyspiel.Bot.__init__(self)
        self._opponent = Opponent(solver, seed)
        self._time_limit = time_limit

    def step(self, state: Any) -> int:
        """The action to play in this state."""
        return self._opponent.choose(_position_of(state), self._time_limit)

    def restart_at(self, state: Any) -> None:
        """Start from any state. The bot keeps nothing about a game, so there is nothing to do."""


def _position_of(state: Any) -> Position:
    game = state.get_game()
    name, parameters = game.get_type().short_name, game.get_parameters()
    if name != "connect_four":
        raise InputError(f"Marlin plays connect_four, not {name}")
    if parameters.get("x_in_row", 4) != 4:
        raise InputError(f"Marlin plays four in a row, but the game has x_in_row={parameters['x_in_row']}")
    width, height = parameters.get("columns", 7), parameters.get("rows", 6)
    history, grid = state.history(), str(state)
    if len(history) != grid.count("x") + grid.count("o"):
        # The state was set up from a board, so its history lacks the first moves.
        return Position.parse(grid, width=width, height=height)
    position = Position("", width, height)
    for action in history:
        position = position.play(action)
    return position
