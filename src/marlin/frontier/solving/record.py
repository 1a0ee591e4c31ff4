"""What a solve has proven and what that took, as a record to cite."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from marlin import __version__
from marlin.frontier.experiments.bench import signature
from marlin.game.geometry import Geometry
from marlin.game.score import Bounds, last_move
from marlin.position import Position
from marlin.review.results import result_of
from marlin.solver.equipment import default_table_mb


@dataclass
class Run:
    """The work of one command. What the release that made a checkpoint did not keep is None."""

    started: str | None
    version: str
    signature: int | None = None
    """That of ``marlin bench`` under the same rules, which changes when the search does."""
    table_mb: float | None = None
    """Of each process."""
    threads: int | None = None
    """The most at any time."""
    nodes: int = 0
    seconds: float = 0.0
    cpu_seconds: float | None = None

    @classmethod
    def begin(cls, geometry: Geometry, table_mb: float | None) -> Run:
        """A run that starts now."""
        started = datetime.now(UTC).isoformat(timespec="milliseconds")
        table_mb = table_mb or default_table_mb(geometry.cells)
        return cls(started, __version__, signature(geometry), table_mb, threads=0, cpu_seconds=0.0)

    def to_dict(self) -> dict[str, Any]:
        """The run as JSON holds it."""
        return {name: round(v, 6) if isinstance(v, float) else v for name, v in asdict(self).items()}


def record_of(
    position: Position,
    bounds: Bounds,
    columns: Sequence[Bounds | None] | None,
    proven: bool,
    runs: Sequence[Run],
) -> dict[str, Any]:
    """The fields of ``solve --json``. `proven` says whether all that was asked is."""
    result, cpu = result_of(position, bounds), [run.cpu_seconds for run in runs]
    cells = position.width * position.height
    return {
        "moves": position.moves,
        **position.rules.as_dict(),
        "player": position.player,
        "result": result.text,
        "proven": proven,
        "outcome": result.outcome,
        "score": bounds.lower if bounds.exact else None,
        "last_move": last_move(bounds.lower, cells, position.ply) if result.moves_to_win else None,
        "bounds": list(bounds),
        **({"columns": [each and list(each) for each in columns]} if columns else {}),
        "nodes": sum(run.nodes for run in runs),
        "seconds": round(sum(run.seconds for run in runs), 6),
        "cpu_seconds": None if None in cpu else round(sum(filter(None, cpu)), 6),
        "version": __version__,
        "runs": [run.to_dict() for run in runs],
    }
