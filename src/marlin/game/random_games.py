"""Random games in which no move hands over a win in one."""

from random import Random

from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry

_PATIENCE = 20


class NoSuchGame(InputError):
    """A variant's games may all end before some ply."""


class RandomGames:
    """Draws games by a seeded walk, which goes back when it has no safe move.

    `pull` draws the moves to the centre: a column's chance is its place from the edge, to that power.
    """

    def __init__(self, geometry: Geometry, dice: Random, *, pull: int = 0) -> None:
        self.geometry, self.dice, width = geometry, dice, geometry.width
        self.chances = [1 if geometry.cylinder else min(c + 1, width - c) ** pull for c in range(width)]
        self.most_dead_ends = 100 if geometry.rules.is_variant else float("inf")

    def draw(self, ply: int, *, careless_end: bool = False) -> str:
        """The moves of an unfinished game of this length. A `careless_end` may hand over a win."""
        geometry, game, dead_ends = self.geometry, [(0, 0, "")], 0
        names = column_names(geometry.width)
        while len(game) <= ply:
            mine, occupied, moves = game[-1]
            careless = careless_end and len(game) == ply
            safe = geometry.playable(occupied) if careless else geometry.safe_moves(mine, occupied)
            if columns := [c for c, cells in enumerate(geometry.columns) if cells & safe]:
                column = self.choose(
                    [c for c in columns for _ in range(self.chances[c])], mine, occupied, dead_ends
                )
                game.append(
                    (mine ^ occupied, occupied | safe & geometry.columns[column], moves + names[column])
                )
            elif dead_ends > self.most_dead_ends:
                raise NoSuchGame(f"Random games on {geometry} hardly ever last {ply} plies")
            else:
                dead_ends += 1
                del game[max(1, len(game) - self.setback(dead_ends, ply)) :]
        return game[-1][2]

    def choose(self, columns: list[int], mine: int, occupied: int, dead_ends: int) -> int:
        """One of these columns."""
        self.dice.shuffle(columns)
        if dead_ends <= _PATIENCE:
            return columns[0]
        # Random threats end a game long before a large board fills: make as few as can be.
        geometry, playable = self.geometry, self.geometry.playable(occupied)
        return min(
            columns,
            key=lambda c: geometry.threats(mine | playable & geometry.columns[c], occupied).bit_count(),
        )

    def setback(self, dead_ends: int, ply: int) -> int:
        """How many moves to take back: more after each dead end, whose cause may lie many moves ago."""
        return self.dice.randint(2, 2 + dead_ends)
