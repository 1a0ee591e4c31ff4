"""What the commands that run long jobs share: the cluster option and the progress bar."""

from __future__ import annotations

import sys
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING

import click

from marlin.cli.failures import warn
from marlin.protocol.replies import span

if TYPE_CHECKING:
    from rich.progress import Progress

    from marlin.frontier.solving.run import Standing

_LOG_SECONDS = 60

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


class SolveProgress:
    """A context that gives a long solve's callback: a bar on a terminal, or else a line now and then."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._began = self._logged = monotonic()

    def __enter__(self) -> SolveProgress:
        return self

    def __call__(self, column: int | None, standing: Standing) -> None:
        bounds = span(*(standing.bounds if column is None else -standing.bounds))
        title = f"Score {bounds}" if column is None else f"Column {column + 1}: score {bounds}"
        left = "" if standing.seconds_left is None else f"about {_roughly(standing.seconds_left)} left, "
        spent = f"{standing.nodes:,} nodes in {timedelta(seconds=round(standing.seconds))}"
        if sys.stderr.isatty():
            if self._bar is None:
                self._bar = _new_bar(timed=False)
                self._bar.add_task(title, total=1, count="")
                self._bar.start()
            task = self._bar.task_ids[0]
            self._bar.update(task, description=title, completed=standing.share, count=left + spent)
        elif monotonic() - self._logged >= min(max(self._logged - self._began, 2), _LOG_SECONDS):
            self._logged = monotonic()
            threads = f"{standing.workers} thread{'s' * (standing.workers != 1)}"
            warn(f"{title}, about {int(100 * standing.share)}% done, {left}{spent}, {threads}")

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._bar is not None:
            self._bar.stop()


def _roughly(seconds: float) -> str:
    units = {"years": 365 * 86400, "days": 86400, "h": 3600, "min": 60}
    name = next((name for name, length in units.items() if seconds >= 2 * length), "s")
    return f"{max(seconds / units.get(name, 1), 1):,.0f} {name}"


def _new_bar(timed: bool = True) -> Progress:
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
