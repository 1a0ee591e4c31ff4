"""Kaggle's replays, of ConnectX and of the Game Arena."""

from collections.abc import Mapping
from typing import Any

from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.game.moves import Game
from marlin.notation.moves import Moves
from marlin.notation.options import Options
from marlin.notation.symbols import symbol_of
from marlin.notation.text import quote


def parse_replay(replay: Mapping[str, Any], options: Options) -> Moves:
    """The moves in a replay."""
    info, configuration = replay.get("info"), replay.get("configuration")
    if not (isinstance(info, Mapping) and isinstance(actions := info.get("actionHistory"), list)):
        return Moves.of(_steps(replay["steps"], options), options._replace(zero_based=False))
    game = configuration.get("openSpielGameName") if isinstance(configuration, Mapping) else None
    if game not in (None, "connect_four"):
        raise InputError(f"The replay is of the game {quote(game)}, not connect_four")
    if not all(isinstance(action, str | int) for action in actions):
        raise InputError("The replay's actionHistory must be a list of columns")
    return Moves.of(list(map(symbol_of, actions)), options._replace(zero_based=True))


def _steps(steps: Any, options: Options) -> str:
    """The moves from the boards: an action may be a dummy, or an illegal last move."""
    moves, rules = "", options.geometry.rules
    try:
        boards = [list(step[0]["observation"]["board"]) for step in steps]
    except (KeyError, IndexError, TypeError):
        raise InputError("Each step of a replay must hold a board in agent 0's observation") from None
    for number, board in enumerate(boards):
        open_columns = [name for name in column_names(rules.width) if moves.count(name) < rules.height]
        for candidate in (moves + name for name in ("", *open_columns)):
            if board == list(Game(candidate, rules).cells):
                moves = candidate
                break
        else:
            raise InputError(f"The board at step {number} of the replay does not follow by one legal move")
    return moves
