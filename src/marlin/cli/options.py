"""Options that several commands share. Each decorator hands the command one ready-made value.

::

    @click.command()
    @position_argument()
    @solver_options
    def command(position: Position, settings: Settings) -> None:
        settings.solver().solve(position)
"""

import math
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from marlin.cli.reading import Notation, names_file, text_of
from marlin.game.geometry import MAX_CONNECT, MIN_CONNECT, parse_size
from marlin.solver import MAX_THREADS
from marlin.solver.settings import Settings

__all__ = [
    "SECONDS",
    "Notation",
    "Settings",
    "notation_options",
    "position_argument",
    "rules_options",
    "solver_options",
    "threads_option",
]

Command = Callable[..., Any]


class _Seconds(click.FloatRange):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = super().convert(value, param, ctx)
        if not math.isfinite(seconds):
            self.fail(f"{value!r} is not a number of seconds.", param, ctx)
        return seconds


SECONDS = _Seconds(min=0)
"""The type of a time limit."""


threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="Search threads.  [default: all cores]",
)


def rules_options(
    size_help: str = "Board size, width first.  [default: 7x6]",
) -> Callable[[Command], Command]:
    """Add ``--size``, ``--connect`` and ``--cylinder``; pass ``settings`` that hold nothing else."""

    def decorate(command: Command) -> Command:
        @click.option("--size", metavar="WxH", help=size_help)
        @click.option(
            "--connect",
            type=click.IntRange(MIN_CONNECT, MAX_CONNECT),
            metavar="N",
            help="So many discs in a line win, not four.",
        )
        @click.option("--cylinder", is_flag=True, help="The last column is next to the first.")
        @wraps(command)
        def with_rules(*arguments: Any, size: object, connect: object, cylinder: object, **rest: Any) -> Any:
            return command(*arguments, settings=_rules_asked(), **rest)

        return with_rules

    return decorate


def _rules_asked() -> Settings:
    """What the running command's `rules_options` say, if it has them."""
    given = click.get_current_context().params
    size, connect, cylinder = given.get("size"), given.get("connect"), given.get("cylinder") or None
    geometry = None if size is None else parse_size(size, connect or 4, bool(cylinder))
    return Settings(size=geometry, connect=connect, cylinder=cylinder)


def solver_options(command: Command) -> Command:
    """Add `rules_options`, ``--threads``, ``--table-mb``, ``--book`` and ``--no-book``; pass ``settings``."""

    @rules_options()
    @threads_option
    @click.option(
        "--table-mb", type=click.IntRange(min=1), metavar="MB", help="Size of the transposition table."
    )
    @click.option("--book", "-b", metavar="FILE", help="Use this opening book, not the shipped one.")
    @click.option("--no-book", is_flag=True, help="Use no opening book.")
    @wraps(command)
    def with_settings(
        *arguments: Any,
        settings: Settings,
        threads: int | None,
        table_mb: int | None,
        book: str | None,
        no_book: bool,
        **rest: Any,
    ) -> Any:
        if book is not None and no_book:
            raise click.UsageError("--book and --no-book contradict each other.")
        chosen = not no_book if book is None else book
        settings = settings._replace(threads=threads, table_mb=table_mb, book=chosen)
        return command(*arguments, settings=settings, **rest)

    return with_settings


def notation_options(command: Command) -> Command:
    """Add ``--layout`` and the other options that say how a position is written; pass ``notation``."""

    @click.option(
        "--layout",
        metavar="NAME",
        help="How an array holds the board: kaggle, pettingzoo, openspiel, openspiel-egocentric, uci, "
        "signed or columns.",
    )
    @click.option(
        "--symbols", metavar="EMPTY,FIRST,SECOND", help="The three values of a cell, such as .,0,1."
    )
    @click.option(
        "--planes", metavar="LIST", help="What each plane holds: x, o, mover, other, empty or skip."
    )
    @click.option("--bottom-first", is_flag=True, help="A board starts with its bottom row.")
    @click.option("--top-first", is_flag=True, help="A board starts with its top row.")
    @click.option("--column-major", is_flag=True, help="The cells run column by column.")
    @click.option(
        "--zero-based/--one-based", default=None, help="What the columns of a move list count from."
    )
    @click.option("--first", metavar="SYMBOL", help="The symbol of the player who moved first on a board.")
    @wraps(command)
    def with_notation(*arguments: Any, **rest: Any) -> Any:
        rules, own = _rules_asked(), [name for name in Notation._fields if name not in Settings._fields]
        own.remove("field")
        notation = Notation(*map(rest.pop, own))._replace(connect=rules.connect, cylinder=rules.cylinder)
        return command(*arguments, notation=notation, **rest)

    return with_notation


def reading_options(command: Command) -> Command:
    """Add ``--field`` and the other options that say how positions are written; pass ``reading``."""

    @click.option("--field", metavar="NAME", help="The field that holds the position, or its column number.")
    @notation_options
    @wraps(command)
    def with_reading(*arguments: Any, notation: Notation, field: str | None, **rest: Any) -> Any:
        return command(*arguments, reading=notation._replace(field=field, size=_rules_asked().size), **rest)

    return with_reading


def position_argument(metavar: str = "POS", *, optional: bool = False) -> Callable[[Command], Command]:
    """Add an argument for a position in any notation, with the notation options; pass ``position``.

    The argument is the position itself, a file that holds it, or ``-`` for standard input. Left
    out, it is read from a pipe; if it is `optional`, it is the empty board and stdin is left alone.
    """

    def decorate(command: Command) -> Command:
        @click.argument("words", nargs=-1, metavar=f"[{metavar}]" if optional else metavar)
        @notation_options
        @wraps(command)
        def with_position(*arguments: Any, words: tuple[str, ...], notation: Notation, **rest: Any) -> Any:
            if not words and not optional:
                if sys.stdin.isatty():
                    raise click.UsageError(f"Missing {metavar}: moves such as 4433, a grid or a file.")
                words = ("-",)
            text = " ".join(words)
            if text == "-" or names_file(text):
                text = text_of(text)
            position = notation.read(text, _rules_asked().size)
            return command(*arguments, position=position, **rest)

        return with_position

    return decorate
