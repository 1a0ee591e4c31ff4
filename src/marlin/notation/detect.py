"""Telling the forms apart, and handing each to its reader."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from numbers import Integral, Real
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import MAX_BITS
from marlin.notation import grids, layouts, moves, nested, replay
from marlin.notation.boards import Board, read_board
from marlin.notation.drawings import grid_lines
from marlin.notation.layouts import UCI_OUTCOMES, layout_for
from marlin.notation.reading import Options, Reading
from marlin.notation.symbols import symbol_of
from marlin.notation.text import MAX_BYTES, MAX_NESTING, clean, quote
from marlin.notation.turns import colours_to_move, require_turn, with_fields
from marlin.position import Position
from marlin.system.text import decode

_FIELDS = ("moves", "pos", "position", "board", "observation", "grid")
_SEPARATORS = re.compile(r"""[\s,;|"']+""")
_CELL_NUMBERS = {"0", "1", "2", "-1"}
_EXACT_BELOW = {2: 1 << 11, 4: 1 << 24}
"""By the size of a float in bytes, the whole numbers that it holds exactly."""


class RowValues:
    """The values in a file's row that spell its position, and the fields that bear on it."""

    def __init__(self, values: Sequence[Any], fields: Mapping[str, Any]) -> None:
        self.values = values
        self.fields = fields


def read_value(value: Any, options: Options) -> Reading:
    """The position in text, or in a value as JSON, Parquet and NumPy hold them."""
    found = [(parse(part, told), told) for part, told in parts(value, options)]
    has_board = any(isinstance(part, Board) for part, _ in found)
    first, *others = (_read_part(part, told, has_board) for part, told in found)
    if any(other.position != first.position for other in others):
        if isinstance(value, RowValues):
            raise InputError("The row's fields hold different positions: choose one with --field")
        raise InputError("The object has several fields that hold different positions: give one")
    return first


def parts(value: Any, options: Options, depth: int = 0) -> Iterator[tuple[Any, Options]]:
    """Each spelling of the position in a value, unwrapped, with what the fields around it say."""
    if isinstance(value, InputError):  # a row that its file could not give
        raise InputError(str(value))
    if isinstance(value, bytes | bytearray):
        if len(value) > MAX_BYTES:
            raise InputError(f"The position is too long: the limit is {MAX_BYTES:,} bytes")
        value = decode(bytes(value))
    if depth > MAX_NESTING:
        raise InputError(f"The position is nested too deeply: the limit is {MAX_NESTING} levels")
    inner: Sequence[Any] = ()
    if isinstance(value, str):
        value = clean(value)
        inner = [nested.load(value.strip())] if nested.is_nested(value.strip()) else ()
    elif isinstance(value, RowValues):
        if not value.values:
            raise InputError("The position is missing (the empty board is written -)")
        inner, options = value.values, with_fields(value.fields, options)
    elif isinstance(value, Mapping):
        options = with_fields(value, options)
        if "steps" not in value and not (inner := [value[n] for n in _FIELDS if value.get(n) is not None]):
            raise InputError(f"The object has none of the fields that hold a position: {', '.join(_FIELDS)}")
    for item in inner:
        yield from parts(item, options, depth + 1)
    if not inner:
        yield value, options


def parse(part: Any, options: Options) -> Board | Reading:
    """One of the `parts`: the game that it lists, or the board that it shows."""
    if isinstance(part, Board):
        return part
    if isinstance(part, str):
        if not (options.arrays_only or options.zero_based) and moves.is_plain(part, size := options.geometry):
            return Reading(Position(part, *size.rules))
        return _read_text(part, options)
    if isinstance(part, list | tuple) or getattr(part, "ndim", None):
        return _read_list(part, options)
    if isinstance(part, Mapping):
        return replay.read_replay(part, options)
    if isinstance(part, Real) and not isinstance(part, bool):
        return _read_number(part, options)
    raise InputError(f"Expected a position, such as '4453', not {quote(part)}")


def _read_part(found: Board | Reading, options: Options, beside_board: bool) -> Reading:
    if isinstance(found, Board):
        found = read_board(found, options)
    elif options.turn and not (beside_board or found.position.is_over):  # there it names a board's colour
        require_turn(options.turn, found.position.ply, options)
    return found.assuming(*ignored_turn(options))


def ignored_turn(options: Options) -> tuple[str, ...]:
    """The note for a turn that names no colour."""
    if options.turn is None or colours_to_move(options.turn, True, options):
        return ()
    return (f"Ignored the field {options.turn.field} where it names neither colour",)


def _read_number(number: Any, options: Options) -> Board | Reading:
    """A move string that a program has stored as a number."""
    if isinstance(number, Integral):
        if not 0 <= int(number) < 10**MAX_BITS:
            raise InputError(f"Expected a position, such as '4453', not {quote(int(number))}")
        text = str(number)
    elif not (number >= 0 and float(number).is_integer()):
        raise InputError(f"Expected a position, such as '4453', not {quote(float(number))}")
    elif number >= _EXACT_BELOW.get(getattr(number, "itemsize", 8), inf):
        raise InputError(f"{number} is stored as a short float and the digits are lost: store moves as text")
    else:
        text = repr(float(number))
    reading = _read_text(text, options)
    if options.zero_based and text.isdigit():
        return reading.assuming(f"Assumed that the number {quote(text)} has lost no leading 0")
    return reading


def _read_text(text: str, options: Options) -> Board | Reading:
    line = text.strip()
    if moves.is_link(line):
        return moves.read_link(line, options)
    if options.arrays_only and line != "-":
        return _read_text_in_layout(text, options)
    if "\n" not in line and (board := _read_flat_board(_fields(line), options)):
        return board
    are_moves = (line.isascii() and line.isdigit()) or moves.is_game_record(line)
    if not are_moves and grids.is_grid(lines := grid_lines(text, options)):
        return grids.parse_grid(lines, options)
    return moves.read_moves(line, options)


def _fields(line: str) -> list[str]:
    """The values in a line: its words, or the characters of its only word."""
    words = [word for word in _SEPARATORS.split(line) if word]
    return list(words[0]) if len(words) == 1 else words


def _read_text_in_layout(text: str, options: Options) -> Board:
    may_be_drawn = options.layout != "uci" and not (options.symbols or options.column_major)
    if may_be_drawn and re.search(r"[xoXO]|\.\.|-\+", text):
        lines = grid_lines(text, options)
        if grids.is_grid(lines):  # the library's own drawing of the board, not its array
            return grids.parse_grid(lines, options)
    rows = [fields for line in re.split("[\n/]", text) if (fields := _fields(line))]
    return _read_stated(*nested.flatten(rows[0] if len(rows) == 1 else rows), options)


def _read_stated(shape: tuple[int, ...], values: list[Any], options: Options) -> Board:
    unnamed = not (options.layout or options.symbols or options.planes)
    assumed = "signed" if unnamed and "-1" in map(_symbol, values) else None
    return layouts.parse_values(shape, values, layout_for(shape, options, assumed), options)


def _read_list(array: Any, options: Options) -> Board | Reading:
    shape, values = nested.flatten(array)
    geometry = options.geometry
    on_its_side = shape == (geometry.width, geometry.height) != (geometry.height, geometry.width)
    if options.arrays_only or (options.symbols and len(shape) > 1):
        if on_its_side and not options.arrays_only:
            board = _read_stated(shape, values, options._replace(column_major=True))
            return board.assuming("Assumed that each list is a column, as the shape shows")
        return _read_stated(shape, values, options)
    if len(shape) == 1:
        return _read_flat_board(values, options) or _read_items(values, options)
    if len(shape) == 3 and (shape[2] == 2 or shape[0] == 3):
        return _read_as("pettingzoo" if shape[2] == 2 else "openspiel", shape, values, options)
    if len(shape) > 2 or not values:
        raise InputError(f"No layout has boards of shape {shape}: give one board, or --planes")
    symbols = list(map(_symbol, values))
    if on_its_side:
        return _read_as("uci" if {*symbols} <= {"B", "X", "O"} else "columns", shape, values, options)
    board = grids.parse_rows(
        [symbols[at : at + shape[1]] for at in range(0, len(symbols), shape[1])], options
    )
    if board.geometry.width == board.geometry.height:
        return board.assuming("Assumed that each list is a row; --column-major overrides")
    return board


def _symbol(value: Any) -> str:
    is_number = isinstance(value, int | float | Real)
    if not ((is_number and -100 < value < 100) or value is None or isinstance(value, str)):
        raise InputError(f"The list holds {quote(value)}, which is neither a move nor a cell")
    return symbol_of(value)


def _read_items(items: list[Any], options: Options) -> Board | Reading:
    """A list of moves, or of a grid's rows as strings."""
    symbols = list(map(_symbol, items))
    if symbols and all(len(symbol) >= 4 for symbol in symbols):
        return _read_text(clean("\n".join(symbols)), options)
    return Reading(moves.play([symbol.lower() for symbol in symbols], options))


def _read_flat_board(values: list[Any], options: Options) -> Board | None:
    """The board in a flat list, if that is what it holds. No game has so many moves in three columns."""
    geometry, shape = options.geometry, (len(values),)
    if len(values) <= 3 * geometry.height:
        return None
    if options.symbols and len(values) == geometry.cells:
        return _read_stated(shape, values, options)
    try:
        kinds = {_symbol(value).lower() for value in set(values)}
    except TypeError:
        return None
    if kinds & {"b", *UCI_OUTCOMES} and kinds <= {"x", "o", "b", *UCI_OUTCOMES}:
        return _read_as("uci", shape, values, options)
    if kinds == {"x", "o"}:
        raise InputError("These cells may run by row or by column: give --layout uci, or a line for each row")
    if len(values) == geometry.cells:
        # A full game has `height` moves in each column; a board with a bad cell has far more zeros.
        if kinds <= _CELL_NUMBERS or list(map(_symbol, values)).count("0") > geometry.height:
            return _read_as("signed" if "-1" in kinds else "kaggle", shape, values, options)
    elif kinds <= _CELL_NUMBERS:
        raise InputError(
            f"These {len(values)} numbers are not moves, and a {geometry.rules.size} board has "
            f"{geometry.cells} cells: give --layout or --size if they are another kind of board"
        )
    return None


def _read_as(name: str, shape: tuple[int, ...], values: list[Any], options: Options) -> Board:
    board = layouts.parse_values(shape, values, layout_for(shape, options, name), options)
    return board.assuming(f"Assumed the {name} layout; --layout overrides")
