"""``marlin solve``."""

import sys
from typing import Any

import click

from marlin.cli.jobs import scheduler_option
from marlin.cli.options import SECONDS, reading_options, solver_options
from marlin.cli.solving import FULL_COLUMN, SolveJob


@click.command()
@click.argument("arguments", nargs=-1, metavar="[MOVES]...")
@click.option("--weak", "-w", is_flag=True, help="Prove only the outcome: 1, 0 or -1.")
@click.option(
    "--all", "-a", "every_column", is_flag=True, help=f"Score every column; a full one is {FULL_COLUMN}."
)
@click.option("--stats", is_flag=True, help="Add the nodes searched and the microseconds taken.")
@click.option("--time-limit", type=SECONDS, help="Give up on a position after so long.")
@click.option(
    "--checkpoint", metavar="DIR", help="Keep the work on one position in this folder, and resume from it."
)
@scheduler_option
@reading_options
@solver_options
def command(**options: Any) -> None:
    """Print one line of "moves score" for each position.

    Each argument is a position in any notation, or a file with one on each line. With no
    arguments, the lines come from stdin. A bad line gives an empty line, its cause on stderr,
    and a non-zero status at the end.
    """
    sys.exit(SolveJob(**options).run())
