"""``marlin export``."""

from pathlib import Path

import click

from marlin.cli.failures import warn
from marlin.cli.options import solver_options
from marlin.player import LEVELS
from marlin.solver.settings import Settings
from marlin.system.writing import check_output, saving


@click.group()
def command() -> None:
    """Pack Marlin to play where it is not installed."""


@command.command()
@click.option(
    "--output",
    "-o",
    default="submission.tar.gz",
    show_default=True,
    metavar="FILE",
    help="The archive to write.",
)
@click.option("--force", is_flag=True, help="Replace that file.")
@click.option(
    "--level",
    type=click.IntRange(1, len(LEVELS)),
    default=len(LEVELS),
    show_default=True,
    metavar="N",
    help="The level to play at.",
)
@click.option("--seed", type=int, metavar="N", help="Choose at random among the best moves, from this seed.")
@solver_options
def kaggle(output: str, force: bool, level: int, seed: int | None, settings: Settings) -> None:
    """Write a ConnectX submission, with the book and a compiled kernel.

    The solver's options are those of the exported agent, which has one thread by default.
    """
    from marlin.adapters.submission import write_submission

    if not output.lower().endswith((".tar.gz", ".tgz")):
        raise click.UsageError("The archive's name must end in .tar.gz.")
    check_output(path := Path(output), force)
    with saving(path, force=force) as file:
        write_submission(file, settings, level, seed)
    warn(f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB")


@command.command()
@click.option("--output", "-o", required=True, metavar="DIR", help="The folder to write in.")
@click.option("--force", is_flag=True, help="Replace files of the module's names that are there.")
@solver_options
def web(output: str, force: bool, settings: Settings) -> None:
    """Write marlin.js, a solver for web pages and Node, with an example page.

    It is for one set of rules, and searches on one thread. --table-mb sets its default.
    """
    from marlin.adapters.javascript import NAMES, module_files

    if (settings.threads or 1) > 1:
        raise click.UsageError("The module searches on one thread: leave out --threads.")
    folder = Path(output)
    if folder.exists():
        for name in NAMES:
            check_output(folder / name, force)
    files = module_files(settings)
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        with saving(folder / name, force=force) as file:
            file.write(contents)
    warn(f"Wrote the {settings.geometry} module in {folder}, {sum(map(len, files.values())) / 1e3:,.0f} KB")
