"""Alternating runs, and the tables that show them."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import click

from marlin import Rules, Solver

runs_option = click.option("--runs", default=3, show_default=True, help="The median of so many is taken.")
table_option = click.option("--table-mb", default=64, show_default=True)


class Run(NamedTuple):
    seconds: float
    answers: list[Any]
    nodes: int = 0


def timed(work: Callable[[Solver], list[Any]], rules: Rules, table_mb: int, threads: int = 1) -> Run:
    """Time some work on a new solver, without a book, once its kernel and table are loaded."""
    solver = Solver(threads=threads, table_mb=table_mb, book=False)
    solver.load(*rules, estimates=False)
    started = time.perf_counter()
    answers = work(solver)
    return Run(time.perf_counter() - started, answers, solver.nodes)


def alternate(
    rivals: dict[str, Callable[[], Run]], runs: int, expected: list[Any] | None = None
) -> dict[str, Run]:
    """Run the rivals in turn, check that all answers agree, and give each one's median time and nodes."""
    results: dict[str, list[Run]] = {name: [] for name in rivals}
    for _ in range(runs):
        for name, rival in rivals.items():
            run = rival()
            expected = expected or run.answers
            for number, (answer, right) in enumerate(zip(run.answers, expected, strict=True), 1):
                if answer != right:
                    raise click.ClickException(f"{name} answers {answer} for position {number}, not {right}")
            results[name].append(run)
    return {
        name: done[0]._replace(
            seconds=statistics.median(run.seconds for run in done),
            nodes=statistics.median_low(run.nodes for run in done),
        )
        for name, done in results.items()
    }


def duration(seconds: float) -> str:
    """Three significant figures, in a fitting unit."""
    if seconds >= 999.5:
        return f"{seconds / 60:.3g} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def print_row(cells: Iterable[object], header: bool = False) -> None:
    """One row of a Markdown table."""
    row = list(map(str, cells))
    click.echo(f"| {' | '.join(row)} |")
    if header:
        click.echo("|---" + "|--:" * (len(row) - 1) + "|")
