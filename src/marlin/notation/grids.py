"""Boards drawn in text or emoji."""

import re
from itertools import chain

from marlin.errors import InputError
from marlin.game.geometry import MIN_SIDE, Geometry
from marlin.notation.boards import Board, Order
from marlin.notation.drawings import RULE, Row, cells_of, is_column_labels
from marlin.notation.fields import with_fields
from marlin.notation.options import Options, Turn
from marlin.notation.symbols import OWNERS, colour_of, usual_symbols
from marlin.notation.text import quote

_WORD = re.compile(r"[^\W\d_]+")
_RUN_OF_CELLS = re.compile(rf"(?:[{re.escape(''.join(s for s in OWNERS if len(s) == 1))}][ |,;\t]*){{6}}")
_ABOUT_THE_TURN = re.compile(r"\b(?:TURN\b(?!\W*[0-9])|TO MOVE|TO PLAY|NEXT\b|(?:CURRENT|ACTIVE) PLAYER)")


def is_grid(lines: list[str]) -> bool:
    """Whether the lines draw a board. One line of digits alone is a move list."""
    rows = [row for row in map(cells_of, lines) if len(row) >= MIN_SIDE and _mostly_cells(row)]
    if len(lines) == 1:
        return bool(rows) and not re.fullmatch(r"[0-9](?:[-+0-9\s,;]|\.[0-9]|E\+|\.\Z)*", lines[0].strip())
    return len(rows) > 1 or any(not "".join(row).isdigit() for row in rows)


def parse_grid(lines: list[str], options: Options) -> Board:
    """The board that these lines draw. Rules, column labels and lines of prose may surround it."""
    rows: list[Row] = []
    footer = ended = False
    blank = _blank_of(lines)
    for number, line in enumerate(lines, 1):
        row = cells_of(line)
        if is_column_labels(row):
            footer = ended = bool(rows)
        elif RULE.fullmatch(line) and not (len(row) >= MIN_SIDE and set(row) == {blank}):
            continue
        elif is_prose(line if any(row[1:]) else line.rstrip(",;\t")):
            name, _, value = line.lower().partition(":")
            options = with_fields(
                [(name.strip(), value)], options._replace(turn=options.turn or _turn_in(line))
            )
            ended = bool(rows)
        elif ended:
            raise InputError(f"Line {number} comes after the end of the grid: give one position")
        else:
            rows.append(row)
    if not any(rows):
        raise InputError("The grid has no rows")
    return parse_rows(_without_row_numbers(_without_padding(rows), options), options, upright=footer)


def parse_rows(rows: list[Row], options: Options, *, upright: bool = False) -> Board:
    """The board in rows of symbols, which may be known to be `upright`."""
    cells, names = _owners(rows[::-1] if options.bottom_first else rows)
    width = len(rows[0])
    geometry = _size_of(rows, options, whole=upright or not any(cells[:width]))
    known = upright or options.top_first or options.bottom_first
    may_turn = not known and (len(rows) == geometry.height or any(cells[-width:]))
    orders = (Order(), Order(top_first=False))[: 1 + may_turn]
    names = (options.symbols[1], options.symbols[2]) if options.symbols else names
    return Board.of(cells, geometry, names, orders, options)


def _turn_in(line: str) -> Turn | None:
    """What a line such as ``X TO MOVE`` says. A disc alone in its line may be the side to move."""
    discs = {word for word in re.findall(r"\w+|\S", line) if colour_of(word) and not word.isdigit()}
    discs = discs or {f"PLAYER {number}" for number in re.findall(r"PLAYER\W*([012])\b", line)}
    value = discs.pop() if len(discs) == 1 else line.strip()[:24]
    if colour_of(value) and re.search(r"\bLAST (?:MOVE|PLAYER)|(?:MOVED|PLAYED) LAST|\bJUST ", line):
        return Turn("the last to move", value, "moved")
    if _ABOUT_THE_TURN.search(line):
        return Turn("the side to move", value)
    return Turn("the caption", value, "vague") if colour_of(value) and not _WORD.search(line) else None


def _mostly_cells(row: Row) -> bool:
    return 4 * sum(symbol in OWNERS for symbol in row) >= 3 * len(row)


def _blank_of(lines: list[str]) -> str | None:
    """The symbol for an empty cell, which tells a row of ``_`` or ``-`` from a rule."""
    rows = [
        row for row in map(cells_of, lines) if len(row) >= MIN_SIDE and all(map(OWNERS.__contains__, row))
    ]
    with_discs = [row for row in rows if any(map(OWNERS.get, row))]
    blanks = [symbol for row in with_discs + rows for symbol in row if not OWNERS[symbol]]
    return blanks[0] if blanks else None


def is_prose(line: str) -> bool:
    """Whether a line is a title or a status. A row with a slip in it must not pass for one."""
    if _RUN_OF_CELLS.search(line):
        return False
    if _ABOUT_THE_TURN.search(line):
        return True
    owners = [OWNERS[symbol] for symbol in line if symbol in OWNERS]
    if any(len(set(word)) >= 3 for word in _WORD.findall(line)):
        return not _mostly_cells(cells_of(line)) and 2 * len(owners) <= len(line.strip())
    # Without words: a lone disc that shows whose turn it is, or a row of arrows.
    symbols = cells_of(line)
    lone = len(symbols) < MIN_SIDE and all(owners)
    return not line.isascii() and (lone or (len(set(symbols)) == 1 and not owners))


def _without_padding(rows: list[Row]) -> list[Row]:
    """Drop a spreadsheet's blank rows and last columns, if empty cells have a symbol of their own."""
    if not any(symbol and OWNERS.get(symbol) == 0 for symbol in chain(*rows)):
        return rows
    rows = [row for row in rows if any(row)]
    width = max(place for row in rows for place, symbol in enumerate(row, 1) if symbol)
    return [row[:width] for row in rows]


def _without_row_numbers(rows: list[Row], options: Options) -> list[Row]:
    """Drop a first or last column that numbers the rows, where it cannot be a column of discs."""
    for side in (0, -1) if rows[0] else ():
        labels = [row[side] for row in rows if row]
        rest = [row[1:] if side == 0 else row[:-1] for row in rows]
        counts = [[str(start + step) for step in range(len(rows))] for start in (0, 1)]
        if labels in counts or labels[::-1] in counts:
            one_too_many = len(rows[0]) == options.geometry.width + 1 and len(rows) > 1
            if "3" in labels or (one_too_many and not any(map(str.isdigit, chain(*rest)))):
                rows = rest
    return rows


def _owners(rows: list[Row]) -> tuple[bytes, tuple[str, str]]:
    """The cells as 0, 1 and 2, and the symbols of the two colours."""
    if not rows or not rows[0]:
        raise InputError("The grid has no rows")
    symbols = usual_symbols(chain(*rows), ("0", "", ""))
    for number, row in enumerate(rows, 1):
        for place, symbol in enumerate(row, 1):
            if symbol not in symbols or (not symbol and symbols[0]):
                cell = f"(row {number}, cell {place})"
                if symbol not in OWNERS:
                    raise InputError(f"Unknown symbol {quote(symbol)} in the grid {cell}")
                raise InputError(
                    f"The grid has both {quote(symbols[OWNERS[symbol]])} and {quote(symbol)} {cell}: "
                    "use one symbol for empty cells and one for each player"
                )
        if len(row) != len(rows[0]):
            raise InputError(f"Row {number} of the grid has {len(row)} cells, but row 1 has {len(rows[0])}")
    return bytes(map(symbols.index, chain(*rows))), (symbols[1], symbols[2])


def _size_of(rows: list[Row], options: Options, whole: bool) -> Geometry:
    """The board that a grid shows. Only one that seems `whole` may set a size of its own."""
    geometry, width, height = options.geometry, len(rows[0]), len(rows)
    if width == geometry.width and height <= geometry.height:
        return geometry
    shown = f"The grid is {width} cells wide and {height} high"
    if (width, height) == (geometry.height, geometry.width) and not options.sized and "0" in rows[0]:
        raise InputError(f"{shown}: give --layout columns if each line is a column, or else --size 6x7")
    if options.sized or not whole or min(width, height) < MIN_SIDE:
        raise InputError(f"{shown}, which does not fit a {geometry} board: give --size for another")
    return options.board(width, height)
