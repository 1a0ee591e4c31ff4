"""``marlin book``: build, describe, check and list opening books."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from marlin.book import Book, shipped_book
from marlin.cli.failures import warn
from marlin.cli.jobs import JobProgress, scheduler_option
from marlin.cli.options import rules_options, threads_option
from marlin.errors import BookError
from marlin.solver import Solver
from marlin.solver.settings import Settings

_SAMPLE_RUN = 20


def _book_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Add an optional FILE, which ``--book`` may name too, and the rules to expect; pass ``book``."""

    @click.argument("file", required=False)
    @click.option("--book", "-b", "named", metavar="FILE", help="The same as FILE.")
    @rules_options("Refuse a book for any other board size.")
    @wraps(command)
    def with_book(file: str | None, named: str | None, settings: Settings, **rest: Any) -> None:
        if file is not None and named is not None:
            raise click.UsageError("Name the book once: as FILE or with --book.")
        path = named if file is None else file
        book = shipped_book() if path is None else Book(path)
        if book is None:
            raise BookError("This copy of Marlin has no book: name a book file")
        book.require_size(settings.applied_to(book.geometry))
        command(book=book, **rest)

    return with_book


@click.group()
def command() -> None:
    """Build, describe, check and list opening books."""


@command.command()
@click.option("--depth", type=int, required=True, metavar="N", help="Hold every position up to N plies.")
@rules_options()
@click.option("--output", "-o", metavar="FILE", help="The book to write.  [default: WxH-N.book]")
@threads_option
@click.option(
    "--table-mb", type=click.IntRange(min=1), metavar="MB", help="Table of each process.  [default: 1024]"
)
@scheduler_option
@click.option("--book", "-b", "seed", metavar="FILE", help="Take over the scores that this book holds.")
@click.option("--snapshot", metavar="FILE", help="Solve nothing: write the work so far as a partial book.")
@click.option("--force", is_flag=True, help="Replace an output that this build cannot carry on from.")
def build(
    depth: int,
    settings: Settings,
    output: str | None,
    threads: int | None,
    table_mb: int | None,
    scheduler: str | None,
    seed: str | None,
    snapshot: str | None,
    force: bool,
) -> None:
    """Solve every position up to a depth, and write a book.

    If the build is interrupted or killed, run the same command again: it carries on from the finished
    shards, or from a partial book at the output.
    """
    from marlin.books.build import Build
    from marlin.runner.workers import Workers

    geometry = settings.geometry
    path = Path(f"{geometry} {depth}.book".replace(" ", "-") if output is None else output)
    job = Build(geometry, depth, path, seed=None if seed is None else Book(seed), force=force)
    if snapshot is not None:
        job.snapshot(path := Path(snapshot))
    else:
        with JobProgress("Solving") as progress:
            job.run(Workers(threads, scheduler, warn), table_mb, progress)
    print(f"Wrote {path}: {_summary(Book(path))}")


@command.command()
@_book_argument
def info(book: Book) -> None:
    """Describe a book (by default the shipped one), and check its checksums."""
    from marlin.books.audit import count_entries

    counts = count_entries(book)
    print(f"File: {book.path} ({book.file.size:,} bytes, format version {book.file.version})")
    rules = book.geometry.rules
    print(f"Size: {rules.size}" + f"\nRules: {rules}" * rules.is_variant)
    print(f"Depth: {book.depth}")
    print(f"Positions: {sum(map(sum, counts)):,} (mirror images merged)")
    print(f"Unknown: {sum(count.unknown for count in counts):,}")
    print(f"\nPly{'Positions':>12}{'Wins':>12}{'Draws':>12}{'Losses':>12}{'Unknown':>12}")
    for ply, count in enumerate(counts):
        print(f"{ply:3}" + "".join(f"{number:12,}" for number in (sum(count), *count)))


@command.command()
@_book_argument
@click.option(
    "--sample", type=click.IntRange(min=0), default=1000, show_default=True, help="Positions to solve afresh."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the sample.")
@threads_option
@click.option("--table-mb", type=click.IntRange(min=1), metavar="MB", help="Size of the transposition table.")
def verify(book: Book, sample: int, seed: int, threads: int | None, table_mb: int | None) -> None:
    """Check a book: every score against its children's, and a sample against a search."""
    from marlin.books.audit import Audit

    audit = Audit(book)
    audit.check_entries()
    print("The checksums hold, and every score agrees with its children's.", flush=True)
    positions = audit.sample(sample, seed)
    solver = Solver(threads=threads, table_mb=table_mb, book=False)
    with JobProgress("Solving afresh") as progress:
        for start in range(0, len(positions), _SAMPLE_RUN):
            progress(start, len(positions))
            audit.check_afresh(positions[start : start + _SAMPLE_RUN], solver)
    print(f"A search agrees with all {len(positions):,} sampled scores.")
    print(f"OK: {_summary(book)}")


@command.command()
@_book_argument
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="Stop after ply N.")
def export(book: Book, depth: int | None) -> None:
    """Print a `moves score` line for each known position, one of each mirror pair.

    The empty board is written `-`.
    """
    from marlin.books.audit import entries

    if book.geometry.rules.is_variant:
        warn(f"Note: These scores are for {book.geometry}, which the lines do not say")
    for run in entries(book, depth):
        sys.stdout.write("".join([f"{moves or '-'} {score}\n" for moves, score in run]))


def _summary(book: Book) -> str:
    from marlin.books.audit import count_entries

    counts = count_entries(book)
    positions, unknown = sum(map(sum, counts)), sum(count.unknown for count in counts)
    return f"{book.geometry}, depth {book.depth}, {positions:,} positions, {unknown:,} unknown"
