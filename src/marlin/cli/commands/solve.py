"""``marlin solve``."""

import sys
from typing import Any

import click

from marlin.cli.jobs import checkpoint_option, require_checkpoint, scheduler_option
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
@click.option("--json", "as_json", is_flag=True, help="Print a record to cite for each position, as JSON.")
@checkpoint_option
@click.option("--status", is_flag=True, help="Only say how the solve in the checkpoint stands.")
@scheduler_option
@reading_options
@solver_options
def command(status: bool, **options: Any) -> None:
    """Print one line of "moves score" for each position.

    Each argument is a position in any notation, or a file with one on each line. With no
    arguments, the lines come from stdin. A bad line gives an empty line, its cause on stderr,
    and a non-zero status at the end.
    """
    job = SolveJob(**options)
    require_checkpoint(job.checkpoint, job.scheduler)
    if not status:
        sys.exit(job.run())
    if not job.checkpoint or job.arguments:
        raise click.UsageError("--status needs --checkpoint DIR, and takes no position.")
    from marlin.cli.long_solves import show_status

    show_status(job.checkpoint, job.as_json)
