"""Plans: short strategies that are checked against every defence, and end in a win or in a pairing.

The solver only spares the search hopeless moves. A plan is a proof without it.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from marlin.game.cells import column_of, each
from marlin.game.score import Bounds, win_score
from marlin.position import Position, bitboards
from marlin.review.facts import has_playable_threat, last_column, safe_columns
from marlin.review.forcing import forcing_line
from marlin.review.pairing import Pairing, find_pairing
from marlin.review.searches import Searches
from marlin.solver.narrowing import best_of

Aim = Literal["attack", "win", "hold"]
"""To win by threats alone, to win by threats or a pairing, or not to lose."""

SHORT_WIN = 6
"""An attack is looked for where the win takes at most so many moves."""

ATTACK_EFFORT = 400

EFFORT, EARLY_EFFORT = 1200, 60
"""The positions in which to look for a pairing."""

EARLY = 0.28
"""Until this share of the board is filled, there seldom is one."""


class Plan(NamedTuple):
    """Moves with forced replies, and what follows the last. With neither field, it wins."""

    line: tuple[int, ...]
    pairing: Pairing | None = None
    answers: tuple[tuple[int, "Plan"], ...] = ()
    """A plan against each defence that does not lose at once."""

    def after(self, *columns: int) -> "Plan":
        """The same plan, from so many moves earlier."""
        return self._replace(line=(*columns, *self.line))

    def endings(self) -> Iterator["Plan"]:
        """Each way that the plan may go, with its whole line."""
        if not self.answers:
            yield self
        for defence, answer in self.answers:
            yield from (ending.after(*self.line, defence) for ending in answer.endings())

    def length(self) -> int:
        """The moves of both players in the longest of its endings."""
        return len(self.line) + max((1 + answer.length() for _, answer in self.answers), default=0)


def columns_scoring(position: Position, columns: tuple[Bounds | None, ...], least: int) -> list[int]:
    """The columns that are proven to score at least so much: the best first, then from the centre."""
    lowers = {
        column: bounds.lower for column, bounds in enumerate(columns) if bounds and bounds.lower >= least
    }
    central = [column for column in bitboards(position)[0].centre_first if column in lowers]
    return sorted(central, key=lambda column: -lowers[column])


def quickest_win(position: Position, columns: tuple[Bounds | None, ...], searches: Searches) -> Plan | None:
    """A win by threats alone for the side to move: a forcing sequence, or an attack that is quicker."""
    geometry, mine, occupied = bitboards(position)
    line = forcing_line(geometry, mine, occupied)
    plans, score = [Plan(line)] if line else [], best_of(columns).lower
    moves = win_score(geometry.cells, position.ply) - score + 1
    if score > 0 and moves <= SHORT_WIN and not (line and len(line) < 2 * moves):
        planner, best = Planner(searches, ATTACK_EFFORT), columns_scoring(position, columns, score)
        attacks = (planner.find(position, best, "attack", choices) for choices in range(1, moves - 1))
        if attack := next(filter(None, attacks), None):
            plans.append(attack)
    return min(plans, key=Plan.length, default=None)


def planner_for(position: Position, searches: Searches) -> tuple["Planner", range]:
    """A planner for the pairings of a position, and the numbers of free choices that are worth trying."""
    if position.ply < EARLY * position.width * position.height:
        return Planner(searches, EARLY_EFFORT), range(2)
    return Planner(searches, EFFORT), range(3)


class _Spent(Exception):
    """The planner has used up its effort or its time."""


class Planner:
    """Looks for plans. All its searches together visit at most `effort` positions."""

    def __init__(self, searches: Searches, effort: int) -> None:
        self._searches, self._effort = searches, effort
        self._known: dict[tuple[int, int, Aim, int], Plan | None] = {}
        self._refutations: dict[int, int] = {}
        self._aim: Aim = "win"

    def find(self, position: Position, columns: Sequence[int], aim: Aim, choices: int) -> Plan | None:
        """A plan that starts with one of these columns, and leaves the opponent so many free choices."""
        self._aim = aim
        try:
            for column, child in _quiet_first(position, columns):
                if plan := self._after(child, choices):
                    return plan.after(column)
        except _Spent:
            pass
        return None

    def _turn(self, position: Position, choices: int) -> Plan | None:
        """A plan for the side to move."""
        if position.is_over:
            return Plan((), Pairing(0, ())) if self._aim == "hold" else None
        if line := forcing_line(*bitboards(position)):
            return Plan(line)
        last = last_column(position)
        children = _quiet_first(position, sorted(safe_columns(position), key=lambda column: column != last))
        for fewer in range(choices + 1):
            for column, child in children:
                if plan := self._after(child, fewer):
                    return plan.after(column)
        return None

    def _after(self, position: Position, choices: int) -> Plan | None:
        """A plan for the player who has just moved."""
        _, theirs, occupied = bitboards(position)
        key = theirs, occupied, self._aim, choices
        if key not in self._known:
            self._effort -= 1
            if self._effort < 0 or self._searches.expired():
                raise _Spent
            simpler = self._after(position, choices - 1) if choices else None
            self._known[key] = simpler or self._search(position, choices)
        return self._known[key]

    def _search(self, position: Position, choices: int) -> Plan | None:
        if position.is_over:
            return Plan(()) if position.winner else self._turn(position, 0)
        geometry, theirs, occupied = bitboards(position)
        playable = geometry.playable(occupied)
        if geometry.threats(theirs, occupied) & playable:
            return None
        blocks = geometry.threats(theirs ^ occupied, occupied) & playable
        if blocks:
            block = column_of(geometry, next(each(blocks)))
            plan = self._turn(position.play(block), choices)
            return plan and plan.after(block)
        if not choices:
            if self._aim == "attack":
                return None
            pairing = find_pairing(geometry, theirs, occupied, to_win=self._aim == "win")
            return pairing and Plan((), pairing)
        if self._aim == "attack" and not forcing_line(geometry, theirs ^ occupied, occupied):
            return None
        outcome = self._searches.outcome(position)
        if outcome is None:
            raise _Spent
        return self._answers(position, choices) if outcome < (self._aim == "hold") else None

    def _answers(self, position: Position, choices: int) -> Plan | None:
        """An answer to every defence. One that forces a block only delays, and counts as no choice."""
        geometry, theirs, occupied = bitboards(position)
        safe = geometry.safe_moves(theirs, occupied) or geometry.playable(occupied)
        defences = [column for column in geometry.centre_first if safe & geometry.columns[column]]
        answers = {}
        for defence in sorted(defences, key=lambda column: column != self._refutations.get(position.ply)):
            cell = safe & geometry.columns[defence]
            delays = geometry.threats(theirs | cell, occupied | cell) & geometry.playable(occupied | cell)
            answer = self._turn(position.play(defence), choices if delays else choices - 1)
            if answer is None:
                self._refutations[position.ply] = defence
                return None
            answers[defence] = answer
        return Plan((), None, tuple((defence, answers[defence]) for defence in defences))


def _quiet_first(position: Position, columns: Sequence[int]) -> list[tuple[int, Position]]:
    """Each column and its position. A threat comes last: a plan that needs none is easier to follow."""
    moves = ((column, position.play(column)) for column in columns)
    return sorted(moves, key=lambda move: has_playable_threat(move[1]))
