"""Marlin beside other solvers."""

import shlex
import subprocess
import time
from collections.abc import Callable
from functools import partial

import click

from benchmarks.sets import position_set, rules_option
from benchmarks.timing import Run, alternate, duration, print_row, runs_option, table_option, timed
from marlin import Position, Rules, Solver


def run_command(command: str, positions: list[Position]) -> Run:
    text, started = "".join(f"{position.moves}\n" for position in positions), time.perf_counter()
    done = subprocess.run(shlex.split(command), input=text, stdout=subprocess.PIPE, text=True, check=True)
    seconds = time.perf_counter() - started
    lines = [line.partition(" ")[2].split() for line in done.stdout.splitlines()]
    if all(len(fields) == 3 for fields in lines):
        seconds = sum(float(microseconds) for _, _, microseconds in lines) / 1e6
    return Run(seconds, [int(fields[0]) for fields in lines])


def run_bitbully(positions: list[Position], book: str | None = None) -> Run:
    """Through its native classes, with the boards made beforehand."""
    from bitbully import BitBully, Board

    boards = [Board([int(move) - 1 for move in position.moves]).native for position in positions]
    agent = BitBully(opening_book=book)._core
    started = time.perf_counter()
    scores = [agent.mtdf(board, 0) for board in boards]
    return Run(time.perf_counter() - started, scores)


@click.command()
@click.argument("specs", nargs=-1, required=True, metavar="SET...")
@click.option("--peer", "peers", multiple=True, metavar="NAME=COMMAND")
@click.option("--bitbully", is_flag=True, help="Include BitBully, from the bench extra.")
@rules_option
@table_option
@runs_option
def compare(
    specs: tuple[str, ...], peers: tuple[str, ...], bitbully: bool, rules: Rules, table_mb: int, runs: int
) -> None:
    """Time Marlin and its peers, with one thread, no book and a new table for each set.

    A peer reads a move string a line and answers as `marlin solve` does. With the four fields of
    `marlin solve --stats` it is timed by its own clock, and otherwise as a whole process.
    """
    others: dict[str, Callable[[list[Position]], Run]] = {
        name: partial(run_command, command) for name, _, command in (peer.partition("=") for peer in peers)
    }
    if bitbully:
        others["BitBully"] = run_bitbully
    print_row(["Set", "Marlin", "Nodes", *others], header=True)
    for name, positions, scores in (position_set(spec, rules) for spec in specs):
        rivals = {"Marlin": partial(timed, partial(Solver.solve_many, positions=positions), rules, table_mb)}
        rivals |= {peer: partial(run, positions) for peer, run in others.items()}
        ours, *theirs = alternate(dict(rivals), runs, scores).values()
        ratios = (f"{duration(run.seconds)} ({run.seconds / ours.seconds:.1f}x)" for run in theirs)
        print_row([name, duration(ours.seconds), f"{ours.nodes:,}", *ratios])


@click.command()
@click.argument("spec", default="random:0-12:20000:0", metavar="[SET]")
def book(spec: str) -> None:
    """Check the shipped book against BitBully's. Both solvers settle a disagreement without a book."""
    positions = list(dict.fromkeys(position_set(spec, Rules()).positions))
    answers = zip(
        positions, Solver().solve_many(positions), run_bitbully(positions, "12-ply-dist").answers, strict=True
    )
    disputed = [(position, ours) for position, ours, theirs in answers if ours != theirs]
    for position, ours in disputed:
        if not ours == Solver(book=False).solve(position) == run_bitbully([position]).answers[0]:
            raise click.ClickException(f"The book gives {ours} for {position.moves}, and a search does not")
    click.echo(f"{len(positions):,} positions; {len(disputed)} disputed, all in favour of Marlin's book")
