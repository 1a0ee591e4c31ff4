"""Tables of every kind: finding the header and the columns that hold positions, and making batches."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from math import prod
from typing import Any, NamedTuple

from marlin.datafiles.lines import is_blank
from marlin.datafiles.rows import SAMPLE_ROWS, Batch, Notify, distinct, field_of, in_runs
from marlin.datafiles.values import as_list, as_text
from marlin.errors import InputError
from marlin.game.cells import cell_name
from marlin.notation.detect import Span, games_in, is_position_name
from marlin.notation.layouts import layout_of
from marlin.notation.options import Options
from marlin.notation.text import field_name, quote

_MOST_LEADING_COLUMNS = 16  # how far to the right a board that is spread over columns may start
_ONE_MOVE = re.compile(r"\s*(?:[0-9]{1,2}(?:\.0)?|[a-lA-L][0-9]?)?\s*")
_NUMBER = re.compile(r"\s*[+-]?[0-9.]+\s*")


class Record(NamedTuple):
    """The cells of a row that is not blank. One that cannot be split is a single cell with a `fault`."""

    number: int
    cells: list[Any]
    fault: str = ""


class Table(NamedTuple):
    """The plan of a table."""

    names: list[str]
    places: Sequence[int]
    """The column that holds the position, or those with a cell of the board in each."""
    width: int = 0
    """The board's, if the names of the cells have put `places` in order, by row from the top."""
    first_row: int = 0

    def value(self, cells: Sequence[Any]) -> Any:
        """What spells the position in one row."""
        board, width = [cells[place] for place in self.places], self.width
        if width:
            return [board[start : start + width] for start in range(0, len(board), width)]
        return board if len(board) > 1 else board[0]

    def batch(self, numbers: Sequence[int], columns: Sequence[Any]) -> Batch:
        """Some rows, given by column."""
        if len(self.places) == 1:
            values = columns[self.places[0]]
        else:
            values = list(map(self.value, zip(*map(as_list, columns), strict=True)))
        return Batch(numbers, values, dict(zip(self.names, columns, strict=True)))


class TypedTable:
    """A `Source` whose cells have types of their own. `records` gives its rows afresh on each call."""

    def __init__(
        self, unit: str, records: Callable[[], Iterator[Record]], options: Options, notify: Notify
    ) -> None:
        self._records, self._table = records, plan_of(records(), options, notify)
        self.unit, self.columns = unit, self._table.names

    def batches(self) -> Iterator[Batch]:
        return batches_of(islice(self._records(), self._table.first_row, None), self._table, ",", gap=None)


def table_of(names: list[str], rows: Sequence[Sequence[Any]], options: Options, notify: Notify) -> Table:
    """The plan of a table with these columns and first rows."""
    plans = {name: Table(names, [place]) for place, name in enumerate(names)} | _spans(names, rows, options)
    if len(plans) == 1 and options.field is None:
        return plans[names[0]]
    records = [{name: plan.value(row) for name, plan in plans.items()} for row in rows]
    return plans[field_of(records or [dict.fromkeys(plans)], options, notify)]


def plan_of(records: Iterable[Record], options: Options, notify: Notify) -> Table:
    """The plan of the table that starts with these rows, among which there may be a title and a header."""
    sample = [record.cells for record in islice(records, SAMPLE_ROWS)]
    texts = [list(map(as_text, cells)) for cells in sample]
    width = Counter(map(len, reversed(texts))).most_common(1)[0][0] if texts else 1
    if (header := _header_of(texts, width, options)) is not None:
        names = texts[header]
        while len(names) > 1 and all(is_blank("".join(row[len(names) - 1 :])) for row in texts[header:]):
            names.pop()  # a spreadsheet leaves empty columns on the right
        if header:
            notify(f"Skipped the title above the header: {quote(texts[0][0])}")
    elif options.field is None and (width == 1 or _are_move_lists(texts, options)):
        names = ["position"]
    else:
        names = [""] * width
    first_row = 0 if header is None else header + 1
    rows = [(cells + [None] * len(names))[: len(names)] for cells in sample[first_row:]]
    return table_of(distinct(names), rows, options, notify)._replace(first_row=first_row)


def names_positions(cells: Sequence[str], options: Options) -> bool:
    """Whether some cells name the position's column, or the squares of a board."""
    if options.field is not None and not options.field.isdigit():
        return any(is_position_name(cell, options) or options.field.startswith(f"{cell}..") for cell in cells)
    options = options._replace(field=None)
    return any(is_position_name(cell, options) for cell in cells) or bool(_squares(cells, options))


def batches_of(records: Iterable[Record], table: Table, delimiter: str, gap: str | None) -> Iterator[Batch]:
    """Rows of any length, fitted to the table. A cell that is missing holds `gap`."""
    width = len(table.names)
    for run in in_runs(records, lambda record: 8 * width + sum(len(str(cell)) for cell in record.cells)):
        values = []
        for _, cells, fault in run:
            while len(cells) > width and is_blank(as_text(cells[-1])):
                cells.pop()
            if len(cells) > width:
                if width > 1:  # in a table of one column, the delimiters belong to the position
                    fault = f"The row has {len(cells)} cells for {width} columns: quote a cell with commas"
                cells[width - 1 :] = [delimiter.join(map(as_text, cells[width - 1 :]))]
            cells += [gap] * (width - len(cells))
            value = table.value(cells)
            values.append(InputError(fault) if fault else None if is_blank(str(value)) else value)
        columns = zip(*(record.cells for record in run), strict=True)
        yield Batch([record.number for record in run], values, dict(zip(table.names, columns, strict=True)))


def _spans(names: list[str], rows: Sequence[Sequence[Any]], options: Options) -> dict[str, Table]:
    """The runs of columns that may hold a board, each under a name such as ``a1..g6``."""

    def spans(runs: Iterable[range]) -> dict[str, Table]:
        return {Span(f"{names[run[0]]}..{names[run[-1]]}"): Table(names, run) for run in runs}

    if squares := _squares(names, options):
        stated = options.arrays_only or options.top_first or options.bottom_first
        table = Table(names, sorted(squares)) if stated else Table(names, squares, options.geometry.width)
        return {Span(f"{names[min(squares)]}..{names[max(squares)]}"): table}
    length = prod(layout_of((), (), options).shape(options.geometry))
    runs = [range(at, at + length) for at in range(len(names) - length + 1)]
    if options.field is not None:
        return {name: table for name, table in spans(runs).items() if name == options.field}
    stems = [list(run) for _, run in groupby(range(len(names)), lambda at: re.sub("[0-9]", "", names[at]))]
    if numbered := [run for run in runs if [*run] in stems]:  # such as cell_0 to cell_41
        return spans(numbered)
    runs = runs[: _MOST_LEADING_COLUMNS + 1]
    boards = [[[row[at] for at in run] for row in rows] for run in runs]
    counts = [sum(bool(games_in(board, options)[1]) for board in some) for some in boards]
    if not any(counts):  # an encoding that the user has yet to state still has three symbols
        counts = [len({str(cell) for board in some for cell in board}) in (2, 3) for some in boards]
        runs = runs if sum(counts) == 1 else []
    return spans(run for run, count in zip(runs, counts, strict=False) if count == max(counts))


def _squares(names: Sequence[str], options: Options) -> list[int]:
    """The columns that are named ``a1``, ``a2`` and so on, by row from the top, if all are there."""
    if len(names) < options.geometry.cells:
        return []
    places, (width, height, _, _) = {field_name(n): at for at, n in enumerate(names)}, options.geometry.rules
    squares = [cell_name(column, row) for row in reversed(range(height)) for column in range(width)]
    return [places[square] for square in squares] if places.keys() >= set(squares) else []


def _header_of(rows: list[list[str]], width: int, options: Options) -> int | None:
    """The fullest row with a position's name, or else the last row of names. No position is above it."""
    above = 0
    while above < len(rows) and not (len(rows[above]) == width and _holds_position(rows[above], options)):
        above += 1
    if named := [at for at, row in enumerate(rows[: above + 1]) if names_positions(row, options)]:
        return max(named, key=lambda at: sum(not is_blank(cell) for cell in rows[at]))
    full = [at for at, row in enumerate(rows) if len(row) == width and 2 * sum(map(is_blank, row)) <= width]
    return full[0] if full and width > 1 and full[0] < above and _are_names(rows[full[0]]) else None


def _holds_position(row: list[str], options: Options) -> bool:
    if len(row) > 1 and any(map(is_blank, row)) and sum(not is_blank(cell) for cell in row) == 1:  # a title
        return False
    return any(
        not _ONE_MOVE.fullmatch(cell) and games_in(cell, options._replace(field=None))[1] for cell in row
    )


def _are_names(cells: list[str]) -> bool:
    """Whether cells are all different, and are words or, as pandas writes them, count up from 0."""
    names = [cell.strip() for cell in cells if not is_blank(cell)]
    numbers = [name for name in names if _NUMBER.fullmatch(name)]
    counting = len(numbers) != 1 and numbers == [str(number) for number in range(len(numbers))]
    return counting and len(set(names)) == len(names) and (len(names) > 12 or len(numbers) < len(names))


def _are_move_lists(rows: list[list[str]], options: Options) -> bool:
    """Whether every cell is one move. Rows of two cells may as well be moves and a score."""
    if max(map(len, rows)) <= 2 or not all(_ONE_MOVE.fullmatch(cell) for row in rows for cell in row):
        return False
    marks = {cell.strip() for row in rows for cell in row} <= {"", "0", "1", "2"} and not options.zero_based
    if marks and len(rows) > 3 and all(len(row) == options.geometry.width for row in rows):
        raise InputError("The rows look like those of a grid: save it as text, or as one row of cells")
    return min(map(len, rows)) < options.geometry.cells
