"""Checking a command's output file before the work that fills it."""

from pathlib import Path

import click

from marlin.system.writing import check_output


def free_path(output: str, force: bool) -> Path:
    """The path of a file that may be written: new, or to be replaced by `force`."""
    if output == "-":
        raise click.UsageError("--output takes a file, not standard output.")
    check_output(path := Path(output), force)
    return path
