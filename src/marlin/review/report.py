"""What a review says of a game and of each move."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from marlin.game.score import Bounds, sign
from marlin.position import Position
from marlin.solver.narrowing import best_of

Verdict = Literal[
    "best", "forced", "slower win", "faster loss", "threw away the win", "lost the draw", "not proven"
]
Kind = Literal[
    "double threat", "forcing sequence", "attack", "odd threat", "even threat", "follow-up", "pairing"
]
"""The kinds of plan."""

Motif = Literal[
    Kind,
    "win",
    "block",
    "only move",
    "missed win",
    "missed block",
    "under a threat",
    "allowed double threat",
    "missed double threat",
    "allowed forcing sequence",
    "missed forcing sequence",
    "allowed attack",
    "missed attack",
    "allowed odd threat",
    "missed odd threat",
    "allowed even threat",
    "missed even threat",
    "allowed follow-up",
    "missed follow-up",
    "allowed pairing",
    "missed pairing",
    "spoiled threat",
    "undercut threat",
    "wasted waiting move",
    "line",
]

Estimates = tuple[float | None, ...]
"""For each column, the points that the mover may expect, where a win is 1. None where there is no opinion."""

OUTCOME_CHANGES = ("threw away the win", "lost the draw")
MISTAKES = ("slower win", "faster loss", *OUTCOME_CHANGES)


class Destination(NamedTuple):
    """Where one line of best play first shows a motif. It is an example, and proves nothing of the move."""

    motif: Kind
    cells: tuple[str, ...]
    """The cells of the motif. They are empty where the line starts."""
    line: tuple[int, ...]
    """The columns from before the move to where the motif stands."""
    player: int
    """Whose motif it is: 1 for X, 2 for O."""
    text: str
    pairs: tuple[tuple[str, ...], ...] = ()
    held: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The destination as JSON holds it, with columns from 1."""
        return {**_marks(self), "player": "XO"[self.player - 1], "text": self.text}


class _Stated(NamedTuple):
    text: str
    motif: Motif | None = None
    """The kind of fact that the text rests on. None if it gives only the result."""
    cells: tuple[str, ...] = ()
    """The cells of that fact, such as ``d4``: where a winning line is, or would be, completed."""
    line: tuple[int, ...] = ()
    """The columns that show it: this move or a better one, and what follows."""


class Reason(_Stated):
    """Why a move has its verdict. It unpacks as its `text`, `motif`, `cells` and `line`."""

    pairs: tuple[tuple[str, ...], ...] = ()
    """At the end of the line, the player who moved last answers a disc on one of a pair with the other."""
    held: tuple[str, ...] = ()
    """The cells which that player gets by following up: by playing on top of the opponent's disc."""
    leads_to: Destination | None = None
    """Where best play leads, if the motif is only `line`."""
    missed: "Reason | None" = None
    """Of a win turned into a loss, the win that the player had."""
    allowed: "Reason | None" = None
    """Of a win turned into a loss, the win that the opponent now has."""

    def having(self, **details: object) -> "Reason":
        """The same reason, with some of the five details above."""
        reason = Reason(*self)
        vars(reason).update(vars(self), **details)
        return reason

    def saying(self, text: str) -> "Reason":
        """The same reason in other words."""
        return self._replace(text=text).having(**vars(self))

    def to_dict(self) -> dict[str, Any]:
        """The reason as JSON holds it, with columns from 1."""
        return {"reason": self.text, **_marks(self), "leads_to": self.leads_to and self.leads_to.to_dict()}


PairedReason = Reason
"""Stored pickles name it."""


def _marks(source: Reason | Destination) -> dict[str, Any]:
    return {
        "motif": source.motif,
        "cells": list(source.cells),
        "line": [column + 1 for column in source.line],
        "pairs": [list(pair) for pair in source.pairs],
        "held": list(source.held),
    }


class ReviewedMove(NamedTuple):
    """One move of a game. Scores are for the player who made it, and None where they are not proven."""

    position: Position
    """The position before the move."""
    column: int
    bounds: tuple[Bounds | None, ...]
    """What is proven of each column. None for a full one."""
    verdict: Verdict
    why: Reason

    @property
    def number(self) -> int:
        """The number of the move, from 1."""
        return self.position.ply + 1

    @property
    def player(self) -> int:
        """1 for X, 2 for O."""
        return self.position.player

    @property
    def reason(self) -> str:
        """The reason for the verdict, in plain words."""
        return self.why.text

    @property
    def pairs(self) -> tuple[tuple[str, ...], ...]:
        """The pairs of cells in the reason's pairing, if it has one."""
        return self.why.pairs

    @property
    def held(self) -> tuple[str, ...]:
        """The cells that the reason's pairing gets by following up."""
        return self.why.held

    @property
    def leads_to(self) -> Destination | None:
        """Where best play leads, if the move changed the outcome and no motif is proven of it."""
        return self.why.leads_to

    @property
    def scores(self) -> tuple[int | None, ...]:
        """The score of each column. None for a full one too."""
        return tuple(bounds.lower if bounds and bounds.exact else None for bounds in self.bounds)

    @property
    def estimates(self) -> Estimates:
        """An opinion of each column whose outcome is not proven, from 0 to 1. No verdict rests on it."""
        return getattr(self, "guesses", (None,) * len(self.bounds))

    @property
    def score(self) -> int | None:
        """The score of the move played."""
        return self.scores[self.column]

    @property
    def best_score(self) -> int | None:
        """The score of the best move."""
        best = best_of(self.bounds)
        return best.lower if best.exact else None

    @property
    def best_moves(self) -> tuple[int, ...]:
        """The columns that no other beats."""
        return best_columns(self.bounds)

    @property
    def better_moves(self) -> tuple[int, ...]:
        """The columns that score higher than the one played, the highest first."""
        played = self.bounds[self.column]
        lowers = {column: bounds.lower for column, bounds in enumerate(self.bounds) if bounds}
        better = [column for column in lowers if played and lowers[column] > played.upper]
        return tuple(sorted(better, key=lambda column: -lowers[column]))

    @property
    def proven(self) -> bool:
        """Whether the score of every column is proven."""
        return all(bounds.exact for bounds in self.bounds if bounds)

    def to_dict(self) -> dict[str, Any]:
        """The move as JSON holds it, with columns from 1."""
        return {
            "number": self.number,
            "player": "XO"[self.player - 1],
            "column": self.column + 1,
            "score": self.score,
            "best_score": self.best_score,
            "best_moves": [column + 1 for column in self.best_moves],
            "better_moves": [column + 1 for column in self.better_moves],
            "scores": list(self.scores),
            "estimates": rounded(self.estimates),
            "verdict": self.verdict,
            **self.why.to_dict(),
            "missed": self.why.missed and self.why.missed.to_dict(),
            "allowed": self.why.allowed and self.why.allowed.to_dict(),
            "proven": self.proven,
        }


class EstimatedMove(ReviewedMove):
    """A move with estimates. It unpacks as any other."""

    guesses: Estimates


class Review(NamedTuple):
    """A game, with a verdict on every move."""

    game: Position
    moves: tuple[ReviewedMove, ...]

    @property
    def deciding_move(self) -> int | None:
        """The number of the last move that is proven to have changed the outcome."""
        return max((move.number for move in self.moves if changes_outcome(move)), default=None)

    @property
    def proven(self) -> bool:
        """Whether every score is proven. Only a time limit or a stop leaves any open."""
        return all(move.proven for move in self.moves)

    @property
    def chart(self) -> tuple[int | None, ...]:
        """The score for X after each move. None where it is not proven."""
        return tuple(
            move.score if move.score is None or move.player == 1 else -move.score for move in self.moves
        )

    def accuracy(self, player: int) -> float | None:
        """The percentage of best moves by player 1 or 2, among those proven to be best or not."""
        return accuracy_of(move for move in self.moves if move.player == player)

    def to_dict(self) -> dict[str, Any]:
        """The review as JSON holds it, with columns from 1."""
        game = self.game
        return {
            "game": game.moves,
            **game.rules.as_dict(),
            "result": ("1/2-1/2", "1-0", "0-1")[game.winner or 0] if game.is_over else None,
            "moves": [move.to_dict() for move in self.moves],
            "deciding_move": self.deciding_move,
            "accuracy": {"X": self.accuracy(1), "O": self.accuracy(2)},
            "chart": list(self.chart),
            "proven": self.proven,
        }


def rounded(estimates: Estimates) -> list[float | None]:
    """Estimates as JSON holds them."""
    return [estimate and round(estimate, 3) for estimate in estimates]


def changes_outcome(move: ReviewedMove) -> bool:
    """Whether another move is proven to have a better outcome, even if not which outcome."""
    played = move.bounds[move.column]
    return played is not None and sign(played.upper) < sign(best_of(move.bounds).lower)


def accuracy_of(moves: Iterable[ReviewedMove]) -> float | None:
    """The percentage of best moves, leaving out forced ones and those that may or may not be best."""
    judged = [move.verdict for move in moves if move.verdict == "best" or move.better_moves]
    return round(100 * judged.count("best") / len(judged), 1) if judged else None


def best_columns(columns: tuple[Bounds | None, ...]) -> tuple[int, ...]:
    """The columns that are proven to score at least as much as every other."""
    known = {column: bounds for column, bounds in enumerate(columns) if bounds}
    return tuple(
        column
        for column in known
        if all(known[column].lower >= known[other].upper for other in known if other != column)
    )
