"""What a match finds. Every figure is derived from the games, which it keeps."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

from marlin.agents.interface import Fault
from marlin.matches.rating import elo, points_interval
from marlin.matches.sprt import Sprt
from marlin.position import Position

MATCH_VERSION = 1


@dataclass(frozen=True)
class Game:
    """One game between agents A and B."""

    position: Position
    """Where it ended. After a forfeit, the side to move is the one that forfeited."""
    opening_plies: int
    a_plays: int
    """1 if A was X, and 2 if it was O."""
    thrown_away: int | None = None
    """The number, from 1, of the forfeit or else of the last move that changed the outcome under perfect
    play. None if the game ended as its opening should, or if that is not `proven`."""
    proven: bool = True
    fault: Fault | None = None
    """Why the game was forfeited, if it was."""
    detail: str | None = None

    @property
    def winner(self) -> int | None:
        """1 if X won, 2 if O did, and None for a draw."""
        return 3 - self.position.player if self.fault else self.position.winner

    @property
    def points(self) -> float:
        """A's points: 1, 0.5 or 0."""
        return 0.5 if self.winner is None else float(self.winner == self.a_plays)

    @property
    def thrown_by(self) -> str | None:
        """``A`` or ``B``: whose move `thrown_away` was."""
        return None if self.thrown_away is None else "AB"[(self.thrown_away - self.a_plays) % 2]

    @property
    def record(self) -> tuple[str, int]:
        """The moves and A's side. Games with one record are repeats."""
        return self.position.moves, self.a_plays

    @property
    def result(self) -> str:
        """``1-0`` if X won, ``0-1`` if O did, or ``1/2-1/2``."""
        return ("1/2-1/2", "1-0", "0-1")[self.winner or 0]

    def to_dict(self) -> dict[str, Any]:
        """The game as JSON values."""
        return {
            "moves": self.position.moves,
            "opening": self.position.moves[: self.opening_plies],
            "a_plays": "XO"[self.a_plays - 1],
            "result": self.result,
            "points": self.points,
            "thrown_away": self.thrown_away,
            "thrown_by": self.thrown_by,
            "proven": self.proven,
            "fault": self.fault,
            "detail": self.detail,
        }


@dataclass(frozen=True)
class Match:
    """The games between A and B. Every figure is A's."""

    names: tuple[str, str]
    games: tuple[Game, ...]
    kaggle_warnings: tuple[tuple[str, ...] | None, tuple[str, ...] | None] = (None, None)
    """For A and for B, as in a `marlin.grading.Report`."""
    follows_the_game: tuple[bool, bool] = (False, False)
    """For A and for B: whether it answers otherwise when it has not seen a game from the start."""
    sprt: Sprt | None = None

    @property
    def distinct_games(self) -> int:
        """The games, with those that repeat counted once."""
        return len({game.record for game in self.games})

    @property
    def wins(self) -> int:
        """The games won, those that B forfeited included."""
        return sum(game.points == 1 for game in self.games)

    @property
    def draws(self) -> int:
        """The games drawn."""
        return sum(game.points == 0.5 for game in self.games)

    @property
    def losses(self) -> int:
        """The games lost, those that A forfeited included."""
        return sum(game.points == 0 for game in self.games)

    @property
    def points(self) -> float:
        """One for a win, and a half for a draw."""
        return sum(game.points for game in self.games)

    @property
    def share(self) -> float:
        """The points as a share of the games, from 0 to 1."""
        return self.points / len(self.games)

    @property
    def share_interval(self) -> tuple[float, float]:
        """The 95% interval of the share that endless games would give."""
        return points_interval([game.points for game in self.games], [game.record for game in self.games])

    @property
    def elo(self) -> float:
        """A's rating less B's. It is infinite if one side has all the points."""
        return elo(self.share)

    @property
    def elo_interval(self) -> tuple[float, float]:
        """The 95% interval of `elo`."""
        low, high = self.share_interval
        return elo(low), elo(high)

    def to_dict(self) -> dict[str, Any]:
        """The match as JSON values. JSON has no infinity, so an infinite rating is None."""
        rating, *interval = (value if isfinite(value) else None for value in (self.elo, *self.elo_interval))
        rules = self.games[0].position.rules
        return {
            "version": MATCH_VERSION,
            "a": self.names[0],
            "b": self.names[1],
            **rules.as_dict(),
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "points": self.points,
            "share": self.share,
            "share_interval": list(self.share_interval),
            "elo": rating,
            "elo_interval": interval,
            "kaggle_warnings": {
                side: None if warnings is None else list(warnings)
                for side, warnings in zip("ab", self.kaggle_warnings, strict=True)
            },
            "follows_the_game": dict(zip("ab", self.follows_the_game, strict=True)),
            **({"sprt": self.sprt.to_dict()} if self.sprt else {}),
            "distinct_games": self.distinct_games,
            "games": [game.to_dict() for game in self.games],
        }
