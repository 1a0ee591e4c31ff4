"""Choosing a move by a few plies of tactics, with neither the book nor the kernel."""

from collections.abc import Sequence
from random import Random

from marlin.game.geometry import Geometry
from marlin.game.score import win_score
from marlin.position import Position, bitboards
from marlin.solver.analysis import Choice


def choose_by_sight(position: Position, among: Sequence[int], sight: int, dice: Random) -> Choice:
    """Any of these moves that looks best within so many plies, leaning to the centre as people do."""
    geometry, mine, occupied = bitboards(position)
    playable = geometry.playable(occupied)
    results = {
        column: _result(geometry, mine, occupied, playable & geometry.columns[column], sight)
        for column in among
    }
    best = max(results.values())
    columns = [column for column in results if results[column] == best]
    if sight >= 2 and best < 0:
        # Lost anyway, but a block makes the opponent find the rest.
        dangers = playable & geometry.threats(mine ^ occupied, occupied)
        columns = [column for column in columns if dangers & geometry.columns[column]] or columns
    weights = [min(column + 1, geometry.width - column) for column in columns]
    column = dice.choices(columns, weights)[0]
    soonest = win_score(geometry.cells, position.ply)
    if position.is_winning_move(column):
        return Choice(column, True, soonest, soonest, 0)
    return Choice(
        column, len(position.legal_moves) == 1, -win_score(geometry.cells, position.ply + 1), soonest, 0
    )


def _result(geometry: Geometry, mine: int, occupied: int, cell: int, sight: int) -> int:
    """How a disc on this cell ends within `sight` plies: above 0 in a win, sooner higher; 0 in nothing."""
    if sight >= 1 and geometry.has_line(mine | cell):
        return sight
    theirs, occupied = mine ^ occupied, occupied | cell
    replies = geometry.playable(occupied)
    if sight < 2 or not replies:
        return 0
    if replies & geometry.threats(theirs, occupied):
        return 1 - sight
    if sight == 2:
        return 0
    cells = (replies & column for column in geometry.columns)
    return -max(_result(geometry, theirs, occupied, reply, sight - 1) for reply in cells if reply)
