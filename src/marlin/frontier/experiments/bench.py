"""The fixed suite behind ``marlin bench``.

On one thread, with the default table, its node count is the same on every machine. That count is the
*signature*: a refactor keeps it, and a change to the search updates it on purpose.
"""

import random
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from marlin.game.geometry import Geometry
from marlin.game.random_games import RandomGames
from marlin.position import Position
from marlin.solver import Solver

_EMPTY_CELLS = (14, 18, 22, 26, 30, 33)
_PLIES_OF_CONNECT_3 = (6, 5, 4, 3, 2, 1)  # hardly a game lasts until a large board is nearly full
_POSITIONS = 20


class Result(NamedTuple):
    """The work on all the suite's positions of one ply."""

    ply: int
    positions: int
    nodes: int
    seconds: float


class _Suite(RandomGames):
    """Draws with `random` alone, the one method whose results Python promises never to change."""

    def __init__(self, geometry: Geometry) -> None:
        super().__init__(geometry, random.Random(0))
        self.most_dead_ends = float("inf")

    def choose(self, columns: list[int], mine: int, occupied: int, dead_ends: int) -> int:
        return columns[int(self.dice.random() * len(columns))]

    def setback(self, dead_ends: int, ply: int) -> int:
        return 2 + int(self.dice.random() ** 3 * ply)


def run_suite(solver: Solver, geometry: Geometry) -> Iterator[Result]:
    """Solve the suite, from its latest positions to its earliest."""
    games = _Suite(geometry)
    solver.load(*geometry.rules, estimates=False)
    late = [geometry.cells - empty for empty in _EMPTY_CELLS if empty <= geometry.cells]
    for ply in _PLIES_OF_CONNECT_3 if geometry.connect == 3 else late:
        positions = [Position(games.draw(ply), *geometry.rules) for _ in range(_POSITIONS)]
        nodes, started = solver.nodes, time.perf_counter()
        for position in positions:
            solver.solve(position)
        yield Result(ply, len(positions), solver.nodes - nodes, time.perf_counter() - started)


@cache
def signature(geometry: Geometry) -> int:
    """The signature of the search under some rules."""
    return sum(result.nodes for result in run_suite(Solver(threads=1, book=False), geometry))
