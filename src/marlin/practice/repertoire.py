"""A first player's repertoire that keeps the best outcome, and leaves few moves to remember.

The player has one habit: win at once, or block, or else take the one column nearest the centre.
A *decision* is a position where the repertoire departs from it.
"""

from functools import cache

from marlin.game.cells import place
from marlin.game.geometry import Geometry
from marlin.game.score import sign
from marlin.position import Position
from marlin.review.facts import threats, wins_at_once
from marlin.review.plans import columns_scoring
from marlin.review.searches import Searches
from marlin.solver.narrowing import best_of

MOST_MOVES = 5


def habit(position: Position) -> int | None:
    """The habitual move. None where two columns are as near to the centre."""
    if urgent := wins_at_once(position) or threats(position, 3 - position.player, playable=True):
        return place(urgent[0])[0]
    offsets = {column: abs(2 * column - position.width + 1) for column in position.legal_moves}
    nearest = [column for column in offsets if offsets[column] == min(offsets.values())]
    return nearest[0] if len(nearest) == 1 else None


def repertoire(geometry: Geometry, moves: int, searches: Searches) -> dict[Position, int]:
    """The decisions in X's first so many moves, against every defence, without their mirror images."""

    def defences(position: Position, column: int) -> list[Position]:
        after = position.play(column)
        later = [after.play(reply) for reply in after.legal_moves] if after.ply < 2 * moves - 1 else []
        return [each for each in later if not each.is_over]

    @cache
    def cheapest(position: Position) -> tuple[int, int]:
        """The fewest decisions from here, counting each move order apart, and the column for that."""
        columns, usual = searches.exact_bounds(position), habit(position)
        costs = {
            column: (column != usual) + sum(cheapest(each)[0] for each in defences(position, column))
            for column in columns_scoring(position, columns, sign(best_of(columns).lower))
        }
        return min(costs.values()), min(costs, key=costs.__getitem__)

    decisions: dict[Position, int] = {}
    reached, seen = [Position("", *geometry.rules)], set()
    for position in reached:
        if position not in seen:
            seen |= {position, position.mirror()}
            column = cheapest(position)[1]
            if column != habit(position):
                decisions[position] = column
            reached += defences(position, column)
    return decisions
