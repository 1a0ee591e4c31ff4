"""Single searches from an empty table, by the engine or by textbook alpha-beta, for experiments."""

import time
from array import array
from typing import NamedTuple

from marlin.game.score import ANY_SCORE, Bounds
from marlin.kernel.host.engine import Engine, job_for, pointer_to
from marlin.kernel.host.watch import Watch
from marlin.position import Position, bitboards


class Measured(NamedTuple):
    """One search."""

    score: int | None
    """None if the search reached the node cap."""
    nodes: int
    seconds: float


def measure(
    position: Position, order: tuple[int, ...], use_table: bool, node_cap: int, table_mb: float
) -> Measured:
    """Solve by plain alpha-beta with the columns in this order; or, with no order, by the engine."""
    geometry, mine, occupied = bitboards(position)
    engine = Engine(geometry, table_mb, **({"program": "marlin.kernel.search.plain"} if order else {}))
    watch, job = Watch(), job_for((mine, occupied), ANY_SCORE, ANY_SCORE)
    job.order, job.use_table = pointer_to(array("q", order)), use_table
    engine.prepare()
    started = time.perf_counter()
    engine.run("narrow", job, 1, watch, node_cap)
    seconds, bounds = time.perf_counter() - started, Bounds(*job.bounds)
    return Measured(bounds.lower if bounds.exact else None, watch.nodes, seconds)
