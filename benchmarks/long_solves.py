"""What a checkpoint costs, what a second Dask worker gains, and what a kill loses. All on empty boards."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from common import Run, alternate, duration, print_row

from marlin.frontier.solving.checkpoint import FILE_NAME


def command(size: str, *options: object) -> list[str]:
    return [
        sys.executable,
        "-m",
        "marlin",
        "solve",
        "",
        "--no-book",
        "--stats",
        "--size",
        size,
        *map(str, options),
    ]


def solve(size: str, *options: object) -> Run:
    """The whole command, with its start."""
    started = time.perf_counter()
    done = subprocess.run(command(size, *options), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    score, nodes, _ = map(int, done.stdout.split())
    return Run(time.perf_counter() - started, [score], nodes)


def checkpointed(size: str, *options: object) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return solve(size, "--checkpoint", folder, *options)


@contextmanager
def cluster(workers: int) -> Iterator[str]:
    """The address of new workers on this machine, with a thread each."""
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50, "memory_limit": 0}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **local) as started:
        yield started.scheduler_address


def on_dask(size: str, workers: int) -> Run:
    with cluster(workers) as address:
        return checkpointed(size, "--scheduler", address)


def compile_kernel(size: str) -> None:
    subprocess.run(command(size, "--time-limit", 0.01), capture_output=True)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("sizes", nargs=-1, required=True)
@click.option("--threads", default=2, help="For the runs on this machine.")
@click.option("--runs", default=1)
@click.option("--dask-only", is_flag=True)
def speed(sizes: tuple[str, ...], threads: int, runs: int, dask_only: bool) -> None:
    """Time the plain and the checkpointed command, then one Dask worker and two."""
    print_row(["Size", "Run", "Nodes", "Time", "Against the row above"], header=True)
    for size in sizes:
        compile_kernel(size)
        local = {
            f"plain, {threads} threads": lambda size=size: solve(size, "--threads", threads),
            "with a checkpoint": lambda size=size: checkpointed(size, "--threads", threads),
        }
        dask = {
            "1 Dask worker": lambda size=size: on_dask(size, 1),
            "2 Dask workers": lambda size=size: on_dask(size, 2),
        }
        for rivals in [dask] if dask_only else [local, dask]:
            (name, first), (other, second) = alternate(rivals, runs).items()
            ratio = second.seconds / first.seconds
            verdict = f"{ratio:.2f} times as long" if rivals is local else f"{1 / ratio:.2f} times as fast"
            print_row([size, name, f"{first.nodes:,}", duration(first.seconds), ""])
            print_row([size, other, f"{second.nodes:,}", duration(second.seconds), verdict])


@main.command()
@click.argument("size")
@click.option(
    "--every", default=300_000, help="Kill the command whenever its journal has grown by so many bytes."
)
def kills(size: str, every: int) -> None:
    """Count the nodes of a solve that is killed again and again, and so loses its table each time."""
    whole, count = checkpointed(size, "--threads", 1), 0
    with tempfile.TemporaryDirectory() as folder:
        options, journal = ("--checkpoint", folder, "--threads", 1), Path(folder, FILE_NAME)
        while True:
            limit = every + (journal.stat().st_size if count else 0)
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(command(size, *options), **quiet) as process:
                while process.poll() is None and not (journal.exists() and journal.stat().st_size >= limit):
                    time.sleep(0.01)
                if process.poll() is not None:
                    break
                process.kill()
                count += 1
        killed = solve(size, *options)
    if killed.answers != whole.answers:
        raise SystemExit(f"The score is {killed.answers} after the kills, not {whole.answers}")
    print_row(["Size", "Nodes", "Kills", "Nodes with them", "More for each"], header=True)
    extra = (killed.nodes - whole.nodes) // max(count, 1)
    print_row([size, f"{whole.nodes:,}", count, f"{killed.nodes:,}", f"{extra:,}"])


if __name__ == "__main__":
    main()
