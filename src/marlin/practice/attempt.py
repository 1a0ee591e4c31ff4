"""One try at a puzzle, move by move."""

from typing import Literal, NamedTuple

from marlin.errors import InputError
from marlin.game.cells import place
from marlin.position import Position
from marlin.practice.puzzle import Puzzle, puzzle_at
from marlin.review.facts import threats
from marlin.review.mistakes import Mistake
from marlin.review.plans import columns_scoring
from marlin.review.report import Reason
from marlin.review.searches import Searches
from marlin.review.words import column_name
from marlin.solver.narrowing import best_of

State = Literal["open", "solved", "failed"]


class Miss(NamedTuple):
    """A wrong move."""

    answers: tuple[int, ...]
    """The columns that were right."""
    why: Reason
    """What the move allows."""


class Attempt:
    """The solver's moves, with the longest defence between them. The same calls give the same result."""

    def __init__(self, puzzle: Puzzle, searches: Searches) -> None:
        self.puzzle = puzzle
        """Once a right move is played, its solution starts with that one."""
        self.position = puzzle.position
        self.state: State = "open"
        self.helped = False
        """Whether a hint was taken, or a guess refused."""
        self.miss: Miss | None = None
        self._searches = searches
        self._hints = 0
        self._guesses: set[int] = set()

    def hint(self) -> str:
        """The next hint for the move at hand. Taking the last one, which is the answer, fails the puzzle."""
        self._require_open()
        if self.position is self.puzzle.position:
            hints = self.puzzle.hints()
        else:
            best = self._best(self.position)
            hints = puzzle_at(self.position, self._searches, best[0])._replace(answers=best).hints()
        self.helped, self._hints = True, self._hints + 1
        if self._hints == len(hints):
            self.state = "failed"
        return hints[self._hints - 1]

    def play(self, column: int) -> str:
        """Make a move, and the reply if one is due. Returns a comment, which never gives the solution."""
        self._require_open()
        puzzle, before, after = self.puzzle, self.position, self.position.play(column)
        first = before is puzzle.position
        answers = puzzle.answers if first else self._best(before)
        if column not in answers and column in puzzle.keeping and not puzzle.moves:
            self.helped = True
            self._guesses.add(column)
            return f"Column {column_name(before, column)} is sound, but not in your repertoire. Try again."
        self.position, self._hints = after, 0
        if column not in answers:
            why = Mistake(before, column, self._searches.exact_bounds(before), self._searches).allowed()
            self.state, self.miss = "failed", Miss(answers, why)
            return f"No. {why.text}"
        if first:
            self.puzzle = puzzle.solved_by(column, self._searches)
        if len(self._guesses) > 1:
            self.state = "failed"
            return f"That is the move, but after {len(self._guesses)} guesses: this drill will be back soon."
        if after.is_over or not puzzle.moves:
            self.state = "solved"
            return "Solved."
        blocks = [place(cell)[0] for cell in threats(after, before.player, playable=True)]
        reply = min(self._best(after), key=lambda defence: defence not in blocks)
        self.position = after.play(reply)
        return f"Right. Marlin answers in column {column_name(after, reply)}."

    def _best(self, position: Position) -> tuple[int, ...]:
        columns = self._searches.exact_bounds(position)
        return tuple(columns_scoring(position, columns, best_of(columns).lower))

    def _require_open(self) -> None:
        if self.state != "open":
            raise InputError(f"The puzzle is over: it was {self.state}")
