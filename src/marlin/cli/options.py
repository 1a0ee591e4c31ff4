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

from marlin.cli.failures import warn
from marlin.cli.reading import read_argument, reading_for
from marlin.game.geometry import MAX_CONNECT, MIN_CONNECT, parse_size
from marlin.game.rules import Rules
from marlin.notation.options import Options
from marlin.solver import MAX_THREADS
from marlin.solver.settings import Settings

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
    """What the running command's `rules_options` say, if it has them. With none, its checkpoint says."""
    given = click.get_current_context().params
    if given.get("checkpoint") and not any(map(given.get, ("size", "connect", "cylinder", "status"))):
        given |= _rules_in(given["checkpoint"])
    size, connect, cylinder = given.get("size"), given.get("connect"), given.get("cylinder") or None
    geometry = None if size is None else parse_size(size, connect or 4, bool(cylinder))
    return Settings(size=geometry, connect=connect, cylinder=cylinder)


def _rules_in(folder: str) -> dict[str, Any]:
    from pathlib import Path

    from marlin.frontier.solving.checkpoint import position_in

    if (position := position_in(Path(folder))) is None or position.rules == Rules():
        return {}
    warn(f"Note: The rules are those of the checkpoint: {position.rules}")
    return position.rules.as_dict()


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


class ReadingOption(click.Option):
    """An option that the help lists at its end, under a heading of its own."""

    def get_help_record(self, ctx: click.Context) -> None:
        return None

    @staticmethod
    def format_all(command: click.Command, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """A command's epilog, and then its reading options."""
        click.Command.format_epilog(command, ctx, formatter)
        records = [
            click.Option.get_help_record(p, ctx) for p in command.params if isinstance(p, ReadingOption)
        ]
        if records:
            with formatter.section("Reading positions"):
                formatter.write_dl([record for record in records if record])


_READING_OPTIONS = {
    "--field": ("NAME", "The field of a file that holds the position, or its column number."),
    "--zero-based/--one-based": (None, "What the columns of a move list count from."),
    "--first": ("SYMBOL", "The disc that moved first; or mover, if X, red or 1 is always the side to move."),
    "--layout": (
        "NAME",
        "How an array holds the board: kaggle, pettingzoo, openspiel, openspiel-egocentric, uci, "
        "signed or columns.",
    ),
    "--symbols": ("EMPTY,FIRST,SECOND", "The three values of a cell, such as .,0,1."),
    "--planes": ("LIST", "What each plane holds: x, o, mover, other, empty or skip."),
    "--bottom-first": (None, "A board starts with its bottom row."),
    "--top-first": (None, "A board starts with its top row."),
    "--column-major": (None, "The cells run column by column."),
}


def reading_options(command: Command) -> Command:
    """Add the options that say how positions are written; pass ``reading``, with the rules asked for."""

    @wraps(command)
    def with_reading(*arguments: Any, **rest: Any) -> Any:
        names = [flags[2:].partition("/")[0].replace("-", "_") for flags in _READING_OPTIONS]
        stated = {name: value for name in names if (value := rest.pop(name)) is not None}
        reading = reading_for(_rules_asked())
        if stated:
            from marlin.notation.stated import options_of

            reading = reading._replace(**{name: getattr(options_of(**stated), name) for name in stated})
        return command(*arguments, reading=reading, **rest)

    for flags, (metavar, text) in reversed(_READING_OPTIONS.items()):
        option = click.option(
            flags, cls=ReadingOption, metavar=metavar, is_flag=not metavar, default=None, help=text
        )
        option(with_reading)
    return with_reading


def position_argument(metavar: str = "POS", *, optional: bool = False) -> Callable[[Command], Command]:
    """Add an argument for a position in any notation, with `reading_options`; pass ``position``.

    The argument is the position itself, a file that holds it, or ``-`` for standard input. Left
    out, it is read from a pipe; if it is `optional`, it is the empty board and stdin is left alone.
    """

    def decorate(command: Command) -> Command:
        @click.argument("words", nargs=-1, metavar=f"[{metavar}]" if optional else metavar)
        @reading_options
        @wraps(command)
        def with_position(*arguments: Any, words: tuple[str, ...], reading: Options, **rest: Any) -> Any:
            if not words and not optional:
                if sys.stdin.isatty():
                    raise click.UsageError(f"Missing {metavar}: moves such as 4433, a grid or a file.")
                words = ("-",)
            return command(*arguments, position=read_argument(" ".join(words), reading), **rest)

        return with_position

    return decorate
