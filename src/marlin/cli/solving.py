"""The work of ``marlin solve``, apart from its click command so that it can start without click."""

import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from marlin.cli.entries import Entry, read_entries
from marlin.cli.failures import FAILED, warn
from marlin.cli.progress import SearchProgress
from marlin.cli.reading import reading_for
from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import parse_size
from marlin.game.score import ANY_OUTCOME, ANY_SCORE, Bounds
from marlin.notation.options import Options
from marlin.position import Position, bitboards
from marlin.solver import Solver, moves_within, score_within
from marlin.solver.narrowing import best_of, settled, value_of
from marlin.solver.settings import Settings

if TYPE_CHECKING:
    from marlin.frontier.solving.record import Run

FULL_COLUMN = -1000
"""What the clients of Pascal Pons's solver expect for a full column."""

_FLAGS = {"-w": "weak", "--weak": "weak", "-a": "every_column", "--all": "every_column", "--stats": "stats"}
_COUNTS = {"--threads": "threads", "--table-mb": "table_mb"}


class _Found(NamedTuple):
    asked: tuple[Bounds | None, ...]
    """Of the position, or of each column."""
    nodes: int
    seconds: float
    runs: list["Run"]  # Quoted whole, it would start Python's compiler, which takes 1 ms.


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
    as_json: bool = False

    def run(self) -> int:
        """Print a line for each position, and return the exit status."""
        solver, status = self.settings.solver(), 0
        entries = read_entries(self.arguments or ["-"], self.reading, blank_is_board=self.checkpoint is None)
        for place, entry in entries if self.checkpoint is None else _only_one(entries):
            line, error = self._answer(solver, entry) if isinstance(entry, Position) else ("", entry)
            if error:
                warn(f"Error: {place}: {error}")
                status = FAILED
            sys.stdout.write(line + "\n")
            sys.stdout.flush()
        return status

    @property
    def _window(self) -> Bounds:
        return ANY_OUTCOME if self.weak else ANY_SCORE

    def _answer(self, solver: Solver, position: Position) -> tuple[str, str | None]:
        """A position's line, and what keeps it from being proven."""
        found = self._search(solver, position) if self.checkpoint is None else self._long_search(position)
        bounds, error = best_of(found.asked), None
        if not all(settled(each, self._window) for each in found.asked if each):
            error = str(SearchStopped(*bounds)) + ". The same command resumes" * bool(self.checkpoint)
        if self.as_json:
            import json

            from marlin.frontier.solving.record import record_of

            columns = found.asked if self.every_column else None
            return json.dumps(record_of(position, bounds, columns, not error, found.runs)), error
        scores = (FULL_COLUMN if b is None else value_of(b, self.weak) for b in found.asked)
        stats = (found.nodes, round(found.seconds * 1e6)) if self.stats else ()
        return "" if error else " ".join(map(str, (position.moves, *scores, *stats))), error

    def _search(self, solver: Solver, position: Position) -> _Found:
        if self.stats or self.as_json:
            solver.load(*position.rules, estimates=False)
        runs = []
        if self.as_json:
            from marlin.frontier.solving.record import Run

            runs = [Run.begin(bitboards(position)[0], self.settings.table_mb)]
        nodes, started, cpu = solver.nodes, time.perf_counter(), time.process_time()
        with SearchProgress() as progress:
            question = solver, position, self._window, self.time_limit, progress, None
            asked = moves_within(*question) if self.every_column else (score_within(*question),)
        found = _Found(asked, solver.nodes - nodes, time.perf_counter() - started, runs)
        for run in runs:
            run.threads, run.nodes, run.seconds = solver.threads, found.nodes, found.seconds
            run.cpu_seconds = time.process_time() - cpu
        return found

    def _long_search(self, position: Position) -> _Found:
        from marlin.cli.long_solves import SolveProgress, opened

        options = self.settings, self.checkpoint or "", self.scheduler, self.time_limit
        with SolveProgress(position) as progress, opened(position, *options, progress) as kept:
            asked = position, self._window
            found = kept.move_bounds(*asked) if self.every_column else (kept.bounds(*asked),)
        return _Found(found, kept.checkpoint.nodes, kept.checkpoint.seconds, kept.checkpoint.runs)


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
