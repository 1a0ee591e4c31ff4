"""An opponent, from a beginner to perfect play.

A level is three habits. Its *sight* is how many plies of tactics it looks at. Its *attention* is
how often it looks at all. Its *stamina* is the chance that it calculates one move deeper, and then
one more: so the further off a win or a loss is, the likelier it is to be overlooked. Each level has
at least as much of all three as the level below, and more of one.
"""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from marlin.errors import InputError, SearchStopped
from marlin.game.score import win_score
from marlin.player.search import Search
from marlin.player.sight import choose_by_sight
from marlin.position import Position, require_unfinished
from marlin.solver import OnProgress, Solver, StopSignal
from marlin.solver.analysis import Choice
from marlin.system.clock import require_time_limit

__all__ = ["LEVELS", "Player"]


class _Habits(NamedTuple):
    name: str
    sight: int
    """1: takes a win. 2: blocks, and keeps from under a threat. 3: wins in two. 4: prevents that."""
    attention: float
    stamina: float


_HABITS = (
    _Habits("Beginner", 2, 0.3, 0.0),
    _Habits("Novice", 2, 0.65, 0.0),
    _Habits("Casual", 2, 1.0, 0.0),
    _Habits("Club", 4, 1.0, 0.0),
    _Habits("Strong", 4, 1.0, 0.83),
    _Habits("Expert", 4, 1.0, 0.94),
    _Habits("Master", 4, 1.0, 0.985),
    _Habits("Perfect", 4, 1.0, 1.0),
)

LEVELS = tuple(habits.name for habits in _HABITS)
"""The name of each level, from level 1."""


class Player:
    """An opponent of one level. The same seed and the same calls give the same moves.

    `time_limit` is in seconds for each move. Where it cuts a search short, the move may vary.
    """

    def __init__(
        self,
        level: int = len(LEVELS),
        *,
        seed: int | None = None,
        solver: Solver | None = None,
        time_limit: float | None = None,
    ) -> None:
        if isinstance(level, bool) or level not in range(1, len(LEVELS) + 1):
            raise InputError(f"The level must be a whole number from 1 to {len(LEVELS)}, not {level!r:.20}")
        require_time_limit(time_limit)
        self.level = int(level)
        self.time_limit = time_limit
        self._solver = Solver() if solver is None else solver
        self._seeds = Random(seed)

    @property
    def _habits(self) -> _Habits:
        return _HABITS[self.level - 1]

    @property
    def searches(self) -> bool:
        """Whether this level ever asks the solver."""
        return self._habits.stamina > 0

    def choose(
        self,
        position: Position,
        *,
        progress: OnProgress = None,
        stop: StopSignal | None = None,
    ) -> Choice:
        """The move to play. It is `proven` only where the player knows that none is better."""
        require_unfinished(position)
        # With the moves in the seed, players made anew for each move do not repeat one throw of the dice.
        dice = Random(f"{self._seeds.getrandbits(64)} {position.moves}")
        if self.searches:
            search = Search(self._solver, position, self.time_limit, progress, stop)
            return self._calculate(position, search, dice)
        # A player's own win is easier to notice than the opponent's: it gets a second look.
        looks = [dice.random() < self._habits.attention for _ in range(2)]
        sight = self._habits.sight if looks[0] else 1 if looks[1] else 0
        return choose_by_sight(position, position.legal_moves, sight, dice)

    def _calculate(self, position: Position, search: Search, dice: Random) -> Choice:
        """Take a win within the horizon. Failing that, a natural move that does not lose within it.

        A horizon that reaches the end of the game, or is too far for a proof, gives the best move.
        """
        horizon, end = self._habits.sight // 2, win_score(position.width * position.height, position.ply)
        while horizon < end and dice.random() < self._habits.stamina:
            horizon += 1
        with suppress(SearchStopped):
            if horizon < end and not search.wins_within(position, horizon):
                columns = list(position.legal_moves)
                while columns:
                    choice = choose_by_sight(position, columns, self._habits.sight, dice)
                    if not search.wins_within(position.play(choice.column), horizon):
                        return choice
                    columns.remove(choice.column)
        return search.best(position, dice)
