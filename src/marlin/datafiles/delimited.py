"""CSV and TSV files, as programs and spreadsheets save them."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from marlin.datafiles.lines import MAX_LINE, TOO_LONG, Excerpt, Line, TextFile, is_blank
from marlin.datafiles.rows import Batch, Notify
from marlin.datafiles.tables import Record, batches_of, names_positions, plan_of
from marlin.notation.options import Options

_DELIMITERS = "\t;,|"
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class TableForm(NamedTuple):
    """How a table of text is saved."""

    delimiter: str = ","
    encoding: str = "utf-8"
    marked: bool = False
    """Whether it starts with a byte order mark."""
    declared: bool = False
    """Whether its first line names the delimiter, as Excel allows."""


def records(
    lines: Iterable[Line], delimiter: str, more: Callable[[], Iterable[Line]] = tuple
) -> Iterator[Record]:
    """Split lines into rows, with `more` lines if they end inside one.

    A stray quote spoils its own line, and does not swallow those after it.
    """
    waiting = deque(lines)
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        length = 0
        while True:
            if taken and not waiting:
                waiting.extend(more())
            if not waiting:
                return
            _, text = line = waiting.popleft()
            if not taken and not text:
                continue
            length = len(text) + 1 + (length if taken else 0)
            taken.append(line)
            if isinstance(text, Excerpt) or length > MAX_LINE + 1:
                raise csv.Error("a quoted cell never ends")
            yield (text.rstrip(" ") if text.rstrip(" ").endswith('"') else text) + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                number = taken[0][0]
                taken.clear()
                declaration = number == 1 and _DECLARATION.fullmatch(delimiter.join(cells))
                if not declaration and not all(map(is_blank, cells)):
                    yield Record(number, cells)
            return
        except csv.Error as error:
            number, text = taken[0]
            waiting.extendleft(reversed(taken[1:]))
            taken.clear()
            stray = f"The row has a stray quote or too long a cell ({error})"
            yield Record(number, [str(text)], TOO_LONG if isinstance(text, Excerpt) else stray)


def delimiter_of(sample: list[Line], options: Options) -> str:
    """The delimiter that the file declares, or that splits its header, or else most of its rows alike."""
    # Not `csv.Sniffer`, which gives up on a table with a title or with one ragged row, nor CleverCSV,
    # which splits tab-separated boards at their commas. Neither knows which names make a header.
    if declared := _declared(sample):
        return declared

    def merit(delimiter: str) -> tuple[int, int]:
        rows = [record.cells for record in records(sample, delimiter) if len(record.cells) > 1]
        header = max((len(cells) for cells in rows if names_positions(cells, options)), default=0)
        return header, max(Counter(map(len, rows)).values(), default=0)

    # Bars also frame the rows of a grid, so they part cells only under a header.
    merits = {delimiter: merit(delimiter) for delimiter in _DELIMITERS}
    usable = [d for d, (header, alike) in merits.items() if header or (alike and d != "|")]
    return max(usable, key=merits.__getitem__, default=",")


def header_in(sample: list[Line], options: Options) -> list[str]:
    """The first row of a sample that names the position's column, or the squares of a board."""
    rows = (record.cells for record in records(sample, delimiter_of(sample, options)))
    return next((row for row in rows if names_positions(row, options)), [])


def _declared(sample: list[Line]) -> str | None:
    declared = _DECLARATION.fullmatch(sample[0][1]) if sample and sample[0][0] == 1 else None
    return declared[1] if declared and declared[1] not in '" \0' else None


class Delimited:
    """A table of text, with or without a header."""

    unit = "line"

    def __init__(self, file: TextFile, sample: list[Line], options: Options, notify: Notify) -> None:
        self._file = file
        self._delimiter = delimiter_of(sample, options)
        self._table = plan_of(records(sample, self._delimiter), options, notify)
        self.columns = self._table.names
        self.form = TableForm(self._delimiter, file.encoding, file.marked, _declared(sample) is not None)

    def batches(self) -> Iterator[Batch]:
        runs, above = self._file.runs(), self._table.first_row

        def more() -> Iterable[Line]:
            number, lines = next(runs, (0, []))
            return enumerate(lines, number)

        for number, lines in runs:
            if not "".join(lines).strip(self._delimiter + " "):
                continue
            if not above and number > 1 and (batch := self._regular(number, lines)):
                yield batch
                continue
            rows = records(enumerate(lines, number), self._delimiter, more)
            above -= len(list(islice(rows, above)))
            yield from batches_of(rows, self._table, self._delimiter, gap="")

    def _regular(self, number: int, lines: list[str]) -> Batch | None:
        """The batch of lines that are each one whole row with a position, as most are."""
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True))
            whole = len(rows) == len(lines) and set(map(len, rows)) == {len(self.columns)}
            if whole and not isinstance(lines[-1], Excerpt) and not is_blank(lines[-1]):
                columns = list(zip(*rows, strict=True))
                if all(map(str.strip, columns[self._table.places[0]])):
                    return self._table.batch(range(number, number + len(rows)), columns)
        return None
