"""Tables whose values have types: an Excel workbook and ARFF."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from marlin.datafiles import arff, tables
from marlin.datafiles.content import Content
from marlin.datafiles.lines import MAX_LINE, TOO_LONG, Excerpt, TextFile, is_blank
from marlin.datafiles.rows import Batch, Notify
from marlin.datafiles.tables import Record
from marlin.datafiles.values import as_text
from marlin.errors import InputError
from marlin.notation.options import Options
from marlin.notation.text import quote


class _TypedTable:
    """A table whose cells have types of their own."""

    def __init__(self, options: Options, notify: Notify) -> None:
        self._table = tables.plan_of(self._records(), options, notify)
        self.columns = self._table.names

    def batches(self) -> Iterator[Batch]:
        rows = islice(self._records(), self._table.first_row, None)
        return tables.batches_of(rows, self._table, ",", gap=None)

    def _records(self) -> Iterator[Record]:
        raise NotImplementedError


class Workbook(_TypedTable):
    """The first visible sheet of an ``.xlsx`` file that is not empty. A formula gives its last value."""

    unit = "row"

    def __init__(self, content: Content, options: Options, notify: Notify) -> None:
        self._content = content
        self._notify = notify
        self._fraction = 0.0
        super().__init__(options, notify)

    def fraction_read(self) -> float:
        return self._fraction

    def _records(self) -> Iterator[Record]:
        from openpyxl import load_workbook

        try:
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
                sheets = load_workbook(self._content.open(), read_only=True, data_only=True).worksheets
            for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
                rows = self._rows_of(sheet)
                if first := next(rows, None):
                    if len(sheets) > 1:
                        self._notify(f"Read only the sheet {quote(sheet.title)}, of {len(sheets)}")
                    yield from chain([first], rows)
                    return
        except Exception as error:  # the library passes on whatever its XML gives rise to
            raise InputError(f"The workbook is damaged: {str(error) or type(error).__name__:.120}") from None
        if not sheets:
            raise InputError(
                "No sheet can be read, as in Strict Open XML: save it as a usual .xlsx, or as CSV"
            )
        if any(sheet.sheet_state != "visible" for sheet in sheets):
            raise InputError("The visible sheets are empty, and a hidden one is not read")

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

    def __init__(self, file: TextFile, options: Options, notify: Notify) -> None:
        self._file = file
        super().__init__(options, notify)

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
