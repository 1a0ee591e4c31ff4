"""Measure batch labelling.

    python benchmarks/labelling.py speed [--boards 10000] [--runs 3]
    python benchmarks/labelling.py scaling [--rows 100000 1000000] [--type .jsonl]
    python benchmarks/labelling.py files [--boards 200000] [--runs 3] [--other COMMAND]

`speed` scores every move of random mid-game and late boards with a loop over BitBully, and with
`Solver.label` on one thread and on two. The runs alternate, each on an empty table and without a
book, and every score is compared. `scaling` gives the time and peak memory of `marlin label` on files of
late boards. `files` times `marlin label` on each kind of file beside `Solver.label` on the same boards,
and beside another installation's `marlin` if that is given.
"""

import argparse
import itertools
import json
import os
import random
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from common import duration, print_row

from marlin import Position, Rules, Solver
from marlin.position import random_position

MID_AND_LATE_PLIES = range(15, 37)
LATE_PLIES = range(28, 37)
DIFFERENT_ROWS = 20_000
MARLIN = [sys.executable, "-m", "marlin"]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float = 0


def random_positions(count: int, plies: range, seed: int) -> list[Position]:
    """Positions from random games in which no win was ever on offer, spread evenly over `plies`."""
    rng = random.Random(seed)
    return [random_position(rng, ply, Rules()) for ply in itertools.islice(itertools.cycle(plies), count)]


def speed(options: argparse.Namespace) -> None:
    import numpy as np
    from bitbully import Board, bitbully_core

    positions = random_positions(options.boards or 10_000, MID_AND_LATE_PLIES, options.seed)
    boards = np.array([position.to_array("kaggle") for position in positions])

    def peer() -> tuple[Cost, list]:
        """Through its native classes, with the boards made beforehand."""
        natives = [Board([int(name) - 1 for name in position.moves]).native for position in positions]
        agent = bitbully_core.BitBullyCore()
        cost, answers = measured(lambda: [agent.scoreMoves(board) for board in natives])
        return cost, [[score if score > -100 else None for score in answer] for answer in answers]

    def marlin(threads: int) -> tuple[Cost, list]:
        cost, labels = label_in_memory(boards, threads=threads, book=False)
        return cost, labels.scores.tolist()

    rivals = {
        "BitBully loop": peer,
        "Marlin, 1 thread": lambda: marlin(1),
        "Marlin, 2 threads": lambda: marlin(2),
    }
    costs: dict[str, list[Cost]] = {name: [] for name in rivals}
    expected = None
    for _, (name, run) in itertools.product(range(options.runs), rivals.items()):
        cost, scores = run()
        costs[name].append(cost)
        expected = expected or scores
        for position, ours, theirs in zip(positions, scores, expected, strict=True):
            if ours != theirs:
                sys.exit(f"{position.moves}: {name} gives {ours}, but BitBully gave {theirs}")
    first, last = MID_AND_LATE_PLIES[0], MID_AND_LATE_PLIES[-1]
    print(
        f"{len(boards):,} boards of {first} to {last} plies, median of {options.runs} runs; all scores agree"
    )
    show(costs)


def scaling(options: argparse.Namespace) -> None:
    positions = random_positions(min(DIFFERENT_ROWS, *options.rows), LATE_PLIES, options.seed)
    boards = [json.dumps([cell for row in position.grid for cell in row]) for position in positions]
    print(f"Kaggle boards in JSON Lines, written as {options.type}; {len(boards):,} different ones, repeated")
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "boards.jsonl"), Path(folder, "labelled" + options.type)
        for count in (1, *options.rows):  # the first run warms the kernel's cache
            with source.open("w") as file:
                file.writelines(f'{{"id": {n}, "board": {boards[n % len(boards)]}}}\n' for n in range(count))
            cost = run_label(MARLIN, source, output, count, "--layout=kaggle")
            if count in options.rows:
                costs[f"{count:,} rows"] = [cost]
    show(costs)


def files(options: argparse.Namespace) -> None:
    import numpy as np

    count = options.boards or 200_000
    positions = list(
        itertools.islice(itertools.cycle(random_positions(DIFFERENT_ROWS, LATE_PLIES, options.seed)), count)
    )
    boards = np.resize(np.array([sum(p.grid, ()) for p in positions[:DIFFERENT_ROWS]], np.int8), (count, 42))

    rivals = {"Solver.label": lambda: label_in_memory(boards)[0]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "in.npy", boards)
        (folder / "in.csv").write_text(
            "id,moves\n" + "".join(f"{n},{p.moves}\n" for n, p in enumerate(positions))
        )
        (folder / "in.jsonl").write_text(
            "".join(f'{{"id": {n}, "moves": "{p.moves}"}}\n' for n, p in enumerate(positions))
        )
        for source, output in (("npy", "npz"), ("npy", "jsonl"), ("csv", "csv"), ("jsonl", "jsonl")):
            paths = folder / f"in.{source}", folder / f"out.{output}"
            rivals[f".{source} to .{output}"] = partial(run_label, MARLIN, *paths, count)
            if options.other:
                rivals[f".{source} to .{output}, other"] = partial(
                    run_label, shlex.split(options.other), *paths, count
                )
        runs = [[run() for run in rivals.values()] for _ in range(options.runs)]
    print(f"{count:,} late boards, {DIFFERENT_ROWS:,} different; median of {options.runs} runs")
    show(dict(zip(rivals, zip(*runs, strict=True), strict=True)))


def show(costs: dict[str, Sequence[Cost]]) -> None:
    print_row(["", "Time", "CPU time", "Peak memory"], header=True)
    for name, runs in costs.items():
        seconds, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        print_row([name, duration(seconds), duration(cpu), f"{megabytes:.0f} MB" if megabytes else ""])


def measured(work: Callable[[], Any]) -> tuple[Cost, Any]:
    started, used = time.perf_counter(), time.process_time()
    result = work()
    return Cost(time.perf_counter() - started, time.process_time() - used), result


def label_in_memory(boards: Any, **settings: Any) -> tuple[Cost, Any]:
    solver = Solver(**settings)
    solver.load()
    return measured(lambda: solver.label(boards, layout="kaggle"))


def run_label(marlin: list[str], source: Path, output: Path, count: int, *flags: str) -> Cost:
    """The cost of one `marlin label`."""
    started = time.perf_counter()
    command = [*marlin, "label", source, "-o", output, "--force", *flags]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    report = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status or f"Wrote {count:,} row" not in report:
        sys.exit(report)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    # A child starts with its parent's peak, so a figure that is no higher says nothing.
    is_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes if is_own else 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["speed", "scaling", "files"])
    parser.add_argument("--boards", type=int)
    parser.add_argument("--other", help="the command of another installation")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--type", default=".jsonl", help="the output's ending")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    {"speed": speed, "scaling": scaling, "files": files}[options.measure](options)


if __name__ == "__main__":
    main()
