"""Many positions from arguments, files and pipes, read as they arrive.

A file has one reading, settled from all its rows. A pipe cannot be read ahead, so each of its positions
stands alone. A plain move string among those is played here, since the parsers take a while to import.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from marlin.cli.reading import names_file, read_file, read_text
from marlin.errors import InputError
from marlin.notation.options import Options
from marlin.position import Position, require_unfinished
from marlin.protocol.lines import read_lines

Entry = tuple[str, Position | InputError]
"""A place, such as ``line 3``, and the unfinished position there or the reason why there is none."""


def read_entries(arguments: Iterable[str], reading: Options, *, blank_is_board: bool) -> Iterator[Entry]:
    """The entries of each argument in turn: a position, a file, or ``-`` for standard input.

    A blank line of a pipe is the empty board, or else is skipped as in a file.
    """
    for number, argument in enumerate(arguments, 1):
        if argument != "-" and not names_file(argument):
            yield _alone(f"argument {number}", argument, reading)
            continue
        source, path = ("", sys.stdin.fileno()) if argument == "-" else (f"{argument}, ", argument)
        if stat.S_IFMT(os.stat(path).st_mode) in (stat.S_IFREG, stat.S_IFDIR):
            yield from (
                (source + row.place, _unfinished(row.position)) for row in read_file(argument, reading)
            )
            continue
        with open(path, "rb", closefd=argument != "-") as pipe:
            for line, text in _piped(pipe.fileno(), reading):
                if isinstance(text, InputError):
                    yield f"{source}line {line}", text
                elif text.strip() or blank_is_board:
                    yield _alone(f"{source}line {line}", text, reading)


def _piped(descriptor: int, reading: Options) -> Iterator[tuple[int, str | InputError]]:
    """The text of each position in a pipe, with its first line's number."""
    lines = enumerate(read_lines(descriptor), 1)
    for number, line in lines:
        if not (isinstance(line, str) and _plain(line, reading)):
            break
        yield number, line
    else:
        return
    from marlin.notation.blocks import blocks
    from marlin.notation.moves import is_spaced, with_score

    # As for Pons's solver, "4 4" is a move and its score, unless earlier lines had spaces between moves.
    spaced = False
    for number, text in blocks(chain([(number, line)], lines), reading, live=True):  # noqa: B020
        if isinstance(text, str) and is_spaced(text, reading.geometry):
            scored = with_score(text.strip(), reading.geometry)
            spaced = spaced or not scored
            text = scored[0] if scored and not spaced else text
        yield number, text


def _alone(place: str, text: str, reading: Options) -> Entry:
    try:
        if not (position := _plain(text, reading)):
            game = read_text(text, reading, f"{place}: ")
            position = Position(game.moves, *game.rules)
    except InputError as error:
        return place, error
    return place, _unfinished(position)


def _plain(text: str, reading: Options) -> Position | None:
    """The position of a plain move string. All else is for the notation package to judge."""
    try:
        plain = not (reading.zero_based or reading.arrays_only)
        return Position(text, *reading.geometry.rules) if plain else None
    except InputError:
        return None


def _unfinished(position: Position | InputError) -> Position | InputError:
    try:
        if isinstance(position, Position):
            require_unfinished(position)
    except InputError as error:
        return error
    return position
