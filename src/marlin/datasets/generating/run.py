"""Generate a data set: label its plies into a journal, and write the rows out shuffled."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, nullcontext
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.labels import Labelled, Labels
from marlin.datafiles.rows import BATCH_ROWS, Batch, Notify
from marlin.datafiles.sorting import Boards
from marlin.datafiles.writers import Writer
from marlin.datasets.generating.games import Games
from marlin.datasets.generating.plan import Plan
from marlin.datasets.generating.sampling import Rows, Sampler, Scores, TooFewPositions
from marlin.datasets.labelling.job import LabelRows
from marlin.datasets.labelling.records import Solved
from marlin.datasets.labelling.run import require_free
from marlin.game.cells import column_names
from marlin.notation.reading import Options
from marlin.runner.journal import Journal, journal_path
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver.settings import Settings
from marlin.system.writing import replacing

_EASY_CELLS = 22  # with no more empty cells, a position takes microseconds; each one more adds about half
_LARGEST_CHUNK = 2048
_SMALLEST_CHUNK = 32


def generate_file(
    output: Path,
    plan: Plan,
    settings: Settings,
    *,
    scheduler: str | None = None,
    force: bool = False,
    notify: Notify = lambda note: None,
    progress: Callable[[int], None] = lambda rows: None,
) -> None:
    """Write `output`, or standard output for ``-``. A later call with the same plan takes up its journal."""
    plan.check()
    writer = Writer(output)
    journal_at = None if str(output) == "-" else journal_path(output)
    require_free(output, force)
    with ExitStack() as stack:
        journal = None
        if journal_at:
            journal = Journal(journal_at, f"data set in format 1: {plan}", force=force, notify=notify)
            stack.enter_context(resumable(journal, "rows"))
        workers = Workers(settings.threads, scheduler, notify)
        job = LabelRows(settings._replace(threads=1), time_limit=None)
        made: list[Rows] = []
        label = _Labeller(workers, job, journal, lambda more: progress(min(plan.rows, label.rows + more)))
        sampler = Sampler(plan, label, notify)
        try:
            for rows in sampler.rows():
                made.append(rows)
                label.rows += rows.games.size
        except TooFewPositions:
            if journal:
                journal.discard()  # the same plan would only fail again, and it would be in another's way
            raise
        table = _Table(plan, made, sampler.dice)
        variant = Options().on(plan.geometry) if plan.geometry.rules.is_variant else None
        labelled = Labelled(table, table.labels, table.columns, plan.geometry.width, table.boards, variant)
        require_free(output, force)
        with replacing(output) if journal else nullcontext(sys.stdout.buffer) as file:
            writer.write(file, labelled)
        if journal:
            journal.discard()


class _Labeller:
    """Labels a ply in chunks. A journal's record is a chunk's digest and its labels."""

    def __init__(
        self, workers: Workers, job: LabelRows, journal: Journal | None, progress: Callable[[int], None]
    ) -> None:
        self._workers, self._job, self._journal, self._progress = workers, job, journal, progress
        self._earlier = {record[:32]: record[32:] for record in journal.records()} if journal else {}
        self.rows = 0

    def __call__(self, games: Games) -> Scores:
        ply = games.columns.shape[1]
        hardness = max(0, games.geometry.cells - ply - _EASY_CELLS)
        size = max(_SMALLEST_CHUNK, _LARGEST_CHUNK >> hardness)
        chunks = [games.take(slice(at, at + size)) for at in range(0, games.size, size)]
        digests = [sha256(bytes([ply]) + chunk.columns.tobytes()).digest() for chunk in chunks]
        missing = [
            _boards_of(c) for c, digest in zip(chunks, digests, strict=True) if digest not in self._earlier
        ]
        scores: list[Scores] = []
        with closing(self._workers.run(self._job, missing, ordered=True)) as results:
            for digest in digests:
                if (record := self._earlier.get(digest)) is None:
                    record = next(results)[0].record()
                    if self._journal:
                        self._journal.append(digest + record)
                self._progress(size * len(scores))
                scores.append(Solved.read(record).labels.scores[:, : games.geometry.width])
        return np.concatenate(scores)


def _boards_of(games: Games) -> Boards:
    boards = Boards.blank(range(games.size))
    boards.put(np.arange(games.size), games.cells(), games.geometry)
    return boards


class _Table:
    """The rows in a random order, as a `Source`: any part of the file is then a fair sample."""

    unit = "row"

    def __init__(self, plan: Plan, made: list[Rows], dice: np.random.Generator) -> None:
        self.columns = ["moves", "split"]
        order = np.argsort(dice.random(plan.rows), kind="stable")
        self._runs = [order[at : at + BATCH_ROWS] for at in range(0, plan.rows, BATCH_ROWS)]
        names, longest = np.frombuffer(column_names(plan.geometry.width).encode(), np.uint8), plan.max_ply
        letters = [names[games.columns] for games, _, _ in made]
        self._moves = np.concatenate([np.pad(run, ((0, 0), (0, longest - run.shape[1]))) for run in letters])
        mine, occupied = (np.concatenate([rows.games[part] for rows in made]) for part in (2, 3))
        self._games = Games(plan.geometry, self._moves, mine, occupied)
        self._scores = np.concatenate([rows.scores for rows in made])
        self._test = np.concatenate([rows.test for rows in made])

    def fraction_read(self) -> float:
        return 1.0

    def batches(self) -> Iterator[Batch]:
        for run in self._runs:
            moves = self._moves[run].view(f"S{self._moves.shape[1]}").ravel().astype(str).tolist()
            split = np.where(self._test[run], "test", "train").tolist()
            yield Batch(run.tolist(), moves, {"moves": moves, "split": split})

    def labels(self) -> Iterator[Labels]:
        for run in self._runs:
            labels = Labels.blank(len(run))
            labels.scores[:, : self._scores.shape[1]] = self._scores[run]
            yield labels

    def boards(self) -> Iterator[NDArray[np.int8]]:
        return (_boards_of(self._games.take(run)).boards for run in self._runs)
