"""Whole commands, as a user runs them. These need a POSIX system."""

import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import click

from benchmarks.timing import duration, print_row, runs_option
from marlin import Position, Rules, Solver
from marlin.position import random_position

MARLIN = str(Path(sys.executable).with_name("marlin"))


def cost(program: list[str], arguments: tuple[str, ...], cold: bool) -> tuple[float, float, float]:
    """The seconds, CPU seconds and peak megabytes of one run."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        line = [*program, *(argument.replace("{}", folder) for argument in arguments)]
        environment, started = (
            os.environ | ({"MARLIN_CACHE_DIR": folder} if cold else {}),
            time.perf_counter(),
        )
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=log, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            raise click.ClickException(f"{shlex.join(line)} failed: {log.read()}")
    return (
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10),
    )


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="-- ARGUMENT...")
@click.option(
    "--against", metavar="COMMAND", help="Another installation's marlin, to run in turn with this one."
)
@click.option("--cold", is_flag=True, help="Start each run with no compiled kernel.")
@runs_option
def command(arguments: tuple[str, ...], against: str | None, cold: bool, runs: int) -> None:
    """Time a marlin command. In an argument, {} is a new folder for each run.

    A process starts with its parent's peak of memory, so none shows less than this program's own.
    """
    programs = {"This Marlin": [MARLIN]} | ({"The other": shlex.split(against)} if against else {})
    rounds = [[cost(program, arguments, cold) for program in programs.values()] for _ in range(runs)]
    print_row(["", "Time", "CPU time", "Peak memory"], header=True)
    for name, costs in zip(programs, zip(*rounds, strict=True), strict=True):
        seconds, cpu, megabytes = map(statistics.median, zip(*costs, strict=True))
        print_row([name, duration(seconds), duration(cpu), f"{megabytes:.0f} MB"])


@click.command()
@click.option(
    "--runs", default=10, show_default=True, help="Of Ctrl-C. The time limit gets ten times as many."
)
def deadlines(runs: int) -> None:
    """The slowest call of best_move(time_limit=0.1), and the slowest answer to Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job's children would ignore it.
    dice, solver, calls, exits = Random(0), Solver(book=False), [], []
    solver.load()
    solver.solve(Position("4433"))
    for ply in list(range(10)) * runs:
        position, started = random_position(dice, ply, Rules()), time.perf_counter()
        solver.best_move(position, time_limit=0.1)
        calls.append(time.perf_counter() - started)
    for _ in range(runs):
        line = [MARLIN, "solve", "--no-book", "--threads", "1", "-a", ""]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(0.3 + dice.random() / 2)
            started = time.perf_counter()
            process.send_signal(signal.SIGINT)
            if process.wait() == 0:
                raise click.ClickException("The search ended before Ctrl-C")
            exits.append(time.perf_counter() - started)
    print_row(["Measure", "Slowest"], header=True)
    print_row([f"`best_move(time_limit=0.1)`, {len(calls)} calls", duration(max(calls))])
    print_row([f"From Ctrl-C to exit, {len(exits)} runs", duration(max(exits))])
