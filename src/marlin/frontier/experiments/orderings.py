"""What the order of the moves costs a search: the experiment behind ``marlin orderings``."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from marlin.game.geometry import Geometry
from marlin.position import Position, bitboards, require_unfinished
from marlin.solver.plain import measure

FULL_ENGINE = "full engine"


class Trial(NamedTuple):
    """One search of the position."""

    name: str
    order: tuple[int, ...]
    """Empty for the full engine, which orders each node afresh."""
    table: bool
    score: int | None
    """None if the search reached the node cap."""
    nodes: int
    seconds: float


def column_orders(geometry: Geometry, seed: int) -> dict[str, tuple[int, ...]]:
    """The fixed orders that are compared, by name."""
    columns, last = range(geometry.width), geometry.width - 1
    return {
        "centre first": geometry.centre_first,
        "centre first, mirrored": tuple(last - column for column in geometry.centre_first),
        "left to right": tuple(columns),
        "outside in": tuple(sorted(columns, key=lambda column: min(column, last - column))),
        "random": tuple(random.Random(seed).sample(columns, geometry.width)),
    }


def run_trials(position: Position, node_cap: int, seed: int, table_mb: float) -> Iterator[Trial]:
    """Solve with plain alpha-beta in each order, then with the engine. Each starts with an empty table."""
    require_unfinished(position)
    geometry = bitboards(position)[0]
    plans = [
        (name, order, table)
        for name, order in column_orders(geometry, seed).items()
        for table in (False, True)
    ]
    for name, order, table in [*plans, (FULL_ENGINE, (), True)]:
        yield Trial(name, order, table, *measure(position, order, table, node_cap, table_mb))
