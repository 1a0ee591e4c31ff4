"""Where a match's games start: random or given openings, all of them or only the drawn ones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

from marlin.errors import InputError, SearchStopped
from marlin.game.random_games import NoSuchGame
from marlin.game.rules import Rules
from marlin.position import Position, random_position, require_unfinished
from marlin.solver import Solver

_TRIES_FOR_A_NEW_OPENING = 50
_MOST_UNBALANCED, _MOST_UNPROVEN = 1000, 10


def random_openings(rules: Rules, plies: int, dice: Random) -> Iterator[Position]:
    """Openings without end. None comes again until new ones are hard to find."""
    most = rules.width * rules.height // 2
    if plies not in range(most + 1):
        raise InputError(f"An opening on {rules} has 0 to {most} plies, not {plies!r:.40}")
    used: set[Position] = set()
    opening = None
    while True:
        for _ in range(_TRIES_FOR_A_NEW_OPENING):
            with suppress(NoSuchGame):
                opening = random_position(dice, int(plies), rules)
            if opening and opening not in used:
                break
        else:
            used.clear()
        if opening is None:
            raise InputError(f"Random games on {rules} hardly ever last {plies} plies: use a shorter opening")
        used.add(opening)
        yield opening


def given_openings(openings: Iterable[Position | str], rules: Rules) -> list[Position]:
    """A user's openings, checked. Text is moves by `rules`; a position brings its own, if those are unset."""
    if isinstance(openings, str | Position) or not isinstance(openings, Iterable):
        raise InputError("Openings must be a list, such as ['44', '43']")
    positions: list[Position] = []
    for number, given in enumerate(openings, 1):
        try:
            position = Position(given, *rules) if isinstance(given, str) else given
            require_unfinished(position)
            if position.rules != rules and (positions or rules != Rules()):
                raise InputError(f"It is on {position.rules}, but the match is on {rules}")
        except InputError as error:
            raise InputError(f"Opening {number}: {error}") from None
        positions.append(position)
        rules = position.rules
    if not positions:
        raise InputError("There are no openings to play")
    return positions


class Balance:
    """Keeps the openings that the solver proves drawn, each within a time limit."""

    def __init__(self, solver: Solver, time_limit: float | None) -> None:
        self._solver, self._time_limit = solver, time_limit
        self._drawn: dict[Position, bool] = {}
        self._unproven = 0

    def among(self, openings: Iterable[Position], patience: float = _MOST_UNBALANCED) -> Iterator[Position]:
        """The drawn ones. If none is among the first `patience`, that is an error."""
        found = False
        for tried, opening in enumerate(openings, 1):
            if self._is_drawn(opening):
                found = True
                yield opening
            elif not found and (tried >= patience or self._unproven >= _MOST_UNPROVEN):
                break
        if not found and self._unproven:
            raise InputError(
                f"No opening was proven drawn in {self._time_limit:g} s: try longer ones, or --time-limit"
            )
        if not found:
            raise InputError("None of these openings is a draw: use others, or leave out --balanced")

    def _is_drawn(self, opening: Position) -> bool:
        if opening not in self._drawn:
            try:
                self._drawn[opening] = (
                    self._solver.solve(opening, weak=True, time_limit=self._time_limit) == 0
                )
            except SearchStopped:
                self._drawn[opening] = False
                self._unproven += 1
        return self._drawn[opening]
