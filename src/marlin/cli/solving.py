"""The work of ``marlin solve``, apart from its click command so that it can start without click."""

import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from marlin.cli.entries import Entry, read_entries
from marlin.cli.failures import FAILED, warn
from marlin.cli.progress import SearchProgress
from marlin.cli.reading import reading_for
from marlin.errors import InputError, MarlinError, SearchStopped
from marlin.game.geometry import parse_size
from marlin.notation.options import Options
from marlin.position import Position
from marlin.solver import Solver
from marlin.solver.settings import Settings

FULL_COLUMN = -1000
"""What the clients of Pascal Pons's solver expect for a full column."""

_FLAGS = {"-w": "weak", "--weak": "weak", "-a": "every_column", "--all": "every_column", "--stats": "stats"}
_COUNTS = {"--threads": "threads", "--table-mb": "table_mb"}


class SolveJob(NamedTuple):
    """One call of ``marlin solve``."""

    arguments: tuple[str, ...]
    settings: Settings
    reading: Options
    weak: bool = False
    every_column: bool = False
    stats: bool = False
    time_limit: float | None = None
    checkpoint: str | None = None
    scheduler: str | None = None

    def run(self) -> int:
        """Print a line for each position, and return the exit status."""
        solver, progress, status = self.settings.solver(), SearchProgress(), 0
        entries = read_entries(self.arguments or ["-"], self.reading, blank_is_board=self.checkpoint is None)
        if self.checkpoint is not None:
            entries = _only_one(entries)
        elif self.scheduler is not None:
            raise InputError("--scheduler needs --checkpoint DIR, where the workers' results are kept")
        for place, entry in entries:
            answer = self._answer(solver, entry, progress) if isinstance(entry, Position) else entry
            if not isinstance(answer, str):
                warn(f"Error: {place}: {answer}")
                answer, status = "", FAILED
            sys.stdout.write(answer + "\n")
            sys.stdout.flush()
        return status

    def _answer(self, solver: Solver, position: Position, progress: SearchProgress) -> str | MarlinError:
        if self.checkpoint is not None:
            return self._long_answer(position, self.checkpoint)
        if self.stats:
            solver.load(*position.rules, estimates=False)
        nodes, started = solver.nodes, time.perf_counter()
        try:
            with progress:
                scores = self._scores(solver, position, progress)
        except SearchStopped as stopped:
            return stopped
        if self.stats:
            microseconds = round((time.perf_counter() - started) * 1e6)
            scores += f" {solver.nodes - nodes} {microseconds}"
        return f"{position.moves} {scores}"

    def _scores(self, solver: Solver, position: Position, progress: SearchProgress) -> str:
        if not self.every_column:
            return str(solver.solve(position, weak=self.weak, time_limit=self.time_limit, progress=progress))
        analysis = solver.analyze(position, weak=self.weak, time_limit=self.time_limit, progress=progress)
        return _spaced(analysis.scores)

    def _long_answer(self, position: Position, folder: str) -> str | MarlinError:
        from pathlib import Path

        from marlin.cli.jobs import SolveProgress
        from marlin.frontier.solving.request import Request

        if not folder:
            raise InputError("--checkpoint needs the name of a folder")
        options = self.scheduler, self.weak, self.every_column, self.time_limit
        try:
            with SolveProgress() as progress:
                answer = Request(position, Path(folder), self.settings, *options).run(warn, progress)
        except SearchStopped as stopped:
            return MarlinError(f"{stopped}. The same command resumes")
        stats = f" {answer.nodes} {round(answer.seconds * 1e6)}" if self.stats else ""
        return f"{position.moves} {_spaced(answer.scores)}{stats}"


def _spaced(scores: tuple[int | None, ...]) -> str:
    return " ".join(str(FULL_COLUMN if score is None else score) for score in scores)


def _only_one(entries: Iterator[Entry]) -> Iterator[Entry]:
    first = list(islice(entries, 2))
    if len(first) != 1:
        raise InputError(
            f"A checkpoint is for one position, but {'more were' if first else 'none was'} given"
        )
    return iter(first)


def plain_job(arguments: list[str]) -> SolveJob | None:
    """The job for well-formed uses of the commonest options. None leaves the arguments to click."""
    positions = []
    flags: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        if word in _FLAGS:
            flags[_FLAGS[word]] = True
        elif word == "--no-book":
            settings["book"] = False
        elif word in _COUNTS:
            count = next(words, "")
            if not (count.isascii() and count.isdigit() and len(count) < 10 and int(count) > 0):
                return None
            settings[_COUNTS[word]] = int(count)
        elif word == "--size" and (size := next(words, None)) is not None:
            settings["size"] = parse_size(size)
        elif word.startswith("-") and word != "-":
            return None
        else:
            positions.append(word)
    chosen = Settings(**settings)
    return SolveJob(tuple(positions), chosen, reading_for(chosen), **flags)
