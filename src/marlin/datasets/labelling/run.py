"""Label a data file: settle how to read it, solve its rows into a journal, and write them out."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, nullcontext
from itertools import islice
from pathlib import Path

from marlin.datafiles.boards import Boards, by_rules, has_variant
from marlin.datafiles.content import Spool
from marlin.datafiles.labels import ABSENT, Labelled, Labels, Regrouped
from marlin.datafiles.positions import PositionFile
from marlin.datafiles.rows import BATCH_ROWS, Batch, Notify, Source
from marlin.datafiles.sources import Input
from marlin.datafiles.writers import Writer
from marlin.datasets.labelling.each_move import EachMove
from marlin.datasets.labelling.job import LabelRows
from marlin.datasets.labelling.records import Solved, checksum_of, difference, job_name
from marlin.errors import InputError
from marlin.migrations.labelling import RowByRow
from marlin.notation.options import Options
from marlin.runner.journal import Journal, journal_path
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver.settings import Settings
from marlin.system.writing import check_output, saving

MAX_COLUMNS = 16_384
_CHUNK_SECONDS = 0.5
_FAULTS_SHOWN = 5

OnProgress = Callable[[int, float], None]
"""Told how many rows are done, and what fraction of the file that is."""


class Tally:
    """What has been labelled so far."""

    def __init__(self, width: int, unit: str) -> None:
        self.rows = self.errors = self.resumed = 0
        self.faults: list[tuple[int, str]] = []
        """The line or row number and the error of the first few bad rows."""
        self.unit = unit
        self.width = width

    def add(self, solved: Solved) -> None:
        """Count one chunk."""
        if widest := int((solved.labels.scores != ABSENT).any(axis=0).sum()):
            # Until a row has scores, `width` is only the size that was expected.
            self.width = max(widest, self.width if self.rows > self.errors else 0)
        self.rows += len(solved.labels.scores)
        self.errors += len(solved.faults)
        self.faults += solved.faults[: _FAULTS_SHOWN - len(self.faults)]


def label_file(
    input: Path,
    output: Path,
    options: Options,
    settings: Settings,
    *,
    scheduler: str | None = None,
    time_limit: float | None = None,
    force: bool = False,
    keep_dialect: bool = False,
    each_move: bool = False,
    weak: bool = False,
    notify: Notify = lambda note: None,
    progress: OnProgress = lambda rows, fraction: None,
    reading: OnProgress = lambda rows, fraction: None,
) -> Tally:
    """Write `output`, with a label for each row of `input`. Either may be ``-``, for a standard stream.

    No row is solved before all are read, and `output` appears only once it is whole. Until then the
    labels are in a journal beside it, from which a later call that reads the same positions carries on.
    """
    writer = Writer(output, keep_dialect)
    size = options.geometry if options.sized else settings.size
    job = LabelRows(settings._replace(threads=1, size=size), time_limit, weak=weak)
    journal_at = None if str(output) == "-" else journal_path(output)
    if journal_at:
        if input.exists() and output.exists() and output.samefile(input):
            raise InputError(f"The output {output} is the input: name another file")
        check_output(output, force)
    with ExitStack() as scratch:
        stored = Input(input, scratch)
        digest = stored.digest()
        name, journal = job_name(digest, time_limit, options.geometry.rules, weak), None
        if journal_at:
            journal = Journal(
                journal_at, name, force=force, differs=lambda other: difference(name, other), notify=notify
            )
            scratch.enter_context(resumable(journal, "rows"))
        columns: dict[str, None] = {}

        def on_batch(batch: Batch, rows: int, fraction: float) -> None:
            columns.update(dict.fromkeys(batch.names() if writer.needs_columns else ()))
            if len(columns) > MAX_COLUMNS:
                raise InputError(f"The rows have over {MAX_COLUMNS:,} different fields: write JSON Lines")
            reading(rows, fraction)

        read = PositionFile(stored, options, notify, job.prove, on_batch)
        if remark := writer.suit(read.source):
            notify(remark)
        names = list(dict.fromkeys([*read.source.columns, *columns]))
        run = _Run(read, options, names, each_move, job, journal or Spool(scratch))
        if journal:
            run.resume(journal)
        run.solve(Workers(settings.threads, scheduler, notify), progress)
        with saving(output, force=force) if journal else nullcontext(sys.stdout.buffer) as file:
            try:
                writer.write(file, run.labelled())
            finally:  # rows that no longer match their labels can fail in any way
                if stored.digest() != digest:
                    if journal:
                        journal.discard()
                    raise InputError(f"{input} changed while it was being labelled: run the command again")
        if journal:
            journal.discard()
    return run.tally


class _Run:
    """The passes over one source."""

    def __init__(
        self,
        file: PositionFile,
        options: Options,
        columns: list[str],
        each_move: bool,
        job: LabelRows,
        done: Journal | Spool,
    ) -> None:
        self._file, self._options, self._job, self._done = file, options, job, done
        self._source: Source = EachMove(file, columns) if each_move else file.source
        self._columns = self._source.columns if each_move else columns
        self._count = sum(len(batch.numbers) for batch in self._source.batches()) if each_move else file.count
        self._chunk_rows = 1
        self._met_variant = False
        self._start()

    def resume(self, journal: Journal) -> None:
        """Take up the journal's labels, if they are of the same positions."""
        earlier = None
        for solved in map(Solved.read, journal.records()):
            rows = self._rows.take(count := len(solved.labels.scores))
            if solved.checksum is None:
                earlier = earlier or RowByRow(journal.job, self._source)
                if not (rows and len(rows.numbers) == count and earlier.agrees(rows, solved.labels)):
                    journal.refuse("it read the rows as other positions")
                    return self._start()
            elif not rows or checksum_of(rows) != solved.checksum:
                journal.refuse("its options read the rows as other positions")
                return self._start()
            self.tally.add(solved)
        self.tally.resumed = self.tally.rows

    def solve(self, workers: Workers, progress: OnProgress) -> None:
        """Put into the journal the labels that it lacks."""
        for kept in map(Solved.read, self._done.stranded if isinstance(self._done, Journal) else ()):
            if kept.first is None:
                continue
            if kept.first > self.tally.rows:
                self._label(self._chunks(kept.first), workers, progress)
            rows = self._rows.take(len(kept.labels.scores))
            if rows and checksum_of(rows) == kept.checksum:
                self._keep(kept)
                self.tally.resumed += len(rows.numbers)
            elif rows:
                self._label(iter([rows]), workers, progress)
        self._label(self._chunks(self._count), workers, progress)

    def _chunks(self, end: int) -> Iterator[Boards]:
        left = end - self.tally.rows
        while rows := self._rows.take(min(self._chunk_rows, left)):
            left -= len(rows.numbers)
            yield rows

    def _keep(self, solved: Solved) -> None:
        self._done.append(solved._replace(first=self.tally.rows).record())
        self.tally.add(solved)

    def _label(self, chunks: Iterator[Boards], workers: Workers, progress: OnProgress) -> None:
        # The rows may state their own rules, and to load the kernel of any others would cost a compilation.
        games = (geometry for rows in islice(self._boards(), 1) for geometry, _ in by_rules(rows.boards))
        job = self._job._replace(expected=next(games, None))
        with closing(workers.run(job, chunks, ordered=True)) as results:
            for solved, seconds in results:
                self._keep(solved)
                # A row takes microseconds or minutes. Aim for chunks that a crash can afford to lose.
                count = len(solved.labels.scores)
                affordable = int(count * _CHUNK_SECONDS / max(seconds, 1e-6))
                self._chunk_rows = max(1, min(affordable, 2 * count + 2, BATCH_ROWS // 2))
                progress(self.tally.rows, self.tally.rows / self._count)

    def labelled(self) -> Labelled:
        """The rows, once all are solved."""
        if isinstance(source := self._source, EachMove):
            source = source.with_scores(self._labels)
        columns, width = list(self._columns), self.tally.width
        variant = self._options if self._met_variant or self._options.geometry.rules.is_variant else None
        return Labelled(
            source, self._labels, columns, width, lambda: (run.boards for run in self._boards()), variant
        )

    def _start(self) -> None:
        self._rows = Regrouped(map(self._meet, self._boards()))
        self.tally = Tally(self._options.geometry.width, self._source.unit)

    def _meet(self, rows: Boards) -> Boards:
        self._met_variant |= has_variant(rows.boards)
        return rows

    def _boards(self) -> Iterator[Boards]:
        if isinstance(self._source, EachMove):
            return self._source.boards()
        return map(self._file.boards, self._file.runs())

    def _labels(self) -> Iterator[Labels]:
        return (Solved.read(record).labels for record in self._done.records())
