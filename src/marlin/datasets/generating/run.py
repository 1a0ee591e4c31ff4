"""Generate a data set: label its plies into a journal, and write the rows out shuffled."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, nullcontext
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.boards import Boards
from marlin.datafiles.labels import Labelled, Labels
from marlin.datafiles.rows import BATCH_ROWS, Batch, Notify
from marlin.datafiles.writers import Writer
from marlin.datasets.generating.moves import Scores, TooFewPositions
from marlin.datasets.generating.plan import SPLITS, Plan
from marlin.datasets.generating.splits import DataSet, make
from marlin.datasets.labelling.job import LabelRows
from marlin.datasets.labelling.records import Solved
from marlin.errors import InputError
from marlin.game.cells import cell_name, column_names
from marlin.game.many_games import Games
from marlin.migrations.data_sets import job_in_format_1
from marlin.notation.layouts import LAYOUTS, Layout, layout_named, offsets
from marlin.notation.options import Options
from marlin.runner.journal import Journal, journal_path
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver.settings import Settings
from marlin.system.writing import check_output, saving

_EASY_CELLS = 22  # with no more empty cells, a position takes microseconds; each one more adds about half
_LARGEST_CHUNK = 2048
_SMALLEST_CHUNK = 32


def generate_file(
    output: Path,
    plan: Plan,
    settings: Settings,
    *,
    cells: str | None = None,
    scheduler: str | None = None,
    force: bool = False,
    notify: Notify = lambda note: None,
    progress: Callable[[int], None] = lambda rows: None,
) -> None:
    """Write `output`, or standard output for ``-``. A later call with the same plan takes up its journal.

    `cells` names a layout, in which each cell gets a column.
    """
    plan.check()
    writer, layout = Writer(output), None if cells is None else _layout_of_cells(cells)
    journal_at = None if str(output) == "-" else journal_path(output)
    with ExitStack() as stack:
        journal, earlier = None, job_in_format_1(str(plan))
        if journal_at:
            check_output(output, force)
            name = f"data set in format 2: {plan}"
            journal = Journal(
                journal_at,
                name,
                force=force,
                independent=True,
                differs=lambda job: None if job == earlier else job,
                notify=notify,
            )
            stack.enter_context(resumable(journal, "rows"))
        workers = Workers(settings.threads, scheduler, notify)
        job = LabelRows(settings._replace(threads=1), time_limit=None)
        label = _Labeller(workers, job, journal, lambda rows: progress(min(plan.rows, rows)))
        try:
            made = make(
                plan, label, notify, label.count, in_format_1=bool(journal and journal.job == earlier)
            )
        except TooFewPositions:
            if journal:
                journal.discard()  # the same plan would only fail again, and it would be in another's way
            raise
        table = _Table(plan, made, layout)
        variant = Options(*plan.geometry.rules) if plan.geometry.rules.is_variant else None
        labelled = Labelled(table, table.labels, table.columns, plan.geometry.width, table.boards, variant)
        with saving(output, force=force) if journal else nullcontext(sys.stdout.buffer) as file:
            writer.write(file, labelled)
        if journal:
            journal.discard()


def _layout_of_cells(name: str) -> Layout:
    if (layout := layout_named(name)).planes:
        names = ", ".join(other.name for other in LAYOUTS.values() if not other.planes)
        raise InputError(f"The {layout.name} layout has several values for a cell: choose one of {names}")
    return layout


class _Labeller:
    """Labels a ply in chunks. A journal's record is a chunk's digest and its labels."""

    def __init__(
        self, workers: Workers, job: LabelRows, journal: Journal | None, progress: Callable[[int], None]
    ) -> None:
        self._workers, self._job, self._journal, self._progress = workers, job, journal, progress
        self._earlier = {record[:32]: record[32:] for record in journal.records()} if journal else {}
        self._rows = 0

    def count(self, rows: int) -> None:
        """Count more rows as made."""
        self._rows += rows

    def __call__(self, games: Games, weak: bool = False) -> Scores:
        ply, job = games.ply, self._job._replace(weak=weak)
        hardness = max(0, games.geometry.cells - ply - _EASY_CELLS)
        size = max(_SMALLEST_CHUNK, _LARGEST_CHUNK >> hardness)
        chunks = [games.take(slice(at, at + size)) for at in range(0, games.size, size)]
        digests = [
            sha256(b"\xff" * weak + bytes([ply]) + chunk.columns.tobytes()).digest() for chunk in chunks
        ]
        missing = [
            _boards_of(c) for c, digest in zip(chunks, digests, strict=True) if digest not in self._earlier
        ]
        scores: list[Scores] = []
        with closing(self._workers.run(job, missing, ordered=True)) as results:
            for digest in digests:
                if (record := self._earlier.get(digest)) is None:
                    record = next(results)[0].record()
                    if self._journal:
                        self._journal.append(digest + record)
                self._progress(self._rows + size * len(scores))
                scores.append(Solved.read(record).labels.scores[:, : games.geometry.width])
        return np.concatenate(scores)


def _boards_of(games: Games) -> Boards:
    boards = Boards.blank(range(games.size))
    boards.put(np.arange(games.size), games.cells(), games.geometry)
    return boards


class _Table:
    """The rows in a random order, as a `Source`: any part of the file is then a fair sample."""

    unit = "row"

    def __init__(self, plan: Plan, data: DataSet, layout: Layout | None) -> None:
        geometry, self._data = plan.geometry, data
        self._runs = [data.order[at : at + BATCH_ROWS] for at in range(0, plan.rows, BATCH_ROWS)]
        names = np.frombuffer(column_names(geometry.width).encode(), np.uint8)
        games = [rows.games for rows in data.made]
        self._moves = np.concatenate(
            [np.pad(names[g.columns], ((0, 0), (0, plan.max_ply - g.ply))) for g in games]
        )
        mine, occupied = np.concatenate([g.mine for g in games]), np.concatenate([g.occupied for g in games])
        self._games = Games(geometry, self._moves, mine, occupied)
        self._scores = np.concatenate([rows.scores for rows in data.made])
        self._cells: dict[str, int] = {}
        """The name of each cell, in the layout's order, with its place in `Games.cells`."""
        if layout:
            self._symbols = np.strings.lower(layout.symbols).astype(str if layout.name == "uci" else np.int8)
            for place in np.argsort(offsets(layout, geometry)[0]).tolist():
                row, column = divmod(place, geometry.width)
                self._cells[cell_name(column, geometry.height - 1 - row)] = place
        self.columns = ["moves", "split", "game", *self._cells]

    def batches(self) -> Iterator[Batch]:
        for run in self._runs:
            moves = self._moves[run].view(f"S{self._moves.shape[1]}").ravel().astype(str).tolist()
            splits = np.take(SPLITS, self._data.splits[run]).tolist()
            fields = {"moves": moves, "split": splits, "game": self._data.games[run].tolist()}
            if self._cells:
                values = self._symbols[self._games.take(run).cells()]
                fields |= {name: values[:, place].tolist() for name, place in self._cells.items()}
            yield Batch(run.tolist(), moves, fields)

    def labels(self) -> Iterator[Labels]:
        for run in self._runs:
            labels = Labels.blank(len(run))
            labels.scores[:, : self._scores.shape[1]] = self._scores[run]
            yield labels

    def boards(self) -> Iterator[NDArray[np.int8]]:
        return (_boards_of(self._games.take(run)).boards for run in self._runs)
