"""Forcing sequences: wins in which every move threatens to win, so that every reply is a block."""

from collections import deque

from marlin.game.cells import column_of, each
from marlin.game.geometry import Geometry

MAX_POSITIONS = 400
"""A search gives up after so many."""


def forcing_line(geometry: Geometry, mine: int, occupied: int) -> tuple[int, ...] | None:
    """The columns of a shortest forcing sequence for the side to move, up to its winning disc."""
    if wins := geometry.threats(mine, occupied) & geometry.playable(occupied):
        return (column_of(geometry, next(each(wins))),)
    waiting: deque[tuple[int, int, tuple[int, ...]]] = deque([(mine, occupied, ())])
    seen = {(mine, occupied)}
    while waiting and len(seen) < MAX_POSITIONS:
        mine, occupied, line = waiting.popleft()
        safe = geometry.safe_moves(mine, occupied)
        for column in geometry.centre_first:
            if not (cell := safe & geometry.columns[column]):
                continue
            threats = geometry.threats(mine | cell, occupied | cell)
            if not (playable := threats & geometry.playable(occupied | cell)):
                continue
            block = next(each(playable))
            after = mine | cell, occupied | cell | block
            longer = (*line, column, column_of(geometry, block))
            if wins := threats & geometry.playable(after[1]):
                # Threats side by side are the ones that a reason names, even with another above the block.
                return (*longer, column_of(geometry, next(each(wins & playable or wins))))
            if after not in seen:
                seen.add(after)
                waiting.append((*after, longer))
    return None
