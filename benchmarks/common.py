"""What the speed benchmarks share: sets of positions, alternating runs, and tables."""

import random
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from marlin import Position, Rules, Solver
from marlin.kernel.host.engine import Engine, pack
from marlin.kernel.host.watch import Watch
from marlin.position import batch_bitboards, random_position


class Suite(NamedTuple):
    name: str
    positions: list[Position]
    scores: list[int] | None
    """The published scores, where there are any."""


class Run(NamedTuple):
    seconds: float
    answers: list
    nodes: int = 0


def suite(spec: str, width: int = 7, height: int = 6) -> Suite:
    """``FILE``, ``FILE:FIRST_N``, ``empty``, ``random:PLY-PLY:COUNT:SEED`` or ``games:PLY-PLY:FILE``."""
    name, *options = spec.split(":")
    if name == "empty":
        return Suite("empty board", [Position("", width, height)], None)
    if name == "random":
        plies, count, rng = options[0], int(options[1]), random.Random(options[2])
        low, high = map(int, plies.split("-"))
        positions = [random_position(rng, rng.randint(low, high), Rules(width, height)) for _ in range(count)]
        return Suite(f"{count:,} random, plies {plies}", positions, None)
    if name == "games":
        low, high = map(int, options[0].split("-"))
        games = [line.split()[0] for line in Path(options[1]).read_text().splitlines()]
        cuts = ((game, low + number % (high - low + 1)) for number, game in enumerate(games))
        positions = list(
            dict.fromkeys(Position(game[:ply], width, height) for game, ply in cuts if ply < len(game))
        )
        return Suite(f"{len(positions)} from real games, plies {options[0]}", positions, None)
    lines = [line.split() for line in Path(name).read_text().splitlines()][
        : int(options[0]) if options else None
    ]
    return Suite(
        Path(name).name + (f", first {len(lines)}" if options else ""),
        [Position(moves, width, height) for moves, _ in lines],
        [int(score) for _, score in lines],
    )


def timed(work: Callable[[Solver], list], size: Position, **options: object) -> Run:
    """Time some work on a new solver, without a book, once its kernel and table are loaded."""
    solver = Solver(**{"threads": 1, "table_mb": 64, "book": False, **options})
    solver.load(*size.rules, estimates=False)
    started = time.perf_counter()
    answers = work(solver)
    return Run(time.perf_counter() - started, answers, solver.nodes)


def timed_without(techniques: tuple[str, ...], positions: list[Position], table_mb: int = 64) -> Run:
    """Time the scores of some positions, with these techniques compiled out."""
    geometry, boards = batch_bitboards(positions)
    engine, watch = Engine(geometry, table_mb, without=techniques), Watch()
    engine.prepare()
    started = time.perf_counter()
    scores = engine.run_batch("solve_batch", pack(boards), 1, watch).tolist()
    return Run(time.perf_counter() - started, scores, watch.nodes)


def alternate(
    rivals: dict[str, Callable[[], Run]], runs: int, expected: list | None = None
) -> dict[str, Run]:
    """Run the rivals in turn, check that all answers agree, and give each one's median time and nodes."""
    results: dict[str, list[Run]] = {name: [] for name in rivals}
    for _ in range(runs):
        for name, rival in rivals.items():
            run = rival()
            expected = expected or run.answers
            for number, (answer, right) in enumerate(zip(run.answers, expected, strict=True), 1):
                if answer != right:
                    raise SystemExit(f"{name} answers {answer} for position {number}, not {right}")
            results[name].append(run)
    return {
        name: Run(
            statistics.median(r.seconds for r in done), expected, statistics.median_low(r.nodes for r in done)
        )
        for name, done in results.items()
    }


def duration(seconds: float) -> str:
    """Three significant figures, in a fitting unit."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def print_row(cells: Iterable[object], header: bool = False) -> None:
    """One row of a Markdown table."""
    cells = list(cells)
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" + "|--:" * (len(cells) - 1) + "|")
