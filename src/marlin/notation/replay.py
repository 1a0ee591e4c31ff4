"""Kaggle's replays, of ConnectX and of the Game Arena."""

from collections.abc import Mapping
from typing import Any

from marlin.errors import InputError
from marlin.notation.moves import play
from marlin.notation.reading import Options, Reading
from marlin.notation.symbols import symbol_of
from marlin.notation.text import quote
from marlin.position import Position


def read_replay(replay: Mapping[str, Any], options: Options) -> Reading:
    """The game in a replay."""
    info, configuration = replay.get("info"), replay.get("configuration")
    if not (isinstance(info, Mapping) and isinstance(actions := info.get("actionHistory"), list)):
        return _read_steps(replay["steps"], options)
    game = configuration.get("openSpielGameName") if isinstance(configuration, Mapping) else None
    if game not in (None, "connect_four"):
        raise InputError(f"The replay is of the game {quote(game)}, not connect_four")
    if not all(isinstance(action, str | int) for action in actions):
        raise InputError("The replay's actionHistory must be a list of columns")
    return Reading(play(list(map(symbol_of, actions)), options._replace(zero_based=True)))


def _read_steps(steps: Any, options: Options) -> Reading:
    """The game from the boards: an action may be a dummy, or an illegal last move."""
    geometry = options.geometry
    position = Position("", *geometry.rules)
    try:
        boards = [list(step[0]["observation"]["board"]) for step in steps]
    except (KeyError, IndexError, TypeError):
        raise InputError("Each step of a replay must hold a board in agent 0's observation") from None
    for number, board in enumerate(boards):
        for candidate in (position, *map(position.play, position.legal_moves)):
            if board == [owner for row in candidate.grid for owner in row]:
                position = candidate
                break
        else:
            raise InputError(f"The board at step {number} of the replay does not follow by one legal move")
    return Reading(position)
