"""Many reviews summed up: accuracy by phase, the motifs most often missed, and the costliest openings."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from marlin.game.phases import PHASES, phase_at
from marlin.game.score import sign
from marlin.position import Position
from marlin.review.report import Review, ReviewedMove, accuracy_of, changes_outcome
from marlin.solver.narrowing import best_of

PHASE_NAMES = dict(zip(PHASES, ("opening", "middle", "ending"), strict=True))
"""What a summary calls each phase."""


SHOWN_OPENINGS = 10


class Opening(NamedTuple):
    """An opening move that changed the outcome, with its mirror image and its other move orders."""

    move: ReviewedMove
    games: int
    points: float
    """What it gave away in all: half a point from a win to a draw, and from a draw to a loss."""


class Summary(NamedTuple):
    """The moves of one player or both, in some games."""

    reviews: Sequence[Review]
    players: tuple[int, ...] = (1, 2)

    def moves(self) -> list[ReviewedMove]:
        """Every move that counts."""
        return [move for review in self.reviews for move in review.moves if move.player in self.players]

    def accuracy(self) -> dict[str, dict[str, float | None]]:
        """For each player, the accuracy in each phase and in all."""
        table = {}
        for player in self.players:
            moves = [move for move in self.moves() if move.player == player]
            phases = {
                name: accuracy_of(m for m in moves if phase_at(m.position.rules, m.position.ply) == phase)
                for phase, name in PHASE_NAMES.items()
            }
            table["XO"[player - 1]] = phases | {"all": accuracy_of(moves)}
        return table

    def motifs(self) -> list[tuple[str, int, int]]:
        """Each motif of a mistake, how often it occurs, and how often it changed the outcome."""
        named = [move for move in self.moves() if move.better_moves and move.why.motif not in (None, "line")]
        costly = Counter(str(move.why.motif) for move in named if changes_outcome(move))
        counts = Counter(str(move.why.motif) for move in named)
        return [(motif, count, costly[motif]) for motif, count in counts.most_common()]

    def openings(self) -> list[Opening]:
        """The opening moves that gave away most."""
        groups: dict[frozenset[tuple[Position, int]], list[ReviewedMove]] = {}
        for move in self.moves():
            if phase_at(move.position.rules, move.position.ply) == "opening" and changes_outcome(move):
                image = move.position.mirror(), move.position.width - 1 - move.column
                groups.setdefault(frozenset([(move.position, move.column), image]), []).append(move)
        openings = [Opening(moves[0], len(moves), sum(map(_points, moves))) for moves in groups.values()]
        return sorted(openings, key=lambda opening: (-opening.points, opening.move.number))[:SHOWN_OPENINGS]

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON holds it, with columns from 1."""
        return {
            "games": len(self.reviews),
            "accuracy": self.accuracy(),
            "motifs": [
                dict(zip(("motif", "mistakes", "changed_outcome"), row, strict=True)) for row in self.motifs()
            ],
            "openings": [
                {
                    "moves": move.position.play(move.column).moves,
                    "games": games,
                    "points": points,
                    "best_moves": [column + 1 for column in move.best_moves],
                }
                for move, games, points in self.openings()
            ],
            "proven": all(review.proven for review in self.reviews),
            "reviews": [review.to_dict() for review in self.reviews],
        }


def _points(move: ReviewedMove) -> float:
    played = move.bounds[move.column]
    assert played is not None
    return (sign(best_of(move.bounds).lower) - sign(played.upper)) / 2
