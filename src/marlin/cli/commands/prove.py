"""``marlin prove``."""

import gc
import os
from contextlib import ExitStack
from pathlib import Path

import click

from marlin.certificate.check import MAX_BYTES, InvalidProof, parse
from marlin.cli.jobs import JobProgress, checkpoint_option, require_checkpoint, scheduler_option
from marlin.cli.options import SECONDS, position_argument, solver_options
from marlin.errors import InputError
from marlin.frontier.proving.run import Proving
from marlin.position import Position, require_unfinished
from marlin.solver.settings import Settings
from marlin.system.writing import check_output, saving


@click.command()
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The file to write.",
)
@click.option("--time-limit", type=SECONDS, help="Give up after so long, and write nothing.")
@click.option("--force", is_flag=True, help="Replace FILE even if it is no proof of this position.")
@checkpoint_option
@scheduler_option
@position_argument()
@solver_options
def command(
    position: Position,
    output: Path,
    time_limit: float | None,
    force: bool,
    checkpoint: str | None,
    scheduler: str | None,
    settings: Settings,
) -> None:
    """Write a proof of a position's outcome that anyone can check.

    POS is in any notation, and "" is the empty board. `marlin check FILE` verifies the proof,
    and `marlin play --proof FILE` plays it.
    """
    _require_writable(output, position, force)
    require_checkpoint(checkpoint, scheduler)
    require_unfinished(position)
    gc.set_threshold(50_000)  # a strategy is millions of small tuples, none of them in a cycle
    try:
        with JobProgress("Proving", logged=checkpoint is not None) as bar, ExitStack() as stack:
            kept = None
            if checkpoint is not None:
                from marlin.cli.long_solves import opened

                kept = stack.enter_context(opened(position, settings, checkpoint, scheduler, time_limit))
                settings = settings._replace(table_mb=None)
            claim, data = Proving(position, settings.solver(), time_limit, bar, kept).run()
        with saving(output, force=force or _is_replaceable(output, position)) as file:
            file.write(data)
    except KeyboardInterrupt as interrupt:
        raise KeyboardInterrupt(*interrupt.args or ["no proof was written"]) from None
    print(f"Proven: {claim} ({len(data):,} bytes)")


def _require_writable(output: Path, position: Position, force: bool) -> None:
    """Refuse before the work what would fail after it, or destroy something."""
    if str(output) == "-":
        raise InputError("A proof is written to a file, not to standard output")
    check_output(output, force or _is_replaceable(output, position))
    if not os.access(Path(os.path.realpath(output)).parent, os.W_OK):
        raise InputError(f"{output}: Its folder does not exist or cannot be written")


def _is_replaceable(output: Path, position: Position) -> bool:
    """Whether a file is empty, or a proof of this same position."""
    if not output.is_file():
        return False
    with output.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        claim, _ = parse(data)
    except InvalidProof:
        return not data
    rules = claim.width, claim.height, claim.connect, claim.cylinder
    return rules == position.rules and claim.moves == position.moves
