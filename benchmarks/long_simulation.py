"""Solve an empty board with simulated crews, driving the scheduler that a cluster would run.

Each worker has a table of its own and runs real searches, against a clock that counts nodes. Tasks and
the wait for each are scaled down about 4,000 times, as the boards are small.
"""

import time

import click
from common import print_row
from simulated_crew import SimulatedCrew

from marlin import Position, Solver
from marlin.frontier.solving.checkpoint import Memory
from marlin.frontier.solving.run import LongSolve
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.geometry import parse_size
from marlin.game.score import ANY_SCORE


@click.command(help=__doc__)
@click.argument("size")
@click.argument("crews", nargs=-1, type=int, required=True)
@click.option("--budget", default=4096, help="The nodes of a small crew's task.")
@click.option("--latency", default=20, help="The nodes that it takes to hand out a task.")
def main(size: str, crews: tuple[int, ...], budget: int, latency: int) -> None:
    geometry = parse_size(size)
    empty, plain = Position("", *geometry.rules), Solver(threads=1, book=False)
    score = plain.solve(empty)
    print_row(["Size", "Workers", "Speed-up", "Busy", "Work", "Tasks", "Cancelled", "CPU"], header=True)
    for workers in crews:
        memory, started = Memory(empty), time.process_time()
        crew = SimulatedCrew(geometry, workers, max(64 // workers, 2), latency)
        LongSolve(memory, crew, Budgets(budget, budget), clock=int).settle(memory.root, ANY_SCORE)
        if memory.root.bounds != (score, score):
            raise SystemExit(f"{workers} workers give {memory.root.bounds}, not {score}")
        speed, busy = plain.nodes / crew.clock, crew.working / crew.clock / workers
        shares = [f"{speed:.1f}x", f"{busy:.0%}", f"{crew.working / plain.nodes:.1f}x"]
        seconds = time.process_time() - started
        print_row(
            [size, f"{workers:,}", *shares, f"{crew.tasks:,}", f"{crew.cancelled:,}", f"{seconds:.0f} s"]
        )


if __name__ == "__main__":
    main()
