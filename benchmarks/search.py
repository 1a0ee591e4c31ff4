"""What the search gains from each technique, and from more threads."""

import time
from functools import partial

import click

from benchmarks.sets import position_set, rules_option
from benchmarks.timing import Run, alternate, duration, print_row, runs_option, table_option, timed
from marlin import Position, Rules, Solver
from marlin.kernel.host.engine import Engine, pack
from marlin.kernel.host.watch import Watch
from marlin.position import batch_bitboards

TECHNIQUES = {
    "All three pairing rules": ("follow-up", "odd-threat", "odd-column"),
    "Follow-up rule": ("follow-up",),
    "Odd-threat rule": ("odd-threat",),
    "Odd-column rule": ("odd-column",),
    "Distances from the rules": ("distances",),
    "Children's table entries": ("children",),
    "Small table near the leaves": ("near",),
    "Mirror images": ("mirror",),
    "History": ("history",),
    "Network, for order and guess": ("network",),
    "Network's guess alone": ("guess",),
    "Looking ahead": ("lookahead",),
}


def timed_without(switches: tuple[str, ...], positions: list[Position], table_mb: int) -> Run:
    """Time the scores of some positions, with these techniques compiled out."""
    geometry, boards = batch_bitboards(positions)
    engine, watch = Engine(geometry, table_mb, without=switches), Watch()
    engine.prepare()
    started = time.perf_counter()
    scores = engine.run_batch("solve_batch", pack(boards), 1, watch).tolist()
    return Run(time.perf_counter() - started, scores, watch.nodes)


@click.command()
@click.argument("spec", default="random:8-12:120:1", metavar="[SET]")
@click.option("--only", multiple=True, type=click.Choice(list(TECHNIQUES)))
@rules_option
@table_option
@runs_option
def techniques(spec: str, only: tuple[str, ...], rules: Rules, table_mb: int, runs: int) -> None:
    """Compile out one technique at a time. Figures are multiples of the full engine's."""
    _, positions, scores = position_set(spec, rules)
    builds = {"Nothing": ()} | {name: TECHNIQUES[name] for name in only or TECHNIQUES}
    results = alternate(
        {name: partial(timed_without, off, positions, table_mb) for name, off in builds.items()}, runs, scores
    )
    full = results.pop("Nothing")
    print_row(["Switched off", "Nodes", "Time"], header=True)
    for name, run in results.items():
        print_row([name, f"{run.nodes / full.nodes:.2f}x", f"{run.seconds / full.seconds:.2f}x"])


def one_by_one(positions: list[Position], solver: Solver) -> list[int]:
    return [solver.solve(position) for position in positions]


@click.command()
@click.argument("specs", nargs=-1, required=True, metavar="SET...")
@click.option("--threads", "counts", multiple=True, type=int, default=[2], show_default=True)
@rules_option
@table_option
@runs_option
def threads(specs: tuple[str, ...], counts: tuple[int, ...], rules: Rules, table_mb: int, runs: int) -> None:
    """Solve one position at a time with several threads. Figures are speed and nodes against one thread."""
    print_row(["Set", "1 thread", *(f"{count} threads" for count in counts)], header=True)
    for name, positions, scores in (position_set(spec, rules) for spec in specs):
        work = partial(timed, partial(one_by_one, positions), rules, table_mb)
        one, *more = alternate(
            {f"{n} threads": partial(work, n) for n in (1, *counts)}, runs, scores
        ).values()
        gains = (f"{one.seconds / run.seconds:.2f}x, {run.nodes / one.nodes:.2f}x nodes" for run in more)
        print_row([name, duration(one.seconds), *gains])
