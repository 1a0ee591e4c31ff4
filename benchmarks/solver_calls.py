"""How the solver's calls behave: threads, shared work, deadlines, start-up and memory."""

import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
from common import Run, alternate, duration, print_row, suite, timed

from marlin import Position, Rules, Solver
from marlin.position import random_position

MARLIN = str(Path(sys.executable).with_name("marlin"))
EASY = "52753311433677442422121"
runs_option = click.option("--runs", default=3)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("sets", nargs=-1, required=True)
@runs_option
def threads(sets: tuple[str, ...], runs: int) -> None:
    """Solve one position at a time with 1, 2 and 4 threads."""
    print_row(["Set", "1 thread", "2 threads", "4 threads"], header=True)
    for name, positions, scores in map(suite, sets):
        work = partial(timed, lambda solver, all_=positions: [solver.solve(p) for p in all_], positions[0])
        one, *more = alternate({str(n): partial(work, threads=n) for n in (1, 2, 4)}, runs, scores).values()
        print_row([name, duration(one.seconds), *(f"{one.seconds / run.seconds:.2f}x" for run in more)])


@main.command()
@click.argument("spec", default="random:8-12:40:1")
@runs_option
def sharing(spec: str, runs: int) -> None:
    """Time `analyze` and `best_move` against a separate solve of each move. Every search has a new table."""
    positions = suite(spec).positions

    def apart(work, tasks: list[Position]) -> Run:
        done = [timed(lambda solver, task=task: [work(solver, task)], task) for task in tasks]
        return Run(sum(r.seconds for r in done), [r.answers[0] for r in done], sum(r.nodes for r in done))

    expected = [tuple(scores) for scores in Solver(book=False).analyze_many(positions)]
    best = dict(zip(positions, expected, strict=True))
    children = [position.play(column) for position in positions for column in position.legal_moves]
    flat = [score for scores in expected for score in scores if score is not None]

    def checked(run: Run, answers: list) -> Run:
        return run._replace(answers=[run.answers == answers])

    def is_best(solver: Solver, position: Position) -> bool:
        return best[position][solver.best_move(position).column] == max(
            s for s in best[position] if s is not None
        )

    rivals = {
        "A separate solve of each move": lambda: checked(apart(lambda s, p: -s.solve(p), children), flat),
        "`analyze`": lambda: checked(apart(lambda s, p: s.analyze(p).scores, positions), expected),
        "`best_move`": lambda: checked(apart(is_best, positions), [True] * len(positions)),
    }
    results = alternate(rivals, runs, [True])
    separate = next(iter(results.values()))
    print_row(["Call", "Nodes", "Time", "Speed"], header=True)
    for name, run in results.items():
        print_row([name, f"{run.nodes:,}", duration(run.seconds), f"{separate.seconds / run.seconds:.1f}x"])


@main.command()
def deadlines() -> None:
    """The slowest of 100 calls of best_move(time_limit=0.1), and the slowest of 10 answers to Ctrl-C."""
    rng, solver, times = random.Random(0), Solver(book=False), []
    solver.solve(Position("4433"))
    for ply in list(range(10)) * 10:
        position, started = random_position(rng, ply, Rules()), time.perf_counter()
        solver.best_move(position, time_limit=0.1)
        times.append(time.perf_counter() - started)
    print(f"best_move: at most {duration(max(times))}")
    times = []
    for _ in range(10):
        process = subprocess.Popen([MARLIN, "solve", "--no-book", "-a", ""], stderr=subprocess.DEVNULL)
        time.sleep(0.3 + rng.random() / 2)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() == 0:
            raise SystemExit("The search ended before Ctrl-C")
        times.append(time.perf_counter() - started)
    print(f"Ctrl-C to exit: at most {duration(max(times))}")


@main.command()
@click.option("--runs", default=41)
@click.option("--against", help="The marlin command of another version, to time in turn with this one.")
def start(runs: int, against: str | None) -> None:
    """A whole process against a BitBully one-liner, peak memory on a warm start, and the cold compile."""

    def process(*command: str, **options) -> Run:
        started = time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout
        return Run(time.perf_counter() - started, output.split()[-1:])

    process(MARLIN, "solve", "--no-book", "--table-mb", "64", "4453")
    print(f"Peak memory, 64 MB table: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")
    board = [int(move) - 1 for move in EASY]
    one_liner = f"import bitbully as b; print(b.BitBully(opening_book=None).mtdf(b.Board({board})))"
    rivals = {
        "Marlin": partial(process, MARLIN, "solve", EASY),
        "BitBully": partial(process, sys.executable, "-c", one_liner),
    }
    ours, theirs = (run.seconds for run in alternate(rivals, runs).values())
    print(f"New process: Marlin {duration(ours)}, BitBully {duration(theirs)}, ratio {ours / theirs:.2f}")
    if against:
        pair = {name: partial(process, name, "solve", EASY) for name in (MARLIN, against)}
        ours, theirs = (run.seconds for run in alternate(pair, runs).values())
        print(f"New process: this version {duration(ours)}, the other {duration(theirs)}")
    with tempfile.TemporaryDirectory() as empty:
        print(
            f"Cold start: {duration(process(MARLIN, 'solve', EASY, env={'MARLIN_CACHE_DIR': empty}).seconds)}"
        )


if __name__ == "__main__":
    main()
