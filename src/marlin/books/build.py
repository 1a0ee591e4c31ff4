"""Build an opening book: solve the deepest ply in shards, and back the scores up from there."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marlin.book import Book
from marlin.book.format import SCORE_BIAS, UNKNOWN, encode, version_for
from marlin.books.openings import Openings
from marlin.books.slots import Array
from marlin.errors import BookError
from marlin.game.geometry import Geometry
from marlin.runner.journal import Journal, journal_path, read_journal
from marlin.runner.resuming import resumable
from marlin.runner.workers import Workers
from marlin.solver import Solver
from marlin.solver.many import score_boards
from marlin.system.locks import ProcessLock
from marlin.system.writing import check_output, saving

DEFAULT_TABLE_MB = 1024
MAX_SHARD = 1000
_MIN_SHARDS = 256  # a shallow book has few positions, each of them hard

# A journal record is an array of these. It names slots, so it holds whatever the kernel or the order.
_SOLVED = np.dtype([("slot", "<u4"), ("code", "u1")])

OnProgress = Callable[[int, int], None]
"""Told how many positions are done, and of how many."""


class Shard(NamedTuple):
    """Neighbouring positions of the deepest ply: their slots, and their bitboards."""

    slots: Array
    boards: list[tuple[int, int]]


class SolveShard(NamedTuple):
    """The job of a book build. Its result is a journal record."""

    geometry: Geometry
    table_mb: int

    def __call__(self, shard: Shard) -> bytes:
        solved = np.empty(len(shard.slots), _SOLVED)
        solved["slot"] = shard.slots
        solved["code"] = np.array(score_boards(self._solver(), self.geometry, shard.boards)) + SCORE_BIAS
        return solved.tobytes()

    def prepare(self) -> None:
        self._solver().load(*self.geometry.rules, estimates=False)

    def stop(self) -> None:
        self._solver().stop()

    def _solver(self) -> Solver:
        with _solver_lock():
            return _process_solver(threads=1, table_mb=self.table_mb, book=False)


# All threads of a process share one table, which outlives the shard that filled it.
_process_solver = lru_cache(maxsize=1)(Solver)
_solver_lock = ProcessLock()


class Build:
    """The build of the book at `output`, starting from whatever is already known.

    That is the journal beside `output`, a partial or shallower book at `output`, and the book `seed`.
    Any other file at `output` is refused, unless `force` allows replacing it.
    """

    def __init__(
        self, geometry: Geometry, depth: int, output: Path, *, seed: Book | None = None, force: bool = False
    ) -> None:
        self.output = output
        self._force = force
        self._journal_path = journal_path(output)
        self._job = f"book format {version_for(geometry)}, {geometry}, depth {depth}"
        books = [book for book in (seed, _book_to_extend(output, geometry, depth, force)) if book]
        for book in books:
            book.require_size(geometry)
        self._openings = Openings(geometry, depth)
        self._codes = self._openings.blank_codes()
        for book in books:
            self._learn_from(book)

    def run(self, workers: Workers, table_mb: int | None = None, progress: OnProgress | None = None) -> None:
        """Solve what is left, and write the book."""
        leaves = self._openings.layers[-1]
        total = int((~leaves.wins_at_once).sum())
        report = progress or (lambda done, total: None)
        notify = workers.notify or (lambda note: None)
        journal = Journal(self._journal_path, self._job, force=self._force, notify=notify, independent=True)
        with resumable(journal, "shards"):
            self._record(journal.records())
            unsolved = np.flatnonzero(self._codes[leaves.slot] == UNKNOWN)
            done = total - len(unsolved)
            report(done, total)
            if done < total:
                job = SolveShard(self._openings.geometry, table_mb or DEFAULT_TABLE_MB)
                shards = self._shards(unsolved, min(MAX_SHARD, total // _MIN_SHARDS + 1))
                with closing(workers.run(job, shards)) as records:
                    for record in records:
                        journal.append(record)
                        done += self._record([record])
                        report(done, total)
            self._write(self.output)
            journal.discard()

    def snapshot(self, path: Path) -> None:
        """Write a partial book of the shards finished so far. The build may be running elsewhere."""
        check_output(path, force=True)
        if not self._journal_path.exists() and not self.output.exists():
            raise BookError(f"No build of {self.output} has begun: there is no {self._journal_path}")
        self._extend(path)
        if self._journal_path.exists():
            self._record(read_journal(self._journal_path, self._job))
        self._write(path)

    def _shards(self, unsolved: Array, size: int) -> Iterator[Shard]:
        leaves = self._openings.layers[-1]
        for start in range(0, len(unsolved), size):
            run = unsolved[start : start + size]
            yield Shard(leaves.slot[run], self._openings.slots.bitboards(leaves.boards.take(run)))

    def _extend(self, path: Path) -> bool:
        """Take in the book at `path`, and say whether there is one."""
        if earlier := _book_to_extend(path, self._openings.geometry, self._openings.depth, self._force):
            self._learn_from(earlier)
        return earlier is not None

    def _learn_from(self, book: Book) -> None:
        # A position has the same slot in books of every depth.
        theirs = np.frombuffer(book.file.contents()[1], np.uint8)[: len(self._codes)]
        ours = self._codes[: len(theirs)]
        np.copyto(ours, theirs, where=(ours == UNKNOWN) & (theirs > UNKNOWN))

    def _record(self, records: Iterable[bytes]) -> int:
        solved = np.frombuffer(b"".join(records), _SOLVED)
        self._codes[solved["slot"]] = solved["code"]
        return len(solved)

    def _write(self, path: Path) -> None:
        openings, replaces = self._openings, self._force
        with suppress(BookError):  # another file has appeared, which the writer keeps
            replaces |= self._extend(path)
        openings.back_up(self._codes)
        with saving(path, force=replaces) as file:
            file.write(
                encode(openings.geometry, openings.depth, openings.slots.directory, self._codes.tobytes())
            )


def _book_to_extend(path: Path, geometry: Geometry, depth: int, force: bool) -> Book | None:
    """The book at `path`, if writing a new one over it loses nothing."""
    if not os.path.lexists(path):
        return None
    try:
        book = Book(path)
        book.require_size(geometry)
        if book.depth > depth:
            raise BookError(f"The book {path} is deeper than {depth} plies")
        book.file.contents()
    except BookError as error:
        if force:
            return None
        raise BookError(f"{error}; --force replaces it") from None
    return book
