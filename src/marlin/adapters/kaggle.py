"""A perfect agent for Kaggle's ConnectX."""

from collections.abc import Mapping
from typing import Any

from marlin.adapters._opponent import PERFECT, Opponent
from marlin.errors import InputError
from marlin.position import Position
from marlin.solver import Solver

__all__ = ["KaggleAgent"]

# A move may use this much of its own clock, and of what is left in the bank. The bank also pays
# for a first run's compile, which is why so little of it is spent.
_SHARE_OF_MOVE_CLOCK = 0.75
_SHARE_OF_BANK = 0.1
_REQUIRED = object()


class KaggleAgent:
    """Call it as ``agent(observation, configuration)`` for a 0-based column.

    It plays by the configuration's size and ``inarow``. It keeps to the clock that the two arguments
    state, or to `time_limit` seconds a move if that is given. With a `seed` it varies its play among
    the best moves. A `level` below 8 makes it weaker.

    >>> board = [0] * 28 + [0, 0, 2, 2, 0, 0, 0] + [0, 1, 1, 1, 2, 0, 0]
    >>> KaggleAgent()({"board": board, "mark": 1}, {"rows": 6, "columns": 7, "inarow": 4})
    0
    """

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        seed: int | None = None,
        time_limit: float | None = None,
        level: int = PERFECT,
    ) -> None:
        self._opponent = Opponent(solver, seed, level)
        self._time_limit = time_limit

    def __call__(self, observation: Any, configuration: Any = None) -> int:
        position = Position.from_array(
            _field(observation, "board"),
            "kaggle",
            width=_field(configuration, "columns", 7),
            height=_field(configuration, "rows", 6),
            connect=_field(configuration, "inarow", 4),
        )
        mark = _field(observation, "mark", position.player)
        if mark != position.player and not position.is_over:
            raise InputError(f"The observation is for mark {mark!r}, but player {position.player} is to move")
        time_limit = self._time_limit
        if time_limit is None:
            bank = _field(observation, "remainingOverageTime", 0)
            time_limit = time_for_move(_field(configuration, "actTimeout", 2), bank)
        return self._opponent.choose(position, time_limit)


def time_for_move(move_clock: float, bank: float) -> float:
    """The seconds that a search may take, on a clock like Kaggle's."""
    return _SHARE_OF_MOVE_CLOCK * move_clock + _SHARE_OF_BANK * max(0, bank)


def _field(record: Any, name: str, default: Any = _REQUIRED) -> Any:
    value = record.get(name, default) if isinstance(record, Mapping) else getattr(record, name, default)
    if value is _REQUIRED:
        raise InputError(f"The observation has no {name!r}. In a replay, only agent 0's observation holds it")
    return value
