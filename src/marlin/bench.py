"""The fixed suite behind ``marlin bench``.

On one thread, with the default table, its node count is the same on every machine. That count is the
*signature*: a refactor keeps it, and a change to the search updates it on purpose.
"""

import random
import time
from collections.abc import Iterator
from typing import NamedTuple

from marlin.geometry import Geometry
from marlin.position import Position, bitboards
from marlin.solver import Solver

_EMPTY_CELLS = (14, 18, 22, 26, 30, 33)
_POSITIONS = 20


class Result(NamedTuple):
    """The work on all the suite's positions of one ply."""

    ply: int
    positions: int
    nodes: int
    seconds: float


def random_position(rng: random.Random, ply: int, width: int = 7, height: int = 6, pull: int = 0) -> Position:
    """A position reached by random moves that leave no win in one. `pull` draws them to the centre."""
    position = Position("", width, height)
    while position.ply < ply:
        geometry, mine, occupied = bitboards(position)
        playable, threats = geometry.playable(occupied), geometry.threats(mine ^ occupied, occupied)
        safe = [
            column
            for column, cells in enumerate(geometry.columns)
            if playable & cells and not threats & geometry.playable(occupied | playable & cells)
            for _ in range(min(column + 1, width - column) ** pull)
        ]
        if safe:
            position = position.play(safe[int(rng.random() * len(safe))])  # `choice` may differ by Python
        else:
            position = Position(position.moves[: -2 - int(rng.random() ** 3 * ply)], width, height)
    return position


def run_suite(solver: Solver, geometry: Geometry) -> Iterator[Result]:
    """Solve the suite, from its latest positions to its earliest."""
    rng = random.Random(0)
    solver.load(geometry.width, geometry.height)
    for ply in (geometry.cells - empty for empty in _EMPTY_CELLS if empty <= geometry.cells):
        positions = [random_position(rng, ply, geometry.width, geometry.height) for _ in range(_POSITIONS)]
        nodes, started = solver.nodes, time.perf_counter()
        for position in positions:
            solver.solve(position)
        yield Result(ply, len(positions), solver.nodes - nodes, time.perf_counter() - started)
