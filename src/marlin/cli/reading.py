"""Reading what a user gave as an argument, a file or standard input. Notes go to stderr."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from marlin.cli.failures import warn
from marlin.errors import InputError
from marlin.notation.options import Options
from marlin.position import Position
from marlin.solver.settings import Settings

if TYPE_CHECKING:
    from marlin.datafiles.positions import Entries, Entry
    from marlin.game.moves import Game
    from marlin.solver import Solver

_SUFFIXES = "txt csv tsv json jsonl data gz md log npy npz parquet xlsx arff"


def reading_for(settings: Settings) -> Options:
    """The reading options that hold only the rules that were asked for."""
    width, height = settings.size.rules[:2] if settings.size else (None, None)
    return Options(width, height, settings.connect, settings.cylinder)


def read_text(text: str, reading: Options, place: str = "") -> Game:
    """The game in a text that stands alone."""
    from marlin.notation.advice import read_one

    game, notes = read_one(text, reading)
    for note in notes:
        _note(place + note)
    return game


def read_file(path: str, reading: Options) -> Iterator[Entry]:
    """The rows of a data file, or of ``-``."""
    from pathlib import Path

    from marlin.datafiles import positions

    return positions.read_positions(Path(path), reading, _note)


def read_runs(path: str, reading: Options, solver: Solver) -> Iterator[Entries]:
    """The same rows, many at a time."""
    from pathlib import Path

    from marlin.datafiles import positions

    return positions.read_runs(Path(path), reading, solver, _note)


def read_argument(text: str, reading: Options) -> Position:
    """The position that a text is, or the only one in the file that it names."""
    if text != "-" and not names_file(text):
        game = read_text(text, reading)
        return Position(game.moves, *game.rules)
    entries, source = read_file(text, reading), "Standard input" if text == "-" else text
    if (first := next(entries, None)) is None:
        raise InputError(f'{source} is empty: give a position such as 4433, or "" for the empty board')
    if second := next(entries, None):
        raise InputError(f"{source} has another position in {second.place}: give one, or use marlin solve")
    if isinstance(position := first.position, InputError):
        raise position
    return position


def names_file(argument: str) -> bool:
    """Whether an argument is a path. Digits are always moves: write ``./4453`` for such a file."""
    if argument.isdigit():
        return False
    if os.path.isdir(argument):  # a folder may be named like moves: ``dd``
        return bool(argument.lower().strip("abcdefghijkl.-"))
    _, dot, suffix = argument.lower().rpartition(".")
    return os.path.exists(argument) or (bool(dot) and suffix in _SUFFIXES.split() and "?" not in argument)


def _note(note: str) -> None:
    warn(f"Note: {note}")
