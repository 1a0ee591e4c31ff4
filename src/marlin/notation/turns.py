"""The fields of a record that bear on its position: whose turn it is, and the rules of the game."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from marlin.errors import InputError
from marlin.notation.reading import Options, Turn
from marlin.notation.rules import with_rules
from marlin.notation.symbols import colour_of, symbol_of
from marlin.notation.text import field_name

TURN_FIELDS = ("to_play", "mark", "current_player", "to_move", "side_to_move")

_NUMBERED_PLAYER = re.compile(r"PLAYER[ _]?([012])")


def with_fields(record: Mapping[str, Any], options: Options) -> Options:
    """The options with what a record says of the turn and the rules."""
    fields = {field_name(name): value for name, value in record.items() if isinstance(name, str)}
    for name in TURN_FIELDS:
        if isinstance(value := fields.get(name), str | Real) and (symbol := symbol_of(value)):
            options = options._replace(turn=Turn(name, symbol[:24]))
            break
    return with_rules(options, fields)


def player_number(turn: Turn) -> str:
    """A turn's value, with ``player_0`` as ``0``."""
    return numbered[1] if (numbered := _NUMBERED_PLAYER.fullmatch(turn.value)) else turn.value


def colours_to_move(turn: Turn, signed: bool, options: Options) -> tuple[int, ...]:
    """The colours that a turn may name, the likelier first. There are none in a value such as a name."""
    value = player_number(turn)
    from_zero = options.settled and options.settled.players_from_zero
    if from_zero and value in ("0", "1"):
        return (int(value) + 1,)
    if options.symbols and value in options.symbols[1:]:
        return (options.symbols.index(value),)
    if value == "1" and from_zero is None and (turn.field == "current_player" or value != turn.value):
        return (1, 2)  # OpenSpiel, PettingZoo and pgx count their players from 0
    if value == "-1" and not signed:  # nobody in particular
        return ()
    colour = 1 if value == "0" else colour_of(value)
    return (colour,) if colour else ()


def first_by_turn(turn: Turn, lead: int, signed: bool, options: Options) -> int | None:
    """The colour that moved first, if colour 1 has `lead` discs more. A contradiction is refused."""
    # A board with +1 alone does not show that it is signed, but then -1 is to move.
    colours = colours_to_move(turn, signed or lead > 0, options)
    if not colours or not lead:
        return colours[0] if colours else None
    leader = 1 if lead > 0 else 2
    # Where +1 is always the side to move, -1 names the second player and not a colour.
    if 3 - leader not in colours and not (signed and leader == 2):
        raise InputError(f"{turn}, but that player has more discs, so it is the other's turn")
    return leader


def require_turn(turn: Turn, ply: int, options: Options) -> None:
    """Refuse a turn that names the wrong one of the first and the second player."""
    colours = colours_to_move(turn, False, options)
    if colours and 1 + ply % 2 not in colours:
        raise InputError(
            f"{turn}, but after {ply} moves it is the {('first', 'second')[ply % 2]} player's turn"
        )
