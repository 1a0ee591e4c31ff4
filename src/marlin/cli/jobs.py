"""What the commands that run long jobs share: the cluster option and the progress bar."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.progress import Progress

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler, not on this machine."
)


class JobProgress:
    """A context that gives a callback for work done and in all, and shows a bar on a terminal's stderr."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._bar: Progress | None = None

    def __enter__(self) -> JobProgress:
        return self

    def __call__(self, done: int, total: int, count: str = "") -> None:
        """Move the bar. `count` is the text beside it, by default the two numbers."""
        if not sys.stderr.isatty():
            return
        count = count or f"{done:,} of {total:,}"
        if self._bar is None:
            self._bar = _new_bar()
            # Starting at `done` keeps the work of earlier runs out of the estimate of speed.
            self._bar.add_task(self._title, total=total, completed=done, count=count)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], total=total, completed=done, count=count)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._bar is not None:
            self._bar.stop()


def _new_bar() -> Progress:
    from rich import progress

    from marlin.cli.display import console

    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        "{task.fields[count]}",
        progress.TimeRemainingColumn(),
        "left",
        console=console(stderr=True),
        refresh_per_second=2,
        speed_estimate_period=600,
        transient=True,
    )
