"""A long solve on the command line: opening its folder, its progress, and how it stands."""

from __future__ import annotations

import json
import sys
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from marlin.cli.failures import warn
from marlin.cli.jobs import Log, new_bar
from marlin.errors import InputError
from marlin.frontier.solving.request import OnStanding, Request, Solving
from marlin.frontier.solving.run import Standing
from marlin.frontier.solving.status import status_of
from marlin.position import Position
from marlin.protocol.replies import span
from marlin.solver.settings import Settings

if TYPE_CHECKING:
    from rich.progress import Progress


def opened(
    position: Position,
    settings: Settings,
    folder: str,
    scheduler: str | None,
    time_limit: float | None,
    progress: OnStanding = lambda position, column, standing: None,
) -> AbstractContextManager[Solving]:
    """The checkpoint that a command's options name."""
    if not folder:
        raise InputError("--checkpoint needs the name of a folder")
    return Request(Path(folder), settings, scheduler, time_limit).open(position, warn, progress)


class SolveProgress:
    """A context that gives a long solve's callback: a bar on a terminal, or else a line now and then."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._bar: Progress | None = None
        self._log = Log()

    def __enter__(self) -> SolveProgress:
        return self

    def __call__(self, position: Position, column: int | None, standing: Standing) -> None:
        bounds = span(*(standing.bounds if column is None else -standing.bounds))
        title = f"Score {bounds}" if column is None else f"Column {column + 1}: score {bounds}"
        if position != self._position:
            title = f"Best line, move {position.ply + 1}"
        left = standing.seconds_left and f"{_time_left(*standing.seconds_left)}, "
        spent = f"{left or ''}{_spent(standing.nodes, standing.seconds)}"
        if sys.stderr.isatty():
            if self._bar is None:
                self._bar = new_bar(timed=False)
                self._bar.add_task(title, total=None, count="")
                self._bar.start()
            share = standing.left and standing.spent / (standing.spent + standing.left.likely)
            task, total = self._bar.task_ids[0], share and 1
            self._bar.update(task, description=title, total=total, completed=share or 0, count=spent)
        else:
            self._log(f"{title}, {spent}, {_pace(standing.rate, standing.workers, standing.fill)}")

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._bar is not None:
            self._bar.stop()


def show_status(folder: str, as_json: bool) -> None:
    """Print how the solve in a folder stands."""
    position, status = status_of(Path(folder))
    if as_json:
        return print(json.dumps(status))
    cpu = status["cpu_seconds"]
    lines = {
        "Position": f"{position.moves or 'the empty board'} on {position.rules}",
        "State": "running" if status["running"] else "finished" if status["proven"] else "stopped",
        "Result": f"{status['result']} (score {span(*status['bounds'])})",
        "Columns": " ".join(span(*each) if each else "full" for each in status["columns"]),
        "Work": _spent(status["nodes"], status["seconds"]) + (f", {cpu:,.0f} s of CPU" if cpu else ""),
    }
    if status["nodes_per_second"]:
        lines["Pace"] = _pace(status["nodes_per_second"], status["runs"][-1]["threads"], status["table_fill"])
    if status["seconds_left"]:
        lines["Estimate"] = _time_left(*status["seconds_left"])
    for name, text in lines.items():
        print(f"{name}: {text}")


def _spent(nodes: int, seconds: float) -> str:
    return f"{nodes:,} nodes in {timedelta(seconds=round(seconds))}"


def _pace(rate: float, threads: int, fill: float) -> str:
    return (
        f"{rate / 1e6:,.1f} million a second on {threads} thread{'s' * (threads != 1)}, table {fill:.0%} full"
    )


def _time_left(least: float, likely: float, most: float) -> str:
    return f"about {_roughly(likely)} left ({_roughly(least)} to {_roughly(most)})"


def _roughly(seconds: float) -> str:
    units = {"years": 365 * 86400, "days": 86400, "h": 3600, "min": 60}
    name = next((name for name, length in units.items() if seconds >= 2 * length), "s")
    return f"{max(seconds / units.get(name, 1), 1):,.0f} {name}"
