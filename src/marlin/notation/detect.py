"""Telling the forms apart, and finding the field of a record that holds its position."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from math import inf
from numbers import Integral, Real
from typing import Any, cast

from marlin.errors import AmbiguousError, InputError
from marlin.game.geometry import MAX_BITS, MIN_SIDE
from marlin.game.moves import Game
from marlin.notation import grids, moves, nested
from marlin.notation.drawings import cells_of, grid_lines, is_column_labels
from marlin.notation.fields import topic_of, with_fields
from marlin.notation.layouts import UCI_OUTCOMES, parse_array
from marlin.notation.moves import Moves
from marlin.notation.options import Options
from marlin.notation.replay import parse_replay
from marlin.notation.stated import flags_of
from marlin.notation.survey import Parsed, Survey, attempt
from marlin.notation.symbols import symbol_of
from marlin.notation.text import MAX_BYTES, clean, field_name, quote
from marlin.system.text import decode

ACCEPTED = "Marlin reads move lists such as 4453, links with pos=, grids, arrays and Kaggle's replays"

_BOARD_NAMES = re.compile(r"boards?|grid|obs|observations?")
_MOVES_NAMES = re.compile(r"moves|move(list|sequence|string)|sequence|pos|positions?")
_OTHER_NAMES = re.compile(r"(game)?id|index|(input|unnamed).*|.*(score|best|legal|valid|mask|visit).*")
_MOST_OBJECTS = 4  # one inside the other
_SEPARATORS = re.compile(r"""[\s,;|"']+""")
_EXACT_BELOW = {2: 1 << 11, 4: 1 << 24}
"""By the size of a float in bytes, the whole numbers that it holds exactly."""


class Span(str):
    """The name of a run of a table's columns that holds a board, such as ``a1..g6``."""


def parse(value: Any, options: Options, depth: int = 0) -> Parsed:
    """The moves or the board in a text, or in a value as JSON, Parquet and NumPy hold them."""
    plain = (
        isinstance(value, str) and 0 < len(value) < options.geometry.cells and not value.strip("123456789")
    )
    if plain and options.geometry.width <= 9 and not options.arrays_only:  # as most rows are
        return Moves.of(value, options)
    value, options = _unwrapped(value, options, depth)
    if isinstance(value, str):
        return _parse_text(value, options)
    if isinstance(value, list | tuple) or getattr(value, "ndim", None):
        return _parse_list(*nested.flatten(value), options)
    if isinstance(value, Mapping):
        return parse_replay(value, options)
    if isinstance(value, Real) and not isinstance(value, bool):
        return _parse_number(value, options)
    raise InputError(f"Expected a position, such as '4453', not {quote(value)}")


def games_in(value: Any, options: Options, depth: int = 0) -> tuple[Game | None, Game | None]:
    """A value's game by its form's definition, and under any convention."""
    with suppress(InputError):
        row = parse(value, options, depth)
        games = (attempt(row, convention) for convention in Survey(options, [row]).conventions())
        return (defined := next(games)), defined or next(filter(None, games), None)
    return None, None


def contents(value: Any, options: Options) -> tuple[tuple[int, ...], list[str]]:
    """The shape and the symbols of an array or a drawing, whatever they stand for."""
    value, _ = _unwrapped(value, options, 0)
    if isinstance(value, str):
        lines = re.split("[\n/]", value.upper())
        rows = [cells_of(line) if len({*cells_of(line)}) <= 3 else _words(line) for line in lines]
        rows = [
            row for row in rows if len(row) >= MIN_SIDE and len({*row}) <= 3 and not is_column_labels(row)
        ]
        value = rows[0] if len(rows) == 1 else rows
    shape, values = nested.flatten(value)
    return shape, [symbol_of(cell) for cell in values if not isinstance(cell, dict | list)]


def is_position_name(name: str, options: Options) -> bool:
    """Whether a field is the one that the options name or, if they name none, has a position's name."""
    if options.field is not None:
        return name == options.field or field_name(name) == field_name(options.field)
    return _names_board(name) or bool(_MOVES_NAMES.fullmatch(field_name(name)))


def position_field(records: Sequence[Mapping[str, Any]], options: Options, depth: int = 0) -> str:
    """The one field that holds the positions of some records. Two that hold different ones are refused."""
    names = [name for name in dict.fromkeys(chain(*records)) if isinstance(name, str)]
    named = [name for name in names if is_position_name(name, options)]
    listed = ", ".join(map(quote, names[:8])) or "no fields"
    if options.field is not None:
        if not named and options.field not in map(str, range(1, len(names) + 1)):
            raise InputError(f"There is no field {quote(options.field)} among {listed}")
        return options.field if options.field in names else (named or names[int(options.field) - 1 :])[0]
    if options.arrays_only or options.symbols:  # these speak of boards
        named = list(filter(_names_board, named)) or named
        names = named or names
    others = [
        name
        for name in names
        if not (name in named or topic_of(name) or _OTHER_NAMES.fullmatch(field_name(name)))
        and any(len(str(record.get(name, ""))) > 2 for record in records)
    ]
    if len(named) == 1 and not others:
        return named[0]
    fields = {name: _Field(records, name, options, depth) for name in named + others}
    holders = [fields[name] for name in named if fields[name].games]
    for field in map(fields.__getitem__, others):
        if counts := [holder for holder in holders if holder.counts_the_moves_of(field)]:
            holders.remove(counts[0])
        if counts or field.convinces(beside_a_name=bool(named)):
            holders.append(field)
    for field in holders if not options.sized else ():
        width, height, _, _ = next(iter(field.games.values())).rules
        if field.is_board and (width, height) != options.geometry.rules[:2]:
            # A board shows a size that moves beside it do not, so those are only checked against it.
            position_field(records, options._replace(width=width, height=height), depth)
            return field.name
    holders.sort(key=lambda field: (-len(field.games), field.is_board))
    if not all(holders[0].agrees_with(field) for field in holders[1:]):
        raise _which_field(holders)
    # A lone field of long values may be in an encoding that the user has yet to state.
    long = [name for name in others if any(len(str(v)) >= MIN_SIDE**2 for v in fields[name].values.values())]
    if chosen := [field.name for field in holders] or named or (long if len(long) == 1 else []):
        return chosen[0]
    raise InputError(f"None of {listed} holds a position. {ACCEPTED}")


class _Field:
    """What one field of some records reads as. Each dictionary is by the record's place."""

    def __init__(self, records: Sequence[Mapping[str, Any]], name: str, options: Options, depth: int) -> None:
        self.name = name
        self.values = {
            at: value
            for at, record in enumerate(records)
            if (value := record.get(name)) is not None and str(value).strip()
        }
        self.defined: dict[int, Game] = {}
        self.games: dict[int, Game] = {}
        for at, value in self.values.items():
            told = options
            with suppress(InputError):
                told = with_fields(records[at].items(), options)
            defined, game = games_in(value, told, depth + 1)
            self.defined |= {at: defined} if defined else {}
            self.games |= {at: game} if game else {}
        self.is_board = any(game.recovered for game in self.games.values())
        self.longest = max((len(game.moves) for game in self.games.values()), default=0)

    def convinces(self, beside_a_name: bool) -> bool:
        """Small numbers read as moves by chance, and so do the years and ratings of a few rows."""
        share, moves = (0.9, 5) if beside_a_name else (0.5, 3)
        return len(self.games) > share * len(self.values) and (self.is_board or self.longest >= moves)

    def counts_the_moves_of(self, other: "_Field") -> bool:
        counts = (symbol_of(self.values.get(at)) == str(len(game.moves)) for at, game in other.games.items())
        telling = len(self.values) > 1 or other.longest >= 5
        return telling and len(other.games) == len(self.values) and all(counts)

    def agrees_with(self, other: "_Field") -> bool:
        shared = self.defined.keys() & other.defined
        alike = all(self.defined[at].is_like(other.defined[at]) for at in shared)
        return alike and bool(shared or not self.values.keys() & other.values)


def _which_field(fields: list[_Field]) -> AmbiguousError:
    firsts = {field.name: next(iter(field.games.values())).moves for field in fields}
    offers = (f"{flags_of({'field': name})} (the first is {moves or '-'})" for name, moves in firsts.items())
    return AmbiguousError(
        f"Several fields hold different positions. It can be read with {' or with '.join(islice(offers, 6))}",
        [
            {"label": f"The field {name}", "options": {"field": name}, "moves": firsts[name]}
            for name in firsts
        ],
    )


def _names_board(name: str) -> bool:
    return isinstance(name, Span) or bool(_BOARD_NAMES.fullmatch(field_name(name)))


def _unwrapped(value: Any, options: Options, depth: int) -> tuple[Any, Options]:
    """The text, list, number or replay inside a value, with what the fields around it say."""
    if isinstance(value, InputError):  # a row that its file could not give
        raise InputError(str(value))
    if isinstance(value, bytes | bytearray):
        if len(value) > MAX_BYTES:
            raise InputError(f"The position is too long: the limit is {MAX_BYTES:,} bytes")
        value = decode(bytes(value))
    if isinstance(value, str) and nested.is_nested((value := clean(value)).strip()):
        value = nested.load(value.strip())
    if not isinstance(value, Mapping):
        return value, options
    if depth >= _MOST_OBJECTS:
        raise InputError(f"The position is nested too deeply: the limit is {_MOST_OBJECTS} objects")
    if "steps" not in value or any(is_position_name(str(name), options) for name in value):
        inner = value.get(position_field([value], options, depth))
        return _unwrapped(inner, with_fields(value.items(), options)._replace(field=None), depth + 1)
    return value, with_fields(value.items(), options)


def _parse_number(number: Any, options: Options) -> Parsed:
    """A move string that a program has stored as a number."""
    whole = isinstance(number, Integral)
    if not (0 <= int(number) < 10**MAX_BITS if whole else number >= 0 and float(number).is_integer()):
        raise InputError(
            f"Expected a position, such as '4453', not {quote((int if whole else float)(number))}"
        )
    if not whole and number >= _EXACT_BELOW.get(getattr(number, "itemsize", 8), inf):
        raise InputError(f"{number} is stored as a short float and the digits are lost: store moves as text")
    row = _parse_text(str(number) if whole else repr(float(number)), options)
    return row._replace(was_number=True) if isinstance(row, Moves) else row


def _parse_text(text: str, options: Options) -> Parsed:
    line = text.strip()
    if moves.is_link(line):
        return moves.parse_link(line, options)
    if options.arrays_only and line != "-":
        may_be_drawn = options.layout != "uci" and not (options.symbols or options.column_major)
        drawn = may_be_drawn and re.search(r"[xoXO]|\.\.|-\+", text)
        if drawn and grids.is_grid(lines := grid_lines(text, options)) and len(_words(line)) != 1:
            return grids.parse_grid(lines, options)  # the library's own drawing of the board, not its array
        rows = [words for line in re.split("[\n/]", text) if (words := _words(line))]
        return parse_array(*nested.flatten(rows[0] if len(rows) == 1 else rows), options)
    if not re.search(r"\n|/|\\n", line) and _is_flat_board(words := _words(line), options):
        return parse_array((len(words),), words, options)
    are_moves = (line.isascii() and line.isdigit()) or moves.is_game_record(line)
    if not are_moves and grids.is_grid(lines := grid_lines(text, options)):
        return grids.parse_grid(lines, options)
    return moves.parse_moves(line, options)


def _words(line: str) -> list[str]:
    """The values in a line: its words, or the characters of its only word."""
    words = [word for word in _SEPARATORS.split(line) if word]
    return list(words[0]) if len(words) == 1 else words


def _parse_list(shape: tuple[int, ...], values: list[Any], options: Options) -> Parsed:
    width, height = options.geometry.rules[:2]
    is_array = len(shape) > 2 or shape in ((height, width), (width, height)) or options.arrays_only
    if is_array or (_is_flat_board(values, options) if len(shape) == 1 else options.symbols):
        return parse_array(shape, values, options)
    for value in values:
        small = isinstance(value, Real) and abs(cast(float, value)) < 100
        if not (value is None or isinstance(value, str) or small):
            raise InputError(f"The list holds {quote(value)}, which is neither a move nor a cell")
    symbols = list(map(symbol_of, values))
    if len(shape) == 2:
        return grids.parse_rows([symbols[at * shape[1] :][: shape[1]] for at in range(shape[0])], options)
    if symbols and all(len(symbol) >= MIN_SIDE for symbol in symbols):  # a grid's rows, as strings
        return _parse_text(clean("\n".join(symbols)), options)
    return Moves.of([symbol.lower() for symbol in symbols], options)


def _is_flat_board(values: list[Any], options: Options) -> bool:
    """No game has so many moves in three columns, or more in one column than it has cells."""
    height = options.geometry.height
    if len(values) <= 3 * height:
        return False
    symbols = list(map(symbol_of, values))
    kinds = set(symbols).difference(UCI_OUTCOMES)
    if kinds == {"X", "O"} and not options.symbols and symbols[-1] in kinds:
        raise InputError("These cells may run by row or by column: give --layout uci, or a line for each row")
    return len(kinds) <= 3 or (len(values) == options.geometry.cells and symbols.count("0") > height)
