"""Boards drawn in text or emoji."""

import re
from itertools import chain

from marlin.errors import InputError
from marlin.game.geometry import MIN_SIDE, Geometry
from marlin.notation.boards import UNSEEN, Board
from marlin.notation.drawings import RULE, Row, cells_of, is_column_labels
from marlin.notation.reading import Options, Turn
from marlin.notation.recover import upside_down
from marlin.notation.symbols import BLUE, OWNERS, colour_of
from marlin.notation.text import quote

_WORD = re.compile(r"[^\W\d_]+")
_RUN_OF_CELLS = re.compile(rf"(?:[{re.escape(''.join(OWNERS))}][ |,;\t]*){{6}}")
_TURN = re.compile(r"\s*(?:(\S{1,6}) TO (?:MOVE|PLAY)|(?:CURRENT PLAYER|TO MOVE|TO PLAY): *(\S{1,6}?))\.?\s*")


def is_grid(lines: list[str]) -> bool:
    """Whether the lines draw a board. One line of digits alone is a move list."""
    rows = [row for row in map(cells_of, lines) if len(row) >= MIN_SIDE and _mostly_cells(row)]
    if len(lines) == 1:
        return bool(rows) and not re.fullmatch(r"[0-9](?:[-+0-9\s,;]|\.[0-9]|E\+|\.\Z)*", lines[0].strip())
    return len(rows) > 1 or any(not "".join(row).isdigit() for row in rows)


def parse_grid(lines: list[str], options: Options) -> Board:
    """The board that these lines draw. Rules, column labels and lines of prose may surround it."""
    geometry = options.geometry
    if len(lines) == 1 and len(cells := cells_of(lines[0])) == geometry.cells:
        rows = [cells[start : start + geometry.width] for start in range(0, geometry.cells, geometry.width)]
        start = "bottom" if options.top_first is False else "top"
        return parse_rows(rows, options).assuming(f"Assumed that the cells run by row, from the {start}")
    rows, ignored = [], []
    footer = ended = False
    caption = None
    blank = _blank_of(lines)
    for number, line in enumerate(lines, 1):
        row = cells_of(line)
        if is_column_labels(row):
            footer = ended = bool(rows)
        elif RULE.fullmatch(line) and not (len(row) >= MIN_SIDE and set(row) == {blank}):
            continue
        elif turn := turn_in(line):
            caption, ended = turn, bool(rows)
        elif is_prose(line if any(row[1:]) else line.rstrip(",;\t")):
            ignored.append(f"Ignored line {number}, which is not a row of the grid")
            ended = bool(rows)
        elif ended:
            raise InputError(f"Line {number} comes after the end of the grid: give one position")
        else:
            rows.append(row)
    if not any(rows):
        raise InputError("The grid has no rows")
    rows = _without_row_numbers(_without_padding(rows), options)
    board = parse_rows(rows, options, upright=footer).assuming(*ignored)
    if caption and not board.turn and options.stated_first is None:
        lead = board.cells.count(1) - board.cells.count(2)
        if not lead or colour_of(caption.value) == (2 if lead > 0 else 1):
            return board._replace(turn=caption)
        return board.assuming(f"Ignored that {caption.value} is said to move, as it has more discs")
    return board


def parse_rows(rows: list[Row], options: Options, *, upright: bool = False) -> Board:
    """The board in rows of symbols, which may be known to be `upright`."""
    if options.top_first is False:
        rows = rows[::-1]
    cells, names = _owners(rows)
    width = len(rows[0])
    geometry, assumptions = _size_of(rows, options, whole=upright or not any(cells[:width]))
    turned = upside_down(cells, width)
    may_turn = (
        not upright and options.top_first is None and (len(rows) == geometry.height or any(turned[:width]))
    )
    return Board(
        cells.rjust(geometry.cells, b"\0"),
        geometry,
        (options.symbols[1], options.symbols[2]) if options.symbols else names,
        turned=turned.rjust(geometry.cells, b"\0") if may_turn else None,
        turn=options.turn,
        assumptions=tuple(assumptions),
    )


def turn_in(line: str) -> Turn | None:
    """What a line such as ``X TO MOVE`` says."""
    said = _TURN.fullmatch(line)
    symbol = said and (said[1] or said[2])
    return Turn("the side to move", symbol) if symbol and colour_of(symbol) and not symbol.isdigit() else None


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
    symbols = {symbol: None for row in rows for symbol in row}
    owners = OWNERS
    if symbols.keys() & {"🟡", "🟨"} and all(map(OWNERS.get, symbols)):
        owners = OWNERS | dict.fromkeys(BLUE, 0)  # beside red and yellow, blue is the board
    used: dict[int, str] = {}
    for number, row in enumerate(rows, 1):
        for place, symbol in enumerate(row, 1):
            if symbol not in owners:
                raise InputError(f"Unknown symbol {quote(symbol)} in the grid (row {number}, cell {place})")
            if (other := used.setdefault(owners[symbol], symbol)) != symbol:
                raise InputError(
                    f"The grid has both {quote(other)} and {quote(symbol)} (row {number}, cell {place}): "
                    "use one symbol for empty cells and one for each player"
                )
        if len(row) != len(rows[0]):
            raise InputError(f"Row {number} of the grid has {len(row)} cells, but row 1 has {len(rows[0])}")
    cells = bytes(owners[symbol] for row in rows for symbol in row)
    return cells, (used.get(1, UNSEEN), used.get(2, UNSEEN))


def _size_of(rows: list[Row], options: Options, whole: bool) -> tuple[Geometry, list[str]]:
    """The board that a grid shows. Only one that seems `whole` may set a size of its own."""
    geometry, width, height = options.geometry, len(rows[0]), len(rows)
    if width == geometry.width and height <= geometry.height:
        if height == geometry.height or options.height is not None:
            return geometry, []
        return geometry, [f"Assumed a {geometry} board with its empty top rows left out; --size overrides"]
    shown = f"The grid is {width} cells wide and {height} high"
    if (width, height) == (geometry.height, geometry.width) and not options.sized and "0" in rows[0]:
        raise InputError(f"{shown}: give --layout columns if each line is a column, or else --size 6x7")
    if options.sized or not whole or min(width, height) < MIN_SIDE:
        raise InputError(f"{shown}, which does not fit a {geometry} board: give --size for another")
    geometry = options.board(width, height)
    return geometry, [f"Assumed a {geometry} board, as the grid shows; --size overrides"]
