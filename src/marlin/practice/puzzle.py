"""A position to solve: its goal, its solution, and the hints that lead there."""

from typing import Any, Literal, NamedTuple

from marlin.errors import InputError, SearchStopped
from marlin.game.score import sign, win_score
from marlin.position import Position
from marlin.review.facts import landing_cell, threats, wins_at_once
from marlin.review.ideas import Idea, idea_of
from marlin.review.plans import Aim, Planner, columns_scoring, quickest_win
from marlin.review.report import Kind
from marlin.review.searches import Searches
from marlin.review.words import column_name, listed, number, side
from marlin.solver.narrowing import best_of

Difficulty = Literal["easy", "medium", "hard"]

BY_THREATS = ("double threat", "forcing sequence", "attack")

EFFORT = 100
"""The positions in which to look for a pairing: a solver should be able to see it too."""

_NUDGES: dict[Kind, str] = {
    "double threat": "Look for a double threat: two threats that one disc cannot stop.",
    "forcing sequence": "Look for a forcing sequence: threat after threat, each with only one block.",
    "attack": "Look for an attack: it needs a quiet move, which prepares threats that cannot all be met.",
    "odd threat": "Look for an odd threat, and count who will have to play under it.",
    "even threat": "Look for an even threat, and count who will have to play under it.",
    "follow-up": "Look for a follow-up: which cells do you get by always playing on top of the opponent?",
    "pairing": "Look for a pairing: cells in twos, so that you get one of each and stop every {four}.",
}


class Puzzle(NamedTuple):
    """A position that is not lost, in which some columns meet the goal."""

    position: Position
    outcome: int
    """1 to win, 0 to draw."""
    keeping: tuple[int, ...]
    """The columns that keep that outcome, the best first."""
    answers: tuple[int, ...]
    """Those that meet the goal."""
    moves: int | None
    """Where the goal is a win in so many moves, their number. Any other goal asks for one move."""
    idea: Idea | None
    solution: tuple[int, ...]
    """An answer and, for a win in so many moves, best play to the end."""

    @property
    def goal(self) -> str:
        """The task, in words."""
        end = f"win in {self.moves}" if self.moves else "win" if self.outcome else "draw"
        return f"{side(self.position.player)} to play and {end}."

    @property
    def motif(self) -> Kind | Literal["line"]:
        """The kind of plan that solves it."""
        return self.idea.kind if self.idea else "line"

    @property
    def difficulty(self) -> Difficulty:
        """How hard it is to see."""
        by_threats = self.idea and self.idea.kind in BY_THREATS and (len(self.idea.line) + 1) // 2
        return difficulty_of(self.position, self.moves or by_threats or None)

    @property
    def explanation(self) -> str:
        """Why the solution works."""
        position, cell = self.position, landing_cell(self.position, self.solution[0])
        if self.idea:
            return self.idea.text
        if position.is_winning_move(self.solution[0]):
            return f"{side(position.player)} makes {number(position.rules.connect)} in a row on {cell}."
        if cell in threats(position, 3 - position.player):
            return f"{side(position.player)} blocks the threat on {cell}."
        effect = f"A disc on {cell} {'wins' if self.outcome else 'holds the draw'}"
        if len(self.answers) < len(self.keeping):
            return (
                f"{effect}, and column {column_name(position, self.solution[0])} is your repertoire's move."
            )
        others = [column_name(position, column) for column in self.answers if column != self.solution[0]]
        rest = f"So does column {listed(others, 'or')}" if others else "No other move does"
        return f"{effect}. {rest}."

    def solved_by(self, column: int, searches: Searches) -> "Puzzle":
        """The same puzzle, with the solution that starts with this one of its answers."""
        if column == self.solution[0]:
            return self
        idea = None if self.moves else _idea(self.position, (column,), self.outcome, searches)
        return self._replace(idea=idea, solution=(column,))

    def hints(self) -> tuple[str, str, str]:
        """A nudge, a pointer and the answer."""
        position, column, legal = self.position, self.solution[0], self.position.legal_moves
        nudge = f"Of the {len(legal)} columns, {len(self.answers)} will do."
        if self.idea:
            nudge = _NUDGES[self.idea.kind].format(four=number(position.rules.connect))
        elif wins_at_once(position) or threats(position, 3 - position.player, playable=True):
            nudge = f"Someone has {number(position.rules.connect - 1)} in a row."
        # Three columns in a row, among which the answer's place varies with the position.
        first = max(0, min(legal.index(column) - position.ply % 3, len(legal) - 3))
        pointer = f"Try column {listed([column_name(position, c) for c in legal[first : first + 3]], 'or')}."
        if self.idea and self.idea.kind != "attack" and (cells := self.idea.cells or self.idea.held):
            pointer = f"It turns on {listed(cells)}. {pointer}"
        return nudge, pointer, f"Play column {column_name(position, column)}."

    def to_dict(self) -> dict[str, Any]:
        """The puzzle as JSON holds it, with columns from 1."""
        return {
            "moves": self.position.moves,
            **self.position.rules.as_dict(),
            "goal": self.goal,
            "solution": [column + 1 for column in self.solution],
            "motif": self.motif,
            "difficulty": self.difficulty,
            "hints": list(self.hints()),
            "explanation": self.explanation,
        }


def difficulty_of(position: Position, moves: int | None) -> Difficulty:
    """By the moves of a win by threats, or else by the empty cells to be reckoned with."""
    size, easy, medium = (moves, 3, 4) if moves else (position.width * position.height - position.ply, 12, 20)
    return "easy" if size <= easy else "medium" if size <= medium else "hard"


def puzzle_at(position: Position, searches: Searches, answer: int | None = None) -> Puzzle:
    """The puzzle of a position. With `answer`, no other move will do, except its mirror image."""
    columns = searches.exact_bounds(position)
    best = best_of(columns)
    outcome = sign(best.lower)
    if outcome < 0:
        raise InputError("The position is lost, so it makes no puzzle")
    keeping = tuple(columns_scoring(position, columns, outcome))
    answers = keeping
    if answer in keeping:
        mirrored = position.width - 1 - answer
        answers = (answer, mirrored) if mirrored != answer and position == position.mirror() else (answer,)
    if wins_at_once(position):
        wins = tuple(columns_scoring(position, columns, best.lower))
        return Puzzle(position, 1, keeping, wins, 1, None, wins[:1])
    plan = quickest_win(position, columns, searches) if outcome else None
    moves = win_score(position.width * position.height, position.ply) - best.lower + 1
    if plan and answers == plan.line[:1] and plan.length() < 2 * moves and answer is None:
        line = searches.best_line(position) if plan.answers else plan.line
        if line is None:
            raise SearchStopped(*best)
        return Puzzle(position, 1, keeping, answers, moves, idea_of(position, plan), line)
    by_threats = plan and plan.line[0] in answers and idea_of(position, plan)
    idea = by_threats or _idea(position, answers, outcome, searches)
    return Puzzle(position, outcome, keeping, answers, None, idea, idea.line[:1] if idea else answers[:1])


def _idea(position: Position, columns: tuple[int, ...], outcome: int, searches: Searches) -> Idea | None:
    planner = Planner(searches, EFFORT)
    aim: Aim = "win" if outcome else "hold"
    plan = planner.find(position, columns, aim, 0) or planner.find(position, columns, aim, 1)
    return plan and idea_of(position, plan)
