"""Text files with a position, or a JSON value, on each line or in each block of lines; and JSON arrays."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from marlin.datafiles.lines import EXCERPT, MAX_LINE, TOO_LONG, Excerpt, TextFile, is_blank
from marlin.datafiles.rows import SAMPLE_ROWS, Batch, Notify, field_of, in_runs
from marlin.errors import InputError
from marlin.notation import nested
from marlin.notation.blocks import blocks
from marlin.notation.detect import is_position_name
from marlin.notation.moves import is_spaced, with_score
from marlin.notation.options import Options
from marlin.notation.text import MAX_NESTING, quote

POSITION = "position"
"""The field that keeps a line which has no named fields of its own."""

_IN_A_FIELD: Any = object()
_BETWEEN_ITEMS = re.compile(r"\s*([,\]]?)\s*")

Row = tuple[int, dict[str, Any], Any, int]
"""A row's number, its fields, its value or else `_IN_A_FIELD`, and its length in the file."""


class PositionLines:
    """Plain text: positions in any notation, or moves and a reference score."""

    unit = "line"

    def __init__(self, file: TextFile, options: Options, notify: Notify) -> None:
        self._file, self._options, self._notify = file, options, notify
        self._field: str | None = None
        self.columns = [POSITION] if type(self) is PositionLines else []

    def batches(self) -> Iterator[Batch]:
        return self._batches(self._rows(blocks(self._file.lines(), self._options)))

    def _batches(self, rows: Iterable[Row]) -> Iterator[Batch]:
        for run in in_runs(rows, lambda row: row[3]):
            numbers, records, values, _ = zip(*run, strict=True)
            self._choose_field([row[1] for row in run if row[2] is _IN_A_FIELD])
            found = [self._value(r) if v is _IN_A_FIELD else v for r, v in zip(records, values, strict=True)]
            yield Batch(numbers, found, list(records))

    def _choose_field(self, records: list[dict[str, Any]]) -> None:
        if self._field is None and (sample := [r for r in records[:SAMPLE_ROWS] if not self._is_replay(r)]):
            self._field = field_of(sample, self._options, self._notify)

    def _is_replay(self, record: dict[str, Any]) -> bool:
        return isinstance(record.get("steps"), list) and self._options.field is None

    def _value(self, record: dict[str, Any]) -> Any:
        """What spells an object's position. One that lacks the file's field may have another such name."""
        if self._field and record.get(self._field) is not None:
            return record[self._field]
        named = {n: v for n, v in record.items() if v is not None and is_position_name(n, self._options)}
        return record if self._is_replay(record) else named.popitem()[1] if len(named) == 1 else named or None

    def _rows(self, texts: Iterable[tuple[int, str | InputError]]) -> Iterator[Row]:
        for number, text in texts:
            if isinstance(text, Excerpt | InputError):
                yield number, {POSITION: str(text)}, InputError(TOO_LONG), EXCERPT
            elif not is_blank(text):
                yield number, *self._row(text.strip(" \n") if "\n" in text else text.strip()), len(text)

    def _row(self, text: str) -> tuple[dict[str, Any], Any]:
        if text.startswith("{"):
            try:
                return nested.load(text), _IN_A_FIELD
            except InputError as error:
                return {POSITION: text if len(text) < 100 * EXCERPT else text[:EXCERPT] + "..."}, error
        scored = not text.isdigit() and with_score(text, geometry := self._options.geometry)
        if scored and (not is_spaced(text, geometry) or self._pairs_have_scores):
            return {POSITION: scored[0], "score": scored[1]}, scored[0]
        return {POSITION: text}, text

    @cached_property
    def _pairs_have_scores(self) -> bool:
        """Whether a line such as ``4 4`` is a move and a score, or two moves. The other lines must tell."""
        kinds: dict[tuple[bool, bool], tuple[int, str]] = {}
        geometry = self._options.geometry
        for number, text in self._file.lines():
            kinds.setdefault(
                (bool(with_score(text.strip(), geometry)), is_spaced(text, geometry)), (number, text)
            )
        if ((True, False) in kinds) != ((False, True) in kinds):
            return (True, False) in kinds
        number, (move, other) = kinds[True, True][0], kinds[True, True][1].split()
        raise InputError(
            f"line {number}: {quote(f'{move} {other}')} may be two moves, or a move and its score: "
            f"write {move},{other} or {move} +{other}"
        )


class JsonTexts(PositionLines):
    """Objects that may each take several lines. Only a row that is none has the field `POSITION`."""


class JsonLines(PositionLines):
    """JSON Lines: an object with a field for the position, or a bare position, on each line."""

    def batches(self) -> Iterator[Batch]:
        for number, lines in self._file.runs():
            if not (records := _objects(lines)):
                yield from self._batches(self._rows(enumerate(lines, number)))
                continue
            self._choose_field(records)
            numbers, shapes = range(number, number + len(records)), set(map(tuple, records))
            if len(shapes) == 1 and self._field in records[0]:  # most files have the same fields throughout
                columns: Any = dict(
                    zip(records[0], zip(*map(dict.values, records), strict=True), strict=True)
                )
                if None not in columns[self._field]:
                    yield Batch(numbers, columns[self._field], columns)
                    continue
            yield Batch(numbers, list(map(self._value, records)), records)


class JsonArray(PositionLines):
    """One JSON array whose items are the rows, read an item at a time."""

    unit = "row"

    def batches(self) -> Iterator[Batch]:
        return self._batches(self._items())

    def _items(self) -> Iterator[Row]:
        pieces, decode, number = self._file.pieces(2 * MAX_LINE), json.JSONDecoder().raw_decode, 0
        text = next(pieces)
        at, mark = text.index("[") + 1, ","
        try:
            while mark == ",":
                if len(text) - at <= MAX_LINE + 1 and (more := next(pieces, "")):
                    text, at = text[at:] + more, 0
                at, mark = _past_gap(text, at)
                if mark == "]":
                    break
                item, end = decode(text, at)
                nested.refuse_deep(text[at:end])
                if end - at > MAX_LINE:
                    raise ValueError(TOO_LONG)
                number += 1
                fields, value = (item, _IN_A_FIELD) if isinstance(item, dict) else ({POSITION: item}, item)
                yield number, fields, value, end - at
                at, mark = _past_gap(text, end)
            if mark != "]" or (text[at:] + next(pieces, "")).strip("` \t\n\x1a"):
                raise ValueError("it is cut short, or other text follows")
        except (ValueError, RecursionError) as error:
            cut = isinstance(error, json.JSONDecodeError) and len(text) - at > MAX_LINE
            cause = nested.TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "msg", error)
            limit = f", or the row is too long: the limit is {MAX_LINE:,} characters" * cut
            raise InputError(f"The JSON array cannot be read after row {number:,}: {cause}{limit}") from None


def _past_gap(text: str, at: int) -> tuple[int, str]:
    gap = _BETWEEN_ITEMS.match(text, at)
    assert gap is not None
    return gap.end(), gap[1]


def _objects(lines: list[str]) -> list[dict[str, Any]] | None:
    """The object on each line, if each line is one, within the limit on nesting."""
    text = "\n".join(lines)
    braces = text.count("{")
    deep = text.count("[") + braces > len(lines)
    if deep and any(line.count("[") + line.count("{") > MAX_NESTING for line in lines):
        return None
    with suppress(ValueError):
        # One call is faster, and safe if no object can start anywhere but at the start of a line.
        together = braces == len(lines) == ("\n" + text).count("\n{")
        records = json.loads(f"[{','.join(lines)}]") if together else list(map(json.loads, lines))
        if len(records) == len(lines) and set(map(type, records)) == {dict}:
            return list(records)
    return None
