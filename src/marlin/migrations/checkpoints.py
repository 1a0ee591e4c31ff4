"""Checkpoints whose records have only the totals of their runs."""

from typing import Any


def runs_in(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The runs that a record tells of. All of release 1.0.0 count as one."""
    if "runs" in record:
        return list(record["runs"])
    totals = {"nodes": int(record["nodes"]), "seconds": float(record["seconds"])}
    return [{"started": None, "version": "1.0.0", **totals}]
