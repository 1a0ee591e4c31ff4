"""Reading a position that a user gave as an argument, a file or standard input."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from marlin.cli.failures import warn
from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.position import Position
from marlin.system.text import decode
from marlin.system.waiting import standard_input

if TYPE_CHECKING:
    from marlin.datafiles.positions import Entry
    from marlin.notation.reading import Options


class Notation(NamedTuple):
    """The options that settle what a text cannot tell by itself."""

    layout: str | None = None
    zero_based: bool | None = None
    first: str | None = None
    symbols: str | None = None
    planes: str | None = None
    bottom_first: bool = False
    top_first: bool = False
    column_major: bool = False
    connect: int | None = None
    cylinder: bool | None = None
    field: str | None = None
    size: Geometry | None = None

    def options(self, size: Geometry | None) -> Options:
        """The same, checked, as the notation package takes them."""
        from marlin.notation.options import options_of

        return options_of(**dict(list(self._asdict().items())[:-2])).on(size)

    def read(self, text: str, size: Geometry | None, place: str = "") -> Position:
        """The position in a text of any notation. What had to be assumed is noted on stderr.

        The error for a text that has no `place` among others says what options would read it.
        """
        from marlin.notation.detect import read_value

        options = self.options(size)
        try:
            reading = read_value(text, options)
        except InputError as error:
            from marlin.notation.advice import advice

            if not place and (way_out := advice([text], options)):
                raise InputError(f"{error}. {way_out}") from None
            raise
        for assumption in reading.assumptions:
            warn(f"Note: {place}{assumption}")
        return reading.position

    def read_file(
        self, path: str, size: Geometry | None, field: str | None = None, *, blank_is_board: bool = False
    ) -> Iterator[Entry]:
        """The rows of a data file, or of ``-``, under its one reading, which is noted on stderr."""
        from pathlib import Path

        from marlin.datafiles.positions import read_positions
        from marlin.datafiles.rows import Dialect

        dialect = Dialect(
            blank_is_board=blank_is_board, **self._replace(size=size, field=field or self.field)._asdict()
        )
        return read_positions(Path(path), dialect, lambda note: warn(f"Note: {note}"))


class Row(NamedTuple):
    """One row of a file."""

    place: str
    fields: dict[str, Any]
    position: Position | InputError
    recovered: bool


def read_file(path: str, reading: Any) -> Iterator[Row]:
    """The rows of a data file, or of ``-``, under its one reading, which is noted on stderr."""
    for place, fields, found in reading.read_file(path, reading.size):
        bad = isinstance(found, InputError)
        yield Row(place, fields, found if bad else found.position, not bad and found.recovered)


def reading_for(settings: Any) -> Any:
    """The reading options that hold only the rules that were asked for."""
    return Notation(connect=settings.connect, cylinder=settings.cylinder, size=settings.size)


def names_file(argument: str) -> bool:
    """Whether an argument is a path. Digits are always moves: write ``./4453`` for such a file."""
    if argument.isdigit():
        return False
    if os.path.isdir(argument):  # a folder may be named like moves: ``dd``
        return bool(argument.lower().strip("abcdefghijkl.-"))
    suffixes = (
        ".txt",
        ".csv",
        ".tsv",
        ".json",
        ".jsonl",
        ".data",
        ".gz",
        ".md",
        ".log",
        ".npy",
        ".npz",
        ".parquet",
        ".xlsx",
        ".arff",
    )
    return os.path.exists(argument) or (argument.lower().endswith(suffixes) and "?" not in argument)


def text_of(path: str) -> str:
    """The text of a file that holds one position; ``-`` is standard input."""
    from marlin.notation.text import MAX_BYTES

    if path == "-":
        data = standard_input().read(MAX_BYTES + 1)
    else:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    source = "Standard input" if path == "-" else path
    if len(data) > MAX_BYTES:
        raise InputError(f"{source} is too long for one position: the limit is {MAX_BYTES:,} bytes")
    text = decode(data)
    if not text.strip():
        raise InputError(f'{source} is empty: give a position such as 4433, or "" for the empty board')
    return text
