"""Many positions from arguments, files and standard input, read as they arrive.

A file has one reading, settled from all its rows. A pipe cannot be read ahead, so each of its positions
stands alone. Plain move strings are read here, without importing the notation package.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from marlin.cli.reading import Notation, names_file
from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry
from marlin.position import Position, require_unfinished
from marlin.protocol.lines import read_lines
from marlin.solver.settings import Settings

Entry = tuple[str, Position | InputError]
"""A place, such as ``line 3``, and the unfinished position there or the reason why there is none."""


def read_entries(arguments: Iterable[str], reading: Notation, *, blank_is_board: bool) -> Iterator[Entry]:
    """The entries of each argument in turn: a position, a file, or ``-`` for standard input."""
    return EntryReader(reading, reading.size, blank_is_board=blank_is_board).read(arguments)


class EntryReader:
    """Reads entries under one set of options. A blank line is the empty board, or else is skipped."""

    def __init__(self, notation: Notation, size: Geometry | None, *, blank_is_board: bool) -> None:
        self._blank_is_board = blank_is_board
        self._notation = notation
        self._size = size
        self._geometry = Settings(size=size, connect=notation.connect, cylinder=notation.cylinder).geometry
        self._plain_allowed = notation._replace(connect=None, cylinder=None, size=None) == Notation()

    def read(self, arguments: Iterable[str]) -> Iterator[Entry]:
        """The entries of each argument in turn: a position, a file, or ``-`` for standard input."""
        for number, argument in enumerate(arguments, 1):
            if argument == "-":
                yield from self._read_open(sys.stdin.fileno(), "-", "")
            elif names_file(argument) and os.path.isdir(argument):
                yield from self._read_file(argument, f"{argument}, ")
            elif names_file(argument):
                with open(argument, "rb") as file:
                    yield from self._read_open(file.fileno(), argument, f"{argument}, ")
            else:
                # Typed as an argument, "4 4" is two moves: a score follows only a longer move string.
                moves = self._without_score(argument.strip())
                yield self._entry(f"argument {number}", moves if len(moves) > 2 else argument)

    def _read_open(self, descriptor: int, path: str, source: str) -> Iterator[Entry]:
        if stat.S_ISREG(os.fstat(descriptor).st_mode) and not self._is_plain_file(descriptor, path != "-"):
            return self._read_file(path, source)
        return self._read_lines(descriptor, source)

    def _is_plain_file(self, descriptor: int, needs_proof: bool) -> bool:
        """Whether every line is digits that count from 1, which the last column among them proves."""
        names, start = column_names(self._geometry.width), os.lseek(descriptor, 0, os.SEEK_CUR)
        plain, proven = self._plain_allowed, not needs_proof
        for line in read_lines(descriptor) if plain else ():
            moves = self._without_score(line.strip()) if isinstance(line, str) else "?"
            if not (plain := not moves.strip(names)):
                break
            proven = proven or names[-1] in moves or names.isalpha()
        os.lseek(descriptor, start, os.SEEK_SET)
        return plain and proven

    def _read_file(self, path: str, source: str) -> Iterator[Entry]:
        for place, _, reading in self._notation.read_file(
            path, self._size, blank_is_board=self._blank_is_board
        ):
            yield (
                source + place,
                reading if isinstance(reading, InputError) else _unfinished(reading.position),
            )

    def _read_lines(self, descriptor: int, source: str) -> Iterator[Entry]:
        lines = enumerate(read_lines(descriptor), 1)
        for number, line in lines:
            if not (isinstance(line, str) and (position := self._plain(self._without_score(line.strip())))):
                break
            if line.strip() or self._blank_is_board:
                yield f"{source}line {number}", position
        else:
            return
        from marlin.notation.blocks import blocks

        for first, text in blocks(
            chain([(number, line)], lines), self._notation.options(self._size), live=True
        ):
            place = f"{source}line {first}"
            if isinstance(text, InputError):
                yield place, text
            elif text.strip() or self._blank_is_board:
                yield self._entry(place, text if "\n" in text else self._without_score(text.strip()))

    def _entry(self, place: str, text: str) -> Entry:
        try:
            return place, self._plain(text) or _unfinished(
                self._notation.read(text, self._size, f"{place}: ")
            )
        except InputError as error:
            return place, error

    def _plain(self, text: str) -> Position | None:
        """The unfinished position of a plain move string. All else is for the notation package to judge."""
        if not self._plain_allowed:
            return None
        try:
            position = Position(text, *self._geometry.rules)
        except InputError:
            return None
        return None if position.is_over else position

    @staticmethod
    def _without_score(text: str) -> str:
        fields = text.split(None, 2)
        if len(fields) != 2 or fields[0][-1] in ",;.:" or fields[0][0] in "[({":
            return text
        score = fields[1][1:] if fields[1][0] in "+-" else fields[1]
        return fields[0] if score.isdigit() else text


def _unfinished(position: Position) -> Position | InputError:
    try:
        require_unfinished(position)
    except InputError as error:
        return error
    return position
