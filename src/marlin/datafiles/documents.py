"""Files whose values have types: a JSON array, an Excel workbook and ARFF."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from marlin.datafiles import arff, tables, text
from marlin.datafiles.content import Content
from marlin.datafiles.lines import MAX_LINE, TOO_LONG, Excerpt, TextFile, is_blank
from marlin.datafiles.rows import Batch, Dialect, Notify
from marlin.datafiles.tables import Record
from marlin.datafiles.values import as_text
from marlin.errors import InputError
from marlin.notation import MAX_NESTING
from marlin.notation.text import quote


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:120]


class JsonArray:
    """One JSON array whose items are the rows, read an item at a time."""

    unit = "row"

    def __init__(self, file: TextFile, size: int, dialect: Dialect) -> None:
        self._file = file
        self._size = max(1, size)
        self._records = text.Records(dialect)
        self._feed = _Feed(file)
        self.columns: list[str] = []

    def fraction_read(self) -> float:
        return min(1.0, self._feed.given / self._size)

    def batches(self) -> Iterator[Batch]:
        return text.batches_of(self._rows())

    def _rows(self) -> Iterator[tuple[text.Row, int]]:
        import ijson

        feed = self._feed = _Feed(self._file)
        number = 0
        try:
            # Decimals keep every digit: with floats, the parser refuses a number as long as a game.
            for number, item in enumerate(_items(ijson.basic_parse(feed, buf_size=1 << 14)), 1):
                length, feed.used = feed.given - feed.used, feed.given
                if isinstance(item, dict):
                    yield (number, item, self._records.value(item)), length
                else:
                    yield (number, {text.POSITION: item}, item), length
        except (ijson.JSONError, ArithmeticError, ValueError, SystemError) as error:
            cause = str(error) if isinstance(error, InputError) else _first_line(error)
            raise InputError(f"The JSON array cannot be read after row {number:,}: {cause}") from None


class _Feed:
    """A text file as UTF-8, which stops giving once a single row has taken too much."""

    def __init__(self, file: TextFile) -> None:
        self._text: io.TextIOWrapper = file.open()
        self.given = self.used = 0

    def read(self, size: int) -> bytes:
        if self.given - self.used > MAX_LINE:
            raise InputError(f"A row is too long: the limit is {MAX_LINE:,} characters")
        piece = self._text.read(size)
        self.given += len(piece)
        return piece.encode(errors="replace")


def _items(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    """The items of the outer array."""
    # Not `ijson.items`, which has no limit on depth and takes gigabytes for 5 MB of opening brackets.
    unfinished: list[tuple[str, Any]] = []  # each open list or object, and its name in the one around it
    name = ""
    for event, value in islice(events, 1, None):
        if event == "map_key":
            name = value
        elif event in ("start_map", "start_array"):
            if len(unfinished) == MAX_NESTING:
                raise InputError(f"A row is nested too deeply: the limit is {MAX_NESTING} levels")
            unfinished.append((name, {} if event == "start_map" else []))
        elif unfinished or event != "end_array":
            if event in ("end_map", "end_array"):
                name, value = unfinished.pop()
            elif isinstance(value, Decimal):
                value = float(value)
            if not unfinished:
                yield value
            elif isinstance(parent := unfinished[-1][1], list):
                parent.append(value)
            else:
                parent[name] = value


class _TypedTable:
    """A table whose cells have types of their own."""

    def __init__(self, dialect: Dialect, notify: Notify) -> None:
        self._table = tables.plan_of(self._records(), dialect, notify)
        self.columns = self._table.names

    def batches(self) -> Iterator[Batch]:
        rows = islice(self._records(), self._table.first_row, None)
        return tables.batches_of(rows, self._table, ",", typed=True)

    def _records(self) -> Iterator[Record]:
        raise NotImplementedError


class Workbook(_TypedTable):
    """The first sheet of an ``.xlsx`` file that is not empty. A formula gives the value last saved for it."""

    unit = "row"

    def __init__(self, content: Content, dialect: Dialect, notify: Notify) -> None:
        self._content = content
        self._notify = notify
        self._fraction = 0.0
        super().__init__(dialect, notify)

    def fraction_read(self) -> float:
        return self._fraction

    def _records(self) -> Iterator[Record]:
        from openpyxl import load_workbook

        try:
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
                sheets = load_workbook(self._content.open(), read_only=True, data_only=True).worksheets
            for sheet in sheets:
                rows = self._rows_of(sheet)
                if first := next(rows, None):
                    if len(sheets) > 1:
                        self._notify(f"Read only the sheet {quote(sheet.title)}, of {len(sheets)}")
                    yield from chain([first], rows)
                    return
        except Exception as error:  # the library passes on whatever its XML gives rise to
            raise InputError(f"The workbook is damaged: {_first_line(error)}") from None

    def _rows_of(self, sheet: Any) -> Iterator[Record]:
        count = sheet.max_row or 1 << 20
        sheet.reset_dimensions()  # some programs state them wrongly, and the library would cut the rows
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > 1 << 20:
                raise ValueError("it has more rows than a sheet can")
            self._fraction = min(1.0, number / count)
            if not all(cell is None or is_blank(as_text(cell)) for cell in row):
                yield Record(number, list(row))


class Arff(_TypedTable):
    """Weka's and OpenML's format."""

    unit = "line"

    def __init__(self, file: TextFile, dialect: Dialect, notify: Notify) -> None:
        self._file = file
        super().__init__(dialect, notify)

    def fraction_read(self) -> float:
        return self._file.fraction_read

    def _records(self) -> Iterator[Record]:
        lines, header, length = self._file.lines(), [], 0
        for _, line in lines:
            header.append(line)
            if line.strip().lower().startswith("@data") or (length := length + len(line) + 1) > MAX_LINE:
                break
        if length > MAX_LINE or not header[-1].strip().lower().startswith("@data"):
            raise InputError(f"The ARFF file has no @data line in its first {MAX_LINE:,} characters")
        try:
            attributes = arff.attributes_of(header)
        except ValueError as error:
            raise InputError(f"The ARFF header cannot be read: {error}") from None
        yield Record(0, [attribute.name for attribute in attributes])
        for number, line in lines:
            if isinstance(line, Excerpt):
                yield Record(number, [str(line)], TOO_LONG)
            elif not is_blank(line) and not line.strip().startswith("%"):
                try:
                    yield Record(number, arff.row_of(line, attributes))
                except ValueError as error:
                    yield Record(number, [line], f"The row does not fit the header: {error}")
