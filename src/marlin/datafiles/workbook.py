"""Excel workbooks, through openpyxl."""

import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any

from marlin.datafiles.content import Content
from marlin.datafiles.lines import is_blank
from marlin.datafiles.rows import Notify
from marlin.datafiles.tables import Record
from marlin.datafiles.values import as_text
from marlin.errors import InputError
from marlin.notation.text import quote


def sheet_records(content: Content, notify: Notify) -> Iterator[Record]:
    """The rows of the first visible sheet that is not empty. A formula gives the value last saved for it."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            sheets = load_workbook(content.open(), read_only=True, data_only=True).worksheets
        for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
            rows = _rows_of(sheet)
            if first := next(rows, None):
                if len(sheets) > 1:
                    notify(f"Read only the sheet {quote(sheet.title)}, of {len(sheets)}")
                yield from chain([first], rows)
                return
    except Exception as error:  # the library passes on whatever its XML gives rise to
        raise InputError(f"The workbook is damaged: {str(error) or type(error).__name__:.120}") from None
    if not sheets:
        raise InputError("No sheet can be read, as in Strict Open XML: save it as a usual .xlsx, or as CSV")
    if any(sheet.sheet_state != "visible" for sheet in sheets):
        raise InputError("The visible sheets are empty, and a hidden one is not read")


def _rows_of(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs state them wrongly, and the library would cut the rows
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > 1 << 20:
            raise ValueError("it has more rows than a sheet can")
        if not all(cell is None or is_blank(as_text(cell)) for cell in row):
            yield Record(number, list(row))
