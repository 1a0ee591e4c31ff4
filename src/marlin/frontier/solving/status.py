"""How the solve in a folder stands. It may be running, so nothing there is locked or written."""

from pathlib import Path
from typing import Any

from marlin.frontier.solving.checkpoint import FILE_NAME, read_checkpoint
from marlin.frontier.solving.record import record_of
from marlin.game.score import Bounds
from marlin.position import Position
from marlin.runner.journal import is_in_use
from marlin.solver import Solver
from marlin.solver.narrowing import best_of


def status_of(folder: Path) -> tuple[Position, dict[str, Any]]:
    """A folder's position, and its record with the pace and the estimate of the last search."""
    memory = read_checkpoint(folder)
    position, (lower, upper) = memory.position, memory.root.bounds
    moves = {}
    for column, known in enumerate(Solver(book=False).move_bounds(position, time_limit=0)):
        if known:
            found = -memory.children[column].bounds
            moves[column] = Bounds(max(known.lower, found.lower), min(known.upper, found.upper, upper))
    columns = list(map(moves.get, range(position.width)))
    best = best_of(columns)
    bounds = Bounds(max(lower, best.lower), best.upper)
    standing = memory.standing or {}
    return position, {
        **record_of(position, bounds, columns, bounds.exact, memory.runs),
        "running": (running := is_in_use(folder / FILE_NAME)),
        **{
            name: standing.get(name) if running or not bounds.exact else None
            for name in ("nodes_per_second", "table_fill", "seconds_left")
        },
    }
