"""``marlin prove``."""

import os
from pathlib import Path

import click

from marlin.certificate.check import MAGIC
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS, Settings, position_argument, solver_options
from marlin.errors import InputError
from marlin.frontier.proving.run import Proving
from marlin.position import Position
from marlin.system.writing import replacing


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
@click.option("--force", is_flag=True, help="Replace FILE even if it is not a proof.")
@position_argument()
@solver_options
def command(
    position: Position, output: Path, time_limit: float | None, force: bool, settings: Settings
) -> None:
    """Write a proof of a position's outcome that anyone can check.

    POS is in any notation, and "" is the empty board. `marlin check FILE` verifies the proof,
    and `marlin play --proof FILE` plays it.
    """
    _require_writable(output, force)
    try:
        with JobProgress("Proving") as bar:
            claim, data = Proving(position, settings.solver(), time_limit, bar).run()
        with replacing(output) as file:
            file.write(data)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("no proof was written") from None
    print(f"Proven: {claim} ({len(data):,} bytes)")


def _require_writable(output: Path, force: bool) -> None:
    """Refuse before the work what would fail after it, or destroy something."""
    if str(output) == "-" or (output.exists() and not output.is_file()):
        raise InputError(f"{output} is not an ordinary file, which a proof must be written to")
    folder = Path(os.path.realpath(output)).parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{output}: Its folder does not exist or cannot be written")
    if output.exists() and not force:
        with output.open("rb") as file:
            if file.read(len(MAGIC)) not in (b"", MAGIC.encode()):
                raise InputError(f"{output} exists and is not a proof: --force replaces it")
