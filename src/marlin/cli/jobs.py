"""What the commands that run long jobs share: their options and the progress bar."""

from __future__ import annotations

import sys
from datetime import datetime
from time import monotonic
from typing import TYPE_CHECKING

import click

from marlin.cli.failures import warn
from marlin.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_SECONDS = 60

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler, not on this machine."
)
checkpoint_option = click.option(
    "--checkpoint", metavar="DIR", help="Keep the work in this folder, and resume from it."
)


class Log:
    """Dates a line and prints it, at intervals that grow to a minute. Lines in between are dropped."""

    def __init__(self) -> None:
        self._began = self._logged = monotonic()

    def __call__(self, line: str) -> None:
        if monotonic() - self._logged >= min(max(self._logged - self._began, 2), _LOG_SECONDS):
            self._logged = monotonic()
            warn(f"{datetime.now().astimezone().isoformat(timespec='seconds')} {line}")


class JobProgress:
    """A context that gives a callback for work done and in all, and shows a bar on a terminal's stderr.

    Any other stderr gets nothing, or if `logged` a line now and then.
    """

    def __init__(self, title: str, logged: bool = False) -> None:
        self._title = title
        self._log = Log() if logged else None
        self._bar: Progress | None = None

    def __enter__(self) -> JobProgress:
        return self

    def __call__(self, done: int, total: int, count: str = "") -> None:
        """Move the bar. `count` is the text beside it, by default the two numbers."""
        count = count or f"{done:,} of {total:,}"
        if not sys.stderr.isatty():
            if self._log:
                self._log(f"{self._title}: {done / total:.0%}, {count}")
            return
        if self._bar is None:
            self._bar = new_bar()
            # Starting at `done` keeps the work of earlier runs out of the estimate of speed.
            self._bar.add_task(self._title, total=total, completed=done, count=count)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], total=total, completed=done, count=count)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._bar is not None:
            self._bar.stop()


def new_bar(timed: bool = True) -> Progress:
    """A bar that is yet to be started."""
    from rich import progress

    from marlin.cli.display import console

    time_left: list[str | progress.ProgressColumn] = [progress.TimeRemainingColumn(), "left"]
    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        "{task.fields[count]}",
        *(time_left if timed else []),
        console=console(stderr=True),
        refresh_per_second=2,
        speed_estimate_period=600,
        transient=True,
    )


def require_checkpoint(checkpoint: str | None, scheduler: str | None) -> None:
    """Refuse a cluster with nowhere to keep its results."""
    if scheduler is not None and checkpoint is None:
        raise InputError("--scheduler needs --checkpoint DIR, where the workers' results are kept")
